//! Persistent storage for games, solved puzzles and settings.
//!
//! The files in `games/` are the only authoritative game data. A [`Store`] lists, opens and resumes
//! games, and a [`Journal`] writes one game.

mod catalog;
mod challenge_history;
mod data_directory;
mod error;
mod index;
mod journal;
mod log;
mod read;
mod reconcile;
mod save;
mod scores;
mod settings;
mod solved;
#[cfg(test)]
mod stability_tests;
mod summary;
#[cfg(test)]
mod tests;

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use catalog::{GameCatalog, StoredGame};
pub use challenge_history::ChallengeHistory;
use data_directory::DataDirectory;
pub use error::Error;
pub use journal::{Journal, PersistenceMode};
use log::GameLog;
pub use read::{MAX_FILE_MIB, read_external_game};
pub use scores::{Leaderboards, Rank};
pub use settings::Settings;
pub use solved::SolvedPuzzles;
pub use summary::{Checksum, GameStatus, GameSummary};
use tetris::record::Record;
use tetris::{Rules, Setup};

#[derive(Debug, Clone)]
pub struct Store {
    /// The data directory, or `None` if there is no home directory.
    directory: Option<DataDirectory>,
    persistence: PersistenceMode,
    /// Set when a journal is dropped with unwritten moves. All clones of the store share it.
    unstored_game_error: Arc<OnceLock<Error>>,
}

impl Store {
    pub fn new(directory: Option<PathBuf>, persistence: PersistenceMode) -> Self {
        Self {
            directory: directory.map(DataDirectory::new),
            persistence,
            unstored_game_error: Arc::default(),
        }
    }

    /// Returns the first error that prevented a dropped journal from storing its game.
    pub fn unstored_game_error(&self) -> Option<&Error> {
        self.unstored_game_error.get()
    }

    fn create_write_error(&self, cause: io::Error) -> Error {
        let path = self.directory.as_ref().map_or_default(DataDirectory::games_directory);
        Error::Io { verb: "write to", path, cause }
    }

    fn require_directory(&self) -> Result<&DataDirectory, Error> {
        self.directory.as_ref().ok_or(Error::NoHomeDirectory)
    }

    /// Returns `true` if persistence is enabled. Persistence is disabled for scripts.
    pub fn is_persistent(&self) -> bool {
        self.persistence == PersistenceMode::Enabled
    }

    /// Returns the data directory, or `None` for a script, whose transcript must not depend on the
    /// settings.
    fn persistent_directory(&self) -> Option<&DataDirectory> {
        self.directory.as_ref().filter(|_| self.is_persistent())
    }

    fn create_journal(&self, record: Record, log: Option<GameLog>) -> Journal {
        Journal::from_record(record, log, self.clone())
    }

    /// Starts a game from `setup`. Its file is created at the first move.
    pub fn start_game(&self, setup: Setup) -> Journal {
        Journal::from_setup(setup, self.clone())
    }

    /// Reads the game at `path`, which may also be the bare name of a stored game.
    pub fn load_record(&self, path: &Path) -> Result<Record, Error> {
        match self.find_game_file(path) {
            Some(stored_path) => Ok(read::read_stored_game(&stored_path)?.record),
            None => read::read_external_game(path),
        }
    }

    /// Opens the game at `path` for play. Only a stored game is continued in its existing file.
    pub fn open_game(&self, path: &Path) -> Result<Journal, Error> {
        let Some(path) = self.find_game_file(path) else {
            return Ok(self.create_journal(read::read_external_game(path)?, None));
        };
        let loaded_game = read::read_stored_game(&path)?;
        let log = GameLog::from_file(path, loaded_game.fingerprint, &loaded_game.text);
        Ok(self.create_journal(loaded_game.record, Some(log)))
    }

    /// Resolves `path`, which may be a bare name, to the file of a stored game.
    pub fn find_game_file(&self, path: &Path) -> Option<PathBuf> {
        self.directory.as_ref()?.find_game_file(path)
    }

    /// Returns the path of the latest game, finished or not. Appends an error to `read_errors` for
    /// each more recent file that is unreadable.
    pub fn find_latest_game(&self, read_errors: &mut Vec<Error>) -> Result<PathBuf, Error> {
        self.find_latest_matching(|_| true, read_errors)?.ok_or(Error::NoStoredGame)
    }

    /// Opens the latest unfinished game other than `current_path` that matches `rules`, if given.
    pub fn resume_game(
        &self,
        rules: Option<Rules>,
        current_path: Option<&Path>,
        read_errors: &mut Vec<Error>,
    ) -> Result<Journal, Error> {
        let mut not_found_error = Error::NoUnfinishedGame;
        let predicate = |game: &StoredGame| {
            if game.summary.status != GameStatus::Unfinished {
                return false;
            }
            if current_path == Some(&game.path) {
                not_found_error = Error::NoOtherUnfinishedGame;
                return false;
            }
            let game_rules = game.summary.category.rules;
            if let Error::NoUnfinishedGame = not_found_error {
                not_found_error = Error::RulesMismatch(game_rules);
            }
            rules.is_none_or(|rules| rules == game_rules)
        };
        let path = self.find_latest_matching(predicate, read_errors)?.ok_or(not_found_error)?;
        self.open_game(&path)
    }

    /// Starts puzzle `number`, or the first unsolved puzzle if `number` is `None`.
    pub fn start_puzzle(&self, number: Option<u64>) -> Journal {
        let number = number.unwrap_or_else(|| self.load_solved_puzzles().find_first_unsolved(1));
        self.start_game(tetris::puzzle::setup(number))
    }

    /// Opens the latest game of challenge `number`, finished or not, or starts one if none exists.
    pub fn open_challenge(
        &self,
        number: u64,
        read_errors: &mut Vec<Error>,
    ) -> Result<Journal, Error> {
        let predicate =
            |game: &StoredGame| game.summary.category.goal.challenge_number() == Some(number);
        if self.has_games()
            && let Some(path) = self.find_latest_matching(predicate, read_errors)?
        {
            return self.open_game(&path);
        }
        Ok(self.start_game(tetris::challenge::setup(number)))
    }

    fn find_latest_matching(
        &self,
        mut predicate: impl FnMut(&StoredGame) -> bool,
        read_errors: &mut Vec<Error>,
    ) -> Result<Option<PathBuf>, Error> {
        let scan_result = catalog::scan_games(self.require_directory()?, |game| {
            match game {
                Ok(game) if predicate(&game) => return ControlFlow::Break(game.path),
                Ok(_) => {}
                Err(error) => read_errors.push(error),
            }
            ControlFlow::Continue(())
        })?;
        Ok(scan_result.break_value())
    }

    /// Reads the summaries of all stored games. Fails with [`Error::Cancelled`] if `should_stop`
    /// returns `true`.
    pub fn read_catalog(&self, should_stop: impl Fn() -> bool) -> Result<GameCatalog, Error> {
        GameCatalog::read(self.require_directory()?, should_stop)
    }

    /// Returns the rank of the stored game with `checksum`. Returns `None` if the game is unranked,
    /// the catalog is unreadable, or `should_stop` returns `true`.
    pub fn compute_rank(&self, checksum: Checksum, should_stop: impl Fn() -> bool) -> Option<Rank> {
        Leaderboards::new(self.read_catalog(should_stop).ok()?.games).find_rank(checksum)
    }

    /// Returns the file names of the stored games, latest first, without reading the files.
    pub fn list_game_names(&self) -> Vec<String> {
        let files =
            self.require_directory().and_then(DataDirectory::list_game_files).unwrap_or_default();
        files.into_iter().map(|file| file.name).collect()
    }

    /// Returns `true` if persistence is enabled and a stored game exists. Stops at the first game
    /// file, so the cost is independent of the game count.
    pub fn has_games(&self) -> bool {
        self.persistent_directory().is_some_and(DataDirectory::has_games)
    }

    /// Atomically writes `record` to `path`, merging it with an existing file of the same game.
    pub fn save_record(&self, record: &Record, path: &Path) -> Result<(), Error> {
        save::save_text(path, self.directory.as_ref(), &record.to_string(), |existing_text| {
            record.merge_into_saved_text(existing_text)
        })
    }

    /// Atomically writes `text` to `path`. An existing file is replaced only if `may_replace`
    /// returns `true` for its contents.
    pub fn save_text(
        &self,
        text: &str,
        path: &Path,
        may_replace: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        save::save_text(path, self.directory.as_ref(), text, |existing_text| {
            may_replace(existing_text).then(|| text.into())
        })
    }

    pub fn load_settings(&self) -> Settings {
        self.persistent_directory().map_or_default(Settings::read)
    }

    /// Saves the settings. An error is ignored, since storing a game reports the same failure.
    pub fn save_settings(&self, settings: Settings) {
        if let Some(directory) = self.persistent_directory() {
            let _ = settings.write(directory);
        }
    }

    pub fn load_solved_puzzles(&self) -> SolvedPuzzles {
        self.directory.as_ref().map_or_default(SolvedPuzzles::read)
    }

    pub fn record_solved_puzzle(&self, number: u64) -> Result<(), Error> {
        match self.persistence {
            PersistenceMode::Enabled => {
                solved::add_solved_puzzle(self.require_directory()?, number)
            }
            PersistenceMode::Disabled => Ok(()),
        }
    }

    /// Creates the data directory, and returns the path of the prompt's history file.
    pub fn prepare_history_path(&self) -> Option<PathBuf> {
        let directory = self.persistent_directory()?;
        directory.create().ok()?;
        Some(directory.file_path("history"))
    }
}
