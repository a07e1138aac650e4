//! The game at the prompt: moves, undo and redo, and rendering the board.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tetris::record::AssistFlag;
use tetris::text::{format_count, join_items};
use tetris::view::{Ghost, TextBuffer};
use tetris::{Action, ActionError, Game, LockResult, Moves, Piece, Position, Setup};

use super::argument::{GameSelector, UndoCount};
use super::command::GameSource;
use super::editor_context::BoardContext;
use super::line::LineOrigin;
use super::modes::puzzle::PuzzleProgress;
use super::modes::{self, ReplMode};
use super::move_message::{MAX_MESSAGE_WIDTH, MoveMessageFormatter};
use super::renderer::{
    AimMode, CommandControlFlow, CommandError, CommandResult, RenderProfile, Renderer, ReplOutput,
};
use super::simulation::{MoveSimulation, StopReason};
use crate::diagnostics::Severity;
use crate::files::format_path;
use crate::game_number;
use crate::store::{Journal, Settings, Store};

#[derive(Debug)]
pub struct GameController {
    pub journal: Journal,
    pub store: Store,
    pub settings: Settings,
    pub puzzle_progress: PuzzleProgress,
    /// Whether the message that par is exceeded has been shown.
    pub has_announced_par: bool,
    /// The notice to show once, when the game gets its first assist flag.
    pub assist_notice: Option<&'static str>,
    /// The index ranges of the actions, played or undone, that were each entered as one route.
    aimed_routes: Vec<Range<usize>>,
    message_formatter: MoveMessageFormatter,
    /// The note in the panel of the board on display.
    panel_note: Option<&'static str>,
    has_explained_parity: Arc<AtomicBool>,
}

impl GameController {
    pub fn new(mut journal: Journal, store: Store, settings: Settings) -> Self {
        let mode = ReplMode::from_goal(journal.record().setup().goal());
        if !mode.is_stored() {
            journal.disable_persistence();
        }
        Self {
            assist_notice: mode
                .assist_notice()
                .filter(|_| journal.record().assist_flags().is_empty()),
            journal,
            store,
            settings,
            puzzle_progress: PuzzleProgress::default(),
            has_announced_par: false,
            aimed_routes: Vec::new(),
            message_formatter: MoveMessageFormatter::default(),
            panel_note: None,
            has_explained_parity: Arc::default(),
        }
    }

    /// Switches to the game in `journal`. Rule tips that have been shown are not repeated.
    pub fn replace_game(&mut self, journal: Journal) {
        let message_formatter = std::mem::take(&mut self.message_formatter);
        *self = Self { message_formatter, ..Self::new(journal, self.store.clone(), self.settings) };
    }

    /// Replaces the current game with the one that `source` selects. If `source` is the current
    /// challenge and `is_past_par` returns `true`, starts another attempt.
    pub fn open_game(&mut self, source: GameSource, renderer: &mut dyn Renderer) -> CommandResult {
        if let GameSource::Challenge(selector) = source
            && self.mode() == ReplMode::Challenge(selector.resolve_number())
            && modes::challenge::is_past_par(self.position())
        {
            return modes::challenge::start_next_attempt(self, renderer);
        }
        let store = &self.store;
        let mut read_errors = Vec::new();
        let result = match source {
            GameSource::New { rules, seed } => {
                let rules = rules.unwrap_or(self.position().rules());
                Ok(store
                    .start_game(Setup::new(rules, seed.unwrap_or_else(game_number::generate_seed))))
            }
            GameSource::Puzzle(selector) => {
                Ok(store.start_puzzle(selector.map(GameSelector::resolve_number)))
            }
            GameSource::Challenge(selector) => {
                store.open_challenge(selector.resolve_number(), &mut read_errors)
            }
            GameSource::File(path) => store.open_game(&path),
            GameSource::Latest => store.resume_game(None, self.journal.path(), &mut read_errors),
        };
        for error in read_errors {
            renderer.render(ReplOutput::Diagnostic(Severity::Warning, error.to_string()))?;
        }
        self.replace_game(result?);
        modes::show_initial_board(self, renderer)
    }

    pub fn game(&self) -> &Game {
        self.journal.record().game()
    }

    pub fn position(&self) -> &Position {
        self.game().position()
    }

    pub fn mode(&self) -> ReplMode {
        ReplMode::from_goal(self.position().setup().goal())
    }

    /// Returns a prompt such as `[a - w s]> `, where `-` is a move that is not legal.
    pub fn format_prompt(&self) -> String {
        let position = self.position();
        let format_key =
            |&action: &Action| if position.is_legal(action) { action.letter() } else { '-' };
        format!("[{}]> ", join_items(position.rules().moves().iter().map(format_key), " "))
    }

    pub fn build_board_context(&self, profile: &RenderProfile) -> BoardContext {
        let has_ghost = self.position().rules().has_drop_moves() || profile.shows_clean_fits;
        BoardContext {
            position: self.position().clone(),
            ghost: if has_ghost { self.settings.ghost } else { Ghost::Hidden },
            aim_mode: profile.aim_mode,
            highlight: None,
            panel_note: self.panel_note,
            has_explained_parity: Arc::clone(&self.has_explained_parity),
        }
    }

    pub fn ensure_not_over(&self) -> Result<(), CommandError> {
        self.position().ending().map_or(Ok(()), |_| Err(self.mode().game_over_message().into()))
    }

    pub fn record_hint(&mut self) {
        self.journal.add_assist_flag(AssistFlag::Advisor);
        self.puzzle_progress.hint_count += 1;
    }

    /// Plays `moves` until one is illegal or the piece locks.
    pub fn play_moves(
        &mut self,
        moves: &Moves,
        origin: LineOrigin,
        renderer: &mut dyn Renderer,
    ) -> CommandResult {
        let MoveSimulation { applied_count, stop_reason, .. } =
            MoveSimulation::new(self.position(), moves);
        let dropped_moves = format_count(moves.len() - applied_count, "move");
        let suffix = match stop_reason {
            StopReason::Rejected(_, ActionError::GameOver) => {
                return Err(self.mode().game_over_message().into());
            }
            StopReason::Rejected(action, error) if applied_count == 0 => {
                return Err(format!("`{action}` {error}.").into());
            }
            StopReason::Rejected(action, error) => {
                format!("Move {} (`{action}`) {error}: {dropped_moves} dropped.", applied_count + 1)
            }
            StopReason::Locked(_) if applied_count < moves.len() => {
                format!("{dropped_moves} dropped.")
            }
            StopReason::Locked(_) | StopReason::MovesExhausted => String::new(),
        };
        if !suffix.is_empty() {
            renderer.render(ReplOutput::DroppedMoves(suffix.clone()))?;
        }
        let start_index = self.game().actions().len();
        let lock = self.apply_actions(moves.iter().take(applied_count), renderer)?;
        if origin == LineOrigin::Aimed {
            self.aimed_routes.push(start_index..start_index + applied_count);
        }
        let message = self.format_move_message(lock, &suffix, renderer.profile());
        modes::show_board_change(self, &message, renderer)
    }

    /// Applies legal `actions` and returns the lock result of the last, whose points include the
    /// drop points since the last board shown. The caller shows the final position.
    pub fn apply_actions(
        &mut self,
        actions: impl IntoIterator<Item = Action>,
        renderer: &mut dyn Renderer,
    ) -> Result<Option<LockResult>, CommandError> {
        let mut actions = actions.into_iter().peekable();
        let mut lock = None;
        let mut displayed_score = self.position().tally().score;
        while let Some(action) = actions.next() {
            let discards_redo =
                self.game().redo_actions().first().is_some_and(|&undone| undone != action);
            if discards_redo {
                let played_count = self.game().actions().len();
                self.aimed_routes.retain(|route| route.end <= played_count);
            }
            lock = self.journal.apply(action).map_err(|error| format!("`{action}` {error}."))?;
            let score = self.position().tally().score;
            if let Some(lock) = &mut lock {
                lock.points = score - displayed_score;
            }
            if renderer.profile().shows_intermediate_moves && actions.peek().is_some() {
                displayed_score = score;
                let message = self.format_move_message(lock, "", renderer.profile());
                self.show_board(&message, renderer)?;
            }
        }
        Ok(lock)
    }

    pub fn format_move_message(
        &mut self,
        lock: Option<LockResult>,
        suffix: &str,
        profile: &RenderProfile,
    ) -> String {
        self.message_formatter.format_message(
            self.journal.record().position(),
            lock,
            suffix,
            profile,
        )
    }

    pub fn undo(&mut self, undo_count: UndoCount, renderer: &mut dyn Renderer) -> CommandResult {
        let played_count = self.game().actions().len();
        let move_count = match undo_count {
            UndoCount::Step => self.count_step_moves(|route| route.end == played_count),
            UndoCount::Moves(move_count) => move_count,
            UndoCount::Pieces(piece_count) => self.game().count_undo_actions(piece_count),
        };
        let played_piece_count = self.count_played_pieces();
        let undone_count = self.journal.undo(move_count);
        if undone_count == 0 {
            return Err("There is no move to undo.".into());
        }
        let piece_count = played_piece_count - self.count_played_pieces();
        let message = format!(
            "Undid {} of the game.",
            format_undo_count(undo_count, undone_count, piece_count)
        );
        modes::show_board_change(self, &message, renderer)
    }

    pub fn redo(&mut self, undo_count: UndoCount, renderer: &mut dyn Renderer) -> CommandResult {
        let game = self.game();
        let requested_count = match undo_count {
            UndoCount::Step => self.count_step_moves(|route| route.start == game.actions().len()),
            UndoCount::Moves(move_count) => move_count,
            UndoCount::Pieces(piece_count) => game.count_redo_actions(piece_count),
        };
        let move_count = requested_count.min(game.redo_actions().len());
        if move_count == 0 {
            return Err("There is no move to redo.".into());
        }
        let played_piece_count = self.count_played_pieces();
        let lock = self.apply_actions(game.redo_actions()[..move_count].to_vec(), renderer)?;
        let piece_count = self.count_played_pieces() - played_piece_count;
        let suffix = format!(
            "Redid {} of the game.",
            format_undo_count(undo_count, move_count, piece_count)
        );
        let message = self.format_move_message(lock, &suffix, renderer.profile());
        modes::show_board_change(self, &message, renderer)
    }

    /// Returns the length of the last aimed route that matches `predicate`, or 1 if none does.
    fn count_step_moves(&self, predicate: impl Fn(&&Range<usize>) -> bool) -> usize {
        self.aimed_routes.iter().rfind(predicate).map_or(1, Range::len)
    }

    /// Returns the number of locked pieces, plus 1 if the active piece has moved.
    fn count_played_pieces(&self) -> u32 {
        let locked_count = self.position().tally().pieces;
        let has_moved = self.game().count_actions_since_piece(locked_count + 1) > Some(0);
        locked_count + u32::from(has_moved)
    }

    pub fn save_game(&self, path: &Path, renderer: &mut dyn Renderer) -> CommandResult {
        if let ReplMode::Puzzle(number) = self.mode() {
            return Err(format!("A puzzle needs no saving: it is `:puzzle {number}`.").into());
        }
        self.store.save_record(self.journal.record(), path)?;
        renderer.render(ReplOutput::Note(format!("Saved to {}.", format_path(path))))?;
        Ok(CommandControlFlow::Continue)
    }

    pub fn switch_to_arcade(&self, renderer: &dyn Renderer) -> CommandResult {
        if !renderer.profile().supports_full_screen {
            return Err("The arcade needs a full-screen terminal.".into());
        }
        if !self.position().rules().supports_real_time() {
            return Err("The arcade plays the modern rules: start with `:new modern`.".into());
        }
        self.ensure_not_over()?;
        Ok(CommandControlFlow::SwitchToArcade)
    }

    pub fn toggle_ghost(&mut self, renderer: &mut dyn Renderer) -> CommandResult {
        self.settings.ghost = self.settings.ghost.toggle();
        self.store.save_settings(self.settings);
        let state = if self.settings.ghost == Ghost::Shown { "on" } else { "off" };
        self.show_board(&format!("The ghost is {state}."), renderer)
    }

    pub fn show_board(&mut self, message: &str, renderer: &mut dyn Renderer) -> CommandResult {
        self.show_highlighted_board(None, message, renderer)
    }

    pub fn show_highlighted_board(
        &mut self,
        highlight: Option<Piece>,
        message: &str,
        renderer: &mut dyn Renderer,
    ) -> CommandResult {
        let mut message = message.to_owned();
        self.panel_note = None;
        if let Some(notice) = self.commit_and_take_notice() {
            // A second message line would scroll the top of a modern board off a 24-row terminal.
            if is_wider_than_line(&message, notice)
                && renderer.profile().aim_mode == AimMode::Arrows
            {
                self.panel_note = Some(notice);
            } else {
                message = append_notice(&message, notice);
            }
        }
        let board = BoardContext { highlight, ..self.build_board_context(renderer.profile()) };
        renderer.render(ReplOutput::Board(Box::new(board), message))?;
        Ok(CommandControlFlow::Continue)
    }

    /// Shows a `page` of advice, followed by `message`.
    pub fn show_advice_page(
        &mut self,
        mut page: TextBuffer,
        message: &str,
        renderer: &mut dyn Renderer,
    ) -> CommandResult {
        let notice = self.commit_and_take_notice().unwrap_or_default();
        page.append(TextBuffer::from_text(&append_notice(message, notice)));
        renderer.print_page(page)
    }

    /// Commits the journal, so that no move or advice is displayed before it is on disk. Takes
    /// `assist_notice` if the game has an assist flag.
    fn commit_and_take_notice(&mut self) -> Option<&'static str> {
        // The session reports a commit error after it has executed the input line.
        let _ = self.journal.commit();
        let is_assisted = !self.journal.record().assist_flags().is_empty();
        self.assist_notice.take_if(|_| is_assisted)
    }
}

fn is_wider_than_line(message: &str, notice: &str) -> bool {
    message.len() + 1 + notice.len() > MAX_MESSAGE_WIDTH
}

fn append_notice(message: &str, notice: &str) -> String {
    let separator = if is_wider_than_line(message, notice) { "\n" } else { " " };
    format!("{message}{separator}{notice}").trim().into()
}

/// Formats the size of an undo or a redo in the unit of the input: pieces for a
/// request in pieces or for an aimed route, and otherwise moves.
fn format_undo_count(request: UndoCount, move_count: usize, piece_count: u32) -> String {
    let is_in_pieces = match request {
        UndoCount::Pieces(_) => true,
        UndoCount::Step => move_count > 1,
        UndoCount::Moves(_) => false,
    };
    if is_in_pieces && piece_count > 0 {
        format_count(piece_count, "piece")
    } else {
        format_count(move_count, "move")
    }
}
