//! Kasuri's own XML.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    kasuri_fuzz::maps::check(kasuri_maps::Dungeon::from_bytes(bytes));
});
