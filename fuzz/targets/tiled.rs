//! Fuzzes the importer of Tiled's TMX and JSON maps, including tilesets, templates, projects and worlds.
#![no_main]

const RULES: [&[&str]; 4] = [
    &[],
    &["tile-shapes"],
    &["class:wall", "property:solid", "property:kind=rock", "layer:Walls"],
    &[
        "shaped-layer:Walls@one-way=top",
        "name:wall@blocks=1",
        "tile:0-2@one-way=left",
        "property:solid",
    ],
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kasuri_fuzz::maps::check_imports(bytes, &RULES));
