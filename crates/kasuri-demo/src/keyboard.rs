//! From keys and the mouse to the simulation's input.

use macroquad::input::{self, KeyCode as Key, MouseButton};

use crate::draw::to_screen_units;
use crate::sim::{Button, Input};

fn keys_of(button: Button) -> &'static [Key] {
    match button {
        Button::Left => &[Key::Left, Key::A],
        Button::Right => &[Key::Right, Key::D],
        Button::Up => &[Key::Up, Key::W],
        Button::Down => &[Key::Down, Key::S],
        Button::Z => &[Key::Z],
        Button::X => &[Key::X],
        Button::C => &[Key::C],
        Button::Q => &[Key::Q],
        Button::E => &[Key::E],
        Button::R => &[Key::R],
        Button::Shift => &[Key::LeftShift, Key::RightShift],
        Button::Space => &[Key::Space],
        Button::Plus => &[Key::Equal, Key::KpAdd, Key::PageUp],
        Button::Minus => &[Key::Minus, Key::KpSubtract, Key::PageDown],
        Button::One => &[Key::Key1, Key::Kp1],
        Button::Two => &[Key::Key2, Key::Kp2],
        Button::Three => &[Key::Key3, Key::Kp3],
        Button::Four => &[Key::Key4, Key::Kp4],
        Button::Click | Button::RightClick => &[],
    }
}

/// The buttons that are held, and those that went down since the last call, however briefly.
pub fn read() -> [Input; 2] {
    let mouse =
        to_screen_units(input::mouse_position().into()).to_array().map(|at| at.round() as i16);
    let with = |key: fn(Key) -> bool, click: fn(MouseButton) -> bool, wheel: f32| {
        let is_down = |button: &Button| match button {
            Button::Click => click(MouseButton::Left),
            Button::RightClick => click(MouseButton::Right),
            Button::Plus if wheel > 0.0 => true,
            Button::Minus if wheel < 0.0 => true,
            _ => keys_of(*button).iter().copied().any(key),
        };
        Input::new(Button::ALL.into_iter().filter(is_down), mouse)
    };
    [
        with(input::is_key_down, input::is_mouse_button_down, 0.0),
        with(input::is_key_pressed, input::is_mouse_button_pressed, input::mouse_wheel().1),
    ]
}
