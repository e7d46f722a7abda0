//! Stored tile maps, active chunks and occupants.

use kasuri::tiles::{Cell, Chunk, Occupants, Tile, TileMap, WallId};
use kasuri::{Aabb, ActiveChunks, Circle, Layer, Mask, Point, Segment, Shape, shift_origin};
use serde_json::{Value, json};

use crate::mazes::{self, TILE_SIZES};
use crate::random::{self, seeded};

const MAP: &str = include_str!("../stored/tile-map-1.json");
const ACTIVE: &str = include_str!("../stored/active-chunks-1.json");
const OCCUPANTS: &str = include_str!("../stored/occupants-1.json");

#[test]
fn a_restored_map_has_the_same_walls_and_gives_the_same_ids() {
    let mut rng = seeded(170);
    for size in TILE_SIZES {
        let [mut map, _] = mazes::maze(&mut rng, size, false);
        for origin in [[1, 0], [-90_000, 3], [0, 0]] {
            let shapes = [(); 5].map(|()| random::any_shape(&mut rng, size[0]));
            let ids = shapes.map(|shape| map.add_wall(shape, Tile::WALL).unwrap());
            assert!(map.remove_wall(ids[3]) && map.remove_wall(ids[1]));
            shift_origin(&mut map, None, origin).unwrap();
            let ways =
                [(); 50].map(|()| [(); 2].map(|()| random::point_within(&mut rng, 6.0 * size[0])));
            let seen = |mut map: TileMap| {
                let hits = ways.map(|[from, motion]| map.ray(from, motion, Mask::ALL));
                let walls = mazes::walls(&map, Layer::default());
                (hits, walls, [(); 3].map(|()| map.add_wall(Point::new([0.0; 2]), Tile::WALL)))
            };
            let text = serde_json::from_str(&serde_json::to_string(&map).unwrap()).unwrap();
            let binary = postcard::from_bytes(&postcard::to_allocvec(&map).unwrap()).unwrap();
            assert!(seen(text) == seen(map.clone()) && seen(binary) == seen(map.clone()));
        }
    }
}

#[test]
fn a_map_stored_in_version_1_opens_whole() {
    let mut map: TileMap = serde_json::from_str(MAP).unwrap();
    assert_eq!((map.origin(), map.absent().number()), (Chunk::new(1, 0), 2));
    let blocks = [2, 3, 4, 5].map(|number| map.blocks(Tile::from_number(number)).to_bits());
    assert_eq!(blocks, [0, 1, u32::MAX, 6]);
    let shapes: Vec<Shape> = (16..21).flat_map(|x| map.cell_shapes([x, -16])).collect();
    assert_eq!(shapes[0], Aabb::new([0.0, -128.0], [16.0, -120.0]).into());
    assert!(kasuri::overlaps(&shapes[1], Point::new([31.0, -121.0])));
    assert!(!kasuri::overlaps(&shapes[1], Point::new([17.0, -127.0])));
    assert_eq!(
        shapes[2..],
        [
            Segment::new([32.0, -128.0], [48.0, -128.0]).into(),
            Circle::new([56.0, -124.0], 3.0).into()
        ]
    );
    let wall = map.wall(WallId::from_bits(1 << 32 | 1).unwrap());
    assert_eq!(wall, Some((Segment::new([44.0, 0.0], [44.0, 9.0]).into(), Tile::WALL)));
    assert_eq!(map.ray([0.0, 4.0], [88.0, 0.0], Mask::ALL).unwrap().time, 0.5);
    let binary: TileMap =
        postcard::from_bytes(include_bytes!("../stored/tile-map-1.postcard")).unwrap();
    assert_eq!([&map, &binary].map(|own| serde_json::to_string(own).unwrap()), [MAP.trim(); 2]);
    assert_eq!(map.add_wall(&shapes[0], Tile::WALL).unwrap().to_bits(), 2);
}

#[test]
fn active_chunks_stored_in_version_1_keep_those_within_the_slack_awake() {
    let (map, both) = (TileMap::new([16.0; 2]).unwrap(), [Chunk::new(0, 0), Chunk::new(1, 0)]);
    let mut active: ActiveChunks = serde_json::from_str(ACTIVE).unwrap();
    assert_eq!((active.woke(), active.slept()), (&both[1..], &[Chunk::new(-1, 0)][..]));
    assert_eq!(serde_json::to_string(&active).unwrap(), ACTIVE.trim());
    let mut deserted = active.clone();
    active.update(&map, None, [[128.0, 128.0]]).unwrap();
    assert_eq!((active.awake(), active.woke().len()), (&both[..], 0));
    deserted.update(&map, None, [[0.0; 2]; 0]).unwrap();
    assert_eq!(deserted.slept(), both);
}

#[test]
fn occupants_stored_in_version_1_keep_their_order() {
    let occupants: Occupants<u8> = serde_json::from_str(OCCUPANTS).unwrap();
    assert!(occupants.at([3, 4]).eq([5, 2]) && occupants.cell_of(7) == Some(Cell::new(9, -1)));
    assert_eq!(serde_json::to_string(&occupants).unwrap(), OCCUPANTS.trim());
}

#[test]
fn a_damaged_or_newer_one_is_refused_with_its_cause() {
    for (text, place, value, message) in [
        (MAP, "/version", json!(3), "stored in version 3"),
        (MAP, "/tile_size/0", json!(0), "from 1e-6 to 1e6"),
        (MAP, "/origin/x", json!(i32::MAX), "a chunk's coordinates"),
        (MAP, "/kinds/3/0/shapes/0/circle/radius", json!(-1), "tile 5: shape 0: radius is -1"),
        (MAP, "/absent", json!(3), "full or a floor"),
        (MAP, "/chunks/0/1/9", json!(6), "chunk 0: cell 9: the map defines no tile 6"),
        (MAP, "/chunks/0/1", json!([1]), "chunk 0: the slices differ in length: 256 and 1"),
        (MAP, "/chunks", json!([[{"x": 0, "y": 0}, []], [{"x": 0, "y": 0}, []]]), "once each"),
        (MAP, "/walls/0/0", json!(0), "wall 0: its generation"),
        (MAP, "/walls/1/1/tile", json!(9), "wall 1: the map defines no tile 9"),
        (MAP, "/walls/1/1/shape/segment/a/0", json!(2e9), "wall 1: a.x is 2e9"),
        (MAP, "/vacant", json!([0, 0]), "the vacant slots"),
        (MAP, "/vacant", json!([1]), "the vacant slots"),
        (ACTIVE, "/woke/0/x", json!(5), "must be awake"),
        (ACTIVE, "/slept/0/x", json!(0), "must be awake"),
        (ACTIVE, "/range", json!(-1), "range is -1"),
        (ACTIVE, "/awake/1/x", json!(0), "in order"),
        (ACTIVE, "/awake/1/x", json!(i32::MAX), "a chunk's coordinates"),
        (OCCUPANTS, "/occupants/2/1", json!(7), "occupant 2 repeats"),
    ] {
        let mut stored: Value = serde_json::from_str(text).unwrap();
        *stored.pointer_mut(place).unwrap() = value;
        let error = match text {
            MAP => serde_json::from_value::<TileMap>(stored).unwrap_err(),
            ACTIVE => serde_json::from_value::<ActiveChunks>(stored).unwrap_err(),
            _ => serde_json::from_value::<Occupants<u8>>(stored).unwrap_err(),
        };
        assert!(error.to_string().contains(message), "{error}");
    }
}
