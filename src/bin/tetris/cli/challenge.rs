//! `tetris challenge`

use tetris::challenge;
use tetris::text::join_items;

use super::environment::Env;
use super::{Result, frontend, output};
use crate::render::OutputMode;
use crate::repl::{GameSelector, SessionStart};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The challenge number, or `today`
    #[arg(value_name = "N|today", default_value = "today")]
    choice: GameSelector,
    /// Print the best known solution, one route per line
    #[arg(long)]
    solution: bool,
    /// Print text descriptions instead of frames, for screen readers
    #[arg(long)]
    describe: bool,
}

pub fn run(args: &Args, env: &Env) -> Result {
    let number = args.choice.resolve_number();
    if args.solution {
        return output::print_result(join_items(challenge::solution(number), "\n") + "\n");
    }
    let journal =
        frontend::search_with_warnings(|skipped| env.store.open_challenge(number, skipped))?;
    frontend::run_prompt(
        SessionStart::Game(journal, env.store.load_settings()),
        OutputMode::new(args.describe),
        env,
    )
}
