//! Tests placement selection and redrawing on a terminal emulator, without a TTY or rustyline.

use std::assert_matches;
use std::collections::BTreeSet;
use std::sync::Arc;

use tetris::frontend::ColorMode;
use tetris::view::Ghost;
use tetris::{Position, Rules, Setup, puzzle};

use super::line_state::{EditorKey, KeyResponse, LineState};
use super::screen::Screen;
use crate::render::OutputMode;
use crate::repl::editor_context::{BoardContext, EditorContext};
use crate::repl::renderer::AimMode;
use crate::store::{PersistenceMode, Store};

const PROMPT: &str = "> ";

/// An input line below a frame, redrawn after each key in the same way as in `LineEditor`.
struct Fixture {
    line_state: LineState,
    line: String,
    emulator: vt100::Parser,
}

impl Fixture {
    fn new(position: &Position) -> Self {
        let board = BoardContext {
            position: position.clone(),
            ghost: Ghost::Hidden,
            aim_mode: AimMode::Arrows,
            highlight: None,
            panel_note: None,
            has_explained_parity: Arc::default(),
        };
        let mut screen = Screen::new(ColorMode::On, OutputMode::Visual, true);
        let frame = screen.render_frame(board.build_frame(80).draw(), "A message.");
        let editor_context = EditorContext {
            board: Some(board),
            last_sequence: Arc::default(),
            is_sequence_focused: false,

            store: Store::new(None, PersistenceMode::Disabled),
        };
        let line_state = LineState::new(editor_context, screen, PROMPT, "");
        let mut fixture =
            Self { line_state, line: String::new(), emulator: vt100::Parser::default() };
        fixture.write(&frame);
        fixture.redraw();
        fixture
    }

    fn write(&mut self, text: &str) {
        self.emulator.process(text.replace('\n', "\r\n").as_bytes());
    }

    fn redraw(&mut self) {
        let inline_hint = self.line_state.update(&self.line, self.line.len());
        let repaint_escapes = self.line_state.render_frame_update(PROMPT);
        self.write(&format!("\r\x1b[K{repaint_escapes}{PROMPT}{}{inline_hint}", self.line));
    }

    fn press_key(&mut self, key: EditorKey) -> &mut Self {
        match (self.line_state.handle_key(key, &self.line, self.line.len()), key) {
            (KeyResponse::Replace(text), _) => self.line = text,
            (KeyResponse::Clear, _) => self.line.clear(),
            (KeyResponse::PassThrough, EditorKey::Char(c)) => self.line.push(c),
            (KeyResponse::PassThrough | KeyResponse::Move(_) | KeyResponse::Ignore, _) => {}
        }
        self.redraw();
        self
    }

    fn read_screen(&self) -> String {
        let rows = self.emulator.screen().rows(0, 80);
        rows.map(|row| format!("{}\n", row.trim_end())).collect()
    }

    /// Returns the sorted `(column, row)` coordinates of the highlighted placement's cells.
    fn find_aimed_cells(&self) -> Vec<(i8, i8)> {
        let mut cells = Vec::new();
        for (y, row) in (0..20).rev().zip(self.read_screen().lines()) {
            cells.extend(row.match_indices("<>").map(|(offset, _)| (offset as i8 / 2, y)));
        }
        cells.sort_unstable();
        cells
    }
}

fn create_uneven_position(pieces: &str) -> Position {
    let board = "....##..........#..#
                 .########...###.####
                 ##########.#########";
    let setup = Setup::new(Rules::BaseCase, 1).board(board).unwrap().pieces(pieces).unwrap();
    setup.start().position().clone()
}

#[test]
fn tab_selects_each_clean_fit_from_left_to_right() {
    let position = create_uneven_position("L9");
    let mut fixture = Fixture::new(&position);
    let initial_screen = fixture.read_screen();
    let clean_fits = position.find_clean_fits();
    for spot in position.spots().iter().filter(|spot| clean_fits.contains(&spot.piece)) {
        let mut cells = spot.piece.cells();
        cells.sort_unstable();
        assert_eq!(fixture.press_key(EditorKey::Tab).find_aimed_cells(), cells);
        assert_eq!(fixture.line, spot.route.to_string());
    }
    assert_eq!(fixture.press_key(EditorKey::Interrupt).read_screen(), initial_screen);
}

#[test]
fn typed_move_cancels_aim_and_restores_cursor_keys() {
    let mut fixture = Fixture::new(&create_uneven_position("L9"));
    let edited_line =
        fixture.press_key(EditorKey::Left).press_key(EditorKey::Char('a')).line.clone();
    let response = fixture.line_state.handle_key(EditorKey::Left, &edited_line, edited_line.len());
    assert_matches!(response, KeyResponse::PassThrough | KeyResponse::Move(_));
}

fn find_aimed_placement(fixture: &Fixture, position: &Position) -> tetris::Piece {
    position.spots().iter().find(|spot| spot.route.to_string() == fixture.line).unwrap().piece
}

#[test]
fn shift_preserves_rotation_and_rotate_cycles_through_all_rotations() {
    for puzzle_number in 1..=30 {
        let position = puzzle::setup(puzzle_number).start().position().clone();
        let expected_rotations: BTreeSet<_> =
            position.spots().iter().map(|spot| spot.piece.rotation()).collect();
        let mut fixture = Fixture::new(&position);
        let initial_rotation =
            find_aimed_placement(fixture.press_key(EditorKey::Left), &position).rotation();
        for key in [
            EditorKey::Right,
            EditorKey::Right,
            EditorKey::Right,
            EditorKey::Right,
            EditorKey::Right,
            EditorKey::Left,
        ] {
            let start_placement = find_aimed_placement(fixture.press_key(key), &position);
            assert_eq!(start_placement.rotation(), initial_rotation, "puzzle {puzzle_number}");
            let rotation_cycle: Vec<_> = expected_rotations
                .iter()
                .map(|_| find_aimed_placement(fixture.press_key(EditorKey::Down), &position))
                .collect();
            assert_eq!(
                rotation_cycle
                    .iter()
                    .map(|placement| placement.rotation())
                    .collect::<BTreeSet<_>>(),
                expected_rotations
            );
            assert_eq!(rotation_cycle.last(), Some(&start_placement), "puzzle {puzzle_number}");
            assert_eq!(
                find_aimed_placement(
                    fixture.press_key(EditorKey::Down).press_key(EditorKey::Up),
                    &position
                ),
                start_placement
            );
        }
    }
}

#[test]
fn tab_selects_every_placement_if_none_is_clean() {
    let game = Setup::new(Rules::BaseCase, 1)
        .board(&"#.".repeat(10))
        .unwrap()
        .pieces("O9")
        .unwrap()
        .start();
    assert_eq!(game.position().find_clean_fits(), []);
    let mut fixture = Fixture::new(game.position());
    for spot in game.position().spots() {
        assert_eq!(fixture.press_key(EditorKey::Tab).line, spot.route.to_string());
        assert_eq!(fixture.read_screen().matches("!!").count(), 1);
    }
}

#[test]
fn shifts_reach_every_placement_and_select_lowest_in_column_first() {
    for puzzle_number in 1..=30 {
        let position = puzzle::setup(puzzle_number).start().position().clone();
        let spots = position.spots();
        for (outward_key, return_key) in
            [(EditorKey::Left, EditorKey::Right), (EditorKey::Right, EditorKey::Left)]
        {
            let mut fixture = Fixture::new(&position);
            let mut visited = Vec::new();
            for key in [[outward_key; 25], [return_key; 25]]
                .as_flattened()
                .repeat(4)
                .chunks(50)
                .flat_map(|keys| [keys, &[EditorKey::Down]].concat())
            {
                let placement = find_aimed_placement(fixture.press_key(key), &position);
                let enters_column = visited
                    .last()
                    .is_some_and(|last: &tetris::Piece| last.left() != placement.left());
                let has_lower = spots.iter().any(|spot| {
                    spot.piece.rotation() == placement.rotation()
                        && spot.piece.left() == placement.left()
                        && spot.piece.bottom() < placement.bottom()
                });
                assert!(
                    key == EditorKey::Down || !enters_column || !has_lower,
                    "puzzle {puzzle_number}"
                );
                visited.push(placement);
            }
            assert!(
                spots.iter().all(|spot| visited.contains(&spot.piece)),
                "puzzle {puzzle_number}"
            );
        }
    }
}

#[test]
fn hold_key_replaces_aimed_route() {
    let mut fixture = Fixture::new(tetris::Game::new(Rules::Modern, 1).position());
    assert_eq!(fixture.press_key(EditorKey::Left).press_key(EditorKey::Char('c')).line, "c");
}

#[test]
fn panel_explains_one_skipped_clean_drop_and_parity_only_once() {
    let mut fixture = Fixture::new(&create_uneven_position("I1"));
    fixture.press_key(EditorKey::Down);
    let screens: String =
        (0..4).map(|_| fixture.press_key(EditorKey::Right).read_screen()).collect();
    assert!(screens.contains("+  9: it would slide on\n"), "{screens}");

    let empty_game = Setup::new(Rules::BaseCase, 1).pieces("L9").unwrap().start();
    let mut fixture = Fixture::new(empty_game.position());
    let screens: String =
        (0..4).map(|_| fixture.press_key(EditorKey::Left).read_screen()).collect();
    assert_eq!(screens.matches("L lands on every other column here").count(), 1, "{screens}");
}

#[test]
fn notes_omit_columns_of_aimed_placement_under_overhang() {
    let board = "....##...##.........
                 ....#.....#.###.....
                 #####.#####.#.......";
    let game = Setup::new(Rules::BaseCase, 1).board(board).unwrap().pieces("S6").unwrap().start();
    let mut fixture = Fixture::new(game.position());
    let screen = fixture.press_key(EditorKey::Down).read_screen();
    assert_eq!(fixture.find_aimed_cells(), [(5, 1), (6, 1), (6, 2), (7, 2)]);
    assert!(!screen.contains("5-7:"), "{screen}");
}
