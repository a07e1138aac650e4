//! Temporary visual effects that follow a lock. All times are game time.

use std::time::Duration;

use tetris::{LockResult, Position};

const FLASH_DURATION: Duration = Duration::from_millis(150);
const BANNER_DURATION: Duration = Duration::from_millis(2000);
const LEVEL_UP_STEP_DURATION: Duration = Duration::from_millis(50);
pub const LEVEL_UP_STEP_COUNT: u32 = 10;

#[derive(Debug, Default)]
pub struct VisualEffects {
    /// The most recent lock that cleared rows or was a spin.
    lock_event: Option<LockEvent>,
    /// The position before the most recent lock, if that lock cleared rows. Used for the flash.
    position_before_clear: Option<Position>,
    level_up_time: Option<Duration>,
}

#[derive(Debug, Clone, Copy)]
struct LockEvent {
    lock_result: LockResult,
    time: Duration,
}

impl VisualEffects {
    pub fn record_lock(
        &mut self,
        position_before: Position,
        lock_result: LockResult,
        position_after: &Position,
        time: Duration,
    ) {
        if position_after.tally().level() > position_before.tally().level() {
            self.level_up_time = Some(time);
        }
        if lock_result.cleared_row_count() > 0 || lock_result.spin.is_some() {
            self.lock_event = Some(LockEvent { lock_result, time });
        }
        self.position_before_clear =
            (lock_result.cleared_row_count() > 0).then_some(position_before);
    }

    /// Returns the position before the line clear and its lock result, if the cleared rows are
    /// flashing at `now`.
    pub fn find_active_flash(&self, now: Duration) -> Option<(&Position, LockResult)> {
        let lock_event =
            self.lock_event.filter(|lock_event| now < lock_event.time + FLASH_DURATION)?;
        Some((self.position_before_clear.as_ref()?, lock_event.lock_result))
    }

    /// Returns the lock result to display in the banner below the playfield at `now`.
    pub fn find_active_banner(&self, now: Duration) -> Option<LockResult> {
        self.lock_event
            .filter(|lock_event| now < lock_event.time + BANNER_DURATION)
            .map(|lock_event| lock_event.lock_result)
    }

    /// Returns the step of the level-up animation at `now`, or `None` if it is not running.
    pub fn compute_level_up_step(&self, now: Duration) -> Option<u32> {
        let step = (now - self.level_up_time?).div_duration_f64(LEVEL_UP_STEP_DURATION) as u32;
        (step < LEVEL_UP_STEP_COUNT).then_some(step)
    }

    /// Returns the earliest time after `now` at which an effect changes.
    pub fn find_next_change(&self, now: Duration) -> Option<Duration> {
        let mut change_times = Vec::new();
        if let Some(LockEvent { time, .. }) = self.lock_event {
            change_times.extend([time + FLASH_DURATION, time + BANNER_DURATION]);
        }
        if let Some(start_time) = self.level_up_time {
            change_times.extend(
                (1..=LEVEL_UP_STEP_COUNT).map(|step| start_time + LEVEL_UP_STEP_DURATION * step),
            );
        }
        change_times.into_iter().filter(|&change_time| change_time > now).min()
    }
}
