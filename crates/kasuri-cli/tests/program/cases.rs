//! Cases whose answers were worked out in rational arithmetic.

use std::fs::read_to_string;

use serde_json::Value;

use crate::{in_repository, kasuri};

const FOLDER: &str = "crates/kasuri-cli/tests/cases";

fn lines_of(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(parts) => parts.iter().flat_map(numbers).collect(),
        other => other.as_f64().into_iter().collect(),
    }
}

/// The error that the contract allows for a length in this case.
fn length_tolerance(case: &Value) -> f64 {
    let (mut min, mut max) = ([f64::MAX; 2], [f64::MIN; 2]);
    let norm = |value: &Value| numbers(value).into_iter().fold(0.0, hypot);
    for shape in [&case["a"], &case["b"]] {
        let reach = norm(&shape["radius"]) + norm(&shape["half_size"]);
        for key in ["at", "center", "min", "max", "a", "b", "points"] {
            for (at, axis) in numbers(&shape[key]).into_iter().zip([0, 1].into_iter().cycle()) {
                (min[axis], max[axis]) = (min[axis].min(at - reach), max[axis].max(at + reach));
            }
        }
    }
    // The known answers take a rotated box's corners unrounded.
    let is_rotated = norm(&case["a"]["angle"]) + norm(&case["b"]["angle"]) > 0.0;
    let magnitude = min.iter().chain(&max).fold(0.0, |all: f64, at| all.max(at.abs()));
    1e-5 * (max[0] - min[0]).max(max[1] - min[1])
        + if is_rotated { 2.0 * f64::from(f32::EPSILON) * magnitude } else { 0.0 }
}

fn agrees(case: &Value, key: &str, answer: &Value) -> bool {
    let (known, given) = (numbers(&case["expect"][key]), numbers(answer));
    let tolerance = match key {
        "hit" => return answer == &case["expect"][key],
        "normal" => 2e-3,
        "offset" => 1e-3,
        "time" => {
            10.0 * length_tolerance(case) / numbers(&case["motion"]).into_iter().fold(1e-30, hypot)
                + 1e-6
        }
        _ if (known[0] > 0.0) != (given[0] > 0.0) => return false,
        _ => length_tolerance(case),
    };
    known.len() == given.len()
        && known.iter().zip(given).all(|(known, given)| (known - given).abs() <= tolerance)
}

#[test]
fn every_known_answer_is_given() {
    for name in [
        "plain",
        "touching",
        "one-step",
        "pitfalls-overlap",
        "measures",
        "casts",
        "pitfalls-measures",
        "slides",
    ] {
        let path = format!("{FOLDER}/{name}.jsonl");
        let cases = lines_of(&read_to_string(in_repository(&path)).unwrap());
        let outcome = kasuri(&["query", &path], "");
        let answers = lines_of(&outcome.out);
        assert_eq!((outcome.status, answers.len()), (0, cases.len()));
        for (case, answer) in cases.iter().zip(&answers) {
            for key in case["expect"].as_object().unwrap().keys() {
                assert!(agrees(case, key, &answer[key]), "{case} gave {answer}");
            }
        }
    }
}

#[test]
fn a_scene_of_every_kind_gives_its_known_pairs() {
    let expected = read_to_string(in_repository(&format!("{FOLDER}/scene.pairs.json"))).unwrap();
    assert!(
        kasuri(&["pairs", &format!("{FOLDER}/scene.json"), "--json"], "").out.trim_end()
            == expected.trim_end()
    );
}

fn hypot(a: f64, b: f64) -> f64 {
    (a * a + b * b).sqrt()
}
