//! Applies an edit that was made in Tiled to the exact shape that an object represents.
//!
//! Moving and rotating an object change only its `x`, `y` and `rotation`. Flipping a polygon also
//! mirrors its points. A TMX file keeps six significant digits of each number.

use kasuri::Shape;

use super::object::{ObjectGeometry, SAVED_PRECISION, geometry_of};
use super::primitive::{Affine, Primitive, Xy, length};
use super::rigid::{beam_through, transformed};

/// Transforms the exact shape to match its edited object. Returns `None` if the object was
/// reshaped.
///
/// `scale` is the size of a pixel in world units.
pub(crate) fn apply_edit(exact: &Shape, now: &ObjectGeometry, scale: Xy) -> Option<Shape> {
    let exported = geometry_of(exact).in_pixels(scale);
    let to_world = |position, degrees| Affine::pose(position, degrees).then(Affine::scale(scale));
    let to_local = Affine::scale(scale.map(f64::recip))
        .then(Affine::translation(exported.position.map(|at| -at)));
    if exported.has_outline_of(now) {
        let offset = [0, 1].map(|axis| change(exported.position[axis], now.position[axis]));
        let degrees = change(exported.degrees, now.degrees);
        if offset == [0.0; 2] && degrees == 0.0 {
            return Some(exact.clone());
        }
        let position = [0, 1].map(|axis| exported.position[axis] + offset[axis]);
        return transformed(exact, to_local.then(to_world(position, degrees)));
    }
    let transform = to_world(now.position, now.degrees);
    match (exact, &now.primitive) {
        (Shape::Beam(beam), Primitive::Polyline(points)) if points.len() == beam.nodes().len() => {
            beam_through(beam, points.iter().map(|&point| transform.point_f32(point)))
        }
        (Shape::Capsule(_) | Shape::Sector(_), Primitive::Polygon(points)) => {
            let motion = rigid_motion(exported.primitive.points(), points)?;
            transformed(exact, to_local.then(motion).then(transform))
        }
        _ => None,
    }
}

/// The difference `new - old`, as the shortest decimal that Tiled's rounding of `new` allows. So a
/// move by 1 is exactly 1, and a number that was only rounded gives 0.
fn change(old: f64, new: f64) -> f64 {
    let (difference, tolerance) = (new - old, rounding_error(new));
    let rounded = [1.0, 1e1, 1e2, 1e3].map(|steps| (difference * steps).round() / steps);
    let mut candidates = [0.0].into_iter().chain(rounded);
    candidates.find(|near| (near - difference).abs() <= tolerance).unwrap_or(difference)
}

/// A bound on Tiled's rounding error: slightly over half a unit in the sixth significant digit.
/// Numbers below 0.1 count as 0.1.
fn rounding_error(number: f64) -> f64 {
    let powers = std::iter::successors(Some(0.1), |power| Some(power * 10.0));
    let leading = powers.take(20).take_while(|&power| power <= number.abs()).last();
    0.501e-5 * leading.unwrap_or(0.1)
}

/// Finds the rigid transform, possibly with a reflection, that maps each old point to the new point
/// with the same index. The first old point must be the origin.
fn rigid_motion(old: &[Xy], new: &[Xy]) -> Option<Affine> {
    let origin = *new.first().filter(|_| old.len() == new.len())?;
    let pairs = || old.iter().copied().zip(new.iter().copied());
    // The farthest point gives the most precise angle.
    let (far, image) = pairs().max_by(|a, b| length(a.0).total_cmp(&length(b.0)))?;
    let image = [0, 1].map(|axis| image[axis] - origin[axis]);
    let tolerance = 4.0 * SAVED_PRECISION * (length(far) + length(origin));
    // Tiled's own flips come first, since they need no estimated angle.
    let flips = [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(Affine::scale);
    let rotated = [flips[0], flips[1]]
        .map(|flip| flip.then(Affine::rotation_between(flip.vector(far), image)));
    flips.into_iter().chain(rotated).map(|linear| linear.then(Affine::translation(origin))).find(
        |motion| {
            pairs().all(|(old, new)| {
                let [x, y] = motion.point(old);
                length([x - new[0], y - new[1]]) <= tolerance
            })
        },
    )
}
