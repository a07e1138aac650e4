//! Console settings on Windows, which has no job control.

use std::io;

use crossterm::terminal::{disable_raw_mode, enable_raw_mode, is_raw_mode_enabled};
use signal_hook::consts::SIGINT;

use super::{INTERRUPTED, InputMode};

#[derive(Debug, Clone)]
pub struct TtySettings {
    input_mode: InputMode,
}

impl TtySettings {
    pub fn from_terminal() -> io::Result<Self> {
        Ok(Self {
            input_mode: if is_raw_mode_enabled()? {
                InputMode::Raw
            } else {
                InputMode::LineEditing
            },
        })
    }

    /// Returns the settings for `input_mode`. Echo need not be disabled, because a console echoes
    /// only during a line read.
    pub fn with_input_mode(&self, input_mode: InputMode) -> Self {
        Self { input_mode }
    }

    pub fn apply(&self) -> io::Result<()> {
        match self.input_mode {
            InputMode::LineEditing => disable_raw_mode(),
            InputMode::Raw => enable_raw_mode(),
        }
    }
}

pub fn can_suspend() -> bool {
    false
}

pub fn suspend_job() -> io::Result<()> {
    Ok(())
}

pub fn wait_for_foreground() -> io::Result<()> {
    Ok(())
}

pub fn install_signal_handlers() -> io::Result<()> {
    INTERRUPTED.register_signal(SIGINT)
}
