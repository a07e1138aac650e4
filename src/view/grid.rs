//! Renders the grid that results from a sequence, with one character per cell.

use std::fmt;
use std::ops::Range;

use super::{Cell, CellStyle, TextBuffer};
use crate::batch::{DropResult, FULL_ROW, Stack, WIDTH};

const FLOOR: &str = "+----------+";
const RULER: &str = " 0123456789";
/// The maximum number of rows in each chunk of `Grid::render_chunks`.
const CHUNK_ROW_COUNT: usize = 100;

/// Renders all rows of `stack`, with walls and a ruler.
#[doc(alias = "render_grid")]
pub fn grid(stack: &Stack) -> TextBuffer {
    Grid::new(stack).render_excerpt(usize::MAX)
}

impl fmt::Display for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Grid::new(self).render_chunks().try_for_each(|chunk| chunk.fmt(f))
    }
}

/// A renderer for a stack, optionally with one piece highlighted as `@`.
#[derive(Debug, Clone, Copy)]
pub struct Grid<'a> {
    stack: &'a Stack,
    highlight: Highlight<'a>,
}

#[derive(Debug, Clone, Copy)]
enum Highlight<'a> {
    Disabled,
    BeforeDrop(&'a DropResult),
    AfterDrop(&'a DropResult),
}

impl<'a> Grid<'a> {
    /// Creates a grid for `stack` with no highlight.
    pub fn new(stack: &'a Stack) -> Self {
        Self { stack, highlight: Highlight::Disabled }
    }

    /// Creates a grid for `stack` that highlights the pending drop `drop_result`. Rows that the
    /// drop completes are marked with `=` and `<`.
    pub fn before_drop(stack: &'a Stack, drop_result: &'a DropResult) -> Self {
        Self { stack, highlight: Highlight::BeforeDrop(drop_result) }
    }

    /// Creates a grid for `stack` that highlights the uncleared cells of its last drop,
    /// `drop_result`.
    pub fn after_drop(stack: &'a Stack, drop_result: &'a DropResult) -> Self {
        Self { stack, highlight: Highlight::AfterDrop(drop_result) }
    }

    /// Renders all rows in chunks, from the top down, so that the output for a tall stack is never
    /// in memory all at once.
    pub fn render_chunks(self) -> impl Iterator<Item = TextBuffer> {
        let height = self.height();
        let chunk_starts = (0..height.max(1)).step_by(CHUNK_ROW_COUNT).rev();
        chunk_starts.map(move |bottom_row| {
            let mut chunk = self.render_rows(bottom_row..height.min(bottom_row + CHUNK_ROW_COUNT));
            if bottom_row == 0 {
                chunk.append(render_footer(0));
            }
            chunk
        })
    }

    /// Renders at most `max_rows` rows: the top rows, or lower ones if needed to include the
    /// highlighted piece. Adds up to three lines for the omitted row counts, floor and ruler.
    pub fn render_excerpt(self, max_rows: usize) -> TextBuffer {
        let height = self.height();
        let mut bottom_row = height.saturating_sub(max_rows);
        if let Highlight::BeforeDrop(drop_result) | Highlight::AfterDrop(drop_result) =
            self.highlight
        {
            bottom_row = bottom_row.min(drop_result.rows.start);
        }
        let end_row = height.min(bottom_row.saturating_add(max_rows));
        let mut buffer = TextBuffer::default();
        if end_row < height {
            buffer.push(&format!("+ {} above", height - end_row), CellStyle::Faint);
        }
        buffer.append(self.render_rows(bottom_row..end_row));
        buffer.append(render_footer(bottom_row));
        buffer
    }

    fn height(self) -> usize {
        match self.highlight {
            Highlight::BeforeDrop(drop_result) => self.stack.height().max(drop_result.rows.end),
            Highlight::Disabled | Highlight::AfterDrop(_) => self.stack.height(),
        }
    }

    fn render_rows(self, rows: Range<usize>) -> TextBuffer {
        let mut buffer = TextBuffer::default();
        for y in rows.rev() {
            buffer.push_cells(self.render_row(y));
        }
        buffer
    }

    fn render_row(self, y: usize) -> Vec<Cell> {
        let (highlighted_cells, style) = match self.highlight {
            Highlight::Disabled => (0, CellStyle::Plain),
            Highlight::BeforeDrop(drop_result) => {
                (drop_result.row_mask(y), CellStyle::Active(drop_result.entry.kind()))
            }
            Highlight::AfterDrop(drop_result) => {
                (drop_result.remaining_row_mask(y), CellStyle::Active(drop_result.entry.kind()))
            }
        };
        let locked_cells = self.stack.row(y);
        let is_full = locked_cells | highlighted_cells == FULL_ROW;
        let wall = Cell::new('|', CellStyle::Plain);
        let mut cells = Vec::with_capacity(WIDTH + 3);
        cells.push(wall);
        for x in 0..WIDTH {
            let column_mask = 1 << x;
            cells.push(if highlighted_cells & column_mask != 0 {
                Cell::new('@', style)
            } else if locked_cells & column_mask == 0 {
                Cell::BLANK
            } else if is_full {
                Cell::new('=', CellStyle::Clearing)
            } else {
                Cell::new('#', CellStyle::Garbage)
            });
        }
        cells.push(wall);
        if is_full {
            cells.push(Cell::new('<', CellStyle::Strong));
        }
        cells
    }
}

/// Renders the floor if `bottom_row` is 0 and the omitted row count otherwise, then the ruler.
fn render_footer(bottom_row: usize) -> TextBuffer {
    let mut buffer = TextBuffer::default();
    if bottom_row == 0 {
        buffer.push(FLOOR, CellStyle::Plain);
    } else {
        buffer.push(&format!("+ {bottom_row} below"), CellStyle::Faint);
    }
    buffer.push(RULER, CellStyle::Faint);
    buffer
}
