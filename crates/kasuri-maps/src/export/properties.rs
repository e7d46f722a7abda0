//! Properties as Tiled keeps them.

use crate::model::Properties;
use crate::xml::{Writer, escape};

pub(super) fn pairs(properties: &Properties) -> impl Iterator<Item = (&str, &str)> {
    properties.iter().map(|(name, value)| (name.as_str(), value.as_str()))
}

pub(super) fn write_properties<'a>(
    out: &mut Writer,
    properties: impl Iterator<Item = (&'a str, &'a str)>,
) {
    let mut properties = properties.peekable();
    if properties.peek().is_some() {
        out.start("properties");
        for (name, value) in properties {
            // Tiled would drop a carriage return.
            let value = escape::protect(value).replace('\r', "_x000D_");
            out.start("property")
                .escaped("name", &escape::protect(name))
                .escaped("value", &value)
                .end();
        }
        out.end();
    }
}
