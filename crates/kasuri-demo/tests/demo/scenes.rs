//! Tests of each scene, played headless.

use kasuri_maps::{Dungeon, Key};

use crate::{assert_in_order, demo, hash, in_repository, play, run};

#[test]
fn the_lab_circles_touch_and_one_unit_separates_them() {
    let events = play(
        "lab",
        &[
            "1 0 0",
            "1 0 0 left",
            "1 0 0 right",
            "1 580 380 click",
            "1 700 380 click",
            "30 0 0 plus",
        ],
        &[],
    );
    assert_in_order(
        &events,
        &[
            "frame 0: HIT!!: circle and circle",
            "frame 1: not HIT",
            "frame 2: HIT!!",
            "picks up B",
            "not HIT",
        ],
    );

    let next_kind = ["1 0 0 space e", "1 0 0"].repeat(11);
    let every_pair = [&next_kind[..], &["1 0 0 c", "1 0 0 space", "1 0 0 c"]].concat().repeat(11);
    assert_in_order(&play("lab", &every_pair, &[]), &["and box", "and star", "and beam"]);
}

#[test]
fn a_player_who_stands_still_grazes_and_loses_every_life() {
    let events = play("danmaku", &["1500 0 0", "1 0 0 x", "1 0 0 r", "1 0 0 x"], &[]);
    assert_in_order(
        &events,
        &[
            "grazes, 1 in all",
            "has 2 lives",
            "has 1 lives",
            "has 0 lives",
            "scene danmaku",
            "2 are left",
        ],
    );
    assert_eq!(events.matches("a bomb").count(), 1);
}

#[test]
fn the_storm_has_100_000_bullets_and_shots_beat_the_boss() {
    assert_in_order(&play("danmaku", &["1 0 0 c", "120 0 0"], &[]), &["100000 bullets are flying"]);
    // Toggling the storm makes the player invulnerable for a while.
    let shielded = ["1 0 0 z c", "1 0 0 z", "1 0 0 z c", "140 0 0 z"].repeat(50);
    assert_in_order(
        &play("danmaku", &shielded, &[]),
        &["angrier", "angrier", "the boss is beaten"],
    );
}

#[test]
fn the_hero_stops_at_a_wall_and_continues_when_it_is_broken() {
    let events = play("dungeon", &["40 0 0 right", "1 0 0 x", "40 0 0 right"], &[]);
    assert_in_order(
        &events,
        &["stops at a wall, at (154, 152)", "breaks a wall", "stops at a wall, at (170, 152)"],
    );
}

#[test]
fn enemies_chase_a_visible_hero_and_are_killed_by_sword_and_arrows() {
    let folder = tempfile::tempdir().unwrap();
    let with_rows = |name: &str, row: &str| {
        let spawns = "<spawn name='start' cell='0 0'/><spawn cell='8 0'/>";
        let path = folder.path().join(name);
        std::fs::write(
            &path,
            format!("<dungeon version='1'><grid><row>{row}</row></grid>{spawns}</dungeon>"),
        )
        .unwrap();
        path.to_str().unwrap().to_owned()
    };
    let (open, blocked) = (with_rows("open", "........."), with_rows("shut", ".....#..."));
    assert_in_order(
        &play("dungeon", &["36 0 0 right", "900 0 0"], &[&open]),
        &["sees the hero", "has 4 hearts", "has 0 hearts"],
    );
    assert!(!play("dungeon", &["36 0 0 right", "900 0 0 z space"], &[&blocked]).contains("enemy"));
    for weapon in ["900 0 0 z", "900 0 0 space"] {
        assert_in_order(
            &play("dungeon", &["36 0 0 right", weapon], &[&open]),
            &["an enemy is slain"],
        );
    }
}

#[test]
fn an_enemy_walks_around_a_wall_to_a_hero_that_it_cannot_see() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let rows = "<row>......</row><row>.#####</row><row>......</row>";
    let spawns = "<spawn name='start' cell='0 0'/><spawn cell='5 0'/>";
    std::fs::write(&file, format!("<dungeon version='1'><grid>{rows}</grid>{spawns}</dungeon>"))
        .unwrap();
    // One arrow provokes the enemy, and the hero hides behind the wall.
    let inputs = ["1 0 0 right z", "2 0 0 left", "25 0 0 down", "25 0 0 right", "300 0 0"];
    assert_in_order(&play("dungeon", &inputs, &[file.path().to_str().unwrap()]), &["has 4 hearts"]);
}

#[test]
fn map_enemies_spawn_next_to_the_hero_and_far_from_the_origin() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // In the first case, hero and enemy share a chunk. In the second, the enemy's chunk wakes after
    // the origin has shifted.
    for (start, enemy) in [(0, 3), (320, 356)] {
        let (row, spawns) = (
            ".".repeat(enemy - start + 1),
            format!("<spawn cell='{start} 0'/><spawn cell='{enemy} 0'/>"),
        );
        std::fs::write(
            &file,
            format!(
                "<dungeon version='1'><grid x='{start}'><row>{row}</row></grid>{spawns}</dungeon>"
            ),
        )
        .unwrap();
        let events = play("dungeon", &["900 0 0 right space"], &[file.path().to_str().unwrap()]);
        assert_eq!(events.matches("slain").count(), 1, "{events}");
    }
}

#[test]
fn the_origin_shifts_when_the_hero_walks_far() {
    let (folder, mut map) =
        (tempfile::tempdir().unwrap(), Dungeon::from_bytes(".".repeat(300)).unwrap());
    let spawn = |name: &str| {
        kasuri_maps::Object::new(kasuri_maps::Role::Spawn, name, kasuri::Point::new([8.0, 8.0]))
    };
    map.objects = vec![spawn("start"), spawn("too near to the hero to appear")];
    map.save(folder.path().join("long.xml")).unwrap();
    // The row ends at 4800, and the origin has moved to 4096.
    let events =
        play("dungeon", &["2800 0 0 right z"], &[folder.path().join("long.xml").to_str().unwrap()]);
    assert_in_order(&events, &["stops at a wall, at (698, 8)"]);
}

#[test]
fn sealed_and_tiled_maps_are_playable() {
    let folder = tempfile::tempdir().unwrap();
    let [sealed, key_file] =
        ["crypt.kseal", "key"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let key = Key::generate().unwrap();
    key.save_new(&key_file).unwrap();
    Dungeon::load(in_repository("samples/crypt.xml")).unwrap().save_sealed(&sealed, &key).unwrap();
    let events = play("dungeon", &["60 0 0 left"], &["samples/crypt.xml"]);
    assert_in_order(&events, &["stops at a wall, at (22, 72)"]);
    assert_eq!(play("dungeon", &["60 0 0 left"], &[&sealed, "--key-file", &key_file]), events);
    assert_in_order(
        &play("dungeon", &["5 0 0 down"], &["samples/garden.tmx", "--walls", "class:hedge"]),
        &["at (72, 122)"],
    );

    let (status, _, errors) = run(&mut demo(&[&sealed, "--headless", "--frames", "1"]));
    assert!(status == 1 && errors.ends_with("give --key-file KEY\n"), "{errors}");
}

#[test]
fn the_platformer_can_be_won_and_its_crusher_crushes() {
    let inputs = "212 right; 256; 32 right; 210; 36 left; 1 left space; 32 left; 30; 12 left; 85; 8 left; 70; \
        1 left space; 75 left; 1 left space; 59 left; 1 space; 60; 1 down; 50; 1 down; 40";
    let line = |input: &str| {
        input
            .split_once(' ')
            .map_or(format!("{input} 0 0"), |(frames, keys)| format!("{frames} 0 0 {keys}"))
    };
    let lines: Vec<String> = inputs.split("; ").map(line).collect();
    let events = play("platformer", &lines.iter().map(String::as_str).collect::<Vec<_>>(), &[]);
    assert_in_order(
        &events,
        &["3 are left", "a crate", "the lift", "the ferry", "drops", "0 are left", "drops"],
    );
    assert!(!events.contains("crushed"));
    assert_in_order(
        &play("platformer", &["131 0 0 right", "90 0 0"], &[]),
        &["the hero is crushed"],
    );
}

#[test]
fn both_broad_phases_find_the_same_pairs() {
    let [by_world, by_quadtree] =
        ["1 0 0", "1 0 0 space"].map(|first| play("swarm", &[first, "30 0 0", "10 0 0 plus"], &[]));
    assert_in_order(
        &by_world,
        &["1000 shapes in the world make 162 pairs", "5000 shapes in the world"],
    );
    assert_in_order(
        &by_quadtree,
        &["1000 shapes in the quadtree make 162 pairs", "5000 shapes in the quadtree"],
    );
    assert_eq!(hash(&by_world), hash(&by_quadtree));
    assert_in_order(&play("swarm", &["1 0 0 plus", "1 0 0"].repeat(4), &[]), &["100000 shapes"]);
}
