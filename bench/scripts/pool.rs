//! Prints the median milliseconds of a step of 100,000 pooled bullets: advance, scan for hit and graze, and cull.
//!
//! The benchmarks of the script languages repeat this scene, and compare their time with this one.

use std::hint::black_box;
use std::time::Instant;

use kasuri::bullets::{Bullet, Pool, Scanned, scan};
use kasuri::{Aabb, Circle, Error};

const BULLETS: usize = 100_000;
const WARM_UP_STEPS: usize = 100;
const TIMED_STEPS: usize = 1000;

/// The linear congruential generator of the bindings' scenario.
struct Rng(u32);

impl Rng {
    fn below(&mut self, limit: u32) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ((self.0 >> 16) % limit) as f32
    }
}

fn main() -> Result<(), Error> {
    let (player, screen) =
        (Circle::new([960.0, 900.0], 3.0), Aabb::new([0.0; 2], [1920.0, 1080.0]));
    let (mut rng, mut pool) = (Rng(1), Pool::new());
    let (mut scanned, mut removed, mut times) = (Scanned::default(), Vec::new(), Vec::new());
    for _ in 0..WARM_UP_STEPS + TIMED_STEPS {
        // About 300 bullets leave in each step. Replacing them is not timed.
        while pool.len() < BULLETS {
            let position = [rng.below(1920), rng.below(1080)];
            let velocity = [rng.below(9) - 4.0, rng.below(9) - 4.0];
            pool.spawn(Bullet::new(position, 4.0).velocity(velocity))?;
        }
        let start = Instant::now();
        pool.advance(1.0)?;
        scan(player, 20.0, pool.swept(), &mut scanned);
        pool.cull(screen, &mut removed)?;
        black_box((&scanned, &removed));
        times.push(start.elapsed());
    }
    let timed = &mut times[WARM_UP_STEPS..];
    timed.sort_unstable();
    println!("{:.4}", timed[TIMED_STEPS / 2].as_secs_f64() * 1e3);
    Ok(())
}
