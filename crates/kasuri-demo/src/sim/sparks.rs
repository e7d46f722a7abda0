//! Short-lived specks that show where something happened. They touch nothing.

use kasuri::Vec2;

use super::dice::Dice;

const LIFE: f32 = 28.0;
const MOST: usize = 3000;

#[derive(Clone, Copy)]
pub enum Cause {
    Graze,
    Hit,
    Hurt,
    Rubble,
}

#[derive(Clone, Copy)]
pub struct Spark {
    pub position: Vec2,
    pub velocity: Vec2,
    /// From 1 down to 0.
    pub life: f32,
    pub cause: Cause,
}

pub(super) struct Sparks {
    pub(super) all: Vec<Spark>,
    dice: Dice,
}

impl Sparks {
    pub(super) fn new() -> Self {
        Self { all: Vec::new(), dice: Dice::new(0) }
    }

    pub(super) fn burst(&mut self, position: Vec2, cause: Cause, count: usize, speed: f32) {
        for _ in 0..count.min(MOST - self.all.len()) {
            let velocity = self.dice.direction() * (speed * self.dice.between(0.3, 1.0));
            self.all.push(Spark { position, velocity, life: 1.0, cause });
        }
    }

    pub(super) fn advance(&mut self) {
        self.all.retain_mut(|spark| {
            spark.position += spark.velocity;
            spark.velocity *= 0.93;
            spark.life -= 1.0 / LIFE;
            spark.life > 0.0
        });
    }
}
