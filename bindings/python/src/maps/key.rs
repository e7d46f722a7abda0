//! `Key`: seals and unseals maps.

use std::path::PathBuf;

use kasuri_maps as m;
use pyo3::prelude::*;

use super::dungeon::Contents;
use crate::error::{Result, invalid};

/// A secret of 32 bytes, or of 64 hexadecimal digits, that seals and unseals a game's maps.
///
/// It prevents only casual inspection: anyone who has the game can extract it.
#[pyclass(frozen, eq, module = "kasuri")]
#[derive(PartialEq)]
pub struct Key(pub m::Key);

#[pymethods]
impl Key {
    #[new]
    #[pyo3(signature = (secret: "str | bytes"))]
    fn new(secret: &Bound<'_, PyAny>) -> Result<Self> {
        if let Ok(digits) = secret.extract::<&str>() {
            return Ok(Self(digits.parse()?));
        }
        let bytes = secret
            .extract::<Contents>()?
            .0
            .try_into()
            .map_err(|_| invalid("a key has 32 bytes"))?;
        Ok(Self(m::Key::from_bytes(bytes)))
    }

    /// A new key from the system's random number generator.
    #[staticmethod]
    fn generate() -> Result<Self> {
        Ok(Self(m::Key::generate()?))
    }

    /// Reads a key file.
    #[staticmethod]
    fn load(path: PathBuf) -> Result<Self> {
        Ok(Self(m::Key::load(path)?))
    }

    /// Writes a key file. It never replaces one, since that would make its maps unreadable.
    fn save_new(&self, path: PathBuf) -> Result {
        Ok(self.0.save_new(path)?)
    }

    /// Compresses and encrypts any contents.
    fn seal(&self, py: Python<'_>, contents: Contents) -> Result<Vec<u8>> {
        Ok(py.detach(|| self.0.seal(contents.0))?)
    }

    /// Authenticates, decrypts and decompresses what was sealed.
    fn unseal(&self, py: Python<'_>, sealed: Contents) -> Result<Vec<u8>> {
        Ok(py.detach(|| self.0.unseal(sealed.0))?)
    }

    fn __bytes__(&self) -> Vec<u8> {
        self.0.to_bytes().to_vec()
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (self.__bytes__(),)
    }
}
