//! Measures the key presses needed to aim at the advisor's best placement, and the latency and
//! output size of each key press.

use std::time::{Duration, Instant};

use tetris::{Piece, Position, Spot, advisor, challenge};

use crate::support::{BenchDirectory, END_SYNCHRONIZED_UPDATE, Pty};
use crate::timing::print_percentiles;

const POSITION_COUNT: usize = 500;
const FIRST_CHALLENGE: u64 = 700_001;
const TAB: &str = "\t";
const BACK_TAB: &str = "\x1b[Z";
const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";
const CTRL_C: &str = "\x03";

/// Plays challenges with the advisor's placements. The simulated player presses Tab or Shift-Tab
/// for a clean fit, and otherwise rotates the piece and then shifts it.
pub fn bench_placement_selection() {
    let directory = BenchDirectory::new();
    let mut key_counts = Vec::new();
    let mut clean_fit_count = 0;
    let mut latencies = Vec::new();
    let mut output_sizes = Vec::new();
    for number in FIRST_CHALLENGE.. {
        let mut keyboard =
            KeyPressRecorder::new(Pty::spawn_tetris(&directory, &format!("challenge {number}")));
        let mut game = challenge::setup(number).start();
        while key_counts.len() < POSITION_COUNT
            && let Some(best_spot) = advisor::best(game.position())
        {
            let route = best_spot.route.to_string();
            let key_count = if game.position().find_clean_fits().contains(&best_spot.piece) {
                clean_fit_count += 1;
                count_presses(&mut keyboard, TAB, &route).min(count_presses(
                    &mut keyboard,
                    BACK_TAB,
                    &route,
                ))
            } else {
                count_arrow_keys(&mut keyboard, game.position(), best_spot.piece)
            };
            key_counts.push(key_count + 1);
            game.play(&route).unwrap();
            if !game.position().is_game_over() {
                keyboard.submit_line();
            }
        }
        latencies.append(&mut keyboard.latencies);
        output_sizes.append(&mut keyboard.output_sizes);
        if key_counts.len() == POSITION_COUNT {
            break;
        }
    }
    let mean = key_counts.iter().sum::<usize>() as f64 / POSITION_COUNT as f64;
    println!(
        "{mean:.2} keys with Enter, over {POSITION_COUNT} positions ({clean_fit_count} clean fits)"
    );
    print_percentiles("keys to the advisor's choice", key_counts);
    print_percentiles("an aiming key to its effect", latencies);
    print_percentiles("bytes for an aiming key, in colour", output_sizes);
}

/// Returns the number of presses of `key` after which the input line equals `route`.
fn count_presses(keyboard: &mut KeyPressRecorder, key: &str, route: &str) -> usize {
    keyboard.clear_line();
    let mut key_count = 0;
    while keyboard.line != route {
        keyboard.press_key(key);
        key_count += 1;
    }
    key_count
}

/// Returns the number of key presses to aim at `target` by matching its rotation and then moving
/// horizontally.
fn count_arrow_keys(keyboard: &mut KeyPressRecorder, position: &Position, target: Piece) -> usize {
    let spots = position.spots();
    let find_spot_index = |piece| spots.iter().position(|spot| spot.piece == piece);
    let mut piece = position.piece().unwrap().to_canonical();
    let mut key_count = 0;
    keyboard.clear_line();
    while key_count == 0 || piece != target {
        let key = if piece.rotation() != target.rotation() {
            if key_count > 0 && piece.rotation().clockwise() == target.rotation() {
                UP
            } else {
                DOWN
            }
        } else if (target.left(), find_spot_index(target)) > (piece.left(), find_spot_index(piece))
        {
            RIGHT
        } else {
            LEFT
        };
        keyboard.press_key(key);
        key_count += 1;
        piece = find_aimed_piece(&spots, &keyboard.line);
    }
    key_count
}

/// Returns the placement in `spots` whose route is the input line `line`.
fn find_aimed_piece(spots: &[Spot], line: &str) -> Piece {
    spots.iter().find(|spot| spot.route.to_string() == line).unwrap().piece
}

/// Sends key presses and records the latency and output size of each.
struct KeyPressRecorder {
    pty: Pty,
    line: String,
    latencies: Vec<Duration>,
    output_sizes: Vec<usize>,
}

impl KeyPressRecorder {
    fn new(mut pty: Pty) -> Self {
        pty.read_until_bytes(END_SYNCHRONIZED_UPDATE);
        Self { pty, line: String::new(), latencies: Vec::new(), output_sizes: Vec::new() }
    }

    fn press_key(&mut self, key: &str) {
        let start = Instant::now();
        let output = self.pty.send_keys(key).read_until_bytes(END_SYNCHRONIZED_UPDATE);
        self.latencies.push(start.elapsed());
        self.output_sizes.push(output.len());
        let output = String::from_utf8(output).unwrap();
        let (_, line) = output.rsplit_once("]> ").unwrap();
        self.line = line.split('\x1b').next().unwrap().into();
    }

    fn clear_line(&mut self) {
        if !std::mem::take(&mut self.line).is_empty() {
            self.pty.send_keys(CTRL_C).read_until_bytes(END_SYNCHRONIZED_UPDATE);
        }
    }

    fn submit_line(&mut self) {
        self.line.clear();
        self.pty.send_keys("\r").read_until_bytes(b"-8-9+");
        self.pty.read_until_bytes(END_SYNCHRONIZED_UPDATE);
    }
}
