//! Draws bullets and agents, and the outlines for debugging.

mod debug;
mod sprites;

pub use debug::DebugView;
use kasuri_game::{Aabb, Body, Line, Shape, Space};
pub use sprites::{Look, Rows, Sprite, Sprites, interpolation_fraction};

use crate::problem::Outcome;
use crate::sim::empty_map;

/// The outlines of some shapes in a view. Curves become chords.
fn outlines(shapes: impl IntoIterator<Item = Shape>, view: Aabb) -> Outcome<Vec<Line>> {
    let (mut space, mut lines) = (Space::new(empty_map()), Vec::new());
    for shape in shapes.into_iter().filter(|shape| kasuri_game::overlaps(shape.bounds(), view)) {
        space.insert(Body::sensor(shape))?;
    }
    space.outlines(view, &mut lines)?;
    Ok(lines)
}
