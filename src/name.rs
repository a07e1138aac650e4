//! Case-insensitive parsing of single-word values from their `Display` output.

use std::fmt::Display;

use crate::text::{QuotedText, join_items};

/// The error returned when a string matches none of the expected names.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{} is not one of {expected}", QuotedText(text))]
pub struct ParseNameError {
    text: String,
    expected: String,
}

impl ParseNameError {
    pub(crate) fn new(text: &str, expected: &str) -> Self {
        Self { text: text.into(), expected: expected.into() }
    }
}

/// Returns the element of `values` whose `Display` output equals `text`, ignoring ASCII case.
pub fn parse_name<T: Display + Copy>(values: &[T], text: &str) -> Result<T, ParseNameError> {
    let matched_value = values.iter().find(|value| value.to_string().eq_ignore_ascii_case(text));
    matched_value
        .copied()
        .ok_or_else(|| ParseNameError::new(text, &join_items(values, ", ").to_lowercase()))
}
