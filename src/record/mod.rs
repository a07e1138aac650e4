//! A game with its metadata, and the saved-game text format.
//!
//! A [`Game`] implements `Display` and `FromStr` for this format:
//!
//! ```
//! use tetris::{Game, Rules};
//!
//! let mut game = Game::new(Rules::Relaxed, 7);
//! game.play("2a x")?;
//! let text = game.to_string();
//! assert!(text.starts_with("tetris game 1\nrules relaxed\nseed 7\n"));
//! assert_eq!(text.parse::<Game>()?.position(), game.position());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Record`] adds the start date, the arcade clock and the assist flags.

mod assist_flag;
mod error;
mod event;
mod header;
mod text;

use std::collections::BTreeSet;
use std::time::Duration;

pub use assist_flag::AssistFlag;
pub use error::ParseError;
pub use event::Event;
pub use header::Attempt;
pub use jiff::Timestamp;

use crate::game::{Action, ActionError, Game, LockResult, Position, Setup};

/// A game with its start date, action times and assist flags. `Display` and `FromStr` use the
/// saved-game format.
#[derive(Debug, Clone)]
pub struct Record {
    game: Game,
    date: Timestamp,
    /// The clock time of each applied action, in milliseconds.
    action_times_ms: Vec<u32>,
    /// The elapsed time on the arcade clock, in milliseconds. The clock is stopped at the prompt.
    clock_ms: u32,
    assist_flags: BTreeSet<AssistFlag>,
    is_self_contained: bool,
    attempt: Option<Attempt>,
}

impl Record {
    /// Creates a record of `game` with the start date `date` and the clock at zero.
    pub fn new(game: Game, date: Timestamp) -> Self {
        let mut assist_flags = BTreeSet::new();
        if game.position().setup().is_custom_position() {
            assist_flags.insert(AssistFlag::CustomPosition);
        }
        Self {
            action_times_ms: vec![0; game.actions().len()],
            game,
            date,
            clock_ms: 0,
            assist_flags,
            is_self_contained: false,
            attempt: None,
        }
    }

    /// Returns the game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Returns the current position.
    pub fn position(&self) -> &Position {
        self.game.position()
    }

    /// Returns the game's setup.
    pub fn setup(&self) -> &Setup {
        self.position().setup()
    }

    /// Returns the start date. The date and the setup together identify a game.
    pub fn date(&self) -> Timestamp {
        self.date
    }

    /// Returns the assist flags. The set is empty for an unassisted game.
    pub fn assist_flags(&self) -> &BTreeSet<AssistFlag> {
        &self.assist_flags
    }

    /// Adds `flag`. Returns `true` if it was not already set.
    pub fn add_assist_flag(&mut self, flag: AssistFlag) -> bool {
        self.assist_flags.insert(flag)
    }

    /// Returns `true` if the result depends on no other stored file, as in format version 4. A
    /// record in an earlier format inherits assist flags from earlier copies of the same game.
    pub fn is_self_contained(&self) -> bool {
        self.is_self_contained
    }

    /// Returns the challenge attempt of this game, or `None` if no attempt was recorded.
    pub fn attempt(&self) -> Option<Attempt> {
        self.attempt
    }

    /// Sets `is_self_contained`, so that no assist flags are inherited, and records `attempt` if
    /// the game is a challenge.
    pub fn set_self_contained(&mut self, attempt: Option<Attempt>) {
        self.is_self_contained = true;
        self.attempt = attempt.filter(|_| self.setup().goal().challenge_number().is_some());
    }

    /// Returns the elapsed time on the arcade clock.
    pub fn clock(&self) -> Duration {
        Duration::from_millis(self.clock_ms.into())
    }

    /// Returns the clock time of the action at `index`, or `None` if `index` is out of range.
    pub fn action_time(&self, index: usize) -> Option<Duration> {
        self.action_times_ms.get(index).map(|&time| Duration::from_millis(time.into()))
    }

    /// Advances the clock to `time`, and ends the game if `time` reaches its time limit. The clock
    /// is unchanged if `time` is earlier than the current clock time.
    pub fn advance_clock(&mut self, time: Duration) {
        self.clock_ms = self.clock_ms.max(time.as_millis().try_into().unwrap_or(u32::MAX));
        let limit = self.setup().goal().time_limit();
        if limit.is_some_and(|limit| time >= limit) {
            self.game.expire_time_limit();
        }
    }

    /// Applies `action` at the current clock time. Returns the lock result if a piece locked.
    ///
    /// # Errors
    ///
    /// Returns an error if `action` is illegal. The record is then unchanged.
    pub fn apply(&mut self, action: Action) -> Result<Option<LockResult>, ActionError> {
        let lock = self.game.apply(action)?;
        self.action_times_ms.push(self.clock_ms);
        Ok(lock)
    }

    /// Undoes up to `action_count` actions, and rewinds the clock to the time of the earliest one.
    /// Returns the number of actions undone.
    pub fn undo(&mut self, action_count: usize) -> usize {
        let undone_count = self.game.undo(action_count);
        if undone_count > 0 {
            let kept_count = self.action_times_ms.len() - undone_count;
            self.clock_ms = self.action_times_ms[kept_count];
            self.action_times_ms.truncate(kept_count);
            self.assist_flags.insert(AssistFlag::Undo);
        }
        undone_count
    }
}
