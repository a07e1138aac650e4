//! Tests that a review rates the advisor's placements as good and detects injected mistakes.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use tetris::{Game, Mode, Rules, Setup, advisor};

/// Returns a 12-piece game played by the advisor, using the lowest-ranked placement for each piece
/// in `mistake_piece_numbers` (1-based).
pub fn create_game_with_mistakes(rules: Rules, mistake_piece_numbers: &[u32]) -> Game {
    let mut game = Game::new(rules, 4);
    for piece_number in 1..=12 {
        let spots = advisor::rank_spots(game.position());
        let spot = if mistake_piece_numbers.contains(&piece_number) {
            spots.last()
        } else {
            spots.first()
        };
        game.play(&spot.unwrap().route).unwrap();
    }
    game
}

#[test]
fn review_reports_only_injected_mistake() {
    for rules in [Rules::BaseCase, Rules::Relaxed, Rules::Modern] {
        let baseline_review = advisor::review(&create_game_with_mistakes(rules, &[]));
        assert_eq!(baseline_review.good, 12, "{rules}");
        assert!(baseline_review.mistakes.is_empty(), "{rules}");

        let game = create_game_with_mistakes(rules, &[9]);
        let review = advisor::review(&game);
        let [mistake] = &review.mistakes[..] else { panic!("{rules}: {review:?}") };
        assert_eq!(mistake.piece_number(), 9);
        assert_eq!(Some(&mistake.better), advisor::best(&mistake.before).as_ref());
        assert_eq!(review.heights.last(), Some(&game.position().board().height()));
    }
}

/// Plays random placements from `seed` until `game` ends, up to 60 pieces.
fn play_random_placements(game: &mut Game, seed: u64) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    for _ in 0..60 {
        let spots = game.position().spots();
        let Some(spot) = spots.choose(&mut rng) else { return };
        game.play(&spot.route).unwrap();
    }
}

#[test]
fn random_placements_get_low_review_score() {
    for rules in Rules::ALL {
        let mut good_count = 0;
        let mut piece_count = 0;
        for seed in 1..=3 {
            let mut game = Game::new(rules, seed);
            play_random_placements(&mut game, seed);
            let review = advisor::review(&game);
            good_count += review.good;
            piece_count += review.heights.len();
        }
        assert!(4 * good_count < piece_count, "{rules}: {good_count} of {piece_count}");
    }
}

#[test]
fn review_ranks_early_mistake_high_and_excludes_final_pieces() {
    for rules in Rules::ALL {
        let mut game = create_game_with_mistakes(rules, &[4]);
        play_random_placements(&mut game, 1);
        let mistake_piece_numbers: Vec<_> =
            advisor::review(&game).mistakes.iter().map(|mistake| mistake.piece_number()).collect();
        assert!(mistake_piece_numbers[..2].contains(&4), "{rules}: {mistake_piece_numbers:?}");
        let piece_count = game.position().tally().pieces;
        assert!(
            mistake_piece_numbers.iter().all(|&piece_number| piece_number + 5 < piece_count),
            "{rules}: {mistake_piece_numbers:?} of {piece_count}"
        );
    }
}

#[test]
fn t_spin_overhang_is_not_reported_as_mistake() {
    let mut game = Game::new(Rules::Modern, 3);
    game.play("4d x  w 5d x  s 2d x  c  a 19f d x  s 4a x  x  s 3a 17f s x").unwrap();
    assert_eq!(game.iter_locks().last().unwrap().1.points, 1200);
    assert!(advisor::review(&game).mistakes.iter().all(|mistake| mistake.piece_number() != 6));
}

#[test]
fn review_rates_same_placements_by_game_mode() {
    let mut sprint = Setup::arcade(1, Mode::Sprint, 1).start();
    let mut marathon = Setup::arcade(1, Mode::Marathon, 1).start();
    for _ in 0..30 {
        let route = advisor::best(sprint.position()).unwrap().route;
        sprint.play(&route).unwrap();
        marathon.play(&route).unwrap();
    }
    assert_eq!(advisor::review(&sprint).good, 30);
    assert!(advisor::review(&marathon).good < 25);
}

#[test]
fn moves_since_piece_counts_from_piece_number() {
    let mut game = Game::new(Rules::Relaxed, 1);
    game.play("ax awx").unwrap();
    let count_moves_since_pieces = |game: &Game| {
        [0, 1, 2, 3, 4].map(|piece_number| game.count_actions_since_piece(piece_number))
    };
    assert_eq!(count_moves_since_pieces(&game), [None, Some(5), Some(3), Some(0), None]);
    game.play("w").unwrap();
    assert_eq!(count_moves_since_pieces(&game), [None, Some(6), Some(4), Some(1), None]);
}

/// Plays challenge `number` with the lowest placement that makes the fewest holes.
pub fn play_challenge_greedily(number: u64) -> Game {
    let mut game = tetris::challenge::setup(number).start();
    while let Some(spot) =
        game.position().spots().into_iter().min_by_key(|spot| (spot.piece.bottom(), spot.holes))
    {
        game.play(spot.route).unwrap();
    }
    game
}

#[test]
fn challenge_review_does_not_depend_on_hidden_pieces() {
    let mut game = play_challenge_greedily(2);
    game.undo(game.count_actions_since_piece(11).unwrap());
    // Build a game with the same first 14 pieces, whose later pieces come from seed 7.
    let mut full_game = game.clone();
    full_game.redo(usize::MAX);
    let spawns = (1..=14).map(|number| {
        let action_count =
            full_game.actions().len() - full_game.count_actions_since_piece(number).unwrap();
        let piece = full_game.compute_position_after(action_count).piece().unwrap();
        format!("{}{},", piece.kind(), piece.left())
    });
    let other_text = game.to_string().replace(&format!("seed {}", game.seed()), "seed 7");
    let other_text =
        other_text.replacen("\nrow ", &format!("\npieces {}\nrow ", String::from_iter(spawns)), 1);
    let other_game: Game = other_text[..other_text.find("play\n").unwrap() + 5]
        .parse()
        .map(|mut other: Game| {
            other.play(tetris::Moves::from_iter(game.actions().iter().copied())).unwrap();
            other
        })
        .unwrap();

    let summarize = |game: &Game| {
        let review = advisor::review(game);
        let mistakes =
            review.mistakes.iter().map(|mistake| (mistake.better.clone(), mistake.piece_cost));
        (review.projected_totals.clone(), Vec::from_iter(mistakes))
    };
    let (projected_totals, mistakes) = summarize(&game);
    assert!(projected_totals.len() == 10 && !mistakes.is_empty());
    assert!(mistakes.is_sorted_by(|a, b| a.1 >= b.1));
    assert_eq!(summarize(&other_game), (projected_totals, mistakes));
}
