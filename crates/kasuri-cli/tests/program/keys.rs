//! Misspelt and unknown keys in queries and scenes.

use crate::kasuri;

const CAST: &str = r#"{"query":"cast","a":{"shape":"point","at":[0,0]},"motion":[8,0],"motion_b":[8,0],"b":{"shape":"beam","nodes":[[5,0,1],[9,0,1]],"harmless_ends":[0,1]}}"#;
const SLIDE: &str = r#"{"query":"slide","map":[".."],"tile_size":8,"frames":2,"origin":[0,0],"nudge":0,"motion":[1,0],"a":{"shape":"obb","center":[4,4],"half_size":[1,1],"angle":0}}"#;
const SCENE: &str =
    r#"[{"shape":"beam","nodes":[[0,0,1]],"harmless_ends":[0,0],"name":"a","layer":1,"mask":[1]}]"#;

/// The keys of a JSON text, at every depth.
fn keys_of(json: &str) -> impl Iterator<Item = &str> {
    json.match_indices("\":").map(|(end, _)| json[..end].rsplit('"').next().unwrap())
}

#[test]
fn a_key_that_differs_only_by_case_or_separators_is_an_error() {
    for (command, json) in [("query", CAST), ("query", SLIDE), ("pairs", SCENE)] {
        assert_eq!(kasuri(&[command, "-"], json).status, 0);
        for key in keys_of(json) {
            let misspellings = [
                key.to_uppercase(),
                key.replace('_', ""),
                key.replace('_', "-"),
                format!("_{key}"),
            ];
            for wrong in misspellings.iter().filter(|&wrong| wrong != key) {
                let text = json.replace(&format!("\"{key}\":"), &format!("\"{wrong}\":"));
                let outcome = kasuri(&[command, "-"], text);
                let message = format!("the key \"{wrong}\" is misspelt; write \"{key}\"\n");
                assert!(
                    outcome.status == 1 && outcome.errors.ends_with(&message),
                    "{}",
                    outcome.errors
                );
            }
        }
    }
}

#[test]
fn a_misspelt_key_is_an_error_beside_the_right_one_too() {
    let outcome = kasuri(&["query", "-"], CAST.replace("\"at\"", "\"At\":[1,1],\"at\""));
    let expected = r#"{"error":"line 1: \"a\": the key \"At\" is misspelt; write \"at\""}"#;
    assert_eq!((outcome.status, outcome.out.trim_end()), (1, expected));
}

#[test]
fn unknown_keys_and_their_contents_are_ignored() {
    let unknown = r#"{"motion_c":1,"_":2,"note":{"motionb":3,"Radius":4},"#;
    assert_eq!(kasuri(&["query", "-"], CAST.replace('{', unknown)).out, "{\"hit\":false}\n");
    assert_eq!(
        kasuri(&["pairs", "-", "--json"], SCENE.replace('{', unknown)).out,
        "{\"pairs\":[]}\n"
    );
}
