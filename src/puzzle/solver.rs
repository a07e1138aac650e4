//! A depth-first search that checks whether a puzzle is solvable and counts its solutions.

use crate::board::Board;
use crate::greedy_bot::find_placements;
use crate::piece::Piece;

const CELLS_PER_PIECE: u32 = 4;

/// A search node: the board, the remaining pieces and the number of rows still to clear.
#[derive(Debug, Clone, Copy)]
pub struct PuzzleState<'a> {
    pub board: Board,
    /// The remaining pieces in play order, each at its spawn position.
    pub pieces: &'a [Piece],
    pub remaining_row_count: u32,
}

impl PuzzleState<'_> {
    /// Returns the state after the first piece locks at `placement`.
    pub fn with_placement(&self, placement: Piece) -> Self {
        let mut board = self.board;
        let cleared_row_count = board.place_piece(placement).len();
        Self {
            board,
            pieces: &self.pieces[1..],
            remaining_row_count: self.remaining_row_count.saturating_sub(cleared_row_count),
        }
    }

    pub fn is_solvable(&self) -> bool {
        self.count_solutions(1) > 0
    }

    /// Counts the placement sequences that solve the puzzle, stopping at `limit`.
    pub fn count_solutions(&self, limit: usize) -> usize {
        if self.remaining_row_count == 0 {
            return 1;
        }
        if self.count_surplus_cells().is_none() {
            return 0;
        }
        self.sum_over_placements(limit, Self::count_solutions)
    }

    /// Counts all placement sequences of the remaining pieces, stopping at `limit`.
    pub fn count_paths(&self, limit: usize) -> usize {
        if self.pieces.is_empty() {
            return 1;
        }
        self.sum_over_placements(limit, Self::count_paths)
    }

    fn sum_over_placements(
        &self,
        limit: usize,
        count_subtree: impl Fn(&Self, usize) -> usize,
    ) -> usize {
        let mut total = 0;
        for placement in find_placements(&self.board, self.pieces[0]) {
            total += count_subtree(&self.with_placement(placement), limit - total);
            if total >= limit {
                break;
            }
        }
        total
    }

    /// Returns the number of surplus piece cells after completing the `remaining_row_count` fullest
    /// rows, or `None` if there are too few cells. `None` prunes most of the search.
    pub fn count_surplus_cells(&self) -> Option<u32> {
        let width = self.board.width() as u32;
        let mut empty_cell_counts: Vec<_> =
            self.board.rows().iter().map(|row| width - row.len()).collect();
        empty_cell_counts.sort_unstable();
        // Completing a row above the stack would require more cells than any puzzle provides.
        let required_cell_count =
            empty_cell_counts.get(..self.remaining_row_count as usize)?.iter().sum();
        (CELLS_PER_PIECE * self.pieces.len() as u32).checked_sub(required_cell_count)
    }
}
