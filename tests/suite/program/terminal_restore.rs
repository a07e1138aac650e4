//! Tests that each frontend restores the terminal when it exits or is suspended.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};

use super::store::GAME_HEADER;
use super::support::pty::{Pty, RIGHT};
use super::support::{BINARY_PATH, TestDirectory};

/// The arguments that start each frontend, and text expected on its screen.
const FRONTENDS: [(&str, &str); 3] =
    [("play", "]>"), ("arcade", "Space starts."), ("replay game", "the end")];

#[test]
fn fatal_signal_restores_terminal() {
    let home = TestDirectory::new();
    home.write("game", GAME_HEADER);
    for (args, expected_text) in FRONTENDS {
        for signal in [
            Signal::TERM,
            Signal::HUP,
            Signal::QUIT,
            Signal::USR1,
            Signal::ALARM,
            Signal::XCPU,
            Signal::ABORT,
            Signal::SYS,
            Signal::TRAP,
            Signal::VTALARM,
            Signal::PROF,
        ] {
            let mut pty = Pty::spawn_tetris(&home, args);
            assert!(
                pty.wait_for_text(expected_text).send_signal(signal).assert_killed().is_restored(),
                "{args}: {signal:?}"
            );
        }
    }
    let mut pty = Pty::spawn_tetris(&home, "arcade");
    assert!(
        pty.wait_for_text("Space starts.").send_signal(Signal::INT).assert_killed().is_restored()
    );
}

#[cfg(target_os = "linux")]
#[test]
fn linux_specific_fatal_signal_restores_terminal() {
    for signal in [Signal::POWER, Signal::IO] {
        let home = TestDirectory::new();
        let mut pty = Pty::spawn_tetris(&home, "arcade");
        let expected_code = 128 + signal.as_raw() as u32;
        assert!(
            pty.wait_for_text("Space starts.")
                .send_signal(signal)
                .assert_exit_code(expected_code)
                .is_restored()
        );
    }
}

#[test]
fn ctrl_z_is_ignored_without_job_control() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--rules relaxed --seed 1");
    pty.send_keys(":auto 20\r")
        .wait_for_text("2 of 20.")
        .send_keys("\x1a")
        .wait_for_prompt("20 of 20.");
}

#[test]
fn background_frontend_does_not_modify_terminal_until_fg() {
    let home = TestDirectory::new();
    home.write("game", GAME_HEADER);
    for (args, expected_text) in FRONTENDS {
        let mut pty = Pty::spawn(&home, "/bin/sh", "-i", &[("PS1", "shell>")]);
        pty.wait_for_text("shell>").send_keys(format!("'{BINARY_PATH}' {args} &\n"));
        pty.send_keys("until jobs >jobs; /bin/grep -q Stopped jobs; do :; done; echo $((6 * 7))\n")
            .wait_for_text("42");
        assert!(!pty.has_written("\x1b[?1049h") && !pty.has_written(expected_text), "{args}");
        pty.send_keys("fg\n").wait_for_text(expected_text);
    }
}

#[test]
fn arcade_clears_screen_on_exit_without_alternate_screen() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_tetris(&home, "arcade --seed 1");
    pty.wait_for_text("Space starts.")
        .send_keys("  ")
        .wait_for_text("Score")
        .send_keys("q")
        .assert_clean_exit();
    let mut emulator = vt100::Parser::default();
    emulator.process(
        String::from_utf8_lossy(&pty.raw_output).replace("\x1b[?1049", "\x1b[?9999").as_bytes(),
    );
    let screen_contents = emulator.screen().contents();
    assert!(
        screen_contents.starts_with("Marathon: score") && screen_contents.lines().count() == 1,
        "{screen_contents}"
    );
}

/// Runs `tetris` with `args` in a shell with job control, and waits for `expected_text`. Returns
/// the shell's pseudo-terminal and the PID of `tetris`.
fn spawn_in_shell(home: &TestDirectory, args: &str, expected_text: &str) -> (Pty, Pid) {
    let mut pty = Pty::spawn(home, "/bin/sh", "-i", &[("PS1", "shell>")]);
    pty.wait_for_text("shell>")
        .send_keys(format!("/bin/sh -c 'echo $$ >pid; exec \"{BINARY_PATH}\" {args}'\n"))
        .wait_for_text(expected_text);
    let pid = fs::read_to_string(home.path("pid")).unwrap().trim().parse().unwrap();
    (pty, Pid::from_raw(pid).unwrap())
}

#[test]
fn sigtstp_or_ctrl_z_restores_terminal_until_fg() {
    let home = TestDirectory::new();
    home.write("game", GAME_HEADER);
    for (args, expected_text) in FRONTENDS {
        let (mut pty, pid) = spawn_in_shell(&home, args, expected_text);
        for stop_count in 1..=2 {
            if stop_count == 1 {
                kill_process(pid, Signal::TSTP).unwrap();
            } else {
                pty.send_keys("\x1a");
            }
            pty.wait_for_screen(|screen| screen.trim_end().ends_with("shell>"))
                .wait_until_restored();
            pty.send_keys("fg\n").wait_for_screen(|screen| {
                !screen.trim_end().ends_with("shell>")
                    && screen.rsplit("shell>").next().unwrap().contains(expected_text)
            });
            assert!(!pty.is_restored(), "{args}");
        }
        kill_process(pid, Signal::KILL).unwrap();
    }
}

#[test]
fn resume_after_suspend_pauses_arcade_and_redraws_prompt() {
    let home = TestDirectory::new();
    let (mut pty, _) = spawn_in_shell(&home, "arcade", "Space starts.");
    pty.send_keys(" ")
        .wait_for_text("Score")
        .send_keys("\x1a")
        .wait_for_text("Stopped")
        .send_keys("fg\n")
        .wait_for_text("P A U S E D")
        .send_keys("q")
        .wait_for_text("shell>");

    let (mut pty, _) = spawn_in_shell(&home, "play --seed 1", "]>");
    let aimed_frame = pty.type_keys(RIGHT).last_frame();
    pty.send_keys("\x1a").wait_for_text("Stopped").send_keys("fg\n");
    pty.wait_for_screen(|screen| {
        screen.lines().filter(|line| line.starts_with('|')).count() == 20 && screen.contains("->")
    });
    assert_eq!(pty.last_frame(), aimed_frame);
    pty.send_keys("\r").wait_for_prompt("+10.").send_keys(":quit\r").wait_for_text("shell>");
}

#[test]
fn fg_after_bg_redraws_every_frontend() {
    let home = TestDirectory::new();
    home.write("game", GAME_HEADER);
    for (args, expected_text) in FRONTENDS {
        let mut pty = Pty::spawn(&home, "/bin/bash", "--norc -i", &[("PS1", "shell>")]);
        pty.wait_for_text("shell>").send_keys(format!("'{BINARY_PATH}' {args}\n"));
        pty.wait_for_text(expected_text).send_keys("\x1a").wait_for_text("Stopped");
        // The job is running, and is not reading the terminal, while the shell reads this line.
        pty.send_keys("bg; /bin/sleep 0.1; printf '\\033[2J%s\\n' $((6 * 7)); fg\n")
            .wait_for_output("42");
        pty.wait_for_screen(|screen| !screen.contains("Stopped") && screen.contains(expected_text));
    }
}
