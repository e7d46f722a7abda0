//! The games. The same inputs give the same results on every machine.

pub mod danmaku;
mod dice;
pub mod dungeon;
mod input;
pub mod lab;
mod meter;
pub mod sparks;
pub mod swarm;

use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result};
use input::Controls;
pub use input::{Button, Input};
use kasuri::Vec2;
use kasuri_maps::Dungeon;
#[cfg(not(target_family = "wasm"))]
pub use meter::Hash;
use meter::Meter;

pub const STEP_SECONDS: f64 = 1.0 / 60.0;
/// The screen in its own units, with y down, and the part at its left in which the scenes play.
pub const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);
pub const FIELD: Vec2 = Vec2::new(960.0, 720.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneName {
    Lab,
    Danmaku,
    Dungeon,
    Swarm,
}

impl SceneName {
    pub const ALL: [Self; 4] = [Self::Lab, Self::Danmaku, Self::Dungeon, Self::Swarm];
    const BUTTONS: [Button; 4] = [Button::One, Button::Two, Button::Three, Button::Four];

    pub fn name(self) -> &'static str {
        ["lab", "danmaku", "dungeon", "swarm"][self as usize]
    }
}

impl FromStr for SceneName {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL
            .into_iter()
            .find(|scene| scene.name() == name)
            .context("the scenes are lab, danmaku, dungeon and swarm")
    }
}

/// What there is to see of a scene, as plain data that can go to another thread.
pub enum View {
    Lab(Box<lab::View>),
    Danmaku(Box<danmaku::View>),
    Dungeon(Box<dungeon::View>),
    Swarm(Box<swarm::View>),
}

pub struct Frame {
    pub scene: SceneName,
    pub view: View,
    /// Of the last few steps: the time in Kasuri, and all of it.
    pub collision_seconds: f64,
    pub step_seconds: f64,
}

trait Scene: Send {
    fn step(&mut self, controls: &Controls, meter: &mut Meter) -> Result<()>;
    fn view(&self) -> View;
}

pub struct Game {
    name: SceneName,
    scene: Box<dyn Scene>,
    map: Option<Arc<Dungeon>>,
    controls: Controls,
    meter: Meter,
}

fn start(name: SceneName, map: Option<Arc<Dungeon>>) -> Result<Box<dyn Scene>> {
    Ok(match name {
        SceneName::Lab => Box::new(lab::Lab::new()?),
        SceneName::Danmaku => Box::new(danmaku::Danmaku::new()),
        SceneName::Dungeon => Box::new(dungeon::Crawl::new(map)?),
        SceneName::Swarm => Box::new(swarm::Swarm::new()?),
    })
}

impl Game {
    /// `clock` gives seconds, and `report` is told of each event.
    pub fn new(
        name: SceneName,
        map: Option<Arc<Dungeon>>,
        clock: fn() -> f64,
        report: fn(&str),
    ) -> Result<Self> {
        if name != SceneName::Dungeon && map.is_some() {
            // A map that cannot be played is refused now, and not in the middle of the game.
            start(SceneName::Dungeon, map.clone())?;
        }
        Ok(Self {
            name,
            scene: start(name, map.clone())?,
            map,
            controls: Controls::default(),
            meter: Meter::new(clock, report),
        })
    }

    pub fn step(&mut self, input: Input) -> Result<()> {
        self.controls.update(input);
        let chosen = SceneName::ALL
            .into_iter()
            .zip(SceneName::BUTTONS)
            .find(|&(_, button)| self.controls.pressed(button));
        let restart =
            chosen.map(|(name, _)| name).or(self.controls.pressed(Button::R).then_some(self.name));
        if let Some(name) = restart {
            (self.name, self.scene) = (name, start(name, self.map.clone())?);
        }
        if restart.is_some() || self.meter.frames == 0 {
            self.meter.start_scene(self.name);
        }
        self.meter.step(|meter| self.scene.step(&self.controls, meter))
    }

    pub fn frame(&self) -> Frame {
        let [collision_seconds, step_seconds] = self.meter.seconds;
        Frame { scene: self.name, view: self.scene.view(), collision_seconds, step_seconds }
    }

    pub fn now(&self) -> f64 {
        (self.meter.clock)()
    }
}

#[cfg(not(target_family = "wasm"))]
impl Game {
    pub fn frames(&self) -> u64 {
        self.meter.frames
    }

    /// Of all collision results so far.
    pub fn hash(&self) -> u64 {
        self.meter.hash.0
    }
}
