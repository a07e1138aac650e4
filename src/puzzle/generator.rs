//! Generates the puzzle for a number. Candidates are constructed backwards from a solution until
//! one passes `is_acceptable_puzzle`.
//!
//! A template board has three layers. A candidate is the template with the puzzle's pieces removed
//! in reverse order:
//!
//! ```text
//! ..##.......#........      ..##.......#........   a few heuristic placements
//! .####.....###....##.      .####.....###....##.
//! ####################  ->  ######..######...###   the rows to clear
//! ####################      #######.########.###
//! #.###..####.##.###.#      #.###..####.##.###.#   garbage, from `PlacementPolicy::Lowest`
//! ```
//!
//! Changing any RNG call or constant in this module or in `greedy_bot` changes the puzzle generated
//! for a number.

use std::ops::Range;

use super::solver::PuzzleState;
use crate::board::{Board, ColumnMask};
use crate::game::{Goal, Rules, Setup};
use crate::greedy_bot::{self, PlacementPolicy};
use crate::piece::{Piece, Rotation};
use crate::rng::GameRng;

const WIDTH: i8 = Rules::BaseCase.width();
const GARBAGE_PIECE_COUNT: usize = 40;
const GARBAGE_ROW_COUNT_RANGE: Range<usize> = 0..7;
/// The allowed number of filled cells in a garbage row. With more, the solver would treat the row
/// as a candidate for clearing.
const GARBAGE_CELL_COUNT_RANGE: Range<u32> = 11..16;
const TOP_PIECE_COUNT_RANGE: Range<usize> = 2..8;
const CANDIDATES_PER_BOARD: usize = 40;
const ATTEMPTS_PER_REMOVAL: usize = 60;
/// The maximum number of piece cells not needed to complete the target rows. A larger value would
/// allow solutions in which a whole piece is redundant.
const MAX_SURPLUS_CELL_COUNT: u32 = 4;
const MAX_SOLUTION_COUNT: usize = 20;
const MIN_PATHS_PER_SOLUTION: usize = 200;

pub fn generate_puzzle(number: u64) -> Setup {
    let piece_count = match number {
        ..12 => 2,
        12..20 => 3,
        20.. => 4,
    };
    let mut rng = GameRng::new(number);
    loop {
        let template = BoardTemplate::new(piece_count, &mut rng);
        let row_count = template.full_rows.len() as u32;
        for _ in 0..CANDIDATES_PER_BOARD {
            let setup = Setup::new(Rules::BaseCase, rng.next_u64());
            let piece_sequence = Vec::from_fn(piece_count, |index| setup.generate_piece(index));
            if let Some(board) = template.generate_candidate(&piece_sequence, &mut rng)
                && is_acceptable_puzzle(PuzzleState {
                    board,
                    pieces: &piece_sequence,
                    remaining_row_count: row_count,
                })
            {
                let goal = Goal::Puzzle { number, row_count, piece_count: piece_count as u32 };
                return Setup { board, goal, ..setup };
            }
        }
    }
}

/// The three-layer board, before any piece is removed.
struct BoardTemplate {
    board: Board,
    full_rows: Range<i8>,
    /// The columns from which pieces are removed. The range is narrow so that the pieces interlock.
    columns: Range<usize>,
}

impl BoardTemplate {
    fn new(piece_count: usize, rng: &mut GameRng) -> Self {
        let mut rows =
            greedy_bot::generate_stack(GARBAGE_PIECE_COUNT, PlacementPolicy::Lowest, rng)
                .rows()
                .to_vec();
        rows.retain(|row| GARBAGE_CELL_COUNT_RANGE.contains(&row.len()));
        rows.truncate(rng.sample_range(GARBAGE_ROW_COUNT_RANGE));

        let first_full_row = rows.len();
        rows.resize(
            first_full_row + rng.sample_range(2..piece_count + 1),
            ColumnMask::from_width(WIDTH),
        );
        let full_rows = first_full_row as i8..rows.len() as i8;

        let top_layer = greedy_bot::generate_stack(
            rng.sample_range(TOP_PIECE_COUNT_RANGE),
            PlacementPolicy::Heuristic,
            rng,
        );
        rows.extend(top_layer.rows());

        let column_count = rng.sample_range(2 * piece_count + 1..3 * piece_count + 1);
        let left = rng.sample_below(WIDTH as usize - column_count + 1);
        Self {
            board: Board::from_rows(&rows, WIDTH),
            full_rows,
            columns: left..left + column_count,
        }
    }

    /// Returns the template board with the pieces of `piece_sequence` removed, or `None` if a
    /// removal fails or a row remains full.
    fn generate_candidate(&self, piece_sequence: &[Piece], rng: &mut GameRng) -> Option<Board> {
        let mut board = self.board;
        for &piece in piece_sequence.iter().rev() {
            board = (0..ATTEMPTS_PER_REMOVAL)
                .find_map(|_| self.try_remove_piece(&board, piece, rng))?;
        }
        let has_full_row = board.rows().contains(&board.full_row_mask());
        if has_full_row { None } else { Some(board) }
    }

    /// Removes `piece` from `board` at a random placement. Returns `None` unless at least two of
    /// its cells are in `full_rows`, those cells are filled, and the placement is reachable
    /// afterwards.
    fn try_remove_piece(&self, board: &Board, piece: Piece, rng: &mut GameRng) -> Option<Board> {
        let rotation = Rotation::ALL[rng.sample_below(Rotation::ALL.len())];
        let width = piece.kind.shape(rotation).width as usize;
        let left = rng.sample_range(self.columns.start..self.columns.end - width + 1) as i8;
        let bottom = self.full_rows.start + rng.sample_below(self.full_rows.len()) as i8;
        let placement = Piece::from_bottom_left(piece.kind, rotation, left, bottom).to_canonical();

        let mut cells_in_full_rows =
            placement.cells().into_iter().filter(|(_, y)| self.full_rows.contains(y));
        if cells_in_full_rows.clone().count() < 2
            || !cells_in_full_rows.all(|(x, y)| board.is_filled(x, y))
        {
            return None;
        }
        let remaining_board = board.without_piece(placement);
        let is_reachable = greedy_bot::find_placements(&remaining_board, piece)
            .any(|reachable| reachable == placement);
        is_reachable.then_some(remaining_board)
    }
}

/// Returns `true` if `state` has few surplus cells and few solutions, requires its last piece, and
/// is unsolvable after each greedy first placement.
fn is_acceptable_puzzle(state: PuzzleState) -> bool {
    if state
        .count_surplus_cells()
        .is_none_or(|surplus_count| surplus_count > MAX_SURPLUS_CELL_COUNT)
    {
        return false;
    }
    let greedy_placements = greedy_bot::find_greedy_placements(&state.board, state.pieces[0]);
    if greedy_placements.into_iter().any(|placement| state.with_placement(placement).is_solvable())
    {
        return false;
    }
    let solution_count = state.count_solutions(MAX_SOLUTION_COUNT + 1);
    if !(1..=MAX_SOLUTION_COUNT).contains(&solution_count) {
        return false;
    }
    let without_last = PuzzleState { pieces: &state.pieces[..state.pieces.len() - 1], ..state };
    let min_path_count = solution_count * MIN_PATHS_PER_SOLUTION;
    !without_last.is_solvable() && state.count_paths(min_path_count) >= min_path_count
}
