//! A fixed-size array of rows: one block of a stack, or the whole stack if it fits in one block.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::column_heights::PendingHeights;
use super::piece_mask::{MAX_PIECE_HEIGHT, PieceMask};

/// Copying or zeroing this fixed number of rows takes one or two instructions, whereas a variable
/// count needs a function call.
const VECTOR_ROW_COUNT: usize = 32;
/// After a line clear, the next occupied cell of an unresolved column is usually within this many
/// rows.
const NEAR_ROW_COUNT: usize = 4;

#[derive(Debug, Clone)]
pub struct RowBlock(pub [u16; RowBlock::ROW_COUNT]);

impl Default for RowBlock {
    fn default() -> Self {
        Self([0; Self::ROW_COUNT])
    }
}

impl RowBlock {
    pub const ROW_COUNT: usize = 512;

    /// Removes all cells. `height` is the current stack height.
    #[inline(always)]
    pub fn clear(&mut self, height: usize) {
        self.0[..VECTOR_ROW_COUNT].fill(0);
        if height > VECTOR_ROW_COUNT {
            self.0[..height].fill(0);
        }
    }

    /// Returns the mask of the columns that contain at least one occupied cell.
    #[inline(always)]
    pub fn compute_column_mask(&self) -> u16 {
        self.0.iter().fold(0, |mask, row| mask | row)
    }

    /// Records in `pending_heights` the highest occupied cell below `end_row` in each of `columns`.
    /// The block starts at stack row `first_row`, and `end_row` is relative to it. Returns the
    /// columns that remain unresolved.
    #[inline(always)]
    pub fn find_column_tops<S: Simd>(
        &self,
        first_row: usize,
        end_row: usize,
        columns: u16,
        pending_heights: &mut PendingHeights<S>,
    ) -> u16 {
        if end_row == 0 || columns == 0 {
            return columns;
        }
        // If `end_row < NEAR_ROW_COUNT`, the slice includes rows from `end_row` upward, which are
        // empty in `columns`.
        let mut end_row = end_row.saturating_sub(NEAR_ROW_COUNT);
        let mut columns = pending_heights.resolve_columns(
            &self.0[end_row..][..NEAR_ROW_COUNT],
            first_row + end_row,
            columns,
        );
        while columns != 0 && end_row > 0 {
            let start_row = end_row.saturating_sub(VECTOR_ROW_COUNT);
            let row_vector = u16x32::from_slice(
                pending_heights.simd(),
                &self.0[start_row..start_row + VECTOR_ROW_COUNT],
            );
            let occupied_rows = (row_vector & columns).simd_ne(0).to_bitmask();
            let Some(highest_index) = occupied_rows.highest_one() else {
                end_row = start_row;
                continue;
            };
            end_row = start_row + highest_index as usize;
            pending_heights.set_top_row(first_row + end_row, columns & self.0[end_row]);
            columns &= !self.0[end_row];
        }
        columns
    }

    /// Inserts `piece` with its lowest cells in `row`. Returns the updated bitmasks of `row` and
    /// `row + 1`, or `None` if `row` is too near the top of the block.
    #[inline(always)]
    pub fn insert_piece(&mut self, row: usize, piece: &PieceMask) -> Option<[u16; 2]> {
        let rows = self.0.get_mut(row..=row + MAX_PIECE_HEIGHT)?.as_mut_array()?;
        // Update all four rows as one `u64`; the compiler does not merge the operations itself.
        *rows = unpack_rows(pack_rows(*rows) | pack_rows(piece.rows));
        Some([rows[0], rows[1]])
    }

    /// Removes `rows`, a range of one or two rows, and shifts the higher rows down.
    #[inline(always)]
    pub fn remove_rows(&mut self, rows: Range<usize>) {
        // All rows above an empty row are empty, so they need not be shifted.
        let is_near_top = rows.end + VECTOR_ROW_COUNT <= Self::ROW_COUNT
            && self.0[rows.start + VECTOR_ROW_COUNT] == 0;
        if is_near_top {
            self.0.copy_within(rows.end..rows.end + VECTOR_ROW_COUNT, rows.start);
        } else {
            self.0.copy_within(rows.end.., rows.start);
            self.0[Self::ROW_COUNT - rows.len()..].fill(0);
        }
    }
}

#[inline(always)]
fn pack_rows(rows: [u16; 4]) -> u64 {
    rows.into_iter().rfold(0, |word, row| word << u16::BITS | u64::from(row))
}

#[inline(always)]
fn unpack_rows(word: u64) -> [u16; 4] {
    [0, 1, 2, 3].map(|index| (word >> (index * u16::BITS)) as u16)
}
