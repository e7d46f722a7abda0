//! End-to-end tests, which run the demo's executable.

mod horde;
mod outputs;
mod replays;
mod scenes;
mod window;

use std::path::{Path, PathBuf};
use std::process::Command;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn demo(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kasuri-demo"));
    command.current_dir(in_repository("")).args(arguments);
    command
}

/// Runs a command, and returns its exit status, standard output and standard error.
fn run(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// Plays a scene headless with these replay lines. Returns the events, and last the line with the
/// hash.
#[track_caller]
fn play(scene: &str, inputs: &[&str], arguments: &[&str]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("kasuri-replay 1\nscene {scene}\n{}", inputs.join("\n")))
        .unwrap();
    let (status, events, errors) =
        run(demo(arguments).args(["--headless", "--events", "--replay"]).arg(file.path()));
    assert_eq!((status, errors.as_str()), (0, ""));
    events
}

#[track_caller]
fn assert_in_order(events: &str, expected: &[&str]) {
    let mut lines = events.lines();
    expected.iter().for_each(|text| {
        assert!(
            lines.any(|line| line.contains(text)),
            "{text} is missing or out of order in:\n{events}"
        )
    });
}

fn hash(events: &str) -> &str {
    events.rsplit(' ').next().unwrap()
}
