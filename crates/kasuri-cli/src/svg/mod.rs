//! SVG output. The y axis points down, as on a screen.

mod canvas;
mod elements;
mod map;
mod marks;
mod scene;

use std::io::{self, Write};

use canvas::{Canvas, HEADING, MARGIN};
use kasuri::Shape;
use kasuri_maps::internal::is_forbidden_in_xml;
pub use map::draw_map;
use quick_xml::escape::partial_escape;
pub use scene::draw_scene;

const BACKGROUND: &str = "#11131c";
const HIT: &str = "#ff4d5e";

/// Escapes text as XML content. Characters that XML forbids become U+FFFD.
fn escape(text: &str) -> String {
    partial_escape(text.replace(is_forbidden_in_xml, "\u{fffd}")).into_owned()
}

/// Truncates a name, because it is repeated for each shape of its object.
fn truncate(name: &str) -> &str {
    const MAX_BYTES: usize = 200;
    &name[..name.floor_char_boundary(MAX_BYTES)]
}

fn open(out: &mut dyn Write, canvas: &Canvas) -> io::Result<()> {
    let [width, height] = canvas.size.map(f64::ceil);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" stroke-linejoin="round">"#
    )?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="{BACKGROUND}"/>"#)
}

/// Draws a shape, with `name` as its tooltip.
fn draw_shape(
    out: &mut dyn Write,
    canvas: &Canvas,
    shape: &Shape,
    color: &str,
    name: &str,
) -> io::Result<()> {
    let name = escape(truncate(name));
    elements::of(canvas, shape).try_for_each(|(element, attributes)| {
        writeln!(
            out,
            r#"<{element} {attributes} fill="{color}" stroke="{color}"><title>{name}</title></{element}>"#
        )
    })
}

fn close(out: &mut dyn Write, heading: &str) -> io::Result<()> {
    let heading = escape(heading);
    writeln!(
        out,
        r##"<text x="{MARGIN}" y="{HEADING}" font-size="17" fill="#fff">{heading}</text>"##
    )?;
    writeln!(out, "</svg>")
}
