//! Fuzzes the importer of Tiled's TMX and JSON maps, including tilesets and templates.
#![no_main]

const RULES: [&[&str]; 3] =
    [&[], &["tile-shapes"], &["class:wall", "property:solid", "property:kind=rock", "layer:Walls"]];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kasuri_fuzz::maps::check_imports(bytes, &RULES));
