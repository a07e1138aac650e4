//! A self-play agent that generates training boards from BaseCase or relaxed games.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tetris::advisor::tuning::{self, Network};
use tetris::{Board, Game, Rules};

use crate::SelfPlayAgent;
use crate::trainer::TrainingSample;

/// Consecutive boards are highly correlated, so only every second board is sampled.
const PIECES_PER_SAMPLE: usize = 2;
/// The maximum random noise added to each cost, so that near-optimal placements are also played.
const MAX_COST_NOISE: f32 = 0.15;

pub struct SurvivalAgent {
    empty_board: Board,
    board: Board,
    rng: Xoshiro256PlusPlus,
    exploration_rate: f32,
    loss_count: u32,
}

impl SurvivalAgent {
    /// Creates an agent with its own RNG, so its piece sequence differs from that of any game seed.
    pub fn new(rules: Rules, seed: u64, exploration_rate: f32) -> Self {
        let empty_board = *Game::new(rules, 0).position().board();
        Self {
            empty_board,
            board: empty_board,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            exploration_rate,
            loss_count: 0,
        }
    }

    /// Returns the board after placing one random piece, or `None` if that piece has no placement.
    fn choose_successor(&mut self, network: &Network) -> Option<Board> {
        let boards =
            network.sample_successors(&self.board, |bound| self.rng.random_range(0..bound));
        let should_explore = self.rng.random::<f32>() < self.exploration_rate;
        let noisy_successors = boards.into_iter().map(|(board, cost)| {
            let noise = MAX_COST_NOISE * self.rng.random::<f32>();
            (board, if should_explore { noise } else { cost + noise })
        });
        noisy_successors.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(board, _)| board)
    }
}

impl SelfPlayAgent for SurvivalAgent {
    fn generate_sample(&mut self, network: &Network) -> TrainingSample {
        let sample = TrainingSample {
            features: tuning::extract_features(&self.board),
            cost: network.evaluate_one_ply(&self.board),
        };
        for _ in 0..PIECES_PER_SAMPLE {
            let Some(board) = self.choose_successor(network) else {
                self.board = self.empty_board;
                self.loss_count += 1;
                break;
            };
            self.board = board;
        }
        sample
    }

    fn take_loss_count(&mut self) -> u32 {
        std::mem::take(&mut self.loss_count)
    }
}
