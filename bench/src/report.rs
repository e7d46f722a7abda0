//! Printing results, as a table or as JSON lines, and keeping the leads for a chart.

use std::io::Write;

use serde::Serialize;

use crate::chart::Lead;
use crate::race::{Finish, is_peer};

#[derive(Serialize)]
struct Line<'a> {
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
    leads: Vec<Lead>,
    /// The contenders in the last heading.
    heading: String,
}

impl Report {
    pub fn new(suite: &str, json: bool) -> Self {
        Self { suite: suite.into(), json, leads: Vec::new(), heading: String::new() }
    }

    /// The cases so far that had a peer, as SVG.
    pub fn chart(&self) -> String {
        crate::chart::draw(&self.suite, &self.leads)
    }

    /// Prints one case, whose first finish is Kasuri's. A frame is `calls` of what is reported.
    pub fn case(&mut self, case: &str, finishes: &[Finish], calls: usize) -> Result<(), String> {
        let nanoseconds = |finish: &Finish| finish.median.as_nanos() as f64 / calls as f64;
        self.leads.extend(lead(case, finishes));
        let text = if self.json {
            finishes
                .iter()
                .map(|finish| self.json_line(case, finish, nanoseconds(finish)))
                .collect()
        } else {
            self.table_row(case, finishes, nanoseconds)
        };
        std::io::stdout().write_all(text.as_bytes()).map_err(|error| error.to_string())
    }

    fn json_line(&self, case: &str, finish: &Finish, nanoseconds: f64) -> String {
        let median_ns = if nanoseconds.fract() == 0.0 {
            (nanoseconds as u64).into()
        } else {
            ((nanoseconds * 100.0).round() / 100.0).into()
        };
        let Finish { contender, results, timed_out, ref usage, .. } = *finish;
        let line =
            Line { suite: &self.suite, case, contender, median_ns, results, timed_out, usage };
        serde_json::to_string(&line).expect("a line is plain data") + "\n"
    }

    fn table_row(
        &mut self,
        case: &str,
        finishes: &[Finish],
        nanoseconds: impl Fn(&Finish) -> f64,
    ) -> String {
        let mut text = String::new();
        let names: String =
            finishes.iter().map(|finish| format!("{:>19}", finish.contender)).collect();
        if names != self.heading {
            text += &format!("{:<24}{:>9}{names}{:>17}\n", "case", "results", "lead over peers");
            self.heading = names;
        }
        text += &format!("{case:<24}{:>9}", finishes[0].results);
        let ratio = |finish: &Finish| nanoseconds(finish) / nanoseconds(&finishes[0]);
        for (index, finish) in finishes.iter().enumerate() {
            let time = format!(
                "{}{}",
                if finish.timed_out { ">" } else { "" },
                duration(nanoseconds(finish))
            );
            let cell = if index == 0 { time } else { format!("{time} {:>6.1}×", ratio(finish)) };
            text += &format!("{cell:>19}");
        }
        if let Some(Lead { ratio, .. }) = lead(case, finishes) {
            text += &format!("{ratio:>16.2}×");
        }
        text + "\n"
    }
}

fn lead(case: &str, finishes: &[Finish]) -> Option<Lead> {
    let peers = finishes.iter().filter(|finish| is_peer(finish.contender));
    let peer = peers.min_by_key(|finish| finish.median)?;
    let ratio = peer.median.div_duration_f64(finishes[0].median);
    Some(Lead { case: case.into(), peer: peer.contender, ratio })
}

fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) =
        units.into_iter().find(|(scale, _)| nanoseconds >= *scale).unwrap_or((1.0, "ns"));
    let value = nanoseconds / scale;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}
