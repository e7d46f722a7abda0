//! Objects inside walls. One that only touches a wall is not.

use kasuri::{Aabb, Point, Shape, Vec2, distance, overlaps};

use super::walls::Walls;
use crate::model::{Form, Object, Role};

/// Up to this share of a tile still counts as touching.
const HAIR: f32 = 1.0 / 256.0;
/// A shape is tried every half tile, but at most so often along a side.
const MOST_STEPS: f32 = 4096.0;
/// So few steps along both sides are all tried, however far they lie from the shape.
const FEW_STEPS: u16 = 4;

pub(super) fn is_in_walls(object: &Object, walls: &Walls<'_>) -> bool {
    let is_cut =
        |shape: &Shape| !matches!(shape, Shape::Point(_)) && walls.cut_into(shape, hair(walls));
    let mut shapes = object.shapes.iter();
    match object.role {
        Role::Wall(_) => false,
        Role::Spawn => shapes.any(|shape| is_buried(shape, walls) || is_cut(shape)),
        _ => !object.shapes.is_empty() && shapes.all(|shape| is_buried(shape, walls)),
    }
}

fn hair(walls: &Walls<'_>) -> f32 {
    let tile = walls.cells.tile_size();
    HAIR * tile.x.min(tile.y)
}

fn is_buried(shape: &Shape, walls: &Walls<'_>) -> bool {
    let (Aabb { min, max }, cells) = (shape.bounds(), &walls.cells);
    // A thin shape may lie along the edge of full tiles, and so be free.
    let is_thin = (max.x - min.x).min(max.y - min.y) < hair(walls);
    let is_open =
        |at: Vec2| is_thin || walls.form(cells.get(cells.cell_at(at))) != Some(&Form::Full);
    !Samples::new(shape, cells.tile_size())
        .any(|at| is_open(at) && is_free(distance(shape, Point::new(at)).point_a, walls))
}

fn is_free(at: Vec2, walls: &Walls<'_>) -> bool {
    let around = Aabb::from_center(at, walls.cells.tile_size() * HAIR).corners();
    around.into_iter().chain([at]).any(|near| !walls.touch(Point::new(near)))
}

/// A grid over a shape's box, from a hair inside one end to a hair inside the other, since the
/// outline may lie on a wall's.
struct Samples<'a> {
    shape: &'a Shape,
    start: [f32; 2],
    length: [f32; 2],
    steps: [u16; 2],
    /// A cell that the shape enters has its samples within this of it.
    reach: Vec2,
}

impl<'a> Samples<'a> {
    fn new(shape: &'a Shape, tile: Vec2) -> Self {
        let Aabb { min, max } = shape.bounds();
        let [min, size, tile] = [min, max - min, tile].map(Vec2::to_array);
        let inset = [0, 1].map(|axis| (2.0 * HAIR * tile[axis]).min(0.5 * size[axis]));
        let steps = [0, 1].map(|axis| (2.0 * size[axis] / tile[axis]).ceil().min(MOST_STEPS));
        Self {
            shape,
            start: [0, 1].map(|axis| min[axis] + inset[axis]),
            length: [0, 1].map(|axis| size[axis] - 2.0 * inset[axis]),
            steps: steps.map(|steps| steps as u16),
            reach: [0, 1].map(|axis| tile[axis] + size[axis] / steps[axis].max(1.0)).into(),
        }
    }

    fn at(&self, step: [u16; 2]) -> Vec2 {
        let along = |axis: usize| {
            self.length[axis] * f32::from(step[axis]) / f32::from(self.steps[axis].max(1))
        };
        [0, 1].map(|axis| self.start[axis] + along(axis)).into()
    }

    /// Whether a test holds for any that is near the shape. A long, slanted one fills little of its box.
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
        if last[axis] - first[axis] < FEW_STEPS {
            return (first[1]..=last[1])
                .any(|y| (first[0]..=last[0]).any(|x| test(self.at([x, y]))));
        }
        let middle = first[axis].midpoint(last[axis]);
        let (mut before, mut after) = (last, first);
        (before[axis], after[axis]) = (middle, middle + 1);
        [(first, before), (after, last)].into_iter().any(|(first, last)| {
            let near = Aabb::new(self.at(first) - self.reach, self.at(last) + self.reach);
            overlaps(self.shape, near) && self.any_between(first, last, test)
        })
    }
}

#[cfg(test)]
mod tests {
    use kasuri::Segment;

    use super::*;

    #[test]
    fn a_slanted_line_is_tried_all_along_but_not_all_over_its_box() {
        let (line, mut tried) = (Segment::new([0.0; 2], [2000.0; 2]).into(), Vec::new());
        Samples::new(&line, Vec2::new(1.0, 1.0)).any(|at| {
            tried.push(at);
            false
        });
        assert_eq!(tried.iter().filter(|at| at.x == at.y).count(), 4001);
        assert!(tried.len() < 30 * 4001, "{}", tried.len());
    }
}
