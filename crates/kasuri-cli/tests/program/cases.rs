//! Cases whose answers were worked out in rational arithmetic.

use std::fs::read_to_string;

use serde_json::Value;

use crate::{in_repository, kasuri};

const FOLDER: &str = "crates/kasuri-cli/tests/cases";

fn lines_of(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_known_answer_is_given() {
    for name in ["plain", "touching", "one-step", "pitfalls-overlap"] {
        let path = format!("{FOLDER}/{name}.jsonl");
        let cases = lines_of(&read_to_string(in_repository(&path)).unwrap());
        let outcome = kasuri(&["query", &path], "");
        let answers = lines_of(&outcome.out);
        assert_eq!((outcome.status, answers.len()), (0, cases.len()));
        for (case, answer) in cases.iter().zip(&answers) {
            assert_eq!(answer, &case["expect"], "{}", case["name"]);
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
