//! Draws a scene and marks its hits.

use std::io::{self, Write};

use super::canvas::Canvas;
use super::marks::{MAX_MARKS, draw_labels, draw_rings};
use super::{HIT, close, draw_shape, open};
use crate::scene::SceneShape;

/// Layers cycle through these colours. None of them resembles the colour of a hit.
const LAYER_COLORS: [&str; 6] = ["#7fb4ff", "#f5f7fa", "#5fd6a4", "#b89cff", "#4fd0e8", "#d9d27a"];

pub fn draw_scene(
    out: &mut dyn Write,
    items: &[SceneShape],
    pairs: impl Iterator<Item = (usize, usize)>,
    heading: &str,
) -> io::Result<()> {
    let mut is_hit = vec![false; items.len()];
    pairs.for_each(|(a, b)| (is_hit[a], is_hit[b]) = (true, true));
    let with_hit = |wanted: bool| {
        items.iter().zip(&is_hit).filter(move |&(_, &hit)| hit == wanted).map(|(item, _)| item)
    };
    let canvas = Canvas::around(items);
    open(out, &canvas)?;
    for (hit, style) in [
        (false, r#"id="misses" fill-opacity="0.25" stroke-opacity="0.7""#),
        (true, r#"id="hits" fill-opacity="0.4" stroke-width="1.6""#),
    ] {
        writeln!(out, "<g {style}>")?;
        for item in with_hit(hit) {
            let color = if hit {
                HIT
            } else {
                LAYER_COLORS[item.layer.number() as usize % LAYER_COLORS.len()]
            };
            draw_shape(out, &canvas, &item.shape, color, &item.name)?;
        }
        writeln!(out, "</g>")?;
    }
    if with_hit(true).count() <= MAX_MARKS {
        draw_rings(out, &canvas, with_hit(true))?;
        let misses = with_hit(false).take(if items.len() <= MAX_MARKS { items.len() } else { 0 });
        let named = with_hit(true).chain(misses).filter(|item| item.is_named);
        draw_labels(out, &canvas, named.map(|item| (item.shape.bounds(), item.name.as_str())))?;
    }
    let note = if canvas.is_cropped { " (the furthest lie outside the picture)" } else { "" };
    close(out, &format!("{heading}{note}"))
}
