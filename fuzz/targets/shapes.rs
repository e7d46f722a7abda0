//! Fuzzes the pair queries and scans with arbitrary shapes. All of them must agree on hit or miss.
#![no_main]

use arbitrary::Result;
use kasuri::bullets::{Scanned, Swept, scan};
use kasuri::{Pose, Vec2, cast, contact, distance, inspect, overlaps};
use kasuri_fuzz::input::FuzzInput;

fn is_unit(normal: Vec2) -> bool {
    (normal.length() - 1.0).abs() < 1e-5
}

fn run(input: &mut FuzzInput<'_>) -> Result<()> {
    let (a, b, motion) = (input.shape()?, input.shape()?, input.point()?);
    let (hit, gap, penetration) = (overlaps(&a, &b), distance(&a, &b), contact(&a, &b));
    let impact = cast(&a, motion, &b, Vec2::ZERO);
    let mut scanned = Scanned::default();
    scan(&a, input.size()?, &[&b], &mut scanned);
    let case =
        || format!("{a:?} by {motion:?} and {b:?}: {gap:?} {penetration:?} {impact:?} {scanned:?}");

    let results =
        || format!("{:?}", (distance(&a, &b), contact(&a, &b), cast(&a, motion, &b, Vec2::ZERO)));
    assert_eq!(inspect::at_simd_level(input.one_of(&inspect::simd_levels())?, results), results());

    let hit_results =
        [overlaps(&b, &a), gap.distance == 0.0, penetration.is_some(), scanned.hits.len() == 1];
    assert!(hit_results == [hit; 4] && gap.distance >= 0.0, "{}", case());
    assert!(
        penetration.is_none_or(|contact| contact.depth >= 0.0 && is_unit(contact.normal)),
        "{}",
        case()
    );
    let is_valid =
        |impact: kasuri::Impact| (0.0..=1.0).contains(&impact.time) && is_unit(impact.normal);
    assert!(impact.is_none_or(is_valid), "{}", case());
    if motion.x.is_finite() && motion.y.is_finite() {
        assert_eq!(impact.is_some_and(|impact| impact.time == 0.0), hit, "{}", case());
    }

    // A sweep must hit any shape that it overlaps at its start or at its end.
    let [from, to] = [input.point()?, input.point()?];
    let ends = [from, to].map(|at| a.placed(Pose::at(at)));
    scan(&b, 0.0, &[Swept::new(&a, from, to)], &mut scanned);
    if ends.iter().all(|end| end.validate().is_ok()) && ends.iter().any(|end| overlaps(end, &b)) {
        assert_eq!(scanned.hits.len(), 1, "{a:?} from {from:?} to {to:?} and {b:?}");
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _end_of_bytes = run(&mut FuzzInput::new(bytes));
});
