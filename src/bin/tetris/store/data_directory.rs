//! The data directory: its file paths, and the recency order of the game files.

use std::fs::{self, File, Metadata};
use std::io::{self};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};
use tetris::record::Timestamp;

use super::error::Error;
use crate::files::{self, SyncPolicy};

const EXTENSION: &str = "tetris";
const NAME_FORMAT: &str = "%Y%m%d-%H%M%S";

#[derive(Debug, Clone)]
pub struct DataDirectory(PathBuf);

/// A file's modification time and size. A different fingerprint means that the file has changed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileFingerprint {
    /// The modification time, in nanoseconds since the Unix epoch.
    pub modified_ns: u128,
    pub byte_count: u64,
}

impl FileFingerprint {
    pub fn from_metadata(metadata: &Metadata) -> Self {
        let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
        let since_epoch = modified.duration_since(UNIX_EPOCH).unwrap_or_default();
        Self { modified_ns: since_epoch.as_nanos(), byte_count: metadata.len() }
    }
}

/// A file in `games/` that has not been read.
#[derive(Debug)]
pub struct GameFile {
    pub path: PathBuf,
    /// The file name, escaped for display.
    pub name: String,
    pub fingerprint: FileFingerprint,
}

impl GameFile {
    /// Returns the sort key that defines the latest game: modification time, then name.
    fn recency_key(&self) -> (u128, &str) {
        (self.fingerprint.modified_ns, strip_extension(&self.name))
    }
}

impl DataDirectory {
    pub fn new(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn games_directory(&self) -> PathBuf {
        self.0.join("games")
    }

    /// Returns the path of the file `name` in the data directory. Neither needs to exist.
    pub fn file_path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn create(&self) -> io::Result<()> {
        fs::create_dir_all(&self.0)
    }

    /// Atomically writes the file `name` in the data directory.
    pub fn replace_file(&self, name: &str, text: &str, policy: SyncPolicy) -> io::Result<()> {
        self.create()?;
        files::write_atomically(&self.file_path(name), text, policy)
    }

    /// Acquires an inter-process lock for a read-modify-write, held until the returned file is
    /// dropped. On a file system without locks, succeeds without mutual exclusion.
    pub fn acquire_lock(&self) -> io::Result<File> {
        self.create()?;
        let file =
            File::options().read(true).append(true).create(true).open(self.file_path("lock"))?;
        let _ = file.lock();
        Ok(file)
    }

    pub fn has_games(&self) -> bool {
        let mut entries = fs::read_dir(self.games_directory()).into_iter().flatten().flatten();
        entries.any(|entry| is_game_file(&entry.path()))
    }

    /// Returns the files of all stored games, latest first.
    pub fn list_game_files(&self) -> Result<Vec<GameFile>, Error> {
        let to_read_error = Error::create_io_mapper("read", &self.0);
        let entries = match fs::read_dir(self.games_directory()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(&to_read_error)?,
        };
        let mut games = Vec::new();
        for entry in entries {
            let entry = entry.map_err(&to_read_error)?;
            let path = entry.path();
            if is_game_file(&path) {
                let name = files::format_path(entry.file_name().as_ref());
                // If `metadata` fails, the error is reported when the game is read.
                let metadata = path.metadata().ok();
                // An empty file is a name that `create_game_file` has reserved.
                if metadata
                    .as_ref()
                    .is_some_and(|metadata| metadata.is_file() && metadata.len() == 0)
                {
                    continue;
                }
                let fingerprint = metadata.as_ref().map_or_default(FileFingerprint::from_metadata);
                games.push(GameFile { path, name, fingerprint });
            }
        }
        games.sort_unstable_by(|a, b| b.recency_key().cmp(&a.recency_key()));
        Ok(games)
    }

    /// Resolves `path` to a file in `games/`. If `path` does not exist and is a bare name, it is
    /// looked up in `games/`, with and without the extension.
    pub fn find_game_file(&self, path: &Path) -> Option<PathBuf> {
        if let Ok(target) = path.canonicalize() {
            let name = target.file_name()?;
            return self.contains_game_path(&target).then(|| self.games_directory().join(name));
        }
        if path.parent() != Some(Path::new("")) {
            return None;
        }
        let stored_path = self.games_directory().join(path);
        let with_extension = stored_path.with_added_extension(EXTENSION);
        [stored_path, with_extension].into_iter().find(|stored_path| stored_path.exists())
    }

    /// Returns `true` if the canonical path `target` is directly in `games/`.
    pub fn contains_game_path(&self, target: &Path) -> bool {
        self.games_directory()
            .canonicalize()
            .is_ok_and(|games_directory| target.parent() == Some(&games_directory))
    }

    /// Atomically creates a game file containing `text`. Uses `preferred_path` if it does not
    /// exist, and otherwise a name made from the current timestamp.
    pub fn create_game_file(
        &self,
        text: &str,
        preferred_path: Option<&Path>,
    ) -> io::Result<PathBuf> {
        let directory = self.games_directory();
        fs::create_dir_all(&directory)?;
        let timestamp = Timestamp::now().strftime(NAME_FORMAT).to_string();
        let timestamp_path = directory.join(format!("{timestamp}.{EXTENSION}"));
        let mut path = preferred_path.map_or(timestamp_path, Path::to_owned);
        let mut suffix = 1;
        loop {
            match files::create_atomically(&path, text, SyncPolicy::Deferred) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => suffix += 1,
                result => return result.map(|()| path),
            }
            path = directory.join(format!("{timestamp}-{suffix}.{EXTENSION}"));
        }
    }
}

fn is_game_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == EXTENSION)
}

/// Returns `name` without its extension. Used as a sort key, so that `NAME-2` sorts after `NAME`.
pub fn strip_extension(name: &str) -> &str {
    name.trim_suffix(EXTENSION).trim_suffix('.')
}

/// Returns `true` if `name` has the form that `create_game_file` generates.
pub fn is_generated_name(name: &str) -> bool {
    let Some((timestamp, suffix)) = strip_extension(name).split_at_checked("YYYYmmdd-HHMMSS".len())
    else {
        return false;
    };
    DateTime::strptime(NAME_FORMAT, timestamp).is_ok()
        && suffix.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit())
}
