//! Differential and example-based tests of the BaseCase and relaxed rules.

use std::cell::Cell;
use std::cmp::Reverse;

use proptest::prelude::*;
use tetris::{
    Action, ActionError, Ending, Game, Kind, Moves, MovesError, Piece, Position, Rules, Setup,
};

use super::create_seeded_config;
use crate::models::falling::{self, Model, RuleVariant};
use crate::models::{Cells, parse_cells};
use crate::snapshot::assert_snapshot;

pub fn collect_cells(piece: Piece) -> Cells {
    piece.cells().iter().map(|&(x, y)| (x.into(), y.into())).collect()
}

/// Returns the reference model and active piece for `position`, whose piece must have just spawned.
pub fn create_model(position: &Position) -> (Model, falling::Piece) {
    let model = Model {
        rules: if position.rules() == Rules::Relaxed {
            RuleVariant::Relaxed
        } else {
            RuleVariant::BaseCase
        },
        stack: parse_cells(&position.board().to_string()),
        score: position.tally().score,
    };
    let piece = position.piece().unwrap();
    (model, falling::Piece::new(piece.kind().letter(), piece.left().into()))
}

/// Returns a strategy for board text of `width` columns: sparse rows above rows that are full
/// except for a well of varying width, which makes line clears likely.
pub fn board_text_strategy(width: usize) -> impl Strategy<Value = String> {
    let sparse_row = prop::collection::vec(prop::bool::weighted(0.15), width);
    let sparse_rows = prop::collection::vec(sparse_row, 0..8);
    let well_widths = prop::collection::vec(1..5_usize, 0..8);
    (sparse_rows, 0..width - 4, well_widths).prop_map(move |(mut rows, well_left, well_widths)| {
        for well_width in well_widths {
            let mut row = vec![true; width];
            row[well_left..well_left + well_width].fill(false);
            rows.push(row);
        }
        let mut board_text = String::new();
        for row in rows {
            board_text.extend(row.iter().map(|&filled| if filled { '#' } else { '.' }));
            board_text.push('\n');
        }
        board_text
    })
}

pub fn falling_rules_strategy() -> impl Strategy<Value = Rules> {
    prop::sample::select(&[Rules::BaseCase, Rules::Relaxed][..])
}

/// Applies the same actions to a `Game` and its reference model, and compares their states.
struct DifferentialTest {
    game: Game,
    model: Model,
    piece: falling::Piece,
}

impl DifferentialTest {
    fn new(game: Game) -> Self {
        let (model, piece) = create_model(game.position());
        Self { game, model, piece }
    }

    fn apply(&mut self, action: Action) {
        if self.game.position().ending().is_some() {
            return;
        }
        let result = self.game.apply(action);
        let Some(moved_piece) = self.model.try_move(&self.piece, action.letter()) else {
            return assert!(result.is_err());
        };
        self.piece = moved_piece;
        let lock = result.unwrap();
        assert_eq!(lock.is_some(), self.model.must_lock(&self.piece));

        let position = self.game.position();
        if let Some(lock) = lock {
            assert_eq!(lock.cleared_row_count() as usize, self.model.lock(&self.piece));
            (_, self.piece) = create_model(position);
            assert_eq!(position.ending().is_some(), self.model.must_lock(&self.piece));
        }
        assert_eq!(collect_cells(position.piece().unwrap()), self.piece.cells);
        assert_eq!(parse_cells(&position.board().to_string()), self.model.stack);
        assert_eq!(position.tally().score, self.model.score);
    }
}

fn find_greedy_route(position: &Position) -> Moves {
    let spots = position.spots().into_iter();
    let best_spot = spots.min_by_key(|spot| (Reverse(spot.rows), spot.holes, spot.piece.bottom()));
    best_spot.map_or_default(|spot| spot.route)
}

#[test]
fn games_match_model_after_every_move() {
    let cleared_row_count = Cell::new(0);
    let game_over_count = Cell::new(0);
    // Random move segments trigger action errors. `None` selects a greedy route, which clears rows.
    let segment = prop::option::of(prop::collection::vec(any::<prop::sample::Index>(), 0..30));
    let segments = prop::collection::vec(segment, 30);
    proptest!(create_seeded_config(96), |(rules in falling_rules_strategy(), seed: u64, board_text in board_text_strategy(20), segments in segments)| {
        let mut differential_test = DifferentialTest::new(Setup::new(rules, seed).board(&board_text).unwrap().start());
        for segment in segments {
            let moves: Moves = match segment {
                Some(move_indexes) => move_indexes.iter().map(|move_index| *move_index.get(rules.moves())).collect(),
                None => find_greedy_route(differential_test.game.position()),
            };
            for action in moves.iter() {
                differential_test.apply(action);
            }
        }
        let position = differential_test.game.position();
        cleared_row_count.update(|cleared_row_count| cleared_row_count + position.tally().rows);
        game_over_count.update(|game_over_count| game_over_count + u32::from(position.ending().is_some()));
    });
    assert!(
        cleared_row_count.get() > 50 && game_over_count.get() > 5,
        "insufficient coverage: {cleared_row_count:?} cleared rows, {game_over_count:?} game overs"
    );
}

proptest! {
    #![proptest_config(create_seeded_config(64))]

    #[test]
    fn undo_and_redo_restore_each_position(
        rules in prop::sample::select(&[Rules::BaseCase, Rules::Relaxed, Rules::Modern][..]),
        seed: u64,
        move_indexes in prop::collection::vec(0..7_usize, 400),
        undo_count in 0..300_usize,
    ) {
        let mut game = Game::new(rules, seed);
        let mut history = vec![game.position().clone()];
        for move_index in move_indexes {
            if game.apply(rules.moves()[move_index % rules.moves().len()]).is_ok() {
                history.push(game.position().clone());
            }
        }
        let parsed_game: Game = game.to_string().parse().unwrap();
        prop_assert_eq!(parsed_game.position(), game.position());
        prop_assert_eq!(parsed_game.seed(), seed);

        prop_assert_eq!(game.position().board().to_string().parse(), Ok(*game.position().board()));

        let undone_count = game.undo(undo_count);
        prop_assert_eq!(undone_count, undo_count.min(history.len() - 1));
        for expected in &history[history.len() - 1 - undone_count..] {
            prop_assert_eq!(game.position(), expected);
            game.redo(1);
        }
    }

    #[test]
    fn moves_round_trip_through_text(letters in "[adwsfxcg]{0,40}") {
        let moves: Moves = letters.parse().unwrap();
        prop_assert_eq!(moves.iter().map(Action::letter).collect::<String>(), letters);
        prop_assert_eq!(moves.to_string().parse(), Ok(moves));
    }
}

#[test]
fn seed_generates_stable_piece_sequence() {
    let cases = [
        (Rules::Relaxed, 0),
        (Rules::Relaxed, 42),
        (Rules::Relaxed, u64::MAX),
        (Rules::Modern, 42),
    ];
    let piece_sequences = cases.map(|(rules, seed)| {
        let mut game = Game::new(rules, seed);
        let pieces = (0..10).map(|_| {
            let piece = game.position().piece().unwrap();
            game.apply(Action::HardDrop).unwrap();
            format!(" {}{}", piece.kind(), piece.columns().start())
        });
        format!("{rules} {seed}:{}\n", pieces.collect::<String>())
    });
    assert_snapshot("rules/piece_sequences", piece_sequences.concat());
}

#[test]
fn spawn_kind_and_column_are_uniformly_distributed() {
    let mut counts = std::collections::BTreeMap::<(Kind, i8), f64>::new();
    for seed in 0..50_000 {
        let piece = Game::new(Rules::BaseCase, seed).position().piece().unwrap();
        *counts.entry((piece.kind(), *piece.columns().start())).or_default() += 1.0;
    }
    assert_eq!(counts.len(), 17 + 4 * 19);
    for ((kind, column), count) in counts {
        let expected = 10_000.0 / if kind == Kind::I { 17.0 } else { 19.0 };
        assert!((count / expected - 1.0).abs() < 0.2, "{kind}{column} spawned {count} times");
    }
}

#[test]
fn overlapping_spawn_continues_game_if_legal_move_exists() {
    let board_text = format!("###################.\n{}", "....................\n".repeat(19));
    let mut game =
        Setup::new(Rules::BaseCase, 1).board(&board_text).unwrap().pieces("I").unwrap().start();
    assert_eq!(game.position().ending(), None);
    assert!(game.apply(Action::Clockwise).is_err());
    assert_eq!(game.apply(Action::Left), Ok(None));
}

#[test]
fn spawn_without_legal_move_ends_game_without_lock() {
    let board_text = "###################.\n".repeat(19);
    let mut game =
        Setup::new(Rules::BaseCase, 1).board(&board_text).unwrap().pieces("O").unwrap().start();
    assert_eq!(game.position().ending(), Some(Ending::BlockOut));
    assert_eq!(game.position().board().to_string(), board_text);
    assert_eq!(game.apply(Action::Left), Err(ActionError::GameOver));
}

#[test]
fn invalid_shorthand_returns_specific_error() {
    for (text, error) in [
        ("save", MovesError::InvalidLetter('v')),
        ("3 a", MovesError::DanglingCount),
        ("a3", MovesError::DanglingCount),
        ("2(a3)", MovesError::DanglingCount),
        ("0a", MovesError::ZeroCount),
        ("2(ad", MovesError::UnbalancedBrackets),
        ("ad)", MovesError::UnbalancedBrackets),
        ("99999999999()", MovesError::UnbalancedBrackets),
        ("99999999999999999999999a", MovesError::TooManyMoves),
        ("99(99(2a))", MovesError::TooManyMoves),
    ] {
        assert_eq!(text.parse::<Moves>(), Err(error), "{text}");
    }
}

#[test]
fn board_parse_error_reports_line_and_cause() {
    let oversized_board = "#.........\n".repeat(21);
    let errors = [
        "\n####",
        "#########?",
        "..........\r\n##########",
        &oversized_board,
        "\x1b[2J",
        "v115@vhAAgH",
    ]
    .map(|board_text| format!("{}\n", Setup::new(Rules::Modern, 0).board(board_text).unwrap_err()));
    assert_snapshot("rules/invalid_diagrams", errors.concat());
}
