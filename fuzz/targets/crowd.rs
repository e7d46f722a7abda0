//! Fuzzes sequences of calls to a `Crowd` and a `FlowField`, with restores between them.
#![no_main]

use arbitrary::Result;
use kasuri_fuzz::input::FuzzInput;
use kasuri_fuzz::twins::Twins;
use kasuri_fuzz::{json, room};
use kasuri_game::{
    Agent, AgentId, Body, Circle, Congestion, Crowd, FlowField, Mask, Point, QueryFilter, Space,
    overlaps,
};

/// The agents that are in the room, and in no wall.
fn free_agents(crowd: &Crowd, space: &Space) -> Vec<AgentId> {
    let is_free = |circle: Circle| {
        overlaps(room::bounds(), Point::new(circle.center))
            && space.is_free(circle, QueryFilter::new(Mask::NONE))
    };
    crowd.iter().filter(|(_, agent)| is_free(agent.circle())).map(|(id, _)| id).collect()
}

fn step(crowd: &mut Twins<Crowd>, space: &Space, time: f32) {
    let (free, before) = (free_agents(&crowd.own, space), crowd.own.clone());
    crowd.try_call(|crowd| {
        crowd
            .step(space, time)
            .map(|()| (crowd.x().to_vec(), crowd.y().to_vec(), crowd.crushed().to_vec()))
    });
    let now = free_agents(&crowd.own, space);
    if let Some(id) = free.into_iter().find(|id| !now.contains(id)) {
        panic!(
            "{:?} is in or beyond a wall, {time} after {}",
            crowd.own.get(id),
            json(&(&before, space))
        );
    }
    assert!(crowd.own.iter().all(|(_, agent)| agent.position.is_finite()));
}

fn query(crowd: &mut Twins<Crowd>, input: &mut FuzzInput<'_>) -> Result<()> {
    let (shape, from, motion) = (input.shape()?, input.point()?, input.point()?);
    let (mut found, ..) = crowd.call(|crowd| {
        let mut found = Vec::new();
        crowd.overlapping(&shape, &mut found);
        let casts = (crowd.raycast(from, motion), crowd.shape_cast(&shape, motion, |_| true));
        (found, casts, crowd.nearest(&shape, 9.0, |_| true), crowd.limit_motion(&shape, motion))
    });
    let mut expected: Vec<_> =
        crowd.own.iter().filter(|it| overlaps(&shape, it.1.circle())).map(|it| it.0).collect();
    [&mut found, &mut expected].into_iter().for_each(|ids| ids.sort_unstable());
    assert_eq!(found, expected, "{shape:?}");
    Ok(())
}

fn run(input: &mut FuzzInput<'_>) -> Result<()> {
    let (mut space, mut crowd) = (Space::new(room::room(input)?), Twins::new(Crowd::new()));
    let (mut ids, mut bodies) =
        (vec![crowd.call(|it| it.spawn(Agent::new([0.0; 2], 2.0))).unwrap()], Vec::new());
    let new_field = |radius| FlowField::new(300.0).radius(radius);
    let radius = input.one_of(&[2.0, 0.0, 4.0, 6.0])?;
    let (mut field, mut congestion) = (new_field(radius), Congestion::new());
    loop {
        let id = input.one_of(&ids)?;
        match input.below(21)? {
            0..3 => {
                let radius = if input.flag()? {
                    input.size()?
                } else {
                    input.one_of(&[2.0, 1.0, 4.0, 3.9])?
                };
                let agent = Agent::new(input.point()?, radius)
                    .speed(input.size()? * 9.0)
                    .pinned(input.below(9)? == 0);
                for _ in 0..input.one_of(&[1, 1, 3, 20])? {
                    ids.extend(crowd.try_call(|it| it.spawn(agent)));
                }
            }
            3 => _ = crowd.call(|it| it.remove(id)),
            4 => {
                let (position, weight) = (input.point()?, input.size()?);
                crowd.try_call(|it| {
                    it.edit(id, |agent| (agent.position, agent.weight) = (position, weight))
                });
            }
            5 => {
                let offset = input.point()?;
                crowd.try_call(|it| it.knock_back(id, offset));
            }
            6 => {
                let goal = input.point()?;
                crowd.call(|it| it.seek(goal));
            }
            // A field that is kept steers as a new one does.
            7 | 8 => {
                if input.flag()? {
                    congestion.measure(&crowd.own);
                }
                let (goals, mut fresh) = (input.list(2, FuzzInput::point)?, new_field(radius));
                let flows = [&mut field, &mut fresh]
                    .map(|it| it.update_around(space.walls(), goals.clone(), &congestion));
                if let [Ok(kept), Ok(fresh)] = flows {
                    assert!(
                        crowd
                            .own
                            .iter()
                            .all(|(_, it)| kept.direction(it.position)
                                == fresh.direction(it.position))
                    );
                    crowd.call(|it| kept.steer(it));
                }
            }
            9 => {
                let body = input.one_of(&[Body::solid, Body::actor])?(input.shape()?);
                bodies.extend(space.insert(body.position(input.point()?)));
            }
            10 if !bodies.is_empty() => {
                let (body, to) = (input.one_of(&bodies)?, input.point()?);
                _ = space.move_solid_to(body, to).map(drop).or_else(|_| space.teleport(body, to));
            }
            11 => {
                let (cell, tile) = room::cell_and_tile(input)?;
                space.walls_mut().set(cell, tile).unwrap();
            }
            12 | 13 => _ = crowd.restore(input)?,
            14 => query(&mut crowd, input)?,
            15 => step(&mut crowd, &space, input.size()?),
            16 => {
                let offset = input.point()?;
                for offset in [offset, -offset] {
                    crowd.try_call(|it| it.shift_origin(offset));
                }
            }
            _ => (0..3).for_each(|_| step(&mut crowd, &space, 1.0 / 60.0)),
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _end_of_bytes = run(&mut FuzzInput::new(bytes));
});
