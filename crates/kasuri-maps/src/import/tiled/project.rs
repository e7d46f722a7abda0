//! Reads the custom types of a Tiled project. A map stores only the values that differ from the defaults of their class.

use std::collections::HashMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::{json, tmx};
use crate::error::Result;
use crate::files::resolve_relative;
use crate::import::file_cache::FileCache;
use crate::import::json::JsonObject;
use crate::import::metadata::{Compound, Metadata};
use crate::import::reference::ReferenceKind;
use crate::limits;
use crate::xml::is_xml;

/// Classes may nest, so a few could otherwise expand without end.
const MAX_NESTED_MEMBERS: usize = 10_000;

#[derive(Default)]
pub(in crate::import) struct CustomTypes {
    classes: HashMap<String, Metadata>,
    /// The names of each enum's values, and whether they are flags.
    enums: HashMap<String, (Vec<String>, bool)>,
}

/// The project files in the nearest folder above a map that has any, sorted.
pub(in crate::import) fn find(map: &Path) -> Vec<PathBuf> {
    let in_folder = |folder: &Path| {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let is_project = |path: &PathBuf| {
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("tiled-project"))
        };
        paths.filter(is_project).collect::<Vec<_>>()
    };
    let map = map.canonicalize().unwrap_or_default();
    let mut found =
        map.ancestors().skip(1).map(in_folder).find(|paths| !paths.is_empty()).unwrap_or_default();
    found.sort();
    found
}

impl CustomTypes {
    pub(in crate::import) fn read(path: &Path, cache: &mut FileCache<'_>) -> Result<Self> {
        let mut types = Self::default();
        let older = cache.parse(path, ReferenceKind::Project, |text| {
            let root = JsonObject::parse(text)?;
            if !ReferenceKind::Project.is_kind_of(&root) {
                return Err(ReferenceKind::Project.mismatch());
            }
            root.each("propertyTypes", |entry| types.add(&entry))
                .map(|()| root.text("objectTypesFile"))
        })?;
        // Up to Tiled 1.8, the defaults of objects were in a file of their own.
        if !older.is_empty() {
            let classes = cache.parse(
                &resolve_relative(path, &older),
                ReferenceKind::ObjectTypes,
                |text| {
                    if is_xml(text) { tmx::object_types(text) } else { json::object_types(text) }
                },
            )?;
            classes
                .into_iter()
                .for_each(|(name, defaults)| _ = types.classes.entry(name).or_insert(defaults));
        }
        Ok(types)
    }

    fn add(&mut self, entry: &JsonObject<'_>) -> Result<()> {
        let (name, mut values, mut defaults) =
            (entry.text("name"), Vec::new(), Metadata::default());
        if let Some(members) = entry.get("members") {
            json::properties_in("", members, &mut defaults)?;
            self.classes.insert(name, defaults);
        } else if let Some(names) = entry.get("values") {
            names.each(|value| {
                limits::check_elements(values.len()).map(|()| values.push(value.text()))
            })?;
            self.enums.insert(name, (values, entry.text("valuesAsFlags") == "true"));
        }
        Ok(())
    }

    /// Adds the defaults of the class and of each class value, and names the values of enums that are stored as numbers.
    pub(in crate::import) fn complete(&self, metadata: &mut Metadata) -> Result<()> {
        if let Some(defaults) = self.classes.get(metadata.class()) {
            metadata.inherit(defaults);
        }
        // A member's name follows that of its owner, so this also visits what it adds.
        let (mut after, mut added, mut bytes) = (Bound::Unbounded, 0, 0);
        while let Some((name, compound)) =
            metadata.compounds.range((after, Bound::Unbounded)).next()
        {
            let name: String = String::clone(name);
            match compound {
                Compound::Class(class) if self.classes.contains_key(class) => {
                    let defaults = &self.classes[class];
                    added += defaults.properties.len() + defaults.compounds.len();
                    bytes += defaults.bytes() as u64;
                    if added > MAX_NESTED_MEMBERS {
                        return Err(limits::too_large(format!(
                            "its class values have more members than the limit of {MAX_NESTED_MEMBERS}"
                        )));
                    }
                    limits::check_property_name(&name)
                        .and(limits::check_text("the text of its classes", bytes))?;
                    add_members(metadata, &name, defaults);
                }
                Compound::Enum(kind) => {
                    let number =
                        metadata.properties.get(&name).and_then(|value| value.parse::<i32>().ok());
                    if let Some((number, (values, are_flags))) = number.zip(self.enums.get(kind)) {
                        let is_chosen = |index: i32| {
                            if *are_flags {
                                index < 32 && number >> index & 1 == 1
                            } else {
                                index == number
                            }
                        };
                        let chosen = values.iter().zip(0..).filter(|value| is_chosen(value.1));
                        metadata.compounds.insert(
                            name.clone(),
                            Compound::Members(chosen.map(|value| value.0.clone()).collect()),
                        );
                    }
                }
                _ => {}
            }
            after = Bound::Excluded(name);
        }
        Ok(())
    }
}

/// JSON does not say what type a member has, so the project's word counts.
fn add_members(metadata: &mut Metadata, owner: &str, defaults: &Metadata) {
    let is_in_own_list = |member: &str| {
        let mut lists =
            member.match_indices('.').map(|(dot, _)| format!("{owner}.{}", &member[..dot]));
        lists.any(|name| matches!(metadata.compounds.get(&name), Some(Compound::List)))
    };
    for (member, value) in defaults.properties.iter().filter(|(member, _)| !is_in_own_list(member))
    {
        metadata.properties.entry(format!("{owner}.{member}")).or_insert_with(|| value.clone());
    }
    for (member, compound) in &defaults.compounds {
        let own = metadata
            .compounds
            .entry(format!("{owner}.{member}"))
            .or_insert_with(|| compound.clone());
        if matches!(own, Compound::Class(name) if name.is_empty()) {
            own.clone_from(compound);
        }
    }
}
