//! Compares each placement of a game with the advisor's, and finds the most significant mistakes.

mod regret;
mod rollout;

use std::ops::Range;

use crate::game::{Game, LockResult, Position};
use crate::movegen::Spot;

/// The number of mistakes that [`review`] returns at most.
pub const DEFAULT_MISTAKE_COUNT: usize = 3;

/// The evaluation of a game's placements, as returned by [`review`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Review {
    /// The stack height after each piece.
    pub heights: Vec<i8>,
    /// The number of optimal or near-optimal placements.
    #[doc(alias = "good_placement_count")]
    pub good: usize,
    /// The suboptimal placements with the highest cost, in descending order. Excludes placements
    /// made when the game was already effectively lost.
    pub mistakes: Vec<Mistake>,
    /// In a challenge, the expected total piece count after each placement, estimated by rollouts
    /// and capped at the piece limit. Empty for other games.
    pub projected_totals: Vec<f32>,
}

/// A suboptimal placement and the advisor's alternative.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Mistake {
    /// The position when the piece spawned.
    pub before: Position,
    /// The player's placement, with the player's actions as its route.
    pub played: Spot,
    /// The advisor's best placement.
    pub better: Spot,
    /// In a challenge, the expected number of extra pieces that `played` needs to finish.
    pub piece_cost: Option<f32>,
}

impl Mistake {
    /// Returns the 1-based number of the piece within the game.
    pub fn piece_number(&self) -> u32 {
        self.before.tally().pieces + 1
    }
}

/// Evaluates every placement of `game`, in parallel on all cores.
///
/// ```
/// let mut game = tetris::Game::new(tetris::Rules::Relaxed, 1);
/// game.play("20x")?;
/// let review = tetris::advisor::review(&game);
/// assert!(review.good < 10 && review.mistakes.len() == 3);
/// # Ok::<(), tetris::PlayError>(())
/// ```
#[doc(alias = "review_game")]
pub fn review(game: &Game) -> Review {
    review_with_limit(game, DEFAULT_MISTAKE_COUNT, || true)
}

/// Like [`review`], but returns up to `max_mistake_count` mistakes. Calls `should_continue` after
/// each piece, and returns a partial review if that returns `false`.
pub fn review_with_limit(
    game: &Game,
    max_mistake_count: usize,
    should_continue: impl FnMut() -> bool,
) -> Review {
    let history = PlacementHistory { game, locks: game.iter_locks().collect() };
    let mut review = Review::default();
    if game.position().setup().goal().par().is_some() {
        rollout::review_placements(&history, &mut review, max_mistake_count, should_continue);
    } else {
        regret::review_placements(&history, &mut review, max_mistake_count, should_continue);
    }
    review
}

/// A game and its locks, indexed by piece.
struct PlacementHistory<'a> {
    game: &'a Game,
    locks: Vec<(usize, LockResult)>,
}

impl PlacementHistory<'_> {
    /// Returns the range of action indices for the piece at `piece_index`.
    fn action_range(&self, piece_index: usize) -> Range<usize> {
        let start =
            piece_index.checked_sub(1).map_or(0, |previous_index| self.locks[previous_index].0);
        start..self.locks[piece_index].0
    }

    fn compute_position_before(&self, piece_index: usize) -> Position {
        self.game.compute_position_after(self.action_range(piece_index).start)
    }

    fn create_mistake(&self, piece_index: usize, better: Spot, piece_cost: Option<f32>) -> Mistake {
        let before = self.compute_position_before(piece_index);
        let route = self.game.actions()[self.action_range(piece_index)].iter().copied().collect();
        let played = Spot::new(before.board(), self.locks[piece_index].1.piece, route);
        Mistake { before, played, better, piece_cost }
    }
}
