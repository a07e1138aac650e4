//! Batch evaluation: drops pieces on a 10-column grid of unbounded height and clears full rows.
//!
//! ```
//! let stack: tetris::batch::Stack = "I0,I4,Q8".parse()?;
//! assert_eq!(stack.height(), 1);
//! # Ok::<(), tetris::batch::Error>(())
//! ```

mod entry;
mod error;
mod evaluator;
mod generator;
mod grid;
mod kernel;
mod parse;
mod sequence;
mod stack;
#[cfg(test)]
mod tests;
mod workers;

pub(crate) use entry::FULL_ROW;
pub use entry::{Entry, WIDTH};
pub use error::{Error, Overflow, ParseEntryError};
pub use evaluator::{Evaluator, StepObserver};
pub use generator::{Generator, Style};
pub use sequence::{Sequence, height};
pub use stack::{DropResult, Stack};

/// The output for a line with an invalid entry under [`Evaluator::keep_going`].
const ERROR_OUTPUT: &[u8] = b"error\n";

/// The maximum stack height, in rows. Reaching it takes over 4 GB of memory and an input line of
/// about 6 GB.
#[cfg(not(test))]
pub const MAX_HEIGHT: usize = 2_000_000_000;
/// A reduced height limit that the unit tests can reach.
#[cfg(test)]
pub const MAX_HEIGHT: usize = 100_000;
