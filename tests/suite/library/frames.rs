//! Tests of board rendering and the public `view` API.

use tetris::batch::{Sequence, Stack};
use tetris::view::{self, Frame, Ghost};
use tetris::{Game, Rules, Setup};

use crate::snapshot::assert_snapshot;

fn create_game(board_text: &str, pieces: &str) -> Game {
    Setup::new(Rules::BaseCase, 1).board(board_text).unwrap().pieces(pieces).unwrap().start()
}

/// Returns a game whose active O piece fills a gap if it drops vertically.
fn create_game_with_o_above_gap() -> Game {
    let board_text = "#..................#
                   #..#################";
    create_game(board_text, "OS")
}

/// Plays each of `move_groups` and returns the top 7 rendered rows after each group.
fn render_top_rows(mut game: Game, move_groups: &[&str]) -> String {
    let mut output = String::new();
    for moves in move_groups {
        game.play(moves).unwrap();
        output += &format!("after `{moves}`\n");
        for line in view::board(game.position()).to_string().lines().take(7) {
            output += &format!("{line}\n");
        }
    }
    output
}

#[test]
fn each_piece_spawns_and_rotates_about_pivot() {
    for piece in ["I", "L", "J", "S", "O"] {
        let rotations = render_top_rows(create_game("", piece), &["", "s", "s", "s", "s"]);
        assert_snapshot(&format!("frames/rotations_of_{piece}"), rotations);
    }
}

#[test]
fn each_move_transforms_piece_and_drops_one_row() {
    assert_snapshot(
        "frames/each_move",
        render_top_rows(create_game("", "L"), &["", "a", "d", "w", "s"]),
    );
}

#[test]
fn lock_shows_next_piece_in_same_frame() {
    let mut game = create_game("", "OL");
    game.play("18s").unwrap();
    assert_snapshot("frames/lock", view::frame(game.position()));
    assert_snapshot("frames/lock_in_colour", view::frame(game.position()).annotated());
}

#[test]
fn only_filled_cells_have_background_color() {
    let mut game = Setup::new(Rules::Modern, 1).board("##..T....#").unwrap().start();
    game.play("3d x c 2f").unwrap();
    let aim = game.position().spots()[0].piece;
    let buffer = Frame::new(game.position()).ghost(Ghost::Shown).highlight_placement(aim).draw();
    let mut emulator = vt100::Parser::default();
    emulator.process(buffer.colored().to_string().replace('\n', "\r\n").as_bytes());
    for (y, line) in (0..).zip(buffer.to_string().lines()) {
        for (x, glyph) in (0..).zip(format!("{line:80}").chars()) {
            let cell = emulator.screen().cell(y, x).unwrap();
            assert_eq!(cell.contents().trim(), glyph.to_string().trim());
            let has_background = cell.bgcolor() != vt100::Color::Default;
            assert_eq!(has_background, "#[]<>".contains(glyph), "row {y}, column {x}");
        }
    }
}

#[test]
fn line_clear_shifts_upper_rows_down_unchanged() {
    let mut game = create_game_with_o_above_gap();
    game.play("18s").unwrap();
    assert_snapshot("frames/clear", view::frame(game.position()));
}

#[test]
fn marked_placement_shows_rows_to_clear() {
    let game = create_game_with_o_above_gap();
    let spot = game.position().spots().into_iter().find(|spot| spot.rows == 1).unwrap();
    let marked_board = view::marked(game.position(), spot.piece);
    assert_snapshot("frames/marked", &marked_board);

    let parsed_game =
        Setup::new(Rules::BaseCase, 1).board(&marked_board.to_string()).unwrap().start();
    assert_eq!(parsed_game.position().board(), game.position().board());
}

#[test]
fn version_1_frame_parses_as_board() {
    let version_1_frame =
        "| . : :[] . . . . . .|  Score 0\n|##::<> :## . . . . .|\n+-0-1-2-3-4-5-6-7-8-9+";
    let game = Setup::new(Rules::Modern, 1).board(version_1_frame).unwrap().start();
    assert_eq!(game.position().board().to_string(), "#...#.....\n");
}

#[test]
fn basecase_ghost_shades_exactly_the_clean_fits() {
    let mut game = tetris::challenge::setup(1).start();
    for route in tetris::challenge::solution(1) {
        let position = game.position();
        let is_supported = |piece: &tetris::Piece| {
            let cells = piece.cells();
            cells.iter().all(|&(x, y)| {
                y == 0 || position.board().is_filled(x, y - 1) || cells.contains(&(x, y - 1))
            })
        };
        let expected_fits: Vec<_> =
            position.spots().iter().map(|spot| spot.piece).filter(is_supported).collect();
        assert_eq!(position.find_clean_fits(), expected_fits);

        let board = Frame::new(position).ghost(Ghost::Shown).draw_board();
        for (x, y) in (0..20).flat_map(|x| (0..20).map(move |y| (x, y))) {
            let is_shaded = board.get(1 + 2 * x as usize, 19 - y as usize).0 == ':';
            assert_eq!(is_shaded, expected_fits.iter().any(|fit| fit.cells().contains(&(x, y))));
        }
        game.play(route).unwrap();
    }
}

#[test]
fn narrow_well_is_unfillable_past_depth_1_at_a_wall_or_depth_3_elsewhere() {
    for (column, max_fillable_depth) in [(0, 1), (9, 3), (19, 1)] {
        let row = format!("{}.{}\n", "#".repeat(column), "#".repeat(19 - column));
        for depth in 1..=6 {
            let game = Setup::new(Rules::BaseCase, 1).board(&row.repeat(depth)).unwrap().start();
            let expected = Vec::from_iter((depth > max_fillable_depth).then_some(column as i8));
            assert_eq!(game.position().find_unfillable_wells(), expected, "depth {depth}");
        }
    }
}

#[test]
fn modern_frame_shows_hold_and_previews() {
    let mut game = Game::new(Rules::Modern, 1);
    game.play("3a x c 3d x").unwrap();
    assert_snapshot("frames/modern_frame", game.position());
}

#[test]
fn steps_continue_after_lock_and_stop_at_action_error() {
    let game = Setup::new(Rules::Modern, 1).pieces("OIT").unwrap().start();
    let steps = view::steps(game.position(), &"x c c a".parse().unwrap());
    assert_snapshot("frames/steps", steps);
}

#[test]
fn grid_has_walls_and_ruler() {
    let stack: Stack = "T1,Z3,I4".parse().unwrap();
    assert_snapshot("frames/grid", &stack);
    assert_eq!(view::grid(&stack), stack.to_string());
    assert_ne!(view::grid(&stack), "|          |");
}

#[test]
fn trace_shows_every_step_and_height() {
    let sequence: Sequence = "Q0,Q2,Q4,Q6,T7,I0".parse().unwrap();
    assert_snapshot("frames/trace", view::trace(&sequence).unwrap());
}

#[test]
fn debug_output_is_compact() {
    let mut game = Game::new(Rules::Modern, 1);
    game.play("3a x c 3d x").unwrap();
    let stack: Stack = ["Q0"; 1000].join(",").parse().unwrap();
    assert_snapshot(
        "frames/debug",
        format!("{game:?}\n{stack:?}\n{:?}", view::grid(&"I0".parse().unwrap())),
    );
}
