//! Tests of recording, replaying and invalid input.

use std::fs;

use crate::{demo, in_repository, play, run};

/// A tour of all scenes, with the hash that this version gives.
const STORED: &str = "crates/kasuri-demo/tests/stored/six-scenes-1.replay";
/// A replay from a version whose dungeon gave other results.
const OLDER: &str = "crates/kasuri-demo/tests/stored/tour-1.replay";

#[test]
fn the_stored_replay_has_its_hash_on_the_worker_thread_and_inline() {
    let text = fs::read_to_string(in_repository(STORED)).unwrap().replace("\r\n", "\n");
    let hash = text.lines().find(|line| line.starts_with("hash ")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for mode in [&[][..], &["--inline"]] {
        let recorded = folder.path().join("again");
        let (status, out, errors) =
            run(demo(&["--headless", "--replay", STORED, "--record"]).arg(&recorded).args(mode));
        assert!(
            status == 0 && errors.is_empty() && out.trim_end().ends_with(hash),
            "{out}{errors}"
        );
        assert_eq!(fs::read_to_string(recorded).unwrap(), text);
    }
}

#[test]
fn an_older_replay_plays_to_its_end_with_a_warning() {
    let (status, out, errors) = run(&mut demo(&["--headless", "--replay", OLDER]));
    assert!(status == 0 && out.starts_with("1030 frames"), "{out}{errors}");
    assert!(
        errors.starts_with("warning: the recorded game") && errors.lines().count() == 1,
        "{errors}"
    );
}

#[test]
fn the_sample_replay_plays_to_its_end() {
    let (status, out, errors) = run(&mut demo(&["--headless", "--replay", "samples/storm.replay"]));
    assert!(status == 0 && errors.is_empty() && out.starts_with("307 frames"), "{out}{errors}");
}

#[test]
fn the_hash_depends_on_the_inputs_and_not_on_their_formatting() {
    let plain = play("danmaku", &["200 0 0 left z"], &[]);
    assert_eq!(
        play("danmaku", &["\r", "  150 0 0\tz left # why\r", "50 0 0 left z\r"], &[]),
        plain
    );
    assert_ne!(
        play("danmaku", &["20 0 0 left z", "180 0 0 z"], &[]).lines().last(),
        plain.lines().last()
    );
}

#[test]
fn invalid_input_gives_a_one_line_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.replay");
    let cases: [(&str, &[&str], &str); 11] = [
        ("", &[], "a.replay: this is not a replay"),
        ("kasuri-replay 2", &[], "version 2"),
        ("kasuri-replay 1\nscene moon", &[], "line 2: the scenes are"),
        ("kasuri-replay 1\n\n1 0 0 jump", &[], "line 3: the buttons are"),
        ("kasuri-replay 1\n0 0 0", &[], "line 2: the frames"),
        (
            "kasuri-replay 1\n9000000 0 0\n9000000 0 0",
            &[],
            "line 3: there are more frames than the limit",
        ),
        ("kasuri-replay 1\nmap 1", &[], "recorded on a map"),
        ("kasuri-replay 1\nmap 1", &["samples/crypt.xml"], "another map"),
        ("kasuri-replay 1", &["--record", "no/such/folder"], "a folder that exists"),
        ("kasuri-replay 1", &["--record", "folder/"], "a folder that exists"),
        ("kasuri-replay 1\nhash 1", &["samples/crypt.xml"], "without a map"),
    ];
    for (text, arguments, expected) in cases {
        fs::write(&path, text).unwrap();
        let (status, out, errors) =
            run(demo(&["--headless", "--replay"]).arg(&path).args(arguments));
        assert!(
            status == 1
                && out.is_empty()
                && errors.contains(expected)
                && errors.lines().count() == 1,
            "{text} gave {errors}"
        );
    }
    assert!(
        run(demo(&["--headless", "--replay"]).arg(&path).arg("--record").arg(&path))
            .2
            .contains("needs this file")
    );
    fs::write(&path, "kasuri-replay 1\nhash 1\n5 0 0").unwrap();
    assert!(
        run(demo(&["--headless", "--replay"]).arg(&path))
            .2
            .starts_with("warning: the recorded game ended with")
    );
    assert_eq!(
        [&["--headless"][..], &["--scene", "moon"], &["--screenshot", "a.png"]]
            .map(|usage| run(&mut demo(usage)).0),
        [2; 3]
    );
}

#[test]
#[cfg(unix)]
fn an_interrupted_game_keeps_its_recording() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let file = tempfile::NamedTempFile::new().unwrap();
    let mut endless =
        demo(&["--headless", "--frames", "10000000", "--scene", "swarm", "--events", "--record"]);
    let mut child = endless.arg(file.path()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.next();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let ending = lines.last().unwrap() + "\n";
    assert!(child.wait().unwrap().success());
    assert_eq!(run(demo(&["--headless", "--replay"]).arg(file.path())), (0, ending, String::new()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_display_gives_a_one_line_error() {
    let (status, _, errors) =
        run(demo(&["--frames", "1"]).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
    assert!(
        status == 1
            && errors.starts_with("error: there is no display")
            && errors.lines().count() == 1,
        "{errors}"
    );
}
