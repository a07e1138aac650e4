//! Runs a session on the lines of stdin, without a line editor.

mod json;
mod reader;
mod transcript;

use std::io;
use std::process::ExitCode;

use anyhow::Context;
use json::JsonRenderer;
use reader::LineReader;
use tetris::frontend::ColorMode;
use transcript::{SequenceCallback, Transcript};

use super::line::LineOrigin;
use super::renderer::{CommandControlFlow, Renderer};
use super::session::Session;
use crate::diagnostics::WRITE_ERROR_CONTEXT;
use crate::render::OutputMode;
use crate::terminal;

/// A renderer that also delimits the output of each input line.
trait ScriptRenderer: Renderer {
    fn begin_line(&mut self, _line: &str) -> io::Result<()> {
        Ok(())
    }

    /// Completes the output of a line, or the initial output. Returns `true` to read another line.
    fn end_line(&mut self, session: &Session, flow: &CommandControlFlow) -> io::Result<bool>;

    fn end_input(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()>;

    /// Returns `true` if a line failed to read or write a file.
    fn has_io_error(&self) -> bool;
}

/// Runs `session` with a transcript on stdout.
pub fn run_script(
    session: Session,
    color_mode: ColorMode,
    output_mode: OutputMode,
) -> anyhow::Result<ExitCode> {
    run_input_loop(session, Transcript::new(io::stdout().lock(), color_mode, output_mode, None))
}

/// Runs `session` with one JSON object on stdout at the start and after each line.
pub fn run_json_script(session: Session) -> anyhow::Result<ExitCode> {
    run_input_loop(session, JsonRenderer::new())
}

/// Runs `session` with its transcript on stderr, so that only `on_sequence` writes to stdout.
pub fn run_prompt_on_stderr(
    session: Session,
    on_sequence: SequenceCallback,
) -> anyhow::Result<ExitCode> {
    let color_mode = terminal::detect_color_mode(&io::stderr());
    run_input_loop(
        session,
        Transcript::new(io::stderr(), color_mode, OutputMode::Visual, Some(on_sequence)),
    )
}

fn run_input_loop(
    mut session: Session,
    mut renderer: impl ScriptRenderer,
) -> anyhow::Result<ExitCode> {
    let flow = session.open(&mut renderer).context(WRITE_ERROR_CONTEXT)?;
    let mut should_continue = renderer.end_line(&session, &flow).context(WRITE_ERROR_CONTEXT)?;
    let mut lines = LineReader::new(io::stdin());
    while should_continue {
        if let Some(line) = lines.next_line() {
            should_continue =
                run_line(&mut session, line, &mut renderer).context(WRITE_ERROR_CONTEXT)?;
            continue;
        }
        // The process that writes to stdin may be blocked waiting for the buffered output.
        renderer.flush().context(WRITE_ERROR_CONTEXT)?;
        if !lines.fill_buffer()? {
            renderer.end_input().context(WRITE_ERROR_CONTEXT)?;
            break;
        }
    }
    session.close(&mut renderer).and_then(|()| renderer.flush()).context(WRITE_ERROR_CONTEXT)?;
    Ok(if renderer.has_io_error() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn run_line(
    session: &mut Session,
    line: &str,
    renderer: &mut impl ScriptRenderer,
) -> io::Result<bool> {
    renderer.begin_line(line)?;
    let flow = session.run_line(line, LineOrigin::Typed, renderer)?;
    renderer.end_line(session, &flow)
}
