//! The interactive terminal frontend of the REPL. Contains all of its rustyline and cursor code.

mod complete;
mod console;
mod history;
mod line_editor;
mod line_state;

mod preview;
mod screen;
mod selector;
#[cfg(test)]
mod tests;
mod unreachable_note;

pub use console::Console;
