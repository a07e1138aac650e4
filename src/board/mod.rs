//! The locked cells of a game, stored as one column mask per row.

mod cell_kinds;
mod diagram;
mod masks;
mod parse;

pub(crate) use cell_kinds::CellKinds;
pub(crate) use masks::{ColumnMask, RowMask, iter_set_bits};
pub use parse::ParseBoardError;
pub(crate) use parse::ParsedBoard;

use crate::piece::Piece;

/// The number of visible rows.
pub(crate) const VISIBLE_ROWS: i8 = 20;
/// The number of visible and hidden rows. No wall kick can move a piece this high.
pub(crate) const TOTAL_ROWS: usize = 32;
/// The column count of the widest board.
pub(crate) const MAX_WIDTH: usize = 20;

/// The obstacle that a piece collides with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the error messages document the variants")]
pub enum Collision {
    #[error("the left wall")]
    LeftWall,
    #[error("the right wall")]
    RightWall,
    #[error("the floor")]
    Floor,
    #[error("the ceiling")]
    Ceiling,
    #[error("the stack")]
    Stack,
}

/// The stack of locked cells. Displays as a diagram of `#` and `.`, top row first, and parses from
/// any format that [`Setup::board`](crate::Setup::board) accepts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    /// The rows, from the bottom up. No row is full, and rows at index `height` and above are
    /// empty.
    rows: [ColumnMask; TOTAL_ROWS],
    width: i8,
    height: u8,
}

impl Board {
    /// The number of rows between the walls.
    pub const VISIBLE_ROWS: i8 = VISIBLE_ROWS;

    pub(crate) const fn empty(width: i8) -> Self {
        Self { rows: [ColumnMask::EMPTY; TOTAL_ROWS], width, height: 0 }
    }

    /// Creates a board of `width` columns from `rows`, ordered from the bottom up.
    pub(crate) fn from_rows(rows: &[ColumnMask], width: i8) -> Self {
        let mut board = Self::empty(width);
        board.rows[..rows.len()].copy_from_slice(rows);
        board.update_height();
        board
    }

    /// Returns the number of columns.
    pub const fn width(&self) -> i8 {
        self.width
    }

    /// Returns the number of rows from the floor to the highest locked cell.
    pub const fn height(&self) -> i8 {
        self.height as i8
    }

    /// Returns `true` if the cell at `column` and `row` is filled, in a wall or below the floor.
    pub fn is_filled(&self, column: i8, row: i8) -> bool {
        let in_wall = !(0..self.width).contains(&column);
        in_wall || self.row(row).contains(column)
    }

    /// Returns the number of rows from the floor to the highest filled cell in `column`.
    pub fn column_height(&self, column: i8) -> i8 {
        let top = (0..self.height()).rfind(|&y| self.is_filled(column, y));
        top.map_or(0, |y| y + 1)
    }

    /// Returns the number of empty cells that have a filled cell above them in the same column.
    pub fn hole_count(&self) -> u32 {
        self.iter_hole_masks().map(ColumnMask::len).sum()
    }

    /// Returns the hole mask of each row, from the top down.
    pub(crate) fn iter_hole_masks(&self) -> impl Iterator<Item = ColumnMask> {
        self.rows().iter().rev().scan(ColumnMask::EMPTY, |covered, &row| {
            *covered |= row;
            Some(*covered - row)
        })
    }

    /// Returns `piece` moved straight down as far as possible without a collision.
    pub fn find_drop_position(&self, mut piece: Piece) -> Piece {
        while self.can_place(piece.shift_down()) {
            piece = piece.shift_down();
        }
        piece
    }

    /// Returns the rows below the stack height, from the bottom up.
    pub(crate) fn rows(&self) -> &[ColumnMask] {
        &self.rows[..self.height.into()]
    }

    /// Returns row `y`. Rows below the floor are full, and rows above the stack are empty.
    #[inline]
    pub(crate) fn row(&self, y: i8) -> ColumnMask {
        match usize::try_from(y) {
            Ok(y) => self.rows.get(y).copied().unwrap_or(ColumnMask::EMPTY),
            Err(_) => self.full_row_mask(),
        }
    }

    pub(crate) const fn full_row_mask(&self) -> ColumnMask {
        ColumnMask::from_width(self.width)
    }

    #[inline]
    pub(crate) fn find_collision(&self, piece: Piece) -> Option<Collision> {
        if piece.left() < 0 {
            return Some(Collision::LeftWall);
        }
        if *piece.columns().end() >= self.width {
            return Some(Collision::RightWall);
        }
        if piece.bottom() < 0 {
            return Some(Collision::Floor);
        }
        let Some(rows) = self.rows[piece.bottom() as usize..].first_chunk::<4>() else {
            return Some(Collision::Ceiling);
        };
        let mut overlap = ColumnMask::EMPTY;
        for (&row, cells) in rows.iter().zip(compute_row_masks(piece)) {
            overlap |= row & cells;
        }
        if overlap.is_empty() { None } else { Some(Collision::Stack) }
    }

    /// Returns `true` if `piece` is entirely in the hidden rows. Locking such a piece ends the
    /// game.
    pub(crate) const fn is_above_visible_rows(piece: Piece) -> bool {
        piece.bottom() >= VISIBLE_ROWS
    }

    pub(crate) fn can_place(&self, piece: Piece) -> bool {
        self.find_collision(piece).is_none()
    }

    /// Returns the rows that would be full after placing `piece`.
    #[inline]
    pub(crate) fn find_completed_rows(&self, piece: Piece) -> RowMask {
        let mut completed_rows = RowMask::default();
        for (y, cells) in (piece.bottom()..).zip(compute_row_masks(piece)) {
            if self.row(y) | cells == self.full_row_mask() {
                completed_rows.insert(y as usize);
            }
        }
        completed_rows
    }

    /// Locks `piece`, which must not collide, then clears and returns the completed rows.
    #[inline(always)]
    pub(crate) fn place_piece(&mut self, piece: Piece) -> RowMask {
        debug_assert!(self.can_place(piece));
        let completed_rows = self.find_completed_rows(piece);
        for (y, cells) in (piece.bottom() as usize..).zip(compute_row_masks(piece)) {
            self.rows[y] |= cells;
        }
        let top = piece.bottom() + piece.shape().height;
        self.height = self.height.max(top as u8);
        if !completed_rows.is_empty() {
            completed_rows.remove_from(&mut self.rows);
            self.update_height();
        }
        completed_rows
    }

    /// Returns a copy of the board after `place_piece(piece)`. `piece` must not collide.
    #[inline(always)]
    pub(crate) fn with_piece(&self, piece: Piece) -> Self {
        let mut board = *self;
        board.place_piece(piece);
        board
    }

    /// Returns a copy of the board with the cells of `piece` emptied.
    pub(crate) fn without_piece(&self, piece: Piece) -> Self {
        let mut board = *self;
        for (y, cells) in (piece.bottom() as usize..).zip(compute_row_masks(piece)) {
            board.rows[y] = board.rows[y] - cells;
        }
        board.update_height();
        board
    }

    fn update_height(&mut self) {
        let top = self.rows.iter().rposition(|row| !row.is_empty());
        self.height = top.map_or(0, |y| y as u8 + 1);
    }
}

/// Returns the columns that `piece` occupies in each row, starting at its bottom row.
#[inline]
fn compute_row_masks(piece: Piece) -> [ColumnMask; 4] {
    piece.shape().rows.map(|row| ColumnMask(row.into()).shift_right(piece.left()))
}
