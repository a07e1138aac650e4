//! Counts the kinds of drops and clears that sequences contain.

use std::collections::BTreeSet;

use tetris::Kind;
use tetris::batch::{DropResult, Overflow, Sequence, Stack};

use super::suite::count_entries_within_height;

/// The minimum row index of a clear that is counted in `high_clear_count`.
const HIGH_CLEAR_MIN_ROW: usize = 4;

/// The maximum height that one edition of the exercise guarantees.
const COMMON_HEIGHT_LIMIT: usize = 100;

/// The most difficult case that a sequence contains.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseCategory {
    NoClear,
    SingleClears,
    DoubleClear,
    UncoveredDrop,
    TallStack,
}

impl CaseCategory {
    pub fn from_sequence(sequence: &Sequence) -> Result<Self, Overflow> {
        // Check the height first, because `Coverage` takes O(height) time per clear.
        if count_entries_within_height(sequence, COMMON_HEIGHT_LIMIT)? < sequence.0.len() {
            return Ok(Self::TallStack);
        }
        let coverage = Coverage::from_sequences([sequence].into_iter())?;
        Ok(if coverage.uncovered_drop_count > 0 {
            Self::UncoveredDrop
        } else if coverage.double_clear_count > 0 {
            Self::DoubleClear
        } else if coverage.single_clear_count > 0 {
            Self::SingleClears
        } else {
            Self::NoClear
        })
    }

    /// Returns the clause that follows "where" in the report.
    pub fn description(self) -> &'static str {
        match self {
            Self::NoClear => "no row clears",
            Self::SingleClears => "rows clear one at a time",
            Self::DoubleClear => "two rows clear at once",
            Self::UncoveredDrop => "a piece drops into what a clear uncovered",
            Self::TallStack => "the stack passes 100 rows",
        }
    }
}

#[derive(Debug, Default)]
pub struct Coverage {
    pub piece_count: usize,
    pub max_height: usize,
    pub clearing_kinds: BTreeSet<Kind>,
    pub single_clear_count: usize,
    pub double_clear_count: usize,
    /// The number of clears that remove the upper row of a piece but not its lower row.
    pub upper_clear_count: usize,
    pub high_clear_count: usize,
    /// The number of clears after which the row above the cleared rows has an overhang.
    pub overhang_clear_count: usize,
    /// The number of drops into a hole that a clear has uncovered.
    pub uncovered_drop_count: usize,
}

impl Coverage {
    pub fn from_sequences<'a>(
        sequences: impl Iterator<Item = &'a Sequence>,
    ) -> Result<Self, Overflow> {
        let mut coverage = Self::default();
        for sequence in sequences {
            coverage.add_sequence(sequence)?;
        }
        Ok(coverage)
    }

    fn add_sequence(&mut self, sequence: &Sequence) -> Result<(), Overflow> {
        self.piece_count += sequence.0.len();
        let mut stack = Stack::default();
        // For each row, the mask of the empty cells that have ever been below a filled cell.
        let mut hole_masks: Vec<u16> = Vec::new();
        for &entry in &sequence.0 {
            let drop_result = stack.simulate_drop(entry);
            self.max_height = self.max_height.max(drop_result.rows.end);
            hole_masks.resize(hole_masks.len().max(drop_result.rows.end), 0);
            if drop_result.rows.clone().any(|y| drop_result.row_mask(y) & hole_masks[y] != 0) {
                self.uncovered_drop_count += 1;
            }
            let mut covered_mask = 0;
            for y in (0..drop_result.rows.end).rev() {
                // Below a filled cell or an existing hole, the column is already marked.
                covered_mask &= !(stack.row(y) | hole_masks[y]);
                if covered_mask == 0 && y < drop_result.rows.start {
                    break;
                }
                let filled_mask = stack.row(y) | drop_result.row_mask(y);
                hole_masks[y] = (hole_masks[y] | covered_mask) & !filled_mask;
                covered_mask |= drop_result.row_mask(y);
            }
            hole_masks.drain(drop_result.cleared_rows.clone());
            stack.push(entry)?;
            self.record_clear(&drop_result, &stack);
        }
        Ok(())
    }

    fn record_clear(&mut self, drop_result: &DropResult, stack_after: &Stack) {
        let first_cleared_row = drop_result.cleared_rows.start;
        match drop_result.cleared_rows.len() {
            0 => return,
            1 => self.single_clear_count += 1,
            _ => self.double_clear_count += 1,
        }
        self.clearing_kinds.insert(drop_result.entry.kind());
        self.upper_clear_count += usize::from(first_cleared_row > drop_result.rows.start);
        self.high_clear_count += usize::from(first_cleared_row >= HIGH_CLEAR_MIN_ROW);
        self.overhang_clear_count += usize::from(
            stack_after.row(first_cleared_row + 1) & !stack_after.row(first_cleared_row) != 0,
        );
    }
}
