//! A two-dimensional buffer of styled characters.

use std::fmt::{self, Write as _};
use std::ops::Range;

use owo_colors::OwoColorize;

use super::{CellStyle, ColorMode};

/// One styled character of a text buffer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Cell {
    glyph: char,
    style: CellStyle,
}

impl Cell {
    pub const BLANK: Self = Self { glyph: ' ', style: CellStyle::Plain };

    /// Creates a cell. A space ignores `style`, so that all spaces compare equal.
    pub fn new(glyph: char, style: CellStyle) -> Self {
        if glyph == ' ' { Self::BLANK } else { Self { glyph, style } }
    }
}

/// A two-dimensional buffer of styled characters. Displays as plain text with a newline after each
/// row, and compares equal to a string with the same lines.
///
/// ```
/// let grid = tetris::view::grid(&"I3".parse()?);
/// assert_eq!(grid, "|   ####   |\n+----------+\n 0123456789");
/// # Ok::<(), tetris::batch::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct TextBuffer {
    /// The rows, from the top down. They may differ in length.
    rows: Vec<Vec<Cell>>,
}

impl TextBuffer {
    /// Creates a buffer from the lines of `text`, in [`CellStyle::Plain`].
    pub fn from_text(text: &str) -> Self {
        let mut buffer = Self::default();
        for line in text.lines() {
            buffer.push(line, CellStyle::Plain);
        }
        buffer
    }

    pub(super) fn from_line(text: &str, style: CellStyle) -> Self {
        let mut buffer = Self::default();
        buffer.push(text, style);
        buffer
    }

    /// Returns the number of characters in the longest row.
    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Returns the number of rows.
    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// Returns a value that displays the buffer with ANSI colours, for a terminal.
    #[doc(alias = "display_ansi")]
    pub fn colored(&self) -> impl fmt::Display {
        self.display(ColorMode::On)
    }

    /// Returns a value that displays the buffer, with ANSI colours if `color_mode` is on.
    pub fn display(&self, color_mode: ColorMode) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            for row in &self.rows {
                write_cells(f, trim_trailing_blanks(row), color_mode)?;
                f.write_char('\n')?;
            }
            Ok(())
        })
    }

    /// Returns a copy of the buffer followed by a style map with one [`CellStyle::letter`] per
    /// character. Unlike [`colored`](Self::colored) output, the result is readable in a snapshot.
    #[doc(alias = "with_style_map")]
    pub fn annotated(&self) -> Self {
        let mut buffer = self.clone();
        buffer.push("", CellStyle::Plain);
        for row in &self.rows {
            let letters = row.iter().map(|&cell| match cell {
                Cell::BLANK => Cell::BLANK,
                _ => Cell::new(cell.style.letter(), CellStyle::Plain),
            });
            buffer.rows.push(letters.collect());
        }
        buffer
    }

    /// Writes the single line `text` in `style`, starting at column `x` of row `y`. The origin is
    /// the top left, and the buffer grows as needed.
    pub fn write(&mut self, x: usize, y: usize, text: &str, style: CellStyle) {
        let cells = self.cells_mut(x, y, text.chars().count());
        for (cell, glyph) in cells.iter_mut().zip(text.chars()) {
            *cell = Cell::new(glyph, style);
        }
    }

    /// Appends the single line `text` in `style` as a new bottom row.
    pub fn push(&mut self, text: &str, style: CellStyle) {
        self.write(0, self.height(), text, style);
    }

    pub(super) fn push_cells(&mut self, cells: Vec<Cell>) {
        self.rows.push(cells);
    }

    /// Copies `other` over this buffer, with its top-left corner at column `x` of row `y`.
    pub fn overlay(&mut self, x: usize, y: usize, other: &Self) {
        for (y, row) in (y..).zip(&other.rows) {
            self.cells_mut(x, y, row.len()).copy_from_slice(row);
        }
    }

    /// Appends the rows of `other` at the bottom.
    pub fn append(&mut self, mut other: Self) {
        self.rows.append(&mut other.rows);
    }

    /// Returns a copy of the rows in `rows`, ignoring any that are out of bounds.
    pub fn copy_rows(&self, rows: Range<usize>) -> Self {
        Self { rows: self.rows.iter().take(rows.end).skip(rows.start).cloned().collect() }
    }

    /// Truncates every row to at most `width` characters. A number that would be split is removed.
    pub fn truncate_width(&mut self, width: usize) {
        for row in &mut self.rows {
            let is_digit = |x: usize| row.get(x).is_some_and(|cell| cell.glyph.is_ascii_digit());
            let splits_number = |&end: &usize| end > 0 && is_digit(end - 1) && is_digit(end);
            let end = (0..=width).rfind(|end| !splits_number(end)).unwrap_or(0);
            row.truncate(end);
        }
    }

    /// Returns the character and style at column `x` of row `y`, or a plain space if out of bounds.
    pub fn get(&self, x: usize, y: usize) -> (char, CellStyle) {
        let cell = self.rows.get(y).and_then(|row| row.get(x)).unwrap_or(&Cell::BLANK);
        (cell.glyph, cell.style)
    }

    /// Returns a value that displays `columns` of row `y`, including trailing blanks, with ANSI
    /// colours if `color_mode` is on.
    pub fn display_span(
        &self,
        columns: Range<usize>,
        y: usize,
        color_mode: ColorMode,
    ) -> impl fmt::Display {
        let styled_glyphs = columns.map(|x| self.get(x, y));
        let cells: Vec<_> = styled_glyphs.map(|(glyph, style)| Cell::new(glyph, style)).collect();
        fmt::from_fn(move |f| write_cells(f, &cells, color_mode))
    }

    fn cells_mut(&mut self, x: usize, y: usize, cell_count: usize) -> &mut [Cell] {
        if self.rows.len() <= y {
            self.rows.resize_with(y + 1, Vec::new);
        }
        let row = &mut self.rows[y];
        if row.len() < x + cell_count {
            row.resize(x + cell_count, Cell::BLANK);
        }
        &mut row[x..x + cell_count]
    }
}

impl fmt::Display for TextBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display(ColorMode::Off).fmt(f)
    }
}

/// Formats the plain text after a newline, so that it is aligned in assertion failure messages.
impl fmt::Debug for TextBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl PartialEq<str> for TextBuffer {
    fn eq(&self, text: &str) -> bool {
        self.to_string().lines().eq(text.lines())
    }
}

impl PartialEq<&str> for TextBuffer {
    fn eq(&self, text: &&str) -> bool {
        *self == **text
    }
}

impl PartialEq<String> for TextBuffer {
    fn eq(&self, text: &String) -> bool {
        *self == *text.as_str()
    }
}

fn trim_trailing_blanks(row: &[Cell]) -> &[Cell] {
    let last_index = row.iter().rposition(|&cell| cell != Cell::BLANK);
    last_index.map_or(&[], |last_index| &row[..=last_index])
}

/// Writes `cells` with one escape sequence per run of equal style. A blank cell ends a run only if
/// the run's style has a background colour.
fn write_cells(f: &mut fmt::Formatter<'_>, cells: &[Cell], color_mode: ColorMode) -> fmt::Result {
    let mut run = String::with_capacity(cells.len());
    let mut style = CellStyle::Plain;
    for &cell in cells {
        let ends_run = cell.style != style && (cell != Cell::BLANK || style.has_background());
        if color_mode != ColorMode::Off && ends_run {
            write!(f, "{}", run.style(style.to_ansi_style(color_mode)))?;
            run.clear();
            style = cell.style;
        }
        run.push(cell.glyph);
    }
    write!(f, "{}", run.style(style.to_ansi_style(color_mode)))
}
