//! Kasuri, through its public API.

use std::hint::black_box;

use kasuri::{
    Aabb, Capsule, Circle, Collider, Events, Handle, Layer, Mask, Obb, Polygon, Pose, Shape, Vec2,
    World,
};

use super::scene::{BodyShape, Scene, SceneKind, hexagon};

const ENEMY: Layer = Layer::new::<1>();
const BULLET: Layer = Layer::new::<2>();
const VALID: &str = "the scenes are within the limits";

fn shape(body_shape: BodyShape) -> Shape {
    let half_length = BodyShape::CAPSULE_HALF_LENGTH;
    match body_shape {
        BodyShape::Circle => Circle::new([0.0, 0.0], BodyShape::RADIUS).into(),
        BodyShape::Capsule => {
            Capsule::new([-half_length, 0.0], [half_length, 0.0], BodyShape::CAPSULE_RADIUS).into()
        }
        BodyShape::Box => Obb::new([0.0, 0.0], BodyShape::BOX_HALF_SIZE, 0.0).into(),
        BodyShape::Hexagon => Polygon::new(hexagon(BodyShape::RADIUS)).expect(VALID).into(),
        BodyShape::Diagonal => {
            let end = Vec2::from(BodyShape::DIAGONAL_END);
            Capsule::new(-end, end, BodyShape::DIAGONAL_RADIUS).into()
        }
        BodyShape::Tile => Aabb::from_center([0.0, 0.0], [BodyShape::RADIUS; 2]).into(),
    }
}

fn circle(scene: &Scene, id: usize) -> Collider {
    Collider::new(Circle::new([0.0, 0.0], scene.radii[id])).position(scene.positions[id])
}

/// Returns Kasuri's frame function. With `batched`, it sets all positions in one call. With
/// `threads`, it uses all cores.
pub fn frame(scene: &Scene, batched: bool, threads: bool) -> impl FnMut(&Scene) -> usize + use<> {
    let shapes: Vec<Shape> =
        scene.kind.shapes().unwrap_or_default().iter().copied().map(shape).collect();
    let mut world = World::new();
    let collider = |id: usize| match scene.kind {
        _ if !shapes.is_empty() => {
            Collider::new(&shapes[id % shapes.len()]).position(scene.positions[id])
        }
        SceneKind::Layers if id < scene.enemies => circle(scene, id).layer(ENEMY).mask(BULLET),
        SceneKind::Layers => circle(scene, id).layer(BULLET).mask(Mask::NONE),
        _ => circle(scene, id).swept(scene.kind == SceneKind::Swept),
    };
    let mut handles: Vec<Handle> =
        (0..scene.len()).map(|id| world.insert(collider(id)).expect(VALID)).collect();
    let mut events = Events::default();

    move |scene| {
        for id in scene.replaced.iter().map(|&id| id as usize) {
            world.remove(handles[id]);
            handles[id] = world.insert(circle(scene, id)).expect(VALID);
        }
        let moved = scene.moved.iter().map(|&id| id as usize);
        if scene.kind == SceneKind::Shapes {
            for id in moved {
                world
                    .set_pose(handles[id], Pose::new(scene.positions[id], scene.rotations[id]))
                    .expect(VALID);
            }
        } else if batched && threads {
            world.par_set_positions(&handles, &scene.positions).expect(VALID);
        } else if batched {
            world.set_positions(&handles, &scene.positions).expect(VALID);
        } else {
            moved.for_each(|id| world.set_position(handles[id], scene.positions[id]).expect(VALID));
        }
        match (scene.kind == SceneKind::Swept, threads) {
            (false, false) => world.pairs(&mut events.pairs),
            (false, true) => world.par_pairs(&mut events.pairs),
            (true, false) => world.step(&mut events),
            (true, true) => world.par_step(&mut events),
        }
        let hits = scene.rays.iter().filter_map(|ray| world.ray(ray.from, ray.motion, Mask::ALL));
        events.pairs.len() + hits.map(black_box).count()
    }
}
