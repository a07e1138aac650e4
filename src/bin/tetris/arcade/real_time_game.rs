//! A real-time game. All times are game time, which does not advance during a pause.

use std::time::Duration;

use tetris::Action;
use tetris::record::Record;

use super::auto_shift::{AutoShift, AutoShiftConfig};
use super::effects::VisualEffects;
use super::piece_timer::{self, PieceTimer};
use crate::store::Journal;
use crate::terminal::keyboard::Key;

/// The soft drop speed as a multiple of the gravity speed.
const SOFT_DROP_FACTOR: u32 = 20;

#[derive(Debug)]
pub struct RealTimeGame {
    pub time: Duration,
    pub auto_shift: AutoShift,
    pub effects: VisualEffects,
    timer: PieceTimer,
}

/// An event triggered by a timer rather than by a key press.
#[derive(Debug, Clone, Copy)]
enum TimedEvent {
    TimeUp,
    AutoRepeat(Action),
    PieceTimer(Action),
}

impl RealTimeGame {
    /// Creates a game that resumes from the current position and clock of `record`.
    pub fn new(record: &Record, auto_shift_config: AutoShiftConfig) -> Self {
        let time = record.clock();
        let timer = PieceTimer::new(record.position(), time);
        Self {
            time,
            auto_shift: AutoShift::new(auto_shift_config),
            effects: VisualEffects::default(),
            timer,
        }
    }

    /// Returns the time of the next timed event or screen update.
    pub fn next_deadline(&self, record: &Record) -> Duration {
        let (event_time, _) = self.find_next_event(record);
        let next_second = Duration::from_secs(self.time.as_secs() + 1);
        let effect_time = self.effects.find_next_change(self.time).unwrap_or(Duration::MAX);
        event_time.min(next_second).min(effect_time)
    }

    /// Advances the game to `target_time`, or until it ends. Each due event is applied at its
    /// scheduled time, however late this call is.
    pub fn advance_time(&mut self, journal: &mut Journal, target_time: Duration) {
        while journal.record().position().ending().is_none() {
            let (event_time, event) = self.find_next_event(journal.record());
            self.time = event_time.clamp(self.time, target_time);
            if event_time > target_time {
                return;
            }
            match event {
                TimedEvent::TimeUp => journal.stop_clock(self.time),
                TimedEvent::PieceTimer(action) => {
                    self.apply_action(journal, action);
                }
                TimedEvent::AutoRepeat(action) => {
                    if self.apply_action(journal, action) {
                        self.auto_shift.schedule_next_repeat(
                            action,
                            compute_soft_drop_interval(journal.record()),
                        );
                    } else {
                        self.auto_shift.block_repeat(action);
                    }
                }
            }
        }
    }

    /// Returns the earliest timed event and its time. Ties resolve in the order time limit,
    /// auto-repeat, piece timer.
    fn find_next_event(&self, record: &Record) -> (Duration, TimedEvent) {
        let time_up_event =
            record.setup().goal().time_limit().map(|time| (time, TimedEvent::TimeUp));
        let repeat_event = self
            .auto_shift
            .find_next_repeat()
            .map(|(time, action)| (time, TimedEvent::AutoRepeat(action)));
        let (time, action) = self.timer.next_event();
        let events = [time_up_event, repeat_event, Some((time, TimedEvent::PieceTimer(action)))];
        events
            .into_iter()
            .flatten()
            .min_by_key(|&(time, _)| time)
            .expect("the piece timer always has a next event")
    }

    /// Starts auto-repeat of `action` for `key`, which has just been pressed.
    pub fn start_auto_repeat(&mut self, record: &Record, key: Key, action: Action) {
        self.auto_shift.press_key(key, action, self.time, compute_soft_drop_interval(record));
    }

    /// Applies `action` at the current game time. Returns `true` if the action was legal.
    pub fn apply_action(&mut self, journal: &mut Journal, action: Action) -> bool {
        let position_before = journal.record().position().clone();
        let Ok(lock_result) = journal.apply_at(self.time, action) else { return false };
        let position = journal.record().position();
        self.auto_shift.unblock_repeats(self.time);
        let has_new_piece = lock_result.is_some() || action == Action::Hold;
        if has_new_piece {
            self.timer = PieceTimer::new(position, self.time);
        } else {
            self.timer.record_action(action, position, self.time);
        }
        if let Some(lock_result) = lock_result {
            self.effects.record_lock(position_before, lock_result, position, self.time);
        }
        true
    }
}

fn compute_soft_drop_interval(record: &Record) -> Duration {
    piece_timer::compute_gravity_interval(record.position().tally().level()) / SOFT_DROP_FACTOR
}
