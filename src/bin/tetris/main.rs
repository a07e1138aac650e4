//! The `tetris` binary, built on the library's public API.

mod arcade;
mod check;
mod cli;
mod diagnostics;
mod files;
mod game_number;
mod render;
mod repl;
mod store;
mod terminal;

fn main() -> std::process::ExitCode {
    cli::main()
}
