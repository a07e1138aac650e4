//! Runs a game, switching between the prompt and arcade frontends until the player quits.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use tetris::Rules;

use super::environment::Env;
use super::{Result, output};
use crate::arcade::{self, Arcade, ArcadeOptions, ExitState, ExitTarget, ReplaySubject};
use crate::diagnostics;
use crate::diagnostics::{Severity, WRITE_ERROR_CONTEXT};
use crate::render::{OutputMode, messages};
use crate::repl::{self, CommandControlFlow, Console, Session, SessionStart};
use crate::store::{self, Journal, Store};
use crate::terminal::StdioDeviceKind;

pub const TERMINAL_ERROR_CONTEXT: &str = "cannot use the terminal";

/// Implements `--resume [FILE]`. Opens `file` if given, and otherwise the most recent unfinished
/// game, filtered by `rules` if given.
pub fn resume_game(
    store: &Store,
    file: Option<&Path>,
    rules: Option<Rules>,
) -> Result<Journal, store::Error> {
    match file {
        Some(path) => store.open_game(path),
        None => search_with_warnings(|read_errors| store.resume_game(rules, None, read_errors)),
    }
}

/// Returns `file` if given, and otherwise the path of the most recent game.
pub fn resolve_game_path(store: &Store, file: Option<&Path>) -> Result<PathBuf, store::Error> {
    match file {
        Some(path) => Ok(path.into()),
        None => search_with_warnings(|read_errors| store.find_latest_game(read_errors)),
    }
}

/// Runs `search` and prints a warning for each read error that it collects.
pub fn search_with_warnings<T>(search: impl FnOnce(&mut Vec<store::Error>) -> T) -> T {
    let mut read_errors = Vec::new();
    let result = search(&mut read_errors);
    diagnostics::print_diagnostics(Severity::Warning, read_errors);
    result
}

/// Loads the arcade options from the config file.
pub fn load_arcade_options(env: &Env) -> anyhow::Result<ArcadeOptions> {
    let mut options = ArcadeOptions::new(env.color_mode);
    if let Some(path) = &env.config_path {
        options.load_file(path)?;
    }
    Ok(options)
}

/// Runs a prompt session from `start` until the player quits.
pub fn run_prompt(start: SessionStart, output_mode: OutputMode, env: &Env) -> Result {
    run_frontends(start, output_mode, "", None, env)
}

/// Runs the prompt after the arcade or the replay viewer exits, passing on the typeahead in `exit`.
/// `options` contains the arcade options if they are already loaded.
pub fn switch_to_prompt(
    exit: &ExitState,
    start: SessionStart,
    options: Option<ArcadeOptions>,
    env: &Env,
) -> Result {
    run_frontends(start, OutputMode::Visual, &exit.typeahead, options, env)
}

fn run_frontends(
    start: SessionStart,
    output_mode: OutputMode,
    typeahead: &str,
    mut options: Option<ArcadeOptions>,
    env: &Env,
) -> Result {
    let session = Session::new(start, env.store.clone());
    if env.device == StdioDeviceKind::Pipe {
        if io::stdin().is_terminal() {
            diagnostics::print_diagnostics(
                Severity::Warning,
                ["stdout is redirected, so the game is written as a transcript"],
            );
        }
        return repl::run_script(session, env.color_mode, output_mode);
    }
    let mut console = Console::new(session, env.device, env.color_mode, output_mode)
        .context(TERMINAL_ERROR_CONTEXT)?;
    let mut control_flow = console.run(typeahead).context(WRITE_ERROR_CONTEXT)?;
    loop {
        let exit = match (control_flow, console.session.arcade_state_mut()) {
            (CommandControlFlow::ShowSolution(record), _) => {
                let replay = arcade::run_replay(&record, ReplaySubject::Solution, env.color_mode);
                replay.context(TERMINAL_ERROR_CONTEXT)?.0
            }
            (CommandControlFlow::SwitchToArcade, Some((journal, settings))) => {
                let options = match options.take().map_or_else(|| load_arcade_options(env), Ok) {
                    Ok(loaded_options) => options.insert(loaded_options),
                    Err(error) => {
                        control_flow =
                            console.resume_after_error(&error).context(WRITE_ERROR_CONTEXT)?;
                        continue;
                    }
                };
                let arcade = Arcade::with_game(journal, settings, &env.store, options);
                let exit = arcade::run(arcade).context(TERMINAL_ERROR_CONTEXT)?;
                if exit.target == ExitTarget::Quit {
                    return print_exit_summary(journal);
                }
                exit
            }
            _ => return Ok(ExitCode::SUCCESS),
        };
        control_flow = console.run(&exit.typeahead).context(WRITE_ERROR_CONTEXT)?;
    }
}

/// Prints a summary of the game in `journal`, because the arcade screen is erased on exit.
pub fn print_exit_summary(journal: &Journal) -> Result {
    let record = journal.record();
    if record.game().actions().is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    let title = record.setup().goal().format_title(record.setup().rules());
    let totals = messages::format_tally(record.position().tally());
    let resume_hint =
        if journal.is_resumable() { " `tetris arcade --resume` plays on." } else { "" };
    output::print_result(format!("{title}: {totals}.{resume_hint}\n"))
}
