use std::{fs, io};

use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use kasuri_maps::{Dungeon, ErrorKind, Key, Loader, Rooms};

use crate::random::{self, seeded};
use crate::{load, refusal};

const KEY: Key = Key::from_bytes([7; 32]);

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    let (mut rng, loader) = (seeded(20), Loader::new().key(&KEY));
    for (round, dungeon) in
        [load("#.+")].into_iter().chain((0..3).map(|_| random::dungeon(&mut rng))).enumerate()
    {
        let sealed = KEY.seal(dungeon.to_xml().unwrap()).unwrap();
        let is_refused =
            |bytes: &[u8]| KEY.unseal(bytes).is_err() && loader.load_bytes(bytes, "").is_err();
        for index in 0..sealed.len() {
            assert!(is_refused(&sealed[..index]));
            for change in (1..=255_u8).filter(|change| round == 0 || change.is_power_of_two()) {
                let mut changed = sealed.clone();
                changed[index] ^= change;
                assert!(is_refused(&changed), "byte {index} by {change}");
            }
        }
        assert!(is_refused(&[&sealed[..], &[0]].concat()) && !is_refused(&sealed));
    }
}

#[test]
fn a_sealed_map_is_small_shows_nothing_and_needs_its_own_key() {
    let xml = Rooms::new().generate(1, [200, 200]).unwrap().to_xml().unwrap();
    let sealed = KEY.seal(&xml).unwrap();
    assert!(sealed.len() < xml.len() / 5 && !sealed.windows(5).any(|five| five == b"<row>"));
    assert_ne!(sealed[20..44], KEY.seal(&xml).unwrap()[20..44], "a nonce is never used again");
    assert_eq!(KEY.unseal(&sealed).unwrap(), xml.as_bytes());
    assert_eq!(refusal(&sealed).kind(), ErrorKind::NeedsKey);
    assert_eq!(Key::generate().unwrap().unseal(&sealed).unwrap_err().kind(), ErrorKind::WrongKey);

    let mut newer = sealed;
    newer[8] = 2;
    let error = KEY.unseal(newer).unwrap_err();
    assert!(error.kind() == ErrorKind::NewerVersion && error.to_string().contains("version 2"));
}

#[test]
fn a_file_that_unpacks_to_more_than_it_says_or_than_the_limit_is_refused() {
    let sealed = KEY.seal([b'#'; 5000]).unwrap();
    let cipher = XChaCha20Poly1305::new(&KEY.to_bytes().into());
    let nonce: [u8; 24] = sealed[20..44].try_into().unwrap();
    let packed =
        cipher.decrypt(&nonce.into(), Payload { msg: &sealed[44..], aad: &sealed[..44] }).unwrap();
    let claiming = |length: u64| {
        let header = [&sealed[..12], &length.to_le_bytes(), &nonce].concat();
        let body = cipher.encrypt(&nonce.into(), Payload { msg: &packed, aad: &header }).unwrap();
        KEY.unseal([header, body].concat())
            .map(|contents| contents.len())
            .map_err(|error| error.kind())
    };
    let expected =
        [Ok(5000), Err(ErrorKind::Invalid), Err(ErrorKind::Invalid), Err(ErrorKind::TooLarge)];
    assert_eq!([5000, 10, 5001, u64::MAX].map(claiming), expected);
}

#[test]
fn a_key_file_is_never_replaced_and_reads_however_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (path, key) = (folder.path().join("game.key"), Key::generate().unwrap());
    key.save_new(&path).unwrap();
    assert_eq!(
        KEY.save_new(&path).unwrap_err().kind(),
        ErrorKind::Io(io::ErrorKind::AlreadyExists)
    );
    assert_eq!(
        (Key::load(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
        (key.clone(), 1)
    );
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).unwrap()) & 0o077, 0);
    assert_eq!(format!("{key:?}"), "Key(..)");

    let text = format!("\u{feff} {}\r\n", fs::read_to_string(&path).unwrap().to_uppercase());
    fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()).unwrap();
    assert_eq!((Key::load(&path).unwrap(), text.parse().unwrap()), (key.clone(), key.clone()));
    assert!(
        ["", "abc", &"g".repeat(64), &"0".repeat(66)]
            .iter()
            .all(|text| text.parse::<Key>().is_err())
    );

    let map = folder.path().join("level.kseal");
    load("#.+").save_sealed(&map, &key).unwrap();
    assert_eq!(Loader::new().key(&key).load(&map).unwrap(), load("#.+"));
    fs::write(&map, "#.+").unwrap();
    assert!(Dungeon::load(&map).unwrap_err().to_string().contains("not a sealed file"));
}
