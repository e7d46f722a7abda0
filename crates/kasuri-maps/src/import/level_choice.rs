//! Selects one level of an LDtk project or a Tiled world, or all that share a plane.

use std::collections::BTreeSet;
use std::fmt;

use super::LevelInfo;
use crate::error::{Error, ErrorKind, Quoted, Result, join_choices, join_up_to};

/// Maximum number of levels in an error. Users choose from that list, so the limit is far above the
/// size of real projects.
const MAX_LISTED: usize = 1000;

/// Which level of an LDtk project or a Tiled world a [`Dungeon`](crate::Dungeon) was loaded from.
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

impl SourceLevel {
    pub(crate) fn new(levels: &[LevelInfo], index: usize, is_ambiguous: bool) -> Self {
        let LevelInfo { name, world, .. } = &levels[index];
        Self { name: name.clone(), world: world.clone(), index, count: levels.len(), is_ambiguous }
    }
}

pub(crate) enum Chosen {
    One(SourceLevel),
    /// With a warning, if others are left out.
    Many(Vec<usize>, Option<String>),
}

/// The level that the caller requested.
#[derive(Default)]
pub(crate) struct LevelChoice {
    /// A name, an iid, an index, or `all` with a world and a depth.
    pub(crate) wanted: Option<String>,
    /// Whether an ambiguous choice is an error.
    pub(crate) is_required: bool,
}

impl LevelChoice {
    pub(super) fn choose(&self, levels: &[LevelInfo], is_all_by_default: bool) -> Result<Chosen> {
        let wanted = self.wanted.as_deref().or(is_all_by_default.then_some("all"));
        let is_named = |name: &str| {
            self.wanted.is_some() && levels.iter().any(|it| it.name == name || it.iid == name)
        };
        match wanted.filter(|name| !is_named(name)).and_then(|name| name.strip_prefix("all")) {
            Some(plane) if plane.is_empty() || plane.starts_with(':') => {
                self.choose_plane(levels, plane)
            }
            _ => self.choose_one(levels).map(Chosen::One),
        }
    }

    /// Levels in different worlds or at different depths would overlap. `plane` is empty, or names them after colons.
    fn choose_plane(&self, levels: &[LevelInfo], plane: &str) -> Result<Chosen> {
        let fits = |(world, depth): &(&str, i32)| {
            plane.split(':').skip(1).all(|it| it == *world || it.parse() == Ok(*depth))
        };
        let name = |&(world, depth): &(&str, i32)| {
            Quoted(&format!("all:{world}{}{depth}", if world.is_empty() { "" } else { ":" }))
                .to_string()
        };
        let of = |index: usize| (levels[index].world.as_str(), levels[index].depth);
        let all: BTreeSet<(&str, i32)> = (0..levels.len()).map(of).collect();
        let first =
            (0..levels.len()).map(of).filter(fits).min_by_key(|plane| plane.1 != 0).ok_or_else(
                || {
                    let choices = join_choices(all.iter().map(name));
                    Error::invalid(if all.is_empty() {
                        "it has no level".into()
                    } else {
                        format!("there is no such world or depth, but only {choices}")
                    })
                },
            )?;
        let choices: Vec<String> = all.iter().filter(|it| fits(it)).map(name).collect();
        let problem = (choices.len() > 1).then(|| {
            format!(
                "its levels lie in several worlds or depths: {}",
                join_choices(choices.into_iter())
            )
        });
        match problem {
            Some(problem) if self.is_required => Err(Error::new(ErrorKind::NeedsLevel, problem)),
            _ => Ok(Chosen::Many(
                (0..levels.len()).filter(|&it| of(it) == first).collect(),
                problem.map(|it| format!("{it}; only {} is read", name(&first))),
            )),
        }
    }

    fn choose_one(&self, levels: &[LevelInfo]) -> Result<SourceLevel> {
        let (wanted, count) = (self.wanted.as_deref(), levels.len());
        let list = |indices: &[usize]| {
            let text = |&index: &usize| {
                label(index, &levels[index].name, &levels[index].world).to_string()
            };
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
        Ok(SourceLevel::new(levels, index, is_ambiguous))
    }
}
