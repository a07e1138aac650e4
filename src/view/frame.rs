//! Renders a position for the front ends: the playfield, its highlights and the side panel.

use std::fmt;
use std::time::Duration;

use super::panel::Panel;
use super::playfield::{
    ACTIVE_GLYPH, AIM_GLYPH, COVERED_GLYPH, GHOST_GLYPH, LOCKED_GLYPH, PlayfieldRenderer,
};
use super::{CellStyle, TextBuffer};
use crate::board::RowMask;
use crate::game::{LockResult, Position};
use crate::piece::Piece;

/// Renders the playfield of `position` with its walls and ruler, without the panel.
/// `position` may also be a [`Game`](crate::Game).
#[doc(alias = "render_board")]
pub fn board(position: impl AsRef<Position>) -> TextBuffer {
    Frame::new(position.as_ref()).draw_board()
}

/// Renders the playfield of `position` with the statistics and the queue beside it.
/// `position` may also be a [`Game`](crate::Game).
#[doc(alias = "render_frame")]
pub fn frame(position: impl AsRef<Position>) -> TextBuffer {
    Frame::new(position.as_ref()).draw()
}

/// Renders the playfield of `position` with `placement` as `<>` and the rows it would clear as
/// `==`.
#[doc(alias = "render_placement")]
pub fn marked(position: &Position, placement: Piece) -> TextBuffer {
    Frame::new(position).highlight_placement(placement).draw_board()
}

/// The visibility of the ghost, drawn as `::`: the active piece's drop position or, under the
/// BaseCase rules, the cells of all its [clean fits](Position::find_clean_fits).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variant names are self-explanatory")]
#[doc(alias = "GhostPiece")]
pub enum Ghost {
    Shown,
    Hidden,
}

impl Ghost {
    /// Returns the opposite visibility.
    pub fn toggle(self) -> Self {
        match self {
            Self::Shown => Self::Hidden,
            Self::Hidden => Self::Shown,
        }
    }
}

/// A builder that renders a position with more options than [`frame`].
///
/// ```
/// use tetris::view::{Frame, Ghost};
///
/// let game = tetris::Game::new(tetris::Rules::Modern, 1);
/// let buffer = Frame::new(game.position()).ghost(Ghost::Shown).keys([("Q", "quit")]).draw();
/// assert!(buffer.to_string().contains("::::::"));
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Frame<'a> {
    position: &'a Position,
    headroom_rows: i8,
    ghost: Ghost,
    /// The highlighted placement and the rows that it clears.
    highlight: Option<(Piece, RowMask)>,
    clear_flash: Option<(&'a Position, LockResult)>,
    covered_cells: Vec<(i8, i8)>,
    /// The placement at which to draw the active piece, overriding its current position.
    played_placement: Option<Piece>,
    panel: Panel<'a>,
    max_width: usize,
}

impl<'a> Frame<'a> {
    /// Creates a frame for `position` with the default options.
    pub fn new(position: &'a Position) -> Self {
        // Under the modern rules, a piece spawns with its top row above the walls.
        let headroom_rows = if position.rules().has_fixed_spawn() { 1 } else { 0 };
        Self {
            position,
            headroom_rows,
            ghost: Ghost::Hidden,
            highlight: None,
            clear_flash: None,
            covered_cells: Vec::new(),
            played_placement: None,
            panel: Panel::default(),
            max_width: usize::MAX,
        }
    }

    /// Shows `row_count` hidden rows above the walls. `row_count` is clamped to 4.
    pub fn headroom(self, row_count: u8) -> Self {
        Self { headroom_rows: row_count.min(4) as i8, ..self }
    }

    /// Sets the ghost visibility to `ghost`.
    pub fn ghost(self, ghost: Ghost) -> Self {
        Self { ghost, ..self }
    }

    /// Highlights `placement` and the rows that locking there would clear.
    pub fn highlight_placement(self, placement: Piece) -> Self {
        let cleared_rows = self.position.board().find_completed_rows(placement);
        Self { highlight: Some((placement, cleared_rows)), ..self }
    }

    /// Highlights `placement` as an intermediate position, where the piece does not lock.
    pub fn highlight_intermediate_position(self, placement: Piece) -> Self {
        Self { highlight: Some((placement, RowMask::default())), ..self }
    }

    /// Draws the stack of `previous_position` with the piece of `lock` added, and highlights the
    /// cleared rows instead of removing them.
    pub fn flash_cleared_rows(self, previous_position: &'a Position, lock: LockResult) -> Self {
        Self { clear_flash: Some((previous_position, lock)), ..self }
    }

    /// Shows `time` instead of the piece count.
    pub fn time(self, time: Duration) -> Self {
        Self { panel: Panel { time: Some(time), ..self.panel }, ..self }
    }

    /// Lists `keys`, as `(key, description)` pairs, below the statistics.
    pub fn keys(self, keys: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self { panel: Panel { keys: keys.into_iter().collect(), ..self.panel }, ..self }
    }

    /// Shows `note` in the bottom row of the panel, replacing any key in that row.
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { panel: Panel { note: Some(note.into()), ..self.panel }, ..self }
    }

    /// Draws the empty cells that `placement` would cover as `!!`.
    pub fn mark_covered_cells(self, placement: Piece) -> Self {
        Self { covered_cells: self.position.board().find_covered_cells(placement), ..self }
    }

    /// Draws the active piece at `placement`, for comparison with the highlighted placement. A cell
    /// that both cover is drawn as `[>`.
    pub fn compare_placement(self, placement: Piece) -> Self {
        Self { played_placement: Some(placement), ..self }
    }

    /// Omits each panel section that would make the frame wider than `column_count` characters.
    pub fn max_width(self, column_count: usize) -> Self {
        Self { max_width: column_count, ..self }
    }

    /// Renders the playfield and the panel.
    pub fn draw(&self) -> TextBuffer {
        let mut buffer = self.draw_board();
        let board_width = buffer.width();
        buffer.overlay(
            board_width,
            self.headroom_rows as usize,
            &self.panel.draw(self.position, self.max_width.saturating_sub(board_width)),
        );
        buffer
    }

    /// Renders the playfield without the panel.
    pub fn draw_board(&self) -> TextBuffer {
        let stack_position =
            self.clear_flash.map_or(self.position, |(previous_position, _)| previous_position);
        let mut playfield = PlayfieldRenderer::new(stack_position, self.headroom_rows);
        if let Some((_, lock)) = self.clear_flash {
            playfield.draw_cells(
                lock.piece.cells(),
                LOCKED_GLYPH,
                CellStyle::Piece(lock.piece.kind()),
            );
            playfield.draw_clearing_rows(lock.cleared_rows);
        }
        if let Some(piece) = self.played_placement.or(self.position.piece()) {
            if self.ghost == Ghost::Shown && self.clear_flash.is_none() {
                playfield.draw_cells(
                    self.find_ghost_placements(piece).into_iter().flat_map(Piece::cells),
                    GHOST_GLYPH,
                    CellStyle::Ghost(piece.kind()),
                );
            }
            playfield.draw_cells(
                self.covered_cells.iter().copied(),
                COVERED_GLYPH,
                CellStyle::Covered,
            );
            playfield.draw_cells(piece.cells(), ACTIVE_GLYPH, CellStyle::Active(piece.kind()));
        }
        if let Some((placement, cleared_rows)) = self.highlight {
            playfield.draw_clearing_rows(cleared_rows);
            playfield.draw_cells(placement.cells(), AIM_GLYPH, CellStyle::Aim);
        }
        if let Some(piece) = self.played_placement {
            let style = CellStyle::Active(piece.kind());
            for cell in piece.cells() {
                let is_shared =
                    self.highlight.is_some_and(|(highlight, _)| highlight.cells().contains(&cell));
                playfield.draw_cells(
                    [cell],
                    if is_shared { &ACTIVE_GLYPH[..1] } else { ACTIVE_GLYPH },
                    style,
                );
            }
        }
        playfield.into_buffer()
    }

    fn find_ghost_placements(&self, active_piece: Piece) -> Vec<Piece> {
        if !self.position.rules().has_drop_moves() {
            self.position.find_clean_fits()
        } else if self.highlight.is_none() {
            vec![self.position.board().find_drop_position(active_piece)]
        } else {
            // Omit the ghost, because it would overlap the highlighted placement.
            Vec::new()
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        frame(self).fmt(f)
    }
}
