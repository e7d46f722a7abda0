//! LDtk and Moving AI.

use kasuri::{Aabb, Circle, Shape, Vec2};
use kasuri_maps::{Area, Dungeon, EditorTile, ErrorKind, Form, Format, Role, TileDef};

use crate::{import, load, loader, refusal};

pub const LDTK: &str = r#"{"defaultGridSize":16,
"defs":{"layers":[{"uid":1,"identifier":"Collisions","intGridValues":[{"value":1,"identifier":"stone","groupUid":4},{"value":2,"identifier":"water"}],
    "intGridValuesGroups":[{"uid":4,"identifier":"hard"}]}],
  "tilesets":[{"uid":2,"identifier":"Art","enumTags":[{"enumValueId":"Tree","tileIds":[0]}]}],
  "entities":[{"uid":3,"renderMode":"Ellipse"}]},
"levels":[{"identifier":"Hall","iid":"a-1","pxWid":40,"pxHei":32,"worldX":-40,"worldY":0,
  "fieldInstances":[{"__identifier":"dark","__value":true}],
  "layerInstances":[
    {"__identifier":"Things","__type":"Entities","__gridSize":16,"__cWid":3,"__cHei":2,"__pxTotalOffsetX":1,"entityInstances":[
      {"__identifier":"Player","iid":"p","px":[8,16],"__pivot":[0.5,1],"width":8,"height":12,"fieldInstances":[
        {"__identifier":"path","__value":[ {"cx":1, "cy":2} ]},{"__identifier":"pet","__value":null},{"__identifier":"cry","__value":"Hi"}]},
      {"__identifier":"Well","defUid":3,"__tags":["round"],"px":[20,20],"__pivot":[0,0],"width":8,"height":8}]},
    {"__identifier":"Fine","__type":"IntGrid","__gridSize":8,"__cWid":5,"__cHei":4,"intGrid":[{"coordId":19,"v":0}]},
    {"__identifier":"Trees","__type":"Tiles","__tilesetDefUid":2,"__gridSize":16,"__cWid":3,"__cHei":2,
      "gridTiles":[{"px":[0,16],"t":0,"f":1},{"px":[16,16],"t":5,"f":0}]},
    {"__identifier":"Collisions","__type":"IntGrid","layerDefUid":1,"__gridSize":16,"__cWid":3,"__cHei":2,"intGridCsv":[1,2,0,0,0,0],
      "__tilesetDefUid":2,"autoLayerTiles":[{"px":[32,0],"t":0}]}]}],
"worlds":[{"levels":[{"identifier":"Cellar","layerInstances":null,"externalRelPath":"map/Cellar.ldtkl"}]}]}"#;

const CELLAR: &str = r#"{"identifier":"Cellar","pxWid":16,"pxHei":16,"layerInstances":[
  {"__identifier":"Collisions","__type":"IntGrid","layerDefUid":1,"__gridSize":16,"__cWid":1,"__cHei":1,"intGridCsv":[2]}]}"#;

#[test]
fn ldtk_walls_come_from_layers_values_tags_and_entities() {
    let cases: [(&[&str], &str); 7] = [
        (&[], "##.\n...\n"),
        (&["class:water"], ".#.\n...\n"),
        (&["class:hard"], "#..\n...\n"),
        (&["class:Tree"], "..#\n#..\n"),
        (&["layer:Trees"], "...\n##.\n"),
        (&["layer:Fine"], ".....\n.....\n.....\n....#\n"),
        (&["layer:Fine", "class:stone"], "##...\n##...\n.....\n....#\n"),
    ];
    for (rules, rows) in cases {
        let dungeon = import(LDTK, rules, &[]).unwrap();
        assert_eq!(dungeon.to_rows().unwrap(), rows, "{rules:?}");
        // The default rule has to guess whether water is a wall.
        assert_eq!(dungeon.warnings().len(), usize::from(rules.is_empty()));
        assert_eq!(dungeon.tile_size(), Vec2::from([if rows.len() > 8 { 8.0 } else { 16.0 }; 2]));
    }
    let kind_of = |tile: &EditorTile<'_>| {
        ((tile.id, tile.class) == (2, "water")).then(|| TileDef::new('~', Form::Floor))
    };
    assert_eq!(
        loader(&[], &[]).tiles(kind_of).load_bytes(LDTK, "").unwrap().to_symbols().unwrap(),
        "#~.\n...\n"
    );

    let dungeon = import(LDTK, &["class:round"], &[]).unwrap();
    let [player, well] = &dungeon.objects[..] else { panic!("two objects") };
    assert_eq!(
        (player.role, &player.shapes[..]),
        (Role::Other, &[Shape::from(Aabb::new([5.0, 4.0], [13.0, 16.0]))][..])
    );
    assert_eq!(
        (well.role, &well.shapes[..]),
        (Role::Wall(Dungeon::WALL), &[Shape::from(Circle::new([25.0, 24.0], 4.0))][..])
    );
    assert_eq!([&player.name, &player.id, &player.group], ["Player", "p", "Things"]);
    assert!(player.properties.values().eq(["Hi", r#"[{"cx":1,"cy":2}]"#]));
    assert!(dungeon.properties.values().eq(["true", "Hall", "-40", "0"]));
}

#[test]
fn an_ldtk_level_is_chosen_by_name_or_number() {
    let files = [("maps/map.ldtk", LDTK), ("maps/map/Cellar.ldtkl", CELLAR)];
    let name = |level: &str| {
        loader(&[], &files)
            .level(level)
            .load("maps/map.ldtk")
            .map(|dungeon| dungeon.properties["name"].clone())
    };
    assert_eq!(
        ["Hall", "0", "a-1", "Cellar", "1"].map(|level| name(level).unwrap()),
        ["Hall", "Hall", "Hall", "Cellar", "Cellar"]
    );
    assert!(
        name("2")
            .unwrap_err()
            .to_string()
            .ends_with("there is no level \"2\", but only 0 \"Hall\", 1 \"Cellar\"")
    );
    let missing = loader(&[], &files[..1]).level(1).load("maps/map.ldtk").unwrap_err();
    assert_eq!(missing.file(), Some(files[1].0.as_ref()));
    assert_eq!(
        (load(CELLAR).to_rows().unwrap(), load(CELLAR).format()),
        ("#\n".into(), Some(Format::Ldtk))
    );
    assert_eq!(
        refusal(CELLAR.replace("\"pxWid\":16", "\"pxWid\":4000000000")).kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn a_moving_ai_map_gives_its_height_first_and_has_three_free_symbols() {
    let text = "type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.GS@\r\nOTW.\r\n\r\n";
    assert_eq!(
        (load(text).area(), load(text).to_rows().unwrap()),
        (Area::new([0, 0], [4, 2]), "...#\n###.\n".into())
    );
    let cases = [
        (text.replace("OTW.", "OTW"), "line 6, column 4: this row is too short"),
        (text.replace("OTW.", "OT?."), "line 6, column 3: the symbol '?'"),
        (text.replace("height 2", "height 3"), "there are 2 rows, but the height is 3"),
        (text.replace("height 2", "height 1"), "line 6, column 1: there are more rows"),
        (text.replace("height 2", "height two"), "line 2, column 1: the height is \"two\""),
        (text.replace("height 2", "height 99999999999"), "past the limit"),
        (text.replace("width 4\r\n", ""), "the width and the height must come first"),
    ];
    cases.iter().for_each(|(text, words)| {
        assert!(refusal(text).to_string().contains(words), "{}", refusal(text))
    });
}

#[test]
fn an_old_ldtk_entity_has_the_size_pivot_and_tags_of_its_definition() {
    let old = LDTK
        .replace(
            r#""__tags":["round"],"px":[20,20],"__pivot":[0,0],"width":8,"height":8"#,
            r#""px":[20,20]"#,
        )
        .replace(
            r#""renderMode":"Ellipse""#,
            r#""width":8,"height":4,"pivotX":0.5,"pivotY":1,"tags":["deep"]"#,
        );
    let well = &import(&old, &["class:deep"], &[]).unwrap().objects[1];
    assert_eq!(
        (well.role, &well.shapes[..]),
        (Role::Wall(Dungeon::WALL), &[Shape::from(Aabb::new([17.0, 16.0], [25.0, 20.0]))][..])
    );
}

#[test]
fn a_level_of_a_linear_ldtk_world_has_no_position() {
    let names = |layout: &str| {
        let text = LDTK.replacen('{', &format!(r#"{{"worldLayout":"{layout}","#), 1);
        load(text).properties.into_keys().collect::<Vec<_>>()
    };
    assert_eq!(names("LinearVertical"), ["dark", "name"]);
    assert_eq!(names("GridVania"), ["dark", "name", "world-x", "world-y"]);
}

#[test]
fn an_ldtk_list_keeps_its_order_digits_and_strings() {
    let text = LDTK.replace(r#"{"cx":1, "cy":2}"#, r#"{ "y": 1.50, "x": "a \" \\" } , 1e2"#);
    assert_eq!(load(text).objects[0].properties["path"], r#"[{"y":1.50,"x":"a \" \\"},1e2]"#);
}

#[test]
fn a_loader_reports_the_level_that_it_read_and_can_require_a_choice() {
    let dungeon = load(LDTK);
    let level = dungeon.source_level().unwrap();
    assert_eq!(
        (&level.name[..], level.index, level.count, level.is_ambiguous),
        ("Hall", 0, 2, true)
    );
    let strict = loader(&[], &[]).require_level();
    assert_eq!(strict.load_bytes(LDTK, "").unwrap_err().kind(), ErrorKind::NeedsLevel);
    assert!(
        !strict.level("a-1").load_bytes(LDTK, "").unwrap().source_level().unwrap().is_ambiguous
    );
    assert_eq!(load("#").source_level(), None);
}
