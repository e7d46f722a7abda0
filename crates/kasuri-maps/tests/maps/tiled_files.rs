//! The ways in which Tiled writes one map, and what is refused.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use kasuri::tiles::Chunk;
use kasuri_maps::{Dungeon, ErrorKind, Format, Role};
use rand::Rng;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::random::seeded;
use crate::{import, layer, load, refusal, tmx};

const GIDS: [u32; 16] = [1, 0, 0, 0, 0, 0x8000_0002, 0, 0, 0, 0, 300, 0xf000_0000, 0, 0, 0, 1];
const DIAGONAL: &str = "#...\n.#..\n..#.\n...#\n";

fn packed(gids: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let (mut zlib, mut gzip) = (
        ZlibEncoder::new(Vec::new(), Compression::fast()),
        GzEncoder::new(Vec::new(), Compression::fast()),
    );
    BASE64.encode(match compression {
        "zlib" => zlib.write_all(&bytes).and(zlib.finish()).unwrap(),
        "gzip" => gzip.write_all(&bytes).and(gzip.finish()).unwrap(),
        "zstd" => compress_to_vec(&bytes[..], CompressionLevel::Fastest),
        _ => bytes,
    })
}

fn with_data(data: &str) -> String {
    tmx(&format!("<layer name='collision' width='4' height='4'>{data}</layer>"))
}

fn json_with(members: &str) -> String {
    format!(
        r#"{{"width":4,"height":4,"tilewidth":16,"tileheight":16,"layers":[{{"name":"collision","width":4,"height":4,{members}}}]}}"#
    )
}

#[test]
fn every_encoding_of_a_layer_gives_the_same_cells() {
    let tiles: String = GIDS
        .iter()
        .map(|&gid| if gid == 0 { "<tile/>".into() } else { format!("<tile gid='{gid}'/>") })
        .collect();
    let mut texts = vec![
        tmx(&layer("name='collision'", &GIDS)),
        format!(
            "\u{feff}<?xml version='1.0'?>\r\n<!DOCTYPE map SYSTEM 'map.dtd'>\r\n{}",
            with_data(&format!("<data>{tiles}</data>"))
        ),
        tmx(&layer("name='collision'", &GIDS)).replace(",", ",&#13;\n"),
        json_with(&format!(r#""data":{GIDS:?}"#).replace(", ", ",\r\n\t")),
        json_with(&format!(r#""data":{:?}"#, GIDS.map(u32::cast_signed))),
        json_with(&format!(r#""data":{:?}"#, GIDS.map(f64::from))).replace(":4,", ":4.0,"),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let text = packed(&GIDS, compression);
        texts.push(with_data(&format!(
            "<data encoding='base64' compression='{compression}'>\n  {}\n  {}\n</data>",
            &text[..8],
            &text[8..]
        )));
        texts.push(json_with(&format!(
            r#""data":"{}","encoding":"base64","compression":"{compression}""#,
            text.replace('/', "\\/")
        )));
    }
    texts.iter().for_each(|text| assert_eq!(load(text).to_rows().unwrap(), DIAGONAL, "{text}"));
}

#[test]
fn an_infinite_map_becomes_chunks() {
    let text = packed(&[1, 0, 0, 1], "zlib");
    let xml = with_data(&format!(
        "<data encoding='base64' compression='zlib'><chunk x='-1' y='-1' width='2' height='2'>{text}</chunk></data>"
    ));
    let json = json_with(r#""chunks":[{"x":-1,"y":-1,"width":2,"height":2,"data":[1,0,0,1]}]"#);
    for dungeon in
        [xml.replace("<map", "<map infinite='1'"), json.replacen('{', r#"{"infinite":true,"#, 1)]
            .map(load)
    {
        assert_eq!(dungeon.chunks(), [Chunk::new(-1, -1), Chunk::new(0, 0)]);
        assert_eq!(
            [[-1, -1], [0, -1], [0, 0]].map(|cell| dungeon.get(cell)),
            [Dungeon::WALL, Dungeon::FLOOR, Dungeon::WALL]
        );
    }
}

const RICH_XML: &str = "<properties><property name='story'>two\nlines</property></properties>
<tileset firstgid='9' tilewidth='16' tileheight='16' objectalignment='top'><tileoffset x='1' y='2'/>
  <tile id='1' type='npc'><image width='8' height='4'/><properties><property name='stats' type='class'>
    <properties><property name='speed' type='float' value='1.5'/></properties></property></properties>
    <objectgroup><object x='1' width='2' height='4'><ellipse/></object></objectgroup></tile></tileset>
<tileset firstgid='1' source='gone.tsx'/><imagelayer name='sky'><image source='gone.png'/></imagelayer>
<group offsetx='5'><objectgroup name='actors'>
  <object id='1' name='Ann' gid='10' x='20' y='30'><properties><property name='friend' type='object' value='2'/></properties></object>
  <object id='2' type='Spawn' x='1' y='2'><point/></object>
  <object id='3' type='trigger' rotation='10'><polygon points='0,0 5,0 0,5'/></object>
  <object id='4' width='9' height='9'><text>a &lt; b</text></object>
</objectgroup></group>";

const RICH_JSON: &str = r#"{"width":4,"height":4,"tilewidth":16,"tileheight":16,"orientation":"orthogonal","type":"map",
"properties":[{"name":"story","type":"string","value":"two\nlines"}],
"tilesets":[{"firstgid":9,"tilewidth":16,"tileheight":16,"objectalignment":"top","tileoffset":{"x":1,"y":2},
  "tiles":[{"id":1,"type":"npc","imagewidth":8,"imageheight":4,"properties":[{"name":"stats","type":"class","value":{"speed":1.5}}],
    "objectgroup":{"objects":[{"x":1,"width":2,"height":4,"ellipse":true}]}}]},{"firstgid":1,"source":"gone.tsx"}],
"layers":[{"type":"imagelayer","name":"sky"},{"type":"group","offsetx":5,"layers":[{"type":"objectgroup","name":"actors","objects":[
  {"id":1,"name":"Ann","type":"","gid":10,"x":20,"y":30,"properties":{"friend":2}},
  {"id":2,"class":"Spawn","x":1,"y":2,"point":true},
  {"id":3,"type":"trigger","rotation":10,"polygon":[{"x":0,"y":0},{"x":5,"y":0},{"x":0,"y":5}]},
  {"id":4,"width":9,"height":9,"ellipse":false,"text":{"text":"a < b"}}]}]}]}"#;

#[test]
fn objects_arrive_with_their_names_and_properties_from_xml_and_json_alike() {
    let [xml, json] =
        [&tmx(RICH_XML)[..], RICH_JSON].map(|text| import(text, &["tile-shapes"], &[]).unwrap());
    assert!(xml == json, "{}{}", xml.to_xml().unwrap(), json.to_xml().unwrap());
    assert_eq!(
        (xml.format(), json.format(), xml.warnings()),
        (Some(Format::Tmx), Some(Format::TiledJson), &[][..])
    );
    assert!(xml.objects.iter().map(|object| object.role).eq([
        Role::Wall(Dungeon::WALL),
        Role::Spawn,
        Role::Trigger,
        Role::Other
    ]));
    let ann = xml.find_object("Ann").unwrap();
    assert_eq!(
        [
            &ann.id,
            &ann.class,
            &ann.group,
            &ann.properties["friend"],
            &ann.properties["stats.speed"]
        ],
        ["1", "npc", "actors", "2", "1.5"]
    );
    assert_eq!(ann.position().to_array(), [24.0, 34.0]);
    assert_eq!(
        [&xml.properties["story"], &xml.objects[3].properties["text"]],
        ["two\nlines", "a < b"]
    );
}

#[test]
fn an_error_has_its_position() {
    let base64 = |compression: &str, text: &str| {
        with_data(&format!("<data encoding='base64' compression='{compression}'>{text}</data>"))
    };
    let cases = [
        (
            tmx("").replace("orthogonal", "staggered"),
            "line 1, column 1: the map is \"staggered\", but only orthogonal",
        ),
        (RICH_JSON.replace("orthogonal", "hexagonal"), "the map is \"hexagonal\""),
        (tmx("").replace("tilewidth='16'", "tilewidth='0'"), "tilewidth of <map> is \"0\""),
        (
            with_data("<data encoding='csv'>1,2,3</data>"),
            "layer \"collision\": its data has 3 tiles for the 4×4 cells",
        ),
        (
            with_data("<data encoding='csv'>1,x</data>"),
            "cell (1, 0): \"x\" is not the number of a tile",
        ),
        (with_data("<data encoding='csv'/>"), "its data has 0 tiles"),
        (with_data("<data><chunk x='2147483647' y='0' width='2' height='2'/></data>"), "past 2^31"),
        (with_data("<data encoding='hex'>1</data>"), "must be base64 or csv"),
        (base64("", "!"), "not valid base64"),
        (base64("zlib", &packed(&GIDS, "gzip")), "not valid zlib"),
        (base64("gzip", &packed(&GIDS, "gzip")[..24]), "not valid gzip"),
        (base64("lzma", "AAAA"), "the compression \"lzma\""),
        (base64("zstd", &packed(&vec![0; 1 << 20], "zstd")), "too many tiles"),
        (
            tmx("<objectgroup>\n <object x='left'/></objectgroup>"),
            "line 2, column 2: x of <object> is \"left\"",
        ),
        (
            RICH_JSON.replace("\"x\":20", "\"x\":\"far\""),
            "line 7, column 3: \"x\" of the object is \"far\", but must be a number",
        ),
        (RICH_JSON.replace("\"x\":20", "\"x\":[20]"), "\"x\" of the object is \"[…]\""),
        (
            RICH_JSON.replacen("\"tileheight\":16,", "", 1),
            "line 1, column 1: the map needs \"tileheight\": a number above 0",
        ),
        (RICH_JSON.replace("\"x\":20,", "\"x\":20,,"), "line 7, column 50: not valid JSON"),
        (json_with("\"objects\":7"), "expected an array"),
        (r#"{"type":"tileset"}"#.into(), "neither a Tiled map or world, nor an LDtk project"),
    ];
    for (text, words) in cases {
        assert!(refusal(&text).to_string().contains(words), "{text} gave {}", refusal(&text));
    }
}

#[test]
fn a_file_with_an_editors_extension_is_never_taken_for_rows() {
    let error = import("// exported\n<map/>", &[], &[]).unwrap_err().to_string();
    assert!(error.ends_with("line 1, column 1: it does not start as Tiled TMX does"), "{error}");
}

#[test]
fn a_small_file_cannot_ask_for_more_than_the_limits() {
    let vast = "<layer name='collision' width='16384' height='16384'><data encoding='base64' compression='zlib'>AAAA</data></layer>";
    let texts = [
        tmx("").replace("'4'", "'99999'"),
        tmx(&vast.repeat(2)),
        tmx(&("<group>".repeat(100) + &"</group>".repeat(100))),
        json_with(&format!("\"layers\":{}{}", "[".repeat(100_000), "]".repeat(100_000))),
        tmx(&layer("name='collision' offsetx='1e8'", &[1])),
    ];
    assert_eq!(texts.map(|text| refusal(text).kind()), [ErrorKind::TooLarge; 5]);

    let points: String = (0..20_000).map(|x| format!("{x},{} ", x % 2)).collect();
    let tiles = format!(
        "<tileset><tile id='0'><objectgroup><object><polygon points='{points} 19999,9 0,9'/></object></objectgroup></tile></tileset>"
    );
    let painted = tmx(&(tiles + &layer("", &[1; 16]).repeat(30)));
    assert_eq!(import(&painted, &["tile-shapes"], &[]).unwrap_err().kind(), ErrorKind::TooLarge);
    let ids = format!("\"{}\",\"tileIds\":{:?}", "n".repeat(1 << 20), [0; 600]);
    assert_eq!(
        refusal(crate::importers::LDTK.replace("\"Tree\",\"tileIds\":[0]", &ids)).kind(),
        ErrorKind::TooLarge
    );

    let template = format!("<template><object name='{}'/></template>", "n".repeat(1 << 20));
    let copies =
        tmx(&format!("<objectgroup>{}</objectgroup>", "<object template='a.tx'/>".repeat(100_000)));
    assert_eq!(
        import(&copies, &["none"], &[("maps/a.tx", &template)]).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn a_damaged_map_is_refused_or_can_be_saved() {
    let (mut rng, mut loaded) = (seeded(60), 0);
    let numbers =
        ["0", "-1", "1e9", "1e-40", "4294967295", "2147483647", "NaN", "inf", "0.5", "70000"];
    let xml = tmx(&format!("{RICH_XML}{}", layer("offsetx='1'", &[10, 10 | (1 << 29), 9])));
    for text in [&xml, RICH_JSON, crate::importers::LDTK].into_iter().cycle().take(6000) {
        let mut text = text.to_owned();
        for _ in 0..rng.random_range(1..4) {
            let digits: Vec<usize> = text
                .match_indices(|letter: char| letter.is_ascii_digit())
                .map(|(at, _)| at)
                .collect();
            let at = digits[rng.random_range(0..digits.len())];
            text.replace_range(at..=at, numbers[rng.random_range(0..numbers.len())]);
        }
        if let Ok(dungeon) = import(&text, &["tile-shapes", "class:stone"], &[])
            && dungeon.area().width.max(dungeon.area().height) < 100
        {
            assert!(
                load(dungeon.to_xml().unwrap()) == dungeon && dungeon.to_tile_map().is_ok(),
                "{text}"
            );
            loaded += 1;
        }
    }
    assert!(loaded > 1000, "only {loaded}");
}

#[test]
fn an_infinite_json_layer_in_one_piece_lies_at_its_start() {
    let text = json_with(&format!(r#""startx":-16,"starty":32,"data":{GIDS:?}"#));
    let dungeon = load(text.replacen('{', r#"{"infinite":true,"#, 1));
    assert_eq!(dungeon.chunks(), [Chunk::new(-1, 2)]);
    assert_eq!([[-16, 32], [-13, 35]].map(|cell| dungeon.get(cell)), [Dungeon::WALL; 2]);
}

#[test]
fn a_property_with_no_value_has_that_of_its_type() {
    let xml = tmx("<objectgroup><object><properties><property name='a' type='bool'/>
        <property name='b' type='float' value=''/><property name='c'/><property name='d' value=''>text</property>
        </properties></object></objectgroup>");
    let json = json_with(
        r#""objects":[{"properties":[{"name":"a","type":"bool"},{"name":"b","type":"float","value":""},
        {"name":"c"},{"name":"d","value":"text"}]}]"#,
    );
    for text in [xml, json] {
        let object = &import(&text, &["property:a", "property:b"], &[]).unwrap().objects[0];
        assert_eq!(object.properties.values().collect::<Vec<_>>(), ["false", "0", "", "text"]);
        assert_eq!(object.role, Role::Other);
    }
}

#[test]
fn a_list_or_class_of_an_objects_own_replaces_the_whole_of_its_templates() {
    let template = "<template><object><properties><property name='plain.name' value='kept'/>
        <property name='loot' type='list'><item value='gem'/><item value='key'/></property>
        <property name='stats' type='class'><properties><property name='speed' value='1'/></properties></property>
        </properties></object></template>";
    let xml =
        tmx("<objectgroup><object template='a.tx'><properties><property name='plain' value='own'/>
        <property name='loot' type='list'><item type='list'><item value='axe'/></item></property>
        <property name='stats' type='class'/></properties></object></objectgroup>");
    let json = json_with(
        r#""objects":[{"template":"a.tx","properties":[{"name":"plain","value":"own"},
        {"name":"loot","type":"list","value":[{"type":"list","value":[{"value":"axe"}]}]},
        {"name":"stats","type":"class","value":{}}]}]"#,
    );
    for text in [xml, json] {
        let dungeon = import(&text, &["none"], &[("maps/a.tx", template)]).unwrap();
        let properties = dungeon.objects[0].properties.iter();
        assert_eq!(
            properties.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>(),
            ["loot.0.0=axe", "plain=own", "plain.name=kept"]
        );
    }
}

#[test]
fn an_empty_reference_names_no_file_and_a_class_overrules_a_type() {
    let text = tmx("<tileset source='' tilewidth='16' tileheight='16'><tile id='0' type='old' class='rock'/></tileset>
        <objectgroup><object template='' gid='1'/><object type='old' class='bush'/></objectgroup>");
    let objects = import(&text, &["class:rock"], &[]).unwrap().objects;
    assert_eq!([&objects[0].class, &objects[1].class], ["rock", "bush"]);
}

#[test]
fn the_properties_of_a_tiles_shape_layer_are_the_tiles() {
    let xml = "<tileset><tile id='0'><objectgroup><properties><property name='a' value='1'/><property name='b' value='1'/>
        </properties></objectgroup><properties><property name='b' value='2'/></properties></tile></tileset>";
    let json = r#"{"tiles":{"0":{"objectgroup":{"properties":{"a":1,"b":1}}}},"tileproperties":{"0":{"b":2}}}"#;
    let map = tmx("<tileset source='art'/><objectgroup><object gid='1'/></objectgroup>");
    for tileset in [xml, json] {
        let dungeon = import(&map, &["none"], &[("maps/art", tileset)]).unwrap();
        assert_eq!(dungeon.objects[0].properties.values().collect::<Vec<_>>(), ["1", "2"]);
    }
}

#[test]
fn packed_data_with_a_wrong_or_missing_end_is_refused() {
    for compression in ["zlib", "gzip", "zstd"] {
        let mut changed = BASE64.decode(packed(&GIDS, compression)).unwrap();
        let cut = changed[..changed.len() - 2].to_vec();
        *changed.last_mut().unwrap() ^= 1;
        for text in [changed, cut].map(|bytes| BASE64.encode(bytes)) {
            let data = format!("<data encoding='base64' compression='{compression}'>{text}</data>");
            let error = refusal(with_data(&data)).to_string();
            assert!(error.contains(&format!("its data is not valid {compression}")), "{error}");
        }
    }
}

#[test]
fn a_zstd_frame_cannot_request_a_huge_window() {
    let window_of_a_gibibyte = BASE64.encode([0x28, 0xb5, 0x2f, 0xfd, 0, 20 << 3, 1, 0, 0]);
    let data = format!("<data encoding='base64' compression='zstd'>{window_of_a_gibibyte}</data>");
    let error = refusal(with_data(&data)).to_string();
    assert!(error.contains("not valid zstd") && error.contains("1073741824"), "{error}");
}

fn with_zstd(bytes: &[u8]) -> String {
    with_data(&format!(
        "<data encoding='base64' compression='zstd'>{}</data>",
        BASE64.encode(bytes)
    ))
}

#[test]
fn all_zstd_frames_are_read_and_checked() {
    let bytes = GIDS.map(u32::to_le_bytes).concat();
    let [mut first, second] =
        [&bytes[..22], &bytes[22..]].map(|part| compress_to_vec(part, CompressionLevel::Fastest));
    let skippable = [0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7];
    let joined = |first: &[u8]| with_zstd(&[first, &skippable, &second].concat());
    assert_eq!(load(joined(&first)).to_rows().unwrap(), DIAGONAL);
    *first.last_mut().unwrap() ^= 1;
    assert!(refusal(joined(&first)).to_string().contains("its checksum is wrong"));
}

#[test]
fn a_zstd_window_is_filled_no_further_than_the_layer_needs() {
    let window_of_128_mebibytes = [0x28, 0xb5, 0x2f, 0xfd, 0, 17 << 3];
    let zeros = |count: u32, is_last: bool| (count << 3 | 2 | u32::from(is_last)).to_le_bytes();
    let fair = [&window_of_128_mebibytes[..], &zeros(64, false), &zeros(0, true)].concat();
    assert_eq!(load(with_zstd(&fair)).to_rows().unwrap(), "....\n".repeat(4));
    // A decoder that went on would find that the frame has no end.
    let endless = [&window_of_128_mebibytes[..], &zeros(65, false)].concat();
    assert!(refusal(with_zstd(&endless)).to_string().contains("too many tiles"));
}
