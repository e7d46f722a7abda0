//! Selects one level of an LDtk project.

use std::fmt;

use crate::error::{Error, ErrorKind, Quoted, Result, join_up_to};

/// Maximum number of levels in an error. Users choose from that list, so the limit is far above the
/// size of real projects.
const MAX_LISTED: usize = 1000;

/// Which level of an LDtk project a [`Dungeon`](crate::Dungeon) was loaded from.
///
/// `Display` prints the index and name, such as `1 "Cellar"`, and then the world if there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLevel {
    /// The level's identifier.
    pub name: String,
    /// The identifier of the level's world. It is empty unless the project lists worlds.
    pub world: String,
    /// The level's index from 0, counted through all worlds.
    pub index: usize,
    /// The number of levels in the project.
    pub count: usize,
    /// Whether this is only the first of several candidates: no level was chosen, or levels in
    /// several worlds have the chosen name.
    pub is_ambiguous: bool,
}

impl fmt::Display for SourceLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        label(self.index, &self.name, &self.world).fmt(f)
    }
}

fn label(index: usize, name: &str, world: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        write!(f, "{index} {}", Quoted(name))?;
        if world.is_empty() { Ok(()) } else { write!(f, " in world {}", Quoted(world)) }
    })
}

/// The names that identify a level in its project.
pub(super) struct LevelNames<'a> {
    pub(super) name: String,
    pub(super) iid: String,
    pub(super) world: &'a str,
}

/// The level that the caller requested.
#[derive(Default)]
pub(crate) struct LevelChoice {
    /// A name, an iid or an index.
    pub(crate) wanted: Option<String>,
    /// Whether an ambiguous choice is an error.
    pub(crate) is_required: bool,
}

impl LevelChoice {
    pub(super) fn choose(&self, levels: &[LevelNames<'_>]) -> Result<SourceLevel> {
        let (wanted, count) = (self.wanted.as_deref(), levels.len());
        let list = |indices: &[usize]| {
            let text =
                |&index: &usize| label(index, &levels[index].name, levels[index].world).to_string();
            join_up_to(MAX_LISTED, indices.iter().map(text))
        };
        let fits = |&index: &usize| {
            wanted.is_none_or(|wanted| levels[index].name == wanted || levels[index].iid == wanted)
        };
        let candidates: Vec<usize> = (0..count).filter(fits).collect();
        let numbered = || wanted?.parse().ok().filter(|&index| index < count);
        let index = candidates.first().copied().or_else(numbered).ok_or_else(|| {
            Error::invalid(match wanted.filter(|_| count > 0) {
                Some(wanted) => format!(
                    "there is no level {}, but only {}",
                    Quoted(wanted),
                    list(&Vec::from_iter(0..count))
                ),
                None => "the project has no level".into(),
            })
        })?;
        let is_ambiguous = candidates.len() > 1;
        if is_ambiguous && self.is_required {
            let called = wanted.map(|name| format!(" called {}", Quoted(name))).unwrap_or_default();
            let message = format!(
                "the project has {} levels{called}: {}",
                candidates.len(),
                list(&candidates)
            );
            return Err(Error::new(ErrorKind::NeedsLevel, message));
        }
        let LevelNames { name, world, .. } = &levels[index];
        Ok(SourceLevel { name: name.clone(), world: (*world).into(), index, count, is_ambiguous })
    }
}
