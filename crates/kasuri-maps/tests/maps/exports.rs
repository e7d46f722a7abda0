//! Dungeons that go to Tiled and come back.

use std::path::Path;
use std::process::Command;

use kasuri::{Aabb, Point, Shape};
use kasuri_maps::{Area, Caves, Dungeon, Role, Rooms};

use crate::random::{self, seeded};
use crate::{import, in_crate, load};

#[track_caller]
fn assert_same(again: &Dungeon, dungeon: &Dungeon) {
    let [own, known] = [again, dungeon].map(|dungeon| dungeon.to_xml().unwrap());
    own.lines().zip(known.lines()).for_each(|(own, known)| assert_eq!(own, known));
    assert!(again == dungeon);
}

#[test]
fn any_dungeon_round_trips_through_tmx() {
    let mut rng = seeded(70);
    for dungeon in (0..300).map(|_| random::dungeon(&mut rng)) {
        let text = dungeon.to_tmx().unwrap();
        roxmltree::Document::parse(&text).expect(&text);
        assert_same(&load(&text), &dungeon);
        assert_eq!(load(&text).warnings(), [""; 0]);
    }
}

#[test]
fn changes_made_in_tiled_come_back() {
    let elements =
        "<room name='den' x='0' y='0' width='2' height='1'/><spawn name='start' cell='0 0'/>
        <trigger><capsule a='0 0' b='8 0' radius='2'/></trigger>";
    let text =
        load(crate::document(&format!("<grid><row>.+#.</row></grid>{elements}"))).to_tmx().unwrap();
    let added = "<object id='9' x='1' y='2' width='3' height='4'/></objectgroup>";
    let collision = "<layer name='Collision' width='4' height='1'><data encoding='csv'>0,0,0,77</data></layer></map>";
    let changes = [
        ("1,3,2,1", "2,3,1,1"),
        ("name=\"start\" x=\"8\"", "name=\"door\" x=\"24\""),
        ("width=\"32\"", "width=\"47.5\""),
        ("<object id=\"3\" x=\"", "<object id=\"3\" rotation=\"180\" x=\""),
        ("color=\"#d2453d\"/>", &format!(">{added}")),
        ("</map>", collision),
    ];
    let dungeon = load(changes.iter().fold(text.clone(), |text, (old, new)| {
        assert!(text.contains(old), "{old} is not in {text}");
        text.replace(old, new)
    }));
    assert_eq!(
        (dungeon.to_rows().unwrap(), dungeon.rooms[0].area),
        ("#+.#\n".into(), Area::new([0, 0], [3, 1]))
    );
    let [door, turned, wall] = &dungeon.objects[..] else { panic!("three objects") };
    assert_eq!(
        (&door.name[..], door.role, &door.shapes[0]),
        ("door", Role::Spawn, &Point::new([24.0, 8.0]).into())
    );
    assert!(
        matches!(turned.shapes[0], Shape::Capsule(_))
            && turned.properties.is_empty()
            && turned.position().x < 0.0
    );
    assert_eq!(
        (wall.role, &wall.shapes[0]),
        (Role::Wall(Dungeon::WALL), &Aabb::new([1.0, 2.0], [4.0, 6.0]).into())
    );
}

#[test]
fn only_the_exported_layers_count_and_rules_add_to_them() {
    let tiles =
        "<tile symbol='a' form='full' blocks='0'/><tile symbol='b' form='full' blocks='0'/>";
    let dungeon =
        load(crate::document(&format!("{tiles}<grid><row>ab..</row></grid><wall at='1 1'/>")));
    let art =
        "<layer name='art' width='4' height='1'><data encoding='csv'>0,0,0,2</data></layer></map>";
    let text = dungeon.to_tmx().unwrap().replace("</map>", art);
    assert_same(&load(text.replace("\"walls\"", "\"Walls\"")), &dungeon);
    assert_eq!(import(&text, &["layer:art"], &[]).unwrap().to_symbols().unwrap(), "ab.#\n");
    assert!(
        load(text.replace("\"walls\"", "\"fences\"")).warnings()[0].contains("\"walls\" is gone")
    );
    let moved_out = text.replace("<tileset ", "<tileset source='gone.tsx' ");
    assert_eq!(import(&moved_out, &[], &[]).unwrap_err().file(), Some(Path::new("maps/gone.tsx")));
}

#[test]
fn the_parts_of_an_object_can_be_copied_deleted_and_changed() {
    let elements = "<grid><row>.</row></grid><wall name='w' tile='.'><point at='1 1'/><point at='2 2'/><point at='3 3'/></wall>";
    let text = load(crate::document(elements)).to_tmx().unwrap();
    let parts: Vec<&str> = text
        .split_inclusive("</object>")
        .filter_map(|piece| Some(&piece[piece.find("<object ")?..]))
        .collect();
    let counts = |text: String| -> Vec<usize> {
        let objects = load(text).objects;
        assert!(objects.iter().all(|object| object.role == Role::Wall(Dungeon::FLOOR)));
        objects.iter().map(|object| object.shapes.len()).collect()
    };
    let copies = parts.concat().replace("id=\"", "id=\"1");
    assert_eq!(counts(text.replace(parts[2], &format!("{}{copies}", parts[2]))), [3, 3]);
    assert_eq!(counts(text.replace(parts[0], "")), [2]);
    assert_eq!(counts(text.replace(parts[2], &parts[2].replace("\"w\"", "\"other\""))), [2, 1]);
}

/// Loads a TMX map after Tiled has opened it and saved it in a format.
pub fn saved_by_tiled(tmx: &str, format: &str) -> Dungeon {
    let folder = tempfile::tempdir().unwrap();
    let (exported, again) =
        (folder.path().join("exported.tmx"), folder.path().join("again").with_extension(format));
    std::fs::write(&exported, tmx).unwrap();
    let output = Command::new("tiled")
        .env("QT_QPA_PLATFORM", "offscreen")
        .env("XDG_CONFIG_HOME", folder.path())
        .env("XDG_DATA_HOME", folder.path())
        .args([Path::new("--export-map"), format.as_ref(), &exported, &again])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    Dungeon::load(again).unwrap()
}

#[test]
#[ignore = "needs Tiled"]
fn what_tiled_saves_again_is_unchanged() {
    let mut rng = seeded(71);
    let mut dungeons = vec![
        Rooms::new().generate(1, [60, 40]).unwrap(),
        Caves::new().generate(1, [60, 40]).unwrap(),
    ];
    dungeons.extend(
        ["../../samples/crypt.xml", "tests/stored/dungeon-1.xml", "tests/stored/chunks-1.xml"]
            .map(|path| Dungeon::load(in_crate(path)).unwrap()),
    );
    dungeons.extend((0..20).map(|_| random::dungeon(&mut rng)));
    for dungeon in dungeons {
        let exported = dungeon.to_tmx().unwrap();
        for format in ["tmx", "json"] {
            assert_same(&saved_by_tiled(&exported, format), &dungeon);
        }
    }
}

#[test]
fn a_byte_order_mark_before_the_xml_in_a_property_does_not_matter() {
    let elements =
        "<grid><row>.</row></grid><trigger><capsule a='0 0' b='8 0' radius='2'/></trigger>";
    let dungeon = load(crate::document(elements));
    let text = dungeon.to_tmx().unwrap().replace("value=\"&lt;", "value=\"\u{feff}&lt;");
    assert_eq!(text.matches('\u{feff}').count(), 2);
    assert_same(&load(text), &dungeon);
}

#[test]
fn a_property_that_would_not_round_trip_is_refused() {
    let mut dungeon = Rooms::new().generate(1, [20, 20]).unwrap();
    dungeon.objects[0].properties.insert("kasuri.note".into(), "7".into());
    assert_eq!(load(dungeon.to_tmx().unwrap()), dungeon);
    dungeon.objects[0].properties.insert("kasuri.id".into(), "7".into());
    let message = dungeon.to_tmx().unwrap_err().to_string();
    assert!(
        message.ends_with("the property kasuri.id is Kasuri's own in Tiled; rename it"),
        "{message}"
    );
}
