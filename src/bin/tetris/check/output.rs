//! Locates the heights in an evaluator's output.
//!
//! An [`OutputField`] is one fixed way to read the output. Numbers are graded only if
//! [`select_height_field`] finds enough evidence that a single field holds the heights.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use tetris::batch::Entry;
use tetris::text;

/// The minimum number of distinct expected heights that a field must match to be selected from an
/// output with other numbers. A constant field matches at most one height.
const MIN_MATCHED_HEIGHTS: usize = 5;
/// The minimum number of sequences for which a number inside other text is taken as the height
/// because it is the only number. In a shorter output it may be part of an error message.
const MIN_LABELLED_SEQUENCES: usize = 10;
/// `MAX_TEMPLATES` and the next two limits bound the memory used to parse arbitrary output.
const MAX_TEMPLATES: usize = 10_000;
const MAX_FIELDS_PER_LINE: usize = 16;
const MAX_EXCERPT_LINES: usize = 6;
/// Replaces each number in a template.
const NUMBER_PLACEHOLDER: char = '\0';

/// The number at `index` in the lines that match `template`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct OutputField {
    template: String,
    index: usize,
}

impl OutputField {
    /// Returns `true` if the field's lines contain nothing but the number.
    fn is_bare(&self) -> bool {
        self.template.chars().eq([NUMBER_PLACEHOLDER])
    }
}

/// How an output differs from one height per line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FormatError {
    /// This line contains a height and other text.
    ExtraText(String),
    /// The number of lines without a height, and the first of them.
    ExtraLines(usize, String),
}

#[derive(Debug)]
pub struct FieldValues {
    /// One value per sequence.
    pub values: Vec<i64>,
    /// `None` if the output contains only these values.
    pub format_error: Option<FormatError>,
}

/// The output of one run.
#[derive(Debug, Default)]
pub struct ParsedOutput {
    /// Each field that has exactly one integer per sequence.
    pub fields: BTreeMap<OutputField, FieldValues>,
    /// The count of numbers in the whole output.
    pub number_count: usize,
    /// The number of non-blank lines.
    pub line_count: usize,
    /// The first lines that are not blank.
    pub excerpt: Vec<String>,
}

impl ParsedOutput {
    pub fn new(output: &str, sequence_count: usize) -> Self {
        let lines = text::split_lines(output).map(str::trim).filter(|line| !line.is_empty());
        let mut parsed = Self {
            line_count: lines.clone().count(),
            excerpt: lines.clone().take(MAX_EXCERPT_LINES).map(String::from).collect(),
            ..Self::default()
        };
        let mut line_counts: HashMap<String, usize> = HashMap::new();
        for line in lines.clone() {
            let template = split_numbers(line, |_| parsed.number_count += 1);
            if line_counts.len() < MAX_TEMPLATES || line_counts.contains_key(&template) {
                *line_counts.entry(template).or_default() += 1;
            }
        }
        for line in lines.clone() {
            let mut numbers = Vec::new();
            let template = split_numbers(line, |number| {
                numbers.extend((numbers.len() < MAX_FIELDS_PER_LINE).then_some(number));
            });
            if line_counts.get(&template) != Some(&sequence_count) {
                continue;
            }
            for (index, number) in numbers.into_iter().enumerate() {
                let field = OutputField { template: template.clone(), index };
                let field_values = parsed.fields.entry(field).or_insert_with_key(|field| {
                    let format_error = if field.is_bare() {
                        let extra_line = lines.clone().find(|line| parse_integer(line).is_none());
                        let extra_count = parsed.line_count - sequence_count;
                        extra_line.map(|line| FormatError::ExtraLines(extra_count, line.into()))
                    } else {
                        Some(FormatError::ExtraText(line.into()))
                    };
                    FieldValues { values: Vec::new(), format_error }
                });
                field_values.values.extend(parse_integer(number));
            }
        }
        parsed.fields.retain(|_, field_values| field_values.values.len() == sequence_count);
        parsed
    }
}

/// Parses an integer, which may be written as `2.0`.
pub fn parse_integer(text: &str) -> Option<i64> {
    text.trim_suffix(".0").parse().ok()
}

/// Calls `on_number` for each number in `line`, and returns the line's template: its text with
/// `NUMBER_PLACEHOLDER` for each number, and without entries, plural suffixes, commas or
/// whitespace.
fn split_numbers<'a>(line: &'a str, mut on_number: impl FnMut(&'a str)) -> String {
    let mut template = String::new();
    let mut rest = line;
    while let Some(character) = rest.chars().next() {
        let number_length = measure_number(rest);
        let token_length = if number_length > 0 {
            on_number(&rest[..number_length]);
            template.push(NUMBER_PLACEHOLDER);
            number_length
        } else if character.is_alphabetic() {
            let word = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or(rest);
            // An echoed entry such as `Q8` is skipped, and `rows` matches `row`.
            if rest.get(..2).is_some_and(|entry| entry.parse::<Entry>().is_ok()) {
                2
            } else {
                template.push_str(word.trim_suffix('s'));
                word.len()
            }
        } else {
            template.extend(Some(character).filter(|&c| !c.is_whitespace() && c != ','));
            character.len_utf8()
        };
        rest = &rest[token_length..];
    }
    template
}

/// Returns the length of the decimal number that `text` starts with, or 0.
fn measure_number(text: &str) -> usize {
    let skip_digits = |text| str::trim_start_matches(text, |c: char| c.is_ascii_digit());
    let unsigned = text.trim_prefix('-');
    let after_integer = skip_digits(unsigned);
    if after_integer.len() == unsigned.len() {
        return 0;
    }
    let fraction = after_integer
        .strip_prefix('.')
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    text.len() - fraction.map_or(after_integer, skip_digits).len()
}

/// Returns the field that holds the heights, given the output and expected heights of each run.
///
/// That is the field that is the only number in the output, or else the only field that matches
/// most of the heights, including [`MIN_MATCHED_HEIGHTS`] distinct ones.
pub fn select_height_field(runs: &[(&ParsedOutput, &[usize])]) -> Option<OutputField> {
    #[derive(Default)]
    struct FieldMatchStats {
        values: Vec<i64>,
        sole_number_count: usize,
        match_count: usize,
        matched_heights: BTreeSet<usize>,
    }

    let mut evidence_by_field: BTreeMap<&OutputField, FieldMatchStats> = BTreeMap::new();
    for &(output, expected) in runs {
        for (field, FieldValues { values, .. }) in &output.fields {
            let evidence = evidence_by_field.entry(field).or_default();
            evidence.values.extend(values);
            if output.number_count == values.len() {
                evidence.sole_number_count += values.len();
            }
            for (&actual, &expected) in values.iter().zip(expected) {
                if actual == expected as i64 {
                    evidence.match_count += 1;
                    evidence.matched_heights.insert(expected);
                }
            }
        }
    }
    let sequence_count: usize = runs.iter().map(|(_, expected)| expected.len()).sum();
    let is_majority = |count: usize| 2 * count > sequence_count;
    let mut candidates = evidence_by_field.into_iter().filter(|(field, evidence)| {
        let is_sole_number = is_majority(evidence.sole_number_count)
            && (field.is_bare() || sequence_count >= MIN_LABELLED_SEQUENCES);
        let matches_heights = is_majority(evidence.match_count)
            && evidence.matched_heights.len() >= MIN_MATCHED_HEIGHTS;
        is_sole_number || matches_heights
    });
    let (field, evidence) = candidates.next()?;
    // One bare number per line is the specified format, so a bare field must have the same values
    // as `field`.
    let has_conflicting_bare_field = runs.iter().any(|(output, _)| {
        let bare_field = output.fields.iter().find(|(field, _)| field.is_bare());
        bare_field
            .zip(output.fields.get(field))
            .is_some_and(|((_, bare), selected)| bare.values != selected.values)
    });
    let is_unique = candidates.all(|(_, other)| other.values == evidence.values);
    (is_unique && !has_conflicting_bare_field).then(|| field.clone())
}
