//! Graze and repeat rules.

use std::collections::BTreeMap;

use kasuri::Circle;
use kasuri::bullets::{Ledger, Repeat, Scanned, Tally, scan, structs};
use rand::Rng;

use crate::random::seeded;

const VERSION_1_JSON: &str = include_str!("../stored/ledger-1.json");

#[test]
fn each_rule_counts_its_own_frames() {
    let counted = |rule: Repeat, frames: &[u32]| {
        let mut tally = Tally::default();
        let counted: Vec<u32> =
            frames.iter().copied().filter(|&frame| rule.counts(&mut tally, frame)).collect();
        assert_eq!(tally.count() as usize, counted.len());
        counted
    };
    let frames = [0, 0, 1, 2, 3, 4, 9, 10, 12];
    assert_eq!(counted(Repeat::ONCE, &frames), [0]);
    assert_eq!(counted(Repeat::every(1), &frames), frames[1..]);
    assert_eq!(counted(Repeat::every(3), &frames), [0, 3, 9, 12]);
    assert_eq!(counted(Repeat::every(3).at_most(2), &frames), [0, 3]);
    assert_eq!(counted(Repeat::every(0).at_most(0), &frames), [0; 0]);
    assert_eq!(counted(Repeat::every(3), &[u32::MAX - 1, u32::MAX, 0, 1]), [u32::MAX - 1, 1]);
}

#[test]
fn two_players_graze_each_bullet_once_through_swap_remove() {
    let players = [-10.0, 10.0].map(|y| Circle::new([50.0, y], 2.0));
    let (mut bullets, mut scanned, mut scores) = (Vec::new(), Scanned::default(), [0; 2]);
    for frame in 0..200 {
        if frame < 60 {
            bullets.push((0.0, 1.0 + (frame % 7) as f32, [Tally::default(); 2]));
        }
        for (player, &target) in players.iter().enumerate() {
            scan(
                target,
                20.0,
                structs(&bullets, |bullet| Circle::new([bullet.0, 0.0], 1.0)),
                &mut scanned,
            );
            for &index in &scanned.grazes {
                scores[player] +=
                    u32::from(Repeat::ONCE.counts(&mut bullets[index].2[player], frame));
            }
        }
        bullets.iter_mut().for_each(|bullet| bullet.0 += bullet.1);
        while let Some(gone) = bullets.iter().position(|bullet| bullet.0 > 80.0) {
            bullets.swap_remove(gone);
        }
    }
    assert_eq!(scores, [60; 2]);
}

#[test]
fn a_ledger_equals_a_plain_map_of_tallies_through_rollbacks() {
    let (mut rng, rule) = (seeded(110), Repeat::every(40).at_most(3));
    let (mut ledger, mut model) = (Ledger::new(rule), BTreeMap::<(u8, u8), Tally>::new());
    let mut saved = (ledger.clone(), model.clone());
    for frame in 0..20_000 {
        let (bullet, target) = (rng.random_range(0..12), rng.random_range(0..8));
        match rng.random_range(0..100) {
            0..6 => {
                ledger.forget(bullet);
                model.retain(|key, _| key.0 != bullet);
            }
            6 => {
                match frame % 2 {
                    0 => ledger.retain(|_, other| other != target),
                    _ => ledger.forget_target(target),
                }
                model.retain(|key, _| key.1 != target);
            }
            7 => saved = (ledger.clone(), model.clone()),
            8 => {
                ledger.clone_from(&saved.0);
                model.clone_from(&saved.1);
            }
            9 => ledger = postcard::from_bytes(&postcard::to_allocvec(&ledger).unwrap()).unwrap(),
            _ => {
                let wanted = rule.counts(model.entry((bullet, target)).or_default(), frame);
                assert_eq!(ledger.counts(bullet, target, frame), wanted);
            }
        }
        let tally = model.get(&(bullet, target)).copied().unwrap_or_default();
        assert_eq!((ledger.len(), ledger.tally(bullet, target)), (model.len(), tally));
    }
}

#[test]
fn a_ledger_stored_in_version_1_opens_whole() {
    let mut ledger: Ledger<u64, u8> = serde_json::from_str(VERSION_1_JSON).unwrap();
    assert_eq!(serde_json::to_string(&ledger).unwrap(), VERSION_1_JSON.trim_end());
    assert_eq!(
        [(7, 1, 109), (7, 1, 110), (9, 1, 999)]
            .map(|(bullet, target, frame)| ledger.counts(bullet, target, frame)),
        [false, true, false]
    );

    let error =
        |text: String| serde_json::from_str::<Ledger<u64, u8>>(&text).unwrap_err().to_string();
    assert!(
        error(VERSION_1_JSON.replace("\"version\":1", "\"version\":2"))
            .contains("stored in version 2")
    );
    assert!(error(VERSION_1_JSON.replace("[9,", "[7,")).contains("tally 1 repeats an earlier one"));
}
