//! The desktop entry point.

mod options;
mod output;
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
use output::OutputKind;
use session::Session;
use worker::Worker;

use crate::driver::{InlineDriver, Simulation};
use crate::sim::Input;
use crate::window;

fn print_diagnostic(kind: &str, message: impl Display) {
    // If standard error is closed, only the exit status can report the problem.
    let _ = writeln!(io::stderr(), "{kind}: {message}");
}

fn exit(result: Result<()>) -> ! {
    result.as_ref().err().inspect(|error| print_diagnostic("error", format_args!("{error:#}")));
    process::exit(result.is_err().into())
}

pub fn main() -> ExitCode {
    let options = Options::parse();
    let (session, expected_hash) = options
        .session()
        .and_then(|started| session::end_on_interrupt().map(|()| started))
        .unwrap_or_else(|error| exit(Err(error)));
    if options.headless {
        exit(
            run_headless(session, options.inline)
                .and_then(|session| finish(session, expected_hash, &options)),
        );
    }
    // miniquad panics if it cannot open a window. Report that as a normal error.
    let default_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|panic| {
        let cause =
            panic.payload_as_str().and_then(|cause| cause.lines().next()).unwrap_or_default();
        print_diagnostic(
            "error",
            format_args!(
                "there is no display to open a window on ({cause}); try xvfb-run, or --headless"
            ),
        );
        process::exit(1);
    }));
    window::open(async move {
        std::panic::set_hook(default_hook);
        // Exit here, because on some systems the window's event loop never returns.
        exit(
            run_windowed(session, &options)
                .await
                .and_then(|session| finish(session, expected_hash, &options)),
        );
    });
    ExitCode::FAILURE
}

fn run_headless(mut session: Session, is_inline: bool) -> Result<Session> {
    if !is_inline {
        return Worker::start(session, false)?.join();
    }
    while !session.has_ended() {
        session.step(Input::default())?;
    }
    Ok(session)
}

async fn run_windowed(session: Session, options: &Options) -> Result<Session> {
    prevent_quit();
    let is_closed = || is_quit_requested() || is_key_pressed(KeyCode::Escape);
    if let Some(path) = &options.screenshot {
        let mut session = run_headless(session, options.inline)?;
        session.failure =
            session.failure.or(screenshot::save(&session.game.frame(), path).await.err());
        Ok(session)
    } else if options.inline {
        let mut driver = InlineDriver::new(session);
        window::play(&mut driver, is_closed).await.map(|()| driver.simulation)
    } else {
        let mut driver = Worker::start(session, true)?;
        let result = window::play(&mut driver, is_closed).await;
        driver.close();
        result.and(driver.join())
    }
}

/// Saves the recording, then reports the session's failure or prints its hash.
fn finish(session: Session, expected_hash: Option<u64>, options: &Options) -> Result<()> {
    let hash = session.game.hash();
    if let Some((mut recording, path)) = session.recording.zip(options.record.as_ref()) {
        recording.hash = Some(hash);
        OutputKind::Replay.save(path, |out| write!(out, "{recording}"))?;
    }
    session.failure.map_or(Ok(()), Err)?;
    let is_complete = Some(session.game.frames()) == session.last_frame;
    if let Some(expected_hash) =
        expected_hash.filter(|&expected_hash| is_complete && expected_hash != hash)
    {
        print_diagnostic(
            "warning",
            format_args!(
                "the recorded game ended with the hash {expected_hash:016x}; the replay is from another version of the demo, or was edited"
            ),
        );
    }
    writeln!(io::stdout(), "{} frames, hash {hash:016x}", session.game.frames())
        .context("cannot write to standard output")
}
