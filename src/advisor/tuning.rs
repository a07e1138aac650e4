//! The interface that `examples/tune` uses to train the advisor's weights. Not a stable API.

pub use super::network::{HIDDEN_UNIT_COUNT, Network, count_features};
use super::network::{INPUT_SCALE, OUTPUT_SCALE};
use super::scoring::ScoreHeuristic;
use crate::board::Board;
use crate::game::{Rules, Tally, spawn_modern_piece};
use crate::movegen::falling;
use crate::piece::Kind;
use crate::search::{BeamSearch, HoldCandidate, SearchState};

/// Returns the feature indices of `board`, one per occurrence.
pub fn extract_features(board: &Board) -> Vec<u16> {
    let mut features = Vec::new();
    super::features::collect_features(board, &mut features);
    features
}

/// Quantizes the `input`, `output` and `direct` weights and serializes them for [`Network::new`].
pub fn encode_weights(input: &[f32], output: &[f32], direct: &[f32]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (weights, scale) in [(input, INPUT_SCALE), (output, OUTPUT_SCALE), (direct, OUTPUT_SCALE)] {
        // `f32::round` compiles to a function call on targets without a rounding instruction.
        let quantize = |weight: f32| (weight * scale + 0.5_f32.copysign(weight)) as i16;
        bytes.extend(weights.iter().flat_map(|&weight| quantize(weight).to_le_bytes()));
    }
    bytes
}

impl Network<'_> {
    /// Spawns a random piece on `board` and returns each successor board with its static
    /// evaluation. `random_below(n)` must return a random number in `0..n`; it selects the piece
    /// kind and the spawn position.
    pub fn sample_successors(
        &self,
        board: &Board,
        mut random_below: impl FnMut(usize) -> usize,
    ) -> Vec<(Board, f32)> {
        let kinds = self.rules.kinds();
        let kind = kinds[random_below(kinds.len())];
        let start_index = random_below(self.rules.iter_spawn_positions(kind).len());
        let mut scratch = Vec::new();
        let mut boards = Vec::new();
        for placement in
            falling::find_placements(self.rules, board, self.rules.iter_spawn_positions(kind))
        {
            if placement.starts.contains(start_index) {
                let next_board = board.with_piece(placement.piece);
                boards.push((next_board, self.evaluate_board(&next_board, &mut scratch)));
            }
        }
        boards
    }
}

/// The cost of a lost modern game, which exceeds the cost of any non-terminal state.
const GAME_OVER_COST: f32 = 20.0;

/// The state of a modern game between two pieces, excluding the queue.
#[derive(Debug, Clone, Copy)]
pub struct TrainingState(SearchState);

impl TrainingState {
    /// Creates the initial state of a game, with `held` as the held piece.
    pub fn new(held: Kind) -> Self {
        let board = Board::empty(Rules::Modern.width());
        Self(SearchState {
            board,
            tally: Tally::default(),
            reserve: Some(HoldCandidate::Held(held)),
        })
    }

    /// Returns the feature indices of this state, with `known_kinds` as the visible queue.
    pub fn extract_features(&self, known_kinds: &[Kind]) -> Vec<u16> {
        let queue: Vec<_> = known_kinds.iter().copied().map(spawn_modern_piece).collect();
        let mut features = Vec::new();
        super::score_features::collect_features(&self.0, &queue, &mut features);
        features
    }

    /// Runs a beam search of `beam_width` states over `queue`, using `network` for evaluation.
    ///
    /// Returns the cost of this state and its successors, best first. Each successor results from
    /// placing `queue[0]` or the held piece, and has the cost from the deepest layer that it
    /// reached. There are no successors if every path loses.
    pub fn search_successors(
        &self,
        network: Network,
        queue: &[Kind],
        beam_width: usize,
    ) -> (f32, Vec<(Self, f32)>) {
        let rules = Rules::Modern;
        let pieces: Vec<_> = queue.iter().copied().map(spawn_modern_piece).collect();
        let remaining_pieces = &pieces[1..];
        let mut root_placements = Vec::new();
        self.0.generate_moves(rules, pieces[0], &mut root_placements);
        let mut heuristic = ScoreHeuristic::new(network);
        let beam_search = BeamSearch {
            rules,
            start: self.0,
            root_placements: &root_placements,
            queue: remaining_pieces,
            target_row_count: None,
        };
        let result = beam_search.run(&mut heuristic, beam_width);
        if result.best_path.len() < queue.len() {
            return (GAME_OVER_COST, Vec::new());
        }
        let mut ranked: Vec<_> = result.root_evaluations.into_iter().zip(root_placements).collect();
        ranked.sort_by(|(a, _), (b, _)| a.compare(b));
        let cost = ranked[0].0.cost;
        let successors = ranked.into_iter().map(|(evaluation, root_placement)| {
            let mut state = self.0;
            state.apply_move(rules, root_placement);
            (Self(state), evaluation.cost)
        });
        (cost.min(GAME_OVER_COST), successors.filter(|(_, cost)| cost.is_finite()).collect())
    }
}
