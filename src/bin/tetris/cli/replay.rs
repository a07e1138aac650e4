//! `tetris replay`

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use tetris::Game;
use tetris::frontend::ColorMode;
use tetris::view::{self};

use super::environment::Env;
use super::frontend::{self, TERMINAL_ERROR_CONTEXT};
use super::{Result, output};
use crate::arcade::{self, ExitTarget, ReplaySubject};
use crate::repl::SessionStart;
use crate::terminal::StdioDeviceKind;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A saved game file, or a name listed by `tetris games`; defaults to the most recent game
    file: Option<PathBuf>,
}

pub fn run(args: &Args, env: &Env) -> Result {
    let store = &env.store;
    let journal = store.open_game(&frontend::resolve_game_path(store, args.file.as_deref())?)?;
    let record = journal.record();
    if env.device != StdioDeviceKind::Terminal {
        return print_frames(record.game(), env.color_mode);
    }
    let (exit, remaining_move_count) =
        arcade::run_replay(record, ReplaySubject::StoredGame, env.color_mode)
            .context(TERMINAL_ERROR_CONTEXT)?;
    if exit.target == ExitTarget::Quit {
        return Ok(ExitCode::SUCCESS);
    }
    let start = if remaining_move_count > 0 {
        SessionStart::Branch(journal, env.store.load_settings(), remaining_move_count)
    } else {
        SessionStart::Game(journal, env.store.load_settings())
    };
    frontend::switch_to_prompt(&exit, start, None, env)
}

fn print_frames(game: &Game, color_mode: ColorMode) -> Result {
    let start = game.compute_position_after(0);
    let moves = game.actions().iter().copied().collect();
    output::print_result(fmt::from_fn(|f| {
        view::iter_steps(&start, &moves)
            .try_for_each(|step| write!(f, "{}", step.display(color_mode)))
    }))
}
