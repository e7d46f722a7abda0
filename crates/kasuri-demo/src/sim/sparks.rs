//! Short-lived particles that mark where something happened. They do not collide.

use kasuri::Vec2;

use super::rng::Rng;

const LIFETIME_FRAMES: f32 = 28.0;
const MAX_SPARKS: usize = 3000;

#[derive(Clone, Copy)]
pub enum SparkKind {
    Graze,
    Hit,
    Hurt,
    Rubble,
}

#[derive(Clone, Copy)]
pub struct Spark {
    pub position: Vec2,
    pub velocity: Vec2,
    /// The fraction of the lifetime that remains.
    pub life: f32,
    pub kind: SparkKind,
}

pub(super) struct Sparks {
    pub(super) all: Vec<Spark>,
    rng: Rng,
}

impl Sparks {
    pub(super) fn new() -> Self {
        Self { all: Vec::new(), rng: Rng::new(0) }
    }

    pub(super) fn burst(&mut self, position: Vec2, kind: SparkKind, count: usize, speed: f32) {
        for _ in 0..count.min(MAX_SPARKS - self.all.len()) {
            let velocity = self.rng.direction() * (speed * self.rng.between(0.3, 1.0));
            self.all.push(Spark { position, velocity, life: 1.0, kind });
        }
    }

    pub(super) fn advance(&mut self) {
        self.all.retain_mut(|spark| {
            spark.position += spark.velocity;
            spark.velocity *= 0.93;
            spark.life -= 1.0 / LIFETIME_FRAMES;
            spark.life > 0.0
        });
    }
}
