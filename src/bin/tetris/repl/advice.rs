//! The advisor commands: `:hint`, `:spots`, `:go`, `:auto` and `:review`.

use std::time::Duration;

use tetris::advisor::{self, Advice, Mistake};
use tetris::frontend::CellStyle;
use tetris::text::format_count;
use tetris::view::TextBuffer;
use tetris::{Action, Spot};

use super::controller::GameController;
use super::line::LineOrigin;
use super::modes::{self, ReplMode, puzzle};
use super::renderer::{CommandControlFlow, CommandError, CommandResult, Renderer, ReplOutput};
use crate::render::{self, messages, review};

const MAX_AUTO_PIECES: usize = 100_000;
/// The delay between frames of `:auto`, reduced if the sum would exceed `MAX_TOTAL_AUTO_DELAY`.
const AUTO_FRAME_DELAY: Duration = Duration::from_millis(150);
const MAX_TOTAL_AUTO_DELAY: Duration = Duration::from_secs(5);

/// Computes advice for the active piece and sets the advisor assist flag. Fails if the game is over
/// or there are fewer than `min_spot_count` placements.
fn request_advice(
    game: &mut GameController,
    min_spot_count: usize,
) -> Result<Advice, CommandError> {
    game.ensure_not_over()?;
    let advice = advisor::compute_advice(game.position());
    if advice.spots.len() < min_spot_count {
        let placements_text = format_count(advice.spots.len(), "place");
        return Err(format!("This piece has {placements_text}: `:spots` shows them.").into());
    }
    game.record_hint();
    Ok(advice)
}

pub fn show_hint(game: &mut GameController, renderer: &mut dyn Renderer) -> CommandResult {
    if let ReplMode::Puzzle(_) = game.mode() {
        return puzzle::show_hint(game, renderer);
    }
    let Advice { spots, plan } = request_advice(game, 1)?;
    let best_spot = &spots[0];
    let purpose = messages::describe_plan(&plan);
    let reason = if best_spot.route.iter().next() == Some(Action::Hold) {
        let effect = purpose.unwrap_or_else(|| messages::describe_effect(best_spot));
        format!("swaps in the {}, which {effect}", best_spot.piece.kind())
    } else {
        purpose.unwrap_or_else(|| messages::explain_choice(best_spot, &spots))
    };
    suggest_spot(game, best_spot, &reason, renderer)
}

/// Highlights `spot`, displays its route with `reason`, and prefills the next line with the route.
pub fn suggest_spot(
    game: &mut GameController,
    spot: &Spot,
    reason: &str,
    renderer: &mut dyn Renderer,
) -> CommandResult {
    game.show_highlighted_board(
        Some(spot.piece),
        &describe_spot(spot, reason, renderer),
        renderer,
    )?;
    Ok(CommandControlFlow::PrefillRoute(spot.route.to_string()))
}

/// Formats the route of `spot` and `reason`. Non-graphical output also describes the placement.
fn describe_spot(spot: &Spot, reason: &str, renderer: &dyn Renderer) -> String {
    if renderer.profile().is_graphical() {
        format!("`{}` {reason}.", spot.route)
    } else {
        format!("`{}` {}; {reason}.", spot.route, spot.piece.describe())
    }
}

pub fn list_spots(
    game: &mut GameController,
    first_number: usize,
    renderer: &mut dyn Renderer,
) -> CommandResult {
    let all_spots = request_advice(game, first_number)?.spots;
    let remaining_spots = &all_spots[first_number - 1..];
    let page_spots =
        &remaining_spots[..remaining_spots.len().min(renderer.profile().spots_per_page)];
    let mut page = TextBuffer::default();
    if renderer.profile().is_graphical() {
        page = render::spots::render_thumbnails(
            game.position(),
            page_spots,
            first_number,
            renderer.terminal_size().column_count,
        );
    }
    for (spot_number, spot) in (first_number..).zip(page_spots) {
        page.push(
            &format!(
                "{spot_number}: {}",
                describe_spot(spot, &messages::describe_effect(spot), renderer)
            ),
            CellStyle::Plain,
        );
    }
    let next_number = first_number + page_spots.len();
    let next_page_hint = if next_number <= all_spots.len() {
        format!("`:spots {next_number}` shows more, and ")
    } else {
        String::new()
    };
    let placements_text = format_count(all_spots.len(), "place");
    game.show_advice_page(
        page,
        &format!("{placements_text}, best first: {next_page_hint}`:go N` plays to one."),
        renderer,
    )
}

pub fn play_spot(
    game: &mut GameController,
    spot_number: usize,
    renderer: &mut dyn Renderer,
) -> CommandResult {
    let spots = request_advice(game, spot_number)?.spots;
    game.play_moves(&spots[spot_number - 1].route, LineOrigin::Typed, renderer)
}

pub fn run_autoplay(
    game: &mut GameController,
    piece_count: usize,
    renderer: &mut dyn Renderer,
) -> CommandResult {
    if piece_count > MAX_AUTO_PIECES {
        return Err(format!("`:auto` plays at most {MAX_AUTO_PIECES} pieces at a time.").into());
    }
    let mut played_count = 0;
    loop {
        game.ensure_not_over()?;
        let best_spot = advisor::best(game.position()).ok_or("There is no placement.")?;
        game.record_hint();
        let lock = game.apply_actions(&best_spot.route, renderer)?;
        played_count += 1;
        let is_interrupted = renderer.is_interrupted();
        let progress = if is_interrupted {
            format!("Stopped after {}.", format_count(played_count, "piece"))
        } else if piece_count > 1 {
            format!("{played_count} of {piece_count}.")
        } else {
            String::new()
        };
        let message = game.format_move_message(lock, &progress, renderer.profile());
        if is_interrupted || played_count == piece_count || game.position().is_game_over() {
            return modes::show_board_change(game, &message, renderer);
        }
        game.show_board(&message, renderer)?;
        renderer.render(ReplOutput::Pause(
            AUTO_FRAME_DELAY.min(MAX_TOTAL_AUTO_DELAY / piece_count as u32),
        ))?;
    }
}

pub fn show_review(game: &mut GameController, renderer: &mut dyn Renderer) -> CommandResult {
    if let ReplMode::Puzzle(_) = game.mode() {
        return Err(puzzle::USE_HINT_MESSAGE.into());
    }
    let review = review::review_game(game.game(), advisor::DEFAULT_MISTAKE_COUNT, || {
        renderer.is_interrupted()
    });
    if renderer.is_interrupted() {
        return Err("The review was interrupted.".into());
    }
    if review.heights.is_empty() {
        return Err("There is nothing to review until a piece has locked.".into());
    }
    if game.position().ending().is_none() {
        game.record_hint();
    }
    // Reserve one row for a notice and one for the next prompt.
    let row_count = renderer.terminal_size().row_count.saturating_sub(2);
    let page = review::render_review(
        game.game(),
        &review,
        renderer.profile().output_mode,
        row_count,
        |mistake| format_undo_instructions(game, mistake),
    );
    game.show_advice_page(page, "", renderer)
}

fn format_undo_instructions(game: &GameController, mistake: &Mistake) -> String {
    let moves_since_mistake = game
        .game()
        .count_actions_since_piece(mistake.piece_number())
        .expect("`mistake` should refer to a piece of `game`");
    let locks_since_mistake =
        (game.position().tally().pieces + 1 - mistake.piece_number()) as usize;
    let has_active_piece_moved =
        game.game().count_undo_actions(locks_since_mistake) < moves_since_mistake;
    let undo_command = format!(
        ":undo {}",
        format_count(locks_since_mistake + usize::from(has_active_piece_moved), "piece")
    );
    match game.journal.path() {
        Some(path) => {
            format!(
                "{undo_command}, or {}",
                review::format_resume_command(path, &game.store, mistake)
            )
        }
        None => undo_command,
    }
}
