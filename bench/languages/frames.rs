//! The Rust version of the frames that `frames.c` and `Frames.cs` also time. For each case, it
//! prints the name, the median time in nanoseconds and the number of results.

use std::time::Instant;

use kasuri::bullets::{Columns, Scanned, Swept, scan, structs};
use kasuri::{Circle, Error, Vec2, World};

const BULLETS: usize = 100_000;
const CIRCLES: usize = 10_000;
const FRAMES: usize = 300;

#[repr(C)]
struct Bullet {
    position: Vec2,
    previous: Vec2,
    velocity: Vec2,
    radius: f32,
}

/// A linear congruential generator. The C and C# versions use the same one, so all three get the
/// same scene.
struct Rng(u32);

impl Rng {
    fn below(&mut self, max: f32) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 8) as f32 / 16_777_216.0 * max
    }

    fn point(&mut self, width: f32, height: f32) -> Vec2 {
        Vec2::new(self.below(width), self.below(height))
    }
}

/// Times one case and prints its line. `frame` receives the frame's number, and a function that
/// restarts the clock.
fn report(
    name: &str,
    mut frame: impl FnMut(usize, &mut dyn FnMut()) -> Result<usize, Error>,
) -> Result<(), Error> {
    let (mut times, mut results) = (Vec::new(), 0);
    for number in 0..FRAMES {
        let mut start = Instant::now();
        results += frame(number, &mut || start = Instant::now())?;
        times.push(start.elapsed().as_nanos());
    }
    times.sort_unstable();
    println!("{name} {} {results}", times[FRAMES / 2]);
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut rng = Rng(1);
    let bullet = |_| {
        let (position, velocity) = (rng.point(1920.0, 1080.0), rng.point(8.0, 8.0));
        Bullet { position, previous: position - velocity, velocity, radius: 2.0 + rng.below(6.0) }
    };
    let bullets: Vec<Bullet> = (0..BULLETS).map(bullet).collect();
    let column = |part: fn(&Bullet) -> f32| bullets.iter().map(part).collect::<Vec<f32>>();
    let (x, y, radius) = (column(|b| b.position.x), column(|b| b.position.y), column(|b| b.radius));
    let (mut scanned, player) =
        (Scanned::default(), |frame: usize| Circle::new([800.0 + frame as f32, 540.0], 2.0));
    report("scan/columns", |frame, _| {
        scan(player(frame), 22.0, Columns::new(&x, &y, &radius)?, &mut scanned);
        Ok(scanned.hits.len() + scanned.grazes.len())
    })?;
    report("scan/structs", |frame, _| {
        scan(
            player(frame),
            22.0,
            structs(&bullets, |b| Circle::new(b.position, b.radius)),
            &mut scanned,
        );
        Ok(scanned.hits.len() + scanned.grazes.len())
    })?;
    report("scan/swept-structs", |frame, _| {
        scan(
            player(frame),
            22.0,
            structs(&bullets, |b| Swept::circle(b.previous, b.position, b.radius)),
            &mut scanned,
        );
        Ok(scanned.hits.len() + scanned.grazes.len())
    })?;

    let (mut world, mut pairs) = (World::new(), Vec::new());
    let mut positions: Vec<Vec2> = (0..CIRCLES).map(|_| rng.point(1414.0, 1414.0)).collect();
    let handles = (0..CIRCLES).map(|_| world.insert(Circle::new([0.0, 0.0], 4.0)));
    let handles = handles.collect::<Result<Vec<_>, _>>()?;
    for name in ["pairs", "pairs/one-by-one"] {
        report(name, |_, start| {
            positions.iter_mut().for_each(|at| *at += rng.point(4.0, 4.0) - Vec2::new(2.0, 2.0));
            start();
            if name == "pairs" {
                world.set_positions(&handles, &positions)?;
            } else {
                handles
                    .iter()
                    .zip(&positions)
                    .try_for_each(|(&handle, &at)| world.set_position(handle, at))?;
            }
            world.pairs(&mut pairs);
            Ok(pairs.len())
        })?;
    }
    Ok(())
}
