//! Ranks the placements of the active piece by beam search over the visible queue.

use std::iter;

use super::Advice;
use super::lookahead::{self, BONUS_PER_ROW};
use super::network::Network;
use super::scoring::ScoreHeuristic;
use crate::game::{Action, LockResult, Position, RankingMetric, Rules, spawn_modern_piece};
use crate::movegen::Spot;
use crate::piece::Piece;
use crate::search::{
    BeamSearch, Heuristic, HoldCandidate, LineClearHeuristic, RootEvaluation, SearchMove,
    SearchResult, SearchState,
};

/// The beam width multiplier for retrying a search in which every path ends in a game over.
const RETRY_WIDTH_FACTOR: usize = 20;
/// The regret per extra piece needed to reach the goal. `LOSS_REGRET` is the regret per piece by
/// which a loss occurs earlier.
const DELAY_REGRET: f32 = 2.0;
const LOSS_REGRET: f32 = 50.0;

/// The quantity that the search optimizes.
#[derive(Debug, Clone, Copy)]
enum Objective {
    /// Clear the target rows of a puzzle or challenge, under the BaseCase rules.
    FewestPieces,
    /// Clear the target row count of a sprint.
    Rows(u32),
    Points,
}

impl Objective {
    fn from_position(position: &Position) -> Self {
        let goal = position.setup().goal();
        match goal.ranking_metric() {
            RankingMetric::PieceCount => Self::FewestPieces,
            RankingMetric::Time => Self::Rows(goal.target_row_count().unwrap_or(0)),
            RankingMetric::Score => Self::Points,
        }
    }

    fn beam_width(self) -> usize {
        match self {
            Self::FewestPieces => 100,
            Self::Rows(_) => 40,
            Self::Points => 30,
        }
    }

    /// Returns the maximum amount by which a near-optimal placement's cost exceeds the best cost.
    fn tolerance(self) -> f32 {
        match self {
            Self::FewestPieces => lookahead::TOLERANCE,
            Self::Rows(_) => 10.0,
            Self::Points => 0.3,
        }
    }
}

pub struct Planner<'a> {
    position: &'a Position,
    objective: Objective,
    start: SearchState,
    queue: Vec<Piece>,
}

impl<'a> Planner<'a> {
    pub fn new(position: &'a Position) -> Self {
        let mut previews = position.previews();
        let reserve = position
            .held_kind()
            .map(HoldCandidate::Held)
            .or_else(|| previews.next().map(HoldCandidate::Active));
        let queue = previews.map(spawn_modern_piece).chain(position.queued_pieces()).collect();
        let start = SearchState { board: *position.board(), tally: position.tally(), reserve };
        Self { position, objective: Objective::from_position(position), start, queue }
    }

    pub fn compute_advice(&self) -> Advice {
        let spots = self.find_spots();
        let root_placements = self.build_root_placements(&spots);
        let SearchResult { root_evaluations, best_path, .. } =
            self.search_with_retry(&root_placements, self.objective.beam_width());
        // Break ties by the first move of the best path, so that `plan` starts with `spots[0]`.
        let is_off_best_path = |index: usize| best_path.first() != Some(&root_placements[index]);
        let mut order: Vec<_> = (0..spots.len()).collect();
        order.sort_by(|&a, &b| {
            root_evaluations[a]
                .compare(&root_evaluations[b])
                .then(is_off_best_path(a).cmp(&is_off_best_path(b)))
        });
        let spots = order.into_iter().map(|index| spots[index].clone()).collect();
        let mut state = self.start;
        let plan = best_path
            .into_iter()
            .map(|placement| state.apply_move(self.rules(), placement))
            .collect();
        Advice { spots, plan }
    }

    /// Returns the regret of `played`, reached by `route`, relative to the best placement, in units
    /// of the objective's tolerance.
    pub fn compute_regret(&self, played: &LockResult, route: &[Action]) -> f32 {
        let played = self.build_root_placement(played, route.iter().copied());
        let result = self.search_with_retry(
            &self.build_root_placements(&self.find_spots()),
            self.objective.beam_width(),
        );
        let Some(best) = result.root_evaluations.iter().copied().min_by(RootEvaluation::compare)
        else {
            return 0.0;
        };
        if result.best_path.first().is_none_or(|&first| first == played) {
            return 0.0;
        }
        // The beam may have pruned `played` early, so search it separately.
        let played_result = self.search_with_retry(&[played], self.objective.beam_width() / 2);
        let extra_piece_count =
            played_result.best_path.len() as f32 - result.best_path.len() as f32;
        match (result.is_solved, played_result.is_solved) {
            (true, true) => DELAY_REGRET * extra_piece_count,
            (false, true) => 0.0,
            _ if extra_piece_count < 0.0 => LOSS_REGRET * -extra_piece_count,
            (true, false) => DELAY_REGRET * (extra_piece_count + 1.0),
            (false, false) => {
                (played_result.root_evaluations[0].cost - best.cost) / self.objective.tolerance()
            }
        }
    }

    fn rules(&self) -> Rules {
        self.position.rules()
    }

    /// Returns the spots of the active piece, followed by the spots after a hold if holding changes
    /// the active piece's kind.
    fn find_spots(&self) -> Vec<Spot> {
        let active_kind = |position: &Position| position.piece().map(Piece::kind);
        let mut spots = self.position.spots();
        let mut after_hold = self.position.clone();
        if after_hold.apply(Action::Hold).is_ok()
            && active_kind(&after_hold) != active_kind(self.position)
        {
            for spot in after_hold.spots() {
                spots.push(Spot {
                    route: iter::once(Action::Hold).chain(spot.route).collect(),
                    ..spot
                });
            }
        }
        spots
    }

    fn build_root_placements(&self, spots: &[Spot]) -> Vec<SearchMove> {
        spots
            .iter()
            .map(|spot| {
                self.build_root_placement(&self.position.simulate_lock(spot), spot.route.iter())
            })
            .collect()
    }

    fn build_root_placement(
        &self,
        lock: &LockResult,
        mut route: impl Iterator<Item = Action>,
    ) -> SearchMove {
        let uses_hold = route.any(|action| action == Action::Hold);
        let reserve_after_hold =
            self.position.piece().map(|piece| HoldCandidate::Held(piece.kind()));
        let reserve = if uses_hold { reserve_after_hold } else { self.start.reserve };
        SearchMove { piece: lock.piece, spin: lock.spin, reserve }
    }

    fn search_with_retry(&self, root_placements: &[SearchMove], beam_width: usize) -> SearchResult {
        let result = self.run_beam_search(root_placements, beam_width);
        let is_lost = !result.is_solved && result.best_path.len() <= self.queue.len();
        if is_lost {
            self.run_beam_search(root_placements, RETRY_WIDTH_FACTOR * beam_width)
        } else {
            result
        }
    }

    fn run_beam_search(&self, root_placements: &[SearchMove], beam_width: usize) -> SearchResult {
        let rules = self.rules();
        let target_row_count = self.position.setup().goal().target_row_count();
        let beam_search = BeamSearch {
            rules,
            start: self.start,
            root_placements,
            queue: &self.queue,
            target_row_count,
        };
        let network = Network::from_embedded_weights(rules);
        match self.objective {
            Objective::FewestPieces => {
                beam_search.run(&mut SurvivalHeuristic { network, scratch: Vec::new() }, beam_width)
            }
            Objective::Rows(target_row_count) => {
                beam_search.run(&mut LineClearHeuristic { target_row_count }, beam_width)
            }
            Objective::Points => beam_search.run(&mut ScoreHeuristic::new(network), beam_width),
        }
    }
}

/// Evaluates a board with the static evaluation that is used when no queue is visible.
struct SurvivalHeuristic {
    network: Network<'static>,
    scratch: Vec<u16>,
}

impl Heuristic for SurvivalHeuristic {
    #[inline(always)]
    fn evaluate_state(&mut self, state: &SearchState, _: &[Piece]) -> f32 {
        self.network.evaluate_board(&state.board, &mut self.scratch)
    }

    fn evaluate_lock(&self, lock: &LockResult, _: &SearchState) -> f32 {
        -BONUS_PER_ROW * lock.cleared_row_count() as f32
    }
}
