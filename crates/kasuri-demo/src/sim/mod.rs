//! The games. They are deterministic: the same inputs give the same results on every machine.

pub mod danmaku;
pub mod dungeon;
pub mod horde;
mod input;
pub mod lab;
pub mod platformer;
mod rng;
pub mod sparks;
pub mod swarm;
mod telemetry;

use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result};
use input::Controls;
pub use input::{Button, Input};
use kasuri::{Rotation, Vec2};
use kasuri_maps::Dungeon;
#[cfg(not(target_family = "wasm"))]
pub use telemetry::Hash;
use telemetry::Telemetry;

pub const STEP_SECONDS: f64 = 1.0 / 60.0;
/// The size of the virtual screen, in screen units. The y axis points down.
pub const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);
/// The size of the playing field, which is the left part of the screen.
pub const FIELD: Vec2 = Vec2::new(960.0, 720.0);

/// Returns the unit vector at an angle. It uses Kasuri's trigonometry, which gives the same bits on
/// every platform. The standard library's does not.
fn unit_vector(degrees: f32) -> Vec2 {
    Rotation::from_degrees(degrees).direction()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneName {
    Lab,
    Danmaku,
    Dungeon,
    Swarm,
    Platformer,
    Horde,
}

impl SceneName {
    pub const ALL: [Self; 6] =
        [Self::Lab, Self::Danmaku, Self::Dungeon, Self::Swarm, Self::Platformer, Self::Horde];
    const BUTTONS: [Button; 6] =
        [Button::One, Button::Two, Button::Three, Button::Four, Button::Five, Button::Six];

    pub fn name(self) -> &'static str {
        ["lab", "danmaku", "dungeon", "swarm", "platformer", "horde"][self as usize]
    }
}

impl FromStr for SceneName {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL
            .into_iter()
            .find(|scene| scene.name() == name)
            .context("the scenes are lab, danmaku, dungeon, swarm, platformer and horde")
    }
}

/// The data needed to draw a scene. It borrows nothing, so it can be sent to another thread.
pub enum SceneView {
    Lab(Box<lab::LabView>),
    Danmaku(Box<danmaku::DanmakuView>),
    Dungeon(Box<dungeon::DungeonView>),
    Swarm(Box<swarm::SwarmView>),
    Platformer(Box<platformer::PlatformerView>),
    Horde(Box<horde::HordeView>),
}

/// Everything that the renderer needs from one step.
pub struct Frame {
    pub scene: SceneName,
    pub view: SceneView,
    /// The time that a step spends in Kasuri, averaged over recent steps.
    pub collision_seconds: f64,
    /// The total time of a step, averaged over recent steps.
    pub step_seconds: f64,
}

trait Scene: Send {
    fn step(&mut self, controls: &Controls, telemetry: &mut Telemetry) -> Result<()>;
    fn view(&self) -> SceneView;
}

pub struct Game {
    name: SceneName,
    scene: Box<dyn Scene>,
    map: Option<Arc<Dungeon>>,
    controls: Controls,
    telemetry: Telemetry,
}

fn start(name: SceneName, map: Option<Arc<Dungeon>>) -> Result<Box<dyn Scene>> {
    Ok(match name {
        SceneName::Lab => Box::new(lab::Lab::new()?),
        SceneName::Danmaku => Box::new(danmaku::Danmaku::new()),
        SceneName::Dungeon => Box::new(dungeon::DungeonScene::new(map)?),
        SceneName::Swarm => Box::new(swarm::Swarm::new()?),
        SceneName::Platformer => Box::new(platformer::PlatformerScene::new()?),
        SceneName::Horde => Box::new(horde::Horde::new()?),
    })
}

impl Game {
    /// Starts a game. `clock` returns the time in seconds, and `report` is called with each event.
    pub fn new(
        name: SceneName,
        map: Option<Arc<Dungeon>>,
        clock: fn() -> f64,
        report: fn(&str),
    ) -> Result<Self> {
        if name != SceneName::Dungeon && map.is_some() {
            // Reject an unplayable map now, instead of when the player switches to the dungeon.
            start(SceneName::Dungeon, map.clone())?;
        }
        Ok(Self {
            name,
            scene: start(name, map.clone())?,
            map,
            controls: Controls::default(),
            telemetry: Telemetry::new(clock, report),
        })
    }

    pub fn step(&mut self, input: Input) -> Result<()> {
        self.controls.update(input);
        let selected = SceneName::ALL
            .into_iter()
            .zip(SceneName::BUTTONS)
            .find(|&(_, button)| self.controls.pressed(button));
        let restart = selected
            .map(|(name, _)| name)
            .or(self.controls.pressed(Button::R).then_some(self.name));
        if let Some(name) = restart {
            (self.name, self.scene) = (name, start(name, self.map.clone())?);
        }
        if restart.is_some() || self.telemetry.frames == 0 {
            self.telemetry.start_scene(self.name);
        }
        self.telemetry.step(|telemetry| self.scene.step(&self.controls, telemetry))
    }

    pub fn frame(&self) -> Frame {
        let [collision_seconds, step_seconds] = self.telemetry.average_seconds;
        Frame { scene: self.name, view: self.scene.view(), collision_seconds, step_seconds }
    }

    pub fn now(&self) -> f64 {
        (self.telemetry.clock)()
    }
}

#[cfg(not(target_family = "wasm"))]
impl Game {
    pub fn frames(&self) -> u64 {
        self.telemetry.frames
    }

    /// Returns the hash of all collision results so far.
    pub fn hash(&self) -> u64 {
        self.telemetry.hash.0
    }
}
