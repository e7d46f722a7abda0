//! Queries on the agents of a crowd.

use kasuri::bullets::{Bullets, Columns};
use kasuri::{Aabb, Circle, Gap, Impact, Point, Shape, Vec2, cast, contact, distance, overlaps};

use super::{AgentId, Crowd};

/// The length of the pieces in which a cast is searched, in radii of the smallest agents.
const PIECE_RADII: f32 = 8.0;
/// The number of times that a held shape slides along an agent. Two are enough for a corner.
const MAX_SLIDES: usize = 3;

/// The agent that a ray or a shape hits first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentHit {
    /// The agent.
    pub agent: AgentId,
    /// The time of impact, as a fraction of the motion from 0 to 1.
    pub time: f32,
    /// A unit vector from the ray or shape towards the agent.
    pub normal: Vec2,
    /// The contact point.
    pub point: Vec2,
}

impl AgentHit {
    /// The unit vector that points out of the agent, as most engines report it. It is `-normal`.
    #[inline]
    pub fn surface_normal(&self) -> Vec2 {
        Vec2::ZERO - self.normal
    }
}

/// The result of [`Crowd::nearest`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearestAgent {
    /// The agent.
    pub agent: AgentId,
    /// The distance between the shape and the agent's rim, which is 0 if they touch.
    pub distance: f32,
    /// The agent's centre, to aim at.
    pub position: Vec2,
}

/// The queries. They are exact, touching is a hit, and walls do not count. Shapes are in world space, and one that is not
/// [valid](Shape::validate) finds nothing. Of equally good agents, the lowest id wins.
impl<T> Crowd<T> {
    /// The agents as a list for [scans](kasuri::bullets::scan) and as the targets of a
    /// [`Crossfire`](kasuri::bullets::Crossfire), which then report ids. A `filter` on it gets an index into the columns.
    #[doc(alias("targets", "shots"))]
    pub fn circles(&self) -> impl Bullets<Key = AgentId, Item = usize> + Copy {
        let columns = Columns::new(self.x(), self.y(), self.radii());
        columns.expect("the columns are equally long").owners(|index| self.ids()[index])
    }

    /// Finds the agents that touch a shape, such as the hero, a sword or a blast. `found` is cleared first, and is sorted.
    #[doc(alias("blast", "touching", "query"))]
    pub fn overlapping(&self, shape: impl Into<Shape>, found: &mut Vec<AgentId>) {
        found.clear();
        if let Some(shape) = valid(shape) {
            self.solver.visit_near(shape.bounds(), |index, circle| {
                found.extend(overlaps(circle, &shape).then(|| self.ids[index]));
            });
        }
        found.sort_unstable();
        found.dedup();
    }

    /// The first agent on the line from `from` to `from + motion`. A ray that starts in an agent hits it at time 0.
    #[doc(alias("ray", "hitscan"))]
    pub fn raycast(
        &self,
        from: impl Into<[f32; 2]>,
        motion: impl Into<[f32; 2]>,
    ) -> Option<AgentHit> {
        self.shape_cast(Point::new(from), motion, |_| true)
    }

    /// The first agent that a moving shape hits, among those that `count`. Cast a [`Point`] for a ray with a filter.
    #[doc(alias("sweep", "cast"))]
    pub fn shape_cast(
        &self,
        shape: impl Into<Shape>,
        motion: impl Into<[f32; 2]>,
        counts: impl Fn(AgentId) -> bool,
    ) -> Option<AgentHit> {
        let (shape, motion) = (valid(shape)?, Some(Vec2::of(motion)).filter(|it| it.is_finite())?);
        self.first_impact(shape.bounds(), motion, &mut |agent, circle| {
            counts(agent)
                .then(|| cast(&shape, motion, circle, Vec2::ZERO))?
                .map(|it| hit(agent, it))
        })
    }

    /// Searches the path of a box piece by piece, until no later piece can have an earlier impact.
    fn first_impact(
        &self,
        bounds: Aabb,
        motion: Vec2,
        impact: &mut dyn FnMut(AgentId, Circle) -> Option<AgentHit>,
    ) -> Option<AgentHit> {
        let (mut first, mut times, mut pieces) = (None::<AgentHit>, [0.0, 1.0], 1);
        let levels = self.solver.scratch.grid.layout.levels();
        if let Some((all, level)) = self.solver.index.bounds.zip(levels.first()) {
            times = times_within(bounds, motion, all)?;
            let length = f64::from(motion.x.abs().max(motion.y.abs())) * (times[1] - times[0]);
            let piece = (PIECE_RADII * level.max_radius).max(bounds.size().length());
            // The limit keeps a long ray through a sparse crowd from costing more than a test of every agent.
            pieces = 1 + ((length / f64::from(piece)) as usize).min(self.len() / 64);
        }
        for piece in 0..pieces {
            let [start, end] = [piece, piece + 1]
                .map(|it| times[0] + (times[1] - times[0]) * it as f64 / pieces as f64);
            // A cast's time is accurate to 1e-4 of the shapes' extent, which is far less than a piece.
            if first.is_some_and(|first| f64::from(first.time) + 1e-5 < start - 0.1 * (end - start))
            {
                break;
            }
            let region = shifted(bounds, motion, start).union(shifted(bounds, motion, end));
            self.solver.visit_near(region, |index, circle| {
                let hits = first.into_iter().chain(impact(self.ids[index], circle));
                first = hits.min_by_key(|it| (it.time.to_bits(), it.agent));
            });
        }
        first
    }

    /// The agent that is nearest to a shape, among those that `count`, if it is within `range`. The range may be infinite.
    #[doc(alias("closest", "target"))]
    pub fn nearest(
        &self,
        shape: impl Into<Shape>,
        range: f32,
        counts: impl Fn(AgentId) -> bool,
    ) -> Option<NearestAgent> {
        /// A distance is accurate to 1e-5, so a slightly larger region holds every agent that can tie.
        const MARGIN: f32 = 1.001;
        let (shape, range) = (valid(shape).filter(|_| range >= 0.0)?, range.min(f32::MAX / 4.0));
        let levels = self.solver.scratch.grid.layout.levels();
        let all = self.solver.index.bounds.zip(levels.first());
        let mut reach = all.map_or(range, |(_, level)| level.max_radius.min(range));
        let mut nearest = None::<NearestAgent>;
        loop {
            let region =
                shape.bounds().grown(MARGIN * reach + 1e-4 * shape.bounds().size().length());
            let is_last = reach == range || all.is_none_or(|(all, _)| region.union(all) == region);
            let limit = if is_last { range } else { reach };
            self.solver.visit_near(region, |index, circle| {
                let (agent, Gap { distance, .. }) = (self.ids[index], distance(&shape, circle));
                let is_nearer =
                    nearest.is_none_or(|it| (distance, agent) < (it.distance, it.agent));
                if distance <= limit && is_nearer && counts(agent) {
                    nearest = Some(NearestAgent { agent, distance, position: circle.center });
                }
            });
            if nearest.is_some() || is_last {
                return nearest;
            }
            reach = (2.0 * reach).min(range);
        }
    }

    /// The part of a motion that a shape can make if the agents hold it, as they would a hero who cannot push them. The
    /// shape slides along the agents in its way, and may always leave those that it overlaps. Pass the result to a move.
    #[doc(alias("block", "hold", "surround"))]
    pub fn limit_motion(&self, shape: impl Into<Shape>, motion: impl Into<[f32; 2]>) -> Vec2 {
        let (wanted, mut made) = (Vec2::of(motion), Vec2::ZERO);
        let Some(shape) = valid(shape).filter(|_| wanted.is_finite()) else { return made };
        let (mut left, mut last) = (wanted, None::<AgentHit>);
        for _ in 0..MAX_SLIDES {
            let Aabb { min, max } = shape.bounds();
            let bounds = Aabb::new(min + made, max + made);
            let blocker = self.first_impact(bounds, left, &mut |agent, circle| {
                let circle = Circle::new(circle.center - made, circle.radius);
                let mut hit = hit(agent, cast(&shape, left, circle, Vec2::ZERO)?);
                if hit.time == 0.0 {
                    hit.normal = contact(&shape, circle).map_or(hit.normal, |it| it.normal);
                }
                let is_new = last.is_none_or(|last| last.agent != agent);
                (is_new && hit.normal.dot(left) > 1e-3 * left.length()).then_some(hit)
            });
            let Some(blocker) = blocker else { return made + left };
            (made, left) = (made + left * blocker.time, left * (1.0 - blocker.time));
            left -= blocker.normal * blocker.normal.dot(left);
            let is_wedged = last.replace(blocker).is_some_and(|last| last.normal.dot(left) > 0.0);
            if is_wedged || left.dot(wanted) <= 0.0 {
                break;
            }
        }
        made
    }
}

/// As in any query, a shape may be larger than one that can be stored.
fn valid(shape: impl Into<Shape>) -> Option<Shape> {
    Some(shape.into()).filter(|shape| shape.validate().is_ok() || overlaps(shape, shape))
}

fn hit(agent: AgentId, Impact { time, normal, point, .. }: Impact) -> AgentHit {
    AgentHit { agent, time, normal, point }
}

/// A box around a box that has made a fraction of a motion.
fn shifted(Aabb { min, max }: Aabb, motion: Vec2, time: f64) -> Aabb {
    let at = |start: f32, rate: f32| (f64::from(start) + f64::from(rate) * time) as f32;
    Aabb::new(
        [at(min.x, motion.x).next_down(), at(min.y, motion.y).next_down()],
        [at(max.x, motion.x).next_up(), at(max.y, motion.y).next_up()],
    )
}

/// The fractions of a motion between which a box may touch another.
fn times_within(moving: Aabb, motion: Vec2, other: Aabb) -> Option<[f64; 2]> {
    let other = other.grown(1e-3 * other.size().length());
    let [mut enters, mut leaves] = [0.0_f64, 1.0];
    for axis in (0..2).filter(|&axis| motion.to_array()[axis] != 0.0) {
        let on = |vector: Vec2| f64::from(vector.to_array()[axis]);
        let [a, b] = [on(other.min) - on(moving.max), on(other.max) - on(moving.min)]
            .map(|gap| gap / on(motion));
        (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
    }
    (enters <= leaves).then_some([enters, leaves])
}
