//! Reviews a challenge by rollouts over resampled queues, measuring each cost as a piece count.
//!
//! A rollout continues the game after a placement with a narrow beam search. It keeps the visible
//! queue and generates the remaining pieces from a fixed seed, so the review uses no hidden
//! information and is deterministic on every machine. The played and the advised placement are
//! compared on the same samples. The largest differences are then re-estimated on independent
//! samples, because the first estimate has selection bias.

use std::ops::Range;

use super::{Mistake, PlacementHistory, Review};
use crate::advisor::network::Network;
use crate::game::{Position, Setup};
use crate::parallel;
use crate::piece::Piece;
use crate::search::{
    BeamSearch, Heuristic, LineClearHeuristic, SearchMove, SearchResult, SearchState,
};

const SCREENING_SEEDS: Range<u64> = 0..6;
/// The rollout seeds used to select the best alternative to a high-cost placement.
const SELECTION_SEEDS: Range<u64> = 0..10;
const CONFIRMATION_SEEDS: Range<u64> = 10..36;
const ALTERNATIVE_COUNT: usize = 3;
/// The lower bound on the number of highest-cost placements that are kept for re-estimation.
const MIN_CANDIDATE_COUNT: usize = 10;
const ADVICE_BEAM_WIDTH: usize = 60;
const ROLLOUT_BEAM_WIDTH: usize = 4;
/// The weight of the survival network's cost relative to [`LineClearHeuristic`].
const NETWORK_WEIGHT: f32 = 60.0;
/// The minimum cost of a mistake, in pieces. A placement with a lower cost is near-optimal.
const MIN_MISTAKE_COST: f32 = 1.0;
/// A cost is confirmed if it exceeds this many standard errors.
const MIN_STANDARD_ERRORS: f32 = 2.0;

/// The initial cost estimate for the placement at `piece_index`, from `SCREENING_SEEDS`.
struct ScreeningResult {
    piece_index: usize,
    /// The `ALTERNATIVE_COUNT` best placements given the visible queue, best first.
    alternatives: Vec<Piece>,
    cost: f32,
    projected_total: f32,
    height: i8,
    is_good: bool,
}

/// Populates `review` with the evaluation of each placement in `history`, which must be a
/// challenge.
pub fn review_placements(
    history: &PlacementHistory,
    review: &mut Review,
    max_mistake_count: usize,
    mut should_continue: impl FnMut() -> bool,
) {
    let mut candidates = Vec::new();
    let screening_result = parallel::run_jobs_in_order(
        history.locks.len(),
        |piece_index| screen_placement(history, piece_index),
        |screening| {
            review.heights.push(screening.height);
            review.projected_totals.push(screening.projected_total);
            review.good += usize::from(screening.is_good);
            if screening.cost >= MIN_MISTAKE_COST {
                candidates.push(screening);
            }
            if should_continue() { Ok(()) } else { Err(()) }
        },
    );
    if screening_result.is_err() {
        return;
    }
    candidates.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    candidates.truncate(max_mistake_count.max(MIN_CANDIDATE_COUNT));

    let Ok(()) = parallel::run_jobs_in_order::<_, !>(
        candidates.len(),
        |index| confirm_mistake(history, &candidates[index]),
        |mistake| {
            review.mistakes.extend(mistake);
            Ok(())
        },
    );
    let get_cost = |mistake: &Mistake| mistake.piece_cost.unwrap_or_default();
    review.mistakes.sort_by(|a, b| get_cost(b).total_cmp(&get_cost(a)));
    review.mistakes.truncate(max_mistake_count);
}

fn screen_placement(history: &PlacementHistory, piece_index: usize) -> ScreeningResult {
    let position = history.compute_position_before(piece_index);
    let played = history.locks[piece_index].1.piece;
    let alternatives = find_best_placements(&position);
    let advised = alternatives.first().copied().unwrap_or(played);
    let estimate_total =
        |placement| compute_mean(&run_rollouts(&position, placement, SCREENING_SEEDS));
    let projected_total = estimate_total(played);
    let cost = if advised == played { 0.0 } else { projected_total - estimate_total(advised) };
    let height = position.board().with_piece(played).height();
    // If every rollout reaches the piece limit, `cost` is uninformative, so only `advised` counts
    // as near-optimal.
    let is_lost = Some(projected_total as u32) == position.setup().goal().piece_limit();
    let is_good = advised == played || cost < MIN_MISTAKE_COST && !is_lost;
    ScreeningResult { piece_index, alternatives, cost, projected_total, height, is_good }
}

/// Selects the best of `screening.alternatives` by rollouts. Returns a mistake if the cost on
/// `CONFIRMATION_SEEDS` is at least `MIN_MISTAKE_COST` and statistically significant.
fn confirm_mistake(history: &PlacementHistory, screening: &ScreeningResult) -> Option<Mistake> {
    let position = history.compute_position_before(screening.piece_index);
    let played = history.locks[screening.piece_index].1.piece;
    let estimate_total =
        |placement| (placement, compute_mean(&run_rollouts(&position, placement, SELECTION_SEEDS)));
    let alternatives =
        screening.alternatives.iter().copied().filter(|&placement| placement != played);
    let (advised, _) = alternatives.map(estimate_total).min_by(|(_, a), (_, b)| a.total_cmp(b))?;

    let played_totals = run_rollouts(&position, played, CONFIRMATION_SEEDS);
    let advised_totals = run_rollouts(&position, advised, CONFIRMATION_SEEDS);
    let differences: Vec<_> =
        played_totals.iter().zip(advised_totals).map(|(a, b)| a - b).collect();
    let cost = compute_mean(&differences);
    let squared_deviations: Vec<_> =
        differences.iter().map(|sample| (sample - cost) * (sample - cost)).collect();
    let standard_error =
        (compute_mean(&squared_deviations) / (differences.len() - 1) as f32).sqrt();
    if cost < MIN_MISTAKE_COST || cost <= MIN_STANDARD_ERRORS * standard_error {
        return None;
    }
    let better = position.spots().into_iter().find(|spot| spot.piece == advised)?;
    Some(history.create_mistake(screening.piece_index, better, Some(cost)))
}

/// Returns the [`ALTERNATIVE_COUNT`] best placements in `position`, given only the visible queue.
fn find_best_placements(position: &Position) -> Vec<Piece> {
    let Some(piece) = position.active_piece() else { return Vec::new() };
    let mut root_placements = Vec::new();
    create_start_state(position).generate_moves(position.rules(), piece, &mut root_placements);
    let queue: Vec<_> = position.queued_pieces().collect();
    let result = run_search(position, &root_placements, &queue, ADVICE_BEAM_WIDTH);
    let mut ranked: Vec<_> = root_placements.into_iter().zip(result.root_evaluations).collect();
    ranked.sort_by(|(_, a), (_, b)| a.compare(b));
    ranked.into_iter().take(ALTERNATIVE_COUNT).map(|(placement, _)| placement.piece).collect()
}

/// Returns the game's total piece count after `placement`, once for each of `seeds`. A rollout that
/// does not reach the goal counts as the piece limit.
fn run_rollouts(position: &Position, placement: Piece, seeds: Range<u64>) -> Vec<f32> {
    let piece_limit = position.setup().goal().piece_limit().unwrap_or(0) as usize;
    let locked_count = position.tally().pieces as usize;
    let root_placements = [SearchMove { piece: placement, spin: None, reserve: None }];
    let run_rollout = |seed| {
        let sample = Setup::new(position.rules(), seed);
        let mut queue: Vec<_> = position.queued_pieces().collect();
        queue.extend(
            (locked_count + 1 + queue.len()..piece_limit).map(|index| sample.generate_piece(index)),
        );
        let result = run_search(position, &root_placements, &queue, ROLLOUT_BEAM_WIDTH);
        (if result.is_solved { locked_count + result.best_path.len() } else { piece_limit }) as f32
    };
    seeds.map(run_rollout).collect()
}

fn create_start_state(position: &Position) -> SearchState {
    SearchState { board: *position.board(), tally: position.tally(), reserve: None }
}

fn run_search(
    position: &Position,
    root_placements: &[SearchMove],
    queue: &[Piece],
    beam_width: usize,
) -> SearchResult {
    let rules = position.rules();
    let target_row_count = position.setup().goal().target_row_count();
    let mut heuristic = MixedHeuristic {
        line_clear: LineClearHeuristic { target_row_count: target_row_count.unwrap_or(0) },
        network: Network::from_embedded_weights(rules),
        scratch: Vec::new(),
    };
    let start = create_start_state(position);
    BeamSearch { rules, start, root_placements, queue, target_row_count }
        .run(&mut heuristic, beam_width)
}

fn compute_mean(samples: &[f32]) -> f32 {
    samples.iter().sum::<f32>() / samples.len() as f32
}

/// A heuristic that adds the survival network's cost to the estimated cost of reaching the goal.
/// The network penalizes surfaces that the next pieces do not fit, so a small beam width suffices.
struct MixedHeuristic {
    line_clear: LineClearHeuristic,
    network: Network<'static>,
    scratch: Vec<u16>,
}

impl Heuristic for MixedHeuristic {
    #[inline(always)]
    fn evaluate_state(&mut self, state: &SearchState, queue: &[Piece]) -> f32 {
        let survival_cost = self.network.evaluate_board(&state.board, &mut self.scratch);
        self.line_clear.evaluate_state(state, queue) + NETWORK_WEIGHT * survival_cost
    }
}
