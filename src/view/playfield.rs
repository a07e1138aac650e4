//! The playfield: a board with walls and a ruler, rendered with two characters per cell.

use super::{Cell, CellStyle, TextBuffer};
use crate::board::{RowMask, VISIBLE_ROWS};
use crate::game::Position;

pub const ACTIVE_GLYPH: &str = "[]";
pub const LOCKED_GLYPH: &str = "##";
pub const GHOST_GLYPH: &str = "::";
pub const AIM_GLYPH: &str = "<>";
pub const COVERED_GLYPH: &str = "!!";
pub const EMPTY_GLYPH: &str = " .";
const CLEARING_GLYPH: &str = "==";

/// Draws into a text buffer using board coordinates.
pub struct PlayfieldRenderer {
    buffer: TextBuffer,
    /// The board row that maps to row 0 of `buffer`.
    top_row: i8,
    width: i8,
}

impl PlayfieldRenderer {
    /// Renders the locked cells of `position`, with `headroom_rows` hidden rows above the walls.
    pub fn new(position: &Position, headroom_rows: i8) -> Self {
        let width = position.board().width();
        let top_row = VISIBLE_ROWS + headroom_rows - 1;
        let mut buffer = TextBuffer::default();
        for y in (0..=top_row).rev() {
            buffer.push_cells(render_row(position, y));
        }
        buffer.push(&format_ruler(width), CellStyle::Plain);
        Self { buffer, top_row, width }
    }

    pub fn draw_cells(
        &mut self,
        cells: impl IntoIterator<Item = (i8, i8)>,
        glyph: &str,
        style: CellStyle,
    ) {
        for (x, y) in cells {
            if y <= self.top_row {
                self.buffer.write(1 + 2 * x as usize, (self.top_row - y) as usize, glyph, style);
            }
        }
    }

    pub fn draw_clearing_rows(&mut self, rows: RowMask) {
        for y in rows.iter() {
            self.draw_cells(
                (0..self.width).map(|x| (x, y as i8)),
                CLEARING_GLYPH,
                CellStyle::Clearing,
            );
        }
    }

    pub fn into_buffer(self) -> TextBuffer {
        self.buffer
    }
}

fn render_row(position: &Position, y: i8) -> Vec<Cell> {
    let board = position.board();
    let is_visible = y < VISIBLE_ROWS;
    let wall = Cell::new(if is_visible { '|' } else { ' ' }, CellStyle::Plain);
    let empty_glyph = if is_visible { EMPTY_GLYPH } else { "  " };
    // Reserve capacity for the panel, which is appended to the row later.
    let mut cells = Vec::with_capacity(80);
    cells.push(wall);
    for x in 0..board.width() {
        let (glyph, style) = if board.is_filled(x, y) {
            (LOCKED_GLYPH, position.kind_at(x, y).map_or(CellStyle::Garbage, CellStyle::Piece))
        } else {
            (empty_glyph, CellStyle::Faint)
        };
        cells.extend(glyph.bytes().map(|byte| Cell::new(byte.into(), style)));
    }
    cells.push(wall);
    cells
}

/// Formats a ruler such as `+-0-1-2+`, with the last digit of each column index in `0..width`.
fn format_ruler(width: i8) -> String {
    let mut ruler = String::from('+');
    for digit in ('0'..='9').cycle().take(width as usize) {
        ruler.push('-');
        ruler.push(digit);
    }
    ruler + "+"
}
