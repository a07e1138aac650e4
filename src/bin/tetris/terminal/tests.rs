//! Tests the panic hook in a child process that runs in a pseudo-terminal.

use std::io::Read;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use super::{InputMode, TerminalModes, acquire_terminal};

#[test]
#[ignore = "run in a pseudo-terminal by `panic_message_is_printed_after_terminal_is_restored`"]
fn panic_with_terminal_guard() {
    let modes = TerminalModes {
        input_mode: InputMode::Raw,
        enter_sequence: "\x1b[?1049h",
        leave_sequence: "\x1b[?1049l",
    };
    let _guard = acquire_terminal(modes, drop).unwrap();
    panic!("test panic");
}

#[test]
fn panic_message_is_printed_after_terminal_is_restored() {
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let initial_termios = format!("{:?}", pair.master.get_termios());
    let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
    command.args(["--ignored", "--nocapture", "panic_with_terminal_guard"]);
    command.env_clear();
    let mut child = pair.slave.spawn_command(command).unwrap();
    drop(pair.slave);
    let mut output = Vec::new();
    pair.master.try_clone_reader().unwrap().read_to_end(&mut output).unwrap();
    let mut emulator = vt100::Parser::default();
    emulator.process(&output);

    assert_eq!(child.wait().unwrap().exit_code(), 101);
    assert_eq!(format!("{:?}", pair.master.get_termios()), initial_termios);
    assert!(!emulator.screen().alternate_screen());
    assert!(emulator.screen().contents().contains("\ntest panic\n"));
}
