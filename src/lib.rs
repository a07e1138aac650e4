//! Turn-based Tetris: game logic, text rendering, a placement advisor and a sequence evaluator.
//!
//! A game is created from a seed or a board diagram, and renders as plain text:
//!
//! ```
//! use tetris::{Rules, Setup, view};
//!
//! let mut game = Setup::new(Rules::Modern, 1).board("####..####")?.pieces("OT")?.start();
//! game.play("x")?;
//! assert_eq!(view::frame(game.position()).to_string().trim(), "
//!          []
//! | . . .[][][] . . . .|  Hold        Modern, seed 1
//! | . . . . . . . . . .|
//! | . . . . . . . . . .|              Score   138
//! | . . . . . . . . . .|              Rows    1
//! | . . . . . . . . . .|  Next        Level   1
//! | . . . . . . . . . .|    ##        Pieces  1
//! | . . . . . . . . . .|  ######
//! | . . . . . . . . . .|
//! | . . . . . . . . . .|      ##
//! | . . . . . . . . . .|  ######
//! | . . . . . . . . . .|
//! | . . . . . . . . . .|  ####
//! | . . . . . . . . . .|    ####
//! | . . . . . . . . . .|
//! | . . . . . . . . . .|  ####
//! | . . . . . . . . . .|  ####
//! | . . . . . . . . . .|
//! | . . . . . . . . . .|    ####
//! | . . . . . . . . . .|  ####
//! | . . . .#### . . . .|
//! +-0-1-2-3-4-5-6-7-8-9+
//! ".trim());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The advisor returns routes that [`Game::play`] accepts:
//!
//! ```
//! use tetris::{Game, Rules, advisor};
//!
//! let mut game = Game::new(Rules::BaseCase, 42);
//! while game.position().tally().rows == 0 {
//!     let best = advisor::best(game.position()).expect("the game is not over");
//!     game.play(&best.route)?;
//! }
//! # Ok::<(), tetris::PlayError>(())
//! ```
//!
//! | Module | Contents |
//! |---|---|
//! | [`view`] | Text rendering and descriptions of games and grids |
//! | [`batch`] | The evaluator of sequences such as `I0,I4,Q8` |
//! | [`advisor`] | Placement evaluation and ranking |
//! | [`puzzle`] | Puzzles by number, and their hints |
//! | [`challenge`] | Challenges by number, and their best known solutions |
//! | [`record`] | The saved-game text format |
//! | [`frontend`] | Terminal styles, levels and rankings, for an interactive front end |
//!
//! The default feature `cli` builds the `tetris` binary. The library does not require it.

pub mod advisor;
pub mod batch;
mod board;
pub mod challenge;
mod game;
mod greedy_bot;
mod movegen;
mod name;
#[doc(hidden)]
pub mod parallel;
mod piece;
pub mod puzzle;
pub mod record;
mod rng;
mod search;
mod simd;
#[doc(hidden)]
pub mod text;
pub mod view;

pub use board::{Board, Collision, ParseBoardError};
pub use game::{
    Action, ActionError, Ending, Game, Goal, LockResult, Mode, Moves, MovesError, ParsePiecesError,
    PlayError, Position, Rules, Setup, Spin, Tally, ToMoves,
};
pub use movegen::Spot;
pub use name::ParseNameError;
pub use piece::{Kind, Piece, Rotation};

/// Types that only an interactive front end needs: terminal styles, levels and rankings.
pub mod frontend {
    pub use crate::game::{LevelProgression, RankingMetric};
    pub use crate::movegen::UnreachableReason;
    pub use crate::view::style::{CellStyle, ColorMode};
}

/// Runs the examples in `README.md` and `docs/snapshots.md` as doctests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/snapshots.md")]
struct ManualDoctests;
