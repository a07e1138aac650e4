//! Tests that the advisor finds every placement, returns legal routes and uses only the information
//! visible to the player.

use std::collections::BTreeSet;

use proptest::prelude::*;
use tetris::{Ending, Game, Mode, Rules, Setup, advisor};

use super::create_seeded_config;
use super::rules::{board_text_strategy, collect_cells, create_model, falling_rules_strategy};
use crate::models::{Cells, parse_cells};

/// Returns the cells of each ranked spot in `game`. Asserts that the spots are distinct, and that
/// each route locks at its spot and clears the reported number of rows.
fn collect_verified_placements(game: &Game) -> BTreeSet<Cells> {
    let spots = advisor::rank_spots(game.position());
    for spot in &spots {
        let mut game = game.clone();
        let lock_results: Vec<_> =
            spot.route.iter().map(|action| game.apply(action).unwrap()).collect();
        let (last_result, earlier_results) = lock_results.split_last().unwrap();
        assert!(earlier_results.iter().all(Option::is_none));
        let lock = last_result.unwrap();
        assert_eq!(lock.piece, spot.piece);
        assert_eq!(lock.cleared_row_count(), spot.rows);
    }
    let placements: BTreeSet<_> = spots.iter().map(|spot| collect_cells(spot.piece)).collect();
    assert_eq!(placements.len(), spots.len());
    placements
}

proptest! {
    #![proptest_config(create_seeded_config(100))]

    #[test]
    fn spots_match_model_placements(rules in falling_rules_strategy(), seed: u64, board_text in board_text_strategy(20)) {
        let game = Setup::new(rules, seed).board(&board_text).unwrap().start();
        prop_assume!(game.position().ending().is_none());
        let (model, piece) = create_model(game.position());
        let placements = model.find_placements(&piece);
        prop_assert_eq!(&collect_verified_placements(&game), &placements);

        let unranked_spots = game.position().spots();
        prop_assert!(unranked_spots.is_sorted_by_key(|spot| spot.piece.left()));
        prop_assert_eq!(unranked_spots.iter().map(|spot| collect_cells(spot.piece)).collect::<BTreeSet<_>>(), placements);
    }

    #[test]
    fn modern_spots_match_exhaustive_search(seed: u64, board_text in board_text_strategy(10)) {
        let game = Setup::new(Rules::Modern, seed).board(&board_text).unwrap().start();
        let mut placements = BTreeSet::new();
        for initial_moves in ["", "c"] {
            let mut game = game.clone();
            game.play(initial_moves).unwrap();
            super::modern::for_each_placement(&mut game, &mut |_, lock| placements.extend([collect_cells(lock.piece)]));
        }
        prop_assert_eq!(collect_verified_placements(&game), placements);
    }
}

#[test]
fn basecase_advice_is_independent_of_future_pieces() {
    let board = "##.#####....####..##\n#########.##########";
    let start_game = |seed, pieces| {
        Setup::new(Rules::BaseCase, seed).board(board).unwrap().pieces(pieces).unwrap().start()
    };
    let game = start_game(0, "LI");
    let other_game = (1..)
        .map(|seed| start_game(seed, "LS"))
        .find(|other_game| other_game.position().piece() == game.position().piece());
    assert_eq!(
        advisor::rank_spots(game.position()),
        advisor::rank_spots(other_game.unwrap().position())
    );
}

#[test]
fn modern_advice_is_independent_of_hidden_pieces() {
    let rank_spots = |seed, pieces| {
        let game = Setup::new(Rules::Modern, seed).pieces(pieces).unwrap().start();
        advisor::rank_spots(game.position())
    };
    assert_eq!(rank_spots(1, "LJSZOIT"), rank_spots(2, "LJSZOIO"));
}

#[test]
fn advisor_optimizes_score_in_modern_and_rows_in_sprint() {
    let play_with_advisor = |setup: Setup| {
        let mut game = setup.start();
        for _ in 0..120 {
            let Some(best_spot) = advisor::best(game.position()) else { break };
            game.play(best_spot.route).unwrap();
        }
        game
    };
    let game = play_with_advisor(Setup::new(Rules::Modern, 1));
    let spin_count = game
        .iter_locks()
        .filter(|(_, lock)| lock.spin.is_some() && lock.cleared_row_count() == 2)
        .count();
    assert!(spin_count >= 12, "{spin_count} T-spin doubles from 17 T pieces");

    let sprint = play_with_advisor(Setup::arcade(1, Mode::Sprint, 1));
    assert_eq!(sprint.position().ending(), Some(Ending::Finished));
    assert!(sprint.position().tally().pieces <= 106);
}

#[test]
fn advisor_tucks_piece_under_overhang() {
    let overhang = "###..#####
                    #....#####
                    #....#####";
    let game = Setup::arcade(0, Mode::Sprint, 1)
        .board(overhang)
        .unwrap()
        .pieces("OOOOOO")
        .unwrap()
        .start();
    let best_spot = advisor::best(game.position()).unwrap();
    assert_eq!(collect_cells(best_spot.piece), parse_cells(".## .##"));
    assert_eq!(best_spot.holes, -4);
}

#[test]
fn advisor_avoids_line_clear_that_causes_block_out() {
    let nearly_full = "####.#####
                       .#########
                       #####.####
                       .#########
                       .#########
                       ##.#######
                       ###.######
                       .#########
                       .#########
                       .#########
                       #######.##
                       .#########
                       .#########
                       #.########
                       .#########
                       .#########
                       .#########
                       .#########
                       .#########
                       .#########";
    let mut game = Setup::new(Rules::Modern, 586).board(nearly_full).unwrap().start();
    game.play(&advisor::best(game.position()).unwrap().route).unwrap();
    assert_eq!(game.position().ending(), None);
}

proptest! {
    #![proptest_config(create_seeded_config(200))]

    #[test]
    fn modern_advice_avoids_game_over_when_possible(seed: u64, gap_columns in prop::collection::vec(0..10_usize, 19..=20)) {
        let rows = gap_columns.iter().map(|&gap_column| format!("{}.{}\n", "#".repeat(gap_column), "#".repeat(9 - gap_column)));
        let game = Setup::new(Rules::Modern, seed).board(&rows.collect::<String>()).unwrap().start();
        let is_survivable = |spot: &tetris::Spot| {
            let mut game = game.clone();
            game.play(&spot.route).unwrap();
            game.position().ending().is_none()
        };
        let spots = advisor::rank_spots(game.position());
        prop_assert_eq!(spots.first().is_some_and(is_survivable), spots.iter().any(is_survivable));
    }
}

#[test]
fn plan_starts_with_best_placement() {
    let mut game = Setup::arcade(1, Mode::Sprint, 1).start();
    for _ in 0..60 {
        let best_spot = advisor::best(game.position()).unwrap();
        assert_eq!(advisor::compute_advice(game.position()).plan[0].piece, best_spot.piece);
        game.play(&best_spot.route).unwrap();
    }
}
