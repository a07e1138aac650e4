//! Finds a minimal input on which the evaluator fails, in few runs.
//!
//! Start-up dominates the cost of a run, so many candidates share one run, and only a failing
//! candidate is run alone.

use std::collections::HashSet;
use std::iter;
use std::time::Duration;

use anyhow::Result;
use tetris::batch::Sequence;

use super::failure::{Counterexample, RunFailure};
use super::output::OutputField;
use super::run::ExternalEvaluator;
use super::suite::count_entries_within_height;

/// The limit on the total duration of the runs during shrinking.
const SHRINK_TIMEOUT: Duration = Duration::from_secs(20);
/// The maximum line count of a shrinkable counterexample. A failure that requires more lines
/// depends on the line count, and each removal would require a separate run.
const MAX_LINES_TO_SHRINK: usize = 16;
/// The maximum piece count of a shrinkable line. A longer line generates too many candidates.
const MAX_PIECES_TO_SHRINK: usize = 2000;
/// The maximum piece count for shrinking a `RunFailure::Timeout`. A larger input times out because
/// of its length, so shrinking would only find the length threshold.
const MAX_PIECES_TO_SHRINK_TIMEOUT: usize = 60;
/// The approximate number of pieces in a run of candidates.
const PIECES_PER_RUN: usize = 3000;

pub struct Shrinker<'a, 'b> {
    evaluator: &'a mut ExternalEvaluator<'b>,
    height_field: Option<&'a OutputField>,
    max_height: usize,
    elapsed: Duration,
}

impl<'a, 'b> Shrinker<'a, 'b> {
    pub fn new(
        evaluator: &'a mut ExternalEvaluator<'b>,
        height_field: Option<&'a OutputField>,
        max_height: usize,
    ) -> Self {
        Self { evaluator, height_field, max_height, elapsed: Duration::ZERO }
    }

    /// Shrinks `counterexample`. A `WrongHeight` result has multiple lines only if the failing line
    /// passed when run in isolation.
    pub fn shrink(mut self, counterexample: Counterexample) -> Result<Counterexample> {
        let piece_count: usize = counterexample.lines.iter().map(|line| line.0.len()).sum();
        if matches!(counterexample.failure, RunFailure::Timeout(_))
            && piece_count > MAX_PIECES_TO_SHRINK_TIMEOUT
        {
            return Ok(counterexample);
        }
        let counterexample = self.remove_unneeded_pieces(counterexample)?;
        if let RunFailure::WrongHeight { line_index, .. } = counterexample.failure
            && counterexample.lines.len() > 1
            && let Some(single_line) =
                self.find_counterexample(&counterexample.lines[line_index..=line_index])?
        {
            return Ok(single_line);
        }
        Ok(counterexample)
    }

    fn find_counterexample(&mut self, lines: &[Sequence]) -> Result<Option<Counterexample>> {
        let run = self.evaluator.run(lines)?;
        self.elapsed += run.duration;
        let failure = run.find_failure(self.height_field);
        Ok(failure.map(|failure| Counterexample {
            lines: lines.into(),
            failure,
            is_minimal: false,
        }))
    }

    fn is_timed_out(&self) -> bool {
        self.elapsed > SHRINK_TIMEOUT
    }

    /// Runs each of `inputs` until one fails or `SHRINK_TIMEOUT` expires.
    fn find_first_counterexample(
        &mut self,
        inputs: impl IntoIterator<Item = Vec<Sequence>>,
    ) -> Result<Option<Counterexample>> {
        for lines in inputs {
            if self.is_timed_out() {
                break;
            }
            if let Some(counterexample) = self.find_counterexample(&lines)? {
                return Ok(Some(counterexample));
            }
        }
        Ok(None)
    }

    /// Evaluates `lines` in one run. If it fails, returns a counterexample with a reduced set of
    /// lines.
    fn check_and_shrink_lines(&mut self, lines: &[Sequence]) -> Result<Option<Counterexample>> {
        let Some(counterexample) = self.find_counterexample(lines)? else { return Ok(None) };
        // A slow evaluator may pass with fewer lines per run.
        if let RunFailure::Timeout(_) = counterexample.failure
            && lines.len() > 1
        {
            let (first_half, second_half) = lines.split_at(lines.len() / 2);
            return self.check_and_shrink_lines(first_half)?.map_or_else(
                || self.check_and_shrink_lines(second_half),
                |counterexample| Ok(Some(counterexample)),
            );
        }
        self.remove_unneeded_lines(counterexample).map(Some)
    }

    /// Removes the lines of `counterexample` that are not required to reproduce the failure.
    fn remove_unneeded_lines(
        &mut self,
        mut counterexample: Counterexample,
    ) -> Result<Counterexample> {
        let lines = &counterexample.lines;
        if lines.len() == 1 {
            return Ok(counterexample);
        }
        if let Some(failing_index) = counterexample
            .failure
            .likely_line_index()
            .filter(|&line_index| line_index < lines.len())
        {
            let candidates = [failing_index, failing_index.saturating_sub(1), 0]
                .map(|start_index| lines[start_index..=failing_index].to_vec());
            counterexample = self.find_first_counterexample(candidates)?.unwrap_or(counterexample);
        }
        // `generate_sublists` yields under 2n lists for n lines, so the limit excludes no candidate
        // of a shrinkable counterexample.
        while let Some(smaller_counterexample) = self.find_first_counterexample(
            generate_sublists(&counterexample.lines).take(2 * MAX_LINES_TO_SHRINK),
        )? {
            counterexample = smaller_counterexample;
        }
        Ok(counterexample)
    }

    /// Removes the lines and pieces of `counterexample` that are not required to reproduce the
    /// failure.
    fn remove_unneeded_pieces(&mut self, counterexample: Counterexample) -> Result<Counterexample> {
        let mut counterexample = self.remove_unneeded_lines(counterexample)?;
        let is_shrinkable = |line: &Sequence| line.0.len() <= MAX_PIECES_TO_SHRINK;
        while counterexample.lines.len() <= MAX_LINES_TO_SHRINK
            && counterexample.lines.iter().all(is_shrinkable)
            && !self.is_timed_out()
        {
            let smaller_counterexample = match &counterexample.lines[..] {
                [line] => self.shrink_single_line(line)?,
                lines => self.shrink_multiple_lines(lines)?,
            };
            match smaller_counterexample {
                Some(smaller_counterexample) => counterexample = smaller_counterexample,
                None => {
                    return Ok(Counterexample {
                        is_minimal: !self.is_timed_out(),
                        ..counterexample
                    });
                }
            }
        }
        Ok(counterexample)
    }

    fn shrink_single_line(&mut self, line: &Sequence) -> Result<Option<Counterexample>> {
        let candidates = self.generate_candidates(line)?;
        for batch in candidates.chunks(PIECES_PER_RUN.div_ceil(line.0.len())) {
            let counterexample = match self.check_and_shrink_lines(batch)? {
                // The failure depends on multiple lines, so run each candidate in isolation.
                Some(counterexample) if counterexample.lines.len() > 1 => {
                    self.find_first_counterexample(batch.iter().map(|line| vec![line.clone()]))?
                }
                counterexample => counterexample,
            };
            if counterexample.is_some() {
                return Ok(counterexample);
            }
        }
        Ok(None)
    }

    fn shrink_multiple_lines(&mut self, lines: &[Sequence]) -> Result<Option<Counterexample>> {
        let mut inputs = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            for candidate in self.generate_candidates(line)? {
                inputs.push([&lines[..index], &[candidate], &lines[index + 1..]].concat());
            }
        }
        self.find_first_counterexample(generate_sublists(lines).chain(inputs))
    }

    /// Returns the distinct subsequences of `line` that stay within `max_height`.
    fn generate_candidates(&self, line: &Sequence) -> Result<Vec<Sequence>> {
        let mut seen = HashSet::new();
        let mut candidates = Vec::new();
        for sequence in generate_sublists(&line.0).map(Sequence) {
            let is_within_max_height =
                count_entries_within_height(&sequence, self.max_height)? == sequence.0.len();
            if is_within_max_height && seen.insert(sequence.clone()) {
                candidates.push(sequence);
            }
        }
        Ok(candidates)
    }
}

/// Yields `items` without one half, then without one quarter, and so on down to single items.
/// Later items are removed first, and no result is empty.
fn generate_sublists<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let halve_size = |&size: &usize| (size > 1).then(|| size.div_ceil(2));
    let sizes = iter::successors(Some(items.len()), halve_size).skip(1);
    sizes.flat_map(move |size| {
        let starts = (0..items.len()).step_by(size).rev();
        starts.map(move |start| [&items[..start], &items[items.len().min(start + size)..]].concat())
    })
}
