//! The game rules, as a state machine driven by actions. Uses no clock and performs no I/O.

mod action;
mod goal;
pub(crate) mod kicks;
mod moves;
mod position;
mod preset;
mod rules;
mod score;
mod setup;

use std::fmt;

pub use action::{Action, ActionError};
pub(crate) use goal::CHALLENGE_ROWS;
pub use goal::{Ending, Goal, Mode, RankingMetric};
pub(crate) use moves::apply_actions;
pub use moves::{Moves, MovesError, PlayError, ToMoves};
pub use position::Position;
pub use preset::ParsePiecesError;
pub use rules::Rules;
pub(crate) use rules::spawn_modern_piece;
pub use score::{LevelProgression, LockResult, Spin, Tally};
pub use setup::Setup;

/// The number of actions between checkpoints. An undo replays fewer actions than this.
const CHECKPOINT_INTERVAL: usize = 64;

/// A game, stored as a [`Setup`] and a list of actions, with undo and redo.
#[derive(Clone)]
pub struct Game {
    position: Position,
    /// The applied actions, followed by the undone actions that can be redone.
    actions: Vec<Action>,
    /// The length of the applied prefix of `actions`.
    played_count: usize,
    /// The initial position, then the position after every [`CHECKPOINT_INTERVAL`] applied actions.
    checkpoints: Vec<Position>,
}

impl Game {
    /// Creates a game on an empty board from `rules` and `seed`. See [`Setup`] for more options.
    pub fn new(rules: Rules, seed: u64) -> Self {
        Setup::new(rules, seed).start()
    }

    fn from_setup(setup: Setup) -> Self {
        let position = Position::new(setup);
        Self { checkpoints: vec![position.clone()], position, actions: Vec::new(), played_count: 0 }
    }

    /// Returns the current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Returns the seed of the piece sequence.
    pub fn seed(&self) -> u64 {
        self.position.setup().seed()
    }

    /// Returns the actions that lead from the setup to the current position.
    pub fn actions(&self) -> &[Action] {
        &self.actions[..self.played_count]
    }

    /// Returns an iterator over the locks so far, each paired with the number of actions up to and
    /// including the action that caused the lock.
    pub fn iter_locks(&self) -> impl Iterator<Item = (usize, LockResult)> {
        let mut position = self.compute_position_after(0);
        (1..).zip(self.actions()).filter_map(move |(action_count, &action)| {
            let lock = position.apply(action).expect("a recorded action is legal on replay")?;
            Some((action_count, lock))
        })
    }

    /// Applies `action`. Returns the [`LockResult`] if the active piece locks.
    ///
    /// # Errors
    ///
    /// Returns an error if `action` is illegal. The game is then unchanged.
    pub fn apply(&mut self, action: Action) -> Result<Option<LockResult>, ActionError> {
        let lock = self.position.apply(action)?;
        let is_redo = self.redo_actions().first() == Some(&action);
        if !is_redo {
            self.actions.truncate(self.played_count);
            self.actions.push(action);
        }
        self.played_count += 1;
        if self.played_count.is_multiple_of(CHECKPOINT_INTERVAL) {
            self.checkpoints.push(self.position.clone());
        }
        Ok(lock)
    }

    /// Applies `moves`, given as [`Moves`] or as a string such as `3a w 8(ad)`. Unlike the prompt,
    /// this method continues with the next piece after a lock.
    ///
    /// # Errors
    ///
    /// Returns an error if `moves` fails to parse, or at the first illegal move.
    pub fn play(&mut self, moves: impl ToMoves) -> Result<(), PlayError> {
        apply_actions(&*moves.to_moves()?, |action| self.apply(action))
    }

    /// Undoes up to `count` actions. Returns the number of actions undone.
    pub fn undo(&mut self, count: usize) -> usize {
        let count = count.min(self.played_count);
        if count == 0 {
            return 0;
        }
        self.played_count -= count;
        self.position = self.compute_position_after(self.played_count);
        self.checkpoints.truncate(self.played_count / CHECKPOINT_INTERVAL + 1);
        count
    }

    /// Redoes up to `count` undone actions. Returns the number of actions redone.
    pub fn redo(&mut self, count: usize) -> usize {
        let count = count.min(self.redo_actions().len());
        for _ in 0..count {
            self.apply(self.redo_actions()[0]).expect("a recorded action is legal on replay");
        }
        count
    }

    /// Returns the undone actions in their original order. Applying the first of them is a redo;
    /// applying any other action discards them all.
    pub fn redo_actions(&self) -> &[Action] {
        &self.actions[self.played_count..]
    }

    /// Returns the number of actions to undo to revert the last `piece_count` pieces. The active
    /// piece counts as one if it has moved.
    pub fn count_undo_actions(&self, piece_count: usize) -> usize {
        let mut kept_count = self.played_count;
        for _ in 0..piece_count {
            let Some(last_index) = kept_count.checked_sub(1) else { break };
            kept_count = last_index - self.compute_position_after(last_index).actions_since_lock;
        }
        self.played_count - kept_count
    }

    /// Returns the number of actions applied since piece `piece_number` (1-based) spawned, or
    /// `None` if the game has not reached that piece.
    pub fn count_actions_since_piece(&self, piece_number: u32) -> Option<usize> {
        let locked_before_count = piece_number.checked_sub(1)?;
        let locked_since_count = self.position.tally().pieces.checked_sub(locked_before_count)?;
        if locked_since_count == 0 && self.position.ending.is_some() {
            return None;
        }
        let has_moved = self.position.actions_since_lock > 0;
        Some(self.count_undo_actions(locked_since_count as usize + usize::from(has_moved)))
    }

    /// Returns the number of [`redo_actions`](Self::redo_actions) needed to lock `piece_count` more
    /// pieces, or their total number if they lock fewer pieces.
    pub fn count_redo_actions(&self, piece_count: usize) -> usize {
        let mut position = self.position.clone();
        let mut locked_count = 0;
        for (action_count, &action) in self.redo_actions().iter().enumerate() {
            if locked_count == piece_count {
                return action_count;
            }
            if let Ok(Some(_)) = position.apply(action) {
                locked_count += 1;
            }
        }
        self.redo_actions().len()
    }

    /// Ends an ultra game whose time limit has expired. An undo reverts the ending.
    pub(crate) fn expire_time_limit(&mut self) {
        self.position.ending.get_or_insert(Ending::TimeUp);
        self.actions.truncate(self.played_count);
    }

    /// Returns the position after the first `action_count` actions, or the current position if
    /// fewer actions have been applied.
    pub fn compute_position_after(&self, action_count: usize) -> Position {
        let action_count = action_count.min(self.played_count);
        let checkpoint_index = action_count / CHECKPOINT_INTERVAL;
        let mut position = self.checkpoints[checkpoint_index].clone();
        for &action in &self.actions[checkpoint_index * CHECKPOINT_INTERVAL..action_count] {
            position.apply(action).expect("a recorded action is legal on replay");
        }
        position
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game")
            .field("seed", &self.seed())
            .field("moves", &self.played_count)
            .field("position", &self.position)
            .finish_non_exhaustive()
    }
}

impl AsRef<Position> for Game {
    fn as_ref(&self) -> &Position {
        self.position()
    }
}
