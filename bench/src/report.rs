//! Prints measurements as a table or as JSON lines, and collects the speedups for a chart.

use std::io::Write;

use serde::Serialize;

use crate::chart::Speedup;
use crate::harness::{Measurement, is_peer};

#[derive(Serialize)]
struct JsonLine<'a> {
    suite: &'a str,
    case: &'a str,
    contender: &'a str,
    median_ns: serde_json::Value,
    results: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    timed_out: bool,
    usage: &'a str,
}

pub struct Report {
    suite: String,
    json: bool,
    speedups: Vec<Speedup>,
    /// The contender columns of the last heading. The heading is printed again when they change.
    heading: String,
}

impl Report {
    pub fn new(suite: &str, json: bool) -> Self {
        Self { suite: suite.into(), json, speedups: Vec::new(), heading: String::new() }
    }

    /// Returns an SVG chart of the cases so far that have a peer.
    pub fn chart(&self) -> String {
        crate::chart::draw(&self.suite, &self.speedups)
    }

    /// Prints one case. The first measurement must be Kasuri's. Times are divided by `calls`, the
    /// number of operations in a frame.
    pub fn case(
        &mut self,
        case: &str,
        measurements: &[Measurement],
        calls: usize,
    ) -> Result<(), String> {
        let nanoseconds =
            |measurement: &Measurement| measurement.median.as_nanos() as f64 / calls as f64;
        let speedup = speedup(case, measurements);
        let text = if self.json {
            measurements
                .iter()
                .map(|measurement| self.json_line(case, measurement, nanoseconds(measurement)))
                .collect()
        } else {
            self.table_row(case, measurements, speedup.as_ref(), nanoseconds)
        };
        self.speedups.extend(speedup);
        std::io::stdout().write_all(text.as_bytes()).map_err(|error| error.to_string())
    }

    fn json_line(&self, case: &str, measurement: &Measurement, nanoseconds: f64) -> String {
        let median_ns = if nanoseconds.fract() == 0.0 {
            (nanoseconds as u64).into()
        } else {
            ((nanoseconds * 100.0).round() / 100.0).into()
        };
        let Measurement { contender, results, timed_out, ref usage, .. } = *measurement;
        let line =
            JsonLine { suite: &self.suite, case, contender, median_ns, results, timed_out, usage };
        serde_json::to_string(&line).expect("a line is plain data") + "\n"
    }

    fn table_row(
        &mut self,
        case: &str,
        measurements: &[Measurement],
        speedup: Option<&Speedup>,
        nanoseconds: impl Fn(&Measurement) -> f64,
    ) -> String {
        let mut text = String::new();
        let names: String = measurements
            .iter()
            .map(|measurement| format!("{:>19}", measurement.contender))
            .collect();
        if names != self.heading {
            text += &format!("{:<24}{:>9}{names}{:>17}\n", "case", "results", "speedup");
            self.heading = names;
        }
        text += &format!("{case:<24}{:>9}", measurements[0].results);
        let ratio =
            |measurement: &Measurement| nanoseconds(measurement) / nanoseconds(&measurements[0]);
        for (index, measurement) in measurements.iter().enumerate() {
            let time = format!(
                "{}{}",
                if measurement.timed_out { ">" } else { "" },
                duration(nanoseconds(measurement))
            );
            let cell =
                if index == 0 { time } else { format!("{time} {:>6.1}×", ratio(measurement)) };
            text += &format!("{cell:>19}");
        }
        if let Some(Speedup { ratio, .. }) = speedup {
            text += &format!("{ratio:>16.2}×");
        }
        text + "\n"
    }
}

fn speedup(case: &str, measurements: &[Measurement]) -> Option<Speedup> {
    let peers = measurements.iter().filter(|measurement| is_peer(measurement.contender));
    let peer = peers.min_by_key(|measurement| measurement.median)?;
    let ratio = peer.median.div_duration_f64(measurements[0].median);
    Some(Speedup { case: case.into(), peer: peer.contender, ratio })
}

fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) =
        units.into_iter().find(|(scale, _)| nanoseconds >= *scale).unwrap_or((1.0, "ns"));
    let value = nanoseconds / scale;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}
