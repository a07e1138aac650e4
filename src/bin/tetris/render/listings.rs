//! Renders the listings of stored games, for both the command line and the REPL.

use jiff::tz::TimeZone;
use tetris::frontend::CellStyle;
use tetris::text::format_count;
use tetris::view::TextBuffer;

use super::{results, tables};
use crate::files::format_path;
use crate::store::{ChallengeHistory, Error, GameCatalog, Leaderboards, SolvedPuzzles};

const ASSIST_FLAG_LEGEND: &str =
    "U undo, A advisor, H handed between arcade and prompt, S set position";

/// Renders the challenge results, the solved puzzle count and the leaderboards. Each table has at
/// most `max_entries` entries.
pub fn render_scores(
    catalog: GameCatalog,
    solved: &SolvedPuzzles,
    max_entries: usize,
) -> TextBuffer {
    let time_zone = TimeZone::system();
    let mut page =
        results::render_challenge_table(&ChallengeHistory::new(&catalog.games), max_entries);
    let has_challenges = page.height() > 0;
    if solved.count() > 0 {
        page.push(&format!("Puzzles: {} solved.", solved.count()), CellStyle::Strong);
    }
    let scores = Leaderboards::new(catalog.games);
    for games in scores.games_by_key.values() {
        page.append(tables::render_leaderboard(&games[..max_entries.min(games.len())], &time_zone));
    }
    if scores.games_by_key.keys().any(|key| key.is_assisted) {
        page.push(ASSIST_FLAG_LEGEND, CellStyle::Plain);
    }
    if scores.games_by_key.is_empty() && scores.topped_out_count == 0 && !has_challenges {
        page.push("No game has been finished yet.", CellStyle::Plain);
    }
    if !scores.games_by_key.is_empty() {
        page.push(
            &format!("The files are in {}", format_path(&catalog.directory)),
            CellStyle::Plain,
        );
    }
    if scores.unfinished_count > 0 {
        page.push(
            &format!("Not ranked: {}.", format_count(scores.unfinished_count, "unfinished game")),
            CellStyle::Plain,
        );
    }
    if scores.topped_out_count > 0 {
        let sprints_text = format_count(scores.topped_out_count, "sprint");
        page.push(
            &format!("Not ranked: {sprints_text} that topped out before 40 rows."),
            CellStyle::Plain,
        );
    }
    append_unreadable_note(&mut page, "Not ranked", &catalog.read_errors);
    page
}

/// Renders all unfinished games, up to `max_finished_count` finished games, and a usage hint for
/// `resume_command`.
pub fn render_game_list(
    catalog: &GameCatalog,
    max_finished_count: usize,
    resume_command: &str,
) -> TextBuffer {
    let listed_games = catalog.list_recent_games(max_finished_count);
    let mut page = tables::render_game_table(&listed_games, &TimeZone::system());
    if listed_games.is_empty() {
        page.push("No game has been stored yet.", CellStyle::Plain);
    } else {
        page.push(&format!("`{resume_command} FILE` plays on from one."), CellStyle::Plain);
    }
    append_unreadable_note(&mut page, "Not listed", &catalog.read_errors);
    page
}

fn append_unreadable_note(page: &mut TextBuffer, prefix: &str, errors: &[Error]) {
    if let Some(first_error) = errors.first() {
        page.push(
            &format!("{prefix}: {}. {first_error}", format_count(errors.len(), "unreadable file")),
            CellStyle::Plain,
        );
    }
}
