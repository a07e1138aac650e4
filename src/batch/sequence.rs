//! An in-memory sequence, and the `FromStr` implementations of the batch types.

use std::fmt;
use std::str::FromStr;

use super::entry::Entry;
use super::error::{Error, Overflow};
use super::parse::lexer::{ErrorPolicy, Lexer};
use super::stack::Stack;

/// Returns the final stack height of one `sequence`.
///
/// ```
/// assert_eq!(tetris::batch::height("I0,I4,Q8")?, 1);
/// # Ok::<(), tetris::batch::Error>(())
/// ```
///
/// # Errors
///
/// Returns an error if `sequence` has an invalid entry, is not exactly one line of entries, or
/// overflows the stack.
#[doc(alias = "evaluate")]
pub fn height(sequence: &str) -> Result<usize, Error> {
    Ok(sequence.parse::<Stack>()?.height())
}

/// A list of entries. `FromStr` accepts text such as `i0, i4, q8`, and `Display` writes the
/// canonical form, `I0,I4,Q8`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Sequence(pub Vec<Entry>);

impl Sequence {
    /// Drops the entries on an empty grid and returns the resulting stack.
    ///
    /// # Errors
    ///
    /// Returns [`Overflow`] if the stack height exceeds [`MAX_HEIGHT`](super::MAX_HEIGHT) or memory
    /// allocation fails.
    #[doc(alias = "to_stack")]
    pub fn stack(&self) -> Result<Stack, Overflow> {
        let mut stack = Stack::default();
        stack.extend(&self.0)?;
        Ok(stack)
    }
}

impl FromIterator<Entry> for Sequence {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, entry) in self.0.iter().enumerate() {
            if index > 0 {
                f.write_str(",")?;
            }
            entry.fmt(f)?;
        }
        Ok(())
    }
}

impl FromStr for Sequence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut lexer_output = Lexer::new(ErrorPolicy::Stop).tokenize(text.as_bytes());
        if let Some(parse_error) = lexer_output.parse_errors.pop() {
            return Err(Error::Entry(parse_error));
        }
        let lines = lexer_output.tokens.split(|token| token.is_line_end());
        match lines.filter(|line| !line.is_empty()).count() {
            1 => Ok(lexer_output.tokens.iter().filter_map(|token| token.to_entry()).collect()),
            sequence_count => Err(Error::SequenceCount(sequence_count)),
        }
    }
}

impl FromStr for Entry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.parse::<Sequence>()?.0[..] {
            [entry] => Ok(entry),
            ref entries => Err(Error::EntryCount(entries.len())),
        }
    }
}

impl FromStr for Stack {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.parse::<Sequence>()?.stack().map_err(|cause| Error::Overflow { line: 1, cause })
    }
}
