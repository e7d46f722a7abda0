//! XML comments survive a load and a save.

use std::fs;

use kasuri::{Circle, Point};
use kasuri_maps::Dungeon;

use crate::{document, in_crate, load};

const COMMENTED: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- Title,
     over two lines: <b> &amp; ]]> -->
<dungeon version="1" tile-size="16">
  <!-- above a property -->
  <property name="music" value="drip"/> <!-- beside a property -->
  <!-- above a tile -->
  <tile symbol="~" form="full">
    <!-- in a tile -->
  </tile> <!-- beside a tile -->
  <!-- above the grid -->
  <grid>
    <!-- north -->
    <row>#~#</row> <!-- one --> <!-- two -->
    <!---->
    <row><!-- west -->#.<!-- in a row -->#<!-- east --></row>
    <!-- south -->
  </grid>
  <!-- above the hero -->
  <spawn name="hero" cell="1 1"/> <!-- beside the hero -->
  <trigger name="trap">
    <!-- small -->
    <circle center="0 0" radius="1"/>
    <circle center="0 0" radius="2"/> <!-- large -->
  </trigger>
  <!-- above the fog -->
  <fog> <!-- in the fog --> </fog> <!-- beside the fog -->
  <!-- last -->
</dungeon> <!-- beside the root -->
<!-- the end -->
"#;

/// Saves a dungeon, and checks that the XML is well-formed and does not change when it is saved again.
#[track_caller]
fn saved(dungeon: &Dungeon) -> String {
    let xml = dungeon.to_xml().unwrap();
    roxmltree::Document::parse(&xml).expect(&xml);
    assert_eq!(load(&xml).to_xml().unwrap(), xml);
    xml
}

/// The text of each comment, in sorted order, with the name of the element that holds it.
fn comments_in(xml: &str) -> Vec<(String, String)> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let comments = document.descendants().filter(|node| node.is_comment());
    let mut all: Vec<_> = comments
        .map(|node| (node.text().unwrap().into(), node.parent().unwrap().tag_name().name().into()))
        .collect();
    all.sort();
    all
}

#[test]
fn comments_are_saved_where_they_stood() {
    assert_eq!(saved(&load(COMMENTED)), COMMENTED);
    assert_eq!(saved(&load(COMMENTED.replace('\n', "\r\n"))), COMMENTED);
    assert!(
        load(COMMENTED).objects[0].extras.comments().eq([" above the hero ", " beside the hero "])
    );
    assert!(load(COMMENTED).extras.elements().eq(["<fog> <!-- in the fog --> </fog>"]));
}

#[test]
fn a_comment_survives_beside_any_tag_and_does_not_change_the_dungeon() {
    let unordered = document("<own a='1'><b/></own><wall><property name='z'>a<own/>b</property><point at='1 1'/></wall>
        <grid><own/><row>.<own/><![CDATA[.]]></row></grid><tile symbol='a' form='full'></tile><property name='a'></property>");
    let stored = ["dungeon-1.xml", "chunks-1.xml"]
        .map(|name| fs::read_to_string(in_crate("tests/stored").join(name)).unwrap());
    for plain in stored.into_iter().chain([unordered]) {
        let ends = plain.match_indices('>').map(|(index, _)| index + 1);
        let starts = plain.match_indices('<').map(|(index, _)| index).skip(1);
        let mut offsets: Vec<usize> = ends.chain(starts).collect();
        offsets.sort_unstable();
        let mut everywhere = plain.clone();
        for &offset in offsets.iter().rev() {
            let (mut once, comment) = (plain.clone(), format!("<!-- {offset} -->"));
            once.insert_str(offset, &comment);
            everywhere.insert_str(offset, &comment);
            for text in [&once, &everywhere] {
                let dungeon = load(text);
                assert_eq!(comments_in(&saved(&dungeon)), comments_in(text), "{text}");
                // An unknown element is compared as it is written.
                assert!(dungeon == load(&plain) || plain.contains("<own"), "{text}");
            }
        }
    }
}

#[test]
fn comments_and_unknown_xml_survive_a_trip_through_tmx() {
    let unknown = document(
        "<chunks own='1'><!-- far --><chunk x='-1' y='2' own='2'>ROWS</chunk></chunks>
        <room x='0' y='0' width='1' height='1' class='own'><!-- hall --><circle/></room>
        <object tile='own'><!-- loot --><property name='a' value='b' own='3'/></object>",
    )
    .replace("ROWS", &"<row>#######.<!-- _x0041_ -->########</row>".repeat(16));
    for dungeon in [load(COMMENTED), load(unknown)] {
        let tmx = dungeon.to_tmx().unwrap();
        assert_eq!(saved(&load(&tmx)), saved(&dungeon));

        let edited = load(tmx.replace("<layer ", "<!-- by hand --><layer "));
        assert_eq!(saved(&load(edited.to_tmx().unwrap())), saved(&edited));
        assert!(edited == dungeon && edited.extras.comments().any(|text| text == " by hand "));
    }
}

#[test]
fn comments_follow_their_element_when_the_dungeon_is_edited() {
    let mut dungeon = load(COMMENTED);
    dungeon.set([0, 0], Dungeon::FLOOR).unwrap();
    dungeon.properties.extend([("a".into(), "1".into()), ("music".into(), "wind".into())]);
    dungeon.objects[0].shapes[0] = Point::new([1.0, 2.0]).into();
    dungeon.objects[1].shapes.reverse();
    dungeon.objects.reverse();
    let xml = saved(&dungeon);
    assert_eq!(comments_in(&xml), comments_in(COMMENTED));
    for expected in [
        "<!-- north -->\n    <row>.~#</row> <!-- one -->",
        "<!-- above a property -->\n  <property name=\"music\" value=\"wind\"/> <!-- beside",
        "</trigger>\n  <!-- above the hero -->\n  <spawn name=\"hero\" at=\"1 2\"/> <!-- beside",
        "radius=\"2\"/> <!-- large -->\n    <!-- small -->\n    <circle",
    ] {
        assert!(xml.contains(expected), "{expected} is not in {xml}");
    }
    dungeon.objects.pop();
    assert!(!saved(&dungeon).contains("hero"));
}

#[test]
fn a_shape_keeps_its_comments_when_it_is_edited_but_not_when_it_is_removed() {
    let mut dungeon = load(COMMENTED);
    dungeon.objects[1].shapes[0] = Circle::new([5.0, 5.0], 1.0).into();
    assert!(saved(&dungeon).contains("<!-- small -->\n    <circle center=\"5 5\""));
    dungeon.objects[1].shapes.remove(0);
    let xml = saved(&dungeon);
    assert!(!xml.contains("small") && xml.contains("radius=\"2\"/> <!-- large -->"));
}

#[test]
fn unusual_comments_are_saved_as_well_formed_xml() {
    let grid = "<grid><row>.</row></grid>";
    for (text, expected) in [
        (document(&format!("<!-- a -- b --->{grid}")), vec![" a - - b - "]),
        (format!("<!DOCTYPE dungeon [<!--declared-->]>{}", document(grid)), vec!["declared"]),
        (
            document(&format!(
                "{grid}<property name='a'><![CDATA[<!--text-->]]></property><?a <!--b-->?>"
            )),
            vec![],
        ),
    ] {
        let comments = comments_in(&saved(&load(text)));
        assert!(comments.iter().map(|(text, _)| text).eq(&expected), "{comments:?}");
    }
}
