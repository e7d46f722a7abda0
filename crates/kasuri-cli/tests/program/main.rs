//! The program, run as a user runs it.

mod cases;
mod docs;
mod folder;
#[cfg(target_os = "linux")]
mod io_failures;
mod keys;
mod levels;
mod limits;
mod maps;
mod overwriting;
mod pairs;
mod query;

use std::path::{Path, PathBuf};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

struct Outcome {
    status: i32,
    out: String,
    errors: String,
}

/// Runs the program in the repository's root.
fn kasuri(arguments: &[&str], input: impl Into<Vec<u8>>) -> Outcome {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("kasuri");
    let output =
        command.current_dir(in_repository("")).args(arguments).write_stdin(input).output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        errors: text(output.stderr),
    }
}

/// The same text as editors on different systems save it.
fn as_people_save_it(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    let loose = format!("\n \n{}\n\t\n", text.replace('\n', " \n\n  "));
    vec![
        text.into(),
        text.trim_end().into(),
        loose.into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        marked.into(),
    ]
}
