//! A puzzle at the prompt: its hints, its attempts, and advancing to the next puzzle.

use std::time::Duration;

use tetris::puzzle::{self, Hint};
use tetris::text::format_count;
use tetris::{Ending, Game, Piece};

use crate::diagnostics::Severity;
use crate::game_number;
use crate::render::messages;
use crate::repl::advice;
use crate::repl::controller::GameController;
use crate::repl::renderer::{AimMode, CommandControlFlow, CommandResult, Renderer, ReplOutput};

pub const USE_HINT_MESSAGE: &str = "In a puzzle, `:hint` knows the solution.";
const LAST_LESSON_NUMBER: u64 = 5;
/// How long a solved board is displayed before the next puzzle.
const NEXT_PUZZLE_DELAY: Duration = Duration::from_millis(900);

/// The attempts and hints used on the current puzzle.
#[derive(Debug, Default)]
pub struct PuzzleProgress {
    pub hint_count: u32,
    abandoned_attempt_count: u32,
    /// The longest list of placements reached in the current attempt.
    placements: Vec<Piece>,
}

impl PuzzleProgress {
    /// Counts a new attempt if the placements in `game` diverge from `self.placements`. Undo and
    /// redo alone do not start an attempt.
    fn track_game(&mut self, game: &Game) {
        let placements: Vec<_> = game.iter_locks().map(|(_, lock)| lock.piece).collect();
        if self.placements.starts_with(&placements) {
            return;
        }
        if !placements.starts_with(&self.placements) {
            self.abandoned_attempt_count += 1;
        }
        self.placements = placements;
    }

    fn attempt_number(&self) -> u32 {
        self.abandoned_attempt_count + 1
    }
}

pub fn start_next_attempt(
    game: &mut GameController,
    number: u64,
    renderer: &mut dyn Renderer,
) -> CommandResult {
    game.journal.undo(usize::MAX);
    let progress = &mut game.puzzle_progress;
    progress.abandoned_attempt_count += 1;
    progress.placements.clear();
    let message = format!("Try {}. `:hint` shows a way.", progress.attempt_number());
    show_board_change(game, number, &message, renderer)
}

/// Shows the board with `message`, or with the outcome if the puzzle has ended.
pub fn show_board_change(
    game: &mut GameController,
    number: u64,
    message: &str,
    renderer: &mut dyn Renderer,
) -> CommandResult {
    game.puzzle_progress.track_game(game.journal.record().game());
    let message = match game.position().ending() {
        Some(Ending::Finished) => return show_solved_puzzle(game, number, renderer),
        Some(ending) => format!("{ending}. Enter starts another try, and `:undo` steps back."),
        // Report an unsolvable position only in a lesson. In other puzzles, the message would
        // reveal the solution.
        None if number <= LAST_LESSON_NUMBER
            && let Some(Hint::Undo(piece_count)) = puzzle::hint(game.game()) =>
        {
            format_unsolvable_message(piece_count)
        }
        None => message.into(),
    };
    game.show_board(&message, renderer)
}

/// Formats the goal of puzzle `number`, followed by its lesson if it has one.
pub fn format_introduction(game: &GameController, number: u64, renderer: &dyn Renderer) -> String {
    let goal = game.position().setup().goal();
    let rows_text = format_count(goal.target_row_count().unwrap_or(0), "row");
    let pieces_text = format_count(goal.piece_limit().unwrap_or(0), "piece");
    // The transcript of a script does not depend on stored data.
    let is_solved = game.store.is_persistent() && game.store.load_solved_puzzles().contains(number);
    let solved_suffix = if is_solved { " (solved)" } else { "" };
    let mut lines =
        vec![format!("Puzzle {number}{solved_suffix}: clear {rows_text} with {pieces_text}.")];
    lines.extend(get_lesson_text(number, renderer.profile().aim_mode).map(String::from));
    if !renderer.profile().is_graphical() {
        lines.push(messages::describe_stack(game.position().board()));
    }
    lines.join("\n")
}

pub fn show_hint(game: &mut GameController, renderer: &mut dyn Renderer) -> CommandResult {
    let hint = puzzle::hint(game.game()).ok_or("There is nothing here to solve.")?;
    game.record_hint();
    match hint {
        Hint::Play(spot) => advice::suggest_spot(game, &spot, "leads to a solution", renderer),
        Hint::Undo(piece_count) => {
            game.show_board(&format_unsolvable_message(piece_count), renderer)
        }
    }
}

fn show_solved_puzzle(
    game: &mut GameController,
    number: u64,
    renderer: &mut dyn Renderer,
) -> CommandResult {
    let attempts_text = match game.puzzle_progress.attempt_number() {
        1 => "1 try".into(),
        attempt_count => format!("{attempt_count} tries"),
    };
    let hints_text = format_count(game.puzzle_progress.hint_count, "hint");
    // A daily puzzle has no successor, because `number + 1` does not encode the same date.
    let is_daily = game_number::decode_date(number).is_some();
    let prefix = if is_daily { format!("Puzzle {number}: solved") } else { "Solved".into() };
    let save_result = game.store.record_solved_puzzle(number);
    game.show_board(&format!("{prefix} in {attempts_text}, with {hints_text}."), renderer)?;

    let mut flow = CommandControlFlow::GameOver;
    if !is_daily && !renderer.profile().quits_after_result {
        renderer.render(ReplOutput::Pause(NEXT_PUZZLE_DELAY))?;
        let next_number =
            game.store.load_solved_puzzles().find_first_unsolved(number.saturating_add(1));
        game.replace_game(game.store.start_game(puzzle::setup(next_number)));
        let introduction = format_introduction(game, next_number, renderer);
        let message =
            format!("Puzzle {number} solved: {attempts_text}, {hints_text}. {introduction}");
        flow = game.show_board(&message, renderer)?;
    }
    if let Err(error) = save_result {
        let warning = format!("the solved puzzle was not recorded: {error}");
        renderer.render(ReplOutput::Diagnostic(Severity::Warning, warning))?;
    }
    Ok(flow)
}

fn format_unsolvable_message(undo_piece_count: usize) -> String {
    format!(
        "No solution is left: `:undo {}` goes back to one.",
        format_count(undo_piece_count, "piece")
    )
}

fn get_lesson_text(number: u64, aim_mode: AimMode) -> Option<&'static str> {
    Some(match (number, aim_mode) {
        (1, _) => "`a` and `d` move the piece, `w` and `s` turn it. Head for the gap: `d`, Enter.",
        (2, _) => "Every move also drops the piece a row, so there is not one to waste here.",
        (3, AimMode::Arrows) => {
            "`::` shades every clean fit. Tab steps through them, and Enter plays one."
        }
        (3, AimMode::Tab) => {
            "Let the game steer: Tab offers each place, with the route that leads there."
        }
        (3, AimMode::Unavailable) => {
            "Let the game steer: `:spots` gives each place, with the route that leads there."
        }
        (4, _) => "A piece must move while it can, so it topples: stand it in the opening.",
        (5, _) => "Some places take a detour: go past the ledge, and come back under it.",
        (6, _) => "The lessons are over. Puzzles never run out, and `:challenge` is a game to win.",
        _ => return None,
    })
}
