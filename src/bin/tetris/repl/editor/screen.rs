//! Renders replies on a terminal. Frames are appended, but a rejection overwrites the last message,
//! so that the board does not scroll out of a small terminal.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use tetris::frontend::ColorMode;
use tetris::view::TextBuffer;

use crate::diagnostics::Severity;
use crate::render::{OutputMode, diff};
use crate::repl::renderer::{AimMode, RenderProfile, Renderer, ReplOutput, format_height_line};
use crate::terminal::{INTERRUPTED, NEEDS_REDRAW, TerminalSize};
use crate::{diagnostics, terminal};

#[derive(Debug, Clone)]
pub struct Screen {
    profile: RenderProfile,
    terminal_size: TerminalSize,
    /// The last frame drawn, or `None` if its screen position is unknown.
    frame: Option<DisplayedFrame>,
    last_output: OutputKind,
}

/// A frame on the screen and the rows below it.
///
/// ```text
/// | . . .[][] . .|   buffer
/// +-0-1-2-3-4-5-6+
/// A message.         rows_below
/// [a d w s]> 2a      the cursor
/// ```
#[derive(Debug, Clone)]
struct DisplayedFrame {
    buffer: TextBuffer,
    /// The number of rows between the frame and the next prompt.
    rows_below: usize,
    /// The peak number of rows used below the frame. Erasing rows does not reverse scrolling.
    max_rows_below: usize,
}

impl DisplayedFrame {
    /// Returns the number of frame rows that have scrolled off the top of the terminal.
    fn count_hidden_rows(&self, terminal_size: TerminalSize) -> usize {
        (self.buffer.height() + self.max_rows_below).saturating_sub(terminal_size.row_count)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum OutputKind {
    /// A submitted input line. A note overwrites both the line and the previous message.
    InputLine,
    /// A frame that the next frame overwrites.
    TransientFrame,
    Other,
}

impl Screen {
    /// Creates a renderer for a terminal. `supports_full_screen` is `false` for a dumb terminal.
    pub fn new(color_mode: ColorMode, output_mode: OutputMode, supports_full_screen: bool) -> Self {
        let has_arrow_keys = supports_full_screen && output_mode == OutputMode::Visual;
        let profile = RenderProfile {
            output_mode,
            color_mode,
            aim_mode: if has_arrow_keys { AimMode::Arrows } else { AimMode::Tab },
            supports_full_screen,
            shows_intermediate_moves: false,
            shows_clean_fits: true,
            quits_after_result: false,
            has_unmarked_pastes: true,
            spots_per_page: 8,
            max_repeated_entries: 1000,
        };
        Self {
            profile,
            terminal_size: TerminalSize::STANDARD,
            frame: None,
            last_output: OutputKind::Other,
        }
    }

    /// Queries the terminal size. Invalidates the frame after a resize or a suspension.
    pub fn update_terminal_size(&mut self) {
        let terminal_size = terminal::get_terminal_size().unwrap_or(TerminalSize::STANDARD);
        let needs_redraw = NEEDS_REDRAW.take();
        if needs_redraw || terminal_size != self.terminal_size {
            self.terminal_size = terminal_size;
            self.invalidate_frame();
        }
    }

    pub fn invalidate_frame(&mut self) {
        self.frame = None;
    }

    /// Records that the editor left `text`, a prompt and its input line, on the screen.
    pub fn track_input_line(&mut self, text: &str) {
        self.update_terminal_size();
        INTERRUPTED.take();
        // The cursor occupied one more cell, which may have wrapped to a new row.
        self.track_written_rows(&format!("{text} "));
        self.last_output = OutputKind::InputLine;
    }

    /// Adds the rows that `text` occupies to the row count below the frame.
    fn track_written_rows(&mut self, text: &str) {
        // The width of characters other than printable ASCII varies between terminals.
        if !text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
            self.invalidate_frame();
        }
        let Some(frame) = &mut self.frame else { return };
        for line in text.split('\n') {
            frame.rows_below += line.len().div_ceil(self.terminal_size.column_count).max(1);
        }
        frame.max_rows_below = frame.max_rows_below.max(frame.rows_below + 1);
    }

    /// Returns `true` if redrawing the frame above an input line of `line_row_count` rows would
    /// reveal at most one more row, which does not justify a redraw.
    pub fn is_frame_visible(&self, line_row_count: usize) -> bool {
        let Some(frame) = &self.frame else { return false };
        let hidden_rows_after_redraw = (frame.buffer.height() + 1 + line_row_count)
            .saturating_sub(self.terminal_size.row_count);
        frame.count_hidden_rows(self.terminal_size) <= hidden_rows_after_redraw + 1
    }

    /// Returns the escape sequences that update the changed cells of the displayed frame to match
    /// `buffer`, before an input line of `line_row_count` rows is drawn. The cursor starts and ends
    /// at the start of the prompt.
    pub fn render_frame_diff(&mut self, mut buffer: TextBuffer, line_row_count: usize) -> String {
        let Some(frame) = &mut self.frame else { return String::new() };
        frame.max_rows_below = frame.max_rows_below.max(frame.rows_below + line_row_count);
        buffer.truncate_width(self.terminal_size.column_count);
        let mut changes = diff::diff_cells(&frame.buffer, &buffer);
        changes.retain(|change| change.y >= frame.count_hidden_rows(self.terminal_size));
        let prompt_row = buffer.height() + frame.rows_below;
        frame.buffer = buffer;

        let Some(first_change) = changes.first() else { return String::new() };
        let mut text = format!("\x1b[{}A", prompt_row - first_change.y);
        let mut row = first_change.y;
        // Move down with newlines, which rustyline on Windows needs to track the cursor column.
        for change in changes {
            text += &"\n".repeat(change.y - row);
            row = change.y;
            let x = change.columns.start;
            let cells = frame.buffer.display_span(change.columns, row, self.profile.color_mode);
            let _ = write!(text, "\x1b[{}G{cells}", x + 1);
        }
        text + &"\n".repeat(prompt_row - row)
    }

    /// Returns the escape sequence that erases the rows below the frame. Returns an empty string
    /// unless the last output was an input line and those rows are all on the screen.
    fn erase_below_frame(&mut self) -> String {
        match &mut self.frame {
            Some(frame)
                if self.last_output == OutputKind::InputLine
                    && frame.rows_below < self.terminal_size.row_count =>
            {
                format_erase_escape(std::mem::take(&mut frame.rows_below))
            }
            _ => String::new(),
        }
    }

    /// Returns the escape sequence that erases a transient frame, if one is fully on the screen.
    fn erase_transient_frame(&self) -> String {
        let transient_frame =
            self.frame.as_ref().filter(|_| self.last_output == OutputKind::TransientFrame);
        let row_count = transient_frame.map(|frame| frame.buffer.height() + frame.rows_below);
        row_count
            .filter(|&row_count| row_count < self.terminal_size.row_count)
            .map_or_default(format_erase_escape)
    }

    /// Returns the text that draws `buffer` and `message` at the cursor.
    pub fn render_frame(&mut self, mut buffer: TextBuffer, message: &str) -> String {
        if !self.profile.supports_full_screen {
            return format!("{}{message}\n", buffer.display(self.profile.color_mode));
        }
        // Wrapped rows would misalign the board.
        buffer.truncate_width(self.terminal_size.column_count);
        let text = format!("{}{message}\n", buffer.display(self.profile.color_mode));
        self.frame = Some(DisplayedFrame { buffer, rows_below: 0, max_rows_below: 0 });
        self.track_written_rows(message);
        text
    }

    /// Erases the previous message and prints `message` to stderr.
    fn report_diagnostic(&mut self, severity: Severity, message: &str) -> io::Result<()> {
        write_stdout(&self.erase_below_frame())?;
        diagnostics::print_diagnostics(severity, [message]);
        if io::stderr().is_terminal() {
            self.track_written_rows(&format!("{severity} {message}"));
        }
        Ok(())
    }
}

impl Renderer for Screen {
    fn render(&mut self, output: ReplOutput) -> io::Result<()> {
        let mut output_kind = OutputKind::Other;
        match output {
            ReplOutput::Board(board, message) if !self.profile.is_graphical() => {
                return self.render(ReplOutput::Page(board.describe_position(&message)));
            }
            ReplOutput::Board(board, message) => {
                let buffer = board.build_frame(self.terminal_size.column_count).draw();
                let erase_escapes = self.erase_transient_frame();
                write_stdout(&(erase_escapes + &self.render_frame(buffer, &message)))?;
            }
            ReplOutput::Note(message) | ReplOutput::Rejection(message) => {
                write_stdout(&format!("{}{message}\n", self.erase_below_frame()))?;
                self.track_written_rows(&message);
            }
            ReplOutput::Page(page) => {
                self.invalidate_frame();
                write_stdout(&page.display(self.profile.color_mode).to_string())?;
            }
            ReplOutput::Text(text) => {
                self.invalidate_frame();
                write_stdout(&(text + "\n"))?;
            }
            ReplOutput::SequenceResult(evaluated) => {
                return self.render(ReplOutput::Text(format_height_line(
                    &evaluated,
                    self.profile.color_mode,
                )));
            }
            ReplOutput::Diagnostic(severity, message) => {
                self.report_diagnostic(severity, &message)?
            }
            ReplOutput::Clipboard(text) if self.profile.supports_full_screen => {
                // Terminals do not acknowledge OSC 52, and some ignore it.
                let escape = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text));
                write_stdout(
                    &(escape
                        + "The terminal was asked to copy this. If it did not, select the lines above.\n"),
                )?;
            }
            ReplOutput::DroppedMoves(_) | ReplOutput::Clipboard(_) => {}
            ReplOutput::Pause(duration) => {
                std::thread::sleep(duration);
                self.update_terminal_size();
                output_kind = OutputKind::TransientFrame;
            }
        }
        self.last_output = output_kind;
        Ok(())
    }

    fn profile(&self) -> &RenderProfile {
        &self.profile
    }

    fn terminal_size(&self) -> TerminalSize {
        self.terminal_size
    }

    fn is_interrupted(&self) -> bool {
        INTERRUPTED.is_set()
    }
}

/// Returns the escape sequence that moves up `row_count` rows and erases to the end of the screen.
fn format_erase_escape(row_count: usize) -> String {
    format!("\x1b[{row_count}A\r\x1b[J")
}

fn write_stdout(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}
