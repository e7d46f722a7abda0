//! A frame of a thousand awake colliders, with and without a million that sleep.

use kasuri::tiles::TileMap;
use kasuri::{ActiveChunks, Circle, Collider, Vec2, World};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::dungeon::TILE;
use crate::Options;
use crate::race::{Entrant, Rounds, race};
use crate::report::Report;

const AWAKE: usize = 1000;
const ASLEEP: usize = 1_000_000;
/// The awake ones are within this of the origin, which gives each an area of 200.
const REACH: f32 = 224.0;
/// The player goes round this circle, so chunks wake and sleep, though none with a collider.
const PATROL: f32 = 150.0;
const RANGE: f32 = 512.0;
/// The sleepers lie from this far out to that far.
const FAR: [f32; 2] = [1100.0, 7200.0];

/// The positions of the player and of the awake colliders.
type Places = (Vec2, Vec<Vec2>);

fn entrant(contender: &'static str, sleepers_per_awake: usize) -> Entrant<Places> {
    let (mut rng, mut world) = (Pcg64::seed_from_u64(1), World::new());
    let mut insert = |at: Vec2| {
        world
            .insert(Collider::new(Circle::new(Vec2::ZERO, 4.0)).position(at))
            .expect("it is in range")
    };
    let anywhere =
        std::iter::repeat_with(|| Vec2::from([(); 2].map(|()| rng.random_range(-FAR[1]..FAR[1]))));
    let mut far = anywhere.filter(|at| at.x.abs().max(at.y.abs()) > FAR[0]);
    // The awake ones are scattered among the others in memory too.
    let among_sleepers = |_| {
        far.by_ref().take(sleepers_per_awake).for_each(|at| _ = insert(at));
        insert(Vec2::ZERO)
    };
    let handles: Vec<_> = (0..AWAKE).map(among_sleepers).collect();
    let map = TileMap::new([TILE; 2]).expect("the size is valid");
    let (mut active, mut pairs) =
        (ActiveChunks::new(RANGE, 32.0).expect("the range is valid"), Vec::new());
    Entrant::new(contender, "ActiveChunks", move |(player, positions): &Places| {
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
    let mut places = (Vec2::ZERO, vec![Vec2::ZERO; AWAKE]);
    places.1.fill_with(|| [(); 2].map(|()| rng.random_range(-REACH..REACH)).into());
    let advance = |(player, positions): &mut Places| {
        degrees += 1.0;
        *player = kasuri::Rotation::from_degrees(degrees).direction() * PATROL;
        for at in positions {
            *at = at
                .to_array()
                .map(|at| (at + rng.random_range(-2.0..2.0)).clamp(-REACH, REACH))
                .into();
        }
    };
    let entrants = vec![entrant("kasuri", ASLEEP / AWAKE), entrant("baseline-awake", 0)];
    let rounds = Rounds { trial: 6, measured: 12 * options.frames };
    report.case(
        &case,
        &race(entrants, &mut places, advance, rounds)
            .map_err(|message| format!("{case}: {message}"))?,
        1,
    )
}
