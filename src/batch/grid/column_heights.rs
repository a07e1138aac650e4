//! The height of each column.
//!
//! The SIMD instruction set is selected at run time. Every function here is inlined, so that it is
//! compiled once per instruction set.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x16, mask32x16};

use super::piece_mask::{MAX_PIECE_WIDTH, PieceMask};
use crate::batch::entry::{FULL_ROW, WIDTH};

/// The lane count of the smallest vector that has one lane per column.
const LANE_COUNT: usize = 16;

/// The column heights, zero-padded to one vector.
#[derive(Debug, Clone, Default)]
#[repr(C, align(64))]
pub struct ColumnHeights([i32; LANE_COUNT]);

impl ColumnHeights {
    /// Returns the maximum column height.
    pub fn height(&self) -> usize {
        self.0[..WIDTH].iter().copied().fold(0, i32::max).cast_unsigned() as usize
    }

    /// Lowers the column heights after `cleared_rows` are removed. Returns the new heights and a
    /// mask of the columns whose top cell was cleared; those are 0 until they are recomputed.
    /// Cleared rows are full, so no column ends below them.
    #[inline(always)]
    pub fn lower_heights<S: Simd>(
        &self,
        simd: S,
        cleared_rows: Range<usize>,
    ) -> (PendingHeights<S>, u16) {
        let heights = i32x16::from_slice(simd, &self.0);
        let is_above_cleared_rows = heights.simd_gt(cleared_rows.end as i32);
        let heights = is_above_cleared_rows
            .select(heights - cleared_rows.len() as i32, i32x16::splat(simd, 0));
        let unresolved_columns = FULL_ROW & !(is_above_cleared_rows.to_bitmask() as u16);
        (PendingHeights { simd, heights }, unresolved_columns)
    }

    /// Returns the row of the lowest cells of `piece` after a drop.
    ///
    /// This and [`Self::raise_columns`] access one column at a time, because a vector load that
    /// partly overlaps a recent store stalls. Inside `dispatch!` they would be auto-vectorized.
    #[inline(always)]
    pub fn find_drop_row(&self, piece: &PieceMask) -> usize {
        let compute_contact_row =
            |i: usize| self.0[get_column_index(piece.columns[i])] - piece.bottom_offsets[i];
        let left_pair = compute_contact_row(0).max(compute_contact_row(1));
        let right_pair = compute_contact_row(2).max(compute_contact_row(3));
        left_pair.max(right_pair).cast_unsigned() as usize
    }

    /// Updates the heights for `piece`, locked with its lowest cells in `row`.
    #[inline(always)]
    pub fn raise_columns(&mut self, piece: &PieceMask, row: usize) {
        // Padding elements alias the first column. Iterate in reverse so that its real height is
        // written last.
        for i in (0..MAX_PIECE_WIDTH).rev() {
            self.0[get_column_index(piece.columns[i])] = row as i32 + piece.top_offsets[i];
        }
    }
}

/// The column heights after a line clear. A column whose top cell was cleared is unresolved, and
/// has height 0 until its next occupied cell is found.
pub struct PendingHeights<S: Simd> {
    simd: S,
    heights: i32x16<S>,
}

impl<S: Simd> PendingHeights<S> {
    #[inline(always)]
    pub fn simd(&self) -> S {
        self.simd
    }

    /// Records `row` as the highest occupied row of the unresolved `columns`.
    #[inline(always)]
    pub fn set_top_row(&mut self, row: usize, columns: u16) {
        let lane_mask = mask32x16::from_bitmask(self.simd, columns.into());
        self.heights = lane_mask.select(i32x16::splat(self.simd, row as i32 + 1), self.heights);
    }

    /// Resolves those of `columns` that have an occupied cell in `rows`, which start at stack row
    /// `first_row`. Returns the columns that remain unresolved. Does not branch on cell values.
    #[inline(always)]
    pub fn resolve_columns(&mut self, rows: &[u16], first_row: usize, columns: u16) -> u16 {
        let column_bits = i16x16::from_fn(self.simd, |x| (1_u16 << x).cast_signed());
        let mut occupied_columns = 0;
        // `occupied_columns` in every lane, which avoids broadcasting it for each row.
        let mut occupied_vector = i16x16::splat(self.simd, 0);
        // Per column, the number of rows at or below its highest occupied cell.
        let mut row_counts = i16x16::splat(self.simd, 0);
        for &row in rows.iter().rev() {
            occupied_columns |= row;
            occupied_vector |= row.cast_signed();
            row_counts += (occupied_vector & column_bits).min(i16x16::splat(self.simd, 1));
        }
        let (left, right) = row_counts.widen();
        let tops = left.combine(right) + first_row as i32;
        let lane_mask = mask32x16::from_bitmask(self.simd, (columns & occupied_columns).into());
        self.heights = lane_mask.select(tops, self.heights);
        columns & !occupied_columns
    }

    #[inline(always)]
    pub fn store_heights(self, column_heights: &mut ColumnHeights) {
        self.heights.store_slice(&mut column_heights.0);
    }
}

/// Converts `column` to an array index. The modulo never changes the value, but lets the compiler
/// elide the bounds check.
#[inline(always)]
fn get_column_index(column: u8) -> usize {
    usize::from(column) % LANE_COUNT
}
