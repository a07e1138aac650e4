//! A self-play agent that generates training states from modern games.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tetris::Kind;
use tetris::advisor::tuning::{Network, TrainingState};

use crate::SelfPlayAgent;
use crate::trainer::TrainingSample;

/// The number of visible pieces: the active piece plus the preview queue.
const VISIBLE_PIECE_COUNT: usize = 6;
/// A narrow beam is sufficient to complete a multi-piece plan, and produces samples much faster
/// than a wide one.
const BEAM_WIDTH: usize = 2;
/// The search evaluates many states that greedy play never reaches, so every second sample is an
/// off-policy successor, selected after adding random noise of up to this amount to each cost.
const OFF_POLICY_NOISE: f32 = 3.0;
/// Noise large enough to make the selection of a placement approximately uniform.
const EXPLORATION_NOISE: f32 = 100.0;

pub struct ScoreAgent {
    state: TrainingState,
    /// An alternative successor of the previous state, to be used for the next sample.
    off_policy_state: Option<TrainingState>,
    queue: Vec<Kind>,
    rng: Xoshiro256PlusPlus,
    exploration_rate: f32,
    loss_count: u32,
}

impl ScoreAgent {
    /// Creates an agent with its own RNG, so its piece sequence differs from that of any game seed.
    pub fn new(seed: u64, exploration_rate: f32) -> Self {
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            state: TrainingState::new(Kind::O),
            off_policy_state: None,
            queue: Vec::new(),
            rng,
            exploration_rate,
            loss_count: 0,
        }
    }

    fn fill_queue(&mut self) {
        while self.queue.len() < VISIBLE_PIECE_COUNT {
            let mut bag = Kind::ALL;
            bag.shuffle(&mut self.rng);
            self.queue.extend(bag);
        }
    }

    fn choose_successor(
        &mut self,
        successors: &[(TrainingState, f32)],
        noise: f32,
    ) -> Option<TrainingState> {
        let noisy_successors =
            successors.iter().map(|(state, cost)| (state, cost + noise * self.rng.random::<f32>()));
        noisy_successors.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(state, _)| *state)
    }

    fn advance_game(&mut self, successors: &[(TrainingState, f32)]) {
        let played = self.queue.remove(0);
        let should_explore = self.rng.random::<f32>() < self.exploration_rate;
        let next = if should_explore {
            self.choose_successor(successors, EXPLORATION_NOISE)
        } else {
            successors.first().map(|&(best, _)| best)
        };
        self.loss_count += u32::from(next.is_none());
        self.state = next.unwrap_or(TrainingState::new(played));
        let noise = OFF_POLICY_NOISE * self.rng.random::<f32>();
        self.off_policy_state = self.choose_successor(successors, noise);
    }
}

impl SelfPlayAgent for ScoreAgent {
    fn generate_sample(&mut self, network: &Network) -> TrainingSample {
        self.fill_queue();
        let off_policy_state = self.off_policy_state.take();
        let state = off_policy_state.unwrap_or(self.state);
        let (cost, successors) =
            state.search_successors(*network, &self.queue[..VISIBLE_PIECE_COUNT], BEAM_WIDTH);
        // Deeper search nodes have fewer known pieces, so train on every queue length.
        let known_count = self.rng.random_range(0..VISIBLE_PIECE_COUNT);
        let sample =
            TrainingSample { features: state.extract_features(&self.queue[..known_count]), cost };
        if off_policy_state.is_none() {
            self.advance_game(&successors);
        }
        sample
    }

    fn take_loss_count(&mut self) -> u32 {
        std::mem::take(&mut self.loss_count)
    }
}
