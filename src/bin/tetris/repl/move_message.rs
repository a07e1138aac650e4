//! Formats the message after a move, including one-time explanations of the BaseCase rules.

use std::mem::{self, Discriminant};

use tetris::{LockResult, Position};

use super::line::NO_DOWN_KEY_MESSAGE;
use super::renderer::RenderProfile;

/// The maximum message width in columns. A longer message would wrap, and scroll the top of the
/// board off a small terminal.
pub const MAX_MESSAGE_WIDTH: usize = 79;

/// A BaseCase rule that is explained once, when it first applies.
#[derive(Debug, Clone, Copy)]
enum RuleTip {
    NoDownKey,
    MustTopple,
    MidAirLock,
    UnfillableWell { column: i8 },
}

impl RuleTip {
    /// Returns the tip that applies after the move that led to `position` and caused `lock`.
    fn from_position(
        position: &Position,
        lock: Option<LockResult>,
        profile: &RenderProfile,
    ) -> Option<Self> {
        if !position.rules().locks_only_when_stuck() {
            return None;
        }
        let Some(lock) = lock else {
            let piece = position.active_piece()?;
            let is_grounded = position.board().find_drop_position(piece) == piece;
            return Some(if is_grounded { Self::MustTopple } else { Self::NoDownKey });
        };
        // Unfillable wells are not reported in a puzzle, where they are intentional.
        let reports_wells =
            profile.shows_clean_fits && position.setup().goal().puzzle_number().is_none();
        if lock.cleared_row_count() > 0 {
            None
        } else if lock.mid_air {
            Some(Self::MidAirLock)
        } else if reports_wells && position.ending().is_none() {
            position.find_unfillable_wells().first().map(|&column| Self::UnfillableWell { column })
        } else {
            None
        }
    }

    fn format_explanation(self) -> String {
        match self {
            Self::NoDownKey => NO_DOWN_KEY_MESSAGE.into(),
            Self::MustTopple => {
                "It has landed, but must still move, and topple, while a move is valid.".into()
            }
            Self::MidAirLock => "No move was valid: a mid-air lock (see `--rules relaxed`).".into(),
            Self::UnfillableWell { column } => {
                format!("No piece can fill the narrow well at column {column}: `:rules` shows why.")
            }
        }
    }
}

#[derive(Debug, Default)]
pub struct MoveMessageFormatter {
    shown_tips: Vec<Discriminant<RuleTip>>,
}

impl MoveMessageFormatter {
    /// Returns the message for the move that led to `position`, followed by `suffix`.
    pub fn format_message(
        &mut self,
        position: &Position,
        lock: Option<LockResult>,
        suffix: &str,
        profile: &RenderProfile,
    ) -> String {
        let append_suffix = |text: &str| format!("{text} {suffix}").trim().to_owned();
        let tip = RuleTip::from_position(position, lock, profile);
        if let Some(tip) = tip.filter(|tip| !self.shown_tips.contains(&mem::discriminant(tip))) {
            let message = append_suffix(&tip.format_explanation());
            if message.len() <= MAX_MESSAGE_WIDTH {
                self.shown_tips.push(mem::discriminant(&tip));
                return message;
            }
        }
        let Some(lock) = lock else { return suffix.into() };
        // Puzzles and challenges display no score.
        let points = if position.setup().goal().is_numbered() {
            String::new()
        } else {
            format!(": +{}", lock.points)
        };
        append_suffix(&format!("{} {}{points}.", lock.piece.kind(), lock.describe()))
    }
}
