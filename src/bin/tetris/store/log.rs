//! The append-only text of one stored game, which tolerates external changes to its file.
//!
//! No process has exclusive access to a game file. Before each write, the log checks that the file
//! is still consistent with its text. If another process, such as an editor or a sync tool, wrote
//! different contents, that file is left unchanged and the whole text is written to a new file.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tetris::record::{Event, Record};

use super::data_directory::{DataDirectory, FileFingerprint};
use super::read::MAX_FILE_MIB;
use crate::files;

#[derive(Debug)]
pub struct GameLog {
    text: String,
    /// The number of bytes of `text` that the file contained when `fingerprint` was recorded.
    written_byte_count: usize,
    path: Option<PathBuf>,
    fingerprint: FileFingerprint,
}

/// The contents of a modified file, relative to the log's text.
enum FileContents {
    /// A prefix of the text with the given byte length, possibly followed by a partial line.
    Prefix(usize),
    /// The whole text, possibly followed by another writer's events.
    Complete,
    Diverged,
}

impl GameLog {
    /// Creates a log of `record` that has no file yet.
    pub fn new(record: &Record) -> Self {
        Self {
            text: record.to_string(),
            written_byte_count: 0,
            path: None,
            fingerprint: FileFingerprint::default(),
        }
    }

    /// Creates the log of the existing file at `path`, whose contents are `text`.
    pub fn from_file(path: PathBuf, fingerprint: FileFingerprint, text: &str) -> Self {
        let text = Record::trim_partial_line(text);
        Self { written_byte_count: text.len(), text, path: Some(path), fingerprint }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn is_flushed(&self) -> bool {
        self.written_byte_count == self.text.len()
    }

    pub fn push(&mut self, event: Event) {
        self.text += &event.to_string();
    }

    /// Writes the pending text to the existing file. Returns `false` if there is no such file, or
    /// if its contents have diverged.
    pub fn try_append(&mut self) -> io::Result<bool> {
        if self.is_up_to_date() {
            return Ok(true);
        }
        let is_appended = self.extend_file()?;
        self.path().filter(|_| is_appended).inspect(|path| files::schedule_sync(path));
        Ok(is_appended)
    }

    /// Writes the whole text to a new file, under the header of `record`.
    pub fn create_file(&mut self, record: &Record, directory: &DataDirectory) -> io::Result<()> {
        let text = record.replace_header(&self.text);
        let path = directory.create_game_file(&text, self.path.as_deref())?;
        self.fingerprint = FileFingerprint::from_metadata(&path.metadata()?);
        self.path = Some(path);
        self.written_byte_count = text.len();
        self.text = text;
        Ok(())
    }

    /// Detaches the log from its file, leaving the file unchanged.
    pub fn detach_file(&mut self) {
        self.path = None;
        self.written_byte_count = 0;
    }

    fn is_up_to_date(&self) -> bool {
        let is_unmodified =
            |metadata| FileFingerprint::from_metadata(&metadata) == self.fingerprint;
        self.is_flushed()
            && self.path().is_some_and(|path| path.metadata().is_ok_and(is_unmodified))
    }

    /// Appends the text that is missing from the file. Returns `false` if the file cannot be opened
    /// and locked, or if its contents have diverged.
    fn extend_file(&mut self) -> io::Result<bool> {
        let Some(mut file) = self.path.as_deref().and_then(open_locked_file) else {
            return Ok(false);
        };
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Ok(false);
        }
        let fingerprint = FileFingerprint::from_metadata(&metadata);
        let is_unmodified = fingerprint == self.fingerprint
            && fingerprint.byte_count == self.written_byte_count as u64;
        let contents = if is_unmodified {
            FileContents::Prefix(self.written_byte_count)
        } else {
            self.compare_contents(&file)?
        };
        match contents {
            FileContents::Diverged => return Ok(false),
            FileContents::Complete => {}
            FileContents::Prefix(prefix_length) => {
                if fingerprint.byte_count > prefix_length as u64 {
                    file.set_len(prefix_length as u64)?;
                }
                file.seek(SeekFrom::Start(prefix_length as u64))?;
                file.write_all(&self.text.as_bytes()[prefix_length..])?;
            }
        }
        self.fingerprint = FileFingerprint::from_metadata(&file.metadata()?);
        self.written_byte_count = self.text.len();
        Ok(true)
    }

    fn compare_contents(&self, file: &File) -> io::Result<FileContents> {
        let mut bytes = Vec::new();
        file.take(MAX_FILE_MIB << 20).read_to_end(&mut bytes)?;
        let Ok(file_text) = String::from_utf8(bytes) else { return Ok(FileContents::Diverged) };
        if file_text.parse::<Record>().is_err() {
            return Ok(FileContents::Diverged);
        }
        let complete_lines = Record::trim_partial_line(&file_text);
        Ok(if file_text.starts_with(&self.text) {
            FileContents::Complete
        } else if self.text.starts_with(&complete_lines) {
            FileContents::Prefix(file_text.len().min(complete_lines.len()))
        } else {
            FileContents::Diverged
        })
    }
}

/// Opens and locks `path`, so that one comparison and one write are atomic. Callers must release
/// the lock immediately afterwards, because on Windows it also blocks readers.
fn open_locked_file(path: &Path) -> Option<File> {
    // Opening for both reading and writing does not block on a FIFO.

    let file = File::options().read(true).write(true).open(path).ok()?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => None,
        // If the file system does not support locking, use the file without a lock.
        Ok(()) | Err(TryLockError::Error(_)) => Some(file),
    }
}
