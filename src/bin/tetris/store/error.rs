//! The error type for reading and writing games.

use std::io;
use std::path::{Path, PathBuf};

use tetris::Rules;
use tetris::record::ParseError;

use crate::files::format_path;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {verb} {}: {cause}", format_path(path))]
    Io { verb: &'static str, path: PathBuf, cause: io::Error },
    #[error("{}:{}: {}", format_path(.0), .1.line, .1.cause)]
    Format(PathBuf, ParseError),
    #[error("{} exists with unrelated contents: choose another name", format_path(.0))]
    AlreadyExists(PathBuf),
    #[error("{} is read-only: choose another name", format_path(.0))]
    ReadOnly(PathBuf),
    #[error("{} is in the append-only games directory: choose another path", format_path(.0))]
    InsideGamesDirectory(PathBuf),
    #[error("there is no home directory to store games in")]
    NoHomeDirectory,
    #[error("no game has been stored yet: `tetris` starts one")]
    NoStoredGame,
    #[error("there is no unfinished game to resume")]
    NoUnfinishedGame,
    #[error("there is no other unfinished game to resume")]
    NoOtherUnfinishedGame,
    #[error("there is no unfinished modern game, but `tetris play --resume` resumes a {0} one")]
    RulesMismatch(Rules),
    #[error("cancelled before all stored games were read")]
    Cancelled,
}

impl Error {
    /// Returns the cause without the path, short enough for a status line.
    pub fn format_cause(&self) -> String {
        match self {
            Self::Io { cause, .. } => cause.kind().to_string(),
            other => other.to_string(),
        }
    }

    pub(super) fn create_io_mapper(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { verb, path: path.into(), cause }
    }
}
