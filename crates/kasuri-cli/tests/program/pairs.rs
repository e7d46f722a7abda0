use std::fs;

use crate::folder::Folder;
use crate::{as_people_save_it, kasuri};

const ORIGIN: &str = r#""shape":"point","at":[0,0]"#;

#[test]
fn an_array_or_lines_read_the_same_however_they_were_saved() {
    let lines = [
        r#"{"name":"弾","shape":"circle","center":[0,0],"radius":1,"layer":3,"colour":{"unknown":[]}}"#,
        r#"{"name":"自機","shape":"aabb","min":[1E0,-0.0],"max":[2,2],"layer":1.0,"mask":[3,0]}"#,
        r#"{"name":null,"shape":"point","at":[2,2],"mask":[]}"#,
    ];
    for text in [lines.join("\n") + "\n", format!("[\n{}\n]\n", lines.join(",\n"))] {
        for input in as_people_save_it(&text) {
            let outcome = kasuri(&["pairs", "-"], input.clone());
            assert_eq!(
                outcome.out,
                "HIT!! 2 pairs touch among 3 shapes\n  自機 touches 弾\n  自機 touches point #2\n"
            );
            assert_eq!(kasuri(&["pairs", "-", "--json"], input).out, "{\"pairs\":[[0,1],[1,2]]}\n");
        }
    }
}

#[test]
fn a_scene_with_no_hit_says_so() {
    for (input, shapes) in
        [("", "0 shapes"), ("[]", "0 shapes"), (&format!("{{{ORIGIN}}}"), "1 shape")]
    {
        let outcome = kasuri(&["pairs", "-"], input);
        assert_eq!(
            (outcome.status, outcome.out),
            (0, format!("not HIT: no pair touches among {shapes}\n"))
        );
        assert_eq!(kasuri(&["pairs", "-", "--json"], input).out, "{\"pairs\":[]}\n");
    }
}

#[test]
fn bad_scenes_get_one_line_with_the_cause_and_the_position() {
    let second_line = |line: &str| {
        let outcome = kasuri(&["pairs", "-"], format!("{{{ORIGIN}}}\n{line}"));
        assert_eq!((outcome.status, &outcome.out[..]), (1, ""));
        outcome
            .errors
            .strip_prefix("error: standard input: line 2")
            .unwrap()
            .strip_suffix('\n')
            .unwrap()
            .to_owned()
    };
    for (line, message) in [
        (r#"{"shape":"circle","center":[0,0]}"#, r#": shape 1: "radius" is missing"#),
        (
            r#"{"shape":"circle","center":[0,0],"radius":-1}"#,
            ": shape 1: radius is -1.0, but a size cannot be negative",
        ),
        (
            r#"{"shape":"circle","center":[0,0],"radius":"1"}"#,
            r#": shape 1: "radius": expected a number, found "1""#,
        ),
        (r#"{"shape":"point","at":[0,2e9]}"#, ": shape 1: y is 2e9, beyond the limit of ±1e9"),
        (
            r#"{"shape":"point","at":[1e999,0]}"#,
            r#": shape 1: "at": 1e999 is too large for a 32-bit float"#,
        ),
        (r#"{"shape":"point","at":[1,2,3]}"#, r#": shape 1: "at": expected [x, y], found [1,2,3]"#),
        (
            r#"{"shape":"beam","nodes":[[0,0,1],[4,2]]}"#,
            r#": shape 1: "nodes": element 1: expected [x, y, radius], found [4,2]"#,
        ),
        (
            r#"{"shape":"beam","nodes":[[0,0,1],[4,2,-1]]}"#,
            ": shape 1: node 1: radius is -1.0, but a size cannot be negative",
        ),
        (
            r#"{"shape":"beam","nodes":[],"harmless_ends":3}"#,
            r#": shape 1: "harmless_ends": expected [start, end], found 3"#,
        ),
        (
            r#"{"shape":"sector","center":[0,0],"radius":1,"angle":0}"#,
            r#": shape 1: "spread" is missing"#,
        ),
        (r#"{"shape":"point","at":[1,2],"at":[3,4]}"#, r#": shape 1: "at" is given twice"#),
        (
            r#"{"shape":"polygon","points":[[0,0],7]}"#,
            r#": shape 1: "points": element 1: expected [x, y], found 7"#,
        ),
        (
            r#"{"shape":"point","at":[0,0],"layer":32}"#,
            r#": shape 1: "layer": expected a layer from 0 to 31, found 32"#,
        ),
        (
            r#"{"shape":"point","at":[0,0],"mask":[-1]}"#,
            r#": shape 1: "mask": element 0: expected a layer from 0 to 31, found -1"#,
        ),
        (
            r#"{"shape":"point","at":[0,0],"mask":6}"#,
            r#": shape 1: "mask": expected a list, found 6"#,
        ),
        (r#"{"名":0,"at":[NaN,0]}"#, ", column 14: not valid JSON: expected value, at `NaN,0]}`"),
        (r#"{"shape":"point""#, ", column 16: the JSON ends too soon"),
    ] {
        assert_eq!(second_line(line), message);
    }
    assert!(second_line(&"[".repeat(1_000_000)).ends_with("ends too soon"));
    assert!(
        kasuri(&["pairs", "-"], *b"\n{\"name\":\"\x83\x4a\"}")
            .errors
            .contains("line 2, column 10: the text is not UTF-8; save it as UTF-8\n")
    );
    assert!(
        kasuri(&["pairs", "no-such.json"], "")
            .errors
            .starts_with("error: no-such.json: cannot read it: ")
    );
    assert_eq!(kasuri(&["pairs"], "").status, 2);
}

#[test]
fn a_pile_up_with_billions_of_pairs_is_refused() {
    let outcome =
        kasuri(&["pairs", "-"], r#"{"shape":"circle","center":[0,0],"radius":1}"#.repeat(100_000));
    assert_eq!(
        outcome.errors,
        "error: standard input: more than 50000000 pairs touch, which is the limit\n"
    );
}

#[test]
fn names_stay_text_on_the_terminal_and_in_the_picture() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("scene.svg");
    let scene = format!(
        r#"{{{ORIGIN},"name":"<b>&]]>\u001b\n"}} {{{ORIGIN},"name":7}} {{"shape":"segment","a":[1,1],"b":[2,2],"name":"7"}}"#
    );
    let outcome = kasuri(&["pairs", "-", "--svg", picture.to_str().unwrap()], scene);
    assert_eq!(outcome.out.lines().nth(1), Some(r"  <b>&]]>\u{1b}\n touches 7 #1"));

    let text = fs::read_to_string(picture).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let titles = |id: &str| -> Vec<&str> {
        let group = document.descendants().find(|node| node.attribute("id") == Some(id)).unwrap();
        group
            .descendants()
            .filter(|node| node.has_tag_name("title"))
            .filter_map(|node| node.text())
            .collect()
    };
    assert_eq!(
        (titles("hits"), titles("misses")),
        (vec!["<b>&]]>\u{fffd}\n", "7 #1"], vec!["7 #2"])
    );
}

#[test]
fn curved_shapes_are_read_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("lasers.svg");
    let outcome =
        kasuri(&["pairs", "samples/lasers.json", "--json", "--svg", picture.to_str().unwrap()], "");
    assert_eq!(outcome.out, "{\"pairs\":[[0,5],[1,3]]}\n");
    let picture = std::fs::read_to_string(picture).unwrap();
    // Two sectors, and two beams that each have harmless ends.
    assert_eq!(["<ellipse ", "<path ", "NaN"].map(|text| picture.matches(text).count()), [3, 6, 0]);
}

#[test]
fn a_failed_run_leaves_files_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::write(path("old"), "[]").unwrap();
    assert_eq!(kasuri(&["pairs", "-", "--svg", &path("old")], "{").status, 1);
    assert!(
        kasuri(&["pairs", &path("old"), "--svg", &path("old")], "")
            .errors
            .contains("would overwrite the scene")
    );
    let mut redirected = std::process::Command::new(env!("CARGO_BIN_EXE_kasuri"));
    redirected
        .args(["pairs", "-", "--svg", &path("old")])
        .stdin(fs::File::open(path("old")).unwrap());
    assert_eq!(redirected.output().unwrap().status.code(), Some(1));
    assert_eq!(kasuri(&["pairs", "-", "--svg", "-"], "[]").status, 2);
    let outcome = kasuri(&["pairs", "-", "--svg", &path("missing/new.svg")], "[]");
    assert!(outcome.errors.contains(": cannot write it: ") && outcome.errors.lines().count() == 1);
    assert_eq!(
        (fs::read_to_string(path("old")).unwrap(), folder.path().read_dir().unwrap().count()),
        ("[]".into(), 1)
    );
}

#[test]
fn a_name_that_clashes_with_a_generated_one_gets_its_index() {
    let scene = format!(
        r#"{{{ORIGIN},"mask":[]}} {{{ORIGIN},"layer":1,"name":"point #0"}} {{{ORIGIN},"layer":1,"name":"door #0"}}"#
    );
    assert_eq!(
        kasuri(&["pairs", "-"], scene).out,
        "HIT!! 2 pairs touch among 3 shapes\n  point #0 #1 touches point #0\n  door #0 touches point #0\n"
    );
}

#[test]
fn a_picture_never_replaces_a_key_or_takes_the_extension_of_a_map() {
    let (folder, draw) = (Folder::new(), "pairs samples/two-circles.json --svg");
    folder.output("map keygen -o @key");
    folder.refuses(&format!("{draw} @key"), 1, "overwrite the key");
    folder.refuses(&format!("{draw} @a.json"), 1, "call it .svg");
    folder.refuses(&format!("{draw} @a.png"), 1, "call it .svg");
}
