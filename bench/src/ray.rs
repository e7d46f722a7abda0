//! The rays of the benchmarks, and the narrow phase test that the peers run on them.

use std::f32::consts::TAU;

use kasuri::Rotation;
use rand::Rng;
use rand_pcg::Pcg64;

const LENGTH: f32 = 200.0;

#[derive(Clone, Copy, Default)]
pub struct Ray {
    pub from: [f32; 2],
    pub motion: [f32; 2],
}

impl Ray {
    /// Returns a ray in any direction that starts in a square.
    pub fn random(rng: &mut Pcg64, side: f32) -> Self {
        let from = [side; 2].map(|side| rng.random_range(0.0..side));
        Self {
            from,
            motion: (Rotation::from_radians(rng.random_range(0.0..TAU)).direction() * LENGTH)
                .into(),
        }
    }

    /// Returns the time of impact with a circle, as a fraction of the motion.
    #[inline]
    pub fn hit_time(&self, center: [f32; 2], radius: f32) -> Option<f32> {
        let ([x, y], [motion_x, motion_y]) =
            ([0, 1].map(|axis| center[axis] - self.from[axis]), self.motion);
        let (gap, closing) = (x * x + y * y - radius * radius, x * motion_x + y * motion_y);
        let (scaled_radius, cross) = (radius * LENGTH, x * motion_y - y * motion_x);
        let discriminant = scaled_radius * scaled_radius - cross * cross;
        if gap <= 0.0 {
            return Some(0.0);
        }
        (closing > 0.0 && discriminant >= 0.0)
            .then(|| gap / (closing + discriminant.sqrt()))
            .filter(|&time| time <= 1.0)
    }
}
