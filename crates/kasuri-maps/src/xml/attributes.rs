//! The text forms of attribute values: tile forms, layer masks and lists of numbers.

use std::fmt::{self, Display};

use kasuri::tiles::{Corner, Side};
use kasuri::{Layer, Mask};

use crate::model::Form;
use crate::values::{parsed, words};

pub(super) const FORM_HELP: &str = "floor, full, shapes, \"half min-x max-y\" or the like for any corner, \
    or \"one-way min-y\" or the like for any side";
pub(super) const MASK_HELP: &str = "all, none or a list of layers from 0 to 31";

const FORMS: [(&str, Form); 11] = [
    ("floor", Form::Floor),
    ("full", Form::Full),
    ("half min-x min-y", Form::Half(Corner::MinXMinY)),
    ("half max-x min-y", Form::Half(Corner::MaxXMinY)),
    ("half max-x max-y", Form::Half(Corner::MaxXMaxY)),
    ("half min-x max-y", Form::Half(Corner::MinXMaxY)),
    ("one-way min-x", Form::OneWay(Side::MinX)),
    ("one-way max-x", Form::OneWay(Side::MaxX)),
    ("one-way min-y", Form::OneWay(Side::MinY)),
    ("one-way max-y", Form::OneWay(Side::MaxY)),
    ("shapes", Form::Shapes(Vec::new())),
];

pub(super) fn read_form(text: &str) -> Option<Form> {
    FORMS.into_iter().find(|(name, _)| words(name).eq(words(text))).map(|(_, form)| form)
}

pub(super) fn form(form: &Form) -> &'static str {
    let form = &form.one_way().map_or_else(|| form.clone(), Form::OneWay);
    FORMS.into_iter().find(|(_, candidate)| candidate == form).map_or("shapes", |(name, _)| name)
}

pub(crate) fn read_mask(text: &str) -> Option<Mask> {
    match text {
        "all" => Some(Mask::ALL),
        "none" => Some(Mask::NONE),
        _ => words(text).map(|word| Layer::try_from(parsed::<u32>(word)?).ok()).collect(),
    }
}

pub(crate) fn mask(mask: Mask) -> String {
    let layers = (0..u32::BITS).filter(|layer| mask.to_bits() >> layer & 1 == 1);
    if mask == Mask::NONE { "none".into() } else { joined(layers, " ").to_string() }
}

pub(crate) fn joined<I>(items: I, separator: &str) -> impl Display
where
    I: IntoIterator<Item: Display> + Clone,
{
    fmt::from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(index, item)| {
            write!(f, "{}{item}", if index == 0 { "" } else { separator })
        })
    })
}

/// Formats numbers as the shortest decimals that round-trip. -0 is written as 0.
pub(super) fn numbers<const COUNT: usize>(numbers: impl Into<[f32; COUNT]>) -> impl Display {
    joined(numbers.into().map(|number| number + 0.0), " ")
}
