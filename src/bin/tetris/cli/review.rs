//! `tetris review`

use std::path::PathBuf;

use tetris::advisor;
use tetris::frontend::CellStyle;
use tetris::view::TextBuffer;

use super::environment::Env;
use super::{Result, frontend, output};
use crate::render::{OutputMode, review};
use crate::terminal;
use crate::terminal::TerminalSize;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A saved game file, or a name listed by `tetris games`; defaults to the most recent game
    file: Option<PathBuf>,
    /// List every mistake instead of the three costliest
    #[arg(long)]
    all: bool,
    /// Print text descriptions instead of board diagrams, for screen readers
    #[arg(long)]
    describe: bool,
}

pub fn run(args: &Args, env: &Env) -> Result {
    let store = &env.store;
    let path = frontend::resolve_game_path(store, args.file.as_deref())?;
    let record = store.load_record(&path)?;
    let max_mistake_count = if args.all { usize::MAX } else { advisor::DEFAULT_MISTAKE_COUNT };
    let review = review::review_game(record.game(), max_mistake_count, || false);
    let format_resume_command = |mistake: &_| review::format_resume_command(&path, store, mistake);
    let mut page = TextBuffer::default();
    if args.file.is_none() {
        let setup = record.setup();
        page.push(
            &format!("Your latest game: {}.", setup.goal().format_title(setup.rules())),
            CellStyle::Plain,
        );
    }
    // Reserve one row for the next shell prompt.
    let available_row_count = terminal::get_terminal_size()
        .filter(|_| !args.all)
        .unwrap_or(TerminalSize::UNBOUNDED)
        .row_count
        .saturating_sub(page.height() + 1);
    page.append(review::render_review(
        record.game(),
        &review,
        OutputMode::new(args.describe),
        available_row_count,
        format_resume_command,
    ));
    output::print_result(page.display(env.color_mode))
}
