//! Runs the binary for timing: on pipes, or in a pseudo-terminal whose output is not emulated.

use std::ffi::OsString;
use std::fs;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use portable_pty::{Child, CommandBuilder, PtySize, native_pty_system};

const BINARY_PATH: &str = env!("CARGO_BIN_EXE_tetris");

/// The line editor ends each redraw with this escape sequence.
pub const END_SYNCHRONIZED_UPDATE: &[u8] = b"\x1b[?2026l";

/// A temporary directory that is both the home and the working directory.
pub struct BenchDirectory(tempfile::TempDir);

impl BenchDirectory {
    pub const GAMES_DIRECTORY: &str = if cfg!(target_os = "macos") {
        "Library/Application Support/tetris/games"
    } else {
        ".local/share/tetris/games"
    };

    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative_path: &str) -> PathBuf {
        self.0.path().join(relative_path)
    }

    pub fn write(&self, relative_path: &str, text: String) -> PathBuf {
        let path = self.path(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    fn env_vars(&self) -> [(&str, OsString); 2] {
        [("HOME", self.0.path().into()), ("TERM", "xterm-256color".into())]
    }

    /// Runs the binary with `input` on stdin, and discards its stdout.
    pub fn run(&self, args: &str, input: &str) {
        let mut command = Command::new(BINARY_PATH);
        command.args(args.split_whitespace()).env_clear().envs(self.env_vars());
        command.current_dir(&self.0).stdin(Stdio::piped()).stdout(Stdio::null());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        assert!(child.wait().unwrap().success(), "`tetris {args}` failed");
    }
}

pub struct Pty {
    reader: Box<dyn Read + Send>,
    writer: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    unread_bytes: Vec<u8>,
}

impl Pty {
    pub fn spawn_tetris(directory: &BenchDirectory, args: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(BINARY_PATH);
        command.args(args.split_whitespace());
        command.env_clear();
        command.cwd(directory.path(""));
        for (name, value) in directory.env_vars() {
            command.env(name, value);
        }
        Self {
            child: pair.slave.spawn_command(command).unwrap(),
            reader: pair.master.try_clone_reader().unwrap(),
            writer: pair.master.take_writer().unwrap(),
            unread_bytes: Vec::new(),
        }
    }

    pub fn send_keys(&mut self, keys: impl AsRef<[u8]>) -> &mut Self {
        self.writer.write_all(keys.as_ref()).unwrap();
        self
    }

    /// Returns the output up to and including the next occurrence of `delimiter`.
    pub fn read_until_bytes(&mut self, delimiter: &[u8]) -> Vec<u8> {
        let mut buffer = [0; 4096];
        loop {
            if let Some(index) = memchr::memmem::find(&self.unread_bytes, delimiter) {
                return self.unread_bytes.drain(..index + delimiter.len()).collect();
            }
            let byte_count = self.reader.read(&mut buffer).unwrap();
            assert!(byte_count > 0, "the process exited before it wrote {delimiter:?}");
            self.unread_bytes.extend(&buffer[..byte_count]);
        }
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}
