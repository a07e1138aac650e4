//! The summaries of all stored games.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::thread;

use tetris::parallel;
use tetris::record::AssistFlag;

use super::data_directory::{DataDirectory, GameFile, is_generated_name, strip_extension};
use super::error::Error;
use super::index::SummaryIndex;
use super::read;
use super::summary::{Checksum, GameCategory, GameSummary};

#[derive(Debug)]
pub struct StoredGame {
    pub path: PathBuf,
    /// The escaped file name.
    pub name: String,
    pub summary: GameSummary,
    /// The file's index by modification time, 0 for the latest. Game results do not depend on it.
    recency_index: usize,
}

#[derive(Debug)]
pub struct GameCatalog {
    pub directory: PathBuf,
    /// The games without duplicates, ordered by header date and then by file name.
    pub games: Vec<StoredGame>,
    pub read_errors: Vec<Error>,
}

impl GameCatalog {
    pub(super) fn read(
        directory: &DataDirectory,
        should_stop: impl Fn() -> bool,
    ) -> Result<Self, Error> {
        let mut games = Vec::new();
        let mut read_errors = Vec::new();
        let scan_result = scan_games(directory, |game| {
            match game {
                Ok(game) => games.push(game),
                Err(error) => read_errors.push(error),
            }
            if should_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if scan_result.is_break() {
            return Err(Error::Cancelled);
        }
        let mut games = remove_duplicates(games);
        games.sort_by(|a, b| {
            let compare_names = || strip_extension(&a.name).cmp(strip_extension(&b.name));
            a.summary.date.cmp(&b.summary.date).then_with(compare_names)
        });
        infer_legacy_results(&mut games);
        read_errors.sort_by_cached_key(Error::to_string);
        Ok(Self { directory: directory.games_directory(), games, read_errors })
    }

    /// Returns every unfinished game and then up to `max_ended_count` ended ones, latest first.
    pub fn list_recent_games(&self, max_ended_count: usize) -> Vec<&StoredGame> {
        let mut games: Vec<_> = self.games.iter().collect();
        games.sort_by_key(|game| (game.summary.has_ended(), game.recency_index));
        let unfinished_count = games.partition_point(|game| !game.summary.has_ended());
        games.truncate(unfinished_count + max_ended_count);
        games
    }

    pub fn find_summary(&self, checksum: Checksum) -> Option<&GameSummary> {
        self.games.iter().map(|game| &game.summary).find(|summary| summary.checksum == checksum)
    }
}

/// Keeps one file for each checksum. Prefers a generated name, so that a copy under another name
/// does not change the order of the games.
fn remove_duplicates(games: Vec<StoredGame>) -> Vec<StoredGame> {
    let compute_preference = |game: &StoredGame| {
        (!is_generated_name(&game.name), strip_extension(&game.name).to_owned())
    };
    let mut games_by_checksum = HashMap::with_capacity(games.len());
    for game in games {
        match games_by_checksum.entry(game.summary.checksum) {
            Entry::Vacant(entry) => drop(entry.insert(game)),
            Entry::Occupied(mut entry) => {
                if compute_preference(&game) < compute_preference(entry.get()) {
                    entry.insert(game);
                }
            }
        }
    }
    games_by_checksum.into_values().collect()
}

/// Infers the assist flags and attempt numbers that formats before version 4 do not record.
///
/// Each legacy file inherits the assist flags of the earlier files of the same game. If the game
/// has ended in an earlier file, the later file gets `AssistFlag::Undo` and a new attempt number.
/// Self-contained files are excluded, so later play does not change these results.
fn infer_legacy_results(games_in_order: &mut [StoredGame]) {
    let mut attempt_counts: HashMap<GameCategory, u32> = HashMap::new();
    let mut previous_files: HashMap<_, &GameSummary> = HashMap::new();
    let summaries = games_in_order.iter_mut().map(|game| &mut game.summary);
    for summary in summaries.filter(|summary| !summary.is_self_contained) {
        let previous = previous_files.get(&summary.game_id());
        if let Some(previous) = previous {
            summary.assist_flags.extend(&previous.assist_flags);
            summary.assist_flags.extend(previous.has_ended().then_some(AssistFlag::Undo));
        }
        let attempt_count = attempt_counts.entry(summary.category).or_default();
        if previous.is_none_or(|previous| previous.has_ended()) {
            *attempt_count += 1;
        }
        summary.attempt_number = *attempt_count;
        previous_files.insert(summary.game_id(), summary);
    }
}

/// Calls `visit` for each stored game, latest first, until it returns `Break`. Games missing from
/// the index are replayed in parallel and added to the index.
pub(super) fn scan_games<B>(
    directory: &DataDirectory,
    mut visit: impl FnMut(Result<StoredGame, Error>) -> ControlFlow<B>,
) -> Result<ControlFlow<B>, Error> {
    // Listing the files and parsing the index take similar times, so they run concurrently.
    let index = LazyLock::new(|| SummaryIndex::read(directory));
    let files = thread::scope(|scope| {
        let _ = thread::Builder::new().spawn_scoped(scope, || LazyLock::force(&index));
        directory.list_game_files()
    })?;
    let mut new_summaries = Vec::new();
    let summarize_file = |file_index: usize| {
        let file = &files[file_index];
        (file_index, load_summary(file, &index))
    };
    let visit_result =
        parallel::run_jobs_in_order(files.len(), summarize_file, |(recency_index, summary)| {
            let file = &files[recency_index];
            if index.get(file).is_none()
                && let Ok(summary) = &summary
            {
                new_summaries.push((file, summary.clone()));
            }
            let create_stored_game = |summary| StoredGame {
                path: file.path.clone(),
                name: file.name.clone(),
                summary,
                recency_index,
            };
            visit(summary.map(create_stored_game)).break_value().map_or(Ok(()), Err)
        });
    if !new_summaries.is_empty() {
        let cached_entries = files.iter().filter_map(|file| Some((file, index.get(file)?)));
        let new_entries = new_summaries.iter().map(|(file, summary)| (*file, summary));
        // A write error is ignored: a missing index only slows the next scan.
        let _ = SummaryIndex::write(directory, cached_entries.chain(new_entries));
    }
    Ok(visit_result.map_or_else(ControlFlow::Break, ControlFlow::Continue))
}

fn load_summary(file: &GameFile, index: &SummaryIndex) -> Result<GameSummary, Error> {
    match index.get(file) {
        Some(summary) => Ok(summary.clone()),
        None => Ok(GameSummary::from_record(&read::read_stored_game(&file.path)?.record)),
    }
}
