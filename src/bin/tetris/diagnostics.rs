//! Errors and warnings on stderr.

use std::fmt::{self, Display, Formatter};
use std::io::{self, Write};

use tetris::frontend::CellStyle;

use crate::terminal::detect_color_mode;

pub const WRITE_ERROR_CONTEXT: &str = "cannot write the output";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Display for Severity {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error:",
            Self::Warning => "warning:",
        })
    }
}

/// Prints `messages` to stderr in one write. A write error is ignored, as it cannot be reported.
pub fn print_diagnostics(severity: Severity, messages: impl IntoIterator<Item: Display>) {
    let label =
        CellStyle::Strong.format_text(&severity.to_string(), detect_color_mode(&io::stderr()));
    let text: String = messages.into_iter().map(|message| format!("{label} {message}\n")).collect();
    let _ = io::stderr().write_all(text.as_bytes());
}
