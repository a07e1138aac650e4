//! Game goals: end conditions, ranking metrics and their saved-game representation.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::{Rules, Tally};
use crate::name::{self, ParseNameError};

const SPRINT_ROWS: u32 = 40;
const ULTRA_TIME_LIMIT: Duration = Duration::from_secs(120);
/// The maximum piece count and the maximum row count of a puzzle.
const MAX_PUZZLE_SIZE: u32 = 4;
pub(crate) const CHALLENGE_ROWS: u32 = 6;
const CHALLENGE_PIECE_LIMIT: u32 = 60;

/// The objective of a game. `Display` and `FromStr` use the goal's line in a saved game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Goal {
    /// Maximize the score until a block out or a lock out, with no timer.
    #[default]
    Endless,
    /// Play an arcade mode.
    Arcade(Mode),
    /// Clear a target number of rows with a few known pieces. See [`puzzle`](crate::puzzle).
    #[non_exhaustive]
    Puzzle {
        /// The number that identifies the puzzle.
        number: u64,
        /// The number of rows to clear.
        row_count: u32,
        /// The number of pieces available.
        piece_count: u32,
    },
    /// Clear six rows with as few pieces as possible. See [`challenge`](crate::challenge).
    #[non_exhaustive]
    Challenge {
        /// The number that identifies the challenge.
        number: u64,
        /// The target piece count: `best_piece_count` plus a margin.
        par: u32,
        /// The piece count of the best known solution.
        best_piece_count: u32,
    },
}

/// The metric that ranks games with the same goal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RankingMetric {
    /// The highest score ranks first.
    Score,
    /// The shortest elapsed time ranks first.
    Time,
    /// The lowest piece count ranks first.
    PieceCount,
}

/// The reason that a game ended. `Display` writes the text shown on the final frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "cli", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[doc(alias = "Outcome")]
pub enum Ending {
    /// A new piece could not spawn, or would have locked before its first move.
    BlockOut,
    /// A piece locked entirely above the visible rows.
    LockOut,
    /// The goal's target row count was reached.
    Finished,
    /// The goal's time limit expired.
    TimeUp,
    /// The goal's piece limit was reached before its target row count.
    OutOfPieces,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::BlockOut | Self::LockOut => "Game over",
            Self::Finished => "Finished",
            Self::TimeUp => "Time is up",
            Self::OutOfPieces => "Out of pieces",
        })
    }
}

impl Goal {
    /// Returns `true` if the game is generated from a puzzle number or a challenge number. Such a
    /// game displays its queue.
    pub const fn is_numbered(self) -> bool {
        matches!(self, Self::Puzzle { .. } | Self::Challenge { .. })
    }

    /// Returns the number of rows to clear to win, if the goal has a target.
    pub const fn target_row_count(self) -> Option<u32> {
        match self {
            Self::Arcade(Mode::Sprint) => Some(SPRINT_ROWS),
            Self::Puzzle { row_count, .. } => Some(row_count),
            Self::Challenge { .. } => Some(CHALLENGE_ROWS),
            Self::Endless | Self::Arcade(_) => None,
        }
    }

    /// Returns the number of locked pieces that ends the game, if the goal has a limit.
    pub const fn piece_limit(self) -> Option<u32> {
        match self {
            Self::Puzzle { piece_count, .. } => Some(piece_count),
            Self::Challenge { .. } => Some(CHALLENGE_PIECE_LIMIT),
            Self::Endless | Self::Arcade(_) => None,
        }
    }

    /// Returns the target piece count of a challenge, or `None` for any other goal.
    pub const fn par(self) -> Option<u32> {
        if let Self::Challenge { par, .. } = self { Some(par) } else { None }
    }

    /// Returns the number of the challenge, if this goal is one.
    pub const fn challenge_number(self) -> Option<u64> {
        if let Self::Challenge { number, .. } = self { Some(number) } else { None }
    }

    /// Returns the number of the puzzle, if this goal is one.
    pub const fn puzzle_number(self) -> Option<u64> {
        if let Self::Puzzle { number, .. } = self { Some(number) } else { None }
    }

    /// Returns the piece count of the best known solution, if this goal is a challenge.
    pub const fn best_piece_count(self) -> Option<u32> {
        if let Self::Challenge { best_piece_count, .. } = self {
            Some(best_piece_count)
        } else {
            None
        }
    }

    /// Returns the elapsed time that ends the game, if the goal has a limit.
    pub fn time_limit(self) -> Option<Duration> {
        (self == Self::Arcade(Mode::Ultra)).then_some(ULTRA_TIME_LIMIT)
    }

    /// Returns the metric that ranks games with this goal.
    pub const fn ranking_metric(self) -> RankingMetric {
        match self {
            Self::Arcade(Mode::Sprint) => RankingMetric::Time,
            Self::Puzzle { .. } | Self::Challenge { .. } => RankingMetric::PieceCount,
            Self::Endless | Self::Arcade(_) => RankingMetric::Score,
        }
    }

    /// Returns the mode of an arcade goal, or `None` for any other goal.
    pub const fn mode(self) -> Option<Mode> {
        if let Self::Arcade(mode) = self { Some(mode) } else { None }
    }

    /// Formats the title of a game with this goal and `rules`: `Relaxed`, `Sprint` or `Puzzle 20`.
    pub fn format_title(self, rules: Rules) -> String {
        let mut title = match self {
            Self::Endless => rules.to_string(),
            Self::Arcade(mode) => mode.to_string(),
            Self::Puzzle { number, .. } => format!("puzzle {number}"),
            Self::Challenge { number, .. } => format!("challenge {number}"),
        };
        title[..1].make_ascii_uppercase();
        title
    }

    /// Returns `true` if this goal is valid under `rules`.
    pub(crate) fn is_compatible_with(self, rules: Rules) -> bool {
        match self {
            Self::Endless => true,
            Self::Arcade(_) => rules.supports_real_time(),
            Self::Puzzle { .. } | Self::Challenge { .. } => rules == Rules::BaseCase,
        }
    }

    /// Returns the earliest saved-game format version that can represent this goal.
    pub(crate) const fn format_version(self) -> u32 {
        match self {
            Self::Endless | Self::Arcade(_) => 1,
            Self::Puzzle { .. } | Self::Challenge { .. } => 3,
        }
    }

    /// Returns the ending if `tally` has reached the target row count or the piece limit.
    pub(super) fn check_ending(self, tally: Tally) -> Option<Ending> {
        if self.target_row_count().is_some_and(|target_row_count| tally.rows >= target_row_count) {
            Some(Ending::Finished)
        } else if self.piece_limit().is_some_and(|piece_limit| tally.pieces >= piece_limit) {
            Some(Ending::OutOfPieces)
        } else {
            None
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Endless => write!(f, "endless"),
            Self::Arcade(mode) => write!(f, "mode {mode}"),
            Self::Puzzle { number, row_count, piece_count } => {
                write!(f, "puzzle {number} rows {row_count} pieces {piece_count}")
            }
            Self::Challenge { number, par, best_piece_count } => {
                write!(f, "challenge {number} par {par} best {best_piece_count}")
            }
        }
    }
}

impl FromStr for Goal {
    type Err = ParseNameError;

    fn from_str(text: &str) -> Result<Self, ParseNameError> {
        let tokens: Vec<_> = text.split_whitespace().collect();
        let parse_number = |token: &str| {
            token.parse().map_err(|_| ParseNameError::new(token, "the unsigned 64-bit numbers"))
        };
        let parse_count = |max_count, token: &str| {
            let count = token.parse().ok().filter(|count| (1..=max_count).contains(count));
            count.ok_or_else(|| {
                ParseNameError::new(token, &format!("the counts from 1 to {max_count}"))
            })
        };
        Ok(match tokens[..] {
            ["endless"] => Self::Endless,
            ["mode", mode] => Self::Arcade(mode.parse()?),
            ["puzzle", number, "rows", row_count, "pieces", piece_count] => Self::Puzzle {
                number: parse_number(number)?,
                row_count: parse_count(MAX_PUZZLE_SIZE, row_count)?,
                piece_count: parse_count(MAX_PUZZLE_SIZE, piece_count)?,
            },
            ["challenge", number, "par", par, "best", best_piece_count] => Self::Challenge {
                number: parse_number(number)?,
                par: parse_count(CHALLENGE_PIECE_LIMIT, par)?,
                best_piece_count: parse_count(CHALLENGE_PIECE_LIMIT, best_piece_count)?,
            },
            _ => return Err(ParseNameError::new(text, "the supported goals")),
        })
    }
}

/// The objective of an arcade game. `Display` writes its name; `FromStr` is case-insensitive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Mode {
    /// Play until a block out or a lock out.
    #[default]
    Marathon,
    /// Clear 40 rows in the shortest time.
    Sprint,
    /// Maximize the score in two minutes.
    Ultra,
}

impl Mode {
    /// All modes.
    pub const ALL: [Self; 3] = [Self::Marathon, Self::Sprint, Self::Ultra];

    /// Returns a one-line description of the mode's objective.
    pub const fn summary(self) -> &'static str {
        match self {
            Self::Marathon => "Play until the stack reaches the top",
            Self::Sprint => "Clear 40 rows as fast as you can",
            Self::Ultra => "Score all you can in two minutes",
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Marathon => "marathon",
            Self::Sprint => "sprint",
            Self::Ultra => "ultra",
        })
    }
}

impl FromStr for Mode {
    type Err = ParseNameError;

    fn from_str(text: &str) -> Result<Self, ParseNameError> {
        name::parse_name(&Self::ALL, text)
    }
}
