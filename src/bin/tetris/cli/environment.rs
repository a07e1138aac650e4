//! The process environment, detected once at start-up.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use etcetera::BaseStrategy;
use tetris::frontend::ColorMode;

use crate::store::{PersistenceMode, Store};
use crate::terminal::{StdioDeviceKind, detect_color_mode};

#[derive(Debug, Clone)]
pub struct Env {
    pub color_mode: ColorMode,
    pub device: StdioDeviceKind,
    pub store: Store,
    /// The path of the arcade's config file, which need not exist.
    pub config_path: Option<PathBuf>,
}

impl Env {
    pub fn detect() -> Self {
        let base_directories = etcetera::base_strategy::choose_native_strategy().ok();
        let config_path = base_directories.as_ref().map(|base_directories| {
            base_directories.config_dir().join("tetris").join("config.toml")
        });
        let data_directory =
            base_directories.map(|base_directories| base_directories.data_dir().join("tetris"));
        let persistence = if io::stdin().is_terminal() {
            PersistenceMode::Enabled
        } else {
            PersistenceMode::Disabled
        };
        Self {
            color_mode: detect_color_mode(&io::stdout()),
            device: StdioDeviceKind::detect(),
            store: Store::new(data_directory, persistence),
            config_path,
        }
    }
}
