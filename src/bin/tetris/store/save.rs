//! Implements `:save`: writes to a user-specified path without overwriting unrelated data.

use std::fs::File;
use std::path::Path;

use super::data_directory::DataDirectory;
use super::error::Error;
use super::read::MAX_FILE_MIB;
use crate::files::{self, SyncPolicy};

/// Creates `path` with `new_text`. If the file exists, writes what `merge_existing` returns for its
/// contents instead, and fails if that is `None`.
pub fn save_text(
    path: &Path,
    directory: Option<&DataDirectory>,
    new_text: &str,
    merge_existing: impl FnOnce(&str) -> Option<String>,
) -> Result<(), Error> {
    let to_write_error = Error::create_io_mapper("write", path);
    let target = files::resolve_symlinks(path).map_err(&to_write_error)?;
    if directory.is_some_and(|directory| directory.contains_game_path(&target)) {
        return Err(Error::InsideGamesDirectory(path.into()));
    }
    let Ok(metadata) = target.metadata() else {
        return files::create_atomically(&target, new_text, SyncPolicy::Immediate)
            .map_err(to_write_error);
    };
    let existing_text = files::read_regular_file(&target, MAX_FILE_MIB).ok();
    let text = existing_text.and_then(|existing_text| merge_existing(&existing_text));
    let text = text.ok_or_else(|| Error::AlreadyExists(path.into()))?;
    // A rename requires write permission only on the directory, so check the permissions of
    // `target` explicitly.
    if metadata.permissions().readonly() {
        return Err(Error::ReadOnly(path.into()));
    }
    File::options().append(true).open(&target).map_err(&to_write_error)?;
    files::write_atomically(&target, &text, SyncPolicy::Immediate).map_err(to_write_error)
}
