//! Tests of game journals: storing a game during play, and resuming it.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use rustix::process::Signal;

use super::store::{GAME_HEADER, create_finished_game_text, extract_moves};
use super::support::pty::{CTRL_D, Pty};
use super::support::{BINARY_PATH, TestDirectory};

#[test]
fn game_resumes_after_sigkill_and_journal_is_append_only() {
    let home = TestDirectory::new();
    let mut first_session = Pty::spawn_repl(&home, "--seed 1");
    first_session
        .send_keys("adw\r:undo\r")
        .wait_for_prompt("Undid 1 move")
        .send_signal(Signal::KILL)
        .assert_killed();
    let before = home.read_stored_games();
    let mut second_session = Pty::spawn_repl(&home, "");
    second_session
        .wait_for_prompt("`:resume` brings a game back")
        .send_keys(":resume\r")
        .wait_for_prompt("Playing on");
    assert_eq!(
        second_session.last_frame(),
        Pty::spawn_repl(&TestDirectory::new(), "--seed 1").enter_line("ad").last_frame()
    );
    second_session.send_keys("s\r\x04").assert_clean_exit();
    assert_eq!(home.read_stored_games(), [format!("{}s\n", before[0])]);
}

#[test]
fn concurrent_writer_or_external_file_creates_new_journal() {
    let home = TestDirectory::new();
    let mut first_session = Pty::spawn_repl(&home, "--seed 1");
    first_session.send_keys("a\r").wait_for_prompt("no down key");
    Pty::spawn_repl(&home, "--resume").send_keys("d\r\x04").assert_clean_exit();
    first_session.send_keys("s\r\x04").assert_clean_exit();
    home.write("named", GAME_HEADER);
    Pty::spawn_repl(&home, "--resume named").send_keys("w\r\x04").assert_clean_exit();
    assert_eq!(
        home.read_stored_games().iter().map(|game| extract_moves(game)).collect::<Vec<_>>(),
        ["a\nd\n", "a\ns\nhelp undo\n", "w\n"]
    );
    assert_eq!(home.read("named"), GAME_HEADER);
}

#[test]
fn game_over_exits_and_game_is_not_resumable() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--rules relaxed --seed 1");
    pty.send_keys("x\r".repeat(extract_moves(&create_finished_game_text(1, "")).trim().len()))
        .assert_clean_exit();
    assert!(
        pty.screen_text().contains("Game over: score")
            && pty.screen_text().contains("tetris replay ")
    );
    assert_eq!(
        home.run("play --resume", "").stderr,
        "error: there is no unfinished game to resume\n"
    );
}

#[test]
fn storage_failure_stays_on_screen_and_is_repeated_at_exit() {
    let home = TestDirectory::new();
    home.write(
        TestDirectory::GAMES_DIRECTORY.split('/').next().unwrap(),
        "a file where a directory should be",
    );
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    for line in ["a", "d", "oops", ":new 1\rs", ":save kept"] {
        pty.send_keys(format!("{line}\r")).wait_for_prompt("This game is not being stored: ");
    }
    pty.send_keys(CTRL_D).assert_clean_exit();
    assert!(pty.screen_text().contains("warning: a game was not stored: cannot "));
    assert_eq!(extract_moves(&home.read("kept")), "s\n");
}

#[test]
fn file_size_limit_is_handled_as_write_error() {
    let home = TestDirectory::new();
    home.write("limited", format!("ulimit -f 0; exec '{BINARY_PATH}' --seed 1"));
    let mut pty = Pty::spawn(&home, "/bin/sh", "limited", &[]);
    pty.wait_for_prompt("")
        .enter_line("2d")
        .wait_for_text("is not being stored: file too large")
        .enter_line("s")
        .send_keys(CTRL_D)
        .assert_clean_exit();
    assert!(!pty.has_written("The game is stored"));
}

#[test]
fn resume_discards_partial_last_line() {
    let home = TestDirectory::new();
    home.store_game("0", format!("{GAME_HEADER}d\nundo 1"));
    Pty::spawn_repl(&home, "--resume").send_keys("s\r").send_keys(CTRL_D).assert_clean_exit();
    assert_eq!(home.read_stored_games(), [format!("{GAME_HEADER}d\ns\n")]);
}

#[test]
fn journal_replaced_during_play_records_every_move() {
    let home = TestDirectory::new();
    let path = home.store_game("0", format!("{GAME_HEADER}x\n"));
    let mut pty = Pty::spawn_repl(&home, "--resume");
    pty.enter_line("x");
    fs::copy(&path, home.path("edited")).unwrap();
    fs::rename(home.path("edited"), &path).unwrap();
    pty.enter_line("x").enter_line("x").send_keys(CTRL_D).assert_clean_exit();
    assert_eq!(home.read_stored_games(), [format!("{GAME_HEADER}x\nx\nx\nx\n")]);
}

#[test]
fn resume_by_name_appends_to_original_file() {
    let home = TestDirectory::new();
    for name in ["first", "second", "third"] {
        home.store_game(name, format!("{GAME_HEADER}d\n"));
    }
    let mut pty = Pty::spawn_repl(&home, "");
    pty.enter_line(":games").wait_for_text("first.tetris");
    pty.send_keys(":resume fi\t")
        .wait_for_text(":resume first.tetris")
        .send_keys("\r")
        .wait_for_prompt("Playing on");
    pty.enter_line("s")
        .enter_line(":resume first")
        .enter_line("w")
        .send_keys(CTRL_D)
        .assert_clean_exit();
    Pty::spawn_repl(&home, "--resume second.tetris")
        .send_keys("a\r")
        .send_keys(CTRL_D)
        .assert_clean_exit();
    let games = home.read_stored_games();
    assert_eq!(
        games.iter().map(|game| extract_moves(game)).collect::<Vec<_>>(),
        ["d\ns\nw\n", "d\na\nhelp undo\n", "d\n"]
    );
}

#[test]
fn tab_completes_stored_game_names_case_insensitively() {
    let home = TestDirectory::new();
    home.store_game("Monday", GAME_HEADER);
    let mut pty = Pty::spawn_repl(&home, "");
    pty.send_keys(":load Mo\t").wait_for_text(":load Monday.tetris");
    pty.send_keys("\x03:resume mo\t").wait_for_text(":resume Monday.tetris");
}

#[test]
fn resume_skips_unreadable_files_with_warning() {
    let home = TestDirectory::new();
    home.store_game("0-sound", format!("{GAME_HEADER}x\n"));
    home.store_game("1-damaged", "junk");
    home.store_game("2-later", "tetris game 99\n");
    File::create(home.store_game("3-large", "")).unwrap().set_len(65 << 20).unwrap();
    let directory = home.store_game("4-directory", "");
    fs::remove_file(&directory).unwrap();
    fs::create_dir(&directory).unwrap();
    let fifo = home.store_game("5-fifo", "");
    fs::remove_file(&fifo).unwrap();
    create_fifo(&fifo);

    let expected_causes = [
        "not a regular file",
        "not a regular file",
        "limit of 64 MiB",
        "upgrade tetris",
        "not a saved game",
    ];
    for (args, expected_text) in [
        ("review", " of 1 piece"),
        ("play --resume --piece 2", "Playing on with score 10"),
        ("play --resume", "Playing on with score 10"),
    ] {
        let output = home.run(args, "");
        assert!(output.stdout.contains(expected_text), "{args}");
        assert_eq!(output.stderr.lines().count(), expected_causes.len());
        for (warning, cause) in output.stderr.lines().zip(expected_causes) {
            assert!(warning.starts_with("warning: ") && warning.contains(cause), "{warning}");
        }
    }
    assert!(home.run("scores", "").expect_success().contains("5 unreadable files"));
}

fn create_fifo(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

#[test]
fn fifo_in_data_directory_does_not_block() {
    let home = TestDirectory::new();
    home.store_game("game", GAME_HEADER);
    for name in ["settings", "solved", "history", "index"] {
        create_fifo(&home.path(&format!("{}/../{name}", TestDirectory::GAMES_DIRECTORY)));
    }
    let mut pty = Pty::spawn_tetris(&home, "puzzle 2");
    pty.wait_for_prompt("")
        .enter_line(":ghost")
        .enter_line(":games")
        .enter_line("10d")
        .wait_for_text("puzzle was not recorded");
    pty.send_keys(CTRL_D).assert_clean_exit();
}

#[test]
fn arcade_resume_fails_without_unfinished_modern_game() {
    let home = TestDirectory::new();
    home.store_game("0", format!("{GAME_HEADER}x\n"));
    Pty::spawn_tetris(&home, "arcade --resume")
        .assert_exit_code(1)
        .wait_for_text("no unfinished modern game");
}

#[test]
fn journal_deleted_during_play_is_recreated() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    let delete_data_directory =
        || fs::remove_dir_all(home.path(TestDirectory::GAMES_DIRECTORY).parent().unwrap()).unwrap();
    pty.enter_line("d");
    delete_data_directory();
    pty.enter_line("s");
    assert_eq!(extract_moves(&home.read_stored_games()[0]), "d\ns\n");
    delete_data_directory();
    pty.enter_line(":new 1");
    assert_eq!(extract_moves(&home.read_stored_games()[0]), "d\ns\n");
    pty.enter_line("s");
    delete_data_directory();
    pty.send_keys(CTRL_D).assert_clean_exit();
    assert!(home.run("play --resume", "").expect_success().contains("Playing on"));
}

#[test]
fn exit_prints_resume_command_only_if_game_is_stored() {
    let home = TestDirectory::new();
    assert!(
        !Pty::spawn_repl(&home, "--seed 1")
            .send_keys(CTRL_D)
            .assert_clean_exit()
            .has_written("--resume")
    );
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    assert!(
        pty.enter_line("d")
            .send_keys(CTRL_D)
            .assert_clean_exit()
            .has_written("`tetris play --resume` plays on.")
    );
}

#[test]
fn assist_flag_is_stored_before_advice_is_displayed() {
    for command in [":hint\r", ":spots\r"] {
        let home = TestDirectory::new();
        home.write("saved", format!("{GAME_HEADER}d\n"));
        let mut pty = Pty::spawn_repl(&home, "--resume saved");
        pty.send_keys(command)
            .wait_for_text("ranks as assisted")
            .send_signal(Signal::KILL)
            .assert_killed();
        assert_eq!(extract_moves(&home.read_stored_games()[0]), "help advisor\nd\n");
    }
}

#[test]
fn save_preserves_permissions_and_rejects_read_only_file() {
    let home = TestDirectory::new();
    let path = home.write("game", GAME_HEADER).path("game");
    fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
    home.run("play --resume game", "d\n:save game").expect_success();
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    fs::set_permissions(&path, PermissionsExt::from_mode(0o400)).unwrap();
    let output = home.run("play --resume game", "s\n:save game");
    assert_eq!(output.expect_failure(), "error: game is read-only: choose another name\n");
    assert_eq!(extract_moves(&home.read("game")), "d\n");
}

#[test]
fn settings_write_follows_symlink_and_keeps_permissions() {
    let home = TestDirectory::new();
    let target = home.write("dotfiles/settings", "level 3\n").path("dotfiles/settings");
    fs::set_permissions(&target, PermissionsExt::from_mode(0o664)).unwrap();
    let link = home.store_game("game", GAME_HEADER).parent().unwrap().with_file_name("settings");
    std::os::unix::fs::symlink(&target, &link).unwrap();

    Pty::spawn_repl(&home, "").enter_line(":ghost").send_keys(CTRL_D).assert_clean_exit();
    assert!(link.is_symlink());
    assert!(home.read("dotfiles/settings").starts_with("ghost hidden\n"));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o664);
}

/// Runs `tetris play` under strace with `strace_options`, logging system calls to `trace`.
#[cfg(target_os = "linux")]
fn spawn_under_strace(home: &TestDirectory, strace_options: &str) -> Pty {
    let args = format!("-f -qq -y -o trace {strace_options} {BINARY_PATH} play --seed 1");
    let mut pty = Pty::spawn(home, "/usr/bin/strace", &args, &[]);
    pty.wait_for_prompt("");
    pty
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace"]
fn games_are_stored_without_hard_links_noreplace_or_sync() {
    let home = TestDirectory::new();
    let faults =
        "-e inject=renameat2,fsync,fdatasync:error=EINVAL -e inject=link,linkat:error=EPERM";
    let mut pty = spawn_under_strace(&home, faults);
    pty.enter_line("d").enter_line(":save copy").send_keys(CTRL_D).assert_clean_exit();
    assert!(!pty.has_written("warning"), "{}", pty.screen_text());
    assert_eq!(home.read_stored_games(), [home.read("copy")]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace"]
fn game_file_is_synced_while_idle_and_at_exit() {
    let home = TestDirectory::new();
    let count_syncs = || home.read("trace").matches(".tetris>)").count();
    let mut pty = spawn_under_strace(&home, "-e trace=fsync");
    pty.enter_line("d");
    super::support::wait_until(|| (count_syncs() == 1).then_some(()));
    pty.send_keys("d\r\x04").assert_clean_exit();
    assert_eq!(count_syncs(), 2);
}
