//! Sealed files: DEFLATE compression, then authenticated encryption with XChaCha20-Poly1305.
//!
//! A file is a header and the ciphertext. Invariants:
//! - The header is the associated data, so a change to any byte is detected.
//! - Each file has a new random nonce. XChaCha's 24-byte nonce makes a repeat negligibly likely, so
//!   no counter has to be stored with the key.
//! - Nothing is decompressed before it is authenticated, and decompression stops at the length in
//!   the header.

use std::fmt;
use std::io::{self, Read, Write};
use std::path::Path;
use std::str::FromStr;

use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;

use crate::error::{Error, ErrorKind, Result};
use crate::{files, limits, text};

/// The file signature. No ASCII or UTF-8 text starts with `0x89`, and the `\r\n` reveals a transfer
/// that converted line endings.
const MAGIC: [u8; 8] = *b"\x89KSEAL\r\n";
const VERSION: u32 = 1;
const NONCE_BYTES: usize = 24;
/// The magic, the version, the length of the contents and the nonce.
const HEADER_BYTES: usize = MAGIC.len() + 4 + 8 + NONCE_BYTES;

/// A 32-byte secret key that seals and unseals a game's maps.
///
/// A key that ships in a game prevents only casual inspection: anyone who has the game can extract
/// it.
#[derive(Clone, PartialEq, Eq)]
pub struct Key([u8; 32]);

impl Key {
    /// Creates a key from its bytes.
    pub const fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The key's bytes.
    pub const fn to_bytes(&self) -> [u8; 32] {
        self.0
    }

    /// Generates a key with the operating system's random number generator.
    ///
    /// # Errors
    /// If the system has no random number generator, as in a bare WebAssembly module in a browser.
    pub fn generate() -> Result<Self> {
        random().map(Self)
    }

    /// Reads a key file, which has 64 hexadecimal digits. To read a key from a string, use
    /// [`str::parse`].
    ///
    /// # Errors
    /// If the file cannot be read or is not a key.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let bytes = files::read(&path)?;
        text::decode(&bytes)
            .unwrap_or_default()
            .parse()
            .map_err(|error: Error| error.in_file(path.as_ref()))
    }

    /// Writes a new key file. On Unix only its owner can read it. On Windows it inherits its
    /// folder's permissions.
    ///
    /// # Errors
    /// If the file cannot be written, or already exists. Replacing a key would make its maps
    /// unreadable.
    pub fn save_new(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, text) = (path.as_ref(), hex::encode(self.0) + "\n");
        files::write_secret(path, text.as_bytes()).map_err(|error| match error.kind() {
            kind @ io::ErrorKind::AlreadyExists => {
                Error::new(ErrorKind::Io(kind), "it exists, and a key never replaces a file")
                    .in_file(path)
            }
            _ => Error::io("write", path, &error),
        })
    }

    /// Compresses and encrypts `contents`. The nonce is random, so each call gives different bytes.
    ///
    /// # Errors
    /// If `contents` exceeds the [limit](limits::MAX_FILE_BYTES), or the system has no random
    /// number generator.
    #[doc(alias = "encrypt")]
    pub fn seal(&self, contents: impl AsRef<[u8]>) -> Result<Vec<u8>> {
        let contents = contents.as_ref();
        limits::check_bytes("what is to be sealed", contents.len() as u64)?;
        let (nonce, length) = (random::<NONCE_BYTES>()?, contents.len() as u64);
        let mut sealed =
            [&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), &nonce].concat();
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        let compressed = encoder.write_all(contents).and_then(|()| encoder.finish()).ok();
        let encrypt = |compressed: Vec<u8>| {
            self.cipher()
                .encrypt(&XNonce::from(nonce), Payload { msg: &compressed, aad: &sealed })
                .ok()
        };
        let body =
            compressed.and_then(encrypt).ok_or_else(|| Error::invalid("it cannot be sealed"))?;
        sealed.extend(body);
        limits::check_bytes("the sealed file", sealed.len() as u64)?;
        Ok(sealed)
    }

    /// Authenticates, decrypts and decompresses a sealed file.
    ///
    /// # Errors
    /// If the key is wrong, or the file is truncated, modified or of an unknown version.
    #[doc(alias = "decrypt")]
    pub fn unseal(&self, sealed: impl AsRef<[u8]>) -> Result<Vec<u8>> {
        let sealed = sealed.as_ref();
        limits::check_bytes("the file", sealed.len() as u64)?;
        if !is_sealed(sealed) {
            return Err(Error::invalid("it is not a sealed file"));
        }
        let wrong = || Error::new(ErrorKind::WrongKey, "the key is wrong, or the file is damaged");
        let cut = || Error::invalid("the sealed file is cut short");
        let (magic, rest) = sealed.split_first_chunk().ok_or_else(cut)?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        match u32::from_le_bytes(*version) {
            _ if *magic != MAGIC => {
                return Err(Error::invalid("the sealed file was copied as text"));
            }
            newer if newer > VERSION => return Err(Error::newer("sealing", newer, VERSION)),
            _ => {}
        }
        let (length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let (nonce, body) = rest.split_first_chunk::<NONCE_BYTES>().ok_or_else(cut)?;
        let payload = Payload { msg: body, aad: &sealed[..HEADER_BYTES] };
        let compressed =
            self.cipher().decrypt(&XNonce::from(*nonce), payload).map_err(|_| wrong())?;

        let length = u64::from_le_bytes(*length);
        limits::check_bytes("what it holds", length)?;
        let mut contents = Vec::with_capacity(length as usize + 1);
        let read = DeflateDecoder::new(&compressed[..]).take(length + 1).read_to_end(&mut contents);
        let is_whole = read.is_ok_and(|read| read as u64 == length);
        is_whole
            .then_some(contents)
            .ok_or_else(|| Error::invalid("it does not hold what its header says"))
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(&self.0.into())
    }
}

pub(crate) fn is_sealed(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC.trim_ascii_end())
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
fn random<const COUNT: usize>() -> Result<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    getrandom::fill(&mut bytes).map_err(no_randomness)?;
    Ok(bytes)
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
fn random<const COUNT: usize>() -> Result<[u8; COUNT]> {
    Err(no_randomness("this platform has none"))
}

fn no_randomness(cause: impl fmt::Display) -> Error {
    Error::new(
        ErrorKind::Io(io::ErrorKind::Unsupported),
        format!("there is no randomness: {cause}"),
    )
}

/// Parses 64 hexadecimal digits, such as the text of a key file.
impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut bytes = [0; 32];
        hex::decode_to_slice(text.trim_start_matches('\u{feff}').trim(), &mut bytes)
            .map_err(|_| Error::invalid("it is not a key, which has 64 hexadecimal digits"))?;
        Ok(Self(bytes))
    }
}

/// The `Debug` output omits the key's bytes.
impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Key").finish_non_exhaustive()
    }
}
