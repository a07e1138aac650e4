//! Timing and reporting.

use std::time::{Duration, Instant};

pub fn measure_duration<T>(operation: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let result = std::hint::black_box(operation());
    let duration = start.elapsed();
    drop(result);
    duration
}

/// Calls `measure_run` `run_count` times and prints the percentiles of the durations as `name`.
pub fn run_benchmark(name: &str, run_count: usize, mut measure_run: impl FnMut() -> Duration) {
    print_percentiles(name, (0..run_count).map(|_| measure_run()).collect());
}

pub fn print_percentiles<T: Ord + std::fmt::Debug>(name: &str, mut samples: Vec<T>) {
    samples.sort();
    let get_percentile = |percent: usize| &samples[(samples.len() - 1) * percent / 100];
    println!(
        "{name:52} median {:9.2?}  99% {:9.2?}  most {:9.2?}",
        get_percentile(50),
        get_percentile(99),
        get_percentile(100)
    );
}
