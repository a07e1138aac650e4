//! Precomputed piece geometry for each entry, laid out for the evaluator's inner loop.

use crate::batch::entry::{Entry, Token, get_shape};
use crate::piece::Kind;

/// The width of the widest piece, in columns.
pub const MAX_PIECE_WIDTH: usize = 4;
/// The height of the tallest piece, in rows.
pub const MAX_PIECE_HEIGHT: usize = 3;

/// The row bitmasks and per-column offsets of one entry.
///
/// ```text
/// S2          . . . # #      rows[1]
///             . . # # .      rows[0]
/// bottom_offsets  0 0 1
/// top_offsets     1 2 2
/// ```
///
/// Every piece is padded to [`MAX_PIECE_WIDTH`] columns, so that every drop runs the same code.
#[derive(Debug, Clone, Copy)]
#[repr(C, align(64))]
pub struct PieceMask {
    /// `bottom_offsets` and `top_offsets` are indexed like `columns`. A padding column has the
    /// bottom offset `i32::MAX`, so it never determines the drop row.
    pub bottom_offsets: [i32; MAX_PIECE_WIDTH],
    pub top_offsets: [i32; MAX_PIECE_WIDTH],
    /// The bitmask of each row from the bottom up, padded with an empty row to 64 bits.
    pub rows: [u16; MAX_PIECE_HEIGHT + 1],
    /// The grid column of each offset. Padding repeats the leftmost column.
    pub columns: [u8; MAX_PIECE_WIDTH],
}

impl PieceMask {
    const EMPTY: Self = Self {
        bottom_offsets: [i32::MAX; MAX_PIECE_WIDTH],
        top_offsets: [0; MAX_PIECE_WIDTH],
        rows: [0; MAX_PIECE_HEIGHT + 1],
        columns: [0; MAX_PIECE_WIDTH],
    };

    #[inline]
    pub fn from_token(token: Token) -> &'static Self {
        &PIECE_MASKS[usize::from(token.0)]
    }

    const fn new(entry: Entry) -> Self {
        let shape = get_shape(entry.kind());
        let left_column = entry.column();
        let mut mask = Self { columns: [left_column as u8; MAX_PIECE_WIDTH], ..Self::EMPTY };

        let mut i = 0;
        while i < shape.cells.len() {
            let x = shape.cells[i].0 as usize;
            let y = shape.cells[i].1 as i32;
            mask.columns[x] = (left_column + x) as u8;
            mask.rows[y as usize] |= 1 << (left_column + x);
            if y < mask.bottom_offsets[x] {
                mask.bottom_offsets[x] = y;
            }
            if y + 1 > mask.top_offsets[x] {
                mask.top_offsets[x] = y + 1;
            }
            i += 1;
        }
        mask
    }
}

/// The mask for every byte value, so that a token lookup needs no bounds check.
pub static PIECE_MASKS: [PieceMask; 256] = {
    let mut table = [PieceMask::EMPTY; 256];
    let mut kind_index = 0;
    while kind_index < Kind::ALL.len() {
        let mut column = 0;
        while let Some(entry) = Entry::new(Kind::ALL[kind_index], column) {
            table[entry.to_token().0 as usize] = PieceMask::new(entry);
            column += 1;
        }
        kind_index += 1;
    }
    table
};
