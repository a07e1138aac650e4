//! The output of a line: the replies, the [`Renderer`] that receives them, and the control flow.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tetris::frontend::{CellStyle, ColorMode};
use tetris::record::Record;
use tetris::view::TextBuffer;

use super::editor_context::BoardContext;
use super::evaluated::EvaluatedSequence;
use crate::diagnostics::Severity;
use crate::render::OutputMode;
use crate::store;
use crate::terminal::TerminalSize;

#[derive(Debug)]
pub enum ReplOutput {
    /// The board, and the message below it.
    Board(Box<BoardContext>, String),
    /// A message that leaves the board unchanged. On a terminal it replaces the previous message.
    Note(String),
    /// The reason that a line was not executed. Displayed like a `Note`.
    Rejection(String),
    /// The reason that a line was only partially executed. The next frame's message repeats it.
    DroppedMoves(String),
    Page(TextBuffer),
    /// One line of any length, which may contain colour escapes.
    Text(String),
    SequenceResult(Arc<EvaluatedSequence>),
    /// A failure to read or write a file. An error makes a script exit with 1.
    Diagnostic(Severity, String),
    /// Text to copy to the clipboard, if the renderer has one.
    Clipboard(String),
    /// A delay before the next board replaces the last one.
    Pause(Duration),
}

/// Formats a [`ReplOutput::SequenceResult`].
pub fn format_height_line(evaluated: &EvaluatedSequence, color_mode: ColorMode) -> String {
    CellStyle::Strong.format_text(&format!("Height: {}", evaluated.height()), color_mode)
}

/// The keys that can select a placement. Help text offers only these.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AimMode {
    Arrows,
    Tab,
    Unavailable,
}

/// The behaviour that differs between renderers. Commands read these properties, and never test
/// which renderer is in use.
#[derive(Debug, Clone, Copy)]
pub struct RenderProfile {
    pub output_mode: OutputMode,
    pub color_mode: ColorMode,
    pub aim_mode: AimMode,
    /// Whether the arcade and the replay viewer can run.
    pub supports_full_screen: bool,
    /// Whether a line of several moves shows the board after each move.
    pub shows_intermediate_moves: bool,
    /// Whether BaseCase boards show the clean fits, and messages report unfillable wells.
    pub shows_clean_fits: bool,
    /// Whether the session ends with a puzzle or a challenge instead of offering another.
    pub quits_after_result: bool,
    /// Whether a paste can arrive as separate lines, so that an empty line may not be a key press.
    pub has_unmarked_pastes: bool,
    pub spots_per_page: usize,
    /// The maximum number of entries from earlier lines that a sequence result repeats. The limit
    /// keeps the output size linear for a sequence that is built one entry at a time.
    pub max_repeated_entries: usize,
}

impl RenderProfile {
    pub fn is_graphical(&self) -> bool {
        self.output_mode == OutputMode::Visual
    }
}

/// Renders each [`ReplOutput`]. The implementation is selected once, when the session starts.
pub trait Renderer {
    fn render(&mut self, output: ReplOutput) -> io::Result<()>;

    fn profile(&self) -> &RenderProfile;

    fn terminal_size(&self) -> TerminalSize {
        TerminalSize::UNBOUNDED
    }

    /// Returns `true` if Ctrl-C has been pressed since the line was entered.
    fn is_interrupted(&self) -> bool {
        false
    }

    fn print_page(&mut self, page: TextBuffer) -> CommandResult {
        self.render(ReplOutput::Page(page))?;
        Ok(CommandControlFlow::Continue)
    }

    fn print_text(&mut self, text: &str) -> CommandResult {
        self.print_page(TextBuffer::from_text(text))
    }
}

/// The caller's next step after a line.
#[derive(Debug)]
pub enum CommandControlFlow {
    Continue,
    /// Continue, with this route as the initial text of the next line.
    PrefillRoute(String),
    Quit,
    /// The game has ended, which ends an interactive session or a transcript.
    GameOver,
    SwitchToArcade,
    /// Show this game in the replay viewer, then continue.
    ShowSolution(Box<Record>),
}

impl CommandControlFlow {
    pub fn should_continue(&self) -> bool {
        matches!(self, Self::Continue | Self::PrefillRoute(_))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error("{0}")]
    Rejected(String),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Output(#[from] io::Error),
}

impl From<String> for CommandError {
    fn from(reason: String) -> Self {
        Self::Rejected(reason)
    }
}

impl From<&str> for CommandError {
    fn from(reason: &str) -> Self {
        Self::Rejected(reason.into())
    }
}

pub type CommandResult = Result<CommandControlFlow, CommandError>;
