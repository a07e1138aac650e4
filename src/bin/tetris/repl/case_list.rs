//! The lines of a file of test cases: sequences and comments, loaded or typed.

use std::path::{Path, PathBuf};

use tetris::batch::{self, Sequence};
use tetris::text;

use crate::files::{self, format_path};
use crate::store::{self, Store};

#[derive(Debug, Default)]
pub struct CaseList {
    /// Every line except the open sequence.
    lines: Vec<CaseLine>,
    /// The index of the open sequence, which can still be extended or undone. Its entries are
    /// passed to the methods that need them, so that extending it does not reformat it.
    open_index: usize,
    /// The comment at the end of the open sequence's line.
    open_comment: String,
    /// The text of the open sequence's line when it was last saved.
    saved_open_text: Option<String>,
    /// The files that were loaded or saved, most recent last.
    known_files: Vec<KnownFile>,
}

#[derive(Debug)]
struct CaseLine {
    text: String,
    is_saved: bool,
}

#[derive(Debug)]
struct KnownFile {
    path: PathBuf,
    /// The contents after the last load or save.
    text: String,
}

impl CaseList {
    pub fn push_comment(&mut self, text: &str) {
        self.lines.push(CaseLine { text: text.into(), is_saved: false });
    }

    /// Stores `open_sequence` as a line, and opens an empty sequence at the end of the list.
    pub fn close_sequence(&mut self, open_sequence: &Sequence) {
        if let Some(text) = self.format_open_line(open_sequence) {
            let is_saved = self.saved_open_text.as_ref() == Some(&text);
            self.lines.insert(self.open_index, CaseLine { text, is_saved });
        }
        self.open_index = self.lines.len();
        self.open_comment.clear();
        self.saved_open_text = None;
    }

    /// Records the comment at the end of `line`, which added entries to the open sequence.
    pub fn record_trailing_comment(&mut self, line: &str) {
        if let Some(offset) = line.find('#') {
            self.open_comment += &format!(" {}", &line[offset..]);
        }
    }

    fn format_open_line(&self, open_sequence: &Sequence) -> Option<String> {
        (!open_sequence.0.is_empty()).then(|| format!("{open_sequence}{}", self.open_comment))
    }

    pub fn collect_lines(&self, open_sequence: &Sequence) -> Vec<String> {
        let mut lines: Vec<_> = self.lines.iter().map(|line| line.text.clone()).collect();
        lines.splice(self.open_index..self.open_index, self.format_open_line(open_sequence));
        lines
    }

    /// Closes `open_sequence`, then removes and returns the line at `index`. Changes nothing if
    /// there is no such line.
    pub fn remove_line(&mut self, index: usize, open_sequence: &Sequence) -> Option<String> {
        let line_count = self.lines.len() + usize::from(!open_sequence.0.is_empty());
        if index >= line_count {
            return None;
        }
        self.close_sequence(open_sequence);
        self.open_index -= 1;
        Some(self.lines.remove(index).text)
    }

    /// Returns the path of the file that was last loaded or saved, if its lines differ from the list.
    pub fn find_unsaved_path(&self, open_sequence: &Sequence) -> Option<&Path> {
        let file = self.known_files.last()?;
        let is_saved = text::split_lines(&file.text).eq(self.collect_lines(open_sequence));
        (!is_saved).then_some(&file.path)
    }

    /// Replaces the saved lines with the contents of `path`, and moves the unsaved lines after
    /// them. Closes `open_sequence`.
    pub fn load(&mut self, path: &Path, open_sequence: &Sequence) -> Result<(), String> {
        let file_name = format_path(path);
        let text = files::read_regular_file(path, store::MAX_FILE_MIB)
            .map_err(|cause| format!("Cannot read {file_name}: {cause}."))?;
        let mut lines = Vec::new();
        for (line_number, line) in (1..).zip(text::split_lines(&text)) {
            if let Err(batch::Error::Entry(error)) = line.parse::<Sequence>() {
                return Err(format!(
                    "{file_name}:{line_number}:{}: {error}. Nothing was loaded.",
                    error.column
                ));
            }
            lines.push(CaseLine { text: line.into(), is_saved: true });
        }

        self.close_sequence(open_sequence);
        lines.extend(self.lines.drain(..).filter(|line| !line.is_saved));
        self.open_index = lines.len();
        self.lines = lines;
        self.known_files.push(KnownFile { path: path.into(), text });
        Ok(())
    }

    /// Returns the path of the file that was last loaded or saved.
    pub fn current_path(&self) -> Option<&Path> {
        self.known_files.last().map(|file| file.path.as_path())
    }

    /// Writes every line to `path`. Overwrites a file in `known_files` only if it is unchanged
    /// since the last load or save, and any other file only if its contents are a prefix of the new
    /// text.
    pub fn save(
        &mut self,
        path: &Path,
        open_sequence: &Sequence,
        store: &Store,
    ) -> Result<(), SaveError> {
        let resolve_path = |path| files::resolve_symlinks(path).ok();
        let known_file =
            self.known_files.iter().rfind(|file| resolve_path(&file.path) == resolve_path(path));
        let known_text = known_file.map(|file| file.text.as_str());
        if known_text.is_some_and(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(SaveError::NotUtf8);
        }
        let line_end =
            if known_text.is_some_and(|text| text.contains("\r\n")) { "\r\n" } else { "\n" };
        let text = self.collect_lines(open_sequence).join(line_end) + line_end;
        let may_replace = |existing_text: &str| match known_text {
            Some(known_text) => existing_text == known_text,
            None => text.starts_with(existing_text),
        };
        store.save_text(&text, path, may_replace).map_err(|error| match error {
            store::Error::AlreadyExists(_) if known_text.is_some() => SaveError::ChangedOnDisk,
            error => SaveError::Store(error),
        })?;
        self.lines.iter_mut().for_each(|line| line.is_saved = true);
        self.saved_open_text = self.format_open_line(open_sequence);
        self.known_files.retain(|file| file.path != path);
        self.known_files.push(KnownFile { path: path.into(), text });
        Ok(())
    }
}

#[derive(Debug)]
pub enum SaveError {
    ChangedOnDisk,
    /// The loaded file contains invalid UTF-8 bytes, which overwriting it would discard.
    NotUtf8,
    Store(store::Error),
}
