//! Ranks the placements of the active piece when no queue is visible. The lowest-cost candidates
//! are re-evaluated with a deeper search.

use super::lookahead::{BONUS_PER_ROW, GAME_OVER_COST, TOLERANCE};
use super::network::Network;
use crate::board::{Board, VISIBLE_ROWS};
use crate::game::{Position, Rules};
use crate::movegen::{Pathfinder, Spot};
use crate::piece::Piece;
use crate::search::SPAWN_ROW_COUNT;

/// Selects candidates for re-evaluation: at most `max_len`, all within `margin` of the best cost.
#[derive(Debug, Clone, Copy)]
struct ShortlistLimits {
    max_len: usize,
    margin: f32,
}

const ONE_PLY_SHORTLIST: ShortlistLimits = ShortlistLimits { max_len: 16, margin: 0.6 };
const TWO_PLY_SHORTLIST: ShortlistLimits = ShortlistLimits { max_len: 6, margin: 0.25 };
/// The two-ply search takes 30 times as long as the one-ply search, so it runs only under BaseCase,
/// when the best candidate's cost exceeds an empty board's by more than this margin.
const TWO_PLY_COST_MARGIN: f32 = 0.25;
/// The shortlist limits for the relaxed rules, where cost differences are larger and have less
/// effect on the outcome.
const RELAXED_SHORTLIST: ShortlistLimits = ShortlistLimits { max_len: 3, margin: 0.5 };

/// The search depth for the shortlisted candidates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SearchDepth {
    OnePly,
    /// Two plies under BaseCase if the best candidate's cost is high, and otherwise one.
    Full,
}

/// Whether the next spawn can end the game. Candidates are ordered by risk first, then by cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GameOverRisk {
    Safe,
    /// The outcome depends on the kind and spawn position of the next piece.
    Possible,
    Certain,
}

#[derive(Debug, Clone, Copy)]
pub struct CandidatePlacement {
    pub piece: Piece,
    /// The board after `piece` locks.
    pub board: Board,
    pub risk: GameOverRisk,
    bonus: f32,
    /// The cost from the deepest search of this candidate so far, minus `bonus`.
    pub cost: f32,
}

pub struct ExpectimaxSearch {
    network: Network<'static>,
    board: Board,
    pathfinder: Pathfinder,
    /// Sorted best first, and never empty.
    pub candidates: Vec<CandidatePlacement>,
}

impl ExpectimaxSearch {
    /// Ranks the placements in `position`, searching to `depth`. Returns `None` after game over.
    pub fn new(position: &Position, depth: SearchDepth) -> Option<Self> {
        let rules = position.rules();
        let network = Network::from_embedded_weights(rules);
        let pathfinder = Pathfinder::new(rules, position.board(), position.active_piece()?);
        let mut candidates = Vec::new();
        let mut scratch = Vec::new();
        for piece in pathfinder.placements() {
            let mut board = *position.board();
            let bonus = BONUS_PER_ROW * board.place_piece(piece).len() as f32;
            let cost = network.evaluate_board(&board, &mut scratch) - bonus;
            candidates.push(CandidatePlacement {
                piece,
                board,
                risk: classify_risk(rules, &board),
                bonus,
                cost,
            });
        }
        sort_candidates(&mut candidates);

        let evaluate_one_ply =
            |candidate: &CandidatePlacement| network.evaluate_one_ply(&candidate.board);
        if rules.locks_only_when_stuck() {
            let best = ONE_PLY_SHORTLIST.refine_candidates(&mut candidates, evaluate_one_ply);
            let empty_board_cost =
                network.evaluate_board(&Board::empty(rules.width()), &mut scratch);
            if depth == SearchDepth::Full && best[0].cost > empty_board_cost + TWO_PLY_COST_MARGIN {
                TWO_PLY_SHORTLIST.refine_candidates(best, |candidate| {
                    network.evaluate_two_ply(&candidate.board)
                });
            }
        } else {
            RELAXED_SHORTLIST.refine_candidates(&mut candidates, evaluate_one_ply);
        }
        Some(Self { network, board: *position.board(), pathfinder, candidates })
    }

    /// Returns the one-ply cost of `placement` minus the best candidate's, divided by `TOLERANCE`.
    pub fn compute_regret(&self, placement: Piece) -> f32 {
        let best = &self.candidates[0];
        let played = self.candidates.iter().find(|candidate| candidate.piece == placement);
        match played {
            Some(played) if placement != best.piece => {
                (self.evaluate_candidate(played) - self.evaluate_candidate(best)) / TOLERANCE
            }
            // Return 0 if `placement` is the best candidate or is not in `candidates`.
            _ => 0.0,
        }
    }

    fn evaluate_candidate(&self, candidate: &CandidatePlacement) -> f32 {
        if candidate.risk == GameOverRisk::Certain {
            return GAME_OVER_COST;
        }
        self.network.evaluate_one_ply(&candidate.board) - candidate.bonus
    }

    /// Builds the `Spot` for `candidate`. Routes are computed here, on demand.
    pub fn build_spot(&self, candidate: &CandidatePlacement) -> Spot {
        Spot::new(&self.board, candidate.piece, self.pathfinder.find_path(candidate.piece))
    }
}

/// Returns the risk that the next piece cannot spawn on `board`, the board after a lock.
fn classify_risk(rules: Rules, board: &Board) -> GameOverRisk {
    if board.height() <= VISIBLE_ROWS - SPAWN_ROW_COUNT {
        return GameOverRisk::Safe;
    }
    let spawns = rules.kinds().iter().flat_map(|&kind| rules.iter_spawn_positions(kind));
    let blocked_count =
        spawns.clone().filter(|&spawn| rules.try_spawn(board, spawn).is_none()).count();
    if blocked_count == 0 {
        GameOverRisk::Safe
    } else if blocked_count < spawns.count() {
        GameOverRisk::Possible
    } else {
        GameOverRisk::Certain
    }
}

fn sort_candidates(candidates: &mut [CandidatePlacement]) {
    candidates.sort_by(|a, b| a.risk.cmp(&b.risk).then(a.cost.total_cmp(&b.cost)));
}

impl ShortlistLimits {
    /// Re-evaluates the shortlisted prefix of `sorted_candidates` with `evaluate`, sorts it and
    /// returns it. Skips the evaluation if the shortlist has only one candidate.
    fn refine_candidates(
        self,
        sorted_candidates: &mut [CandidatePlacement],
        evaluate: impl Fn(&CandidatePlacement) -> f32,
    ) -> &mut [CandidatePlacement] {
        let best = sorted_candidates[0];
        let is_within_margin = |candidate: &&CandidatePlacement| {
            candidate.risk == best.risk && candidate.cost <= best.cost + self.margin
        };
        let shortlist_len =
            sorted_candidates.iter().take(self.max_len).take_while(is_within_margin).count();
        let shortlist = &mut sorted_candidates[..shortlist_len];
        if shortlist_len > 1 {
            for candidate in shortlist.iter_mut() {
                candidate.cost = evaluate(candidate) - candidate.bonus;
            }
            sort_candidates(shortlist);
        }
        shortlist
    }
}
