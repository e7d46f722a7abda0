//! Reads distances, directions and paths from a flow field's search.
//!
//! A node heads straight for its goal if the steps on both sides of that line are among its best. So in the open, bodies do
//! not gather on the eight spokes of the grid. Any other node heads along its best steps.

use kasuri::Vec2;
use kasuri::tiles::{Cell, Chunk, TileMap};

use super::FlowField;
use super::lattice::Lattice;
use super::search::Way;
use crate::Crowd;
use crate::crowd::arrival_distance;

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
        self.heading(Vec2::of(position)).0.normalize_or_zero()
    }

    /// Replaces `path` with the way from a position: each node along it, and then the goal. A body of the field's radius can
    /// move straight from each node to the next. Returns false, with an empty path, if there is no way.
    #[doc(alias("route", "waypoints"))]
    pub fn path(&self, position: impl Into<[f32; 2]>, path: &mut Vec<Vec2>) -> bool {
        path.clear();
        let nodes = std::iter::successors(self.entry(Vec2::of(position)), |&node| self.next(node));
        let last = nodes.inspect(|&node| path.push(self.position(node))).last();
        path.extend(last.map(|node| self.goal_of(self.field.search.ways[node])));
        path.dedup();
        last.is_some()
    }

    /// Sets the desired velocity of every agent: along the flow, at the agent's own speed. An agent slows down on top of a
    /// goal, and stands still where there is no way.
    #[doc(alias("chase", "follow"))]
    pub fn steer<T>(&self, crowd: &mut Crowd<T>) {
        crowd.steer(|_, agent| {
            let (heading, is_to_goal) = self.heading(agent.position);
            let shortest = if is_to_goal { agent.radius } else { f32::MIN_POSITIVE };
            heading / arrival_distance(heading, shortest) * agent.speed
        });
    }

    /// A vector of any length along the flow, and whether it ends at the goal.
    #[inline]
    fn heading(&self, position: Vec2) -> (Vec2, bool) {
        let Some((cell, offset)) = self.lattice.nearest(position) else {
            return (Vec2::ZERO, false);
        };
        let FlowField { graph, search, seeds, directions, .. } = self.field;
        let is_plain = |&node: &usize| !graph.page_of(node).is_cluttered(node);
        let Some(node) = self.reached(cell).filter(is_plain) else {
            return self.careful_heading(position);
        };
        let (own, page) = (search.ways[node], graph.page_of(node));
        let to_goal = self.goal_of(own) - position;
        if own.distance() == 0 {
            return (to_goal, true);
        }
        let seed = graph.cell_of(seeds[own.seed()].0);
        let cells = [seed.x.wrapping_sub(cell.x), seed.y.wrapping_sub(cell.y)];
        let straight = to_goal / arrival_distance(to_goal, f32::MIN_POSITIVE);
        let direction = |way: Way, [x, y]: [i32; 2]| {
            let needed = steps_towards(cells[0].wrapping_sub(x), cells[1].wrapping_sub(y));
            let is_straight = way.steps() & needed == needed;
            std::hint::select_unpredictable(
                is_straight,
                straight,
                directions[usize::from(way.steps())],
            )
        };

        // Bilinear interpolation, without the nodes behind a wall and those that lead the other way.
        let [x, y] = [offset.x, offset.y].map(|it| if it < 0.0 { -1 } else { 1 });
        let (across, down, first) = (offset.x.abs(), offset.y.abs(), direction(own, [0, 0]));
        let mut sum = first * ((1.0 - across) * (1.0 - down));
        for (at, weight) in [
            ([x, 0], across * (1.0 - down)),
            ([0, y], (1.0 - across) * down),
            ([x, y], across * down),
        ] {
            let step = STEP_AT[(at[1] + 1) as usize][(at[0] + 1) as usize];
            let other = search.ways[page.neighbours(node)(step)];
            let theirs = direction(other, at);
            let counts = (page.links[node % Chunk::AREA] >> step & 1 == 1)
                & search.is_reached(other)
                & (theirs.dot(first) >= 0.0);
            sum += theirs * std::hint::select_unpredictable(counts, weight, 0.0);
        }
        (sum, false)
    }

    /// Heads for the next node if the body can get there, and otherwise for the one that it enters the field by.
    #[inline(never)]
    fn careful_heading(&self, position: Vec2) -> (Vec2, bool) {
        let Some(node) = self.entry(position) else { return (Vec2::ZERO, false) };
        let own = self.field.search.ways[node];
        match self.next(node).map(|next| self.position(next)) {
            None => (self.goal_of(own) - position, true),
            Some(next) if self.lattice.is_clear(self.map, position, next) => {
                (next - position, false)
            }
            Some(_) => (self.position(node) - position, false),
        }
    }

    /// The node by which a position enters the field: the nearest, or else the best one around that it can see.
    fn entry(&self, position: Vec2) -> Option<usize> {
        let ((cell, _), walls) = (self.lattice.nearest(position)?, self.lattice.walls(self.map));
        let sees = |&node: &usize| walls.line_of_sight(position, self.position(node));
        let nearest = self.reached(cell);
        nearest
            .filter(|node| !self.field.graph.page_of(*node).is_cluttered(*node) || sees(node))
            .or_else(|| {
                let length = |&node: &usize| {
                    let way =
                        f64::from(self.field.search.ways[node].distance()) * self.lattice.unit();
                    (way + f64::from((self.position(node) - position).length())).to_bits()
                };
                self.lattice
                    .around(cell)
                    .filter_map(|cell| self.reached(cell))
                    .filter(sees)
                    .min_by_key(length)
            })
    }

    #[inline(always)]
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
    fn goal_of(&self, way: Way) -> Vec2 {
        self.field.goals[self.field.seeds[way.seed()].1]
    }
}

/// The index of the step in each row and column of 3×3 cells.
const STEP_AT: [[usize; 3]; 3] = [[5, 6, 7], [4, 0, 0], [3, 2, 1]];

/// The one or two steps that a shortest way over these columns and rows is made of.
#[inline(always)]
fn steps_towards(x: i32, y: i32) -> u8 {
    let (column, row) = ((x.signum() + 1) as usize, (y.signum() + 1) as usize);
    let (across, down) = (x.unsigned_abs(), y.unsigned_abs());
    u8::from((x != 0) & (y != 0)) << STEP_AT[row][column]
        | u8::from(across > down) << STEP_AT[1][column]
        | u8::from(across < down) << STEP_AT[row][1]
}

/// For each set of best steps, the mean direction of the first and its neighbours. Steps that are further apart lead around
/// both sides of a wall.
pub(super) fn step_directions(lattice: &Lattice) -> [Vec2; 256] {
    let units = lattice.step_vectors().map(Vec2::normalize_or_zero);
    std::array::from_fn(|steps| {
        let first = steps.trailing_zeros() as usize % 8;
        let beside = [7, 0, 1].map(|turn| (first + turn) % 8).into_iter();
        let sum = beside
            .filter(|step| steps >> step & 1 == 1)
            .fold(Vec2::ZERO, |sum, step| sum + units[step]);
        sum.normalize_or_zero()
    })
}
