//! Renders placements as numbered thumbnails.

use std::ops::Range;

use tetris::frontend::CellStyle;
use tetris::text::format_range;
use tetris::view::TextBuffer;
use tetris::{Piece, Position, Spot};

/// The number of board columns in a thumbnail, including walls.
const THUMBNAIL_WIDTH: i8 = 8;
/// The distance in columns between the left edges of adjacent thumbnails.
const THUMBNAIL_STRIDE: usize = THUMBNAIL_WIDTH as usize + 2;

/// Renders a thumbnail of each of `spots`, numbered from `first_number` and wrapped at `max_width`
/// columns. `@` marks the piece and `=` a row that it clears.
pub fn render_thumbnails(
    position: &Position,
    spots: &[Spot],
    first_number: usize,
    max_width: usize,
) -> TextBuffer {
    let mut buffer = TextBuffer::default();
    let mut number = first_number;
    for band in spots.chunks((max_width / THUMBNAIL_STRIDE).max(1)) {
        let top = buffer.height();
        let max_piece_height =
            band.iter().map(|spot| spot.piece.rows().len() as i8).max().unwrap_or(0);
        for (x, Spot { piece, .. }) in (0..).step_by(THUMBNAIL_STRIDE).zip(band) {
            let label = format!("{number}:");
            buffer.write(x, top, &label, CellStyle::Strong);
            buffer.write(x + label.len(), top, &format_range(piece.columns()), CellStyle::Faint);
            buffer.overlay(x, top + 1, &render_thumbnail(position, *piece, max_piece_height));
            number += 1;
        }
    }
    buffer
}

/// Renders `row_count` rows from the bottom of `piece` upwards and one row below them, in a region
/// of `THUMBNAIL_WIDTH` columns around `piece`.
fn render_thumbnail(position: &Position, piece: Piece, row_count: i8) -> TextBuffer {
    let centered_left = piece.left() - (THUMBNAIL_WIDTH - piece.columns().len() as i8) / 2;
    let left = centered_left.clamp(-1, position.board().width() + 1 - THUMBNAIL_WIDTH);
    render_board_region(
        position,
        piece,
        left..left + THUMBNAIL_WIDTH,
        piece.bottom() - 1..piece.bottom() + row_count,
    )
}

/// Renders `columns` and `rows` of the board with `piece` overlaid, one character per cell.
fn render_board_region(
    position: &Position,
    piece: Piece,
    columns: Range<i8>,
    rows: Range<i8>,
) -> TextBuffer {
    let mut buffer = TextBuffer::default();
    for (line_index, y) in rows.rev().enumerate() {
        for (offset, x) in columns.clone().enumerate() {
            let (glyph, style) = render_cell(position, piece, x, y);
            buffer.write(offset, line_index, glyph, style);
        }
    }
    buffer
}

fn render_cell(position: &Position, piece: Piece, x: i8, y: i8) -> (&'static str, CellStyle) {
    let board = position.board();
    let is_wall = !(0..board.width()).contains(&x);
    let is_covered = |x| piece.cells().contains(&(x, y));
    if y < 0 {
        (if is_wall { "+" } else { "-" }, CellStyle::Plain)
    } else if is_wall {
        ("|", CellStyle::Plain)
    } else if is_covered(x) {
        ("@", CellStyle::Aim)
    } else if (0..board.width()).all(|x| board.is_filled(x, y) || is_covered(x)) {
        ("=", CellStyle::Clearing)
    } else if board.is_filled(x, y) {
        ("#", position.kind_at(x, y).map_or(CellStyle::Garbage, CellStyle::Piece))
    } else {
        (".", CellStyle::Faint)
    }
}
