//! The ways in which a run of the evaluator fails.

use std::process::ExitStatus;
use std::time::Duration;

use tetris::batch::Sequence;

use super::results::SequenceOutcome;

/// Why a run failed. Line indices are 0-based.
#[derive(Debug, Clone)]
pub enum RunFailure {
    WrongHeight {
        line_index: usize,
        actual: i64,
    },
    /// The output does not have one identifiable height per sequence.
    Unreadable {
        line_count: usize,
        excerpt: Vec<String>,
    },
    /// The output exceeded this number of bytes.
    OutputLimit(usize),
    /// The exit status was not success, after `line_count` lines of output.
    Crash {
        status: ExitStatus,
        line_count: usize,
        stderr: String,
    },
    Timeout(Duration),
}

impl RunFailure {
    /// Returns the index of the input line that most likely caused the failure.
    pub fn likely_line_index(&self) -> Option<usize> {
        match *self {
            Self::WrongHeight { line_index, .. } => Some(line_index),
            Self::Crash { line_count, .. } | Self::Unreadable { line_count, .. } => {
                Some(line_count)
            }
            Self::OutputLimit(_) | Self::Timeout(_) => None,
        }
    }

    pub fn outcome(&self) -> SequenceOutcome {
        match self {
            Self::WrongHeight { .. } => SequenceOutcome::Incorrect,
            Self::Unreadable { .. } | Self::OutputLimit(_) => SequenceOutcome::Unreadable,
            Self::Crash { .. } => SequenceOutcome::Crashed,
            Self::Timeout(_) => SequenceOutcome::TooSlow,
        }
    }
}

/// An input on which the evaluator fails.
#[derive(Debug)]
pub struct Counterexample {
    pub lines: Vec<Sequence>,
    pub failure: RunFailure,
    /// Whether shrinking established that no piece can be removed.
    pub is_minimal: bool,
}
