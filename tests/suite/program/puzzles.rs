//! Tests of `tetris puzzle`.

#[cfg(unix)]
use super::support::pty::{CTRL_D, Pty};
use super::support::{TestDirectory, collapse_frames, run_tetris};
use crate::snapshot::assert_snapshot;

#[test]
fn script_solves_puzzle_after_retry_and_hint() {
    let script = "w\n:hint\n:review\n:save kept\n9d\na\n\n:hint\n10d\nnever read\n";
    let transcript = collapse_frames(&run_tetris("puzzle 2", script).expect_success());
    let mut lines: Vec<_> = transcript.lines().collect();
    lines.dedup();
    assert_snapshot("puzzles/script", lines.join("\n"));
}

#[test]
fn only_lessons_report_unsolvable_position_immediately() {
    const UNSOLVABLE_MESSAGE: &str = "No solution is left: `:undo 1 piece` goes back to one.";
    assert!(run_tetris("puzzle 1", "a").expect_success().contains(UNSOLVABLE_MESSAGE));
    assert!(!run_tetris("puzzle 1", "d").expect_success().contains(UNSOLVABLE_MESSAGE));
    assert_eq!(
        run_tetris("puzzle 20", "20s\n:hint").expect_success().matches(UNSOLVABLE_MESSAGE).count(),
        1
    );
}

#[test]
fn script_reads_solved_list_without_modifying_it() {
    let home = TestDirectory::new();
    let solved_path = format!("{}/../solved", TestDirectory::GAMES_DIRECTORY);
    home.write(&solved_path, "1\r\nrubbish\n3\n");
    assert!(
        home.run("puzzle", "10d\n").expect_success().ends_with("Solved in 1 try, with 0 hints.\n")
    );
    assert_eq!(home.read(&solved_path), "1\r\nrubbish\n3\n");
}

#[test]
fn daily_puzzle_number_is_current_date() {
    let format_current_title =
        || tetris::record::Timestamp::now().strftime("Puzzle %Y%m%d:").to_string();
    let initial_title = format_current_title();
    let transcript = run_tetris("puzzle today", "").expect_success();
    assert!(
        transcript.contains(&initial_title) || transcript.contains(&format_current_title()),
        "{transcript}"
    );
}

#[test]
fn attempt_count_increments_only_on_different_placement() {
    let get_result_line = |script: &str| {
        run_tetris("puzzle 2", format!("{script}\n10d"))
            .expect_success()
            .lines()
            .last()
            .unwrap()
            .to_owned()
    };
    assert_eq!(get_result_line("w\n:undo"), "Solved in 1 try, with 0 hints.");
    assert_eq!(
        get_result_line("20s\n:undo\n:redo\n:undo\n:redo\n:undo piece"),
        "Solved in 2 tries, with 0 hints."
    );

    let script = "20s\n:undo piece\n:auto 2";
    assert!(
        run_tetris("puzzle 6", script).expect_success().contains("Solved in 2 tries"),
        "an undone attempt should count even if it did not reach the piece limit"
    );
}

#[cfg(unix)]
#[test]
fn daily_puzzle_prints_result_and_is_recorded_as_solved() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_tetris(&home, "puzzle 20300131");
    pty.wait_for_prompt("").send_keys(":auto 4\r").assert_clean_exit();
    assert!(
        pty.screen_text().trim_end().ends_with("Puzzle 20300131: solved in 1 try, with 4 hints.")
    );
    Pty::spawn_tetris(&home, "puzzle 20300131").wait_for_prompt("Puzzle 20300131 (solved): clear");
    assert!(home.run("scores", "").expect_success().starts_with("Puzzles: 1 solved.\n"));
}

#[test]
fn puzzle_number_zero_is_rejected() {
    let output = run_tetris("puzzle 0", "");
    assert_eq!(output.code, Some(2));
    assert!(output.stderr.contains("`0` is neither a number from 1 nor `today`"));
}

#[cfg(unix)]
#[test]
fn solving_advances_and_persists_progress_without_storing_game() {
    let home = TestDirectory::new();
    let solved_path = format!("{}/../solved", TestDirectory::GAMES_DIRECTORY);
    home.write(&solved_path, "9");
    let mut pty = Pty::spawn_tetris(&home, "puzzle");
    pty.wait_for_prompt("`d`, Enter.").enter_line("s 5d").wait_for_prompt("not one to waste");
    assert_snapshot("puzzles/next", pty.screen_text());
    pty.enter_line(":hint")
        .enter_line("")
        .wait_for_text("Puzzle 2 solved: 1 try, 1 hint. Puzzle 3:");
    pty.enter_line("a").send_keys(CTRL_D).assert_clean_exit();

    assert_eq!(home.read(&solved_path), "9\n1\n2\n");
    assert_eq!(home.read_stored_games(), [""; 0]);
    let mut pty = Pty::spawn_tetris(&home, "puzzle");
    pty.wait_for_text("Puzzle 3:").enter_line(":puzzle 40").wait_for_prompt("Puzzle 40:");
    pty.enter_line(":new 1").enter_line("a").send_keys(CTRL_D).assert_clean_exit();
    assert_eq!(home.read_stored_games().len(), 1);
}

#[cfg(unix)]
#[test]
fn typeahead_is_preserved_while_solved_board_is_displayed() {
    let home = TestDirectory::new();
    Pty::spawn_tetris(&home, "puzzle 2")
        .wait_for_prompt("")
        .send_keys("10d\r")
        .wait_for_text("Solved")
        .send_keys(CTRL_D)
        .assert_clean_exit();
}
