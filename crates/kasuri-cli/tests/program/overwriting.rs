//! Which existing files each command replaces.

use std::fs;

use crate::folder::Folder;
use crate::{as_people_save_it, in_repository};

/// Each of these commands lacks only its output.
const NEEDING_FORCE: [&str; 3] = [
    "map generate --seed 1 --size 30x20 -o",
    "map convert samples/crypt.xml",
    "map unseal samples/crypt.kseal --key-file samples/crypt.key -o",
];
const SEALING: &str = "map seal samples/crypt.xml --key-file samples/crypt.key -o";
const DRAWING: [&str; 3] = [
    "map render samples/crypt.xml -o",
    "pairs samples/crypt.xml --svg",
    "pairs samples/two-circles.json --svg",
];

const TILESET: &str = "<tileset name='art' tilewidth='16' tileheight='16'/>";

fn sample(name: &str) -> Vec<u8> {
    fs::read(in_repository("samples").join(name)).unwrap()
}

#[track_caller]
fn assert_kept(command: &str, name: &str, contents: &[u8], message: &str) {
    let folder = Folder::new();
    folder.write(name, contents);
    folder.refuses(&format!("{command} @{name}"), 1, message);
    assert_eq!((folder.files(), folder.read(name)), (vec![name.into()], contents.into()));
}

#[test]
fn a_map_replaces_a_file_only_with_force() {
    let files = [
        ("art.tmx", sample("garden.tmx")),
        ("own.xml", sample("crypt.xml")),
        ("art.tsx", TILESET.into()),
        ("empty", Vec::new()),
    ];
    for command in NEEDING_FORCE {
        for (name, contents) in &files {
            assert_kept(command, name, contents, "it already exists; give --force");
            let folder = Folder::new();
            folder.write(name, contents);
            folder.output(&format!("{command} @{name} --force"));
            folder.output(&format!("{command} @new-{name}"));
            assert_eq!(folder.read(name), folder.read(&format!("new-{name}")));
        }
    }
}

#[test]
fn force_replaces_neither_a_key_nor_the_input() {
    for command in NEEDING_FORCE {
        let command = format!("map {}", command["map ".len()..].replacen(' ', " --force ", 1));
        assert_kept(&command, "game.xml", &sample("crypt.key"), "overwrite the key");
    }
    assert_kept("map convert --force @a.xml", "a.xml", &sample("crypt.xml"), "overwrite the map");
}

#[test]
fn sealing_replaces_only_a_sealed_map_whatever_its_name() {
    for contents in [sample("crypt.xml"), TILESET.into(), b"<svg/>".into(), vec![0x89, 0xff, 0]] {
        assert_kept(SEALING, "a.kseal", &contents, "is not a sealed map");
    }
    let folder = Folder::new();
    for contents in [sample("crypt.kseal"), Vec::new()] {
        folder.write("a.dat", &contents);
        folder.output(&format!("{SEALING} @a.dat"));
        assert!(folder.read("a.dat") != contents && folder.read("a.dat").starts_with(b"\x89KSEAL"));
    }
}

#[test]
fn a_picture_replaces_only_svg_whatever_its_name() {
    let others =
        [TILESET, "<html><svg/></html>", "See <svg/>", "<!-- <svg> --><a/>", "<svgs/>", "\n"];
    let svg = "<?xml version='1.0'?>\n<!-- old -->\n<!DOCTYPE svg>\n<svg>\n</svg>\n";
    let folder = Folder::new();
    for command in DRAWING {
        for contents in others.map(Vec::from).into_iter().chain([sample("crypt.kseal")]) {
            assert_kept(command, "a.svg", &contents, "is not an SVG picture");
        }
        for contents in as_people_save_it(svg).into_iter().chain([Vec::new()]) {
            folder.write("picture", contents);
            folder.output(&format!("{command} @picture"));
            assert!(folder.read("picture").starts_with(b"<svg xmlns"));
        }
        folder.output(&format!("{command} @picture"));
    }
}

#[test]
fn an_output_is_refused_before_the_input_is_read_or_generated() {
    for command in [
        "map generate --seed 1 --size 99999x99999 -o",
        "map convert missing",
        "map render missing -o",
        "map seal missing --key-file missing -o",
        "map unseal missing --key-file missing -o",
        "pairs missing --svg",
    ] {
        assert_kept(command, "notes", b"notes", "notes: it already exists");
    }
}

#[test]
#[cfg(unix)]
fn a_link_is_judged_by_the_file_that_it_leads_to() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("map", &folder.words("@link")[0]).unwrap();
    folder.output("map convert samples/crypt.xml @link");
    let map = folder.read("map");
    for command in NEEDING_FORCE.into_iter().chain(DRAWING).chain([SEALING]) {
        folder.refuses(&format!("{command} @link"), 1, "link: it already exists");
    }
    assert_eq!(folder.read("map"), map);
}
