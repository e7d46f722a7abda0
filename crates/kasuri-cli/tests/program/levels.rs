//! LDtk projects with several levels.

use serde_json::{Value, json};

use crate::folder::Folder;

/// A level of one row, with a wall in each cell that is 1.
fn level(name: &str, cells: &[u8]) -> Value {
    let layer = json!({"__identifier": "Collisions", "__type": "IntGrid", "__gridSize": 16, "__cWid": cells.len(), "__cHei": 1, "intGridCsv": cells});
    json!({"identifier": name, "pxWid": 16 * cells.len(), "pxHei": 16, "layerInstances": [layer]})
}

/// Hall and Cellar in one file, in two worlds, and in files of their own.
fn projects() -> Folder {
    let (folder, hall, cellar) =
        (Folder::new(), level("Hall", &[1, 0]), level("Cellar", &[0, 0, 1]));
    let world = |name: &str, levels: &[&Value]| json!({"identifier": name, "levels": levels});
    let external = |name: &str| json!({"identifier": name, "layerInstances": null, "externalRelPath": format!("{name}.ldtkl")});
    for (name, contents) in [
        ("plain", json!({"defs": {}, "levels": [hall, cellar]})),
        (
            "worlds",
            json!({"defs": {}, "levels": [], "worlds": [world("Up", &[&hall]), world("Down", &[&cellar])]}),
        ),
        (
            "twins",
            json!({"defs": {}, "worlds": [world("Up", &[&hall]), world("Down", &[&cellar, &hall])]}),
        ),
        ("external", json!({"defs": {}, "levels": [external("Hall"), external("Cellar")]})),
        ("single", json!({"defs": {}, "levels": [cellar]})),
        ("Hall.ldtkl", hall),
        ("Cellar.ldtkl", cellar),
    ] {
        folder.write(name, contents.to_string());
    }
    folder
}

#[test]
fn converting_and_sealing_need_a_level_if_there_are_several() {
    let (folder, key) = (projects(), "--key-file samples/crypt.key");
    let plain = r#"2 levels: 0 "Hall", 1 "Cellar"; choose one with --level"#;
    let worlds = r#"2 levels: 0 "Hall" in world "Up", 1 "Cellar" in world "Down"; choose"#;
    for (project, list) in [("plain", plain), ("external", plain), ("worlds", worlds)] {
        let (files, seal) = (folder.files(), format!("map seal @{project} {key} -o @out.kseal"));
        folder.refuses(&format!("map convert @{project} @out.xml"), 1, list);
        folder.refuses(&format!("map convert @{project} - --walls layer:missing"), 1, list);
        folder.refuses(&seal, 1, list);
        assert_eq!(folder.files(), files);

        assert!(
            folder.output(&format!("map convert @{project} - --level 0")).contains("<row>#.</row>")
        );
        folder.output(&format!("{seal} --level Cellar"));
        assert_eq!(folder.output(&format!("map show @out.kseal {key}")), "..#\n");
    }
    for only in ["single", "Cellar.ldtkl"] {
        assert!(folder.output(&format!("map convert @{only} -")).contains("<row>..#</row>"));
    }
}

#[test]
fn a_name_that_two_worlds_use_does_not_choose_a_level() {
    let folder = projects();
    let list = r#"2 levels called "Hall": 0 "Hall" in world "Up", 2 "Hall" in world "Down";"#;
    folder.refuses("map convert @twins - --level Hall", 1, list);
    folder.output("map convert @twins - --level 2");
    assert!(
        folder.run("map show @twins --level Hall").errors.contains(r#"0 "Hall" in world "Up""#)
    );
}

#[test]
fn a_large_project_lists_all_its_levels() {
    let (folder, levels) = (Folder::new(), (0..100).map(|index| level(&format!("L{index}"), &[0])));
    folder.write("large", json!({"defs": {}, "levels": Vec::from_iter(levels)}).to_string());
    folder.refuses("map convert @large -", 1, r#"98 "L98", 99 "L99";"#);
}

#[test]
fn the_other_commands_say_which_level_they_read() {
    let folder = projects();
    for command in [
        "map info",
        "map info --json",
        "map show",
        "map check",
        "map render -o -",
        "pairs",
        "pairs --json",
    ] {
        for project in ["plain", "worlds", "external"] {
            let outcome = folder.run(&format!("{command} @{project}"));
            assert!(
                outcome.status == 0 && outcome.errors.contains(r#"reading level 0 "Hall""#),
                "{}",
                outcome.errors
            );
            assert_eq!(outcome.out, folder.output(&format!("{command} @{project} --level Hall")));
        }
    }
    assert!(
        folder
            .output("map info @plain --level 1")
            .contains("level       1 \"Cellar\", of 2 levels\n")
    );
    let json = folder.output("map info @plain --level 1 --json");
    assert!(
        json.ends_with(concat!(
            r#""objects":0,"level":{"name":"Cellar","index":1,"count":2}}"#,
            "\n"
        ))
    );
}
