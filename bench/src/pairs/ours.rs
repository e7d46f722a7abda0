//! Kasuri, through its public API.

use kasuri::{Capsule, Circle, Collider, Handle, Layer, Mask, Obb, Polygon, Pose, Shape, World};

use super::scene::{Figure, Kind, Scene, hexagon};

const ENEMY: Layer = Layer::new::<1>();
const BULLET: Layer = Layer::new::<2>();
const VALID: &str = "the scenes are within the limits";

fn shape(figure: Figure) -> Shape {
    let reach = Figure::CAPSULE_HALF_LENGTH;
    match figure {
        Figure::Circle => Circle::new([0.0, 0.0], Figure::RADIUS).into(),
        Figure::Capsule => Capsule::new([-reach, 0.0], [reach, 0.0], Figure::CAPSULE_RADIUS).into(),
        Figure::Box => Obb::new([0.0, 0.0], Figure::BOX_HALF_SIZE, 0.0).into(),
        Figure::Hexagon => Polygon::new(hexagon(Figure::RADIUS)).expect(VALID).into(),
    }
}

fn circle(scene: &Scene, id: usize) -> Collider {
    Collider::new(Circle::new([0.0, 0.0], scene.radii[id])).position(scene.positions[id])
}

/// With `batched`, the positions are handed over in one call.
pub fn frame(scene: &Scene, batched: bool) -> impl FnMut(&Scene) -> usize + use<> {
    let (mut world, shapes) = (World::new(), Figure::ALL.map(shape));
    let collider = |id: usize| match scene.kind {
        Kind::Shapes => {
            Collider::new(&shapes[Figure::of(id) as usize]).position(scene.positions[id])
        }
        Kind::Layers if id < scene.enemies => circle(scene, id).layer(ENEMY).mask(BULLET),
        Kind::Layers => circle(scene, id).layer(BULLET).mask(Mask::NONE),
        _ => circle(scene, id),
    };
    let mut handles: Vec<Handle> =
        (0..scene.len()).map(|id| world.insert(collider(id)).expect(VALID)).collect();
    let mut pairs = Vec::new();

    move |scene| {
        for id in scene.replaced.iter().map(|&id| id as usize) {
            world.remove(handles[id]);
            handles[id] = world.insert(circle(scene, id)).expect(VALID);
        }
        let moved = scene.moved.iter().map(|&id| id as usize);
        if scene.kind == Kind::Shapes {
            for id in moved {
                world
                    .set_pose(handles[id], Pose::new(scene.positions[id], scene.rotations[id]))
                    .expect(VALID);
            }
        } else if batched {
            world.set_positions(&handles, &scene.positions).expect(VALID);
        } else {
            moved.for_each(|id| world.set_position(handles[id], scene.positions[id]).expect(VALID));
        }
        world.pairs(&mut pairs);
        pairs.len()
    }
}
