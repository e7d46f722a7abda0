//! Exports properties in Tiled's format.

use super::names;
use crate::error::{Error, Quoted, Result};
use crate::limits;
use crate::model::Properties;
use crate::xml::{XmlWriter, escape};

/// The game's properties. A reserved name is an error, because the importer would consume it.
pub(super) fn pairs(properties: &Properties) -> Result<impl Iterator<Item = (&str, &str)>> {
    match names::RESERVED.into_iter().find(|&name| properties.contains_key(name)) {
        Some(name) => {
            Err(Error::invalid(format!("the property {name} is Kasuri's own in Tiled; rename it")))
        }
        None => Ok(properties.iter().map(|(name, value)| (name.as_str(), value.as_str()))),
    }
}

pub(super) fn write_properties<'a>(
    out: &mut XmlWriter,
    properties: impl Iterator<Item = (&'a str, &'a str)>,
) -> Result<()> {
    let mut properties = properties.peekable();
    if properties.peek().is_some() {
        out.start("properties");
        for (name, value) in properties {
            let written = escape::encode(name);
            limits::check_property_name(&written).map_err(|error| error.context(Quoted(name)))?;
            // Tiled would drop a carriage return.
            let value = escape::encode(value).replace('\r', "_x000D_");
            if [names::SKELETON, names::SHAPE, names::EXTRAS].contains(&name) {
                limits::check_inner_xml(&value).map_err(|error| error.context(Quoted(name)))?;
            }
            out.start("property")
                .text_attribute("name", &written)
                .text_attribute("value", &value)
                .end();
        }
        out.end();
    }
    Ok(())
}
