//! Drawing a scene as SVG, with y pointing down as on a screen.

use std::io::{self, Write};

use kasuri::{Aabb, Shape, Vec2};

use crate::scene::Item;

/// The longer side of the drawing, in pixels.
const SIDE: f64 = 900.0;
const LEAST_WIDTH: f64 = 420.0;
/// One shape in this many is left outside, if showing it would shrink the rest so many times.
const STRAY_SHARE: usize = 100;
const MOST_SHRINKING: f64 = 10.0;
const MARGIN: f64 = 30.0;
const HEADING: f64 = 30.0;
/// Smaller shapes are drawn this large, so that they show.
const LEAST_RADIUS: f64 = 1.5;
/// A hit shape smaller than this gets a ring of this radius.
const RING_RADIUS: f64 = 9.0;
/// More labels or rings than this would hide the scene.
const MOST_MARKS: usize = 60;
const LABEL_HEIGHT: f64 = 15.0;
/// About how wide a label's letter is.
const LETTER_WIDTH: f64 = 7.0;

const BACKGROUND: &str = "#11131c";
const HIT: &str = "#ff4d5e";
/// Layers take these in turn. None is near the colour of a hit.
const LAYER_COLORS: [&str; 6] = ["#7fb4ff", "#f5f7fa", "#5fd6a4", "#b89cff", "#4fd0e8", "#d9d27a"];

/// Maps the scene to pixels in `f64`, since viewers lose small shapes that lie far from the origin.
struct Canvas {
    min: [f64; 2],
    scale: f64,
    left: f64,
    size: [f64; 2],
    is_cropped: bool,
}

/// The least and greatest coordinates of the shapes, without `skipped` of them on each side.
fn frame(items: &[Item], skipped: usize) -> ([f64; 2], [f64; 2]) {
    let least = |coordinate: fn(Aabb) -> f32| {
        let mut all: Vec<f32> = items.iter().map(|item| coordinate(item.shape.bounds())).collect();
        all.sort_unstable_by(f32::total_cmp);
        all.get(skipped).copied().map_or(0.0, f64::from)
    };
    (
        [least(|bounds| bounds.min.x), least(|bounds| bounds.min.y)],
        [-least(|bounds| -bounds.max.x), -least(|bounds| -bounds.max.y)],
    )
}

impl Canvas {
    fn around(items: &[Item]) -> Self {
        let (whole, bulk) = (frame(items, 0), frame(items, items.len() / STRAY_SHARE));
        let side = |(min, max): ([f64; 2], [f64; 2])| (max[0] - min[0]).max(max[1] - min[1]);
        let is_cropped = side(bulk) > 0.0 && side(whole) > MOST_SHRINKING * side(bulk);
        let (min, max) = if is_cropped { bulk } else { whole };
        let longer = side((min, max));
        let scale = if longer > 0.0 { SIDE / longer } else { 1.0 };
        let [width, height] = [0, 1].map(|axis| (max[axis] - min[axis]) * scale);
        let size = [width.max(LEAST_WIDTH) + 2.0 * MARGIN, height + 2.0 * MARGIN + HEADING];
        Self { min, scale, left: (size[0] - width) / 2.0, size, is_cropped }
    }

    fn place(&self, point: Vec2) -> [f64; 2] {
        let offset = |at: f32, axis: usize| (f64::from(at) - self.min[axis]) * self.scale;
        [offset(point.x, 0) + self.left, offset(point.y, 1) + MARGIN + HEADING]
    }

    fn length(&self, length: f32) -> f64 {
        f64::from(length) * self.scale
    }

    /// Half the longer side of a box.
    fn reach(&self, bounds: Aabb) -> f64 {
        let size = bounds.max - bounds.min;
        self.length(size.x.max(size.y)) / 2.0
    }

    /// The name and the attributes of the element that draws a shape.
    fn element(&self, shape: &Shape) -> (&'static str, String) {
        let bounds = shape.bounds();
        match shape {
            _ if self.reach(bounds) < LEAST_RADIUS => {
                circle(self.place(bounds.center()), LEAST_RADIUS)
            }
            Shape::Circle(round) => circle(self.place(round.center), self.length(round.radius)),
            Shape::Segment(segment) => self.polygon([segment.a, segment.b]),
            Shape::Capsule(capsule) => {
                self.capsule(capsule.a, capsule.b, self.length(capsule.radius))
            }
            Shape::Obb(obb) => self.polygon(obb.corners()),
            Shape::Polygon(polygon) => self.polygon(polygon.points()),
            _ => self.polygon(bounds.corners()),
        }
    }

    fn polygon(&self, points: impl IntoIterator<Item = Vec2>) -> (&'static str, String) {
        let points: Vec<String> = points.into_iter().map(|point| pair(self.place(point))).collect();
        ("polygon", format!("points=\"{}\"", points.join(" ")))
    }

    fn capsule(&self, a: Vec2, b: Vec2, radius: f64) -> (&'static str, String) {
        let along = kasuri::Rotation::towards(b - a).direction();
        let side = |end: Vec2, radius: f64| {
            let [x, y] = self.place(end);
            pair([x - f64::from(along.y) * radius, y + f64::from(along.x) * radius])
        };
        let arc = format!("A{radius:.2},{radius:.2} 0 0 0");
        let (start, far, across, back) =
            (side(a, radius), side(b, radius), side(b, -radius), side(a, -radius));
        ("path", format!("d=\"M{start} L{far} {arc} {across} L{back} {arc} {start}Z\""))
    }
}

fn pair([x, y]: [f64; 2]) -> String {
    format!("{x:.2},{y:.2}")
}

fn circle([x, y]: [f64; 2], radius: f64) -> (&'static str, String) {
    ("circle", format!("cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{radius:.2}\""))
}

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
            let ((element, attributes), name) = (canvas.element(&item.shape), escape(&item.name));
            writeln!(
                out,
                r#"<{element} {attributes} fill="{color}" stroke="{color}"><title>{name}</title></{element}>"#
            )?;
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

/// Rings the small hits that have no other mark near them.
fn draw_rings<'a>(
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
fn draw_labels<'a>(
    out: &mut dyn Write,
    canvas: &Canvas,
    items: impl Iterator<Item = &'a Item>,
) -> io::Result<()> {
    let mut taken: Vec<([f64; 2], f64)> = Vec::new();
    let mut items: Vec<(Aabb, &Item)> = items.map(|item| (item.shape.bounds(), item)).collect();
    items.sort_by(|a, b| canvas.reach(b.0).total_cmp(&canvas.reach(a.0)));
    for (bounds, item) in items {
        let ([x, y], half_width) =
            (canvas.place(bounds.center()), item.name.chars().count() as f64 * LETTER_WIDTH / 2.0);
        let x = x.max(half_width).min(canvas.size[0] - half_width);
        let y = y + if canvas.reach(bounds) < half_width + 2.0 * LABEL_HEIGHT {
            canvas.reach(bounds).max(RING_RADIUS) + LABEL_HEIGHT
        } else {
            LABEL_HEIGHT / 3.0
        };
        if taken.iter().any(|&([left, top], half)| {
            (left - x).abs() < half + half_width && (top - y).abs() < 2.0 * LABEL_HEIGHT
        }) {
            continue;
        }
        taken.extend([([x, y], half_width), (canvas.place(bounds.center()), 0.0)]);
        let (place, name) = (
            format!(r#"x="{x:.1}" y="{y:.1}" font-size="12" text-anchor="middle""#),
            escape(&item.name),
        );
        writeln!(
            out,
            r##"<text {place} stroke="{BACKGROUND}" stroke-width="3">{name}</text><text {place} fill="#fff">{name}</text>"##
        )?;
    }
    Ok(())
}
