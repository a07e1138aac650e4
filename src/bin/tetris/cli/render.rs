//! `tetris render`

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use tetris::batch::{self, Sequence};
use tetris::frontend::ColorMode;
use tetris::view::{self, TextBuffer};
use tetris::{Action, Game, Moves};

use super::options::{OutputFormat, SetupArgs, exit_with_usage_error};
use super::{Result, output};
use crate::render::json::{GameState, SequenceState};
use crate::store;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Moves such as `3a w`, or a sequence such as I0,I4,Q8
    #[arg(value_name = "MOVES|SEQUENCE")]
    input: Vec<String>,
    #[command(flatten)]
    setup: SetupArgs,
    /// The seed of the piece sequence [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Start from the end of a saved game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rules", "seed", "board", "pieces"])]
    game: Option<PathBuf>,
    /// What to draw
    #[arg(long, default_value = "board")]
    view: View,
    /// Leave out the empty rows of the board
    #[arg(long)]
    crop: bool,
    /// With json, print the final state as one object
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: OutputFormat,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum View {
    /// The board, or the grid of a sequence
    Board,
    /// The board with the score and the queue
    Frame,
    /// A frame for every move, or the trace of a sequence
    Steps,
}

pub fn run(args: &Args) -> Result {
    if args.format == OutputFormat::Json && (args.view != View::Board || args.crop) {
        exit_with_usage_error("--view and --crop apply only to --format text");
    }
    let input = args.input.join(" ");
    if is_sequence(&input) { render_sequence(&input, args) } else { render_game(&input, args) }
}

/// Returns `true` if `text` starts with a letter and a digit and is not valid move notation.
/// Returns `false` for a single entry such as `s2`, which is more likely the move `2s` transposed.
fn is_sequence(text: &str) -> bool {
    let [letter, b'0'..=b'9', ..] = *text.trim_start_matches(['"', ',', ' ']).as_bytes() else {
        return false;
    };
    let is_move_letter =
        letter.is_ascii_lowercase() && Action::from_letter(letter.into()).is_some();
    letter.is_ascii_alphabetic()
        && text.parse::<Moves>().is_err()
        && (!is_move_letter || text.contains(','))
}

fn render_game(moves_text: &str, args: &Args) -> Result {
    let mut game: Game = match &args.game {
        Some(path) => store::read_external_game(path)?.game().clone(),
        None => args.setup.create_setup(args.seed.unwrap_or(1))?.start(),
    };
    game.play(moves_text).map_err(|error| match Moves::find_error_offset(moves_text) {
        Some(offset) => anyhow!("character {}: {error}", moves_text[..offset].chars().count() + 1),
        None => error.into(),
    })?;
    match (args.format, args.view) {
        (OutputFormat::Json, _) => print_json(&GameState::from_position(game.position())),
        (_, View::Board) => output::print_result(format_buffer(view::board(&game), args)),
        (_, View::Frame) => output::print_result(format_buffer(view::frame(&game), args)),
        (_, View::Steps) => {
            let start = game.compute_position_after(0);
            let moves = game.actions().iter().copied().collect();
            output::print_result(fmt::from_fn(|f| {
                view::iter_steps(&start, &moves)
                    .try_for_each(|step| write!(f, "{}", format_buffer(step, args)))
            }))
        }
    }
}

fn render_sequence(text: &str, args: &Args) -> Result {
    if !args.setup.is_empty() || args.seed.is_some() || args.game.is_some() {
        exit_with_usage_error("a sequence starts from an empty grid, so it takes no game options");
    }
    let sequence: Sequence = text.parse().map_err(|error| match error {
        batch::Error::Entry(error) => anyhow!("character {}: {error}", error.column),
        other => other.into(),
    })?;
    match (args.format, args.view) {
        (OutputFormat::Json, _) => print_json(&SequenceState::from_stack(&sequence.stack()?)),
        (_, View::Board | View::Frame) => {
            output::print_result(format_buffer(view::grid(&sequence.stack()?), args))
        }
        (_, View::Steps) => output::print_result(format_buffer(view::trace(&sequence)?, args)),
    }
}

/// Formats `buffer`, with colour only for `--color always`, so that the output does not depend on
/// the environment.
fn format_buffer(buffer: TextBuffer, args: &Args) -> String {
    let is_color_forced = anstream::ColorChoice::global() == anstream::ColorChoice::Always;
    let color_mode = if is_color_forced { ColorMode::On } else { ColorMode::Off };
    let buffer = if args.crop { buffer.cropped() } else { buffer };
    buffer.display(color_mode).to_string()
}

fn print_json(value: &impl serde::Serialize) -> Result {
    output::print_result(serde_json::to_string(value).context("cannot encode JSON")? + "\n")
}
