//! Questions about two shapes of any numbers, and scans. They must all agree on hit or miss.
#![no_main]

use arbitrary::Result;
use kasuri::bullets::{Scanned, Swept, scan};
use kasuri::{Pose, Vec2, cast, contact, distance, inspect, overlaps};
use kasuri_fuzz::draw::Draw;

fn is_unit(normal: Vec2) -> bool {
    (normal.length() - 1.0).abs() < 1e-5
}

fn run(draw: &mut Draw<'_>) -> Result<()> {
    let (a, b, motion) = (draw.shape()?, draw.shape()?, draw.point()?);
    let (hit, gap, touch) = (overlaps(&a, &b), distance(&a, &b), contact(&a, &b));
    let impact = cast(&a, motion, &b, Vec2::ZERO);
    let mut scanned = Scanned::default();
    scan(&a, draw.size()?, &[&b], &mut scanned);
    let case =
        || format!("{a:?} by {motion:?} and {b:?}: {gap:?} {touch:?} {impact:?} {scanned:?}");

    let measures =
        || format!("{:?}", (distance(&a, &b), contact(&a, &b), cast(&a, motion, &b, Vec2::ZERO)));
    assert_eq!(inspect::at_simd_level(draw.one_of(&inspect::simd_levels())?, measures), measures());

    let verdicts =
        [overlaps(&b, &a), gap.distance == 0.0, touch.is_some(), scanned.hits.len() == 1];
    assert!(verdicts == [hit; 4] && gap.distance >= 0.0, "{}", case());
    assert!(touch.is_none_or(|own| own.depth >= 0.0 && is_unit(own.normal)), "{}", case());
    let is_sound = |own: kasuri::Impact| (0.0..=1.0).contains(&own.time) && is_unit(own.normal);
    assert!(impact.is_none_or(is_sound), "{}", case());
    if motion.x.is_finite() && motion.y.is_finite() {
        assert_eq!(impact.is_some_and(|own| own.time == 0.0), hit, "{}", case());
    }

    // A sweep meets whatever it starts or ends on.
    let [from, to] = [draw.point()?, draw.point()?];
    let ends = [from, to].map(|at| a.placed(Pose::at(at)));
    scan(&b, 0.0, &[Swept::new(&a, from, to)], &mut scanned);
    if ends.iter().all(|end| end.validate().is_ok()) && ends.iter().any(|end| overlaps(end, &b)) {
        assert_eq!(scanned.hits.len(), 1, "{a:?} from {from:?} to {to:?} and {b:?}");
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _end_of_bytes = run(&mut Draw::new(bytes));
});
