//! Rendering and message formatting specific to the binary. Game frames and batch grids are
//! rendered by the library.

pub mod diff;
pub mod json;
pub mod listings;
pub mod messages;
pub mod results;
pub mod review;
pub mod sequences;
pub mod spots;
mod tables;

/// The output representation of boards and grids.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputMode {
    Visual,
    /// Text descriptions instead of diagrams.
    ScreenReader,
}

impl OutputMode {
    /// Returns the mode for `describe`, the value of the `--describe` flag.
    pub fn new(describe: bool) -> Self {
        if describe { Self::ScreenReader } else { Self::Visual }
    }
}
