//! Draws the lab scene.

use kasuri::{Aabb, Pose, Vec2};

use super::color::{BLUE, GOLD, GREEN, GREY, RED, VIOLET, WHITE};
use super::draw_grid;
use super::painter::Painter;
use super::panel::PanelContent;
use crate::sim::FIELD;
use crate::sim::lab::LabView;

const KEYS: &[(&str, &str)] = &[
    ("drag", "move a shape"),
    ("arrows", "nudge it by 1"),
    ("Space", "next kind"),
    ("Q E", "turn it"),
    ("wheel, + -", "resize it"),
    ("C", "choose the other"),
    ("right drag", "aim the cast"),
];

pub fn draw(painter: &mut Painter, view: &LabView) -> PanelContent {
    draw_grid(painter, Aabb::new(Vec2::ZERO, FIELD), Vec2::new(20.0, 20.0), GREY.faded(0.06));
    draw_grid(painter, Aabb::new(Vec2::ZERO, FIELD), Vec2::new(100.0, 100.0), GREY.faded(0.1));
    draw_cast(painter, view);
    for (index, color) in [BLUE, VIOLET].into_iter().enumerate() {
        let (is_selected, tint) =
            (index == view.selected, if view.is_hit { color.mixed(RED, 0.55) } else { color });
        painter.shape(
            &view.shapes[index],
            tint.faded(if is_selected { 0.3 } else { 0.18 }),
            if is_selected { WHITE } else { tint },
        );
        painter.banner(["A", "B"][index], view.positions[index] + Vec2::new(0.0, -14.0), 32, color);
    }
    match view.contact {
        Some(contact) => {
            painter.arrow(contact.point, contact.point + contact.normal * 60.0, RED);
            painter.line(contact.point, contact.point - contact.normal * contact.depth, 4.0, GOLD);
            painter.glow(contact.point, 34.0, RED.glowing(0.9));
            painter.dot(contact.point, 5.0, WHITE);
        }
        None => {
            painter.line(view.gap.point_a, view.gap.point_b, 2.0, GREEN);
            [view.gap.point_a, view.gap.point_b]
                .into_iter()
                .for_each(|end| painter.dot(end, 5.0, GREEN));
        }
    }
    let (label, color) = if view.is_hit { ("HIT!!", RED) } else { ("not HIT", GREEN) };
    painter.banner(label, Vec2::new(FIELD.x / 2.0, 110.0), 128, color);

    let pair = |Vec2 { x, y }: Vec2| format!("{x:.2}, {y:.2}");
    let or_none = |value: Option<String>| value.unwrap_or_else(|| "none".into());
    let stats = vec![
        ("A and B", view.kinds.join(", ")),
        ("distance", format!("{:.3}", view.gap.distance)),
        ("nearest on A", pair(view.gap.point_a)),
        ("nearest on B", pair(view.gap.point_b)),
        ("contact depth", or_none(view.contact.map(|contact| format!("{:.3}", contact.depth)))),
        ("contact normal", or_none(view.contact.map(|contact| pair(contact.normal)))),
        ("cast hits at time", or_none(view.impact.map(|impact| format!("{:.4}", impact.time)))),
    ];
    PanelContent { stats, keys: KEYS }
}

/// Draws the path of the cast, and the first shape at the time of impact.
fn draw_cast(painter: &mut Painter, view: &LabView) {
    let (from, time) = (view.positions[0], view.impact.map_or(1.0, |impact| impact.time));
    painter.arrow(from, from + view.motion, GOLD.faded(0.4));
    painter.line(from, from + view.motion * time, 2.0, GOLD);
    painter.banner("cast", from + view.motion + Vec2::new(0.0, -14.0), 16, GOLD);
    if time > 0.0 {
        painter.shape(
            &view.shapes[0].placed(Pose::at(view.motion * time)),
            GOLD.faded(0.07),
            GOLD.faded(0.7),
        );
        view.impact.inspect(|impact| painter.dot(impact.point, 4.5, GOLD));
    }
}
