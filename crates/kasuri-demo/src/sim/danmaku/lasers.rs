//! Lasers. Each is a [`Beam`] whose nodes the game moves.

use std::collections::VecDeque;

use anyhow::Result;
use kasuri::bullets::Tally;
use kasuri::{Beam, Circle, Vec2};

use crate::sim::unit_vector;

/// The number of frames for which a straight laser is a harmless warning line.
const WARNING_FRAMES: u32 = 60;
/// The number of frames for which a straight laser is harmful, after the warning.
const ACTIVE_FRAMES: u32 = 130;
const CURVED_NODES: usize = 44;
const CURVED_FRAMES: u32 = 330;

enum LaserPath {
    /// A straight line that starts at the boss.
    Straight,
    /// The past positions of the laser's head, newest first.
    Curved(VecDeque<Vec2>),
}

pub(super) struct Laser {
    pub(super) beam: Beam,
    pub(super) tally: Tally,
    path: LaserPath,
    degrees: f32,
    angular_speed: f32,
    age: u32,
}

impl Laser {
    pub(super) fn straight(degrees: f32, angular_speed: f32) -> Self {
        Self {
            beam: Beam::default(),
            tally: Tally::default(),
            path: LaserPath::Straight,
            degrees,
            angular_speed,
            age: 0,
        }
    }

    pub(super) fn curved(from: Vec2, degrees: f32, angular_speed: f32) -> Self {
        Self { path: LaserPath::Curved([from].into()), ..Self::straight(degrees, angular_speed) }
    }

    pub(super) fn is_curved(&self) -> bool {
        matches!(self.path, LaserPath::Curved(_))
    }

    pub(super) fn is_harmful(&self) -> bool {
        self.is_curved() || self.age > WARNING_FRAMES
    }

    pub(super) fn is_over(&self) -> bool {
        self.age >= if self.is_curved() { CURVED_FRAMES } else { WARNING_FRAMES + ACTIVE_FRAMES }
    }

    pub(super) fn advance(&mut self, boss: Vec2) -> Result<()> {
        self.age += 1;
        let direction = unit_vector(self.degrees);
        match &mut self.path {
            LaserPath::Straight => {
                self.degrees += self.angular_speed;
                let width_fraction = self
                    .age
                    .saturating_sub(WARNING_FRAMES)
                    .min(WARNING_FRAMES + ACTIVE_FRAMES - self.age)
                    .min(12) as f32
                    / 12.0;
                let nodes = [(34.0, 1.0), (110.0, 7.0), (1300.0, 11.0)];
                self.beam.set_nodes(nodes.map(|(along, radius)| {
                    Circle::new(boss + direction * along, 0.5 + radius * width_fraction)
                }))?;
            }
            LaserPath::Curved(trail) => {
                // The laser curves from side to side, and straightens with age.
                self.degrees += self.angular_speed * unit_vector(self.age as f32 * 2.6).x
                    / (1.0 + self.age as f32 / 110.0);
                trail.push_front(trail[0] + direction * 4.6);
                trail.truncate(CURVED_NODES);
                let radius = |index: usize| {
                    1.0 + 5.5 * unit_vector(180.0 * (index as f32 + 0.5) / trail.len() as f32).y
                };
                self.beam.set_nodes(
                    trail.iter().enumerate().map(|(index, &at)| Circle::new(at, radius(index))),
                )?;
                self.beam.set_harmless_ends(8.0, 8.0);
            }
        }
        Ok(())
    }
}
