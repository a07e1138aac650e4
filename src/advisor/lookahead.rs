//! Board evaluation by expectimax search over the unknown next pieces.
//!
//! A board's *size* is its filled cell count, in units of rows. Its *cost* is a discounted value:
//! an exponentially weighted average of the size over future pieces.
//!
//! ```text
//! cost(board) = (1 - discount) * size(board)
//!             + discount * mean over each next piece and spawn column
//!                          of the minimum over placements of cost(board after the placement)
//! ```
//!
//! A piece with no placement costs [`GAME_OVER_COST`]. Only line clears remove cells, so a low cost
//! implies a steady clear rate. The network is trained to estimate the cost without search (the
//! *static evaluation*). Applying the formula once or twice to those estimates improves them.

use fearless_simd::dispatch;

use super::network::Network;
use crate::board::Board;
use crate::game::Rules;
use crate::movegen::falling::{self, MAX_STARTS, ReachablePlacement};
use crate::piece::Kind;
use crate::simd;

/// The cost of a lost game, and the upper bound on the cost of a board.
pub const GAME_OVER_COST: f32 = 12.0;
/// A placement is near-optimal if its cost exceeds the best cost by at most this amount.
pub const TOLERANCE: f32 = 0.08;
/// The cost reduction per cleared row, so that a clear ranks first among similarly safe placements.
pub const BONUS_PER_ROW: f32 = 0.04;
/// The unit of board size: the approximate number of filled cells in a row of a typical stack.
const CELLS_PER_ROW: f32 = 16.0;
/// The discount factor under the BaseCase rules, where a suboptimal placement can cause a game over
/// 200 pieces later.
const BASECASE_DISCOUNT: f32 = 0.995;
/// The discount factor under the relaxed rules. Their placement errors are corrected quickly, so a
/// longer horizon would give almost the same cost to every placement.
const RELAXED_DISCOUNT: f32 = 0.95;
/// The two-ply search prunes placements whose static evaluation exceeds the best one by more than
/// this margin.
const PRUNING_MARGIN: f32 = 0.02;

/// A placement of the next piece, and the cost of the resulting board.
struct Successor {
    placement: ReachablePlacement,
    cost: f32,
}

impl Network<'_> {
    /// Returns the cost of `board`, searching one unknown piece ahead.
    pub fn evaluate_one_ply(&self, board: &Board) -> f32 {
        let kinds = self.rules.kinds();
        let expected_costs = kinds
            .iter()
            .map(|&kind| self.compute_mean_best_cost(kind, &self.generate_successors(board, kind)));
        compute_discounted_cost(self.rules, board, expected_costs.sum::<f32>() / kinds.len() as f32)
    }

    /// Returns the cost of `board`, searching two unknown pieces ahead.
    pub(super) fn evaluate_two_ply(&self, board: &Board) -> f32 {
        let kinds = self.rules.kinds();
        let mut total = 0.0;
        for &kind in kinds {
            let mut successors = self.generate_successors(board, kind);
            let best_costs = find_best_cost_by_start(&successors);
            successors.retain(|successor| {
                successor
                    .placement
                    .starts
                    .iter()
                    .any(|start_index| successor.cost <= best_costs[start_index] + PRUNING_MARGIN)
            });
            for successor in &mut successors {
                successor.cost =
                    self.evaluate_one_ply(&board.with_piece(successor.placement.piece));
            }
            total += self.compute_mean_best_cost(kind, &successors);
        }
        compute_discounted_cost(self.rules, board, total / kinds.len() as f32)
    }

    /// Returns every placement of `kind` on `board` that is reachable from any spawn position, with
    /// its static evaluation.
    fn generate_successors(&self, board: &Board, kind: Kind) -> Vec<Successor> {
        let mut scratch = Vec::with_capacity(256);
        // Compiled once per SIMD level, which also enables that level's bit-counting instructions.
        dispatch!(simd::detect_level(), _ => {
            let placements = falling::find_placements(self.rules, board, self.rules.iter_spawn_positions(kind));
            let mut successors = Vec::with_capacity(placements.len());
            for placement in placements {
                let cost = self.evaluate_board(&board.with_piece(placement.piece), &mut scratch);
                successors.push(Successor { placement, cost });
            }
            successors
        })
    }

    /// Returns the minimum cost in `successors`, averaged over the spawn positions of `kind`.
    fn compute_mean_best_cost(&self, kind: Kind, successors: &[Successor]) -> f32 {
        let start_count = self.rules.iter_spawn_positions(kind).len();
        find_best_cost_by_start(successors)[..start_count].iter().sum::<f32>() / start_count as f32
    }
}

fn compute_discounted_cost(rules: Rules, board: &Board, future_cost: f32) -> f32 {
    let discount = if rules.locks_only_when_stuck() { BASECASE_DISCOUNT } else { RELAXED_DISCOUNT };
    let cell_count: u32 = board.rows().iter().map(|row| row.len()).sum();
    let size = cell_count as f32 / CELLS_PER_ROW;
    GAME_OVER_COST.min((1.0 - discount) * size + discount * future_cost)
}

/// Returns, for each spawn position, the minimum cost of the `successors` reachable from it.
fn find_best_cost_by_start(successors: &[Successor]) -> [f32; MAX_STARTS] {
    let mut best_costs = [GAME_OVER_COST; MAX_STARTS];
    for successor in successors {
        // Iterate over all spawn positions without branching, so that the loop is vectorized.
        for (start_index, best_cost) in best_costs.iter_mut().enumerate() {
            let cost = if successor.placement.starts.contains(start_index) {
                successor.cost
            } else {
                GAME_OVER_COST
            };
            *best_cost = if cost < *best_cost { cost } else { *best_cost };
        }
    }
    best_costs
}
