//! Scene files: a JSON array of shapes, or one shape after another.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use kasuri::{Collider, Layer, Mask, Shape, World};
use kasuri_maps::internal::syntax_error;
use serde_json::value::RawValue;

use crate::json::{Value, elements};
use crate::shapes;

const MAX_SHAPES: usize = World::MAX_COLLIDERS;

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
    let mut items =
        values.into_iter().enumerate().map(read).collect::<Result<Vec<SceneShape>>>()?;
    make_names_unique(&mut items);
    Ok(items)
}

fn read_item(value: Value<'_>) -> Result<SceneShape> {
    let object = value.object(&[shapes::KEYS, &["name", "layer", "mask"]])?;
    let shape = shapes::read(&object)?;
    let name = object.optional("name", Value::label)?.filter(|name| !name.is_empty());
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
