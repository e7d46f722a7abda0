//! What messages say about the files that a map refers to.

use crate::{import, layer, tmx};

/// Files of other kinds. No message may show the word "hush".
const PRIVATE: [&str; 24] = [
    "hush hush",
    "\"hush\"",
    "[\"hush\"]",
    "{hush}",
    r#"{"hush": hush"#,
    r#"{"type":"hush"}"#,
    r#"{"name":"hush","class":"hush","properties":{"hush":true}}"#,
    r#"{"tilewidth":"hush","tileheight":1}"#,
    r#"{"tiles":[{"id":"hush"}]}"#,
    r#"{"tiles":"hush","object":"hush","pxWid":"hush","layerInstances":"hush"}"#,
    r#"{"object":{"x":"hush"}}"#,
    r#"{"type":"event","object":{"name":"hush","template":"hush"}}"#,
    r#"{"type":"template","object":"hush"}"#,
    r#"{"layers":[],"tilewidth":8,"tileheight":8,"class":"hush"}"#,
    "<hush/>",
    "<a><hush></a>",
    "<a hush=1/>",
    "<a>&hush;</a>",
    "<a/>hush",
    "<1hush/>",
    "<!-- --> hush <a/>",
    "<?xml version='1.0' encoding='hush'?><a/>",
    "<template><hush @click='a'/></template>",
    "<template><a><object/></hush></template>",
];

/// Maps that refer to the file `other` as a tileset, as a template and as a level.
fn maps() -> [String; 3] {
    let art = layer("name='art'", &[1]);
    [
        tmx(&format!(
            "<tileset firstgid='1' source='other'/>{art}<objectgroup><object gid='1'/></objectgroup>"
        )),
        tmx("<objectgroup><object template='other'/></objectgroup>"),
        r#"{"defs":{},"levels":[{"layerInstances":null,"externalRelPath":"other"}]}"#.into(),
    ]
}

#[test]
fn no_message_quotes_a_referenced_file_of_another_kind() {
    for (map, private) in maps().iter().flat_map(|map| PRIVATE.map(|private| (map, private))) {
        for rules in [&[][..], &["none"], &["layer:art"], &["tile-shapes"]] {
            let message = match import(map, rules, &[("maps/other", private)]) {
                Ok(dungeon) => dungeon.warnings().join("\n"),
                Err(error) => error.to_string(),
            };
            assert!(!message.contains("hush"), "{private} gave {message}");
            assert!(
                rules != ["tile-shapes"] || message.starts_with("maps/other: "),
                "{private} gave {message}"
            );
        }
    }
}

#[test]
fn an_error_in_a_real_tileset_template_or_level_is_still_quoted() {
    let [tileset, template, level] = maps();
    for (map, file) in [
        (&tileset, "<tileset tilewidth='wide'/>"),
        (&tileset, "<tileset><wide></tileset>"),
        (&tileset, r#"{"type":"tileset","tilewidth":"wide"}"#),
        (&tileset, r#"{"tilewidth":8,"tileheight":8,"tiles":"wide"}"#),
        (&template, "<template><tileset source='a'/><object x='wide'/></template>"),
        (&template, r#"{"type":"template","object":{"x":"wide"}}"#),
        (&level, r#"{"pxWid":"wide","layerInstances":[]}"#),
    ] {
        let error = import(map, &["tile-shapes"], &[("maps/other", file)]).unwrap_err();
        assert!(error.to_string().contains("wide") && error.place().is_some(), "{error}");
    }
}
