//! Draws the outlines of all that collides, above everything else.

use godot::classes::RenderingServer;
use godot::prelude::*;
use kasuri_game::{Line, Role, Shape};

use crate::convert::Origin;
use crate::problem::{Complaint, Outcome};
use crate::sim::Sim;

const ONE_WAY: Color = Color::from_rgb(1.0, 0.8, 0.2);
const WALL: Color = Color::from_rgb(0.75, 0.8, 0.9);
const ACTOR: Color = Color::from_rgb(0.3, 1.0, 0.4);
const SOLID: Color = Color::from_rgb(0.4, 0.6, 1.0);
const SENSOR: Color = Color::from_rgb(0.2, 1.0, 1.0);
const MEMBER: Color = Color::from_rgb(1.0, 0.35, 0.45);

/// A canvas item of its own, in global coordinates.
pub struct DebugView {
    item: Rid,
    pub complaint: Complaint,
}

fn color_of(line: &Line) -> Color {
    match line.role {
        _ if line.is_one_way => ONE_WAY,
        Role::Actor | Role::Pushable => ACTOR,
        Role::Solid => SOLID,
        Role::Sensor => SENSOR,
        _ => WALL,
    }
}

impl DebugView {
    pub fn new(space: &Node2D) -> Self {
        let mut server = RenderingServer::singleton();
        let item = server.canvas_item_create();
        server.canvas_item_set_parent(item, space.get_canvas());
        server.canvas_item_set_z_index(item, RenderingServer::CANVAS_ITEM_Z_MAX);
        Self { item, complaint: Complaint::default() }
    }

    pub fn draw(
        &mut self,
        space: &Node2D,
        sim: &Sim,
        shapes_of: fn(&Gd<Node2D>, Origin) -> Vec<Shape>,
    ) -> Outcome {
        let (origin, mut lines) = (sim.state.origin, Vec::new());
        let view = origin
            .bounds(space.get_canvas_transform().affine_inverse() * space.get_viewport_rect());
        sim.state.space.outlines(view, &mut lines)?;
        let members =
            super::outlines(sim.members.iter().flat_map(|it| shapes_of(it, origin)), view)?;
        let colors: PackedColorArray =
            lines.iter().map(color_of).chain(members.iter().map(|_| MEMBER)).collect();
        let ends = lines
            .iter()
            .chain(&members)
            .flat_map(|line| [line.a, line.b].map(|it| origin.global(it)));
        let mut server = RenderingServer::singleton();
        server.canvas_item_clear(self.item);
        if !colors.is_empty() {
            server.canvas_item_add_multiline(self.item, &ends.collect(), &colors);
        }
        Ok(())
    }
}

impl Drop for DebugView {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.item);
    }
}
