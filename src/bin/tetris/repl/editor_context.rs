//! Snapshots of the session's state for the renderer and the line editor. They own their data,
//! because rustyline's callbacks cannot borrow.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tetris::text::{format_count, join_items};
use tetris::view::{self, Frame, Ghost, TextBuffer};
use tetris::{Piece, Position};

use super::evaluated::EvaluatedSequence;
use super::help;
use super::renderer::AimMode;
use crate::store::Store;

#[derive(Debug, Clone)]
pub struct EditorContext {
    /// `None` at the batch prompt.
    pub board: Option<BoardContext>,
    pub last_sequence: Arc<EvaluatedSequence>,
    /// Whether `:undo` applies to the sequence instead of the board.
    pub is_sequence_focused: bool,
    /// The source of file name completions.
    pub store: Store,
}

impl EditorContext {
    pub fn position(&self) -> Option<&Position> {
        self.board.as_ref().map(|board| &board.position)
    }
}

#[derive(Debug, Clone)]
pub struct BoardContext {
    pub position: Position,
    pub ghost: Ghost,
    pub aim_mode: AimMode,
    pub highlight: Option<Piece>,
    /// A notice displayed in the panel if it does not fit on the message line.
    pub panel_note: Option<&'static str>,
    /// Shared by all contexts of one game, so that the parity rule is explained once.
    pub has_explained_parity: Arc<AtomicBool>,
}

impl BoardContext {
    /// Returns the frame for a terminal that is `column_count` columns wide.
    pub fn build_frame(&self, column_count: usize) -> Frame<'_> {
        let keys = help::list_panel_keys(&self.position, self.aim_mode);
        let mut frame =
            Frame::new(&self.position).ghost(self.ghost).keys(keys).max_width(column_count);
        if let Some(placement) = self.highlight {
            frame = frame.highlight_placement(placement);
        }
        if let Some(note) = self.panel_note {
            frame = frame.note(note);
        }
        frame
    }

    /// Returns `message`, the clean fits and a description of the position, for a screen reader.
    pub fn describe_position(&self, message: &str) -> TextBuffer {
        let mut lines = vec![message.to_owned()];
        let shows_clean_fits =
            self.ghost == Ghost::Shown && !self.position.rules().has_drop_moves();
        if shows_clean_fits && self.position.ending().is_none() {
            let fits = self.position.find_clean_fits();
            let list = join_items(fits.iter().map(|fit| fit.describe()), "; ");
            let separator = if fits.is_empty() { "" } else { ": " };
            lines.push(format!("{}{separator}{list}.", format_count(fits.len(), "clean fit")));
        }
        lines.extend(view::describe(&self.position));
        TextBuffer::from_text(lines.join("\n").trim())
    }
}
