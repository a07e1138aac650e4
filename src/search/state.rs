//! The game state used by the search, with move generation and state transitions.

use crate::board::{Board, VISIBLE_ROWS};
use crate::game::{LockResult, Rules, Spin, Tally, spawn_modern_piece};
use crate::movegen::{falling, srs};
use crate::piece::{Kind, Piece};

/// The maximum number of rows that a piece spans during its spawn and first move.
pub const SPAWN_ROW_COUNT: i8 = 5;

#[derive(Debug, Clone, Copy)]
pub struct SearchState {
    pub board: Board,
    pub tally: Tally,
    pub reserve: Option<HoldCandidate>,
}

/// Under the modern rules, the piece that can be played instead of the next queued piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum HoldCandidate {
    Held(Kind),
    /// The hold slot is empty. This piece spawns first; holding it spawns the next queued piece.
    Active(Kind),
}

impl HoldCandidate {
    pub fn kind(self) -> Kind {
        let (Self::Held(kind) | Self::Active(kind)) = self;
        kind
    }

    /// Returns the reserve after `played` is selected from the current reserve and `next`.
    pub fn compute_next(self, played: Kind, next: Kind) -> Self {
        match self {
            Self::Held(kind) if played == kind => Self::Held(next),
            Self::Active(kind) if played == kind => Self::Active(next),
            Self::Held(kind) | Self::Active(kind) => Self::Held(kind),
        }
    }
}

/// A placement, with its spin and the resulting reserve.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SearchMove {
    pub piece: Piece,
    pub spin: Option<Spin>,
    /// The reserve after the move.
    pub reserve: Option<HoldCandidate>,
}

impl SearchState {
    #[inline(always)]
    pub fn apply_move(&mut self, rules: Rules, placement: SearchMove) -> LockResult {
        self.reserve = placement.reserve;
        self.tally.lock_piece(rules, &mut self.board, placement.piece, placement.spin)
    }

    /// Returns `true` if `locked_piece` locked above the visible rows or the next piece cannot
    /// spawn. The next piece is `next`, unless `reserve` is `HoldCandidate::Active`.
    #[inline(always)]
    pub fn is_lost(&self, rules: Rules, locked_piece: Piece, next: Option<&Piece>) -> bool {
        if self.board.height() <= VISIBLE_ROWS - SPAWN_ROW_COUNT {
            return false;
        }
        let spawning_piece = match self.reserve {
            Some(HoldCandidate::Active(kind)) => Some(spawn_modern_piece(kind)),
            Some(HoldCandidate::Held(_)) | None => next.copied(),
        };
        let is_blocked =
            spawning_piece.is_some_and(|piece| rules.try_spawn(&self.board, piece).is_none());
        Board::is_above_visible_rows(locked_piece) || is_blocked
    }

    /// Overwrites `moves` with every move for `next`, given at its spawn position, and for the
    /// reserve piece.
    #[inline(always)]
    pub fn generate_moves(&self, rules: Rules, next: Piece, moves: &mut Vec<SearchMove>) {
        moves.clear();
        let Some(reserve) = self.reserve else {
            for placement in falling::find_placements(rules, &self.board, [next]) {
                moves.push(SearchMove { piece: placement.piece, spin: None, reserve: None });
            }
            return;
        };
        let kinds = [next.kind, reserve.kind()];
        for &kind in if next.kind == reserve.kind() { &kinds[..1] } else { &kinds } {
            let Some(spawned_piece) = rules.try_spawn(&self.board, spawn_modern_piece(kind)) else {
                continue;
            };
            let reserve = Some(reserve.compute_next(kind, next.kind));
            srs::for_each_placement(&self.board, spawned_piece, |piece, spin| {
                moves.push(SearchMove { piece, spin, reserve })
            });
        }
    }
}
