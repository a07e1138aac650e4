//! Stdout helpers for the subcommands.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Context;

use super::Result;
use crate::diagnostics::WRITE_ERROR_CONTEXT;

/// Writes `text`, the complete output of a subcommand, to stdout.
pub fn print_result(text: impl Display) -> Result {
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write!(stdout, "{text}").and_then(|()| stdout.flush()).context(WRITE_ERROR_CONTEXT)?;
    Ok(ExitCode::SUCCESS)
}

/// Returns `true` if `error` was caused by a broken pipe, which should end the program silently.
pub fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let cause = error.chain().find_map(|cause| cause.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Returns `true` if the reader of stdout has closed it. Lets a long-running job detect this
/// without writing.
#[cfg(unix)]
pub fn is_stdout_closed() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let stdout = io::stdout();
    let mut poll_fds = [PollFd::new(&stdout, PollFlags::OUT)];
    let is_poll_ok = poll(&mut poll_fds, Some(&Timespec::default())).is_ok();
    is_poll_ok && poll_fds[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Returns `false`: Windows reports a closed pipe only on the next write.
#[cfg(windows)]
pub fn is_stdout_closed() -> bool {
    false
}
