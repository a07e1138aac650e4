//! The state of a REPL session, and the dispatcher for its commands.

use std::io;
use std::sync::Arc;

use tetris::{Position, Rules, Setup};

use super::command::{Command, CommandSpec, GameSource};
use super::controller::GameController;
use super::editor_context::EditorContext;
use super::line::{self, LineOrigin, ParsedLine};
use super::renderer::{CommandControlFlow, CommandError, CommandResult, Renderer, ReplOutput};
use super::sequences::SequenceController;
use super::{advice, help, modes};
use crate::diagnostics::Severity;
use crate::files::format_path;
use crate::game_number;
use crate::render::sequences::SequenceView;
use crate::render::{listings, messages};
use crate::store::{Journal, Settings, Store};

/// The number of ended games in the game list, and in each leaderboard.
const MAX_LISTED_GAMES: usize = 5;

#[derive(Debug)]
pub enum SessionStart {
    Game(Journal, Settings),
    /// Starts a copy of a game. The `usize` is the number of actions to undo.
    Branch(Journal, Settings, usize),
    Batch(SequenceView),
}

#[derive(Debug)]
pub struct Session {
    pub(super) store: Store,
    /// `None` until the first `:play`, if the session started at the batch prompt.
    game: Option<GameController>,
    sequences: SequenceController,
    is_batch_prompt: bool,
    /// Whether a sequence changed more recently than the board, so that `:undo` applies to it.
    is_sequence_focused: bool,
    /// Whether an empty line may be part of a pasted list of sequences.
    is_after_sequence: bool,
}

impl Session {
    pub fn new(start: SessionStart, store: Store) -> Self {
        let mut view = SequenceView::FinalGrid;
        let game = match start {
            SessionStart::Game(journal, settings) => {
                Some(GameController::new(journal, store.clone(), settings))
            }
            SessionStart::Branch(journal, settings, undo_count) => {
                let mut game = GameController::new(journal, store.clone(), settings);
                game.journal = game.journal.create_branch(undo_count);
                Some(game)
            }
            SessionStart::Batch(initial_view) => {
                view = initial_view;
                None
            }
        };
        Self {
            store,
            is_batch_prompt: game.is_none(),
            game,
            sequences: SequenceController::new(view),
            is_sequence_focused: false,
            is_after_sequence: false,
        }
    }

    /// Returns the game on display, or `None` at the batch prompt.
    fn visible_game(&self) -> Option<&GameController> {
        self.game.as_ref().filter(|_| !self.is_batch_prompt)
    }

    fn visible_game_mut(&mut self) -> Option<&mut GameController> {
        self.game.as_mut().filter(|_| !self.is_batch_prompt)
    }

    /// Returns the position of the current game, even at the batch prompt.
    pub(super) fn position(&self) -> Option<&Position> {
        self.game.as_ref().map(GameController::position)
    }

    /// Returns the state that the arcade modifies.
    pub fn arcade_state_mut(&mut self) -> Option<(&mut Journal, &mut Settings)> {
        self.visible_game_mut().map(|game| (&mut game.journal, &mut game.settings))
    }

    pub(super) fn format_prompt(&self) -> String {
        self.visible_game().map_or_else(|| "batch> ".into(), GameController::format_prompt)
    }

    pub(super) fn build_editor_context(&self, renderer: &dyn Renderer) -> EditorContext {
        EditorContext {
            board: self.visible_game().map(|game| game.build_board_context(renderer.profile())),
            last_sequence: Arc::clone(&self.sequences.last_sequence),
            is_sequence_focused: self.is_sequence_focused,
            store: self.store.clone(),
        }
    }

    /// Renders the initial output, at start-up and on return from the arcade.
    pub(super) fn open(&mut self, renderer: &mut dyn Renderer) -> io::Result<CommandControlFlow> {
        let result = match self.visible_game_mut() {
            Some(game) => modes::show_initial_board(game, renderer),
            None => renderer
                .print_text("Type a sequence such as I0,I4; `,Q8` adds to it. Ctrl-D quits."),
        };
        self.finish_line(result, renderer)
    }

    pub(super) fn run_line(
        &mut self,
        line: &str,
        origin: LineOrigin,
        renderer: &mut dyn Renderer,
    ) -> io::Result<CommandControlFlow> {
        let result = self.dispatch_line(line, origin, renderer);
        self.finish_line(result, renderer)
    }

    /// Returns a warning if the case list has changed since its file was loaded or saved.
    pub(super) fn format_unsaved_warning(&self) -> Option<String> {
        let path =
            self.sequences.cases.find_unsaved_path(self.sequences.last_sequence.sequence())?;
        Some(format!(
            "{} has unsaved changes: `:save` at `batch>`, or quit again.",
            format_path(path)
        ))
    }

    /// Renders the exit message, if there is one.
    pub(super) fn close(&mut self, renderer: &mut dyn Renderer) -> io::Result<()> {
        const RESUME_MESSAGE: &str = "The game is stored: `tetris play --resume` plays on.";
        let exit_message = match self.visible_game_mut() {
            Some(game) => {
                let is_stored = game.journal.commit().is_ok() && game.journal.is_resumable();
                is_stored.then(|| RESUME_MESSAGE.into())
            }
            None => self.sequences.take_summary(),
        };
        exit_message.map_or(Ok(()), |text| renderer.render(ReplOutput::Text(text)))
    }

    /// Renders the error in `result`, if any, and a notice while the game cannot be stored.
    fn finish_line(
        &mut self,
        result: CommandResult,
        renderer: &mut dyn Renderer,
    ) -> io::Result<CommandControlFlow> {
        let mut flow = CommandControlFlow::Continue;
        match result {
            Ok(requested_flow) => flow = requested_flow,
            Err(CommandError::Output(error)) => return Err(error),
            Err(CommandError::Store(error)) => {
                renderer.render(ReplOutput::Diagnostic(Severity::Error, error.to_string()))?
            }
            Err(CommandError::Rejected(reason)) => {
                renderer.render(ReplOutput::Rejection(reason))?
            }
        }
        if let Some(Err(error)) = self.visible_game_mut().map(|game| game.journal.commit()) {
            let cause = error.format_cause();
            let notice = format!("This game is not being stored: {cause}. Try `:save FILE`.");
            renderer.render(ReplOutput::Note(notice))?;
        }
        Ok(flow)
    }

    fn dispatch_line(
        &mut self,
        text: &str,
        origin: LineOrigin,
        renderer: &mut dyn Renderer,
    ) -> CommandResult {
        let line = line::parse(text, self.visible_game().map(|game| game.position().rules()))?;
        if !matches!(line, ParsedLine::Blank | ParsedLine::Comment) {
            self.is_after_sequence = matches!(line, ParsedLine::Sequence(_));
        }
        let focuses_sequence = line.focuses_sequence();
        let flow = match line {
            ParsedLine::Comment => {
                if self.is_batch_prompt {
                    self.sequences.cases.push_comment(text.trim());
                }
                CommandControlFlow::Continue
            }
            ParsedLine::Blank => self.handle_empty_line(renderer)?,
            ParsedLine::Sequence(text) => self.sequences.evaluate_sequence(text, renderer)?,
            ParsedLine::Moves(moves) => self
                .visible_game_mut()
                .ok_or("Moves are for the game.")?
                .play_moves(&moves, origin, renderer)?,
            ParsedLine::Command(spec, command) => self.dispatch_command(spec, command, renderer)?,
        };
        self.is_sequence_focused = focuses_sequence.unwrap_or(self.is_sequence_focused);
        Ok(flow)
    }

    fn dispatch_command(
        &mut self,
        spec: &CommandSpec,
        command: Command,
        renderer: &mut dyn Renderer,
    ) -> CommandResult {
        let is_batch_prompt = self.is_batch_prompt;
        let targets_sequence = is_batch_prompt || self.is_sequence_focused;
        let has_moves = self
            .game
            .as_ref()
            .is_some_and(|game| !game.journal.record().game().actions().is_empty());
        let saves_sequences = is_batch_prompt || (self.is_sequence_focused && !has_moves);
        let game = self
            .game
            .as_mut()
            .filter(|_| !is_batch_prompt)
            .ok_or_else(|| spec.format_batch_mode_error());
        match command {
            Command::Undo(count) if targets_sequence => self.sequences.undo(count, renderer),
            Command::Redo(count) if targets_sequence => self.sequences.redo(count, renderer),
            Command::Undo(count) => game?.undo(count, renderer),
            Command::Redo(count) => game?.redo(count, renderer),
            Command::Save(path) if saves_sequences => {
                self.sequences.save_cases(path, &self.store, renderer)
            }
            Command::Save(None) => Err(spec.format_usage_error().into()),
            Command::Save(Some(path)) => {
                if targets_sequence {
                    renderer.print_text(
                        "This saves the game. To save the sequences, enter `:batch` first.",
                    )?;
                }
                game?.save_game(&path, renderer)
            }
            Command::Load(path) if is_batch_prompt => self.sequences.load_cases(&path, renderer),
            Command::Load(path) => game?.open_game(GameSource::File(path), renderer),
            Command::ListCases => self.sequences.list_cases(renderer),
            Command::DeleteCase(line_number) => self.sequences.delete_case(line_number, renderer),
            Command::Help | Command::ShowRules if is_batch_prompt => {
                renderer.print_page(help::render_batch_help())
            }
            Command::Help => {
                renderer.print_page(help::render_command_help(renderer.profile().aim_mode))
            }
            Command::ShowRules => renderer.print_text(game?.position().rules().help_text()),
            Command::Open(source) => game?.open_game(source, renderer),
            Command::Hint => advice::show_hint(game?, renderer),
            Command::Spots(first_number) => advice::list_spots(game?, first_number, renderer),
            Command::Go(spot_number) => advice::play_spot(game?, spot_number, renderer),
            Command::Auto(piece_count) => advice::run_autoplay(game?, piece_count, renderer),
            Command::Review => advice::show_review(game?, renderer),
            Command::Solution => modes::challenge::show_solution(game?, renderer),
            Command::Share => modes::challenge::share_result(game?, renderer),
            Command::Arcade => game?.switch_to_arcade(renderer),
            Command::Redraw => game?.show_board("", renderer),
            Command::DescribeStack => {
                renderer.print_text(&messages::describe_stack(game?.position().board()))
            }
            Command::ToggleGhost => game?.toggle_ghost(renderer),
            Command::Games => {
                let catalog = self.store.read_catalog(|| renderer.is_interrupted())?;
                renderer.print_page(listings::render_game_list(
                    &catalog,
                    MAX_LISTED_GAMES,
                    ":resume",
                ))
            }
            Command::Scores => {
                let catalog = self.store.read_catalog(|| renderer.is_interrupted())?;
                let solved = self.store.load_solved_puzzles();
                renderer.print_page(listings::render_scores(catalog, &solved, MAX_LISTED_GAMES))
            }
            Command::Draw(view, text) => self.sequences.evaluate_with_view(view, &text, renderer),
            Command::SwitchToBatch => self.switch_to_batch(renderer),
            Command::SwitchToBoard => self.switch_to_board(renderer),
            Command::Quit => Ok(CommandControlFlow::Quit),
        }
    }

    fn handle_empty_line(&mut self, renderer: &mut dyn Renderer) -> CommandResult {
        let may_be_pasted = self.is_after_sequence && renderer.profile().has_unmarked_pastes;
        match &mut self.game {
            None => Ok(CommandControlFlow::Continue),
            Some(_) if self.is_batch_prompt => {
                self.is_after_sequence = true;
                self.switch_to_board(renderer)
            }
            Some(game) if may_be_pasted => {
                game.show_board("After a sequence, an empty line moves nothing.", renderer)
            }
            Some(game) => {
                self.is_sequence_focused = false;
                modes::handle_empty_line(game, renderer)
            }
        }
    }

    fn switch_to_batch(&mut self, renderer: &mut dyn Renderer) -> CommandResult {
        if !std::mem::replace(&mut self.is_batch_prompt, true) {
            self.sequences.take_summary();
        }
        renderer.print_text(
            "Type a sequence such as I0,I4; `,Q8` adds to it. `:play` goes to the game.",
        )
    }

    fn switch_to_board(&mut self, renderer: &mut dyn Renderer) -> CommandResult {
        self.is_sequence_focused = false;
        let was_batch_prompt = std::mem::take(&mut self.is_batch_prompt);
        let summary = was_batch_prompt.then(|| self.sequences.take_summary()).flatten();
        if let Some(game) = &mut self.game {
            return game.show_board(&summary.unwrap_or_default(), renderer);
        }
        let journal =
            self.store.start_game(Setup::new(Rules::default(), game_number::generate_seed()));
        let game = GameController::new(journal, self.store.clone(), self.store.load_settings());
        modes::show_initial_board(self.game.insert(game), renderer)
    }
}
