//! Challenges under the BaseCase rules: clear six rows with as few pieces as possible.
//!
//! A challenge is generated from its number, identically in every release and on every platform. It
//! is an ordinary game whose [`Goal`] contains the par.
//!
//! ```
//! use tetris::{Ending, challenge};
//!
//! let mut game = challenge::setup(1).start();
//! for route in challenge::solution(1) {
//!     game.play(&route)?;
//! }
//! assert_eq!(game.position().ending(), Some(Ending::Finished));
//! # Ok::<(), tetris::PlayError>(())
//! ```

use std::ops::Range;

use crate::game::{CHALLENGE_ROWS, Goal, Moves, Rules, Setup};
use crate::greedy_bot::{self, PlacementPolicy};
use crate::movegen::Pathfinder;
use crate::rng::GameRng;
use crate::search::{BeamSearch, LineClearHeuristic, SearchMove, SearchState};

// Changing any RNG call or constant in this module changes the challenge generated for a number.

/// The range of the number of pieces placed to build the initial board.
const INITIAL_PIECE_COUNT_RANGE: Range<usize> = 5..9;
const BEAM_WIDTH: usize = 200;
/// A challenge is regenerated if the search finds no solution of at most this many pieces.
const MAX_SOLUTION_LENGTH: usize = 34;
/// The number of pieces added to the length of the best known solution to compute par.
const PAR_MARGIN: u32 = 6;

/// Returns the setup of challenge `number`.
#[doc(alias = "generate_setup")]
pub fn setup(number: u64) -> Setup {
    generate_challenge(number).0
}

/// Returns the best known solution of challenge `number`, as one route per piece.
#[doc(alias = "find_solution")]
pub fn solution(number: u64) -> Vec<Moves> {
    let (setup, best_path) = generate_challenge(number);
    let mut board = setup.board;
    let mut routes = Vec::new();
    for (index, placement) in best_path.into_iter().enumerate() {
        routes.push(
            Pathfinder::new(setup.rules, &board, setup.generate_piece(index))
                .find_path(placement.piece),
        );
        board.place_piece(placement.piece);
    }
    routes
}

fn generate_challenge(number: u64) -> (Setup, Vec<SearchMove>) {
    // Invert the seed, because the puzzle with the same number uses `GameRng::new(number)`.
    let mut rng = GameRng::new(!number);
    loop {
        let board = greedy_bot::generate_stack(
            rng.sample_range(INITIAL_PIECE_COUNT_RANGE),
            PlacementPolicy::Lowest,
            &mut rng,
        );
        let setup = Setup { board, ..Setup::new(Rules::BaseCase, rng.next_u64()) };
        if let Some(best_path) = find_solution(&setup) {
            let best_piece_count = best_path.len() as u32;
            let goal =
                Goal::Challenge { number, par: best_piece_count + PAR_MARGIN, best_piece_count };
            return (Setup { goal, ..setup }, best_path);
        }
    }
}

fn find_solution(setup: &Setup) -> Option<Vec<SearchMove>> {
    let start = SearchState { board: setup.board, tally: Default::default(), reserve: None };
    let mut root_placements = Vec::new();
    start.generate_moves(setup.rules, setup.generate_piece(0), &mut root_placements);
    let queue: Vec<_> = (1..MAX_SOLUTION_LENGTH).map(|index| setup.generate_piece(index)).collect();
    let target_row_count = Some(CHALLENGE_ROWS);
    let beam_search = BeamSearch {
        rules: setup.rules,
        start,
        root_placements: &root_placements,
        queue: &queue,
        target_row_count,
    };
    let result =
        beam_search.run(&mut LineClearHeuristic { target_row_count: CHALLENGE_ROWS }, BEAM_WIDTH);
    result.is_solved.then_some(result.best_path)
}
