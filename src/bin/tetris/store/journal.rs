//! A game in progress, written to its file incrementally.

use std::path::Path;
use std::time::Duration;

use tetris::record::{AssistFlag, Event, Record, Timestamp};
use tetris::{Action, ActionError, LockResult, Setup};

use super::Store;
use super::error::Error;
use super::log::GameLog;
use super::reconcile::reconcile_record;
use super::summary::Checksum;

/// Whether games are written to disk. Persistence is disabled for scripts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PersistenceMode {
    Enabled,
    Disabled,
}

#[derive(Debug)]
pub struct Journal {
    record: Record,
    /// The log of the game's file. `None` for a new game until its first change is committed.
    log: Option<GameLog>,
    /// Whether there has been a move, an undo or an assist flag. A pause alone creates no file.
    has_changed: bool,
    /// Whether other stored files may affect the result and have not been compared yet.
    needs_reconciling: bool,
    /// The number of actions when the game was loaded or last stored.
    stored_action_count: usize,
    store: Store,
}

impl Journal {
    /// Creates the journal of a game that starts now.
    pub(super) fn from_setup(setup: Setup, store: Store) -> Self {
        let needs_reconciling = setup.goal().challenge_number().is_some();
        let mut journal =
            Self::from_record(Record::new(setup.start(), Timestamp::now()), None, store);
        journal.needs_reconciling = needs_reconciling;
        journal
    }

    /// Creates the journal of a loaded game. `log` is its stored file, if it has one.
    pub(super) fn from_record(record: Record, log: Option<GameLog>, store: Store) -> Self {
        Self {
            log: log.filter(|_| store.persistence == PersistenceMode::Enabled),
            has_changed: false,
            needs_reconciling: true,
            stored_action_count: record.game().actions().len(),
            record,
            store,
        }
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Returns the stored file that the game was last read from or written to.
    pub fn path(&self) -> Option<&Path> {
        self.log.as_ref()?.path()
    }

    /// Returns the checksum that identifies the game in a catalog, if the game has a stored file.
    pub fn compute_checksum(&self) -> Option<Checksum> {
        self.path().map(|_| Checksum::from_record(&self.record))
    }

    pub fn is_resumable(&self) -> bool {
        self.log.as_ref().is_some_and(GameLog::is_flushed)
            && self.record.position().ending().is_none()
    }

    /// Returns a copy of the game with `undo_count` actions undone, to be stored in a new file.
    pub fn create_branch(&self, undo_count: usize) -> Self {
        let mut record = self.record.clone();
        record.undo(undo_count);
        Self::from_record(record, None, self.store.clone())
    }

    /// Disables all further writes of this game.
    pub fn disable_persistence(&mut self) {
        self.store.persistence = PersistenceMode::Disabled;
        self.log = None;
    }

    /// Applies `action` from the prompt.
    pub fn apply(&mut self, action: Action) -> Result<Option<LockResult>, ActionError> {
        let lock = self.record.apply(action)?;
        self.log_change(Event::Moves(&[action]));
        if self.record.setup().mode().is_some() {
            self.add_assist_flag(AssistFlag::FrontendSwitch);
        }
        Ok(lock)
    }

    /// Applies `action` from the arcade, at clock time `time`.
    pub fn apply_at(
        &mut self,
        time: Duration,
        action: Action,
    ) -> Result<Option<LockResult>, ActionError> {
        self.record.advance_clock(time);
        let lock = self.record.apply(action)?;
        self.log_change(Event::Timed(self.record.clock(), action));
        if self.record.setup().mode().is_none() {
            self.add_assist_flag(AssistFlag::FrontendSwitch);
        }
        Ok(lock)
    }

    /// Records that the arcade clock stopped at `time`.
    pub fn stop_clock(&mut self, time: Duration) {
        self.record.advance_clock(time);
        self.log_event(Event::Pause(self.record.clock()));
    }

    /// Undoes up to `action_count` actions, and returns the number undone. A finished game keeps
    /// its file and its rank, and play continues in a branch.
    pub fn undo(&mut self, action_count: usize) -> usize {
        if action_count > 0 && self.record.position().is_game_over() {
            *self = self.create_branch(0);
        }
        let undone_count = self.record.undo(action_count);
        if undone_count > 0 {
            self.log_change(Event::Undo(undone_count));
        }
        undone_count
    }

    pub fn add_assist_flag(&mut self, flag: AssistFlag) {
        if self.record.add_assist_flag(flag) {
            self.log_change(Event::Assist(flag));
        }
    }

    fn log_change(&mut self, event: Event) {
        self.has_changed = true;
        self.log_event(event);
    }

    fn log_event(&mut self, event: Event) {
        if let Some(log) = &mut self.log {
            log.push(event);
        }
    }

    /// Writes all pending changes to the game's file. Call this before displaying the changes.
    /// After a failure, the next call retries all unwritten changes.
    pub fn commit(&mut self) -> Result<(), Error> {
        let is_unmodified = !self.has_changed && self.log.is_none();
        if self.store.persistence == PersistenceMode::Disabled || is_unmodified {
            return Ok(());
        }
        if self.has_changed && self.needs_reconciling {
            self.reconcile(self.path().map(Path::to_owned).as_deref())?;
        }
        let log = self.log.get_or_insert_with(|| GameLog::new(&self.record));
        if !log.try_append().map_err(|cause| self.store.create_write_error(cause))? {
            self.create_file()?;
        }
        self.stored_action_count = self.record.game().actions().len();
        Ok(())
    }

    fn create_file(&mut self) -> Result<(), Error> {
        // The previous file may now contain another writer's branch of this game.
        if self.has_changed && self.path().is_some() {
            self.reconcile(None)?;
        }
        let log = self.log.get_or_insert_with(|| GameLog::new(&self.record));
        let result = log.create_file(&self.record, self.store.require_directory()?);
        result.map_err(|cause| self.store.create_write_error(cause))
    }

    /// Applies [`reconcile_record`] to the game. `own_path` is the file that the journal would
    /// append to.
    fn reconcile(&mut self, own_path: Option<&Path>) -> Result<(), Error> {
        let catalog = self.store.read_catalog(|| false)?;
        let is_renamed_file =
            || catalog.find_summary(Checksum::from_record(&self.record)).is_some();
        if !self.needs_reconciling && is_renamed_file() {
            return Ok(());
        }
        let outcome = reconcile_record(&self.record, self.stored_action_count, own_path, &catalog);
        self.needs_reconciling = false;
        for flag in outcome.assist_flags {
            self.add_assist_flag(flag);
        }
        if own_path.is_some() && outcome.can_append {
            return Ok(());
        }
        if let Some(log) = self.log.as_mut().filter(|_| own_path.is_some()) {
            log.detach_file();
        }
        if outcome.needs_self_contained_file {
            self.record.set_self_contained(outcome.attempt);
        }
        Ok(())
    }
}

impl Drop for Journal {
    /// Commits once more, in case the file was deleted or replaced since the last move.
    fn drop(&mut self) {
        if let Err(error) = self.commit() {
            let _ = self.store.unstored_game_error.set(error);
        }
    }
}
