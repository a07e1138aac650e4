//! Checks mock evaluators with common bugs and generated output formats.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::checker::{self, CheckResult, CheckSummary};
use super::failure::Counterexample;
use super::process::{ProcessOutput, ProcessTermination};
use super::results::SequenceOutcome;
use super::{ExternalEvaluator, TestSuite};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum InjectedBug {
    None,
    StaleHeights,
    SecondFullRowSkipped,
    EmptyGridHeightIsOne,
    ClearDuringPlacement,
    FlippedShapes,
    HorizontalLAndJ,
    IgnoresOverhangs,
    BoundingBoxCollision,
    CascadeGravity,
    DeferredClear,
    GridNotReset,
    HeightLimit,
    WrongFromLine500,
}

type Row = [bool; 10];

struct MockEvaluator {
    bug: InjectedBug,
    rows: Vec<Row>,
    /// The column heights of [`InjectedBug::StaleHeights`], which subtracts one for each clear.
    stale_heights: [usize; 10],
}

impl MockEvaluator {
    fn new(bug: InjectedBug) -> Self {
        Self { bug, rows: Vec::new(), stale_heights: [0; 10] }
    }

    fn compute_height(&mut self, sequence: &str) -> usize {
        if self.bug != InjectedBug::GridNotReset {
            *self = Self::new(self.bug);
        }
        for entry in sequence.split(',') {
            self.drop_piece(&self.parse_entry_cells(entry));
        }
        if self.bug == InjectedBug::DeferredClear {
            self.clear_full_rows();
        }
        let height = self.rows.iter().rposition(|row| row.contains(&true)).map_or(0, |top| top + 1);
        match self.bug {
            InjectedBug::EmptyGridHeightIsOne => height.max(1),
            InjectedBug::HeightLimit => height.min(100),
            _ => height,
        }
    }

    /// Returns the column and row of each cell of `entry`, from the lowest row up.
    fn parse_entry_cells(&self, entry: &str) -> Vec<(usize, usize)> {
        let (letter, column) = entry.split_at(1);
        let shape_text = match letter {
            "L" if self.bug == InjectedBug::HorizontalLAndJ => "..# ###",
            "J" if self.bug == InjectedBug::HorizontalLAndJ => "#.. ###",
            "Q" => "## ##",
            "Z" => "##. .##",
            "S" => ".## ##.",
            "T" => "### .#.",
            "I" => "####",
            "L" => "#. #. ##",
            _ => ".# .# ##",
        };
        let mut rows: Vec<_> = shape_text.split(' ').collect();
        if self.bug != InjectedBug::FlippedShapes {
            rows.reverse();
        }
        let left = column.parse::<usize>().unwrap().min(10 - rows[0].len());
        let mut cells = Vec::new();
        for (y, row) in rows.iter().enumerate() {
            cells.extend(row.match_indices('#').map(|(x, _)| (left + x, y)));
        }
        cells
    }

    fn is_filled(&self, x: usize, y: usize) -> bool {
        self.rows.get(y).is_some_and(|row| row[x])
    }

    fn find_drop_row(&self, cells: &[(usize, usize)]) -> usize {
        let get_column_height =
            |x| self.rows.iter().rposition(|row: &Row| row[x]).map_or(0, |top| top + 1);
        let can_fit =
            |&bottom_row: &usize| cells.iter().all(|&(x, y)| !self.is_filled(x, bottom_row + y));
        let get_contact_row = |&(x, y): &(usize, usize)| match self.bug {
            InjectedBug::StaleHeights => self.stale_heights[x].saturating_sub(y),
            InjectedBug::BoundingBoxCollision => get_column_height(x),
            _ => get_column_height(x).saturating_sub(y),
        };
        if self.bug == InjectedBug::IgnoresOverhangs {
            return (0..).find(can_fit).unwrap();
        }
        cells.iter().map(get_contact_row).max().unwrap()
    }

    fn drop_piece(&mut self, cells: &[(usize, usize)]) {
        let bottom_row = self.find_drop_row(cells);
        for &(x, y) in cells {
            self.rows.resize(self.rows.len().max(bottom_row + y + 1), [false; 10]);
            self.rows[bottom_row + y][x] = true;
            self.stale_heights[x] = bottom_row + y + 1;
            if self.bug == InjectedBug::ClearDuringPlacement {
                self.clear_full_rows();
            }
        }
        if self.bug != InjectedBug::DeferredClear {
            self.clear_full_rows();
        }
    }

    fn clear_full_rows(&mut self) {
        while let Some(full_row_index) = self.rows.iter().position(|row| !row.contains(&false)) {
            self.rows.remove(full_row_index);
            self.stale_heights = self.stale_heights.map(|height| height.saturating_sub(1));
            match self.bug {
                InjectedBug::SecondFullRowSkipped => return,
                InjectedBug::CascadeGravity => self.apply_cascade_gravity(),
                _ => {}
            }
        }
    }

    fn apply_cascade_gravity(&mut self) {
        for x in 0..10 {
            let cell_count = self.rows.iter().filter(|row| row[x]).count();
            for (y, row) in self.rows.iter_mut().enumerate() {
                row[x] = y < cell_count;
            }
        }
    }
}

/// Checks a command, simulated by `run_command`.
fn check_mock(
    suite: &TestSuite,
    mut run_command: impl FnMut(&str, Duration) -> ProcessOutput,
) -> CheckResult {
    let mut run_command = |input: &str, timeout| Ok(run_command(input, timeout));
    checker::check_command(&mut ExternalEvaluator::new(&mut run_command, None), suite).unwrap()
}

/// Returns the summary for an evaluator with `bug`, and the number of runs.
fn run_check(bug: InjectedBug, suite: &TestSuite) -> (CheckSummary, usize) {
    let mut run_count = 0;
    let result = check_mock(suite, |input, _| {
        run_count += 1;
        let mut evaluator = MockEvaluator::new(bug);
        let mut stdout = String::new();
        for (line_number, line) in (1..).zip(input.lines()) {
            let height_offset =
                usize::from(bug == InjectedBug::WrongFromLine500 && line_number >= 500);
            stdout += &format!("{}\n", evaluator.compute_height(line) + height_offset);
        }
        create_output(stdout, input)
    });
    let CheckResult::Graded(summary) = result else { panic!("{result:?}") };
    (summary, run_count)
}

/// Returns the output of a run whose duration grows with `input`, so that timing stops early.
fn create_output(stdout: String, input: &str) -> ProcessOutput {
    let duration = Duration::from_millis(input.len().min(400) as u64);
    ProcessOutput { duration, ..ProcessOutput::from_stdout(stdout) }
}

fn find_counterexample(bug: InjectedBug, suite: &TestSuite) -> Counterexample {
    let (CheckSummary { first_failure: Some((_, counterexample)), .. }, run_count) =
        run_check(bug, suite)
    else {
        panic!("{bug:?} was missed with {:?}", suite.source);
    };
    assert!(counterexample.is_minimal && run_count <= 30, "{bug:?} took {run_count} runs");
    counterexample
}

#[test]
fn correct_evaluator_passes() {
    let (summary, _) = run_check(InjectedBug::None, &TestSuite::new(1, usize::MAX).unwrap());
    assert!(summary.first_failure.is_none(), "{summary:?}");
    assert_eq!(summary.counts.count_outcome(SequenceOutcome::Correct), 1215);
}

#[test]
fn each_bug_shrinks_to_minimal_sequence_of_at_most_12_pieces() {
    use InjectedBug::*;
    let bugs = [
        StaleHeights,
        SecondFullRowSkipped,
        EmptyGridHeightIsOne,
        ClearDuringPlacement,
        FlippedShapes,
        HorizontalLAndJ,
        IgnoresOverhangs,
        BoundingBoxCollision,
        CascadeGravity,
        DeferredClear,
    ];
    for seed in 1..=20 {
        let suite = TestSuite::new(seed, usize::MAX).unwrap();
        for bug in bugs {
            let [line] = &find_counterexample(bug, &suite).lines[..] else {
                panic!("{bug:?} needs one line")
            };
            assert!(line.0.len() <= 12, "{bug:?}, seed {seed}: {line}");
            for index in (0..line.0.len()).filter(|_| line.0.len() > 1) {
                let mut candidate = line.clone();
                candidate.0.remove(index);
                let height = MockEvaluator::new(bug).compute_height(&candidate.to_string());
                assert_eq!(height, candidate.stack().unwrap().height(), "{bug:?}: {line}");
            }
        }
    }
}

#[test]
fn missing_grid_reset_shrinks_to_two_single_piece_lines() {
    let lines =
        find_counterexample(InjectedBug::GridNotReset, &TestSuite::new(1, usize::MAX).unwrap())
            .lines;
    assert_eq!(lines.iter().map(|line| line.0.len()).collect::<Vec<_>>(), [1, 1]);
}

#[test]
fn user_sequences_are_sent_in_one_run() {
    let lines =
        find_counterexample(InjectedBug::GridNotReset, &TestSuite::parse("Q0\nQ0").unwrap()).lines;
    assert_eq!(lines.len(), 2);
}

#[test]
fn height_limit_is_detected_unless_max_height_is_set() {
    let lines =
        find_counterexample(InjectedBug::HeightLimit, &TestSuite::new(1, usize::MAX).unwrap())
            .lines;
    assert_eq!(lines[0].stack().unwrap().height().div_ceil(2), 51);
    let (summary, _) = run_check(InjectedBug::HeightLimit, &TestSuite::new(1, 100).unwrap());
    assert!(summary.first_failure.is_none(), "{summary:?}");
}

#[test]
fn failure_after_500_lines_is_reported_in_bounded_runs() {
    let (summary, run_count) =
        run_check(InjectedBug::WrongFromLine500, &TestSuite::new(1, usize::MAX).unwrap());
    let Some((_, counterexample)) = summary.first_failure else { panic!("no failure was found") };
    assert_eq!(counterexample.lines.len(), 500);
    assert!(!counterexample.is_minimal && run_count <= 40, "the check took {run_count} runs");
}

#[test]
fn failed_count_equals_mismatched_sequence_count() {
    let suite = TestSuite::new(1, usize::MAX).unwrap();
    for bug in [InjectedBug::StaleHeights, InjectedBug::FlippedShapes, InjectedBug::HeightLimit] {
        let is_mismatch = |line: &&tetris::batch::Sequence| {
            MockEvaluator::new(bug).compute_height(&line.to_string())
                != line.stack().unwrap().height()
        };
        let counts = run_check(bug, &suite).0.counts;
        assert_eq!(
            counts.count_outcome(SequenceOutcome::Incorrect),
            suite.sequences.iter().filter(is_mismatch).count(),
            "{bug:?}"
        );
        assert_eq!(counts.total_count(), suite.sequences.len());
    }
}

/// Returns the report on a correct evaluator that takes `compute_duration(piece_count)` per line.
fn report_timing(compute_duration: fn(u32) -> Duration) -> String {
    let suite = TestSuite::new(1, usize::MAX).unwrap();
    let result = check_mock(&suite, |input, timeout| {
        let lines = input.lines().map(|line| line.parse::<tetris::batch::Sequence>().unwrap());
        let line_durations = lines.clone().map(|line| compute_duration(line.0.len() as u32));
        let duration = Duration::from_millis(30) + line_durations.sum::<Duration>();
        let stdout = lines.map(|line| format!("{}\n", line.stack().unwrap().height())).collect();
        let output = ProcessOutput { duration, ..ProcessOutput::from_stdout(stdout) };
        if duration > timeout {
            return ProcessOutput {
                termination: ProcessTermination::TimedOut,
                duration: timeout,
                ..output
            };
        }
        output
    });
    super::render_report(&result, &suite).unwrap().to_string()
}

#[test]
fn timing_distinguishes_linear_from_quadratic_growth() {
    let linear = report_timing(|piece_count| Duration::from_micros(50) * piece_count);
    assert!(linear.contains("30.1 ms to start"), "{linear}");
    assert!(
        linear.contains("50.0 µs a piece in a line of 4,096\n  the time grows in proportion"),
        "{linear}"
    );
    let quadratic = report_timing(|piece_count| Duration::from_micros(1) * piece_count.pow(2));
    assert!(quadratic.contains("grows faster than a line's length"), "{quadratic}");
}

#[test]
fn slow_evaluator_is_reported_as_too_slow_only() {
    let report = report_timing(|piece_count| Duration::from_micros(20) * piece_count.pow(2));
    assert!(
        report.contains("too slow\n") && report.contains("Too slow on this sequence"),
        "{report}"
    );
    assert!(!report.contains("wrong") && !report.contains("height limit"), "{report}");
}

/// Generates an output format for one sequence, in which HEIGHT appears exactly once.
fn generate_format() -> impl Strategy<Value = String> {
    let tokens = [
        "\n",
        " ",
        "step ",
        "Height: ",
        " rows",
        " (took 3 ms)",
        " 0.25s ",
        " 2 ",
        " INDEX ",
        " LENGTH ",
        " LINE ",
    ];
    let text = || {
        prop::collection::vec(prop::sample::select(tokens.to_vec()), 0..4)
            .prop_map(|tokens| tokens.concat())
    };
    (text(), text()).prop_map(|(prefix, suffix)| format!("{prefix}HEIGHT{suffix}\n"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn output_format_never_swaps_right_and_wrong(
        format in generate_format(),
        banner in prop::sample::select(vec!["", "Solver 2.0\n", "7\n"]),
        sequence_count in prop::sample::select(vec![1, 3, 12, 80]),
        seed: u64,
    ) {
        let mut generator = tetris::batch::Generator::new(seed, tetris::batch::Style::Clearing);
        let lines = (1..=sequence_count).map(|length| generator.sequence(length % 20 + 1).unwrap());
        let suite = TestSuite::parse(&tetris::text::join_items(lines, "\n")).unwrap();
        let compute_height = |bug, line: &str| MockEvaluator::new(bug).compute_height(line);
        for bug in [InjectedBug::None, InjectedBug::BoundingBoxCollision, InjectedBug::FlippedShapes] {
            let is_correct = suite.sequences.iter().all(|line| {
                compute_height(bug, &line.to_string()) == line.stack().unwrap().height()
            });
            let result = check_mock(&suite, |input, _| {
                let mut stdout = banner.to_string();
                for (index, line) in input.lines().enumerate() {
                    stdout += &format
                        .replace("HEIGHT", &compute_height(bug, line).to_string())
                        .replace("INDEX", &index.to_string())
                        .replace("LENGTH", &line.split(',').count().to_string())
                        .replace("LINE", line);
                }
                ProcessOutput::from_stdout(stdout)
            });
            if let CheckResult::Graded(summary) = result {
                let outcome = summary.first_failure.map(|(_, counterexample)| counterexample.failure.outcome());
                prop_assert_ne!(outcome, is_correct.then_some(SequenceOutcome::Incorrect), "{:?}", bug);
            }
        }
    }
}
