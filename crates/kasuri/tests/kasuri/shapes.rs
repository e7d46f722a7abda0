use kasuri::{Aabb, Circle, Obb, Pose, Rotation, Shape, Vec2};
use rand::Rng;

use crate::random::{self, KINDS, seeded};
use crate::reference::{outline, whole};

#[test]
fn bounds_are_the_smallest_boxes_that_hold_their_shapes() {
    let mut rng = seeded(20);
    for round in 0..2000 {
        let size = random::any_scale(&mut rng, 1e-9, 1e6);
        let pose = Pose::new(random::point_within(&mut rng, 1000.0), rng.random::<f32>());
        let shape = random::shape(&mut rng, round % KINDS, size).placed(pose);
        let (Aabb { min, max }, (points, radius)) = (shape.bounds(), outline(&shape));
        for axis in 0..2 {
            let coordinates = points.iter().map(|point| whole(point.to_array()[axis]));
            let least = coordinates.clone().min().unwrap() - whole(radius);
            let greatest = coordinates.max().unwrap() + whole(radius);
            let (min, max) = (min.to_array()[axis], max.to_array()[axis]);
            assert!(whole(min) <= least && least < whole(min.next_up()), "{shape:?}");
            assert!(whole(max.next_down()) < greatest && greatest <= whole(max), "{shape:?}");
        }
    }
}

#[test]
fn placing_a_shape_places_each_of_its_points() {
    let mut rng = seeded(21);
    for round in 0..500 {
        let pose = Pose::new(
            random::point_within(&mut rng, 1e5),
            (round % 2) as f32 * rng.random::<f32>(),
        );
        let shape = random::shape(&mut rng, round % KINDS, 10.0);
        let (points, radius) = outline(&shape);
        let expected = (points.into_iter().map(|point| pose.apply(point)).collect(), radius);
        assert_eq!(outline(&shape.placed(pose)), expected);
    }
}

#[test]
fn a_pose_turns_x_towards_y_and_then_moves() {
    let pose = Pose::new([10.0, 20.0], Rotation::from_degrees(90.0));
    assert_eq!(Circle::new([3.0, 0.0], 1.0).placed(pose), Circle::new([10.0, 23.0], 1.0));
    assert_eq!(Pose::new([0.0, 0.0], 0.5).apply([1.0, 0.0]), Vec2::new(0.877_582_55, 0.479_425_55));
}

#[test]
fn placing_rounds_once() {
    // Rounding the rotated point to `f32` before moving it would leave nothing of this y.
    let turn = Rotation::towards([3.0, 4.0]);
    let exact = f64::from(turn.direction().y) * 5.0 - 4.0;
    assert_eq!(Pose::new([0.0, -4.0], turn).apply([5.0, 0.0]).y, exact as f32);
    assert_ne!(exact, 0.0);
}

#[test]
fn quarter_turns_in_degrees_are_exact() {
    let direction = |degrees: f32| Rotation::from_degrees(degrees).direction().to_array();
    assert_eq!(
        [0.0, 90.0, 180.0, 270.0].map(direction),
        [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]]
    );
    assert_eq!([-90.0, 720.0, 36_090.0].map(direction), [[0.0, -1.0], [1.0, 0.0], [0.0, 1.0]]);
    assert_eq!(direction(150.0), [-0.866_025_4, 0.5]);
    assert_eq!(Rotation::towards([0.0, 0.0]), Rotation::IDENTITY);
    assert_eq!(Rotation::towards([0.0, -7.0]).radians(), -std::f32::consts::FRAC_PI_2);
}

#[test]
fn a_box_stays_axis_aligned_until_it_is_rotated() {
    let aabb = Aabb::new([0.0, 0.0], [4.0, 2.0]);
    assert_eq!(aabb.placed(Pose::at([1.0, 1.0])), Shape::Aabb(Aabb::new([1.0, 1.0], [5.0, 3.0])));
    let quarter = Rotation::from_degrees(90.0);
    assert_eq!(
        aabb.placed(Pose::new([0.0, 0.0], quarter)),
        Obb::new([-1.0, 2.0], [2.0, 1.0], quarter).into()
    );
}

#[test]
fn points_come_as_arrays_tuples_or_vectors() {
    let circle = Circle::new([1.0, 2.0], 3.0);
    assert_eq!(Circle::new((1.0, 2.0), 3.0), circle);
    assert_eq!(Circle::new(Vec2::new(1.0, 2.0), 3.0), circle);
    assert_eq!(Circle::new(mint::Point2::from(circle.center), 3.0), circle);
    assert_eq!(Vec2::from(mint::Vector2::from(circle.center)), circle.center);
}

#[test]
fn a_rotation_is_read_back_from_a_box_and_from_its_cosine_and_sine() {
    for turn in (0..720_u16).map(|step| Rotation::from_degrees(f32::from(step) * 0.5)) {
        assert_eq!(Rotation::from_cos_sin(turn.direction().x, turn.direction().y), Some(turn));
        for half_size in [[3.0, 0.0], [0.0, 3.0]] {
            let obb = Obb::new([1.0, 2.0], half_size, turn);
            let again = obb.placed(Pose::at([1.0, 1.0])).rotation();
            assert!(
                obb.rotation() == turn && (again.direction() - turn.direction()).length() < 1e-6
            );
        }
    }
    assert_eq!([1.0, f32::NAN].map(|sin| Rotation::from_cos_sin(1.0, sin)), [None; 2]);
}

#[test]
fn vectors_and_boxes_do_a_games_plain_arithmetic() {
    let mut way = Vec2::new(3.0, -4.0);
    way *= 1e30;
    assert_eq!(
        (way.normalize_or_zero(), Vec2::new(1.0, 2.0).perp()),
        (Vec2::new(0.6, -0.8), Vec2::new(-2.0, 1.0))
    );
    assert_eq!(
        [0.0, f32::NAN, f32::INFINITY].map(|x| Vec2::new(x, 0.0).normalize_or_zero()),
        [Vec2::ZERO; 3]
    );
    let both = Aabb::new([0.0, 1.0], [2.0, 3.0]).union(Aabb::new([-1.0, 2.0], [1.0, 7.0]));
    assert_eq!((both.min, both.size()), (Vec2::new(-1.0, 1.0), Vec2::new(3.0, 6.0)));
}

#[test]
fn a_stretched_shape_holds_the_images_of_its_points() {
    use kasuri::{Point, distance, overlaps};
    let (mut rng, mut inside) = (seeded(24), 0);
    for round in 0..3000 {
        let shape = random::shape(&mut rng, round % random::ALL_KINDS, 10.0);
        let [x, y] = [(); 2].map(|()| random::point_within(&mut rng, 2.0));
        let axes = match round / random::ALL_KINDS % 4 {
            0 => [x, Vec2::new(x.y, -x.x)],
            1 => [Vec2::new(x.x, 0.0), Vec2::new(0.0, y.y)],
            2 => [Vec2::new(0.0, x.y), Vec2::new(y.x, 0.0)],
            _ => [x, y],
        };
        let Ok(stretched) = shape.stretched(axes[0], axes[1]) else {
            assert!(
                matches!(shape, Shape::Beam(_)) && axes[1] != Vec2::new(x.y, -x.x),
                "{shape:?}"
            );
            continue;
        };
        let area = (axes[0].x * axes[1].y - axes[0].y * axes[1].x).abs();
        for _ in 0..30 {
            let point = random::point_within(&mut rng, 12.0);
            let image = Point::new(axes[0] * point.x + axes[1] * point.y);
            let gaps = [distance(&shape, Point::new(point)), distance(&stretched, image)]
                .map(|it| it.distance);
            assert!(gaps[0] > 0.0 || gaps[1] < 0.15, "{shape:?} {axes:?} {point:?}");
            assert!(
                gaps[0] * area < 0.01 || !overlaps(&stretched, image),
                "{shape:?} {axes:?} {point:?}"
            );
            inside += usize::from(gaps[0] == 0.0);
        }
    }
    assert!(inside > 3000);
}

#[test]
fn a_stretch_keeps_the_kind_where_it_can_and_refuses_bad_numbers() {
    let ball = Shape::from(Circle::new([1.0, 2.0], 3.0));
    assert_eq!(ball.stretched([0.0, 2.0], [2.0, 0.0]), Ok(Circle::new([4.0, 2.0], 6.0).into()));
    assert!(matches!(ball.stretched([1.0, 0.0], [0.0, 2.0]), Ok(Shape::Ellipse(_))));
    let mut rng = seeded(25);
    for shape in (0..random::ALL_KINDS).map(|kind| random::shape(&mut rng, kind, 10.0)) {
        assert!(shape.stretched([0.0; 2], [0.0; 2]).is_ok(), "{shape:?}");
        for bad in [f32::NAN, f32::INFINITY, 1e30] {
            assert!(shape.stretched([bad, 0.0], [0.0, bad]).is_err(), "{shape:?}");
        }
    }
}
