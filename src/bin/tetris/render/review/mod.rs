//! Runs and renders a review: the accuracy, a chart, and the placements with the highest cost.

mod chart;
mod reason;
mod resume_command;

use std::ops::Range;

pub use resume_command::format_resume_command;
use tetris::advisor::{self, Mistake, Review};
use tetris::frontend::CellStyle;
use tetris::text::format_count;
use tetris::view::{Frame, TextBuffer};
use tetris::{Board, Game, Spot};

use super::{OutputMode, messages};
use crate::terminal::progress;

/// The maximum number of rows drawn between the two placements. A larger gap is elided.
const MAX_ROWS_BETWEEN: i8 = 2;
/// The number of rows above the visible playfield in which a piece can lock.
const HEADROOM_ROWS: u8 = 4;
/// The text rows per mistake: heading, reason and retry command.
const ENTRY_TEXT_ROW_COUNT: usize = 3;

/// Reviews `game` with a progress bar. The review is partial if `should_stop` returns `true`.
pub fn review_game(
    game: &Game,
    max_mistake_count: usize,
    should_stop: impl Fn() -> bool,
) -> Review {
    let piece_count = game.position().tally().pieces;
    let bar =
        progress::create_bar(piece_count.into(), "[{bar:40}] {pos} of {len} pieces, {eta} left");
    advisor::review_with_limit(game, max_mistake_count, || {
        bar.inc(1);
        progress::show_bar_if_slow(&bar);
        !should_stop()
    })
}

/// Renders `review` of `game`, with the result of `format_retry_hint` under each mistake. Omits the
/// diagram of any mistake but the first if the page would exceed `max_row_count`.
pub fn render_review(
    game: &Game,
    review: &Review,
    output_mode: OutputMode,
    max_row_count: usize,
    format_retry_hint: impl Fn(&Mistake) -> String,
) -> TextBuffer {
    let mut page = TextBuffer::default();
    let piece_count = review.heights.len();
    let Some(percent) = (100 * review.good).checked_div(piece_count) else {
        return TextBuffer::from_text("No piece has been placed yet.");
    };
    let pieces_text = format_count(piece_count, "piece");
    page.push(
        &format!("Best or nearly so: {} of {pieces_text} ({percent}%).", review.good),
        CellStyle::Strong,
    );
    let totals = &review.projected_totals;
    page.append(match (game.position().setup().goal().par(), output_mode) {
        (Some(par), OutputMode::Visual) => chart::render_projection_chart(totals, par),
        (Some(par), OutputMode::ScreenReader) => {
            TextBuffer::from_text(&chart::describe_projections(totals, par))
        }
        (None, OutputMode::Visual) => chart::render_height_chart(&review.heights),
        (None, OutputMode::ScreenReader) => {
            TextBuffer::from_text(&chart::describe_heights(&review.heights))
        }
    });

    let text_row_count = page.height() + ENTRY_TEXT_ROW_COUNT * review.mistakes.len();
    let mut remaining_row_count = max_row_count.saturating_sub(text_row_count);
    for (index, mistake) in review.mistakes.iter().enumerate() {
        page.push(&format_heading(mistake), CellStyle::Strong);
        page.push(&reason::explain_mistake(mistake), CellStyle::Plain);
        let comparison = match output_mode {
            OutputMode::Visual => render_comparison(mistake),
            OutputMode::ScreenReader => describe_comparison(mistake),
        };
        if index == 0
            || output_mode == OutputMode::ScreenReader
            || comparison.height() <= remaining_row_count
        {
            remaining_row_count = remaining_row_count.saturating_sub(comparison.height());
            page.append(comparison);
        }
        page.push(&format_retry_hint(mistake), CellStyle::Plain);
    }
    page
}

fn format_heading(mistake: &Mistake) -> String {
    let number = mistake.piece_number();
    let route = &mistake.better.route;
    match mistake.piece_cost {
        Some(cost) => format!(
            "Piece {number} cost about {}; better: `{route}`",
            format_count(cost.round() as u32, "piece")
        ),
        None => format!("Piece {number}: better was `{route}`"),
    }
}

fn describe_comparison(mistake: &Mistake) -> TextBuffer {
    let describe_spot =
        |spot: &Spot| format!("{}; {}", spot.piece.describe(), messages::describe_effect(spot));
    let played = describe_spot(&mistake.played);
    let better = describe_spot(&mistake.better);
    TextBuffer::from_text(&format!("Played: {played}.\nBetter: {better}."))
}

/// Draws the rows of the board that contain the two placements, with the ruler and a legend.
fn render_comparison(mistake: &Mistake) -> TextBuffer {
    let Mistake { before, played, better, .. } = mistake;
    let frame = Frame::new(before).headroom(HEADROOM_ROWS).mark_covered_cells(played.piece);
    let board =
        frame.highlight_placement(better.piece).compare_placement(played.piece).draw_board();
    let ruler_index = board.height() - 1;

    let mut diagram = TextBuffer::default();
    for (index, rows) in select_visible_rows(mistake).into_iter().enumerate() {
        if index > 0 {
            diagram.push(":", CellStyle::Faint);
        }
        diagram.append(
            board.copy_rows(ruler_index - rows.end as usize..ruler_index - rows.start as usize),
        );
    }
    diagram.append(board.copy_rows(ruler_index..ruler_index + 1));

    let legend_column = board.width() + 2;
    let played_style = CellStyle::Active(played.piece.kind());
    diagram.write(legend_column, 0, "[]", played_style);
    diagram.write(legend_column + 3, 0, "played", CellStyle::Plain);
    diagram.write(legend_column, 1, "<>", CellStyle::Aim);
    let effect = messages::list_effects(better).swap_remove(0);
    diagram.write(legend_column + 3, 1, &format!("better: {effect}"), CellStyle::Plain);
    if played.piece.cells().iter().any(|cell| better.piece.cells().contains(cell)) {
        diagram.write(legend_column, 2, "[", played_style);
        diagram.write(legend_column + 1, 2, ">", CellStyle::Aim);
        diagram.write(legend_column + 3, 2, "both", CellStyle::Plain);
    }
    diagram
}

/// Returns the rows of both placements and the row below each, as one or two ranges, upper first.
fn select_visible_rows(mistake: &Mistake) -> Vec<Range<i8>> {
    let top = Board::VISIBLE_ROWS + HEADROOM_ROWS as i8;
    let mut ranges = [mistake.played.piece, mistake.better.piece]
        .map(|piece| (piece.bottom() - 1).clamp(0, top)..(piece.rows().end() + 1).min(top));
    ranges.sort_by_key(|rows| rows.start);
    let [lower, upper] = ranges;
    if upper.start - lower.end > MAX_ROWS_BETWEEN {
        return vec![upper, lower];
    }
    let merged = lower.start..upper.end.max(lower.end);
    vec![merged]
}
