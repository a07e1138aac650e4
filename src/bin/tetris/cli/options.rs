//! Arguments and argument parsers shared by several subcommands.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, anyhow};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use tetris::{ParseBoardError, ParseNameError, Rules, Setup};

use crate::files::{self, format_path};

const MAX_BOARD_FILE_MIB: u64 = 1;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    #[default]
    Text,
    Json,
}

/// The options that define the start of a game, except the seed.
#[derive(Debug, Default, clap::Args)]
pub struct SetupArgs {
    /// The rule set [default: basecase]
    #[arg(long, ignore_case = true, value_parser = create_name_parser(&Rules::ALL, Rules::summary))]
    rules: Option<Rules>,
    /// Load the bottom rows of the board, and any active piece `[]`, from a text diagram
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// Preset the first pieces, as in IOL, and optionally their spawn columns, as in O3,L15
    #[arg(long, value_name = "LETTERS")]
    pieces: Option<String>,
}

impl SetupArgs {
    pub fn is_empty(&self) -> bool {
        self.rules.is_none() && self.board.is_none() && self.pieces.is_none()
    }

    pub fn create_setup(&self, seed: u64) -> anyhow::Result<Setup> {
        let mut setup = Setup::new(self.rules.unwrap_or_default(), seed);
        if let Some(path) = &self.board {
            let board_text = files::read_argument_file(path, MAX_BOARD_FILE_MIB)?;
            let add_location = |error: ParseBoardError| {
                anyhow!("{}:{}: {}", format_path(path), error.line(), error.cause())
            };
            setup = setup.board(&board_text).map_err(add_location)?;
        }
        if let Some(letters) = &self.pieces {
            setup = setup.pieces(letters).context("--pieces")?;
        }
        Ok(setup)
    }
}

/// Prints `message` as a usage error and exits with code 2.
pub fn exit_with_usage_error(message: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}

/// Returns a parser that accepts the names of `values`. `get_summary` provides each help text.
pub fn create_name_parser<T>(
    values: &[T],
    get_summary: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T>
where
    T: Display + FromStr<Err = ParseNameError> + Copy + Send + Sync + 'static,
{
    let to_possible_value =
        |&value: &T| PossibleValue::new(value.to_string().to_lowercase()).help(get_summary(value));
    PossibleValuesParser::new(values.iter().map(to_possible_value)).try_map(|name| name.parse())
}
