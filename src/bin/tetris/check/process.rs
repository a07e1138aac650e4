//! Runs the command. Its stdin is a file and threads drain its output, so no pipe can block.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::TERM_SIGNALS;
use tempfile::TempDir;
use tetris::text::{self, format_count};

use super::child_guard::ChildGuard;
use crate::files::format_path;

/// The substring of a command argument that is replaced by the path of the input file.
const INPUT_PATH_PLACEHOLDER: &str = "{}";
/// The stdout limit of a run is this number of bytes plus twice the input length.
const BASE_STDOUT_LIMIT: usize = 16 << 20;
const STDERR_TAIL_BYTES: usize = 2000;
/// The timeout for a descendant process to close the output pipe after the command has exited.
const PIPE_CLOSE_TIMEOUT: Duration = Duration::from_millis(200);
const POLL_INTERVAL: Duration = Duration::from_micros(250);
/// The maximum duration counted per poll. A longer interval indicates that the job was suspended.
const MAX_POLL_GAP: Duration = Duration::from_millis(50);

pub struct CommandRunner {
    command_line: Vec<OsString>,
    temp_directory: TempDir,
    /// The number of the termination signal that was received, or 0.
    received_signal: Arc<AtomicUsize>,
    /// Hidden unless stderr is a terminal.
    progress_bar: ProgressBar,
}

pub struct ProcessOutput {
    pub termination: ProcessTermination,
    /// Empty unless the command exited.
    pub stdout: String,
    /// The last [`STDERR_TAIL_BYTES`] of stderr.
    pub stderr: String,
    pub duration: Duration,
}

impl ProcessOutput {
    /// Returns the output of a successful run that printed `stdout`.
    pub fn from_stdout(stdout: String) -> Self {
        Self {
            termination: ProcessTermination::Exited(ExitStatus::default()),
            stdout,
            stderr: String::new(),
            duration: Duration::ZERO,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum ProcessTermination {
    Exited(ExitStatus),
    TimedOut,
    /// Stdout exceeded this number of bytes.
    OutputLimit(usize),
}

impl CommandRunner {
    /// Creates a runner, and defers termination signals until [`Self::finish`].
    pub fn new(command_line: &[OsString]) -> anyhow::Result<Self> {
        let received_signal = Arc::default();
        #[cfg(unix)]
        let hangup_signal = Some(signal_hook::consts::SIGHUP)
            .filter(|&signal| !crate::terminal::is_signal_ignored(signal));
        #[cfg(not(unix))]
        let hangup_signal = None;
        for signal in TERM_SIGNALS.iter().copied().chain(hangup_signal) {
            signal_hook::flag::register_usize(
                signal,
                Arc::clone(&received_signal),
                signal as usize,
            )?;
        }
        let progress_style = ProgressStyle::with_template("Run {pos}: {msg} ({elapsed} in all)")?;
        Ok(Self {
            command_line: command_line.into(),
            temp_directory: tempfile::tempdir().context("cannot create a temporary directory")?,
            received_signal,
            progress_bar: ProgressBar::no_length().with_style(progress_style),
        })
    }

    /// Cleans up. If a termination signal was received, this process then re-raises it, so
    /// that a calling shell loop stops too.
    pub fn finish(self) -> io::Result<()> {
        self.progress_bar.finish_and_clear();
        drop(self.temp_directory);
        match self.received_signal.load(Ordering::Relaxed) {
            0 => Ok(()),
            signal => signal_hook::low_level::emulate_default_handler(signal as i32),
        }
    }

    pub fn run(&self, input: &str, timeout: Duration) -> anyhow::Result<ProcessOutput> {
        let input_path = self.temp_directory.path().join("input.txt");
        fs::write(&input_path, input).context("cannot write to the temporary directory")?;
        self.progress_bar.inc(1);
        self.progress_bar.set_message(format_count(input.lines().count(), "sequence"));

        let stdout_limit = BASE_STDOUT_LIMIT + 2 * input.len();
        let (stdout_pipe, stdout_writer) = io::pipe()?;
        let (stderr_pipe, stderr_writer) = io::pipe()?;
        let stdout = PipeReader::spawn(stdout_pipe.take(stdout_limit as u64 + 1), usize::MAX)?;
        let stderr = PipeReader::spawn(stderr_pipe, STDERR_TAIL_BYTES)?;
        let is_over_limit = || stdout.lock_bytes().len() > stdout_limit;
        let mut command = self.build_command(&input_path)?;
        command.stdout(stdout_writer).stderr(stderr_writer);

        let mut duration = Duration::ZERO;
        let mut poll_time = Instant::now();
        let mut child_guard =
            ChildGuard::spawn(command).map_err(|cause| self.create_spawn_error(&cause))?;
        let status = loop {
            let status = child_guard.child.try_wait()?;
            ensure!(self.received_signal.load(Ordering::Relaxed) == 0, "the check was interrupted");
            duration +=
                std::mem::replace(&mut poll_time, Instant::now()).elapsed().min(MAX_POLL_GAP);
            if status.is_some() || duration > timeout || is_over_limit() {
                break status;
            }
            self.progress_bar.tick();
            thread::sleep(POLL_INTERVAL);
        };
        if status.is_some() {
            stdout.wait_for_eof();
        }
        drop(child_guard);
        let (termination, stdout) = match status {
            _ if is_over_limit() => (ProcessTermination::OutputLimit(stdout_limit), String::new()),
            Some(status) => (ProcessTermination::Exited(status), stdout.into_text()?),
            None => (ProcessTermination::TimedOut, String::new()),
        };
        Ok(ProcessOutput { termination, stdout, stderr: stderr.into_text()?, duration })
    }

    fn build_command(&self, input_path: &Path) -> io::Result<Command> {
        let program = &self.command_line[0];
        // `Command` appends only `.exe`, whereas a shell tries every extension in PATHEXT.
        #[cfg(windows)]
        let program = which::which(program).unwrap_or_else(|_| program.into());
        let mut command = Command::new(program);
        command.stdin(File::open(input_path)?);
        for argument in &self.command_line[1..] {
            match argument.to_str().filter(|text| text.contains(INPUT_PATH_PLACEHOLDER)) {
                Some(text) => command
                    .arg(text.replace(INPUT_PATH_PLACEHOLDER, &input_path.to_string_lossy()))
                    .stdin(Stdio::null()),
                None => command.arg(argument),
            };
        }
        Ok(command)
    }

    fn create_spawn_error(&self, cause: &io::Error) -> anyhow::Error {
        let program = format_path(self.command_line[0].as_ref());
        let is_unsplit_command_line = self.command_line.len() == 1 && program.contains(' ');
        let suggestion = if is_unsplit_command_line {
            "; pass each argument separately, without quotes"
        } else {
            ""
        };
        anyhow!("cannot start `{program}`: {cause}{suggestion}")
    }
}

/// A thread that drains a pipe into a buffer.
struct PipeReader {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader_thread: JoinHandle<()>,
}

impl PipeReader {
    /// Starts reading `pipe`, and keeps its last `max_tail_bytes`.
    fn spawn(mut pipe: impl Read + Send + 'static, max_tail_bytes: usize) -> io::Result<Self> {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let shared_bytes = Arc::clone(&bytes);
        let reader_thread = thread::Builder::new().spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(byte_count @ 1..) = pipe.read(&mut buffer) {
                let mut bytes = shared_bytes.lock().expect("no lock holder panics");
                bytes.extend_from_slice(&buffer[..byte_count]);
                let excess_byte_count = bytes.len().saturating_sub(max_tail_bytes);
                bytes.drain(..excess_byte_count);
            }
        })?;
        Ok(Self { bytes, reader_thread })
    }

    fn lock_bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.bytes.lock().expect("no lock holder panics")
    }

    /// Blocks until the pipe reaches EOF or [`PIPE_CLOSE_TIMEOUT`] expires.
    fn wait_for_eof(&self) {
        let start = Instant::now();
        while !self.reader_thread.is_finished() && start.elapsed() < PIPE_CLOSE_TIMEOUT {
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn into_text(self) -> io::Result<String> {
        self.wait_for_eof();
        let mut utf8_bytes = Vec::new();
        text::decode_utf8(self.lock_bytes().as_slice()).read_to_end(&mut utf8_bytes)?;
        Ok(String::from_utf8_lossy_owned(utf8_bytes))
    }
}
