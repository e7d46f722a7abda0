//! Colours with premultiplied alpha. A colour whose alpha is zero therefore blends additively.

#[derive(Clone, Copy)]
pub struct Rgba(pub [f32; 4]);

pub const NIGHT: Rgba = Rgba::hex(0x0b0d17);
pub const PANEL: Rgba = Rgba::hex(0x141828);
pub const WHITE: Rgba = Rgba::hex(0xf5f7fa);
pub const GREY: Rgba = Rgba::hex(0xa3abc7);
pub const RED: Rgba = Rgba::hex(0xff4d6a);
pub const GOLD: Rgba = Rgba::hex(0xffc857);
pub const GREEN: Rgba = Rgba::hex(0x5fe0a8);
pub const BLUE: Rgba = Rgba::hex(0x62b6ff);
pub const VIOLET: Rgba = Rgba::hex(0xb99cff);
pub const WALL: Rgba = Rgba::hex(0x4a5275);
pub const TORCH: Rgba = Rgba::hex(0xffb45e);

impl Rgba {
    pub const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0])
    }

    /// Returns a bright colour with the given hue. Red is at 0 degrees.
    pub fn hue(degrees: f32) -> Self {
        let channel = |sixths: f32| {
            let sector = (sixths + degrees / 60.0) % 6.0;
            1.0 - 0.78 * sector.min(4.0 - sector).clamp(0.0, 1.0)
        };
        Self([channel(5.0), channel(3.0), channel(1.0), 1.0])
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self(self.0.map(|channel| channel * opacity))
    }

    pub fn glowing(self, strength: f32) -> Self {
        let [red, green, blue, _] = self.faded(strength).0;
        Self([red, green, blue, 0.0])
    }

    pub fn mixed(self, other: Self, fraction: f32) -> Self {
        Self(
            [0, 1, 2, 3]
                .map(|channel| self.0[channel] + fraction * (other.0[channel] - self.0[channel])),
        )
    }

    pub(super) fn bytes(self) -> [u8; 4] {
        self.0.map(|channel| (channel * 255.0) as u8)
    }
}
