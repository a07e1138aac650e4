//! The standard game mode, which ends on a block out or a lock out.

use std::time::{Duration, Instant};

use tetris::frontend::RankingMetric;

use crate::files::format_path;
use crate::render::messages;
use crate::repl::controller::GameController;
use crate::repl::renderer::{AimMode, CommandControlFlow, CommandResult, Renderer};

/// The timeout for reading the stored games. If it expires, the rank is omitted.
const RANK_TIMEOUT: Duration = Duration::from_secs(2);

pub fn show_initial_board(game: &mut GameController, renderer: &mut dyn Renderer) -> CommandResult {
    if game.game().actions().is_empty() {
        show_board_change(game, &format_greeting(game, renderer), renderer)
    } else {
        game.show_board(&format_resume_message(game), renderer)
    }
}

/// Shows the board with `message`. If the game is over, shows its result instead and quits.
pub fn show_board_change(
    game: &mut GameController,
    message: &str,
    renderer: &mut dyn Renderer,
) -> CommandResult {
    let position = game.position();
    let Some(ending) = position.ending() else { return game.show_board(message, renderer) };
    let totals = messages::format_tally(position.tally());
    let seed = position.setup().seed();
    game.show_board(&format!("{ending}: {totals}, seed {seed}."), renderer)?;
    if let Some(path) = game.journal.path() {
        let rank_text = format_rank(game, renderer).unwrap_or_default();
        renderer.print_text(&format!("{rank_text}`tetris review` shows where the game turned."))?;
        let file_name = format_path(path.file_name().unwrap_or_default().as_ref());
        renderer.print_text(&format!("Watch it again: tetris replay {file_name}"))?;
    }
    Ok(CommandControlFlow::GameOver)
}

fn format_greeting(game: &GameController, renderer: &dyn Renderer) -> String {
    let profile = renderer.profile();
    let keys = match profile.aim_mode {
        AimMode::Arrows => "Tab or arrows aim, Enter plays; or type a d w s.",
        AimMode::Tab => "Tab offers places; or type a d w s.",
        AimMode::Unavailable => "Type a d w s, then Enter.",
    };
    let rules = game.position().rules();
    let tip = if game.store.has_games() {
        "`:resume` brings a game back."
    } else if rules.supports_real_time() && profile.supports_full_screen {
        "`:arcade` starts the clock."
    } else if rules.has_drop_moves() && !rules.supports_real_time() {
        "`x` drops the piece."
    } else {
        "Fill a row to clear it."
    };
    format!("{keys} {tip}")
}

fn format_resume_message(game: &GameController) -> String {
    let position = game.position();
    let totals = messages::format_tally(position.tally());
    let is_unassisted = game.journal.record().assist_flags().is_empty();
    if position.is_game_over() {
        format!("Finished with {totals}. `:undo` plays on.")
    } else if position.setup().mode().is_some() && is_unassisted {
        "`:arcade` plays on in real time. A move here would rank the game as assisted.".into()
    } else if position.rules().supports_real_time() {
        "Time stands still until `:arcade`. Try `:undo`.".into()
    } else {
        format!("Playing on with {totals}.")
    }
}

fn format_rank(game: &GameController, renderer: &dyn Renderer) -> Option<String> {
    let start = Instant::now();
    let should_stop = || renderer.is_interrupted() || start.elapsed() > RANK_TIMEOUT;
    let rank = game.store.compute_rank(game.journal.compute_checksum()?, should_stop)?;
    let assisted_suffix = if rank.best.assist_flags.is_empty() { "" } else { " assisted" };
    let best_result = match rank.best.category.goal.ranking_metric() {
        RankingMetric::Score => rank.best.score.to_string(),
        RankingMetric::Time => messages::format_precise_duration(rank.best.clock),
        RankingMetric::PieceCount => rank.best.piece_count.to_string(),
    };
    Some(format!("Rank {} of {}{assisted_suffix}, best {best_result}. ", rank.position, rank.total))
}
