//! The command-line interface: argument definitions, exit codes, and the subcommand modules.

mod arcade;
mod auto;
mod batch;
mod challenge;
mod check;
mod environment;
mod frontend;
mod generate;
mod listings;
mod options;
mod output;
mod parse;
mod play;
mod puzzle;
mod render;
mod replay;
mod review;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use environment::Env;

use crate::diagnostics::Severity;
use crate::{diagnostics, files};

/// Turn-based Tetris at a prompt, a batch evaluator, and a real-time arcade
///
/// With no arguments, tetris starts a game if stdin is a terminal, and otherwise evaluates the
/// sequences on stdin.
#[derive(Debug, Parser)]
#[command(name = "tetris", bin_name = "tetris", version)]
#[command(override_usage = "tetris [OPTIONS] [FILE]...\n       tetris <COMMAND>")]
#[command(after_help = "Examples:\n  \
    tetris                      play at the prompt\n  \
    tetris puzzle               learn the game, one short puzzle at a time\n  \
    tetris challenge            play today's challenge\n  \
    tetris arcade               play in real time\n  \
    echo I0,I4,Q8 | tetris      print the final stack height of a sequence")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// When to use colour; auto respects NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: clap::ColorChoice,
    #[command(flatten, next_help_heading = "Without a command, as for `tetris batch`")]
    batch: batch::Args,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Play a turn-based game at the prompt, or run a script from stdin
    Play(play::Args),
    /// Play the daily challenge: clear six rows with as few pieces as possible
    Challenge(challenge::Args),
    /// Play the lessons, then puzzles: clear rows with a short, fixed piece sequence
    Puzzle(puzzle::Args),
    /// Play the seven-piece game in real time
    Arcade(arcade::Args),
    /// List the unfinished games and the most recent finished games
    Games,
    /// Show your challenge results, solved puzzles and high scores
    Scores,
    /// Replay a stored game, or print its frames if there is no full-screen terminal
    Replay(replay::Args),
    /// Show the worst mistakes in a game, and better placements
    Review(review::Args),
    /// Print one board as text or JSON, for snapshot tests
    Render(render::Args),
    /// Print the final stack height of each piece sequence
    Batch(batch::Args),
    /// Generate valid sequences that cover every kind of line clear, for tests and benchmarks
    Gen(generate::Args),
    /// Test another sequence evaluator for correctness
    Check(check::Args),
    /// Run games played by the advisor, and print a table of the results
    Auto(auto::Args),
    /// Print a shell completion script
    Completions {
        /// The shell to generate the script for
        shell: clap_complete::Shell,
    },
}

/// The result of a subcommand. An error has not been printed yet; [`main`] prints it.
type Result<T = ExitCode, E = anyhow::Error> = std::result::Result<T, E>;

pub fn main() -> ExitCode {
    // Enable escape sequences for the whole process; rustyline would toggle them for each line.
    anstyle_query::windows::enable_ansi_colors();
    #[cfg(unix)]
    crate::terminal::ignore_sigxfsz();
    let cli = parse::parse_arguments();
    let env = Env::detect();
    let command = cli.command.unwrap_or_else(|| {
        if cli.batch == batch::Args::default() && io::stdin().is_terminal() {
            Command::Play(play::Args::default())
        } else {
            Command::Batch(cli.batch)
        }
    });
    let result = run_command(command, &env);
    report_storage_failures(&env);
    result.unwrap_or_else(|error| {
        if output::is_broken_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        diagnostics::print_diagnostics(Severity::Error, [format!("{error:#}")]);
        ExitCode::FAILURE
    })
}

/// Prints a warning for an unstored game or a failed sync. Called at exit, when no frontend can
/// overwrite the warning.
fn report_storage_failures(env: &Env) {
    let store_warning =
        env.store.unstored_game_error().map(|error| format!("a game was not stored: {error}"));
    let sync_warning =
        files::finish_syncs().err().map(|error| format!("cannot sync a written file: {error}"));
    diagnostics::print_diagnostics(
        Severity::Warning,
        store_warning.into_iter().chain(sync_warning),
    );
}

fn run_command(command: Command, env: &Env) -> Result {
    match command {
        Command::Play(args) => play::run(&args, env),
        Command::Challenge(args) => challenge::run(&args, env),
        Command::Puzzle(args) => puzzle::run(&args, env),
        Command::Arcade(args) => arcade::run(&args, env),
        Command::Games => listings::list_games(env),
        Command::Scores => listings::list_scores(env),
        Command::Replay(args) => replay::run(&args, env),
        Command::Review(args) => review::run(&args, env),
        Command::Render(args) => render::run(&args),
        Command::Auto(args) => auto::run(&args),
        Command::Batch(args) => batch::run(&args, env),
        Command::Gen(args) => generate::run(&args),
        Command::Check(args) => check::run(&args, env),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result {
    // Generate into a buffer, because `clap_complete` panics on a write error.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut build_completion_command(shell), "tetris", &mut script);
    output::print_result(String::from_utf8_lossy(&script))
}

fn build_completion_command(shell: clap_complete::Shell) -> clap::Command {
    let command = Cli::command();
    if shell != clap_complete::Shell::Zsh {
        return command;
    }
    // Omit the top-level FILE argument, because the zsh script would parse a subcommand name as its
    // value.
    let options = command.get_arguments().filter(|argument| !argument.is_positional());
    clap::Command::new("tetris").args(options).subcommands(command.get_subcommands())
}
