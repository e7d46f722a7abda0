//! Which parts of a map the rules choose.

use std::cell::Cell;
use std::collections::BTreeSet;

use crate::error::{Error, ErrorKind, Quoted, Result, listed};
use crate::import::Rule;
use crate::import::level::{Layer, Level, Marks};
use crate::import::library::Library;

/// With no rule, the layers of these names are the walls, in any case.
const USUAL_NAMES: [&str; 2] = ["collision", "collisions"];

pub(super) struct Chooser {
    /// With whether each has met what it names.
    rules: Vec<(Rule, Cell<bool>)>,
}

fn is_true(value: &str) -> bool {
    !(value.trim().eq_ignore_ascii_case("false") || value.trim() == "0")
}

impl Chooser {
    pub(super) fn new(given: &[Rule], level: &Level) -> Self {
        let names: BTreeSet<&String> = level.layers.iter().map(|layer| &layer.name).collect();
        let usual = names
            .iter()
            .filter(|name| USUAL_NAMES.iter().any(|usual| name.eq_ignore_ascii_case(usual)));
        let rules = if given.is_empty() {
            usual.map(|&name| Rule::Layer(name.clone())).collect()
        } else {
            given.to_vec()
        };
        let is_met = |rule: &Rule| {
            matches!(rule, Rule::Layer(name) if names.contains(name)) || *rule == Rule::None
        };
        Self { rules: rules.into_iter().map(|rule| (rule.clone(), is_met(&rule).into())).collect() }
    }

    /// Whether any rule goes by more than the names of layers.
    pub(super) fn looks_inside(&self) -> bool {
        self.rules.iter().any(|(rule, _)| !matches!(rule, Rule::Layer(_) | Rule::None))
    }

    pub(super) fn names(&self, level: &Level, layer: &Layer) -> bool {
        level.lineage(layer).any(|own| {
            self.rules
                .iter()
                .any(|(rule, _)| matches!(rule, Rule::Layer(name) if *name == own.name))
        })
    }

    /// The marks go from a thing itself to what it is in. The first that has a property decides.
    pub(super) fn chooses<'a>(
        &self,
        marks: impl Iterator<Item = &'a Marks> + Clone,
        is_tile_shape: bool,
    ) -> bool {
        let property = |name: &String| marks.clone().find_map(|marks| marks.properties.get(name));
        self.rules.iter().fold(false, |is_chosen, (rule, is_met)| {
            let verdict = match rule {
                Rule::Class(name) => {
                    marks.clone().any(|marks| marks.classes.contains(name)).then_some(true)
                }
                Rule::Property(name) => property(name).map(|value| is_true(value)),
                Rule::PropertyIs(name, wanted) => property(name).map(|value| value == wanted),
                Rule::TileShapes => is_tile_shape.then_some(true),
                Rule::Layer(_) | Rule::None => None,
            };
            is_met.set(is_met.get() || verdict.is_some());
            is_chosen || verdict == Some(true)
        })
    }

    pub(super) fn unmet(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|(_, is_met)| !is_met.get()).map(|(rule, _)| rule)
    }

    /// Refuses rules that cannot choose anything, and lists some that could.
    pub(super) fn require_a_start(&self, level: &Level, library: &mut Library<'_>) -> Result<()> {
        if self.looks_inside() || self.rules.iter().any(|(_, is_met)| is_met.get()) {
            return Ok(());
        }
        let fault = match self.rules.first() {
            Some((Rule::Layer(name), _)) => format!("there is no layer {}", Quoted(name)),
            _ => "no layer is called \"collision\" or \"collisions\", so the walls need a rule"
                .into(),
        };
        Err(Error::new(
            ErrorKind::NeedsRule,
            format!("{fault}; this map offers {}", candidates(level, library)),
        ))
    }
}

fn candidates(level: &Level, library: &mut Library<'_>) -> String {
    let (mut classes, mut properties, mut has_shapes) = (BTreeSet::new(), BTreeSet::new(), false);
    let mut note = |marks: &Marks| {
        classes.extend(marks.classes.iter().filter(|class| !class.is_empty()).cloned());
        let flags =
            marks.properties.iter().filter(|(_, value)| ["", "true"].contains(&value.as_str()));
        properties.extend(flags.map(|(name, _)| name.clone()));
    };
    for layer in &level.layers {
        note(&layer.marks);
        layer.items.iter().for_each(|item| note(&item.marks));
    }
    let used = level
        .tilesets
        .iter()
        .chain(level.layers.iter().filter_map(|layer| Some(&layer.own.as_ref()?.1)));
    let mut tilesets: Vec<_> = used.filter_map(|used| library.tileset(used).ok()).collect();
    tilesets.sort_by_key(std::rc::Rc::as_ptr);
    tilesets.dedup_by_key(|tileset| std::rc::Rc::as_ptr(tileset));
    tilesets.iter().for_each(|tileset| note(&tileset.marks));
    for tile in tilesets.iter().flat_map(|tileset| tileset.tiles.values()) {
        note(&tile.marks);
        tile.shapes.iter().for_each(|shape| note(&shape.marks));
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
        .map(|rules| listed(rules.iter().map(|rule| Quoted(&rule.to_string()).to_string())))
        .collect::<Vec<_>>()
        .join(", ")
}
