//! Fuzzes the scene files of `kasuri pairs`, and compares the pairs with brute force.
#![no_main]
#![allow(dead_code, unused_imports, unused_macros, reason = "it needs only a part of the program")]

#[path = "../../crates/kasuri-cli/src/files.rs"]
mod files;
#[path = "../../crates/kasuri-cli/src/json.rs"]
mod json;
#[path = "../../crates/kasuri-cli/src/scene.rs"]
mod scene;
#[path = "../../crates/kasuri-cli/src/shapes.rs"]
mod shapes;

use kasuri::{World, overlaps};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = files::decode(bytes.to_vec(), "scene".as_ref());
    let items = match text.and_then(|text| scene::parse(&text)) {
        Ok(items) => items,
        Err(error) => return kasuri_fuzz::check_message(error),
    };
    let (mut world, mut pairs, mut expected) = (World::new(), Vec::new(), Vec::new());
    let handles: Vec<_> = items.iter().map(|item| world.insert(item.collider()).unwrap()).collect();
    let accepts = |a: usize, b: usize| world.mask(handles[a]).unwrap().contains(items[b].layer);
    for (a, b) in (0..items.len()).flat_map(|a| (a + 1..items.len()).map(move |b| (a, b))) {
        if (accepts(a, b) || accepts(b, a)) && overlaps(&items[a].shape, &items[b].shape) {
            expected.push(if accepts(a, b) { (a, b) } else { (b, a) });
        }
    }
    world.pairs(&mut pairs);
    assert!(pairs.iter().map(|pair| (pair.a.index(), pair.b.index())).eq(expected));
});
