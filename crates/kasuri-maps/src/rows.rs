//! Parses and prints rows of tile symbols. The plain text, XML and Moving AI formats all use them.

use kasuri::tiles::{Cell, Tile};

use crate::error::{Error, Result};
use crate::limits::{self, MAX_SIDE};
use crate::model::{Area, DEFAULT_TILE_SIZE, Dungeon, Legend};

/// An incremental parser for rows of equal length. White space around a row is ignored.
pub(crate) struct RowParser<'a> {
    source: &'a str,
    legend: &'a Legend,
    /// The expected number of rows. With it, the size limit can be checked after the first row.
    height: usize,
    width: Option<usize>,
    /// The origin of the expected width, for error messages.
    width_source: &'static str,
    /// A description of the valid symbols, for error messages.
    known: &'static str,
    tiles: Vec<Tile>,
    /// The number of symbols in the current row so far.
    column: usize,
    /// The source offset after the row's last symbol.
    end: Option<usize>,
    /// The first white space after a symbol, and its offset. It is an error if a symbol follows.
    gap: Option<(char, usize)>,
}

impl<'a> RowParser<'a> {
    pub(crate) fn new(source: &'a str, legend: &'a Legend, height: usize) -> Self {
        let (width, tiles, column, end, gap) = Default::default();
        let known = "'#', '.' and '+' are built in, and XML declares others with <tile>";
        Self {
            source,
            legend,
            height,
            width,
            width_source: "the first has",
            known,
            tiles,
            column,
            end,
            gap,
        }
    }

    pub(crate) fn with_width(self, width: usize, width_source: &'static str) -> Self {
        Self { width: Some(width), width_source, ..self }
    }

    pub(crate) fn with_symbol_help(self, known: &'static str) -> Self {
        Self { known, ..self }
    }

    /// Parses a piece of a row. `offset` is the position of `text` in the source.
    pub(crate) fn push(&mut self, text: &str, offset: usize) -> Result<()> {
        let max_width = self.width.unwrap_or(MAX_SIDE as usize);
        for (index, symbol) in text.char_indices() {
            match self.legend.get(symbol) {
                Some(tile) if self.gap.is_none() && self.column < max_width => {
                    self.tiles.push(tile);
                    (self.column, self.end) =
                        (self.column + 1, Some(offset + index + symbol.len_utf8()));
                }
                None if symbol.is_whitespace() => {
                    self.gap = self.gap.or((self.column > 0).then_some((symbol, offset + index)));
                }
                known => return Err(self.symbol_error(symbol, known.is_some(), offset + index)),
            }
        }
        Ok(())
    }

    #[cold]
    fn symbol_error(&self, symbol: char, is_known: bool, offset: usize) -> Error {
        let (error, offset) = match (self.gap, self.width) {
            (Some((space, offset)), _) => {
                (Error::invalid(format!("{space:?} is not a tile; write '.' for floor")), offset)
            }
            _ if !is_known => {
                let code = u32::from(symbol);
                (
                    Error::invalid(format!(
                        "the symbol {symbol:?} (U+{code:04X}) is unknown: {}",
                        self.known
                    )),
                    offset,
                )
            }
            (_, Some(width)) => (
                Error::invalid(format!(
                    "this row is too long: {} {width} cells",
                    self.width_source
                )),
                offset,
            ),
            _ => (
                limits::too_large(format!("this row is longer than the limit of {MAX_SIDE} cells")),
                offset,
            ),
        };
        error.at(self.source, offset)
    }

    /// Ends the current row. `start` is the row's offset in the source.
    pub(crate) fn end_row(&mut self, start: usize) -> Result<()> {
        let (length, end) = (std::mem::take(&mut self.column), self.end.take().unwrap_or(start));
        self.gap = None;
        let problem = match self.width {
            Some(width) if length == width => return Ok(()),
            _ if length == 0 => "this row is empty".into(),
            Some(width) => {
                format!(
                    "this row is too short: it has {length} cells, but {} {width}",
                    self.width_source
                )
            }
            None => {
                limits::check_size([length as u64, self.height as u64])
                    .map_err(|error| error.at(self.source, start))?;
                // Cap the allocation by the file's size, so that a short file cannot claim a huge
                // grid.
                self.tiles.reserve_exact((length * self.height).min(self.source.len()) - length);
                self.width = Some(length);
                return Ok(());
            }
        };
        Err(Error::invalid(problem).at(self.source, end))
    }

    /// Returns the parsed area, whose minimum cell is `min`, and its tiles.
    pub(crate) fn finish(self, min: [i32; 2]) -> (Area, Vec<Tile>) {
        let width = self.width.unwrap_or_default();
        let height = self.tiles.len().checked_div(width).unwrap_or_default();
        (Area::new(min, [width as u32, height as u32]), self.tiles)
    }
}

/// Reads a file of plain rows.
pub(crate) fn read(text: &str) -> Result<Dungeon> {
    let (mut dungeon, body) = (Dungeon::chunked([DEFAULT_TILE_SIZE; 2])?, text.trim());
    if body.is_empty() {
        return Err(Error::invalid("it is empty"));
    }
    let mut rows = RowParser::new(text, &dungeon.legend, body.lines().count());
    let mut offset = text.len() - text.trim_start().len();
    for line in body.split('\n') {
        rows.push(line, offset)?;
        rows.end_row(offset)?;
        offset += line.len() + 1;
    }
    let (area, tiles) = rows.finish([0, 0]);
    dungeon.set_grid(area, tiles)?;
    Ok(dungeon)
}

impl Dungeon {
    /// Formats the dungeon's [area](Self::area) as lines of `#`, `.` and `+`, which can be loaded
    /// again. A custom tile becomes `#` if it [is a wall](crate::TileDef::is_wall), and otherwise
    /// `.`.
    ///
    /// # Errors
    /// If the chunks are so far apart that the area exceeds the [limits].
    #[doc(alias = "ascii")]
    pub fn to_rows(&self) -> Result<String> {
        let plain = |(number, tile): (usize, &crate::TileDef)| match number {
            0..Self::BUILT_IN => tile.symbol,
            _ if tile.is_wall() => '#',
            _ => '.',
        };
        self.rows_of(&self.tiles().iter().enumerate().map(plain).collect::<Vec<_>>())
    }

    /// Formats the dungeon's [area](Self::area) with each tile's own symbol, for display.
    ///
    /// # Errors
    /// The same as for [`to_rows`](Self::to_rows).
    pub fn to_symbols(&self) -> Result<String> {
        self.rows_of(&self.tiles().iter().map(|tile| tile.symbol).collect::<Vec<_>>())
    }

    fn rows_of(&self, symbols: &[char]) -> Result<String> {
        let area = self.area();
        limits::check_size(area.size())?;
        let mut text = String::with_capacity((area.width as usize + 1) * area.height as usize);
        let last = area.last().unwrap_or_default();
        for cell @ Cell { x, .. } in area.cells() {
            text.push(symbols[usize::from(self.get(cell).number())]);
            if x == last.x {
                text.push('\n');
            }
        }
        Ok(text)
    }
}
