//! Worlds of levels, loaded whole or a level at a time.

use std::fs;

use kasuri::tiles::{Tile, TileMap};
use kasuri::{Aabb, Circle, Mask, Point, Vec2};
use kasuri_game::{Body, Space, SpaceEvents};
use kasuri_maps::{
    Area, Dungeon, ErrorKind, Form, Format, Loader, Object, PlacementId, Placements, Role, TileDef,
};
use rand::Rng;

use crate::random::seeded;
use crate::{as_people_save, layer, load, loader, tmx};

fn level(name: &str, [x, y, depth]: [i32; 3], cells: &str) -> String {
    format!(
        r#"{{"identifier":"{name}","iid":"{name}-id","pxWid":32,"pxHei":16,"worldX":{x},"worldY":{y},"worldDepth":{depth},"layerInstances":[
        {{"__identifier":"Collisions","__type":"IntGrid","__gridSize":16,"__cWid":2,"__cHei":1,"intGridCsv":[{cells}]}},
        {{"__identifier":"Things","__type":"Entities","__gridSize":16,"__cWid":2,"__cHei":1,"entityInstances":[
          {{"__identifier":"Key","px":[4,4],"__pivot":[0,0],"width":2,"height":2}}]}}]}}"#
    )
}

fn project(layout: &str, levels: &[String]) -> String {
    format!(
        r#"{{"defaultGridSize":16,"worldLayout":"{layout}","defs":{{}},"levels":[{}]}}"#,
        levels.join(",")
    )
}

fn three_levels() -> Vec<String> {
    vec![
        level("Hall", [-32, 0, 0], "1,0"),
        level("Yard", [0, 0, 0], "0,1"),
        level("Well", [16, 16, 0], "1,1"),
    ]
}

/// The walls along a row, sampled every 8 pixels from x = -32.
fn row(walls: &TileMap, y: f32) -> String {
    (-4..8)
        .map(|step| {
            if walls
                .first_overlapping(Point::new([step as f32 * 8.0 + 2.0, y]), Mask::ALL)
                .is_some()
            {
                '#'
            } else {
                '.'
            }
        })
        .collect()
}

#[test]
fn levels_are_listed_with_places_and_neighbours() {
    let files = [("a.ldtk", &project("Free", &three_levels())[..])];
    let levels = loader(&[], &files).levels("a.ldtk").unwrap();
    let listed: Vec<_> = levels
        .list()
        .iter()
        .map(|it| (&it.name[..], it.position.to_array(), &it.neighbours[..]))
        .collect();
    assert_eq!(
        listed,
        [
            ("Hall", [-32.0, 0.0], &[1][..]),
            ("Yard", [0.0, 0.0], &[0, 2]),
            ("Well", [16.0, 16.0], &[1])
        ]
    );
    assert_eq!((levels.find("Well-id"), levels.list()[2].size), (Some(2), Vec2::new(32.0, 16.0)));
    assert_eq!(levels.load(1).unwrap(), loader(&[], &files).level("Yard").load("a.ldtk").unwrap());
    assert!(levels.load(3).unwrap_err().to_string().contains("no level 3"));
}

#[test]
fn a_whole_project_has_each_level_at_its_place() {
    let all = |text: String| Loader::new().level("all").load_bytes(text, "").unwrap();
    let world = all(project("Free", &three_levels()));
    let walls = world.to_tile_map().unwrap();
    assert_eq!([row(&walls, 8.0), row(&walls, 24.0)], ["##....##....", "......####.."]);
    assert_eq!(
        (&world.rooms[2].name[..], world.rooms[2].area),
        ("Well", Area::new([1, 1], [2, 1]))
    );
    let key = &world.objects[2];
    assert_eq!(
        (key.bounds(), &key.properties["level"][..]),
        (Some(Aabb::new([20.0, 20.0], [22.0, 22.0])), "Well")
    );
    assert_eq!(load(world.to_xml().unwrap()), world);
    assert_eq!(
        row(&all(project("LinearHorizontal", &three_levels())).to_tile_map().unwrap(), 8.0),
        "....##....##"
    );
    // A free world's levels need not lie on the grid.
    for (x, expected) in [(8, "##...##....."), (11, "##....##....")] {
        let world =
            all(project("Free", &[level("a", [-32, 0, 0], "1,0"), level("b", [x, 0, 0], "1,0")]));
        let walls = world.to_tile_map().unwrap();
        let hit = walls.cast(Point::new([0.0, 8.0]), [16.0, 0.0], Mask::ALL).unwrap();
        assert_eq!((&row(&walls, 8.0)[..], hit.time), (expected, x as f32 / 16.0));
    }
}

#[test]
fn levels_at_other_depths_are_not_mixed_in() {
    let text =
        project("Free", &[level("Cellar", [0, 0, -1], "1,0"), level("Yard", [0, 0, 0], "0,1")]);
    let ground = Loader::new().level("all").load_bytes(&text, "").unwrap();
    assert!(
        ground.rooms[0].name == "Yard"
            && ground.rooms.len() == 1
            && ground.warnings()[0].contains("all:-1")
    );
    assert_eq!(
        Loader::new().level("all:-1").load_bytes(&text, "").unwrap().rooms[0].name,
        "Cellar"
    );
    assert_eq!(
        Loader::new().level("all").require_level().load_bytes(&text, "").unwrap_err().kind(),
        ErrorKind::NeedsLevel
    );
}

#[test]
fn a_tiled_world_lists_its_maps_or_has_a_pattern() {
    let folder = tempfile::tempdir().unwrap();
    for (name, gids) in [("part-0-0.tmx", [1, 0]), ("part-1-0.tmx", [0, 1])] {
        let tiles = "<tileset firstgid='1' name='a' tilewidth='16' tileheight='16'/>";
        fs::write(
            folder.path().join(name),
            tmx(&format!("{tiles}{}", layer("name='collision'", &gids))),
        )
        .unwrap();
    }
    let listed = "{\"maps\":[\n{\"fileName\":\"part-0-0.tmx\",\"x\":-32,\"y\":0},\n{\"fileName\":\"part-1-0.tmx\",\"x\":32,\"y\":0}]}";
    let pattern = r#"{"patterns":[{"regexp":"part-(\\d+)-(\\d+)\\.tmx","multiplierX":64,"multiplierY":64,"offsetX":-32}]}"#;
    let path = folder.path().join("LAND.WORLD");
    for bytes in [listed, pattern].into_iter().flat_map(as_people_save) {
        fs::write(&path, bytes).unwrap();
        let world = Dungeon::load(&path).unwrap();
        assert_eq!(
            (&row(&world.to_tile_map().unwrap(), 8.0)[..], world.format()),
            ("##........##", Some(Format::TiledWorld))
        );
        let levels = Loader::new().levels(&path).unwrap();
        assert_eq!(
            (levels.list()[1].bounds(), &levels.list()[1].neighbours[..]),
            (Aabb::new([32.0, 0.0], [96.0, 64.0]), &[0][..])
        );
    }
    for (world, words) in [
        (listed.replace("1-0", "9-9"), "part-9-9.tmx"),
        (listed.replace("part-1-0.tmx", "LAND.WORLD"), "LAND.WORLD"),
    ] {
        fs::write(&path, world).unwrap();
        assert!(Dungeon::load(&path).unwrap_err().to_string().contains(words));
    }
}

/// A dungeon whose kinds of tile are posts of random widths, numbered in a random order.
fn posts(rng: &mut impl Rng) -> Dungeon {
    let area = Area::new([rng.random_range(-3..3), 0], [rng.random_range(1..40), 3]);
    let mut dungeon = Dungeon::new(area, [16.0; 2]).unwrap();
    let mut tiles = vec![Dungeon::FLOOR, Dungeon::WALL];
    for symbol in ['a', 'b', 'c'] {
        let post = Aabb::new([0.0, 0.0], [rng.random_range(1..8) as f32, 9.0]);
        tiles.push(dungeon.define(TileDef::new(symbol, Form::Shapes(vec![post.into()]))).unwrap());
    }
    area.cells().for_each(|cell| dungeon.set(cell, tiles[rng.random_range(0..5)]).unwrap());
    dungeon
}

#[test]
fn a_map_is_what_the_dungeons_that_remain_would_make() {
    let mut rng = seeded(90);
    let (mut map, mut placements) = (TileMap::new([16.0; 2]).unwrap(), Placements::new());
    let mut present: Vec<(PlacementId, Dungeon, [i32; 2])> = Vec::new();
    let mut saved = (map.clone(), placements.clone(), present.clone());
    for step in 0..200 {
        if step % 17 == 0 {
            saved = (map.clone(), placements.clone(), present.clone());
        } else if step % 23 == 0 {
            (map, placements, present) = saved.clone();
        } else if present.len() > rng.random_range(0..6) {
            let (id, ..) = present.remove(rng.random_range(0..present.len()));
            assert!(placements.remove(&mut map, id) && !placements.remove(&mut map, id));
        } else {
            let (dungeon, [x, y]) =
                (posts(&mut rng), [rng.random_range(-20..5), rng.random_range(-2..2)]);
            present.push((
                placements.add(&mut map, &dungeon, [x as f32 * 16.0, y as f32 * 16.0]).unwrap(),
                dungeon,
                [x, y],
            ));
        }
        let alone: Vec<TileMap> = present.iter().map(|it| it.1.to_tile_map().unwrap()).collect();
        for cell in Area::new([-25, -3], [75, 9]).cells() {
            let top = present.iter().zip(&alone).rev().find_map(|((_, dungeon, [x, y]), walls)| {
                let own = [cell.x - x, cell.y - y];
                dungeon.area().contains(own).then(|| walls.cell_shapes(own))
            });
            let sizes = |shapes: &[kasuri::Shape]| {
                Vec::from_iter(shapes.iter().map(|it| it.bounds().size()))
            };
            assert_eq!(
                sizes(&map.cell_shapes(cell)),
                sizes(&top.unwrap_or_default()),
                "{step} {cell:?}"
            );
        }
    }
}

#[test]
fn equal_kinds_of_tile_get_one_number() {
    let dungeon = posts(&mut seeded(91));
    let (mut map, mut placements) = (dungeon.to_tile_map().unwrap(), Placements::upon(&dungeon));
    placements.add(&mut map, &dungeon, [0.0, 160.0]).unwrap();
    assert!(
        dungeon.area().cells().all(
            |cell| usize::from(map.get([cell.x, cell.y + 10]).number()) < dungeon.tiles().len()
        )
    );
    assert!(placements.add(&mut map, &dungeon, [f32::NAN, 0.0]).is_err());
}

#[test]
fn a_space_gets_a_dungeons_walls_and_triggers() {
    let mut dungeon = load("#..");
    dungeon.objects.push(Object::new(
        Role::Wall(Tile::WALL),
        "post",
        Circle::new([24.0, 8.0], 2.0),
    ));
    dungeon.objects.push(Object::new(Role::Trigger, "exit", Aabb::new([32.0, 0.0], [48.0, 16.0])));
    let entered = |space: &mut Space, x: f32| {
        let hero =
            space.insert(Body::actor(Circle::new([0.0, 0.0], 1.0)).position([x, 8.0])).unwrap();
        let mut events = SpaceEvents::default();
        space.step(&mut events);
        let users: Vec<u64> =
            events.began.iter().filter_map(|pair| Some(pair.other(hero)?.1)).collect();
        space.remove(hero);
        users
    };
    assert_eq!(entered(&mut dungeon.to_space().unwrap(), 40.0), [1]);
    let (mut space, mut placements) =
        (Space::new(TileMap::new([16.0; 2]).unwrap()), Placements::new());
    let id = placements.add_to_space(&mut space, &dungeon, [-32.0, 0.0]).unwrap();
    let is_post = |space: &Space| {
        space.walls().first_overlapping(Point::new([-8.0, 8.0]), Mask::ALL).is_some()
    };
    assert!(
        is_post(&space) && entered(&mut space, 8.0) == [1] && placements.sensors(id).len() == 1
    );
    assert!(placements.remove_from_space(&mut space, id));
    assert!(
        !is_post(&space)
            && entered(&mut space, 8.0).is_empty()
            && !row(space.walls(), 8.0).contains('#')
    );
}

#[test]
fn a_reader_is_asked_for_all_missing_levels_in_one_try() {
    let maps = ["a", "b", "c"].map(|name| format!(r#"{{"fileName":"{name}.tmx","x":0,"y":0}}"#));
    let (world, asked) = (
        format!(r#"{{"type":"world","maps":[{}]}}"#, maps.join(",")),
        std::sync::Mutex::new(Vec::new()),
    );
    let read = |path: &std::path::Path| {
        asked.lock().unwrap().push(path.display().to_string());
        Err(std::io::ErrorKind::NotFound.into())
    };
    let error = Loader::new().reader(read).load_bytes(world, "all.world").unwrap_err();
    assert!(error.to_string().contains("a.tmx"), "{error}");
    assert_eq!(*asked.lock().unwrap(), ["a.tmx", "b.tmx", "c.tmx"]);
}

#[test]
fn an_infinite_map_has_neighbours_at_its_negative_cells() {
    let map = r#"<map orientation="orthogonal" infinite="1" width="9" height="9" tilewidth="16" tileheight="16"><layer name="a">
        <data encoding="csv"><chunk x="-4" y="0" width="2" height="1">0,0</chunk></data></layer></map>"#;
    let world = r#"{"type":"world","maps":[{"fileName":"a.tmx","x":0,"y":0,"width":32,"height":16},
        {"fileName":"lost.tmx","x":-80,"y":0,"width":16,"height":16}]}"#;
    let loader = Loader::new().reader(|path| match path.to_str() {
        Some("a.tmx") => Ok(map.into()),
        Some("all.world") => Ok(world.into()),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    });
    let first = loader.levels("all.world").unwrap().list()[0].clone();
    assert_eq!(
        (first.position, first.bounds()),
        (Vec2::ZERO, Aabb::new([-64.0, 0.0], [-32.0, 16.0]))
    );
    assert_eq!(first.neighbours, [1]);
}

#[test]
fn a_placement_that_fails_defines_no_tiles() {
    let dungeon = Dungeon::from_bytes(
        r#"<dungeon version="1"><tile symbol="a" form="full" blocks="1"/><tile symbol="b" form="full" blocks="2"/>
        <grid><row>ab</row></grid></dungeon>"#,
    );
    let (dungeon, mut placements) = (dungeon.unwrap(), Placements::new());
    for free in [1, 2] {
        let mut map = TileMap::new([16.0; 2]).unwrap();
        (2..65_536 - free).for_each(|_| _ = map.define(kasuri::tiles::TileKind::floor()).unwrap());
        let is_added = placements.add(&mut map, &dungeon, [0.0; 2]).is_ok();
        assert_eq!([is_added, map.kind_of(Tile::from_number(u16::MAX)).is_some()], [free == 2; 2]);
    }
}
