//! Tells the caller what the rules have missed or guessed, and which rules fit the map.

use std::collections::BTreeSet;

use super::matcher::RuleMatcher;
use super::{Builder, label};
use crate::error::{Error, ErrorKind, Quoted, Result, join_choices};
use crate::import::Rule;
use crate::import::file_cache::FileCache;
use crate::import::level::{Level, TilesetSource};
use crate::import::metadata::Metadata;

/// The start of the warning for a rule that selects nothing.
pub(in crate::import) const UNMATCHED: &str = "nothing matches the rule";

impl Builder<'_, '_> {
    /// Fails if the rules cannot select anything. The error lists rules that fit the map.
    pub(super) fn check_usable(&mut self) -> Result<()> {
        let matcher = self.floor.as_ref().unwrap_or(&self.matcher);
        if matcher.can_select() {
            return Ok(());
        }
        let problem = match matcher.rules().next().map(|rule| rule.split().0) {
            Some(Rule::Layer(name) | Rule::ShapedLayer(name)) => {
                format!("there is no layer {}", Quoted(name))
            }
            _ => "no layer is called \"collision\" or \"collisions\", so the walls need a rule"
                .into(),
        };
        Err(Error::new(
            ErrorKind::NeedsRule,
            format!("{problem}; this map offers {}", candidates(self.level, self.cache)),
        ))
    }

    /// Warns if the default rule has taken several named values of an IntGrid, of which one may be a ladder.
    pub(super) fn warn_of_guess(&mut self) {
        for layer in self
            .level
            .layers
            .iter()
            .filter(|it| self.matcher.for_layer(self.level, it).0.is_selected)
        {
            let Some((_, used)) = layer.own_grid.as_ref().filter(|(_, used)| used.first_gid == 0)
            else {
                continue;
            };
            let TilesetSource::Embedded(values) = &used.source else { continue };
            let names: Vec<&str> = values
                .tiles
                .values()
                .map(|it| it.metadata.class())
                .filter(|it| !it.is_empty())
                .collect();
            if let [first, _, ..] = names[..] {
                let (all, rule) = (
                    join_choices(names.iter().map(|it| Quoted(it).to_string())),
                    Rule::Class(first.into()),
                );
                self.report.warn(format!("{}: all of its values are walls: {all}; to pick some, give rules such as {rule}", label(layer)));
            }
        }
    }

    pub(super) fn warn_of_misses(&mut self) {
        let matchers = || [&self.matcher].into_iter().chain(&self.floor);
        for rule in matchers().flat_map(RuleMatcher::unmatched) {
            self.report.warn(format!("{UNMATCHED} {rule}"));
        }
        let classes: BTreeSet<String> =
            matchers().flat_map(|it| it.doubtful_classes.take()).collect();
        if !classes.is_empty() && self.types.is_none() && self.level.is_tiled() && !self.is_exported
        {
            let names = join_choices(classes.iter().map(|it| Quoted(it).to_string()));
            self.report.warn(format!("there is no Tiled project, so the property rules cannot see the defaults of these classes: {names}"));
        }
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
