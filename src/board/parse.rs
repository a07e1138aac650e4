//! Builds a validated board from a text diagram, and formats a board as one.

use std::fmt;
use std::str::FromStr;

use super::diagram::{self, Cell};
use super::{Board, CellKinds, ColumnMask, MAX_WIDTH, TOTAL_ROWS, VISIBLE_ROWS};
use crate::piece::{Kind, Piece};
use crate::text::QuotedText;

/// The error returned when a board diagram is invalid.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ParseBoardError {
    line: usize,
    cause: ParseBoardErrorKind,
}

impl ParseBoardError {
    /// Returns the 1-based number of the invalid line.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Returns the error description, without the line number.
    pub fn cause(&self) -> impl fmt::Display {
        &self.cause
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(super) enum ParseBoardErrorKind {
    #[error("{} is not a cell: draw a filled one as `#` or `X`, and an empty one as `.` or `_`", QuotedText(.0))]
    InvalidCell(String),
    #[error("this row has {cell_count} cells, but the board is {width} wide")]
    WidthMismatch { cell_count: usize, width: i8 },
    #[error("this row is full, so it would have cleared: leave a gap in it")]
    FullRow,
    #[error("the board has only {0} rows")]
    TooManyRows(usize),
    #[error("the `[]` cells do not form one piece of these rules")]
    InvalidActivePiece,
    #[error("this is a fumen string, which cannot be read: give the field as rows of `X` and `_`")]
    UnsupportedFumen,
}

/// A board and the cell kinds specified in its diagram.
#[derive(Debug, Clone, Copy)]
pub struct ParsedBoard {
    pub board: Board,
    pub cell_kinds: CellKinds,
}

impl ParsedBoard {
    /// Parses `board_text` as the bottom rows of a board with `width` columns. Also returns the
    /// active piece, if the diagram contains all four of its cells. Its kind must be in `kinds`.
    pub fn parse(
        board_text: &str,
        width: i8,
        kinds: &[Kind],
    ) -> Result<(Self, Option<Piece>), ParseBoardError> {
        let rows = parse_valid_rows(board_text, width, VISIBLE_ROWS as usize)?;
        let mut active_cells = diagram::find_active_cells_above_walls(board_text, rows.len() as i8);
        for (y, (_, row)) in (0..).zip(rows.iter().rev()) {
            active_cells.extend(
                (0..).zip(row).filter(|&(_, &cell)| cell == Cell::Active).map(|(x, _)| (x, y)),
            );
        }
        let parsed_board = Self::from_rows(&rows, width);
        // Fewer than 4 `active_cells` are a piece that is clipped or overlapped by a highlight.
        if active_cells.len() < 4 {
            return Ok((parsed_board, None));
        }
        let piece = Piece::from_cells(&active_cells)
            .filter(|&piece| kinds.contains(&piece.kind()) && parsed_board.board.can_place(piece));
        let line =
            rows.iter().find(|(_, row)| row.contains(&Cell::Active)).map_or(1, |&(line, _)| line);
        let error = ParseBoardError { line, cause: ParseBoardErrorKind::InvalidActivePiece };
        Ok((parsed_board, Some(piece.ok_or(error)?)))
    }

    fn from_rows(rows: &[(usize, Vec<Cell>)], width: i8) -> Self {
        let mut board = Board::empty(width);
        let mut cell_kinds = CellKinds::default();
        for (y, (_, row)) in (0..).zip(rows.iter().rev()) {
            for (x, &cell) in (0..).zip(row) {
                let Cell::Filled(kind) = cell else { continue };
                board.rows[y as usize] |= ColumnMask::from_column(x);
                if let Some(kind) = kind {
                    cell_kinds.set(x, y, kind);
                }
            }
        }
        board.update_height();
        Self { board, cell_kinds }
    }

    /// Formats the rows from the top down, using the piece letter for each cell of known kind.
    pub fn format_rows(&self) -> impl Iterator<Item = String> {
        (0..self.board.height()).rev().map(|y| self.format_row(y))
    }

    fn format_row(&self, y: i8) -> String {
        let to_glyph = |x| match self.cell_kinds.get(x, y) {
            Some(kind) => kind.letter(),
            None if self.board.is_filled(x, y) => '#',
            None => '.',
        };
        (0..self.board.width).map(to_glyph).collect()
    }
}

/// Returns the 1-based line number and the cells of each row of `board_text`, top row first.
fn parse_valid_rows(
    board_text: &str,
    width: i8,
    max_row_count: usize,
) -> Result<Vec<(usize, Vec<Cell>)>, ParseBoardError> {
    let mut rows = Vec::new();
    for (line, cells) in diagram::parse_rows(board_text, width) {
        let row = cells.and_then(|cells| validate_row(cells, width));
        rows.push((line, row.map_err(|cause| ParseBoardError { line, cause })?));
        if rows.len() > max_row_count {
            return Err(ParseBoardError {
                line,
                cause: ParseBoardErrorKind::TooManyRows(max_row_count),
            });
        }
    }
    Ok(rows)
}

fn validate_row(cells: Vec<Cell>, width: i8) -> Result<Vec<Cell>, ParseBoardErrorKind> {
    if cells.len() != width as usize {
        return Err(ParseBoardErrorKind::WidthMismatch { cell_count: cells.len(), width });
    }
    let is_full = cells.iter().all(|cell| matches!(cell, Cell::Filled(_)));
    if is_full { Err(ParseBoardErrorKind::FullRow) } else { Ok(cells) }
}

/// Infers the board width, 10 or 20, from the first row.
impl FromStr for Board {
    type Err = ParseBoardError;

    fn from_str(board_text: &str) -> Result<Self, ParseBoardError> {
        const NARROW_WIDTH: usize = MAX_WIDTH / 2;
        let first_row = diagram::parse_rows(board_text, NARROW_WIDTH as i8)
            .next()
            .and_then(|(_, cells)| cells.ok());
        let is_narrow =
            first_row.is_some_and(|cells| cells.len() < NARROW_WIDTH.midpoint(MAX_WIDTH));
        let width = if is_narrow { NARROW_WIDTH } else { MAX_WIDTH } as i8;
        // Under the modern rules, the stack can extend into the hidden rows.
        let rows = parse_valid_rows(board_text, width, TOTAL_ROWS)?;
        Ok(ParsedBoard::from_rows(&rows, width).board)
    }
}

/// Formats an empty board as one empty row, to preserve its width.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parsed_board = ParsedBoard { board: *self, cell_kinds: CellKinds::default() };
        (0..self.height().max(1))
            .rev()
            .try_for_each(|y| writeln!(f, "{}", parsed_board.format_row(y)))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.to_string().lines()).finish()
    }
}
