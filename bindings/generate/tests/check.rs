//! Runs the generator as CI does.

use std::process::Command;

#[test]
fn the_check_passes_and_prints_no_warnings() {
    let generator = env!("CARGO_BIN_EXE_kasuri-generate");
    let output = Command::new(generator).arg("--check").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), "");
    assert!(output.status.success());
}
