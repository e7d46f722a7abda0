//! Rings and labels that highlight shapes.

use std::io::{self, Write};

use kasuri::Aabb;

use super::canvas::Canvas;
use super::elements::circle;
use super::{BACKGROUND, HIT, escape};
use crate::scene::SceneShape;

/// Maximum number of labels or rings. More would hide the picture.
pub const MAX_MARKS: usize = 60;
/// The radius of the ring around a small hit shape, in pixels.
const RING_RADIUS: f64 = 9.0;
const LABEL_HEIGHT: f64 = 15.0;
/// The approximate width of one character of a label, in pixels.
const CHAR_WIDTH: f64 = 7.0;

/// Draws a ring around each small hit shape that has no other mark nearby.
pub fn draw_rings<'a>(
    out: &mut dyn Write,
    canvas: &Canvas,
    hits: impl Iterator<Item = &'a SceneShape>,
) -> io::Result<()> {
    let centers = hits
        .map(|item| item.shape.bounds())
        .map(|bounds| (canvas.to_pixels(bounds.center()), canvas.half_extent(bounds)));
    let (small, mut marks): (Vec<_>, Vec<_>) =
        centers.partition(|&(_, half_extent)| half_extent < RING_RADIUS / 2.0);
    for ([x, y], _) in small {
        if marks.iter().all(|&([left, top], half_extent)| {
            (left - x).abs().max((top - y).abs()) > half_extent + RING_RADIUS
        }) {
            marks.push(([x, y], RING_RADIUS));
            writeln!(
                out,
                r#"<circle {} fill="none" stroke="{HIT}"/>"#,
                circle([x, y], RING_RADIUS).1
            )?;
        }
    }
    Ok(())
}

/// Draws labels inside large shapes and below small ones. Placement is greedy, largest shape first,
/// and a label that would overlap another is skipped.
pub fn draw_labels<'a>(
    out: &mut dyn Write,
    canvas: &Canvas,
    items: impl Iterator<Item = (Aabb, &'a str)>,
) -> io::Result<()> {
    let mut taken: Vec<([f64; 2], f64)> = Vec::new();
    let mut items: Vec<(Aabb, &str)> = items.collect();
    items.sort_by(|a, b| canvas.half_extent(b.0).total_cmp(&canvas.half_extent(a.0)));
    for (bounds, name) in items {
        let ([x, y], half_width) =
            (canvas.to_pixels(bounds.center()), name.chars().count() as f64 * CHAR_WIDTH / 2.0);
        let x = x.max(half_width).min(canvas.size[0] - half_width);
        let y = y + if canvas.half_extent(bounds) < half_width + 2.0 * LABEL_HEIGHT {
            canvas.half_extent(bounds).max(RING_RADIUS) + LABEL_HEIGHT
        } else {
            LABEL_HEIGHT / 3.0
        };
        let y = y.min(canvas.size[1] - LABEL_HEIGHT / 2.0);
        if taken.iter().any(|&([left, top], half)| {
            (left - x).abs() < half + half_width && (top - y).abs() < 2.0 * LABEL_HEIGHT
        }) {
            continue;
        }
        taken.extend([([x, y], half_width), (canvas.to_pixels(bounds.center()), 0.0)]);
        let (attributes, name) =
            (format!(r#"x="{x:.1}" y="{y:.1}" font-size="12" text-anchor="middle""#), escape(name));
        writeln!(
            out,
            r##"<text {attributes} stroke="{BACKGROUND}" stroke-width="3">{name}</text><text {attributes} fill="#fff">{name}</text>"##
        )?;
    }
    Ok(())
}
