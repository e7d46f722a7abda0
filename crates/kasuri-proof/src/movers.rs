//! Movers of every convex shape kind that slide, bounce and cast rays in generated dungeons.

use kasuri::tiles::{Chunk, Corner, Side, TileMap};
use kasuri::{Circle, Mask, Mover, Pose, Response};
use kasuri_maps::{Area, Caves, Dungeon, Form, Object, Role, Rooms, TileDef};

use crate::rng::CONVEX_KINDS;
use crate::{Fallible, Hash, Rng};

const STEPS: usize = 400;

pub fn run(rng: &mut Rng, hash: &mut Hash) -> Fallible {
    let (endless, mut region) =
        (Rooms::new().corridor_width(2).endless(3)?, Dungeon::chunked([24.0, 16.0])?);
    Area::new([-2, -2], [4, 4])
        .cells()
        .map(Chunk::of)
        .try_for_each(|chunk| region.set_chunk(chunk, &endless.chunk(chunk)))?;
    let (rooms, caves) = (
        Rooms::new().generate(1, [70, 50])?,
        Caves::new().tile_size([0.1; 2]).generate(2, [70, 50])?,
    );
    for (mut dungeon, has_obstacles) in [(rooms, false), (caves, true), (region, true)] {
        let floor: Vec<_> =
            dungeon.area().cells().filter(|&cell| dungeon.get(cell) != Dungeon::WALL).collect();
        if has_obstacles {
            add_obstacles(&mut dungeon, &floor, rng)?;
        }
        let xml = dungeon.to_xml()?;
        hash.add_all(xml.bytes().map(u64::from));
        let walls = Dungeon::from_bytes(xml)?.to_tile_map()?;
        for kind in 0..2 * CONVEX_KINDS {
            let shape = rng.shape(kind % CONVEX_KINDS, 0.5 * walls.tile_size().y)?;
            let mut mover = Mover::new(shape, dungeon.center_of(floor[rng.below(floor.len())]))?;
            mover.set_nudge(if kind < CONVEX_KINDS { 0.0 } else { 0.25 * walls.tile_size().y })?;
            walk(mover, &walls, rng, hash);
        }
    }
    Ok(())
}

fn add_obstacles(dungeon: &mut Dungeon, floor: &[kasuri::tiles::Cell], rng: &mut Rng) -> Fallible {
    let size = dungeon.tile_size();
    let pillar = Form::Shapes(vec![Circle::new(size * 0.5, 0.3 * size.y).into()]);
    let forms = [
        Form::Half(Corner::MinXMaxY),
        Form::Half(Corner::MaxXMinY),
        Form::OneWay(Side::MinY),
        pillar,
    ];
    for (form, symbol) in forms.into_iter().zip('a'..) {
        let tile = dungeon.define(TileDef::new(symbol, form))?;
        (0..floor.len() / 30).try_for_each(|_| dungeon.set(floor[rng.below(floor.len())], tile))?;
    }
    for kind in (0..6).cycle().take(30) {
        let pose = Pose::new(dungeon.center_of(floor[rng.below(floor.len())]), rng.rotation());
        dungeon.objects.push(Object::new(
            Role::Wall(Dungeon::WALL),
            "",
            rng.shape(kind, size.y)?.placed(pose),
        ));
    }
    Ok(())
}

fn walk(mut mover: Mover, walls: &TileMap, rng: &mut Rng, hash: &mut Hash) {
    let (unit, mut motion) = (walls.tile_size().y / 16.0, rng.point(4.0));
    for step in 0..STEPS {
        if rng.below(15) == 0 {
            motion = rng.point(if step.is_multiple_of(8) { 60.0 } else { 4.0 });
            mover.set_response(
                [Response::Slide, Response::Slide, Response::Bounce, Response::Stop][rng.below(4)],
            );
        }
        let moved = mover.slide(walls, motion * unit);
        hash.add(([moved.position, moved.left, moved.onward, moved.push], moved.crushed));
        hash.add(moved.pushed_by.is_some());
        hash.add_all(moved.touches().iter().map(|touch| touch.normal));

        let ray = rng.point(100.0) * unit;
        let hits = walls.ray(moved.position, ray, Mask::ALL).into_iter().chain(walls.cast(
            mover.shape(),
            ray,
            Mask::ALL,
        ));
        hash.add_all(hits.map(|hit| (hit.time, [hit.normal, hit.point])));
        hash.add(walls.line_of_sight(moved.position, moved.position - ray, Mask::ALL));
    }
}
