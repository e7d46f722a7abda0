//! A world whose colliders move, rotate, rest, and are inserted and removed. The stage hashes the
//! world's events and spatial queries, and the pairs of a quadtree.

use kasuri::{Aabb, Collider, Events, Handle, Layer, Mask, Pair, Pose, Quadtree, Vec2, World};

use crate::{Fallible, Hash, Rng};

const COLLIDERS: usize = 3000;
const FRAMES: usize = 40;
const HALF_EXTENT: f32 = 500.0;

fn insert(world: &mut World, rng: &mut Rng) -> Fallible<Handle> {
    let size = if rng.below(100) == 0 { 80.0 } else { 9.0 };
    let shape = if rng.below(2) == 0 { rng.shape(0, size) } else { rng.any_shape(size) }?;
    let collider = Collider::new(shape).position(rng.point(HALF_EXTENT)).swept(rng.below(30) == 0);
    let (layer, mask) =
        (Layer::try_from(rng.below(3) as u32)?, Mask::from_bits(rng.below(8) as u32));
    Ok(world.insert(collider.layer(layer).mask(mask))?)
}

pub fn run(rng: &mut Rng, hash: &mut Hash) -> Fallible {
    let (mut world, mut events) = (World::new(), Events::default());
    let mut handles =
        (0..COLLIDERS).map(|_| insert(&mut world, rng)).collect::<Fallible<Vec<_>>>()?;
    for frame in 0..FRAMES {
        let moving = if frame < FRAMES / 2 { COLLIDERS } else { COLLIDERS / 20 };
        for &handle in &handles[..moving] {
            let position = world.position(handle).unwrap_or_default() + rng.point(3.0);
            world.set_pose(
                handle,
                Pose::new(
                    position,
                    if handle.index().is_multiple_of(3) { rng.rotation() } else { 0.0.into() },
                ),
            )?;
        }
        for _ in 0..20 {
            let index = rng.below(moving);
            world.remove(handles[index]);
            handles[index] = insert(&mut world, rng)?;
        }
        world.step(&mut events);
        let key = |pair: &Pair| ([pair.a.index(), pair.b.index()], pair.time);
        [&events.pairs, &events.began, &events.ended]
            .into_iter()
            .for_each(|pairs| hash.add_all(pairs.iter().map(key)));
        hash.add_all(
            events
                .began
                .iter()
                .filter_map(|pair| world.contact(pair.a, pair.b))
                .map(|contact| (contact.depth, contact.normal)),
        );
        (0..30).try_for_each(|_| run_queries(&world, rng, hash))?;
    }
    let (mut tree, mut pairs) =
        (Quadtree::new(Aabb::from_center(Vec2::ZERO, [HALF_EXTENT; 2]), 7)?, Vec::new());
    tree.fill(handles.iter().filter_map(|&handle| Some(world.shape(handle)?.bounds())))?;
    tree.pairs(&mut pairs);
    hash.add_all(pairs);
    Ok(())
}

fn run_queries(world: &World, rng: &mut Rng, hash: &mut Hash) -> Fallible {
    let (at, motion, mut found, mut hits) =
        (rng.point(HALF_EXTENT), rng.point(150.0), Vec::new(), Vec::new());
    let shape = rng.any_shape(20.0)?.placed(Pose::at(at));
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
            .map(|nearest| (nearest.handle.index(), (nearest.distance, nearest.point))),
    );
    Ok(())
}
