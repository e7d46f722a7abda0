use kasuri::Mask;
use kasuri::tiles::{Chunk, Tile};
use kasuri_maps::{Area, Dungeon, ErrorKind, Form, Role, TileDef};

use crate::load;
use crate::random::{self, seeded};

// A game loads its maps on another thread.
const _: () = {
    const fn is_shared<T: Send + Sync + 'static>() {}
    is_shared::<(Dungeon, kasuri_maps::Loader<'static>, kasuri_maps::Endless, kasuri_maps::Error)>(
    );
};

#[test]
fn the_walls_have_every_tile_and_every_wall_shape() {
    let mut rng = seeded(50);
    for dungeon in (0..200).map(|_| random::dungeon(&mut rng)) {
        let (walls, Area { x, y, width, height }) =
            (dungeon.to_tile_map().unwrap(), dungeon.area());
        assert!(
            Area::new([x - 20, y - 20], [width + 40, height + 40])
                .cells()
                .all(|cell| walls.get(cell) == dungeon.get(cell))
        );
        for (tile, number) in dungeon.tiles().iter().zip(0..) {
            let blocks = if tile.form == Form::Floor { Mask::NONE } else { tile.blocks };
            assert_eq!(walls.blocks(Tile::from_number(number)), blocks);
        }
        let shapes = dungeon.objects.iter().flat_map(|object| {
            let tile = if let Role::Wall(tile) = object.role { Some(tile) } else { None };
            object.shapes.iter().filter_map(move |shape| Some((shape.clone(), tile?)))
        });
        assert!(walls.walls().map(|id| walls.wall(id).unwrap()).eq(shapes));

        let runs: Vec<_> = dungeon.runs().collect();
        let cells = runs.iter().flat_map(|run| {
            Area::new(run.start, [run.length, 1]).cells().map(|cell| (cell, run.tile))
        });
        assert!(cells.eq(dungeon.area().cells().map(|cell| (cell, dungeon.get(cell)))));
        assert!(
            runs.windows(2)
                .all(|two| two[0].tile != two[1].tile || two[0].start.y != two[1].start.y)
        );
    }
}

#[test]
fn a_refused_change_changes_nothing() {
    let (mut dungeon, unknown) = (load("#."), Tile::from_number(3));
    let outcomes = [
        dungeon.set([2, 0], Dungeon::FLOOR),
        dungeon.set([0, 0], unknown),
        dungeon.set_chunk([1, 0], &[Dungeon::FLOOR; Chunk::AREA]),
        dungeon.set_chunk([1 << 28, 0], &[Dungeon::FLOOR; Chunk::AREA]),
        dungeon.set_chunk([0, 0], &[unknown; Chunk::AREA]),
        dungeon.set_outside(unknown),
        dungeon.define(TileDef::new('+', Form::Full)).map(drop),
        dungeon.define(TileDef::new(' ', Form::Full)).map(drop),
        dungeon
            .define(TileDef::new(
                'o',
                Form::Shapes(vec![kasuri::Circle::new([0.0; 2], -1.0).into()]),
            ))
            .map(drop),
    ];
    assert!(
        outcomes.iter().all(Result::is_err)
            && !dungeon.remove_chunk([0, 0])
            && dungeon == load("#.")
    );
    assert_eq!(dungeon.chunk([1 << 28, 0]), None);
    assert_eq!(dungeon.define(TileDef::new('o', Form::Full)), Ok(unknown));
    assert_eq!(
        Dungeon::new(Area::new([0, 0], [16_385; 2]), [1.0; 2]).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn a_chunk_is_kept_until_it_is_removed() {
    let mut edits = Dungeon::chunked([16.0; 2]).unwrap();
    edits.set([-1, 16], Dungeon::FLOOR).unwrap();
    assert_eq!((edits.area(), edits.chunk([0, 0])), (Area::new([-16, 16], [16, 16]), None));
    assert_eq!(
        edits.chunk([-1, 1]).unwrap()[14..17],
        [Dungeon::WALL, Dungeon::FLOOR, Dungeon::WALL]
    );
    assert!(edits.remove_chunk([-1, 1]) && edits.chunks().is_empty());
    assert_eq!(load(edits.to_xml().unwrap()), edits);
}

#[test]
fn an_areas_bounds_run_from_its_first_corner_to_its_last() {
    let bounds = Dungeon::chunked([8.0, 4.0]).unwrap().bounds_of(Area::new([-2, 1], [3, 2]));
    assert_eq!([bounds.min, bounds.max].map(|at| at.to_array()), [[-16.0, 4.0], [8.0, 12.0]]);
}

#[test]
fn a_flipped_dungeon_is_the_mirror_image() {
    use kasuri::{Aabb, Obstacles, Vec2, World};
    use rand::Rng;
    let (mut rng, world, mut hits) = (seeded(31), World::new(), 0);
    for _ in 0..60 {
        let dungeon = random::dungeon(&mut rng);
        let flipped = dungeon.flipped_y().unwrap();
        let mirror = |it: Vec2| Vec2::new(it.x, -it.y);
        assert!(
            dungeon
                .area()
                .cells()
                .all(|cell| flipped.get([cell.x, -1 - cell.y]) == dungeon.get(cell))
        );
        for (own, other) in dungeon.rooms.iter().zip(&flipped.rooms) {
            assert_eq!(flipped.bounds_of(other.area).min.y, -dungeon.bounds_of(own.area).max.y);
        }
        for (own, other) in dungeon.objects.iter().zip(&flipped.objects) {
            assert!(
                (mirror(own.position()) - other.position()).length()
                    <= 1e-4 * own.position().length()
            );
        }

        let maps = [&dungeon, &flipped].map(|it| it.to_tile_map().unwrap());
        let (Aabb { min, max }, tile) = (dungeon.bounds_of(dungeon.area()), dungeon.tile_size());
        for _ in 0..100 {
            let from = Vec2::new(rng.random_range(min.x..max.x), rng.random_range(min.y..max.y));
            let motion =
                Vec2::new(rng.random_range(-tile.x..tile.x), rng.random_range(-tile.y..tile.y));
            let [own, other] = [(&maps[0], from, motion), (&maps[1], mirror(from), mirror(motion))]
                .map(|(map, from, motion)| {
                    Obstacles::new(map, &world, Mask::ALL)
                        .raycast(from, motion)
                        .map_or(2.0, |it| it.time)
                });
            assert!((own - other).abs() < 0.01, "{dungeon:?} {from:?} {motion:?}");
            hits += usize::from(own > 0.0 && own <= 1.0);
        }
    }
    assert!(hits > 200);
}
