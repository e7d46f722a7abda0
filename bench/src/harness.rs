//! The measurement harness. Contenders run interleaved, frame by frame, so that noise on the
//! machine affects all of them equally.

use std::time::{Duration, Instant};

/// A contender that needs longer than this for one frame is stopped.
pub const TIME_LIMIT: Duration = Duration::from_secs(2);
/// The total time per case after which baselines and slow peers are stopped, to keep a suite short.
const TIME_BUDGET: Duration = Duration::from_secs(1);
/// A peer or a variant is slow if its time exceeds the fastest one's by more than this factor.
const MAX_SLOWDOWN: f64 = 1.5;

/// The fraction of results by which a peer may differ because of rounding.
pub const ROUNDING: f64 = 2e-4;

/// Returns whether a contender is another library, and not Kasuri or a baseline.
pub fn is_peer(contender: &str) -> bool {
    !["kasuri", "baseline"].iter().any(|prefix| contender.starts_with(prefix))
}

/// The number of frames in each phase of a measurement.
#[derive(Clone, Copy)]
pub struct FrameCounts {
    /// The number of frames that every variant runs. Of each contender's variants, only the one
    /// that is fastest over the second half of these frames is then measured.
    pub warmup: u32,
    pub measured: u32,
}

/// A function that does one frame's work, and returns the number of results.
pub type FrameFn<Input> = Box<dyn FnMut(&Input) -> usize>;

/// One configuration of one contender. `usage` describes the configuration.
pub struct Variant<Input> {
    pub contender: &'static str,
    pub usage: String,
    pub frame: FrameFn<Input>,
    pub has_results: bool,
    /// The fraction by which its number of results may differ from Kasuri's.
    pub tolerance: f64,
}

impl<Input> Variant<Input> {
    pub fn new(
        contender: &'static str,
        usage: impl Into<String>,
        frame: impl FnMut(&Input) -> usize + 'static,
    ) -> Self {
        Self {
            contender,
            usage: usage.into(),
            frame: Box::new(frame),
            has_results: true,
            tolerance: ROUNDING,
        }
    }

    /// The same variant, whose test is only an approximation.
    pub fn approximate(self) -> Self {
        Self { tolerance: 0.05, ..self }
    }

    /// Creates a variant that is only a reference for the time. It reports 0 results, which are not
    /// checked.
    pub fn without_results(
        contender: &'static str,
        usage: &str,
        mut frame: impl FnMut(&Input) + 'static,
    ) -> Self {
        let frame = move |input: &Input| {
            frame(input);
            0
        };
        Self { has_results: false, ..Self::new(contender, usage, frame) }
    }
}

/// The result of a contender's fastest variant.
pub struct Measurement {
    pub contender: &'static str,
    pub usage: String,
    /// The variants that were within [`MAX_SLOWDOWN`] of the fastest during the warm-up, including
    /// the fastest.
    pub good_usages: Vec<String>,
    pub median: Duration,
    pub results: usize,
    pub timed_out: bool,
}

/// A variant, and its state during a measurement.
struct Runner<Input> {
    variant: Variant<Input>,
    times: Vec<Duration>,
    results: usize,
    timed_out: bool,
    is_over_budget: bool,
    good_usages: Vec<String>,
}

impl<Input> Runner<Input> {
    fn run(&mut self, input: &Input) {
        let start = Instant::now();
        self.results = (self.variant.frame)(input);
        let time = start.elapsed();
        self.timed_out = time > TIME_LIMIT;
        if self.timed_out {
            self.times.clear();
        }
        self.times.push(time);
    }

    fn is_running(&self) -> bool {
        !self.timed_out && !self.is_over_budget
    }

    fn median(&self) -> Duration {
        let mut times = self.times.clone();
        times.sort();
        times[times.len() / 2]
    }
}

/// Runs all variants on the same frames, and returns one measurement for each contender.
///
/// The first variant must be Kasuri's. The other result counts must match its count, within a
/// tolerance for rounding. The variants of one contender must be adjacent.
pub fn measure<Input>(
    variants: Vec<Variant<Input>>,
    input: &mut Input,
    mut advance: impl FnMut(&mut Input),
    FrameCounts { warmup, measured }: FrameCounts,
) -> Result<Vec<Measurement>, String> {
    let start = |variant| Runner {
        variant,
        times: Vec::new(),
        results: 0,
        timed_out: false,
        is_over_budget: false,
        good_usages: Vec::new(),
    };
    let mut runners: Vec<Runner<Input>> = variants.into_iter().map(start).collect();
    for frame in 0..warmup + measured {
        if frame == warmup {
            keep_fastest_variants(&mut runners);
        }
        if frame == warmup / 2 || frame == warmup {
            runners
                .iter_mut()
                .filter(|runner| runner.is_running())
                .for_each(|runner| runner.times.clear());
        }
        advance(input);
        // The first runner finds the input in the cache, so the order rotates from frame to frame.
        let (count, mut running) = (runners.len(), Vec::new());
        for offset in 0..count {
            let runner = &mut runners[(offset + frame as usize) % count];
            if runner.is_running() {
                runner.run(input);
                running.push((offset + frame as usize) % count);
            }
        }
        running
            .into_iter()
            .try_for_each(|index| check_results(&runners[index], runners[0].results))?;
        stop_slow_runners(&mut runners, frame >= warmup);
    }

    let measurement = |runner: Runner<Input>| {
        let median = runner.median();
        let Runner {
            variant: Variant { contender, usage, .. },
            results,
            timed_out,
            good_usages,
            ..
        } = runner;
        Measurement { contender, usage, good_usages, median, results, timed_out }
    };
    Ok(runners.into_iter().map(measurement).collect())
}

fn stop_slow_runners<Input>(runners: &mut [Runner<Input>], include_peers: bool) {
    let peers = runners.iter().filter(|runner| is_peer(runner.variant.contender));
    let threshold = peers.map(Runner::median).min().map(|best| best.mul_f64(MAX_SLOWDOWN));
    for runner in
        runners.iter_mut().filter(|runner| runner.times.iter().sum::<Duration>() > TIME_BUDGET)
    {
        let contender = runner.variant.contender;
        runner.is_over_budget |= contender.starts_with("baseline")
            || (include_peers && is_peer(contender) && Some(runner.median()) > threshold);
    }
}

fn keep_fastest_variants<Input>(runners: &mut Vec<Runner<Input>>) {
    for group in runners.chunk_by_mut(|a, b| a.variant.contender == b.variant.contender) {
        let threshold =
            group.iter().map(Runner::median).min().map(|best| best.mul_f64(MAX_SLOWDOWN));
        let good = group.iter().filter(|runner| Some(runner.median()) <= threshold);
        let good: Vec<String> = good.map(|runner| runner.variant.usage.clone()).collect();
        group.iter_mut().for_each(|runner| runner.good_usages.clone_from(&good));
    }
    runners.dedup_by(|next, best| {
        let same = next.variant.contender == best.variant.contender;
        if same && next.median() < best.median() {
            std::mem::swap(next, best);
        }
        same
    });
}

fn check_results<Input>(runner: &Runner<Input>, expected: usize) -> Result<(), String> {
    let Runner {
        variant: Variant { contender, usage, has_results, tolerance, .. },
        results,
        timed_out,
        ..
    } = runner;
    if *timed_out
        || !has_results
        || results.abs_diff(expected) <= 2 + ((expected + 100) as f64 * tolerance) as usize
    {
        return Ok(());
    }
    Err(format!("{contender} ({usage}) found {results} results, and kasuri {expected}"))
}
