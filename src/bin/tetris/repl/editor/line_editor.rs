//! Line editing and history: the adapter between rustyline and [`LineState`].

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::line_buffer::LineBuffer;
use rustyline::validate::Validator;
use rustyline::{
    At, Changeset, Cmd, ColorMode, CompletionType, ConditionalEventHandler, Config, Context, Event,
    EventContext, EventHandler, ExternalPrinter, GraphemeClusterMode, KeyCode, KeyEvent, Modifiers,
    Movement, RepeatCount, Word,
};

use super::line_state::{CursorMovement, EditorKey, KeyResponse, LineState, is_unprintable};
use super::preview::MAX_LINE_BYTES;
use super::screen::Screen;
use crate::repl::editor_context::EditorContext;
use crate::terminal;

const MAX_HISTORY_LINES: usize = 500;
const ESCAPE_TIMEOUT_MS: u16 = 50;

/// The initial content of an input line.
#[derive(Debug, Default)]
pub enum InitialText {
    #[default]
    Empty,
    /// Text that was typed before the prompt opened.
    Typed(String),
    /// A suggested route, treated as if the placement selector had generated it.
    Route(String),
}

impl InitialText {
    pub fn text(&self) -> &str {
        match self {
            Self::Empty => "",
            Self::Typed(text) | Self::Route(text) => text,
        }
    }

    fn route(&self) -> &str {
        if let Self::Route(route) = self { route } else { "" }
    }
}

pub enum EditorInput {
    /// One line, or several that were pasted together.
    Text(String),
    /// An unedited route from the placement selector.
    Route(String),
    TooLong,
    InvalidUtf8,
    Interrupt,
    Eof,
}

pub struct LineEditor {
    editor: rustyline::Editor<EditorHelper, FileHistory>,
    history_path: Option<PathBuf>,
}

impl LineEditor {
    pub fn new(history_path: Option<PathBuf>) -> rustyline::Result<Self> {
        let config = Config::builder()
            // rustyline calls the highlighter only if colour is enabled. The highlighter applies
            // the actual colour mode itself.
            .color_mode(ColorMode::Forced)
            // This mode inserts a single candidate immediately, which is used to rewrite the line.
            .completion_type(CompletionType::List)
            // Without a timeout, a lone Esc would combine with the next key after any delay.
            .keyseq_timeout(Some(ESCAPE_TIMEOUT_MS))
            // This mode gives a control character a width of 1, matching its `?` replacement.
            .grapheme_cluster_mode(GraphemeClusterMode::Unicode)
            .max_history_size(MAX_HISTORY_LINES)?
            .build();
        let mut editor = rustyline::Editor::with_config(config)?;
        if let Some(path) = &history_path {
            // History is optional, and the file does not exist on the first run.
            let _ = editor.load_history(path);
        }
        Ok(Self { editor, history_path })
    }

    /// Returns a callback that redraws the input line and can be called from any thread.
    pub fn create_redraw_callback(&mut self) -> rustyline::Result<impl FnMut() + Send + use<>> {
        let mut printer = self.editor.create_external_printer()?;
        Ok(move || drop(printer.print(String::new())))
    }

    /// Reads a line prefilled with `initial_text`.
    pub fn read_line(
        &mut self,
        prompt: &str,
        initial_text: &InitialText,
        context: EditorContext,
        screen: &mut Screen,
    ) -> io::Result<EditorInput> {
        let helper = EditorHelper::new(LineState::new(
            context,
            screen.clone(),
            prompt,
            initial_text.route(),
        ));
        self.editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(helper.clone())));
        self.editor.set_helper(Some(helper.clone()));
        let result = self.editor.readline_with_initial(prompt, (initial_text.text(), ""));

        // Drop the helper's `Arc` of the last sequence, or the next append would clone the
        // sequence.
        self.editor.set_helper(None);
        self.editor.unbind_sequence(Event::Any);
        let line_state = &mut helper.lock_state().line_state;
        std::mem::swap(screen, &mut line_state.screen);
        match result {
            Ok(_) if line_state.has_overflowed => Ok(EditorInput::TooLong),
            Ok(text) if line_state.is_aimed(&text) => Ok(EditorInput::Route(text)),
            Ok(text) => Ok(EditorInput::Text(text)),
            Err(ReadlineError::Interrupted) => Ok(EditorInput::Interrupt),
            Err(ReadlineError::Eof) => Ok(EditorInput::Eof),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Ok(EditorInput::InvalidUtf8)
            }
            Err(error) => Err(io::Error::other(error)),
        }
    }

    /// Adds `line` to the history, unless its trimmed length is outside `2..MAX_LINE_BYTES` or it
    /// contains an unprintable character.
    pub fn add_to_history(&mut self, line: &str) {
        let line = line.trim();
        if !(2..MAX_LINE_BYTES).contains(&line.len()) || line.contains(is_unprintable) {
            return;
        }
        let _ = self.editor.add_history_entry(line);
        if let Some(path) = &self.history_path {
            let _ = self.editor.append_history(path);
        }
    }
}

/// Shared state behind a mutex: rustyline's callbacks take `&self`, and its key handler must be
/// `Sync`.
#[derive(Clone)]
struct EditorHelper(Arc<Mutex<HelperState>>);

struct HelperState {
    line_state: LineState,
    /// The response that the key handler defers to the completer. `Cmd::Replace` would leave the
    /// cursor at the start of the line, and `Cmd::Move` would discard the hint.
    pending_response: Option<KeyResponse>,
    /// Whether the history search prompt is displayed.
    is_searching: bool,
    /// The latest inline hint, with its escape sequences.
    styled_hint: String,
}

impl EditorHelper {
    fn new(line_state: LineState) -> Self {
        Self(Arc::new(Mutex::new(HelperState {
            line_state,
            pending_response: None,
            is_searching: false,
            styled_hint: String::new(),
        })))
    }

    fn lock_state(&self) -> MutexGuard<'_, HelperState> {
        self.0.lock().expect("the `HelperState` mutex should not be poisoned")
    }
}

impl rustyline::Helper for EditorHelper {}
impl Validator for EditorHelper {}

impl ConditionalEventHandler for EditorHelper {
    fn handle(
        &self,
        event: &Event,
        _: RepeatCount,
        _: bool,
        context: &EventContext,
    ) -> Option<Cmd> {
        let event = *event.get(0)?;
        // rustyline's default handler would reapply its modes before the terminal is restored.
        if event == KeyEvent::ctrl('Z') {
            if terminal::can_suspend() {
                let _ = terminal::suspend_job();
            }
            return Some(Cmd::Noop);
        }
        let key = map_key_event(event)?;
        let mut state = self.lock_state();
        // Any command other than `Cmd::Abort` would insert the history search match into the line.
        if state.is_searching && matches!(key, EditorKey::Escape | EditorKey::Interrupt) {
            return Some(Cmd::Abort);
        }
        match state.line_state.handle_key(key, context.line(), context.pos()) {
            KeyResponse::PassThrough => None,
            KeyResponse::Ignore => Some(Cmd::Noop),
            KeyResponse::Clear => Some(Cmd::Kill(Movement::WholeBuffer)),
            response @ (KeyResponse::Replace(_) | KeyResponse::Move(_)) => {
                state.pending_response = Some(response);
                Some(Cmd::Complete)
            }
        }
    }
}

fn map_key_event(event: KeyEvent) -> Option<EditorKey> {
    Some(match event {
        KeyEvent(KeyCode::Left, Modifiers::NONE) => EditorKey::Left,
        KeyEvent(KeyCode::Right, Modifiers::NONE) => EditorKey::Right,
        KeyEvent(KeyCode::Up, Modifiers::NONE) => EditorKey::Up,
        KeyEvent(KeyCode::Down, Modifiers::NONE) => EditorKey::Down,
        KeyEvent(KeyCode::Char('B'), Modifiers::CTRL) => EditorKey::Move(CursorMovement::Backward),
        KeyEvent(KeyCode::Char('F'), Modifiers::CTRL) => EditorKey::Move(CursorMovement::Forward),
        KeyEvent(KeyCode::Left, _) | KeyEvent(KeyCode::Char('b'), Modifiers::ALT) => {
            EditorKey::Move(CursorMovement::WordBackward)
        }
        KeyEvent(KeyCode::Right, _) | KeyEvent(KeyCode::Char('f'), Modifiers::ALT) => {
            EditorKey::Move(CursorMovement::WordForward)
        }
        KeyEvent(KeyCode::Home, _) | KeyEvent(KeyCode::Char('A'), Modifiers::CTRL) => {
            EditorKey::Move(CursorMovement::LineStart)
        }
        KeyEvent(KeyCode::End, _) | KeyEvent(KeyCode::Char('E'), Modifiers::CTRL) => {
            EditorKey::Move(CursorMovement::LineEnd)
        }
        KeyEvent(KeyCode::Char('L'), Modifiers::CTRL) => EditorKey::ClearScreen,
        KeyEvent(KeyCode::Tab, Modifiers::NONE) => EditorKey::Tab,
        KeyEvent(KeyCode::Esc, _) => EditorKey::Escape,
        KeyEvent(KeyCode::BackTab, _) => EditorKey::BackTab,
        KeyEvent(KeyCode::Char('C'), Modifiers::CTRL) => EditorKey::Interrupt,
        KeyEvent(KeyCode::Char(c), Modifiers::NONE) => EditorKey::Char(c),
        _ => return None,
    })
}

impl Completer for EditorHelper {
    type Candidate = String;

    fn complete(&self, _: &str, _: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        Ok((0, self.lock_state().pending_response.iter().map(|_| String::new()).collect()))
    }

    fn update(&self, line: &mut LineBuffer, _: usize, _: &str, changes: &mut Changeset) {
        match self.lock_state().pending_response.take() {
            Some(KeyResponse::Replace(text)) => line.replace(0..line.pos(), &text, changes),
            Some(KeyResponse::Move(movement)) => move_cursor(line, movement),
            _ => {}
        }
    }
}

fn move_cursor(line: &mut LineBuffer, movement: CursorMovement) {
    match movement {
        CursorMovement::Backward => line.move_backward(1),
        CursorMovement::Forward => line.move_forward(1),
        CursorMovement::WordBackward => line.move_to_prev_word(Word::Emacs, 1),
        CursorMovement::WordForward => line.move_to_next_word(At::AfterEnd, Word::Emacs, 1),
        CursorMovement::LineStart => line.move_home(),
        CursorMovement::LineEnd => line.move_end(),
    };
}

/// A display-only hint, which the Right key does not insert.
struct InlineHint(String);

impl Hint for InlineHint {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for EditorHelper {
    type Hint = InlineHint;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<InlineHint> {
        let mut state = self.lock_state();
        state.line_state.screen.update_terminal_size();
        state.styled_hint = state.line_state.update(line, cursor);
        // rustyline measures this text, and on Windows it does not skip escape sequences.
        Some(InlineHint(anstream::adapter::strip_str(&state.styled_hint).to_string()))
    }
}

impl Highlighter for EditorHelper {
    /// Prepends the frame update to `prompt`. rustyline calls this method on every redraw, with the
    /// cursor at the start of the prompt. Only then is the offset to the frame independent of line
    /// wrapping, and the frame is updated in the same write as the line.
    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(
        &'s self,
        prompt: &'p str,
        is_default_prompt: bool,
    ) -> Cow<'b, str> {
        let mut state = self.lock_state();
        state.is_searching = !is_default_prompt;
        let line_state = &mut state.line_state;
        line_state.screen.update_terminal_size();
        Cow::Owned(line_state.render_frame_update(prompt) + prompt)
    }

    fn highlight_hint<'h>(&self, _: &'h str) -> Cow<'h, str> {
        Cow::Owned(self.lock_state().styled_hint.clone())
    }

    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        Cow::Owned(self.lock_state().line_state.highlight_error(line))
    }

    /// Requests a redraw of the line after every edit.
    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind == CmdKind::Other
    }
}
