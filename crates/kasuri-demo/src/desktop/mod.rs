//! The demo as a program.

mod options;
mod replay;
mod screenshot;
mod session;
mod worker;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::{self, ExitCode};

use anyhow::{Context, Result};
use clap::Parser;
use macroquad::input::{KeyCode, is_key_pressed, is_quit_requested, prevent_quit};
use options::Options;
use session::Session;
use worker::Worker;

use crate::driver::{InLine, Steps};
use crate::sim::Input;
use crate::window;

fn tell(kind: &str, message: impl Display) {
    // If standard error is closed, the status is all that is left to tell.
    let _ = writeln!(io::stderr(), "{kind}: {message}");
}

fn exit(outcome: Result<()>) -> ! {
    outcome.as_ref().err().inspect(|error| tell("error", format_args!("{error:#}")));
    process::exit(outcome.is_err().into())
}

pub fn main() -> ExitCode {
    let options = Options::parse();
    let (session, expected) = options
        .session()
        .and_then(|started| session::end_on_interrupt().map(|()| started))
        .unwrap_or_else(|error| exit(Err(error)));
    if options.headless {
        exit(
            run_unseen(session, options.inline)
                .and_then(|session| finish(session, expected, &options)),
        );
    }
    // A window that cannot be opened is a panic in miniquad.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|panic| {
        let cause =
            panic.payload_as_str().and_then(|cause| cause.lines().next()).unwrap_or_default();
        tell(
            "error",
            format_args!(
                "there is no display to open a window on ({cause}); try xvfb-run, or --headless"
            ),
        );
        process::exit(1);
    }));
    window::open(async move {
        std::panic::set_hook(usual_hook);
        // On some systems, the window's loop never returns.
        exit(
            run_seen(session, &options)
                .await
                .and_then(|session| finish(session, expected, &options)),
        );
    });
    ExitCode::FAILURE
}

fn run_unseen(mut session: Session, is_in_line: bool) -> Result<Session> {
    if !is_in_line {
        return Worker::start(session, false)?.join();
    }
    while !session.has_ended() {
        session.step(Input::default())?;
    }
    Ok(session)
}

async fn run_seen(session: Session, options: &Options) -> Result<Session> {
    prevent_quit();
    let is_closed = || is_quit_requested() || is_key_pressed(KeyCode::Escape);
    if let Some(path) = &options.screenshot {
        let mut session = run_unseen(session, options.inline)?;
        session.failure =
            session.failure.or(screenshot::save(&session.game.frame(), path).await.err());
        Ok(session)
    } else if options.inline {
        let mut driver = InLine::new(session);
        window::play(&mut driver, is_closed).await.map(|()| driver.steps)
    } else {
        let mut driver = Worker::start(session, true)?;
        let outcome = window::play(&mut driver, is_closed).await;
        driver.close();
        outcome.and(driver.join())
    }
}

fn finish(session: Session, expected: Option<u64>, options: &Options) -> Result<()> {
    let hash = session.game.hash();
    if let Some((mut recording, path)) = session.recording.zip(options.record.as_ref()) {
        recording.hash = Some(hash);
        kasuri_maps::files::write(path, |out| write!(out, "{recording}"))?;
    }
    session.failure.map_or(Ok(()), Err)?;
    let is_complete = Some(session.game.frames()) == session.last_frame;
    if let Some(expected) = expected.filter(|&expected| is_complete && expected != hash) {
        tell(
            "warning",
            format_args!(
                "the recorded game ended with the hash {expected:016x}; it is of another demo, or was changed"
            ),
        );
    }
    writeln!(io::stdout(), "{} frames, hash {hash:016x}", session.game.frames())
        .context("cannot write to standard output")
}
