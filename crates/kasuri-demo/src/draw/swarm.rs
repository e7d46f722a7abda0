use kasuri::{Aabb, Point, Vec2, overlaps};

use super::draw_grid;
use super::ink::{BLUE, GOLD, GREEN, GREY, Ink, RED, VIOLET};
use super::outline::Outline;
use super::painter::Painter;
use super::panel::Notes;
use super::text::grouped;
use crate::sim::FIELD;
use crate::sim::swarm::{KINDS, Partition, View};

const KEYS: &[(&str, &str)] =
    &[("+ -, wheel", "more, fewer"), ("Space", "grid or quadtree"), ("hold click", "magnify")];
const INKS: [Ink; KINDS] = [BLUE, GREEN, VIOLET, GREY];
/// The lens shows about so many shapes.
const MAGNIFIED: f32 = 300.0;
/// With more in sight, they are too small for an edge.
const MOST_EDGED: f32 = 5000.0;

pub fn draw(painter: &mut Painter, view: &View) -> Notes {
    let count = view.bodies.len() as f32;
    let (lens, zoom) =
        view.lens.map_or((Vec2::ZERO, 1.0), |lens| (lens, (count / MAGNIFIED).sqrt().max(2.0)));
    painter.look(lens, lens, zoom);
    let sight = Aabb::new(lens - lens / zoom, lens + (FIELD - lens) / zoom);
    let (name, cells) = draw_partition(painter, &view.partition, sight);

    let outlines: Vec<Outline> =
        view.outlines.iter().map(|shape| Outline::of(shape, zoom)).collect();
    let reach = view.outlines.iter().map(|shape| shape.bounds().size().x).fold(0.0, f32::max);
    let near = Aabb::from_center(sight.center(), sight.size() / 2.0 + Vec2::new(reach, reach));
    let (has_edges, mut rim) = (count / (zoom * zoom) <= MOST_EDGED, Vec::new());
    for &(pose, outline, is_lit) in
        view.bodies.iter().filter(|body| overlaps(near, Point::new(body.0.position)))
    {
        let ink = if is_lit {
            RED.mixed(GOLD, 0.3)
        } else {
            INKS[usize::from(outline) % KINDS].faded(0.6)
        };
        rim.clear();
        rim.extend(outlines[usize::from(outline)].rim.iter().map(|&point| pose.apply(point)));
        painter.fill(rim.iter().copied(), ink.faded(if has_edges { 0.55 } else { 1.0 }));
        if has_edges {
            painter.ring(&rim, 1.0, ink);
        }
    }
    let figures = vec![
        ("shapes", grouped(view.bodies.len() as u64)),
        ("broad phase", name.into()),
        cells,
        ("pairs that touch", grouped(view.pairs as u64)),
        ("box tests made", grouped(view.tests)),
        ("out of", grouped((0..view.bodies.len() as u64).sum())),
    ];
    Notes { figures, keys: KEYS }
}

/// Returns its name, and a figure about its cells.
fn draw_partition(
    painter: &mut Painter,
    partition: &Partition,
    sight: Aabb,
) -> (&'static str, (&'static str, String)) {
    let ink = |side: f32| GREY.faded((side * 0.012).clamp(0.05, 0.3));
    match partition {
        Partition::Grid(cell) => {
            cell.inspect(|&cell| {
                draw_grid(painter, sight, cell, ink(cell.x * painter.zoom).faded(0.7))
            });
            (
                "World (grid)",
                (
                    "first grid's cell",
                    cell.map_or("none".into(), |cell| format!("{:.1} x {:.1}", cell.x, cell.y)),
                ),
            )
        }
        Partition::Quadtree(cells) => {
            let hair = 1.0 / painter.zoom;
            for &cell @ Aabb { min, max } in cells.iter().filter(|&&cell| overlaps(cell, sight)) {
                let ink = ink(cell.size().x * painter.zoom).faded(0.6);
                for [from, to] in [
                    [min, [max.x, min.y].into()],
                    [min, [min.x, max.y].into()],
                    [[min.x, max.y].into(), max],
                    [[max.x, min.y].into(), max],
                ] {
                    painter.rectangle(Aabb::new(from, to + Vec2::new(hair, hair)), ink);
                }
            }
            ("Quadtree", ("nodes", grouped(cells.len() as u64)))
        }
    }
}
