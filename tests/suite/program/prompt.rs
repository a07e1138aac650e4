//! Tests of the prompt with scripts on stdin.

use super::support::{
    PipedProcess, TestDirectory, collapse_frames, extract_last_frame, run_tetris, run_with_stdin,
};
use crate::snapshot::assert_snapshot;

fn run_play_script(args: &str, script: &str) -> String {
    run_tetris(&format!("play --seed 1 {args}"), script).expect_success()
}

#[test]
fn valid_move_renders_one_frame_and_invalid_move_renders_none() {
    assert_snapshot("prompt/first_moves", run_play_script("--pieces L", "a\n\n  W \n"));
}

#[test]
fn each_input_error_reports_its_cause() {
    let typos = "\nf\nc\nsave\ns2\na3\ni0,i7\n3 a\n2(ad\n99999999999a\nhello\n\x1b[2J\nI7\nQ0,X1\n";
    let commands = ":hlep\n:xyzzy\n:undo\n:redo\n:undo -1\n:go 99\n:go\n:board 1\n:new chess\n:arcade\n:auto 9999999\n";
    let script =
        format!("{typos}{commands}:new 1\n20a\na\n:new 2\n20d\nd\n:new modern 1\nc\nc\n19f\nf\n");
    let transcript = collapse_frames(&run_play_script("", &script)).replace("(frame)\n", "");
    transcript.lines().for_each(|line| assert!(line.len() < 80, "line is over 79 bytes: {line}"));
    assert_snapshot("prompt/invalid_input", transcript);
}

#[test]
fn moves_after_lock_are_discarded() {
    let exact_transcript = run_play_script("--pieces O", "18s");
    let excess_transcript = run_play_script("--pieces O", "18s 2(ad)");
    assert_eq!(extract_last_frame(&exact_transcript), extract_last_frame(&excess_transcript));
    assert_eq!(collapse_frames(&excess_transcript).matches("(frame)").count(), 1 + 18);
    assert!(excess_transcript.contains(": +10. 4 moves dropped.\n"));
}

/// Runs `script` on a board with deep wells and returns the transcript. An I piece that rotates on
/// every move ends horizontal above the first well, where its only legal move rotates it into the
/// well.
fn run_script_with_deep_wells(script: &str) -> String {
    let wells = "###.###.###.###.###.\n".repeat(4);
    TestDirectory::new()
        .write("board", wells)
        .run("play --seed 1 --board board --pieces IO", script)
        .expect_success()
}

#[test]
fn each_rule_tip_is_shown_once() {
    let transcript = run_script_with_deep_wells("s\n13s\nw\n:undo piece\ns\n13s\nw");
    assert_snapshot("prompt/rule_tips", collapse_frames(&transcript).replace("(frame)\n", ""));
}

#[test]
fn piece_without_legal_move_locks_in_mid_air() {
    assert_snapshot(
        "prompt/mid_air",
        run_script_with_deep_wells("14s\nw").split_once("> w\n").unwrap().1,
    );
}

#[test]
fn game_over_prints_board_score_and_seed() {
    let transcript = run_play_script("", &"20s\n20a\n20d\n20w\n".repeat(200));
    let events = transcript
        .lines()
        .filter(|line| line.contains("lock") && !line.starts_with('|') || line.starts_with("Game"));
    assert_snapshot(
        "prompt/whole_game",
        format!("{}\n{}", events.collect::<Vec<_>>().join("\n"), extract_last_frame(&transcript)),
    );
    assert!(transcript.ends_with(", seed 1.\n"));
}

#[test]
fn relaxed_rules_soft_drop_on_empty_line_and_hard_drop_on_x() {
    let transcript = run_play_script("--rules relaxed --pieces OI", "x\n\nf\n");
    assert_snapshot(
        "prompt/relaxed",
        format!("{}{}", collapse_frames(&transcript), extract_last_frame(&transcript)),
    );
}

#[test]
fn undo_and_redo_restore_recorded_positions() {
    let render_final_frame = |script| extract_last_frame(&run_play_script("--pieces O", script));
    assert_eq!(render_final_frame("a\nd\nw\n:undo 2"), render_final_frame("a"));
    assert_eq!(render_final_frame("18s\naaa\n:undo piece"), render_final_frame("18s"));
    assert_eq!(render_final_frame("18s\n:undo piece"), render_final_frame(""));
    assert_eq!(render_final_frame(":auto 4\n:undo 3 pieces"), render_final_frame(":auto"));
    assert_eq!(
        render_final_frame(":auto 4\n:undo 9 Pieces\n:redo 2 pieces"),
        render_final_frame(":auto 2")
    );
    assert_eq!(render_final_frame("ddd\n:undo 2 moves"), render_final_frame("d"));
    assert_eq!(render_final_frame("18s\na\n:undo 99\n:redo 99"), render_final_frame("18s\na"));
    assert!(run_play_script("", "a\n:undo\nd\n:redo").contains("There is no move to redo."));
}

#[test]
fn rendered_frame_parses_as_board() {
    let source_transcript = run_play_script("", "20s\n20s\n20s\n20s\n20s\n20s\n:hint");
    let screen: Vec<_> = source_transcript.lines().rev().take(24).collect();
    let home = TestDirectory::new();
    home.write("board", screen.into_iter().rev().collect::<Vec<_>>().join("\r\n"));
    let extract_stack = |transcript: &str| {
        extract_last_frame(transcript)
            .lines()
            .map(|row| row[..42].replace(|c| c != '#', " "))
            .collect::<String>()
    };
    assert!(extract_stack(&source_transcript).contains('#'));
    assert_eq!(
        extract_stack(&home.run("play --board board", "").expect_success()),
        extract_stack(&source_transcript)
    );
}

#[test]
fn help_and_rules_pages_fit_80x24() {
    for (name, rules, command) in [
        ("help", "basecase", "?"),
        ("rules", "basecase", ":rules"),
        ("rules_relaxed", "relaxed", ":rules"),
        ("rules_modern", "modern", ":rules"),
    ] {
        let transcript = run_play_script(&format!("--rules {rules}"), command);
        let page = transcript.split_once(&format!("> {command}\n")).unwrap().1;
        assert!(page.lines().count() <= 23 && page.lines().all(|line| line.len() < 80));
        assert_snapshot(&format!("prompt/{name}"), page);
    }
}

#[test]
fn advisor_lists_and_plays_spots_and_hints() {
    let home = TestDirectory::new();
    home.write("board", "##......####.......#\n#####..#############");
    let run_script =
        |script| home.run("play --seed 1 --board board --pieces O", script).expect_success();
    assert_snapshot(
        "prompt/spots_and_hint",
        run_script(":spots\n:hint").split_once("> :spots\n").unwrap().1,
    );
    assert_eq!(
        extract_last_frame(&run_script(":go 1\n:go 1")),
        extract_last_frame(&run_script(":auto 2"))
    );
    assert_ne!(extract_last_frame(&run_script(":go 1")), extract_last_frame(&run_script(":go 2")));
}

#[test]
fn transcript_omits_terminal_only_keys() {
    let transcript = run_play_script("", "\n:help\n:puzzle 3\n:new modern").to_lowercase();
    for key in ["arrow", "tab", "left right", "down  "] {
        assert!(!transcript.contains(key), "{key}");
    }
}

#[test]
fn modern_hint_explains_placement_purpose() {
    let request_hint = |board: &str, pieces| {
        let args = format!("play --rules modern --seed 1 --board board --pieces {pieces}");
        TestDirectory::new().write("board", board).run(&args, ":hint").expect_success()
    };
    let t_slot_board = "####......\n###...####\n####.#####";
    assert!(request_hint(t_slot_board, "OLTJSZ").contains("` sets up a T-spin double."));
    let well_board = "#########.\n".repeat(14);
    assert!(request_hint(&well_board, "SIOZSO").contains("` swaps in the I, which "));
    assert!(request_hint(t_slot_board, "TOLJSZ").contains(" a T-spin double."));
    let well_board = "#########.\n".repeat(4);
    assert!(request_hint(&well_board, "OOOIOO").contains("` keeps column 9 open for four rows."));
}

#[test]
fn play_options_work_without_subcommand() {
    assert_eq!(
        run_tetris("--seed 1 --rules relaxed", "x").expect_success(),
        run_play_script("--rules relaxed", "x")
    );
}

#[test]
fn describe_mode_prints_only_text_descriptions() {
    assert_snapshot(
        "prompt/describe",
        run_play_script(
            "--describe --pieces OL",
            ":look\n18s\ns\n:look\nI0,I4,Q8\n:trace Q0,Q0\n:new modern 1\nc",
        ),
    );
}

#[test]
fn color_mode_follows_option_and_environment() {
    let is_colored = |args, env: &[(&str, &str)]| {
        run_with_stdin(TestDirectory::new().build_command(args).envs(env.iter().copied()), b"")
            .expect_success()
            .contains('\x1b')
    };
    assert!(!is_colored("play", &[]));
    assert!(is_colored("play --color always", &[("NO_COLOR", "1")]));
    assert!(is_colored("--color always play", &[]));
    assert!(is_colored("play", &[("CLICOLOR_FORCE", "1")]));
    assert!(!is_colored("play --color never", &[("CLICOLOR_FORCE", "1")]));
}

#[test]
fn script_encoding_and_line_endings_do_not_affect_output() {
    let expected = run_play_script("", "a\n2d\n#L4\nw\n");
    let utf16: Vec<u8> =
        "\u{feff}a\r\n2d\r\n#L4\r\nw\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for script in [&b"a\r2d\r#L4\rw"[..], b"\xef\xbb\xbfa\r\n2d\r\n#L4\r\nw", &utf16] {
        assert_eq!(run_tetris("play --seed 1", script).expect_success(), expected);
    }
    assert!(run_tetris("play", b"\xff\xfd\n").expect_success().contains("is not a move"));
}

#[test]
fn output_is_flushed_after_each_script_line() {
    let home = TestDirectory::new();
    let mut process = PipedProcess::spawn(&home, "play --seed 1");
    process.read_until("]> ");
    assert!(process.send("s\n").read_until("]> ").contains("no down key"));
    assert_eq!(process.send(":quit\n").wait_for_exit_code(), Some(0));
}

#[test]
fn ghost_command_toggles_ghost() {
    let count_ghost_cells = |script| {
        extract_last_frame(&run_play_script("--rules relaxed", script)).matches("::").count()
    };
    assert_eq!(
        [count_ghost_cells(""), count_ghost_cells(":ghost"), count_ghost_cells(":ghost\n:ghost")],
        [4, 0, 4]
    );
}

#[test]
fn help_and_usage_errors_follow_color_option() {
    let is_colored = |args| {
        let output = run_with_stdin(
            TestDirectory::new().build_command(args).env("CLICOLOR_FORCE", "1"),
            b"",
        );
        (output.stdout + &output.stderr).contains('\x1b')
    };
    assert!(is_colored("--help") && is_colored("--jobs 0"));
    for args in [
        "--color never --help",
        "play --help --color=never",
        "--jobs 0 --color never",
        "--color never --show play",
    ] {
        assert!(!is_colored(args), "{args}");
    }
}
