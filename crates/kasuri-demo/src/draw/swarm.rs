//! Draws the swarm scene.

use kasuri::{Aabb, Point, Vec2, overlaps};

use super::color::{BLUE, GOLD, GREEN, GREY, RED, Rgba, VIOLET};
use super::draw_grid;
use super::outline::Outline;
use super::painter::Painter;
use super::panel::PanelContent;
use super::text::with_commas;
use crate::sim::FIELD;
use crate::sim::swarm::{BroadPhaseCells, KINDS, SwarmView};

const KEYS: &[(&str, &str)] =
    &[("+ -, wheel", "more, fewer"), ("Space", "grid or quadtree"), ("hold click", "magnify")];
const COLORS: [Rgba; KINDS] = [BLUE, GREEN, VIOLET, GREY];
/// The approximate number of shapes in the magnified view.
const SHAPES_WHEN_MAGNIFIED: f32 = 300.0;
/// The maximum number of visible shapes that get outlines. With more, each is too small for one.
const MAX_OUTLINED_SHAPES: f32 = 5000.0;

pub fn draw(painter: &mut Painter, view: &SwarmView) -> PanelContent {
    let count = view.bodies.len() as f32;
    let (zoom_center, zoom) = view.zoom_center.map_or((Vec2::ZERO, 1.0), |zoom_center| {
        (zoom_center, (count / SHAPES_WHEN_MAGNIFIED).sqrt().max(2.0))
    });
    painter.set_view(zoom_center, zoom_center, zoom);
    let viewport =
        Aabb::new(zoom_center - zoom_center / zoom, zoom_center + (FIELD - zoom_center) / zoom);
    let (name, cells) = draw_cells(painter, &view.broad_phase_cells, viewport);

    let outlines: Vec<Outline> =
        view.prototypes.iter().map(|shape| Outline::of(shape, zoom)).collect();
    let max_width = view.prototypes.iter().map(|shape| shape.bounds().size().x).fold(0.0, f32::max);
    let near = Aabb::from_center(
        viewport.center(),
        viewport.size() / 2.0 + Vec2::new(max_width, max_width),
    );
    let (has_edges, mut boundary) = (count / (zoom * zoom) <= MAX_OUTLINED_SHAPES, Vec::new());
    for &(pose, outline, is_overlapping) in
        view.bodies.iter().filter(|body| overlaps(near, Point::new(body.0.position)))
    {
        let color = if is_overlapping {
            RED.mixed(GOLD, 0.3)
        } else {
            COLORS[usize::from(outline) % KINDS].faded(0.6)
        };
        boundary.clear();
        boundary
            .extend(outlines[usize::from(outline)].boundary.iter().map(|&point| pose.apply(point)));
        painter.fill(boundary.iter().copied(), color.faded(if has_edges { 0.55 } else { 1.0 }));
        if has_edges {
            painter.stroke_loop(&boundary, 1.0, color);
        }
    }
    let stats = vec![
        ("shapes", with_commas(view.bodies.len() as u64)),
        ("broad phase", name.into()),
        cells,
        ("pairs that touch", with_commas(view.pairs as u64)),
        ("box tests made", with_commas(view.tests)),
        ("out of", with_commas((0..view.bodies.len() as u64).sum())),
    ];
    PanelContent { stats, keys: KEYS }
}

/// Draws the cells of the broad phase. Returns its name, and a statistic about the cells.
fn draw_cells(
    painter: &mut Painter,
    broad_phase_cells: &BroadPhaseCells,
    viewport: Aabb,
) -> (&'static str, (&'static str, String)) {
    let color = |side: f32| GREY.faded((side * 0.012).clamp(0.05, 0.3));
    match broad_phase_cells {
        BroadPhaseCells::Grid(cell) => {
            cell.inspect(|&cell| {
                draw_grid(painter, viewport, cell, color(cell.x * painter.zoom).faded(0.7))
            });
            (
                "World (grid)",
                (
                    "first grid's cell",
                    cell.map_or("none".into(), |cell| format!("{:.1} x {:.1}", cell.x, cell.y)),
                ),
            )
        }
        BroadPhaseCells::Quadtree(cells) => {
            let line_width = 1.0 / painter.zoom;
            for &cell @ Aabb { min, max } in cells.iter().filter(|&&cell| overlaps(cell, viewport))
            {
                let color = color(cell.size().x * painter.zoom).faded(0.6);
                for [from, to] in [
                    [min, [max.x, min.y].into()],
                    [min, [min.x, max.y].into()],
                    [[min.x, max.y].into(), max],
                    [[max.x, min.y].into(), max],
                ] {
                    painter
                        .rectangle(Aabb::new(from, to + Vec2::new(line_width, line_width)), color);
                }
            }
            ("Quadtree", ("nodes", with_commas(cells.len() as u64)))
        }
    }
}
