//! A world whose colliders move, turn, rest, come and go; and questions to it and to a quadtree.

use kasuri::{Aabb, Collider, Events, Handle, Layer, Mask, Pair, Pose, Quadtree, Vec2, World};

use crate::{Dice, Hash, Outcome};

const COLLIDERS: usize = 3000;
const FRAMES: usize = 40;
const REACH: f32 = 500.0;

fn insert(world: &mut World, dice: &mut Dice) -> Outcome<Handle> {
    let size = if dice.below(100) == 0 { 80.0 } else { 9.0 };
    let shape = if dice.below(2) == 0 { dice.shape(0, size) } else { dice.any_shape(size) }?;
    let collider = Collider::new(shape).position(dice.point(REACH)).swept(dice.below(30) == 0);
    let (layer, mask) =
        (Layer::try_from(dice.below(3) as u32)?, Mask::from_bits(dice.below(8) as u32));
    Ok(world.insert(collider.layer(layer).mask(mask))?)
}

pub fn play(dice: &mut Dice, hash: &mut Hash) -> Outcome {
    let (mut world, mut events) = (World::new(), Events::default());
    let mut handles =
        (0..COLLIDERS).map(|_| insert(&mut world, dice)).collect::<Outcome<Vec<_>>>()?;
    for frame in 0..FRAMES {
        let moving = if frame < FRAMES / 2 { COLLIDERS } else { COLLIDERS / 20 };
        for &handle in &handles[..moving] {
            let position = world.position(handle).unwrap_or_default() + dice.point(3.0);
            world.set_pose(
                handle,
                Pose::new(
                    position,
                    if handle.index().is_multiple_of(3) { dice.rotation() } else { 0.0.into() },
                ),
            )?;
        }
        for _ in 0..20 {
            let place = dice.below(moving);
            world.remove(handles[place]);
            handles[place] = insert(&mut world, dice)?;
        }
        world.step(&mut events);
        let named = |pair: &Pair| ([pair.a.index(), pair.b.index()], pair.time);
        [&events.pairs, &events.began, &events.ended]
            .into_iter()
            .for_each(|pairs| hash.add_all(pairs.iter().map(named)));
        hash.add_all(
            events
                .began
                .iter()
                .filter_map(|pair| world.contact(pair.a, pair.b))
                .map(|touch| (touch.depth, touch.normal)),
        );
        (0..30).try_for_each(|_| ask(&world, dice, hash))?;
    }
    let (mut tree, mut pairs) =
        (Quadtree::new(Aabb::from_center(Vec2::ZERO, [REACH; 2]), 7)?, Vec::new());
    tree.fill(handles.iter().filter_map(|&handle| Some(world.shape(handle)?.bounds())))?;
    tree.pairs(&mut pairs);
    hash.add_all(pairs);
    Ok(())
}

fn ask(world: &World, dice: &mut Dice, hash: &mut Hash) -> Outcome {
    let (at, motion, mut found, mut hits) =
        (dice.point(REACH), dice.point(150.0), Vec::new(), Vec::new());
    let shape = dice.any_shape(20.0)?.placed(Pose::at(at));
    world.overlapping(&shape, Mask::ALL, &mut found);
    hash.add_all(found.into_iter().map(Handle::index));
    world.ray_all(at, motion, Mask::ALL, &mut hits);
    hits.extend(world.ray(at, -motion, Mask::ALL).into_iter().chain(world.cast(
        &shape,
        motion,
        Layer::default(),
    )));
    hash.add_all(hits.iter().map(|hit| ((hit.handle.index(), hit.time), [hit.normal, hit.point])));
    hash.add_all(
        world
            .nearest(&shape, 60.0, Layer::default())
            .map(|near| (near.handle.index(), (near.distance, near.point))),
    );
    Ok(())
}
