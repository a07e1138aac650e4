//! `tetris puzzle`

use super::environment::Env;
use super::{Result, frontend};
use crate::render::OutputMode;
use crate::repl::{GameSelector, SessionStart};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The puzzle number, or `today`; defaults to the first unsolved puzzle
    #[arg(value_name = "N|today")]
    choice: Option<GameSelector>,
    /// Print text descriptions instead of frames, for screen readers
    #[arg(long)]
    describe: bool,
}

pub fn run(args: &Args, env: &Env) -> Result {
    let journal = env.store.start_puzzle(args.choice.map(GameSelector::resolve_number));
    frontend::run_prompt(
        SessionStart::Game(journal, env.store.load_settings()),
        OutputMode::new(args.describe),
        env,
    )
}
