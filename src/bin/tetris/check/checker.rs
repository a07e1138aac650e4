//! Grades a command, or a file of its answers, on a whole test suite.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, bail};
use tetris::text::{self, QuotedText, format_count};

use super::coverage::CaseCategory;
use super::failure::{Counterexample, RunFailure};
use super::output::{self, FormatError, OutputField};
use super::process::ProcessOutput;
use super::results::{OutcomeCounts, SequenceOutcome};
use super::run::{ExternalEvaluator, RunResult};
use super::shrink::Shrinker;
use super::suite::{SuiteSource, TestSuite};
use super::timing::{self, TimingReport};

/// The base limit on the total duration of failed runs. A failed run has no result for most of its
/// lines, so it is split and retried.
const RETRY_TIME_LIMIT: Duration = Duration::from_secs(8);
const MAX_RETRY_TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Debug)]
pub enum CheckResult {
    /// The first run, of one sequence, printed no number. The command is probably invoked wrongly.
    FirstRunFailed(RunFailure),
    /// No field of the output is identifiable as the height. Holds the start of one output.
    Unidentified(Vec<String>),
    Graded(CheckSummary),
}

#[derive(Debug, Default)]
pub struct CheckSummary {
    pub counts: OutcomeCounts,
    pub format_error: Option<FormatError>,
    /// The failure to report, and the index in the suite of the sequence that caused it.
    pub first_failure: Option<(usize, Counterexample)>,
    /// Present if a command was run and every height is correct.
    pub timing: Option<TimingReport>,
}

impl CheckResult {
    pub fn is_success(&self) -> bool {
        matches!(self, Self::Graded(CheckSummary { format_error: None, first_failure: None, .. }))
    }
}

/// The runs that cover a suite, each with the indices of its sequences.
#[derive(Default)]
struct SuiteRuns {
    runs: Vec<(Range<usize>, RunResult)>,
    skipped_ranges: Vec<Range<usize>>,
    /// The last failed run that was split. It is reported if none of its parts fails.
    last_split_run: Option<(Range<usize>, RunFailure)>,
}

impl SuiteRuns {
    /// Runs each stage of `suite`, and splits a failed run until its failures are single lines.
    fn run_stages(evaluator: &mut ExternalEvaluator, suite: &TestSuite) -> Result<Self> {
        let mut suite_runs = Self::default();
        let mut retry_duration = Duration::ZERO;
        // Each step of a bisection may take a whole `--timeout`.
        let bisection_steps = suite.sequences.len().ilog2() + 2;
        let bisection_time =
            evaluator.fixed_timeout.unwrap_or_default().saturating_mul(bisection_steps);
        let retry_time_limit =
            RETRY_TIME_LIMIT.saturating_add(bisection_time).min(MAX_RETRY_TIME_LIMIT);
        let mut has_failed = false;
        let mut pending_ranges = VecDeque::from(suite.stages.clone());
        while let Some(index_range) = pending_ranges.pop_front() {
            if has_failed && retry_duration > retry_time_limit {
                suite_runs.skipped_ranges.push(index_range);
                continue;
            }
            let run = evaluator.run(&suite.sequences[index_range.clone()])?;
            if let Err(failure) = &run.output {
                retry_duration += run.duration;
                // Without `--timeout`, a slow evaluator may pass with fewer lines per run.
                let is_excused = failure.outcome() == SequenceOutcome::TooSlow
                    && evaluator.fixed_timeout.is_none()
                    && index_range.len() > 1;
                has_failed |= !is_excused;
                if index_range.len() > 1 {
                    for subrange in split_failed_range(&index_range, failure).into_iter().rev() {
                        pending_ranges.push_front(subrange);
                    }
                    if !is_excused {
                        suite_runs.last_split_run = Some((index_range, failure.clone()));
                    }
                    continue;
                }
            }
            suite_runs.runs.push((index_range, run));
        }
        Ok(suite_runs)
    }

    /// Returns the field that holds the heights, or `None` if no run has a field. The error is the
    /// start of an output in which no field is identifiable.
    fn select_height_field(&self) -> Result<Option<OutputField>, Vec<String>> {
        let outputs: Vec<_> = self
            .runs
            .iter()
            .filter_map(|(_, run)| Some((run.output.as_ref().ok()?, &run.expected[..])))
            .collect();
        match (output::select_height_field(&outputs), outputs.first()) {
            (None, Some((output, _))) => Err(output.excerpt.clone()),
            (field, _) => Ok(field),
        }
    }

    fn grade_runs(&self, suite: &TestSuite, field: Option<&OutputField>) -> Result<CheckSummary> {
        let mut summary = CheckSummary::default();
        let mut add_outcome = |index: usize, outcome| {
            CaseCategory::from_sequence(&suite.sequences[index])
                .map(|category| summary.counts.add_outcome(outcome, category))
        };
        let mut failures = Vec::new();
        for (index_range, run) in &self.runs {
            let heights = run.read_heights(field);
            for (line_index, index) in index_range.clone().enumerate() {
                let outcome = match &heights {
                    Ok(heights) if heights[line_index] == run.expected[line_index] as i64 => {
                        SequenceOutcome::Correct
                    }
                    Ok(_) => SequenceOutcome::Incorrect,
                    Err(failure) => failure.outcome(),
                };
                add_outcome(index, outcome)?;
            }
            failures.extend(run.find_failure(field).map(|failure| (index_range.clone(), failure)));
        }
        for index in self.skipped_ranges.iter().cloned().flatten() {
            add_outcome(index, SequenceOutcome::Skipped)?;
        }
        summary.format_error = self.runs.iter().find_map(|(_, run)| {
            run.output.as_ref().ok()?.fields.get(field?)?.format_error.clone()
        });
        // A timeout is the least informative failure, so any other takes precedence.
        let first_failure = failures
            .into_iter()
            .min_by_key(|(_, failure)| failure.outcome() == SequenceOutcome::TooSlow);
        summary.first_failure =
            first_failure.or(self.last_split_run.clone()).map(|(index_range, failure)| {
                let line_index =
                    failure.likely_line_index().unwrap_or(0).min(index_range.len() - 1);
                let index = index_range.start + line_index;
                let lines = suite.sequences[index_range].to_vec();
                (index, Counterexample { lines, failure, is_minimal: false })
            });
        Ok(summary)
    }
}

/// Grades `evaluator` on `suite`. Then shrinks its first failure or, if it has none, times it.
pub fn check_command(evaluator: &mut ExternalEvaluator, suite: &TestSuite) -> Result<CheckResult> {
    if let Err(failure) = evaluator.run(&suite.sequences[..1])?.output {
        return Ok(CheckResult::FirstRunFailed(failure));
    }
    let suite_runs = SuiteRuns::run_stages(evaluator, suite)?;
    let field = match suite_runs.select_height_field() {
        Ok(field) => field,
        Err(excerpt) => return Ok(CheckResult::Unidentified(excerpt)),
    };
    let mut summary = suite_runs.grade_runs(suite, field.as_ref())?;
    if let Some((index, counterexample)) = summary.first_failure.take() {
        let shrinker = Shrinker::new(evaluator, field.as_ref(), suite.max_height);
        summary.first_failure = Some((index, shrinker.shrink(counterexample)?));
    } else {
        let suite_duration = suite_runs.runs.iter().map(|(_, run)| run.duration).sum();
        // With `--input`, the command receives only the user's sequences.
        let scaling = match suite.source {
            SuiteSource::Seed(_) => {
                Some(timing::measure_scaling(evaluator, field.as_ref(), suite)?)
            }
            SuiteSource::File(_) => None,
        };
        summary.timing = Some(TimingReport { suite_duration, scaling });
    }
    Ok(CheckResult::Graded(summary))
}

/// Splits `index_range` around the line at which the command crashed, or else around its middle.
fn split_failed_range(index_range: &Range<usize>, failure: &RunFailure) -> Vec<Range<usize>> {
    let split_offset = match *failure {
        RunFailure::Crash { line_count, .. } if (1..index_range.len()).contains(&line_count) => {
            line_count
        }
        _ => index_range.len() / 2,
    };
    let split_index = index_range.start + split_offset;
    let mut subranges = vec![
        index_range.start..split_index,
        split_index..split_index + 1,
        split_index + 1..index_range.end,
    ];
    subranges.retain(|subrange| !subrange.is_empty());
    subranges
}

/// Grades `answers`, the stored output of an evaluator, on `suite`.
pub fn check_answers(answers: &str, suite: &TestSuite) -> Result<CheckResult> {
    let run = RunResult::new(&suite.sequences, ProcessOutput::from_stdout(answers.into()))?;
    if let Err(RunFailure::Unreadable { line_count, .. }) = run.output {
        let mut lines = (1..).zip(text::split_lines(answers).map(str::trim));
        match lines.find(|(_, line)| !line.is_empty() && output::parse_integer(line).is_none()) {
            Some((line_number, line)) => {
                bail!("line {line_number}: {} is not a height", QuotedText(line))
            }
            None => bail!(
                "it has {} for {}",
                format_count(line_count, "height"),
                format_count(suite.sequences.len(), "sequence")
            ),
        }
    }
    let suite_runs =
        SuiteRuns { runs: vec![(0..suite.sequences.len(), run)], ..SuiteRuns::default() };
    let mut summary = match suite_runs.select_height_field() {
        Ok(field) => suite_runs.grade_runs(suite, field.as_ref())?,
        Err(excerpt) => return Ok(CheckResult::Unidentified(excerpt)),
    };
    // Shrinking needs a command, so the failing sequence is reported whole.
    if let Some((_, counterexample)) = &mut summary.first_failure
        && let RunFailure::WrongHeight { line_index, .. } = &mut counterexample.failure
    {
        counterexample.lines = vec![counterexample.lines.swap_remove(*line_index)];
        *line_index = 0;
        counterexample.is_minimal = true;
    }
    Ok(CheckResult::Graded(summary))
}
