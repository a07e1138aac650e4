//! Renders games and grids as text buffers, for snapshots or terminals, and as text descriptions.

mod crop;
mod describe;
mod frame;
mod grid;
mod panel;
mod playfield;
mod steps;
pub(crate) mod style;
mod text_buffer;
mod trace;

pub use describe::describe;
pub use frame::{Frame, Ghost, board, frame, marked};
pub use grid::{Grid, grid};
pub use steps::{iter_steps, steps};
use style::{CellStyle, ColorMode};
use text_buffer::Cell;
pub use text_buffer::TextBuffer;
pub use trace::{Trace, trace};
