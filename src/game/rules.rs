//! The three rule sets, which define how a piece spawns, moves and locks.

use std::fmt;
use std::str::FromStr;

use super::{Action, ActionError, kicks};
use crate::board::{Board, VISIBLE_ROWS};
use crate::name::{self, ParseNameError};
use crate::piece::{Kind, Piece, Rotation};

/// A rule set. `Display` writes its name; `FromStr` is case-insensitive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Rules {
    /// A 20x20 board, five piece kinds and four moves. Each move also lowers the piece one row.
    #[default]
    BaseCase,
    /// BaseCase with soft drop and hard drop.
    Relaxed,
    /// A 10x20 board, seven piece kinds, wall kicks, hold and previews.
    Modern,
}

/// The result of a legal move.
#[derive(Debug, Clone, Copy)]
pub(crate) struct MoveResult {
    pub piece: Piece,
    /// For a rotation under the modern rules, the index of the kick used. Index 0 is no offset.
    pub kick_index: Option<u8>,
}

impl Rules {
    /// All rule sets.
    pub const ALL: [Self; 3] = [Self::BaseCase, Self::Relaxed, Self::Modern];

    /// Returns a one-line description of the rule set.
    pub const fn summary(self) -> &'static str {
        match self {
            Self::BaseCase => "20x20, five pieces, four moves, and each move drops a row",
            Self::Relaxed => "BaseCase with falling and dropping",
            Self::Modern => "10x20, seven pieces, kicks, hold and previews",
        }
    }

    /// Returns the board width in columns.
    pub const fn width(self) -> i8 {
        match self {
            Self::BaseCase | Self::Relaxed => 20,
            Self::Modern => 10,
        }
    }

    /// Returns the piece kinds that this rule set generates.
    pub const fn kinds(self) -> &'static [Kind] {
        match self {
            Self::BaseCase | Self::Relaxed => &[Kind::I, Kind::L, Kind::J, Kind::S, Kind::O],
            Self::Modern => &Kind::ALL,
        }
    }

    /// Returns the actions available to the player.
    pub fn moves(self) -> &'static [Action] {
        let last_action = match self {
            Self::BaseCase => Action::Clockwise,
            Self::Relaxed => Action::HardDrop,
            Self::Modern => Action::Hold,
        };
        &Action::ALL[..=last_action as usize]
    }

    /// Returns `true` if the rule set has soft drop and hard drop.
    pub const fn has_drop_moves(self) -> bool {
        match self {
            Self::BaseCase => false,
            Self::Relaxed | Self::Modern => true,
        }
    }

    /// Returns `true` if a piece must move while any move is legal, and locks when none is.
    pub const fn locks_only_when_stuck(self) -> bool {
        match self {
            Self::BaseCase => true,
            Self::Relaxed | Self::Modern => false,
        }
    }

    /// Returns `true` if the rule set has hold and previews.
    pub const fn has_hold(self) -> bool {
        match self {
            Self::BaseCase | Self::Relaxed => false,
            Self::Modern => true,
        }
    }

    /// Returns `true` if the rule set has gravity and a lock delay, for play in real time.
    pub const fn supports_real_time(self) -> bool {
        match self {
            Self::BaseCase | Self::Relaxed => false,
            Self::Modern => true,
        }
    }

    /// Returns `true` if the score depends on the level, spins, combos and drop distance.
    pub(crate) const fn has_bonus_scoring(self) -> bool {
        match self {
            Self::BaseCase | Self::Relaxed => false,
            Self::Modern => true,
        }
    }

    /// Returns `true` if pieces come from shuffled bags and spawn centred above the visible rows.
    pub(crate) const fn has_fixed_spawn(self) -> bool {
        match self {
            Self::BaseCase | Self::Relaxed => false,
            Self::Modern => true,
        }
    }

    /// Returns `true` if a shift or rotation also lowers the piece. Otherwise rotations can kick.
    pub(crate) const fn lowers_on_every_move(self) -> bool {
        match self {
            Self::BaseCase | Self::Relaxed => true,
            Self::Modern => false,
        }
    }

    /// Returns the page that the prompt's `:rules` command shows.
    #[doc(hidden)]
    pub const fn help_text(self) -> &'static str {
        match self {
            Self::BaseCase => include_str!("help/basecase.txt"),
            Self::Relaxed => include_str!("help/relaxed.txt"),
            Self::Modern => include_str!("help/modern.txt"),
        }
    }

    /// Returns an iterator over the spawn positions of `kind`, from left to right.
    pub(crate) fn iter_spawn_positions(
        self,
        kind: Kind,
    ) -> impl ExactSizeIterator<Item = Piece> + Clone {
        let rotation = self.select_spawn_rotation(kind);
        let shape = kind.shape(rotation);
        let max_column = self.width() - shape.width;
        let (columns, bottom) = match self {
            Self::Modern => (max_column / 2..=max_column / 2, VISIBLE_ROWS),
            Self::BaseCase | Self::Relaxed => (0..=max_column, VISIBLE_ROWS - shape.height),
        };
        columns.map(move |left| Piece::from_bottom_left(kind, rotation, left, bottom))
    }

    fn select_spawn_rotation(self, kind: Kind) -> Rotation {
        if self.has_fixed_spawn() {
            return Rotation::Spawn;
        }
        match kind {
            Kind::I | Kind::O => Rotation::Spawn,
            Kind::J => Rotation::Left,
            Kind::L | Kind::S | Kind::T | Kind::Z => Rotation::Right,
        }
    }

    /// Spawns `piece` on `board`. Returns its position before the first move, or `None` on a block
    /// out.
    pub(crate) fn try_spawn(self, board: &Board, piece: Piece) -> Option<Piece> {
        if !self.has_fixed_spawn() {
            return if self.should_auto_lock(board, piece) { None } else { Some(piece) };
        }
        if !board.can_place(piece) {
            return None;
        }
        Some(if board.can_place(piece.shift_down()) { piece.shift_down() } else { piece })
    }

    /// Returns the result of applying `action` to `piece` on `board`, or an error on a collision.
    /// [`Action::Hold`] does not move the piece.
    pub(crate) fn try_move(
        self,
        board: &Board,
        piece: Piece,
        action: Action,
    ) -> Result<MoveResult, ActionError> {
        let candidate = match action {
            Action::Left => piece.shift_by(-1, 0),
            Action::Right => piece.shift_by(1, 0),
            Action::CounterClockwise => piece.with_rotation(piece.rotation.counter_clockwise()),
            Action::Clockwise => piece.with_rotation(piece.rotation.clockwise()),
            Action::SoftDrop | Action::Gravity => piece.shift_down(),
            Action::HardDrop => board.find_drop_position(piece),
            Action::Hold => piece,
        };
        let is_rotation = candidate.rotation != piece.rotation;
        if !self.lowers_on_every_move() && is_rotation {
            for (kick_index, (x, y)) in
                (0..).zip(kicks::iter_offsets(piece.kind, piece.rotation, candidate.rotation))
            {
                let kicked = candidate.shift_by(x, y);
                if board.can_place(kicked) {
                    return Ok(MoveResult { piece: kicked, kick_index: Some(kick_index) });
                }
            }
        }
        let is_shift = matches!(action, Action::Left | Action::Right);
        let also_drops = self.lowers_on_every_move() && (is_shift || is_rotation);
        let moved = if also_drops { candidate.shift_down() } else { candidate };
        match board.find_collision(moved) {
            Some(collision) => Err(ActionError::Blocked(collision)),
            None => Ok(MoveResult { piece: moved, kick_index: None }),
        }
    }

    /// Returns `true` if `piece`, in the position that `action` produced, must lock.
    pub(crate) fn should_lock_after(self, board: &Board, piece: Piece, action: Action) -> bool {
        action == Action::HardDrop || self.should_auto_lock(board, piece)
    }

    /// Returns `true` if `piece` locks on `board` without a hard drop.
    fn should_auto_lock(self, board: &Board, piece: Piece) -> bool {
        let is_blocked = |&action: &Action| self.try_move(board, piece, action).is_err();
        match self {
            Self::BaseCase => self.moves().iter().all(is_blocked),
            Self::Relaxed => is_blocked(&Action::SoftDrop),
            Self::Modern => false,
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::BaseCase => "BaseCase",
            Self::Relaxed => "relaxed",
            Self::Modern => "modern",
        })
    }
}

impl FromStr for Rules {
    type Err = ParseNameError;

    fn from_str(text: &str) -> Result<Self, ParseNameError> {
        name::parse_name(&Self::ALL, text)
    }
}

/// Returns a piece of `kind` at its only spawn position under the modern rules.
pub fn spawn_modern_piece(kind: Kind) -> Piece {
    Rules::Modern.iter_spawn_positions(kind).next().expect("every kind has a spawn position")
}
