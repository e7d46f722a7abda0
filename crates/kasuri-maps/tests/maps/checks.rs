use std::collections::HashSet;

use kasuri::Layer;
use kasuri::tiles::Cell;
use kasuri_maps::{Area, Dungeon, ErrorKind, Problem};
use rand::Rng;

use crate::generators::apart_from;
use crate::random::seeded;
use crate::{document, grid, in_crate, load};

fn problems(elements: &str, rows: &[&str]) -> Vec<String> {
    load(document(&(grid(rows) + elements)))
        .check()
        .unwrap()
        .iter()
        .map(Problem::to_string)
        .collect()
}

#[test]
fn unreachable_floor_is_what_a_plain_flood_fill_leaves() {
    let mut rng = seeded(40);
    for round in 0..200 {
        let area = Area::new([-20, -9], [(); 2].map(|()| rng.random_range(1..40)));
        let mut dungeon =
            if round % 2 == 0 { Dungeon::new(area, [1.0; 2]) } else { Dungeon::chunked([1.0; 2]) }
                .unwrap();
        let mut floor: HashSet<Cell> = area.cells().filter(|_| rng.random_ratio(3, 5)).collect();
        Area::new([-4, -2], [8; 2])
            .cells()
            .for_each(|chunk| _ = dungeon.set_chunk(chunk.to_array(), &[Dungeon::WALL; 256]));
        for &cell in &floor {
            dungeon
                .set(cell, [Dungeon::FLOOR, Dungeon::CORRIDOR][((cell.x * cell.y) & 1) as usize])
                .unwrap();
        }
        let mut expected = Vec::new();
        while let Some(&first) = floor.iter().min() {
            let before = floor.len();
            floor = apart_from(first, floor);
            expected.push((first, (before - floor.len()) as u64));
        }
        let largest = expected.iter().rev().max_by_key(|(_, cells)| cells).copied();
        expected.retain(|&region| Some(region) != largest);
        let found = dungeon.check().unwrap().into_iter().map(|problem| match problem {
            Problem::Unreachable { first, cells, .. } => (first, cells),
            other => panic!("{other}"),
        });
        assert_eq!(found.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn reachability_starts_at_the_first_spawn_point_and_takes_no_diagonal() {
    let rows = [".##", "#..", "#.."];
    assert_eq!(problems("", &rows), ["unreachable floor: cell (0, 0)"]);
    assert_eq!(
        problems("<spawn cell='0 0'/>", &rows),
        ["unreachable floor: 4 cells, from cell (1, 1)"]
    );
}

#[test]
fn shapes_and_layers_decide_what_is_open() {
    let wall = |shape: &str| problems(&format!("<wall>{shape}</wall>"), &["....."]);
    assert_eq!(
        wall("<segment a='48 0' b='48 16'/>"),
        ["unreachable floor: 2 cells, from cell (3, 0)"]
    );
    assert_eq!(wall("<aabb min='48 0' max='64 16'/>"), ["unreachable floor: cell (4, 0)"]);
    assert_eq!(wall("<aabb min='49 0' max='63 16'/>"), ["unreachable floor: cell (4, 0)"]);
    assert_eq!(
        wall("<segment a='45 -1' b='54 17'/>"),
        ["unreachable floor: 2 cells, from cell (3, 0)"]
    );
    assert_eq!(wall("<segment a='48 0' b='48 10'/>"), [""; 0]);
    assert_eq!(wall("<aabb min='48 0' max='80 16'/>"), [""; 0]);
    let ledge = "<tile symbol='-' form='one-way min-x'/><wall tile='-'><segment a='48 0' b='48 16'/></wall>";
    assert_eq!(problems(ledge, &["....."]), [""; 0]);
    let slopes =
        "<tile symbol='/' form='half min-x min-y'/><tile symbol='J' form='half max-x max-y'/>";
    assert_eq!(problems(slopes, &["#/.", "/J#", ".##"]), [""; 0]);
    assert_eq!(problems(slopes, &["../."]).len(), 1);

    let moat = load(document(&(grid(&["..~."]) + "<tile symbol='~' form='full' blocks='0'/>")));
    assert_eq!(
        (moat.check().unwrap().len(), moat.check_for(Layer::new::<1>()).unwrap().len()),
        (1, 0)
    );
}

#[test]
fn an_object_is_in_a_wall_only_if_it_does_more_than_touch() {
    let count = |object: &str| problems(object, &["##..", "##.."]).len();
    let inside = [
        "<spawn cell='0 0'/>",
        "<spawn at='16 16'/>",
        "<spawn cell='9 9'/>",
        "<spawn><circle center='36 16' radius='5'/></spawn>",
        "<trigger><aabb min='0 0' max='32 32'/></trigger>",
        "<object cell='2 1'/><wall><circle center='40 24' radius='3'/></wall>",
    ];
    let free = [
        "<spawn at='32 0'/>",
        "<spawn><circle center='37 16' radius='5'/></spawn>",
        "<trigger><aabb min='0 0' max='33 32'/></trigger>",
        "<wall cell='0 0'/><object/>",
    ];
    assert_eq!((inside.map(count), free.map(count)), ([1; 6], [0; 4]));
    assert_eq!(
        problems("<spawn name='hero' cell='0 0'/>", &["#."]),
        ["inside a wall: object 0 (\"hero\"), at (8, 8)"]
    );
}

#[test]
fn neither_length_nor_rounding_puts_an_object_in_a_wall() {
    let row = "#".repeat(101) + "." + &"#".repeat(98);
    assert_eq!(problems("<trigger><aabb min='0 0' max='3200 16'/></trigger>", &[&row]), [""; 0]);
    let spawn = "<spawn><circle center='0.35 0.05' radius='0.05'/></spawn>";
    assert_eq!(
        load(format!("<dungeon version='1' tile-size='0.1'>{}{spawn}</dungeon>", grid(&["###.#"])))
            .check()
            .unwrap(),
        []
    );
}

#[test]
fn the_sample_has_no_problem() {
    assert_eq!(Dungeon::load(in_crate("../../samples/crypt.xml")).unwrap().check().unwrap(), []);
}

#[test]
fn a_pile_of_walls_blocks_as_one_does_and_only_its_layers() {
    let pile = "<wall tile='~'><segment a='45 -1' b='54 17'/></wall><wall tile='~'><aabb min='0 0' max='16 16'/></wall>";
    let elements = "<tile symbol='~' form='full' blocks='0'/><spawn cell='1 0'/><spawn><circle center='20 8' radius='5'/></spawn>";
    let dungeon = load(document(&(grid(&["....."]) + elements + &pile.repeat(1000))));
    assert_eq!(
        dungeon.check().unwrap().iter().map(Problem::to_string).collect::<Vec<_>>(),
        ["unreachable floor: 2 cells, from cell (3, 0)", "inside a wall: object 1, at (20, 8)"]
    );
    assert_eq!(dungeon.check_for(Layer::new::<1>()).unwrap(), []);
}

#[test]
fn one_open_cell_frees_a_long_slanted_object() {
    let count = |y: u32| {
        let trigger = "<trigger><segment a='-30000 -30000' b='30000 30000'/></trigger>";
        load(document(&format!("<grid x='7' y='{y}'><row>.</row></grid>{trigger}")))
            .check()
            .unwrap()
            .len()
    };
    assert_eq!([7, 9].map(count), [0, 1]);
}

#[test]
fn a_million_regions_may_be_unreachable() {
    let islands = |count: usize| {
        let mut dungeon = Dungeon::new(Area::new([0, 0], [2000, 1001]), [1.0; 2]).unwrap();
        let cells = dungeon.area().cells().filter(|cell| (cell.x + cell.y) % 2 == 0);
        cells.take(count).for_each(|cell| dungeon.set(cell, Dungeon::FLOOR).unwrap());
        dungeon.check()
    };
    assert_eq!(islands(1_000_001).unwrap().len(), 1_000_000);
    let error = islands(1_000_002).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert!(error.to_string().contains("more unreachable regions than the limit of 1000000"));
}

#[test]
fn the_order_of_spawn_points_decides_the_start_and_not_their_rows() {
    let (rows, slope) = (["..#", "###", ".#/"], "<tile symbol='/' form='half min-x min-y'/>");
    let spawns = "<spawn cell='0 2'/><spawn cell='0 0'/>";
    let lost = problems(&format!("{slope}{spawns}"), &rows);
    assert_eq!(lost, ["unreachable floor: 2 cells, from cell (0, 0)"]);
}
