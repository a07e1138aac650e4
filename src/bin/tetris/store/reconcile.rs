//! Computes a game's assist flags and attempt number from the other stored files, during play.
//!
//! The result is written to the game's own file, so loading the game requires no other file.

use std::collections::BTreeSet;
use std::path::Path;

use tetris::record::{AssistFlag, Attempt, Record};

use super::catalog::{GameCatalog, StoredGame};
use super::read;
use super::summary::GameSummary;
use crate::game_number;

pub struct Reconciliation {
    /// The flags to add to the game.
    pub assist_flags: BTreeSet<AssistFlag>,
    pub attempt: Option<Attempt>,
    /// Whether a new file for the game must be self-contained.
    pub needs_self_contained_file: bool,
    /// Whether appending to the game's existing file gives the correct result for every game.
    pub can_append: bool,
}

/// Compares `record` with the stored files of the same game and the same challenge.
///
/// `own_path` is the game's own file, if it has one. `loaded_action_count` is the number of actions
/// that `record` had when it was loaded or last stored.
pub fn reconcile_record(
    record: &Record,
    loaded_action_count: usize,
    own_path: Option<&Path>,
    catalog: &GameCatalog,
) -> Reconciliation {
    let summary = GameSummary::from_record(record);
    let same_category_games: Vec<_> =
        catalog.games.iter().filter(|game| game.summary.category == summary.category).collect();
    let same_game_files = same_category_games
        .iter()
        .copied()
        .filter(|game| game.summary.game_id() == summary.game_id());
    let (own_files, copies): (Vec<&StoredGame>, Vec<_>) =
        same_game_files.partition(|game| Some(game.path.as_path()) == own_path);

    let actions = record.game().actions();
    let loaded_actions = &actions[..loaded_action_count.min(actions.len())];
    let implies_undo = |copy: &&StoredGame| {
        let copy_record = read::read_stored_game(&copy.path).map(|game| game.record);
        copy.summary.has_ended()
            || copy_record.is_ok_and(|copy| !loaded_actions.starts_with(copy.game().actions()))
    };
    let mut assist_flags =
        BTreeSet::from_iter(copies.iter().flat_map(|copy| copy.summary.assist_flags.clone()));
    assist_flags.extend(copies.iter().any(implies_undo).then_some(AssistFlag::Undo));

    let stored_number =
        own_files.iter().chain(&copies).next().map(|game| game.summary.attempt_number);
    let loaded_number = record.attempt().map(|attempt| attempt.number).or(stored_number);
    let attempt = summary.category.goal.challenge_number().map(|_| {
        let other_attempts = same_category_games.iter().map(|game| &game.summary);
        Attempt {
            number: choose_attempt_number(loaded_number, other_attempts),
            day: summary.day.unwrap_or_else(|| game_number::to_local_date(record.date())),
        }
    });

    // Legacy files inherit assist flags from each other, and their results must not change.
    let is_legacy_result =
        |copy: &&StoredGame| copy.summary.has_ended() && !copy.summary.is_self_contained;
    let is_same_attempt = attempt.is_none_or(|attempt| Some(attempt.number) == loaded_number);
    Reconciliation {
        assist_flags,
        attempt,
        needs_self_contained_file: attempt.is_some() || !copies.is_empty(),
        can_append: is_same_attempt
            && (summary.is_self_contained || !copies.iter().any(is_legacy_result)),
    }
}

/// Returns `loaded_number` if it exceeds the number of every ended attempt in `other_attempts`, and
/// otherwise the highest attempt number plus 1.
fn choose_attempt_number<'a>(
    loaded_number: Option<u32>,
    other_attempts: impl Iterator<Item = &'a GameSummary> + Clone,
) -> u32 {
    let get_number = |attempt: &GameSummary| attempt.attempt_number;
    let last_ended_number =
        other_attempts.clone().filter(|attempt| attempt.has_ended()).map(get_number).max();
    let last_started_number = other_attempts.map(get_number).max().unwrap_or(0);
    loaded_number
        .filter(|&number| Some(number) > last_ended_number)
        .unwrap_or(last_started_number.saturating_add(1))
}
