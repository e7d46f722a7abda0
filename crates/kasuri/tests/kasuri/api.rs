//! Promises that the types make, and the small calls that no other test needs.

use kasuri::bullets::{Crossfire, Ledger, Pool, Repeat, Scanned};
use kasuri::tiles::{Cell, Chunk, Occupants, TileKind, TileMap};
use kasuri::{
    Aabb, ActiveChunks, Circle, Collider, Error, Events, Layer, Mask, Moved, Mover, Pose, Quadtree,
    Response, Rotation, Segment, Shape, Vec2, World,
};

// A game keeps these in its engine's resources.
const _: () = {
    const fn is_shared<T: Send + Sync + Unpin + 'static>() {}
    is_shared::<(Shape, Collider, World, Events, Error, Quadtree, Mover, Moved, ActiveChunks)>();
    is_shared::<(TileMap, TileKind, Occupants<u8>, Pool, Scanned, Crossfire, Ledger<u8, u8>)>();
};

#[test]
fn glam_goes_in_and_comes_out() {
    let map = TileMap::new(glam::vec2(16.0, 8.0)).unwrap();
    let center: glam::Vec2 = map.center_of(glam::ivec2(17, -1)).to();
    assert_eq!((center, 2.0 * Vec2::of(center)), (glam::vec2(280.0, -4.0), Vec2::new(560.0, -8.0)));
    assert_eq!(map.cell_at(center).to::<glam::IVec2>(), glam::ivec2(17, -1));
    assert_eq!(Cell::of(glam::ivec2(17, -1)).chunk(), Chunk::of(glam::ivec2(1, -1)));
}

#[test]
fn what_is_set_can_be_read_back() {
    let ball = Shape::from(Circle::new([1.0, 0.0], 2.0));
    let mut mover = Mover::new(&ball, [20.0, 30.0]).unwrap();
    let settings =
        |own: &Mover| (own.rotation(), own.layers(), own.response(), own.nudge(), own.max_push());
    assert_eq!(
        settings(&mover),
        (Rotation::IDENTITY, Layer::default().into(), Response::Slide, 0.0, None)
    );
    let turn = Rotation::from_degrees(90.0);
    mover.set_rotation(turn).and(mover.set_nudge(3.0)).and(mover.set_max_push(4.0)).unwrap();
    mover.set_layers(Mask::ALL);
    mover.set_response(Response::Bounce);
    assert_eq!(settings(&mover), (turn, Mask::ALL, Response::Bounce, 3.0, Some(4.0)));
    assert_eq!(
        (&mover.local_shape(), mover.shape()),
        (&ball, Circle::new([20.0, 31.0], 2.0).into())
    );

    let (mut world, mut pairs) = (World::new(), Vec::new());
    let [a, b, far] =
        [9.0, 9.0, 99.0].map(|x| world.insert(Collider::new(&ball).position([x, 0.0])).unwrap());
    world.pairs(&mut pairs);
    assert_eq!([a, b, far].map(|own| pairs[0].other(own)), [Some(b), Some(a), None]);
    assert_eq!(world.local_shape(far), Some(ball));
}

#[test]
fn a_forgotten_target_counts_again_for_every_bullet() {
    let mut ledger = Ledger::new(Repeat::ONCE);
    let mut count = |forgotten: char| {
        ledger.forget_target(forgotten);
        [(1, 'a'), (1, 'b'), (2, 'a')].map(|(bullet, target)| ledger.counts(bullet, target, 0))
    };
    assert_eq!([count('a'), count('a'), count('c')], [[true; 3], [true, false, true], [false; 3]]);
}

#[test]
fn vector_helpers_agree_with_glam() {
    let (a, b) = (glam::vec2(3.0, -4.0), glam::vec2(-1.0, 2.5));
    let (own_a, own_b) = (Vec2::of(a), Vec2::of(b));
    assert_eq!(
        [own_a.min(own_b), own_a.max(own_b), own_a.abs(), Vec2::splat(2.0)],
        [a.min(b), a.max(b), a.abs(), glam::Vec2::splat(2.0)].map(Vec2::of)
    );
    assert_eq!((own_a.length_squared(), own_a.perp_dot(own_b)), (25.0, a.perp_dot(b)));
    assert!(own_a.is_finite() && !Vec2::new(0.0, f32::NAN).is_finite());
}

#[test]
fn a_box_contains_its_boundary_and_grows_on_every_side() {
    let room = Aabb::new([0.0, 0.0], [4.0, 2.0]);
    assert!(room.contains([4.0, 0.0]) && !room.contains([4.0_f32.next_up(), 0.0]));
    assert_eq!(room.grown(1.0), Aabb::new([-1.0, -1.0], [5.0, 3.0]));
}

#[test]
fn the_inverse_of_a_pose_undoes_it() {
    let pose = Pose::new([100.0, 50.0], Rotation::from_degrees(90.0));
    let sword = Segment::new([4.0, 1.0], [20.0, 3.0]);
    assert_eq!(sword.placed(pose).placed(pose.inverse()), sword);
    assert_eq!(pose.rotation.inverse(), Rotation::from_degrees(-90.0));
}
