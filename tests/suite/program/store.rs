//! Tests of saving, loading and replaying game files.

use super::support::{TestDirectory, collapse_frames, extract_last_frame};
use crate::snapshot::assert_snapshot;

pub const VERSION_1_GAME: &str = include_str!("../../data/version-1.tetris");
pub const GAME_HEADER: &str =
    "tetris game 1\nrules relaxed\nseed 1\ndate 2027-01-02T10:00:00Z\nplay\n";

/// Returns the text of `game` after its header.
pub fn extract_moves(game: &str) -> &str {
    game.split_once("play\n").unwrap().1
}

fn render_resumed_frame(file: impl AsRef<[u8]>) -> String {
    extract_last_frame(
        &TestDirectory::new().write("game", file).run("play --resume game", "").expect_success(),
    )
}

/// Returns the text of a finished game for `seed`, with `assist_lines` inserted before its moves.
pub fn create_finished_game_text(seed: u64, assist_lines: &str) -> String {
    let mut game = tetris::Game::new(tetris::Rules::Relaxed, seed);
    while game.play("x").is_ok() {}
    format!(
        "{}{assist_lines}{}\n",
        GAME_HEADER.replace("seed 1", &format!("seed {seed}")),
        "x".repeat(game.actions().len())
    )
}

#[test]
fn version_1_file_loads_and_round_trips() {
    let home = TestDirectory::new();
    let transcript =
        home.write("old", VERSION_1_GAME).run("play --resume old", ":save new").expect_success();
    assert_snapshot(
        "store/version_1",
        format!("{}\n\n{}", extract_last_frame(&transcript), home.read("new")),
    );
    assert_eq!(render_resumed_frame(home.read("new")), extract_last_frame(&transcript));
}

#[test]
fn encoding_line_endings_and_comments_do_not_affect_loading() {
    let utf16: Vec<u8> =
        format!("\u{feff}{VERSION_1_GAME}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        VERSION_1_GAME.replace('\n', "\r\n"),
        VERSION_1_GAME.replace('\n', " \n\n# note\n"),
        VERSION_1_GAME.trim_end().into(),
    ];
    for file in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(render_resumed_frame(file), render_resumed_frame(VERSION_1_GAME));
    }
}

#[test]
fn partial_last_line_is_ignored() {
    let complete_text = format!("{GAME_HEADER}{}\n", "ad".repeat(7));
    for partial_line in ["u", "undo 1", "undo 12 mo", "help adv", "@12", "@1200 p", "\0\0\0"] {
        assert_eq!(
            render_resumed_frame(format!("{complete_text}{partial_line}")),
            render_resumed_frame(&complete_text),
            "{partial_line}"
        );
    }
}

#[test]
fn corrupt_file_error_includes_line_number() {
    let files = [
        String::new(),
        "I0,I4,Q8\n".into(),
        GAME_HEADER.replace("game 1", "game 99"),
        GAME_HEADER.replace("relaxed", "chess"),
        GAME_HEADER.replace("seed 1\n", ""),
        GAME_HEADER.replace("2027", "soon"),
        GAME_HEADER.replace("play\n", ""),
        GAME_HEADER.replace("play", "pieces T\nplay"),
        GAME_HEADER.replace("play", "row ##\nplay"),
        GAME_HEADER.replace("play", "row\nplay"),
        GAME_HEADER.replace("play", "mode ultra\nplay"),
        format!("{GAME_HEADER}ad\n{}\nd\n", "a".repeat(19)),
        format!("{GAME_HEADER}a\n\x1b[2J\n"),
        format!("{GAME_HEADER}a\nundo 2 moves\n"),
        format!("{GAME_HEADER}@9 a\n@8 a\n"),
        format!("{}x\n", create_finished_game_text(1, "")),
    ];
    let errors = files.map(|file| {
        let output = TestDirectory::new().write("game", file).run("replay game", "");
        assert_eq!((output.code, output.stdout.as_str()), (Some(1), ""));
        output.stderr
    });
    assert_snapshot("store/damaged_games", errors.concat());
}

#[test]
fn script_writes_only_explicitly_saved_files() {
    let home = TestDirectory::new();
    let transcript = home
        .run("play --seed 3", "ad\n:hint\n:undo\n:save \"my game\"\nw\n:save my game")
        .expect_success();
    assert_eq!(
        extract_last_frame(&home.run("play", ":load my game").expect_success()),
        extract_last_frame(&transcript)
    );
    assert!(
        home.read("my game").ends_with("play\nhelp undo\nhelp advisor\na\nd\nundo 1 moves\nw\n")
    );
    assert_eq!(std::fs::read_dir(home.path("")).unwrap().count(), 1);
}

#[test]
fn save_never_overwrites_unrelated_file() {
    let home = TestDirectory::new();
    let stored_path = format!("{}/game.tetris", TestDirectory::GAMES_DIRECTORY);
    home.write("notes", "precious")
        .write("other", format!("{GAME_HEADER}d\n"))
        .write(&stored_path, GAME_HEADER);
    let script = format!(
        "a\n:save notes\n:save other\n:save .\n:save {stored_path}\n:save no/where\n:load none"
    );
    let output = home.run("play --rules relaxed --seed 1", script);
    assert_eq!((output.code, output.stderr.lines().count()), (Some(1), 6));
    assert_eq!(
        [home.read("notes"), home.read("other"), home.read(&stored_path)],
        ["precious", &format!("{GAME_HEADER}d\n"), GAME_HEADER]
    );
}

#[test]
fn save_over_same_game_preserves_recorded_moves() {
    let home = TestDirectory::new();
    let expected_frame =
        extract_last_frame(&home.run("play --seed 1", ":auto 20\n:save game").expect_success());
    home.run("play", ":load game\n:undo 9999\n:save game\n:save game\n:save copy").expect_success();
    for file in ["game", "copy"] {
        assert_eq!(
            extract_last_frame(
                &home.run("play", format!(":load {file}\n:redo 9999")).expect_success()
            ),
            expected_frame
        );
    }

    let before = home.read("game");
    let branch_transcript =
        home.run("play --resume game", "d\nw\n:undo\n:save game").expect_success();
    assert!(home.read("game").starts_with(&before));
    assert_eq!(render_resumed_frame(home.read("game")), extract_last_frame(&branch_transcript));
    assert!(home.run("play --resume game", ":redo").expect_success().contains("Redid 1 move"));
}

#[test]
fn save_of_identical_game_preserves_file_branch_and_assist_flags() {
    let home = TestDirectory::new();
    let run_script = |script| home.run("play --rules relaxed --seed 7", script).expect_success();
    run_script("ax\n3dx\n:save g\n:undo 1 piece\nwx\n:save g\n");
    let before = home.read("g");
    run_script("ax\nwx\n:save g\n:undo\ns\n:save g\n");
    assert_eq!(extract_moves(&before), "axdddx\nhelp undo\nundo 4 moves\nwx\n");
    assert_eq!(
        extract_moves(&home.read("g")),
        format!("{}undo 1 moves\ns\n", extract_moves(&before))
    );
}

#[test]
fn save_handles_file_without_trailing_newline() {
    for (file, expected_moves) in [
        (GAME_HEADER.trim_end().to_owned(), "s\n"),
        (format!("{GAME_HEADER}d"), "d\ns\n"),
        (format!("{GAME_HEADER}d\nundo 1"), "d\ns\n"),
    ] {
        let home = TestDirectory::new();
        home.write("game", file).run("play --resume game", "s\n:save game").expect_success();
        assert_eq!(extract_moves(&home.read("game")), expected_moves);
    }
}

#[test]
fn input_over_size_limit_is_rejected() {
    let home = TestDirectory::new();
    for (args, limit_mib) in [("replay big", 64), ("play --board big", 1)] {
        std::fs::File::create(home.path("big")).unwrap().set_len((limit_mib << 20) + 1).unwrap();
        let expected_error =
            format!("error: cannot read big: file size exceeds the limit of {limit_mib} MiB\n");
        assert_eq!(home.run(args, "").expect_failure(), expected_error);
    }
    let line = "#".repeat(65 << 20);
    assert_eq!(
        home.run("play", line).expect_failure(),
        "error: a line of the script is longer than 64 MiB\n"
    );
}

#[test]
fn save_rejects_different_game_with_same_seed() {
    let home = TestDirectory::new();
    let output = home.run("play --seed 1", "dd\n:save game\n:new 1\nw\n:save game");
    assert!(output.code == Some(1) && home.read("game").ends_with("play\ndd\n"));
}

#[test]
fn finished_game_can_be_undone_and_continued() {
    let transcript = TestDirectory::new()
        .write("game", create_finished_game_text(1, ""))
        .run("play --resume game", "a\n:undo piece\nf")
        .expect_success();
    assert_snapshot("store/playing_on", collapse_frames(&transcript));
}

#[test]
fn piped_replay_prints_every_frame() {
    let frames =
        TestDirectory::new().write("game", VERSION_1_GAME).run("replay game", "").expect_success();
    assert_snapshot(
        "store/replay",
        format!("{}{}", collapse_frames(&frames), extract_last_frame(&frames)),
    );
}
