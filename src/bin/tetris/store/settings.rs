//! The player's most recent settings, stored as `name value` lines.

use std::{fmt, io};

use tetris::frontend::LevelProgression;
use tetris::view::Ghost;
use tetris::{Mode, Setup};

use super::data_directory::DataDirectory;
use crate::files::{self, SyncPolicy};

const FILE_NAME: &str = "settings";
const MAX_FILE_MIB: u64 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    pub ghost: Ghost,
    pub mode: Mode,
    pub level: u32,
    pub progression: LevelProgression,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            ghost: Ghost::Shown,
            mode: Mode::Marathon,
            level: 1,
            progression: LevelProgression::Rising,
        }
    }
}

impl Settings {
    pub(super) fn read(directory: &DataDirectory) -> Self {
        Self::parse(
            &files::read_regular_file(&directory.file_path(FILE_NAME), MAX_FILE_MIB)
                .unwrap_or_default(),
        )
    }

    pub(super) fn write(self, directory: &DataDirectory) -> io::Result<()> {
        if self == Self::read(directory) {
            return Ok(());
        }
        directory.replace_file(FILE_NAME, &self.to_string(), SyncPolicy::Deferred)
    }

    /// Parses `text`. An invalid line leaves its setting at the default.
    fn parse(text: &str) -> Self {
        let mut settings = Self::default();
        for line in text.lines() {
            match line.trim().split_once(' ') {
                Some(("ghost", "hidden")) => settings.ghost = Ghost::Hidden,
                Some(("pace", "fixed")) => settings.progression = LevelProgression::Fixed,
                Some(("mode", word)) => settings.mode = word.parse().unwrap_or_default(),
                Some(("level", number)) => {
                    let level = number.parse().ok().filter(|level| Setup::LEVELS.contains(level));
                    settings.level = level.unwrap_or(settings.level);
                }
                _ => {}
            }
        }
        settings
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "ghost {}", if self.ghost == Ghost::Shown { "shown" } else { "hidden" })?;
        writeln!(f, "mode {}", self.mode)?;
        writeln!(f, "level {}", self.level)?;
        writeln!(
            f,
            "pace {}",
            if self.progression == LevelProgression::Fixed { "fixed" } else { "rising" }
        )
    }
}
