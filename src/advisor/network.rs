//! Static evaluation by a small neural network over a list of features.
//!
//! ```text
//! cost = sum of direct[f]  +  sum over hidden units u of output[u] * max(0, sum of input[f][u])
//! ```
//!
//! where `f` ranges over the features in the list. The weights are integers, so the cost is
//! identical on every processor. They are read directly from the executable, without copying.

use super::{features, score_features};
use crate::board::Board;
use crate::game::Rules;

/// The size of the hidden layer. The network for the relaxed rules has only direct weights.
pub const HIDDEN_UNIT_COUNT: usize = 64;
/// The fixed-point scale of the input weights. The other weights use `OUTPUT_SCALE`.
pub const INPUT_SCALE: f32 = 1024.0;
pub const OUTPUT_SCALE: f32 = 4096.0;

/// A little-endian `i16`.
type Weight = [u8; 2];

/// The network weights for one rule set.
#[derive(Debug, Clone, Copy)]
pub struct Network<'a> {
    pub(super) rules: Rules,
    /// The feature-to-hidden-unit weights, indexed by feature. Empty if there is no hidden layer.
    input: &'a [[Weight; HIDDEN_UNIT_COUNT]],
    /// The output weight of each hidden unit.
    output: &'a [Weight],
    /// The linear weight of each feature, which bypasses the hidden layer.
    direct: &'a [Weight],
}

/// Aligns the data so that each feature's input weights span two cache lines instead of three.
#[repr(align(64))]
struct CacheAligned<T: ?Sized>(T);

static BASECASE_WEIGHTS: &CacheAligned<[u8]> =
    &CacheAligned(*include_bytes!("weights/basecase.bin"));
static RELAXED_WEIGHTS: &[u8] = include_bytes!("weights/relaxed.bin");
static MODERN_WEIGHTS: &CacheAligned<[u8]> = &CacheAligned(*include_bytes!("weights/modern.bin"));

impl<'a> Network<'a> {
    pub(super) fn from_embedded_weights(rules: Rules) -> Self {
        let bytes = match rules {
            Rules::BaseCase => &BASECASE_WEIGHTS.0,
            Rules::Relaxed => RELAXED_WEIGHTS,
            Rules::Modern => &MODERN_WEIGHTS.0,
        };
        Self::new(rules, bytes)
    }

    /// Creates a network for `rules` that borrows its weights from `bytes`: the input and output
    /// weights, if there is a hidden layer, followed by the direct weights.
    pub fn new(rules: Rules, bytes: &'a [u8]) -> Self {
        let feature_count = count_features(rules);
        let (weights, _) = bytes.as_chunks();
        let (hidden_weights, direct) = weights.split_at(weights.len() - feature_count);
        let (input, output) =
            hidden_weights.split_at(hidden_weights.len().saturating_sub(HIDDEN_UNIT_COUNT));
        assert!(
            input.is_empty() || input.len() == feature_count * HIDDEN_UNIT_COUNT,
            "input weight count {} does not match {feature_count} features: rerun examples/tune",
            input.len()
        );
        Self { rules, input: input.as_chunks().0, output, direct }
    }

    /// Returns the static evaluation of `board`, an estimate of the cost defined in
    /// [`lookahead`](super::lookahead). `scratch` is a reusable buffer that avoids an allocation
    /// per call.
    #[inline(always)]
    pub(super) fn evaluate_board(&self, board: &Board, scratch: &mut Vec<u16>) -> f32 {
        features::collect_features(board, scratch);
        self.evaluate_features(scratch)
    }

    #[inline(always)]
    pub(super) fn evaluate_features(&self, features: &[u16]) -> f32 {
        // Local copies stay in registers; fields of `self` would be reloaded for each feature.
        let Self { input, direct: direct_weights, .. } = *self;
        let mut direct_sum = 0;
        let mut activations = [0_i16; HIDDEN_UNIT_COUNT];
        for &feature in features {
            direct_sum += i32::from(i16::from_le_bytes(direct_weights[usize::from(feature)]));
            if let Some(weights) = input.get(usize::from(feature)) {
                for (activation, &weight) in activations.iter_mut().zip(weights) {
                    *activation = activation.saturating_add(i16::from_le_bytes(weight));
                }
            }
        }
        let mut hidden_sum = 0;
        for (&activation, &weight) in activations.iter().zip(self.output) {
            hidden_sum +=
                i64::from(i32::from(activation.max(0)) * i32::from(i16::from_le_bytes(weight)));
        }
        (direct_sum as f32 + hidden_sum as f32 / INPUT_SCALE) / OUTPUT_SCALE
    }
}

/// Returns the number of input features of the network for `rules`.
pub fn count_features(rules: Rules) -> usize {
    match rules {
        Rules::BaseCase | Rules::Relaxed => features::FEATURE_COUNT,
        Rules::Modern => score_features::FEATURE_COUNT,
    }
}
