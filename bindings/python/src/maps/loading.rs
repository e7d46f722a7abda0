//! Loads maps with the settings of a `Loader`, which is a dataclass.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kasuri_maps::{self as m, EditorTile, LevelInfo, Rule, TileDef};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::{PyTraverseError, PyVisit};

use super::dungeon::Contents;
use super::{Dungeon, Key};
use crate::convert::{Arg, Out, collect, outs};
use crate::error::{Deferred, Result, invalid};
use crate::state::Guarded;

/// The `Loader` that has the game's functions, and the first exception that they have raised.
struct Hooks {
    loader: Py<PyAny>,
    failure: Deferred,
}

impl Hooks {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let read = |py: Python<'_>| match self.loader.call_method1(py, "reader", (path,)) {
            Ok(contents) => Ok(Ok(contents.extract::<Contents>(py)?.0)),
            // The importer can do without some files, such as a tileset that no rule needs.
            Err(error) if error.is_instance_of::<PyOSError>(py) => Ok(Err(error.into())),
            Err(error) => Err(error.into()),
        };
        self.failure
            .run(|| Python::attach(read))
            .unwrap_or_else(|| Err(io::ErrorKind::Other.into()))
    }

    fn kind_of(&self, tile: &EditorTile<'_>) -> Option<TileDef> {
        let ask = |py: Python<'_>| {
            let answer = self.loader.call_method1(py, "tiles", (Out(tile),))?;
            Ok(answer.extract::<Option<Arg<TileDef>>>(py)?.map(|it| it.0))
        };
        self.failure.run(|| Python::attach(ask)).flatten()
    }

    /// Loads without the GIL. An exception of the game's comes before the error that it has caused.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        load: impl FnOnce() -> Result<T, m::Error> + Send,
    ) -> Result<T> {
        let outcome = py.detach(load);
        self.failure.raise().and(outcome.map_err(Into::into))
    }
}

/// One rule as text, or a list of them.
fn rules(object: Bound<'_, PyAny>) -> Result<Vec<Rule>> {
    let parse = |text: &Bound<'_, PyAny>| Ok(text.extract::<&str>()?.parse()?);
    if object.is_instance_of::<PyString>() {
        Ok(vec![parse(&object)?])
    } else {
        collect(&object, parse)
    }
}

fn loader(object: &Bound<'_, PyAny>) -> Result<(m::Loader<'static>, Arc<Hooks>)> {
    let hooks = Arc::new(Hooks { loader: object.clone().unbind(), failure: Deferred::default() });
    let (key, project): (Option<Py<Key>>, Option<PathBuf>) =
        (field!(object, key), field!(object, project));
    let given = |name| object.getattr(name).map(|value| Some(value).filter(|it| !it.is_none()));
    let mut loader = key.iter().fold(m::Loader::new(), |loader, key| loader.key(&key.get().0));
    loader = project.into_iter().fold(loader, m::Loader::project);
    loader = rules(field!(object, walls))?.into_iter().fold(loader, m::Loader::walls);
    loader = rules(field!(object, floor))?.into_iter().fold(loader, m::Loader::floor);
    loader = given("level")?.into_iter().fold(loader, m::Loader::level);
    if field!(object, require_level) {
        loader = loader.require_level();
    }
    if given("reader")?.is_some() {
        let hooks = hooks.clone();
        loader = loader.reader(move |path| hooks.read(path));
    }
    if given("tiles")?.is_some() {
        let hooks = hooks.clone();
        loader = loader.tiles(move |tile| hooks.kind_of(tile));
    }
    Ok((loader, hooks))
}

#[pyfunction(name = "_load")]
pub fn load(
    settings: &Bound<'_, PyAny>,
    path: PathBuf,
    contents: Option<Contents>,
) -> Result<Dungeon> {
    let (loader, hooks) = loader(settings)?;
    let load = || contents.map_or_else(|| loader.load(&path), |it| loader.load_bytes(it.0, &path));
    hooks.run(settings.py(), load).map(Dungeon::from)
}

/// The levels of an LDtk project or the maps of a Tiled world. `Loader.levels` opens one.
#[pyclass(frozen, module = "kasuri")]
pub struct Levels {
    /// A load is exclusive, so that it raises the exceptions of its own callbacks.
    levels: Guarded<m::Levels<'static>>,
    hooks: Arc<Hooks>,
    path: PathBuf,
}

#[pymethods]
impl Levels {
    #[new]
    fn new(loader: &Bound<'_, PyAny>, path: PathBuf) -> Result<Self> {
        require!(loader, maps.Loader);
        let (native, hooks) = self::loader(loader)?;
        let levels = Guarded::new(hooks.run(loader.py(), || native.levels(&path))?);
        Ok(Self { levels, hooks, path })
    }

    /// All levels, in the order of the file.
    fn infos(&self) -> Result<Vec<Out<LevelInfo>>> {
        Ok(outs(self.levels.read()?.list().to_vec()))
    }

    /// The index of the first level with this name or iid.
    fn find(&self, name: &str) -> Result<Option<usize>> {
        Ok(self.levels.read()?.find(name))
    }

    /// Loads one level, at its own origin. To put it at its position, use `Placements`.
    fn load(&self, py: Python<'_>, index: i64) -> Result<Dungeon> {
        let index = index.try_into().map_err(|_| invalid("a level's index cannot be negative"))?;
        let levels = &*self.levels.write()?;
        self.hooks.run(py, || levels.load(index)).map(Dungeon::from)
    }

    fn __len__(&self) -> Result<usize> {
        Ok(self.levels.read()?.list().len())
    }

    // A pickle opens the file again.
    fn __getnewargs__(&self, py: Python<'_>) -> (Py<PyAny>, String) {
        (self.hooks.loader.clone_ref(py), self.path.to_string_lossy().into())
    }

    // A game may hold its levels, and give the loader one of its own methods.
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.hooks.loader)
    }
}
