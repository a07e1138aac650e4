//! A floating-point version of the network, trained by gradient descent.

use std::collections::VecDeque;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tetris::advisor::tuning;

/// The number of most recent samples retained for training.
const REPLAY_BUFFER_CAPACITY: usize = 1 << 14;
const STEPS_PER_ROUND: usize = 4;
const BATCH_SIZE: usize = 256;
/// The error is clamped to this magnitude, which bounds the gradient of each sample.
const MAX_ERROR: f32 = 0.5;

/// The features of a board and its target cost.
#[derive(Clone, Default)]
pub struct TrainingSample {
    pub features: Vec<u16>,
    pub cost: f32,
}

pub struct Trainer {
    hidden_unit_count: usize,
    /// Indexed by `feature * hidden_unit_count + unit_index`.
    input: Layer,
    output: Layer,
    direct: Layer,
    replay_buffer: VecDeque<TrainingSample>,
    rng: Xoshiro256PlusPlus,
}

impl Trainer {
    pub fn new(feature_count: usize, hidden_unit_count: usize) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(u64::MAX);
        Self {
            hidden_unit_count,
            input: Layer::new(
                (0..feature_count * hidden_unit_count)
                    .map(|_| rng.random_range(-0.02..0.02))
                    .collect(),
            ),
            output: Layer::new([0.1, -0.1].into_iter().cycle().take(hidden_unit_count).collect()),
            direct: Layer::new(vec![0.0; feature_count]),
            replay_buffer: VecDeque::new(),
            rng,
        }
    }

    pub fn encode_weights(&self) -> Vec<u8> {
        tuning::encode_weights(&self.input.weights, &self.output.weights, &self.direct.weights)
    }

    pub fn add_samples(&mut self, samples: Vec<TrainingSample>) {
        self.replay_buffer.extend(samples);
        self.replay_buffer.drain(..self.replay_buffer.len().saturating_sub(REPLAY_BUFFER_CAPACITY));
    }

    pub fn train_round(&mut self, learning_rate: f32) {
        if self.replay_buffer.is_empty() {
            return;
        }
        for _ in 0..STEPS_PER_ROUND {
            for _ in 0..BATCH_SIZE {
                let sample_index = self.rng.random_range(0..self.replay_buffer.len());
                self.accumulate_gradient(sample_index);
            }
            for layer in [&mut self.input, &mut self.output, &mut self.direct] {
                layer.apply_adam_step(learning_rate);
            }
        }
    }

    /// Accumulates the gradient of half the squared error of the sample at `sample_index`.
    fn accumulate_gradient(&mut self, sample_index: usize) {
        let sample = &self.replay_buffer[sample_index];
        let features = sample.features.iter().map(|&feature| usize::from(feature));
        let input_range = |feature: usize| {
            feature * self.hidden_unit_count..(feature + 1) * self.hidden_unit_count
        };

        let mut sums = vec![0.0; self.hidden_unit_count];
        let mut cost = 0.0;
        for feature in features.clone() {
            add_elementwise(&mut sums, &self.input.weights[input_range(feature)]);
            cost += self.direct.weights[feature];
        }
        for (sum, weight) in sums.iter().zip(&self.output.weights) {
            cost += sum.max(0.0) * weight;
        }

        let error = (cost - sample.cost).clamp(-MAX_ERROR, MAX_ERROR);
        let mut unit_gradients = vec![0.0; self.hidden_unit_count];
        for (unit_index, &sum) in sums.iter().enumerate().filter(|&(_, &sum)| sum > 0.0) {
            self.output.gradient[unit_index] += error * sum;
            unit_gradients[unit_index] = error * self.output.weights[unit_index];
        }
        for feature in features {
            add_elementwise(&mut self.input.gradient[input_range(feature)], &unit_gradients);
            self.direct.gradient[feature] += error;
        }
    }
}

fn add_elementwise(totals: &mut [f32], values: &[f32]) {
    for (total, value) in totals.iter_mut().zip(values) {
        *total += value;
    }
}

/// A layer's weights and their Adam optimizer state.
struct Layer {
    weights: Vec<f32>,
    gradient: Vec<f32>,
    /// Exponential moving averages of the gradient and of its square.
    mean: Vec<f32>,
    mean_square: Vec<f32>,
}

impl Layer {
    fn new(weights: Vec<f32>) -> Self {
        let zeros = vec![0.0; weights.len()];
        Self { weights, gradient: zeros.clone(), mean: zeros.clone(), mean_square: zeros }
    }

    fn apply_adam_step(&mut self, learning_rate: f32) {
        /// Prevents the moving averages of an unused weight from becoming subnormal, which is slow.
        const SUBNORMAL_OFFSET: f32 = 1e-20;
        const EPSILON: f32 = 1e-3;
        let means = self.mean.iter_mut().zip(&mut self.mean_square);
        for ((weight, gradient), (mean, mean_square)) in
            self.weights.iter_mut().zip(&mut self.gradient).zip(means)
        {
            let gradient = std::mem::take(gradient);
            *mean = 0.9 * *mean + 0.1 * gradient + SUBNORMAL_OFFSET;
            *mean_square = 0.999 * *mean_square + 0.001 * gradient * gradient + SUBNORMAL_OFFSET;
            *weight -= learning_rate * *mean / (mean_square.sqrt() + EPSILON);
        }
    }
}
