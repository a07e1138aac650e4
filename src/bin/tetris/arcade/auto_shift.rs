//! Auto-repeat of held keys, timed by the game clock.

use std::time::Duration;

use tetris::Action;

use crate::terminal::keyboard::Key;

/// The auto-repeat timing of the left and right shifts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AutoShiftConfig {
    /// Delayed auto shift: the delay before the first repeat.
    pub das: Duration,
    /// Auto-repeat rate: the interval between repeats. Zero shifts the piece to the wall instantly.
    pub arr: Duration,
}

impl Default for AutoShiftConfig {
    fn default() -> Self {
        Self { das: Duration::from_millis(167), arr: Duration::from_millis(33) }
    }
}

#[derive(Debug, Clone, Copy)]
struct HeldKey {
    key: Key,
    action: Action,
    /// The game time of the next repeat, or `None` while `action` is blocked.
    next_repeat_time: Option<Duration>,
}

#[derive(Debug)]
pub struct AutoShift {
    config: AutoShiftConfig,
    /// The held keys in press order, with at most one key per action.
    held_keys: Vec<HeldKey>,
}

impl AutoShift {
    pub fn new(config: AutoShiftConfig) -> Self {
        Self { config, held_keys: Vec::new() }
    }

    /// Starts repeating `action` if it is a shift or a soft drop. Call this only if the release of
    /// `key` will be reported. `soft_drop_interval` is the soft drop time per row.
    pub fn press_key(
        &mut self,
        key: Key,
        action: Action,
        now: Duration,
        soft_drop_interval: Duration,
    ) {
        let delay = match action {
            Action::Left | Action::Right => self.config.das,
            Action::SoftDrop => soft_drop_interval,
            _ => return,
        };
        self.held_keys.retain(|held_key| held_key.action != action);
        self.held_keys.push(HeldKey { key, action, next_repeat_time: Some(now + delay) });
    }

    pub fn release_key(&mut self, key: Key, now: Duration) {
        let was_active =
            self.find_active_shift_index().is_some_and(|index| self.held_keys[index].key == key);
        self.held_keys.retain(|held_key| held_key.key != key);
        if was_active && let Some(next_index) = self.find_active_shift_index() {
            self.held_keys[next_index].next_repeat_time = Some(now + self.config.das);
        }
    }

    pub fn release_all_keys(&mut self) {
        self.held_keys.clear();
    }

    /// Returns the index of the most recently pressed shift key, the only one of them that repeats.
    fn find_active_shift_index(&self) -> Option<usize> {
        self.held_keys.iter().rposition(|held_key| held_key.action != Action::SoftDrop)
    }

    /// Returns the time and action of the earliest scheduled repeat.
    pub fn find_next_repeat(&self) -> Option<(Duration, Action)> {
        let active_shift_key = self.find_active_shift_index().map(|index| &self.held_keys[index]);
        let soft_drop_key =
            self.held_keys.iter().find(|held_key| held_key.action == Action::SoftDrop);
        let repeats = active_shift_key
            .into_iter()
            .chain(soft_drop_key)
            .filter_map(|held_key| Some((held_key.next_repeat_time?, held_key.action)));
        repeats.min_by_key(|&(time, _)| time)
    }

    /// Schedules the next repeat of `action` one interval after the repeat that just succeeded.
    pub fn schedule_next_repeat(&mut self, action: Action, soft_drop_interval: Duration) {
        let delay = if action == Action::SoftDrop { soft_drop_interval } else { self.config.arr };
        for held_key in self.held_keys.iter_mut().filter(|held_key| held_key.action == action) {
            held_key.next_repeat_time = held_key.next_repeat_time.map(|time| time + delay);
        }
    }

    /// Suspends the repeats of `action` after one has failed, until [`Self::unblock_repeats`].
    pub fn block_repeat(&mut self, action: Action) {
        for held_key in self.held_keys.iter_mut().filter(|held_key| held_key.action == action) {
            held_key.next_repeat_time = None;
        }
    }

    /// Reschedules all blocked repeats for `now`. Call this whenever the active piece changes.
    pub fn unblock_repeats(&mut self, now: Duration) {
        for held_key in &mut self.held_keys {
            held_key.next_repeat_time.get_or_insert(now);
        }
    }
}
