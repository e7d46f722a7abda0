//! Fuzzes the parser of Kasuri's XML map format.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    kasuri_fuzz::maps::check(kasuri_maps::Dungeon::from_bytes(bytes));
});
