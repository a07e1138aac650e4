//! Tests of sequence evaluation at the prompt.

#[cfg(unix)]
use super::support::pty::{CTRL_C, CTRL_D, LEFT, Pty, RIGHT, UP};
use super::support::{TestDirectory, extract_last_frame, run_tetris};
use crate::snapshot::assert_snapshot;

fn run_play_script(script: &str) -> String {
    run_tetris("play --seed 1", script).expect_success()
}

/// Returns `transcript` without the game's playfield rows.
fn strip_board_rows(transcript: &str) -> String {
    let is_board_row = |line: &str| {
        line.starts_with('|')
            && line.len() > 40
            && line.as_bytes()[41] == b'|'
            && line.contains(" .")
    };
    transcript.lines().filter(|line| !is_board_row(line)).map(|line| format!("{line}\n")).collect()
}

#[test]
fn sequences_do_not_modify_game() {
    let transcript = run_play_script(
        "a\n:batch I0,I4,Q8\nt1,z3,i4\n:trace Q0,I2,I6\n:batch\nq0, q1\nI7\na\n?\n# a comment\n\n",
    );
    assert_eq!(extract_last_frame(&transcript), extract_last_frame(&run_play_script("a")));
    assert_snapshot("prompt/sequences", strip_board_rows(&transcript));
}

#[test]
fn sequence_supports_append_undo_redo_and_trace() {
    let transcript = run_play_script(
        ":batch\n:trace\nI0,I4\n,Q8\n:undo 2\n:redo\n:trace\n,X1\n:redo\n:redo\nJ0\n:undo 5\n:undo\n,T0",
    );
    assert_snapshot("prompt/building_a_sequence", strip_board_rows(&transcript));
}

#[test]
fn batch_prompt_does_not_modify_game() {
    let transcript = run_play_script(
        "a\n:batch\n:undo\n:hint\n:auto\n:new\n:review\nQ\nq\nQ0\n:play\nQ\n:board",
    );
    assert_eq!(extract_last_frame(&transcript), extract_last_frame(&run_play_script("a")));
    assert_eq!(transcript.matches("is for the game").count(), 4);
    assert_eq!(transcript.matches("has no column").count(), 3);
    assert!(!transcript.contains("assisted"));
}

#[cfg(unix)]
#[test]
fn grid_preview_renders_below_input_line() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_tetris(&home, "batch");
    let before = pty.wait_for_prompt("Ctrl-D quits").screen_text();
    assert_snapshot("terminal/live_grid", pty.type_keys("T1,Z3,I").screen_text().trim_end());
    assert_eq!(pty.type_keys(CTRL_C).screen_text(), before);

    pty.enter_line("I0,I4").type_keys(",Q8").wait_for_text("-> height 1\n|        @@|\n+");
    pty.type_keys(&",J0".repeat(20)).wait_for_text("+ 41 below").wait_for_text("batch> ,Q8");
    pty.send_keys("\r").wait_for_prompt("Height: 60").send_keys(CTRL_D).assert_clean_exit();
    assert!(pty.screen_text().contains("1 sequence answered; the last height was 60."));
    assert_eq!(home.read_stored_games(), [""; 0]);
}

#[test]
fn undo_and_redo_apply_to_last_modified_target_and_report_it() {
    let home = TestDirectory::new();
    let script = "a\nI0,I4\n,Q7\n:undo\n:save first\n:redo\nd\n:undo\n:save second";
    let transcript = home.run("play --seed 1", script).expect_success();
    let messages: Vec<_> = transcript
        .lines()
        .filter(|line| line.contains("did 1") || line.contains("saves"))
        .collect();
    assert_eq!(
        messages,
        [
            "Undid 1 piece of the sequence.",
            "This saves the game. To save the sequences, enter `:batch` first.",
            "Redid 1 piece of the sequence.",
            "Undid 1 move of the game. The game now ranks as assisted.",
        ]
    );
    assert!(home.read("first").ends_with("play\na\n"));
}

#[test]
fn save_writes_batch_input_and_never_overwrites_unrelated_file() {
    let home = TestDirectory::new();
    home.write("other", "J0\n");
    let script = "I0,I4\n:batch\n,Q8\nT1,Z3\n:save kept\n:undo\n:save kept\n:save other";
    let error = home.run("play", script).expect_failure();
    assert_eq!(error, "error: other exists with unrelated contents: choose another name\n");
    assert_eq!([home.read("kept"), home.read("other")], ["I0,I4,Q8\nT1\n", "J0\n"]);
    assert_eq!(home.run("kept", "").expect_success(), "1\n2\n");
}

#[test]
fn case_file_keeps_comments_and_line_ends_through_load_edit_and_save() {
    let home = TestDirectory::new();
    home.write("cases", "# Regressions\r\nq0, q2  # flat\r\n\r\nI0,I4,Q8\r\n");
    let script = ":batch\nJ0\n:load cases\n# New\nT1,Z3 # slope\n,I4\nL0\n:delete 8\n:delete 4\n:list\n:save";
    let transcript = home.run("play", script).expect_success();
    assert_eq!(
        home.read("cases"),
        "# Regressions\r\nq0, q2  # flat\r\n\r\nJ0\r\n# New\r\nT1,Z3,I4 # slope\r\n"
    );
    assert_snapshot("prompt/case_list", &transcript[transcript.find("Deleted line 8").unwrap()..]);
}

#[test]
fn invalid_case_file_is_not_loaded() {
    let home = TestDirectory::new();
    home.write("cases", "Q0\nQ0,I7\n");
    let output = home.run("play", ":batch\n:load cases\n:save");
    assert!(output.stdout.contains("cases:2:4: `I7` does not fit"), "{}", output.stdout);
    assert_eq!(home.read("cases"), "Q0\nQ0,I7\n");
}

#[cfg(unix)]
#[test]
fn quitting_with_unsaved_cases_needs_a_second_request() {
    let home = TestDirectory::new();
    home.write("cases", "Q0\n");
    let mut pty = Pty::spawn_tetris(&home, "batch");
    pty.wait_for_prompt("Ctrl-D quits").enter_line(":load cases").enter_line("T1");
    pty.send_keys(CTRL_D)
        .wait_for_prompt("cases has unsaved changes")
        .send_keys(CTRL_D)
        .assert_clean_exit();
    assert_eq!(home.read("cases"), "Q0\n");
}

#[cfg(unix)]
#[test]
fn case_file_that_changed_on_disk_is_merged_by_loading_it_again() {
    let home = TestDirectory::new();
    home.write("cases", "Q0\nQ2\n");
    let mut pty = Pty::spawn_tetris(&home, "batch");
    pty.wait_for_prompt("Ctrl-D quits").enter_line(":load cases").enter_line("T1");
    home.write("cases", "Q0\n");
    pty.enter_line(":save").wait_for_text("cases has changed on disk");
    assert_eq!(home.read("cases"), "Q0\n");
    pty.enter_line(":load cases").enter_line(":save").wait_for_text("Saved 2 sequences");
    assert_eq!(home.read("cases"), "Q0\nT1\n");
}

#[test]
fn save_after_only_sequences_writes_them_instead_of_an_empty_game() {
    let home = TestDirectory::new();
    home.run("play", "I0,I4\n:save cases\nQ0\n:save cases").expect_success();
    assert_eq!(home.read("cases"), "I0,I4\nQ0\n");
}

#[test]
fn incremental_sequence_output_size_is_linear() {
    let transcript = run_play_script(&",Q0\n".repeat(2000));
    assert!(transcript.len() < 2000 * 600 && transcript.contains("Height: 4000\n"));
}

#[cfg(unix)]
#[test]
fn grid_preview_follows_cursor_and_history_recalls_full_sequence() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_tetris(&home, "batch");
    pty.wait_for_prompt("Ctrl-D quits").enter_line("Q0,Q2").enter_line(",Q0");
    pty.type_keys(UP).wait_for_text("batch> Q0,Q2,Q0  -> height 4\n");
    pty.type_keys(LEFT)
        .type_keys(LEFT)
        .type_keys(LEFT)
        .wait_for_text("-> height 2 at piece 2\n|##@@      |\n");
    pty.type_keys("\x01").wait_for_text("-> height 2 at piece 1\n|@@        |\n");
    pty.type_keys(RIGHT).type_keys(RIGHT).type_keys(RIGHT).wait_for_text("at piece 2");
}

#[cfg(unix)]
#[test]
fn batch_prompt_stays_on_terminal_and_writes_heights_to_redirected_stdout() {
    let home = TestDirectory::new();
    home.write("run", format!("exec '{}' batch >out", super::support::BINARY_PATH));
    let mut pty = Pty::spawn(&home, "/bin/sh", "run", &[]);
    pty.wait_for_prompt("Ctrl-D quits")
        .send_keys("I0,I4\n,Q8\n")
        .wait_for_text("I0,I4,Q8")
        .send_keys(CTRL_D)
        .assert_clean_exit();
    assert_eq!(home.read("out"), "1\n1\n");
}

#[test]
fn undo_in_long_sequence_reports_height_of_remaining_prefix() {
    let lines =
        [&"Q0,".repeat(2000), ":undo", ":undo 600", &",I0".repeat(1200), ":undo", "L0,J8", ":undo"];
    let transcript = run_tetris("play --describe", lines.join("\n")).expect_success();
    let heights: Vec<_> =
        transcript.lines().filter_map(|line| line.strip_prefix("Height: ")).collect();
    assert_eq!(heights, ["4000", "3998", "2798", "3998", "3997", "3", "3"]);
}
