//! Decompresses the module. With LZMA it is a quarter smaller than with gzip, the only format that every host decodes.

use lzma_rust2::{LzmaReader, Read};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn unpack(packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut module = vec![0; length];
    LzmaReader::new_mem_limit(packed, u32::MAX, None).ok()?.read_exact(&mut module).ok()?;
    Some(module)
}
