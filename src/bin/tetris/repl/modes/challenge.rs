//! A challenge at the prompt: its result, further attempts, and the best known solution.

use std::time::Duration;

use tetris::record::{Record, Timestamp};
use tetris::text::{format_count, join_items};
use tetris::{Position, challenge};

use super::ReplMode;
use crate::game_number;
use crate::render::messages;
use crate::render::results::ChallengeResult;
use crate::repl::controller::GameController;
use crate::repl::help;
use crate::repl::renderer::{AimMode, CommandControlFlow, CommandResult, Renderer, ReplOutput};
use crate::repl::simulation::MoveSimulation;
use crate::store::{ChallengeHistory, GameSummary};

const SOLUTION_FRAME_DELAY: Duration = Duration::from_millis(600);

/// Shows the goal, or the result if the challenge has already ended.
pub fn show_initial_board(game: &mut GameController, renderer: &mut dyn Renderer) -> CommandResult {
    if game.position().is_game_over() {
        return show_result(game, renderer);
    }
    let goal = game.position().setup().goal();
    let rows_text = format_count(goal.target_row_count().unwrap_or(0), "row");
    let par = goal.par().unwrap_or(0);
    let prefix = match game.game().actions() {
        [] => String::new(),
        _ => format!("Resumed at piece {}. ", game.position().tally().pieces + 1),
    };
    let mut message =
        format!("{prefix}Clear {rows_text} in as few pieces as you can. Par is {par}.");
    if !renderer.profile().is_graphical() {
        message += &format!("\n{}", messages::describe_stack(game.position().board()));
    }
    game.show_board(&message, renderer)
}

pub fn start_next_attempt(game: &mut GameController, renderer: &mut dyn Renderer) -> CommandResult {
    game.replace_game(game.store.start_game(game.position().setup().clone()));
    game.show_board("Another try. Its result will say so.", renderer)
}

/// Returns `true` if the challenge in `position` has ended or can no longer be won within par.
pub fn is_past_par(position: &Position) -> bool {
    let par = position.setup().goal().par();
    par.is_some_and(|par| position.is_game_over() || position.tally().pieces >= par)
}

/// Shows the board with `message`, or with the result if the challenge has ended.
pub fn show_board_change(
    game: &mut GameController,
    number: u64,
    message: &str,
    renderer: &mut dyn Renderer,
) -> CommandResult {
    if game.position().ending().is_none() {
        if is_past_par(game.position()) && !std::mem::replace(&mut game.has_announced_par, true) {
            let notice =
                format!("Par has passed. Play on, or start again with `:challenge {number}`.");
            return game.show_board(&notice, renderer);
        }
        return game.show_board(message, renderer);
    }
    let flow = show_result(game, renderer)?;
    Ok(if renderer.profile().quits_after_result { CommandControlFlow::GameOver } else { flow })
}

fn show_result(game: &mut GameController, renderer: &mut dyn Renderer) -> CommandResult {
    let result = compute_result(game);
    let message = if renderer.profile().quits_after_result {
        result.format_transcript()
            + "\n`--solution` prints the best known solution. Each number is another challenge."
    } else if renderer.profile().is_graphical() {
        // The panel lists the next steps.
        result.format_summary()
    } else {
        let keys = help::list_panel_keys(result.game.position(), AimMode::Tab);
        let next_steps = join_items(
            keys.iter().map(|(key, description)| format!("{key} to {description}")),
            "; ",
        );
        format!("{}\n{next_steps}.", result.format_summary())
    };
    // Suppress the notice, because the result already lists the assist flags.
    game.assist_notice = None;
    game.show_board(&message, renderer)
}

/// Prints the result as a chat message, and requests that the terminal copy it to the clipboard.
pub fn share_result(game: &mut GameController, renderer: &mut dyn Renderer) -> CommandResult {
    if !matches!(game.mode(), ReplMode::Challenge(_)) || game.position().ending().is_none() {
        return Err("`:share` needs the result of a challenge that has ended.".into());
    }
    let text = compute_result(game).format_chat_message();
    renderer.render(ReplOutput::Text(text.clone()))?;
    renderer.render(ReplOutput::Clipboard(text))?;
    Ok(CommandControlFlow::Continue)
}

fn compute_result(game: &mut GameController) -> ChallengeResult<'_> {
    // Commit first, so that the streak includes this game. The session reports a commit error.
    let is_stored = game.journal.commit().is_ok() && game.journal.path().is_some();
    let catalog = is_stored.then(|| game.store.read_catalog(|| false).ok()).flatten();
    let summary = GameSummary::from_record(game.journal.record());
    // For a file older than format version 4, only the catalog has the attempt number.
    let stored_summary =
        catalog.as_ref().and_then(|catalog| catalog.find_summary(summary.checksum));
    let attempt = stored_summary.cloned().unwrap_or(summary);
    let history = catalog.map(|catalog| ChallengeHistory::new(&catalog.games));
    let streak =
        history.map(|history| history.compute_current_streak(game_number::get_current_date()));
    ChallengeResult { game: game.game(), attempt, streak }
}

/// Shows the best known solution, in the replay viewer if the renderer can run it. During an
/// attempt, this counts as a hint.
pub fn show_solution(game: &mut GameController, renderer: &mut dyn Renderer) -> CommandResult {
    let number = match game.mode() {
        ReplMode::Standard => {
            return Err("Only a challenge has a solution to watch: try `:challenge`.".into());
        }
        ReplMode::Puzzle(_) => return Err(super::puzzle::USE_HINT_MESSAGE.into()),
        ReplMode::Challenge(number) => number,
    };
    if game.position().ending().is_none() {
        game.record_hint();
        game.show_board("", renderer)?;
    }
    let routes = challenge::solution(number);
    let mut solution = game.position().setup().clone().start();
    // A stored file can contain any board under a challenge's number.
    if routes.iter().any(|route| solution.play(route).is_err()) {
        return Err(
            format!("This game does not have the board and pieces of challenge {number}.").into()
        );
    }
    if renderer.profile().aim_mode == AimMode::Arrows {
        return Ok(CommandControlFlow::ShowSolution(Box::new(Record::new(
            solution,
            Timestamp::UNIX_EPOCH,
        ))));
    }
    let mut board = game.build_board_context(renderer.profile());
    board.position = solution.compute_position_after(0);
    for (piece_number, route) in (1..).zip(&routes) {
        if renderer.is_interrupted() {
            break;
        }
        board.highlight = MoveSimulation::new(&board.position, route).piece;
        let message = format!(
            "The best known solution, piece {piece_number} of {}: `{route}`.",
            routes.len()
        );
        renderer.render(ReplOutput::Board(Box::new(board.clone()), message))?;
        renderer.render(ReplOutput::Pause(SOLUTION_FRAME_DELAY))?;
        board.position.play(route).expect("the solution has only legal moves");
    }
    show_initial_board(game, renderer)
}
