//! Tests that need crate internals: the reduced height limit and the SIMD level override.

use std::assert_matches;

use super::{Entry, Error, Evaluator, Generator, MAX_HEIGHT, Overflow, Sequence, Stack, Style};
use crate::rng::GameRng;
use crate::simd::tests::assert_same_at_every_level;

fn create_tall_sequence(row_count: usize) -> String {
    vec!["I0"; row_count].join(",")
}

#[test]
fn push_beyond_max_height_fails_and_leaves_stack_unchanged() {
    let mut stack: Stack = create_tall_sequence(MAX_HEIGHT - 1).parse().unwrap();
    let original_stack = stack.clone();
    assert_eq!(stack.push("Q0".parse().unwrap()), Err(Overflow::Limit));
    assert_eq!(stack, original_stack);
    assert_eq!(stack.push("I0".parse().unwrap()), Ok(()));
    assert_eq!(stack.height(), MAX_HEIGHT);
}

#[test]
fn overflow_reports_line_number_after_writing_earlier_results() {
    let input = format!("Q0\n\n{}\nJ0\n", create_tall_sequence(MAX_HEIGHT + 1));
    let mut output = Vec::new();
    let error = Evaluator::new().run(input.as_bytes(), &mut output).unwrap_err();
    assert_matches!(error, Error::Overflow { line: 3, cause: Overflow::Limit });
    assert_eq!(output, b"2\n");
}

#[test]
fn keep_going_prints_error_for_an_overflow_and_continues() {
    let input = format!("Q0\n{}\nJ0\n", create_tall_sequence(6 * MAX_HEIGHT));
    let mut output = Vec::new();
    let result = Evaluator::new().keep_going(&mut |_| {}).run(input.as_bytes(), &mut output);
    assert_matches!(result, Err(Error::Overflow { line: 2, cause: Overflow::Limit }));
    assert_eq!(output, b"2\nerror\n3\n");
}

#[test]
fn output_is_identical_at_every_simd_level() {
    let entries: Vec<_> = Entry::all().collect();
    let mut rng = GameRng::new(1);
    let mut input = format!("{},I6,I0,Q4,I6,I0,Q8\n", ["I0,I4"; 2000].join(","));
    for length in (1..40).cycle().take(2000) {
        let sequence: Sequence =
            (0..length).map(|_| entries[rng.sample_below(entries.len())]).collect();
        input += &format!("I0, I4,{sequence},Q8\r\nQ0,Q2,Q4,Q6,{sequence}\n");
    }
    assert_same_at_every_level(|| {
        let mut output = Vec::new();
        let evaluator = Evaluator::new().jobs(std::num::NonZeroUsize::MIN);
        evaluator.run(input.as_bytes(), &mut output).unwrap();
        output
    });
}

/// Returns sequences that slide the kernel's window, clear rows down to the discarded rows, clear a
/// row at the window's upper bound, or do none of these.
fn generate_kernel_lines() -> Vec<Sequence> {
    let entries: Vec<_> = Entry::all().collect();
    let mut rng = GameRng::new(2);
    let mut generator = Generator::new(2, Style::Clearing);
    let mut lines = Vec::new();
    for index in 0..3000 {
        let stack_height = index % 75;
        let prefix = match index % 4 {
            0 => vec!["I0,I4"; stack_height].join(",") + &",Q8".repeat(rng.sample_below(40)),
            1 => vec!["I0,I4,L8"; stack_height / 2].join(","),
            2 => vec!["I1,I5"; stack_height].join(",") + ",Q8,I0,I4,J8,I0,I4,L8",
            _ => String::new(),
        };
        let mut line: Sequence = format!("{prefix},T3").parse().unwrap();
        line.0.extend(generator.sequence(rng.sample_below(60)).unwrap().0);
        line.0.extend(
            (0..rng.sample_below(3) * 20).map(|_| entries[rng.sample_below(entries.len())]),
        );
        lines.push(line);
    }
    lines
}

#[test]
fn kernel_matches_stack_at_every_simd_level() {
    let lines = generate_kernel_lines();
    let input: String = lines.iter().map(|line| format!("{line}\n")).collect();
    assert_same_at_every_level(|| {
        let mut output = Vec::new();
        Evaluator::new()
            .jobs(std::num::NonZeroUsize::MIN)
            .run(input.as_bytes(), &mut output)
            .unwrap();
        let output = String::from_utf8(output).unwrap();
        assert_eq!(output.lines().count(), lines.len());
        for (line, height) in lines.iter().zip(output.lines()) {
            assert_eq!(height, line.stack().unwrap().height().to_string(), "{line}");
        }
    });
}
