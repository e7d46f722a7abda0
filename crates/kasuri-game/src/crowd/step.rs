//! A step of a crowd: its substeps, and what surrounds it.

use std::sync::atomic::AtomicBool;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use kasuri::tiles::{Revision, TileMap};
use kasuri::{Aabb, Error, Filter, Handle, Mask, Motions, Moved, Mover, Obstacles, Shape, Vec2};

use super::advance::{Advance, CRUSHED, NEAR_SOLID, STRAYED};
use super::columns::{AgentColumns, PINNED, RADIUS};
use super::grid::Grid;
use super::lanes::{Runner, load};
use super::layout::Layout;
use super::separation::Pressures;
use super::walls::Tiles;
use super::{Crowd, Solver};
use crate::{Role, Space};

/// A step is split until the mean desired motion of the walking agents is at most this, in radii. With longer motions,
/// an agent is deep in the one in front before it can stop.
const MAX_STRIDE: f32 = 0.3;
const MAX_SUBSTEPS: u32 = 8;
/// Strides are summed as integers, in this fraction of a radius, so that their order does not matter.
const STRIDE_UNIT: f32 = 1.0 / 48.0;
pub(super) const MAX_TIME: f32 = 1e6;
/// With fewer agents for each thread, waking it takes longer than it saves.
#[cfg(feature = "parallel")]
const MIN_AGENTS_PER_THREAD: usize = 4096;

type MotionOf<'a> = dyn Fn(Handle) -> Vec2 + Sync + 'a;

/// What a [`Crowd`] moves among. [`step`](Crowd::step) also takes a `&TileMap` or a `&Space` in its place.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Surroundings<'a> {
    walls: &'a TileMap,
    space: Option<&'a Space>,
    shapes: &'a [Shape],
}

impl<'a> Surroundings<'a> {
    /// The walls of a `&TileMap`, or the walls and bodies of a `&Space`.
    pub fn new(map_or_space: impl Into<Self>) -> Self {
        map_or_space.into()
    }

    /// Adds shapes that part the crowd, as the actors of a space do. They are in world space. One that is not valid
    /// does nothing.
    #[doc(alias("hero", "player", "avoid"))]
    pub fn parted_by(self, shapes: &'a [Shape]) -> Self {
        Self { shapes, ..self }
    }
}

impl<'a> From<&'a TileMap> for Surroundings<'a> {
    fn from(walls: &'a TileMap) -> Self {
        Self { walls, space: None, shapes: &[] }
    }
}

impl<'a> From<&'a Space> for Surroundings<'a> {
    fn from(space: &'a Space) -> Self {
        Self { walls: space.walls(), space: Some(space), shapes: &[] }
    }
}

/// The buffers of a step. They hold no state that a result depends on.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub(super) grid: Grid,
    pressures: Pressures,
    /// The cached [neighbourhoods](super::walls::Neighbourhoods), and the walls that they are from.
    cells: [Vec<f32>; 2],
    bits: Vec<i32>,
    cached_walls: Option<(Revision, Mask)>,
    flags: Vec<i32>,
    bodies: Vec<Handle>,
}

impl<T> Crowd<T> {
    /// Moves every agent by its desired velocity for a time in seconds, keeps the agents apart, and slides them along the
    /// walls. Pass a `&TileMap`, a `&Space` or other [`Surroundings`].
    ///
    /// In a space, the solids and pushable bodies block and push the agents, and the actors part them. Those are the bodies that
    /// meet the crowd's [layer](Self::set_layer) and [mask](Self::set_mask).
    ///
    /// # Errors
    /// Fails unless the time is from 0 to 1e6.
    #[doc(alias("update", "advance", "separate", "move_and_slide"))]
    pub fn step<'a>(&mut self, among: impl Into<Surroundings<'a>>, time: f32) -> Result<(), Error> {
        self.step_on(Runner::new(1), among.into(), time)
    }

    /// With fewer agents than this, [`par_step`](Self::par_step) stays on the calling thread.
    #[cfg(feature = "parallel")]
    #[doc(hidden)]
    pub const MIN_PARALLEL_AGENTS: usize = 2 * MIN_AGENTS_PER_THREAD;

    /// The same as [`step`](Self::step), with the same results, on the threads of the current rayon pool.
    ///
    /// # Errors
    /// Fails as `step` does.
    #[cfg(feature = "parallel")]
    pub fn par_step<'a>(
        &mut self,
        among: impl Into<Surroundings<'a>>,
        time: f32,
    ) -> Result<(), Error> {
        let threads = match self.len() / MIN_AGENTS_PER_THREAD {
            0 | 1 => 1,
            most => most.min(rayon::current_num_threads()),
        };
        self.step_on(Runner::new(threads), among.into(), time)
    }

    fn step_on(&mut self, runner: Runner, among: Surroundings<'_>, time: f32) -> Result<(), Error> {
        if !(0.0..=MAX_TIME).contains(&time) {
            return Err(Error::unsuitable("the time of a crowd's step", "from 0 to 1e6"));
        }
        self.crushed.clear();
        if time > 0.0 && !self.is_empty() && self.solver.step(runner, among, time) {
            let flags = self.solver.scratch.flags.iter().zip(&self.ids);
            self.crushed.extend(flags.filter(|(flags, _)| *flags & CRUSHED != 0).map(|(_, id)| id));
            self.crushed.sort_unstable();
        }
        Ok(())
    }
}

impl Solver {
    /// Returns whether the last substep has flagged any agent.
    fn step(&mut self, runner: Runner, among: Surroundings<'_>, time: f32) -> bool {
        let len = self.agents.len();
        self.agents.pad();
        self.scratch
            .prepare(self.agents.len(), (among.walls.revision(), self.settings.wall_layers()));
        let mut survey = dispatch!(runner.level, simd => Survey::of(simd, &self.agents, time));
        let (substeps, mut has_flagged) = (survey.substeps, false);
        self.substep_time = time / substeps as f32;
        let frame = among.space.map(Space::frame_motions);
        let mut motions = frame.as_ref().map(|(reach, motion)| (*reach, motion as &MotionOf<'_>));
        self.scratch.flags.fill(0);
        for substep in 0..substeps {
            if substep > 0 {
                survey = dispatch!(runner.level, simd => Survey::of(simd, &self.agents, time));
            }
            let layout = Layout::new(survey.centers, survey.radii, &self.agents.0[RADIUS][..len]);
            self.scratch.grid.build(runner, layout, &self.agents, len);
            let region = survey.centers.grown(2.0 * survey.radii[1]);
            has_flagged = self.substep(runner, among, region, motions.take());
        }
        self.agents.truncate(len);
        self.index.reset(len, survey.centers.grown(2.0 * survey.radii[1]));
        if has_flagged {
            let strayed = (0..len).filter(|&index| self.scratch.flags[index] & STRAYED != 0);
            strayed.for_each(|index| self.index.loosen(index, self.agents.circle(index)));
        }
        has_flagged
    }

    /// Every agent stays in `region`, unless it is left to the mover. The first substep has the moves of the solids.
    fn substep(
        &mut self,
        runner: Runner,
        among: Surroundings<'_>,
        region: Aabb,
        moves: Option<(f32, &MotionOf<'_>)>,
    ) -> bool {
        let (reach, motion_of) = moves.unwrap_or((0.0, &|_| Vec2::ZERO));
        let Scratch { grid, pressures, cells, bits, flags, bodies, .. } = &mut self.scratch;
        let super::Settings { layer, mask, knockback_time, .. } = self.settings;
        let wall_layers = self.settings.wall_layers();
        self.substeps = self.substeps.wrapping_add(1);
        pressures.sum(runner, grid, self.substeps);
        among.shapes.iter().for_each(|shape| pressures.add_shape(grid, shape));
        flags.iter_mut().for_each(|flags| *flags &= CRUSHED);

        let all = among.space.map(|space| &space.bodies);
        let meets = |handle: Handle| all.is_some_and(|all| all[handle].mask.contains(layer));
        let filter = Filter::new(mask).matching(meets);
        if let Some(all) = all {
            let counts = |handle: Handle| all[handle].role != Role::Sensor && meets(handle);
            all.all.overlapping(region.grown(reach), Filter::new(mask).matching(counts), bodies);
            for (&handle, shape) in bodies.iter().filter_map(|it| Some((it, all.all.shape(*it)?))) {
                if all[handle].role == Role::Actor {
                    pressures.add_shape(grid, &shape);
                    continue;
                }
                let (bounds, motion) = (shape.bounds(), motion_of(handle));
                let bounds = bounds.union(Aabb::new(bounds.min - motion, bounds.max - motion));
                for row in grid.rows_near(bounds, 2.0) {
                    let circle = grid.all.circle(row);
                    if bounds.grown(2.0 * circle.radius).contains(circle.center) {
                        flags[grid.all.indices[row] as usize] |= NEAR_SOLID;
                    }
                }
            }
        }
        let slide = |mover: &mut Mover, motion: Vec2| {
            mover.set_layers(wall_layers);
            match all {
                Some(all) => {
                    let motions = Motions::new(reach, motion_of);
                    let obstacles =
                        Obstacles::new(among.walls, &all.blockers, filter).moving(&motions);
                    slide_after_solids(mover, &obstacles, motion, motion_of)
                }
                None => mover.slide(among.walls, motion),
            }
        };
        let time = self.substep_time;
        let advance = Advance {
            time,
            knockback_rate: time / (time + knockback_time).max(f32::MIN_POSITIVE),
            pressures,
            ranks: &grid.ranks,
            tiles: Tiles::new(among.walls, wall_layers),
            slide: &slide,
            has_flagged: AtomicBool::new(false),
        };
        let mut floats = self.agents.0.each_mut().map(|column| &mut column[..]);
        [floats[10], floats[11]] = cells.each_mut().map(|column| &mut column[..]);
        runner.in_parts(0, (floats, [&mut bits[..], &mut flags[..]]), &|first, floats, ints| {
            dispatch!(runner.level, simd => advance.run(simd, first, floats, ints));
        });
        advance.has_flagged.into_inner()
    }
}

/// Lets a solid that has moved push an agent, and then makes the agent's own move.
fn slide_after_solids<P: Fn(Handle) -> bool + Copy>(
    mover: &mut Mover,
    obstacles: &Obstacles<'_, P>,
    motion: Vec2,
    motion_of: &MotionOf<'_>,
) -> Moved {
    let from = mover.position();
    let Some(pushed) = mover.give_way(obstacles) else { return mover.slide_in(obstacles, motion) };
    let mut moved = mover.slide_in(obstacles, motion);
    // An agent that cannot keep ahead may slip out at the solid's side, but not at its back.
    let heading = pushed.pushed_by.and_then(|it| it.handle()).map_or(Vec2::ZERO, motion_of);
    if pushed.crushed && (moved.push == Vec2::ZERO || moved.push.dot(heading) < 0.0) {
        moved = pushed;
    }
    moved.push =
        if moved.crushed { moved.position - from } else { moved.push + pushed.position - from };
    moved
}

impl Scratch {
    fn prepare(&mut self, len: usize, walls: (Revision, Mask)) {
        if self.cached_walls.replace(walls) != Some(walls) {
            self.cells[0].clear();
        }
        self.cells.iter_mut().for_each(|column| column.resize(len, f32::NAN));
        [&mut self.bits, &mut self.flags].into_iter().for_each(|column| column.resize(len, 0));
    }
}

/// What a substep must know about all agents.
struct Survey {
    centers: Aabb,
    /// The smallest and the largest.
    radii: [f32; 2],
    substeps: u32,
}

impl Survey {
    #[inline(always)]
    fn of<S: Simd>(simd: S, agents: &AgentColumns, time: f32) -> Self {
        let [x, y, radius, mass, desired_x, desired_y, ..] = &agents.0;
        let mut low = [S::f32s::splat(simd, f32::INFINITY); 3];
        let mut high = [S::f32s::splat(simd, f32::NEG_INFINITY); 3];
        let zero = S::i32s::splat(simd, 0);
        let (mut strides, mut walkers) = (zero, zero);
        for at in (0..x.len()).step_by(S::f32s::LEN) {
            let circle = [load(simd, x, at), load(simd, y, at), load(simd, radius, at)];
            for part in 0..3 {
                (low[part], high[part]) =
                    (low[part].min(circle[part]), high[part].max(circle[part]));
            }
            let (dx, dy) = (load(simd, desired_x, at), load(simd, desired_y, at));
            let stride = (dx * dx + dy * dy).sqrt() * (time / STRIDE_UNIT) / circle[2];
            let walks = stride.simd_gt(0.0) & load(simd, mass, at).simd_lt(PINNED);
            let stride: S::i32s =
                stride.min(MAX_STRIDE * MAX_SUBSTEPS as f32 / STRIDE_UNIT).to_int();
            strides += walks.select(stride, zero);
            walkers += walks.select(zero + 1, zero);
        }
        let [low, high] = [low.map(|it| it.reduce_min()), high.map(|it| it.reduce_max())];
        let mean = strides.reduce_sum() as f32 * STRIDE_UNIT / walkers.reduce_sum().max(1) as f32;
        Self {
            centers: Aabb::new([low[0], low[1]], [high[0], high[1]]),
            radii: [low[2], high[2]],
            substeps: ((mean / MAX_STRIDE).ceil() as u32).clamp(1, MAX_SUBSTEPS),
        }
    }
}
