//! Matches the caller's [`Rule`]s against the parts of a map.

use std::cell::Cell;
use std::collections::BTreeSet;

use crate::error::{Error, ErrorKind, Quoted, Result, join_choices};
use crate::import::Rule;
use crate::import::file_cache::FileCache;
use crate::import::level::{EditorLayer, Level, Metadata};

/// The names of the wall layers when no rule is given. The comparison ignores case.
const DEFAULT_WALL_LAYERS: [&str; 2] = ["collision", "collisions"];

pub(super) struct RuleMatcher {
    /// Each rule, with a flag that records whether the map has what the rule names.
    rules: Vec<(Rule, Cell<bool>)>,
}

fn is_true(value: &str) -> bool {
    !(value.trim().eq_ignore_ascii_case("false") || value.trim() == "0")
}

impl RuleMatcher {
    pub(super) fn new(given: &[Rule], level: &Level) -> Self {
        let names: BTreeSet<&String> = level.layers.iter().map(|layer| &layer.name).collect();
        let usual = names.iter().filter(|name| {
            DEFAULT_WALL_LAYERS.iter().any(|usual| name.eq_ignore_ascii_case(usual))
        });
        let rules = if given.is_empty() {
            usual.map(|&name| Rule::Layer(name.clone())).collect()
        } else {
            given.to_vec()
        };
        let is_matched = |rule: &Rule| {
            matches!(rule, Rule::Layer(name) if names.contains(name)) || *rule == Rule::None
        };
        Self {
            rules: rules.into_iter().map(|rule| (rule.clone(), is_matched(&rule).into())).collect(),
        }
    }

    /// Whether any rule needs the contents of layers, and not only their names.
    pub(super) fn needs_contents(&self) -> bool {
        self.rules.iter().any(|(rule, _)| !matches!(rule, Rule::Layer(_) | Rule::None))
    }

    /// Whether a layer rule names `layer` or one of its groups.
    pub(super) fn names_layer(&self, level: &Level, layer: &EditorLayer) -> bool {
        level.ancestors(layer).any(|ancestor| {
            self.rules
                .iter()
                .any(|(rule, _)| matches!(rule, Rule::Layer(name) if *name == ancestor.name))
        })
    }

    /// Whether any rule selects an item. `metadata` lists the item and then its containers, and the
    /// first entry that has a property decides its value.
    pub(super) fn selects<'a>(
        &self,
        metadata: impl Iterator<Item = &'a Metadata> + Clone,
        is_tile_shape: bool,
    ) -> bool {
        let property =
            |name: &String| metadata.clone().find_map(|metadata| metadata.properties.get(name));
        self.rules.iter().fold(false, |is_selected, (rule, is_matched)| {
            let matches = match rule {
                Rule::Class(name) => {
                    metadata.clone().any(|metadata| metadata.classes.contains(name)).then_some(true)
                }
                Rule::Property(name) => property(name).map(|value| is_true(value)),
                Rule::PropertyIs(name, wanted) => property(name).map(|value| value == wanted),
                Rule::TileShapes => is_tile_shape.then_some(true),
                Rule::Layer(_) | Rule::None => None,
            };
            is_matched.set(is_matched.get() || matches.is_some());
            is_selected || matches == Some(true)
        })
    }

    pub(super) fn unmatched(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|(_, is_matched)| !is_matched.get()).map(|(rule, _)| rule)
    }

    /// Fails if the rules cannot select anything. The error lists rules that fit the map.
    pub(super) fn check_usable(&self, level: &Level, cache: &mut FileCache<'_>) -> Result<()> {
        if self.needs_contents() || self.rules.iter().any(|(_, is_matched)| is_matched.get()) {
            return Ok(());
        }
        let problem = match self.rules.first() {
            Some((Rule::Layer(name), _)) => format!("there is no layer {}", Quoted(name)),
            _ => "no layer is called \"collision\" or \"collisions\", so the walls need a rule"
                .into(),
        };
        Err(Error::new(
            ErrorKind::NeedsRule,
            format!("{problem}; this map offers {}", candidates(level, cache)),
        ))
    }
}

fn candidates(level: &Level, cache: &mut FileCache<'_>) -> String {
    let (mut classes, mut properties, mut has_shapes) = (BTreeSet::new(), BTreeSet::new(), false);
    let mut note = |metadata: &Metadata| {
        classes.extend(metadata.classes.iter().filter(|class| !class.is_empty()).cloned());
        let flags =
            metadata.properties.iter().filter(|(_, value)| ["", "true"].contains(&value.as_str()));
        properties.extend(flags.map(|(name, _)| name.clone()));
    };
    for layer in &level.layers {
        note(&layer.metadata);
        layer.objects.iter().for_each(|item| note(&item.metadata));
    }
    let used = level
        .tilesets
        .iter()
        .chain(level.layers.iter().filter_map(|layer| Some(&layer.own_grid.as_ref()?.1)));
    let mut tilesets: Vec<_> = used.filter_map(|used| cache.tileset(used).ok()).collect();
    tilesets.sort_by_key(std::rc::Rc::as_ptr);
    tilesets.dedup_by_key(|tileset| std::rc::Rc::as_ptr(tileset));
    tilesets.iter().for_each(|tileset| note(&tileset.metadata));
    for tile in tilesets.iter().flat_map(|tileset| tileset.tiles.values()) {
        note(&tile.metadata);
        tile.shapes.iter().for_each(|shape| note(&shape.metadata));
        has_shapes |= !tile.shapes.is_empty();
    }
    let mut known = BTreeSet::new();
    let layers = level
        .layers
        .iter()
        .map(|layer| layer.name.clone())
        .filter(|name| known.insert(name.clone()));
    let kinds: [Vec<Rule>; 4] = [
        layers.map(Rule::Layer).collect(),
        classes.into_iter().map(Rule::Class).collect(),
        properties.into_iter().map(Rule::Property).collect(),
        has_shapes.then_some(Rule::TileShapes).into_iter().chain([Rule::None]).collect(),
    ];
    let lists = kinds.iter().filter(|rules| !rules.is_empty());
    lists
        .map(|rules| join_choices(rules.iter().map(|rule| Quoted(&rule.to_string()).to_string())))
        .collect::<Vec<_>>()
        .join(", ")
}
