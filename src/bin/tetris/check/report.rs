//! Renders the result of a check on one screen.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result};
use tetris::batch::Sequence;
use tetris::frontend::CellStyle;
use tetris::text::{self, EscapedText, QuotedText, format_count, join_items};
use tetris::view::{TextBuffer, Trace};

use super::checker::{CheckResult, CheckSummary};
use super::coverage::Coverage;
use super::failure::{Counterexample, RunFailure};
use super::output::FormatError;
use super::results::{OutcomeCounts, SequenceOutcome};
use super::suite::{SuiteSource, TestSuite};
use super::timing::{
    GrowthEstimate, LENGTH_FACTOR, ScalingMeasurement, TimingReport, TimingSample,
};
use crate::files::format_path;
use crate::terminal::TerminalSize;

/// The maximum row count of the report. One terminal row is reserved for the shell prompt.
const MAX_REPORT_HEIGHT: usize = TerminalSize::STANDARD.row_count - 1;
const MAX_REPORT_WIDTH: usize = TerminalSize::STANDARD.column_count - 1;
const MAX_STDERR_LINES: usize = 6;
/// The maximum line count of an input printed in the report. A longer input is written to a file.
const MAX_INLINE_INPUT_LINES: usize = 3;
/// The number of steps that fit beside the result in [`MAX_REPORT_WIDTH`].
const MAX_TRACE_STEPS: usize = 4;

const USAGE_EXAMPLES: &str = "\
The command gets its sequences on stdin, and is to print the heights. If yours
  takes a file's name:     tetris check -- COMMAND {}
  also writes to a file:   tetris check -- COMMAND {} /dev/stdout
  takes one sequence:      tetris check -- xargs -n 1 COMMAND
  reads input.txt:         tetris check -- sh -c 'cp {} input.txt && COMMAND'";

pub fn render_report(result: &CheckResult, suite: &TestSuite) -> Result<TextBuffer> {
    let CheckSummary { counts, format_error, first_failure, timing } = match result {
        CheckResult::FirstRunFailed(failure) => return Ok(render_first_run_failure(failure)),
        CheckResult::Unidentified(excerpt) => return Ok(render_unidentified_output(excerpt)),
        CheckResult::Graded(summary) => summary,
    };
    let mut buffer =
        if result.is_success() { render_success(suite)? } else { render_counts(counts) };
    if let Some(format_error) = format_error {
        let heading = match first_failure {
            None => "The heights are right, but the format is not.",
            Some(_) => "The format is not right either.",
        };
        buffer.push(heading, CellStyle::Plain);
        buffer.push(&describe_format_error(format_error), CellStyle::Plain);
    }
    if let Some((index, counterexample)) = first_failure {
        if let SuiteSource::File(line_numbers) = &suite.source {
            buffer.push(
                &format!("The first difference is on line {}.", line_numbers[*index]),
                CellStyle::Plain,
            );
        }
        buffer.push("", CellStyle::Plain);
        append_counterexample(&mut buffer, counterexample, &suite.source)?;
    }
    if let Some(timing) = timing {
        buffer.append(TextBuffer::from_text(&format_timing(timing)));
    }
    Ok(buffer)
}

fn render_first_run_failure(failure: &RunFailure) -> TextBuffer {
    let mut buffer = TextBuffer::default();
    buffer.push("The command gave no identifiable height on its first run.", CellStyle::Strong);
    buffer.append(TextBuffer::from_text(&format_failure_details(failure)));
    buffer.append(render_failure_output(failure));
    buffer.push("", CellStyle::Plain);
    buffer.append(TextBuffer::from_text(USAGE_EXAMPLES));
    buffer
}

fn render_unidentified_output(excerpt: &[String]) -> TextBuffer {
    let mut buffer = TextBuffer::default();
    buffer.push("Cannot tell which number in the output is the height.", CellStyle::Strong);
    buffer.push("Print one height a line, and anything else on stderr.", CellStyle::Plain);
    buffer.append(render_excerpt("The output starts:", excerpt));
    buffer
}

/// Renders the number of correct results, then the number of each other outcome.
fn render_counts(counts: &OutcomeCounts) -> TextBuffer {
    let format_ratio =
        |count, total| format!("{} of {}", format_thousands(count), format_thousands(total));
    let mut buffer = TextBuffer::default();
    let correct_ratio =
        format_ratio(counts.count_outcome(SequenceOutcome::Correct), counts.total_count());
    buffer.push(&format!("{correct_ratio} agree."), CellStyle::Strong);
    for (&(_, category), &count) in
        counts.0.iter().filter(|((outcome, _), _)| *outcome == SequenceOutcome::Incorrect)
    {
        let graded_count = counts.count_matching_sequences(|outcome, other_category| {
            other_category == category
                && matches!(outcome, SequenceOutcome::Correct | SequenceOutcome::Incorrect)
        });
        let ratio = format_ratio(count, graded_count);
        buffer.push(&format!("  {ratio} wrong where {}", category.description()), CellStyle::Plain);
    }
    for (outcome, label) in [
        (SequenceOutcome::Crashed, "crashed"),
        (SequenceOutcome::Unreadable, "with unreadable output"),
        (SequenceOutcome::TooSlow, "too slow"),
        (SequenceOutcome::Skipped, "not tried: the time for retrying failed runs ran out"),
    ] {
        if let count @ 1.. = counts.count_outcome(outcome) {
            buffer.push(&format!("  {} {label}", format_thousands(count)), CellStyle::Plain);
        }
    }
    buffer
}

fn describe_format_error(format_error: &FormatError) -> String {
    match format_error {
        FormatError::ExtraText(line) => format!("{} should be the height alone.", QuotedText(line)),
        FormatError::ExtraLines(1, line) => {
            format!("There is one extra line: {}.", QuotedText(line))
        }
        FormatError::ExtraLines(_, line) => {
            format!("There are extra lines, such as {}.", QuotedText(line))
        }
    }
}

fn render_success(suite: &TestSuite) -> Result<TextBuffer> {
    let total = format_thousands(suite.sequences.len());
    let mut buffer = TextBuffer::default();
    let SuiteSource::Seed(seed) = suite.source else {
        buffer.push(&format!("{total} of {total} agree."), CellStyle::Strong);
        return Ok(buffer);
    };
    let coverage = Coverage::from_sequences(suite.sequences.iter())?;
    let piece_count = format_thousands(coverage.piece_count);
    buffer.push(
        &format!("{total} of {total} agree ({piece_count} pieces, seed {seed})."),
        CellStyle::Strong,
    );
    let lines = [
        format!("every piece in every column, and stacks up to {} rows tall", coverage.max_height),
        format!(
            "{} clears of one row and {} of two, by {} of the 7 pieces",
            coverage.single_clear_count,
            coverage.double_clear_count,
            coverage.clearing_kinds.len()
        ),
        format!("{} clears of a piece's upper row alone", coverage.upper_clear_count),
        format!(
            "{} clears high above the floor, and {} beneath an overhang",
            coverage.high_clear_count, coverage.overhang_clear_count
        ),
        format!("{} drops into what a clear uncovered", coverage.uncovered_drop_count),
    ];
    buffer.push("They covered:", CellStyle::Plain);
    for line in lines {
        buffer.push(&format!("  {line}"), CellStyle::Plain);
    }
    Ok(buffer)
}

fn append_counterexample(
    buffer: &mut TextBuffer,
    counterexample: &Counterexample,
    source: &SuiteSource,
) -> Result<()> {
    let Counterexample { lines, failure, is_minimal } = counterexample;
    buffer.push(&format_failure_heading(failure, lines.len()), CellStyle::Strong);
    buffer.append(render_or_save_input(lines)?);
    let is_timeout = failure.outcome() == SequenceOutcome::TooSlow;
    if is_timeout && !is_minimal {
        let details = format!("{} --timeout sets the limit.", format_failure_details(failure));
        buffer.push(&details, CellStyle::Plain);
        return Ok(());
    }

    let failing_sequence =
        &lines[failure.likely_line_index().unwrap_or(usize::MAX).min(lines.len() - 1)];
    let height = failing_sequence.stack()?.height();
    buffer.push(
        &format!("The right height is {height}. {}", format_failure_details(failure)),
        CellStyle::Plain,
    );
    buffer.append(render_failure_output(failure));
    if !is_minimal {
        buffer.push("It would take too long to shrink this any further.", CellStyle::Plain);
    }
    if !is_timeout
        && matches!(source, SuiteSource::Seed(_))
        && is_likely_height_limit(failing_sequence, height)
    {
        let suggested_max_height = height - 2;
        let suggestion = format!(
            "This looks like a height limit. To accept it, pass --max-height {suggested_max_height}."
        );
        buffer.push(&suggestion, CellStyle::Plain);
    } else {
        append_last_steps(buffer, failing_sequence)?;
    }
    Ok(())
}

/// Renders `lines`, or writes them to a temporary file and renders its path if they do not fit.
fn render_or_save_input(lines: &[Sequence]) -> Result<TextBuffer> {
    let text = join_items(lines, "\n") + "\n";
    let listing = TextBuffer::from_text(&text);
    if listing.height() <= MAX_INLINE_INPUT_LINES && listing.width() <= MAX_REPORT_WIDTH {
        return Ok(listing);
    }
    const WRITE_ERROR_MESSAGE: &str = "cannot write the failing input to the temporary directory";
    let file = tempfile::Builder::new().prefix("tetris-check-").suffix(".txt").tempfile();
    let (mut file, path) =
        file.context(WRITE_ERROR_MESSAGE)?.keep().context(WRITE_ERROR_MESSAGE)?;
    file.write_all(text.as_bytes()).context(WRITE_ERROR_MESSAGE)?;
    let piece_count = lines.iter().map(|line| line.0.len()).sum();
    Ok(TextBuffer::from_text(&format!(
        "{} pieces, in {}",
        format_thousands(piece_count),
        format_path(&path)
    )))
}

/// Appends a trace of the last steps of `sequence`, if it fits on the screen.
fn append_last_steps(buffer: &mut TextBuffer, sequence: &Sequence) -> Result<()> {
    /// A blank line, and the label, floor, ruler, omitted-rows marker and height of a step.
    const OVERHEAD_ROW_COUNT: usize = 6;
    let mut trace = Trace::new(
        MAX_REPORT_WIDTH,
        MAX_REPORT_HEIGHT.saturating_sub(buffer.height() + OVERHEAD_ROW_COUNT),
    );
    let (skipped_entries, traced_entries) =
        sequence.0.split_at(sequence.0.len().saturating_sub(MAX_TRACE_STEPS));
    trace.skip(skipped_entries)?;
    for &entry in traced_entries {
        trace.push(entry)?;
    }
    let steps = trace.finish();
    if buffer.height() + 1 + steps.height() <= MAX_REPORT_HEIGHT {
        buffer.push("", CellStyle::Plain);
        buffer.append(steps);
    }
    Ok(())
}

/// Returns `true` if `sequence` is long and adds at least one row per piece.
fn is_likely_height_limit(sequence: &Sequence, height: usize) -> bool {
    const LENGTH_THRESHOLD: usize = 30;
    sequence.0.len() > LENGTH_THRESHOLD && height >= sequence.0.len()
}

fn format_failure_heading(failure: &RunFailure, line_count: usize) -> String {
    let input_description =
        if line_count == 1 { "this sequence".into() } else { format!("these {line_count} lines") };
    match *failure {
        RunFailure::WrongHeight { line_index, .. } if line_count > 1 => {
            format!(
                "An answer depends on earlier lines. Line {} goes wrong only after the rest:",
                line_index + 1
            )
        }
        RunFailure::WrongHeight { .. } => format!("Wrong height for {input_description}:"),
        RunFailure::Unreadable { .. } => format!("Unreadable output for {input_description}:"),
        RunFailure::OutputLimit(_) => format!("Too much output for {input_description}:"),
        RunFailure::Crash { .. } => format!("The command crashed on {input_description}:"),
        RunFailure::Timeout(_) => format!("Too slow on {input_description}:"),
    }
}

fn format_failure_details(failure: &RunFailure) -> String {
    match failure {
        RunFailure::WrongHeight { actual, .. } => format!("The answer was {actual}."),
        RunFailure::Unreadable { line_count: 0, .. } => "It printed nothing.".into(),
        RunFailure::Unreadable { line_count, .. } => {
            format!("It printed {}.", format_count(*line_count, "line"))
        }
        RunFailure::OutputLimit(byte_count) => {
            format!("It was stopped after printing {} MiB.", byte_count >> 20)
        }
        RunFailure::Timeout(duration) => {
            format!("It was stopped after {}.", format_duration(*duration))
        }
        RunFailure::Crash { status, .. } => format!("It ended with {status}."),
    }
}

/// Renders the part of the command's stdout or stderr that explains `failure`.
fn render_failure_output(failure: &RunFailure) -> TextBuffer {
    match failure {
        RunFailure::Unreadable { line_count: 1.., excerpt } => {
            render_excerpt("The output starts:", excerpt)
        }
        RunFailure::Crash { stderr, .. } if stderr.trim().is_empty() => {
            TextBuffer::from_text("It wrote nothing on stderr.")
        }
        RunFailure::Crash { stderr, .. } => {
            let lines: Vec<_> = text::split_lines(stderr.trim_end()).collect();
            render_excerpt(
                "The end of its stderr:",
                &lines[lines.len().saturating_sub(MAX_STDERR_LINES)..],
            )
        }
        _ => TextBuffer::default(),
    }
}

fn render_excerpt(heading: &str, lines: &[impl AsRef<str>]) -> TextBuffer {
    let mut excerpt = TextBuffer::from_text(heading);
    for line in lines {
        let visible_text: String = line.as_ref().chars().take(2 * MAX_REPORT_WIDTH).collect();
        // Tabs are not escaped, because stack traces and usage messages are aligned with them.
        let escaped_text = join_items(visible_text.split('\t').map(EscapedText), "\t");
        excerpt.push(&format!("  {escaped_text}"), CellStyle::Plain);
    }
    excerpt
}

fn format_timing(timing: &TimingReport) -> String {
    let total = format_duration(timing.suite_duration);
    let Some(ScalingMeasurement { startup, growth }) = &timing.scaling else {
        return format!("Time: {total}, including start-up.");
    };
    let format_sample = |sample: &TimingSample| {
        let piece_duration = format_duration(sample.duration / sample.piece_count as u32);
        format!("{piece_duration} a piece in a line of {}", format_thousands(sample.piece_count))
    };
    let growth_text = match growth {
        GrowthEstimate::Measured(short, long) => {
            // The threshold is the geometric mean of linear and quadratic growth.
            let is_superlinear =
                long.duration.div_duration_f64(short.duration) > f64::from(LENGTH_FACTOR).powf(1.5);
            let comparison = if is_superlinear { "faster than" } else { "in proportion to" };
            format!(
                "{}, and {}\n  the time grows {comparison} a line's length",
                format_sample(short),
                format_sample(long)
            )
        }
        GrowthEstimate::TooFast(sample) => {
            format!("at most {}: too fast to measure growth", format_sample(sample))
        }
        GrowthEstimate::Failed(piece_count) => format!(
            "growth not measured: no correct result for a line of {} pieces",
            format_thousands(*piece_count)
        ),
    };
    format!("Time: {total} in all, and {} to start.\n  {growth_text}", format_duration(*startup))
}

/// Formats `duration` with one decimal, as in `1.5 ms`.
fn format_duration(duration: Duration) -> String {
    let seconds = duration.as_secs_f64();
    match seconds {
        1.0.. => format!("{seconds:.1} s"),
        0.001.. => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{:.1} µs", seconds * 1e6),
    }
}

/// Formats `number` with thousands separators, as in `1,215`.
fn format_thousands(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", format_thousands(thousands), number % 1000),
    }
}
