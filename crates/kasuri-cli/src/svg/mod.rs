//! Drawing a scene as SVG, with y pointing down as on a screen.

mod canvas;
mod elements;
mod marks;

use std::io::{self, Write};

use canvas::{Canvas, HEADING, MARGIN};
use marks::{draw_labels, draw_rings};

use crate::scene::Item;

/// More labels or rings than this would hide the scene.
const MOST_MARKS: usize = 60;

const BACKGROUND: &str = "#11131c";
const HIT: &str = "#ff4d5e";
/// Layers take these in turn. None is near the colour of a hit.
const LAYER_COLORS: [&str; 6] = ["#7fb4ff", "#f5f7fa", "#5fd6a4", "#b89cff", "#4fd0e8", "#d9d27a"];

/// Text as XML content. What XML cannot hold at all becomes U+FFFD.
fn escape(text: &str) -> String {
    let forbidden = |letter: char| {
        (letter < ' ' && !"\t\n\r".contains(letter)) || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(forbidden, "\u{fffd}")
}

pub fn draw(
    out: &mut dyn Write,
    items: &[Item],
    pairs: impl Iterator<Item = (usize, usize)>,
    heading: &str,
) -> io::Result<()> {
    let mut is_hit = vec![false; items.len()];
    pairs.for_each(|(a, b)| (is_hit[a], is_hit[b]) = (true, true));
    let with_hit = |wanted: bool| {
        items.iter().zip(&is_hit).filter(move |&(_, &hit)| hit == wanted).map(|(item, _)| item)
    };
    let canvas = Canvas::around(items);
    let [width, height] = canvas.size.map(f64::ceil);

    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" stroke-linejoin="round">"#
    )?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="{BACKGROUND}"/>"#)?;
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
            let name = escape(&item.name);
            for (element, attributes) in elements::of(&canvas, &item.shape) {
                writeln!(
                    out,
                    r#"<{element} {attributes} fill="{color}" stroke="{color}"><title>{name}</title></{element}>"#
                )?;
            }
        }
        writeln!(out, "</g>")?;
    }
    if with_hit(true).count() <= MOST_MARKS {
        draw_rings(out, &canvas, with_hit(true))?;
        let misses = with_hit(false).take(if items.len() <= MOST_MARKS { items.len() } else { 0 });
        draw_labels(out, &canvas, with_hit(true).chain(misses).filter(|item| item.is_named))?;
    }
    let note = if canvas.is_cropped { " (the furthest lie outside the picture)" } else { "" };
    writeln!(
        out,
        r##"<text x="{MARGIN}" y="{HEADING}" font-size="17" fill="#fff">{heading}{note}</text>"##
    )?;
    writeln!(out, "</svg>")
}
