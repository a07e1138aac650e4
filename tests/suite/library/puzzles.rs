//! Tests that puzzles are stable across releases, solvable and sufficiently difficult.

use tetris::puzzle::{self, Hint};
use tetris::{Ending, Game, Position, advisor, view};

use crate::snapshot::assert_snapshot;

/// Plays hints on `game` while they suggest a placement. Returns the routes played.
fn play_hints(game: &mut Game) -> Vec<String> {
    let mut routes = Vec::new();
    while let Some(Hint::Play(spot)) = puzzle::hint(game) {
        routes.push(spot.route.to_string());
        game.play(&spot.route).unwrap();
    }
    routes
}

fn is_solved(position: &Position) -> bool {
    position.ending() == Some(Ending::Finished)
}

/// Users share puzzle numbers, so entries may be added to this snapshot but never modified.
#[test]
fn puzzles_are_stable_across_releases() {
    let mut text = String::new();
    for number in [1, 2, 3, 4, 5, 6, 12, 20, 21, 1000, 20_300_131, u64::MAX] {
        let game = puzzle::setup(number).start();
        let position = game.position();
        let pieces = position.active_piece().into_iter().chain(position.queued_pieces());
        let piece_labels: Vec<_> =
            pieces.map(|piece| format!("{}{}", piece.kind(), piece.left())).collect();
        let format_count = |count: Option<u32>, noun| {
            format!("{} {noun}{}", count.unwrap(), if count == Some(1) { "" } else { "s" })
        };
        let goal = position.setup().goal();
        let goal = format!(
            "clear {} with {}",
            format_count(goal.target_row_count(), "row"),
            format_count(goal.piece_limit(), "piece")
        );
        text += &format!("{number}: {goal}, {}\n{}\n", piece_labels.join(" "), position.board());
    }
    assert_snapshot("puzzles/pinned", text);
}

#[test]
fn hints_solve_each_puzzle_using_all_pieces() {
    for number in 1..=60 {
        let mut game = puzzle::setup(number).start();
        let expected_piece_count = match number {
            1..=5 => 1,
            6..=11 => 2,
            12..=19 => 3,
            _ => 4,
        };
        assert_eq!(play_hints(&mut game).len(), expected_piece_count, "puzzle {number}");
        assert!(is_solved(game.position()), "puzzle {number}");
        assert_eq!(puzzle::hint(&game), None);
    }
}

#[derive(Debug, Default)]
struct SolutionCounts {
    sequence_count: usize,
    solution_count: usize,
}

/// Enumerates every sequence of `piece_count` placements from `position` by playing their routes,
/// and adds the totals to `counts`.
fn count_solutions(position: &Position, piece_count: u32, counts: &mut SolutionCounts) {
    let remaining_row_count =
        position.setup().goal().target_row_count().unwrap() - position.tally().rows;
    for spot in position.spots() {
        if piece_count == 1 {
            counts.sequence_count += 1;
            counts.solution_count += usize::from(spot.rows >= remaining_row_count);
            continue;
        }
        let mut next_position = position.clone();
        next_position.play(&spot.route).unwrap();
        assert!(!is_solved(&next_position), "puzzle solved before its last piece");
        count_solutions(&next_position, piece_count - 1, counts);
    }
}

#[test]
fn at_most_one_in_200_placement_sequences_solves_puzzle() {
    for number in [6, 7, 8, 12, 13, 29] {
        let game = puzzle::setup(number).start();
        let mut counts = SolutionCounts::default();
        count_solutions(
            game.position(),
            game.position().setup().goal().piece_limit().unwrap(),
            &mut counts,
        );
        assert!(counts.solution_count > 0, "puzzle {number}");
        assert!(
            counts.solution_count * 200 <= counts.sequence_count,
            "puzzle {number}: {counts:?}"
        );
    }
}

#[test]
fn advisor_solves_puzzles_using_queue() {
    let is_solved_by_advisor = |&number: &u64| {
        let mut game = puzzle::setup(number).start();
        while let Some(best_spot) = advisor::best(game.position()) {
            game.play(&best_spot.route).unwrap();
        }
        is_solved(game.position())
    };
    assert!((6..60).all(|number| is_solved_by_advisor(&number)));
}

#[test]
fn hint_reports_piece_count_to_undo() {
    let mut game = puzzle::setup(20).start();
    let first_route = play_hints(&mut game.clone()).remove(0);
    game.play(&first_route).unwrap();
    for misplaced_piece_count in 1..=3 {
        game.play(&game.position().spots()[0].route).unwrap();
        assert_eq!(puzzle::hint(&game), Some(Hint::Undo(misplaced_piece_count)));
    }
    assert_eq!(game.position().ending(), Some(Ending::OutOfPieces));

    game.undo(game.count_undo_actions(3));
    assert_eq!(play_hints(&mut game).len(), 3);
}

#[test]
fn frame_shows_goal_and_queue() {
    let game = puzzle::setup(20).start();
    let description = view::describe(game.position()).unwrap();
    assert_snapshot("puzzles/frame", format!("{}{description}", view::frame(game.position())));
}
