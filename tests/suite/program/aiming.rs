//! Tests of aiming: the playfield previews the input line, and arrow keys insert routes into it.

use tetris::{Game, Rules};

use super::support::pty::{BACK_TAB, CTRL_C, DOWN, LEFT, Pty, RIGHT, UP};
use super::support::{BINARY_PATH, TestDirectory, extract_last_frame};
use crate::snapshot::assert_snapshot;

const BOARD: &str = "....##..........#..#
                     .########...###.####
                     ##########.#########";

/// Spawns the prompt with [`BOARD`] as the board and an I as the active piece.
fn spawn_repl_with_gap_board(home: &TestDirectory) -> Pty {
    Pty::spawn_repl(home.write("board", BOARD), "--seed 1 --board board --pieces IL")
}

/// Returns `screen` without the aim overlay, the panel and the input line.
fn strip_aim_overlay(screen: &str) -> String {
    let (above_prompt, _) = screen.rsplit_once("\n[").unwrap();
    let playfield = above_prompt.lines().map(|line| format!("{line:.42}\n")).collect::<String>();
    playfield.replace("<>", " .").replace("::", " .").replace("!!", " .").replace("==", "##")
}

#[test]
fn typed_moves_are_previewed_and_erasing_restores_frame() {
    let home = TestDirectory::new();
    let mut pty = spawn_repl_with_gap_board(&home);
    let before = pty.screen_text();
    assert_snapshot("aiming/typed", pty.type_keys("3dw").screen_text());
    assert_snapshot(
        "aiming/stopped_by_the_wall",
        pty.type_keys(CTRL_C).type_keys("s 9a").screen_text(),
    );
    assert_eq!(pty.type_keys(CTRL_C).screen_text(), before);
    assert_eq!(pty.type_keys("s").type_keys("\x7f").screen_text(), before);
}

#[test]
fn arrows_select_placement_and_enter_plays_it_without_assist_flag() {
    let home = TestDirectory::new();
    let mut pty = spawn_repl_with_gap_board(&home);
    let before = pty.screen_text();
    assert_snapshot("aiming/under_the_piece", pty.type_keys(RIGHT).screen_text());
    pty.type_keys(UP);
    while !pty.screen_text().contains("clears") {
        let line = pty.input_line();
        assert_ne!(pty.type_keys(RIGHT).input_line(), line, "no aimed placement clears a row");
        assert_eq!(strip_aim_overlay(&pty.screen_text()), strip_aim_overlay(&before));
    }
    assert_snapshot("aiming/clearing", pty.screen_text());
    pty.send_keys("\r").wait_for_prompt("clears 1 row");
    assert!(!home.read_stored_games()[0].contains("help"));
}

#[test]
fn tab_cycles_through_clean_fits_under_every_rule_set() {
    for (rules, moves) in [(Rules::BaseCase, "4s"), (Rules::Relaxed, "3f"), (Rules::Modern, "c 2f")]
    {
        let mut game = Game::new(rules, 3);
        game.play(moves).unwrap();
        let mut spots = game.position().spots();
        spots.retain(|spot| game.position().find_clean_fits().contains(&spot.piece));
        let home = TestDirectory::new();
        let mut pty = Pty::spawn_repl(&home, &format!("--seed 3 --rules {rules}"));
        pty.enter_line(moves);
        for spot in spots.iter().chain(&spots[..1]) {
            assert_eq!(pty.type_keys("\t").input_line(), spot.route.to_string());
            assert_eq!(pty.screen_text().matches("<>").count(), 4);
        }
        assert_eq!(pty.type_keys(BACK_TAB).input_line(), spots.last().unwrap().route.to_string());
    }
}

#[test]
fn escape_clears_aim_without_consuming_next_key() {
    let home = TestDirectory::new();
    let mut pty = spawn_repl_with_gap_board(&home);
    let before = pty.screen_text();
    assert_eq!(pty.type_keys(RIGHT).type_keys(DOWN).type_keys("\x1b").screen_text(), before);
    assert_eq!(pty.type_keys("add").input_line(), "add");
}

#[test]
fn undo_without_count_reverts_whole_aimed_route_or_one_typed_move() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    let initial_frame = pty.last_frame();
    let aimed_frame = pty.type_keys(RIGHT).enter_line("").last_frame();
    let hinted_frame = pty.enter_line(":hint").enter_line("").last_frame();
    let one_move_frame = pty.enter_line("s").last_frame();
    assert_eq!(
        pty.enter_line(":undo").enter_line("2s").enter_line(":undo").last_frame(),
        one_move_frame
    );
    for frame in [&hinted_frame, &aimed_frame, &initial_frame] {
        assert_eq!(&pty.enter_line(":undo").last_frame(), frame);
    }
    assert_eq!(pty.enter_line(":redo").last_frame(), aimed_frame);
}

#[test]
fn edited_or_recalled_line_keeps_default_key_bindings() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    pty.enter_line("2d").enter_line("2s");
    assert_eq!(pty.type_keys(UP).input_line(), "2s");
    assert_eq!(pty.type_keys(UP).input_line(), "2d");
    assert!(pty.screen_text().contains("<>"));
    let route = pty.type_keys(CTRL_C).type_keys(LEFT).input_line();
    pty.type_keys("a").send_keys(LEFT).send_keys("w").wait_for_text(&format!("> {route}wa "));
}

#[test]
fn hint_prefills_input_line_with_route() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    pty.send_keys(":hint\r").wait_for_text("ranks as assisted").wait_for_text("-> locks");
    let route = pty.input_line();
    assert!(pty.screen_text().contains(&format!("`{route}`")));
    assert_ne!(pty.type_keys("\t").input_line(), route);
    assert_eq!(pty.type_keys(BACK_TAB).input_line(), route);
    pty.type_keys(":")
        .send_keys("hint\r")
        .wait_for_screen(|screen| !screen.contains("assisted"))
        .wait_for_text("-> locks");
    pty.send_keys("\r").wait_for_prompt("+10.");
}

#[test]
fn aiming_redraws_frame_after_page_resize_or_screen_clear() {
    let home = TestDirectory::new();
    let mut pty = spawn_repl_with_gap_board(&home);
    let aimed_frame = pty.type_keys(RIGHT).last_frame();
    pty.type_keys(CTRL_C).enter_line(":look");
    let page = pty.screen_text();
    assert_eq!(
        pty.type_keys(":").type_keys(CTRL_C).screen_text(),
        page,
        "only aiming should redraw the frame"
    );
    assert_eq!(pty.type_keys(RIGHT).last_frame(), aimed_frame);

    pty.type_keys(CTRL_C).resize(100, 60);
    let resized_screen = pty.screen_text();
    let (above_prompt, _) = resized_screen.rsplit_once("\n[").unwrap();
    assert!(pty.type_keys(RIGHT).screen_text().contains(above_prompt.trim_start()));
    assert_eq!(pty.last_frame(), aimed_frame);
    assert_eq!(pty.type_keys("\x0c").last_frame(), aimed_frame);
    pty.resize(80, 50)
        .send_keys(CTRL_C)
        .wait_for_screen(|screen| !extract_last_frame(screen).contains("<>"));
}

#[test]
fn wrapped_input_line_repaints_only_frame() {
    let home = TestDirectory::new();
    let mut pty = spawn_repl_with_gap_board(&home);
    pty.resize(80, 40).enter_line(":board");
    let aimed_frame = pty.type_keys("3dw").last_frame();
    let padded_line = format!("{}3dw", " ".repeat(200));
    assert_eq!(pty.type_keys(CTRL_C).type_keys(&padded_line).last_frame(), aimed_frame);
    let edited_frame = pty.send_keys("\x01d").wait_for_text("> d\n").last_frame();
    assert_eq!(pty.type_keys(CTRL_C).type_keys("4dw").last_frame(), edited_frame);
}

#[test]
fn placement_selection_repaints_only_visible_rows_in_small_terminal() {
    let home = TestDirectory::new();
    let mut pty = spawn_repl_with_gap_board(&home);
    pty.resize(50, 10).type_keys("s").type_keys(CTRL_C).type_keys(RIGHT).type_keys(RIGHT);
    assert_snapshot("aiming/small_window", pty.screen_text());
}

#[test]
fn describe_mode_and_dumb_terminal_print_placements_as_text() {
    let home = TestDirectory::new();
    let spots = Game::new(Rules::BaseCase, 42).position().spots();
    let mut describe_pty = Pty::spawn_repl(&home, "--seed 42 --describe");
    assert_eq!(describe_pty.type_keys("\t").input_line(), spots[0].route.to_string());
    describe_pty.wait_for_text("-> L upright, foot at the bottom right, columns 0-1");
    describe_pty
        .type_keys(RIGHT)
        .wait_for_screen(|screen| screen.replace('\n', "").contains("; L lands on every other"));

    let mut dumb_pty = Pty::spawn(&home, BINARY_PATH, "--seed 42", &[("TERM", "dumb")]);
    dumb_pty.wait_for_prompt("Tab").resize(80, 100).send_keys("\t\n");
    for spot in &spots {
        dumb_pty.wait_for_text(&format!("`{}` L ", spot.route));
    }
    dumb_pty.send_keys(":hint\n\n").wait_for_prompt("L locks");
}

#[test]
fn undo_of_selected_placement_is_reported_in_pieces() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    pty.type_keys("\t").enter_line("").enter_line(":undo").wait_for_prompt("Undid 1 piece of");
    pty.enter_line(":redo").wait_for_prompt("Redid 1 piece of");
}

#[test]
fn escape_cancels_history_search() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    pty.enter_line("2s").send_keys("\x122").wait_for_text("`2': 2s");
    pty.send_keys("\x1b")
        .wait_for_prompt("")
        .send_keys("\r")
        .wait_for_prompt("There is no down key. Aim");
}

#[test]
fn hint_that_does_not_fit_moves_to_the_next_row() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--seed 1");
    pty.type_keys("Q0,I2,I6,I7").wait_for_text("so its column is 0 to 6");
    pty.type_keys(CTRL_C)
        .enter_line(":batch")
        .type_keys(&"Q0,".repeat(24))
        .wait_for_text("-> height 48");
}

#[test]
fn first_modern_hint_fits_24_rows() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, "--rules modern --seed 1");
    let top_rows = |pty: &Pty| {
        pty.screen_text().lines().take(2).map(|row| format!("{row:.22}")).collect::<Vec<_>>()
    };
    let initial_top_rows = top_rows(&pty);
    pty.send_keys(":hint\r").wait_for_text("ranks as assisted").wait_for_text("-> locks");
    assert_eq!(top_rows(&pty), initial_top_rows);
}

#[test]
fn unfillable_well_is_explained_once() {
    let home = TestDirectory::new();
    home.write("board", ".###################\n".repeat(2));
    let mut pty = Pty::spawn_repl(&home, "--seed 1 --board board --pieces O12,O12");
    pty.type_keys(BACK_TAB).enter_line("").wait_for_prompt("narrow well at column 0");
    pty.type_keys(BACK_TAB).enter_line("").wait_for_prompt("O locks");
}

#[test]
fn only_a_terminal_shows_basecase_clean_fits() {
    let home = TestDirectory::new();
    assert!(Pty::spawn_repl(&home, "--seed 1").last_frame().contains("::"));
    assert!(!home.run("play --seed 1", "20s").expect_success().contains("::"));
    Pty::spawn_repl(&home, "--seed 42 --describe").wait_for_text(" clean fits: L ");
    assert!(!home.run("play --seed 42 --describe", "").expect_success().contains("clean"));
}

#[test]
fn lock_message_includes_drop_points_and_only_scored_games_have_points() {
    let home = TestDirectory::new();
    assert!(home.run("play --rules modern --seed 1", "x").expect_success().contains(": +38."));
    assert!(!home.run("challenge 1", "20s").expect_success().contains(": +"));
}
