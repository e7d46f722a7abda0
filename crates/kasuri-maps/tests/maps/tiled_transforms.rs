//! Where Tiled's shapes end up, by value.

use kasuri::tiles::Corner;
use kasuri::{
    Aabb, Capsule, Circle, Ellipse, Point, Polygon, Rotation, Segment, Shape, Vec2, distance,
};
use kasuri_maps::{Area, Dungeon, Form};

use crate::{import, layer, tmx};

const X: u32 = 1 << 31;
const Y: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;
const HEXAGONAL: u32 = 1 << 28;

fn aabb([left, top, right, bottom]: [i16; 4]) -> Shape {
    Aabb::new([left, top].map(f32::from), [right, bottom].map(f32::from)).into()
}

/// Tile 1 has these shapes.
fn tileset(attributes: &str, inside: &str, shapes: &str) -> String {
    let size = if attributes.contains("tilewidth") { "" } else { "tilewidth='16' tileheight='16'" };
    format!(
        "<tileset firstgid='1' {size} {attributes}>{inside}<tile id='0'><objectgroup>{shapes}</objectgroup></tile></tileset>"
    )
}

const BAR: &str = "<object x='0' y='2' width='4' height='6'/>";

#[track_caller]
fn in_cell(tileset: &str, gid: u32) -> Vec<Shape> {
    let dungeon =
        import(&tmx(&(tileset.to_owned() + &layer("", &[gid]))), &["tile-shapes"], &[]).unwrap();
    dungeon.to_tile_map().unwrap().cell_shapes([0, 0])
}

#[track_caller]
fn of_object(tileset: &str, object: &str, rule: &str) -> Vec<Shape> {
    let map = tmx(&format!("{tileset}<objectgroup name='walls'>{object}</objectgroup>"));
    let dungeon = import(&map, &[rule], &[]).unwrap();
    assert_eq!(dungeon.warnings(), [""; 0]);
    dungeon.objects[0].shapes.clone()
}

#[test]
fn a_tiles_shapes_flip_with_it_diagonally_first() {
    let cases = [
        (0, [0, 2, 4, 8]),
        (HEXAGONAL, [0, 2, 4, 8]),
        (X, [12, 2, 16, 8]),
        (Y, [0, 8, 4, 14]),
        (X | Y, [12, 8, 16, 14]),
        (DIAGONAL, [2, 0, 8, 4]),
        (DIAGONAL | X, [8, 0, 14, 4]),
        (DIAGONAL | Y, [2, 12, 8, 16]),
        (DIAGONAL | X | Y, [8, 12, 14, 16]),
    ];
    for (flags, expected) in cases {
        assert_eq!(in_cell(&tileset("", "", BAR), 1 | flags), [aabb(expected)], "{flags:x}");
    }
}

#[test]
fn a_large_tile_stands_on_its_cells_bottom_left_corner() {
    let tall = |attributes: &str, inside: &str| {
        tileset(&format!("tilewidth='32' tileheight='64' {attributes}"), inside, BAR)
    };
    assert_eq!(in_cell(&tall("", ""), 1), [aabb([0, -46, 4, -40])]);
    assert_eq!(in_cell(&tall("", "<tileoffset x='-8' y='3'/>"), 1 | X), [aabb([20, -43, 24, -37])]);
    assert_eq!(in_cell(&tall("", ""), 1 | DIAGONAL), [aabb([2, -16, 8, -12])]);
    assert_eq!(
        in_cell(&tall("tilerendersize='grid'", ""), 1),
        [Aabb::new([0.0, 0.5], [2.0, 2.0]).into()]
    );
    let fitted = tall("tilerendersize='grid' fillmode='preserve-aspect-fit'", "");
    assert_eq!(in_cell(&fitted, 1), [Aabb::new([4.0, 0.5], [5.0, 2.0]).into()]);
    let own_image = tall("", "")
        .replace("<objectgroup>", "<image width='8' height='24' source='gone.png'/><objectgroup>");
    assert_eq!(in_cell(&own_image, 1 | X), [aabb([4, -6, 8, 0])]);

    let tower = tileset("tilewidth='16' tileheight='1000'", "", BAR) + &layer("", &[0, 1]);
    assert_eq!(
        import(&tmx(&tower), &["tile-shapes"], &[]).unwrap().objects[0].shapes,
        [aabb([16, -982, 20, -976])]
    );
}

#[test]
fn shapes_that_fill_a_cell_or_half_of_it_become_plain_tiles() {
    let form = |shape: &str, flags: u32| {
        let dungeon = import(
            &tmx(&(tileset("", "", shape) + &layer("", &[1 | flags]))),
            &["tile-shapes"],
            &[],
        )
        .unwrap();
        (
            dungeon.get([0, 0]) == Dungeon::WALL,
            dungeon.tiles()[usize::from(dungeon.get([0, 0]).number())].form.clone(),
        )
    };
    let slope = "<object x='16'><polygon points='0,0 0,16 -16,16'/></object>";
    assert_eq!(form("<object width='16' height='16'/>", X), (true, Form::Full));
    assert_eq!(form(slope, 0), (false, Form::Half(Corner::MaxXMaxY)));
    assert_eq!(form(slope, Y), (false, Form::Half(Corner::MaxXMinY)));
}

#[test]
fn a_tile_object_is_positioned_by_its_anchor_and_rotates_about_it() {
    let (plain, at) = (tileset("", "", BAR), "gid='1' x='32' y='48'");
    let boxed = |tileset: &str, more: &str| {
        of_object(tileset, &format!("<object {at} {more}/>"), "layer:walls")
    };
    assert_eq!(boxed(&plain, "width='16' height='16'"), [aabb([32, 32, 48, 48])]);
    assert_eq!(boxed(&plain, ""), [aabb([32, 32, 48, 48])]);
    assert_eq!(boxed(&plain, "width='16' height='16' rotation='90'"), [aabb([32, 48, 48, 64])]);
    assert_eq!(
        boxed(&tileset("objectalignment='center'", "", ""), "width='8' height='4'"),
        [aabb([28, 46, 36, 50])]
    );
    assert_eq!(
        boxed(&tileset("objectalignment='topright'", "", ""), "rotation='180'"),
        [aabb([32, 32, 48, 48])]
    );

    let drawn = |tileset: &str, gid: u32, more: &str| {
        of_object(tileset, &format!("<object gid='{gid}' x='32' y='48' {more}/>"), "tile-shapes")
    };
    assert_eq!(drawn(&plain, 1, "width='32' height='8'"), [aabb([32, 41, 40, 44])]);
    assert_eq!(drawn(&plain, 1 | X, "width='32' height='8'"), [aabb([56, 41, 64, 44])]);
    assert_eq!(drawn(&plain, 1 | Y, "rotation='90'"), [aabb([34, 48, 40, 52])]);
    assert_eq!(
        drawn(&tileset("", "<tileoffset x='1' y='2'/>", BAR), 1, "width='32' height='32'"),
        [aabb([34, 24, 42, 36])]
    );
}

#[test]
fn each_kind_of_object_has_its_shape() {
    let turn = Rotation::from_degrees(90.0);
    let cases: [(&str, &str, Vec<Shape>); 11] = [
        ("width='8' height='4'", "", vec![aabb([10, 20, 18, 24])]),
        ("width='8' height='4' rotation='90'", "", vec![aabb([6, 20, 10, 28])]),
        ("width='8' height='4'", "<text>Hi</text>", vec![aabb([10, 20, 18, 24])]),
        ("", "", vec![Point::new([10.0, 20.0]).into()]),
        ("", "<point/>", vec![Point::new([10.0, 20.0]).into()]),
        ("width='8'", "", vec![Segment::new([10.0, 20.0], [18.0, 20.0]).into()]),
        ("width='8' height='8'", "<ellipse/>", vec![Circle::new([14.0, 24.0], 4.0).into()]),
        (
            "width='8' height='4' rotation='90'",
            "<ellipse/>",
            vec![Ellipse::new([8.0, 24.0], [4.0, 2.0], turn).into()],
        ),
        (
            "width='4' height='12'",
            "<capsule/>",
            vec![Capsule::new([12.0, 22.0], [12.0, 30.0], 2.0).into()],
        ),
        (
            "rotation='90'",
            "<polygon points='0,0 4,0 0,2'/>",
            vec![Polygon::new([[10.0, 20.0], [10.0, 24.0], [8.0, 20.0]]).unwrap().into()],
        ),
        (
            "",
            "<polyline points='0,0 4,0 4,2'/>",
            vec![
                Segment::new([10.0, 20.0], [14.0, 20.0]).into(),
                Segment::new([14.0, 20.0], [14.0, 22.0]).into(),
            ],
        ),
    ];
    for (attributes, inside, expected) in cases {
        let object = format!("<object x='10' y='20' {attributes}>{inside}</object>");
        assert_eq!(of_object("", &object, "layer:walls"), expected, "{object}");
    }
    let Shape::Obb(tilted) =
        of_object("", "<object x='10' y='20' width='8' height='4' rotation='30'/>", "layer:walls")
            [0]
    else {
        panic!("a rotated box is not an Obb");
    };
    let corners = [[10.0, 20.0], [16.928_203, 24.0], [14.928_203, 27.464_102], [8.0, 23.464_102]];
    assert!(
        tilted
            .corners()
            .iter()
            .zip(corners)
            .all(|(&own, known)| (own - Vec2::from(known)).length() < 1e-5)
    );
}

#[test]
fn a_rotated_shape_on_a_stretched_tile_contains_exactly_the_stretched_points() {
    for figure in ["", "<ellipse/>", "<capsule/>"] {
        let tiles = tileset(
            "",
            "",
            &format!("<object x='6' y='1' width='11' height='5' rotation='35'>{figure}</object>"),
        );
        let [own, stretched] = ["", "width='48' height='8'"]
            .map(|size| of_object(&tiles, &format!("<object gid='1' {size}/>"), "tile-shapes"));
        let mut inside = 0;
        for cell in Area::new([0, 0], [64, 64]).cells() {
            let [x, y] = [cell.x as f32 / 4.0 + 0.011, cell.y as f32 / -4.0 - 0.007];
            let gap = |shapes: &[Shape], at: [f32; 2]| {
                shapes
                    .iter()
                    .map(|shape| distance(shape, Point::new(at)).distance)
                    .fold(f32::MAX, f32::min)
            };
            // An ellipse has its tolerance.
            let gaps = [gap(&own, [x, y]), gap(&stretched, [3.0 * x, 0.5 * y])];
            assert!(
                !gaps.contains(&0.0) || gaps[0] + gaps[1] < 1e-3,
                "{figure} at {x}, {y}: {gaps:?}"
            );
            inside += usize::from(gaps[0] == 0.0);
        }
        assert!(inside > 600, "{inside}");
    }
}

#[test]
fn offsets_add_up_through_groups() {
    let grouped = |offsets: &str| {
        let objects =
            format!("<objectgroup {offsets}><object width='2' height='2'/></objectgroup>");
        let inner =
            format!("<group offsety='16' visible='0'>{}{objects}</group>", layer(offsets, &[7]));
        import(&tmx(&format!("<group name='collision' offsetx='32'>{inner}</group>")), &[], &[])
            .unwrap()
    };
    let on_grid = grouped("offsetx='-16'");
    assert_eq!(on_grid.to_rows().unwrap(), "....\n.#..\n....\n....\n");
    assert_eq!(on_grid.objects[0].shapes, [aabb([16, 16, 18, 18])]);
    assert_eq!(
        grouped("offsetx='3' offsety='-2'").to_tile_map().unwrap().cell_shapes([2, 1]),
        [aabb([35, 14, 51, 30])]
    );
    let moved_out = grouped("offsetx='-64'");
    assert_eq!(
        (moved_out.area(), moved_out.get([-2, 1])),
        (Area::new([-2, 0], [6, 4]), Dungeon::WALL)
    );
}

#[test]
fn a_template_gives_what_an_object_leaves_out_with_its_own_tileset_and_paths() {
    let art = tileset("", "", "<object template='../parts/bar.tj' x='1'/>")
        .replace("<tile id='0'>", "<tile id='0' type='crate'>");
    let files = [
        ("art/art.tsx", art.as_str()),
        ("parts/bar.tj", r#"{"type":"template","object":{"width":4,"height":6,"rotation":90}}"#),
        (
            "parts/crate.tx",
            "<template><tileset firstgid='5' source='..\\art\\art.tsx'/><object name='box' gid='5' width='32' height='32'>
             <properties><property name='a' value='1'/><property name='b' value='2'/></properties></object></template>",
        ),
    ];
    let objects = "<object template='../parts/crate.tx' x='100' y='100'><properties><property name='b' value='3'/></properties></object>
        <object template='./../parts/crate.tx' name='small' type='tin' width='16' height='16'/>";
    let map = tmx(&format!(
        "<tileset firstgid='1' source='unused.tsx'/><objectgroup>{objects}</objectgroup>"
    ));
    let [first, second] = &import(&map, &["tile-shapes"], &files).unwrap().objects[..] else {
        panic!("two objects")
    };
    assert_eq!(
        (&first.name[..], &first.class[..], &first.shapes[..]),
        ("box", "crate", &[aabb([90, 68, 102, 76])][..])
    );
    assert_eq!(
        (&second.name[..], &second.class[..], &second.shapes[..]),
        ("small", "tin", &[aabb([-5, -16, 1, -12])][..])
    );
    assert!(first.properties.values().eq(["1", "3"]) && second.properties.values().eq(["1", "2"]));
}

#[test]
fn a_size_comes_whole_from_the_object_or_from_its_template() {
    let files = [("maps/a.tx", "<template><object width='8' height='6'/></template>")];
    let map = tmx("<objectgroup><object template='a.tx' width='3'/></objectgroup>");
    assert_eq!(import(&map, &["none"], &files).unwrap().objects[0].shapes, [aabb([0, 0, 8, 6])]);
}

#[test]
fn a_position_in_cells_moves_only_a_layer_of_tiles() {
    let objects = "<objectgroup x='1'><object width='2' height='2'/></objectgroup>";
    let group = format!("<group name='collision' y='2'>{}{objects}</group>", layer("x='1'", &[1]));
    let dungeon = import(&tmx(&group), &[], &[]).unwrap();
    assert_eq!(dungeon.to_rows().unwrap(), ".#..\n....\n....\n....\n");
    assert_eq!(dungeon.objects[0].shapes, [aabb([0, 0, 2, 2])]);
}

#[test]
fn the_shapes_of_an_isometric_tileset_lie_in_the_diamond_at_a_tiles_foot() {
    let isometric = |shape: &str| {
        let grid = "<grid orientation='isometric' width='32' height='16'/>";
        in_cell(&tileset("tilewidth='32' tileheight='48'", grid, shape), 1)
    };
    let diamond = Polygon::new([[16.0, 0.0], [32.0, 8.0], [16.0, 16.0], [0.0, 8.0]]).unwrap();
    assert_eq!(isometric("<object width='16' height='16'/>"), [diamond.into()]);
    assert_eq!(
        isometric("<object x='8' rotation='90'><polyline points='0,0 4,0'/></object>"),
        [Segment::new([24.0, 4.0], [22.0, 8.0]).into()]
    );
}
