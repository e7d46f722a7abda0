//! The `pairs` suite: from this frame's positions to the list of touching pairs.

mod awkward;
mod bodies;
mod ours;
pub mod scene;
mod usage;

use std::time::Instant;

use awkward::Awkward;
use scene::{Kind, Scene};
use usage::Usage;

use crate::Options;
use crate::indexes::{
    Box2dTree, Box2dUpdate, BroccoliTree, ClassicQuadtree, HashedGrid, Index, ParryBvh, ParryUpdate,
};
use crate::race::{Entrant, Finish, Rounds, race};
use crate::report::Report;

const COUNTS: [usize; 3] = [1_000, 10_000, 100_000];
const LARGEST: usize = 1_000_000;

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    for kind in Kind::ALL {
        let mut winners = Vec::new();
        for count in COUNTS.into_iter().chain((kind == Kind::Uniform).then_some(LARGEST)) {
            let case = format!("{kind:?}/{count}").to_lowercase();
            if !options.wants(&case) {
                continue;
            }
            // The largest cases only have time for the uses that did well at the size before.
            let earlier = if count > COUNTS[1] { &winners[..] } else { &[] };
            winners = measure(options, &case, Scene::new(kind, count), earlier)?;
            report.case(&case, &winners, 1)?;
        }
    }
    Ok(())
}

/// The `awkward` suite: the same frames in other scenes, and then the slowest frames of `churn`.
pub fn run_awkward(options: &Options, report: &mut Report) -> Result<(), String> {
    for (awkward, count) in Awkward::ALL {
        let case = format!("{awkward:?}/{count}").to_lowercase();
        if options.wants(&case) {
            report.case(
                &case,
                &measure(options, &case, Scene::new(Kind::Awkward(awkward), count), &[])?,
                1,
            )?;
        }
    }
    for count in [10_000, 100_000] {
        let case = format!("spikes/{count}");
        if options.wants(&case) {
            report.case(&case, &spikes(Scene::new(Kind::Churn, count)), 1)?;
        }
    }
    Ok(())
}

fn measure(
    options: &Options,
    case: &str,
    mut scene: Scene,
    earlier: &[Finish],
) -> Result<Vec<Finish>, String> {
    let mut field = Field { scene: &scene, earlier, entrants: Vec::new() };
    for (contender, threads) in [("kasuri", false), ("kasuri-threads", true)] {
        for (usage, batched) in [("set_position", false), ("set_positions", true)] {
            field.entrants.push(Entrant::new(
                contender,
                usage,
                ours::frame(&scene, batched, threads),
            ));
        }
    }
    if !options.alone {
        field.enter_rivals();
    }
    let most_trials = if matches!(scene.kind, Kind::Awkward(_)) { 4 } else { 20 };
    let trial = (800_000 / scene.len()).clamp(2, most_trials) as u32;
    race(field.entrants, &mut scene, Scene::advance, Rounds { trial, measured: options.frames })
        .map_err(|message| format!("{case}: {message}"))
}

/// The median of a thousand frames, and the one that only a hundredth are slower than.
fn spikes(mut scene: Scene) -> [Finish; 2] {
    let (mut frame, mut results) = (ours::frame(&scene, true, false), 0);
    let mut times = [(); 1000].map(|()| {
        scene.advance();
        let start = Instant::now();
        results = frame(&scene);
        start.elapsed()
    });
    times.sort();
    [("kasuri", 500), ("kasuri-99th", 990)].map(|(contender, rank)| Finish {
        contender,
        usage: "set_positions".into(),
        good_usages: Vec::new(),
        median: times[rank],
        results,
        timed_out: false,
    })
}

struct Field<'a> {
    scene: &'a Scene,
    earlier: &'a [Finish],
    entrants: Vec<Entrant<Scene>>,
}

impl Field<'_> {
    fn enter_rivals(&mut self) {
        let (whole, keeping): (&[Usage], &[Usage]) = match self.scene.kind {
            Kind::Layers => (&[Usage::IndexEnemies, Usage::IndexBullets], &[]),
            Kind::Resting => (
                &[Usage::AllPairs, Usage::TwoIndexes],
                &[Usage::KeepCandidates(0.0), Usage::KeepCandidates(2.0)],
            ),
            _ => (&[Usage::AllPairs], &[Usage::KeepCandidates(3.0), Usage::KeepCandidates(6.0)]),
        };
        for keep_order in [false, true] {
            self.enter("broccoli", format!("keep_order: {keep_order}"), whole, || {
                BroccoliTree::new(keep_order)
            });
        }
        for (update, usages) in [
            (ParryUpdate::Refit, whole),
            (ParryUpdate::RefitAndOptimize, whole),
            (ParryUpdate::Rebuild, whole),
            (ParryUpdate::RefitPartly, keeping),
            (ParryUpdate::DetectChanges, keeping),
        ] {
            self.enter("parry2d", format!("{update:?}"), usages, || ParryBvh::new(update));
        }
        for (update, usages) in [
            (Box2dUpdate::EnlargeAndRebuild, whole),
            (Box2dUpdate::EnlargeAndRebuild, keeping),
            (Box2dUpdate::Move, keeping),
        ] {
            // On one spot, its tree gets so deep that it aborts.
            if self.scene.kind != Kind::Awkward(Awkward::Spot) {
                self.enter("box2d", format!("{update:?}"), usages, || Box2dTree::new(update));
            }
        }
        if let Kind::Awkward(_) = self.scene.kind {
            return;
        }
        // The baselines stand for what games write by hand, which starts afresh each frame.
        let afresh = if self.scene.kind == Kind::Resting { &[Usage::AllPairs] } else { whole };
        for widths in [1.0, 2.0, 4.0, 8.0] {
            self.enter("baseline-grid", format!("cells of {widths} widths"), afresh, || {
                HashedGrid::new(widths)
            });
        }
        self.enter("baseline-quadtree", "classic".into(), afresh, ClassicQuadtree::default);
    }

    fn enter<I: Index + 'static>(
        &mut self,
        contender: &'static str,
        setting: String,
        usages: &[Usage],
        new_index: impl Fn() -> I,
    ) {
        for usage in usages {
            let name = format!("{usage:?}, {setting}");
            let mut own = self.earlier.iter().filter(|finish| finish.contender == contender);
            if own.all(|finish| finish.good_usages.contains(&name)) {
                self.entrants.push(Entrant {
                    has_results: true,
                    contender,
                    usage: name,
                    frame: usage.frame(self.scene, &new_index),
                });
            }
        }
    }
}
