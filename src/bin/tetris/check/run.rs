//! Runs the evaluator on sequences and compares its output with the expected heights.

use std::time::Duration;

use anyhow::Result;
use tetris::batch::Sequence;

use super::failure::RunFailure;
use super::output::{OutputField, ParsedOutput};
use super::process::{ProcessOutput, ProcessTermination};

/// The start-up timeout of the first run. Later runs use 1 s plus `3 * first_run_duration`.
const FIRST_RUN_TIMEOUT: Duration = Duration::from_secs(5);
const TIMEOUT_PER_PIECE: Duration = Duration::from_micros(200);

/// Runs the command with an input text and a timeout.
type RunCommandFn<'a> = &'a mut dyn FnMut(&str, Duration) -> Result<ProcessOutput>;

/// The evaluator under test.
pub struct ExternalEvaluator<'a> {
    run_command: RunCommandFn<'a>,
    /// The value of `--timeout`, which replaces the computed timeout of every run.
    pub fixed_timeout: Option<Duration>,
    first_run_duration: Option<Duration>,
}

impl<'a> ExternalEvaluator<'a> {
    pub fn new(run_command: RunCommandFn<'a>, fixed_timeout: Option<Duration>) -> Self {
        Self { run_command, fixed_timeout, first_run_duration: None }
    }

    /// Runs the command once, with `lines` as its input.
    pub fn run(&mut self, lines: &[Sequence]) -> Result<RunResult> {
        self.run_with_extra_time(lines, Duration::ZERO)
    }

    /// Like [`Self::run`], with `extra_time` added to a computed timeout.
    pub fn run_with_extra_time(
        &mut self,
        lines: &[Sequence],
        extra_time: Duration,
    ) -> Result<RunResult> {
        let input: String = lines.iter().map(|line| format!("{line}\n")).collect();
        let piece_count: usize = lines.iter().map(|line| line.0.len()).sum();
        let startup_timeout = match self.first_run_duration {
            None => FIRST_RUN_TIMEOUT,
            Some(first_duration) => Duration::from_secs(1) + 3 * first_duration,
        };
        let computed_timeout =
            startup_timeout + TIMEOUT_PER_PIECE * piece_count as u32 + extra_time;
        let output = (self.run_command)(&input, self.fixed_timeout.unwrap_or(computed_timeout))?;
        self.first_run_duration.get_or_insert(output.duration);
        RunResult::new(lines, output)
    }
}

/// The result of one run.
pub struct RunResult {
    pub expected: Vec<usize>,
    /// The output, or the failure if it has no field with one number per sequence.
    pub output: Result<ParsedOutput, RunFailure>,
    pub duration: Duration,
}

impl RunResult {
    pub fn new(lines: &[Sequence], process_output: ProcessOutput) -> Result<Self> {
        let ProcessOutput { termination, stdout, stderr, duration } = process_output;
        let heights = lines.iter().map(|line| Ok(line.stack()?.height()));
        let expected = heights.collect::<Result<_>>()?;
        let parsed = ParsedOutput::new(&stdout, lines.len());
        let output = match termination {
            ProcessTermination::TimedOut => Err(RunFailure::Timeout(duration)),
            ProcessTermination::OutputLimit(byte_count) => Err(RunFailure::OutputLimit(byte_count)),
            ProcessTermination::Exited(status) if !status.success() => {
                Err(RunFailure::Crash { status, line_count: parsed.line_count, stderr })
            }
            ProcessTermination::Exited(_) if parsed.fields.is_empty() => {
                Err(create_unreadable_failure(&parsed))
            }
            ProcessTermination::Exited(_) => Ok(parsed),
        };
        Ok(Self { expected, output, duration })
    }

    /// Returns the values of `field`, one per sequence.
    pub fn read_heights(&self, field: Option<&OutputField>) -> Result<&[i64], RunFailure> {
        let output = self.output.as_ref().map_err(RunFailure::clone)?;
        match field.and_then(|field| output.fields.get(field)) {
            Some(field_values) => Ok(&field_values.values),
            None => Err(create_unreadable_failure(output)),
        }
    }

    /// Returns the run's first failure when its heights are read from `field`.
    pub fn find_failure(&self, field: Option<&OutputField>) -> Option<RunFailure> {
        let heights = match self.read_heights(field) {
            Ok(heights) => heights,
            Err(failure) => return Some(failure),
        };
        let line_index = heights
            .iter()
            .zip(&self.expected)
            .position(|(&actual, &expected)| actual != expected as i64)?;
        Some(RunFailure::WrongHeight { line_index, actual: heights[line_index] })
    }
}

fn create_unreadable_failure(output: &ParsedOutput) -> RunFailure {
    RunFailure::Unreadable { line_count: output.line_count, excerpt: output.excerpt.clone() }
}
