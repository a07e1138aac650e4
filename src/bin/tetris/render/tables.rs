//! Tables of stored games.

use jiff::tz::TimeZone;
use tetris::frontend::CellStyle;
use tetris::view::TextBuffer;

use super::messages;
use crate::store::{GameStatus, GameSummary, StoredGame};

/// Renders one leaderboard with its title and dates in `time_zone`. `games` must be in rank order.
pub fn render_leaderboard(games: &[StoredGame], time_zone: &TimeZone) -> TextBuffer {
    let mut table = TextBuffer::default();
    let Some(StoredGame { summary: best, .. }) = games.first() else { return table };
    let mut title = best.category.format_title();
    if let Some(level) = best.category.fixed_level {
        title += &format!(", fixed at level {level}");
    }
    if !best.assist_flags.is_empty() {
        title += ", assisted";
    }
    table.push(&title, CellStyle::Strong);
    let is_timed = best.category.goal.mode().is_some();
    let duration_heading = if is_timed { "Time" } else { "Pieces" };
    table.push(
        &format!("      Score  Rows {duration_heading:>8}  Date              Seed  File"),
        CellStyle::Faint,
    );
    for (rank, StoredGame { summary, name: file, .. }) in (1..).zip(games) {
        let GameSummary { score, row_count: rows, piece_count: pieces, seed, .. } = summary;
        let duration = if is_timed {
            messages::format_precise_duration(summary.clock)
        } else {
            pieces.to_string()
        };
        let date = time_zone.to_datetime(summary.date).date();
        let flag_letters: String = summary.assist_flags.iter().map(|flag| flag.letter()).collect();
        let row = format!(
            "{rank:2} {score:8} {rows:5} {duration:>8}  {date}  {seed:10}  {file} {flag_letters}"
        );
        table.push(&row, CellStyle::Plain);
    }
    table
}

/// Renders `games` in two sections, unfinished then finished, preserving their order in each.
pub fn render_game_table(games: &[&StoredGame], time_zone: &TimeZone) -> TextBuffer {
    let is_unfinished = |game: &&StoredGame| game.summary.status == GameStatus::Unfinished;
    let (unfinished, finished): (Vec<_>, Vec<_>) = games.iter().copied().partition(is_unfinished);
    let mut table = TextBuffer::default();
    for (title, games) in [("Unfinished", unfinished), ("Finished", finished)] {
        if games.is_empty() {
            continue;
        }
        table.push(title, CellStyle::Strong);
        table.push("Rules          Seed Pieces    Score  Date              File", CellStyle::Faint);
        for StoredGame { summary, name: file, .. } in games {
            let GameSummary { piece_count: pieces, score, .. } = summary;
            // A challenge is identified by its number, so the number replaces the seed.
            let (rules, seed) = match summary.category.goal.challenge_number() {
                Some(number) => ("Challenge".into(), number),
                None => (summary.category.format_title(), summary.seed),
            };
            let date = time_zone.to_datetime(summary.date).strftime("%Y-%m-%d %H:%M");
            table.push(
                &format!("{rules:9}{seed:10} {pieces:6} {score:8}  {date}  {file}"),
                CellStyle::Plain,
            );
        }
    }
    table
}
