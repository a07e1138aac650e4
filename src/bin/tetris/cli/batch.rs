//! `tetris batch`

use std::fs::{self, File, Metadata};
use std::io::{self, IsTerminal, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::CommandFactory;
use indicatif::ProgressBar;
use tetris::Moves;
use tetris::batch::{Error, Evaluator, ParseEntryError, Sequence};
use tetris::frontend::ColorMode;
use tetris::text::QuotedText;

use super::environment::Env;
use super::{Cli, Result, frontend};
use crate::diagnostics::{Severity, WRITE_ERROR_CONTEXT};
use crate::render::OutputMode;
use crate::render::sequences::{SequenceRenderer, SequenceView};
use crate::repl::{self, Session, SessionStart};
use crate::terminal::{StdioDeviceKind, TerminalSize, progress};
use crate::{diagnostics, files, terminal};

const STDIN_PATH: &str = "-";

#[derive(Debug, Default, PartialEq, clap::Args)]
pub struct Args {
    /// Input files with one sequence per line, such as I0,I4,Q8; - is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Draw each final grid above its height
    #[arg(long)]
    show: bool,
    /// Draw every step of each sequence
    #[arg(long)]
    trace: bool,
    /// Continue after an invalid line (its output is `error`) or an unreadable file; the exit code
    /// is still 1
    #[arg(long)]
    keep_going: bool,
    /// Use at most N threads [default: all cores, up to 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
}

impl Args {
    fn create_evaluator<'a>(&self, renderer: &'a mut SequenceRenderer) -> Evaluator<'a> {
        let mut evaluator = Evaluator::new();
        if let Some(job_count) = self.jobs.and_then(|job_count| NonZeroUsize::new(job_count.into()))
        {
            evaluator = evaluator.jobs(job_count);
        }
        if self.show || self.trace { evaluator.with_observer(renderer) } else { evaluator }
    }

    fn sequence_view(&self) -> SequenceView {
        if self.trace { SequenceView::Steps } else { SequenceView::FinalGrid }
    }
}

pub fn run(args: &Args, env: &Env) -> Result {
    let default_paths = [PathBuf::from(STDIN_PATH)];
    let paths = if args.files.is_empty() { &default_paths } else { args.files.as_slice() };
    if paths == default_paths && io::stdin().is_terminal() {
        return run_prompt(args, env);
    }
    let mut exit_code = ExitCode::SUCCESS;
    for path in paths {
        match evaluate_file(path, args, env.color_mode, &mut exit_code) {
            Ok(()) => {}
            Err(BatchError::Input(error)) if args.keep_going => {
                diagnostics::print_diagnostics(Severity::Error, [format!("{error:#}")]);
                exit_code = ExitCode::FAILURE;
            }
            Err(BatchError::Input(error)) => return Err(error),
            Err(BatchError::Output(error)) => return Err(error).context(WRITE_ERROR_CONTEXT),
        }
    }
    Ok(exit_code)
}

/// Reads sequences interactively. If stdout is redirected, it receives the same output as for an
/// input file with those sequences.
fn run_prompt(args: &Args, env: &Env) -> Result {
    let start = SessionStart::Batch(args.sequence_view());
    if env.device != StdioDeviceKind::Pipe {
        return frontend::run_prompt(start, OutputMode::Visual, env);
    }
    let session = Session::new(start, env.store.clone());
    repl::run_prompt_on_stderr(session, &mut |sequence| {
        let mut renderer = SequenceRenderer::new(
            args.sequence_view(),
            TerminalSize::UNBOUNDED.column_count,
            env.color_mode,
        );
        match args
            .create_evaluator(&mut renderer)
            .run(sequence.to_string().as_bytes(), io::stdout())
        {
            Err(Error::Write(error)) => Err(error),
            result => result.map_err(io::Error::other),
        }
    })
}

enum BatchError {
    /// Evaluation of this file cannot continue, but other files can still be evaluated.
    Input(anyhow::Error),
    Output(io::Error),
}

/// Evaluates the file at `path`. Sets `exit_code` to failure if an invalid line is skipped.
fn evaluate_file(
    path: &Path,
    args: &Args,
    color_mode: ColorMode,
    exit_code: &mut ExitCode,
) -> Result<(), BatchError> {
    let input_name = if path == STDIN_PATH { "<stdin>".into() } else { files::format_path(path) };
    let wrap_read_error = |error| {
        BatchError::Input(anyhow::Error::new(error).context(format!("cannot read {input_name}")))
    };
    let (input, bar) = open_input(path).map_err(wrap_read_error)?;
    let mut report_errors = |entry_errors: &[ParseEntryError]| {
        *exit_code = ExitCode::FAILURE;
        bar.suspend(|| {
            diagnostics::print_diagnostics(
                Severity::Error,
                entry_errors.iter().map(|entry_error| format_entry_error(&input_name, entry_error)),
            )
        });
    };
    let width = terminal::get_terminal_size().unwrap_or(TerminalSize::UNBOUNDED).column_count;
    let mut renderer = SequenceRenderer::new(args.sequence_view(), width, color_mode);
    let mut evaluator = args.create_evaluator(&mut renderer);
    if args.keep_going {
        evaluator = evaluator.keep_going(&mut report_errors);
    }
    let result = evaluator.run(input, ProgressAwareStdout(&bar));
    bar.finish_and_clear();
    result.map_err(|error| match error {
        Error::Entry(entry_error) => {
            BatchError::Input(anyhow!(format_entry_error(&input_name, &entry_error)))
        }
        Error::Read(error) => wrap_read_error(error),
        Error::Write(error) => BatchError::Output(error),
        other => BatchError::Input(anyhow!("{input_name}:{other}")),
    })
}

/// Opens `path` and returns its reader and a progress bar, which is hidden if the size is unknown.
fn open_input(path: &Path) -> io::Result<(Box<dyn Read + Send>, ProgressBar)> {
    let input: Box<dyn Read + Send> = if path == STDIN_PATH {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| add_suggestion(error, path))?)
    };
    // If `/dev/stdin` exists, its metadata has the size of the file that stdin is redirected from.
    let metadata_path = if path == STDIN_PATH { Path::new("/dev/stdin") } else { path };
    let Some(metadata) = fs::metadata(metadata_path).ok().filter(Metadata::is_file) else {
        return Ok((input, ProgressBar::hidden()));
    };
    let bar =
        progress::create_bar(metadata.len(), "[{bar:40}] {bytes} of {total_bytes}, {eta} left");
    Ok((Box::new(bar.wrap_read(input)), bar))
}

/// A stdout writer that hides the progress bar during each write.
struct ProgressAwareStdout<'a>(&'a ProgressBar);

impl Write for ProgressAwareStdout<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.suspend(|| io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        progress::show_bar_if_slow(self.0);
        io::stdout().flush()
    }
}

/// Appends a suggestion to `error` if `path` looks like a sequence or a mistyped subcommand.
fn add_suggestion(error: io::Error, path: &Path) -> io::Error {
    let argument = path.to_string_lossy();
    let cli = Cli::command();
    let names = cli.get_subcommands().map(clap::Command::get_name);
    // Scale the threshold by length: a short name is within edit distance 2 of almost any word.
    let mut similar_names =
        names.filter(|name| strsim::osa_distance(name, &argument) <= (name.len() / 3).min(2));
    let suggestion = if argument.parse::<Sequence>().is_ok() {
        "pass sequences on stdin: `echo Q0,Q2 | tetris`".into()
    } else if let Some(command) = similar_names.next() {
        format!("did you mean `tetris {command}`?")
    } else {
        return error;
    };
    io::Error::new(error.kind(), format!("{error}; {suggestion}"))
}

/// Formats `entry_error` with its location. Suggests another subcommand if the input looks like
/// prompt input or a saved game.
fn format_entry_error(input_name: &str, entry_error: &ParseEntryError) -> String {
    let location = format!("{input_name}:{}:{}", entry_error.line, entry_error.column);
    let is_repl_input =
        entry_error.word.starts_with(':') || entry_error.word.parse::<Moves>().is_ok();
    if entry_error.column == 1 && is_repl_input {
        format!(
            "{location}: {} is not an entry such as `S3`: use `tetris play` for moves",
            QuotedText(&entry_error.word)
        )
    } else if entry_error.line == 1 && entry_error.word == "tetris" {
        format!(
            "{location}: this looks like a saved game: use `tetris replay` or `tetris play --resume`"
        )
    } else {
        format!("{location}: {entry_error}")
    }
}
