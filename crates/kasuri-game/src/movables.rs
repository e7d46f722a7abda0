//! Finds the actors and pushable bodies near a moving solid.
//!
//! They all move in every frame, so a BVH would have to be rebuilt for the solids alone. Unless the solids are many, a SIMD
//! scan of bounding circles for each is cheaper.

use kasuri::bullets::{Columns, Scanned, scan};
use kasuri::{Aabb, Circle, Filter, Handle, Mask, Vec2, overlaps};

use crate::bodies::Bodies;

/// A rebuild takes about as long as this number of scans.
const MAX_SCANNING_BLOCKERS: usize = 512;

/// The x, y and radius of a circle around each movable body, by the index of its handle. Those of removed bodies are left
/// over, and the others are NaN.
#[derive(Debug, Default)]
pub(crate) struct BoundingCircles {
    columns: [Vec<f32>; 3],
    handles: Vec<Option<Handle>>,
}

impl BoundingCircles {
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.columns.clone_from(&source.columns);
        self.handles.clone_from(&source.handles);
    }

    #[inline]
    pub(crate) fn set(&mut self, handle: Handle, center: Vec2, radius: f32) {
        let index = handle.index();
        if self.handles.len() <= index {
            self.handles.resize(index + 1, None);
            self.columns.iter_mut().for_each(|column| column.resize(index + 1, f32::NAN));
        }
        let [x, y, radii] = &mut self.columns;
        (x[index], y[index], radii[index], self.handles[index]) =
            (center.x, center.y, radius, Some(handle));
    }
}

#[derive(Debug, Default)]
pub(crate) struct Movables {
    /// The result of the last search, sorted.
    pub(crate) found: Vec<Handle>,
    scanned: Scanned,
}

impl Movables {
    /// Finds the enabled actors and pushable bodies that touch a box, and that `count`.
    pub(crate) fn find(
        &mut self,
        bodies: &Bodies,
        region: Aabb,
        counts: impl Fn(Handle) -> bool + Copy,
    ) {
        let counts = |body: Handle| bodies[body].role.is_movable() && counts(body);
        let [x, y, radius] = &bodies.circles.columns;
        match Columns::new(x, y, radius) {
            Ok(circles) if bodies.blocker_count <= MAX_SCANNING_BLOCKERS => {
                // A round target has the fastest scan. Its radius covers the rounding of both numbers.
                let reach = 0.501 * region.size().length() + 1e-6 * region.center().length();
                scan(Circle::new(region.center(), reach), 0.0, circles, &mut self.scanned);
                let near =
                    self.scanned.hits.iter().filter_map(|hit| bodies.circles.handles[hit.bullet]);
                let touches =
                    |body: Handle| bodies.all.shape(body).is_some_and(|it| overlaps(region, it));
                self.found.clear();
                self.found
                    .extend(near.filter(|&it| bodies.is_active(it) && counts(it) && touches(it)));
            }
            _ => bodies.all.overlapping(
                region,
                Filter::new(Mask::ALL).matching(counts),
                &mut self.found,
            ),
        }
    }
}
