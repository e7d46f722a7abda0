//! Rows of symbols: a format of their own, and the heart of the XML format.

use kasuri::tiles::{Cell, Tile};

use crate::error::{Error, Result};
use crate::limits::{self, MAX_SIDE};
use crate::model::{Area, DEFAULT_TILE_SIZE, Dungeon, Legend};

/// Reads rows of one length. White space around a row does not count.
pub(crate) struct Rows<'a> {
    source: &'a str,
    legend: &'a Legend,
    /// How many rows are to come in all, so that the size is known after the first.
    height: usize,
    width: Option<usize>,
    /// Why a row should have that width.
    reason: &'static str,
    /// What to say of the symbols that there are.
    known: &'static str,
    tiles: Vec<Tile>,
    /// The symbols of this row so far, where the last one ends, and white space that followed it.
    column: usize,
    end: Option<usize>,
    gap: Option<(char, usize)>,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(source: &'a str, legend: &'a Legend, height: usize) -> Self {
        let (width, tiles, column, end, gap) = Default::default();
        let known = "'#', '.' and '+' are built in, and XML declares others with <tile>";
        Self {
            source,
            legend,
            height,
            width,
            reason: "the first has",
            known,
            tiles,
            column,
            end,
            gap,
        }
    }

    pub(crate) fn of_width(self, width: usize, reason: &'static str) -> Self {
        Self { width: Some(width), reason, ..self }
    }

    pub(crate) fn knowing(self, known: &'static str) -> Self {
        Self { known, ..self }
    }

    /// Takes a piece of a row, which starts at a byte of the source.
    pub(crate) fn push(&mut self, text: &str, offset: usize) -> Result<()> {
        let most = self.width.unwrap_or(MAX_SIDE as usize);
        for (index, symbol) in text.char_indices() {
            match self.legend.get(symbol) {
                Some(tile) if self.gap.is_none() && self.column < most => {
                    self.tiles.push(tile);
                    (self.column, self.end) =
                        (self.column + 1, Some(offset + index + symbol.len_utf8()));
                }
                None if symbol.is_whitespace() => {
                    self.gap = self.gap.or((self.column > 0).then_some((symbol, offset + index)));
                }
                known => return Err(self.refusal(symbol, known.is_some(), offset + index)),
            }
        }
        Ok(())
    }

    #[cold]
    fn refusal(&self, symbol: char, is_known: bool, offset: usize) -> Error {
        let (error, offset) = match (self.gap, self.width) {
            (Some((space, offset)), _) => {
                (Error::invalid(format!("{space:?} is no tile; write '.' for floor")), offset)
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
                Error::invalid(format!("this row is too long: {} {width} cells", self.reason)),
                offset,
            ),
            _ => (
                limits::too_large(format!("this row is longer than the limit of {MAX_SIDE} cells")),
                offset,
            ),
        };
        error.at(self.source, offset)
    }

    /// Ends the row that starts at a byte of the source.
    pub(crate) fn end_row(&mut self, start: usize) -> Result<()> {
        let (length, end) = (std::mem::take(&mut self.column), self.end.take().unwrap_or(start));
        self.gap = None;
        let fault = match self.width {
            Some(width) if length == width => return Ok(()),
            _ if length == 0 => "this row is empty".into(),
            Some(width) => {
                format!("this row is too short: it has {length} cells, but {} {width}", self.reason)
            }
            None => {
                limits::check_size([length as u64, self.height as u64])
                    .map_err(|error| error.at(self.source, start))?;
                // A file that is too short for its rows fails before it needs the room.
                self.tiles.reserve_exact((length * self.height).min(self.source.len()) - length);
                self.width = Some(length);
                return Ok(());
            }
        };
        Err(Error::invalid(fault).at(self.source, end))
    }

    /// The area from this least cell, and its tiles.
    pub(crate) fn finish(self, least: [i32; 2]) -> (Area, Vec<Tile>) {
        let width = self.width.unwrap_or_default();
        let height = self.tiles.len().checked_div(width).unwrap_or_default();
        (Area::new(least, [width as u32, height as u32]), self.tiles)
    }
}

/// Reads a file of plain rows.
pub(crate) fn read(text: &str) -> Result<Dungeon> {
    let (mut dungeon, body) = (Dungeon::chunked([DEFAULT_TILE_SIZE; 2])?, text.trim());
    if body.is_empty() {
        return Err(Error::invalid("it is empty"));
    }
    let mut rows = Rows::new(text, &dungeon.legend, body.lines().count());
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
    /// Its [area](Self::area) as lines of `#`, `.` and `+`, which load as a dungeon too. A tile that
    /// the game added is `#` if it [is a wall](crate::TileDef::is_wall), and otherwise `.`.
    ///
    /// # Errors
    /// If its chunks lie so far apart that the area is past the [limits].
    pub fn to_rows(&self) -> Result<String> {
        let plain = |(number, tile): (usize, &crate::TileDef)| match number {
            0..Self::BUILT_IN => tile.symbol,
            _ if tile.is_wall() => '#',
            _ => '.',
        };
        self.rows_of(&self.tiles().iter().enumerate().map(plain).collect::<Vec<_>>())
    }

    /// The same with each tile's own symbol, for people to look at.
    ///
    /// # Errors
    /// As [`to_rows`](Self::to_rows).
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
