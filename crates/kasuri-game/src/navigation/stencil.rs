//! The directions of a node and its eight neighbours, from which the flow around the node is interpolated.
//!
//! A node heads straight for its goal if the steps on both sides of that line are among its best. So in the open, bodies do
//! not gather on the eight spokes of the grid. Any other node heads along its best steps.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering};

use kasuri::Vec2;
use kasuri::tiles::{Cell, Chunk};

use super::flow_field::Seed;
use super::graph::Graph;
use super::lattice::{Lattice, STEPS};
use super::search::Search;

/// The codes below this are the eight steps and the directions between them.
const STRAIGHT: u64 = 16;
const NOWHERE: u64 = 17;
const CODE_BITS: usize = 5;
/// The index of the step in each row and column of 3×3 cells.
const STEP_AT: [[usize; 3]; 3] = [[5, 6, 7], [4, 8, 0], [3, 2, 1]];

/// The code of the direction at each step, and then that of the node itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stencil(u64);

impl Stencil {
    const UNKNOWN: Self = Self(0);
    const KNOWN: u64 = 1 << 63;
    /// The node is a goal's, is not reached, or is near other walls than full tiles, so that interpolation is of no use.
    pub(super) const SPECIAL: Self = Self(u64::MAX);

    /// A neighbour that is behind a wall, is near other walls than full tiles, or leads the other way gets no direction.
    fn new(
        graph: &Graph,
        search: &Search,
        node: usize,
        goal: Cell,
        units: &[[f32; 4]; 32],
    ) -> Self {
        let (page, cell) = (graph.page_of(node), graph.cell_of(node));
        let [x, y] = [goal.x.wrapping_sub(cell.x), goal.y.wrapping_sub(cell.y)];
        let code = |steps: u8, [dx, dy]: [i32; 2]| {
            let needed = steps_towards(x.wrapping_sub(dx), y.wrapping_sub(dy));
            select_unpredictable(steps & needed == needed, STRAIGHT, mean_step(steps))
        };
        let straight = Vec2::new(x as f32 * units[2][0], y as f32 * units[2][1]);
        let direction = |code: u64| {
            let [x, y, weight, _] = units[code as usize % 32];
            Vec2::new(x, y) + straight * weight
        };
        let (own, neighbour) = (code(search.ways[node].steps(), [0, 0]), page.neighbours(node));
        let is_linked = |node: usize, step: usize| {
            search.is_reached(search.ways[node])
                & (graph.page_of(node).links[node % Chunk::AREA] >> (step % 8) & 1 == 1)
        };
        let codes = (0..8).map(|step| {
            let (way, [before, after]) = (search.ways[neighbour(step)], [step + 7, step + 1]);
            let around_corner = |first: usize, second: usize| {
                is_linked(node, first) & is_linked(neighbour(first), second)
            };
            let is_near = is_linked(node, step)
                || step % 2 == 1 && around_corner(before, after) | around_corner(after, before);
            let other = code(way.steps(), STEPS[step]);
            let is_plain = !graph.page_of(neighbour(step)).is_cluttered(neighbour(step));
            let counts = is_plain
                & is_near
                & search.is_reached(way)
                & (direction(other).dot(direction(own)) >= 0.0);
            select_unpredictable(counts, other, NOWHERE) << (CODE_BITS * step)
        });
        Self(codes.fold(Self::KNOWN | own << (CODE_BITS * 8), |all, code| all | code))
    }
}

/// The stencils of the nodes that have been asked about since the last search. Threads may fill them at once, since they
/// all find the same.
#[derive(Debug, Default)]
pub(super) struct Stencils {
    known: Vec<AtomicU64>,
    /// The direction of each code, in the form that `interpolate` returns.
    units: [[f32; 4]; 32],
}

impl Stencils {
    pub(super) fn reset(&mut self, lattice: &Lattice, nodes: usize) {
        self.known.clear();
        self.known.resize_with(nodes, AtomicU64::default);
        let steps = lattice.step_vectors().map(Vec2::normalize_or_zero);
        self.units = std::array::from_fn(|code| {
            let Vec2 { x, y } =
                (steps[code / 2 % 8] + steps[code.div_ceil(2) % 8]).normalize_or_zero();
            if code < STRAIGHT as usize {
                [x, y, 0.0, 0.0]
            } else {
                [0.0, 0.0, f32::from(code == STRAIGHT as usize), 0.0]
            }
        });
    }

    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub(super) fn get(
        &self,
        graph: &Graph,
        search: &Search,
        seeds: &[Seed],
        node: usize,
    ) -> Stencil {
        match self.known.get(node).map(|it| Stencil(it.load(Ordering::Relaxed))) {
            Some(Stencil::UNKNOWN) => self.fill(graph, search, seeds, node),
            known => known.unwrap_or(Stencil::SPECIAL),
        }
    }

    #[inline(never)]
    fn fill(&self, graph: &Graph, search: &Search, seeds: &[Seed], node: usize) -> Stencil {
        let way = search.ways[node];
        let stencil = match way.distance() > 0
            && search.is_reached(way)
            && !graph.page_of(node).is_cluttered(node)
        {
            true => Stencil::new(graph, search, node, seeds[way.seed()].nearest, &self.units),
            false => Stencil::SPECIAL,
        };
        self.known[node].store(stencil.0, Ordering::Relaxed);
        stencil
    }

    /// The bilinear interpolation at an offset from the node, in cells. The result is a vector, and then the weight with which
    /// the unit vector towards the goal must be added.
    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub(super) fn interpolate(&self, stencil: Stencil, offset: Vec2) -> [f32; 4] {
        let [x, y] = [offset.x, offset.y].map(|it| 2 * usize::from(it >= 0.0));
        let at = |row: usize, column: usize| {
            self.units[(stencil.0 >> (CODE_BITS * STEP_AT[row][column])) as usize % 32]
        };
        let mix = |own: [f32; 4], other: [f32; 4], fraction: f32| {
            std::array::from_fn(|part| own[part] + (other[part] - own[part]) * fraction.abs())
        };
        mix(mix(at(1, 1), at(1, x), offset.x), mix(at(y, 1), at(y, x), offset.x), offset.y)
    }
}

impl Clone for Stencils {
    fn clone(&self) -> Self {
        Self { known: self.known.iter().map(|_| AtomicU64::default()).collect(), units: self.units }
    }
}

/// The one or two steps that a shortest way over these columns and rows is made of.
#[cfg_attr(not(optimize_for_size), inline(always))]
fn steps_towards(x: i32, y: i32) -> u8 {
    let (column, row) = ((x.signum() + 1) as usize, (y.signum() + 1) as usize);
    let (across, down) = (x.unsigned_abs(), y.unsigned_abs());
    (u32::from((x != 0) & (y != 0)) << STEP_AT[row][column]
        | u32::from(across > down) << STEP_AT[1][column]
        | u32::from(across < down) << STEP_AT[row][1]) as u8
}

/// The code of the mean direction of the first step and those beside it. Steps that are further apart lead around both sides
/// of a wall.
#[inline(always)]
fn mean_step(steps: u8) -> u64 {
    let first = steps.trailing_zeros() % 8;
    let turned = steps.rotate_right(first);
    u64::from((2 * first + 16 + u32::from(turned >> 1 & 1) - u32::from(turned >> 7)) % 16)
}
