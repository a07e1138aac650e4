//! Formats values for messages, and escapes user text that a message echoes.

use std::fmt::{self, Write as _};
use std::ops::RangeInclusive;
use std::time::Duration;

/// Displays a string with its control and non-printable characters escaped.
#[derive(Debug, Clone, Copy)]
pub struct EscapedText<'a>(pub &'a str);

impl fmt::Display for EscapedText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '"' | '\'' | '\\' => f.write_char(c),
            _ => c.escape_debug().fmt(f),
        })
    }
}

/// Displays a string escaped, in backticks and truncated to fit a one-line message.
#[derive(Debug, Clone, Copy)]
pub struct QuotedText<'a>(pub &'a str);

impl fmt::Display for QuotedText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_LENGTH: usize = 16;
        let mut prefix = String::new();
        for c in self.0.chars() {
            if prefix.len() >= MAX_LENGTH {
                return write!(f, "`{prefix}...`");
            }
            write!(prefix, "{}", EscapedText(c.encode_utf8(&mut [0; 4])))?;
        }
        write!(f, "`{prefix}`")
    }
}

/// Formats `count` followed by `noun`, pluralized unless `count` is 1: `1 row`, `2 rows`.
pub fn format_count<N: fmt::Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    let suffix = if count == N::from(1) { "" } else { "s" };
    format!("{count} {noun}{suffix}")
}

/// Joins the string representations of `items` with `separator`.
pub fn join_items(items: impl IntoIterator<Item: ToString>, separator: &str) -> String {
    let texts: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    texts.join(separator)
}

/// Formats `duration` as minutes and seconds: `1:07`.
pub fn format_duration(duration: Duration) -> String {
    format!("{}:{:02}", duration.as_secs() / 60, duration.as_secs() % 60)
}

/// Formats `range` as `4` or `4-6`.
pub fn format_range(range: RangeInclusive<i8>) -> String {
    let (first, last) = range.into_inner();
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

/// Formats `range` as `column 4` or `columns 4-6`.
pub fn format_columns(range: RangeInclusive<i8>) -> String {
    let noun = if range.start() == range.end() { "column" } else { "columns" };
    format!("{noun} {}", format_range(range))
}
