//! `tetris check`

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::value_parser;

use super::environment::Env;
use super::{Result, output};
use crate::check::{self, CommandRunner, ExternalEvaluator, TestSuite, checker};
use crate::files::{self, format_path};

const MAX_FILE_MIB: u64 = 64;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The seed of the generated test sequences
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Test only sequences whose stack height never exceeds N rows
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(3..))]
    max_height: Option<u32>,
    /// Read the test sequences from FILE instead of generating them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "max_height"])]
    input: Option<PathBuf>,
    /// Check the heights in FILE, or on stdin for -, instead of running a command
    #[arg(long, value_name = "FILE", requires = "input", conflicts_with = "command")]
    answers: Option<PathBuf>,
    /// Fail a run of the command that takes longer [default: grows with the input]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout, conflicts_with = "answers")]
    timeout: Option<Duration>,
    /// The evaluator to test. It must read one sequence per line from stdin, or from the file whose
    /// path replaces {} in any argument, and print one height per line
    #[arg(value_name = "COMMAND", required_unless_present = "answers", trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(args: &Args, env: &Env) -> Result {
    let max_height = args.max_height.map_or(usize::MAX, |row_count| row_count as usize);
    let suite = match &args.input {
        Some(path) => TestSuite::parse(&files::read_argument_file(path, MAX_FILE_MIB)?)
            .map_err(|error| anyhow!("{}:{error}", format_path(path)))?,
        None => TestSuite::new(args.seed, max_height)?,
    };
    let check_result = match &args.answers {
        Some(path) if path == "-" => {
            let answers =
                files::read_stream(io::stdin(), MAX_FILE_MIB).context("cannot read stdin")?;
            checker::check_answers(&answers, &suite).context("stdin")?
        }
        Some(path) => {
            checker::check_answers(&files::read_argument_file(path, MAX_FILE_MIB)?, &suite)
                .with_context(|| format_path(path))?
        }
        None => {
            let runner = CommandRunner::new(&args.command)?;
            let mut run_command = |input: &str, timeout| runner.run(input, timeout);
            let result = checker::check_command(
                &mut ExternalEvaluator::new(&mut run_command, args.timeout),
                &suite,
            );
            runner.finish()?;
            result?
        }
    };
    let exit_code = if check_result.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    match output::print_result(check::render_report(&check_result, &suite)?.display(env.color_mode))
    {
        // A broken pipe must not change the exit code, which reports the check result.
        Err(error) if !output::is_broken_pipe(&error) => Err(error),
        _ => Ok(exit_code),
    }
}

fn parse_timeout(text: &str) -> std::result::Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds")
}
