//! `tetris arcade`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::value_parser;
use tetris::frontend::LevelProgression;
use tetris::{Mode, Rules, Setup};

use super::environment::Env;
use super::frontend::{self, TERMINAL_ERROR_CONTEXT};
use super::{Result, options};
use crate::arcade::{self, Arcade, ArcadeOptions, ExitTarget};
use crate::repl::SessionStart;
use crate::store::Settings;
use crate::terminal::StdioDeviceKind;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game mode; defaults to the last one used
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = options::create_name_parser(&Mode::ALL, Mode::summary))]
    mode: Option<Mode>,
    /// The starting level, 1 to 20, which increases unless --fixed is given; defaults to the last
    /// one used
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(*Setup::LEVELS.end())))]
    level: Option<u32>,
    /// Keep the level constant, for practice; these games are ranked separately
    #[arg(long)]
    fixed: bool,
    /// The seed of the piece sequence, which is the same on every platform
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Resume the most recent unfinished modern game, or the game in FILE
    #[arg(long, value_name = "FILE", conflicts_with_all = ["mode", "level", "fixed", "seed"])]
    resume: Option<Option<PathBuf>>,
    /// The delay before a held key repeats, if the terminal reports key releases [default: 167]
    #[arg(long, value_name = "MS")]
    das: Option<u16>,
    /// The interval between key repeats; 0 shifts the piece to the wall instantly [default: 33]
    #[arg(long, value_name = "MS")]
    arr: Option<u16>,
}

pub fn run(args: &Args, env: &Env) -> Result {
    ensure!(
        env.device == StdioDeviceKind::Terminal,
        "the arcade needs a full-screen terminal; `tetris play --rules modern` works without one"
    );
    let store = &env.store;
    let mut settings = store.load_settings();
    let mut options = frontend::load_arcade_options(env)?;
    args.apply_to(&mut settings, &mut options);

    let mut journal = match &args.resume {
        Some(file) => frontend::resume_game(store, file.as_deref(), Some(Rules::Modern))?,
        None => store.start_game(options.create_setup(settings)),
    };
    let rules = journal.record().setup().rules();
    ensure!(
        rules.supports_real_time(),
        "cannot resume a {rules} game in the arcade: use `tetris play --resume`"
    );
    let create_arcade = if args.resume.is_some() { Arcade::with_game } else { Arcade::new };
    let arcade = create_arcade(&mut journal, &mut settings, store, &options);
    let exit = arcade::run(arcade).context(TERMINAL_ERROR_CONTEXT)?;
    match exit.target {
        ExitTarget::Quit => frontend::print_exit_summary(&journal),
        ExitTarget::Prompt => frontend::switch_to_prompt(
            &exit,
            SessionStart::Game(journal, settings),
            Some(options),
            env,
        ),
    }
}

impl Args {
    fn apply_to(&self, settings: &mut Settings, options: &mut ArcadeOptions) {
        if let Some(mode) = self.mode {
            settings.mode = mode;
        }
        if let Some(level) = self.level {
            settings.level = level;
            settings.progression = LevelProgression::Rising;
        }
        if self.fixed {
            settings.progression = LevelProgression::Fixed;
        }
        if let Some(milliseconds) = self.das {
            options.auto_shift.das = Duration::from_millis(milliseconds.into());
        }
        if let Some(milliseconds) = self.arr {
            options.auto_shift.arr = Duration::from_millis(milliseconds.into());
        }
        options.seed = self.seed;
    }
}
