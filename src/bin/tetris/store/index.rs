//! A JSON cache of game summaries, so that only new and modified files are replayed.

use std::collections::HashMap;
use std::io;

use serde::{Deserialize, Serialize};

use super::data_directory::{DataDirectory, FileFingerprint, GameFile};
use super::summary::GameSummary;
use crate::files::{self, SyncPolicy};

const FILE_NAME: &str = "index";
const MAX_FILE_MIB: u64 = 256;
/// An index from another release is discarded, because that release may summarize differently.
const PROGRAM_VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Default, Serialize, Deserialize)]
pub struct SummaryIndex {
    version: String,
    entries_by_name: HashMap<String, (FileFingerprint, GameSummary)>,
}

impl SummaryIndex {
    /// Reads the index. A missing, corrupt or outdated index is treated as empty.
    pub fn read(directory: &DataDirectory) -> Self {
        let text = files::read_regular_file(&directory.file_path(FILE_NAME), MAX_FILE_MIB);
        let index = serde_json::from_str::<Self>(&text.unwrap_or_default()).ok();
        index.filter(|index| index.version == PROGRAM_VERSION).unwrap_or_default()
    }

    /// Returns the cached summary of `file`, unless the file has been modified since.
    pub fn get(&self, file: &GameFile) -> Option<&GameSummary> {
        let (fingerprint, summary) = self.entries_by_name.get(&file.name)?;
        (*fingerprint == file.fingerprint).then_some(summary)
    }

    pub fn write<'a>(
        directory: &DataDirectory,
        games: impl Iterator<Item = (&'a GameFile, &'a GameSummary)>,
    ) -> io::Result<()> {
        let entries =
            games.map(|(file, summary)| (file.name.clone(), (file.fingerprint, summary.clone())));
        let index = Self { version: PROGRAM_VERSION.into(), entries_by_name: entries.collect() };
        directory.replace_file(FILE_NAME, &serde_json::to_string(&index)?, SyncPolicy::Deferred)
    }
}
