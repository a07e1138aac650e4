//! Beam search over a known piece sequence, generic over the heuristic.
//!
//! Each *layer* adds one piece. Every placement of that piece is applied to every state of the
//! previous layer, and the lowest-cost states are kept. The search is bounded by the beam width and
//! has no time limit, so the result is identical on every machine.
//!
//! Challenge par values are computed with this search, so the order in which it generates and
//! selects states must never change.

mod line_clear;
mod state;

use std::cmp::Ordering;
use std::collections::HashSet;

use fearless_simd::dispatch;
pub use line_clear::LineClearHeuristic;
pub use state::{HoldCandidate, SPAWN_ROW_COUNT, SearchMove, SearchState};

use crate::game::{LockResult, Rules};
use crate::piece::Piece;
use crate::simd;

/// A cost function for search states. Lower is better.
pub trait Heuristic {
    /// The weight of each piece's cost relative to that of the previous piece.
    const DISCOUNT: f32 = 1.0;

    /// Returns the estimated future cost of `state`, given the known next pieces in `queue`.
    fn evaluate_state(&mut self, state: &SearchState, queue: &[Piece]) -> f32;

    /// Returns the immediate cost of `lock`, which results in `next_state`.
    fn evaluate_lock(&self, _lock: &LockResult, _next_state: &SearchState) -> f32 {
        0.0
    }
}

/// The inputs of a beam search.
#[derive(Debug, Clone, Copy)]
pub struct BeamSearch<'a> {
    pub rules: Rules,
    pub start: SearchState,
    /// The candidate moves for the first piece.
    pub root_placements: &'a [SearchMove],
    /// The subsequent pieces, each at its spawn position.
    pub queue: &'a [Piece],
    /// The total number of cleared rows at which the search stops, if any.
    pub target_row_count: Option<u32>,
}

/// The search outcome for one root placement.
#[derive(Debug, Clone, Copy)]
pub struct RootEvaluation {
    /// The number of layers that remained when this root's last path was pruned or reached game
    /// over.
    depth_deficit: usize,
    /// The minimum cost in the deepest layer that this root reached.
    pub cost: f32,
}

impl RootEvaluation {
    /// Orders the better evaluation first: by `depth_deficit`, then by `cost`.
    pub fn compare(&self, other: &Self) -> Ordering {
        self.depth_deficit.cmp(&other.depth_deficit).then(self.cost.total_cmp(&other.cost))
    }
}

#[derive(Debug)]
pub struct SearchResult {
    /// One evaluation per element of `BeamSearch::root_placements`, in the same order.
    pub root_evaluations: Vec<RootEvaluation>,
    /// The best path, starting with its root placement. Empty if every root placement is an
    /// immediate game over.
    pub best_path: Vec<SearchMove>,
    /// Whether `best_path` reaches the target row count.
    pub is_solved: bool,
}

/// A state selected for the beam.
struct BeamNode {
    state: SearchState,
    /// The discounted sum of the lock costs from the start state to `state`.
    path_cost: f32,
    /// The cumulative discount applied to the cost of the next piece.
    discount_factor: f32,
    /// An index into `BeamSearch::root_placements`.
    root_index: usize,
}

/// An evaluated state, stored as a parent in the previous layer and the move applied to it.
#[derive(Clone, Copy)]
struct ChildNode {
    cost: f32,
    parent_index: u32,
    placement: SearchMove,
}

/// The cost of a state that reaches the goal, which is lower than any heuristic cost.
const SOLVED_COST: f32 = -1000.0;

impl BeamSearch<'_> {
    /// Runs the search with `heuristic`, keeping at most `beam_width` states per layer.
    pub fn run(&self, heuristic: &mut impl Heuristic, beam_width: usize) -> SearchResult {
        let layer_count = 1 + self.queue.len();
        let worst_evaluation = RootEvaluation { depth_deficit: layer_count, cost: f32::INFINITY };
        let mut root_evaluations = vec![worst_evaluation; self.root_placements.len()];
        let mut beam = vec![BeamNode {
            state: self.start,
            path_cost: 0.0,
            discount_factor: 1.0,
            root_index: 0,
        }];
        let mut history = Vec::new();
        let mut is_solved = false;
        for depth in 0..layer_count {
            let children =
                dispatch!(simd::detect_level(), _ => self.expand_beam(heuristic, &beam, depth));
            for child in &children {
                let evaluation =
                    RootEvaluation { depth_deficit: layer_count - 1 - depth, cost: child.cost };
                let best = &mut root_evaluations[self.find_root_index(child, &beam, depth)];
                if evaluation.compare(best).is_lt() {
                    *best = evaluation;
                }
            }
            let (nodes, selected_children) =
                self.select_beam(heuristic, children, &beam, depth, beam_width);
            let Some(best) = nodes.first() else { break };
            is_solved = self.is_solved(&best.state);
            history.push(selected_children);
            beam = nodes;
            if is_solved {
                break;
            }
        }
        SearchResult { root_evaluations, best_path: reconstruct_best_path(&history), is_solved }
    }

    /// Returns the evaluated children of `beam` for the piece at `depth`, except immediate losses.
    #[inline(always)]
    fn expand_beam<H: Heuristic>(
        &self,
        heuristic: &mut H,
        beam: &[BeamNode],
        depth: usize,
    ) -> Vec<ChildNode> {
        let queue = &self.queue[depth..];
        let mut children = Vec::with_capacity(64 * beam.len());
        let mut placements = self.root_placements.to_vec();
        for (parent_index, node) in (0..).zip(beam) {
            if depth > 0 {
                node.state.generate_moves(self.rules, self.queue[depth - 1], &mut placements);
            }
            for &placement in &placements {
                let mut state = node.state;
                let lock = state.apply_move(self.rules, placement);
                let cost = if self.is_solved(&state) {
                    SOLVED_COST
                } else if state.is_lost(self.rules, lock.piece, queue.first()) {
                    continue;
                } else {
                    node.path_cost
                        + node.discount_factor
                            * (heuristic.evaluate_lock(&lock, &state)
                                + H::DISCOUNT * heuristic.evaluate_state(&state, queue))
                };
                children.push(ChildNode { cost, parent_index, placement });
            }
        }
        children
    }

    /// Selects up to `beam_width` distinct `children`, lowest cost first. Returns their beam nodes
    /// and the selected children.
    fn select_beam<H: Heuristic>(
        &self,
        heuristic: &H,
        children: Vec<ChildNode>,
        beam: &[BeamNode],
        depth: usize,
        beam_width: usize,
    ) -> (Vec<BeamNode>, Vec<ChildNode>) {
        let compare_children =
            |a: &usize, b: &usize| children[*a].cost.total_cmp(&children[*b].cost).then(a.cmp(b));
        // Transpositions often produce duplicate states, so shortlist twice the beam width.
        let mut shortlist: Vec<_> = (0..children.len()).collect();
        if shortlist.len() > 2 * beam_width {
            shortlist.select_nth_unstable_by(2 * beam_width, compare_children);
            shortlist.truncate(2 * beam_width);
        }
        shortlist.sort_unstable_by(compare_children);

        let mut seen = HashSet::new();
        let mut nodes = Vec::with_capacity(beam_width);
        let mut selected_children = Vec::with_capacity(beam_width);
        for child in shortlist.into_iter().map(|index| children[index]) {
            let BeamNode {
                mut state,
                path_cost: parent_path_cost,
                discount_factor: parent_discount_factor,
                ..
            } = beam[child.parent_index as usize];
            let lock = state.apply_move(self.rules, child.placement);
            if nodes.len() < beam_width && seen.insert((state.board, state.reserve)) {
                let path_cost = parent_path_cost
                    + parent_discount_factor * heuristic.evaluate_lock(&lock, &state);
                let discount_factor = parent_discount_factor * H::DISCOUNT;
                nodes.push(BeamNode {
                    state,
                    path_cost,
                    discount_factor,
                    root_index: self.find_root_index(&child, beam, depth),
                });
                selected_children.push(child);
            }
        }
        (nodes, selected_children)
    }

    fn find_root_index(&self, child: &ChildNode, beam: &[BeamNode], depth: usize) -> usize {
        if depth > 0 {
            return beam[child.parent_index as usize].root_index;
        }
        self.root_placements
            .iter()
            .position(|&placement| placement == child.placement)
            .expect("a child at depth 0 should be in `root_placements`")
    }

    #[inline(always)]
    fn is_solved(&self, state: &SearchState) -> bool {
        self.target_row_count.is_some_and(|row_count| state.tally.rows >= row_count)
    }
}

/// Returns the moves that lead to the best child in the last layer of `history`, root first.
fn reconstruct_best_path(history: &[Vec<ChildNode>]) -> Vec<SearchMove> {
    let mut path = Vec::new();
    let mut index = 0;
    for layer in history.iter().rev() {
        path.push(layer[index].placement);
        index = layer[index].parent_index as usize;
    }
    path.reverse();
    path
}
