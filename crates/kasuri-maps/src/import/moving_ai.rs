//! Reads the grid maps of the Moving AI pathfinding benchmarks: a short header, then one line per
//! row.

use crate::error::{Error, Quoted, Result};
use crate::limits;
use crate::model::{DEFAULT_TILE_SIZE, Dungeon, Legend};
use crate::rows::RowParser;

const FREE: &str = ".GS";
const BLOCKED: &str = "@OTW";

pub(crate) fn read(text: &str) -> Result<Dungeon> {
    let starts = text
        .split('\n')
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)));
    let mut lines = starts.filter(|(_, line)| !line.trim().is_empty());
    let mut size = [None::<u64>; 2];
    let (width, height) = loop {
        let (offset, line) =
            lines.next().ok_or_else(|| Error::invalid("the line \"map\" is missing"))?;
        let problem = |message: String| Error::invalid(message).at(text, offset);
        let (word, value) =
            line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let number = || {
            value.trim().parse().map_err(|_| {
                problem(format!("the {word} is {}, not a whole number", Quoted(value)))
            })
        };
        match word {
            "type" => {}
            "width" => size[0] = Some(number()?),
            "height" => size[1] = Some(number()?),
            "map" => {
                break size[0]
                    .zip(size[1])
                    .ok_or_else(|| problem("the width and the height must come first".into()))?;
            }
            _ => {
                return Err(problem(format!(
                    "expected type, height, width or map, but found {}",
                    Quoted(word)
                )));
            }
        }
    };
    limits::check_size([width, height])?;

    let mut legend = Legend::new();
    FREE.chars().for_each(|symbol| legend.insert(symbol, Dungeon::FLOOR));
    BLOCKED.chars().for_each(|symbol| legend.insert(symbol, Dungeon::WALL));
    let rows = RowParser::new(text, &legend, height as usize)
        .with_width(width as usize, "the header says");
    let (mut rows, mut count) =
        (rows.with_symbol_help("'.', 'G' and 'S' are free, and '@', 'O', 'T' and 'W' are not"), 0);
    for (offset, line) in lines {
        if count == height {
            return Err(Error::invalid(format!("there are more rows than the height of {height}"))
                .at(text, offset));
        }
        rows.push(line, offset)?;
        rows.end_row(offset)?;
        count += 1;
    }
    if count < height {
        return Err(Error::invalid(format!("there are {count} rows, but the height is {height}"))
            .at(text, text.len()));
    }
    let ((area, tiles), mut dungeon) =
        (rows.finish([0, 0]), Dungeon::chunked([DEFAULT_TILE_SIZE; 2])?);
    dungeon.set_grid(area, tiles)?;
    Ok(dungeon)
}
