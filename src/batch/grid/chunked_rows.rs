//! Growable row storage in which the cost of a line clear is nearly independent of the height.
//!
//! Rows are stored in blocks, so a removal shifts only the higher rows of the same block. That
//! block then has one row fewer, and a [`SegmentTree`] tracks the row counts.

use std::ops::Range;

use fearless_simd::Simd;

use super::column_heights::PendingHeights;
use super::piece_mask::{MAX_PIECE_HEIGHT, PieceMask};
use super::row_block::RowBlock;
use super::segment_tree::{BlockLocation, BlockSummary, SegmentTree};
use crate::batch::MAX_HEIGHT;
use crate::batch::error::Overflow;

#[derive(Debug, Clone, Default)]
pub struct ChunkedRows {
    blocks: Vec<RowBlock>,
    /// The row count and column mask of each block. Row counts are always current; the cursor
    /// block's column mask may be stale until `cursor` moves to another block.
    tree: SegmentTree,
    /// The most recently written block. Consecutive placements are usually close together, so tree
    /// lookups are rare.
    cursor: BlockLocation,
    /// The exclusive end of the cursor block's row range.
    cursor_end: usize,
}

impl ChunkedRows {
    pub fn get(&self, row: usize) -> u16 {
        let location = if self.is_within_cursor_block(row..row + 1) {
            Some(self.cursor)
        } else {
            self.tree.locate_row(row)
        };
        location.map_or(0, |location| self.blocks[location.block_index].0[row - location.first_row])
    }

    /// Removes all cells. `height` is the current stack height.
    pub fn clear(&mut self, height: usize) {
        match &mut self.blocks[..] {
            [block] => block.clear(height),
            _ => *self = Self::default(),
        }
    }

    #[inline(always)]
    fn is_within_cursor_block(&self, rows: Range<usize>) -> bool {
        self.cursor.first_row <= rows.start && rows.end <= self.cursor_end
    }

    /// Moves the cursor to the block that contains `row`, appending blocks if needed. Returns the
    /// index of `row` within that block.
    fn seek_row(&mut self, row: usize) -> Result<usize, Overflow> {
        if !self.is_within_cursor_block(row..row + 1) {
            if row >= MAX_HEIGHT {
                return Err(Overflow::Limit);
            }
            self.sync_column_mask();
            while row >= self.tree.row_count() {
                self.append_block()?;
            }
            self.cursor = self.tree.locate_row_near(row, self.cursor);
            let row_count = self.tree.get(self.cursor.block_index).row_count as usize;
            self.cursor_end = MAX_HEIGHT.min(self.cursor.first_row + row_count);
        }
        Ok(row - self.cursor.first_row)
    }

    /// Updates the column mask of the cursor block in `tree`.
    fn sync_column_mask(&mut self) {
        if let Some(block) = self.blocks.get(self.cursor.block_index) {
            self.tree.set_column_mask(self.cursor.block_index, block.compute_column_mask());
        }
    }

    /// Appends an empty block above the existing blocks.
    fn append_block(&mut self) -> Result<(), Overflow> {
        // Compaction keeps memory use proportional to the height. Its cost is amortized over the
        // line clears that freed a third of the capacity.
        if self.tree.row_count() < self.blocks.len() * RowBlock::ROW_COUNT / 3 * 2 {
            self.compact_blocks()?;
        }
        let block_count = self.blocks.len();
        if block_count == self.tree.capacity() {
            self.tree =
                SegmentTree::new((0..block_count).map(|block_index| self.tree.get(block_index)))?;
        }
        if block_count == self.blocks.capacity() {
            // Grow by a quarter: doubling could fail for a stack that still fits in memory.
            self.blocks.try_reserve_exact(block_count / 4 + 1).map_err(|_| Overflow::Memory)?;
        }
        self.blocks.push(RowBlock::default());
        self.tree.adjust_row_count(block_count, RowBlock::ROW_COUNT as i32);
        Ok(())
    }

    /// Shifts rows down until every block has `RowBlock::ROW_COUNT` rows again.
    fn compact_blocks(&mut self) -> Result<(), Overflow> {
        let mut packed_row_count = 0;
        for block_index in 0..self.blocks.len() {
            let old_block = std::mem::take(&mut self.blocks[block_index]);
            for &cells in &old_block.0[..self.tree.get(block_index).row_count as usize] {
                self.blocks[packed_row_count / RowBlock::ROW_COUNT].0
                    [packed_row_count % RowBlock::ROW_COUNT] = cells;
                packed_row_count += 1;
            }
        }
        self.blocks.truncate(packed_row_count.div_ceil(RowBlock::ROW_COUNT));
        let summarize_block = |block: &RowBlock| BlockSummary {
            row_count: RowBlock::ROW_COUNT as u32,
            column_mask: block.compute_column_mask(),
        };
        self.tree = SegmentTree::new(self.blocks.iter().map(summarize_block))?;
        self.cursor = BlockLocation::default();
        self.cursor_end = 0;
        Ok(())
    }

    /// Inserts `piece` one row at a time, because it may span blocks or lie above the top block.
    #[inline(never)]
    fn insert_across_blocks(
        &mut self,
        lowest_row: usize,
        piece: &PieceMask,
    ) -> Result<[u16; 2], Overflow> {
        let mut row_masks = piece.rows;
        // Insert the top row first, so that an overflow leaves no partial piece.
        for (row_offset, cells) in
            row_masks.iter_mut().enumerate().rev().filter(|(_, cells)| **cells != 0)
        {
            let index = self.seek_row(lowest_row + row_offset)?;
            let row = &mut self.blocks[self.cursor.block_index].0[index];
            *row |= *cells;
            *cells = *row;
        }
        Ok([row_masks[0], row_masks[1]])
    }

    #[inline(never)]
    fn remove_across_blocks(&mut self, rows: Range<usize>) {
        for row in rows.rev() {
            self.seek_row(row).expect("seeking an existing row cannot overflow");
            self.remove_at_cursor(row..row + 1);
        }
    }

    #[inline(always)]
    fn remove_at_cursor(&mut self, rows: Range<usize>) {
        let BlockLocation { block_index, first_row } = self.cursor;
        self.blocks[block_index].remove_rows(rows.start - first_row..rows.end - first_row);
        // The top block keeps its row count: no rows lie above it, so the empty rows that were
        // shifted in are valid.
        if block_index + 1 < self.blocks.len() {
            self.tree.adjust_row_count(block_index, -(rows.len() as i32));
            self.cursor_end -= rows.len();
        }
    }

    /// Inserts `piece` with its lowest cells in `lowest_row`. Returns the updated bitmasks of that
    /// row and the next.
    #[inline(always)]
    pub fn insert_piece(
        &mut self,
        lowest_row: usize,
        piece: &PieceMask,
    ) -> Result<[u16; 2], Overflow> {
        if self.is_within_cursor_block(lowest_row..lowest_row + MAX_PIECE_HEIGHT)
            && let Some(row_masks) = self.blocks[self.cursor.block_index]
                .insert_piece(lowest_row - self.cursor.first_row, piece)
        {
            return Ok(row_masks);
        }
        self.insert_across_blocks(lowest_row, piece)
    }

    /// Removes `rows`, a range of one or two rows, and shifts the higher rows down.
    #[inline(always)]
    pub fn remove_rows(&mut self, rows: Range<usize>) {
        if self.is_within_cursor_block(rows.clone()) {
            self.remove_at_cursor(rows);
        } else {
            self.remove_across_blocks(rows);
        }
    }

    /// Records in `pending_heights` the highest occupied cell below `end_row` in each of `columns`.
    /// `end_row` must be the start of the range that was just removed.
    #[inline(always)]
    pub fn find_column_tops<S: Simd>(
        &self,
        end_row: usize,
        mut columns: u16,
        pending_heights: &mut PendingHeights<S>,
    ) {
        // `remove_rows` left the cursor at the block of the lowest removed row.
        let mut location = self.cursor;
        let mut row_count = end_row - location.first_row;
        loop {
            columns = self.blocks[location.block_index].find_column_tops(
                location.first_row,
                row_count,
                columns,
                pending_heights,
            );
            if columns == 0 {
                return;
            }
            let Some(lower_location) = self.tree.find_highest_occupied_block(columns, location)
            else {
                return;
            };
            location = lower_location;
            row_count = RowBlock::ROW_COUNT;
        }
    }
}
