//! Leaderboards of the finished games.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tetris::frontend::RankingMetric;
use tetris::record::Timestamp;

use super::catalog::StoredGame;
use super::summary::{Checksum, GameCategory, GameStatus, GameSummary};

/// Identifies a leaderboard. Games with equal keys are ranked against each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LeaderboardKey {
    category: GameCategory,
    pub is_assisted: bool,
}

/// A game's 1-based position in its leaderboard.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rank {
    pub position: usize,
    pub total: usize,
    /// The top-ranked game.
    pub best: GameSummary,
}

#[derive(Debug, Default)]
pub struct Leaderboards {
    /// The games of each leaderboard, best first.
    pub games_by_key: BTreeMap<LeaderboardKey, Vec<StoredGame>>,
    pub unfinished_count: usize,
    pub topped_out_count: usize,
}

impl Leaderboards {
    pub fn new(games: Vec<StoredGame>) -> Self {
        let mut leaderboards = Self::default();
        for game in games {
            leaderboards.add_game(game);
        }
        for games in leaderboards.games_by_key.values_mut() {
            games.sort_by_key(|game| compute_sort_key(&game.summary));
        }
        leaderboards
    }

    /// Returns the rank of the game with `checksum`, or `None` if it is unranked.
    pub fn find_rank(&self, checksum: Checksum) -> Option<Rank> {
        self.games_by_key.values().find_map(|games| {
            let index = games.iter().position(|game| game.summary.checksum == checksum)?;
            Some(Rank { position: index + 1, total: games.len(), best: games[0].summary.clone() })
        })
    }

    fn add_game(&mut self, game: StoredGame) {
        let key = LeaderboardKey {
            category: game.summary.category,
            is_assisted: !game.summary.assist_flags.is_empty(),
        };
        match game.summary.status {
            GameStatus::Unfinished => self.unfinished_count += 1,
            // Puzzles and challenges are unranked. `ChallengeHistory` reports the challenges.
            _ if key.category.goal.is_numbered() => {}
            GameStatus::Finished => self.games_by_key.entry(key).or_default().push(game),
            GameStatus::Failed => self.topped_out_count += 1,
        }
    }
}

/// Returns a key that sorts the best game first. Ties are broken by higher score, then earlier
/// date.
fn compute_sort_key(summary: &GameSummary) -> (u128, Reverse<u64>, Timestamp) {
    let cost = match summary.category.goal.ranking_metric() {
        RankingMetric::Score => 0,
        RankingMetric::Time => summary.clock.as_millis(),
        RankingMetric::PieceCount => summary.piece_count.into(),
    };
    (cost, Reverse(summary.score), summary.date)
}
