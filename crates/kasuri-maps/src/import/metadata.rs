//! The classes and properties of the parts of a map, which rules match.

use std::collections::BTreeMap;

use crate::model::Properties;

#[derive(Clone, Default)]
pub(super) struct Metadata {
    /// The class, and then any tags.
    pub(super) classes: Vec<String>,
    pub(super) properties: Properties,
    /// The properties that have members.
    pub(super) compounds: BTreeMap<String, Compound>,
}

#[derive(Clone)]
pub(super) enum Compound {
    /// A value of a class, whose name may be unknown. `properties` has only its members, with names such as `stats.speed`.
    Class(String),
    /// The same for a list, with names such as `loot.0`.
    List,
    /// A value of the enum of this name. Flags are joined by commas, or are the bits of a number.
    Enum(String),
    /// A value whose members are these.
    Members(Vec<String>),
}

impl Compound {
    /// For a property of Tiled, from its `type` and its `propertytype`.
    pub(super) fn of(kind: &str, custom: String) -> Option<Self> {
        match kind {
            "class" => Some(Self::Class(custom)),
            "list" => Some(Self::List),
            _ => (!custom.is_empty()).then_some(Self::Enum(custom)),
        }
    }

    pub(super) fn is_flattened(&self) -> bool {
        matches!(self, Self::Class(_) | Self::List)
    }
}

fn is_true(value: &str) -> bool {
    !(value.trim().eq_ignore_ascii_case("false") || value.trim() == "0")
}

/// Old maps use an empty property as a flag, but an empty member is only a default.
fn is_set(member: &str) -> bool {
    !member.is_empty() && is_true(member)
}

impl Metadata {
    pub(super) fn class(&self) -> &str {
        self.classes.first().map_or("", String::as_str)
    }

    /// Whether a property is true, or has a wanted value or member. It is `None` if there is no such property.
    pub(super) fn test(&self, name: &str, wanted: Option<&str>) -> Option<bool> {
        let (value, counts) = (self.properties.get(name), |member: &str| {
            wanted.map_or(is_set(member), |it| it == member)
        });
        let has_member = match self.compounds.get(name) {
            None => return value.map(|value| wanted.map_or(is_true(value), |it| it == value)),
            Some(Compound::Enum(_)) => value?.split(',').any(counts),
            Some(Compound::Members(all)) => {
                all.iter().any(|it| counts(it)) && (wanted.is_some() || is_true(value?))
            }
            Some(compound) => {
                let (prefix, is_class) =
                    (format!("{name}."), matches!(compound, Compound::Class(_)));
                let mut members = self
                    .properties
                    .range(prefix.clone()..)
                    .map_while(|(name, value)| Some((name.strip_prefix(&prefix)?, value)));
                members.any(|(name, value)| {
                    counts(value) || is_class && wanted == Some(name) && is_set(value)
                })
            }
        };
        Some(has_member || wanted.is_some() && value.map(String::as_str) == wanted)
    }

    /// Inherits missing values from `base`. An overridden class or list property inherits no
    /// members.
    pub(super) fn inherit(&mut self, base: &Self) {
        if self.classes.is_empty() {
            self.classes.clone_from(&base.classes);
        }
        let is_overridden = |name: &str| {
            let mut owners = name.match_indices('.').map(|(dot, _)| &name[..dot]).chain([name]);
            self.properties.contains_key(name)
                || owners.any(|it| self.compounds.get(it).is_some_and(Compound::is_flattened))
        };
        let properties: Vec<_> =
            base.properties.iter().filter(|(name, _)| !is_overridden(name)).collect();
        let compounds: Vec<_> =
            base.compounds.iter().filter(|(name, _)| !is_overridden(name)).collect();
        self.properties
            .extend(properties.into_iter().map(|(name, value)| (name.clone(), value.clone())));
        self.compounds
            .extend(compounds.into_iter().map(|(name, kind)| (name.clone(), kind.clone())));
    }

    /// The approximate memory that a clone takes.
    pub(super) fn bytes(&self) -> usize {
        let members = self.compounds.iter().flat_map(|(name, compound)| {
            let others = match compound {
                Compound::Class(kind) | Compound::Enum(kind) => std::slice::from_ref(kind),
                Compound::Members(all) => all,
                Compound::List => &[],
            };
            others.iter().chain([name])
        });
        let texts =
            self.properties.iter().flat_map(|(name, value)| [name, value]).chain(&self.classes);
        texts.chain(members).map(|text| size_of::<String>() + text.len()).sum()
    }
}
