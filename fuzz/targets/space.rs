//! Fuzzes sequences of calls to a `Space`, with platformers, and with restores between them.
#![no_main]

use std::collections::BTreeSet;

use arbitrary::Result;
use kasuri_fuzz::input::FuzzInput;
use kasuri_fuzz::twins::Twins;
use kasuri_fuzz::{json, room};
use kasuri_game::{
    Aabb, Body, BodyPair, Capsule, Circle, Handle, Mask, Platformer, Point, QueryFilter, Response,
    Role, Shape, Space, SpaceEvents, Vec2, contact, overlaps,
};

struct Model {
    space: Twins<Space>,
    /// Some are stale.
    handles: Vec<Handle>,
    /// The pairs of the last step, unless there has been a rollback since.
    pairs: Option<BTreeSet<[Handle; 2]>>,
}

/// Mostly a shape that fits in the room.
fn shape(input: &mut FuzzInput<'_>) -> Result<Shape> {
    let size = input.one_of(&[2.0, 4.0, 3.3, 0.5])?;
    Ok(match input.below(5)? {
        0 => Aabb::from_center(Vec2::ZERO, [size, 3.0]).into(),
        1 => Circle::new(Vec2::ZERO, size).into(),
        2 => Capsule::new([0.0, -1.0], [0.0, 1.0], size).into(),
        3 => Aabb::from_center(Vec2::ZERO, [3.0 * size, 1.0]).into(),
        _ => input.shape()?,
    })
}

fn platformer(input: &mut FuzzInput<'_>) -> Result<Platformer> {
    let plain = Platformer::new([0.0, -1.0]);
    Ok(match input.below(4)? {
        0 => plain,
        1 | 2 => plain.step_height(2.0).corner_correction(1.0).snap_distance(3.0),
        _ => Platformer::new(input.point()?)
            .max_slope(input.size()? / 16.0)
            .step_height(input.size()?)
            .snap_distance(input.size()?)
            .corner_correction(input.size()?),
    })
}

fn is_movable(space: &Space, body: Handle) -> bool {
    matches!(space.role(body), Some(Role::Actor | Role::Pushable))
}

/// The actors and crates that are in the room, and in no wall.
fn free_bodies(space: &Space) -> BTreeSet<Handle> {
    let is_free = |&body: &Handle| {
        let shape = space.shape(body).unwrap();
        is_movable(space, body)
            && overlaps(room::bounds(), Point::new(shape.bounds().center()))
            && space.is_free(&shape, QueryFilter::new(Mask::NONE))
    };
    space.handles().filter(is_free).collect()
}

impl Model {
    fn insert(&mut self, input: &mut FuzzInput<'_>) -> Result<()> {
        let (kind, shape) = (input.below(10)?, shape(input)?);
        let body = match kind {
            0 => Body::actor(shape),
            1 | 2 => Body::actor(shape).platformer(platformer(input)?),
            3 => Body::pushable(shape),
            4 => Body::pushable(shape).platformer(platformer(input)?),
            5 | 6 => Body::solid(shape),
            7 => Body::solid(shape).one_way_towards([0.0, 1.0]),
            _ => Body::sensor(shape),
        };
        let body = body.position(input.point()?).user(self.handles.len() as u64);
        let parent = self.handles.last().copied().filter(|_| kind == 9);
        let insert = |space: &mut Space| match parent {
            Some(parent) => space.attach(parent, body.clone()),
            None => space.insert(body.clone()),
        };
        self.handles.extend(self.space.try_call(insert));
        Ok(())
    }

    fn edit(&mut self, input: &mut FuzzInput<'_>, body: Handle) -> Result<()> {
        macro_rules! set {
            ($method:ident, $value:expr) => {{
                let value = $value;
                self.space.try_call(|space| space.$method(body, value.to_owned()));
            }};
        }
        match input.below(15)? {
            0 => _ = self.space.call(|space| space.remove(body)),
            1 => set!(teleport, input.point()?),
            2 => set!(set_rotation, input.rotation()?),
            3 => set!(set_shape, shape(input)?),
            4 => set!(set_layer, input.layer()?),
            5 => set!(set_mask, input.mask()?),
            6 => set!(set_enabled, input.flag()?),
            7 => set!(set_one_way, Some(input.point()?).filter(|it| it.x != 0.0)),
            8 => set!(set_blocked_by_actors, input.mask()?),
            9 => set!(set_pushes, input.flag()?),
            10 => set!(set_platformer, Some(platformer(input)?).filter(|it| it.step_height > 0.0)),
            11 => set!(
                set_response,
                input.one_of(&[Response::Slide, Response::Stop, Response::Bounce])?
            ),
            12 => set!(set_nudge, input.size()?),
            13 => {
                let pose = input.pose()?;
                self.space.try_call(|space| space.set_offset(body, pose.position, pose.rotation));
            }
            _ => {
                let (cell, tile) = room::cell_and_tile(input)?;
                self.space.try_call(|space| space.walls_mut().set(cell, tile));
            }
        }
        Ok(())
    }

    /// No move, push or ride may take a body into a wall or out of the room.
    fn move_body(&mut self, input: &mut FuzzInput<'_>, body: Handle) -> Result<()> {
        let (motion, free, before) =
            (input.point()?, free_bodies(&self.space.own), self.space.own.clone());
        match (self.space.own.role(body), input.below(12)?) {
            (Some(Role::Solid), 0..4) => {
                let (space, from) = (&self.space.own, self.space.own.position(body));
                let is_part = |&it: &Handle| {
                    space.role(it) == Some(Role::Solid) && space.position(it) == from
                };
                let parts: Vec<_> = space.handles().filter(is_part).collect();
                self.space.try_call(|space| space.move_compound_to(&parts, motion));
            }
            (Some(Role::Solid), _) => {
                _ = self.space.try_call(|space| space.move_solid(body, motion))
            }
            (Some(Role::Sensor), _) => {
                _ = self.space.try_call(|space| space.move_sensor(body, motion))
            }
            (_, 0) => _ = self.space.try_call(|space| space.drop_through(body)),
            _ => {
                _ = self.space.try_call(|space| space.test_move(body, motion));
                if let Some(moved) = self.space.try_call(|space| space.move_and_slide(body, motion))
                {
                    assert!(
                        [moved.position, moved.left, moved.onward, moved.push]
                            .iter()
                            .all(|it| it.is_finite())
                    );
                    assert_eq!(self.space.own.position(body), Some(moved.position));
                }
            }
        }
        let lost: Vec<_> = free
            .difference(&free_bodies(&self.space.own))
            .map(|&it| (it, self.space.own.shape(it)))
            .collect();
        assert!(
            lost.is_empty(),
            "{lost:?} after {body:?} has moved by {motion:?} in {}",
            json(&before)
        );
        Ok(())
    }

    fn step(&mut self) {
        let events = self.space.call(|space| {
            let mut events = SpaceEvents::default();
            space.step(&mut events);
            events
        });
        let keys = |pairs: &[BodyPair]| {
            pairs.iter().map(|it| [it.a.min(it.b), it.a.max(it.b)]).collect::<BTreeSet<_>>()
        };
        let (now, space) = (keys(&events.pairs), &self.space.own);
        if let Some(before) = &self.pairs {
            assert_eq!((keys(&events.began), keys(&events.ended)), (&now - before, before - &now));
        }
        let root = |body| space.parent(body).unwrap_or(body);
        let sees = |a, b| {
            space.mask(a).unwrap().contains(space.layer(b).unwrap())
                && [a, root(a)].map(|it| space.is_enabled(it)) == [Some(true); 2]
        };
        for [a, b] in space
            .handles()
            .flat_map(|a| space.handles().map(move |b| [a, b]))
            .filter(|[a, b]| a < b)
        {
            let meets = sees(a, b) && sees(b, a) && root(a) != root(b);
            let touches = contact(space.shape(a).unwrap(), space.shape(b).unwrap()).is_some();
            assert!(
                if now.contains(&[a, b]) { meets } else { !(meets && touches) },
                "{a:?} and {b:?}"
            );
        }
        self.pairs = Some(now);
    }

    fn query(&mut self, input: &mut FuzzInput<'_>) -> Result<()> {
        let (from, motion, shape) = (input.point()?, input.point()?, shape(input)?);
        _ = self.space.call(|space| {
            let (all, mut found) = (QueryFilter::new(Mask::ALL).sensors(true), Vec::new());
            _ = space.overlapping(&shape, all, &mut found);
            (
                found,
                space.raycast(from, motion, all),
                space.shape_cast(&shape, motion, all),
                space.nearest(&shape, 9.0, all),
            )
        });
        let space = &self.space.own;
        if let Ok(Some(place)) = space.nearest_free_position(&shape, from, 20.0, Mask::ALL) {
            assert!(
                space.is_free(shape.placed(kasuri::Pose::at(place)), Mask::ALL),
                "{shape:?} at {place:?}, near {from:?} in {}",
                json(space)
            );
        }
        Ok(())
    }
}

fn run(input: &mut FuzzInput<'_>) -> Result<()> {
    let space = Twins::new(Space::new(room::room(input)?));
    let mut model = Model { space, handles: Vec::new(), pairs: Some(BTreeSet::new()) };
    loop {
        let call = input.below(17)?;
        if call < 3 || model.handles.is_empty() {
            model.insert(input)?;
            continue;
        }
        let body = input.one_of(&model.handles)?;
        match call {
            3 | 4 => model.edit(input, body)?,
            5 => model.step(),
            6 if model.space.restore(input)? => model.pairs = None,
            7 => model.query(input)?,
            // The room must end where it was.
            8 => {
                let near = input.one_of(&[[-1.0, 0.0], [0.0, -999.0], [999.0, 999.0]])?;
                if let Some(offset) = model.space.try_call(|it| it.shift_origin(near)) {
                    model.space.call(|it| it.shift_origin(-offset)).unwrap();
                }
            }
            _ => model.move_body(input, body)?,
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _end_of_bytes = run(&mut FuzzInput::new(bytes));
});
