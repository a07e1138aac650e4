//! Tests of `Setup` and its serialization as a saved game.

use tetris::record::Record;
use tetris::{Board, Ending, Game, Kind, Mode, Rules, Setup, puzzle, view};

fn get_format_version(game: &Game) -> char {
    game.to_string().lines().next().unwrap().chars().last().unwrap()
}

#[test]
fn preset_column_overrides_seeded_spawn_column() {
    for seed in 0..20 {
        let mut game = Setup::new(Rules::Relaxed, seed).pieces("O3,l15 I16").unwrap().start();
        for (kind, left) in [(Kind::O, 3), (Kind::L, 15), (Kind::I, 16)] {
            let piece = game.position().piece().unwrap();
            assert_eq!((piece.kind(), piece.left()), (kind, left));
            game.play("x").unwrap();
        }
    }
}

#[test]
fn invalid_preset_column_returns_specific_error() {
    let get_error_message =
        |rules, text| Setup::new(rules, 1).pieces(text).unwrap_err().to_string();
    assert_eq!(
        get_error_message(Rules::BaseCase, "O3,I17"),
        "`I17` does not fit: its leftmost column is 0 to 16"
    );
    assert_eq!(
        get_error_message(Rules::BaseCase, "O 3"),
        "`3` is not a piece under the BaseCase rules: use I L J S O"
    );
    assert_eq!(
        get_error_message(Rules::Modern, "T3"),
        "`T3` has a column, but a modern piece always spawns in the middle"
    );
}

#[test]
fn board_parses_third_party_field_format() {
    let board_text = "4
                 T_________
                 TTxx____XX";
    let game = Setup::new(Rules::Modern, 1).board(board_text).unwrap().start();
    let position = game.position();
    assert_eq!(position.board().to_string(), "#.........\n####....##\n");
    assert_eq!(board_text.parse::<Board>().as_ref(), Ok(position.board()));
    let kinds = [(0, 1), (2, 0), (4, 0), (-1, 0), (99, 99)].map(|(x, y)| position.kind_at(x, y));
    assert_eq!(kinds, [Some(Kind::T), None, None, None, None]);
}

#[test]
fn cell_keeps_kind_after_line_clear() {
    let mut game =
        Setup::new(Rules::Modern, 1).board("####..####").unwrap().pieces("O").unwrap().start();
    game.play("x").unwrap();
    assert_eq!([0, 1].map(|row| game.position().kind_at(4, row)), [Some(Kind::O), None]);
}

#[test]
fn setup_round_trips_in_earliest_compatible_format_version() {
    let create_modern_setup = || Setup::new(Rules::Modern, 1);
    for (setup, expected) in [
        (create_modern_setup().board("XX__XXXXXX").unwrap().pieces("IO").unwrap(), '1'),
        (Setup::arcade(1, Mode::Sprint, 3), '1'),
        (
            Setup::arcade(1, Mode::Ultra, 3)
                .with_level_progression(tetris::frontend::LevelProgression::Fixed),
            '2',
        ),
        (create_modern_setup().board("LL__XXXXXX").unwrap(), '3'),
        (Setup::new(Rules::BaseCase, 1).pieces("IO3L").unwrap(), '3'),
        (puzzle::setup(20), '3'),
    ] {
        let game = setup.start();
        assert_eq!(get_format_version(&game), expected, "{game}");
        assert_eq!(game.to_string().parse::<Game>().unwrap().position(), game.position());
    }
}

#[test]
fn timed_out_game_round_trips_with_ending() {
    let text = format!("{}x\n@120000 pause\n", Setup::arcade(1, Mode::Ultra, 1).start());
    let game = text.parse::<Record>().unwrap().game().clone();
    assert_eq!(game.to_string().parse::<Game>().unwrap().position().ending(), Some(Ending::TimeUp));
}

#[test]
fn names_and_empty_board_round_trip() {
    for rules in Rules::ALL {
        assert_eq!(rules.to_string().parse(), Ok(rules));
        let board = *Game::new(rules, 1).position().board();
        assert_eq!(board.to_string().parse(), Ok(board));
    }
    assert_eq!(Mode::ALL.map(|mode| mode.to_string().parse()), Mode::ALL.map(Ok));
    assert_eq!(Kind::ALL.map(|kind| kind.to_string().parse()), Kind::ALL.map(Ok));
}

#[test]
fn final_frame_shows_ending() {
    let mut game = Game::new(Rules::Relaxed, 1);
    let has_game_over_text =
        |game: &Game| view::frame(game.position()).to_string().contains("|  Game over\n");
    assert!(!has_game_over_text(&game));
    while game.play("x").is_ok() {}
    assert!(has_game_over_text(&game));
}

#[test]
fn active_piece_in_a_diagram_starts_where_it_is_drawn() {
    for (rules, moves) in [
        (Rules::BaseCase, "20s 3w"),
        (Rules::Relaxed, "x 2s"),
        (Rules::Modern, "x"),
        (Rules::Modern, "x 5f s"),
    ] {
        let mut original = tetris::Game::new(rules, 3);
        for action in moves.parse::<tetris::Moves>().unwrap().iter() {
            let _ = original.apply(action);
        }
        let board = tetris::view::board(&original);
        for diagram in [
            board.to_string(),
            board.cropped().to_string(),
            tetris::view::frame(&original).to_string(),
        ] {
            let game = Setup::new(rules, 9).board(&diagram).unwrap().start();
            assert_eq!(tetris::view::board(&game), board.to_string(), "{diagram}");
            let text = game.to_string();
            assert!(text.starts_with("tetris game 4\n"));
            assert_eq!(text.parse::<tetris::Game>().unwrap().position(), game.position());
        }
    }
}

#[test]
fn preset_pieces_override_the_diagram_and_stray_active_cells_are_rejected() {
    let setup = Setup::new(Rules::Modern, 1);
    let diagram = "|[][][][] . . . . . .|";
    let overridden = setup.clone().board(diagram).unwrap().pieces("O").unwrap();
    assert_eq!(overridden, setup.clone().pieces("O").unwrap());
    assert_eq!(overridden, setup.clone().pieces("O").unwrap().board(diagram).unwrap());
    let error = setup.board("|[][] .[][] . . . . .|").unwrap_err();
    assert_eq!(error.to_string(), "line 1: the `[]` cells do not form one piece of these rules");
}

#[test]
fn walled_diagrams_with_one_character_per_cell_are_accepted() {
    let parse_board = |rules, text: &str| Setup::new(rules, 1).board(text).unwrap();
    let narrow = parse_board(Rules::Modern, "####.#####");
    for text in ["|####.#####|", "|#### #####|\n+----------+", "|XXXX_XXXXX|"] {
        assert_eq!(parse_board(Rules::Modern, text), narrow);
        assert_eq!(text.parse::<tetris::Board>().unwrap().to_string(), "####.#####\n");
    }
    let wide = parse_board(Rules::BaseCase, "..#.................\n####..##############");
    for text in [
        "|..#.................|\n|####..##############|",
        "*  *                 *\n*****  ***************\n**********************",
    ] {
        assert_eq!(parse_board(Rules::BaseCase, text), wide);
    }
}

#[test]
fn invalid_goal_in_a_saved_game_names_the_value() {
    for (goal, expected) in [
        ("challenge 1 par 61 best 24", "`61` is not one of the counts from 1 to 60"),
        ("puzzle x rows 2 pieces 3", "`x` is not one of"),
        ("mode sprint", "`mode sprint` is not a goal of the BaseCase rules"),
    ] {
        let text = format!(
            "tetris game 3\nrules basecase\nseed 1\ndate 2027-01-01T00:00:00Z\n{goal}\nplay\n"
        );
        let message = text.parse::<Game>().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
