//! Detects objects that are inside walls, by point sampling and penetration depth.
//!
//! An object is *buried* if no sample point of its shapes is free. A single contact cannot decide
//! this, because many walls together may cover a shape. A spawn point is also reported if any one
//! wall penetrates it. Touching a wall, within [`TOLERANCE`], never counts.

use kasuri::{Aabb, Point, Shape, Vec2, distance, overlaps};

use super::walls::Walls;
use crate::model::{Form, Object, Role};

/// Maximum penetration that still counts as touching, as a fraction of a tile.
const TOLERANCE: f32 = 1.0 / 256.0;
/// Maximum number of sampling steps per axis. Below this limit, samples are half a tile apart.
const MAX_STEPS: f32 = 4096.0;
/// A block with fewer steps than this on both axes is sampled completely, with no more culling.
const LEAF_STEPS: u16 = 4;

pub(super) fn is_in_walls(object: &Object, walls: &Walls<'_>) -> bool {
    let is_penetrated = |shape: &Shape| {
        !matches!(shape, Shape::Point(_)) && walls.penetrate(shape, tolerance(walls))
    };
    let mut shapes = object.shapes.iter();
    match object.role {
        Role::Wall(_) => false,
        Role::Spawn => shapes.any(|shape| is_buried(shape, walls) || is_penetrated(shape)),
        _ => !object.shapes.is_empty() && shapes.all(|shape| is_buried(shape, walls)),
    }
}

fn tolerance(walls: &Walls<'_>) -> f32 {
    let tile = walls.cells.tile_size();
    TOLERANCE * tile.x.min(tile.y)
}

fn is_buried(shape: &Shape, walls: &Walls<'_>) -> bool {
    let (Aabb { min, max }, cells) = (shape.bounds(), &walls.cells);
    // A thin shape may lie along the edge of full tiles, and so be free.
    let is_thin = (max.x - min.x).min(max.y - min.y) < tolerance(walls);
    let is_open =
        |at: Vec2| is_thin || walls.form(cells.get(cells.cell_at(at))) != Some(&Form::Full);
    !Samples::new(shape, cells.tile_size())
        .any(|at| is_open(at) && is_free(distance(shape, Point::new(at)).point_a, walls))
}

/// Whether a point, or a point within the tolerance of it, is outside all walls.
fn is_free(at: Vec2, walls: &Walls<'_>) -> bool {
    let around = Aabb::from_center(at, walls.cells.tile_size() * TOLERANCE).corners();
    around.into_iter().chain([at]).any(|near| !walls.overlap(Point::new(near)))
}

/// A grid of sample points over a shape's bounds. The grid is slightly inset, because the shape's
/// outline may lie exactly on a wall's outline.
struct Samples<'a> {
    shape: &'a Shape,
    start: [f32; 2],
    length: [f32; 2],
    steps: [u16; 2],
    /// If the shape enters a cell, that cell's samples are within this distance of the shape.
    margin: Vec2,
}

impl<'a> Samples<'a> {
    fn new(shape: &'a Shape, tile: Vec2) -> Self {
        let Aabb { min, max } = shape.bounds();
        let [min, size, tile] = [min, max - min, tile].map(Vec2::to_array);
        let inset = [0, 1].map(|axis| (2.0 * TOLERANCE * tile[axis]).min(0.5 * size[axis]));
        let steps = [0, 1].map(|axis| (2.0 * size[axis] / tile[axis]).ceil().min(MAX_STEPS));
        Self {
            shape,
            start: [0, 1].map(|axis| min[axis] + inset[axis]),
            length: [0, 1].map(|axis| size[axis] - 2.0 * inset[axis]),
            steps: steps.map(|steps| steps as u16),
            margin: [0, 1].map(|axis| tile[axis] + size[axis] / steps[axis].max(1.0)).into(),
        }
    }

    fn at(&self, step: [u16; 2]) -> Vec2 {
        let along = |axis: usize| {
            self.length[axis] * f32::from(step[axis]) / f32::from(self.steps[axis].max(1))
        };
        [0, 1].map(|axis| self.start[axis] + along(axis)).into()
    }

    /// Whether `test` holds for any sample near the shape.
    ///
    /// A long diagonal shape covers little of its bounds. So the grid is bisected recursively, and
    /// blocks that are far from the shape are culled.
    fn any(&self, mut test: impl FnMut(Vec2) -> bool) -> bool {
        self.any_between([0; 2], self.steps, &mut test)
    }

    fn any_between(
        &self,
        first: [u16; 2],
        last: [u16; 2],
        test: &mut impl FnMut(Vec2) -> bool,
    ) -> bool {
        let axis = usize::from(last[1] - first[1] > last[0] - first[0]);
        if last[axis] - first[axis] < LEAF_STEPS {
            return (first[1]..=last[1])
                .any(|y| (first[0]..=last[0]).any(|x| test(self.at([x, y]))));
        }
        let middle = first[axis].midpoint(last[axis]);
        let (mut before, mut after) = (last, first);
        (before[axis], after[axis]) = (middle, middle + 1);
        [(first, before), (after, last)].into_iter().any(|(first, last)| {
            let near = Aabb::new(self.at(first) - self.margin, self.at(last) + self.margin);
            overlaps(self.shape, near) && self.any_between(first, last, test)
        })
    }
}

#[cfg(test)]
mod tests {
    use kasuri::Segment;

    use super::*;

    #[test]
    fn a_diagonal_line_is_sampled_along_its_length_but_not_all_over_its_bounds() {
        let (line, mut tested) = (Segment::new([0.0; 2], [2000.0; 2]).into(), Vec::new());
        Samples::new(&line, Vec2::new(1.0, 1.0)).any(|at| {
            tested.push(at);
            false
        });
        assert_eq!(tested.iter().filter(|at| at.x == at.y).count(), 4001);
        assert!(tested.len() < 30 * 4001, "{}", tested.len());
    }
}
