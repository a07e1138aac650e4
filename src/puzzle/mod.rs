//! Puzzles under the BaseCase rules: clear a target number of rows with a few known pieces.
//!
//! A puzzle is generated from its number, identically in every release and on every platform. It is
//! an ordinary game that ends when its [`Goal`](crate::Goal) is met or its piece limit is reached.
//!
//! ```
//! use tetris::Ending;
//! use tetris::puzzle::{self, Hint};
//!
//! let mut game = puzzle::setup(20).start();
//! while let Some(Hint::Play(spot)) = puzzle::hint(&game) {
//!     game.play(&spot.route)?;
//! }
//! assert_eq!(game.position().ending(), Some(Ending::Finished));
//! # Ok::<(), tetris::PlayError>(())
//! ```

mod generator;
mod lessons;
mod solver;

use lessons::Lesson;
use solver::PuzzleState;

use crate::game::{Ending, Game, Position, Setup};
use crate::movegen::Spot;

/// Returns the setup of puzzle `number`. Numbering starts at 1, and the first five puzzles are
/// single-piece lessons.
#[doc(alias = "generate_setup")]
pub fn setup(number: u64) -> Setup {
    match Lesson::from_number(number) {
        Some(lesson) => lesson.build_setup(number),
        None => generator::generate_puzzle(number),
    }
}

/// The next step towards a solution of a puzzle.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Hint {
    /// A placement of the active piece that leads to a solution.
    Play(Spot),
    /// The position is unsolvable. Contains the number of pieces to undo to make it solvable; the
    /// active piece counts only if it has moved.
    Undo(usize),
}

/// Returns a hint for `game`, or `None` if `game` is not a puzzle, is solved or never had a
/// solution.
#[doc(alias = "find_hint")]
pub fn hint(game: &Game) -> Option<Hint> {
    let position = game.position();
    let goal = position.setup().goal();
    let pieces = goal.puzzle_number().and(goal.piece_limit())?;
    if position.ending() == Some(Ending::Finished) {
        return None;
    }
    if let Some(spot) = find_solution_spot(position) {
        return Some(Hint::Play(spot));
    }
    let is_solvable_after_undo = |&undo_count: &usize| {
        let kept_action_count = game.actions().len() - game.count_undo_actions(undo_count);
        find_solution_spot(&game.compute_position_after(kept_action_count)).is_some()
    };
    (1..=pieces as usize).find(is_solvable_after_undo).map(Hint::Undo)
}

fn find_solution_spot(position: &Position) -> Option<Spot> {
    let mut pieces = vec![position.active_piece()?];
    pieces.extend(position.queued_pieces());
    let remaining_row_count = position.setup().goal().target_row_count()? - position.tally().rows;
    let state = PuzzleState { board: *position.board(), pieces: &pieces, remaining_row_count };
    position.spots().into_iter().find(|spot| state.with_placement(spot.piece).is_solvable())
}
