//! The grid state produced by one sequence.

use std::fmt;
use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::entry::{Entry, Token, get_shape};
use super::error::Overflow;
use super::grid::ModifiedRows;
use super::grid::chunked_rows::ChunkedRows;
use super::grid::column_heights::ColumnHeights;
use super::grid::piece_mask::PieceMask;
use crate::simd;

/// The grid state after a sequence such as `I0,I4,Q8`. `FromStr` parses and evaluates a sequence,
/// and `Display` renders the stack as [`grid`](crate::view::grid) does.
///
/// ```
/// let mut stack: tetris::batch::Stack = "I0,I4".parse()?;
/// stack.push("Q8".parse()?)?;
/// assert_eq!(stack.height(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Stack {
    column_heights: ColumnHeights,
    rows: ChunkedRows,
}

impl Stack {
    /// Returns the number of rows up to and including the highest occupied cell.
    pub fn height(&self) -> usize {
        self.column_heights.height()
    }

    /// Returns the bitmask of occupied cells in row `y`. Row 0 is the bottom row, and bit 0 is the
    /// leftmost column.
    pub fn row(&self, y: usize) -> u16 {
        if y < super::MAX_HEIGHT { self.rows.get(y) } else { 0 }
    }

    /// Returns the result of dropping `entry`, without modifying the stack.
    pub fn simulate_drop(&self, entry: Entry) -> DropResult {
        let piece = PieceMask::from_token(entry.to_token());
        let lowest_row = self.column_heights.find_drop_row(piece);
        let cells =
            [0, 1].map(|row_offset| self.row(lowest_row + row_offset) | piece.rows[row_offset]);
        let rows = lowest_row..lowest_row + get_shape(entry.kind()).height as usize;
        let cleared_rows = ModifiedRows { lowest_row, cells }.full_rows();
        let height = self.height().max(rows.end) - cleared_rows.len();
        DropResult { entry, rows, cleared_rows, height }
    }

    /// Drops `entry` and clears any rows that it completes.
    ///
    /// # Errors
    ///
    /// Returns [`Overflow`] if the height would exceed [`MAX_HEIGHT`](super::MAX_HEIGHT) or memory
    /// allocation fails.
    pub fn push(&mut self, entry: Entry) -> Result<(), Overflow> {
        self.push_tokens([entry.to_token()])
    }

    /// Drops `entries` in order.
    ///
    /// # Errors
    ///
    /// Fails under the same conditions as [`push`](Self::push). The entries before the failing
    /// entry remain applied.
    pub fn extend(&mut self, entries: &[Entry]) -> Result<(), Overflow> {
        self.push_tokens(entries.iter().map(|entry| entry.to_token()))
    }

    /// Removes all cells. Reuses the allocation if the stack has never exceeded 512 rows.
    pub fn clear(&mut self) {
        let height = self.height();
        self.rows.clear(height);
        self.column_heights = Default::default();
    }

    /// Drops `tokens` in order. `tokens` must not contain a line end.
    pub(super) fn push_tokens(
        &mut self,
        tokens: impl IntoIterator<Item = Token>,
    ) -> Result<(), Overflow> {
        for token in tokens {
            debug_assert!(!token.is_line_end());
            let piece = PieceMask::from_token(token);
            let lowest_row = self.column_heights.find_drop_row(piece);
            let cells = self.rows.insert_piece(lowest_row, piece)?;
            self.column_heights.raise_columns(piece, lowest_row);
            if (ModifiedRows { lowest_row, cells }).has_full_row() {
                self.clear_rows(lowest_row, cells);
            }
        }
        Ok(())
    }

    /// Clears the full rows among `cells`, which start at `lowest_row`. Not inlined, because the
    /// calling loop would otherwise prepare the arguments on every drop.
    #[inline(never)]
    fn clear_rows(&mut self, lowest_row: usize, cells: [u16; 2]) {
        let full_rows = ModifiedRows { lowest_row, cells }.full_rows();
        dispatch!(simd::detect_level(), simd => self.remove_full_rows(simd, full_rows));
    }

    /// Removes `full_rows`. A column whose top cell is removed is lowered to its next occupied
    /// cell, at any depth.
    #[inline(always)]
    fn remove_full_rows(&mut self, simd: impl Simd, full_rows: Range<usize>) {
        self.rows.remove_rows(full_rows.clone());
        let (mut pending_heights, unresolved_columns) =
            self.column_heights.lower_heights(simd, full_rows.clone());
        self.rows.find_column_tops(full_rows.start, unresolved_columns, &mut pending_heights);
        pending_heights.store_heights(&mut self.column_heights);
    }
}

impl PartialEq for Stack {
    fn eq(&self, other: &Self) -> bool {
        self.height() == other.height() && (0..self.height()).all(|y| self.row(y) == other.row(y))
    }
}

impl Eq for Stack {}

impl fmt::Debug for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stack").field("height", &self.height()).finish_non_exhaustive()
    }
}

/// The placement of an entry on a stack, with the resulting line clears and height.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DropResult {
    /// The dropped entry.
    pub entry: Entry,
    /// The rows that the piece occupies before any row is cleared.
    pub rows: Range<usize>,
    /// The zero, one or two rows that the piece completes.
    pub cleared_rows: Range<usize>,
    /// The stack height after `cleared_rows` are removed.
    pub height: usize,
}

impl DropResult {
    /// Returns the bitmask of the piece's cells in row `y` before any row is cleared.
    pub fn row_mask(&self, y: usize) -> u16 {
        if !self.rows.contains(&y) {
            return 0;
        }
        PieceMask::from_token(self.entry.to_token()).rows[y - self.rows.start]
    }

    /// Returns the bitmask of the piece's cells in row `y` after `cleared_rows` are removed.
    pub fn remaining_row_mask(&self, y: usize) -> u16 {
        self.row_mask(if y < self.cleared_rows.start { y } else { y + self.cleared_rows.len() })
    }
}
