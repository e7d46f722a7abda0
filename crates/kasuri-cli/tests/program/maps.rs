//! `kasuri map`.

use std::fs;

use crate::folder::Folder;
use crate::{as_people_save_it, in_repository, kasuri};

const CRYPT: &str = "samples/crypt.xml";

#[test]
fn a_generated_map_is_shown_counted_checked_and_loaded_from_its_rows() {
    let folder = Folder::new();
    for style in ["rooms", "caves"] {
        assert_eq!(
            folder.output(&format!(
                "map generate --seed 9 --size 61x33 --style {style} -o @A.XML --force"
            )),
            ""
        );
        let rows = folder.output("map show @A.XML");
        assert!(rows.lines().count() == 33 && rows.lines().all(|row| row.len() == 61));
        let info: serde_json::Value =
            serde_json::from_str(&folder.output("map info @A.XML --json")).unwrap();
        let counts = ["width", "height", "wall_cells", "shapes"]
            .map(|key| info[key].as_u64().unwrap() as usize);
        assert_eq!(counts, [61, 33, rows.matches('#').count(), 0]);
        folder.output("map check @A.XML");
        assert_eq!(kasuri(&["map", "show", "-"], rows.as_str()).out, rows);
        assert!(folder.run("map convert @A.XML @a.txt --force").errors.starts_with("warning: "));
        assert_eq!(folder.read("a.txt"), rows.as_bytes());
        assert_eq!(folder.output("map convert @A.XML -").as_bytes(), folder.read("A.XML"));
    }
}

#[test]
fn a_map_reads_the_same_however_it_is_saved() {
    let shown = kasuri(&["map", "convert", CRYPT, "-"], "").out;
    for bytes in as_people_save_it(&fs::read_to_string(in_repository(CRYPT)).unwrap()) {
        assert_eq!(kasuri(&["map", "convert", "-", "-"], bytes).out, shown);
    }
    assert!(kasuri(&["map", "show", CRYPT, "--symbols"], "").out.contains("◤..........◥"));
}

#[test]
fn a_sealed_map_round_trips_byte_for_byte_and_only_with_its_key() {
    let folder = Folder::new();
    folder.output("map keygen -o @key");
    folder.output("map keygen -o @other");
    let key = folder.read("key");
    folder.output(&format!("map seal {CRYPT} -o @a.kseal --key-file @key"));
    folder.output("map unseal @a.kseal -o @a.xml --key-file @key");
    assert_eq!(folder.read("a.xml"), fs::read(in_repository(CRYPT)).unwrap());
    folder.output("map convert @a.xml @B.KSEAL --key-file @key");
    assert_eq!(
        folder.output("map show @B.KSEAL --key-file @key"),
        folder.output("map show @a.xml")
    );

    folder.refuses("map keygen -o @key", 1, "key: it exists");
    folder.refuses("map show @a.kseal", 1, "give --key-file");
    folder.refuses("map convert @a.xml @c.kseal", 1, "give --key-file");
    folder.refuses(
        "map unseal @a.kseal -o @a.xml --force --key-file @other",
        1,
        "a.kseal: the key is wrong",
    );
    folder.refuses("map unseal @a.xml -o @c.xml --key-file @key", 1, "not a sealed file");
    folder.refuses("map seal @a.xml -o @c.kseal --key-file @a.xml", 1, "a.xml: it is not a key");
    folder.refuses("map seal @a.xml -o @c.kseal", 2, "--key-file");
    for command in ["seal @a.xml -o", "unseal @a.kseal -o", "convert @a.xml", "render @a.xml -o"] {
        folder.refuses(&format!("map {command} @other --key-file @key"), 1, "overwrite the key");
        let own = command.split(' ').nth(1).unwrap();
        folder.refuses(&format!("map {command} {own} --key-file @key"), 1, "overwrite the map");
    }
    folder.refuses("map unseal @a.kseal -o @c.kseal --key-file @key", 1, "call it .xml");
    folder.refuses(
        "map generate --seed 1 --size 9x9 -o @c.dat --key-file @key",
        1,
        "ends in .kseal",
    );
    assert_eq!(
        (folder.read("key"), folder.read("a.xml")),
        (key, fs::read(in_repository(CRYPT)).unwrap())
    );
}

#[test]
fn comments_survive_converting_and_sealing() {
    let (folder, key) = (Folder::new(), "--key-file samples/crypt.key");
    folder.output(&format!("map convert {CRYPT} @a.xml"));
    folder.output(&format!("map convert @a.xml @a.kseal {key}"));
    let xml = folder.output(&format!("map unseal @a.kseal -o - {key}"));
    assert!(
        xml.contains("crypt.svg -->\n<dungeon") && xml.contains("water. -->\n  <tile"),
        "{xml}"
    );
    assert_eq!(xml.as_bytes(), folder.read("a.xml"));
}

#[test]
fn bad_input_and_bad_usage_are_told_apart() {
    let (folder, generate) = (Folder::new(), "map generate --seed 1 -o @a.xml --size");
    folder.write("ragged", "###\n##\n");
    folder.write("map", "#.#");
    folder.refuses("map show @ragged", 1, "ragged: line 2, column 3: this row is too short");
    folder.refuses("map info @missing.xml", 1, "missing.xml: cannot read it");
    folder.refuses("map convert @map @missing/a.xml", 1, "a.xml: cannot write it");
    folder.refuses("map convert @map @a.svg", 1, "kasuri map render");
    folder.refuses("map render @map -o @map", 1, "overwrite the map");
    folder.refuses(&format!("{generate} 3x3"), 1, "needs 6×6");
    folder.refuses(&format!("{generate} 99999x99999"), 1, "past the limit");
    folder.refuses(&format!("{generate} 40x40 --loops -1"), 1, "loops is -1");
    folder.refuses(&format!("{generate} 40"), 2, "such as 80x50");
    folder.refuses(&format!("{generate} 40x40 --openness 1"), 2, "--style caves");

    let outcome = kasuri(&["map", "check", "-"], "..#.");
    assert_eq!((outcome.status, outcome.out.as_str()), (1, "unreachable floor: cell (3, 0)\n"));
}

#[test]
fn a_picture_has_every_shape_and_keeps_names_as_text() {
    let crypt = fs::read_to_string(in_repository(CRYPT)).unwrap();
    let odd = ["The Sunken Crypt", "water", "Stairs", "start", "sarcophagus"];
    let text = odd
        .iter()
        .fold(crypt, |text, name| text.replace(&format!("\"{name}\""), "'&lt;b>&amp;_x0001_'"));
    let picture = kasuri(&["map", "render", "-", "-o", "-"], text).out;
    let document = roxmltree::Document::parse(&picture).unwrap();
    let count = |id: &str| {
        let group = document.descendants().find(|node| node.attribute("id") == Some(id)).unwrap();
        group.descendants().filter(|node| node.has_tag_name("title")).count()
    };
    assert_eq!(["tile-shapes", "wall-shapes", "spawns", "triggers"].map(count), [28, 2, 5, 1]);
    let texts = document.descendants().filter(|node| node.is_text());
    assert!(
        texts.filter(|node| node.text().unwrap().contains("<b>&\u{fffd}")).count() >= odd.len()
    );
}

const GARDEN: &str = "samples/garden.tmx";

#[test]
fn every_command_takes_an_editors_map_with_rules() {
    let (folder, map) =
        (Folder::new(), format!("{GARDEN} --walls class:hedge --walls tile-shapes"));
    let rows = folder.output(&format!("map show {map}"));
    assert!(
        rows.starts_with("############\n#.#.#......#\n") && rows.ends_with("\n####.#######\n"),
        "{rows}"
    );
    assert!(
        folder.output(&format!("map info {map} --json")).contains(r#""wall_cells":38,"shapes":0"#)
    );
    assert!(folder.output(&format!("map render {map} -o -")).contains("gardener"));
    folder.output(&format!("map check {map}"));
    folder.output("map keygen -o @key");
    folder.output(&format!("map seal {map} -o @a.kseal --key-file @key"));
    folder.output("map unseal @a.kseal -o @A.TMX --key-file @key");
    assert_eq!(
        folder.output("map convert @A.TMX -"),
        folder.output(&format!("map convert {map} -"))
    );

    folder.refuses(
        &format!("map info {GARDEN} --walls layer:Walls"),
        1,
        r#"offers "layer:Furniture", "layer:Collision""#,
    );
    folder.refuses(&format!("map info {GARDEN} --walls Walls"), 2, "is not a rule");
    folder.refuses(&format!("map convert {GARDEN} @a.json"), 1, "is only read");
    let outcome = folder.run(&format!("map show {GARDEN} --walls class:typo"));
    assert_eq!(
        (outcome.status, outcome.errors),
        (0, format!("warning: {GARDEN}: nothing matches the rule class:typo\n"))
    );
}

#[test]
fn a_worlds_levels_are_listed_and_joined() {
    let folder = Folder::new();
    folder.output(&format!("map convert {CRYPT} @a.tmx"));
    folder.write(
        "b.tmx",
        "<map orientation='orthogonal' width='2' height='1' tilewidth='16' tileheight='16'/>",
    );
    folder.write(
        "w",
        r#"{"maps":[{"fileName":"a.tmx","x":0,"y":0},{"fileName":"b.tmx","x":-32,"y":0}]}"#,
    );
    assert!(folder.output("map levels @w").ends_with("1 \"b\": 32×16 at (-32, 0), next to 0\n"));
    assert!(
        folder
            .output("map levels @w --json")
            .ends_with("\"position\":[-32.0,0.0],\"size\":[32.0,16.0],\"neighbours\":[0]}\n")
    );
    assert_eq!(folder.output("map show @w --level b --walls none"), "..\n");
    assert!(folder.output("map info @w --walls none").contains("rooms       7"));
    folder.refuses("map levels @b.tmx", 1, "it is one map");
}

#[test]
fn pairs_lists_the_objects_of_a_map_that_touch_each_other_or_a_wall() {
    let (folder, grid) = (Folder::new(), "<grid><row>....#</row></grid>");
    let objects = "<wall name='post'><circle center='8 8' radius='2'/></wall><spawn name='a&#10;' at='10 8'/>
        <trigger><aabb min='10 4' max='30 9'/><aabb min='10 6' max='64 9'/></trigger><object/><spawn at='40 2'/>";
    folder.write("a", format!("<dungeon version='1'>{grid}{objects}</dungeon>"));
    let json = r#"{"pairs":[[1,2]],"walls":[{"object":1,"wall":0},{"object":2,"cell":[4,0]}],"names":["post","a\n","","",""]}"#;
    assert_eq!(folder.output("pairs @a --json --svg @a.svg").trim_end(), json);
    assert!(folder.output("pairs @a").contains("\n  a\\n #1 touches the wall post #0\n"));
    assert!(
        roxmltree::Document::parse(std::str::from_utf8(&folder.read("a.svg")).unwrap()).is_ok()
    );
    assert!(kasuri(&["pairs", "-"], "#.#").out.starts_with("not HIT"));
}

#[test]
fn an_option_that_the_input_has_no_use_for_gets_a_warning() {
    let walls = ("--walls none", "--walls is for Tiled and LDtk maps");
    let level = ("--level 1", "--level is for LDtk projects and Tiled worlds");
    let floor = ("--floor none", "--floor is for Tiled and LDtk maps");
    let project = ("--project a", "--project is for Tiled maps");
    let key = ("--key-file samples/crypt.key", "--key-file is for sealed maps");
    for (command, file, unused) in [
        ("map info", CRYPT, &[walls, level, key, floor, project][..]),
        ("map info", GARDEN, &[level, key]),
        ("pairs", "samples/two-circles.json", &[walls, level, key]),
    ] {
        for (option, purpose) in unused {
            let outcome = Folder::new().run(&format!("{command} {file} {option}"));
            let warning = format!("warning: {file}: {purpose}, and this is not one\n");
            assert_eq!((outcome.status, outcome.errors), (0, warning));
        }
    }
}

#[test]
fn saving_warns_exactly_when_the_file_loads_as_another_map() {
    const GRID: &str = "<grid><row>#.+</row></grid>";
    let folder = Folder::new();
    for (attributes, grid, rest) in [
        ("", GRID, ""),
        ("tile-size='8'", GRID, ""),
        ("own='1'", GRID, "<own/>"),
        ("own='1'", "<grid><row own='1'>#</row></grid>", ""),
        ("", "<grid x='1'><row>#</row></grid>", ""),
        ("", "<grid outside='.'><row>#</row></grid>", ""),
        ("", GRID, "<tile symbol='~' form='full' own='1'/>"),
        ("", GRID, "<property name='a' value='b'/>"),
        ("", GRID, "<room x='0' y='0' width='1' height='1'/>"),
        ("", GRID, "<room x='0' y='0' width='1' height='1' own='1'/>"),
        ("", GRID, "<spawn at='1 2'/>"),
        ("", GRID, "\n<!-- last -->"),
        ("", GRID, "<!-- water --><tile symbol='~' form='full'/>"),
        ("", GRID, "<!-- hero --><spawn at='1 2'/>"),
        ("", GRID, "<!-- music --><property name='a' value='b'/>"),
        ("", "<grid><!-- top --><row>#</row></grid>", ""),
        ("", GRID, "<spawn><point at='1 2' own='1'/></spawn>"),
    ] {
        let map = format!("<dungeon version='1' {attributes}>{grid}{rest}</dungeon>");
        folder.write("map", &map);
        for copy in ["@copy.txt", "@copy.tmx"] {
            let warns = folder
                .run(&format!("map convert @map {copy} --force"))
                .errors
                .contains("XML would");
            let [before, after] =
                ["@map", copy].map(|file| folder.output(&format!("map convert {file} -")));
            assert_eq!(warns, before != after, "{map} as {copy}");
        }
    }
}
