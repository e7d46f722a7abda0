//! Loading and saving dungeons.

use std::collections::HashMap;
use std::ffi::c_char;
use std::io;
use std::mem::MaybeUninit;
use std::path::{Component, Path};

use kasuri_maps::Loader;

use super::{KasuriDungeon, KasuriKey};
use crate::boundary::{
    Buffer, Failure, Options, Outcome, guard, hand_over, list, optional_text, text,
};
use crate::{KasuriError, KasuriStatus};

/// A file that the game has read itself, as from an archive.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriFile {
    /// Its path, as it lies beside the map's, with no needless `..`.
    pub path: *const c_char,
    /// Its contents.
    pub bytes: *const u8,
    /// How many bytes those are.
    pub count: usize,
}

/// What loading a map may need. It is an option struct, whose members start out null. One that a format
/// has no use for is ignored.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriLoader {
    /// Its `sizeof`, which the `init` function sets.
    pub size: usize,
    /// The key for sealed maps. Others still load.
    pub key: *const KasuriKey,
    /// Rules for the walls of Tiled and LDtk maps: "layer:NAME", "class:NAME", "property:NAME",
    /// "property:NAME=VALUE", "tile-shapes" or "none". With no rule, a layer called "collision" is the
    /// walls.
    pub walls: *const *const c_char,
    /// How many rules those are.
    pub wall_count: usize,
    /// The name, iid or number of an LDtk level. The default is the first.
    pub level: *const c_char,
    /// Maps, tilesets and templates. If there are any, the disk is not read.
    pub files: *const KasuriFile,
    /// How many files those are.
    pub file_count: usize,
}

// SAFETY: it starts with its size, and has only numbers and raw pointers.
unsafe impl Options for KasuriLoader {
    const NAME: &'static str = "KasuriLoader";
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        key: std::ptr::null(),
        walls: std::ptr::null(),
        wall_count: 0,
        level: std::ptr::null(),
        files: std::ptr::null(),
        file_count: 0,
    };
}

/// One of the `KASURI_MAP_FORMAT_` numbers.
pub type KasuriMapFormat = u32;
/// Kasuri's own XML.
pub const KASURI_MAP_FORMAT_XML: KasuriMapFormat = 0;
/// Plain rows of `#`, `.` and `+`, which hold only where the walls are.
pub const KASURI_MAP_FORMAT_ROWS: KasuriMapFormat = 1;
/// A map for Tiled.
pub const KASURI_MAP_FORMAT_TMX: KasuriMapFormat = 2;

impl KasuriLoader {
    /// # Safety
    /// The header's contract, for the options and all that they point to, during `'a`.
    unsafe fn get<'a>(options: *const Self) -> Outcome<Loader<'a>> {
        // SAFETY: the contract is the same.
        unsafe {
            let (options, mut loader) = (Self::read_or_default(options)?, Loader::new());
            if let Some(key) = options.key.as_ref() {
                loader = loader.key(&key.get());
            }
            for &rule in list(options.walls, options.wall_count, "walls")? {
                loader = loader.walls(text(rule, "walls")?.parse()?);
            }
            if let Some(level) = optional_text(options.level, "level")? {
                loader = loader.level(level);
            }
            let mut files: HashMap<&Path, &[u8]> = HashMap::new();
            for file in list(options.files, options.file_count, "files")? {
                files.insert(
                    plain(text(file.path, "path")?.as_ref()),
                    list(file.bytes, file.count, "bytes")?,
                );
            }
            let missing =
                || io::Error::new(io::ErrorKind::NotFound, "it is not among the loader's files");
            if !files.is_empty() {
                loader = loader
                    .reader(move |path| Ok(files.get(plain(path)).ok_or_else(missing)?.to_vec()));
            }
            Ok(loader)
        }
    }
}

/// Paths compare without their `.` parts, but for a leading one.
fn plain(path: &Path) -> &Path {
    path.strip_prefix(Component::CurDir).unwrap_or(path)
}

/// Sets a `KasuriLoader` to its defaults. `size` is its `sizeof`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_loader_init(
    loader: *mut KasuriLoader,
    size: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        unsafe { KasuriLoader::init(loader, size, "loader") }
    })
}

/// Makes a dungeon from a file of any format, whatever its name: Kasuri's XML, plain rows, a sealed
/// map, Tiled or LDtk. `loader` may be null, for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_loader_load(
    loader: *const KasuriLoader,
    path: *const c_char,
    dungeon: Option<&mut MaybeUninit<*mut KasuriDungeon>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        hand_over(need!(dungeon), || {
            // SAFETY: the header's contract.
            let (path, loader) = unsafe { (text(path, "path")?, KasuriLoader::get(loader)?) };
            Ok(loader.load(path)?.into())
        })
    })
}

/// The same from the bytes of the file at `path`. Messages call it so, and the files that it refers to
/// are looked for from there. If `path` is null, the disk is never read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_loader_load_bytes(
    loader: *const KasuriLoader,
    bytes: *const u8,
    count: usize,
    path: *const c_char,
    dungeon: Option<&mut MaybeUninit<*mut KasuriDungeon>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        hand_over(need!(dungeon), || {
            // SAFETY: the header's contract.
            let (bytes, path, loader) = unsafe {
                (
                    list(bytes, count, "bytes")?,
                    optional_text(path, "path")?,
                    KasuriLoader::get(loader)?,
                )
            };
            Ok(loader.load_bytes(bytes, path.unwrap_or_default())?.into())
        })
    })
}

/// Saves it by the extension: `.txt` as plain rows, `.tmx` for Tiled, and otherwise as XML. The file is
/// replaced whole, or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_save(
    dungeon: Option<&KasuriDungeon>,
    path: *const c_char,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let path = unsafe { text(path, "path") }?;
        Ok(need!(dungeon).inner.save(path)?)
    })
}

/// Saves its XML sealed under a key. The usual extension is `.kseal`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_save_sealed(
    dungeon: Option<&KasuriDungeon>,
    path: *const c_char,
    key: Option<&KasuriKey>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let path = unsafe { text(path, "path") }?;
        Ok(need!(dungeon).inner.save_sealed(path, &need!(key).get())?)
    })
}

/// All of it as the text of a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_dungeon_to_text(
    dungeon: Option<&KasuriDungeon>,
    format: KasuriMapFormat,
    text: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let text = unsafe { Buffer::new(text, capacity, count, "text") }?;
        let dungeon = &need!(dungeon).inner;
        text.fill_text(&match format {
            KASURI_MAP_FORMAT_XML => dungeon.to_xml()?,
            KASURI_MAP_FORMAT_ROWS => dungeon.to_rows()?,
            KASURI_MAP_FORMAT_TMX => dungeon.to_tmx()?,
            _ => return Err(Failure::unknown("KasuriMapFormat", format)),
        })
    })
}
