//! Errors from parsing and evaluating sequences, with location, cause and suggested fix.

use std::{fmt, io};

use super::MAX_HEIGHT;
use super::entry::{self, WIDTH};
use crate::piece::Kind;
use crate::text::QuotedText;

/// An error from parsing or evaluating sequences.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input contains a word that is not a valid entry.
    #[error("{}:{}: {}", .0.line, .0.column, .0)]
    Entry(ParseEntryError),
    /// A stack exceeded [`MAX_HEIGHT`] or the available memory.
    #[error("{line}: {cause}")]
    Overflow {
        /// The 1-based line number.
        line: u64,
        /// The limit that was exceeded.
        cause: Overflow,
    },
    /// Reading the input failed.
    #[error("cannot read the input")]
    Read(#[source] io::Error),
    /// Writing the output failed.
    #[error("cannot write the output")]
    Write(#[source] io::Error),
    /// Exactly one sequence was expected. Contains the number of sequences found.
    #[error("expected one sequence, such as `I0,I4,Q8`, but found {0}")]
    SequenceCount(usize),
    /// Exactly one entry was expected. Contains the number of entries found.
    #[error("expected one entry, such as `T3`, but found {0}")]
    EntryCount(usize),
}

/// The error returned when a stack exceeds the height limit or the available memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the `#[error]` messages document the variants")]
#[doc(alias = "OverflowError")]
pub enum Overflow {
    #[error("the stack is taller than the limit of {MAX_HEIGHT} rows")]
    Limit,
    #[error("there is not enough memory for a stack this tall: each row takes 2 bytes")]
    Memory,
}

/// The error for a word that is not a valid entry. `Display` writes the word, the cause and a
/// suggested fix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseEntryError {
    /// The 1-based line number.
    pub line: u64,
    /// The 1-based character position of the word in its line.
    pub column: u64,
    /// The invalid word, truncated if it is long.
    pub word: String,
}

impl fmt::Display for ParseEntryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", QuotedText(&self.word), diagnose_word(&self.word))
    }
}

/// Returns the reason that `word` is invalid, phrased to follow the quoted word in a message.
fn diagnose_word(word: &str) -> String {
    const INVALID_ENTRY_MESSAGE: &str = "is not an entry: write a piece and a column, as in `T3`";

    if word.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        return "is not text: save the file as UTF-8".into();
    }
    let mut chars = word.chars();
    let letter = chars.next().unwrap_or_default().to_ascii_uppercase();
    let rest = chars.as_str();
    if word == "#" {
        return "is not an entry: a comment starts with one `#` and a space".into();
    }
    if rest.len() > 1 && rest.chars().all(char::is_alphabetic) {
        return "is not an entry such as `T3`: put `# ` before a title".into();
    }
    let digits = rest.trim_prefix('-');
    let has_column = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let Some(kind) = Kind::from_letter(letter) else {
        if has_column && letter.is_alphabetic() {
            return "is not a piece: the pieces are Q, Z, S, T, I, L and J".into();
        }
        return INVALID_ENTRY_MESSAGE.into();
    };
    if rest.is_empty() {
        return format!("has no column: write it as `{letter}0`");
    }
    if has_column && rest.starts_with('0') {
        return "has a leading zero: a column is one digit".into();
    }
    if has_column {
        let width = entry::get_shape(kind).width as usize;
        return format!(
            "does not fit: {letter} is {width} wide, so its column is 0 to {}",
            WIDTH - width
        );
    }
    if rest.starts_with(|c: char| c.is_ascii_digit()) {
        return "is more than an entry: separate entries with commas".into();
    }
    INVALID_ENTRY_MESSAGE.into()
}
