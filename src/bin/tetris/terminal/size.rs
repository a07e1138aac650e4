//! The terminal size.

/// A size in character cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TerminalSize {
    pub column_count: usize,
    pub row_count: usize,
}

impl TerminalSize {
    /// The size that every screen is laid out for.
    pub const STANDARD: Self = Self { column_count: 80, row_count: 24 };
    /// The size for output that is not a terminal: standard width for wrapping, and no row limit.
    pub const UNBOUNDED: Self = Self { row_count: usize::MAX, ..Self::STANDARD };

    /// Returns `true` if `other` fits within `self` in both dimensions.
    pub fn contains(self, other: Self) -> bool {
        other.column_count <= self.column_count && other.row_count <= self.row_count
    }
}

/// Returns the terminal size, or `None` if stdout is not a terminal.
pub fn get_terminal_size() -> Option<TerminalSize> {
    let (column_count, row_count) = terminal_size::terminal_size_of(std::io::stdout())?;
    Some(TerminalSize { column_count: column_count.0.into(), row_count: row_count.0.into() })
}
