use std::collections::HashSet;

use kasuri::tiles::{Cell, Chunk, Tile};
use kasuri_maps::{Area, Caves, Dungeon, ErrorKind, Rooms};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::random::seeded;

/// The positions at which a square of this side is all floor.
fn positions(dungeon: &Dungeon, side: u32) -> HashSet<Cell> {
    let fits = |&cell: &Cell| {
        Area::new(cell, [side; 2]).cells().all(|cell| dungeon.get(cell) != Dungeon::WALL)
    };
    dungeon.area().cells().filter(fits).collect()
}

/// The positions that a flood fill from one of them does not reach.
pub fn apart_from(start: Cell, mut positions: HashSet<Cell>) -> HashSet<Cell> {
    let mut open = vec![start];
    while let Some(cell @ Cell { x, y }) = open.pop() {
        if positions.remove(&cell) {
            open.extend([[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]].map(Cell::from));
        }
    }
    positions
}

#[track_caller]
fn assert_playable(dungeon: &Dungeon, size: [u32; 2], body: u32, case: &str) {
    assert_eq!(dungeon.area(), Area::new([0, 0], size), "{case}");
    for positions in [1, body].map(|side| positions(dungeon, side)) {
        assert!(apart_from(*positions.iter().next().expect(case), positions).is_empty(), "{case}");
    }
    let inner = Area::new([1, 1], size.map(|side| side - 2));
    assert!(positions(dungeon, 1).into_iter().all(|cell| inner.contains(cell)), "{case}");
    let [start, exit] =
        ["start", "exit"].map(|name| dungeon.find_object(name).expect(case).position());
    assert!(start != exit || positions(dungeon, 1).len() == 1, "{case}");
    assert_eq!(dungeon.check().unwrap(), [], "{case}");
}

#[test]
fn rooms_keep_their_sizes_and_are_connected_for_a_body_as_wide_as_a_corridor() {
    let mut rng = seeded(1);
    for _ in 0..400 {
        let min = rng.random_range(1..7);
        let (max, width) = (min + rng.random_range(0..12), rng.random_range(1..=min));
        let size = [(); 2].map(|()| min + 2 + rng.random_range(0..12) * rng.random_range(0..8));
        let rooms = Rooms::new().room_size(min..=max).corridor_width(width).loops(rng.random());
        let seed = rng.random();
        let (dungeon, case) =
            (rooms.generate(seed, size).unwrap(), format!("{rooms:?} of {size:?} from {seed}"));
        assert_playable(&dungeon, size, width, &case);
        let in_rooms: Vec<Cell> = dungeon.rooms.iter().flat_map(|room| room.area.cells()).collect();
        let floor: HashSet<Cell> =
            dungeon.area().cells().filter(|&cell| dungeon.get(cell) == Dungeon::FLOOR).collect();
        assert!(
            in_rooms.len() == floor.len() && in_rooms.iter().all(|cell| floor.contains(cell)),
            "{case}"
        );
        let mut sides = dungeon.rooms.iter().flat_map(|room| [room.area.width, room.area.height]);
        assert!(sides.all(|side| (min..=max).contains(&side)), "{case}");
    }
}

#[test]
fn more_loops_leave_more_islands_of_wall() {
    let islands = |loops: f32| {
        let dungeon = Rooms::new().loops(loops).generate(3, [150, 150]).unwrap();
        let (floor, mut count) = (positions(&dungeon, 1), 0);
        let mut walls: HashSet<Cell> =
            dungeon.area().cells().filter(|cell| !floor.contains(cell)).collect();
        while let Some(&first) = walls.iter().next() {
            (walls, count) = (apart_from(first, walls), count + 1);
        }
        count - 1
    };
    let [none, some, all] = [0.0, 0.25, 1.0].map(islands);
    assert!(none < 10 && some > none + 20 && all > 2 * some, "{none}, {some} and {all}");
}

#[test]
fn caves_are_connected() {
    let mut rng = seeded(2);
    for _ in 0..400 {
        let width = rng.random_range(1..5);
        let size = [(); 2].map(|()| width + 2 + rng.random_range(0..12) * rng.random_range(0..10));
        let caves = Caves::new()
            .corridor_width(width)
            .openness(f32::from(rng.random_range(0..=4_u8)) / 4.0);
        let seed = rng.random();
        assert_playable(
            &caves.generate(seed, size).unwrap(),
            size,
            1,
            &format!("{caves:?} of {size:?} from {seed}"),
        );
    }
}

#[test]
fn the_endless_dungeon_is_connected_and_the_same_in_any_order() {
    let mut rng = seeded(3);
    let corners = [[-4, -4], [-4, -4], [1000, -77], [(1 << 27) - 13, -(1 << 27) + 1]];
    for (round, [left, top]) in corners.into_iter().cycle().take(8).enumerate() {
        let width = 1 + round as u32 % 3;
        let rooms = Rooms::new().room_size(3..=5 + round as u32 % 5).corridor_width(width);
        let (endless, mut chunks) = (
            rooms.endless(rng.random()).unwrap(),
            Area::new([left, top], [12; 2]).cells().collect::<Vec<_>>(),
        );
        let [dungeon, again] =
            [(); 2].map(|()| {
                let mut dungeon = Dungeon::chunked([16.0; 2]).unwrap();
                chunks.shuffle(&mut rng);
                chunks.iter().copied().map(Chunk::of).for_each(|chunk| {
                    dungeon.set_chunk(chunk, &endless.clone().chunk(chunk)).unwrap()
                });
                dungeon
            });
        assert_eq!(dungeon, again);

        // Near the border, the path may lead through chunks that were not generated.
        let middle = Area::new([left + 4, top + 4], [4; 2]);
        let rooms: Vec<Area> =
            middle.cells().map(Chunk::of).flat_map(|chunk| endless.rooms(chunk)).collect();
        assert!(
            rooms.len() > 8
                && rooms
                    .iter()
                    .flat_map(Area::cells)
                    .all(|cell| dungeon.get(cell) == Dungeon::FLOOR)
        );
        for side in [1, width] {
            let lost = apart_from(Cell::new(rooms[0].x, rooms[0].y), positions(&dungeon, side));
            assert!(
                !lost.iter().any(|cell| middle.contains(cell.chunk().to_array())),
                "{endless:?} at {left}, {top}"
            );
        }
        assert_eq!(
            endless.chunk(endless.start().chunk())[endless.start().index_in_chunk()],
            Dungeon::FLOOR
        );
    }
}

#[test]
fn a_seed_gives_the_same_map_everywhere() {
    let hash = |bytes: &mut dyn Iterator<Item = u8>| {
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    };
    let of_map = |dungeon: Dungeon| {
        let positions = dungeon
            .objects
            .iter()
            .flat_map(|object| object.position().to_array())
            .flat_map(f32::to_le_bytes);
        hash(&mut dungeon.to_rows().unwrap().bytes().chain(positions))
    };
    let endless = Rooms::new().endless(7).unwrap();
    let chunks = Area::new([-5, -5], [10; 2]).cells().chain([Cell::new(-(1 << 27), (1 << 27) - 1)]);
    let tiles =
        chunks.map(Chunk::of).flat_map(|chunk| -> [Tile; Chunk::AREA] { endless.chunk(chunk) });
    let hashes = [
        of_map(Rooms::new().generate(7, [200, 120]).unwrap()),
        of_map(
            Rooms::new()
                .room_size(3..=20)
                .corridor_width(3)
                .loops(0.6)
                .generate(u64::MAX, [90, 300])
                .unwrap(),
        ),
        of_map(Caves::new().generate(7, [200, 120]).unwrap()),
        of_map(Caves::new().openness(0.1).corridor_width(1).generate(0, [90, 300]).unwrap()),
        hash(&mut tiles.map(|tile| tile.number() as u8)),
    ];
    assert_eq!(
        hashes,
        [
            0x0a3f_c757_3c4b_38ed,
            0x1e54_b66f_003c_fc55,
            0xe855_965a_af21_d811,
            0x1d49_7059_3415_7b18,
            0x0263_d6f3_39f5_8ba1
        ]
    );
    assert_ne!(hashes[0], of_map(Rooms::new().generate(8, [200, 120]).unwrap()));
}

#[test]
fn impossible_settings_are_named() {
    let (rooms, caves, size) = (Rooms::new, Caves::new, [40, 40]);
    let cases = [
        (rooms().generate(0, [5, 40]), "the size is 5×40, but a minimum room size of 4 needs 6×6"),
        (rooms().generate(0, [0, 0]), "the size is 0×0"),
        (
            rooms().room_size(std::ops::RangeInclusive::new(9, 5)).generate(0, size),
            "the room size is 9 to 5",
        ),
        (rooms().room_size(0..=5).generate(0, size), "the room size is 0 to 5"),
        (rooms().room_size(4..=u32::MAX).generate(0, size), "at most 4096"),
        (rooms().corridor_width(0).generate(0, size), "the corridor width is 0"),
        (rooms().corridor_width(5).generate(0, size), "more than the minimum room size of 4"),
        (rooms().loops(f32::NAN).generate(0, size), "the fraction of loops is NaN"),
        (rooms().tile_size([0.0, 1.0]).generate(0, size), "tile"),
        (caves().openness(1.5).generate(0, size), "the openness is 1.5"),
        (caves().generate(0, [40, 3]), "a corridor width of 2 needs 4×4"),
    ];
    for (outcome, words) in cases {
        let error = outcome.unwrap_err();
        assert!(
            error.kind() == ErrorKind::Settings && error.to_string().contains(words),
            "{error}"
        );
    }
    assert_eq!(rooms().loops(2.0).endless(0).unwrap_err().kind(), ErrorKind::Settings);
    for size in [[100_000; 2], [u32::MAX; 2], [1 << 21, 8]] {
        assert_eq!(rooms().generate(0, size).unwrap_err().kind(), ErrorKind::TooLarge);
        assert_eq!(caves().generate(0, size).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}

#[test]
fn too_many_rooms_are_refused() {
    let error = Rooms::new().room_size(1..=1).generate(0, [16_384; 2]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert!(error.to_string().contains("rooms and junctions than the limit of 2097152"));
}

#[test]
fn chunks_from_several_threads_are_the_same_and_in_order() {
    let (endless, mut tiles) = (Rooms::new().endless(5).unwrap(), Vec::new());
    for count in [40, 3, 0] {
        let chunks: Vec<_> =
            (0..count).map(|step| kasuri::tiles::Chunk::new(step % 7 - 3, step / 7)).collect();
        endless.par_chunks(&chunks, &mut tiles);
        assert!(tiles.iter().copied().eq(chunks.iter().map(|&chunk| endless.chunk(chunk))));
    }
}
