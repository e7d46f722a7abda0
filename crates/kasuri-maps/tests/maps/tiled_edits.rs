//! Exported shapes that are moved, rotated, flipped or reshaped in Tiled.

use std::fs;
use std::mem::discriminant;

use kasuri::{Point, Pose, Rotation, Shape, Vec2, distance};
use kasuri_maps::{Area, Dungeon, Form, Object, Role};
use rand::Rng;

use crate::exports::saved_by_tiled;
use crate::random::{self, seeded};
use crate::{document, in_crate, load};

const BEAM: &str = "<beam nodes='4 8 6, 60 8 3, 60 20 1' harmless-ends='0 2'/>";
const CAPSULE: &str = "<capsule a='8 24' b='40 30' radius='4'/>";
const SECTOR: &str = "<sector center='10 12' radius='9' degrees='90' spread='100'/>";

fn with_wall(shape: &str) -> Dungeon {
    load(document(&format!("<grid><row>.</row></grid><wall>{shape}</wall>")))
}

/// The geometry of a Tiled object.
struct Geometry {
    position: [f64; 2],
    degrees: f64,
    points: Vec<[f64; 2]>,
}

impl Geometry {
    /// Rotates the object about the map's origin, and then moves it.
    fn place(&mut self, offset: [f64; 2], degrees: f64) {
        let [x, y] = rotated(self.position, degrees);
        (self.position, self.degrees) = ([x + offset[0], y + offset[1]], self.degrees + degrees);
    }
}

fn rotated([x, y]: [f64; 2], degrees: f64) -> [f64; 2] {
    let [cos, sin] = Rotation::from_degrees(degrees as f32).direction().to_array().map(f64::from);
    [cos * x - sin * y, sin * x + cos * y]
}

/// Edits each object of a TMX map, and writes its numbers with six digits as Tiled does.
fn edited(tmx: &str, edit: impl Fn(&mut Geometry)) -> String {
    let short = |number: f64| format!("{number:.5e}");
    let (document, mut changes) = (roxmltree::Document::parse(tmx).unwrap(), Vec::new());
    for object in document.descendants().filter(|node| node.has_tag_name("object")) {
        let number = |name| object.attribute(name).map_or(0.0, |text| text.parse().unwrap());
        let outline = object.children().find_map(|child| child.attribute_node("points"));
        let pairs = outline.iter().flat_map(|points| points.value().split(' '));
        let points = pairs.map(|pair| {
            <[&str; 2]>::from(pair.split_once(',').unwrap()).map(|at| at.parse().unwrap())
        });
        let mut geometry = Geometry {
            position: [number("x"), number("y")],
            degrees: number("rotation"),
            points: points.collect(),
        };
        edit(&mut geometry);
        let ([x, y], degrees) = (geometry.position.map(short), short(geometry.degrees));
        let points: Vec<String> =
            geometry.points.iter().map(|point| point.map(short).join(",")).collect();
        let replacements = [
            (object.attribute_node("x"), format!("x='{x}'")),
            (object.attribute_node("y"), format!("y='{y}' rotation='{degrees}'")),
            (object.attribute_node("rotation"), String::new()),
            (outline, format!("points='{}'", points.join(" "))),
        ];
        changes.extend(replacements.into_iter().filter_map(|(old, new)| Some((old?.range(), new))));
    }
    let mut text = tmx.to_owned();
    changes.into_iter().rev().for_each(|(range, new)| text.replace_range(range, &new));
    text
}

/// Checks that two shapes are of one kind, and equally far from points all around them.
#[track_caller]
fn assert_near(actual: &Shape, expected: &Shape) {
    assert_eq!(discriminant(actual), discriminant(expected), "{actual:?} is not {expected:?}");
    // A beam that is harmless all along has no distance, so its ends are compared apart.
    let [(actual, ends), (expected, expected_ends)] = [actual, expected].map(|shape| match shape {
        Shape::Beam(beam) => {
            (beam.clone().with_harmless_ends(0.0, 0.0).into(), beam.harmless_ends())
        }
        other => (other.clone(), [0.0; 2]),
    });
    assert_eq!(ends, expected_ends);
    let bounds = expected.bounds();
    let tolerance = 1e-4 * (bounds.min.length() + bounds.max.length() + 1.0);
    for step in 0..24 {
        let direction = Rotation::from_degrees(15.0 * step as f32).direction();
        let probe = Point::new(bounds.center() + direction * bounds.size().length());
        let [a, b] = [&actual, &expected].map(|shape| distance(shape, probe).distance);
        assert!((a - b).abs() <= tolerance, "{actual:?} is not {expected:?}");
    }
}

#[test]
fn a_moved_shape_is_moved_exactly() {
    for (shape, offset) in [BEAM, CAPSULE, SECTOR]
        .into_iter()
        .flat_map(|shape| [(shape, [1.0, 0.0]), (shape, [-300.25, 16.0])])
    {
        let dungeon = with_wall(shape);
        let moved = load(edited(&dungeon.to_tmx().unwrap(), |object| object.place(offset, 0.0)));
        let expected = dungeon.objects[0].shapes[0].placed(Pose::at(offset.map(|at| at as f32)));
        assert_eq!((&moved.objects[0].shapes[..], moved.warnings()), (&[expected][..], &[][..]));
        assert_eq!(load(moved.to_tmx().unwrap()), moved);
    }
}

#[test]
fn a_small_move_far_from_the_origin_is_not_taken_for_rounding() {
    let tmx = with_wall("<beam nodes='200000 0 6, 200060 0 6'/>").to_tmx().unwrap();
    let moved = load(edited(&tmx, |object| object.place([1.0, 0.0], 0.0)));
    assert_eq!(moved, with_wall("<beam nodes='200001 0 6, 200061 0 6'/>"));
}

#[test]
fn moving_a_layer_moves_its_shapes() {
    let tmx =
        with_wall(CAPSULE).to_tmx().unwrap().replace("name=\"walls\"", "name='walls' offsety='2'");
    assert_eq!(load(tmx), with_wall("<capsule a='8 26' b='40 32' radius='4'/>"));
}

/// Places random shapes in an exported map, which `reload` then reads.
fn check_placing(maps: usize, reload: impl Fn(&str) -> Dungeon) {
    let mut rng = seeded(72);
    for tile_size in [16.0, 0.1, 1000.0].into_iter().cycle().take(maps) {
        let mut dungeon = Dungeon::new(Area::new([0, 0], [1, 1]), [tile_size; 2]).unwrap();
        let shapes = std::iter::repeat_with(|| random::shape(&mut rng, 20.0 * tile_size));
        let curved = shapes
            .filter(|shape| matches!(shape, Shape::Beam(_) | Shape::Capsule(_) | Shape::Sector(_)));
        dungeon.objects.extend(curved.take(30).map(|shape| Object::new(Role::Trigger, "", shape)));
        let (offset, degrees) =
            ([(); 2].map(|()| rng.random_range(-99.0..99.0)), rng.random_range(-180.0..180.0));
        let placed =
            reload(&edited(&dungeon.to_tmx().unwrap(), |object| object.place(offset, degrees)));
        let position = Vec2::from(offset.map(|pixels| pixels as f32)) * (tile_size / 16.0);
        let pose = Pose::new(position, Rotation::from_degrees(degrees as f32));
        assert_eq!(placed.objects.len(), dungeon.objects.len());
        for (new, old) in placed.objects.iter().zip(&dungeon.objects) {
            assert_near(&new.shapes[0], &old.shapes[0].placed(pose));
        }
    }
}

#[test]
fn a_moved_and_rotated_shape_keeps_its_kind_and_width() {
    check_placing(30, |tmx| load(tmx));
}

#[test]
#[ignore = "needs Tiled"]
fn what_tiled_saves_again_keeps_moved_and_rotated_shapes() {
    for format in ["tmx", "json"] {
        check_placing(3, |tmx| saved_by_tiled(tmx, format));
    }
}

#[test]
fn every_shape_of_a_stored_export_can_be_moved_and_rotated() {
    let tmx = fs::read_to_string(in_crate("tests/stored/exported-1.tmx")).unwrap();
    let placed = load(edited(&tmx, |object| object.place([5.0, -7.0], 33.0)));
    let pose = Pose::new([5.0, -7.0], Rotation::from_degrees(33.0));
    let [old, new] =
        [load(&tmx), placed].map(|dungeon| dungeon.find_object("all").unwrap().shapes.clone());
    assert_eq!(new.len(), old.len());
    new.iter().zip(old).for_each(|(new, old)| assert_near(new, &old.placed(pose)));
}

#[test]
fn a_flipped_shape_keeps_its_kind_and_width() {
    for (shape, mirrored) in [
        (BEAM, "<beam nodes='4 -8 6, 60 -8 3, 60 -20 1' harmless-ends='0 2'/>"),
        (CAPSULE, "<capsule a='8 -24' b='40 -30' radius='4'/>"),
        (SECTOR, "<sector center='10 -12' radius='9' degrees='-90' spread='100'/>"),
    ] {
        let flipped = load(edited(&with_wall(shape).to_tmx().unwrap(), |object| {
            object
                .points
                .iter_mut()
                .chain([&mut object.position])
                .for_each(|point| point[1] *= -1.0);
        }));
        assert_near(&flipped.objects[0].shapes[0], &with_wall(mirrored).objects[0].shapes[0]);
    }
}

#[test]
fn moving_all_the_points_of_a_shape_together_moves_it() {
    for dungeon in [BEAM, CAPSULE, SECTOR].map(with_wall) {
        let placed = load(edited(&dungeon.to_tmx().unwrap(), |object| {
            let [x, y] = std::mem::take(&mut object.position);
            object
                .points
                .iter_mut()
                .for_each(|point| *point = rotated([point[0] + x, point[1] + y], 50.0));
        }));
        let pose = Pose::new([0.0; 2], Rotation::from_degrees(50.0));
        assert_near(&placed.objects[0].shapes[0], &dungeon.objects[0].shapes[0].placed(pose));
    }
}

#[test]
fn a_beam_follows_a_dragged_point_and_other_reshaping_gets_a_warning() {
    let dragged = |shape| {
        load(edited(&with_wall(shape).to_tmx().unwrap(), |object| object.points[1][0] -= 1.0))
    };
    assert_eq!(dragged(BEAM), with_wall(&BEAM.replace("60 8", "59 8")));
    let shortened =
        load(edited(&with_wall(BEAM).to_tmx().unwrap(), |object| object.points.truncate(2)));
    for reshaped in [dragged(CAPSULE), dragged(SECTOR), shortened] {
        assert!(matches!(reshaped.objects[0].shapes[0], Shape::Polygon(_) | Shape::Segment(_)));
        assert!(reshaped.warnings()[0].contains("object 1: it was reshaped"));
    }
}

#[test]
fn a_flipped_tile_keeps_the_kinds_of_its_shapes() {
    let with_tile = |shapes: &str| {
        load(document(&format!("<tile symbol='a'>{shapes}</tile><grid><row>a</row></grid>")))
    };
    let tmx = with_tile("<beam nodes='1 2 1, 9 2 2'/><capsule a='3 4' b='5 9' radius='2'/>")
        .to_tmx()
        .unwrap();
    // These flags rotate tile 4 by 90° clockwise.
    let turned = load(tmx.replace("\"csv\">\n4", &format!("\"csv\">\n{}", 0xa000_0004_u32)));
    let form: &Form = &turned.tiles()[usize::from(turned.get([0, 0]).number())].form;
    assert_eq!(
        *form,
        with_tile("<beam nodes='14 1 1, 14 9 2'/><capsule a='12 3' b='7 5' radius='2'/>").tiles()
            [3]
        .form
    );
}
