//! Reviews a game by the advisor's regret for each placement.

use super::{Mistake, PlacementHistory, Review};
use crate::advisor::{best, compute_regret};
use crate::board::Board;
use crate::game::Position;
use crate::parallel;

/// A board with holes in at least this many rows is treated as lost.
const FATAL_HOLE_ROW_COUNT: usize = 10;
/// A mistake at most this many pieces after the previous mistake belongs to the same cluster.
const MAX_CLUSTER_GAP: usize = 3;

/// Populates `review` with the evaluation of each placement in `history`.
pub fn review_placements(
    history: &PlacementHistory,
    review: &mut Review,
    max_mistake_count: usize,
    mut should_continue: impl FnMut() -> bool,
) {
    let mut mistake_candidates = Vec::new();
    let _cancelled = parallel::run_jobs_in_order(
        history.locks.len(),
        |index| history.evaluate_placement(index),
        |evaluation| {
            review.heights.push(evaluation.height);
            review.good += usize::from(evaluation.is_good);
            if evaluation.weighted_regret > 0.0 {
                mistake_candidates.push(evaluation);
            }
            if should_continue() { Ok(()) } else { Err(()) }
        },
    );
    for piece_index in rank_mistakes(&mistake_candidates) {
        if review.mistakes.len() == max_mistake_count {
            break;
        }
        match history.confirm_mistake(piece_index) {
            Some(mistake) => review.mistakes.push(mistake),
            None => review.good += 1,
        }
    }
}

#[derive(Debug, Clone, Copy)]
struct PlacementEvaluation {
    /// The 0-based index of the piece within the game.
    piece_index: usize,
    height: i8,
    is_good: bool,
    /// The regret multiplied by the squared board quality before the placement, or 0 if the regret
    /// is at most 1.
    weighted_regret: f32,
}

/// Returns the piece indices of `mistake_candidates` by descending weighted regret, with each
/// cluster's maximum before all others. Otherwise one cluster could exclude every other mistake
/// from the review.
fn rank_mistakes(mistake_candidates: &[PlacementEvaluation]) -> impl Iterator<Item = usize> {
    let by_descending_regret = |a: &PlacementEvaluation, b: &PlacementEvaluation| {
        b.weighted_regret.total_cmp(&a.weighted_regret)
    };
    let mut cluster_maxima = Vec::new();
    let mut others = Vec::new();
    for cluster in
        mistake_candidates.chunk_by(|a, b| b.piece_index - a.piece_index <= MAX_CLUSTER_GAP)
    {
        let mut cluster = cluster.to_vec();
        cluster.sort_by(by_descending_regret);
        cluster_maxima.push(cluster[0]);
        others.extend(&cluster[1..]);
    }
    cluster_maxima.sort_by(by_descending_regret);
    others.sort_by(by_descending_regret);
    cluster_maxima.into_iter().chain(others).map(|evaluation| evaluation.piece_index)
}

impl PlacementHistory<'_> {
    fn evaluate_placement(&self, piece_index: usize) -> PlacementEvaluation {
        let before = self.compute_position_before(piece_index);
        let (_, lock) = self.locks[piece_index];
        let route = &self.game.actions()[self.action_range(piece_index)];
        let regret = if self.is_part_of_successful_plan(piece_index, &before) {
            0.0
        } else {
            compute_regret(&before, &lock, route)
        };
        let board_quality = compute_board_quality(before.board());
        // All regrets are low on a board with many holes, so the threshold is `board_quality`.
        let is_good = regret <= board_quality;
        let weighted_regret =
            if regret > 1.0 { regret * board_quality * board_quality } else { 0.0 };
        PlacementEvaluation {
            piece_index,
            height: before.board().with_piece(lock.piece).height(),
            is_good,
            weighted_regret,
        }
    }

    /// Returns `true` if the placement at `piece_index` was part of a successful plan: the pieces
    /// visible in `before` made a line clear (a difficult one under the modern rules), after which
    /// no remaining cell of the placement was directly above an empty cell.
    fn is_part_of_successful_plan(&self, piece_index: usize, before: &Position) -> bool {
        let visible_piece_count = before.previews().count() + before.queued_pieces().count();
        if visible_piece_count == 0 {
            return false;
        }
        let mut board = *before.board();
        let mut cells = self.locks[piece_index].1.piece.cells().to_vec();
        self.locks[piece_index..].iter().take(1 + visible_piece_count).any(|(_, lock)| {
            let cleared_rows = board.place_piece(lock.piece);
            cells.retain(|&(_, y)| !cleared_rows.contains(y as usize));
            for (_, y) in &mut cells {
                *y -= cleared_rows.filter_below(*y as usize).len() as i8;
            }
            let is_valuable_clear = if before.rules().has_bonus_scoring() {
                lock.is_difficult()
            } else {
                lock.cleared_row_count() > 0
            };
            is_valuable_clear && cells.iter().all(|&(x, y)| board.is_filled(x, y - 1))
        })
    }

    /// Searches the position of `piece_index` at full depth, so that `Mistake::better` matches the
    /// hint. Returns `None` if the player's placement is the best at that depth.
    fn confirm_mistake(&self, piece_index: usize) -> Option<Mistake> {
        let better = best(&self.compute_position_before(piece_index))?;
        let is_different = better.piece != self.locks[piece_index].1.piece;
        is_different.then(|| self.create_mistake(piece_index, better, None))
    }
}

/// Returns the quality of `board`, from 1 with no holes to 0 with holes in `FATAL_HOLE_ROW_COUNT`
/// or more rows.
fn compute_board_quality(board: &Board) -> f32 {
    let hole_row_count = board.iter_hole_masks().filter(|holes| !holes.is_empty()).count();
    FATAL_HOLE_ROW_COUNT.saturating_sub(hole_row_count) as f32 / FATAL_HOLE_ROW_COUNT as f32
}
