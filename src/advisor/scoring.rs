//! The heuristic for modern games that are ranked by score.
//!
//! A state's *cost* is the discounted sum, over future pieces, of a baseline reward minus the
//! points scored, in thousands of points at level 1:
//!
//! ```text
//! cost(state) = minimum over the next placement of
//!               BASELINE_REWARD - points(placement) + height penalty + DISCOUNT * cost(next state)
//! ```
//!
//! The network is trained to estimate this cost without search, from the board features in
//! `features` and `score_features`.

use super::network::Network;
use super::score_features::collect_features;
use crate::game::LockResult;
use crate::piece::Piece;
use crate::search::{Heuristic, SearchState};

pub const DISCOUNT: f32 = 0.98;
/// The approximate reward per piece under near-optimal play. Subtracting it keeps costs near 0,
/// where the weights are precise.
const BASELINE_REWARD: f32 = 0.25;
/// The penalty per piece, multiplied by the square of the row count above `SAFE_HEIGHT`. The score
/// alone does not penalize a tall stack, which is risky for a human who follows the advice.
const HEIGHT_COST: f32 = 0.002;
const SAFE_HEIGHT: i8 = 6;

pub struct ScoreHeuristic<'a> {
    network: Network<'a>,
    features: Vec<u16>,
}

impl<'a> ScoreHeuristic<'a> {
    pub fn new(network: Network<'a>) -> Self {
        Self { network, features: Vec::with_capacity(256) }
    }
}

impl Heuristic for ScoreHeuristic<'_> {
    const DISCOUNT: f32 = DISCOUNT;

    #[inline(always)]
    fn evaluate_state(&mut self, state: &SearchState, queue: &[Piece]) -> f32 {
        collect_features(state, queue, &mut self.features);
        self.network.evaluate_features(&self.features)
    }

    #[inline(always)]
    fn evaluate_lock(&self, lock: &LockResult, next_state: &SearchState) -> f32 {
        let excess_height = f32::from((next_state.board.height() - SAFE_HEIGHT).max(0));
        BASELINE_REWARD - lock.compute_modern_points() as f32 / 1000.0
            + HEIGHT_COST * excess_height * excess_height
    }
}
