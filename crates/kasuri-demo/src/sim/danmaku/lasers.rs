//! Lasers are beams, whose nodes the game moves.

use std::collections::VecDeque;

use anyhow::Result;
use kasuri::bullets::Tally;
use kasuri::{Beam, Circle, Vec2};

use crate::sim::dice::heading;

/// A straight laser warns for so many frames, and is then on for so many.
const WARNING: u32 = 60;
const BURN: u32 = 130;
const CURVED_NODES: usize = 44;
const CURVED_LIFE: u32 = 330;

enum Path {
    /// From the boss.
    Straight,
    /// Where its head has been, the latest first.
    Curved(VecDeque<Vec2>),
}

pub(super) struct Laser {
    pub(super) beam: Beam,
    pub(super) tally: Tally,
    path: Path,
    degrees: f32,
    turn: f32,
    age: u32,
}

impl Laser {
    pub(super) fn straight(degrees: f32, turn: f32) -> Self {
        Self {
            beam: Beam::default(),
            tally: Tally::default(),
            path: Path::Straight,
            degrees,
            turn,
            age: 0,
        }
    }

    pub(super) fn curved(from: Vec2, degrees: f32, turn: f32) -> Self {
        Self { path: Path::Curved([from].into()), ..Self::straight(degrees, turn) }
    }

    pub(super) fn is_curved(&self) -> bool {
        matches!(self.path, Path::Curved(_))
    }

    pub(super) fn is_harmful(&self) -> bool {
        self.is_curved() || self.age > WARNING
    }

    pub(super) fn is_over(&self) -> bool {
        self.age >= if self.is_curved() { CURVED_LIFE } else { WARNING + BURN }
    }

    pub(super) fn advance(&mut self, boss: Vec2) -> Result<()> {
        self.age += 1;
        let way = heading(self.degrees);
        match &mut self.path {
            Path::Straight => {
                self.degrees += self.turn;
                let open = self.age.saturating_sub(WARNING).min(WARNING + BURN - self.age).min(12)
                    as f32
                    / 12.0;
                let nodes = [(34.0, 1.0), (110.0, 7.0), (1300.0, 11.0)];
                self.beam.set_nodes(
                    nodes.map(|(along, radius)| {
                        Circle::new(boss + way * along, 0.5 + radius * open)
                    }),
                )?;
            }
            Path::Curved(trail) => {
                // It winds, and straightens as it goes.
                self.degrees +=
                    self.turn * heading(self.age as f32 * 2.6).x / (1.0 + self.age as f32 / 110.0);
                trail.push_front(trail[0] + way * 4.6);
                trail.truncate(CURVED_NODES);
                let radius = |index: usize| {
                    1.0 + 5.5 * heading(180.0 * (index as f32 + 0.5) / trail.len() as f32).y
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
