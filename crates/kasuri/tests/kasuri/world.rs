//! What a world promises, case by case.

use kasuri::{
    Aabb, Capsule, Circle, Collider, Error, Handle, Layer, Mask, Obb, Point, Pose, Segment, Shape,
    Vec2, World,
};

const HERO: Layer = Layer::new::<1>();
const ENEMY: Layer = Layer::new::<2>();
const BULLET: Layer = Layer::new::<31>();

pub fn world_of(shapes: impl IntoIterator<Item = impl Into<Shape>>) -> (World, Vec<Handle>) {
    let mut world = World::new();
    let handles =
        shapes.into_iter().map(|shape| world.insert(Collider::new(shape)).unwrap()).collect();
    (world, handles)
}

pub fn pairs(world: &mut World) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    world.pairs(&mut pairs);
    pairs.iter().map(|pair| (pair.a.index(), pair.b.index())).collect()
}

fn ball() -> Collider {
    Collider::new(Circle::new([0.0, 0.0], 1.0))
}

/// Enough far-off points that the search uses a grid.
fn crowd() -> impl Iterator<Item = Shape> {
    (0..500).map(|index| Point::new([1000.0 + index as f32, 1000.0]).into())
}

#[test]
fn a_thousand_identical_boxes_make_every_pair_in_order() {
    let (mut world, _) = world_of([Aabb::new([0.0, 0.0], [10.0, 10.0]); 1000]);
    let expected: Vec<_> = (0..1000).flat_map(|a| (a + 1..1000).map(move |b| (a, b))).collect();
    assert_eq!(expected.len(), 499_500);
    assert!(pairs(&mut world) == expected);
}

#[test]
fn boxes_sharing_many_cells_make_one_pair() {
    let boxes = [Aabb::new([0.0, 0.0], [900.0, 900.0]), Aabb::new([-5.0, -5.0], [800.0, 800.0])];
    let (mut world, _) = world_of(boxes.map(Shape::from).into_iter().chain(crowd()));
    assert_eq!(pairs(&mut world), [(0, 1)]);
}

#[test]
fn a_box_that_ends_at_3_6_meets_one_that_starts_there() {
    for (start, expected) in [(3.6, vec![(0, 1)]), (3.6_f32.next_up(), vec![])] {
        let boxes = [Aabb::new([2.4, 0.0], [3.6, 1.0]), Aabb::new([start, 0.0], [4.8, 1.0])];
        assert_eq!(pairs(&mut world_of(boxes).0), expected);
        assert_eq!(
            pairs(&mut world_of(boxes.map(Shape::from).into_iter().chain(crowd())).0),
            expected
        );
    }
}

#[test]
fn items_of_no_height_are_found() {
    let flat = |index: u16| -> Shape {
        let (start, end) = ([f32::from(index), 5.0], [f32::from(index + 1), 5.0]);
        if index.is_multiple_of(2) {
            Aabb::new(start, end).into()
        } else {
            Segment::new(start, end).into()
        }
    };
    for count in [2, 1000] {
        let expected: Vec<_> = (1..usize::from(count)).map(|b| (b - 1, b)).collect();
        assert_eq!(pairs(&mut world_of((0..count).map(flat)).0), expected);
    }
}

#[test]
fn a_refusal_names_the_value_and_changes_nothing() {
    let (mut world, handles) =
        world_of([Circle::new([0.0, 0.0], 1.0), Circle::new([2.0, 0.0], 1.0)]);
    let wall = world.insert(Collider::new(Aabb::new([3.0, 0.0], [9e8, 1.0]))).unwrap();
    let state = |world: &mut World| {
        (pairs(world), world.handles().map(|h| (world.shape(h), world.pose(h))).collect::<Vec<_>>())
    };
    let before = state(&mut world);
    let (nan, near) = (f32::NAN, [50.0, 50.0]);
    let refusals = [
        (
            world.insert(ball().position([nan, 0.0])).map(drop),
            "position x is NaN, not a finite number",
        ),
        (world.insert(ball().rotation(nan)).map(drop), "angle is NaN, not a finite number"),
        (world.set_position(handles[0], [0.0, nan]), "position y is NaN, not a finite number"),
        (
            world.set_position(handles[0], [-2e9, 0.0]),
            "position x is -2e9, beyond the limit of ±1e9",
        ),
        (world.set_position(wall, [2e8, 0.0]), "max x is 1.1e9, beyond the limit of ±1e9"),
        (world.set_rotation(wall, f32::INFINITY), "angle is NaN, not a finite number"),
        (
            world.set_shape(wall, Circle::new(near, -1.0)),
            "radius is -1.0, but a size cannot be negative",
        ),
        (
            world.set_shape(wall, Capsule::new(near, [f32::INFINITY, 0.0], 1.0)),
            "b.x is inf, not a finite number",
        ),
        (
            world.set_shape(wall, Obb::new(near, [1.0, -2.0], 0.0)),
            "half height is -2.0, but a size cannot be negative",
        ),
        (
            world.set_shape(wall, Aabb::new(near, [0.0, 60.0])),
            "width (max x - min x) is -50.0, but a size cannot be negative",
        ),
        (
            world.set_positions(&handles, &[near, [nan, 0.0]]),
            "move 1: position x is NaN, not a finite number",
        ),
        (world.set_positions(&handles, &[near]), "the slices differ in length: 2 and 1"),
        (
            world.set_poses(&handles, &[Pose::at(near), Pose::new(near, nan)]),
            "move 1: angle is NaN, not a finite number",
        ),
    ];
    for (result, message) in refusals {
        assert_eq!(result.unwrap_err().to_string(), message);
    }
    assert_eq!(state(&mut world), before);
    assert_eq!(before.0, [(0, 1), (1, 2)]);
    assert_eq!(world.insert(ball()).unwrap().index(), 3);
}

#[test]
fn a_stale_handle_cannot_touch_its_slots_new_owner() {
    let mut world = World::new();
    let stale = world.insert(ball()).unwrap();
    assert!(world.remove(stale));
    let forged = Handle::from_bits(stale.to_bits() + 1).unwrap();
    assert!(!world.contains(forged) && world.set_position(forged, [1.0, 1.0]).is_err());
    let owner = world.insert(ball().position([1.0, 2.0]).user(7)).unwrap();
    assert_eq!(owner.index(), stale.index());

    let results = [
        world.set_position(stale, [9.0, 9.0]),
        world.set_rotation(stale, 1.0),
        world.set_pose(stale, Pose::IDENTITY),
        world.set_shape(stale, Point::new([0.0, 0.0])),
        world.set_layer(stale, HERO),
        world.set_mask(stale, HERO),
        world.set_user(stale, 1),
    ];
    assert!(results.iter().all(|result| *result == Err(Error::StaleHandle)));
    assert!(world.set_positions(&[stale], &[[9.0, 9.0]]).is_err() && !world.remove(stale));
    assert_eq!((world.shape(stale), world.pose(stale), world.user(stale)), (None, None, None));

    assert_eq!(world.shape(owner), Some(Circle::new([1.0, 2.0], 1.0).into()));
    assert_eq!(
        (world.layer(owner), world.mask(owner)),
        (Some(Layer::default()), Some(Mask::from_bits(1)))
    );
    assert_eq!((world.user(owner), world.len()), (Some(7), 1));
}

#[test]
fn a_slot_that_has_been_used_millions_of_times_still_moves_only_its_owner() {
    let mut world = World::new();
    let first = world.insert(ball()).unwrap();
    let mut last = first;
    for _ in 0..1 << 22 {
        world.remove(last);
        last = world.insert(ball()).unwrap();
    }
    assert_eq!(world.set_position(first, [1.0, 2.0]), Err(Error::StaleHandle));
    world.set_position(last, [3.0, 4.0]).unwrap();
    let mut found = Vec::new();
    world.overlapping(Circle::new([3.0, 4.0], 0.0), Mask::ALL, &mut found);
    assert_eq!((world.position(last), found), (Some([3.0, 4.0].into()), vec![last]));
}

#[test]
fn a_world_works_empty_and_shrunk_from_100_to_1_to_0() {
    assert_eq!(pairs(&mut World::new()), []);
    let (mut world, handles) = world_of([Circle::new([0.0, 0.0], 1.0); 100]);
    assert_eq!(pairs(&mut world).len(), 4950);
    assert!(handles[1..].iter().all(|&handle| world.remove(handle)));
    assert_eq!((pairs(&mut world), world.len()), (vec![], 1));
    assert!(world.remove(handles[0]) && world.is_empty());
    assert_eq!(pairs(&mut world), []);
    let [a, b] = [(); 2].map(|()| world.insert(ball()).unwrap().index());
    assert_eq!((pairs(&mut world), a, b), (vec![(0, 99)], 0, 99));
}

#[test]
fn clearing_makes_every_handle_stale_and_starts_the_indices_again() {
    let (mut world, handles) = world_of([Point::new([0.0, 0.0]); 5]);
    world.clear();
    assert_eq!(world.insert(ball()).unwrap().index(), 0);
    assert!(handles.iter().all(|&handle| !world.contains(handle)));
    assert_eq!(world.len(), 1);
}

#[test]
fn either_mask_makes_a_pair_and_the_one_who_asked_comes_first() {
    let mut world = World::new();
    let bullets = [(); 2].map(|()| world.insert(ball().layer(BULLET)).unwrap());
    let hero = world.insert(ball().layer(HERO).mask(BULLET | ENEMY)).unwrap();
    let enemy = world.insert(ball().layer(ENEMY).mask(HERO)).unwrap();
    assert_eq!(pairs(&mut world), [(2, 0), (2, 1), (2, 3)]);
    world.set_mask(hero, Mask::NONE).unwrap();
    assert_eq!(pairs(&mut world), [(3, 2)]);
    world.set_layer(bullets[0], HERO).unwrap();
    world.remove(hero);
    assert_eq!(pairs(&mut world), [(enemy.index(), 0)]);
    assert_eq!(
        Layer::try_from(32).unwrap_err().to_string(),
        "there is no layer 32: layers are 0 to 31"
    );
}

#[test]
fn a_circle_keeps_its_pose_when_it_is_reshaped() {
    let mut world = World::new();
    let handle = world.insert(ball().rotation(kasuri::Rotation::from_degrees(90.0))).unwrap();
    world.set_position(handle, [10.0, 20.0]).unwrap();
    world.set_shape(handle, Segment::new([0.0, 0.0], [5.0, 0.0])).unwrap();
    assert_eq!(world.shape(handle), Some(Segment::new([10.0, 20.0], [10.0, 25.0]).into()));
    assert_eq!(world.position(handle), Some(Vec2::new(10.0, 20.0)));
}

#[test]
fn a_position_is_kept_down_to_the_sign_of_a_zero_however_it_is_set() {
    let (mut world, handles) =
        world_of([Shape::from(Circle::new(Vec2::ZERO, 1.0)), Aabb::new([0.0; 2], [1.0; 2]).into()]);
    world.set_positions(&handles, &[[-0.0, 0.0]; 2]).unwrap();
    assert!(handles.iter().all(|&handle| world.position(handle).unwrap().x.is_sign_negative()));
}

#[test]
fn worlds_and_shapes_can_go_to_other_threads() {
    let (mut world, _) = world_of([Point::new([0.0, 0.0]); 2]);
    let shared = &world;
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| shared.len()).join().unwrap()), 2);
    assert_eq!(std::thread::spawn(move || pairs(&mut world)).join().unwrap(), [(0, 1)]);
}
