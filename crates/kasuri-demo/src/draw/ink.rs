//! Colours, with their opacity multiplied in. One with none then adds its light to what is there.

#[derive(Clone, Copy)]
pub struct Ink(pub [f32; 4]);

pub const NIGHT: Ink = Ink::hex(0x0b0d17);
pub const PANEL: Ink = Ink::hex(0x141828);
pub const WHITE: Ink = Ink::hex(0xf5f7fa);
pub const GREY: Ink = Ink::hex(0xa3abc7);
pub const RED: Ink = Ink::hex(0xff4d6a);
pub const GOLD: Ink = Ink::hex(0xffc857);
pub const GREEN: Ink = Ink::hex(0x5fe0a8);
pub const BLUE: Ink = Ink::hex(0x62b6ff);
pub const VIOLET: Ink = Ink::hex(0xb99cff);

impl Ink {
    pub const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0])
    }

    /// A bright colour, by its degrees round the wheel from red.
    pub fn hue(degrees: f32) -> Self {
        let part = |sixths: f32| {
            let place = (sixths + degrees / 60.0) % 6.0;
            1.0 - 0.78 * place.min(4.0 - place).clamp(0.0, 1.0)
        };
        Self([part(5.0), part(3.0), part(1.0), 1.0])
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self(self.0.map(|part| part * opacity))
    }

    pub fn glowing(self, strength: f32) -> Self {
        let [red, green, blue, _] = self.faded(strength).0;
        Self([red, green, blue, 0.0])
    }

    pub fn mixed(self, other: Self, share: f32) -> Self {
        Self([0, 1, 2, 3].map(|part| self.0[part] + share * (other.0[part] - self.0[part])))
    }

    pub(super) fn bytes(self) -> [u8; 4] {
        self.0.map(|part| (part * 255.0) as u8)
    }
}
