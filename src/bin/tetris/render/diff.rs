//! Computes the cells that differ between two text buffers.

use std::ops::Range;

use tetris::view::TextBuffer;

/// The longest run of unchanged cells within a span. Rewriting them takes fewer bytes than moving
/// the cursor past them.
const MAX_MERGE_GAP: usize = 3;

/// A range of columns in one row where two buffers differ.
#[derive(Debug)]
pub struct ChangedSpan {
    pub columns: Range<usize>,
    /// The row index, from the top.
    pub y: usize,
}

/// Returns the spans that differ between `old` and `new`, top to bottom, then left to right.
pub fn diff_cells(old: &TextBuffer, new: &TextBuffer) -> Vec<ChangedSpan> {
    let width = old.width().max(new.width());
    let mut changes = Vec::new();
    for y in 0..old.height().max(new.height()) {
        let changed_columns: Vec<_> =
            (0..width).filter(|&x| old.get(x, y) != new.get(x, y)).collect();
        for run in changed_columns.chunk_by(|x, next| next - x <= MAX_MERGE_GAP + 1) {
            changes.push(ChangedSpan { columns: run[0]..run[run.len() - 1] + 1, y });
        }
    }
    changes
}
