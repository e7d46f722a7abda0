//! `kasuri query`.

use std::io::{self, BufRead, BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use kasuri::{Contact, Gap, Impact};
use kasuri_maps::internal::{excerpt, syntax_error};
use serde::Serialize;

use crate::json::Value;
use crate::{files, shapes, slide, terminal};

macro_rules! help {
    () => {
        r####"Queries, where A and B are shapes:
  {"query":"overlap","a":A,"b":B}     gives hit
  {"query":"distance","a":A,"b":B}    gives distance, point_a and point_b
  {"query":"contact","a":A,"b":B}     gives hit, and if so depth, normal and point
  {"query":"cast","a":A,"motion":[x,y],"b":B}
                                      gives hit, and if so time, normal and point;
                                      "motion_b" moves B too
  {"query":"slide","map":["###","#.#"],"tile_size":16,"a":A,"motion":[x,y]}
                                      gives offset, how far A has moved; it also takes
                                      "frames", "origin" and "nudge"

A bad line gets {"error":"..."}, the rest are still answered, and the exit status is 1."####
    };
}
pub(crate) use help;

/// Maximum length of a query. Two polygons at the point limit need about half of this.
const MAX_LINE_BYTES: usize = 16 << 20;

/// The keys of all kinds of query.
const KEYS: &[&str] =
    &["query", "a", "b", "motion", "motion_b", "map", "tile_size", "frames", "origin", "nudge"];

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Hit { hit: bool },
    Gap { distance: f32, point_a: [f32; 2], point_b: [f32; 2] },
    Contact { hit: bool, depth: f32, normal: [f32; 2], point: [f32; 2] },
    Impact { hit: bool, time: f32, normal: [f32; 2], point: [f32; 2] },
    Offset { offset: [f32; 2] },
    Error { error: String },
}

pub fn run(path: &Path) -> Result<()> {
    let mut input = files::open(path)?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut line = Vec::new();
    let (mut bad_lines, mut first_error) = (0, None);
    for number in 1.. {
        // Flush before a read can block: an interactive client waits for each answer before it
        // sends the next query.
        if !input.buffer().contains(&b'\n') {
            out.flush().context(terminal::CANNOT_PRINT)?;
        }
        if !read_line(&mut input, &mut line).with_context(|| files::cannot_read(path))? {
            break;
        }
        if !is_too_long(&line) && line.trim_ascii().is_empty() {
            continue;
        }
        let answer = answer_line(&line, number).unwrap_or_else(|error| {
            let error = format!("{error:#}");
            bad_lines += 1;
            first_error.get_or_insert_with(|| error.clone());
            Answer::Error { error }
        });
        writeln!(out, "{}", serde_json::to_string(&answer)?).context(terminal::CANNOT_PRINT)?;
    }
    match (first_error, bad_lines) {
        (None, _) => Ok(()),
        (Some(error), 1) => bail!("{}: {error}", files::name_of(path)),
        (Some(error), _) => {
            bail!("{}: {bad_lines} lines are bad; the first is {error}", files::name_of(path))
        }
    }
}

/// Reads one line, and truncates it if it is too long. Returns `false` at the end of the input.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    input.take((MAX_LINE_BYTES + "\r\n".len()) as u64).read_until(b'\n', line)?;
    if is_too_long(line) && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(!line.is_empty())
}

/// Whether a line exceeds the limit, not counting its line ending.
fn is_too_long(line: &[u8]) -> bool {
    let text = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
    text.len() > MAX_LINE_BYTES
}

pub fn answer_line(line: &[u8], number: usize) -> Result<Answer> {
    ensure!(
        !is_too_long(line),
        "line {number}: longer than the limit of {} MiB",
        MAX_LINE_BYTES >> 20
    );
    let text = str::from_utf8(line.trim_ascii_end())
        .map_err(|_| anyhow!("line {number}: the text is not UTF-8; save it as UTF-8"))?;
    let value =
        serde_json::from_str(text).map_err(|error| syntax_error(&error, text, number, true))?;
    answer(Value(value)).with_context(|| format!("line {number}"))
}

fn answer(query: Value<'_>) -> Result<Answer> {
    let query = query.object(&[KEYS])?;
    let shape =
        |key: &str| query.required(key, |value| shapes::read(&value.object(&[shapes::KEYS])?));
    let miss = Answer::Hit { hit: false };
    Ok(match query.required("query", Value::text)?.as_str() {
        "overlap" => Answer::Hit { hit: kasuri::overlaps(shape("a")?, shape("b")?) },
        "distance" => {
            let Gap { distance, point_a, point_b, .. } = kasuri::distance(shape("a")?, shape("b")?);
            Answer::Gap { distance, point_a: point_a.into(), point_b: point_b.into() }
        }
        "contact" => kasuri::contact(shape("a")?, shape("b")?).map_or(
            miss,
            |Contact { depth, normal, point, .. }| Answer::Contact {
                hit: true,
                depth,
                normal: normal.into(),
                point: point.into(),
            },
        ),
        "cast" => {
            let (a, motion) = (shape("a")?, query.required("motion", Value::vector)?);
            let (b, motion_b) = (shape("b")?, query.optional("motion_b", Value::vector)?);
            kasuri::cast(a, motion, b, motion_b.unwrap_or_default()).map_or(
                miss,
                |Impact { time, normal, point, .. }| Answer::Impact {
                    hit: true,
                    time,
                    normal: normal.into(),
                    point: point.into(),
                },
            )
        }
        "slide" => Answer::Offset { offset: slide::offset(&query, shape("a")?)?.into() },
        other => {
            bail!(
                "there is no query {:?}: use overlap, distance, contact, cast or slide",
                excerpt(other)
            )
        }
    })
}
