//! Closed pipes, full disks, missing folders and signals.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::folder::Folder;
use crate::in_repository;

const PROGRAM: &str = env!("CARGO_BIN_EXE_kasuri");

const PRINTING: [&str; 9] = [
    "--help",
    "--version",
    "map seal --help",
    "pairs samples/shooter.json",
    "pairs samples/crypt.xml --json",
    "query crates/kasuri-cli/tests/cases/plain.jsonl",
    "map info samples/crypt.xml",
    "map show samples/crypt.xml",
    "map check samples/crypt.xml",
];
/// Commands that write a file. Each lacks only its output path.
const MAKING: [&str; 5] = [
    "map generate --seed 1 --size 60x40 --force -o",
    "map convert --force samples/crypt.xml",
    "map render samples/crypt.xml -o",
    "map seal samples/crypt.xml --key-file samples/crypt.key -o",
    "map unseal samples/crypt.kseal --key-file samples/crypt.key --force -o",
];
const DRAWING: [&str; 2] = ["pairs samples/shooter.json --svg", "pairs samples/crypt.xml --svg"];

fn all_that_print() -> impl Iterator<Item = String> {
    PRINTING.map(String::from).into_iter().chain(MAKING.map(|command| format!("{command} -")))
}

fn all_that_save() -> impl Iterator<Item = &'static str> {
    MAKING.into_iter().chain(DRAWING)
}

fn status_and_errors(command: &mut Command) -> (Option<i32>, String) {
    let output = command.current_dir(in_repository("")).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn print_into(command: &str, out: impl Into<Stdio>) -> (Option<i32>, String) {
    status_and_errors(Command::new(PROGRAM).args(command.split(' ')).stdout(out))
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    for command in all_that_print() {
        let (reader, mut writer) = io::pipe().unwrap();
        drop(reader);
        // Another test's child holds the reader too, between its fork and its exec.
        while writer.write_all(b"?").is_ok() {}
        assert_eq!(print_into(&command, writer), (Some(1), String::new()), "{command}");
    }
}

#[test]
fn printing_to_a_full_disk_is_an_error() {
    let error = "error: cannot write to standard output: No space left on device (os error 28)\n";
    for command in all_that_print() {
        let full = File::options().write(true).open("/dev/full").unwrap();
        assert_eq!(print_into(&command, full), (Some(1), error.into()), "{command}");
    }
}

#[test]
fn saving_to_a_full_device_or_a_missing_folder_is_an_error() {
    let folder = Folder::new();
    for command in all_that_save() {
        folder.refuses(&format!("{command} /dev/full"), 1, "/dev/full: cannot write it: No space");
    }
    for command in all_that_save().chain(["map keygen -o"]) {
        folder.refuses(&format!("{command} @gone/a"), 1, "gone/a: cannot write it: No such file");
    }
    assert_eq!(folder.files(), [""; 0]);
}

#[test]
fn a_save_that_runs_out_of_room_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    for command in all_that_save() {
        folder.write("old", "");
        folder.output(&format!("{command} @old"));
        let old = folder.read("old");
        let mut cramped = Command::new("sh");
        cramped.args(["-c", r#"trap "" XFSZ; ulimit -f 0; exec "$0" "$@""#, PROGRAM]);
        let (status, errors) =
            status_and_errors(cramped.args(folder.words(&format!("{command} @old"))));
        assert!(status == Some(1) && errors.contains("old: cannot write it: "), "{errors}");
        assert_eq!((folder.files(), folder.read("old")), (vec!["old".into()], old));
    }
}

#[test]
fn a_signal_during_a_save_leaves_nothing_behind() {
    let folder = Folder::new();
    // Four million shapes, so that the signal comes long before the end.
    let shapes = "<aabb min='0 0' max='8 8'/>".repeat(4);
    let rows = format!("<row>{}</row>", "a".repeat(1000)).repeat(1000);
    let tile = format!("<tile symbol='a'>{shapes}</tile>");
    folder.write("map", format!("<dungeon version='1'>{tile}<grid>{rows}</grid></dungeon>"));
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        let arguments = folder.words("map render @map -o @map.svg");
        let mut child = Command::new(PROGRAM).args(arguments).spawn().unwrap();
        while folder.files().len() == 1 && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(1));
        }
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(folder.files(), ["map"]);
    }
}

#[test]
fn devices_and_redirected_standard_output_need_no_force() {
    let folder = Folder::new();
    for command in all_that_save().map(|command| command.replace(" --force", "")) {
        folder.output(&format!("{command} /dev/null"));
        folder.write("log", "old");
        let log = File::options().append(true).open(&folder.words("@log")[0]).unwrap();
        assert_eq!(print_into(&format!("{command} /dev/stdout"), log), (Some(0), String::new()));
        let log = folder.read("log");
        assert!(log.starts_with(b"old") && log.len() > 500, "{command}");
    }
}

#[test]
fn a_file_that_appears_during_the_work_is_not_replaced() {
    for command in ["map convert @pipe @late", "map render @pipe -o @late"] {
        let folder = Folder::new();
        let pipe = &folder.words("@pipe")[0];
        assert!(Command::new("mkfifo").arg(pipe).status().unwrap().success());
        thread::scope(|scope| {
            scope.spawn(|| folder.refuses(command, 1, "late: it already exists"));
            // This waits until the program has checked its output and opens its input.
            let mut input = File::create(pipe).unwrap();
            folder.write("late", "notes");
            input.write_all(b"#.#").unwrap();
        });
        assert_eq!((folder.read("late"), folder.files().len()), (b"notes".into(), 2));
    }
}
