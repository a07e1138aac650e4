//! Benchmarks of the advisor, reviews, puzzles and challenges.

use tetris::{Game, Rules, advisor, challenge, puzzle};

use crate::games::measure_command;
use crate::support::BenchDirectory;
use crate::timing::{measure_duration, print_percentiles, run_benchmark};

const RULES: [Rules; 3] = [Rules::BaseCase, Rules::Relaxed, Rules::Modern];

pub fn bench_hints() {
    for rules in RULES {
        let mut game = Game::new(rules, 0);
        run_benchmark(&format!("advisor::rank_spots, {rules}"), 5000, || {
            if game.position().ending().is_some() {
                game = Game::new(rules, game.seed() + 1);
            }
            let mut spots = Vec::new();
            let duration = measure_duration(|| spots = advisor::rank_spots(game.position()));
            game.play(&spots[0].route).unwrap();
            duration
        });
    }
}

/// Returns a game of `piece_count` pieces played by the advisor. Every tenth piece uses the
/// median-ranked placement if the stack height is below 5.
fn create_game_with_mistakes(rules: Rules, piece_count: usize) -> Game {
    let mut game = Game::new(rules, 1);
    for piece_index in 0..piece_count {
        let spots = advisor::rank_spots(game.position());
        let is_mistake = piece_index % 10 == 0 && game.position().board().height() < 5;
        let spot = &spots[if is_mistake { spots.len() / 2 } else { 0 }];
        game.play(&spot.route).unwrap();
    }
    game
}

pub fn bench_reviews() {
    let directory = BenchDirectory::new();
    for rules in RULES {
        for piece_count in [300, 3000] {
            directory.write("game", create_game_with_mistakes(rules, piece_count).to_string());
            let name = format!("review, {piece_count} pieces, {rules}");
            run_benchmark(&name, 3, || measure_command(&directory, "review game", ""));
        }
    }
}

pub fn bench_puzzles() {
    let mut setup_durations = Vec::new();
    let mut hint_durations = Vec::new();
    for number in 1..=10_000 {
        let mut game = None;
        setup_durations.push(measure_duration(|| game = Some(puzzle::setup(number).start())));
        hint_durations.push(measure_duration(|| game.as_ref().and_then(puzzle::hint)));
    }
    print_percentiles("puzzle::setup, numbers 1 to 10000", setup_durations);
    print_percentiles("puzzle::hint, at their start", hint_durations);
}

pub fn bench_challenges() {
    let mut setup_durations = Vec::new();
    let mut pars = Vec::new();
    for number in 1..=10_000 {
        setup_durations.push(measure_duration(|| pars.push(challenge::setup(number).goal().par())));
    }
    print_percentiles("challenge::setup, numbers 1 to 10000", setup_durations);
    print_percentiles("their par", pars.into_iter().flatten().collect());

    let mut hint_durations = Vec::new();
    let mut par_differences = Vec::new();
    for number in 1..=200 {
        let mut game = challenge::setup(number).start();
        while game.position().ending().is_none() {
            let mut spots = Vec::new();
            hint_durations.push(measure_duration(|| spots = advisor::rank_spots(game.position())));
            game.play(&spots[0].route).unwrap();
        }
        let par = game.position().setup().goal().par().unwrap();
        par_differences.push(i64::from(game.position().tally().pieces) - i64::from(par));
    }
    print_percentiles("advisor::rank_spots in a challenge", hint_durations);
    print_percentiles("the advisor's pieces over par, numbers 1 to 200", par_differences);
}
