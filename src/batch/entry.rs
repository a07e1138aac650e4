//! Entries such as `T3`, and their one-byte token encoding.

use std::fmt;

use crate::piece::{Kind, Rotation, Shape};

/// The number of columns in the grid.
pub const WIDTH: usize = 10;
pub(crate) const FULL_ROW: u16 = (1 << WIDTH) - 1;

/// Returns the shape of `kind` in the fixed orientation used by sequences, where pieces never
/// rotate.
pub(crate) const fn get_shape(kind: Kind) -> &'static Shape {
    kind.shape(match kind {
        Kind::L => Rotation::Right,
        Kind::T => Rotation::Half,
        Kind::J => Rotation::Left,
        Kind::I | Kind::O | Kind::S | Kind::Z => Rotation::Spawn,
    })
}

/// The ASCII letter of each piece kind, indexed by [`Kind`].
const LETTERS: [u8; 7] = *b"IJLQSTZ";

/// A piece kind and a valid leftmost column, such as `T3`.
///
/// ```
/// use tetris::{Kind, batch::Entry};
///
/// assert_eq!(Entry::new(Kind::T, 3), "T3".parse().ok());
/// assert_eq!(Entry::new(Kind::I, 7), None);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Entry(
    /// The kind index multiplied by [`WIDTH`], plus the column.
    u8,
);

impl Entry {
    /// Creates an entry for `kind` with its leftmost cell in `column`. Returns `None` if the piece
    /// would extend past the right edge of the grid.
    pub const fn new(kind: Kind, column: usize) -> Option<Self> {
        if column > WIDTH - get_shape(kind).width as usize {
            return None;
        }
        Some(Self((kind as usize * WIDTH + column) as u8))
    }

    /// Returns an iterator over all valid combinations of piece kind and column.
    pub fn all() -> impl Iterator<Item = Self> {
        let list_entries = |kind| (0..WIDTH).map_while(move |column| Self::new(kind, column));
        Kind::ALL.into_iter().flat_map(list_entries)
    }

    /// Returns the piece kind. The letter `Q` denotes [`Kind::O`].
    pub const fn kind(self) -> Kind {
        Kind::ALL[self.0 as usize / WIDTH]
    }

    /// Returns the index of the leftmost column of the piece.
    pub const fn column(self) -> usize {
        self.0 as usize % WIDTH
    }

    /// Returns the piece letter and the column digit as ASCII bytes.
    pub const fn to_bytes(self) -> [u8; 2] {
        [LETTERS[self.kind() as usize], b'0' + self.column() as u8]
    }

    pub(crate) const fn to_token(self) -> Token {
        Token(self.0)
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [letter, digit] = self.to_bytes().map(char::from);
        write!(f, "{letter}{digit}")
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The one-byte encoding of an entry or a line end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Token(pub u8);

impl Token {
    /// Terminates a line that is a valid sequence or has no entries.
    pub const LINE_END: Self = Self(u8::MAX - 1);
    /// Terminates a line that contains an invalid entry.
    pub const INVALID_LINE: Self = Self(u8::MAX);

    #[inline]
    pub const fn is_line_end(self) -> bool {
        self.0 >= Self::LINE_END.0
    }

    /// Returns the number of entries in `tokens` before the first line end.
    pub fn count_entries(tokens: &[Self]) -> usize {
        // Skip through a long line 64 tokens at a time, with no per-token branch.
        let has_no_line_end = |chunk: &&[Self; 64]| {
            !chunk.iter().fold(false, |has_line_end, token| has_line_end | token.is_line_end())
        };
        let skipped_count = 64 * tokens.as_chunks().0.iter().take_while(has_no_line_end).count();
        skipped_count
            + tokens[skipped_count..].iter().take_while(|token| !token.is_line_end()).count()
    }

    pub const fn to_entry(self) -> Option<Entry> {
        if self.is_line_end() { None } else { Some(Entry(self.0)) }
    }
}
