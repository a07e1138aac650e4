//! Challenge statistics, computed from the stored games.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use jiff::tz::Offset;

use super::catalog::StoredGame;
use super::summary::{GameStatus, GameSummary};
use crate::game_number;

/// The westernmost and easternmost UTC offsets in use.
const EXTREME_OFFSETS: [Offset; 2] = [Offset::constant(-12), Offset::constant(14)];

/// The ended attempts at each challenge, by challenge number.
#[derive(Debug, Default)]
pub struct ChallengeHistory(BTreeMap<u64, Vec<GameSummary>>);

impl ChallengeHistory {
    pub fn new(games: &[StoredGame]) -> Self {
        let mut history = Self::default();
        for StoredGame { summary, .. } in games.iter().filter(|game| game.summary.has_ended()) {
            if let Some(number) = summary.category.goal.challenge_number() {
                history.0.entry(number).or_default().push(summary.clone());
            }
        }
        history
    }

    /// Returns the best attempt at each challenge, latest first.
    pub fn find_best_attempts(&self) -> Vec<&GameSummary> {
        let compute_sort_key = |attempt: &&GameSummary| {
            (attempt.remaining_row_count(), attempt.piece_count, attempt.attempt_number)
        };
        let mut best_attempts: Vec<_> = self
            .0
            .values()
            .filter_map(|attempts| attempts.iter().min_by_key(compute_sort_key))
            .collect();
        best_attempts.sort_by_key(|attempt| Reverse(attempt.date));
        best_attempts
    }

    /// Counts the challenges whose first attempt was unassisted and within par.
    pub fn count_unassisted_pars(&self) -> usize {
        let is_unassisted_par = |attempt: &GameSummary| {
            attempt.attempt_number == 1
                && attempt.assist_flags.is_empty()
                && attempt.is_within_par()
        };
        self.0.values().filter(|attempts| attempts.iter().any(is_unassisted_par)).count()
    }

    /// Returns the length of the latest streak, or 0 if its last day is more than one day before
    /// `today`.
    pub fn compute_current_streak(&self, today: Date) -> usize {
        let is_current = |streak: &&Vec<Date>| streak.last().copied() >= today.yesterday().ok();
        self.find_streaks().last().filter(is_current).map_or(0, Vec::len)
    }

    pub fn compute_longest_streak(&self) -> usize {
        self.find_streaks().iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Returns each run of consecutive days whose challenge was started on that day and won.
    fn find_streaks(&self) -> Vec<Vec<Date>> {
        let mut won_days = BTreeSet::new();
        for (&number, attempts) in &self.0 {
            let is_won = |&day: &Date| attempts.iter().any(|attempt| is_won_on_day(attempt, day));
            won_days.extend(game_number::decode_date(number).filter(is_won));
        }
        let won_days = Vec::from_iter(won_days);
        won_days.chunk_by(|day, next| day.tomorrow().ok() == Some(*next)).map(Vec::from).collect()
    }
}

/// Returns `true` if `attempt` started on `day` and was won. An attempt with no recorded local date
/// counts if it started on `day` in any time zone.
fn is_won_on_day(attempt: &GameSummary, day: Date) -> bool {
    let [earliest, latest] = match attempt.day {
        Some(recorded_day) => [recorded_day; 2],
        None => EXTREME_OFFSETS.map(|offset| offset.to_datetime(attempt.date).date()),
    };
    attempt.status == GameStatus::Finished && (earliest..=latest).contains(&day)
}
