//! Kasuri, through its public API.

use kasuri::{
    Aabb, Capsule, Circle, Collider, Handle, Layer, Mask, Obb, Polygon, Pose, Shape, Vec2, World,
};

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
        Figure::Diagonal => {
            let end = Vec2::from(Figure::DIAGONAL_END);
            Capsule::new(-end, end, Figure::DIAGONAL_RADIUS).into()
        }
        Figure::Tile => Aabb::from_center([0.0, 0.0], [Figure::RADIUS; 2]).into(),
    }
}

fn circle(scene: &Scene, id: usize) -> Collider {
    Collider::new(Circle::new([0.0, 0.0], scene.radii[id])).position(scene.positions[id])
}

/// With `batched`, the positions are handed over in one call. With `threads`, it uses all cores.
pub fn frame(scene: &Scene, batched: bool, threads: bool) -> impl FnMut(&Scene) -> usize + use<> {
    let shapes: Vec<Shape> =
        scene.kind.figures().unwrap_or_default().iter().copied().map(shape).collect();
    let mut world = World::new();
    let collider = |id: usize| match scene.kind {
        _ if !shapes.is_empty() => {
            Collider::new(&shapes[id % shapes.len()]).position(scene.positions[id])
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
        } else if batched && threads {
            world.par_set_positions(&handles, &scene.positions).expect(VALID);
        } else if batched {
            world.set_positions(&handles, &scene.positions).expect(VALID);
        } else {
            moved.for_each(|id| world.set_position(handles[id], scene.positions[id]).expect(VALID));
        }
        if threads {
            world.par_pairs(&mut pairs)
        } else {
            world.pairs(&mut pairs)
        };
        pairs.len()
    }
}
