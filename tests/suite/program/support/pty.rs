//! Runs the binary in a pseudo-terminal, with a terminal emulator to read the screen.

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Instant;

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use super::{BINARY_PATH, TIMEOUT, TestDirectory};

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const BACK_TAB: &str = "\x1b[Z";
pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";

/// The line editor ends each redraw with this escape sequence.
pub const END_SYNCHRONIZED_UPDATE: &[u8] = b"\x1b[?2026l";

pub struct Pty {
    master: Box<dyn MasterPty + Send>,
    writer: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    initial_termios: String,
    /// All output bytes read so far, including escape sequences.
    pub raw_output: Vec<u8>,
}

impl Pty {
    pub fn spawn_tetris(home: &TestDirectory, args: &str) -> Self {
        Self::spawn(home, BINARY_PATH, args, &[])
    }

    /// Spawns `tetris play` with `args` and waits for the prompt.
    pub fn spawn_repl(home: &TestDirectory, args: &str) -> Self {
        let mut pty = Self::spawn_tetris(home, &format!("play {args}"));
        pty.wait_for_prompt("");
        pty
    }

    pub fn spawn(home: &TestDirectory, program: &str, args: &str, env: &[(&str, &str)]) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let initial_termios = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new(program);
        command.args(args.split_whitespace());
        command.env_clear();
        command.cwd(home.path(""));
        for (name, value) in home.env_vars() {
            command.env(name, value);
        }
        for (name, value) in env {
            command.env(name, value);
        }
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(byte_count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..byte_count].to_vec());
            }
        });
        Self {
            writer: pair.master.take_writer().unwrap(),
            master: pair.master,
            child,
            output,
            emulator: vt100::Parser::default(),
            initial_termios,
            raw_output: Vec::new(),
        }
    }

    pub fn send_keys(&mut self, keys: impl AsRef<[u8]>) -> &mut Self {
        self.writer.write_all(keys.as_ref()).unwrap();
        self
    }

    /// Sends `keys`, either one escape sequence or plain characters, to the prompt and waits for
    /// one redraw per key.
    #[track_caller]
    pub fn type_keys(&mut self, keys: &str) -> &mut Self {
        let key_count = if keys.starts_with('\x1b') { 1 } else { keys.chars().count() };
        let start_offset = self.raw_output.len();
        self.send_keys(keys).wait_until(|pty| {
            memchr::memmem::find_iter(&pty.raw_output[start_offset..], END_SYNCHRONIZED_UPDATE)
                .count()
                >= key_count
        })
    }

    /// Sends `line` followed by Enter, and waits for the next prompt.
    #[track_caller]
    pub fn enter_line(&mut self, line: &str) -> &mut Self {
        const PASTE_MODE_ON: &[u8] = b"\x1b[?2004h";
        let start_offset = self.raw_output.len();
        self.send_keys(format!("{line}\r")).wait_until(|pty| {
            let new_output = &pty.raw_output[start_offset..];
            memchr::memmem::find(new_output, PASTE_MODE_ON).is_some()
                && new_output.ends_with(END_SYNCHRONIZED_UPDATE)
        })
    }

    pub fn send_signal(&mut self, signal: Signal) -> &mut Self {
        let pid = Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap();
        kill_process(pid, signal).unwrap();
        self
    }

    pub fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.emulator.screen_mut().set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    pub fn screen_text(&self) -> String {
        let screen = self.emulator.screen();
        let (_, column_count) = screen.size();
        screen.rows(0, column_count.get()).map(|row| format!("{}\n", row.trim_end())).collect()
    }

    /// Returns the emulated screen, including cell colors.
    pub fn emulator_screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    /// Returns the last frame on the screen.
    pub fn last_frame(&self) -> String {
        super::extract_last_frame(&self.screen_text())
    }

    /// Returns the text after the last prompt, without the inline hint.
    pub fn input_line(&self) -> String {
        let screen = self.screen_text();
        let (_, rest) = screen.rsplit_once("]>").unwrap();
        rest.split("  ->").next().unwrap().trim().into()
    }

    /// Reads one output chunk into the emulator. Returns `false` on timeout or end of output.
    fn read_chunk(&mut self) -> bool {
        let Ok(chunk) = self.output.recv_timeout(TIMEOUT) else { return false };
        self.emulator.process(&chunk);
        self.raw_output.extend(chunk);
        true
    }

    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) -> &mut Self {
        let start = Instant::now();
        while !is_done(self) {
            assert!(
                self.read_chunk() && start.elapsed() < TIMEOUT,
                "condition not met before end of output or timeout ({TIMEOUT:?}):\n{}",
                self.screen_text()
            );
        }
        self
    }

    #[track_caller]
    pub fn wait_for_screen(&mut self, predicate: impl Fn(&str) -> bool) -> &mut Self {
        self.wait_until(|pty| predicate(&pty.screen_text()) && !pty.is_drawing_line())
    }

    fn is_drawing_line(&self) -> bool {
        let find_last_offset =
            |escape_sequence| memchr::memmem::rfind(&self.raw_output, escape_sequence);
        find_last_offset(b"\x1b[?2026h".as_slice()) > find_last_offset(END_SYNCHRONIZED_UPDATE)
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) -> &mut Self {
        self.wait_for_screen(|screen| screen.contains(text))
    }

    /// Returns `true` if `text` occurs anywhere in the raw output read so far.
    pub fn has_written(&self, text: &str) -> bool {
        memchr::memmem::find(&self.raw_output, text.as_bytes()).is_some()
    }

    #[track_caller]
    pub fn wait_for_output(&mut self, text: &str) -> &mut Self {
        self.wait_until(|pty| pty.has_written(text))
    }

    /// Waits until the terminal is restored to its initial state.
    #[track_caller]
    pub fn wait_until_restored(&mut self) -> &mut Self {
        self.wait_until(Self::is_restored)
    }

    /// Waits for an empty prompt directly below a line containing `message`.
    #[track_caller]
    pub fn wait_for_prompt(&mut self, message: &str) -> &mut Self {
        self.wait_for_screen(|screen| {
            let mut lines = screen.trim_end().lines().rev();
            let is_at_prompt = lines.next().is_some_and(|line| line.ends_with('>'));
            is_at_prompt && lines.next().is_some_and(|line| line.contains(message))
        })
    }

    #[track_caller]
    fn wait_for_exit(&mut self) -> ExitStatus {
        while self.read_chunk() {}
        assert_eq!(
            self.output.try_recv(),
            Err(TryRecvError::Disconnected),
            "{}",
            self.screen_text()
        );
        self.child.wait().unwrap()
    }

    /// Waits for the process to exit, and asserts that its exit code is `expected_code`.
    #[track_caller]
    pub fn assert_exit_code(&mut self, expected_code: u32) -> &mut Self {
        let status = self.wait_for_exit();
        assert!(
            status.signal().is_none() && status.exit_code() == expected_code,
            "{status}\n{}",
            self.screen_text()
        );
        self
    }

    /// Waits for the process to exit, and asserts that its exit code is 0 and the terminal is
    /// restored.
    #[track_caller]
    pub fn assert_clean_exit(&mut self) -> &mut Self {
        assert!(self.assert_exit_code(0).is_restored());
        self
    }

    /// Waits for the process to exit, and asserts that a signal terminated it.
    #[track_caller]
    pub fn assert_killed(&mut self) -> &mut Self {
        let status = self.wait_for_exit();
        assert!(status.signal().is_some(), "{status}\n{}", self.screen_text());
        self
    }

    /// Returns `true` if the terminal's modes, screen buffer, cursor visibility and foreground
    /// color are in their initial state.
    pub fn is_restored(&self) -> bool {
        let screen = self.emulator.screen();
        let count_occurrences =
            |escape_sequence| memchr::memmem::find_iter(&self.raw_output, escape_sequence).count();
        format!("{:?}", self.master.get_termios()) == self.initial_termios
            && !screen.alternate_screen()
            && !screen.hide_cursor()
            && !screen.bracketed_paste()
            && screen.fgcolor() == vt100::Color::Default
            && count_occurrences("\x1b[>15u") == count_occurrences("\x1b[<u")
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}
