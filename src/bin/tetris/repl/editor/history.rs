//! Validates and sanitizes the history file.

use std::path::PathBuf;
use std::{fs, io};

use super::line_state::is_unprintable;

/// The size limit for loading a history file: twice the maximum that the editor writes.
const MAX_FILE_BYTES: u64 = 4 << 20;

/// Replaces invalid UTF-8 and removes control characters in the file at `path`, so that rustyline
/// can load and extend it. Returns `path`. On error, the caller runs without a history file.
pub fn sanitize_history_file(path: PathBuf) -> io::Result<PathBuf> {
    let Ok(metadata) = path.metadata() else { return Ok(path) };
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    // A single invalid UTF-8 byte would make every later save fail.
    let bytes = fs::read(&path)?;
    let sanitized_text =
        String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace(is_unprintable, "");
    if sanitized_text.as_bytes() != bytes {
        fs::write(&path, sanitized_text)?;
    }
    Ok(path)
}
