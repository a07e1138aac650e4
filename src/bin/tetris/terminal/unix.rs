//! Terminal settings and signals on Unix.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, thread};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};
use rustix::termios::{
    LocalModes, OptionalActions, Termios, tcdrain, tcgetattr, tcgetpgrp, tcsetattr,
};
use signal_hook::consts::signal::*;
use signal_hook::iterator::Signals;
use signal_hook::low_level::{self, emulate_default_handler};

use super::{CONTINUED, INTERRUPTED, InputMode, NEEDS_REDRAW, WakeReason, lock_terminal_state};
use crate::files;

const FOREGROUND_POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Debug, Clone)]
pub struct TtySettings(Termios);

impl TtySettings {
    pub fn from_terminal() -> io::Result<Self> {
        Ok(Self(tcgetattr(io::stdin())?))
    }

    pub fn with_input_mode(&self, input_mode: InputMode) -> Self {
        let mut settings = self.0.clone();
        match input_mode {
            // Canonical mode would consume a Ctrl-D that is typed ahead.
            InputMode::LineEditing => {
                settings.local_modes.remove(LocalModes::ECHO | LocalModes::ICANON)
            }
            InputMode::Raw => settings.make_raw(),
        }
        Self(settings)
    }

    /// Applies the settings immediately (`TCSANOW`), which preserves pending input.
    pub fn apply(&self) -> io::Result<()> {
        // In the background, `tcsetattr` would raise SIGTTOU, and the shell owns the settings.
        if !is_in_background() {
            tcsetattr(io::stdin(), OptionalActions::Now, &self.0)?;
        }
        Ok(())
    }
}

/// Returns `true` if a shell can continue this job after it stops. No shell can if the job's
/// process group is that of the session leader.
pub fn can_suspend() -> bool {
    getsid(None).is_ok_and(|session_id| session_id != getpgrp())
}

/// Sends SIGTSTP to the process group, as Ctrl-Z does outside raw mode. The whole job must stop for
/// the shell to detect the suspension.
pub fn suspend_job() -> io::Result<()> {
    Ok(kill_current_process_group(Signal::TSTP)?)
}

/// Blocks until the process is in the foreground. The kernel stops a background job that calls
/// `tcdrain`, with SIGTTOU.
pub fn wait_for_foreground() -> io::Result<()> {
    if is_in_background() {
        rustix::io::retry_on_intr(|| tcdrain(io::stdin()))?;
    }
    Ok(())
}

/// Discards terminal input until none has arrived for 250 ms.
pub fn discard_input() -> io::Result<()> {
    const QUIET_PERIOD: Timespec = Timespec { tv_sec: 0, tv_nsec: 250_000_000 };
    let stdin = io::stdin();
    let poll_stdin = || poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&QUIET_PERIOD));
    while rustix::io::retry_on_intr(poll_stdin)? > 0
        && rustix::io::read(&stdin, &mut [0; 4096])? > 0
    {}
    Ok(())
}

/// Returns the terminating signals that are safe to catch. Hardware faults such as SIGSEGV are
/// excluded, because the instruction would fault again.
fn list_termination_signals() -> impl Iterator<Item = i32> {
    let portable_signals = [
        SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU,
        SIGABRT, SIGSYS, SIGTRAP,
    ];
    // 34..=64 are the real-time signals that the C library does not reserve.
    #[cfg(target_os = "linux")]
    let platform_signals =
        [SIGIO, Signal::POWER.as_raw(), Signal::STKFLT.as_raw()].into_iter().chain(34..=64);
    #[cfg(not(target_os = "linux"))]
    let platform_signals = [];
    portable_signals.into_iter().chain(platform_signals)
}

/// Syncs the queued files, then performs the default action of `signal`.
fn run_default_handler(signal: i32) {
    // An error cannot be reported, because there is no terminal after a hangup.
    let _ = files::finish_syncs();
    let _ = emulate_default_handler(signal);
    // `emulate_default_handler` does not support every terminating signal. Exit with the status
    // that a shell reports for a process killed by `signal`.
    if list_termination_signals().any(|termination_signal| termination_signal == signal) {
        low_level::exit(128 + signal);
    }
}

/// Installs the signal handlers and spawns the signal thread. Later calls do nothing.
pub fn install_signal_handlers() -> io::Result<()> {
    static IS_INSTALLED: AtomicBool = AtomicBool::new(false);
    if IS_INSTALLED.swap(true, Ordering::SeqCst) {
        return Ok(());
    }
    // The signal handlers set these flags directly, before the interrupted code resumes.
    INTERRUPTED.register_signal(SIGINT)?;
    CONTINUED.register_signal(SIGCONT)?;
    NEEDS_REDRAW.register_signal(SIGCONT)?;
    NEEDS_REDRAW.register_signal(SIGWINCH)?;
    let handled_signals =
        list_termination_signals().filter(|&signal| signal != SIGHUP || !is_signal_ignored(SIGHUP));
    let mut signals = Signals::new(handled_signals.chain([SIGTSTP, SIGCONT, SIGWINCH]))?;
    thread::Builder::new().spawn(move || {
        let mut job = JobState::default();
        loop {
            // bash sends no SIGCONT when `fg` follows `bg`, so a background job must poll.
            let pending_signals = if job.is_in_background {
                thread::sleep(FOREGROUND_POLL_INTERVAL);
                handle_signal(SIGCONT, &mut job);
                signals.pending()
            } else {
                signals.wait()
            };
            pending_signals.for_each(|signal| handle_signal(signal, &mut job));
        }
    })?;
    Ok(())
}

/// The job-control state of the signal thread.
#[derive(Default)]
struct JobState {
    /// The settings to reapply when the suspended job returns to the foreground.
    saved_settings: Option<TtySettings>,
    /// Whether the job was continued in the background.
    is_in_background: bool,
}

fn handle_signal(signal: i32, job: &mut JobState) {
    if signal == SIGCONT {
        job.is_in_background = is_in_background();
    }
    // Without a controlling shell, no process would send SIGCONT.
    if signal == SIGTSTP && !can_suspend() {
        return;
    }
    let (mut stdout, mut state) = lock_terminal_state();
    let Some(state) = state.as_mut() else {
        return run_default_handler(signal);
    };
    match signal {
        SIGINT if state.modes.input_mode == InputMode::LineEditing => {}
        SIGWINCH => (state.on_wake)(WakeReason::Resized),
        SIGCONT if job.is_in_background => {}
        SIGCONT => {
            // SIGSTOP cannot be caught, so the modes may still be enabled.
            let _ = state.leave_modes(&mut stdout);
            let raw_settings = (state.modes.input_mode == InputMode::Raw)
                .then(|| state.original_settings.with_input_mode(InputMode::Raw));
            if let Some(settings) = job.saved_settings.take().or(raw_settings) {
                let _ = settings.apply();
            }
            let _ = state.enter_modes(&mut stdout);
            NEEDS_REDRAW.0.store(true, Ordering::SeqCst);
            CONTINUED.0.store(true, Ordering::SeqCst);
            (state.on_wake)(WakeReason::Continued);
        }
        _ => {
            if signal == SIGTSTP && job.saved_settings.is_none() && !is_in_background() {
                job.saved_settings = TtySettings::from_terminal().ok();
            }
            state.restore_terminal(&mut stdout);
            run_default_handler(signal);
        }
    }
}

fn is_in_background() -> bool {
    tcgetpgrp(io::stdin()).is_ok_and(|foreground_group| foreground_group != getpgrp())
}

/// Returns `true` if `signal` is ignored, as SIGHUP is under `nohup`. Reads `/proc/self/status`, so
/// the result is always `false` outside Linux.
pub fn is_signal_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask & (1 << (signal - 1)) != 0)
}

/// Makes a write past the file size limit return an error instead of terminating the process.
pub fn ignore_sigxfsz() {
    static UNUSED_FLAG: AtomicBool = AtomicBool::new(false);
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, &UNUSED_FLAG);
}
