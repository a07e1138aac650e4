//! The lexical grammar of a sequence: words and the delimiters between them.

use crate::batch::entry::Entry;
use crate::piece::Kind;

/// The single-byte separators.
pub const SEPARATORS: [u8; 5] = *b", \t;\"";

/// A delimiter between words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delimiter {
    /// A separator, with its length in bytes.
    Separator(usize),
    /// A single CR or LF byte.
    LineEnd,
    /// A comment, which extends to the end of the line.
    Comment,
}

/// Returns the delimiter at the start of `text`, if any.
pub fn parse_delimiter(text: &[u8]) -> Option<Delimiter> {
    match text {
        [byte, ..] if SEPARATORS.contains(byte) => Some(Delimiter::Separator(1)),
        [b'\n' | b'\r', ..] => Some(Delimiter::LineEnd),
        // No-break space (U+00A0).
        [0xC2, 0xA0, ..] => Some(Delimiter::Separator(2)),
        // Fixed-width and zero-width spaces (U+2000 to U+200B, and U+202F).
        [0xE2, 0x80, 0x80..=0x8B | 0xAF, ..] => Some(Delimiter::Separator(3)),
        // Byte order mark (U+FEFF), which occurs mid-stream in concatenated files.
        [0xEF, 0xBB, 0xBF, ..] => Some(Delimiter::Separator(3)),
        [b'#', rest @ ..] if is_comment_start(rest) => Some(Delimiter::Comment),
        _ => None,
    }
}

/// Returns `true` if a `#` followed by `rest` starts a comment. A spreadsheet error value such as
/// `#N/A` must not be treated as a comment.
fn is_comment_start(rest: &[u8]) -> bool {
    let is_blank = matches!(rest, [] | [b' ' | b'\t' | b'\n' | b'\r', ..] | [0xC2, 0xA0, ..]);
    let is_entry_like = matches!(rest, [letter, b'0'..=b'9', ..] if letter.is_ascii_alphabetic());
    is_blank || is_entry_like
}

/// Returns `true` if `text` is empty or starts with a delimiter.
pub fn is_word_boundary(text: &[u8]) -> bool {
    text.is_empty() || parse_delimiter(text).is_some()
}

/// Parses a piece letter and a column digit. Returns `None` if they are not a valid entry.
pub fn parse_entry([letter, digit]: [u8; 2]) -> Option<Entry> {
    let kind = Kind::from_letter(letter.into())?;
    let column = char::from(digit).to_digit(10)?;
    Entry::new(kind, column as usize)
}
