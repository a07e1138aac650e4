//! A heuristic with no trained weights, for goals with a target row count.
//!
//! Challenge par values are computed with this heuristic, so its constants must never change.

use super::{Heuristic, SearchState};
use crate::board::{ColumnMask, TOTAL_ROWS};
use crate::piece::Piece;

// The components of a row's cost, in units of a quarter of an empty cell.
const EMPTY_CELL_COST: u32 = 4;
/// The cost per run of empty cells.
const GAP_COST: u32 = 4;
const HOLE_COST: u32 = 4;
const ROW_WITH_HOLE_COST: u32 = 8;

/// Estimates the remaining cost as the total cost of the cheapest rows needed to reach the target.
#[derive(Debug, Clone, Copy)]
pub struct LineClearHeuristic {
    /// The total number of cleared rows that completes the goal.
    pub target_row_count: u32,
}

impl Heuristic for LineClearHeuristic {
    #[inline(always)]
    fn evaluate_state(&mut self, state: &SearchState, _: &[Piece]) -> f32 {
        let board = &state.board;
        let remaining_row_count = (self.target_row_count - state.tally.rows) as usize;
        let mut row_costs = [0; TOTAL_ROWS];
        let mut covered = ColumnMask::EMPTY;
        for (y, &row) in board.rows().iter().enumerate().rev() {
            let empty = board.full_row_mask() - row;
            let hole_count = (covered & empty).len();
            let gap_count = (empty - empty.shift_right(1)).len();
            row_costs[y] = EMPTY_CELL_COST * empty.len()
                + GAP_COST * gap_count
                + HOLE_COST * hole_count
                + ROW_WITH_HOLE_COST * u32::from(hole_count > 0);
            covered |= row;
        }
        let row_costs = &mut row_costs[..board.rows().len()];
        row_costs.sort_unstable();
        let empty_row_cost = EMPTY_CELL_COST * board.width() as u32 + GAP_COST;
        let stack_cost: u32 = row_costs.iter().take(remaining_row_count).sum();
        let above_stack_cost =
            remaining_row_count.saturating_sub(row_costs.len()) as u32 * empty_row_cost;
        (stack_cost + above_stack_cost) as f32
    }
}
