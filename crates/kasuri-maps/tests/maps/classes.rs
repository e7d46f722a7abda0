//! Properties with members, and the defaults that a Tiled project gives to classes.

use std::fs;

use kasuri_maps::{Dungeon, Loader, Role};

use crate::{import, layer, loader, tmx};

/// A map that starts with one cell of each of these tiles.
fn map_of(tiles: &[&str]) -> String {
    let gids: Vec<u32> = (1..).take(tiles.len()).collect();
    let tiles: String = tiles
        .iter()
        .enumerate()
        .map(|(id, rest)| format!("<tile id='{id}' {rest}</tile>"))
        .collect();
    tmx(&format!(
        "<tileset firstgid='1' name='a' tilewidth='16' tileheight='16'>{tiles}</tileset>{}",
        layer("name='a'", &gids)
    ))
}

fn with(property: &str) -> String {
    format!("><properties>{property}</properties>")
}

fn first_row(dungeon: &Dungeon) -> String {
    dungeon.to_rows().unwrap()[..4].into()
}

#[test]
fn flags_and_class_values_count_by_their_members() {
    let flags = |value: &str| {
        with(&format!("<property name='blocks' propertytype='Who' value='{value}'/>"))
    };
    let body = |value: &str| {
        let member = format!("<property name='solid' type='bool' value='{value}'/>");
        with(&format!(
            "<property name='blocks' type='class' propertytype='Body'><properties>{member}</properties></property>"
        ))
    };
    let map = map_of(&[&flags(""), &flags("Walk,Fly"), &body("true"), &body("false")]);
    for (rule, row) in [
        ("blocks", ".##."),
        ("blocks=Walk", ".#.."),
        ("blocks=Walk,Fly", ".#.."),
        ("blocks=Wal", "...."),
        ("blocks.solid", "..#."),
    ] {
        assert_eq!(
            first_row(&import(&map, &[&format!("property:{rule}")], &[]).unwrap()),
            row,
            "{rule}"
        );
    }
}

fn walls(dungeon: &Dungeon) -> Vec<bool> {
    dungeon.objects.iter().map(|it| matches!(it.role, Role::Wall(_))).collect()
}

#[test]
fn lists_count_by_their_members() {
    let door = |who: &str| {
        format!(
            r#"{{"__identifier":"Door","px":[0,0],"__pivot":[0,0],"width":8,"height":8,
            "fieldInstances":[{{"__identifier":"blocks","__type":"Array<LocalEnum.Who>","__value":[{who}]}}]}}"#
        )
    };
    let ldtk = format!(
        r#"{{"defaultGridSize":8,"defs":{{}},"levels":[{{"pxWid":8,"pxHei":8,"layerInstances":[
        {{"__identifier":"a","__type":"Entities","__gridSize":8,"__cWid":1,"__cHei":1,"entityInstances":[{},{}]}}]}}]}}"#,
        door(""),
        door(r#""Player","Enemy""#)
    );
    let list = |items: &str| {
        format!(
            r#"{{"width":8,"height":8,"properties":[{{"name":"blocks","type":"list","value":[{items}]}}]}}"#
        )
    };
    let tiled = format!(
        r#"{{"orientation":"orthogonal","width":1,"height":1,"tilewidth":8,"tileheight":8,"layers":[{{"type":"objectgroup","objects":[{},{}]}}]}}"#,
        list(""),
        list(r#"{"type":"string","value":"Enemy"},{"type":"string","value":"Player"}"#)
    );
    for text in [&ldtk, &tiled] {
        for (rule, expected) in [
            ("property:blocks", true),
            ("property:blocks=Player", true),
            ("property:blocks=Pet", false),
        ] {
            assert_eq!(
                walls(&import(text, &[rule], &[]).unwrap()),
                [false, expected],
                "{rule} {text}"
            );
        }
    }
}

#[test]
fn a_list_in_the_oldest_json_layout_loads() {
    let map = r#"{"orientation":"orthogonal","width":1,"height":1,"tilewidth":8,"tileheight":8,"layers":[],
        "properties":{"loot":["key","gem"]}}"#;
    let properties = import(map, &["none"], &[]).unwrap().properties;
    assert_eq!([&properties["loot.0"], &properties["loot.1"]], ["key", "gem"]);
}

const PROJECT: &str = r#"{"folders":["."],"propertyTypes":[
  {"name":"Who","type":"enum","storageType":"int","values":["Walk","Fly"],"valuesAsFlags":true},
  {"name":"Body","type":"class","members":[{"name":"who","type":"int","propertyType":"Who","value":2}]},
  {"name":"Wall","type":"class","members":[{"name":"collides","type":"bool","value":true},
    {"name":"body","type":"class","propertyType":"Body","value":{}}]}]}"#;

fn classed() -> String {
    let collides =
        |value: &str| with(&format!("<property name='collides' type='bool' value='{value}'/>"));
    map_of(&["type='Wall'>", &collides("true"), &format!("class='Wall'{}", collides("false"))])
}

#[test]
fn a_class_has_the_defaults_of_the_project() {
    let without = import(&classed(), &["property:collides"], &[]).unwrap();
    assert_eq!(first_row(&without), ".#..");
    assert!(matches!(without.warnings(), [warning] if warning.ends_with("\"Wall\"")));
    let types = "<objecttypes><objecttype name='Wall'><property name='collides' type='bool' default='true'/></objecttype></objecttypes>";
    let files = [
        ("new", PROJECT),
        ("old", r#"{"folders":[],"objectTypesFile":"types.xml"}"#),
        ("types.xml", types),
    ];
    for (project, rule, row) in [
        ("new", "collides", "##.."),
        ("old", "collides", "##.."),
        ("new", "body.who=Fly", "#.#."),
        ("new", "body.who=Walk", "...."),
    ] {
        let dungeon = loader(&[&format!("property:{rule}")], &files)
            .project(project)
            .load_bytes(classed(), "a.tmx")
            .unwrap();
        assert_eq!(
            (&first_row(&dungeon)[..], dungeon.warnings().is_empty()),
            (row, true),
            "{project} {rule}"
        );
    }
    let missing =
        loader(&["property:collides"], &files).project("typo").load_bytes(classed(), "a.tmx");
    assert!(missing.unwrap_err().to_string().contains("typo"));
}

#[test]
fn the_project_is_found_above_the_map_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("maps/cave/a.tmx");
    fs::create_dir_all(map.parent().unwrap()).and_then(|()| fs::write(&map, classed())).unwrap();
    for bytes in crate::as_people_save(PROJECT) {
        fs::write(folder.path().join("Game.Tiled-Project"), bytes).unwrap();
        let dungeon = Loader::new().walls("property:collides".parse().unwrap()).load(&map).unwrap();
        assert_eq!((&first_row(&dungeon)[..], dungeon.warnings()), ("##..", &[][..]));
    }
}

#[test]
fn a_class_that_holds_itself_is_refused() {
    let files = [(
        "project",
        &PROJECT.replace("\"propertyType\":\"Body\"", "\"propertyType\":\"Wall\"")[..],
    )];
    let error = loader(&["property:collides"], &files)
        .project("project")
        .load_bytes(classed(), "a.tmx")
        .unwrap_err();
    assert!(error.to_string().contains("limit"), "{error}");
}
