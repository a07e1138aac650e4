//! Benchmarks of the prompt and stored games, on small and large inputs.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use tetris::{Game, Rules, advisor};

use crate::support::{BenchDirectory, END_SYNCHRONIZED_UPDATE, Pty};
use crate::timing::{measure_duration, print_percentiles, run_benchmark};

/// Returns a relaxed game for `seed` in which the advisor has played at least `min_move_count`
/// moves.
fn create_long_game(seed: u64, min_move_count: usize) -> Game {
    let mut game = Game::new(Rules::Relaxed, seed);
    while game.actions().len() < min_move_count {
        let best_spot = advisor::best(game.position()).expect("the game should not be over");
        game.play(&best_spot.route).unwrap();
    }
    game
}

/// Formats `game` as a game file dated `year`, with one move per line, as in the journal of a game
/// entered move by move.
fn format_game_file(game: &Game, year: usize) -> String {
    let moves: String = game.actions().iter().flat_map(|action| [action.letter(), '\n']).collect();
    let rules = game.position().rules();
    let seed = game.seed();
    format!("tetris game 1\nrules {rules}\nseed {seed}\ndate {year}-01-01T00:00:00Z\nplay\n{moves}")
}

/// Returns a home directory containing `game_count` finished games of at least 1,000 moves.
fn create_directory_with_games(game_count: usize) -> BenchDirectory {
    let mut games: Vec<_> = (0..20).map(|seed| create_long_game(seed, 1000)).collect();
    for game in &mut games {
        while game.play("x").is_ok() {}
    }
    let directory = BenchDirectory::new();
    for game_index in 0..game_count {
        let file_text =
            format_game_file(&games[game_index % games.len()], 2000 + game_index / games.len());
        directory
            .write(&format!("{}/{game_index}.tetris", BenchDirectory::GAMES_DIRECTORY), file_text);
    }
    directory
}

/// Returns the duration of one `tetris` run with `args` and `input` on stdin, discarding stdout.
pub fn measure_command(directory: &BenchDirectory, args: &str, input: &str) -> Duration {
    measure_duration(|| directory.run(args, input))
}

pub fn bench_stored_games() {
    for game_count in [0, 1000, 10_000] {
        let directory = create_directory_with_games(game_count);
        run_benchmark(&format!("start to first frame, {game_count} stored games"), 21, || {
            measure_duration(|| {
                let mut pty = Pty::spawn_tetris(&directory, "play");
                pty.read_until_bytes(b"]> ");
                pty
            })
        });
        run_benchmark(&format!("the first scores, {game_count} games"), 1, || {
            measure_command(&directory, "scores", "")
        });
        for command in ["scores", "games"] {
            run_benchmark(&format!("{command}, {game_count} games"), 5, || {
                measure_command(&directory, command, "")
            });
        }

        // Worst case: the game to resume is older than every other game.
        let unfinished_path = directory.write(
            &format!("{}/unfinished.tetris", BenchDirectory::GAMES_DIRECTORY),
            format_game_file(&create_long_game(1, 1000), 1999),
        );
        let file = File::options().write(true).open(unfinished_path).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        run_benchmark(&format!("--resume, {game_count} games"), 5, || {
            measure_command(&directory, "play --resume", "")
        });
        run_benchmark(&format!("--resume with no index, {game_count} games"), 3, || {
            fs::remove_file(
                directory.path(BenchDirectory::GAMES_DIRECTORY).with_file_name("index"),
            )
            .unwrap();
            measure_command(&directory, "play --resume", "")
        });
    }
}

pub fn bench_long_games() {
    let directory = BenchDirectory::new();
    for move_count in [0, 100_000] {
        directory.write("game", format_game_file(&create_long_game(1, move_count), 2027));
        run_benchmark(&format!("load {move_count} moves"), 5, || {
            measure_command(&directory, "play --resume game", "")
        });
        run_benchmark(&format!("replay {move_count} moves into a pipe"), 3, || {
            measure_command(&directory, "replay game", "")
        });

        let mut pty = Pty::spawn_tetris(&directory, "play --resume game");
        pty.read_until_bytes(END_SYNCHRONIZED_UPDATE);
        let mut measure_line_submit = |line: &str| {
            for key in line.bytes() {
                pty.send_keys([key]).read_until_bytes(END_SYNCHRONIZED_UPDATE);
            }
            let duration = measure_duration(|| pty.send_keys("\r").read_until_bytes(b"-8-9+"));
            pty.read_until_bytes(END_SYNCHRONIZED_UPDATE);
            duration
        };
        let durations =
            ["s", ":undo"].iter().cycle().take(1000).map(|line| measure_line_submit(line));
        print_percentiles(
            &format!("Enter to frame, after {move_count} moves"),
            durations.collect(),
        );
    }
}

pub fn bench_scripts() {
    let directory = BenchDirectory::new();
    for line_count in [10_000, 100_000] {
        let script = "s\n:undo\n".repeat(line_count / 2);
        run_benchmark(&format!("script of {line_count} moves"), 3, || {
            measure_command(&directory, "play --seed 1", &script)
        });
        let sequences = "T1,Z3,I4,L0,J8,Q6,S2,I5,T0,Q8\n".repeat(line_count);
        for args in ["play", "--show", "--trace"] {
            run_benchmark(&format!("{args}, {line_count} sequences of 10 pieces"), 3, || {
                measure_command(&directory, args, &sequences)
            });
        }
        let additions = ",Q0\n".repeat(line_count);
        run_benchmark(&format!("play, one sequence in {line_count} additions"), 3, || {
            measure_command(&directory, "play", &additions)
        });
    }
}

/// Measures the latency of each key press in a sequence, which redraws the grid preview.
pub fn bench_live_grid() {
    let directory = BenchDirectory::new();
    for piece_count in [10, 100, 1000] {
        let mut pty = Pty::spawn_tetris(&directory, "batch");
        pty.read_until_bytes(END_SYNCHRONIZED_UPDATE);
        let line = "T1,Z3,I4,L0,J8,Q6,S2,I5,T0,Q8,".repeat(piece_count / 10);
        let durations = line.bytes().map(|key| {
            measure_duration(|| pty.send_keys([key]).read_until_bytes(END_SYNCHRONIZED_UPDATE))
        });
        print_percentiles(
            &format!("a key of a sequence of {piece_count} pieces"),
            durations.collect(),
        );
    }
}
