//! Tests of the `tetris scores` and `tetris games` tables.

use tetris::{Game, Rules, advisor};

use super::store::{GAME_HEADER, VERSION_1_GAME, create_finished_game_text};
use super::support::TestDirectory;
use crate::snapshot::assert_snapshot;

fn format_sprint_header(level: u32) -> String {
    GAME_HEADER
        .replace("relaxed", "modern")
        .replace("play", &format!("mode sprint\nlevel {level}\nplay"))
}

fn create_mixed_games_fixture() -> TestDirectory {
    let mut lost_game = Game::new(Rules::Modern, 1);
    while lost_game.play("x").is_ok() {}
    let games = [
        create_finished_game_text(1, ""),
        create_finished_game_text(2, ""),
        create_finished_game_text(3, "x\nundo 1 moves\n"),
        VERSION_1_GAME.replace("sprint", "ultra") + "@120000 pause\n",
        format!("{}{}\n", format_sprint_header(1), "x".repeat(lost_game.actions().len())),
        GAME_HEADER.replace("seed 1", "seed 4") + "xx\n",
        "junk".into(),
    ];
    let home = TestDirectory::new();
    for (game_index, game) in games.iter().enumerate() {
        home.store_game(&game_index.to_string(), game);
    }
    home
}

#[test]
fn scores_rank_assisted_games_separately() {
    assert_eq!(
        TestDirectory::new().run("scores", "").expect_success(),
        "No game has been finished yet.\n"
    );
    let home = create_mixed_games_fixture();
    let table = home.run("scores", "").expect_success();
    assert_snapshot("store/scores", home.redact_games_path(&table));
    assert_eq!(
        home.run("scores", "").expect_success(),
        table,
        "the index should give the same table"
    );
    assert!(home.run("play", ":scores").expect_success().contains(&table));
    home.run("replay 0.tetris", "").expect_success();
}

#[test]
fn games_command_lists_unfinished_games_first() {
    assert_eq!(
        TestDirectory::new().run("games", "").expect_success(),
        "No game has been stored yet.\n"
    );
    let home = create_mixed_games_fixture();
    assert_snapshot("store/games", home.redact_games_path(&home.run("games", "").expect_success()));
}

#[test]
fn modified_file_or_corrupt_index_triggers_reindexing() {
    let home = TestDirectory::new();
    home.store_game("0", GAME_HEADER);
    assert!(home.run("scores", "").expect_success().contains("1 unfinished game"));
    home.store_game("0", create_finished_game_text(1, ""));
    let table = home.run("scores", "").expect_success();
    assert!(table.contains("0.tetris"));
    let index_path = format!("{}/../index", TestDirectory::GAMES_DIRECTORY);
    home.write(&index_path, home.read(&index_path).replace("Relaxed", "Chess"));
    assert_eq!(home.run("scores", "").expect_success(), table);
}

#[test]
fn repeated_game_has_at_most_one_unassisted_rank() {
    let home = TestDirectory::new();
    // Write the files in reverse name order, to verify that the sort order does not depend on
    // modification times.
    home.store_game("e", create_finished_game_text(2, ""));
    home.store_game("d", GAME_HEADER.replace("seed 1", "seed 2") + "help advisor\n");
    for (name, first_moves) in [("c", "da\n"), ("b", "ad\n"), ("a", "")] {
        home.store_game(name, create_finished_game_text(1, first_moves));
    }
    let table = home.run("scores", "").expect_success();
    let (_, assisted) = table.split_once("assisted").unwrap();
    assert!(table.contains("a.tetris\n"));
    for row in ["b.tetris U\n", "c.tetris U\n", "e.tetris A\n"] {
        assert!(assisted.contains(row), "{table}");
    }
}

#[test]
fn sprints_rank_by_time() {
    let mut game = Game::new(Rules::Modern, 1);
    while game.position().tally().rows < 40 {
        game.play(&advisor::best(game.position()).unwrap().route).unwrap();
    }
    let moves: String = game.actions().iter().map(|action| action.letter()).collect();
    let home = TestDirectory::new();
    // The level 9 game has the higher score but the longer time.
    home.store_game("slow", format!("{}@95000 pause\n{moves}\n", format_sprint_header(9)));
    home.store_game(
        "fast",
        format!("{}@61230 pause\n{moves}\n", format_sprint_header(1).replace("2027", "2028")),
    );
    let table = home.run("scores", "").expect_success();
    let rows: Vec<_> = table.lines().skip(2).collect();
    assert!(rows[0].contains("1:01.23") && rows[0].ends_with("fast.tetris"), "{table}");
    assert!(rows[1].ends_with("slow.tetris"), "{table}");
}

/// Windows has no time zone database, so the program bundles one.
#[cfg(windows)]
#[test]
fn dates_use_local_time_zone() {
    let home = TestDirectory::new();
    home.store_game("game", GAME_HEADER);
    let output =
        super::support::run_with_stdin(home.build_command("games").env("TZ", "Asia/Tokyo"), b"");
    assert!(output.expect_success().contains("2027-01-02 19:00"));
}
