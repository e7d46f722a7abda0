//! The asset loader, and levels.

use std::fs;

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy_kasuri::kasuri_maps::{Dungeon, Key};
use bevy_kasuri::prelude::*;
use tempfile::TempDir;

use crate::kit::*;

const CELLAR: &str = r#"<dungeon version="1" tile-size="8">
  <tile symbol="-" name="ledge" form="one-way min-y"/>
  <grid><row>....</row><row>.--.</row><row>....</row></grid>
  <spawn name="start" cell="1 0"/>
  <trigger name="exit"><circle center="4 20" radius="2"/><circle center="28 20" radius="2"/></trigger>
</dungeon>"#;

const TILESET: &str = r#"<tileset name="t" tilewidth="16" tileheight="16" tilecount="1"><tile id="0" type="rock"/></tileset>"#;
const TMX: &str = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">
  <tileset firstgid="1" source="../tiles.tsx"/><layer name="Ground"><data encoding="csv">0,0,1,0</data></layer></map>"#;

/// A game whose assets are these files. The plugin comes before the asset server.
fn game_with(files: &[(&str, &[u8])]) -> (Game, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("assets/maps")).unwrap();
    files.iter().for_each(|(name, bytes)| {
        fs::write(folder.path().join("assets").join(name), bytes).unwrap()
    });
    let assets =
        AssetPlugin { file_path: folder.path().join("assets").display().to_string(), ..default() };
    (Game::with((KasuriPlugin::default(), assets)), folder)
}

fn load(
    game: &mut Game,
    path: &'static str,
    settings: LevelSettings,
) -> Result<Handle<LevelMap>, String> {
    let server = game.world().resource::<AssetServer>().clone();
    let map = server
        .load_builder()
        .with_settings(move |it: &mut LevelSettings| *it = settings.clone())
        .load(path);
    loop {
        game.update();
        match server.load_state(&map) {
            LoadState::Loaded => return Ok(map),
            LoadState::Failed(error) => return Err(error.to_string()),
            _ => std::thread::yield_now(),
        }
    }
}

fn spawn_level(game: &mut Game, path: &'static str, settings: LevelSettings) -> Entity {
    let map = load(game, path, settings).unwrap();
    let level = game.spawn(Level(map));
    game.update();
    level
}

fn objects(game: &mut Game) -> Vec<(String, Entity)> {
    let mut query = game.world_mut().query::<(&LevelObject, Entity)>();
    let mut objects: Vec<_> =
        query.iter(game.world()).map(|(it, entity)| (it.name.clone(), entity)).collect();
    objects.sort();
    objects
}

fn is_wall(game: &Game, x: f32, y: f32) -> bool {
    !game.space().is_free(Circle::new(1.0), vec2(x, y), Mask::ALL).unwrap()
}

#[test]
fn a_level_stands_upright_with_its_objects_until_it_is_despawned() {
    let (mut game, _folder) = game_with(&[("cellar.xml", CELLAR.as_bytes())]);
    let level = spawn_level(&mut game, "cellar.xml", default());
    assert_eq!(game.take::<LevelReady>(), [LevelReady { entity: level }]);
    let [(_, exit), (_, hero)] = objects(&mut game)[..] else { panic!() };
    game.entity(hero).insert((Platformer::default(), block(4.0, 4.0)));
    let landed = game.slide(hero, 0.0, -99.0);
    assert_eq!(landed.position, vec2(12.0, -6.0));
    assert_eq!(
        landed.floor.unwrap().obstacle.wall().map(|it| it.tile()),
        game.space().find_tile("ledge")
    );

    // The outside of this map is wall.
    assert_eq!(game.slide(hero, 999.0, 0.0).position.x, 30.0);
    game.slide(hero, 0.0, -99.0);
    assert_eq!(game.step().0, [[hero, exit]]);

    game.entity(level).despawn();
    assert!(game.space().space().is_empty() && !is_wall(&game, -9.0, 0.0));
}

#[test]
fn a_level_follows_its_anchor_its_transform_and_its_map() {
    let (mut game, _folder) = game_with(&[("cellar.xml", CELLAR.as_bytes())]);
    let level = spawn_level(&mut game, "cellar.xml", default());
    game.entity(level).insert((LevelAnchor::BottomLeft, at(80.0, 0.0)));
    game.update();
    assert_eq!(
        [(84.0, 4.0), (84.0, -4.0), (4.0, -4.0)].map(|(x, y)| is_wall(&game, x, y)),
        [false, true, true]
    );
    let start = objects(&mut game)[1].1;
    assert_eq!(game.translation(start), [12.0, 20.0]);

    let (map, other) = (game.get::<Level>(level).0.clone(), Dungeon::from_bytes("#.").unwrap());
    *game.world_mut().resource_mut::<Assets<LevelMap>>().get_mut(&map).unwrap() = LevelMap(other);
    (0..2).for_each(|_| game.update());
    assert_eq!((objects(&mut game), game.space().walls().tile_size().x), (vec![], 16.0));
    assert_eq!([88.0, 104.0].map(|x| is_wall(&game, x, 8.0)), [true, false]);
}

#[test]
fn levels_come_and_go_beside_each_other_and_across_a_restore() {
    let (mut game, _folder) = game_with(&[("cellar.xml", CELLAR.as_bytes())]);
    let first = spawn_level(&mut game, "cellar.xml", default());
    let (saved, map) = (game.space().clone(), game.get::<Level>(first).clone());
    game.spawn((map, at(32.0, 0.0)));
    game.update();
    game.entity(first).despawn();
    assert_eq!([4.0, 36.0].map(|x| is_wall(&game, x, -4.0)), [true, false]);
    let before = objects(&mut game);
    game.world_mut().resource_mut::<CollisionSpace>().clone_from(&saved);
    game.update();
    assert_eq!(
        ([4.0, 36.0].map(|x| is_wall(&game, x, -4.0)), objects(&mut game)),
        ([true, false], before)
    );
}

#[test]
fn a_tiled_world_reads_its_maps_and_their_tileset() {
    let world = r#"{"type":"world","maps":[{"fileName":"maps/a.tmx","x":0,"y":0},{"fileName":"maps/b.tmx","x":32,"y":0}]}"#;
    let files =
        [("all.world", world), ("maps/a.tmx", TMX), ("maps/b.tmx", TMX), ("tiles.tsx", TILESET)];
    let (mut game, _folder) = game_with(&files.map(|(name, text)| (name, text.as_bytes())));
    spawn_level(
        &mut game,
        "all.world",
        LevelSettings { walls: vec!["class:rock".into()], ..default() },
    );
    assert_eq!([8.0, 24.0, 40.0].map(|x| is_wall(&game, x, -24.0)), [true, false, true]);
}

#[test]
fn an_ldtk_level_loads_by_its_name() {
    let level = |name, cells| {
        format!(
            r#"{{"identifier":"{name}","iid":"{name}","pxWid":32,"pxHei":16,"layerInstances":[{{"__identifier":"Collisions",
            "__type":"IntGrid","__gridSize":16,"__cWid":2,"__cHei":1,"intGridCsv":[{cells}]}}]}}"#
        )
    };
    let project = format!(
        r#"{{"defaultGridSize":16,"defs":{{}},"levels":[{},{}]}}"#,
        level("Hall", "1,0"),
        level("Yard", "0,1")
    );
    let (mut game, _folder) = game_with(&[("game.ldtk", project.as_bytes())]);
    spawn_level(&mut game, "game.ldtk", LevelSettings { level: Some("Yard".into()), ..default() });
    assert_eq!([8.0, 24.0].map(|x| is_wall(&game, x, -8.0)), [false, true]);
}

#[test]
fn a_sealed_map_loads_with_its_key() {
    let key = Key::from_bytes([7; 32]);
    let (mut game, _folder) = game_with(&[("cellar.kseal", &key.seal(CELLAR).unwrap())]);
    spawn_level(&mut game, "cellar.kseal", LevelSettings { key: Some(key), ..default() });
    assert_eq!(objects(&mut game).len(), 2);
}

#[test]
fn a_failed_load_names_its_cause() {
    for (path, rule, cause) in [
        ("maps/a.tmx", "class:rock", "tiles.tsx"),
        ("a.tmx", "class:rock", "outside the folder"),
        ("maps/a.tmx", "colour:red", "colour"),
        ("half.xml", "none", "line 2"),
    ] {
        let files = [
            ("maps/a.tmx", TMX),
            ("a.tmx", TMX),
            ("../tiles.tsx", TILESET),
            ("half.xml", &CELLAR[..60]),
        ];
        let (mut game, _folder) = game_with(&files.map(|(name, text)| (name, text.as_bytes())));
        let message =
            load(&mut game, path, LevelSettings { walls: vec![rule.into()], ..default() })
                .unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
