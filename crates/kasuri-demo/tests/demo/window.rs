//! Tests in a real window, with keyboard and mouse input from `xdotool`. Run them under `xvfb-run`.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::{demo, run};

const TIMEOUT: Duration = Duration::from_secs(90);
/// The tests share one keyboard, so they must not run at the same time.
static DISPLAY: Mutex<()> = Mutex::new(());

struct Window {
    child: Child,
    events: Receiver<String>,
    id: String,
}

#[track_caller]
fn xdotool(text: &str) -> String {
    let (status, out, errors) = run(Command::new("xdotool").args(text.split(' ')));
    assert_eq!(status, 0, "xdotool {text}: {errors}");
    out
}

impl Window {
    fn open(command: &mut Command) -> Self {
        let mut child = command.arg("--events").stdout(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, events)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let mut window = Self { child, events, id: String::new() };
        window.wait_for("scene ");
        window.id = xdotool("search --sync --name ^Kasuri$").trim().into();
        xdotool(&format!("windowfocus --sync {}", window.id));
        window
    }

    #[track_caller]
    fn wait_for(&self, text: &str) -> String {
        let mut seen = Vec::new();
        while let Ok(event) = self.events.recv_timeout(TIMEOUT) {
            if event.contains(text) {
                return event;
            }
            seen.push(event);
        }
        panic!("no event contained {text}; the events were {seen:?}");
    }

    #[track_caller]
    fn hold_until(&self, key: &str, text: &str) -> String {
        xdotool(&format!("keydown {key}"));
        let event = self.wait_for(text);
        xdotool(&format!("keyup {key}"));
        event
    }

    fn point_at(&self, x: u32, y: u32) {
        xdotool(&format!("mousemove --window {} {x} {y}", self.id));
    }

    fn play_every_scene(&self) {
        self.hold_until("1", "HIT!!: circle and circle");
        self.point_at(580, 380);
        xdotool("mousedown 1");
        self.wait_for("picks up B");
        self.point_at(700, 380);
        self.wait_for("not HIT");
        self.point_at(500, 380);
        self.wait_for("HIT!!");
        xdotool("mouseup 1");

        self.hold_until("2", "scene danmaku");
        self.wait_for("the player grazes");
        self.wait_for("the player dies, and has 2 lives left");
        self.hold_until("x", "a bomb goes off");

        self.hold_until("3", "scene dungeon");
        assert!(self.hold_until("Right", "stops at a wall").ends_with("(154, 152)"));
        self.hold_until("x", "breaks a wall");
        assert!(self.hold_until("d", "stops at a wall").ends_with("(170, 152)"));

        self.hold_until("4", "1000 shapes in the world");
        self.hold_until("space", "1000 shapes in the quadtree");
        xdotool("click 4");
        self.wait_for("5000 shapes in the quadtree");

        self.hold_until("6", "3000 enemies");
        self.hold_until("space", "a blast");
        self.hold_until("z", "the crowd can hold the hero");
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // Errors are ignored, because the process may have exited already.
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
#[ignore = "needs a display and xdotool"]
fn every_scene_is_played_and_the_recording_replays_to_the_same_hash() {
    let (_display, folder) = (DISPLAY.lock(), tempfile::tempdir().unwrap());
    let modes: [&[&str]; 2] = [&[], &["--inline"]];
    for mode in modes {
        let file = folder.path().join("game.replay");
        let mut window = Window::open(demo(mode).arg("--record").arg(&file));
        window.play_every_scene();
        let ending = window.hold_until("Escape", " frames, hash ") + "\n";
        assert!(window.child.wait().unwrap().success());
        for replay in
            modes.map(|mode| [mode, &["--headless"]].concat()).into_iter().chain([mode.to_vec()])
        {
            assert_eq!(
                run(demo(&replay).arg("--replay").arg(&file)),
                (0, ending.clone(), String::new()),
                "{replay:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs a display"]
fn a_screenshot_shows_each_scene() {
    let (_display, folder) = (DISPLAY.lock(), tempfile::tempdir().unwrap());
    for scene in ["lab", "danmaku", "dungeon", "swarm", "platformer", "horde"] {
        let file = folder.path().join("scene.png");
        let (status, out, _) =
            run(demo(&["--scene", scene, "--frames", "100", "--screenshot"]).arg(&file));
        assert_eq!(
            (status, out),
            (0, run(&mut demo(&["--scene", scene, "--frames", "100", "--headless"])).1)
        );
        let mut reader = png::Decoder::new(BufReader::new(std::fs::File::open(file).unwrap()))
            .read_info()
            .unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let size = reader.next_frame(&mut pixels).map(|image| (image.width, image.height)).unwrap();
        let colors: HashSet<&[u8]> =
            pixels.chunks(3 * 1280).flat_map(|row| row.chunks(3).take(960)).collect();
        assert!(
            size == (1280, 720) && colors.len() > 300,
            "{scene}: {size:?} in {} colours",
            colors.len()
        );
    }
}
