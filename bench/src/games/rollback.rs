//! A frame of a `Space` in a dungeon: move every actor and solid, step, and cast 50 rays. With rollback, the frame also
//! restores a snapshot, and takes the next one.

use kasuri_game::{Aabb, Body, Circle, Handle, Mask, Role, Rotation, Space, SpaceEvents, Vec2};

use crate::dungeon::Dungeon;
use crate::harness::Variant;

const RAYS: usize = 50;

struct Game {
    space: Space,
    /// Each body, and its heading in frame 0.
    bodies: Vec<(Handle, Vec2)>,
    events: SpaceEvents,
}

impl Game {
    /// Three quarters of the bodies are actors. A fifth are sensors, and the rest are solids.
    fn new(count: usize) -> Self {
        let mut dungeon = Dungeon::new(256);
        let (mut space, square) =
            (Space::new(dungeon.to_map()), Aabb::from_center(Vec2::ZERO, [5.0; 2]));
        let body = |index: usize| {
            let body = match index % 20 {
                0 => Body::solid(square),
                1..5 => Body::sensor(Circle::new(Vec2::ZERO, 4.0)),
                5..10 => Body::actor(square),
                _ => Body::actor(Circle::new(Vec2::ZERO, 5.0)),
            };
            let handle = space.insert(body.position(dungeon.random_position(12.0)));
            (handle.expect("it is valid"), dungeon.random_direction())
        };
        let bodies = (0..count).map(body).collect();
        Self { space, bodies, events: SpaceEvents::default() }
    }

    /// Returns the number of pairs and hits.
    fn play(&mut self, frame: u32) -> usize {
        let Self { space, bodies, events } = self;
        let turn = Rotation::from_radians(frame as f32 * 0.03).direction();
        let turned = |heading: Vec2| heading * turn.x + heading.perp() * turn.y;
        for role in [Role::Solid, Role::Actor] {
            for &(body, heading) in &*bodies {
                match role {
                    _ if space.role(body) != Some(role) => {}
                    Role::Solid => {
                        _ = space.move_solid(body, turned(heading) * 0.3).expect("it is a solid")
                    }
                    _ => {
                        _ = space
                            .move_and_slide(body, turned(heading) * 2.0)
                            .expect("it is an actor")
                    }
                }
            }
        }
        space.step(events);
        let hits = bodies[..RAYS].iter().filter_map(|&(body, heading)| {
            let filter = kasuri_game::QueryFilter::new(Mask::ALL).except(body);
            space.raycast(space.position(body)?, turned(heading) * 200.0, filter)
        });
        events.pairs.len() + hits.count()
    }
}

/// The input is the number of the frame.
pub fn variants(count: usize, is_alone: bool) -> Vec<Variant<u32>> {
    let [mut game, mut plain] = [(); 2].map(|()| Game::new(count));
    let mut snapshot = game.space.clone();
    let with_rollback = Variant::new("kasuri", "clone_from, twice", move |&frame: &u32| {
        game.space.clone_from(&snapshot);
        let results = game.play(frame);
        snapshot.clone_from(&game.space);
        results
    });
    let baseline = Variant::new("baseline-no-restore", "the same frame", move |&frame: &u32| {
        plain.play(frame)
    });
    [with_rollback].into_iter().chain((!is_alone).then_some(baseline)).collect()
}
