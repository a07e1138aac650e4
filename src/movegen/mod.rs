//! Move generation: reachable placements, their routes and their effect on the stack.

mod clean_fits;
pub(crate) mod falling;
mod pathfinder;
pub(crate) mod srs;
mod unreachable;

pub(crate) use pathfinder::Pathfinder;
pub use unreachable::UnreachableReason;

use crate::board::Board;
use crate::game::{LockResult, Moves, Position};
use crate::piece::Piece;

/// A reachable placement, with its route and its effect on the board.
#[derive(Debug, Clone, PartialEq, Eq)]
#[doc(alias = "Placement")]
pub struct Spot {
    /// The piece at the position where it locks.
    pub piece: Piece,
    /// Legal moves that reach the placement, with the fewest runs of identical moves. If a T piece
    /// can reach the placement with a T-spin, the route performs one.
    #[doc(alias = "path")]
    pub route: Moves,
    /// The number of rows that the placement clears.
    pub rows: u32,
    /// The change in the hole count, which may be negative. A hole is an empty cell below a filled
    /// cell.
    pub holes: i32,
}

impl Spot {
    pub(crate) fn new(board: &Board, piece: Piece, route: Moves) -> Self {
        let mut board_after = *board;
        let rows = board_after.place_piece(piece).len();
        let holes = board_after.hole_count() as i32 - board.hole_count() as i32;
        Self { piece, route, rows, holes }
    }
}

impl Position {
    /// Returns every reachable placement of the active piece, from left to right. Unlike
    /// [`advisor::rank_spots`](crate::advisor::rank_spots), this method evaluates no heuristic and
    /// does not use hold.
    #[doc(alias = "placements")]
    pub fn spots(&self) -> Vec<Spot> {
        let Some(piece) = self.active_piece() else { return Vec::new() };
        let mut pathfinder = Pathfinder::new(self.rules(), self.board(), piece);
        if let Some(kick_index) = self.kick_index {
            pathfinder = pathfinder.with_initial_kick(self.board(), kick_index);
        }
        let create_spot =
            |placement| Spot::new(self.board(), placement, pathfinder.find_path(placement));
        let mut spots: Vec<_> = pathfinder.placements().map(create_spot).collect();
        spots.sort_by_key(|spot| compute_display_order(spot.piece));
        spots
    }

    /// Returns the result of applying the route of `spot`, which must be one of [`Self::spots`].
    pub(crate) fn simulate_lock(&self, spot: &Spot) -> LockResult {
        let mut position = self.clone();
        let lock = spot.route.iter().find_map(|action| position.apply(action).ok()?);
        lock.expect("the last action of a route locks the piece")
    }
}

/// Returns the sort key that lists placements from left to right.
fn compute_display_order(placement: Piece) -> impl Ord {
    (placement.left(), placement.rotation, placement.bottom())
}
