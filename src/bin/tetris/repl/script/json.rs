//! The JSON renderer of a script: exactly one state object for each line of input.

use std::io::{self, BufWriter, StdoutLock, Write};

use serde::Serialize;

use super::ScriptRenderer;
use super::transcript::TRANSCRIPT_PROFILE;
use crate::diagnostics::{self, Severity};
use crate::render::json::GameState;
use crate::repl::renderer::{CommandControlFlow, RenderProfile, Renderer, ReplOutput};
use crate::repl::session::Session;

const PROFILE: RenderProfile =
    RenderProfile { shows_intermediate_moves: false, ..TRANSCRIPT_PROFILE };

#[derive(Serialize)]
struct LineResponse {
    #[serde(flatten)]
    state: Option<GameState>,
    /// The text that a transcript would show besides the boards.
    message: String,
    /// The height of the sequence that the line evaluated.
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<usize>,
}

pub struct JsonRenderer {
    writer: BufWriter<StdoutLock<'static>>,
    message: String,
    error: Option<String>,
    height: Option<usize>,
    has_io_error: bool,
}

impl JsonRenderer {
    pub fn new() -> Self {
        let writer = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        Self { writer, message: String::new(), error: None, height: None, has_io_error: false }
    }
}

impl Renderer for JsonRenderer {
    fn render(&mut self, output: ReplOutput) -> io::Result<()> {
        match output {
            // Only the last board of a line is reported.
            ReplOutput::Board(_, message) => self.message = message + "\n",
            ReplOutput::Note(text) | ReplOutput::Text(text) => self.message += &(text + "\n"),
            ReplOutput::Page(page) => self.message += &page.to_string(),
            ReplOutput::Rejection(reason) | ReplOutput::DroppedMoves(reason) => {
                self.error = Some(reason)
            }
            ReplOutput::SequenceResult(evaluated) => self.height = Some(evaluated.height()),
            ReplOutput::Diagnostic(Severity::Error, message) => {
                self.has_io_error = true;
                self.error = Some(message);
            }
            ReplOutput::Diagnostic(severity, message) => {
                diagnostics::print_diagnostics(severity, [message])
            }
            ReplOutput::Clipboard(_) | ReplOutput::Pause(_) => {}
        }
        Ok(())
    }

    fn profile(&self) -> &RenderProfile {
        &PROFILE
    }
}

impl ScriptRenderer for JsonRenderer {
    /// Continues after the end of a game, so that every line gets a response.
    fn end_line(&mut self, session: &Session, flow: &CommandControlFlow) -> io::Result<bool> {
        let mut state = session.position().map(GameState::from_position);
        if let Some(state) = &mut state {
            state.error = self.error.take();
        }
        let message = std::mem::take(&mut self.message).trim_end().into();
        serde_json::to_writer(
            &mut self.writer,
            &LineResponse { state, message, height: self.height.take() },
        )?;
        writeln!(self.writer)?;
        Ok(!matches!(flow, CommandControlFlow::Quit))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    fn has_io_error(&self) -> bool {
        self.has_io_error
    }
}
