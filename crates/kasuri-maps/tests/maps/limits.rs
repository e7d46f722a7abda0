//! Input past a limit is refused before it takes memory, and what is saved loads.

use kasuri::{Point, Shape};
use kasuri_maps::limits::MAX_ELEMENTS;
use kasuri_maps::{Area, Dungeon, Error, ErrorKind, Key, Object, Role, Room};

use crate::{document, grid, load, refusal, tmx};

#[track_caller]
fn assert_too_large(error: Error, words: &str) {
    assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains(words), "{error:?}");
}

fn one_cell() -> Dungeon {
    Dungeon::new(Area::new([0, 0], [1, 1]), [16.0; 2]).unwrap()
}

fn escaped(xml: &str) -> String {
    xml.replace('<', "&lt;")
}

#[test]
fn a_shape_is_not_read_beyond_its_limit() {
    // A reader that went on would complain of the last word instead.
    let polygon = format!(r#"<polygon points="{} unread"/>"#, "0 0,".repeat(100_001));
    let beam = format!(r#"<beam nodes="{} unread"/>"#, "0 0 1,".repeat(100_001));
    for (shape, words) in [(polygon, "points in a polygon"), (beam, "nodes in a beam")] {
        let dungeon = |rest: &str| document(&(grid(&["#"]) + rest));
        let property = |name: &str, xml: &str| {
            format!(
                "<properties><property name='kasuri.{name}' value='{}'/></properties>",
                escaped(xml)
            )
        };
        let with_wall = dungeon(&format!("<wall>{shape}</wall>"));
        let object =
            format!("<objectgroup><object>{}</object></objectgroup>", property("shape", &shape));
        for text in [
            tmx(&property("dungeon", &with_wall)),
            tmx(&(property("dungeon", &dungeon("")) + &object)),
            dungeon(&format!("<tile symbol='a'>{shape}</tile>")),
            with_wall,
        ] {
            assert_too_large(refusal(text), words);
        }
    }
}

#[test]
fn a_beam_at_the_limit_keeps_every_node() {
    let nodes: String = (0..100_000).map(|x| format!("{x} 0 1,")).collect();
    let dungeon = load(document(&format!("{}<wall><beam nodes='{nodes}'/></wall>", grid(&["#"]))));
    let Shape::Beam(beam) = &dungeon.objects[0].shapes[0] else { panic!("no beam") };
    assert_eq!(beam.nodes().count(), 100_000);
}

#[test]
fn the_points_of_all_figures_count_as_elements_before_any_is_read() {
    let points = "x,y ".repeat(MAX_ELEMENTS / 2);
    let objects =
        ["polygon", "polyline"].map(|name| format!("<object><{name} points='{points}'/></object>"));
    let text = tmx(&format!("<objectgroup>{}</objectgroup>", objects.concat()));
    assert_too_large(refusal(text), "more elements than the limit of 8388608");
}

#[test]
fn what_would_not_fit_in_memory_is_refused_before_it_is_read() {
    // A reader that went on would complain of the end instead.
    for text in [
        format!("<map><objectgroup>{}", "<object/>".repeat(1_400_000)),
        format!("<dungeon>{}", "<object/>".repeat(2_700_000)),
        format!("<dungeon>{}", "<!---->".repeat(9_000_000)),
        format!(r#"{{"layers":[{}"#, "{},".repeat(1_400_000)),
        format!(r#"{{"properties":{{"list":[{}"#, "1,".repeat(3_400_000)),
    ] {
        assert_too_large(refusal(text), "memory than the limit of 1280 MiB");
    }
}

#[test]
fn the_members_of_an_object_are_counted_before_they_are_parsed() {
    let members = r#""":0,"#.repeat(1 << 20);
    assert_too_large(
        refusal(format!(r#"{{{members}"a":unread"#)),
        "members than the limit of 1048576",
    );
    assert_eq!(refusal(format!("{{{members}unread")).kind(), ErrorKind::Invalid);
}

#[test]
fn a_list_of_tags_is_not_read_beyond_its_limit() {
    let tags = r#""","#.repeat(6_000_000);
    let project = format!(r#"{{"defs":{{"entities":[{{"tags":[{tags}0]}}]}},"levels":[{{}}]}}"#);
    assert_too_large(refusal(project), "the text of its tags");
}

#[test]
fn a_property_name_that_tiled_maps_cannot_load_is_not_saved() {
    // A control character is escaped as seven bytes.
    let names = [("a".repeat(1024), true), ("a".repeat(1025), false), ("\u{1}".repeat(147), false)];
    for (name, fits) in names {
        let mut plain = one_cell();
        plain.rooms.push(Room::new(plain.area()));
        plain.objects.push(Object::new(Role::Spawn, "start", Point::new([8.0, 8.0])));
        let mut all = [plain.clone(), plain.clone(), plain];
        all[0].properties.insert(name.clone(), "1".into());
        all[1].rooms[0].properties.insert(name.clone(), "1".into());
        all[2].objects[0].properties.insert(name, "1".into());
        for dungeon in all {
            match fits {
                true => assert_eq!(load(dungeon.to_tmx().unwrap()), dungeon),
                false => assert_too_large(dungeon.to_tmx().unwrap_err(), "limit of 1024 bytes"),
            }
        }
    }
}

#[test]
fn a_failed_save_names_only_the_file_that_was_asked_for() {
    let (folder, key) = (tempfile::tempdir().unwrap(), Key::from_bytes([7; 32]));
    let path = folder.path().join("missing/file");
    let cause = std::fs::File::create(&path).unwrap_err();
    for outcome in
        [key.save_new(&path), one_cell().save(&path), one_cell().save_sealed(&path, &key)]
    {
        assert_eq!(
            outcome.unwrap_err().to_string(),
            format!("{}: cannot write it: {cause}", path.display())
        );
    }
}

#[test]
fn a_long_value_with_escapes_loads_again() {
    let mut dungeon = one_cell();
    dungeon.properties.insert("story".into(), "<\"".to_owned() + &"a".repeat(10_000_000));
    for text in [dungeon.to_xml(), dungeon.to_tmx()] {
        assert!(load(text.unwrap()) == dungeon);
    }
}

#[test]
fn the_xml_in_a_property_has_a_limit() {
    let text = " ".repeat((128 << 20) + 1);
    let map =
        tmx(&format!("<properties><property name='kasuri.dungeon'>{text}</property></properties>"));
    assert_too_large(refusal(map), "kasuri.dungeon: it is larger than the limit of 128 MiB");
}
