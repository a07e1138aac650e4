//! `tetris auto`

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::value_parser;
use indicatif::ProgressBar;
use signal_hook::consts::SIGINT;
use tetris::text::format_count;
use tetris::{Game, Position, Rules, advisor, parallel};

use super::{Result, options, output};
use crate::diagnostics::WRITE_ERROR_CONTEXT;
use crate::game_number;
use crate::terminal::{INTERRUPTED, progress};

/// The exit code that a shell reports for a process terminated by `SIGINT`.
const INTERRUPTED_EXIT_CODE: u8 = 130;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The rule set
    #[arg(long, default_value = "basecase", ignore_case = true)]
    #[arg(value_parser = options::create_name_parser(&Rules::ALL, Rules::summary))]
    rules: Rules,
    /// The number of games to play
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// The seed of the first game; incremented by 1 for each subsequent game
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop each game after N pieces
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    max_pieces: u32,
}

pub fn run(args: &Args) -> Result {
    INTERRUPTED.register_signal(SIGINT)?;
    let first_seed = args.seed.unwrap_or_else(game_number::generate_seed);
    let runner = GameRunner {
        args,
        statistics: Mutex::default(),
        bar: progress::create_bar(args.games.into(), "{pos} of {len} games, {msg}, {elapsed}"),
        is_output_closed: AtomicBool::new(false),
    };
    writeln!(io::stdout(), "seed\tpieces\tlines\tscore").context(WRITE_ERROR_CONTEXT)?;
    let play_game =
        |game_index: usize| runner.play_game(first_seed.wrapping_add(game_index as u64));
    let print_result = |final_position: Option<Position>| {
        final_position.map_or(Ok(()), |final_position| runner.print_result(&final_position))
    };
    parallel::run_jobs_in_order(args.games as usize, play_game, print_result)
        .context(WRITE_ERROR_CONTEXT)?;
    runner.bar.finish_and_clear();

    if !runner.is_output_closed.into_inner() {
        let statistics = runner.statistics.into_inner().expect("mutex should not be poisoned");
        // Ignore a write error on stderr: the table on stdout is already complete.
        let _ = writeln!(io::stderr(), "{}", statistics.format_summary());
    }
    Ok(if INTERRUPTED.is_set() { INTERRUPTED_EXIT_CODE.into() } else { ExitCode::SUCCESS })
}

/// The state shared by the worker threads.
struct GameRunner<'a> {
    args: &'a Args,
    statistics: Mutex<RunStatistics>,
    bar: ProgressBar,
    /// Whether stdout was closed by its reader or a write to it failed.
    is_output_closed: AtomicBool,
}

impl GameRunner<'_> {
    /// Plays the game with `seed` and returns its final position, or `None` if the run was stopped
    /// before the game started.
    fn play_game(&self, seed: u64) -> Option<Position> {
        /// The number of pieces between progress updates, chosen to keep the progress bar smooth at
        /// negligible overhead.
        const PIECES_PER_REPORT: u32 = 32;

        if self.should_stop() {
            return None;
        }
        let mut position = Game::new(self.args.rules, seed).position().clone();
        let mut remaining_piece_count = self.args.max_pieces;
        while remaining_piece_count > 0 && position.ending().is_none() && !self.should_stop() {
            let piece_count = remaining_piece_count.min(PIECES_PER_REPORT);
            self.report_progress(play_pieces(&mut position, piece_count));
            remaining_piece_count -= piece_count;
        }
        Some(position)
    }

    fn should_stop(&self) -> bool {
        INTERRUPTED.is_set() || self.is_output_closed.load(Ordering::Relaxed)
    }

    fn report_progress(&self, increment: RunStatistics) {
        let mut statistics = self.statistics.lock().expect("mutex should not be poisoned");
        statistics.add(increment);
        self.bar.set_message(format!(
            "{} pieces, {} rows",
            statistics.piece_count, statistics.row_count
        ));
        progress::show_bar_if_slow(&self.bar);
        if output::is_stdout_closed() {
            self.is_output_closed.store(true, Ordering::Relaxed);
        }
    }

    fn print_result(&self, final_position: &Position) -> io::Result<()> {
        let seed = final_position.setup().seed();
        let tally = final_position.tally();
        let row = format!("{seed}\t{}\t{}\t{}", tally.pieces, tally.rows, tally.score);
        self.bar.inc(1);
        let write_result = self.bar.suspend(|| writeln!(io::stdout(), "{row}"));
        write_result.inspect_err(|_| self.is_output_closed.store(true, Ordering::Relaxed))
    }
}

fn play_pieces(position: &mut Position, piece_count: u32) -> RunStatistics {
    let start = Instant::now();
    let tally_before = position.tally();
    for _ in 0..piece_count {
        let Some(best_spot) = advisor::best(position) else { break };
        position.play(&best_spot.route).expect("the advisor's route should be legal");
    }
    let tally_after = position.tally();
    RunStatistics {
        piece_count: (tally_after.pieces - tally_before.pieces).into(),
        row_count: (tally_after.rows - tally_before.rows).into(),
        loss_count: position.is_game_over().into(),
        total_time: start.elapsed(),
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct RunStatistics {
    piece_count: u64,
    row_count: u64,
    loss_count: u64,
    /// The elapsed time, summed over all worker threads.
    total_time: Duration,
}

impl RunStatistics {
    fn add(&mut self, other: Self) {
        self.piece_count += other.piece_count;
        self.row_count += other.row_count;
        self.loss_count += other.loss_count;
        self.total_time += other.total_time;
    }

    /// Formats the totals. Playing strength is reported as rows per loss, because the mean per game
    /// would mostly reflect the `--max-pieces` limit.
    fn format_summary(&self) -> String {
        let losses_text = match self.row_count.checked_div(self.loss_count) {
            Some(rows_per_loss) => format!(
                "{} lost: {rows_per_loss} rows per loss",
                format_count(self.loss_count, "game")
            ),
            None => "no game lost".into(),
        };
        let milliseconds_per_piece =
            self.total_time.as_secs_f64() * 1e3 / self.piece_count.max(1) as f64;
        let pieces_text = format_count(self.piece_count, "piece");
        let rows_text = format_count(self.row_count, "row");
        format!(
            "{pieces_text}, {rows_text}, {losses_text}\n{milliseconds_per_piece:.2} ms per piece on one core"
        )
    }
}
