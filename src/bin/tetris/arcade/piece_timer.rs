//! Gravity and lock delay. All times are game time, which does not advance during a pause.

use std::time::Duration;

use tetris::{Action, Position, Setup};

const LOCK_DELAY: Duration = Duration::from_millis(500);
const MAX_LOCK_RESETS: u32 = 15;

/// Returns the time that gravity takes to move a piece down one row at `level`.
pub fn compute_gravity_interval(level: u32) -> Duration {
    let level_index = level.min(*Setup::LEVELS.end()) - 1;
    Duration::from_secs_f64((0.8 - 0.007 * f64::from(level_index)).powi(level_index as i32))
}

/// Schedules the gravity steps and the lock of one piece.
#[derive(Debug, Clone, Copy)]
pub struct PieceTimer {
    gravity_deadline: Duration,
    /// Set when the piece becomes grounded. Once the lock resets are exhausted, the deadline
    /// persists even if a wall kick lifts the piece.
    lock_deadline: Option<Duration>,
    is_grounded: bool,
    lock_reset_count: u32,
    lowest_row: i8,
}

impl PieceTimer {
    /// Creates the timer for the active piece of `position`, which spawns at `now`.
    pub fn new(position: &Position, now: Duration) -> Self {
        let mut timer = Self {
            gravity_deadline: now,
            lock_deadline: None,
            is_grounded: false,
            lock_reset_count: 0,
            lowest_row: i8::MAX,
        };
        timer.record_action(Action::Gravity, position, now);
        timer
    }

    /// Returns the time and action of the next event. The time is in the past if the piece became
    /// grounded after its lock deadline.
    pub fn next_event(&self) -> (Duration, Action) {
        match self.lock_deadline {
            // The piece is grounded, so the hard drop locks it without moving it.
            Some(time) if self.is_grounded => (time, Action::HardDrop),
            _ => (self.gravity_deadline, Action::Gravity),
        }
    }

    /// Updates the deadlines after an `action` that kept the same piece active. `position` is the
    /// result of that action.
    pub fn record_action(&mut self, action: Action, position: &Position, now: Duration) {
        let Some(piece) = position.piece() else { return };
        let is_downward_move = matches!(action, Action::Gravity | Action::SoftDrop);
        if is_downward_move || self.is_grounded {
            self.gravity_deadline = now + compute_gravity_interval(position.tally().level());
        }
        if piece.bottom() < self.lowest_row {
            self.lowest_row = piece.bottom();
            self.lock_reset_count = 0;
            self.lock_deadline = None;
        } else if !is_downward_move
            && self.lock_deadline.is_some()
            && self.lock_reset_count < MAX_LOCK_RESETS
        {
            self.lock_reset_count += 1;
            self.lock_deadline = None;
        }
        self.is_grounded = position.board().find_drop_position(piece) == piece;
        if self.is_grounded {
            self.lock_deadline.get_or_insert(now + LOCK_DELAY);
        }
    }
}
