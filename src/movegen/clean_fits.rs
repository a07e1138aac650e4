//! Clean fits: reachable placements that leave no empty cell under the piece.

use super::falling;
use crate::board::Board;
use crate::game::Position;
use crate::piece::Piece;

impl Board {
    /// Returns `true` if each cell of `placement` is directly above the floor, a filled cell or
    /// another cell of `placement`.
    pub fn is_fully_supported(&self, placement: Piece) -> bool {
        let cells = placement.cells();
        cells.iter().all(|&(x, y)| self.is_filled(x, y - 1) || cells.contains(&(x, y - 1)))
    }

    /// Returns the empty cells under `placement`, down to the stack or the floor. Ignores the cells
    /// of `placement` that are in a cleared row.
    pub(crate) fn find_covered_cells(&self, placement: Piece) -> Vec<(i8, i8)> {
        let cells = placement.cells();
        let cleared_rows = self.find_completed_rows(placement);
        let mut covered_cells = Vec::new();
        for (x, top) in cells.into_iter().filter(|&(_, y)| !cleared_rows.contains(y as usize)) {
            let column = (0..top).rev().map(|y| (x, y)).take_while(|&(x, y)| !self.is_filled(x, y));
            covered_cells.extend(column.filter(|cell| !cells.contains(cell)));
        }
        covered_cells.sort_unstable();
        covered_cells.dedup();
        covered_cells
    }
}

impl Position {
    /// Returns the reachable placements of the active piece that are
    /// [fully supported](Board::is_fully_supported), from left to right.
    pub fn find_clean_fits(&self) -> Vec<Piece> {
        let mut placements: Vec<_> = match self.active_piece() {
            Some(piece) if self.rules().lowers_on_every_move() => {
                let reachable = falling::find_placements(self.rules(), self.board(), [piece]);
                reachable.into_iter().map(|placement| placement.piece).collect()
            }
            _ => self.spots().into_iter().map(|spot| spot.piece).collect(),
        };
        placements.retain(|&placement| self.board().is_fully_supported(placement));
        placements.sort_by_key(|&placement| super::compute_display_order(placement));
        placements
    }

    /// Returns the columns of the wells that are one cell wide, at least two deep, and whose bottom
    /// cell no piece can fill with a clean fit from any spawn position.
    pub fn find_unfillable_wells(&self) -> Vec<i8> {
        let rules = self.rules();
        let board = self.board();
        let is_fillable = |bottom_cell: (i8, i8)| {
            rules.kinds().iter().any(|&kind| {
                let placements =
                    falling::find_placements(rules, board, rules.iter_spawn_positions(kind));
                placements.iter().any(|placement| {
                    placement.piece.cells().contains(&bottom_cell)
                        && board.is_fully_supported(placement.piece)
                })
            })
        };
        let is_unfillable_well = |&x: &i8| {
            let bottom = board.column_height(x);
            let is_walled = |y| board.is_filled(x - 1, y) && board.is_filled(x + 1, y);
            is_walled(bottom) && is_walled(bottom + 1) && !is_fillable((x, bottom))
        };
        (0..board.width())
            .filter(|x| rules.locks_only_when_stuck() && is_unfillable_well(x))
            .collect()
    }
}
