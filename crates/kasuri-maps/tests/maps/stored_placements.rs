//! Placements that were stored go on as the originals do.

use kasuri::tiles::{Tile, TileMap};
use kasuri_maps::{Dungeon, Form, PlacementId, Placements, TileDef};

const VERSION_1: &str = include_str!("../stored/placements-1.json");

/// A pond that covers a wall.
fn scene() -> (TileMap, Placements, Dungeon, PlacementId) {
    let mut pond = Dungeon::from_bytes("#.").unwrap();
    let water = pond.define(TileDef::new('~', Form::Full).name("water")).unwrap();
    pond.set([1, 0], water).unwrap();
    let (mut map, mut placements) = (TileMap::new([16.0, 16.0]).unwrap(), Placements::new());
    map.set([1, 0], Tile::WALL).unwrap();
    let id = placements.add(&mut map, &pond, [0.0, 0.0]).unwrap();
    (map, placements, pond, id)
}

#[test]
fn stored_placements_uncover_cells_and_reuse_tiles() {
    let (map, placements, pond, id) = scene();
    for text in [VERSION_1, &serde_json::to_string(&placements).unwrap()] {
        let (mut map, mut loaded) =
            (map.clone(), serde_json::from_str::<Placements>(text).unwrap());
        let water = loaded.find_tile("water").unwrap();
        assert!(loaded.add(&mut map, &pond, [160.0, 0.0]).unwrap() > id);
        assert!(loaded.remove(&mut map, id));
        assert_eq!([0, 1, 11].map(|x| map.get([x, 0])), [Tile::EMPTY, Tile::WALL, water]);
    }
}

#[test]
fn invalid_placements_are_refused() {
    for (from, to) in [
        (r#""version": 1"#, r#""version": 2"#),
        (r#""count": 1"#, r#""count": 0"#),
        (r#""x": 0"#, r#""x": 2000000000"#),
    ] {
        assert!(serde_json::from_str::<Placements>(&VERSION_1.replace(from, to)).is_err(), "{to}");
    }
}

#[test]
fn placements_with_no_id_left_add_nothing_and_still_load() {
    let (mut map, _, pond, _) = scene();
    let text = VERSION_1.replace(r#""count": 1"#, &format!(r#""count": {}"#, u64::MAX / 2));
    let mut loaded = serde_json::from_str::<Placements>(&text).unwrap();
    assert!(loaded.add(&mut map, &pond, [160.0, 0.0]).is_err());
    assert_eq!(map.get([10, 0]), Tile::EMPTY);
    serde_json::from_str::<Placements>(&serde_json::to_string(&loaded).unwrap()).unwrap();
}
