//! Tests of which existing files `--record` and `--screenshot` may replace.

use std::fs;
use std::path::Path;

use crate::{demo, run};

const REPLAY: &[u8] = b"kasuri-replay 1\n5 0 0\n";
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
const MAP: &[u8] = b"<dungeon version='1'/>";

fn record(path: &Path) -> (i32, String, String) {
    run(demo(&["--headless", "--frames", "1", "--events", "--record"]).arg(path))
}

/// Runs without a display, so the demo fails after it has accepted the path.
fn screenshot(path: &Path) -> (i32, String, String) {
    let mut command = demo(&["--frames", "1", "--events", "--screenshot"]);
    run(command.arg(path).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"))
}

#[test]
fn a_file_of_another_kind_is_refused_before_the_game_starts() {
    let folder = tempfile::tempdir().unwrap();
    // The names suggest the right kind, so only the contents can cause the refusal.
    let [replay, png] = ["a.replay", "a.png"].map(|name| folder.path().join(name));
    let assert_refused = |path: &Path, contents: &[u8], kind: &str| {
        fs::write(path, contents).unwrap();
        let (status, events, errors) = if path == png { screenshot(path) } else { record(path) };
        assert_eq!((status, events.as_str(), errors.lines().count()), (1, "", 1), "{errors}");
        assert!(errors.contains(&format!("already exists and is not {kind}")), "{errors}");
        assert_eq!(fs::read(path).unwrap(), contents);
    };
    for contents in [MAP, PNG, b"# only a comment\n", b"kasuri-replay notes\n"] {
        assert_refused(&replay, contents, "a replay");
    }
    for contents in [MAP, REPLAY, &PNG[..4]] {
        assert_refused(&png, contents, "a PNG image");
    }
}

#[test]
fn a_recording_replaces_an_empty_file_or_a_replay() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.txt");
    for contents in [b"", REPLAY, "\u{feff}# a comment\r\n\r\nkasuri-replay 2\r\n".as_bytes()] {
        fs::write(&path, contents).unwrap();
        let (status, _, errors) = record(&path);
        assert_eq!((status, errors.as_str()), (0, ""));
        assert!(fs::read_to_string(&path).unwrap().starts_with("kasuri-replay 1\nscene danmaku\n"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_screenshot_accepts_an_empty_file_or_a_png() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("image.txt");
    for contents in [b"", PNG] {
        fs::write(&path, contents).unwrap();
        let (_, _, errors) = screenshot(&path);
        assert!(errors.starts_with("error: there is no display"), "{errors}");
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_appears_during_the_game_is_kept() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("late");
    let mut endless =
        demo(&["--headless", "--frames", "10000000", "--scene", "swarm", "--events", "--record"]);
    let mut child =
        endless.arg(&path).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The first event shows that the path has passed the first check.
    BufReader::new(child.stdout.take().unwrap()).lines().next();
    fs::write(&path, MAP).unwrap();
    let kill = Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status();
    assert!(kill.unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("is not a replay"));
    assert_eq!(fs::read(&path).unwrap(), MAP);
}

#[test]
#[cfg(target_os = "linux")]
fn a_recording_can_be_written_to_a_pipe() {
    let (status, out, _) = record(Path::new("/dev/stdout"));
    assert!(status == 0 && out.contains("kasuri-replay 1\n"), "{out}");
}
