//! Fuzzes the importer of LDtk projects, including external level files.
#![no_main]

const RULES: [&[&str]; 4] = [
    &[],
    &[],
    &["class:wall", "property:solid", "layer:Walls"],
    &["tile:1@one-way=top", "property:kind=rock@blocks=1"],
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kasuri_fuzz::maps::check_imports(bytes, &RULES));
