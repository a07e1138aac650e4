//! The test sequences, ordered from easy to hard.

use std::ops::Range;

use tetris::batch::{Entry, Error, Generator, Overflow, Sequence, Stack, Style};
use tetris::{Kind, text};

/// The style, sequence count and maximum length of each group. A naive Python evaluator takes about
/// a second for all of them.
const SEQUENCE_GROUPS: [(Style, usize, usize); 4] = [
    (Style::Random, 250, 5),
    (Style::Clearing, 800, 14),
    (Style::Clearing, 100, 60),
    (Style::Clearing, 4, 300),
];
/// The height of the tallest stack, above the common fixed grid heights of 100 and 1,000.
const TALL_STACK_HEIGHT: usize = 1100;

#[derive(Debug)]
pub struct TestSuite {
    pub source: SuiteSource,
    pub max_height: usize,
    /// The test sequences. Never empty.
    pub sequences: Vec<Sequence>,
    /// The range of `sequences` for each graded run.
    pub stages: Vec<Range<usize>>,
}

#[derive(Debug)]
pub enum SuiteSource {
    Seed(u64),
    /// The 1-based line number of each sequence in the `--input` file.
    File(Vec<usize>),
}

impl TestSuite {
    pub fn new(seed: u64, max_height: usize) -> Result<Self, Overflow> {
        let o_piece = Entry::new(Kind::O, 0).expect("O fits in column 0");
        let smoke_sequences = vec![Sequence(vec![o_piece])];

        let mut main_sequences: Vec<_> = Entry::all().map(|entry| Sequence(vec![entry])).collect();
        for (group_index, (style, sequence_count, max_length)) in (0..).zip(SEQUENCE_GROUPS) {
            let mut generator = Generator::new(
                seed.wrapping_mul(SEQUENCE_GROUPS.len() as u64).wrapping_add(group_index),
                style,
            );
            for _ in 0..sequence_count {
                let length = generator.generate_length(max_length);
                main_sequences.push(generator.sequence(length)?);
            }
        }
        main_sequences.sort_by_key(|sequence| sequence.0.len());

        // A tall stack, then one with clears far below its top and at its top.
        let tall_stack = Sequence(vec![o_piece; TALL_STACK_HEIGHT / 2]);
        let mut tall_stack_with_clears = Sequence(vec![o_piece; TALL_STACK_HEIGHT / 16]);
        tall_stack_with_clears.0.extend(Generator::new(seed, Style::Clearing).sequence(100)?.0);
        let tall_sequences = vec![tall_stack, tall_stack_with_clears];

        // Tall stacks run in a separate stage, so that a height limit in the evaluator masks no
        // other bug.
        let tall_start_index = smoke_sequences.len() + main_sequences.len();
        let stages =
            vec![0..tall_start_index, tall_start_index..tall_start_index + tall_sequences.len()];
        let mut sequences = [smoke_sequences, main_sequences, tall_sequences].concat();
        for sequence in &mut sequences {
            let entry_count = count_entries_within_height(sequence, max_height)?;
            sequence.0.truncate(entry_count);
        }
        Ok(Self { source: SuiteSource::Seed(seed), max_height, sequences, stages })
    }

    /// Parses an `--input` file. An error starts with the line and column, as in `3:1: ...`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut sequences = Vec::new();
        let mut line_numbers = Vec::new();
        for (line_number, line) in (1..).zip(text::split_lines(text)) {
            match line.parse() {
                Ok(sequence) => sequences.push(sequence),
                Err(Error::Entry(error)) => {
                    return Err(format!("{line_number}:{}: {error}", error.column));
                }
                Err(_) => continue,
            }
            line_numbers.push(line_number);
        }
        if sequences.is_empty() {
            return Err("1: there is no sequence, such as `I0,I4,Q8`".into());
        }
        let full_range = 0..sequences.len();
        let stages = vec![full_range];
        Ok(Self {
            source: SuiteSource::File(line_numbers),
            max_height: usize::MAX,
            sequences,
            stages,
        })
    }
}

/// Returns the number of entries in `sequence` before the first that extends above `max_height`.
pub fn count_entries_within_height(
    sequence: &Sequence,
    max_height: usize,
) -> Result<usize, Overflow> {
    let mut stack = Stack::default();
    for (index, &entry) in sequence.0.iter().enumerate() {
        if stack.simulate_drop(entry).rows.end > max_height {
            return Ok(index);
        }
        stack.push(entry)?;
    }
    Ok(sequence.0.len())
}
