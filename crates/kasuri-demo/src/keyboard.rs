//! Converts the state of the keyboard and the mouse to the simulation's input.

use macroquad::input::{self, KeyCode, MouseButton};

use crate::draw::to_screen_units;
use crate::sim::{Button, Input};

fn keys_of(button: Button) -> &'static [KeyCode] {
    match button {
        Button::Left => &[KeyCode::Left, KeyCode::A],
        Button::Right => &[KeyCode::Right, KeyCode::D],
        Button::Up => &[KeyCode::Up, KeyCode::W],
        Button::Down => &[KeyCode::Down, KeyCode::S],
        Button::Z => &[KeyCode::Z],
        Button::X => &[KeyCode::X],
        Button::C => &[KeyCode::C],
        Button::Q => &[KeyCode::Q],
        Button::E => &[KeyCode::E],
        Button::R => &[KeyCode::R],
        Button::Shift => &[KeyCode::LeftShift, KeyCode::RightShift],
        Button::Space => &[KeyCode::Space],
        Button::Plus => &[KeyCode::Equal, KeyCode::KpAdd, KeyCode::PageUp],
        Button::Minus => &[KeyCode::Minus, KeyCode::KpSubtract, KeyCode::PageDown],
        Button::One => &[KeyCode::Key1, KeyCode::Kp1],
        Button::Two => &[KeyCode::Key2, KeyCode::Kp2],
        Button::Three => &[KeyCode::Key3, KeyCode::Kp3],
        Button::Four => &[KeyCode::Key4, KeyCode::Kp4],
        Button::Five => &[KeyCode::Key5, KeyCode::Kp5],
        Button::Six => &[KeyCode::Key6, KeyCode::Kp6],
        Button::Click | Button::RightClick => &[],
    }
}

/// Returns two inputs: the buttons that are held now, and those that were pressed since the last
/// call, even if they have been released again.
pub fn read() -> [Input; 2] {
    let mouse =
        to_screen_units(input::mouse_position().into()).to_array().map(|at| at.round() as i16);
    let collect = |key: fn(KeyCode) -> bool, click: fn(MouseButton) -> bool, wheel: f32| {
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
        collect(input::is_key_down, input::is_mouse_button_down, 0.0),
        collect(input::is_key_pressed, input::is_mouse_button_pressed, input::mouse_wheel().1),
    ]
}
