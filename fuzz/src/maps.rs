//! The invariants of every map, in any format.

use std::io;
use std::path::Path;

use kasuri::tiles::TileMap;
use kasuri_maps::{Dungeon, Error, Loader, Placements, Rule};

use crate::check_message;

/// The maximum number of cells for the full check. Larger maps are only loaded, to keep the fuzzer
/// fast.
const MAX_CELLS: u64 = 1 << 14;

/// Checks the result of loading a map. An error must be one line. A map must convert to a tile map,
/// and must survive a round trip through XML and TMX.
pub fn check(loaded: Result<Dungeon, Error>) {
    let dungeon = match loaded {
        Ok(dungeon) => dungeon,
        Err(error) => return check_message(error),
    };
    dungeon.warnings().iter().for_each(check_message);
    let area = dungeon.area();
    if u64::from(area.width) * u64::from(area.height) > MAX_CELLS {
        return;
    }
    let walls = dungeon.to_tile_map().unwrap();
    assert!(area.cells().step_by(7).all(|cell| walls.get(cell) == dungeon.get(cell)));
    dungeon.check().unwrap().iter().for_each(check_message);

    let xml = dungeon.to_xml().unwrap();
    let reloaded = Dungeon::from_bytes(&xml).unwrap_or_else(|error| panic!("{error} in {xml}"));
    assert_eq!(reloaded.to_xml().unwrap(), xml);
    assert!(reloaded.runs().eq(dungeon.runs()) && reloaded.rooms == dungeon.rooms);

    let tmx = match reloaded.to_tmx() {
        Ok(tmx) => tmx,
        Err(error) => return assert!(error.to_string().contains("property"), "{error}"),
    };
    let tiled = Dungeon::from_bytes(&tmx).unwrap_or_else(|error| panic!("{error} in {tmx}"));
    assert!(tiled.runs().eq(reloaded.runs()) && tiled.tiles() == reloaded.tiles(), "{tmx}");
    let objects = |dungeon: &Dungeon| -> Vec<_> {
        dungeon
            .objects
            .iter()
            .map(|object| {
                (object.role, object.name.clone(), object.shapes.clone(), object.properties.clone())
            })
            .collect()
    };
    assert_eq!(objects(&tiled), objects(&reloaded), "{tmx}");
}

/// Loads a Tiled or LDtk map with each set of rules, and then each of its levels. Form feeds split the input into files.
/// The first file is the map, and the first digit in a referenced path selects one of the files.
pub fn check_imports(bytes: &[u8], rules: &[&[&str]]) {
    let files: Vec<&[u8]> = bytes.split(|&byte| byte == b'\x0c').collect();
    let read = |path: &Path| {
        let number = path.to_string_lossy().chars().find_map(|letter| letter.to_digit(10));
        let file = files.get(number.unwrap_or(0) as usize);
        file.map(|file| file.to_vec()).ok_or(io::ErrorKind::NotFound.into())
    };
    for (level, rules) in rules.iter().enumerate() {
        let rules = rules.iter().map(|rule| rule.parse::<Rule>().unwrap());
        let loader = rules.fold(Loader::new().reader(read), Loader::walls);
        let loader = match level {
            0 => loader,
            1 => loader.level(1),
            2 => loader.level("all"),
            _ if files.len() > 4 => loader.project("4").floor(Rule::Property("walkable".into())),
            _ => loader.floor(Rule::Layer("Ground".into())),
        };
        check(loader.load("map"));
    }
    let levels = match Loader::new().reader(read).levels("map") {
        Ok(levels) => levels,
        Err(error) => return check_message(error),
    };
    let (mut map, mut placements, mut ids) =
        (TileMap::new([16.0; 2]).unwrap(), Placements::new(), Vec::new());
    for (index, level) in levels.list().iter().enumerate().take(3) {
        let is_small = |it: &Dungeon| {
            level.size.x.max(level.size.y) < 2000.0
                && it.bounds_of(it.area()).size().length() < 2000.0
        };
        let dungeon = levels.load(index).ok().filter(is_small);
        ids.extend(dungeon.and_then(|it| placements.add(&mut map, &it, level.position).ok()));
    }
    assert!(ids.into_iter().all(|id| placements.remove(&mut map, id)));
}
