//! Matches the caller's [`Rule`]s against the parts of a map.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::gid::ResolvedTile;
use crate::import::level::{EditorLayer, Level};
use crate::import::metadata::Metadata;
use crate::import::{Rule, WallKind};

/// The names of the wall layers when no rule is given. The comparison ignores case.
const DEFAULT_WALL_LAYERS: [&str; 2] = ["collision", "collisions"];

pub(super) struct RuleMatcher {
    /// Each rule, with a flag that records whether the map has what the rule names.
    rules: Vec<(Rule, Cell<bool>)>,
    /// The classes of what lacks a property that a rule asks for.
    pub(super) doubtful_classes: RefCell<BTreeSet<String>>,
}

/// A tile, an object, or a tile's collision shape.
#[derive(Clone, Copy, Default)]
pub(super) struct Subject<'a> {
    pub(super) metadata: Option<&'a Metadata>,
    pub(super) name: Option<&'a str>,
    pub(super) tile: Option<&'a ResolvedTile>,
    /// Only a collision shape has none.
    pub(super) layer: Option<&'a EditorLayer>,
}

impl<'a> Subject<'a> {
    pub(super) fn of_tile(tile: &'a ResolvedTile, layer: &'a EditorLayer) -> Self {
        Self { metadata: Some(&tile.metadata), name: None, tile: Some(tile), layer: Some(layer) }
    }
}

/// What the rules make of a [`Subject`].
#[derive(Clone, Copy, Default)]
pub(super) struct Selection {
    /// Whether any rule selects it. Unless it is filled, a tile then gives its selected shapes if it has any.
    pub(super) is_selected: bool,
    /// Whether a tile fills its cell, whatever shapes it has.
    pub(super) is_filled: bool,
    pub(super) has_all_shapes: bool,
    pub(super) kind: WallKind,
}

pub(super) fn default_rules(level: &Level) -> Vec<Rule> {
    let names: BTreeSet<&String> = level.layers.iter().map(|layer| &layer.name).collect();
    let is_usual =
        |name: &&String| DEFAULT_WALL_LAYERS.iter().any(|usual| name.eq_ignore_ascii_case(usual));
    names.into_iter().filter(is_usual).map(|name| Rule::Layer(name.clone())).collect()
}

impl RuleMatcher {
    pub(super) fn new(rules: &[Rule], level: &Level) -> Self {
        let is_matched = |rule: &Rule| match rule.split().0 {
            Rule::Layer(name) | Rule::ShapedLayer(name) => {
                level.layers.iter().any(|it| it.name == *name)
            }
            rule => *rule == Rule::None,
        };
        let rules = rules.iter().map(|rule| (rule.clone(), is_matched(rule).into())).collect();
        Self { rules, doubtful_classes: RefCell::default() }
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().map(|(rule, _)| rule)
    }

    /// Whether any rule looks into all layers, and not only at their names.
    pub(super) fn needs_contents(&self) -> bool {
        self.rules().any(|rule| {
            !matches!(rule.split().0, Rule::Layer(_) | Rule::ShapedLayer(_) | Rule::None)
        })
    }

    /// What the rules make of everything in a layer, and whether its tiles and objects can change that.
    pub(super) fn for_layer(&self, level: &Level, layer: &EditorLayer) -> (Selection, bool) {
        let is_by_name = |rule: &Rule| matches!(rule, Rule::Layer(_) | Rule::ShapedLayer(_));
        let selection =
            self.select_by(level, Subject { layer: Some(layer), ..Subject::default() }, is_by_name);
        let has_kinds = self.rules().any(|rule| rule.split().1 != WallKind::default());
        let is_open = selection.has_all_shapes
            || self.needs_contents() && (has_kinds || !selection.is_filled);
        (selection, is_open)
    }

    pub(super) fn select(&self, level: &Level, subject: Subject<'_>) -> Selection {
        self.select_by(level, subject, |_| true)
    }

    fn select_by(
        &self,
        level: &Level,
        subject: Subject<'_>,
        counts: impl Fn(&Rule) -> bool,
    ) -> Selection {
        let layers = || subject.layer.into_iter().flat_map(|layer| level.ancestors(layer));
        // The first that has a property decides its value.
        let metadata = || {
            let tileset = subject
                .tile
                .map(|tile| tile.tileset_metadata.as_ref().unwrap_or(&tile.tileset.metadata));
            subject.metadata.into_iter().chain(tileset).chain(layers().map(|layer| &layer.metadata))
        };
        let property = |name: &str, wanted: Option<&str>| {
            let outcome = metadata().find_map(|it| it.test(name, wanted));
            for class in metadata()
                .map(Metadata::class)
                .filter(|class| outcome.is_none() && !class.is_empty())
            {
                if !self.doubtful_classes.borrow().contains(class) {
                    self.doubtful_classes.borrow_mut().insert(class.into());
                }
            }
            outcome
        };
        let mut selection = Selection::default();
        for ((rule, kind), is_matched) in
            self.rules.iter().map(|(rule, is_matched)| (rule.split(), is_matched))
        {
            let matches = match rule {
                _ if !counts(rule) => None,
                Rule::Layer(name) | Rule::ShapedLayer(name) => {
                    layers().any(|it| it.name == *name).then_some(true)
                }
                Rule::Class(name) => metadata().any(|it| it.classes.contains(name)).then_some(true),
                Rule::Name(name) => (subject.name == Some(name)).then_some(true),
                Rule::Property(name) => property(name, None),
                Rule::PropertyIs(name, wanted) => property(name, Some(wanted)),
                Rule::Tiles(tileset, ids) => {
                    let tile = subject
                        .tile
                        .filter(|tile| tileset.as_ref().is_none_or(|it| *it == tile.tileset.name));
                    tile.is_some_and(|tile| ids.iter().any(|ids| ids.contains(&tile.id)))
                        .then_some(true)
                }
                Rule::TileShapes => subject.layer.is_none().then_some(true),
                Rule::None | Rule::WithKind(..) => None,
            };
            is_matched.set(is_matched.get() || matches.is_some());
            if matches == Some(true) {
                let is_shaped = matches!(rule, Rule::ShapedLayer(_));
                selection.is_selected = true;
                selection.is_filled |= !is_shaped && kind == WallKind::default();
                selection.has_all_shapes |= is_shaped;
                selection.kind = selection.kind.then(kind);
            }
        }
        selection
    }

    pub(super) fn unmatched(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|(_, is_matched)| !is_matched.get()).map(|(rule, _)| rule)
    }

    pub(super) fn can_select(&self) -> bool {
        self.needs_contents() || self.rules.iter().any(|(_, is_matched)| is_matched.get())
    }
}
