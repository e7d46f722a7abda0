//! Timing contenders in turn, so that a noisy machine hurts all alike.

use std::time::{Duration, Instant};

/// A contender that needs longer than this for one frame is stopped.
pub const TIME_LIMIT: Duration = Duration::from_secs(2);
const WARM_UP_FRAMES: u32 = 4;
/// After the warm-up, a use that takes this many times as long as its contender's best is dropped.
const HOPELESS: f64 = 1.5;

/// Does one frame's work and returns the number of results.
pub type Frame<Input> = Box<dyn FnMut(&Input) -> usize>;

/// One way to use one contender.
pub struct Entrant<Input> {
    pub contender: &'static str,
    pub usage: String,
    pub frame: Frame<Input>,
}

impl<Input> Entrant<Input> {
    pub fn new(
        contender: &'static str,
        usage: impl Into<String>,
        frame: impl FnMut(&Input) -> usize + 'static,
    ) -> Self {
        Self { contender, usage: usage.into(), frame: Box::new(frame) }
    }
}

/// A contender's result, from its quickest use.
pub struct Finish {
    pub contender: &'static str,
    pub usage: String,
    pub median: Duration,
    pub results: usize,
    pub timed_out: bool,
}

struct Runner<Input> {
    entrant: Entrant<Input>,
    times: Vec<Duration>,
    results: usize,
    timed_out: bool,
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

    fn median(&self) -> Duration {
        let mut times = self.times.clone();
        times.sort();
        times[times.len() / 2]
    }
}

/// Runs every entrant on the same frames. The first entrant is Kasuri, whose results the others
/// must match, but for what their rounding explains.
pub fn race<Input>(
    entrants: Vec<Entrant<Input>>,
    input: &mut Input,
    mut advance: impl FnMut(&mut Input),
    frames: u32,
) -> Result<Vec<Finish>, String> {
    let start = |entrant| Runner { entrant, times: Vec::new(), results: 0, timed_out: false };
    let mut runners: Vec<Runner<Input>> = entrants.into_iter().map(start).collect();
    for frame in 0..WARM_UP_FRAMES + frames {
        if frame == WARM_UP_FRAMES {
            drop_hopeless(&mut runners);
            runners
                .iter_mut()
                .filter(|runner| !runner.timed_out)
                .for_each(|runner| runner.times.clear());
        }
        advance(input);
        // Whoever goes first finds the input in the cache, so that changes from frame to frame.
        let count = runners.len();
        for turn in 0..count {
            let runner = &mut runners[(turn + frame as usize) % count];
            if !runner.timed_out {
                runner.run(input);
            }
        }
        check_results(&runners)?;
    }

    let mut finishes: Vec<Finish> = Vec::new();
    for runner in runners {
        let (median, Runner { entrant, results, timed_out, .. }) = (runner.median(), runner);
        let finish = Finish {
            contender: entrant.contender,
            usage: entrant.usage,
            median,
            results,
            timed_out,
        };
        match finishes.iter_mut().find(|other| other.contender == finish.contender) {
            Some(best) if best.median <= finish.median => {}
            Some(best) => *best = finish,
            None => finishes.push(finish),
        }
    }
    Ok(finishes)
}

fn drop_hopeless<Input>(runners: &mut Vec<Runner<Input>>) {
    let quickest = |runner: &Runner<Input>| runner.times.iter().min().copied().unwrap_or_default();
    let medians: Vec<(&str, Duration)> =
        runners.iter().map(|runner| (runner.entrant.contender, runner.median())).collect();
    runners.retain(|runner| {
        let mut rivals =
            medians.iter().filter(|(contender, _)| *contender == runner.entrant.contender);
        rivals.all(|(_, median)| quickest(runner) <= median.mul_f64(HOPELESS))
    });
}

fn check_results<Input>(runners: &[Runner<Input>]) -> Result<(), String> {
    let expected = runners[0].results;
    let allowed = 2 + expected / 5000;
    match runners
        .iter()
        .find(|runner| !runner.timed_out && runner.results.abs_diff(expected) > allowed)
    {
        Some(Runner { entrant: Entrant { contender, usage, .. }, results, .. }) => {
            Err(format!("{contender} ({usage}) found {results} results, and kasuri {expected}"))
        }
        None => Ok(()),
    }
}
