//! The REPL. A [`Session`] parses each line, dispatches it once, and sends replies to a renderer.
//!
//! A [`Console`] reads the lines on a terminal, and [`run_script`] reads them from a pipe.

mod advice;
mod argument;
mod case_list;
mod command;
mod controller;
mod editor;
mod editor_context;
mod evaluated;
mod help;
mod line;
mod modes;
mod move_message;
mod renderer;
mod script;
mod sequences;
mod session;
mod simulation;

pub use argument::GameSelector;
pub use editor::Console;
pub use renderer::CommandControlFlow;
pub use script::{run_json_script, run_prompt_on_stderr, run_script};
pub use session::{Session, SessionStart};
