//! The advisor, which ranks the reachable placements of the active piece.
//!
//! Its objective depends on the game's goal: survival, clearing rows in few pieces, or score under
//! the modern rules. It uses only information that is visible to the player, never the seed or a
//! piece that is not on screen.

mod expectimax;
mod features;
mod lookahead;
mod network;
mod planner;
mod review;
mod score_features;
mod scoring;
#[cfg(feature = "tune")]
pub mod tuning;

use expectimax::{ExpectimaxSearch, SearchDepth};
use planner::Planner;
pub use review::{DEFAULT_MISTAKE_COUNT, Mistake, Review, review, review_with_limit};

use crate::game::{Action, LockResult, Position};
use crate::movegen::Spot;

/// The ranked placements and the plan for a position, as returned by [`compute_advice`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Advice {
    /// Every reachable placement of the active piece, best first. Under the modern rules, includes
    /// the placements that are reachable after a hold. Empty if the game is over.
    pub spots: Vec<Spot>,
    /// The expected lock results along the best path: that of the best placement, then one for each
    /// visible queued piece. Empty if the game has no visible queue.
    pub plan: Vec<LockResult>,
}

/// Ranks the placements of the active piece in `position` and plans those of the visible queue.
pub fn compute_advice(position: &Position) -> Advice {
    if has_visible_queue(position) {
        return Planner::new(position).compute_advice();
    }
    let Some(search) = ExpectimaxSearch::new(position, SearchDepth::Full) else {
        return Advice::default();
    };
    let spots = search.candidates.iter().map(|candidate| search.build_spot(candidate)).collect();
    Advice { spots, plan: Vec::new() }
}

/// Returns every reachable placement in `position`, best first, as in [`Advice::spots`].
pub fn rank_spots(position: &Position) -> Vec<Spot> {
    compute_advice(position).spots
}

/// Returns the first placement of [`rank_spots`], or `None` if the game in `position` is over.
#[doc(alias = "find_best_placement")]
pub fn best(position: &Position) -> Option<Spot> {
    if has_visible_queue(position) {
        return rank_spots(position).into_iter().next();
    }
    let search = ExpectimaxSearch::new(position, SearchDepth::Full)?;
    Some(search.build_spot(&search.candidates[0]))
}

/// Returns the regret of `played`, reached by `route`: how much worse it is than the best placement
/// in `position`. A regret of at most 1 is near-optimal.
fn compute_regret(position: &Position, played: &LockResult, route: &[Action]) -> f32 {
    if has_visible_queue(position) {
        return Planner::new(position).compute_regret(played, route);
    }
    ExpectimaxSearch::new(position, SearchDepth::OnePly)
        .map_or(0.0, |search| search.compute_regret(played.piece))
}

fn has_visible_queue(position: &Position) -> bool {
    position.rules().has_hold() || position.setup().goal().is_numbered()
}

#[cfg(test)]
mod tests {
    use crate::simd::tests::assert_same_at_every_level;
    use crate::{Game, Rules};

    #[test]
    fn ranking_is_identical_at_every_simd_level() {
        assert_same_at_every_level(|| {
            [Rules::BaseCase, Rules::Modern].map(|rules| {
                let mut game = Game::new(rules, 1);
                for _ in 0..20 {
                    // Play the fourth-best placement, so that costs rise enough to trigger the
                    // two-ply search.
                    let spots = super::rank_spots(game.position());
                    let Some(spot) = spots.iter().take(4).next_back() else { break };
                    game.play(&spot.route).unwrap();
                }
                game.to_string()
            })
        });
    }
}
