//! Tests of the binary through pipes and a pseudo-terminal, each with a temporary home directory.

#[cfg(unix)]
mod aiming;
#[cfg(unix)]
mod arcade;
mod auto;
mod batch;
mod challenges;
#[cfg(unix)]
mod check;
#[cfg(target_os = "linux")]
mod completions;
#[cfg(unix)]
mod config;
#[cfg(unix)]
mod games;
mod manual;
mod prompt;
mod puzzles;
mod render;
mod review;
mod scores;
#[cfg(unix)]
mod screenshot;
mod sequences;
mod store;
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod terminal_restore;
