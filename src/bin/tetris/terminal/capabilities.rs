//! Detects whether the terminal supports cursor movement and colour.

use std::io::{self, IsTerminal};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use termini::{NumberCapability, TermInfo};
use tetris::frontend::ColorMode;

/// The kind of device that stdin and stdout are connected to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StdioDeviceKind {
    /// Stdin or stdout is not a terminal.
    Pipe,
    /// A line-buffered terminal without cursor movement.
    DumbTerminal,
    Terminal,
}

impl StdioDeviceKind {
    pub fn detect() -> Self {
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            Self::Pipe
        } else if is_terminal_dumb() {
            Self::DumbTerminal
        } else {
            Self::Terminal
        }
    }
}

/// Returns `true` if `TERM` names a terminal on which rustyline disables line editing.
pub fn is_terminal_dumb() -> bool {
    let term = std::env::var("TERM").unwrap_or_default();
    ["dumb", "cons25", "emacs"].iter().any(|dumb_name| term.eq_ignore_ascii_case(dumb_name))
}

/// Returns the colour mode for `stream`. Forcing colour on a pipe selects the full palette.
pub fn detect_color_mode(stream: &impl RawStream) -> ColorMode {
    if AutoStream::choice(stream) == ColorChoice::Never {
        return ColorMode::Off;
    }
    if !stream.is_terminal() {
        return ColorMode::On;
    }
    let is_forced = ColorChoice::global() != ColorChoice::Auto;
    match count_terminal_colors() {
        0..8 if !is_forced => ColorMode::Off,
        8..256 => ColorMode::Basic,
        _ => ColorMode::On,
    }
}

/// Returns the terminfo colour count, or 256 for a terminal without an entry, as on Windows.
fn count_terminal_colors() -> i32 {
    if is_terminal_dumb() {
        return 0;
    }
    match TermInfo::from_env() {
        Ok(info) if !anstyle_query::truecolor() => {
            info.number_cap(NumberCapability::MaxColors).unwrap_or(0)
        }
        _ => 256,
    }
}
