//! The interactive REPL loop: passes lines from the editor to the session and renders its replies.

use std::io;

use tetris::frontend::ColorMode;
use tetris::text;

use super::line_editor::{EditorInput, InitialText, LineEditor};
use super::preview::MAX_LINE_BYTES;
use super::screen::Screen;
use super::{history, selector};
use crate::diagnostics::Severity;
use crate::render::OutputMode;
use crate::repl::line::LineOrigin;
use crate::repl::renderer::{CommandControlFlow, Renderer, ReplOutput};
use crate::repl::session::Session;
use crate::terminal::{
    self, INTERRUPTED, InputMode, StdioDeviceKind, TerminalGuard, TerminalModes, WakeReason,
};

pub struct Console {
    pub session: Session,
    editor: LineEditor,
    screen: Screen,
}

impl Console {
    pub fn new(
        session: Session,
        device: StdioDeviceKind,
        color_mode: ColorMode,
        output_mode: OutputMode,
    ) -> io::Result<Self> {
        let history_path = session.store.prepare_history_path();
        let history_path = history_path.and_then(|path| history::sanitize_history_file(path).ok());
        let mut editor = LineEditor::new(history_path).map_err(io::Error::other)?;
        // Under mintty without ConPTY, std reports a terminal that rustyline cannot control.
        let supports_full_screen =
            device == StdioDeviceKind::Terminal && editor.create_redraw_callback().is_ok();
        Ok(Self {
            session,
            editor,
            screen: Screen::new(color_mode, output_mode, supports_full_screen),
        })
    }

    /// Reads and executes lines until the user quits or switches to the arcade. `typeahead` is
    /// input received before the REPL started.
    pub fn run(&mut self, typeahead: &str) -> io::Result<CommandControlFlow> {
        let (lines, partial_line) = typeahead.rsplit_once('\n').unwrap_or(("", typeahead));
        let _guard = self.acquire_terminal()?;
        INTERRUPTED.take();
        self.screen.update_terminal_size();
        let mut flow = self.session.open(&mut self.screen)?;
        if flow.should_continue() {
            flow = self.run_buffered_lines(lines)?;
        }
        self.run_input_loop(flow, InitialText::Typed(partial_line.into()))
    }

    /// Reports `error`, a failure of the action requested by the last line, and resumes the loop.
    pub fn resume_after_error(&mut self, error: &anyhow::Error) -> io::Result<CommandControlFlow> {
        let _guard = self.acquire_terminal()?;
        self.screen.render(ReplOutput::Diagnostic(Severity::Error, format!("{error:#}")))?;
        self.run_input_loop(CommandControlFlow::Continue, InitialText::Empty)
    }

    fn run_input_loop(
        &mut self,
        mut flow: CommandControlFlow,
        mut initial_text: InitialText,
    ) -> io::Result<CommandControlFlow> {
        let mut has_warned = false;
        while flow.should_continue() {
            if let CommandControlFlow::PrefillRoute(route) = flow {
                initial_text = InitialText::Route(route);
            }
            flow = self.read_and_run_input(&std::mem::take(&mut initial_text))?;
            let warning = matches!(flow, CommandControlFlow::Quit)
                .then(|| self.session.format_unsaved_warning())
                .flatten()
                .filter(|_| !has_warned);
            has_warned = warning.is_some();
            if let Some(warning) = warning {
                self.screen.render(ReplOutput::Note(warning))?;
                flow = CommandControlFlow::Continue;
            }
        }
        if let CommandControlFlow::Quit | CommandControlFlow::GameOver = flow {
            self.session.close(&mut self.screen)?;
        }
        Ok(flow)
    }

    /// Sets the terminal modes and returns a guard that restores them. On a dumb terminal, only
    /// registers a SIGINT handler and returns `None`.
    fn acquire_terminal(&mut self) -> io::Result<Option<TerminalGuard>> {
        /// Enables bracketed paste, as rustyline also does.
        const MODES: TerminalModes = TerminalModes {
            input_mode: InputMode::LineEditing,
            enter_sequence: "\x1b[?2004h",
            leave_sequence: "\x1b[?2004l",
        };
        if !self.screen.profile().supports_full_screen {
            INTERRUPTED.register_signal(signal_hook::consts::SIGINT)?;
            return Ok(None);
        }
        let mut redraw = self.editor.create_redraw_callback().map_err(io::Error::other)?;
        let on_wake = move |reason| {
            if reason == WakeReason::Continued {
                redraw();
            }
        };
        terminal::acquire_terminal(MODES, on_wake).map(Some)
    }

    fn read_and_run_input(&mut self, initial_text: &InitialText) -> io::Result<CommandControlFlow> {
        let prompt = self.session.format_prompt();
        let editor_context = self.session.build_editor_context(&self.screen);
        let input =
            self.editor.read_line(&prompt, initial_text, editor_context, &mut self.screen)?;
        let note = match input {
            EditorInput::Text(text) if !self.screen.profile().supports_full_screen => {
                self.screen.track_input_line(&text);
                return self.run_dumb_terminal_input(&text, initial_text.text());
            }
            EditorInput::Text(text) => {
                self.screen.track_input_line(&(prompt + &text));
                return self.run_text(&text);
            }
            EditorInput::Route(route) => {
                self.screen.track_input_line(&(prompt + &route));
                self.editor.add_to_history(&route);
                return self.session.run_line(&route, LineOrigin::Aimed, &mut self.screen);
            }
            EditorInput::Eof => return Ok(CommandControlFlow::Quit),
            EditorInput::Interrupt => "To leave, type `:quit` or press Ctrl-D.".into(),
            EditorInput::InvalidUtf8 => {
                // rustyline abandons a paste at the invalid byte, so its remaining lines would run
                // as if they were typed.
                #[cfg(unix)]
                terminal::discard_input()?;
                self.screen.invalidate_frame();
                "The line was discarded because it is not valid UTF-8.".into()
            }
            EditorInput::TooLong => {
                self.screen.invalidate_frame();
                format!(
                    "A typed line is limited to {MAX_LINE_BYTES} bytes: pipe a longer one into `tetris`."
                )
            }
        };
        self.screen.track_input_line(&prompt);
        self.screen.render(ReplOutput::Note(note))?;
        Ok(CommandControlFlow::Continue)
    }

    /// Executes `text` from a dumb terminal, where input is line-buffered and cannot be prefilled.
    /// A tab lists the placements, and an empty line plays the suggested `route`.
    fn run_dumb_terminal_input(
        &mut self,
        text: &str,
        route: &str,
    ) -> io::Result<CommandControlFlow> {
        let is_tab = text.contains('\t') && text.trim().is_empty();
        if is_tab
            && let Some(placement_list) = self
                .session
                .build_editor_context(&self.screen)
                .position()
                .map(selector::render_placement_list)
        {
            self.screen.render(ReplOutput::Page(placement_list))?;
            return Ok(CommandControlFlow::Continue);
        }
        if text.is_empty() {
            return self.session.run_line(route, LineOrigin::Aimed, &mut self.screen);
        }
        self.run_text(text)
    }

    fn run_text(&mut self, text: &str) -> io::Result<CommandControlFlow> {
        // Add only the last line of a paste, so that it does not evict the rest of the history.
        let last_line = text::split_lines(text.trim_end()).last().unwrap_or_default();
        self.editor.add_to_history(
            &self.session.build_editor_context(&self.screen).build_history_entry(last_line),
        );
        if text.contains(['\n', '\r']) {
            self.run_buffered_lines(text)
        } else {
            self.run_line(text)
        }
    }

    /// Executes the pasted or typeahead lines in `text` until interrupted. Blank lines are skipped,
    /// because they are not Enter key presses and must not play a move.
    fn run_buffered_lines(&mut self, text: &str) -> io::Result<CommandControlFlow> {
        let mut lines = text::split_lines(text).filter(|line| !line.trim().is_empty());
        let mut flow = CommandControlFlow::Continue;
        while flow.should_continue()
            && let Some(line) = lines.next()
        {
            if self.screen.is_interrupted() {
                let dropped_lines = text::format_count(1 + lines.count(), "line");
                self.screen
                    .render(ReplOutput::Note(format!("Stopped: {dropped_lines} dropped.")))?;
                return Ok(CommandControlFlow::Continue);
            }
            flow = self.run_line(line)?;
        }
        Ok(flow)
    }

    fn run_line(&mut self, line: &str) -> io::Result<CommandControlFlow> {
        self.session.run_line(line, LineOrigin::Typed, &mut self.screen)
    }
}
