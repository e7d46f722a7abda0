//! Fuzzes the input lines of `kasuri query`.
#![no_main]
#![allow(dead_code, unused_imports, unused_macros, reason = "it needs only a part of the program")]

#[path = "../../crates/kasuri-cli/src/files.rs"]
mod files;
#[path = "../../crates/kasuri-cli/src/json.rs"]
mod json;
#[path = "../../crates/kasuri-cli/src/query.rs"]
mod query;
#[path = "../../crates/kasuri-cli/src/shapes.rs"]
mod shapes;
#[path = "../../crates/kasuri-cli/src/slide.rs"]
mod slide;
#[path = "../../crates/kasuri-cli/src/terminal.rs"]
mod terminal;

/// The maximum number of frames in a query. More would only slow the fuzzer.
const MAX_FRAMES: f64 = 100.0;

libfuzzer_sys::fuzz_target!(|line: &[u8]| {
    let parsed: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
    if parsed["frames"].as_f64().is_some_and(|frames| frames > MAX_FRAMES && frames <= 1e6) {
        return;
    }
    match query::answer_line(line, 1) {
        // serde_json writes a NaN or an infinity as `null`.
        Ok(answer) => assert!(!serde_json::to_string(&answer).unwrap().contains("null")),
        Err(error) => kasuri_fuzz::check_message(error),
    }
});
