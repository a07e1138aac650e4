//! Sets the terminal modes, and restores them when the process exits or is suspended.
//!
//! A frontend calls [`acquire_terminal`]. The terminal is restored when the [`TerminalGuard`] is
//! dropped, on a panic, and before a signal terminates or suspends the process.

mod capabilities;
pub mod keyboard;
pub mod progress;
mod size;
#[cfg(all(test, unix))]
mod tests;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, PoisonError};

pub use capabilities::{StdioDeviceKind, detect_color_mode, is_terminal_dumb};
use platform::TtySettings;
pub use platform::{can_suspend, suspend_job};
#[cfg(unix)]
pub use platform::{discard_input, ignore_sigxfsz, is_signal_ignored};
pub use size::{TerminalSize, get_terminal_size};
#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;

/// Set by Ctrl-C while the terminal is in [`InputMode::LineEditing`].
pub static INTERRUPTED: SignalFlag = SignalFlag::new();
/// Set as soon as the process continues after being stopped.
pub static CONTINUED: SignalFlag = SignalFlag::new();
/// Set when the screen contents may be stale: after a resize, or after the process was stopped.
pub static NEEDS_REDRAW: SignalFlag = SignalFlag::new();

/// An atomic flag that a signal handler can set.
pub struct SignalFlag(LazyLock<Arc<AtomicBool>>);

impl SignalFlag {
    const fn new() -> Self {
        Self(LazyLock::new(Arc::default))
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// Clears the flag. Returns `true` if it was set.
    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::SeqCst)
    }

    /// Installs a handler that sets the flag on `signal`, replacing the signal's default action.
    pub fn register_signal(&self, signal: i32) -> io::Result<()> {
        signal_hook::flag::register(signal, Arc::clone(&self.0)).map(drop)
    }
}

/// How keyboard input is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputMode {
    /// A line editor reads the input. Echo is disabled between lines, because it would move the
    /// cursor. Ctrl-C interrupts the current command instead of terminating the process.
    LineEditing,
    /// Each key is read individually, including Ctrl-C.
    Raw,
}

#[derive(Debug, Clone, Copy)]
pub struct TerminalModes {
    pub input_mode: InputMode,
    /// The escape sequences that enable the modes. `leave_sequence` disables them.
    pub enter_sequence: &'static str,
    pub leave_sequence: &'static str,
}

/// The reason why a frontend that is blocked on input must redraw.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(windows, expect(dead_code, reason = "constructed only by Unix signal handling"))]
pub enum WakeReason {
    Resized,
    Continued,
}

struct TerminalState {
    modes: TerminalModes,
    /// The settings to restore.
    original_settings: TtySettings,
    /// Whether `enter_sequence` was written more recently than `leave_sequence`.
    is_entered: bool,
    #[cfg_attr(windows, expect(dead_code, reason = "called only by Unix signal handling"))]
    on_wake: Box<dyn FnMut(WakeReason) + Send>,
}

static TERMINAL_STATE: Mutex<Option<TerminalState>> = Mutex::new(None);

/// Locks stdout and then the state. Holding both prevents output during a mode change.
fn lock_terminal_state() -> (io::StdoutLock<'static>, MutexGuard<'static, Option<TerminalState>>) {
    (io::stdout().lock(), TERMINAL_STATE.lock().unwrap_or_else(PoisonError::into_inner))
}

impl TerminalState {
    fn enter_modes(&mut self, stdout: &mut impl Write) -> io::Result<()> {
        self.is_entered = true;
        stdout.write_all(self.modes.enter_sequence.as_bytes())?;
        stdout.flush()
    }

    fn leave_modes(&mut self, stdout: &mut impl Write) -> io::Result<()> {
        if std::mem::take(&mut self.is_entered) {
            stdout.write_all(self.modes.leave_sequence.as_bytes())?;
        }
        stdout.flush()
    }

    /// Restores the original modes and settings. Errors are ignored, because the terminal no longer
    /// exists after a hangup.
    fn restore_terminal(&mut self, stdout: &mut impl Write) {
        let _ = self.leave_modes(stdout);
        let _ = self.original_settings.apply();
    }
}

/// Keeps the terminal in one frontend's modes, and restores it when dropped.
#[must_use]
pub struct TerminalGuard(());

/// Applies `modes` until the returned guard is dropped. `on_wake` is called on the signal thread.
pub fn acquire_terminal(
    modes: TerminalModes,
    on_wake: impl FnMut(WakeReason) + Send + 'static,
) -> io::Result<TerminalGuard> {
    static PANIC_HOOK: Once = Once::new();
    PANIC_HOOK.call_once(|| {
        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic_info| {
            restore_terminal();
            previous_hook(panic_info);
        }));
    });
    platform::wait_for_foreground()?;
    platform::install_signal_handlers()?;

    let original_settings = TtySettings::from_terminal()?;
    let requested_settings = original_settings.with_input_mode(modes.input_mode);
    let guard = TerminalGuard(());
    let (mut stdout, mut state) = lock_terminal_state();
    let state = state.insert(TerminalState {
        modes,
        original_settings,
        is_entered: false,
        on_wake: Box::new(on_wake),
    });
    requested_settings.apply()?;
    state.enter_modes(&mut stdout)?;
    Ok(guard)
}

impl TerminalGuard {
    /// Writes and flushes `text` under the stdout lock. Discards `text` if the modes are disabled,
    /// for example while the job is in the background.
    pub fn write_text(&self, text: &str) -> io::Result<()> {
        let (mut stdout, state) = lock_terminal_state();
        if state.as_ref().is_some_and(|state| state.is_entered) {
            stdout.write_all(text.as_bytes())?;
        }
        stdout.flush()
    }

    /// Writes `leave_sequence`. The input mode stays in effect until the guard is dropped.
    pub fn leave_modes(&self) -> io::Result<()> {
        let (mut stdout, mut state) = lock_terminal_state();
        state.as_mut().map_or(Ok(()), |state| state.leave_modes(&mut stdout))
    }
}

impl Drop for TerminalGuard {
    fn drop(&mut self) {
        restore_terminal();
        *lock_terminal_state().1 = None;
    }
}

fn restore_terminal() {
    let (mut stdout, mut state) = lock_terminal_state();
    if let Some(state) = state.as_mut() {
        state.restore_terminal(&mut stdout);
    }
}
