//! Reads and parses game files.

use std::fs::File;
use std::path::Path;

use tetris::record::Record;

use super::data_directory::FileFingerprint;
use super::error::Error;
use crate::files;

pub const MAX_FILE_MIB: u64 = 64;

pub struct LoadedGame {
    pub record: Record,
    pub text: String,
    pub fingerprint: FileFingerprint,
}

/// Reads the game at `path`, which is in `games/`.
pub fn read_stored_game(path: &Path) -> Result<LoadedGame, Error> {
    let to_read_error = Error::create_io_mapper("read", path);
    // Read the fingerprint before the text, so that a concurrent write is later detected as a
    // modification.
    let fingerprint = FileFingerprint::from_metadata(&path.metadata().map_err(&to_read_error)?);
    let text = files::read_regular_file(path, MAX_FILE_MIB).map_err(&to_read_error)?;
    Ok(LoadedGame { record: parse_record(&text, path)?, text, fingerprint })
}

/// Reads the game at the user-specified `path`, which may be a pipe.
pub fn read_external_game(path: &Path) -> Result<Record, Error> {
    let text = File::open(path).and_then(|file| files::read_text(&file, MAX_FILE_MIB));
    parse_record(&text.map_err(Error::create_io_mapper("read", path))?, path)
}

fn parse_record(text: &str, path: &Path) -> Result<Record, Error> {
    text.parse().map_err(|error| Error::Format(path.into(), error))
}
