//! Classification of placements where a piece fits but cannot lock.

use crate::board::VISIBLE_ROWS;
use crate::game::{Action, Position};
use crate::movegen::Pathfinder;
use crate::piece::{Piece, Rotation};

/// The reason that no move sequence reaches a placement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnreachableReason {
    /// BaseCase: every move changes the row by one, and either the column or the rotation by one.
    /// The parity of their sum is invariant, so in a given row an L or a J can lock only in
    /// alternate columns.
    Parity,
    /// BaseCase: a shift (`a` or `d`) is still legal at the placement, so the piece would not lock.
    CanShift,
    /// BaseCase: only a rotation is still legal at the placement, so the piece would not lock.
    CanRotate,
    /// The piece would lock at the placement, but every route is obstructed or needs too many
    /// moves.
    NoPath,
}

impl Position {
    /// Returns each placement that results from dropping the active piece vertically from above the
    /// stack but is not among the [`spots`](Self::spots), with the reason.
    pub fn find_unreachable_placements(&self) -> Vec<(Piece, UnreachableReason)> {
        let Some(active_piece) = self.active_piece() else { return Vec::new() };
        let board = self.board();
        let pathfinder = Pathfinder::new(self.rules(), board, active_piece);
        let mut unreachable_placements = Vec::new();
        for rotation in Rotation::ALL {
            for left in 0..=board.width() - active_piece.kind.shape(rotation).width {
                let placement = board.find_drop_position(Piece::from_bottom_left(
                    active_piece.kind,
                    rotation,
                    left,
                    board.height(),
                ));
                let is_visible = *placement.rows().end() < VISIBLE_ROWS;
                if is_visible
                    && placement == placement.to_canonical()
                    && pathfinder.placements().all(|reachable| reachable != placement)
                {
                    unreachable_placements
                        .push((placement, self.find_unreachable_reason(active_piece, placement)));
                }
            }
        }
        unreachable_placements
    }

    fn find_unreachable_reason(&self, active_piece: Piece, placement: Piece) -> UnreachableReason {
        let rules = self.rules();
        if !rules.locks_only_when_stuck() {
            return UnreachableReason::NoPath;
        }
        let with_rotation = |rotation| {
            Piece::from_bottom_left(placement.kind, rotation, placement.left(), placement.bottom())
        };
        let mut candidates = Vec::from(Rotation::ALL.map(with_rotation));
        candidates.retain(|&piece| {
            piece.to_canonical() == placement
                && compute_parity(piece) == compute_parity(active_piece)
        });

        let is_legal = |piece, action| rules.try_move(self.board(), piece, action).is_ok();
        let has_legal_move =
            |&piece: &Piece| rules.moves().iter().any(|&action| is_legal(piece, action));
        if candidates.is_empty() {
            UnreachableReason::Parity
        } else if !candidates.iter().all(has_legal_move) {
            UnreachableReason::NoPath
        } else if is_legal(placement, Action::Left) || is_legal(placement, Action::Right) {
            UnreachableReason::CanShift
        } else {
            UnreachableReason::CanRotate
        }
    }
}

fn compute_parity(piece: Piece) -> i8 {
    (piece.x + piece.y + piece.rotation as i8).rem_euclid(2)
}
