//! Integration tests of the library API and of the binary, through pipes and a pseudo-terminal.

mod library;
mod models;
#[cfg(feature = "cli")]
mod program;
mod snapshot;
