//! The plain-text renderer of a script: prompts, echoed lines, and a frame for every move.

use std::io::{self, BufWriter, Write};

use tetris::batch::Sequence;
use tetris::frontend::ColorMode;
use tetris::text::EscapedText;

use super::ScriptRenderer;
use crate::diagnostics::{self, Severity};
use crate::render::OutputMode;
use crate::repl::renderer::{
    AimMode, CommandControlFlow, RenderProfile, Renderer, ReplOutput, format_height_line,
};
use crate::repl::session::Session;

pub type SequenceCallback<'a> = &'a mut dyn FnMut(&Sequence) -> io::Result<()>;

pub const TRANSCRIPT_PROFILE: RenderProfile = RenderProfile {
    output_mode: OutputMode::Visual,
    color_mode: ColorMode::Off,
    aim_mode: AimMode::Unavailable,
    supports_full_screen: false,
    shows_intermediate_moves: true,
    shows_clean_fits: false,
    quits_after_result: true,
    has_unmarked_pastes: false,
    spots_per_page: usize::MAX,
    max_repeated_entries: 24,
};

pub struct Transcript<'a, W: Write> {
    writer: BufWriter<W>,
    profile: RenderProfile,
    /// Called with each evaluated sequence. If set, stdin is a terminal, which echoes each line.
    on_sequence: Option<SequenceCallback<'a>>,
    has_io_error: bool,
}

impl<'a, W: Write> Transcript<'a, W> {
    pub fn new(
        writer: W,
        color_mode: ColorMode,
        output_mode: OutputMode,
        on_sequence: Option<SequenceCallback<'a>>,
    ) -> Self {
        Self {
            writer: BufWriter::with_capacity(1 << 16, writer),
            profile: RenderProfile { output_mode, color_mode, ..TRANSCRIPT_PROFILE },
            on_sequence,
            has_io_error: false,
        }
    }
}

impl<W: Write> ScriptRenderer for Transcript<'_, W> {
    fn begin_line(&mut self, line: &str) -> io::Result<()> {
        if self.on_sequence.is_none() {
            writeln!(self.writer, "{}", EscapedText(line))?;
        }
        Ok(())
    }

    fn end_line(&mut self, session: &Session, flow: &CommandControlFlow) -> io::Result<bool> {
        if flow.should_continue() {
            write!(self.writer, "{}", session.format_prompt())?;
        }
        Ok(flow.should_continue())
    }

    fn end_input(&mut self) -> io::Result<()> {
        writeln!(self.writer)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    fn has_io_error(&self) -> bool {
        self.has_io_error
    }
}

impl<W: Write> Renderer for Transcript<'_, W> {
    fn render(&mut self, output: ReplOutput) -> io::Result<()> {
        match output {
            ReplOutput::Board(board, message) if !self.profile.is_graphical() => {
                self.render(ReplOutput::Page(board.describe_position(&message)))
            }
            ReplOutput::Board(board, message) => {
                let frame = board.build_frame(self.terminal_size().column_count).draw();
                writeln!(self.writer, "{}{message}", frame.display(self.profile.color_mode))
            }
            ReplOutput::Note(message)
            | ReplOutput::Rejection(message)
            | ReplOutput::Text(message) => {
                writeln!(self.writer, "{message}")
            }
            ReplOutput::Page(page) => {
                write!(self.writer, "{}", page.display(self.profile.color_mode))
            }
            ReplOutput::SequenceResult(evaluated) => {
                writeln!(
                    self.writer,
                    "{}",
                    format_height_line(&evaluated, self.profile.color_mode)
                )?;
                self.on_sequence
                    .as_mut()
                    .map_or(Ok(()), |on_sequence| on_sequence(evaluated.sequence()))
            }
            ReplOutput::Diagnostic(severity, message) => {
                self.has_io_error |= severity == Severity::Error;
                self.writer.flush()?;
                diagnostics::print_diagnostics(severity, [message]);
                Ok(())
            }
            ReplOutput::DroppedMoves(_) | ReplOutput::Clipboard(_) | ReplOutput::Pause(_) => Ok(()),
        }
    }

    fn profile(&self) -> &RenderProfile {
        &self.profile
    }
}
