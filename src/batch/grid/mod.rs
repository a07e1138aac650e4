//! The storage of a [`Stack`](super::Stack): its rows and its column heights.

pub mod chunked_rows;
pub mod column_heights;
pub mod piece_mask;
mod row_block;
mod segment_tree;

use std::ops::Range;

use super::entry::FULL_ROW;

/// The lowest two rows that a dropped piece occupies. No other row can be full: only L and J have a
/// third row, where the column that the piece's base just fell through is empty.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct ModifiedRows {
    pub lowest_row: usize,
    pub cells: [u16; 2],
}

impl ModifiedRows {
    #[inline(always)]
    pub fn has_full_row(self) -> bool {
        // Pack both rows into one word. Adding 1 to a row carries into the bit after the last
        // column only if the row is full.
        let pack_rows = |[lower, upper]: [u16; 2]| u32::from(lower) | u32::from(upper) << u16::BITS;
        (pack_rows(self.cells) + pack_rows([1; 2])) & pack_rows([FULL_ROW + 1; 2]) != 0
    }

    #[inline(always)]
    pub fn full_rows(self) -> Range<usize> {
        let [is_lower_full, is_upper_full] = self.cells.map(|cells| cells == FULL_ROW);
        let upper_row = self.lowest_row + 1;
        upper_row - usize::from(is_lower_full)..upper_row + usize::from(is_upper_full)
    }
}
