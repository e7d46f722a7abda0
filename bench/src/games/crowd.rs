//! A packed crowd of circles that chase a point through rooms and corridors.

use kasuri_game::tiles::TileMap;
use kasuri_game::{Agent, Circle, Collider, Crowd, Handle, Mover, Pair, Vec2, World};

use crate::dungeon::{Dungeon, TILE};
use crate::harness::Variant;

const RADIUS: f32 = 5.0;
/// One unit in each frame.
const SPEED: f32 = 60.0;
const TIME: f32 = 1.0 / 60.0;
/// The dungeon has this number of cells for each agent, which lets the crowd cover two fifths of the floor.
const CELLS_PER_AGENT: f32 = 2.3;
/// The frames that pack the crowd before the measurement.
const PACKING_FRAMES: usize = 300;

/// The recipe from the core's parts: a push for each pair, a brake for the one in front, and a mover.
struct Recipe {
    world: World,
    pairs: Vec<Pair>,
    /// By the index of a handle.
    agents: Vec<RecipeAgent>,
    movers: Vec<Mover>,
}

struct RecipeAgent {
    handle: Handle,
    desired: Vec2,
    push: Vec2,
    ahead: f32,
    step: Vec2,
}

impl Recipe {
    fn new(crowd: &Crowd) -> Self {
        let (mut world, circle) = (World::new(), Circle::new(Vec2::ZERO, RADIUS));
        let agent = |(_, agent): (_, Agent<&()>)| {
            let handle = world.insert(Collider::new(circle).position(agent.position));
            let (handle, zero) = (handle.expect("it is valid"), Vec2::ZERO);
            let own = RecipeAgent { handle, desired: zero, push: zero, ahead: 0.0, step: zero };
            (own, Mover::new(circle, agent.position).expect("it is valid"))
        };
        let (agents, movers) = crowd.iter().map(agent).unzip();
        Self { world, pairs: Vec::new(), agents, movers }
    }

    fn frame(&mut self, map: &TileMap, target: Vec2) -> usize {
        for (agent, mover) in self.agents.iter_mut().zip(&self.movers) {
            let between = target - mover.position();
            agent.desired = between / between.length_squared().sqrt().max(RADIUS);
            (agent.push, agent.ahead) = (Vec2::ZERO, 0.0);
        }
        self.world.pairs(&mut self.pairs);
        for pair in &self.pairs {
            let Some(contact) = self.world.contact(pair.a, pair.b) else { continue };
            for (handle, sign) in [(pair.a, 1.0), (pair.b, -1.0)] {
                let (agent, depth) =
                    (&mut self.agents[handle.index()], contact.normal * (sign * contact.depth));
                agent.push -= depth * 0.4;
                agent.ahead = agent.ahead.max(agent.desired.dot(depth));
            }
        }
        for (agent, mover) in self.agents.iter_mut().zip(&mut self.movers) {
            let push = agent.push * (3.0 / agent.push.length_squared().sqrt().max(3.0));
            agent.step =
                agent.step * 0.6 + (agent.desired * (1.0 - agent.ahead).max(0.0) + push) * 0.4;
            let position = mover.slide(map, agent.step).position;
            self.world.set_position(agent.handle, position).expect("it is in range");
        }
        self.agents.len()
    }
}

pub fn variants(count: usize, is_alone: bool) -> Vec<Variant<u32>> {
    let side = ((CELLS_PER_AGENT * count as f32).sqrt() / 16.0).round() as i32 * 16;
    let (mut dungeon, mut crowd) = (Dungeon::new(side), Crowd::new());
    let (map, target) = (dungeon.to_map(), Vec2::splat(0.5 * side as f32 * TILE));
    for _ in 0..count {
        let agent = Agent::new(dungeon.random_position(2.0 * RADIUS), RADIUS).speed(SPEED);
        crowd.spawn(agent).expect("it is valid");
    }
    for _ in 0..PACKING_FRAMES {
        crowd.seek(target);
        crowd.step(&map, TIME).expect("the time is valid");
    }
    let ours = |contender, usage, step: fn(&mut Crowd, &TileMap) -> Result<(), kasuri::Error>| {
        let (mut crowd, map) = (crowd.clone(), map.clone());
        Variant::new(contender, usage, move |_: &u32| {
            crowd.seek(target);
            step(&mut crowd, &map).map(|()| crowd.len()).expect("the time is valid")
        })
    };
    let mut variants = vec![ours("kasuri", "Crowd::step", |crowd, map| crowd.step(map, TIME))];
    if !is_alone {
        variants.push(ours("kasuri-threads", "Crowd::par_step", |crowd, map| {
            crowd.par_step(map, TIME)
        }));
        let mut recipe = Recipe::new(&crowd);
        let frame = move |_: &u32| recipe.frame(&map, target);
        variants.push(Variant::new("baseline-recipe", "pairs, contact and slide", frame));
    }
    variants
}
