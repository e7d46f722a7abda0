//! What holds for every map, whatever its format.

use std::io;
use std::path::Path;

use kasuri_maps::{Dungeon, Error, Loader, Rule};

use crate::check_message;

/// Larger maps are only loaded, which keeps the fuzzer quick.
const MOST_CELLS: u64 = 1 << 14;

/// A map is refused in one line, or else it makes walls and comes back from each format that saves it.
pub fn check(loaded: Result<Dungeon, Error>) {
    let dungeon = match loaded {
        Ok(dungeon) => dungeon,
        Err(error) => return check_message(error),
    };
    dungeon.warnings().iter().for_each(check_message);
    let area = dungeon.area();
    if u64::from(area.width) * u64::from(area.height) > MOST_CELLS {
        return;
    }
    let walls = dungeon.to_tile_map().unwrap();
    assert!(area.cells().step_by(7).all(|cell| walls.get(cell) == dungeon.get(cell)));
    dungeon.check().unwrap().iter().for_each(check_message);

    let xml = dungeon.to_xml().unwrap();
    let again = Dungeon::from_bytes(&xml).unwrap_or_else(|error| panic!("{error} in {xml}"));
    assert_eq!(again.to_xml().unwrap(), xml);
    assert!(again.runs().eq(dungeon.runs()) && again.rooms == dungeon.rooms);

    let tmx = match again.to_tmx() {
        Ok(tmx) => tmx,
        Err(error) => return assert!(error.to_string().contains("property"), "{error}"),
    };
    let tiled = Dungeon::from_bytes(&tmx).unwrap_or_else(|error| panic!("{error} in {tmx}"));
    assert!(tiled.runs().eq(again.runs()) && tiled.tiles() == again.tiles(), "{tmx}");
    let places = |dungeon: &Dungeon| -> Vec<_> {
        dungeon
            .objects
            .iter()
            .map(|own| (own.role, own.name.clone(), own.shapes.clone(), own.properties.clone()))
            .collect()
    };
    assert_eq!(places(&tiled), places(&again), "{tmx}");
}

/// Loads an editor's map under several rules. Form feeds divide the input into files. The first is the map,
/// and the digit in a path says which of the others that is.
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
        check(if level == 1 { loader.level(1) } else { loader }.load("map"));
    }
}
