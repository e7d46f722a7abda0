//! Random games with everything at once: they keep the invariants, and a restore on any frame changes nothing.

use kasuri_game::{
    Body, Handle, Mask, Movement, Platformer, QueryFilter, Role, Segment, Shape, SolidMovement,
    Space, SpaceEvents, Vec2,
};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::kit::*;
use crate::seed::seeded;

const ROOM: [&str; 12] = [
    "################",
    "#              #",
    "#   ---    ##  #",
    "#              #",
    "#      /#      #",
    "# ##  /##  --- #",
    "#              #",
    "#    --    #   #",
    "#          #   #",
    "#\\   /\\   /#\\  #",
    "##\\ /##\\ /###\\ #",
    "################",
];

fn spawn(space: &mut Space, rng: &mut Pcg64, size: f32) {
    let kind = rng.random_range(0..10);
    let shape: Shape = match (kind, rng.random_range(0..4)) {
        (6..8, 0) => Segment::new([-size, 0.0], [size, rng.random_range(-size..size)]).into(),
        (6..8, 1 | 2) => {
            rect(rng.random_range(0.05..1.5) * size, rng.random_range(0.05..0.5) * size).into()
        }
        (_, 3) => diamond(0.45 * size),
        (_, index) => walkers(0.4 * size)[index].clone(),
    };
    let settings = Platformer::new(UP).step_height(0.25 * size).corner_correction(0.2 * size);
    let body = match kind {
        0 | 1 => Body::actor(&shape).platformer(settings),
        2 => Body::actor(&shape).platformer(settings).blocked_by_actors(Mask::ALL),
        3 => Body::actor(&shape),
        4 | 5 => Body::pushable(&shape).platformer(settings),
        6 => Body::solid(&shape),
        7 => Body::solid(&shape).one_way_towards(DOWN),
        _ => Body::sensor(&shape),
    };
    let near = Vec2::new(rng.random_range(2.0..14.0), rng.random_range(2.0..9.0)) * size;
    if let Some(position) = space.nearest_free_position(shape, near, size, Mask::ALL).unwrap() {
        let handle = space.insert(body.position(position).user(kind)).unwrap();
        if kind == 0 {
            space
                .attach(handle, Body::sensor(ball(0.3 * size)).position([0.5 * size, 0.0]))
                .unwrap();
        }
    }
}

#[derive(Debug, PartialEq)]
enum Outcome {
    Actor(Box<Movement>),
    Solid(SolidMovement),
    Dropped(bool),
    Other,
}

/// Does something random with one body. Each keeps its heading for a while.
fn act(space: &mut Space, rng: &mut Pcg64, body: Handle, frame: u32, size: f32) -> Outcome {
    let mut steady = seeded(u64::from(frame / 12) * 1000 + body.index() as u64);
    let speed = [0.0, 0.05, 0.2, 0.2, 1.5][steady.random_range(0..5)] * size;
    let heading = Vec2::new(steady.random_range(-1.0..1.0), steady.random_range(-1.0..1.0)) * speed;
    match (space.role(body), rng.random_range(0..400)) {
        (None, _) => Outcome::Other,
        (_, 0) => {
            space.remove(body);
            spawn(space, rng, size);
            Outcome::Other
        }
        (Some(Role::Actor), 1..8) => Outcome::Dropped(space.drop_through(body).unwrap()),
        (Some(Role::Actor), _) => Outcome::Actor(
            space.move_and_slide(body, heading + Vec2::new(0.0, 0.05 * size)).unwrap().into(),
        ),
        (Some(Role::Pushable), _) => {
            Outcome::Actor(space.move_and_slide(body, [0.0, 0.2 * size]).unwrap().into())
        }
        (Some(Role::Solid), _) => {
            let axes = [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]][steady.random_range(0..3)];
            let goal =
                space.position(body).unwrap() + Vec2::new(heading.x * axes[0], heading.y * axes[1]);
            Outcome::Solid(
                space
                    .move_solid_to(body, goal.max(Vec2::ZERO).min(Vec2::new(16.0, 12.0) * size))
                    .unwrap(),
            )
        }
        _ => {
            _ = space.move_sensor(body, heading);
            Outcome::Other
        }
    }
}

#[test]
fn no_body_ends_in_or_beyond_a_wall_or_a_solid_and_a_restore_changes_nothing() {
    let (mut rng, mut counts) = (seeded(31), [0; 3]);
    for (trial, size) in (0..12).zip([1.0, 16.0].into_iter().cycle()) {
        let mut space = space_of(size, &ROOM);
        (0..30).for_each(|_| spawn(&mut space, &mut rng, size));
        let (mut twin, mut events) =
            (space.clone(), [SpaceEvents::default(), SpaceEvents::default()]);
        for frame in 0..250 {
            let bodies: Vec<_> = space.handles().collect();
            let restore_at = rng.random_range(0..bodies.len());
            for (index, &body) in bodies.iter().enumerate() {
                if index == restore_at {
                    twin.clone_from(&restored(&twin, frame as usize));
                }
                let copy = act(&mut twin, &mut rng.clone(), body, frame, size);
                let outcome = act(&mut space, &mut rng, body, frame, size);
                let case = || format!("trial {trial}, frame {frame}: {body:?} gave {outcome:?}");
                assert_eq!(copy, outcome, "{}", case());
                assert!(!matches!(&outcome, Outcome::Actor(it) if it.is_stuck), "{}", case());
                for other in space
                    .handles()
                    .filter(|&it| matches!(space.role(it), Some(Role::Actor | Role::Pushable)))
                {
                    let (shape, position) =
                        (space.shape(other).unwrap(), space.position(other).unwrap() / size);
                    assert!(
                        space.is_free(&shape, QueryFilter::from(other).actors(false)),
                        "{other:?} {shape:?} in {}",
                        case()
                    );
                    assert!(
                        (1.0..15.0).contains(&position.x) && (1.0..11.0).contains(&position.y),
                        "{}",
                        case()
                    );
                }
            }
            space.step(&mut events[0]);
            twin.step(&mut events[1]);
            assert_eq!(events[0], events[1]);
            let riders =
                space.handles().filter(|&it| space.floor_velocity(it) != Vec2::ZERO).count();
            counts = [
                counts[0] + events[0].crushed.len(),
                counts[1] + events[0].began.len(),
                counts[2] + riders,
            ];
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

/// With many solids, a BVH finds the bodies near each instead of a scan.
#[test]
fn idle_solids_change_nothing() {
    let (mut rng, mut spaces) = (seeded(32), [(); 2].map(|()| space_of(16.0, &ROOM)));
    for (space, new) in spaces.iter_mut().zip([Body::solid, Body::sensor]) {
        let rng = &mut rng.clone();
        (0..40).for_each(|_| spawn(space, rng, 16.0));
        (0..600).for_each(|_| _ = space.insert(new(ball(1.0)).enabled(false)).unwrap());
    }
    for frame in 0..400 {
        for body in spaces[0]
            .handles()
            .filter(|&it| spaces[0].is_enabled(it) == Some(true))
            .collect::<Vec<_>>()
        {
            let first = act(&mut spaces[0], &mut rng.clone(), body, frame, 16.0);
            assert_eq!(first, act(&mut spaces[1], &mut rng, body, frame, 16.0));
        }
        assert_eq!(step(&mut spaces[0]), step(&mut spaces[1]));
    }
}
