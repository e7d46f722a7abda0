//! Scene files: a JSON array of shapes, or one shape after another.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use kasuri::{Collider, Layer, Mask, Shape};
use kasuri_maps::internal::syntax_error;
use serde_json::value::RawValue;

use crate::json::{Value, elements};
use crate::shapes;

/// Maximum size of a file. With the other limits, it keeps the largest scene within 2 GB of memory.
const MAX_MEBIBYTES: usize = 256;
/// Maximum number of shapes. A small polygon takes about 700 bytes, in the scene and the world.
pub const MAX_SHAPES: usize = 1 << 20;
/// Maximum number of points in all polygons and beams together.
const MAX_POINTS: usize = 1 << 23;
/// Maximum length of a name. It is escaped and printed once for each pair.
const MAX_NAME_BYTES: usize = 4096;

pub struct SceneShape {
    pub shape: Shape,
    pub layer: Layer,
    mask: Mask,
    /// The given name, or else the kind of shape. An ambiguous name gets the shape's index
    /// appended.
    pub name: String,
    pub is_named: bool,
}

impl SceneShape {
    pub fn collider(&self) -> Collider {
        Collider::new(&self.shape).layer(self.layer).mask(self.mask)
    }
}

pub fn check_size(bytes: usize) -> Result<()> {
    ensure!(
        bytes <= MAX_MEBIBYTES << 20,
        "the scene is larger than the limit of {MAX_MEBIBYTES} MiB"
    );
    Ok(())
}

pub fn parse(text: &str) -> Result<Vec<SceneShape>> {
    let values: Result<Vec<&RawValue>, _> = if text.trim_start().starts_with('[') {
        elements(text, MAX_SHAPES)
    } else {
        serde_json::Deserializer::from_str(text).into_iter().take(MAX_SHAPES + 1).collect()
    };
    let read = |(index, value): (usize, &RawValue)| {
        read_item(Value(value)).with_context(|| {
            let offset = value.get().as_ptr().addr() - text.as_ptr().addr();
            format!("line {}: shape {index}", 1 + text[..offset].matches('\n').count())
        })
    };
    let values = values.map_err(|error| syntax_error(&error, text, 1, true))?;
    ensure!(values.len() <= MAX_SHAPES, "more shapes than the limit of {MAX_SHAPES}");
    ensure!(
        !has_more_points(text, &values, MAX_POINTS),
        "more points in polygons and beams than the limit of {MAX_POINTS}"
    );
    let mut items =
        values.into_iter().enumerate().map(read).collect::<Result<Vec<SceneShape>>>()?;
    make_names_unique(&mut items);
    Ok(items)
}

/// Whether the shapes have more than `max` points. Counting is much faster than building them.
fn has_more_points(text: &str, values: &[&RawValue], max: usize) -> bool {
    // Each point opens a bracket, so most scenes need no second parse.
    if text.bytes().filter(|&byte| byte == b'[').count() <= max {
        return false;
    }
    let objects = values.iter().filter_map(|value| Value(value).object(&[shapes::KEYS]).ok());
    let mut points = 0;
    objects.map(|object| shapes::count_points(&object)).any(|count| {
        points += count;
        points > max
    })
}

fn read_name(value: Value<'_>) -> Result<String> {
    let name = value.label()?;
    ensure!(name.len() <= MAX_NAME_BYTES, "longer than the limit of {MAX_NAME_BYTES} bytes");
    Ok(name)
}

fn read_item(value: Value<'_>) -> Result<SceneShape> {
    let object = value.object(&[shapes::KEYS, &["name", "layer", "mask"]])?;
    let shape = shapes::read(&object)?;
    let name = object.optional("name", read_name)?.filter(|name| !name.is_empty());
    let mask = object.optional("mask", |layers| layers.list(read_layer))?;
    Ok(SceneShape {
        shape,
        layer: object.optional("layer", read_layer)?.unwrap_or_default(),
        mask: mask.map_or(Layer::default().into(), Mask::from_iter),
        is_named: name.is_some(),
        name: name.map_or_else(|| object.required("shape", Value::text), Ok)?,
    })
}

fn read_layer(value: Value<'_>) -> Result<Layer> {
    let whole = value.number().ok().filter(|&number| number == (number as u32) as f32);
    let layer = whole.and_then(|number| Layer::try_from(number as u32).ok());
    layer.ok_or_else(|| value.unexpected("a layer from 0 to 31"))
}

fn make_names_unique(items: &mut [SceneShape]) {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    items.iter().for_each(|item| *uses.entry(&item.name).or_default() += 1);
    let is_generated_name = |name: &str| {
        name.rsplit_once(" #").is_some_and(|(stem, position)| {
            let other = position.parse().ok().and_then(|index: usize| items.get(index));
            other.is_some_and(|other| other.name == stem)
        })
    };
    let is_unique = |item: &SceneShape| {
        item.is_named && uses[&item.name[..]] == 1 && !is_generated_name(&item.name)
    };
    let unique: Vec<bool> = items.iter().map(is_unique).collect();
    for (index, item) in items.iter_mut().enumerate().filter(|&(index, _)| !unique[index]) {
        item.name = format!("{} #{index}", item.name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_points_of_polygons_and_beams_are_counted() {
        let text = r#"[
            {"shape":"polygon","points":[[0,0],[4,0],[0,3]],"name":"[[[["},
            {"shape":"beam","nodes":[[0,0,1],[9,0,2]],"harmless_ends":[0,3]},
            {"shape":"point","at":[0,0],"points":[[0,0]]}
        ]"#;
        let values = elements(text, 3).unwrap();
        assert_eq!([4, 5].map(|max| has_more_points(text, &values, max)), [true, false]);
    }

    #[test]
    fn a_scene_may_be_as_large_as_the_limit() {
        assert!(check_size(256 << 20).is_ok());
        assert!(check_size((256 << 20) + 1).unwrap_err().to_string().contains("256 MiB"));
    }
}
