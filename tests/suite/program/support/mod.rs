//! Helpers that run the binary with a temporary home directory.

#[cfg(unix)]
pub mod pty;

use std::ffi::OsString;
use std::fs;
use std::io::{BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};

pub const BINARY_PATH: &str = env!("CARGO_BIN_EXE_tetris");

/// The timeout for every wait. Only a failing test reaches it.
pub const TIMEOUT: std::time::Duration = std::time::Duration::from_secs(30);

/// A temporary directory that is both the home and the working directory.
pub struct TestDirectory(tempfile::TempDir);

#[derive(Debug)]
pub struct ProcessOutput {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl TestDirectory {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative_path: &str) -> PathBuf {
        self.0.path().join(relative_path)
    }

    pub fn write(&self, relative_path: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(relative_path).parent().unwrap()).unwrap();
        fs::write(self.path(relative_path), contents).unwrap();
        self
    }

    pub fn read(&self, relative_path: &str) -> String {
        fs::read_to_string(self.path(relative_path)).unwrap()
    }

    /// The directory of stored games, relative to the home directory.
    pub const GAMES_DIRECTORY: &str = if cfg!(target_os = "macos") {
        "Library/Application Support/tetris/games"
    } else {
        ".local/share/tetris/games"
    };

    /// Writes `contents` as the most recent stored game, `name`, and returns its path.
    pub fn store_game(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let relative_path = format!("{}/{name}.tetris", Self::GAMES_DIRECTORY);
        self.write(&relative_path, contents).path(&relative_path)
    }

    /// Returns `text` with backslashes converted to slashes and the games directory replaced by
    /// `GAMES`, so that snapshots are platform-independent.
    pub fn redact_games_path(&self, text: &str) -> String {
        let games_directory = self.path(Self::GAMES_DIRECTORY).to_str().unwrap().replace('\\', "/");
        text.replace('\\', "/").replace(&games_directory, "GAMES")
    }

    /// Returns the contents of each stored game, sorted by file stem.
    #[cfg(unix)]
    pub fn read_stored_games(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path(Self::GAMES_DIRECTORY)).into_iter().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort_by_key(|path| path.with_extension(""));
        paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }

    pub fn env_vars(&self) -> [(&str, OsString); 5] {
        [
            ("HOME", self.0.path().into()),
            ("USERPROFILE", self.0.path().into()),
            ("APPDATA", self.path(".local/share").into()),
            ("TERM", "xterm-256color".into()),
            ("TZ", "UTC".into()),
        ]
    }

    pub fn build_command(&self, args: &str) -> Command {
        let mut command = Command::new(BINARY_PATH);
        command
            .args(args.split_whitespace())
            .env_clear()
            .envs(self.env_vars())
            .current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &str, stdin: impl AsRef<[u8]>) -> ProcessOutput {
        run_with_stdin(&mut self.build_command(args), stdin.as_ref())
    }
}

pub fn run_with_stdin(command: &mut Command, stdin: &[u8]) -> ProcessOutput {
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The write result is ignored, because the process may stop reading at an invalid line.
        scope.spawn(move || pipe.write_all(stdin));
        child.wait_with_output().unwrap()
    });
    let decode_utf8 = |bytes| String::from_utf8(bytes).unwrap();
    ProcessOutput {
        code: output.status.code(),
        stdout: decode_utf8(output.stdout),
        stderr: decode_utf8(output.stderr),
    }
}

pub fn run_tetris(args: &str, stdin: impl AsRef<[u8]>) -> ProcessOutput {
    TestDirectory::new().run(args, stdin)
}

impl ProcessOutput {
    /// Asserts that the exit code is 0 and stderr is empty. Returns stdout.
    #[track_caller]
    pub fn expect_success(self) -> String {
        assert_eq!((self.code, self.stderr.as_str()), (Some(0), ""));
        self.stdout
    }

    /// Asserts that the exit code is 1. Returns stderr.
    #[track_caller]
    pub fn expect_failure(self) -> String {
        assert_eq!(self.code, Some(1), "{}", self.stderr);
        self.stderr
    }
}

/// A running `tetris` process with piped stdin and stdout.
pub struct PipedProcess {
    child: Child,
    output: Receiver<u8>,
}

impl PipedProcess {
    pub fn spawn(home: &TestDirectory, args: &str) -> Self {
        let mut child = home.build_command(args).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, output) = channel();
        std::thread::spawn(move || {
            stdout.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte))
        });
        Self { child, output }
    }

    pub fn send(&mut self, text: &str) -> &mut Self {
        self.child.stdin.as_ref().unwrap().write_all(text.as_bytes()).unwrap();
        self
    }

    /// Returns the output up to and including the next occurrence of `delimiter`.
    #[track_caller]
    pub fn read_until(&mut self, delimiter: &str) -> String {
        let mut bytes = Vec::new();
        while !bytes.ends_with(delimiter.as_bytes()) {
            bytes.push(self.output.recv_timeout(TIMEOUT).expect("`delimiter` not received"));
        }
        String::from_utf8(bytes).unwrap()
    }

    /// Waits for the process to exit without closing its stdin, and returns the exit code.
    #[track_caller]
    pub fn wait_for_exit_code(&mut self) -> Option<i32> {
        loop {
            match self.output.recv_timeout(TIMEOUT) {
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) => panic!("process did not exit within {TIMEOUT:?}"),
                Err(RecvTimeoutError::Disconnected) => return self.child.wait().unwrap().code(),
            }
        }
    }
}

impl Drop for PipedProcess {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

/// Returns `transcript` with each frame replaced by `(frame)`, preserving prompts and messages.
pub fn collapse_frames(transcript: &str) -> String {
    let lines = transcript.lines().filter(|line| !line.starts_with(['|', ' ']) && !line.is_empty());
    lines
        .map(|line| if line.starts_with("+-0") { "(frame)\n".into() } else { format!("{line}\n") })
        .collect()
}

/// Returns the 20 playfield rows of the last frame in `transcript`, without the message line.
pub fn extract_last_frame(transcript: &str) -> String {
    let rows: Vec<_> = transcript.lines().filter(|line| line.starts_with('|')).collect();
    rows[rows.len() - 20..].join("\n")
}

/// Polls `get_value` until it returns `Some`. Panics after `TIMEOUT`.
#[cfg(unix)]
#[track_caller]
pub fn wait_until<T>(get_value: impl Fn() -> Option<T>) -> T {
    let start = std::time::Instant::now();
    loop {
        if let Some(value) = get_value() {
            return value;
        }
        assert!(start.elapsed() < TIMEOUT, "condition not met within {TIMEOUT:?}");
        std::thread::yield_now();
    }
}
