//! Tests of the arcade's configuration file: key bindings and auto shift.

use super::arcade::extract_input_moves;
use super::support::TestDirectory;
use super::support::pty::Pty;
use crate::snapshot::assert_snapshot;

const CONFIG_PATH: &str = if cfg!(target_os = "macos") {
    "Library/Preferences/tetris/config.toml"
} else {
    ".config/tetris/config.toml"
};

#[test]
fn key_bindings_override_defaults_and_are_displayed() {
    let home = TestDirectory::new();
    let config =
        "\u{feff}[keys]\r\nleft = ['A', 'left']\r\nhard-drop = 'Up'\r\nhold = 'q'\r\nghost = []";
    home.write(CONFIG_PATH, config);
    let mut pty = Pty::spawn_tetris(&home, "arcade --seed 1");
    assert_snapshot(
        "arcade/rebound",
        pty.wait_for_text("Space starts.").screen_text().trim_start_matches('\n'),
    );
    pty.send_keys(" ah q\x1b[Ak\x03").assert_clean_exit();
    assert_eq!(extract_input_moves(&home.read_stored_games()[0]), "acxs");
}

#[test]
fn config_sets_auto_shift_and_flag_overrides_it() {
    const HOLD_LEFT: &str = " \x1b[?3u\x1b[1;1:1D";
    let is_piece_at_left_wall =
        |screen: &str| screen.lines().any(|line| line.trim_start().starts_with("|[]"));
    for (config, flags) in [("das = 0\narr = 0", ""), ("das = 60_000\narr = 0", "--das 0")] {
        let home = TestDirectory::new();
        home.write(CONFIG_PATH, config);
        let mut pty = Pty::spawn_tetris(&home, &format!("arcade --seed 1 {flags}"));
        pty.send_keys(HOLD_LEFT)
            .wait_for_screen(is_piece_at_left_wall)
            .send_keys("q")
            .assert_clean_exit();
        // With the default ARR of 33 ms, each move would have a distinct timestamp.
        let game = &home.read_stored_games()[0];
        let mut timestamped_moves: Vec<_> =
            game.lines().filter(|line| line.ends_with(" a")).collect();
        timestamped_moves.dedup();
        assert_eq!(timestamped_moves.len(), 1, "{game}");
    }
}

#[test]
fn config_error_includes_line_number() {
    let mut messages = String::new();
    for config in [
        "das = 100\ndelay = 3",
        "\n\narr = -1",
        "das = 'fast'",
        "[keys]\nleft = a",
        "[keys]\nleft = 4",
        "[keys]\nlfet = 'a'",
        "[keys]\nleft = [\n  'a',\n  \"F1\\u001b\",\n]",
        "[keys]\nright = 'a'\nleft = 'A'",
        "[keys]\nleft = 'a'\nleft = 'b'",
        "keys = 'wasd'",
    ] {
        let home = TestDirectory::new();
        home.write(CONFIG_PATH, config);
        let mut pty = Pty::spawn_tetris(&home, "arcade");
        let output = String::from_utf8_lossy(&pty.assert_exit_code(1).raw_output).replace('\r', "");
        messages += output.split_once("tetris/").unwrap().1;
    }
    assert_snapshot("arcade/config_mistakes", messages);
}

#[test]
fn invalid_config_keeps_prompt_open_until_fixed() {
    let home = TestDirectory::new();
    home.write(CONFIG_PATH, "das = fast");
    let mut pty = Pty::spawn_repl(&home, "--rules modern");
    pty.enter_line(":arcade").wait_for_text("config.toml:1:");
    home.write(CONFIG_PATH, "das = 100");
    pty.send_keys(":arcade\r").wait_for_text("P A U S E D");
}
