//! Tests of the batch evaluator's library API against the reference model.

use std::assert_matches;
use std::collections::BTreeMap;
use std::io::Read;
use std::num::NonZeroUsize;

use proptest::prelude::*;
use tetris::batch::{Entry, Error, Evaluator, Generator, ParseEntryError, Sequence, Stack, Style};

use super::create_seeded_config;
use crate::models::sequence::Grid;

/// Evaluates `input` with `job_count` jobs. Returns the output and the line and column of each
/// invalid entry.
fn evaluate_input(input: impl Read + Send, job_count: usize) -> (String, Vec<(u64, u64)>) {
    let mut output = Vec::new();
    let mut error_locations = Vec::new();
    let mut record_errors = |errors: &[ParseEntryError]| {
        error_locations.extend(errors.iter().map(|error| (error.line, error.column)))
    };
    let evaluator = Evaluator::new().jobs(NonZeroUsize::new(job_count).unwrap());
    evaluator.keep_going(&mut record_errors).run(input, &mut output).unwrap();
    (String::from_utf8(output).unwrap(), error_locations)
}

fn evaluate_valid_input(input: impl AsRef<[u8]>) -> String {
    let (output, error_locations) = evaluate_input(input.as_ref(), 1);
    assert_eq!(error_locations, []);
    output
}

/// Asserts that both `Evaluator` and `Stack` match the reference model on each of `lines`.
fn assert_matches_model(lines: &[String]) {
    let mut expected = String::new();
    for line in lines {
        let model = Grid::from_sequence(line);
        let stack: Stack = line.parse().unwrap();
        for y in 0..=model.height() {
            let row: u16 = (0..10).filter(|&x| model.is_filled(x, y)).map(|x| 1 << x).sum();
            assert_eq!(stack.row(y), row, "row {y} of {line}");
        }
        expected += &format!("{}\n", model.height());
    }
    assert_eq!(evaluate_valid_input(lines.join("\n")), expected);
}

fn generate_lines(seed: u64, style: Style, line_count: usize, max_length: usize) -> Vec<String> {
    let mut generator = Generator::new(seed, style);
    let generate_line = |_| {
        let length = generator.generate_length(max_length);
        generator.sequence(length).unwrap().to_string()
    };
    (0..line_count).map(generate_line).collect()
}

/// A reader that returns at most `max_read_size` bytes per call, to simulate a slow pipe.
struct ShortReader<'a> {
    remaining: &'a [u8],
    max_read_size: usize,
}

impl Read for ShortReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let byte_count = buffer.len().min(self.max_read_size);
        self.remaining.read(&mut buffer[..byte_count])
    }
}

#[test]
fn evaluator_handles_common_edge_cases() {
    for (bug, sequence, expected) in [
        ("stale column heights after a clear", "I0,I6,T4,J8,T6,I0,T3", "2\n"),
        ("second full row skipped", "Q0,Q2,Q4,Q6,Q8", "0\n"),
        ("row cleared before all cells are placed", "I0,I4,Q8", "1\n"),
        ("shapes flipped vertically", "S3,I0", "2\n"),
        ("L and J horizontal", "J0", "3\n"),
        ("piece passes through an overhang", "T4,J6", "5\n"),
        ("bounding boxes collide", "L6,T4", "4\n"),
        ("cells fall into gaps after a clear", "S5,I2,S0,Z7", "2\n"),
        ("rows cleared only at the end", "Q2,Q4,J8,Q0,T6,T5", "1\n"),
        ("grid not reset between lines", "Q0\nQ0", "2\n2\n"),
        ("grid limited to 100 rows", &["Q0"; 51].join(","), "102\n"),
    ] {
        assert_eq!(evaluate_valid_input(sequence), expected, "{bug}");
    }
}

#[test]
fn generated_lines_match_model() {
    assert_matches_model(&generate_lines(1, Style::Clearing, 3000, 80));
    assert_matches_model(&generate_lines(2, Style::Random, 500, 30));
    // Some of these lines exceed a lane's grid capacity, and some are still being evaluated when
    // the other lanes finish.
    assert_matches_model(&generate_lines(3, Style::Random, 60, 1500));
}

#[test]
fn generator_covers_every_line_clear_case() {
    let mut event_counts = BTreeMap::new();
    for line in generate_lines(1, Style::Clearing, 1000, 60) {
        for (event, count) in Grid::from_sequence(&line).event_counts {
            *event_counts.entry(event).or_insert(0) += count;
        }
    }
    // One event per piece kind (7), per cleared row count (2) and per special case (4).
    assert_eq!(event_counts.len(), 7 + 2 + 4, "{event_counts:#?}");
    assert!(event_counts.values().all(|&count| count >= 20), "{event_counts:#?}");
    assert!(event_counts["a clear of 1"] > 3000, "{event_counts:#?}");
}

#[test]
fn drop_result_predicts_push() {
    let mut stack = Stack::default();
    for entry in Generator::new(1, Style::Clearing).sequence(3000).unwrap().0 {
        let drop_result = stack.simulate_drop(entry);
        stack.push(entry).unwrap();
        assert_eq!(stack.height(), drop_result.height);
        let remaining_cell_counts = drop_result
            .rows
            .clone()
            .map(|y| (drop_result.remaining_row_mask(y) & stack.row(y)).count_ones());
        let cleared_cell_counts =
            drop_result.cleared_rows.clone().map(|y| drop_result.row_mask(y).count_ones());
        assert_eq!(remaining_cell_counts.chain(cleared_cell_counts).sum::<u32>(), 4);
    }
}

/// Sequence segments that build a tall stack with a well, and clear rows at its bottom, top and
/// middle.
const TALL_STACK_SEGMENTS: [&str; 6] = [
    "I0,I4,I0,I4",
    "I0,I4,I0,I4,I0,I4",
    "Q8",
    "I6,I0,Q4,I6,I0",
    "I0,I4,I0,I4,I6,I0,Q4,I6,I0,Q8",
    "I0,I4,I0,I4,Q8",
];

fn tall_stack_segment_strategy() -> impl Strategy<Value = String> {
    let repetition_strategy = (prop::sample::select(&TALL_STACK_SEGMENTS[..]), 1..700_usize);
    prop_oneof![
        6 => repetition_strategy.prop_map(|(segment, repeat_count)| vec![segment; repeat_count].join(",")),
        1 => Just("I6".to_owned()),
        1 => any::<u64>().prop_map(|seed| generate_lines(seed, Style::Clearing, 1, 50).remove(0)),
    ]
}

proptest! {
    #![proptest_config(create_seeded_config(24))]

    #[test]
    fn tall_stacks_match_model(segments in prop::collection::vec(tall_stack_segment_strategy(), 4..12)) {
        assert_matches_model(&["Q0".into(), segments.join(","), "T3".into()]);
    }
}

proptest! {
    #![proptest_config(create_seeded_config(500))]

    #[test]
    fn result_is_independent_of_read_size(
        text in "(Q0|i4|T7|,|,| |\n|\r|\r\n|#|\u{a0}|\"|X|7|é){0,60}",
        max_read_size in 1..5_usize,
    ) {
        let reader = ShortReader { remaining: text.as_bytes(), max_read_size };
        prop_assert_eq!(evaluate_input(reader, 1), evaluate_input(text.as_bytes(), 1));
    }
}

/// Short reads are below the minimum length for the lexer's fast path, so `ShortReader` forces the
/// slow path.
#[test]
fn lexer_fast_path_matches_slow_path_for_any_byte() {
    let valid_input = "Q0,i4, T7\r\nz3;S1\t\"o8\"\n\nL8,j0\rI6,".repeat(5).into_bytes();
    for byte_index in 50..135 {
        for byte in 0..=u8::MAX {
            let mut text = valid_input.clone();
            text[byte_index] = byte;
            let reader = ShortReader { remaining: &text, max_read_size: 40 };
            assert_eq!(
                evaluate_input(reader, 1),
                evaluate_input(text.as_slice(), 1),
                "{}",
                text.escape_ascii()
            );
        }
    }
}

#[test]
fn tall_stack_keeps_rows_after_many_line_clears() {
    assert_matches_model(&[format!(
        "{},{}",
        ["I0,I4"; 3000].join(","),
        ["I0,I4,I0,I4,Q8"; 6000].join(",")
    )]);
}

#[test]
fn encodings_and_delimiters_do_not_change_heights() {
    let valid_input = "I0,I4,Q8\nT1,Z3,I4\nQ0\n";
    let encode_utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{valid_input}").encode_utf16().flat_map(to_bytes).collect()
    };
    let texts = [
        valid_input.replace('\n', "\r\n"),
        valid_input.replace('\n', "\r"),
        format!("\u{feff}{valid_input}"),
        valid_input.to_lowercase(),
        valid_input.replace('Q', "O"),
        valid_input.replace(',', " ,\u{a0}").replace('\n', " \n\t"),
        valid_input.replace(',', ";"),
        valid_input.replace(',', "\t"),
        valid_input.replace(',', ",,").replace('\n', ",,\n,,,\n\n"),
        "\"I0,I4,Q8\"\n\"T1\",\"Z3\",\"I4\"\n\"Q0\"".into(),
        "#L4,Q0\n# three\nI0,I4,Q8 # one, X9\n#\nT1,Z3,I4\n\u{feff}Q0#".into(),
    ];
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([encode_utf16(u16::to_le_bytes), encode_utf16(u16::to_be_bytes)])
    {
        assert_eq!(
            evaluate_valid_input(&bytes),
            "1\n4\n2\n",
            "{:?}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn parallel_evaluation_preserves_order_and_line_numbers() {
    let block = "Q0\r\nI0,I4,Q8\r\n\r\nT1,Z3,I4\r\n".repeat(50_000);
    let long_line = ["Q0, Q2,Q4,Q6,Q8"; 200_000].join(",");
    let input = format!(
        "{block}{block}Q0,\u{a0}X1\n{long_line},L0\n{block}{long_line},I7,Q0\n# {long_line}\nJ0"
    );
    let block = "2\n1\n4\n".repeat(50_000);
    let error_locations = vec![(400_001, 5), (600_003, long_line.len() as u64 + 2)];
    let expected = (format!("{block}{block}error\n3\n{block}error\n3\n"), error_locations);
    for job_count in [1, 2, 7] {
        assert!(evaluate_input(input.as_bytes(), job_count) == expected, "{job_count} jobs");
    }
}

#[test]
fn parallel_evaluation_stops_at_first_invalid_entry() {
    // The padding shifts a CRLF onto a read boundary.
    for padding in 0..4 {
        let valid_lines = "Q0\r\n".repeat(300_000);
        let input = format!("{:padding$}{valid_lines}Q0,X1\r\n{valid_lines}X2", "");
        let mut output = Vec::new();
        let evaluator = Evaluator::new().jobs(NonZeroUsize::new(3).unwrap());
        let error = evaluator.run(input.as_bytes(), &mut output).unwrap_err();
        assert!(error.to_string().starts_with("300001:4: `X1`"), "{error}");
        assert!(output == "2\n".repeat(300_000).as_bytes());
    }
}

#[test]
fn every_invalid_line_is_reported() {
    let (output, error_locations) = evaluate_input("X\nQ0\n".repeat(300_000).as_bytes(), 2);
    assert!(output == "error\n2\n".repeat(300_000));
    assert!(error_locations.into_iter().eq((0..300_000).map(|i| (2 * i + 1, 1))));
}

#[test]
fn stack_parses_from_exactly_one_sequence() {
    assert_matches!("".parse::<Stack>(), Err(Error::SequenceCount(0)));
    assert_matches!("Q0\nQ0".parse::<Stack>(), Err(Error::SequenceCount(2)));
    assert_matches!("Q0,Q0".parse::<Entry>(), Err(Error::EntryCount(2)));
    assert_eq!(" o0; t3\n".parse::<Sequence>().unwrap().to_string(), "Q0,T3");
}
