//! `tetris play`

use std::path::PathBuf;

use anyhow::bail;
use tetris::text::format_count;

use super::environment::Env;
use super::options::{OutputFormat, SetupArgs};
use super::{Result, frontend};
use crate::game_number;
use crate::render::OutputMode;
use crate::repl::{self, Session, SessionStart};
use crate::store::{Journal, Settings};

#[derive(Debug, Default, clap::Args)]
pub struct Args {
    #[command(flatten)]
    setup: SetupArgs,
    /// The seed of the piece sequence, which is the same on every platform
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Resume the most recent unfinished game, or FILE: a path, or a name listed by `tetris games`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rules", "seed", "board", "pieces"])]
    resume: Option<Option<PathBuf>>,
    /// With --resume: resume from the spawn of piece N, in a copy of FILE or of the most recent
    /// game
    #[arg(long, value_name = "N", requires = "resume")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    piece: Option<u32>,
    /// Print text descriptions instead of frames, for screen readers
    #[arg(long)]
    describe: bool,
    /// With json, print one state object per line: at the start, and after each line of input
    #[arg(long, value_name = "FORMAT", default_value = "text", conflicts_with = "describe")]
    format: OutputFormat,
}

pub fn run(args: &Args, env: &Env) -> Result {
    let store = &env.store;
    let journal = match (&args.resume, args.piece) {
        (None, _) => store.start_game(
            args.setup.create_setup(args.seed.unwrap_or_else(game_number::generate_seed))?,
        ),
        (Some(file), None) => frontend::resume_game(store, file.as_deref(), None)?,
        // Include finished games, because `tetris review` also suggests `--piece` for them.
        (Some(file), Some(_)) => {
            store.open_game(&frontend::resolve_game_path(store, file.as_deref())?)?
        }
    };
    let start = match args.piece {
        Some(piece_number) => fork_at_piece(journal, store.load_settings(), piece_number)?,
        None => SessionStart::Game(journal, env.store.load_settings()),
    };
    match args.format {
        OutputFormat::Text => frontend::run_prompt(start, OutputMode::new(args.describe), env),
        OutputFormat::Json => repl::run_json_script(Session::new(start, store.clone())),
    }
}

fn fork_at_piece(
    journal: Journal,
    settings: Settings,
    piece_number: u32,
) -> anyhow::Result<SessionStart> {
    let game = journal.record().game();
    let Some(undo_count) = game.count_actions_since_piece(piece_number) else {
        let position = game.position();
        let piece_count = position.tally().pieces + u32::from(position.active_piece().is_some());
        bail!("--piece {piece_number}: this game has only {}", format_count(piece_count, "piece"));
    };
    Ok(SessionStart::Branch(journal, settings, undo_count))
}
