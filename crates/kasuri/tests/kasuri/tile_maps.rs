//! Storing tiles, and who is in which cell.

use std::collections::{BTreeMap, BTreeSet};

use kasuri::tiles::{
    BitRow, Cell, Chunk, Corner, Occupants, Revision, Tile, TileKind, TileMap, Wall,
};
use kasuri::{Aabb, Circle, Mask, Mover, Obstacle, Point, Vec2, overlaps};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::mazes;
use crate::random::{self, seeded};

#[test]
fn a_map_holds_what_was_set_and_stores_only_chunks_with_something() {
    let mut rng = seeded(150);
    for absent in [Tile::EMPTY, Tile::WALL] {
        let (mut map, mut model) = (TileMap::new([1.0; 2]).unwrap(), BTreeMap::<Cell, Tile>::new());
        let tiles =
            [absent, absent, Tile::EMPTY, Tile::WALL, map.define(TileKind::floor()).unwrap()];
        map.set_absent(absent).unwrap();
        for _ in 0..5000 {
            let cell =
                Cell::from([(); 2].map(|()| {
                    [i32::MIN, -17, -16, -1, 0, 15, 16, i32::MAX][rng.random_range(0..8)]
                }));
            let (chunk, tile) = (cell.chunk(), tiles[rng.random_range(0..5)]);
            assert_eq!(chunk.cell(cell.index_in_chunk()), cell);
            match rng.random_range(0..20) {
                0 => assert_eq!(
                    map.remove_chunk(chunk).is_some(),
                    model.extract_if(.., |other, _| other.chunk() == chunk).count() > 0
                ),
                1 => map
                    .remove_chunk(chunk)
                    .into_iter()
                    .for_each(|tiles| map.set_chunk(chunk, &tiles).unwrap()),
                _ => {
                    map.set(cell, tile).unwrap();
                    model.insert(cell, tile);
                    model.retain(|_, tile| *tile != absent);
                }
            }
            let wanted = model.get(&cell).copied().unwrap_or(absent);
            assert_eq!(map.get(cell), wanted);
            assert!(
                map.chunks()
                    .into_iter()
                    .eq(model.keys().map(|cell| cell.chunk()).collect::<BTreeSet<Chunk>>())
            );
            if cell.x.unsigned_abs().max(cell.y.unsigned_abs()) < 99 {
                assert_eq!(
                    map.first_overlapping(Point::new(map.cell_bounds(cell).center()), Mask::ALL)
                        .is_some(),
                    wanted == Tile::WALL
                );
            }
        }
    }
}

#[test]
fn one_mover_meets_the_tile_that_is_there_now_in_either_of_two_changing_maps() {
    let (mut rng, mut maps) = (seeded(157), [(); 2].map(|()| TileMap::new([16.0; 2]).unwrap()));
    let [other_wall, _] = maps.each_mut().map(|map| map.define(TileKind::full()).unwrap());
    let mut mover = Mover::new(Aabb::from_center([0.0; 2], [6.0; 2]), [0.0; 2]).unwrap();
    let any_cell =
        |rng: &mut Pcg64| Cell::from([(); 2].map(|()| [-9, 0, 15][rng.random_range(0..3)]));
    for _ in 0..20_000 {
        let (map, cell) = (&mut maps[rng.random_range(0..2)], any_cell(&mut rng));
        match (rng.random_range(0..9), map.chunk(cell.chunk()).copied()) {
            (0, _) => _ = map.remove_chunk(cell.chunk()),
            (1, Some(tiles)) => map.set_chunk(cell.chunk(), &tiles).unwrap(),
            (pick, _) => map.set(cell, [Tile::EMPTY, Tile::WALL, other_wall][pick % 3]).unwrap(),
        }
        let ahead = any_cell(&mut rng);
        let start = map.cell_bounds(ahead).center() - Vec2::new(14.0, 0.0);
        mover.set_position(start).unwrap();
        let moved = mover.slide(map, [3.0, 0.0]);
        let wanted = Some(map.get(ahead)).filter(|&tile| tile != Tile::EMPTY);
        let wanted = wanted.map(|tile| Wall::Cell(ahead, tile));
        assert_eq!(moved.touches().first().map(|touch| touch.obstacle), wanted.map(Obstacle::Wall));
        assert_eq!(map.ray(start, [14.0, 0.0], Mask::ALL).map(|hit| hit.wall), wanted);
    }
}

#[test]
fn a_position_is_in_the_last_cell_that_starts_at_or_before_it() {
    let mut rng = seeded(151);
    for _ in 0..20_000 {
        let size = [0.1, 1.0, 24.0, random::any_scale(&mut rng, 1e-3, 1e3)][rng.random_range(0..4)];
        let (map, index) = (
            TileMap::new([size, 1.0]).unwrap(),
            (random::any_scale(&mut rng, 0.5, 2e9) as i32) * [1, -1][rng.random_range(0..2)],
        );
        let edge = map.cell_bounds([index, 0]).min.x;
        assert_eq!(edge, (f64::from(index) * f64::from(size)) as f32);
        for x in [edge.next_down(), edge, edge.next_up()] {
            let Aabb { min, max } = map.cell_bounds(map.cell_at([x, 0.0]));
            assert!(min.x <= x && x < max.x, "{x} in tiles of {size}");
        }
    }
    assert_eq!(TileMap::new([1.0; 2]).unwrap().cell_at([f32::NAN, -1e30]), Cell::new(0, i32::MIN));
}

#[test]
fn free_walls_come_and_go_and_stale_ids_find_nothing() {
    let (mut rng, mut map) = (seeded(152), TileMap::new([16.0; 2]).unwrap());
    let (mut live, mut found) = (Vec::new(), Vec::new());
    for round in 0..3000 {
        let pillar = Circle::new(random::point_within(&mut rng, 500.0), 9.0);
        live.push((map.add_wall(pillar, Tile::WALL).unwrap(), pillar));
        if round % 3 == 0 {
            let (id, _) = live.swap_remove(rng.random_range(0..live.len()));
            assert!(map.remove_wall(id) && !map.remove_wall(id) && map.wall(id).is_none());
        }
        if round % 500 == 0 {
            map = map.clone();
        }
        let probe = Circle::new(random::point_within(&mut rng, 500.0), 30.0);
        map.overlapping(probe, Mask::ALL, &mut found).unwrap();
        assert_eq!(found.len(), live.iter().filter(|wall| kasuri::overlaps(wall.1, probe)).count());
    }
}

#[test]
fn bad_input_is_refused_with_its_cause_and_changes_nothing() {
    let (mut map, unknown) = (TileMap::new([16.0; 2]).unwrap(), Tile::from_number(9));
    let (half, mut tiles) =
        (map.define(TileKind::half(Corner::MinXMinY)).unwrap(), [Tile::WALL; Chunk::AREA]);
    tiles[200] = unknown;
    for (error, cause) in [
        (TileMap::new([0.0, 1.0]).map(drop), "a tile's width and height must be from 1e-6 to 1e6"),
        (TileMap::new([1.0, f32::NAN]).map(drop), "tile height is NaN"),
        (map.set([0, 0], unknown), "the map defines no tile 9"),
        (map.set_chunk([0, 0], &tiles), "cell 200: the map defines no tile 9"),
        (map.set_chunk([1 << 27, 0], &[half; Chunk::AREA]), "a chunk's coordinates must be"),
        (map.set_absent(half), "the tile of absent chunks must be full or a floor"),
        (
            map.define(TileKind::shapes([Circle::new([0.0, 0.0], 257.0)])).map(drop),
            "shape 0: a tile's shape must be within 16",
        ),
        (map.add_wall(Circle::new([0.0, 0.0], -1.0), half).map(drop), "radius is -1"),
    ] {
        assert!(error.as_ref().unwrap_err().to_string().starts_with(cause), "{error:?}");
    }
    assert!(
        map.chunks().is_empty()
            && map.walls().next().is_none()
            && map.define(TileKind::full()).unwrap().number() == 3
    );
}

#[test]
fn occupants_equal_a_list_in_the_order_of_arriving() {
    let (mut rng, mut occupants, mut model, mut shared) =
        (seeded(153), Occupants::new(), Vec::<(u8, Cell)>::new(), Vec::new());
    for _ in 0..5000 {
        let (id, cell) =
            (rng.random_range(0..12), Cell::new(rng.random_range(-2..2), rng.random_range(-1..1)));
        if rng.random_ratio(1, 4) {
            assert_eq!(
                occupants.remove(id),
                model.extract_if(.., |entry| entry.0 == id).next().map(|entry| entry.1)
            );
        } else if !model.contains(&(id, cell)) {
            model.retain(|entry| entry.0 != id);
            model.push((id, cell));
            occupants.place(id, cell);
        }
        let at =
            |cell: Cell| model.iter().filter(move |entry| entry.1 == cell).map(|entry| entry.0);
        occupants.shared(&mut shared);
        assert!(occupants.at(cell).eq(at(cell)) && occupants.len() == model.len());
        assert!(
            shared.iter().eq(model
                .iter()
                .map(|entry| &entry.1)
                .filter(|&&cell| at(cell).count() > 1)
                .collect::<BTreeSet<_>>())
        );
    }
}

#[test]
fn bit_rows_have_the_full_tiles_and_every_cell_that_another_wall_reaches_into() {
    let mut rng = seeded(159);
    for round in 0..60 {
        let [map, _] = mazes::maze(&mut rng, mazes::TILE_SIZES[round % 6], round % 4 == 0);
        let (first, width) = (
            Cell::new(rng.random_range(-60..3), rng.random_range(-20..3)),
            rng.random_range(0..70),
        );
        let (mut rows, walls) = ([BitRow::default(); 30], mazes::walls(&map, mazes::FLYING));
        map.bit_rows(first, width, mazes::FLYING, &mut rows);
        for (x, y) in (0..64).flat_map(|x| (0..30).map(move |y| (x, y))) {
            let (cell, is_read) = (Cell::new(first.x + x, first.y + y), x < width as i32);
            let bits =
                [rows[y as usize].full, rows[y as usize].partial].map(|bits| bits >> x & 1 == 1);
            let others =
                walls.iter().filter(|(wall, _)| wall.cell().is_none() || wall.tile() != Tile::WALL);
            let inside = map.cell_bounds(cell).grown(-1e-3 * map.tile_size().y);
            assert_eq!(bits[0], is_read && map.get(cell) == Tile::WALL);
            assert!(
                bits[1] || !is_read || !others.clone().any(|(_, shape)| overlaps(shape, inside))
            );
            assert!(
                !bits[1]
                    || is_read
                        && others.clone().any(|(_, shape)| overlaps(shape, map.cell_bounds(cell)))
            );
        }
    }
}

#[test]
fn a_revision_changes_with_the_walls_and_returns_with_a_rollback() {
    let mut start = TileMap::new([1.0; 2]).unwrap();
    let tall = start.define(TileKind::shapes([Aabb::new([0.0, 0.0], [1.0, 9.0])])).unwrap();
    start.set([0, 0], Tile::WALL).unwrap();
    let wall = start.add_wall(Point::new([0.0, 0.0]), Tile::WALL).unwrap();
    type Change<'a> = &'a dyn Fn(&mut TileMap);
    let changes: [(Change<'_>, bool); 9] = [
        (&|map| map.set([1, 1], Tile::WALL).unwrap(), true),
        (&|map| map.set([0, -1], Tile::WALL).unwrap(), false),
        (&|map| map.set([0, -1], tall).unwrap(), true),
        (&|map| map.set_chunk([0, 0], &[Tile::WALL; _]).unwrap(), true),
        (&|map| _ = map.remove_chunk([0, 0]), true),
        (&|map| map.set_absent(Tile::WALL).unwrap(), true),
        (&|map| _ = map.add_wall(Point::new([5.0, 0.0]), Tile::WALL), true),
        (&|map| _ = map.remove_wall(wall), true),
        (&|map| _ = kasuri::shift_origin(map, None, [1, 1]), true),
    ];
    let mut seen = vec![Revision::NONE, start.revision()];
    for (change, concerns_chunk) in changes {
        let mut map = start.clone();
        assert_eq!(map.revision(), start.revision());
        change(&mut map);
        assert!(!seen.contains(&map.revision()));
        assert_eq!(map.chunk_revision([0, 0]) != start.chunk_revision([0, 0]), concerns_chunk);
        seen.push(map.revision());
    }
}
