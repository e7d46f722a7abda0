//! Seeded random shapes.

use std::f32::consts::FRAC_PI_2;

use kasuri::{
    Aabb, Beam, Capsule, Circle, Ellipse, Obb, Point, Polygon, Pose, Rotation, Sector, Segment,
    Shape, Vec2, inspect,
};
use rand::Rng;
use rand_pcg::Pcg64;

pub use crate::seed::seeded;

/// The kinds that are decided exactly come first.
pub const KINDS: usize = 7;
pub const ALL_KINDS: usize = 10;

pub fn point_within(rng: &mut Pcg64, reach: f32) -> Vec2 {
    Vec2::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0)) * reach
}

pub fn lattice_point(rng: &mut Pcg64, reach: i32) -> Vec2 {
    Vec2::new(rng.random_range(-reach..=reach) as f32, rng.random_range(-reach..=reach) as f32)
}

/// A shape on whole numbers near the origin. Such shapes touch and degenerate all the time.
pub fn lattice_shape(rng: &mut Pcg64, kind: usize) -> Shape {
    let at = lattice_point(rng, 4);
    let (other, half) = (at + lattice_point(rng, 4), lattice_point(rng, 3));
    let (half, radius) = ([half.x.abs(), half.y.abs()], rng.random_range(0..=5) as f32);
    match kind {
        0 => Point::new(at).into(),
        1 => Circle::new(at, radius).into(),
        2 => Aabb::from_center(at, half).into(),
        3 => Obb::new(at, half, eighths(rng)).into(),
        4 => Segment::new(at, other).into(),
        5 => Capsule::new(at, other, radius).into(),
        7 => Ellipse::new(at, half, eighths(rng)).into(),
        8 => {
            Sector::new(at, radius, eighths(rng), rng.random_range(0..=4) as f32 * FRAC_PI_2).into()
        }
        9 => {
            let count = rng.random_range(1..=4);
            let node = |_| Circle::new(at + lattice_point(rng, 4), rng.random_range(0..=2) as f32);
            Beam::new((0..count).map(node)).unwrap().into()
        }
        _ => loop {
            let count = rng.random_range(1..=7);
            if let Ok(polygon) = Polygon::new((0..count).map(|_| at + lattice_point(rng, 3))) {
                break polygon.into();
            }
        },
    }
}

fn eighths(rng: &mut Pcg64) -> Rotation {
    Rotation::from_degrees(rng.random_range(0..8) as f32 * 45.0)
}

/// A shape of about this size, around the origin.
pub fn shape(rng: &mut Pcg64, kind: usize, size: f32) -> Shape {
    let (a, b) = (point_within(rng, size), point_within(rng, size));
    let (half, radius) = ([b.x.abs(), b.y.abs()], size * rng.random::<f32>());
    match kind {
        0 => Point::new(a).into(),
        1 => Circle::new(if rng.random() { a } else { Vec2::ZERO }, radius).into(),
        2 => Aabb::from_center(a * 0.5, half).into(),
        3 => Obb::new(a * 0.5, half, rng.random_range(-4.0..4.0)).into(),
        4 => Segment::new(a, b).into(),
        5 => Capsule::new(a, b, radius * 0.5).into(),
        7 => Ellipse::new(a * 0.5, half, rng.random_range(-4.0..4.0)).into(),
        8 => Sector::new(a * 0.5, radius, rng.random_range(-4.0..4.0), rng.random_range(0.0..6.5))
            .into(),
        9 => beam(rng, size).into(),
        _ => {
            let count = if rng.random_ratio(1, 12) { 40 } else { rng.random_range(3..10) };
            star(rng, count, size).into()
        }
    }
}

/// A beam that wanders, swells and shrinks, and at times has harmless ends.
pub fn beam(rng: &mut Pcg64, size: f32) -> Beam {
    let count = if rng.random_ratio(1, 8) { 20 } else { rng.random_range(2..6) };
    let (mut at, mut step) = (point_within(rng, size), Vec2::ZERO);
    let nodes = (0..count).map(|_| {
        step = step * 0.5 + point_within(rng, 2.0 * size / count as f32);
        at += step;
        Circle::new(at, size * rng.random_range(-0.05..0.3_f32).max(0.0))
    });
    let beam = Beam::new(nodes).unwrap();
    let length = beam
        .nodes()
        .zip(beam.nodes().skip(1))
        .map(|(a, b)| ((b.center - a.center) * size.recip()).length());
    let length = length.sum::<f32>() * size;
    let [start, end] = [(); 2].map(|()| rng.random_range(-0.6..0.4_f32).max(0.0) * length);
    beam.with_harmless_ends(start, end)
}

/// A polygon that is often concave, in either winding.
pub fn star(rng: &mut Pcg64, count: usize, size: f32) -> Polygon {
    let turn = if rng.random() { 360.0 } else { -360.0 } / count as f32;
    let (start, inner) = (rng.random_range(0.0..360.0), rng.random_range(0.1..1.5_f32).min(1.0));
    let corner = |index: usize| {
        Rotation::from_degrees(start + turn * index as f32).direction()
            * size
            * rng.random_range(inner..=1.0)
    };
    Polygon::new((0..count).map(corner)).unwrap()
}

pub fn any_shape(rng: &mut Pcg64, size: f32) -> Shape {
    let kind = rng.random_range(0..ALL_KINDS);
    shape(rng, kind, size)
}

/// A number from `low` to `high` whose logarithm is evenly spread.
pub fn any_scale(rng: &mut Pcg64, low: f32, high: f32) -> f32 {
    libm::expf(rng.random_range(libm::logf(low)..=libm::logf(high)))
}

pub fn every_pair_of_kinds() -> impl Iterator<Item = (usize, usize)> {
    (0..KINDS).flat_map(|a| (a..KINDS).map(move |b| (a, b)))
}

/// Two shapes within `spread` sizes of each other, at any scale and anywhere, and their size.
pub fn couple(rng: &mut Pcg64, kinds: (usize, usize), spread: f32) -> (Shape, Shape, f32) {
    let size = if rng.random_ratio(1, 4) { any_scale(rng, 1e-20, 1e20) } else { 10.0 };
    let distance = size * any_scale(rng, 0.1, 1e4);
    let at = point_within(rng, distance);
    let mut placed = |kind: usize| {
        let smaller = if rng.random_ratio(1, 6) { any_scale(rng, 1e-3, 1.0) } else { 1.0 };
        let position = at + point_within(rng, size * spread);
        let pose = Pose::new(position, if rng.random() { rng.random() } else { 0.0 });
        shape(rng, kind, size * smaller).placed(pose)
    };
    (placed(kinds.0), placed(kinds.1), size)
}

/// The result of `work`, which must have the same bits at every SIMD level.
#[track_caller]
pub fn at_every_level<T: std::fmt::Debug>(mut work: impl FnMut() -> T) -> T {
    let result = work();
    for level in inspect::simd_levels() {
        assert_eq!(
            format!("{:?}", inspect::at_simd_level(level, &mut work)),
            format!("{result:?}"),
            "at {}",
            level.name
        );
    }
    result
}
