//! Tests of `tetris review`, `:review` and resuming from a piece number.

use tetris::{Game, Rules, Setup};

use super::store::GAME_HEADER;
#[cfg(unix)]
use super::support::pty::Pty;
use super::support::{TestDirectory, extract_last_frame, run_tetris};
use crate::library::review::{create_game_with_mistakes, play_challenge_greedily};
use crate::snapshot::assert_snapshot;

/// Returns the text of a game in which `piece_count` pieces are hard-dropped from their spawn
/// positions.
fn create_hard_drop_game_text(piece_count: usize) -> String {
    format!("{GAME_HEADER}{}\n", "x".repeat(piece_count))
}

#[test]
fn review_defaults_to_latest_game_and_prints_valid_resume_commands() {
    let home = TestDirectory::new();
    home.store_game("earlier", create_hard_drop_game_text(1));
    home.store_game("later", create_hard_drop_game_text(12));
    let review = home.run("review", "").expect_success();
    assert_snapshot("review/relaxed", &review);

    let commands: Vec<_> = review.lines().filter_map(|line| line.strip_prefix("tetris ")).collect();
    assert_eq!(commands.len(), 3);
    for command in commands {
        let piece_number: usize = command.rsplit(' ').next().unwrap().parse().unwrap();
        let expected = run_tetris("play --rules relaxed --seed 1", "x\n".repeat(piece_number - 1))
            .expect_success();
        assert_eq!(
            extract_last_frame(&home.run(command, "").expect_success()),
            extract_last_frame(&expected)
        );
        let command_without_file = command.replace("later.tetris", "");
        assert_eq!(
            extract_last_frame(&home.run(&command_without_file, "").expect_success()),
            extract_last_frame(&expected)
        );
    }
}

fn run_review(game: &Game, options: &str) -> String {
    TestDirectory::new()
        .write("game", game.to_string())
        .run(&format!("review game {options}"), "")
        .expect_success()
}

#[test]
fn review_matches_snapshot_in_board_and_describe_modes() {
    let game = create_game_with_mistakes(Rules::BaseCase, &[3, 6, 9, 12]);
    assert_snapshot(
        "review/basecase",
        format!("{}\n{}", run_review(&game, ""), run_review(&game, "--describe")),
    );
}

#[test]
fn review_describes_placement_effects() {
    let setup = Setup::new(Rules::Relaxed, 1).board("########..##########\n#.##################");
    let mut game = setup.unwrap().pieces("O").unwrap().start();
    game.play("x").unwrap();
    let description = run_review(&game, "--describe");
    assert!(
        description.contains("\nBetter: O square, columns 8-9; clears 1 row, opens 1 hole."),
        "{description}"
    );
}

#[test]
fn review_reports_holes_created_by_better_placement() {
    let board = "#..#.........##.....
                 #..###..##..###.....
                 #.#####.###.###.##..
                 #.#####.###########.";
    let mut game =
        Setup::new(Rules::BaseCase, 11).board(board).unwrap().pieces("O").unwrap().start();
    let spots = game.position().spots();
    let played_spot = spots.iter().find(|spot| spot.piece.left() == 16).unwrap();
    game.play(&played_spot.route).unwrap();
    let description = run_review(&game, "--describe");
    assert!(
        description.contains("Yours leaves a well at column 1")
            && description.contains("; makes 2 holes."),
        "{description}"
    );
}

#[cfg(unix)]
#[test]
fn resume_command_is_shell_quoted_for_any_file_name() {
    use super::support::{BINARY_PATH, run_with_stdin};

    for name in ["my game", "-g", "it's $HOME", "red\x1b[31m\n'"] {
        let home = TestDirectory::new();
        home.store_game(name, create_hard_drop_game_text(12));
        let review = home.run("review --describe", "").expect_success();
        let command = review.lines().last().unwrap();
        assert!(!command.contains(char::is_control), "{command}");
        let mut shell = std::process::Command::new("/bin/bash");
        shell
            .args(["-c", &command.replacen("tetris", BINARY_PATH, 1)])
            .env_clear()
            .envs(home.env_vars());
        let piped = std::process::Stdio::piped;
        let transcript = run_with_stdin(shell.stdin(piped()).stdout(piped()).stderr(piped()), b"")
            .expect_success();
        assert!(transcript.contains("Playing on"), "{command}");
    }
}

#[test]
fn suggested_undo_restores_reviewed_piece_after_active_piece_moved() {
    let script = format!("{}2s\n:review\n", "x\n".repeat(12));
    let run_script =
        |script: &str| run_tetris("play --rules relaxed --seed 1", script).expect_success();
    let transcript = run_script(&script);
    let (_, first_mistake) = transcript.split_once("\nPiece ").unwrap();
    let piece_number: usize = first_mistake.split(':').next().unwrap().parse().unwrap();
    let undo_command = first_mistake.lines().find(|line| line.starts_with(":undo")).unwrap();
    assert_eq!(
        extract_last_frame(&run_script(&(script + undo_command))),
        extract_last_frame(&run_script(&"x\n".repeat(piece_number - 1)))
    );
}

#[test]
fn missing_game_or_out_of_range_piece_is_reported() {
    let home = TestDirectory::new();
    assert!(home.run("review", "").expect_failure().contains("no game has been stored yet"));
    home.write("new", GAME_HEADER).write("short", create_hard_drop_game_text(2));
    assert_eq!(home.run("review new", "").expect_success(), "No piece has been placed yet.\n");
    let error = home.run("play --resume short --piece 4", "").expect_failure();
    assert_eq!(error, "error: --piece 4: this game has only 3 pieces\n");
    assert_eq!(home.run("play --piece 4", "").code, Some(2));
}

#[test]
fn review_during_game_sets_advisor_assist_flag() {
    let home = TestDirectory::new();
    let script = format!(":review\n:save before\n{}:review\n:save after\n", "x\n".repeat(12));
    let transcript = home.run("play --rules relaxed --seed 1", script).expect_success();
    assert!(transcript.contains("nothing to review") && !home.read("before").contains("advisor"));
    assert!(transcript.contains("\n:undo ") && transcript.contains("now ranks as assisted"));
    assert!(home.read("after").contains("help advisor"));
}

#[cfg(unix)]
#[test]
fn prompt_review_of_stored_game_prints_undo_and_resume_commands() {
    let home = TestDirectory::new();
    home.store_game("game", create_hard_drop_game_text(12));
    let mut pty = Pty::spawn_repl(&home, "--resume");
    pty.enter_line(":review")
        .wait_for_text(" pieces, or tetris play --resume game.tetris --piece ");
}

#[cfg(unix)]
#[test]
fn resume_from_piece_does_not_modify_original_game() {
    let home = TestDirectory::new();
    home.store_game("game", create_hard_drop_game_text(5));
    let mut pty = Pty::spawn_repl(&home, "--resume --piece 3");
    pty.wait_for_prompt("2 pieces. The game now ranks as assisted.")
        .send_keys("w\r:quit\r")
        .assert_clean_exit();
    let games = home.read_stored_games();
    assert!(games[0].ends_with("play\nhelp undo\nxxw\n"), "{games:?}");
    assert_eq!(games[1], create_hard_drop_game_text(5));
}

#[cfg(unix)]
#[test]
fn resume_from_active_piece_creates_copy() {
    let home = TestDirectory::new();
    home.store_game("game", create_hard_drop_game_text(5));
    Pty::spawn_repl(&home, "--resume game --piece 6").send_keys("w\r:quit\r").assert_clean_exit();
    assert_eq!(
        home.read_stored_games(),
        [GAME_HEADER.replace("game 1", "game 4") + "xxxxxw\n", create_hard_drop_game_text(5)]
    );
}

#[cfg(unix)]
#[test]
fn game_over_prints_rank_best_score_and_review_command() {
    let home = TestDirectory::new();
    let play_until_game_over = |seed| {
        let mut pty = Pty::spawn_repl(&home, &format!("--rules relaxed --seed {seed}"));
        pty.send_keys(format!("\x1b[200~{}\x1b[201~\r", "x\n".repeat(100)))
            .assert_clean_exit()
            .screen_text()
    };
    assert!(play_until_game_over(1).contains("\nRank 1 of 1, best 280. `tetris review` shows"));
    assert!(play_until_game_over(4).contains("\nRank 2 of 2, best 280. "));
}

#[test]
fn challenge_review_states_costs_in_pieces_and_all_lists_more() {
    let game = play_challenge_greedily(1);
    let review = run_review(&game, "");
    assert_snapshot("review/challenge", format!("{review}\n{}", run_review(&game, "--describe")));
    assert_eq!(review.matches(" cost about ").count(), 3);
    assert!(run_review(&game, "--all").matches(" cost about ").count() > 3);
}

#[test]
fn review_names_an_unfillable_well() {
    let setup = Setup::new(Rules::BaseCase, 1).board(".###################").unwrap();
    let mut game = setup.pieces("O2").unwrap().start();
    let spots = game.position().spots();
    game.play(&spots.iter().find(|spot| spot.piece.left() == 1).unwrap().route).unwrap();
    assert!(run_review(&game, "").contains("a well at column 0 that no piece can fill"));
}
