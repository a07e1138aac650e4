//! The error type and helpers for parsing a saved game.

use std::str::FromStr;

use crate::text::QuotedText;

/// An error from parsing a saved game.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line number, starting at 1.
    pub line: usize,
    /// The description of the error.
    pub cause: String,
}

impl ParseError {
    pub(super) fn new(line: usize, cause: impl ToString) -> Self {
        Self { line, cause: cause.to_string() }
    }
}

pub(super) fn parse_value<T: FromStr>(type_name: &str, text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format_invalid_value(type_name, text))
}

pub(super) fn format_invalid_value(type_name: &str, text: &str) -> String {
    format!("{} is not a {type_name}", QuotedText(text))
}
