//! Tests of the prompt in a pseudo-terminal: messages, line editing and history.

use super::store::{GAME_HEADER, extract_moves};
use super::support::pty::{CTRL_C, CTRL_D, Pty, UP};
use super::support::{BINARY_PATH, TestDirectory};
use crate::snapshot::assert_snapshot;

const STARTUP_MESSAGE: &str = "or type a d w s";

#[test]
fn errors_overwrite_message_and_keep_board_visible() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1 --pieces L");
    pty.send_keys("a\r")
        .wait_for_prompt("no down key")
        .send_keys("oops\r")
        .wait_for_prompt("`oops`")
        .send_keys("\r")
        .wait_for_prompt("type a, d, w or s");
    pty.send_keys(":load none\r")
        .wait_for_prompt("cannot read none")
        .send_keys("\x03")
        .wait_for_prompt("To leave")
        .send_keys(":hlep\r")
        .wait_for_prompt("`:help`?");
    assert_snapshot("terminal/after_invalid_input", pty.screen_text());
    pty.send_keys(CTRL_D).assert_clean_exit();
}

#[test]
fn message_prints_below_input_line_when_board_is_not_displayed() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    pty.send_keys("S2\r")
        .wait_for_prompt("Height: 2")
        .send_keys("oops\r")
        .wait_for_prompt("`oops`")
        .send_keys("left\r")
        .wait_for_prompt("`left`");
    let screen = pty.screen_text();
    let last_line_prefixes: Vec<_> =
        screen.trim_end().lines().rev().take(5).map(|line| &line[..10]).collect();
    assert_eq!(
        last_line_prefixes,
        ["[a d w s]>", "`left` is ", "[a d w s]>", "`oops` is ", "[a d w s]>"]
    );
}

#[test]
fn typing_shows_inline_preview_and_ctrl_c_clears_it() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1 --pieces O");
    pty.send_keys("18s")
        .wait_for_text("18s  -> locks at columns")
        .send_keys("\x03")
        .wait_for_prompt(STARTUP_MESSAGE);
    pty.send_keys("s 19a").wait_for_text("(`a`) hits the left wall");
    assert!(
        String::from_utf8_lossy(&pty.raw_output).contains("s 19\x1b[38;5;231;48;5;160ma\x1b[0m")
    );
    pty.send_keys("\x03I0,I4,Q8").wait_for_text("-> height 1");
}

#[test]
fn typeahead_and_pasted_lines_are_all_executed() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    pty.send_keys("a\rd\rw\r\x1b[200~s\na\n\x1b[201~\r:quit\r").assert_clean_exit();
    assert_eq!(extract_moves(&home.read_stored_games()[0]), "a\nd\nw\ns\na\n");
}

fn format_bracketed_paste(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~\r")
}

#[test]
fn empty_pasted_lines_are_ignored() {
    let sequences = "Q0\n\nI0,I4,Q8\n\n\nJ0\n\n";
    for paste in [format_bracketed_paste(sequences), sequences.replace('\n', "\r")] {
        for initial_command in [":batch", ":board"] {
            let home = TestDirectory::new();
            let mut pty = Pty::spawn_repl(&home, "--rules relaxed --seed 1");
            pty.enter_line(initial_command)
                .send_keys(&paste)
                .send_keys(":quit\r")
                .assert_clean_exit();
            assert!(pty.has_written("Height: 3"));
            assert_eq!(home.read_stored_games(), [""; 0]);
        }
    }
    let home = TestDirectory::new();
    Pty::spawn_repl(&home, "--rules relaxed --seed 1")
        .enter_line(":batch")
        .send_keys("\r\rQ0\r:quit\r")
        .assert_clean_exit();
    assert_eq!(home.read_stored_games(), [""; 0]);
    Pty::spawn_repl(&home, "--rules relaxed --seed 1")
        .send_keys(format_bracketed_paste("s\n\nw\n"))
        .send_keys(format_bracketed_paste("\n"))
        .send_keys(":quit\r")
        .assert_clean_exit();
    assert_eq!(extract_moves(&home.read_stored_games()[0]), "s\nw\n");
}

#[test]
fn ctrl_c_interrupts_trace_and_discards_queued_lines() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    pty.send_keys(format_bracketed_paste(&format!(":trace {}\ns\ns", ["Q0"; 50_000].join(","))))
        .wait_for_text("height");
    pty.send_keys(CTRL_C)
        .wait_for_prompt("Stopped: 2 lines dropped.")
        .wait_for_text("Stopped before step");
    assert_eq!(home.read_stored_games(), [""; 0]);
}

#[test]
fn history_with_invalid_utf8_is_still_saved() {
    let home = TestDirectory::new();
    home.write(&format!("{}/../history", TestDirectory::GAMES_DIRECTORY), b"#V2\n3d\nbad \xff\n");
    Pty::spawn_repl(&home, "--seed 1").enter_line("2s").send_keys(CTRL_D).assert_clean_exit();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    assert_eq!(pty.type_keys(UP).input_line(), "2s");
    assert_eq!(pty.type_keys(UP).type_keys(UP).input_line(), "3d");
}

#[test]
fn control_characters_in_paste_or_history_are_sanitized() {
    let home = TestDirectory::new();
    home.write(
        &format!("{}/../history", TestDirectory::GAMES_DIRECTORY),
        "#V2\nold\x07\x1b]0;title\n",
    );
    for _ in 0..2 {
        let mut pty = Pty::spawn_repl(&home, "--seed 1");
        pty.type_keys(UP).wait_for_text("> old]0;title").type_keys(CTRL_C);
        pty.send_keys("\x1b[200~a\x07b\x0e\u{9b}c\x1b[201~")
            .wait_for_text("> a?b??c")
            .enter_line("")
            .send_keys(CTRL_D)
            .assert_clean_exit();
        for control in ["\x07", "\x0e", "\u{9b}", "\x1b]"] {
            assert!(!pty.has_written(control), "{control:?}");
        }
    }
}

#[test]
fn narrow_terminal_omits_panel_fields_without_truncating_numbers() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--rules relaxed --seed 123456789");
    for _ in 0..20 {
        pty.enter_line("x");
    }
    for (column_count, expected_suffix) in [(58, "|  Score   200\n"), (54, "|\n")] {
        let frame = pty.resize(column_count, 40).enter_line(":board").last_frame() + "\n";
        assert!(frame.split_inclusive('\n').nth(2).unwrap().ends_with(expected_suffix), "{frame}");
        assert!(!frame.contains("seed") && !frame.contains("Left"), "{frame}");
    }
}

#[test]
fn tab_completes_commands_arguments_and_files() {
    let home = TestDirectory::new();
    home.write("old games/first one", GAME_HEADER);
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    pty.send_keys(":ne\t rel\t")
        .wait_for_text(":new relaxed")
        .send_keys("\x03:load old\t\t")
        .wait_for_text(":load old games/first one");
    pty.send_keys("\r").wait_for_text("Relaxed, seed 1");
}

#[test]
fn history_persists_across_runs_and_excludes_single_moves() {
    let home = TestDirectory::new();
    Pty::spawn_repl(&home, "--seed 1").send_keys("2s\rs\rw\r\x04").assert_clean_exit();
    Pty::spawn_repl(&home, "--seed 1").send_keys("\x1b[A").wait_for_text("]> 2s");
}

#[test]
fn invalid_input_is_rejected_and_game_continues() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    pty.send_keys(b"\xff")
        .wait_for_prompt("not valid UTF-8")
        .send_keys("a".repeat(5000))
        .send_keys("\r")
        .wait_for_text("limited to 4096 bytes");
    pty.resize(20, 5).send_keys("s\r:spots\r:help\r:quit\r");
    pty.assert_clean_exit();
    assert!(extract_moves(&home.read_stored_games()[0]).starts_with("s\n"));
}

#[test]
fn long_paste_with_invalid_utf8_plays_nothing() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    pty.send_keys([&b"\x1b[200~a\xff\r"[..], &b"d\r".repeat(3000), b"\x1b[201~"].concat());
    pty.wait_for_prompt("not valid UTF-8").enter_line("s").send_keys(":quit\r").assert_clean_exit();
    assert_eq!(extract_moves(&home.read_stored_games()[0]), "s\n");
}

#[test]
fn tall_grid_shows_top_rows_and_keeps_batch_prompt_visible() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_tetris(&home, "batch");
    pty.wait_for_prompt("Ctrl-D quits")
        .send_keys("\rI7\r")
        .wait_for_prompt("does not fit")
        .send_keys(["Q0"; 20].join(","))
        .send_keys("\r")
        .wait_for_prompt("Height: 40");
    assert_snapshot("terminal/tall_grid", pty.screen_text());
    pty.send_keys(CTRL_D).assert_clean_exit();
    assert!(home.read_stored_games().is_empty());
}

#[test]
fn ctrl_c_interrupts_auto_and_preserves_game() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--rules relaxed --seed 1");
    pty.send_keys(":auto 100000\r")
        .wait_for_text(" of 100000.")
        .send_keys("\x03")
        .wait_for_prompt("Stopped after");
    assert_eq!(home.read_stored_games().len(), 1);
}

#[test]
fn dumb_terminal_disables_escapes_and_no_color_disables_colors() {
    let home = TestDirectory::new();
    for term in ["dumb", "emacs"] {
        let mut dumb_pty = Pty::spawn(&home, BINARY_PATH, "", &[("TERM", term)]);
        dumb_pty
            .wait_for_prompt(STARTUP_MESSAGE)
            .send_keys("oops\n")
            .wait_for_prompt("`oops`")
            .send_keys(":auto 2\n:quit\n")
            .assert_clean_exit();
        assert!(!dumb_pty.has_written("\x1b"), "{term}");
    }
    let mut no_color_pty = Pty::spawn(&home, BINARY_PATH, "", &[("NO_COLOR", "1")]);
    no_color_pty.wait_for_prompt(STARTUP_MESSAGE).send_keys("30a").wait_for_text("->");
    assert!(!String::from_utf8_lossy(&no_color_pty.raw_output).contains("[38;"));
}

#[test]
fn colors_match_the_terminfo_entry() {
    for (term, has_palette, has_basic_colors) in
        [("xterm-256color", true, false), ("linux", false, true), ("vt100", false, false)]
    {
        let home = TestDirectory::new();
        let mut pty = Pty::spawn(&home, BINARY_PATH, "play --pieces I8", &[("TERM", term)]);
        pty.wait_for_text("w s]>");
        assert_eq!(pty.has_written("38;5;"), has_palette, "{term}");
        assert_eq!(pty.has_written("\x1b[30;46m"), has_basic_colors, "{term}");
    }
}
