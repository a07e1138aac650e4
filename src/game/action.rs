//! The actions on the active piece, and the error for an illegal action.

use std::fmt;
use std::str::FromStr;

use super::Rules;
use crate::board::Collision;
use crate::name::{self, ParseNameError};

/// A single move. `Display` writes its letter in move notation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// `a`: shift one column to the left.
    Left,
    /// `d`: shift one column to the right.
    Right,
    /// `w`: rotate 90 degrees counter-clockwise.
    CounterClockwise,
    /// `s`: rotate 90 degrees clockwise.
    Clockwise,
    /// `f`: move down one row.
    SoftDrop,
    /// `x`: move down as far as possible, then lock.
    HardDrop,
    /// `c`: swap the active piece with the held piece.
    Hold,
    /// `g`: move down one row on the arcade's gravity timer. Unlike `f`, scores no points.
    Gravity,
}

impl Action {
    /// All actions, ordered so that the legal moves of each rule set are a prefix.
    pub(crate) const ALL: [Self; 8] = [
        Self::Left,
        Self::Right,
        Self::CounterClockwise,
        Self::Clockwise,
        Self::SoftDrop,
        Self::HardDrop,
        Self::Hold,
        Self::Gravity,
    ];
    const LETTERS: &[u8; 8] = b"adwsfxcg";

    /// Returns the letter of this action in move notation.
    pub const fn letter(self) -> char {
        Self::LETTERS[self as usize] as char
    }

    /// Returns the action denoted by `letter` (case-insensitive), if any.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|action| action.letter() == letter.to_ascii_lowercase())
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

impl FromStr for Action {
    type Err = ParseNameError;

    fn from_str(text: &str) -> Result<Self, ParseNameError> {
        name::parse_name(&Self::ALL, text)
    }
}

/// An error for an illegal action. The message completes a sentence whose subject is the action.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ActionError {
    /// The piece would leave the board or overlap filled cells.
    #[error("would hit {0}")]
    Blocked(Collision),
    /// The rule set does not support the action.
    #[error("is not a move under the {0} rules")]
    Unsupported(Rules),
    /// Hold has already been used since the last lock.
    #[error("works only once a piece")]
    AlreadyHeld,
    /// The game has already ended.
    #[error("comes after the end of the game")]
    GameOver,
}
