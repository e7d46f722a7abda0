//! The ways in which games mark their walls: shaped layers, names, tile ids, floor and kinds of wall.

use kasuri::tiles::{Corner, Side, TileMap};
use kasuri::{Aabb, Layer, Mask, Point, Shape};
use kasuri_maps::{Dungeon, ErrorKind, Form, Loader, Role, Rule, TileDef};

use crate::importers::LDTK;
use crate::{import, in_crate, layer, load, loader, refusal, tmx};

/// A block, a ramp, a coin, and a tile whose first frame is the ramp.
const TILES: &str = "<tileset firstgid='1' name='art' tilewidth='16' tileheight='16'>
    <tile id='1'><objectgroup><object y='16'><polygon points='0,0 16,0 16,-16'/></object></objectgroup></tile>
    <tile id='2'><objectgroup><object name='rim' x='4' y='4' width='8' height='8'/></objectgroup></tile>
    <tile id='3'><animation><frame tileid='1' duration='9'/><frame tileid='2' duration='9'/></animation></tile>
</tileset><tileset firstgid='11' name='more:art' tilewidth='16' tileheight='16'/>";
const FLIPPED: u32 = 1 << 31;

fn rows(dungeon: &Dungeon) -> String {
    dungeon.to_rows().unwrap().replace('\n', " ")
}

fn form(dungeon: &Dungeon, cell: [i32; 2]) -> &Form {
    &dungeon.tiles()[usize::from(dungeon.get(cell).number())].form
}

fn ramps() -> String {
    tmx(&format!(
        "{TILES}{}{}",
        layer("name='Ground'", &[0, 0, 0, 0, 0, 2, 1, 2 | FLIPPED]),
        layer("name='Coins'", &[0, 0, 3])
    ))
}

#[test]
fn a_shaped_layer_has_ramps_and_blocks_and_no_coins() {
    let dungeon = import(&ramps(), &["shaped-layer:Ground"], &[]).unwrap();
    assert_eq!(rows(&dungeon), ".... .### .... .... ");
    let walls = dungeon.to_tile_map().unwrap();
    let solid = [[18.0, 18.0], [30.0, 30.0], [34.0, 18.0], [50.0, 30.0], [62.0, 18.0]]
        .map(|at| is_solid(&walls, at, Mask::ALL));
    assert_eq!(solid, [false, true, true, true, false]);
    assert_eq!(form(&dungeon, [1, 1]), &Form::Half(Corner::MaxXMaxY));
}

fn is_solid(walls: &TileMap, at: [f32; 2], layers: impl Into<Mask>) -> bool {
    walls.first_overlapping(Point::new(at), layers.into()).is_some()
}

#[test]
fn an_animated_tile_has_the_shapes_of_its_first_frame() {
    let dungeon =
        import(&tmx(&format!("{TILES}{}", layer("name='a'", &[4, 2]))), &["tile-shapes"], &[])
            .unwrap();
    assert_eq!((&rows(&dungeon)[..4], form(&dungeon, [0, 0])), ("##..", form(&dungeon, [1, 0])));
}

#[test]
fn objects_and_collision_shapes_are_selected_by_name() {
    let objects = "<objectgroup><object name='fence' width='64' height='6'/><object name='exit' x='9' y='9'/></objectgroup>";
    let map = tmx(&format!("{TILES}{}{objects}", layer("name='a'", &[2, 3])));
    let dungeon = import(&map, &["name:fence"], &[]).unwrap();
    let roles: Vec<_> = dungeon.objects.iter().map(|it| (&it.name[..], it.role)).collect();
    assert_eq!(roles, [("fence", Role::Wall(Dungeon::WALL)), ("exit", Role::Other)]);
    assert_eq!(&rows(&import(&map, &["name:rim"], &[]).unwrap())[..4], ".#..");
}

#[test]
fn tiles_are_selected_by_their_ids() {
    let map = tmx(&format!("{TILES}{}", layer("name='a'", &[1, 2 | FLIPPED, 3, 4, 11, 12, 13])));
    for (rule, expected) in [
        ("tile:art:0,2-3", "#.## ...."),
        ("tile:more:art:1-9", ".... .##."),
        ("tile:1", ".#.. .#.."),
        ("tile:other:1", ".... ...."),
    ] {
        let dungeon = import(&map, &[rule], &[]).unwrap();
        assert_eq!(
            (&rows(&dungeon)[..9], dungeon.warnings().is_empty()),
            (expected, expected.contains('#')),
            "{rule}"
        );
    }
    assert_eq!(rows(&import(LDTK, &["tile:Collisions:2", "tile:Art:5"], &[]).unwrap()), ".#. .#. ");
}

#[test]
fn rules_read_as_they_print() {
    for text in [
        "shaped-layer:a b",
        "name:a@b",
        "tile:a:b:1,3-9",
        "tile:7",
        "class:a@one-way=top@blocks=0,31",
        "layer:a@blocks=none",
    ] {
        assert_eq!(text.parse::<Rule>().unwrap().to_string(), text);
    }
    assert_eq!(
        "class:a@one-way=left".parse::<Rule>().unwrap(),
        Rule::Class("a".into()).one_way(Side::MinX)
    );
    for text in [
        "tile:",
        "tile:a",
        "tile:a:9-3",
        "name:",
        "layer:a@one-way",
        "layer:a@one-way=up",
        "layer:a@blocks=32",
        "layer:a@blocks=",
    ] {
        assert!(text.parse::<Rule>().unwrap_err().to_string().contains(": use "), "{text}");
    }
}

#[test]
fn all_but_the_floor_is_wall() {
    let tiles = "<tileset firstgid='1' name='a' tilewidth='16' tileheight='16'>
        <tile id='1'><properties><property name='walkable' type='bool' value='true'/></properties></tile></tileset>";
    let objects =
        "<objectgroup name='paths'><object x='4' y='20' width='24' height='10'/></objectgroup>";
    let map = tmx(&format!(
        "{tiles}{}{}{objects}",
        layer("name='ground'", &[1, 2, 2]),
        layer("name='rocks'", &[0, 0, 1])
    ));
    let floor = |rules: &[&str], floor: &str| {
        loader(rules, &[]).floor(floor.parse().unwrap()).load_bytes(&map, "")
    };
    let dungeon = floor(&[], "property:walkable").unwrap();
    assert_eq!((&rows(&dungeon)[..], dungeon.outside()), ("#..# #### #### #### ", Dungeon::WALL));
    assert_eq!(&rows(&floor(&["layer:rocks"], "property:walkable").unwrap())[..4], "#.##");
    let paths = floor(&[], "layer:paths").unwrap();
    assert_eq!((&rows(&paths)[..9], paths.objects[0].role), ("#### ..##", Role::Other));
    assert_eq!(floor(&[], "layer:typo").unwrap_err().kind(), ErrorKind::NeedsRule);
    let ldtk = Loader::new().floor(Rule::Class("water".into())).load_bytes(LDTK, "").unwrap();
    assert_eq!(rows(&ldtk), "#.# ### ");
}

#[test]
fn a_rule_gives_its_walls_a_kind() {
    let objects = "<objectgroup name='Planks'><object y='56' width='32' height='4'/></objectgroup>";
    let map = ramps().replace("</map>", &format!("{objects}</map>"));
    let dungeon = import(
        &map,
        &["shaped-layer:Ground@one-way=top", "layer:Coins@blocks=2", "layer:Planks@one-way=top"],
        &[],
    )
    .unwrap();
    assert_eq!(form(&dungeon, [2, 1]), &Form::OneWay(Side::MinY));
    // A flip moves the shapes, and the rule's side stays.
    assert!(
        [1, 3].iter().all(|&x| matches!(form(&dungeon, [x, 1]), Form::OneWayShapes(Side::MinY, _)))
    );
    let walls = dungeon.to_tile_map().unwrap();
    assert_eq!(
        [
            is_solid(&walls, [40.0, 8.0], Layer::new::<2>()),
            is_solid(&walls, [40.0, 8.0], Layer::new::<0>())
        ],
        [true, false]
    );
    for (x, from, to) in [(24.0, 2.0, 44.0), (56.0, 2.0, 44.0), (8.0, 44.0, 70.0)] {
        let hits = |from: f32, to: f32| {
            walls.cast(Point::new([x, from]), [0.0, to - from], Mask::ALL).is_some()
        };
        assert_eq!([hits(from, to), hits(to, from)], [true, false], "{x}");
    }
    let xml = dungeon.to_xml().unwrap();
    assert!(xml.contains("version=\"2\"") && load(&xml) == dungeon);
    assert_eq!(load(dungeon.to_tmx().unwrap()).tiles(), dungeon.tiles());
    assert!(
        import(&map, &["layer:Ground@one-way=top"], &[])
            .unwrap()
            .to_xml()
            .unwrap()
            .contains("<dungeon version=\"1\"")
    );
}

#[test]
fn no_rule_takes_away_the_wall_of_another() {
    let walls = |loader: Loader<'_>, map: &str| {
        let dungeon = loader.load_bytes(map, "").unwrap();
        assert_eq!(dungeon.warnings(), &[""; 0]);
        dungeon.to_tile_map().unwrap()
    };
    let (first, second) = (Layer::new::<1>(), Layer::new::<2>());
    let coin = walls(loader(&["layer:Coins@blocks=1", "name:rim@blocks=2"], &[]), &ramps());
    assert_eq!(
        [([33.0, 1.0], first), ([33.0, 1.0], second), ([40.0, 8.0], second)]
            .map(|(at, layer)| is_solid(&coin, at, layer)),
        [true, false, true]
    );
    assert!(is_solid(&walls(loader(&["tile:2", "name:rim"], &[]), &ramps()), [33.0, 1.0], first));

    // Beside the floor, a ramp opens no gap, but a whole cell takes its kind.
    let floor =
        |rule: &str| walls(loader(&[rule], &[]).floor(Rule::Layer("Coins".into())), &ramps());
    assert!(is_solid(&floor("shaped-layer:Ground"), [18.0, 18.0], first));
    assert!(!is_solid(&floor("layer:Ground@blocks=2"), [18.0, 18.0], first));

    let (block, shifted) = (layer("name='a'", &[1]), layer("name='a' offsetx='4'", &[1]));
    for layers in [format!("{block}{shifted}"), format!("{shifted}{block}")] {
        let both = walls(loader(&["layer:a"], &[]), &tmx(&format!("{TILES}{layers}")));
        assert!(both.get([0, 0]) == Dungeon::WALL && is_solid(&both, [18.0, 8.0], first));
    }
}

#[test]
fn a_stored_dungeon_of_version_2_has_its_one_way_shapes() {
    let dungeon = Dungeon::load(in_crate("tests/stored/dungeon-2.xml")).unwrap();
    let plank = Aabb::new([0.0, 4.0], [16.0, 8.0]);
    assert_eq!(form(&dungeon, [1, 0]), &Form::OneWayShapes(Side::MinY, vec![plank.into()]));
}

#[test]
fn the_games_function_sees_a_tiles_shapes() {
    let loader = loader(&["layer:Coins"], &[])
        .tiles(|tile| Some(TileDef::new('o', Form::Shapes(tile.shapes.to_vec()))));
    let coin = Shape::from(Aabb::new([4.0, 4.0], [12.0, 12.0]));
    assert_eq!(form(&loader.load_bytes(ramps(), "").unwrap(), [2, 0]), &Form::Shapes(vec![coin]));
}

#[test]
fn guesses_are_reported() {
    let warnings =
        |text: &str, rules: &[&str]| import(text, rules, &[]).unwrap().warnings().join("\n");
    let guess = warnings(LDTK, &[]);
    assert!(guess.contains(r#""stone", "water""#) && guess.ends_with("class:stone"), "{guess}");
    assert_eq!(warnings(LDTK, &["layer:Collisions"]), "");
    let snapped = warnings(&LDTK.replace(r#""px":[16,16]"#, r#""px":[19,16]"#), &["layer:Trees"]);
    assert!(snapped.contains("\"Trees\"") && snapped.contains("snapped"), "{snapped}");
}

#[test]
fn an_export_that_is_not_read_is_named() {
    for (text, name, instead) in [
        ("-- A map\r\nreturn {\r\n  version = \"1.10\",\r\n}", "Lua", ".tmx"),
        ("(function(name,data){})", "JavaScript", ".tmx"),
        ("\u{feff}-1,-1,0\n3,3,3\n", "CSV", ".tmx"),
        (
            r#"{"identifier":"Level_0","uniqueIdentifer":"a","layers":["a.png"]}"#,
            "simplified",
            ".ldtk",
        ),
        (
            r#"{"__header__":{"app":"LEd"},"jsonVersion":1,"defs":{},"levels":[{"identifier":"a"}]}"#,
            "LEd",
            "LDtk",
        ),
        (r#"{"folders":["."]}"#, "Tiled project", "maps"),
    ] {
        let message = refusal(text).to_string();
        assert!(message.contains(name) && message.contains(instead), "{message}");
    }
}
