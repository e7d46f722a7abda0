//! Reads distances, directions and paths from a flow field's search.

use kasuri::Vec2;
use kasuri::tiles::{Cell, TileMap};

use super::FlowField;
use super::lattice::Lattice;
use super::stencil::Stencil;
use crate::Crowd;
use crate::bits::set_bits;
use crate::crowd::{Steering, arrival_distance};

/// The agents that are steered at once, with a bit for each in a mask.
const BATCH: usize = 64;
/// A shorter vector is not scaled up to an agent's speed.
const SHORTEST: f32 = 1e-12;
/// A body aims this fraction of a step past its node.
const LEAD: f32 = 0.1;

/// The ways to the goals of a [`FlowField`], for the walls as they are now.
///
/// A position has no way if it is in a wall, is cut off from all goals, or is out of range.
#[derive(Clone, Copy, Debug)]
pub struct Flow<'a> {
    pub(super) field: &'a FlowField,
    pub(super) map: &'a TileMap,
    pub(super) lattice: Lattice,
}

impl Flow<'_> {
    /// The length of the way from a position to the nearest goal, with the costs of its tiles. It is measured between the
    /// nodes that are nearest to both, which are the centres of their cells unless the body is wider than a tile.
    pub fn distance(&self, position: impl Into<[f32; 2]>) -> Option<f32> {
        let node = self.entry(Vec2::of(position))?;
        Some((f64::from(self.field.search.ways[node].distance()) * self.lattice.unit()) as f32)
    }

    /// The unit vector in which to go from a position, or zero on a goal and where there is no way. It is interpolated between
    /// the nodes, so it turns smoothly.
    #[inline]
    pub fn direction(&self, position: impl Into<[f32; 2]>) -> Vec2 {
        let position = Vec2::of(position);
        let heading = match self.place(position) {
            (Stencil::SPECIAL, ..) => self.careful_heading(position).0,
            (stencil, node, offset) => {
                blend(self.field.stencils.interpolate(stencil, offset), self.goal(node) - position)
            }
        };
        heading.normalize_or_zero()
    }

    /// Replaces `path` with the way from a position: each node along it, and then the goal. A body of the field's radius can
    /// move straight from each node to the next. Returns false, with an empty path, if there is no way.
    #[doc(alias("route", "waypoints"))]
    pub fn path(&self, position: impl Into<[f32; 2]>, path: &mut Vec<Vec2>) -> bool {
        path.clear();
        let nodes = std::iter::successors(self.entry(Vec2::of(position)), |&node| self.next(node));
        let last = nodes.inspect(|&node| path.push(self.position(node))).last();
        path.extend(last.map(|node| self.goal(node)));
        path.dedup();
        last.is_some()
    }

    /// Sets the desired velocity of every agent: along the flow, at the agent's own speed. An agent slows down on top of a
    /// goal, and stands still where there is no way.
    #[doc(alias("chase", "follow"))]
    pub fn steer<T>(&self, crowd: &mut Crowd<T>) {
        let Steering { x, y, radius, speed, desired: [desired_x, desired_y] } = crowd.steering();
        let batches = desired_x.chunks_mut(BATCH).zip(desired_y.chunks_mut(BATCH));
        for ((desired_x, desired_y), first) in batches.zip((0..).step_by(BATCH)) {
            let [x, y, radius, speed] =
                [x, y, radius, speed].map(|it| &it[first..][..desired_x.len()]);
            // Each stage is a loop of its own, so that the cache misses overlap, and the arithmetic is vectorized.
            let (mut places, mut parts, mut special) =
                ([(Stencil::SPECIAL, 0, Vec2::ZERO); BATCH], [[0.0; BATCH]; 5], 0);
            for (place, (&x, &y)) in places.iter_mut().zip(x.iter().zip(y)) {
                *place = self.place(Vec2::new(x, y));
            }
            for (index, &(stencil, node, offset)) in places[..x.len()].iter().enumerate() {
                if stencil == Stencil::SPECIAL {
                    special |= 1 << index;
                    continue;
                }
                let ([along_x, along_y, weight, _], goal) =
                    (self.field.stencils.interpolate(stencil, offset), self.goal(node));
                for (part, value) in parts.iter_mut().zip([
                    along_x,
                    along_y,
                    weight,
                    goal.x - x[index],
                    goal.y - y[index],
                ]) {
                    part[index] = value;
                }
            }
            let [along_x, along_y, weight, goal_x, goal_y] =
                parts.each_ref().map(|it| &it[..x.len()]);
            for (index, (own_x, own_y)) in
                (0..x.len()).zip(desired_x.iter_mut().zip(&mut *desired_y))
            {
                let heading = blend(
                    [along_x[index], along_y[index], weight[index], 0.0],
                    Vec2::new(goal_x[index], goal_y[index]),
                );
                Vec2 { x: *own_x, y: *own_y } =
                    heading * (speed[index] / arrival_distance(heading, SHORTEST));
            }
            for index in set_bits(special) {
                let (heading, is_to_goal) = self.careful_heading(Vec2::new(x[index], y[index]));
                let length =
                    arrival_distance(heading, if is_to_goal { radius[index] } else { SHORTEST });
                Vec2 { x: desired_x[index], y: desired_y[index] } =
                    heading * (speed[index] / length);
            }
        }
    }

    /// The stencil of the nearest node, that node, and the offset from it in cells.
    #[cfg_attr(not(optimize_for_size), inline(always))]
    fn place(&self, position: Vec2) -> (Stencil, usize, Vec2) {
        let FlowField { graph, search, seeds, stencils, .. } = self.field;
        let found = self
            .lattice
            .nearest(position)
            .and_then(|(cell, offset)| Some((graph.find(cell)?, offset)));
        found.map_or((Stencil::SPECIAL, 0, Vec2::ZERO), |(node, offset)| {
            (stencils.get(graph, search, seeds, node), node, offset)
        })
    }

    /// The heading next to a goal or to other walls than full tiles. The vector has any length, and comes with whether it ends
    /// at the goal.
    ///
    /// The body heads for the best node that it can move straight to. That shortens its way with every move, so it cannot
    /// go in circles.
    #[inline(never)]
    fn careful_heading(&self, position: Vec2) -> (Vec2, bool) {
        let Some((cell, _)) = self.lattice.nearest(position) else { return (Vec2::ZERO, false) };
        // A line that only grazes a wall is as good as a clear one, since the body slides.
        let mut slimmer = self.lattice;
        slimmer.radius *= 0.999;
        let is_clear = |to: Vec2| slimmer.is_clear(self.map, position, to);
        if let Some(node) = self.reached(cell).filter(|&node| self.next(node).is_none())
            && (!self.is_cluttered(node) || is_clear(self.goal(node)))
        {
            return (self.goal(node) - position, true);
        }
        let best = self.best_around(cell, position, is_clear).or_else(|| self.entry(position));
        // A goal may be nearer to a wall than the body can come. From the end of its way, it slides towards one that it sees.
        if let Some(goal) =
            best.filter(|&node| self.next(node).is_none()).map(|node| self.goal(node))
            && self.lattice.walls(self.map).line_of_sight(position, goal)
        {
            return (goal - position, true);
        }
        let target = best.map_or(position, |node| {
            // A body never lands exactly on a node, so it aims at the line to the next one.
            let at = self.position(node);
            let along = self.next(node).map_or(Vec2::ZERO, |next| self.position(next) - at);
            let passed =
                (position - at).dot(along).max(0.0) / along.length_squared().max(f32::MIN_POSITIVE);
            Some(at + along * (passed + LEAD)).filter(|&it| is_clear(it)).unwrap_or(at)
        });
        (target - position, false)
    }

    /// The node by which a position enters the field: the nearest, or else the best one around that it can see.
    fn entry(&self, position: Vec2) -> Option<usize> {
        let ((cell, _), walls) = (self.lattice.nearest(position)?, self.lattice.walls(self.map));
        let sees = |to: Vec2| walls.line_of_sight(position, to);
        let nearest = self
            .reached(cell)
            .filter(|&node| !self.is_cluttered(node) || sees(self.position(node)));
        nearest.or_else(|| self.best_around(cell, position, sees))
    }

    /// Of the nodes around a cell whose position passes a test, the one with the shortest way from a position. It tests them
    /// from the best on, since a test is slow.
    fn best_around(
        &self,
        cell: Cell,
        position: Vec2,
        passes: impl Fn(Vec2) -> bool,
    ) -> Option<usize> {
        let ranked = self.lattice.around(cell).filter_map(|cell| {
            let node = self.reached(cell)?;
            let way = f64::from(self.field.search.ways[node].distance()) * self.lattice.unit();
            // The discount lets the further of two nodes in a line win, despite the rounding of their ways.
            let length = way + 0.999 * f64::from((self.lattice.position(cell) - position).length());
            Some((length.to_bits(), cell, node))
        });
        let after = |last: &(u64, Cell, usize)| ranked.clone().filter(|it| it > last).min();
        let mut order = std::iter::successors(ranked.clone().min(), after);
        order.find(|&(_, cell, _)| passes(self.lattice.position(cell))).map(|(.., node)| node)
    }

    fn is_cluttered(&self, node: usize) -> bool {
        self.field.graph.page_of(node).is_cluttered(node)
    }

    #[cfg_attr(not(optimize_for_size), inline(always))]
    fn reached(&self, cell: Cell) -> Option<usize> {
        let FlowField { graph, search, .. } = self.field;
        graph
            .find(cell)
            .filter(|&node| search.ways.get(node).is_some_and(|&way| search.is_reached(way)))
    }

    /// The node after the first of a node's best steps, or `None` at a goal.
    fn next(&self, node: usize) -> Option<usize> {
        let steps = self.field.search.ways[node].steps();
        (steps != 0).then(|| {
            self.field.graph.page_of(node).neighbours(node)(steps.trailing_zeros() as usize)
        })
    }

    fn position(&self, node: usize) -> Vec2 {
        self.lattice.position(self.field.graph.cell_of(node))
    }

    #[inline(always)]
    fn goal(&self, node: usize) -> Vec2 {
        let FlowField { search, seeds, goals, .. } = self.field;
        if let [only] = goals[..] { only } else { goals[seeds[search.ways[node].seed()].goal] }
    }
}

/// Completes an [interpolation](super::stencil::Stencils::interpolate).
#[inline(always)]
fn blend([x, y, weight, _]: [f32; 4], to_goal: Vec2) -> Vec2 {
    Vec2::new(x, y) + to_goal * (weight / arrival_distance(to_goal, SHORTEST))
}
