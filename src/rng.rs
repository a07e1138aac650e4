//! Random number generation that is reproducible across releases and platforms.

use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// A seeded generator with its own range sampling. Saved games depend on every generated value, and
/// the sampling algorithms of `rand` may change between releases.
#[derive(Debug, Clone)]
pub struct GameRng(Xoshiro256PlusPlus);

impl GameRng {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Returns a random integer in `0..bound`.
    #[inline]
    pub fn sample_below(&mut self, bound: usize) -> usize {
        // Multiply `bound` by the random value, interpreted as a fraction of 2^64.
        let scaled = u128::from(self.next_u64()) * bound as u128;
        (scaled >> u64::BITS) as usize
    }

    pub fn sample_range(&mut self, range: Range<usize>) -> usize {
        range.start + self.sample_below(range.len())
    }
}
