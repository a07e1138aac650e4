//! Simulates a line of moves on a copy of the position.

use tetris::{Action, ActionError, LockResult, Moves, Piece, Position};

/// The result of simulating a line of moves. As in the REPL, the moves stop at the first lock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MoveSimulation {
    /// The number of moves applied.
    pub applied_count: usize,
    pub stop_reason: StopReason,
    /// The piece after the applied moves, or `None` if the game was already over.
    pub piece: Option<Piece>,
}

/// The reason that a [`MoveSimulation`] stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopReason {
    /// All moves were applied without a lock.
    MovesExhausted,
    /// The piece locked.
    Locked(LockResult),
    /// The next move is illegal.
    Rejected(Action, ActionError),
}

impl MoveSimulation {
    /// Applies `moves` to a copy of `position` until one is illegal or the piece locks.
    pub fn new(position: &Position, moves: &Moves) -> Self {
        let mut position = position.clone();
        for (applied_count, action) in moves.iter().enumerate() {
            match position.apply(action) {
                Ok(None) => {}
                Ok(Some(lock)) => {
                    let stop_reason = StopReason::Locked(lock);
                    return Self {
                        applied_count: applied_count + 1,
                        stop_reason,
                        piece: Some(lock.piece),
                    };
                }
                Err(error) => {
                    let stop_reason = StopReason::Rejected(action, error);
                    return Self { applied_count, stop_reason, piece: position.active_piece() };
                }
            }
        }
        Self {
            applied_count: moves.len(),
            stop_reason: StopReason::MovesExhausted,
            piece: position.active_piece(),
        }
    }
}
