//! Input on either side of the limits.

use std::fs::{self, File};

use crate::folder::Folder;
use crate::{in_repository, kasuri};

const POINT: &str = r#"{"shape":"point","at":[0,0]}"#;

fn list_of(element: &str, count: usize) -> String {
    format!("[{}]", vec![element; count].join(","))
}

#[track_caller]
fn refuses(command: &str, input: String, words: &str) {
    let outcome = kasuri(&command.split(' ').collect::<Vec<_>>(), input);
    assert!(outcome.status == 1 && outcome.errors.contains(words), "{}", outcome.errors);
    assert_eq!(outcome.errors.lines().count(), 1);
}

#[test]
fn polygons_and_beams_may_be_as_long_as_the_limit() {
    for (kind, key, element) in [("polygon", "points", "[0,0]"), ("beam", "nodes", "[0,0,1]")] {
        let scene = |count| format!(r#"{{"shape":"{kind}","{key}":{}}}"#, list_of(element, count));
        assert_eq!(kasuri(&["pairs", "-", "--json"], scene(100_000)).out, "{\"pairs\":[]}\n");
        let message = format!("shape 0: \"{key}\": more elements than the limit of 100000");
        refuses("pairs -", scene(100_001), &message);
    }
}

#[test]
fn an_object_may_have_a_thousand_keys() {
    let scene = |unknown: usize| POINT.replace('{', &format!("{{{}", r#""a":0,"#.repeat(unknown)));
    assert_eq!(kasuri(&["pairs", "-"], scene(998)).status, 0);
    refuses("pairs -", scene(999), "line 1: shape 0: more keys than the limit of 1000");
}

#[test]
fn too_many_shapes_are_refused_before_any_is_read() {
    let count = (1 << 20) + 1;
    refuses("pairs -", "{}".repeat(count), "more shapes than the limit of 1048576");
    refuses("pairs -", list_of("0", count), "more shapes than the limit of 1048576");
}

#[test]
fn a_name_may_be_as_long_as_the_limit() {
    let scene = |bytes| POINT.replace('}', &format!(r#","name":"{}"}}"#, "x".repeat(bytes)));
    assert_eq!(kasuri(&["pairs", "-"], scene(4096)).status, 0);
    refuses("pairs -", scene(4097), "shape 0: \"name\": longer than the limit of 4096 bytes");
}

#[test]
fn coincident_shapes_whose_masks_exclude_each_other_are_accepted() {
    let bullets = POINT.replace('}', r#","layer":1,"mask":[]}"#).repeat(11_000);
    let outcome = kasuri(&["pairs", "-"], bullets + &POINT.replace('}', r#","mask":[1]}"#));
    assert_eq!(outcome.out.lines().next(), Some("HIT!! 11000 pairs touch among 11001 shapes"));
}

#[test]
fn a_scene_that_is_searched_shape_by_shape_has_the_same_pairs() {
    let strays: String =
        (0..5000).map(|y| format!(r#",{{"shape":"point","at":[1e9,{y}]}}"#)).collect();
    for file in ["samples/shooter.json", "crates/kasuri-cli/tests/cases/scene.json"] {
        let scene = fs::read_to_string(in_repository(file)).unwrap();
        let padded = format!("{}{strays}]", scene.trim_end().strip_suffix(']').unwrap());
        let [at_once, shape_by_shape] = [scene, padded].map(|scene| {
            let outcome = kasuri(&["pairs", "-"], scene);
            outcome.out.lines().skip(1).map(String::from).collect::<Vec<_>>()
        });
        assert!(!at_once.is_empty());
        assert_eq!(at_once, shape_by_shape, "{file}");
    }
}

#[test]
fn a_query_may_be_as_long_as_the_limit_with_any_line_end() {
    let query = format!(r#"{{"query":"overlap","a":{POINT},"b":{POINT}}}"#);
    let longest = " ".repeat((16 << 20) - query.len()) + &query;
    for end in ["\n", "\r\n"] {
        let outcome = kasuri(&["query", "-"], format!("{longest}{end} {longest}{end}{query}"));
        let error = r#"{"error":"line 2: longer than the limit of 16 MiB"}"#;
        assert_eq!(outcome.out, format!("{{\"hit\":true}}\n{error}\n{{\"hit\":true}}\n"));
    }
}

#[test]
fn a_slide_may_have_a_million_frames() {
    let slide = |frames: u32| {
        let map = r#""map":["."],"tile_size":8"#;
        format!(r#"{{"query":"slide",{map},"a":{POINT},"motion":[1,0],"frames":{frames}}}"#)
    };
    assert_eq!(kasuri(&["query", "-"], slide(1_000_000)).out, "{\"offset\":[8.0,0.0]}\n");
    refuses("query -", slide(1_000_001), "from 0 to 1000000, found 1000001");
}

#[test]
fn an_error_quotes_only_the_start_of_a_long_word() {
    let (long, start) = ("x".repeat(1000), format!("\"{}…\": use", "x".repeat(40)));
    refuses("pairs -", format!(r#"{{"shape":"{long}"}}"#), &start);
    refuses("query -", format!(r#"{{"query":"{long}"}}"#), &start);
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let folder = Folder::new();
    File::create(&folder.words("@large")[0]).unwrap().set_len((512 << 20) + 1).unwrap();
    for command in ["pairs @large", "map info @large"] {
        folder.refuses(command, 1, "large: the file is larger than the limit of 512 MiB");
    }
    assert_eq!(folder.files(), ["large"]);
}

#[test]
fn maps_past_the_limits_are_refused() {
    let xml =
        |rest: String| format!("<dungeon version='1'><grid><row>#</row></grid>{rest}</dungeon>");
    let attributes: String = (0..=1000).map(|number| format!(" a{number}=''")).collect();
    let tiled = "<map orientation='orthogonal' width='99999' height='99999' tilewidth='8' \
        tileheight='8'><layer name='collision'><data encoding='csv'/></layer></map>";
    for (map, words) in [
        ("#".repeat((1 << 20) + 1), "longer than the limit of 1048576 cells"),
        (xml("<a>".repeat(101) + &"</a>".repeat(101)), "nest deeper than the limit of 100"),
        (xml(format!("<a{attributes}/>")), "limit of 1000"),
        (tiled.into(), "99999×99999 is past the limit"),
    ] {
        refuses("map info -", map, words);
    }
}

#[test]
fn chunks_too_far_apart_to_show_are_refused_by_name() {
    let rows = format!("<row>{}</row>", "#".repeat(16)).repeat(16);
    let chunks = [0, 1 << 20].map(|x| format!("<chunk x='{x}' y='0'>{rows}</chunk>")).concat();
    let map = format!("<dungeon version='1'><chunks>{chunks}</chunks></dungeon>");
    refuses("map show -", map, "standard input: a size of 16777232×16 is past the limit");
}
