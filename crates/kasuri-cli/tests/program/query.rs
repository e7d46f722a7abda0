use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::{as_people_save_it, kasuri};

fn points_at(x: &str) -> String {
    format!(
        r#"{{"query":"overlap","a":{{"shape":"point","at":[1,0]}},"b":{{"shape":"point","at":[{x},0]}}}}"#
    ) + "\n"
}

#[test]
fn queries_read_the_same_however_they_were_saved() {
    for input in as_people_save_it(&(points_at("1") + &points_at("2"))) {
        let outcome = kasuri(&["query", "-"], input);
        assert_eq!((outcome.status, &outcome.out[..]), (0, "{\"hit\":true}\n{\"hit\":false}\n"));
    }
}

#[test]
fn a_number_is_rounded_straight_to_f32() {
    // Slightly more than half an ULP above 1. Double rounding through `f64` would give 1.
    assert_eq!(
        kasuri(&["query", "-"], points_at("1.00000005960464477540")).out,
        "{\"hit\":false}\n"
    );
}

#[test]
fn a_bad_line_gets_an_error_and_the_rest_are_answered() {
    let (broken, long) =
        (points_at("1").replace(r#","at":[1,0]}}"#, "}}"), " ".repeat(17 << 20) + "{}\n");
    let input =
        [b"{\n\n", broken.as_bytes(), b"\xff\n", long.as_bytes(), points_at("1").as_bytes()]
            .concat();
    let outcome = kasuri(&["query", "-"], input);
    let expected = [
        r#"{"error":"line 1, column 1: the JSON ends too soon"}"#,
        r#"{"error":"line 3: \"b\": \"at\" is missing"}"#,
        r#"{"error":"line 4: the text is not UTF-8; save it as UTF-8"}"#,
        r#"{"error":"line 5: longer than the limit of 16 MiB"}"#,
        r#"{"hit":true}"#,
    ];
    assert_eq!((outcome.status, outcome.out.lines().collect::<Vec<_>>()), (1, expected.to_vec()));
    assert!(
        outcome.errors.starts_with("error: standard input: 4 lines are bad; the first is line 1")
    );
}

#[test]
fn each_answer_comes_before_the_next_query_is_sent() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kasuri"));
    let mut child =
        command.args(["query", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (x, answer) in [("1", "{\"hit\":true}"), ("2", "{\"hit\":false}")] {
        input.write_all(points_at(x).as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_slide_with_a_bad_map_or_body_is_answered_with_the_cause() {
    let good = r#"{"query":"slide","map":["..",".."],"tile_size":8,"a":{"shape":"point","at":[1,1]},"motion":[1,0]}"#;
    let concave = r#""polygon","points":[[0,0],[4,0],[1,1],[0,4]]"#;
    let cases = [
        (good.replace("\"..\"]", "\".\"]"), "row 1 has 1 cells"),
        (good.replace("\"..\"]", "\".?\"]"), "row 1, column 1"),
        (good.replace(":8", ":0"), "tile"),
        (good.replace("\"point\"", concave), "convex"),
        (good.replace("[1,0]", "[3e38,0]"), "x is 3e38, beyond the limit"),
        (good.replace("\"motion\"", "\"frames\":-1,\"motion\""), "frames"),
    ];
    for (line, words) in cases {
        let outcome = kasuri(&["query", "-"], line);
        assert!(outcome.status == 1 && outcome.out.contains(words), "{}", outcome.out);
    }
}
