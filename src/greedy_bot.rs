//! A greedy bot that generates the boards of puzzles and challenges and detects trivial puzzles.
//!
//! The advisor is not used, although it finds better placements, because the board generated for a
//! number must not depend on its weights.

use fearless_simd::dispatch;

use crate::board::{Board, ColumnMask};
use crate::game::{Rules, Setup};
use crate::movegen::falling;
use crate::piece::Piece;
use crate::rng::GameRng;
use crate::simd;

const HOLE_COST: usize = 12;
const GAP_COST: usize = 2;
const GREEDY_PLACEMENT_COUNT: usize = 2;

#[derive(Debug, Clone, Copy)]
pub enum PlacementPolicy {
    /// Selects the placement with the lowest heuristic cost, with random noise.
    Heuristic,
    /// Selects the lowest placement, with random noise, ignoring holes.
    Lowest,
}

/// Returns the board after placing up to `piece_count` random pieces according to `policy`.
pub fn generate_stack(piece_count: usize, policy: PlacementPolicy, rng: &mut GameRng) -> Board {
    let setup = Setup::new(Rules::BaseCase, rng.next_u64());
    let mut board = setup.board;
    for index in 0..piece_count {
        let placements = find_sorted_placements(&board, setup.generate_piece(index));
        let selected = placements.into_iter().min_by_key(|&placement| match policy {
            PlacementPolicy::Heuristic => {
                evaluate_placement(&board, placement) + rng.sample_below(4)
            }
            PlacementPolicy::Lowest => placement.bottom() as usize + rng.sample_below(2),
        });
        let Some(placement) = selected else { break };
        board.place_piece(placement);
    }
    board
}

/// Returns the `GREEDY_PLACEMENT_COUNT` lowest-cost placements of `piece`, without lookahead.
pub fn find_greedy_placements(board: &Board, piece: Piece) -> Vec<Piece> {
    let mut placements = find_sorted_placements(board, piece);
    placements.sort_by_cached_key(|&placement| evaluate_placement(board, placement));
    placements.truncate(GREEDY_PLACEMENT_COUNT);
    placements
}

/// Returns the placements of `piece`, sorted so that results do not depend on move generation
/// order.
fn find_sorted_placements(board: &Board, piece: Piece) -> Vec<Piece> {
    let mut placements: Vec<_> = find_placements(board, piece).collect();
    placements
        .sort_by_key(|placement| (placement.left(), placement.bottom(), placement.rotation()));
    placements
}

/// Returns the cost of `placement`: a weighted sum of hole count, gap count and placement height.
fn evaluate_placement(board: &Board, placement: Piece) -> usize {
    let board_after = board.with_piece(placement);
    let gap_count: u32 =
        board_after.rows().iter().map(|&row| count_gaps(board_after.full_row_mask() - row)).sum();
    let top = placement.bottom() + placement.shape().height;
    let height = placement.bottom() + top;
    HOLE_COST * board_after.hole_count() as usize + GAP_COST * gap_count as usize + height as usize
}

/// Returns the number of contiguous runs in `empty_columns`.
fn count_gaps(empty_columns: ColumnMask) -> u32 {
    let gap_starts = empty_columns - empty_columns.shift_right(1);
    gap_starts.len()
}

/// Returns the placements of `piece` that are reachable on `board` under the BaseCase rules.
pub fn find_placements(board: &Board, piece: Piece) -> impl Iterator<Item = Piece> {
    let placements = dispatch!(simd::detect_level(), _ => falling::find_placements(Rules::BaseCase, board, [piece]));
    placements.into_iter().map(|placement| placement.piece)
}
