//! Tests each `UnreachableReason` against the reference model.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use tetris::frontend::UnreachableReason;
use tetris::{Rules, Setup};

use super::create_seeded_config;
use super::rules::{board_text_strategy, collect_cells, create_model};
use crate::models::falling::Model;

#[test]
fn unreachable_reasons_match_model() {
    let seen_reasons = RefCell::new(BTreeSet::new());
    proptest!(create_seeded_config(40), |(seed: u64, board_text in board_text_strategy(20))| {
        let game = Setup::new(Rules::BaseCase, seed).board(&board_text).unwrap().start();
        let (model, spawned_piece) = create_model(game.position());
        let placements = model.find_placements(&spawned_piece);
        let unobstructed_states = Model::find_unobstructed_states(&spawned_piece);
        // Every column must have a reachable placement or an unreachable one with a reason.
        let unreachable_placements = game.position().find_unreachable_placements();
        let spots = game.position().spots();
        let known_placements = unreachable_placements.iter().map(|candidate| candidate.0).chain(spots.iter().map(|candidate| candidate.piece));
        let left_columns: BTreeSet<_> = known_placements.map(|placement| placement.left()).collect();
        if game.position().board().height() < 16 {
            prop_assert!((0..=18).all(|left| left_columns.contains(&left)), "{left_columns:?}");
        }
        for (placement, reason) in unreachable_placements {
            let cells = collect_cells(placement);
            prop_assert!(!placements.contains(&cells) && cells.is_disjoint(&model.stack));
            let matching_states: Vec<_> = unobstructed_states.iter().filter(|piece| piece.cells == cells).collect();
            let can_slide = |piece| "ad".chars().any(|letter| model.try_move(piece, letter).is_some());
            let expected = if matching_states.is_empty() {
                UnreachableReason::Parity
            } else if matching_states.iter().any(|piece| model.must_lock(piece)) {
                UnreachableReason::NoPath
            } else if can_slide(matching_states[0]) {
                UnreachableReason::CanShift
            } else {
                UnreachableReason::CanRotate
            };
            prop_assert_eq!(reason, expected, "{}", placement.describe());
            seen_reasons.borrow_mut().insert(format!("{reason:?}"));
        }
    });
    assert_eq!(seen_reasons.into_inner().len(), 4);
}
