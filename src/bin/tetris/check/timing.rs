//! Measures an evaluator's start-up time, and how its time grows with the length of a line.

use std::iter;
use std::time::Duration;

use anyhow::Result;
use tetris::Kind;
use tetris::batch::{Entry, Generator, Sequence, Style};

use super::failure::RunFailure;
use super::output::OutputField;
use super::run::ExternalEvaluator;
use super::suite::TestSuite;

/// The ratio between the piece counts of consecutive timed lines.
pub const LENGTH_FACTOR: u32 = 4;
const MIN_LINE_LENGTH: usize = 16;
const MAX_LINE_LENGTH: usize = 1 << 18;
/// The minimum duration, excluding start-up time, that is distinguishable from measurement noise.
const MIN_MEASURABLE_DURATION: Duration = Duration::from_millis(20);
/// A run shorter than this duration is repeated, and the minimum of the two durations is used.
const MAX_REPEATED_DURATION: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub struct TimingReport {
    /// The total duration of the graded runs.
    pub suite_duration: Duration,
    pub scaling: Option<ScalingMeasurement>,
}

#[derive(Debug)]
pub struct ScalingMeasurement {
    /// The duration of a run of one piece.
    pub startup: Duration,
    pub growth: GrowthEstimate,
}

/// The duration of one line, excluding the start-up time.
#[derive(Debug, Clone, Copy)]
pub struct TimingSample {
    pub piece_count: usize,
    pub duration: Duration,
}

#[derive(Debug)]
pub enum GrowthEstimate {
    /// The samples of a line and of one [`LENGTH_FACTOR`] times as long. If the longer one timed
    /// out, its duration is a lower bound.
    Measured(TimingSample, TimingSample),
    /// No two lines took a measurable time. Holds an upper bound for the longest.
    TooFast(TimingSample),
    /// The evaluator failed on a line of this many pieces.
    Failed(usize),
}

/// Times `evaluator` on lines of increasing length, until two consecutive durations are measurable.
pub fn measure_scaling(
    evaluator: &mut ExternalEvaluator,
    field: Option<&OutputField>,
    suite: &TestSuite,
) -> Result<ScalingMeasurement> {
    let mut time_line = |piece_count, extra_time| -> Result<Option<Duration>> {
        let lines = [generate_line(piece_count, suite)?];
        let run = evaluator.run_with_extra_time(&lines, extra_time)?;
        Ok(match run.find_failure(field) {
            None if run.duration < MAX_REPEATED_DURATION => {
                Some(run.duration.min(evaluator.run(&lines)?.duration))
            }
            None | Some(RunFailure::Timeout(_)) => Some(run.duration),
            Some(_) => None,
        })
    };
    let Some(startup) = time_line(1, Duration::ZERO)? else {
        return Ok(ScalingMeasurement {
            startup: Duration::ZERO,
            growth: GrowthEstimate::Failed(1),
        });
    };
    let min_duration = MIN_MEASURABLE_DURATION.max(startup / 2);
    let mut previous = TimingSample { piece_count: 1, duration: Duration::ZERO };
    let lengths =
        iter::successors(Some(MIN_LINE_LENGTH), |length| Some(length * LENGTH_FACTOR as usize));
    for piece_count in lengths.take_while(|&length| length <= MAX_LINE_LENGTH) {
        // Extend the timeout by twice the duration that quadratic growth predicts.
        let extra_time = previous.duration * 2 * LENGTH_FACTOR.pow(2);
        let Some(duration) = time_line(piece_count, extra_time)? else {
            return Ok(ScalingMeasurement { startup, growth: GrowthEstimate::Failed(piece_count) });
        };
        let sample = TimingSample { piece_count, duration: duration.saturating_sub(startup) };
        if previous.duration.min(sample.duration) >= min_duration {
            return Ok(ScalingMeasurement {
                startup,
                growth: GrowthEstimate::Measured(previous, sample),
            });
        }
        previous = sample;
    }
    let upper_bound = TimingSample { duration: previous.duration.max(min_duration), ..previous };
    Ok(ScalingMeasurement { startup, growth: GrowthEstimate::TooFast(upper_bound) })
}

/// Returns a sequence of `piece_count` random pieces, whose stack height is unbounded. If `suite`
/// has a height limit, returns O pieces that clear every row instead.
fn generate_line(piece_count: usize, suite: &TestSuite) -> Result<Sequence> {
    if suite.max_height == usize::MAX {
        return Ok(Generator::new(1, Style::Random).sequence(piece_count)?);
    }
    let row_entries = [0, 2, 4, 6, 8]
        .map(|column| Entry::new(Kind::O, column).expect("O fits in columns 0 to 8"));
    Ok(Sequence(row_entries.into_iter().cycle().take(piece_count).collect()))
}
