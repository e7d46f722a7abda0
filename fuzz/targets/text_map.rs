//! Fuzzes the parsers of plain text rows and of Moving AI grids.
#![no_main]

use kasuri_maps::{Dungeon, Format};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if matches!(Format::of_bytes(bytes), None | Some(Format::Rows | Format::MovingAi)) {
        let loaded = Dungeon::from_bytes(bytes);
        if let Ok(dungeon) = &loaded {
            let reloaded = Dungeon::from_bytes(dungeon.to_rows().unwrap()).unwrap();
            assert!(reloaded.runs().eq(dungeon.runs()));
        }
        kasuri_fuzz::maps::check(loaded);
    }
});
