//! Command-line argument parsing. Exits the process on a usage error or a help request.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{ColorChoice, CommandFactory, FromArgMatches};

use super::{Cli, batch};

pub fn parse_arguments() -> Cli {
    let args: Vec<_> = std::env::args_os().collect();
    let cli = try_parse_arguments(&args).or_else(|error| parse_as_play(&args, error));
    let cli = cli.unwrap_or_else(|error| error.exit());
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    cli
}

fn try_parse_arguments(args: &[OsString]) -> Result<Cli, clap::Error> {
    let mut command = Cli::command().color(find_color_choice(args));
    let cli = Cli::from_arg_matches(&command.try_get_matches_from_mut(args)?)?;
    if cli.command.is_some() && cli.batch != batch::Args::default() {
        return Err(command
            .error(ErrorKind::ArgumentConflict, "files and options must follow the subcommand"));
    }
    Ok(cli)
}

/// Retries `args` with `play` inserted if `first_error` is an unknown argument. A bare `tetris`
/// starts a game, so it also accepts the options of `tetris play`.
fn parse_as_play(args: &[OsString], first_error: clap::Error) -> Result<Cli, clap::Error> {
    if first_error.kind() != ErrorKind::UnknownArgument {
        return Err(first_error);
    }
    let mut play_args = args.to_vec();
    play_args.insert(1, "play".into());
    try_parse_arguments(&play_args).map_err(|error| {
        if error.kind() == ErrorKind::UnknownArgument { first_error } else { error }
    })
}

/// Returns the value of `--color` in `args`. This pre-scan is needed because clap emits help and
/// usage errors before it has parsed all arguments.
fn find_color_choice(args: &[OsString]) -> ColorChoice {
    let mut option_args = args.iter().filter_map(|arg| arg.to_str()).take_while(|&arg| arg != "--");
    while let Some(arg) = option_args.next() {
        let value =
            if arg == "--color" { option_args.next() } else { arg.strip_prefix("--color=") };
        if let Some(choice) = value.and_then(|value| value.parse().ok()) {
            return choice;
        }
    }
    ColorChoice::Auto
}
