//! Tests of the full-screen frontends, arcade and replay, in a pseudo-terminal.

use rustix::process::Signal;

use super::store::{GAME_HEADER, extract_moves};
use super::support::pty::Pty;
use super::support::{TestDirectory, run_tetris};
use crate::snapshot::assert_snapshot;

pub fn spawn_arcade(home: &TestDirectory) -> Pty {
    let mut pty = Pty::spawn_tetris(home, "arcade --seed 1");
    pty.wait_for_text("Space starts.").send_keys(" ").wait_for_text("Score");
    pty
}

/// Returns the move letters of the stored game text `game`, excluding gravity moves.
pub fn extract_input_moves(game: &str) -> String {
    let last_words = extract_moves(game).lines().filter_map(|line| line.rsplit(' ').next());
    last_words.filter(|word| word.len() == 1 && *word != "g").collect()
}

#[test]
fn arcade_processes_every_key_and_clears_screen_only_once() {
    let home = TestDirectory::new();
    let mut pty = spawn_arcade(&home);
    pty.send_keys("\x1b[D\x1b[C".repeat(300)).send_keys("hlkzxjc q").assert_clean_exit();
    assert_eq!(extract_input_moves(&home.read_stored_games()[0]), "ad".repeat(300) + "adswsfcx");
    assert_eq!(String::from_utf8_lossy(&pty.raw_output).matches("\x1b[2J").count(), 1);
}

#[test]
fn held_key_repeats_when_terminal_reports_key_releases() {
    let home = TestDirectory::new();
    let mut pty = spawn_arcade(&home);
    pty.send_keys("\x1b[?3u\x1b[1;1:1D")
        .wait_for_screen(|screen| screen.lines().any(|line| line.trim_start().starts_with("|[]")));
}

#[test]
fn quit_key_works_after_partial_escape_sequence_and_in_any_layout() {
    let home = TestDirectory::new();
    let russian_q = "\x1b[1081::113u";
    let greek_q = "\x1b[59::113u";
    let russian_ctrl_c = "\x1b[1089::99;5u";
    for keys in ["q", "\x03", "\x1b]q", "\x1bPq", "\x1b[\x03", russian_q, russian_ctrl_c, greek_q] {
        spawn_arcade(&home).send_keys(keys).assert_clean_exit();
    }
}

#[test]
fn escape_key_pauses_game() {
    spawn_arcade(&TestDirectory::new()).send_keys("\x1b").wait_for_text("P A U S E D");
}

#[test]
fn bracketed_paste_is_ignored() {
    let home = TestDirectory::new();
    spawn_arcade(&home).send_keys("\x1b[200~hello world q\x1b[201~zq").assert_clean_exit();
    assert_eq!(extract_input_moves(&home.read_stored_games()[0]), "w");
}

#[test]
fn late_key_release_is_not_read_as_text() {
    const DEVICE_ATTRIBUTES_QUERY: &str = "\x1b[c";
    let home = TestDirectory::new();
    let mut pty = spawn_arcade(&home);
    pty.send_keys("\x1b[?15u\x1b[59:58;2u").wait_for_output(DEVICE_ATTRIBUTES_QUERY);
    pty.send_keys("\x1b[59:58;2:3u\x1b[115u\x1b[?62c").wait_for_text("]> s  ->");

    let mut pty = spawn_arcade(&home);
    pty.send_keys("\x1b[?15u\x1b[113u").wait_for_output(DEVICE_ATTRIBUTES_QUERY);
    pty.send_keys("\x1b[113;1:3u\x1b[?62c").assert_clean_exit();
    assert!(!pty.screen_text().contains("3u"));
}

#[test]
fn undersized_terminal_pauses_arcade() {
    let home = TestDirectory::new();
    spawn_arcade(&home)
        .resize(20, 5)
        .wait_for_text("too small")
        .resize(80, 24)
        .wait_for_text("P A U S E D");
}

#[test]
fn arcade_is_paused_after_sigstop_and_sigcont() {
    let home = TestDirectory::new();
    spawn_arcade(&home)
        .send_signal(Signal::STOP)
        .send_signal(Signal::CONT)
        .wait_for_text("P A U S E D");
}

#[test]
fn frontend_switch_preserves_game() {
    let home = TestDirectory::new();
    let mut pty = spawn_arcade(&home);
    pty.send_keys(" :")
        .wait_for_prompt("Time stands still")
        .send_keys(":undo piece\r")
        .wait_for_prompt("Undid")
        .send_keys(":arcade\r")
        .wait_for_text("P A U S E D");
    pty.wait_for_text("score 0, 0 rows, 0 pieces")
        .send_keys("p :")
        .wait_for_prompt("Time stands still")
        .send_signal(Signal::TERM);
    pty.assert_killed();
    let games = home.read_stored_games();
    assert!(games.len() == 1 && games[0].contains("help handover\n"));
    Pty::spawn_tetris(&home, "arcade --resume").wait_for_text("1 piece");
}

#[test]
fn typeahead_is_preserved_at_startup_and_frontend_switch() {
    let home = TestDirectory::new();
    Pty::spawn_tetris(&home, "arcade")
        .send_keys("  ::undo piece\r2d")
        .wait_for_text("Undid 1 piece")
        .wait_for_text("]> 2d");
}

#[test]
fn finished_arcade_game_is_ranked() {
    let home = TestDirectory::new();
    spawn_arcade(&home)
        .send_keys(" ".repeat(14))
        .wait_for_text("GAME OVER")
        .wait_for_text("Rank 1 of 1");
}

#[test]
fn arcade_requires_terminal() {
    let output = run_tetris("arcade", "");
    assert!(output.code == Some(1) && output.stderr.contains("needs a full-screen terminal"));
}

#[test]
fn prompt_warns_before_move_flags_arcade_game_as_assisted() {
    let home = TestDirectory::new();
    Pty::spawn_tetris(&home, "arcade --seed 1").send_keys("  q").assert_clean_exit();
    Pty::spawn_repl(&home, "--resume")
        .wait_for_prompt("A move here would rank the game as assisted.");
}

#[test]
fn replay_plays_pauses_and_steps() {
    let home = TestDirectory::new();
    home.write("game", format!("{GAME_HEADER}adx\n"));
    let mut pty = Pty::spawn_tetris(&home, "replay game");
    pty.wait_for_text("Move 3 of 3, the end")
        .send_keys("\x1b[D")
        .wait_for_text("Move 2 of 3, paused");
    assert_snapshot("terminal/replay", pty.screen_text().trim_start_matches('\n'));
    pty.send_keys("q").assert_clean_exit();
}

#[test]
fn replay_defaults_to_latest_game_and_steps_by_piece() {
    let home = TestDirectory::new();
    home.store_game("game", format!("{GAME_HEADER}adxaxf\n"));
    let mut pty = Pty::spawn_tetris(&home, "replay");
    pty.wait_for_text("the end")
        .send_keys("b")
        .wait_for_text("Move 5 of 6")
        .send_keys("b")
        .wait_for_text("Move 3 of 6");
    pty.send_keys("b")
        .wait_for_text("Move 0 of 6")
        .send_keys("nn")
        .wait_for_text("Move 5 of 6")
        .send_keys("q")
        .assert_clean_exit();
}

#[test]
fn colon_in_replay_resumes_from_displayed_position() {
    let home = TestDirectory::new();
    home.store_game("game", format!("{GAME_HEADER}adx\n"));
    let mut pty = Pty::spawn_tetris(&home, "replay game");
    pty.wait_for_text("the end").send_keys("\x1b[D").wait_for_text("Move 2 of 3").send_keys(":");
    pty.wait_for_prompt("The game now ranks as assisted.")
        .send_keys("w\r:quit\r")
        .assert_clean_exit();
    let games = home.read_stored_games();
    assert!(games[0].ends_with("play\nhelp undo\nadw\n"), "{games:?}");
    assert_eq!(games[1], format!("{GAME_HEADER}adx\n"));
}

#[test]
fn colon_at_replay_end_appends_to_original_file() {
    let home = TestDirectory::new();
    home.store_game("game", format!("{GAME_HEADER}ad\n"));
    let mut pty = Pty::spawn_tetris(&home, "replay game");
    pty.wait_for_text("the end")
        .send_keys(":")
        .wait_for_prompt("Playing on")
        .send_keys("w\r:quit\r")
        .assert_clean_exit();
    assert_eq!(home.read_stored_games(), [format!("{GAME_HEADER}ad\nw\n")]);
}

#[test]
fn fixed_level_is_stored_as_version_2_and_ranked_separately() {
    let home = TestDirectory::new();
    for args in ["--level 2 --fixed", "--level 2"] {
        let mut pty = Pty::spawn_tetris(&home, &format!("arcade --seed 1 {args}"));
        pty.send_keys(" ".repeat(15))
            .wait_for_text("Rank 1 of 1")
            .send_keys("q")
            .assert_clean_exit();
    }
    let games = home.read_stored_games();
    assert!(games[0].starts_with("tetris game 2\n") && games[0].contains("\nlevel 2 fixed\n"));
    assert!(games[1].starts_with("tetris game 1\n") && games[1].contains("\nlevel 2\n"));
    let scores = home.run("scores", "").expect_success();
    let titles: Vec<_> = scores.lines().filter(|line| line.starts_with("Marathon")).collect();
    assert_eq!(titles, ["Marathon", "Marathon, fixed at level 2"]);
}

#[test]
fn ghost_mode_and_level_persist_and_flags_override_them() {
    let home = TestDirectory::new();
    Pty::spawn_tetris(&home, "arcade")
        .send_keys("lkk\t g")
        .wait_for_text("Sprint")
        .send_keys("q")
        .assert_clean_exit();
    let mut pty = Pty::spawn_tetris(&home, "arcade");
    pty.wait_for_text("[sprint]").wait_for_text("[3]").wait_for_text("[fixed]");
    assert!(!pty.send_keys(" ").wait_for_text("Score").screen_text().contains("::"));
    Pty::spawn_tetris(&home, "arcade --mode ultra --level 7")
        .wait_for_text("[ultra]")
        .wait_for_text("[7]")
        .wait_for_text("[rising]");

    assert!(
        home.run("play --rules modern", "").expect_success().contains("::"),
        "a script should use the default ghost setting"
    );
    let mut pty = Pty::spawn_repl(&home, "--rules modern");
    assert!(!pty.last_frame().contains("::"));
    pty.enter_line(":ghost");
    assert!(Pty::spawn_repl(&home, "--rules modern").last_frame().contains("::"));
}
