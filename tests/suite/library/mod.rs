//! Tests of the library's public API.

mod advisor;
mod batch;
mod challenges;
mod frames;
mod modern;
mod puzzles;
pub mod review;
mod rules;
mod setups;
mod unreachable;

use proptest::test_runner::{Config, RngSeed};

/// Returns a proptest configuration that runs `case_count` cases from a fixed seed.
fn create_seeded_config(case_count: u32) -> Config {
    Config {
        cases: case_count,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
