//! Computes the preview of a partially typed line.

use std::ops::Range;

use tetris::batch::{self, Sequence};
use tetris::text::format_columns;
use tetris::{ActionError, Moves, Position};

use crate::repl::command::Command;
use crate::repl::editor_context::EditorContext;
use crate::repl::evaluated::{EvaluatedSequence, is_continuation};
use crate::repl::line::{self, ParsedLine};
use crate::repl::simulation::{MoveSimulation, StopReason};

/// The length limit of a typed line, because each key press redraws the whole line.
pub const MAX_LINE_BYTES: usize = 4096;

#[derive(Debug, Default)]
pub struct LinePreview {
    /// A short hint displayed after the line.
    pub inline_hint: Option<String>,
    /// The byte range of the first move or entry that would fail.
    pub error_range: Option<Range<usize>>,
    /// The simulated result, if the line consists of moves.
    pub simulation: Option<MoveSimulation>,
    /// The evaluation of the valid prefix, if the line is a sequence.
    pub evaluated: Option<EvaluatedSequence>,
}

impl EditorContext {
    pub fn preview_line(&self, line: &str, cursor: usize) -> LinePreview {
        match line::parse(line, self.position().map(Position::rules)) {
            Ok(ParsedLine::Moves(moves)) => self.preview_moves(line, &moves),
            Ok(ParsedLine::Sequence(text)) => self.preview_sequence(line, text, cursor),
            Ok(ParsedLine::Command(_, Command::Draw(_, text))) if !text.is_empty() => {
                self.preview_sequence(line, &text, cursor)
            }
            Ok(ParsedLine::Command(_, command)) if self.would_add_assist_flag(&command) => {
                LinePreview {
                    inline_hint: Some("will mark the result as helped".into()),
                    ..LinePreview::default()
                }
            }
            Ok(ParsedLine::Command(spec, _)) if !line.trim().contains(' ') => {
                LinePreview { inline_hint: Some(spec.summary.into()), ..LinePreview::default() }
            }
            _ => LinePreview::default(),
        }
    }

    /// Returns `true` if `command` would add an assist flag to the result of a challenge.
    fn would_add_assist_flag(&self, command: &Command) -> bool {
        let Some(position) = self.position() else { return false };
        let affects_game = match command {
            Command::Undo(_) => !self.is_sequence_focused,
            _ => position.ending().is_none(),
        };
        position.setup().goal().challenge_number().is_some() && command.is_assist() && affects_game
    }

    fn preview_moves(&self, line: &str, moves: &Moves) -> LinePreview {
        let Some(position) = self.position() else { return LinePreview::default() };
        let simulation = MoveSimulation::new(position, moves);
        let first_unapplied_offset = Moves::find_move_offset(line, simulation.applied_count);
        LinePreview {
            inline_hint: describe_simulation(&simulation, moves.len()),
            error_range: first_unapplied_offset.map(|offset| offset..offset + 1),
            simulation: Some(simulation),
            evaluated: None,
        }
    }

    /// Evaluates the sequence `text` up to and including the entry at `cursor`. `line` must end
    /// with `text`, ignoring trailing whitespace.
    fn preview_sequence(&self, line: &str, text: &str, cursor: usize) -> LinePreview {
        let start = line.trim_end().len() - text.len();
        let cursor = cursor.saturating_sub(start).min(text.len());
        let after_entry = text[cursor..].trim_start_matches(char::is_alphanumeric);
        let mut end = text.len() - after_entry.len();

        let mut preview = LinePreview::default();
        if let Err(batch::Error::Entry(entry_error)) = text.parse::<Sequence>() {
            let offset = text
                .char_indices()
                .nth(entry_error.column as usize - 1)
                .map_or(0, |(offset, _)| offset);
            preview.error_range = Some(start + offset..start + offset + entry_error.word.len());
            preview.inline_hint = Some(entry_error.to_string());
            // The last entry is often incomplete during typing, so preview the valid prefix.
            end = end.min(offset);
        }
        preview.evaluated = match self.last_sequence.evaluate_input(&text[..end]) {
            Ok(evaluated) => Some(evaluated),
            Err(_) if is_continuation(text) => Some(EvaluatedSequence::clone(&self.last_sequence)),
            Err(_) => None,
        };
        if preview.inline_hint.is_none()
            && let Some(evaluated) = &preview.evaluated
        {
            let progress_suffix = if end < text.len() {
                format!(" at piece {}", evaluated.entries().len())
            } else {
                String::new()
            };
            preview.inline_hint = Some(format!("height {}{progress_suffix}", evaluated.height()));
        }
        preview
    }

    /// Returns the history entry for `line`. A continuation expands to the combined sequence if
    /// that is shorter than `MAX_LINE_BYTES`.
    pub fn build_history_entry(&self, line: &str) -> String {
        const ENTRY_BYTES: usize = "Q0,".len();
        let text = line.trim();
        let is_within_limit =
            self.last_sequence.entries().len() * ENTRY_BYTES + text.len() < MAX_LINE_BYTES;
        if is_continuation(text)
            && is_within_limit
            && let Ok(combined) = self.last_sequence.evaluate_input(text)
        {
            return combined.sequence().to_string();
        }
        text.into()
    }
}

fn describe_simulation(simulation: &MoveSimulation, move_count: usize) -> Option<String> {
    let move_number = simulation.applied_count + 1;
    Some(match simulation.stop_reason {
        StopReason::Rejected(action, ActionError::Blocked(collision)) => {
            format!("move {move_number} (`{action}`) hits {collision}")
        }
        StopReason::Rejected(action, error) => format!("move {move_number} (`{action}`) {error}"),
        StopReason::Locked(lock) if simulation.applied_count < move_count => {
            format!("{}; {} too many", lock.describe(), move_count - simulation.applied_count)
        }
        StopReason::Locked(lock) => lock.describe(),
        StopReason::MovesExhausted => format!("to {}", format_columns(simulation.piece?.columns())),
    })
}
