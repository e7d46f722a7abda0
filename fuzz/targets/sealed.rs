//! Fuzzes the parsers of sealed files and of keys.
#![no_main]

use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use kasuri_fuzz::{check_message, maps};
use kasuri_maps::{Key, Loader};

const KEY: &str = include_str!("../../crates/kasuri-maps/tests/stored/key-1.txt");
const HEADER_BYTES: usize = 44;

/// Encrypts the body with a valid authentication tag. A mutated file never has one, so the fuzzer
/// would not reach the parser otherwise. Anybody who extracts a game's key can do the same.
fn forged(bytes: &[u8], key: &Key) -> Option<Vec<u8>> {
    let (header, body) = bytes.split_at_checked(HEADER_BYTES)?;
    let nonce = XNonce::from(*header.last_chunk::<24>()?);
    let cipher = XChaCha20Poly1305::new(&key.to_bytes().into());
    Some([header, &cipher.encrypt(&nonce, Payload { msg: body, aad: header }).ok()?].concat())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let key: Key = KEY.parse().unwrap();
    String::from_utf8_lossy(bytes).parse::<Key>().map_or_else(check_message, drop);
    key.unseal(bytes).map_or_else(check_message, drop);
    if let Some(file) = forged(bytes, &key) {
        maps::check(Loader::new().key(&key).load_bytes(file, "map.kseal"));
    }
    if bytes.len().is_multiple_of(16) {
        let mut sealed = key.seal(bytes).unwrap();
        assert_eq!(key.unseal(&sealed).unwrap(), bytes);
        let index = bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % sealed.len();
        sealed[index] ^= 1;
        key.unseal(sealed).unwrap_err();
    }
});
