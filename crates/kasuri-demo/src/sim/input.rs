//! The player's input for one step.

use std::str::FromStr;

use anyhow::{Context, Result};
use kasuri::Vec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
    Up,
    Down,
    Z,
    X,
    C,
    Q,
    E,
    R,
    Shift,
    Space,
    Plus,
    Minus,
    One,
    Two,
    Three,
    Four,
    Five,
    Six,
    Click,
    RightClick,
}

impl Button {
    pub const ALL: [Self; 22] = {
        use Button::*;
        [
            Left, Right, Up, Down, Z, X, C, Q, E, R, Shift, Space, Plus, Minus, One, Two, Three,
            Four, Five, Six, Click, RightClick,
        ]
    };

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl FromStr for Button {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let button = Self::ALL.into_iter().find(|button| button.name() == name);
        button.with_context(|| format!("the buttons are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    buttons: u32,
    /// The mouse position, in [screen units](super::SCREEN).
    pub mouse: [i16; 2],
}

impl Input {
    pub fn new(buttons: impl IntoIterator<Item = Button>, mouse: [i16; 2]) -> Self {
        Self {
            buttons: buttons.into_iter().fold(0, |all, button| all | (1 << button as u32)),
            mouse,
        }
    }

    pub fn has(self, button: Button) -> bool {
        self.buttons & (1 << button as u32) != 0
    }

    /// Returns this input with the buttons of `other` added.
    pub fn with(self, other: Self) -> Self {
        Self { buttons: self.buttons | other.buttons, ..self }
    }
}

/// The input state that scenes read. It tracks buttons across steps, to detect presses.
#[derive(Default)]
pub(super) struct Controls {
    /// The number of steps for which each button has been held.
    held: [u32; Button::ALL.len()],
    pub(super) mouse: Vec2,
    pub(super) mouse_moved: bool,
}

impl Controls {
    pub(super) fn update(&mut self, input: Input) {
        for (steps, button) in self.held.iter_mut().zip(Button::ALL) {
            *steps = if input.has(button) { steps.saturating_add(1) } else { 0 };
        }
        let mouse = input.mouse.map(f32::from).into();
        self.mouse_moved = std::mem::replace(&mut self.mouse, mouse) != mouse;
    }

    pub(super) fn held(&self, button: Button) -> bool {
        self.held[button as usize] > 0
    }

    pub(super) fn pressed(&self, button: Button) -> bool {
        self.held[button as usize] == 1
    }

    /// Returns -1, 0 or 1 for a pair of buttons, with auto-repeat: a button counts once when it is
    /// pressed, and repeatedly after a delay.
    pub(super) fn repeating_axis(&self, negative: Button, positive: Button) -> f32 {
        let fires = |button: Button| matches!(self.held[button as usize], steps @ (1 | 18..) if steps == 1 || steps % 2 == 0);
        f32::from(fires(positive)) - f32::from(fires(negative))
    }

    /// Returns the direction of the arrow keys, as a unit vector or zero.
    pub(super) fn direction(&self) -> Vec2 {
        let axis = |negative: Button, positive: Button| {
            f32::from(self.held(positive)) - f32::from(self.held(negative))
        };
        Vec2::new(axis(Button::Left, Button::Right), axis(Button::Up, Button::Down))
            .normalize_or_zero()
    }
}
