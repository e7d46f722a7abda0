//! Fuzzes the importer of LDtk projects, including external level files.
#![no_main]

const RULES: [&[&str]; 3] = [&[], &[], &["class:wall", "property:solid", "layer:Walls"]];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kasuri_fuzz::maps::check_imports(bytes, &RULES));
