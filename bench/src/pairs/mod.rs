//! The `pairs` and `awkward` suites: from one frame's positions to the list of overlapping pairs.

mod awkward;
mod narrow_phase;
mod ours;
pub mod scene;
mod usage;

use std::time::Instant;

use awkward::Awkward;
use scene::{Scene, SceneKind};
use usage::Usage;

use crate::Options;
use crate::harness::{FrameCounts, Measurement, ROUNDING, Variant, measure};
use crate::indexes::{
    Box2dTree, Box2dUpdate, BroccoliTree, ClassicQuadtree, HashedGrid, Index, ObvhsTree,
    PackedTree, ParryBvh, ParryUpdate,
};
use crate::report::Report;

const COUNTS: [usize; 3] = [1_000, 10_000, 100_000];
const MIN_COUNT: usize = 300;
const MAX_COUNT: usize = 1_000_000;

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    for kind in SceneKind::ALL {
        let mut measurements = Vec::new();
        let (fewer, more) = (
            (kind == SceneKind::Rays).then_some(MIN_COUNT),
            (kind == SceneKind::Uniform).then_some(MAX_COUNT),
        );
        for count in fewer.into_iter().chain(COUNTS).chain(more) {
            let case = format!("{kind:?}/{count}").to_lowercase();
            if !options.wants(&case) {
                continue;
            }
            // To save time, the largest cases try only the variants that were fast at the previous
            // size.
            let smaller_case = if count > COUNTS[1] { &measurements[..] } else { &[] };
            measurements = measure_scene(options, &case, Scene::new(kind, count), smaller_case)?;
            report.case(&case, &measurements, 1)?;
        }
    }
    Ok(())
}

/// Runs the `awkward` suite: the worst-case scenes, and then the frame time spikes of some of the others.
pub fn run_awkward(options: &Options, report: &mut Report) -> Result<(), String> {
    for (awkward, count) in Awkward::ALL {
        let case = format!("{awkward:?}/{count}").to_lowercase();
        if options.wants(&case) {
            let scene = Scene::new(SceneKind::Awkward(awkward), count);
            report.case(&case, &measure_scene(options, &case, scene, &[])?, 1)?;
        }
    }
    for (name, kind) in [
        ("spikes", SceneKind::Churn),
        ("spikes-mixed", SceneKind::Mixed),
        ("spikes-seam", SceneKind::Seam),
        ("spikes-rays", SceneKind::Rays),
    ] {
        for count in [10_000, 100_000] {
            let case = format!("{name}/{count}");
            if options.wants(&case) {
                report.case(&case, &spikes(Scene::new(kind, count)), 1)?;
            }
        }
    }
    Ok(())
}

fn measure_scene(
    options: &Options,
    case: &str,
    mut scene: Scene,
    smaller_case: &[Measurement],
) -> Result<Vec<Measurement>, String> {
    let mut list = VariantList { scene: &scene, smaller_case, variants: Vec::new() };
    for (contender, threads) in [("kasuri", false), ("kasuri-threads", true)] {
        for (usage, batched) in [("set_position", false), ("set_positions", true)] {
            list.variants.push(Variant::new(
                contender,
                usage,
                ours::frame(&scene, batched, threads),
            ));
        }
    }
    if !options.alone {
        list.add_peers_and_baselines();
    }
    let max_warmup = if matches!(scene.kind, SceneKind::Awkward(_)) { 4 } else { 20 };
    let warmup = (800_000 / scene.len()).clamp(2, max_warmup) as u32;
    measure(
        list.variants,
        &mut scene,
        Scene::advance,
        FrameCounts { warmup, measured: options.frames },
    )
    .map_err(|message| format!("{case}: {message}"))
}

/// Returns the median and the 99th percentile of the times of 1,000 frames.
fn spikes(mut scene: Scene) -> [Measurement; 2] {
    let (mut frame, mut results) = (ours::frame(&scene, true, false), 0);
    let mut times = [(); 1000].map(|()| {
        scene.advance();
        let start = Instant::now();
        results = frame(&scene);
        start.elapsed()
    });
    times.sort();
    [("kasuri", 500), ("kasuri-99th", 990)].map(|(contender, rank)| Measurement {
        contender,
        usage: "set_positions".into(),
        good_usages: Vec::new(),
        median: times[rank],
        results,
        timed_out: false,
    })
}

/// The variants for one case. `smaller_case` has the results at the previous size, which are used
/// to skip slow variants.
struct VariantList<'a> {
    scene: &'a Scene,
    smaller_case: &'a [Measurement],
    variants: Vec<Variant<Scene>>,
}

impl VariantList<'_> {
    fn add_peers_and_baselines(&mut self) {
        let (uncached, cached): (&[Usage], &[Usage]) = match self.scene.kind {
            SceneKind::Layers => (&[Usage::IndexEnemies, Usage::IndexBullets], &[]),
            SceneKind::Resting => (
                &[Usage::AllPairs, Usage::TwoIndexes],
                &[Usage::KeepCandidates(0.0), Usage::KeepCandidates(2.0)],
            ),
            SceneKind::Flying | SceneKind::Swept | SceneKind::Rays => (
                &[Usage::AllPairs],
                &[
                    Usage::KeepCandidates(6.0),
                    Usage::KeepCandidates(12.0),
                    Usage::KeepCandidates(24.0),
                ],
            ),
            _ => (&[Usage::AllPairs], &[Usage::KeepCandidates(3.0), Usage::KeepCandidates(6.0)]),
        };
        for keep_order in [false, true] {
            self.add("broccoli", format!("keep_order: {keep_order}"), uncached, || {
                BroccoliTree::new(keep_order)
            });
        }
        for (update, usages) in [
            (ParryUpdate::Refit, uncached),
            (ParryUpdate::RefitAndOptimize, uncached),
            (ParryUpdate::Rebuild, uncached),
            (ParryUpdate::RefitPartly, cached),
            (ParryUpdate::DetectChanges, cached),
        ] {
            self.add("parry2d", format!("{update:?}"), usages, || ParryBvh::new(update));
        }
        for (update, usages) in [
            (Box2dUpdate::EnlargeAndRebuild, uncached),
            (Box2dUpdate::EnlargeAndRebuild, cached),
            (Box2dUpdate::Move, cached),
        ] {
            // When all bodies are at one point, Box2D's tree gets so deep that it aborts.
            if self.scene.kind != SceneKind::Awkward(Awkward::Spot) {
                self.add("box2d", format!("{update:?}"), usages, || Box2dTree::new(update));
            }
        }
        for node_size in [8, 16] {
            self.add("packed-index", format!("nodes of {node_size}"), uncached, || {
                PackedTree::new(node_size)
            });
        }
        // Where the bodies change too fast for its refit, obvhs is far behind, and only slows the suite.
        let is_far_behind =
            matches!(self.scene.kind, SceneKind::Shapes | SceneKind::Churn | SceneKind::Swept);
        let settings = [(false, uncached), (true, uncached), (true, cached)];
        for (refits, usages) in
            settings.into_iter().filter(|_| !is_far_behind && self.scene.len() < MAX_COUNT)
        {
            self.add("obvhs", format!("refits: {refits}"), usages, || ObvhsTree::new(refits));
        }
        if let SceneKind::Awkward(_) = self.scene.kind {
            return;
        }
        // The baselines represent hand-written game code, which rebuilds its index in every frame.
        let baseline_usages =
            if self.scene.kind == SceneKind::Resting { &[Usage::AllPairs] } else { uncached };
        for widths in [1.0, 2.0, 4.0, 8.0] {
            self.add("baseline-grid", format!("cells of {widths} widths"), baseline_usages, || {
                HashedGrid::new(widths)
            });
        }
        self.add("baseline-quadtree", "classic".into(), baseline_usages, ClassicQuadtree::default);
    }

    fn add<I: Index + 'static>(
        &mut self,
        contender: &'static str,
        setting: String,
        usages: &[Usage],
        new_index: impl Fn() -> I,
    ) {
        for usage in usages {
            let name = format!("{usage:?}, {setting}");
            let mut previous =
                self.smaller_case.iter().filter(|measurement| measurement.contender == contender);
            if previous.all(|measurement| measurement.good_usages.contains(&name)) {
                self.variants.push(Variant {
                    has_results: true,
                    tolerance: ROUNDING,
                    contender,
                    usage: name,
                    frame: usage.frame(self.scene, &new_index),
                });
            }
        }
    }
}
