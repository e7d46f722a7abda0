//! Box2D's overlap tests, through both its manifold functions and its GJK distance.

use boxdd_sys::ffi::{self, b2LocalManifold, b2ShapeProxy, b2Transform, b2Vec2};
use kasuri::{Aabb, Pose};

use super::{
    BOX_HALF_SIZE, CAPSULE_HALF_LENGTH, CAPSULE_RADIUS, CIRCLE_RADIUS, HEXAGON_RADIUS, Poses,
    ShapePair, hit_counter,
};
use crate::harness::Variant;
use crate::pairs::scene::hexagon;

fn vector([x, y]: [f32; 2]) -> b2Vec2 {
    b2Vec2 { x, y }
}

/// Returns the second pose in the local frame of the first, which is the form that Box2D takes.
#[inline(always)]
fn relative(first: Pose, second: Pose) -> b2Transform {
    let axis = first.rotation.direction();
    let to_local =
        |v: kasuri::Vec2| b2Vec2 { x: axis.x * v.x + axis.y * v.y, y: axis.x * v.y - axis.y * v.x };
    let b2Vec2 { x: c, y: s } = to_local(second.rotation.direction());
    b2Transform { p: to_local(second.position - first.position), q: ffi::b2Rot { c, s } }
}

fn proxy(points: &[b2Vec2], radius: f32) -> b2ShapeProxy {
    // SAFETY: the pointer and the count are those of one slice, of at most eight points.
    unsafe { ffi::b2MakeProxy(points.as_ptr(), points.len() as i32, radius) }
}

fn polygon(points: &[b2Vec2]) -> ffi::b2Polygon {
    // SAFETY: the pointer and the count are those of one slice, of at most eight convex points.
    unsafe { ffi::b2MakePolygon(&ffi::b2ComputeHull(points.as_ptr(), points.len() as i32), 0.0) }
}

fn by_manifold<A: 'static, B: 'static>(
    shapes: (A, B),
    collide: unsafe extern "C" fn(*const A, *const B, b2Transform) -> b2LocalManifold,
    swapped: bool,
) -> Variant<Poses> {
    hit_counter("box2d", "b2Collide", shapes, move |a, first, b, second| {
        let transform = if swapped { relative(second, first) } else { relative(first, second) };
        // SAFETY: both shapes are valid, and are of the types that the function takes.
        let manifold = unsafe { collide(a, b, transform) };
        // A manifold also contains speculative points, which are close but not touching.
        manifold.points[..manifold.pointCount as usize].iter().any(|point| point.separation <= 0.0)
    })
}

fn by_distance(a: b2ShapeProxy, b: b2ShapeProxy) -> Variant<Poses> {
    hit_counter("box2d", "b2ShapeDistance", (a, b), |a, first, b, second| {
        let input = ffi::b2DistanceInput {
            proxyA: *a,
            proxyB: *b,
            transform: relative(first, second),
            useRadii: true,
        };
        let mut cache = ffi::b2SimplexCache { count: 0, indexA: [0; 3], indexB: [0; 3] };
        // SAFETY: the input and the empty cache are valid, and no simplexes are asked for.
        unsafe { ffi::b2ShapeDistance(&input, &mut cache, std::ptr::null_mut(), 0) }.distance <= 0.0
    })
}

pub fn overlap(shape_pair: ShapePair) -> [Variant<Poses>; 2] {
    let circle = ffi::b2Circle { center: vector([0.0, 0.0]), radius: CIRCLE_RADIUS };
    let ends = [-CAPSULE_HALF_LENGTH, CAPSULE_HALF_LENGTH].map(|x| vector([x, 0.0]));
    let capsule = ffi::b2Capsule { center1: ends[0], center2: ends[1], radius: CAPSULE_RADIUS };
    let corners =
        Aabb::from_center([0.0, 0.0], BOX_HALF_SIZE).corners().map(|corner| vector(corner.into()));
    let hexagon_points = hexagon(HEXAGON_RADIUS).map(vector);
    let (circle_proxy, capsule_proxy) =
        (proxy(&[circle.center], CIRCLE_RADIUS), proxy(&ends, CAPSULE_RADIUS));
    let polygons = |points: &[b2Vec2]| {
        let manifold =
            by_manifold((polygon(points), polygon(points)), ffi::b2CollidePolygons, false);
        [manifold, by_distance(proxy(points, 0.0), proxy(points, 0.0))]
    };
    match shape_pair {
        ShapePair::CircleCircle => [
            by_manifold((circle, circle), ffi::b2CollideCircles, false),
            by_distance(circle_proxy, circle_proxy),
        ],
        ShapePair::CircleCapsule => [
            by_manifold((capsule, circle), ffi::b2CollideCapsuleAndCircle, true),
            by_distance(circle_proxy, capsule_proxy),
        ],
        ShapePair::CircleObb => [
            by_manifold((polygon(&corners), circle), ffi::b2CollidePolygonAndCircle, true),
            by_distance(circle_proxy, proxy(&corners, 0.0)),
        ],
        ShapePair::CapsuleCapsule => [
            by_manifold((capsule, capsule), ffi::b2CollideCapsules, false),
            by_distance(capsule_proxy, capsule_proxy),
        ],
        ShapePair::ObbObb => polygons(&corners),
        ShapePair::HexagonHexagon => polygons(&hexagon_points),
    }
}
