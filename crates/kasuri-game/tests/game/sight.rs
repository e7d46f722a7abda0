//! Fields of view and visibility polygons, against lines of sight.

use std::collections::BTreeSet;

use kasuri_game::tiles::{Cell, Tile, TileMap};
use kasuri_game::{
    Body, Circle, FieldOfView, Mask, Obstacles, Point, Sector, Segment, Space, Vec2,
    VisibilityPolygon, distance, overlaps,
};
use rand::Rng;
use rand::seq::IteratorRandom;

use crate::dungeons::*;
use crate::kit::*;
use crate::seed::seeded;

#[test]
fn a_field_of_view_is_the_floor_in_line_of_sight_and_the_walls_around_it() {
    let (mut rng, mut view) = (seeded(2330), FieldOfView::new());
    for round in 0..60 {
        let (radius, walls) = (
            [0, 1, 7, 12, 12, 40][round % 6],
            [Walls::Full, Walls::Full, Walls::OneWay, Walls::Full, Walls::Straight][round % 5],
        );
        let fraction = rng.random_range(0.0..3.0 / f64::from(radius.max(7)));
        let map = maze(&mut rng, [[16.0; 2], [24.0, 16.0]][round % 2], radius + 2, fraction, walls);
        let (viewer, sight) = (
            Cell::new(rng.random_range(-2..3), rng.random_range(-2..3)),
            Obstacles::of_map(&map).layers(FLYING),
        );
        let is_near = |it: &Cell| {
            (it.x - viewer.x).pow(2) + (it.y - viewer.y).pow(2) <= radius * radius + radius
        };
        let near = block([-radius - 2; 2], [radius + 2; 2]).filter(is_near);
        // A line that ends on a slope may shift a little, but it must still miss the corners of full tiles.
        let sees = |&cell: &Cell| {
            let (line, mut touched) =
                (Segment::new(map.center_of(viewer), map.center_of(cell)), Vec::new());
            map.overlapping(line, FLYING, &mut touched).unwrap();
            sight.line_of_sight(line.a, line.b)
                && !touched.iter().any(|it| it.cell().is_some() && it.tile() == Tile::WALL)
        };
        let floor: BTreeSet<Cell> = near.clone().filter(sees).collect();
        let bounds = |&cell: &Cell| {
            map.first_overlapping(Point::new(map.center_of(cell)), FLYING).is_some()
                && block([cell.x - 1, cell.y - 1], [cell.x + 1, cell.y + 1])
                    .any(|it| floor.contains(&it))
        };
        let expected: BTreeSet<Cell> =
            near.filter(bounds).chain(floor.clone()).chain([viewer]).collect();
        view.update(&map, viewer, radius as u32, FLYING).unwrap();
        let found: BTreeSet<Cell> = view.cells().collect();
        assert!(
            found == expected,
            "{round}: from {viewer:?}, {:?}",
            found
                .symmetric_difference(&expected)
                .map(|&it| (it, found.contains(&it), map.get(it)))
                .collect::<Vec<_>>()
        );
        assert!(view.cells().is_sorted() && view.count() == expected.len());
        assert!(
            block([-50; 2], [50; 2]).all(|cell| view.contains(cell) == expected.contains(&cell))
        );
        for &other in floor.iter().choose_multiple(&mut rng, 4) {
            view.update(&map, other, radius as u32, FLYING).unwrap();
            assert!(view.contains(viewer), "{round}: {other:?} and {viewer:?}");
        }
    }
}

#[test]
fn no_view_leaks_through_a_diagonal_wall() {
    let (mut map, mut view, mut light) =
        (TileMap::new([0.1; 2]).unwrap(), FieldOfView::new(), VisibilityPolygon::new());
    (-40..40).for_each(|x| map.set([x, -x], Tile::WALL).unwrap());
    for viewer in block([-6; 2], [6; 2]).filter(|it| it.x + it.y < 0) {
        view.update(&map, viewer, 20, Mask::ALL).unwrap();
        assert!(view.cells().all(|it| it.x + it.y <= 0) && view.cells().any(|it| it.x + it.y == 0));
        light.update(&Obstacles::of_map(&map), Circle::new(map.center_of(viewer), 2.0)).unwrap();
        assert!(
            light.points().iter().all(|it| it.x + it.y < 0.1001),
            "{viewer:?}: {:?}",
            light.points()
        );
    }
    assert!(view.update(&map, [0, 0], 1025, Mask::ALL).is_err());
    view.update(&map, [i32::MAX, i32::MIN], 1024, Mask::ALL).unwrap();
    assert!(view.contains([i32::MAX - 1024, i32::MIN]) && !FieldOfView::new().contains([0, 0]));
}

fn sides(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

fn is_inside(points: &[Vec2], at: Vec2) -> bool {
    let crosses = |&(a, b): &(Vec2, Vec2)| {
        (a.y > at.y) != (b.y > at.y) && ((b - a).perp_dot(at - a) > 0.0) == (b.y > a.y)
    };
    sides(points).filter(crosses).count() % 2 == 1
}

#[test]
fn a_visibility_polygon_holds_the_points_in_line_of_sight() {
    let (mut rng, mut polygon, mut counts) = (seeded(2331), VisibilityPolygon::new(), [0; 2]);
    for round in 0..160 {
        let (size, walls) =
            (TILE_SIZES[round % 4], [Walls::Full, Walls::Straight, Walls::OneWay][round % 3]);
        let (mut space, tile) = (Space::new(maze(&mut rng, size, 8, 0.08, walls)), size[1]);
        let mut eye = free_point(&mut rng, space.walls(), 6.0 * tile, 0.3 * tile);
        if round % 5 == 0 {
            eye = space.walls().center_of(space.walls().cell_at(eye));
        }
        for body in [
            Body::solid(diamond(tile)),
            Body::pushable(rect(tile, 0.2 * tile)),
            Body::actor(ball(tile)),
            Body::sensor(ball(tile)),
        ] {
            space
                .insert(body.position(point(&mut rng, 6.0 * tile)).rotation(rng.random::<f32>()))
                .unwrap();
        }
        let spread = [7.0, rng.random_range(0.1..6.2)][round / 2 % 2];
        let sight =
            Sector::new(eye, rng.random_range(1.0..9.0) * tile, rng.random_range(0.0..7.0), spread);
        space.visibility_polygon(sight, Mask::ALL, &mut polygon).unwrap();
        let (points, is_on_wall) = (
            polygon.points(),
            space.walls().first_overlapping(Circle::new(eye, 1e-3 * tile), Mask::ALL).is_some(),
        );
        assert!(sides(points).all(|(a, b)| (a - eye).perp_dot(b - eye) > -1e-2 * tile * tile));
        for at in (0..200).map(|_| eye + point(&mut rng, sight.radius)).filter(|_| !is_on_wall) {
            let sees = overlaps(sight, Point::new(at)) && space.line_of_sight(eye, at, Mask::ALL);
            let is_in_body = !space
                .is_free(Point::new(at), kasuri_game::QueryFilter::bodies(Mask::ALL).actors(false));
            // A chord moves a shadow's edge by an angle, and the range's own chords are within 0.13% of it.
            let tolerance = if walls == Walls::OneWay { 6e-3 } else { 1e-4 } * sight.radius;
            let gap = || {
                sides(points)
                    .map(|(a, b)| distance(Point::new(at), Segment::new(a, b)).distance)
                    .fold(f32::MAX, f32::min)
            };
            let is_at_rim = (at - eye).length() > 0.9987 * sight.radius;
            assert!(
                is_inside(points, at) == sees || is_in_body || is_at_rim || gap() < tolerance,
                "{round}: {at:?} in {sight:?}: {sees}, {}",
                gap()
            );
            counts[usize::from(sees)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 4000), "{counts:?}");
}

#[test]
fn an_eye_on_a_wall_sees_its_own_side_and_one_in_a_wall_sees_nothing() {
    let (space, mut light) = (space_of(16.0, &["", "  /#", "####"]), VisibilityPolygon::new());
    let on_slope = space.raycast([0.0, 21.3], [99.0, 1.0], Mask::ALL).unwrap().point;
    for eye in [on_slope, Vec2::new(8.0, 32.0), Vec2::new(32.0, 32.0)] {
        space.visibility_polygon(Circle::new(eye, 60.0), Mask::ALL, &mut light).unwrap();
        assert!(
            is_inside(light.points(), Vec2::new(16.0, 8.0))
                && !is_inside(light.points(), Vec2::new(40.0, 40.0))
        );
    }
    for sight in [Circle::new([48.0, 40.0], 60.0), Circle::new([8.0, 8.0], 0.0)] {
        space.visibility_polygon(sight, Mask::ALL, &mut light).unwrap();
        assert_eq!(light.points(), []);
    }
    assert!(space.visibility_polygon(ball(f32::NAN), Mask::ALL, &mut light).is_err());
}

#[test]
fn edges_are_merged_and_have_the_solid_on_one_side() {
    let (mut space, mut edges) = (space_of(1.0, &["  /#\\ -", " /###\\"]), Vec::new());
    let reversed = kasuri_game::Polygon::new([[0.0, 5.0], [0.0, 6.0], [1.0, 6.0]]).unwrap();
    space.insert(Body::solid(reversed)).and(space.insert(Body::actor(ball(1.0)))).unwrap();
    space.edges(rect(9.0, 9.0), Mask::ALL, &mut edges).unwrap();
    let ends: Vec<[f32; 4]> = edges.iter().map(|it| [it.a.x, it.a.y, it.b.x, it.b.y]).collect();
    let hill =
        [[3.0, 0.0, 4.0, 0.0], [4.0, 0.0, 6.0, 2.0], [1.0, 2.0, 3.0, 0.0], [6.0, 2.0, 1.0, 2.0]];
    assert_eq!(
        ends,
        [&hill[..], &[[0.0, 5.0, 1.0, 6.0], [0.0, 6.0, 0.0, 5.0], [1.0, 6.0, 0.0, 6.0]]].concat()
    );
}
