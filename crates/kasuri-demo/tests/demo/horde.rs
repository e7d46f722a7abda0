//! Tests of the horde scene, played headless.

use crate::{assert_in_order, hash, play};

/// Returns the number that follows each occurrence of `prefix`.
fn numbers_after(events: &str, prefix: &str) -> Vec<usize> {
    let number = |rest: &str| rest.split(' ').next().unwrap().parse().unwrap();
    events.split(prefix).skip(1).map(number).collect()
}

#[test]
fn plus_and_minus_change_the_count_and_the_dungeon_has_room_for_it() {
    let inputs = [["1 0 0", "1 0 0 plus"].repeat(4), vec!["1 0 0 minus"]].concat();
    let events = play("horde", &inputs, &[]);
    let counts = [3000, 10_000, 30_000, 100_000, 30_000];
    assert_eq!(numbers_after(&events.replacen(": scene", "", 1), ": "), counts);
    // Four enemies fill a cell.
    for (count, cells) in counts.into_iter().zip(numbers_after(&events, "stand on ")) {
        assert!(4 * cells > 3 * count, "{events}");
    }
}

#[test]
fn shots_aim_themselves_and_the_horde_overwhelms_a_hero_who_stands_still() {
    let events = play("horde", &["2000 0 0", "1 0 0 space", "1 0 0 r"], &[]);
    assert_in_order(
        &events,
        &["100 slain, and the horde has 3000", "the hero falls", "scene horde", "3000 enemies"],
    );
    assert!(!events.contains("blast"), "{events}");
}

#[test]
fn a_blast_clears_the_ground_and_must_recharge() {
    let events = play("horde", &["1 0 0 space", "599 0 0", "91 0 0 space"], &[]);
    assert_in_order(&events, &["frame 0: a blast", "frame 600: a blast", "frame 690: a blast"]);
    let counts = numbers_after(&events, "throws back ");
    assert!(matches!(counts[..], [0, first, second] if first >= 100 && second > 0), "{events}");
}

#[test]
fn the_crowd_holds_the_hero_only_after_the_switch() {
    let [parting, held] =
        ["1 0 0", "1 0 0 z"].map(|switch| play("horde", &["700 0 0", switch, "30 0 0 left"], &[]));
    assert_in_order(&held, &["can hold the hero", "stuck in the crowd"]);
    assert!(!parting.contains("stuck") && !parting.contains("falls"), "{parting}");
}

#[test]
fn the_hash_depends_on_the_path_of_the_hero_and_not_on_the_zoom() {
    let [near, far, elsewhere] =
        ["40 0 0 left", "40 0 0 left c", "40 0 0 up"].map(|input| play("horde", &[input], &[]));
    assert_eq!(near, far);
    assert_ne!(hash(&near), hash(&elsewhere));
}
