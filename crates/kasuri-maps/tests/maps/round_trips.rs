//! Saving and loading lose nothing.

use std::{fs, io};

use kasuri::tiles::{Chunk, Corner, Side};
use kasuri::{Aabb, Circle, Mask, Obb, Point, Pose, Shape, Vec2};
use kasuri_maps::{Area, Dungeon, ErrorKind, Form, Format, Key, Loader, Object, Role, files};

use crate::random::{self, seeded};
use crate::{in_crate, load};

#[test]
fn any_dungeon_round_trips_through_xml_and_sealing() {
    let (mut rng, key) = (seeded(10), Key::from_bytes([7; 32]));
    for _ in 0..500 {
        let dungeon = random::dungeon(&mut rng);
        let xml = dungeon.to_xml().unwrap();
        roxmltree::Document::parse(&xml).expect(&xml);
        let again = load(&xml);
        assert!(again == dungeon && again.to_xml().unwrap() == xml, "{xml}");
        assert_eq!(
            Loader::new().key(&key).load_bytes(key.seal(&xml).unwrap(), "").unwrap(),
            dungeon
        );
    }
}

#[test]
fn plain_rows_keep_where_the_walls_are() {
    let mut rng = seeded(11);
    for dungeon in (0..100).map(|_| random::dungeon(&mut rng)) {
        let rows = load(dungeon.to_rows().unwrap());
        let is_wall = |dungeon: &Dungeon| -> Vec<bool> {
            dungeon
                .area()
                .cells()
                .map(|cell| dungeon.tiles()[usize::from(dungeon.get(cell).number())].is_wall())
                .collect()
        };
        assert_eq!((rows.area().width, is_wall(&rows)), (dungeon.area().width, is_wall(&dungeon)));
    }
}

#[test]
fn the_stored_files_of_version_1_open_whole() {
    let path = |name: &str| in_crate("tests/stored").join(name);
    let dungeon = Dungeon::load(path("dungeon-1.xml")).unwrap();
    assert_eq!(
        dungeon.to_xml().unwrap(),
        fs::read_to_string(path("dungeon-1.xml")).unwrap().replace("\r\n", "\n")
    );
    assert_eq!(
        (dungeon.area(), dungeon.tile_size()),
        (Area::new([-2, 3], [6, 2]), Vec2::new(16.0, 8.0))
    );
    let forms = dungeon.tiles()[3..].iter().map(|tile| (tile.form.clone(), tile.blocks));
    let pillar = Form::Shapes(vec![Circle::new([8.0, 4.0], 3.0).into()]);
    let expected = [
        (Form::Full, Mask::from_bits(0b101)),
        (Form::Half(Corner::MaxXMinY), Mask::ALL),
        (Form::OneWay(Side::MinY), Mask::ALL),
        (pillar, Mask::ALL),
    ];
    assert!(forms.eq(expected));
    assert_eq!(
        (dungeon.get([-1, 4]), dungeon.outside()),
        (dungeon.find_tile("water").unwrap(), Dungeon::FLOOR)
    );
    assert_eq!(dungeon.properties["odd"], "a\u{1}\n<b> _x0001_");
    assert_eq!(dungeon.find_object("start").unwrap().position(), Vec2::new(-8.0, 28.0));
    assert_eq!(dungeon.find_object("all").unwrap().shapes.len(), 11);

    let sealed = Loader::new()
        .key(&Key::load(path("key-1.txt")).unwrap())
        .load(path("dungeon-1.kseal"))
        .unwrap();
    assert!(sealed == dungeon && sealed.format() == Some(Format::Sealed));
    let exported = Dungeon::load(path("exported-1.tmx")).unwrap();
    assert!(exported == dungeon && exported.warnings().is_empty());
    let chunks = Dungeon::load(path("chunks-1.xml")).unwrap();
    assert_eq!(chunks.chunks(), [Chunk::new(-3, 100_000)]);
    assert_eq!(
        [0, 1, 2].map(|x| chunks.get([x - 48, 1_600_001])),
        [Dungeon::WALL, Dungeon::FLOOR, Dungeon::CORRIDOR]
    );
}

#[test]
fn what_is_unknown_survives_wherever_it_stands() {
    for name in ["dungeon-1.xml", "chunks-1.xml"] {
        let plain = fs::read_to_string(in_crate("tests/stored").join(name)).unwrap();
        let document = roxmltree::Document::parse(&plain).unwrap();
        for element in document.descendants().filter(|node| node.is_element()) {
            let (range, name) = (element.range(), element.tag_name().name());
            let unknown =
                "<g:note by='me &amp; you'> so <b>far</b><![CDATA[<]]><!-- kept -->\n</g:note>";
            let (start, rest) = plain[range.clone()].split_at(1 + name.len());
            let rest = match rest.strip_suffix("/>") {
                Some(attributes) => format!("{attributes}>{unknown}</{name}>"),
                None => rest.replacen('>', &format!(">{unknown}"), 1),
            };
            let mut text = plain.clone();
            text.replace_range(
                range,
                &format!("{start} xmlns:g=\"urn:game\" g:mood=\"&lt;&#10;&quot;\"{rest}"),
            );

            let mut dungeon = load(&text);
            dungeon.set_chunk(dungeon.chunks()[0], &[Dungeon::FLOOR; 256]).unwrap();
            let saved = dungeon.to_xml().unwrap();
            let again = roxmltree::Document::parse(&saved).expect(&saved);
            let note = again
                .descendants()
                .find(|node| node.has_tag_name(("urn:game", "note")))
                .expect(&saved);
            let owner = note.parent_element().unwrap();
            assert_eq!((&saved[note.range()], owner.tag_name().name()), (unknown, name));
            assert_eq!(owner.attribute(("urn:game", "mood")), Some("<\n\""));
            assert_eq!(load(&saved), dungeon);
        }
    }
    let extras =
        load("<dungeon version='1' music='cave'><grid><row>.</row></grid><fog/></dungeon>").extras;
    assert!(extras.attributes().eq([("music", "cave")]) && extras.elements().eq(["<fog/>"]));
}

#[test]
fn a_chunked_map_saves_only_its_chunks_even_those_of_solid_rock() {
    let mut edits = Dungeon::chunked([16.0; 2]).unwrap();
    edits.set([i32::MIN, i32::MAX], Dungeon::FLOOR).unwrap();
    edits.set([i32::MAX, i32::MIN], Dungeon::WALL).unwrap();
    let xml = edits.to_xml().unwrap();
    assert!(xml.len() < 1500 && load(&xml) == edits && load(&xml).chunks().len() == 2, "{xml}");
    assert_eq!(edits.to_rows().unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(edits.check().unwrap(), []);
}

#[test]
fn a_box_that_was_transformed_twice_keeps_its_corners() {
    let obb = Obb::new([1.0, 2.0], [3.0, 4.0], 0.3).placed(Pose::new([100.0, 0.0], 0.7));
    let mut dungeon = load(".");
    dungeon.objects.push(Object::new(Role::Trigger, "", obb));
    let corners: Vec<Vec2> = match &load(dungeon.to_xml().unwrap()).objects[0].shapes[0] {
        Shape::Polygon(polygon) => polygon.points().collect(),
        other => panic!("{other:?}"),
    };
    assert_eq!(corners, obb.corners());
}

#[test]
fn a_save_that_fails_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut dungeon) = (folder.path().join("MAP.XML"), load("#.+"));
    dungeon.save(&path).unwrap();
    let before = fs::read(&path).unwrap();

    let full_disk = files::write(&path, |out| {
        out.write_all(&[0; 100_000]).and(Err(io::ErrorKind::StorageFull.into()))
    });
    assert_eq!(full_disk.unwrap_err().kind(), ErrorKind::Io(io::ErrorKind::StorageFull));
    dungeon.objects.push(Object::new(Role::Spawn, "lost", Point::new([f32::NAN, 0.0])));
    assert!(
        dungeon.save(&path).unwrap_err().to_string().contains("MAP.XML: object 0 (\"lost\"): ")
    );
    dungeon.objects[0] = Object::new(
        Role::Wall(kasuri::tiles::Tile::from_number(9)),
        "",
        Aabb::new([0.0; 2], [1.0; 2]),
    );
    assert!(dungeon.save(&path).is_err() && dungeon.to_tile_map().is_err());
    assert_eq!(
        load("#").save(folder.path().join("map.KSEAL")).unwrap_err().kind(),
        ErrorKind::NeedsKey
    );
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (before, 1));

    let missing = folder.path().join("missing/map.xml");
    assert_eq!(load("#").save(&missing).unwrap_err().file(), Some(missing.as_path()));
    load("#.+").save(folder.path().join("ROWS.TXT")).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("ROWS.TXT")).unwrap(), "#.+\n");
}

#[test]
fn extras_stay_with_their_shape_and_never_spoil_a_file() {
    let shapes =
        "<circle center='0 0' radius='1' key='A'/><circle center='0 0' radius='2' key='B'/>";
    let mut dungeon = load(crate::document(&format!(
        "<grid><row>.</row></grid><object tile='door'>{shapes}</object>"
    )));
    dungeon.objects[0].shapes.remove(0);
    assert!(dungeon.to_xml().unwrap().contains(r#"radius="2" key="B"/>"#));
    dungeon.objects[0].role = Role::Wall(Dungeon::WALL);
    assert!(dungeon.to_xml().unwrap_err().to_string().contains("\"tile\""));

    let attributes: String = (0..999).map(|index| format!(" a{index}=''")).collect();
    let crowded =
        load(format!("<dungeon version='1'{attributes}><grid><row>.</row></grid></dungeon>"));
    assert_eq!(crowded.to_xml().unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
#[cfg(unix)]
fn a_save_follows_links_and_keeps_permissions() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [first, second, map, circle] =
        ["first", "second", "map", "circle"].map(|name| folder.path().join(name));
    symlink("second", &first).and(symlink("map", &second)).and(symlink("circle", &circle)).unwrap();
    load("#").save(&first).unwrap();
    fs::set_permissions(&map, Permissions::from_mode(0o664)).unwrap();
    load("#.").save(&first).unwrap();
    assert!(first.is_symlink() && second.is_symlink());
    assert_eq!(Dungeon::load(&map).unwrap(), load("#."));
    assert_eq!(map.metadata().unwrap().permissions().mode() & 0o777, 0o664);
    assert!(load("#").save(&circle).unwrap_err().to_string().ends_with("form a loop"));
}

#[test]
fn a_new_file_does_not_replace_one_that_appears_during_the_writing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map");
    let error =
        files::write_new(&path, |out| fs::write(&path, "first").and(out.write_all(b"second")));
    assert_eq!(error.unwrap_err().kind(), ErrorKind::Io(io::ErrorKind::AlreadyExists));
    assert_eq!(
        (fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
        (b"first".into(), 1)
    );
}

#[test]
fn attributes_escape_markup_and_white_space_but_not_apostrophes() {
    let mut dungeon = load("#");
    dungeon.properties.insert("it's".into(), "'&apos;' <\"\t\n\r>".into());
    let xml = dungeon.to_xml().unwrap();
    let property = r#"name="it's" value="'&amp;apos;' &lt;&quot;&#9;&#10;&#13;&gt;""#;
    assert!(xml.contains(property), "{xml}");
    assert_eq!(load(&xml), dungeon);
}
