//! Rings and labels that point shapes out.

use std::io::{self, Write};

use kasuri::Aabb;

use super::canvas::Canvas;
use super::elements::circle;
use super::{BACKGROUND, HIT, escape};
use crate::scene::Item;

/// More labels or rings than this would hide the picture.
pub const MOST_MARKS: usize = 60;
/// A hit shape smaller than this gets a ring of this radius.
const RING_RADIUS: f64 = 9.0;
const LABEL_HEIGHT: f64 = 15.0;
/// About how wide a label's letter is.
const LETTER_WIDTH: f64 = 7.0;

/// Rings the small hits that have no other mark near them.
pub fn draw_rings<'a>(
    out: &mut dyn Write,
    canvas: &Canvas,
    hits: impl Iterator<Item = &'a Item>,
) -> io::Result<()> {
    let spots = hits
        .map(|item| item.shape.bounds())
        .map(|bounds| (canvas.place(bounds.center()), canvas.reach(bounds)));
    let (small, mut marks): (Vec<_>, Vec<_>) =
        spots.partition(|&(_, reach)| reach < RING_RADIUS / 2.0);
    for ([x, y], _) in small {
        if marks.iter().all(|&([left, top], reach)| {
            (left - x).abs().max((top - y).abs()) > reach + RING_RADIUS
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

/// Labels stand in large shapes and under small ones, the largest first, wherever there is room.
pub fn draw_labels<'a>(
    out: &mut dyn Write,
    canvas: &Canvas,
    items: impl Iterator<Item = (Aabb, &'a str)>,
) -> io::Result<()> {
    let mut taken: Vec<([f64; 2], f64)> = Vec::new();
    let mut items: Vec<(Aabb, &str)> = items.collect();
    items.sort_by(|a, b| canvas.reach(b.0).total_cmp(&canvas.reach(a.0)));
    for (bounds, name) in items {
        let ([x, y], half_width) =
            (canvas.place(bounds.center()), name.chars().count() as f64 * LETTER_WIDTH / 2.0);
        let x = x.max(half_width).min(canvas.size[0] - half_width);
        let y = y + if canvas.reach(bounds) < half_width + 2.0 * LABEL_HEIGHT {
            canvas.reach(bounds).max(RING_RADIUS) + LABEL_HEIGHT
        } else {
            LABEL_HEIGHT / 3.0
        };
        let y = y.min(canvas.size[1] - LABEL_HEIGHT / 2.0);
        if taken.iter().any(|&([left, top], half)| {
            (left - x).abs() < half + half_width && (top - y).abs() < 2.0 * LABEL_HEIGHT
        }) {
            continue;
        }
        taken.extend([([x, y], half_width), (canvas.place(bounds.center()), 0.0)]);
        let (place, name) =
            (format!(r#"x="{x:.1}" y="{y:.1}" font-size="12" text-anchor="middle""#), escape(name));
        writeln!(
            out,
            r##"<text {place} stroke="{BACKGROUND}" stroke-width="3">{name}</text><text {place} fill="#fff">{name}</text>"##
        )?;
    }
    Ok(())
}
