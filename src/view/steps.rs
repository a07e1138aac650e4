//! Renders one frame per move of a move sequence.

use std::iter;

use super::{CellStyle, TextBuffer, frame};
use crate::game::{Action, Moves, Position};

/// Renders `position` and the position after each of `moves` as captioned frames, stacked
/// vertically. Continues after a lock and stops at the first invalid move.
#[doc(alias = "render_steps")]
pub fn steps(position: &Position, moves: &Moves) -> TextBuffer {
    let mut buffer = TextBuffer::default();
    for step in iter_steps(position, moves) {
        buffer.append(step);
    }
    buffer
}

/// Returns an iterator over the frames that [`steps`] renders for `position` and `moves`.
pub fn iter_steps(position: &Position, moves: &Moves) -> impl Iterator<Item = TextBuffer> {
    let move_count = moves.len();
    let initial_frame = render_captioned_frame(position, &format!("Move 0 of {move_count}."));
    let mut position = position.clone();
    let mut is_stopped = false;
    let move_frames =
        (1..).zip(moves.iter()).map_while(move |(move_number, action): (usize, Action)| {
            if is_stopped {
                return None;
            }
            let result = position.apply(action);
            is_stopped = result.is_err();
            let event = match result {
                Ok(None) => String::new(),
                Ok(Some(lock)) => format!(", {}", lock.describe()),
                Err(error) => format!(" {error}"),
            };
            Some(render_captioned_frame(
                &position,
                &format!("Move {move_number} of {move_count}: `{action}`{event}."),
            ))
        });
    iter::once(initial_frame).chain(move_frames)
}

fn render_captioned_frame(position: &Position, caption: &str) -> TextBuffer {
    let mut buffer = frame(position);
    buffer.push(caption, CellStyle::Plain);
    buffer
}
