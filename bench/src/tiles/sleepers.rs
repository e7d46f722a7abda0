//! A frame of 1,000 awake colliders, with and without a million sleeping ones.

use kasuri::tiles::TileMap;
use kasuri::{ActiveChunks, Circle, Collider, Vec2, World};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::Options;
use crate::dungeon::TILE;
use crate::harness::{FrameCounts, Variant, measure};
use crate::report::Report;

const AWAKE: usize = 1000;
const ASLEEP: usize = 1_000_000;
/// The half size of the square that holds the awake colliders. It gives each an area of 200.
const AWAKE_HALF_EXTENT: f32 = 224.0;
/// The radius of the player's circular path. Chunks wake and sleep as the player moves, but none of
/// those has a collider.
const PATROL_RADIUS: f32 = 150.0;
const RANGE: f32 = 512.0;
/// The minimum and the maximum distance of a sleeping collider from the origin, along an axis.
const SLEEPER_DISTANCES: [f32; 2] = [1100.0, 7200.0];

/// The positions of the player and of the awake colliders.
type Positions = (Vec2, Vec<Vec2>);

fn variant(contender: &'static str, sleepers_per_awake: usize) -> Variant<Positions> {
    let (mut rng, mut world) = (Pcg64::seed_from_u64(1), World::new());
    let mut insert = |at: Vec2| {
        world
            .insert(Collider::new(Circle::new(Vec2::ZERO, 4.0)).position(at))
            .expect("it is in range")
    };
    let random_points = std::iter::repeat_with(|| {
        Vec2::from([(); 2].map(|()| rng.random_range(-SLEEPER_DISTANCES[1]..SLEEPER_DISTANCES[1])))
    });
    let mut far = random_points.filter(|at| at.x.abs().max(at.y.abs()) > SLEEPER_DISTANCES[0]);
    // Interleave the insertions, so that the awake colliders are also scattered in memory.
    let among_sleepers = |_| {
        far.by_ref().take(sleepers_per_awake).for_each(|at| _ = insert(at));
        insert(Vec2::ZERO)
    };
    let handles: Vec<_> = (0..AWAKE).map(among_sleepers).collect();
    let map = TileMap::new([TILE; 2]).expect("the size is valid");
    let (mut active, mut pairs) =
        (ActiveChunks::new(RANGE, 32.0).expect("the range is valid"), Vec::new());
    Variant::new(contender, "ActiveChunks", move |(player, positions): &Positions| {
        active.update(&map, &mut world, [*player]).expect("the player is in range");
        world.set_positions(&handles, positions).expect("the positions are in range");
        world.pairs(&mut pairs);
        pairs.len()
    })
}

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    let case = format!("asleep/{ASLEEP}");
    if !options.wants(&case) {
        return Ok(());
    }
    let (mut rng, mut degrees) = (Pcg64::seed_from_u64(2), 0.0);
    let mut input = (Vec2::ZERO, vec![Vec2::ZERO; AWAKE]);
    input.1.fill_with(|| {
        [(); 2].map(|()| rng.random_range(-AWAKE_HALF_EXTENT..AWAKE_HALF_EXTENT)).into()
    });
    let advance = |(player, positions): &mut Positions| {
        degrees += 1.0;
        *player = kasuri::Rotation::from_degrees(degrees).direction() * PATROL_RADIUS;
        for at in positions {
            *at = at
                .to_array()
                .map(|at| {
                    (at + rng.random_range(-2.0..2.0)).clamp(-AWAKE_HALF_EXTENT, AWAKE_HALF_EXTENT)
                })
                .into();
        }
    };
    let variants = vec![variant("kasuri", ASLEEP / AWAKE), variant("baseline-awake", 0)];
    let frame_counts = FrameCounts { warmup: 6, measured: 12 * options.frames };
    report.case(
        &case,
        &measure(variants, &mut input, advance, frame_counts)
            .map_err(|message| format!("{case}: {message}"))?,
        1,
    )
}
