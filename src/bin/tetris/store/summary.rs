//! A game's metadata and result, without its moves.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use tetris::record::{AssistFlag, Record, Timestamp};
use tetris::{Ending, Goal, Rules};

/// The settings that two games must share for their results to be comparable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GameCategory {
    pub rules: Rules,
    pub goal: Goal,
    pub fixed_level: Option<u32>,
}

impl GameCategory {
    pub fn format_title(self) -> String {
        self.goal.format_title(self.rules)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum GameStatus {
    Unfinished,
    /// The game has ended with a result that can be ranked.
    Finished,
    /// The game ended before reaching its target row count.
    Failed,
}

/// A hash of a record's canonical text. Duplicate files have equal checksums.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Checksum(u64);

impl Checksum {
    /// Hashes `record` with 64-bit FNV-1a, because the index stores the checksum and std's hasher
    /// is not stable.
    pub fn from_record(record: &Record) -> Self {
        const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
        const PRIME: u64 = 0x0100_0000_01b3;
        let hash_byte = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME);
        Self(record.to_string().bytes().fold(OFFSET_BASIS, hash_byte))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSummary {
    pub category: GameCategory,
    pub seed: u64,
    pub date: Timestamp,
    pub status: GameStatus,
    pub score: u64,
    pub row_count: u32,
    pub piece_count: u32,
    pub clock: Duration,
    pub assist_flags: BTreeSet<AssistFlag>,
    /// See [`Record::is_self_contained`].
    pub is_self_contained: bool,
    /// The 1-based attempt number for a challenge.
    pub attempt_number: u32,
    /// The local date on which an attempt started. Formats before version 4 do not record it.
    pub day: Option<Date>,
    pub checksum: Checksum,
}

impl GameSummary {
    pub fn from_record(record: &Record) -> Self {
        let setup = record.setup();
        let goal = setup.goal();
        let tally = record.position().tally();
        let status = match record.position().ending() {
            None => GameStatus::Unfinished,
            Some(ending) if ending != Ending::Finished && goal.target_row_count().is_some() => {
                GameStatus::Failed
            }
            Some(_) => GameStatus::Finished,
        };
        Self {
            category: GameCategory { rules: setup.rules(), goal, fixed_level: setup.fixed_level() },
            seed: setup.seed(),
            date: record.date(),
            status,
            score: tally.score,
            row_count: tally.rows,
            piece_count: tally.pieces,
            clock: record.clock(),
            assist_flags: record.assist_flags().clone(),
            is_self_contained: record.is_self_contained(),
            attempt_number: record.attempt().map_or(1, |attempt| attempt.number),
            day: record.attempt().map(|attempt| attempt.day),
            checksum: Checksum::from_record(record),
        }
    }

    /// Returns a key that all copies and branches of one game share.
    pub fn game_id(&self) -> (GameCategory, u64, Timestamp) {
        (self.category, self.seed, self.date)
    }

    pub fn has_ended(&self) -> bool {
        self.status != GameStatus::Unfinished
    }

    pub fn remaining_row_count(&self) -> u32 {
        self.category.goal.target_row_count().unwrap_or(0).saturating_sub(self.row_count)
    }

    /// Returns the pieces used minus par, if this is a challenge that was won.
    pub fn par_difference(&self) -> Option<i64> {
        let par = self.category.goal.par().filter(|_| self.status == GameStatus::Finished)?;
        Some(i64::from(self.piece_count) - i64::from(par))
    }

    pub fn is_within_par(&self) -> bool {
        self.par_difference().is_some_and(|difference| difference <= 0)
    }
}
