//! Asking whether any of many shapes is in the way, however they are piled up.
//!
//! A tile map looks for the first wall in its order, among all whose boxes are near. Here any wall
//! will do, and a part of the plane holds only the shapes that truly reach into it. A part is halved
//! once questions have wasted more on it than halving costs, so only busy places are ever sorted.

use std::collections::HashMap;

use kasuri::{Aabb, Shape, overlaps};

/// A part with no more shapes than this stays whole.
const FEW: usize = 8;
/// Halving tests each shape twice.
const COST_OF_HALVING: usize = 2;
/// Halving ends once it has taken about so many entries of memory: 256 MiB.
const MOST_ENTRIES: usize = 1 << 26;

pub(super) struct Index<'a> {
    root: Option<Part>,
    store: Store<'a>,
}

struct Store<'a> {
    shapes: Vec<&'a Shape>,
    /// For each shape, the last question that tried it. It may lie in many parts.
    tried_by: Vec<u64>,
    question: u64,
    least_side: f32,
    entries: usize,
}

struct Part {
    bounds: Aabb,
    contents: Contents,
}

enum Contents {
    Shapes { numbers: Vec<u32>, wasted: usize },
    Halves(Vec<Part>),
}

impl<'a> Index<'a> {
    /// For valid shapes. Parts of `least_side` are not halved.
    pub(super) fn new(mut shapes: Vec<&'a Shape>, least_side: f32) -> Self {
        drop_copies(&mut shapes);
        let (count, everywhere) = (shapes.len(), Aabb::new([f32::MIN; 2], [f32::MAX; 2]));
        let store = Store { shapes, tried_by: vec![0; count], question: 0, least_side, entries: 0 };
        Self { root: store.part(everywhere, (0..count as u32).collect()), store }
    }

    /// Whether a test holds for any shape. It must fail for those that do not reach into the region.
    pub(super) fn any(&mut self, region: Aabb, mut test: impl FnMut(&Shape) -> bool) -> bool {
        self.store.question += 1;
        self.root.as_mut().is_some_and(|root| self.store.any(root, region, &mut test))
    }
}

/// No halving could part them. Each is compared only with the first few that have its box.
fn drop_copies(shapes: &mut Vec<&Shape>) {
    let mut by_box: HashMap<_, Vec<&Shape>> = HashMap::new();
    shapes.retain(|&shape| {
        let Aabb { min, max } = shape.bounds();
        let alike = by_box.entry([min.x, min.y, max.x, max.y].map(f32::to_bits)).or_default();
        let is_new = !alike.contains(&shape);
        alike.extend((is_new && alike.len() < FEW).then_some(shape));
        is_new
    });
}

impl Store<'_> {
    /// A part that is no larger than its shapes need, if it has any.
    fn part(&self, within: Aabb, numbers: Vec<u32>) -> Option<Part> {
        let boxes = numbers.iter().map(|&number| self.shapes[number as usize].bounds());
        let all = boxes.reduce(Aabb::union)?;
        let bounds = Aabb::new(
            [all.min.x.max(within.min.x), all.min.y.max(within.min.y)],
            [all.max.x.min(within.max.x), all.max.y.min(within.max.y)],
        );
        Some(Part { bounds, contents: Contents::Shapes { numbers, wasted: 0 } })
    }

    fn any(
        &mut self,
        part: &mut Part,
        region: Aabb,
        test: &mut impl FnMut(&Shape) -> bool,
    ) -> bool {
        if !overlaps(part.bounds, region) {
            return false;
        }
        let (numbers, wasted) = match &mut part.contents {
            Contents::Halves(halves) => {
                return halves.iter_mut().any(|half| self.any(half, region, test));
            }
            Contents::Shapes { numbers, wasted } => (numbers, wasted),
        };
        let found = numbers.iter().position(|&number| {
            let last = std::mem::replace(&mut self.tried_by[number as usize], self.question);
            last != self.question && test(self.shapes[number as usize])
        });
        // The next question is usually close by.
        numbers.swap(0, found.unwrap_or_default());
        *wasted = wasted.saturating_add(found.unwrap_or(numbers.len()));
        if numbers.len() > FEW
            && *wasted >= COST_OF_HALVING * numbers.len()
            && let Some(halves) = self.halves(part.bounds, numbers)
        {
            part.contents = Contents::Halves(halves);
        }
        found.is_some()
    }

    fn halves(&mut self, bounds: Aabb, numbers: &[u32]) -> Option<Vec<Part>> {
        let [min, max, middle] = [bounds.min, bounds.max, bounds.center()].map(|at| at.to_array());
        let axis = usize::from(max[1] - min[1] > max[0] - min[0]);
        if max[axis] - min[axis] <= self.least_side
            || [min[axis], max[axis]].contains(&middle[axis])
            || self.entries > MOST_ENTRIES
        {
            return None;
        }
        let (mut first_max, mut second_min) = (max, min);
        (first_max[axis], second_min[axis]) = (middle[axis], middle[axis]);
        let mut halves = Vec::with_capacity(2);
        for half in [Aabb::new(min, first_max), Aabb::new(second_min, max)] {
            let reaches = |&number: &u32| overlaps(self.shapes[number as usize], half);
            let mut own: Vec<u32> = numbers.iter().copied().filter(reaches).collect();
            own.shrink_to_fit();
            self.entries += own.len() + size_of::<Part>() / size_of::<u32>();
            halves.extend(self.part(half, own));
        }
        self.entries = self.entries.saturating_sub(numbers.len());
        Some(halves)
    }
}

#[cfg(test)]
mod tests {
    use crate::seed::seeded;
    use kasuri::{Circle, Point, Segment};
    use rand::Rng;

    use super::*;

    const COUNT: usize = 500;
    const SIDE: f32 = 100.0;

    /// Asks about short lines all over a square, and returns how many shapes each tried on average.
    fn tries_per_question(mut shape: impl FnMut([f32; 4]) -> Shape) -> usize {
        let mut rng = seeded(1);
        let shapes: Vec<Shape> =
            (0..COUNT).map(|_| shape([(); 4].map(|()| rng.random_range(0.0..SIDE)))).collect();
        let (mut index, mut tries) = (Index::new(shapes.iter().collect(), 0.5), 0);
        let places = (0..100_u8).flat_map(|y| (0..100_u8).map(move |x| [x, y].map(f32::from)));
        for [x, y] in places.clone() {
            let line = Segment::new([x, y], [x + 1.0, y]);
            let found = index.any(line.bounds(), |shape| {
                tries += 1;
                overlaps(shape, line)
            });
            assert_eq!(found, shapes.iter().any(|shape| overlaps(shape, line)), "at {x}, {y}");
        }
        tries / places.count()
    }

    #[test]
    fn copies_are_tried_once() {
        let crossed =
            [[0.0, 1.0], [1.0, 0.0]].map(|[a, b]| Segment::new([0.0, a], [1.0, b]).into());
        let (mut index, mut tried) =
            (Index::new(crossed.iter().cycle().take(COUNT).collect(), 1.0), Vec::new());
        index.any(Aabb::new([0.0; 2], [1.0; 2]), |shape| {
            tried.push(shape.clone());
            false
        });
        assert_eq!(tried, crossed);
    }

    #[test]
    fn it_agrees_with_a_plain_loop_and_tries_few_shapes() {
        let tries = [
            tries_per_question(|[x, ..]| Circle::new([50.0 + x / SIDE, 50.0], 30.0).into()),
            tries_per_question(|[x, ..]| Segment::new([x / SIDE, 0.0], [SIDE; 2]).into()),
            tries_per_question(|[a, b, c, d]| Segment::new([a, b], [c, d]).into()),
            tries_per_question(|[x, y, ..]| Point::new([x.round(), y.round()]).into()),
            tries_per_question(|[x, ..]| Aabb::new([20.0 + x / SIDE; 2], [70.0; 2]).into()),
        ];
        assert!(tries.iter().all(|&tries| tries < COUNT / 10), "{tries:?}");
    }
}
