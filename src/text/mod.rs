//! Text input and message formatting.
//!
//! Public only for the `tetris` binary. It is not part of the stable API.

mod format;
mod input;

pub use format::*;
pub use input::*;
