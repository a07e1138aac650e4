//! Tests that challenges are stable across releases and solvable, and that par requires good
//! placements.

use tetris::{Ending, Game, Goal, Position, Spot, advisor, challenge, view};

use crate::snapshot::assert_snapshot;

fn get_par_and_best_piece_count(game: &Game) -> (u32, u32) {
    let Goal::Challenge { par, best_piece_count: best, .. } = game.position().setup().goal() else {
        panic!("expected a challenge goal:\n{game}")
    };
    (par, best)
}

/// Users share challenge numbers, so entries may be added to this snapshot but never modified.
#[test]
fn challenge_and_par_are_stable_across_releases() {
    let mut text = String::new();
    for number in [1, 20_270_104, u64::MAX] {
        text += &challenge::setup(number).start().to_string();
    }
    for number in 2..=30 {
        let setup = challenge::setup(number);
        text += &format!("{}, seed {}\n", setup.goal(), setup.seed());
    }
    assert_snapshot("challenges/pinned", text);
}

#[test]
fn best_known_solution_finishes_on_last_piece() {
    for number in 1..=5 {
        let mut game = challenge::setup(number).start();
        for route in challenge::solution(number) {
            game.play(route).unwrap();
        }
        assert_eq!(game.position().ending(), Some(Ending::Finished));
        assert_eq!(game.position().tally().pieces, get_par_and_best_piece_count(&game).1);
        assert_eq!(game.to_string().parse::<Game>().unwrap().position(), game.position());
    }
}

/// Returns how many of challenges 1 to 10 the policy `choose_spot` finishes within par.
fn count_challenges_within_par(choose_spot: impl Fn(&Position) -> Option<Spot>) -> usize {
    let is_within_par = |&number: &u64| {
        let mut game = challenge::setup(number).start();
        while let Some(spot) = choose_spot(game.position()) {
            game.play(spot.route).unwrap();
        }
        let position = game.position();
        position.ending() == Some(Ending::Finished)
            && position.tally().pieces <= get_par_and_best_piece_count(&game).0
    };
    (1..=10).filter(is_within_par).count()
}

#[test]
fn advisor_meets_par_and_lowest_placement_policy_does_not() {
    assert!(count_challenges_within_par(advisor::best) >= 9);
    let choose_lowest_spot =
        |position: &Position| position.spots().into_iter().min_by_key(|spot| spot.piece.bottom());
    assert_eq!(count_challenges_within_par(choose_lowest_spot), 0);
}

#[test]
fn frame_shows_goal_par_and_three_queued_pieces() {
    assert_snapshot("challenges/frame", view::frame(challenge::setup(1).start().position()));
}
