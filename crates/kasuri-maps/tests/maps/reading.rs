//! Files as people save them, and as they get them wrong.

use kasuri_maps::{Dungeon, ErrorKind, Loader, limits};
use rand::Rng;

use crate::random::{self, seeded};
use crate::{document, grid, load, refusal};

const CLEAN: &str = r#"<dungeon version="1">
<tile symbol="■" name="岩" form="full"/>
<grid>
<row>#■■#</row>
<row>#.+#</row>
</grid>
<spawn name="勇者" at="24 24"/>
</dungeon>"#;

fn in_any_unicode(text: &str) -> Vec<Vec<u8>> {
    let lines = ["\n", "\r\n", "\r"].map(|end| text.replace('\n', end));
    let texts = lines.into_iter().flat_map(|text| [format!("\u{feff}{text}"), text]);
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    texts
        .flat_map(|text| {
            [utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes), text.into()]
        })
        .collect()
}

#[test]
fn xml_reads_the_same_however_it_is_saved() {
    let declared = |encoding: &str| format!("<?xml version='1.0' encoding='{encoding}'?>\n{CLEAN}");
    let tile = CLEAN.lines().nth(1).unwrap();
    let texts = [
        format!("\n\n  {}\n\n\t\n", declared("utf-8")),
        declared("UTF-16"),
        format!("<!DOCTYPE dungeon SYSTEM 'dungeon.dtd'>{CLEAN}<?done?>"),
        CLEAN.replace('\n', " <!-- <row>?</row> -->\n\t\t"),
        CLEAN.replace('\n', ""),
        CLEAN.replace("<row>", "<row>\n\u{3000} ").replace("</row>", "\t\n</row >"),
        CLEAN.replace("#■■#", "#&#x25A0;<!-- -->■<![CDATA[#]]>"),
        CLEAN.replace('"', "'").replace("24 24", " 24.0, 2.4e1 "),
        CLEAN.replace(tile, "").replace("</dungeon>", &format!("{tile}</dungeon>")),
    ];
    let legacy = [
        (encoding_rs::SHIFT_JIS, "Shift_JIS"),
        (encoding_rs::SHIFT_JIS, "CP932"),
        (encoding_rs::EUC_JP, "euc-jp"),
    ];
    let legacy = legacy.map(|(encoding, label)| encoding.encode(&declared(label)).0.into_owned());
    let clean = load(CLEAN);
    assert_eq!(clean.to_symbols().unwrap() + &clean.to_rows().unwrap(), "#■■#\n#.+#\n####\n#.+#\n");
    for bytes in texts.iter().flat_map(|text| in_any_unicode(text)).chain(legacy) {
        assert_eq!(load(&bytes), clean, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn plain_rows_read_the_same_however_they_are_saved() {
    for text in ["####\n#.+#", "####\n#.+#\n", "\n \n\t#### \n  #.+#\t\n\n\n"] {
        for bytes in in_any_unicode(text) {
            assert_eq!(load(bytes), load(document(&grid(&["####", "#.+#"]))));
        }
    }
}

#[test]
fn an_error_has_its_line_and_column() {
    let with = |element: &str| document(&format!("{element}{}", grid(&["."])));
    let chunk = |rows: usize| {
        format!("<chunk x='0' y='0'>{}</chunk>", "<row>################</row>".repeat(rows))
    };
    let cases = [
        ("###\n#?#".into(), (2, 2), "the symbol '?' (U+003F) is unknown"),
        ("###\n# #".into(), (2, 2), "' ' is not a tile"),
        ("\n ###\n ##\n".into(), (3, 4), "too short: it has 2 cells, but the first has 3"),
        ("###\n####".into(), (2, 4), "too long: the first has 3 cells"),
        ("###\n\n###".into(), (2, 1), "this row is empty"),
        (CLEAN.replace("■■#<", "■□#<"), (4, 8), "'□' (U+25A1)"),
        (CLEAN.replace("#.+#", "#.+"), (5, 9), "too short"),
        (CLEAN.replace("#.+#", "#.+##"), (5, 10), "too long"),
        (CLEAN.replace("#.+#", ""), (5, 1), "this row is empty"),
        (CLEAN.replace("#.+#", "#&x;"), (5, 7), "the entity \"x\" is unknown"),
        (CLEAN.replace("</grid>", "</gird>"), (6, 1), "`</grid>`"),
        (CLEAN.replace("</dungeon>", ""), (8, 1), "the file ends"),
        (CLEAN.replace("<grid>", "<grid>\n ####"), (4, 2), "the text \"####\" is outside"),
        (CLEAN.replace(" version=\"1\"", ""), (1, 1), "needs the attribute version"),
        (CLEAN.replace("\"1\"", "\"1\" tile-size=\"-2\""), (1, 1), "tile width is -2"),
        (CLEAN.replace("24 24", "24"), (7, 1), "at of <spawn> is \"24\", but must be two numbers"),
        (CLEAN.replace("24 24", "NaN 0"), (7, 1), "NaN"),
        (CLEAN.replace("24 24", "2e9 0"), (7, 1), "beyond the limit"),
        (CLEAN.replace(" at=", " att="), (7, 1), "<spawn> needs a position"),
        (CLEAN.replace("勇者", "\u{1}"), (7, 14), "control character"),
        (format!("{CLEAN}\n<dungeon/>"), (9, 1), "only one outermost element"),
        ("<svg/>".into(), (1, 1), "<svg> is not a map"),
        (document(""), (1, 1), "needs a <grid>"),
        (document("<grid/>"), (2, 1), "has no cells"),
        (document("<grid x='2147483647'><row>..</row></grid>"), (2, 1), "goes past 2^31"),
        (document(&format!("<chunks>\n{}</chunks>", chunk(15))), (3, 1), "has 15 rows"),
        (
            document(&format!("<chunks>{}\n{}</chunks>", chunk(16), chunk(16))),
            (3, 1),
            "given twice",
        ),
        (with("<grid><row>.</row></grid>\n"), (3, 1), "only one <grid>"),
        (with("<tile symbol='#' form='full'/>"), (2, 1), "'#' is built in"),
        (with("<tile symbol='ab' form='full'/>"), (2, 1), "must be one character"),
        (with("<tile symbol='a'/>"), (2, 1), "needs shapes, or the attribute form"),
        (with("<tile symbol='a' form='full' blocks='32'/>"), (2, 1), "layers from 0 to 31"),
        (with("<wall><circle center='0 0' radius='-1'/></wall>"), (2, 7), "radius is -1"),
        (with("<wall><polygon points='0 0, 1 1, 1 0, 0 1'/></wall>"), (2, 7), "crosses"),
        (with("<x a='&#1;'/>"), (2, 1), "control character"),
        (with("<x>&#1;</x>"), (2, 4), "control character"),
        (with("<x a='<'/>"), (2, 1), "write &lt;"),
        (with("<x>]]></x>"), (2, 4), "]]&gt;"),
        (with("<trigger cell='1 1'><point at='0 0'/></trigger>"), (2, 1), "only one of them"),
        (with("<wall tile='?' at='0 0'/>"), (2, 1), "the symbol of a tile"),
        (with("<room x='1' x='2'/>"), (2, 1), "duplicated attribute"),
        (with("<property name='a'/>\n<property name='a'/>"), (3, 1), "\"a\" is given twice"),
    ];
    for (text, place, words) in cases {
        for bytes in in_any_unicode(&text) {
            let error = refusal(bytes);
            assert!(
                error.place() == Some(place) && error.to_string().contains(words),
                "{text} gave {error}"
            );
        }
    }
    let undeclared = refusal(encoding_rs::SHIFT_JIS.encode(CLEAN).0);
    assert!(
        undeclared.to_string().starts_with("line 2, column 15: the text is not UTF-8"),
        "{undeclared}"
    );
    assert_eq!(
        Loader::new().load_bytes(" \n", "a.txt").unwrap_err().to_string(),
        "a.txt: it is empty"
    );
}

#[test]
fn a_known_element_under_the_wrong_parent_is_kept_with_a_warning() {
    let dungeon = load(document(
        &(grid(&["."]) + "\n<room x='0' y='0' width='1' height='1'><spawn cell='0 0'/></room>"),
    ));
    assert_eq!(
        dungeon.warnings(),
        ["line 5, column 40: <spawn> means nothing in <room>, and is only kept"]
    );
    assert!(
        dungeon.objects.is_empty() && dungeon.to_xml().unwrap().contains("<spawn cell='0 0'/>")
    );
}

#[test]
fn a_misspelt_name_is_kept_with_a_warning() {
    let dungeon = load(
        "<dungeon version='1' tile_size='8'><grid><row>.</row></grid>
         <tile symbol='~' form='full' block='0' game='x'/><triger/><Wall/><hall/></dungeon>",
    );
    let mut warnings = dungeon.warnings().to_vec();
    warnings.sort();
    assert_eq!(
        warnings,
        [
            "line 1, column 1: the attribute tile_size is only kept; is tile-size meant?",
            "line 2, column 10: the attribute block is only kept; is blocks meant?",
            "line 2, column 59: <triger> is only kept; is <trigger> meant?",
            "line 2, column 68: <Wall> is only kept; is <wall> meant?",
        ]
    );
    assert_eq!(dungeon.extras.elements().count(), 3);
    let many = load(document(&(grid(&["."]) + &"<triger/>".repeat(50))));
    assert_eq!(many.warnings()[20..], ["there are more warnings"]);
}

#[test]
fn the_manuals_example_loads() {
    let manual = std::fs::read_to_string(crate::in_crate("../../docs/dungeon-files.md")).unwrap();
    let dungeon = load(manual.split("```xml").nth(1).unwrap().split("```").next().unwrap());
    assert!(
        dungeon.find_object("exit").unwrap().properties["to"] == "level-2"
            && dungeon.check().unwrap().is_empty()
    );
}

#[test]
fn a_newer_version_is_refused_by_its_number() {
    for version in ["3", "2.1", "10", "99999999999999999999"] {
        let error =
            refusal(format!("<dungeon version='{version}' tile-size='huge'><hexes/></dungeon>"));
        assert!(
            error.kind() == ErrorKind::NewerVersion
                && error.to_string().contains(&format!("version {version} "))
        );
    }
}

#[test]
fn declared_entities_are_not_expanded() {
    for entity in ["'lol'", "SYSTEM 'secret.txt'"] {
        let error = refusal(format!(
            "<!DOCTYPE dungeon [<!ENTITY a {entity}>]>{}",
            CLEAN.replace("勇者", "&a;")
        ));
        assert!(error.to_string().contains("declared entities"), "{error}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let nested =
        |depth: usize| document(&(grid(&["."]) + &"<a>".repeat(depth) + &"</a>".repeat(depth)));
    assert_eq!(load(nested(limits::MAX_NESTING - 1)).extras.elements().count(), 1);
    let wide = ".".repeat(limits::MAX_SIDE as usize);
    let attributes: String = (0..1001).map(|index| format!(" a{index}=''")).collect();
    let texts = [
        nested(limits::MAX_NESTING),
        nested(200_000),
        format!("{wide}."),
        format!("{wide}{}", "\n.".repeat(256)),
        document(&format!("<grid><row>{wide}</row>{}</grid>", "<row/>".repeat(256))),
        document(&format!("<a{attributes}/>")),
    ];
    assert_eq!(texts.map(|text| refusal(text).kind()), [ErrorKind::TooLarge; 6]);

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::MAX_FILE_BYTES + 1).unwrap();
    assert_eq!(Dungeon::load(file.path()).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_damaged_file_is_refused_in_one_line_or_can_be_saved_again() {
    let (mut rng, mut loaded) = (seeded(30), 0);
    for _ in 0..100 {
        let xml = random::dungeon(&mut rng).to_xml().unwrap().into_bytes();
        for _ in 0..30 {
            let (mut bytes, [from, to]) =
                (xml.clone(), [(); 2].map(|()| rng.random_range(0..xml.len())));
            match rng.random_range(0..3) {
                0 => bytes[to] = xml[from],
                1 => _ = bytes.drain(to..(to + from % 40).min(xml.len())),
                _ => _ = bytes.splice(to..to, xml[from..].iter().copied().take(to % 40)),
            }
            match Dungeon::from_bytes(&bytes) {
                Ok(dungeon) => {
                    assert_eq!(
                        load(dungeon.to_xml().unwrap()),
                        dungeon,
                        "{}",
                        String::from_utf8_lossy(&bytes)
                    );
                    loaded += usize::from(dungeon.check().is_ok());
                }
                Err(error) => assert!(!error.to_string().contains(char::is_control), "{error}"),
            }
        }
    }
    assert!(loaded > 200, "only {loaded}");
}
