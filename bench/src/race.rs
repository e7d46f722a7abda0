//! Timing contenders in turn, so that a noisy machine hurts all alike.

use std::time::{Duration, Instant};

/// A contender that needs longer than this for one frame is stopped.
pub const TIME_LIMIT: Duration = Duration::from_secs(2);
/// To keep a suite short, a baseline stops when it has run this long on one case. So does a peer that is
/// far behind another.
const ALLOWANCE: Duration = Duration::from_secs(1);
/// That is, it takes so many times as long.
const FAR_BEHIND: f64 = 1.5;

/// Whether a contender is another library.
pub fn is_peer(contender: &str) -> bool {
    !["kasuri", "baseline"].iter().any(|own| contender.starts_with(own))
}

/// How many frames a race has.
#[derive(Clone, Copy)]
pub struct Rounds {
    /// Every use of a contender runs these. The quickest over the later half goes on.
    pub trial: u32,
    pub measured: u32,
}

/// Does one frame's work and returns the number of results.
pub type Frame<Input> = Box<dyn FnMut(&Input) -> usize>;

/// One way to use one contender.
pub struct Entrant<Input> {
    pub contender: &'static str,
    pub usage: String,
    pub frame: Frame<Input>,
    pub has_results: bool,
}

impl<Input> Entrant<Input> {
    pub fn new(
        contender: &'static str,
        usage: impl Into<String>,
        frame: impl FnMut(&Input) -> usize + 'static,
    ) -> Self {
        Self { contender, usage: usage.into(), frame: Box::new(frame), has_results: true }
    }

    /// A reference for the time alone. It reports 0 results, which are not checked.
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

/// A contender's result, from its quickest use.
pub struct Finish {
    pub contender: &'static str,
    pub usage: String,
    /// The uses that were not far behind it in the trial, and itself.
    pub good_usages: Vec<String>,
    pub median: Duration,
    pub results: usize,
    pub timed_out: bool,
}

struct Runner<Input> {
    entrant: Entrant<Input>,
    times: Vec<Duration>,
    results: usize,
    timed_out: bool,
    is_excused: bool,
    good_usages: Vec<String>,
}

impl<Input> Runner<Input> {
    fn run(&mut self, input: &Input) {
        let start = Instant::now();
        self.results = (self.entrant.frame)(input);
        let time = start.elapsed();
        self.timed_out = time > TIME_LIMIT;
        if self.timed_out {
            self.times.clear();
        }
        self.times.push(time);
    }

    fn is_running(&self) -> bool {
        !self.timed_out && !self.is_excused
    }

    fn median(&self) -> Duration {
        let mut times = self.times.clone();
        times.sort();
        times[times.len() / 2]
    }
}

/// Runs every entrant on the same frames. The first entrant is Kasuri, whose results the others
/// must match, but for what their rounding explains. The uses of one contender are side by side.
pub fn race<Input>(
    entrants: Vec<Entrant<Input>>,
    input: &mut Input,
    mut advance: impl FnMut(&mut Input),
    Rounds { trial, measured }: Rounds,
) -> Result<Vec<Finish>, String> {
    let start = |entrant| Runner {
        entrant,
        times: Vec::new(),
        results: 0,
        timed_out: false,
        is_excused: false,
        good_usages: Vec::new(),
    };
    let mut runners: Vec<Runner<Input>> = entrants.into_iter().map(start).collect();
    for frame in 0..trial + measured {
        if frame == trial {
            keep_best_uses(&mut runners);
        }
        if frame == trial / 2 || frame == trial {
            runners
                .iter_mut()
                .filter(|runner| runner.is_running())
                .for_each(|runner| runner.times.clear());
        }
        advance(input);
        // Whoever goes first finds the input in the cache, so that changes from frame to frame.
        let (count, mut running) = (runners.len(), Vec::new());
        for turn in 0..count {
            let runner = &mut runners[(turn + frame as usize) % count];
            if runner.is_running() {
                runner.run(input);
                running.push((turn + frame as usize) % count);
            }
        }
        running
            .into_iter()
            .try_for_each(|index| check_results(&runners[index], runners[0].results))?;
        excuse_the_slow(&mut runners, frame >= trial);
    }

    let finish = |runner: Runner<Input>| {
        let median = runner.median();
        let Runner {
            entrant: Entrant { contender, usage, .. },
            results,
            timed_out,
            good_usages,
            ..
        } = runner;
        Finish { contender, usage, good_usages, median, results, timed_out }
    };
    Ok(runners.into_iter().map(finish).collect())
}

fn excuse_the_slow<Input>(runners: &mut [Runner<Input>], peers_too: bool) {
    let peers = runners.iter().filter(|runner| is_peer(runner.entrant.contender));
    let behind = peers.map(Runner::median).min().map(|best| best.mul_f64(FAR_BEHIND));
    for runner in
        runners.iter_mut().filter(|runner| runner.times.iter().sum::<Duration>() > ALLOWANCE)
    {
        let contender = runner.entrant.contender;
        runner.is_excused |= contender.starts_with("baseline")
            || (peers_too && is_peer(contender) && Some(runner.median()) > behind);
    }
}

fn keep_best_uses<Input>(runners: &mut Vec<Runner<Input>>) {
    for uses in runners.chunk_by_mut(|a, b| a.entrant.contender == b.entrant.contender) {
        let behind = uses.iter().map(Runner::median).min().map(|best| best.mul_f64(FAR_BEHIND));
        let good = uses.iter().filter(|runner| Some(runner.median()) <= behind);
        let good: Vec<String> = good.map(|runner| runner.entrant.usage.clone()).collect();
        uses.iter_mut().for_each(|runner| runner.good_usages.clone_from(&good));
    }
    runners.dedup_by(|next, best| {
        let same = next.entrant.contender == best.entrant.contender;
        if same && next.median() < best.median() {
            std::mem::swap(next, best);
        }
        same
    });
}

fn check_results<Input>(runner: &Runner<Input>, expected: usize) -> Result<(), String> {
    let Runner {
        entrant: Entrant { contender, usage, has_results, .. }, results, timed_out, ..
    } = runner;
    if *timed_out || !has_results || results.abs_diff(expected) <= 2 + expected / 5000 {
        return Ok(());
    }
    Err(format!("{contender} ({usage}) found {results} results, and kasuri {expected}"))
}
