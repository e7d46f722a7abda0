//! The nodes of a flow field: the places where a body of some radius can stand on the grid.
//!
//! A body that is `k` cells wide stands in the middle of a block of `k`×`k` cells. That is a cell's centre if `k` is odd, and
//! a corner if it is even. A node is named by its block's first cell.

use kasuri::tiles::{Cell, TileMap};
use kasuri::{Circle, Error, Mask, Obstacles, Vec2};

/// The eight steps, in the order of their angles. The odd ones are diagonal, and a step's opposite is four further.
pub(super) const STEPS: [[i32; 2]; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
/// The integer length of a tile's shorter side. The diagonal of a square is then 3,363, which is off by only 4e-8 of it.
pub(super) const STRAIGHT: u32 = 2378;
/// A block and the cells around it lie within the 3×3 chunks around its first cell.
const MAX_BLOCK: f32 = 14.0;
const MAX_ASPECT_RATIO: f32 = 64.0;
/// A point counts as a body of this radius, in tiles, so that it does not fit into a seam or on a wall.
const MIN_RADIUS: f32 = 1.0 / 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lattice {
    pub(super) size: Vec2,
    density: Vec2,
    origin: Cell,
    /// The columns and rows of a block.
    pub(super) block: [i32; 2],
    pub(super) radius: f32,
    pub(super) layers: Mask,
    pub(super) has_diagonals: bool,
}

impl Lattice {
    pub(super) fn new(
        map: &TileMap,
        radius: f32,
        layers: Mask,
        has_diagonals: bool,
    ) -> Result<Self, Error> {
        let size = map.tile_size();
        let shorter = size.x.min(size.y);
        if size.x.max(size.y) > MAX_ASPECT_RATIO * shorter {
            return Err(Error::unsuitable(
                "the sides of a flow field's tiles",
                "within a factor of 64",
            ));
        } else if !(0.0..=0.5 * MAX_BLOCK * shorter).contains(&radius) {
            return Err(Error::unsuitable("a flow field's radius", "from 0 to 7 tiles"));
        }
        let radius = radius.max(MIN_RADIUS * shorter);
        let block = size.to_array().map(|side| (2.0 * radius / side).ceil().min(MAX_BLOCK) as i32);
        let (density, origin) = (Vec2::new(size.x.recip(), size.y.recip()), map.origin().cell(0));
        Ok(Self { size, density, origin, block, radius, layers, has_diagonals })
    }

    /// The length of one integer unit of distance.
    pub(super) fn unit(&self) -> f64 {
        f64::from(self.size.x.min(self.size.y)) / f64::from(STRAIGHT)
    }

    pub(super) fn step_vectors(&self) -> [Vec2; 8] {
        STEPS.map(|[x, y]| Vec2::new(x as f32 * self.size.x, y as f32 * self.size.y))
    }

    pub(super) fn step_lengths(&self) -> [u32; 8] {
        self.step_vectors().map(|step| (f64::from(step.length()) / self.unit() + 0.5) as u32)
    }

    #[inline]
    pub(super) fn position(&self, node: Cell) -> Vec2 {
        let cells = |axis: usize| {
            let index = f64::from(node.to_array()[axis]) - f64::from(self.origin.to_array()[axis]);
            ((index + 0.5 * f64::from(self.block[axis])) * f64::from(self.size.to_array()[axis]))
                as f32
        };
        Vec2::new(cells(0), cells(1))
    }

    /// The node nearest to a position, and the position's offset from it in cells. It is `None` beyond the grid.
    #[cfg_attr(not(optimize_for_size), inline(always))]
    pub(super) fn nearest(&self, position: Vec2) -> Option<(Cell, Vec2)> {
        let split = |at: f32, density: f32, block: i32, origin: i32| {
            let cells = at * density - 0.5 * (block - 1) as f32;
            let whole = (cells as i32).wrapping_sub(i32::from(cells < cells as i32 as f32));
            let index = whole.checked_add(origin).filter(|_| cells.abs() < i32::MAX as f32)?;
            Some((index, cells - whole as f32 - 0.5))
        };
        let x = split(position.x, self.density.x, self.block[0], self.origin.x)?;
        let y = split(position.y, self.density.y, self.block[1], self.origin.y)?;
        Some((Cell::new(x.0, y.0), Vec2::new(x.1, y.1)))
    }

    /// The nodes whose blocks hold or border on what is nearest to a node.
    pub(super) fn around(&self, node: Cell) -> impl Iterator<Item = Cell> + Clone + use<> {
        let [columns, rows] = self.block.map(|cells| -(cells + 1) / 2..=(cells + 1) / 2);
        rows.flat_map(move |y| columns.clone().map(move |x| offset(node, [x, y])))
    }

    pub(super) fn walls<'a>(&self, map: &'a TileMap) -> Obstacles<'a> {
        Obstacles::of_map(map).layers(self.layers)
    }

    /// Whether the body can move straight from one position to another.
    pub(super) fn is_clear(&self, map: &TileMap, from: Vec2, to: Vec2) -> bool {
        self.walls(map).shape_cast(Circle::new(from, self.radius), to - from) == Ok(None)
    }
}

#[inline(always)]
pub(super) fn offset(cell: Cell, [x, y]: [i32; 2]) -> Cell {
    Cell::new(cell.x.wrapping_add(x), cell.y.wrapping_add(y))
}
