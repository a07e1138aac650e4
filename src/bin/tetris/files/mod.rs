//! File access: size-limited reads, atomic writes, and printable paths.

mod write;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;
use tetris::text::{self, EscapedText};
pub use write::{
    SyncPolicy, create_atomically, finish_syncs, resolve_symlinks, schedule_sync, write_atomically,
};

/// Reads `file` as text. Fails if it is larger than `max_mebibytes`.
pub fn read_text(file: &File, max_mebibytes: u64) -> io::Result<String> {
    if file.metadata()?.len() > max_mebibytes << 20 {
        return Err(create_size_error(max_mebibytes));
    }
    read_stream(file, max_mebibytes)
}

/// Like [`read_text`], for a reader of unknown size.
pub fn read_stream(reader: impl Read, max_mebibytes: u64) -> io::Result<String> {
    let max_bytes = max_mebibytes << 20;
    let mut bytes = Vec::new();
    text::decode_utf8(reader).take(max_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_bytes {
        return Err(create_size_error(max_mebibytes));
    }
    Ok(String::from_utf8_lossy_owned(bytes))
}

fn create_size_error(max_mebibytes: u64) -> io::Error {
    io::Error::other(format!("file size exceeds the limit of {max_mebibytes} MiB"))
}

/// Reads the file at `path`, a command-line argument. The file may be a pipe.
pub fn read_argument_file(path: &Path, max_mebibytes: u64) -> anyhow::Result<String> {
    let text = File::open(path).and_then(|file| read_text(&file, max_mebibytes));
    text.with_context(|| format!("cannot read {}", format_path(path)))
}

/// Reads the file at `path`, and fails unless it is a regular file, because opening a FIFO can
/// block indefinitely. Use this for paths that the user did not specify.
pub fn read_regular_file(path: &Path, max_mebibytes: u64) -> io::Result<String> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    read_text(&File::open(path)?, max_mebibytes)
}

/// Returns `path` as a string, escaped for display on a terminal.
pub fn format_path(path: &Path) -> String {
    EscapedText(&path.to_string_lossy()).to_string()
}
