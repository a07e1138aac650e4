//! Mode-specific behaviour of standard games, puzzles and challenges: the start, the end, and
//! the meaning of an empty line.

pub mod challenge;
pub mod puzzle;
mod standard;

use tetris::{Action, Goal, Moves};

use super::argument::GameSelector;
use super::command::GameSource;
use super::controller::GameController;
use super::line::LineOrigin;
use super::renderer::{AimMode, CommandResult, Renderer};
use crate::game_number;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReplMode {
    Standard,
    Puzzle(u64),
    Challenge(u64),
}

impl ReplMode {
    pub fn from_goal(goal: Goal) -> Self {
        let puzzle = goal.puzzle_number().map(Self::Puzzle);
        puzzle.or(goal.challenge_number().map(Self::Challenge)).unwrap_or(Self::Standard)
    }

    pub fn is_stored(self) -> bool {
        match self {
            Self::Standard | Self::Challenge(_) => true,
            Self::Puzzle(_) => false,
        }
    }

    /// Returns the error message for a move after the end of the game.
    pub fn game_over_message(self) -> &'static str {
        match self {
            Self::Standard => {
                "This game is over: `:undo` plays on from earlier, and `:new` starts another."
            }
            Self::Puzzle(_) | Self::Challenge(_) => {
                "This try is over. Enter starts another try, and `:undo` steps back."
            }
        }
    }

    /// Returns the message for the first use of undo or the advisor, if that affects the result.
    pub fn assist_notice(self) -> Option<&'static str> {
        match self {
            Self::Standard => Some("The game now ranks as assisted."),
            Self::Puzzle(_) => None,
            Self::Challenge(_) => Some("The result will say that you had help."),
        }
    }
}

/// Shows the board of a game that has just been started or loaded.
pub fn show_initial_board(game: &mut GameController, renderer: &mut dyn Renderer) -> CommandResult {
    match game.mode() {
        ReplMode::Standard => standard::show_initial_board(game, renderer),
        ReplMode::Puzzle(number) => {
            game.show_board(&puzzle::format_introduction(game, number, renderer), renderer)
        }
        ReplMode::Challenge(_) => challenge::show_initial_board(game, renderer),
    }
}

/// Shows the board after a move, an undo or a redo: with `message`, or with the game's ending.
pub fn show_board_change(
    game: &mut GameController,
    message: &str,
    renderer: &mut dyn Renderer,
) -> CommandResult {
    match game.mode() {
        ReplMode::Standard => standard::show_board_change(game, message, renderer),
        ReplMode::Puzzle(number) => puzzle::show_board_change(game, number, message, renderer),
        ReplMode::Challenge(number) => {
            challenge::show_board_change(game, number, message, renderer)
        }
    }
}

/// Applies a soft drop. If a puzzle or challenge has ended, starts another attempt instead, or
/// opens today's challenge if the ended one is yesterday's.
pub fn handle_empty_line(game: &mut GameController, renderer: &mut dyn Renderer) -> CommandResult {
    let has_ended = game.position().is_game_over();
    match game.mode() {
        ReplMode::Puzzle(number) if has_ended => puzzle::start_next_attempt(game, number, renderer),
        ReplMode::Challenge(number) if has_ended && game_number::is_yesterday(number) => {
            game.open_game(GameSource::Challenge(GameSelector::Today), renderer)
        }
        ReplMode::Challenge(_) if has_ended => challenge::start_next_attempt(game, renderer),
        _ if game.position().rules().has_drop_moves() => {
            game.play_moves(&Moves::from_iter([Action::SoftDrop]), LineOrigin::Typed, renderer)
        }
        _ => {
            let instruction = match renderer.profile().aim_mode {
                AimMode::Arrows => "Aim with the arrow keys or Tab, or type",
                AimMode::Tab => "Aim with Tab, or type",
                AimMode::Unavailable => "Type",
            };
            Err(format!("There is no down key. {instruction} a, d, w or s.").into())
        }
    }
}
