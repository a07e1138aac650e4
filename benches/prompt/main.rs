//! Benchmarks everything except batch evaluation. Interactive features run in a pseudo-terminal.
//!
//!     cargo bench --bench prompt [PART]

#[cfg(unix)]
mod advice;
#[cfg(unix)]
mod aiming;
#[cfg(unix)]
mod games;
#[cfg(unix)]
mod support;
#[cfg(unix)]
mod timing;

#[cfg(unix)]
fn main() {
    let benchmarks: &[(&str, fn())] = &[
        ("aiming", aiming::bench_placement_selection),
        ("stored", games::bench_stored_games),
        ("long", games::bench_long_games),
        ("scripts", games::bench_scripts),
        ("grid", games::bench_live_grid),
        ("hints", advice::bench_hints),
        ("reviews", advice::bench_reviews),
        ("puzzles", advice::bench_puzzles),
        ("challenges", advice::bench_challenges),
    ];
    let requested_name = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    for (name, run_benchmark) in benchmarks {
        if requested_name.as_ref().is_none_or(|requested_name| requested_name == name) {
            run_benchmark();
        }
    }
}

#[cfg(not(unix))]
fn main() {
    println!("this benchmark needs Unix pseudo-terminals");
}
