//! The panel beside the playfield: the queue, the statistics and the key bindings.

use std::time::Duration;

use super::playfield::LOCKED_GLYPH;
use super::{CellStyle, TextBuffer};
use crate::game::{LevelProgression, Position, Setup};
use crate::piece::{Kind, Rotation};
use crate::text::{format_duration, format_range};

const GAP_WIDTH: usize = 2;
const QUEUE_WIDTH: usize = 10;
/// The row that shows the spawn columns of the queued pieces, below the tallest piece.
const SPAWN_COLUMNS_ROW: usize = 4;
/// The longest statistic label, which determines the minimum indentation of the values.
const LONGEST_LABEL: &str = "Pieces";
/// The panel row of the note, which is also the row of the playfield's ruler.
const NOTE_ROW: usize = 20;

/// The panel content supplied by a front end, in addition to the position's statistics and queue.
#[derive(Debug, Clone, Default)]
pub struct Panel<'a> {
    pub time: Option<Duration>,
    pub keys: Vec<(&'a str, &'a str)>,
    pub note: Option<String>,
}

impl Panel<'_> {
    /// Renders the panel sections that fit in `max_width` columns, including a left margin.
    pub fn draw(&self, position: &Position, max_width: usize) -> TextBuffer {
        let mut buffer = TextBuffer::default();
        let mut left = GAP_WIDTH;
        if position.rules().has_hold() {
            buffer.overlay(
                left,
                0,
                &clear_section_if_too_wide(
                    max_width.saturating_sub(left),
                    render_hold_and_previews(position),
                ),
            );
            left += QUEUE_WIDTH + GAP_WIDTH;
        }
        buffer.overlay(left, 0, &self.render_text(position, max_width.saturating_sub(left)));
        buffer
    }

    fn render_text(&self, position: &Position, max_width: usize) -> TextBuffer {
        let render_line = |text: &str, style| {
            clear_section_if_too_wide(max_width, TextBuffer::from_line(text, style))
        };
        let mut buffer = render_line(&format_title(position.setup()), CellStyle::Plain);
        let ending = position.ending().map(|ending| ending.to_string());
        buffer.append(render_line(&ending.unwrap_or_default(), CellStyle::Strong));

        let (keys, value_column) = self.fit_keys(max_width);
        for (label, value) in format_stats(position, self.time) {
            let mut stat_row = TextBuffer::from_line(label, CellStyle::Plain);
            stat_row.write(value_column, 0, &value, CellStyle::Strong);
            buffer.append(clear_section_if_too_wide(max_width, stat_row));
        }
        if position
            .setup()
            .goal()
            .piece_limit()
            .is_some_and(|goal_piece_count| goal_piece_count > 1)
        {
            buffer.push("", CellStyle::Plain);
            buffer.append(clear_section_if_too_wide(max_width, render_queued_pieces(position)));
        }
        let keys_end_row = if self.note.is_some() { NOTE_ROW } else { usize::MAX };
        for (y, (key, description)) in (buffer.height() + 1..keys_end_row).zip(keys) {
            buffer.write(0, y, key, CellStyle::Strong);
            buffer.write(value_column, y, description, CellStyle::Plain);
        }
        if let Some(note) = &self.note {
            buffer.overlay(0, NOTE_ROW, &render_line(note, CellStyle::Plain));
        }
        buffer
    }

    /// Returns `keys` and the start column of key descriptions and statistic values. The slice is
    /// empty if any key's row exceeds `max_width`.
    fn fit_keys(&self, max_width: usize) -> (&[(&str, &str)], usize) {
        let key_widths = self.keys.iter().map(|(key, _)| key.chars().count());
        let value_column = key_widths.fold(LONGEST_LABEL.len(), usize::max) + GAP_WIDTH;
        if self
            .keys
            .iter()
            .all(|(_, description)| value_column + description.chars().count() <= max_width)
        {
            (&self.keys, value_column)
        } else {
            (&[], LONGEST_LABEL.len() + GAP_WIDTH)
        }
    }
}

/// Returns `section`, or the same number of blank rows if it is wider than `max_width`. A truncated
/// section could be misleading.
fn clear_section_if_too_wide(max_width: usize, mut section: TextBuffer) -> TextBuffer {
    if section.width() > max_width {
        section.truncate_width(0);
    }
    section
}

fn format_title(setup: &Setup) -> String {
    let title = setup.goal().format_title(setup.rules());
    // Omit the seed for puzzles and challenges, which are identified by the number in the title.
    if setup.goal().is_numbered() { title } else { format!("{title}, seed {}", setup.seed()) }
}

fn format_stats(position: &Position, time: Option<Duration>) -> Vec<(&'static str, String)> {
    let tally = position.tally();
    let goal = position.setup().goal();
    if let Some(goal_row_count) = goal.target_row_count()
        && let Some(goal_piece_count) = goal.piece_limit()
    {
        let par = goal.par().map_or_default(|par| format!(", par {par}"));
        return vec![
            ("Rows", format!("{} of {goal_row_count}", tally.rows)),
            ("Pieces", format!("{} of {goal_piece_count}{par}", tally.pieces)),
        ];
    }
    let mut stats = vec![("Score", tally.score.to_string()), ("Rows", tally.rows.to_string())];
    if position.rules().has_bonus_scoring() {
        let fixed_suffix = if position.setup().level_progression == LevelProgression::Fixed {
            " fixed"
        } else {
            ""
        };
        stats.push(("Level", format!("{}{fixed_suffix}", tally.level())));
    }
    stats.push(match time {
        Some(time) => ("Time", format_duration(time)),
        None => ("Pieces", tally.pieces.to_string()),
    });
    stats
}

/// Renders the held piece and the previews.
fn render_hold_and_previews(position: &Position) -> TextBuffer {
    let mut buffer = TextBuffer::default();
    buffer.write(0, 0, "Hold", CellStyle::Plain);
    if let Some(kind) = position.held_kind() {
        draw_piece(&mut buffer, (0, 2), kind, Rotation::Spawn);
    }
    buffer.write(0, 4, "Next", CellStyle::Plain);
    for (bottom, kind) in (6..).step_by(3).zip(position.previews()) {
        draw_piece(&mut buffer, (0, bottom), kind, Rotation::Spawn);
    }
    buffer
}

/// Renders the queued pieces side by side, each above its range of spawn columns.
fn render_queued_pieces(position: &Position) -> TextBuffer {
    let mut buffer = TextBuffer::default();
    // Reserve the full height, so that the keys below do not move when the queue is empty.
    buffer.write(0, SPAWN_COLUMNS_ROW, "", CellStyle::Plain);
    for (left, piece) in (8..).step_by(10).zip(position.queued_pieces()) {
        buffer.write(0, 0, "Next", CellStyle::Plain);
        buffer.write(0, SPAWN_COLUMNS_ROW, "Columns", CellStyle::Plain);
        let bottom = piece.shape().height as usize - 1;
        draw_piece(&mut buffer, (left, bottom), piece.kind(), piece.rotation());
        buffer.write(left, SPAWN_COLUMNS_ROW, &format_range(piece.columns()), CellStyle::Strong);
    }
    buffer
}

/// Draws `kind` in `rotation` with its bottom-left corner at `bottom_left`, a `(column, row)` in
/// `buffer`.
fn draw_piece(
    buffer: &mut TextBuffer,
    bottom_left: (usize, usize),
    kind: Kind,
    rotation: Rotation,
) {
    let (left, bottom) = bottom_left;
    for (x, y) in kind.shape(rotation).cells {
        buffer.write(
            left + 2 * x as usize,
            bottom - y as usize,
            LOCKED_GLYPH,
            CellStyle::Piece(kind),
        );
    }
}
