//! The solved puzzles, stored as one puzzle number per line.

use std::collections::HashSet;
use std::io;

use super::data_directory::DataDirectory;
use super::error::Error;
use crate::files::{self, SyncPolicy};

const FILE_NAME: &str = "solved";
const MAX_FILE_MIB: u64 = 16;

#[derive(Debug, Default)]
pub struct SolvedPuzzles(HashSet<u64>);

impl SolvedPuzzles {
    pub(super) fn read(directory: &DataDirectory) -> Self {
        Self::parse(&read_text(directory).unwrap_or_default())
    }

    fn parse(text: &str) -> Self {
        Self(text.split_whitespace().filter_map(|word| word.parse().ok()).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn contains(&self, number: u64) -> bool {
        self.0.contains(&number)
    }

    /// Returns the lowest unsolved puzzle number that is at least `start_number`.
    pub fn find_first_unsolved(&self, start_number: u64) -> u64 {
        (start_number..u64::MAX).find(|&number| !self.contains(number)).unwrap_or(u64::MAX)
    }
}

pub(super) fn add_solved_puzzle(directory: &DataDirectory, number: u64) -> Result<(), Error> {
    let path = directory.file_path(FILE_NAME);
    let to_write_error = Error::create_io_mapper("write to", &path);
    let _lock = directory.acquire_lock().map_err(&to_write_error)?;
    let text = read_text(directory).map_err(&to_write_error)?;
    if SolvedPuzzles::parse(&text).contains(number) {
        return Ok(());
    }
    let lines = format!("{}\n{number}\n", text.trim_end());
    directory
        .replace_file(FILE_NAME, lines.trim_start(), SyncPolicy::Immediate)
        .map_err(to_write_error)
}

fn read_text(directory: &DataDirectory) -> io::Result<String> {
    match files::read_regular_file(&directory.file_path(FILE_NAME), MAX_FILE_MIB) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        result => result,
    }
}
