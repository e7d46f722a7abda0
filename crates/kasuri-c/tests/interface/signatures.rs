//! Checks on the signatures in the source, for the soundness of calls from Rust.

use std::fs;
use std::path::Path;

fn read_sources(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .map(|path| match path.is_dir() {
            true => read_sources(&path),
            false => fs::read_to_string(path).unwrap(),
        })
        .collect()
}

/// The name and the remaining text of each item that begins with `start` and ends with `end`.
fn items<'a>(source: &'a str, start: &str, end: &str) -> Vec<(&'a str, &'a str)> {
    let texts = source.split(start).skip(1).map(|rest| rest.split(end).next().unwrap());
    texts.map(|text| text.split_at(text.find([' ', '(']).unwrap())).collect()
}

/// Whether a parameter or a public member lets its reader reach a raw pointer. Outputs are not read.
fn exposes_pointer(declaration: &str, types: &[(&str, &str)]) -> bool {
    let members = |name: &str| {
        let bodies = types.iter().filter(|(other, _)| *other == name).map(|(_, body)| body.lines());
        bodies.flatten().filter(|line| line.trim_start().starts_with("pub ")).collect::<Vec<_>>()
    };
    let words = declaration.split(|letter: char| !letter.is_alphanumeric());
    !declaration.contains("MaybeUninit<")
        && (declaration.contains('*')
            || words.flat_map(members).any(|member| exposes_pointer(member, types)))
}

#[test]
fn no_safe_function_takes_a_raw_pointer_even_inside_a_struct() {
    let source = read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let types = ["pub struct ", "pub union "].map(|start| items(&source, start, "\n}")).concat();
    assert!(exposes_pointer("shape: Option<&KasuriShape>", &types));

    let functions = items(&source, "pub extern \"C\" fn ", ")");
    assert!(functions.len() > 100);
    for (name, parameters) in functions {
        for parameter in parameters.split(',') {
            assert!(!exposes_pointer(parameter, &types), "{name} must be unsafe: {parameter}");
        }
    }
}
