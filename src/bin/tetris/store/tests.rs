//! Tests of journals that share a data directory. Unlike the PTY tests, these also run on Windows.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use tetris::record::Record;
use tetris::{Action, Rules, Setup};

use super::{Journal, PersistenceMode, Store};

fn create_store(data_directory: &Path) -> Store {
    Store::new(Some(data_directory.into()), PersistenceMode::Enabled)
}

fn resume_latest_game(store: &Store) -> Journal {
    store.resume_game(None, None, &mut Vec::new()).unwrap()
}

fn apply_and_commit(journal: &mut Journal, action: Action) {
    journal.apply(action).unwrap();
    journal.commit().unwrap();
}

/// Returns the piece count of each stored game, in ascending order.
fn read_piece_counts(store: &Store) -> Vec<u32> {
    let catalog = store.read_catalog(|| false).unwrap();
    assert!(catalog.read_errors.is_empty(), "{:?}", catalog.read_errors);
    let mut piece_counts: Vec<_> =
        catalog.games.iter().map(|game| game.summary.piece_count).collect();
    piece_counts.sort_unstable();
    piece_counts
}

#[test]
fn conflicting_writer_creates_new_file() {
    let data_directory = tempfile::tempdir().unwrap();
    let store = create_store(data_directory.path());
    let mut first = store.start_game(Setup::new(Rules::Relaxed, 1));
    apply_and_commit(&mut first, Action::HardDrop);
    let mut second = resume_latest_game(&store);
    second.undo(1);
    second.commit().unwrap();
    assert_eq!(read_piece_counts(&store), [0]);
    apply_and_commit(&mut first, Action::HardDrop);
    assert_eq!(read_piece_counts(&store), [0, 2]);
}

#[test]
fn journal_reuses_file_replaced_by_its_prefix() {
    let data_directory = tempfile::tempdir().unwrap();
    let store = create_store(data_directory.path());
    let mut journal = store.start_game(Setup::new(Rules::Relaxed, 1));
    apply_and_commit(&mut journal, Action::HardDrop);
    let path = journal.path().unwrap().to_owned();
    let initial_text = fs::read_to_string(&path).unwrap();
    for piece_count in 2..=3 {
        replace_file(&path, &initial_text, piece_count);
        apply_and_commit(&mut journal, Action::HardDrop);
        assert_eq!(read_piece_counts(&store), [piece_count]);
    }
}

#[test]
fn unchanged_fingerprint_uses_cached_summary() {
    let data_directory = tempfile::tempdir().unwrap();
    let store = create_store(data_directory.path());
    let mut journal = store.start_game(Setup::new(Rules::Relaxed, 1));
    apply_and_commit(&mut journal, Action::HardDrop);
    let path = journal.path().unwrap().to_owned();
    drop(journal);
    let text = fs::read_to_string(&path).unwrap();
    let text_without_lock = text.replace("\nx\n", "\nf\n");

    replace_file(&path, &text, 1);
    assert_eq!(read_piece_counts(&store), [1]);
    replace_file(&path, &text_without_lock, 1);
    assert_eq!(read_piece_counts(&store), [1], "expected the cached piece count");
    replace_file(&path, &text_without_lock, 2);
    assert_eq!(read_piece_counts(&store), [0]);
}

/// Replaces `path` with `text` by renaming, as an editor does, and sets its modification time to
/// `modified_seconds` after the Unix epoch.
fn replace_file(path: &Path, text: &str, modified_seconds: u32) {
    let temporary_path = path.with_extension("new");
    fs::write(&temporary_path, text).unwrap();
    let modified_time = SystemTime::UNIX_EPOCH + Duration::from_secs(modified_seconds.into());
    File::options().write(true).open(&temporary_path).unwrap().set_modified(modified_time).unwrap();
    fs::rename(temporary_path, path).unwrap();
}

#[derive(Debug, Clone)]
enum Operation {
    Move {
        writer_index: usize,
        action: Index,
    },
    Undo {
        writer_index: usize,
        undo_count: usize,
    },
    Delete(Index),
    DeleteDirectory,
    /// Replaces the contents of `file` with a recorded version of any game file.
    Replace {
        file: Index,
        text: Index,
    },
    Copy(Index),
}

fn operation_strategy() -> impl Strategy<Value = Operation> {
    prop_oneof![
        12 => (0..2_usize, any::<Index>()).prop_map(|(writer_index, action)| Operation::Move { writer_index, action }),
        2 => (0..2_usize, 1..4_usize).prop_map(|(writer_index, undo_count)| Operation::Undo { writer_index, undo_count }),
        1 => any::<Index>().prop_map(Operation::Delete),
        1 => Just(Operation::DeleteDirectory),
        3 => any::<(Index, Index)>().prop_map(|(file, text)| Operation::Replace { file, text }),
        1 => any::<Index>().prop_map(Operation::Copy),
    ]
}

/// Two journals of the same game, with the history of their commits and of the game files.
struct TwoWriterFixture {
    data_directory: tempfile::TempDir,
    writers: [Journal; 2],
    /// The writer's action list at each commit.
    committed_action_lists: Vec<Vec<Action>>,
    file_versions: Vec<String>,
}

impl TwoWriterFixture {
    fn new() -> Self {
        let data_directory = tempfile::tempdir().unwrap();
        let store = create_store(data_directory.path());
        let mut first = store.start_game(Setup::new(Rules::Relaxed, 1));
        apply_and_commit(&mut first, Action::HardDrop);
        Self {
            writers: [first, resume_latest_game(&store)],
            data_directory,
            committed_action_lists: Vec::new(),
            file_versions: Vec::new(),
        }
    }

    fn apply_operation(&mut self, operation: Operation, modified_seconds: u32) {
        let files = list_game_files(self.data_directory.path());
        self.file_versions.extend(files.iter().map(|path| fs::read_to_string(path).unwrap()));
        match operation {
            Operation::Move { writer_index, action } => {
                let _ = self.writers[writer_index].apply(*action.get(Rules::Relaxed.moves()));
                self.commit_and_verify(writer_index);
            }
            Operation::Undo { writer_index, undo_count } => {
                self.writers[writer_index].undo(undo_count);
                self.commit_and_verify(writer_index);
            }
            _ if files.is_empty() => {}
            Operation::Delete(file) => fs::remove_file(file.get(&files)).unwrap(),
            Operation::DeleteDirectory => fs::remove_dir_all(self.data_directory.path()).unwrap(),
            Operation::Replace { file, text } => {
                replace_file(
                    file.get::<PathBuf>(&files),
                    text.get::<String>(&self.file_versions),
                    modified_seconds,
                );
            }
            Operation::Copy(file) => {
                let copy_path = files[0].with_file_name(format!("copy-{modified_seconds}.tetris"));
                fs::copy(file.get(&files), copy_path).unwrap();
            }
        }
    }

    fn commit_and_verify(&mut self, writer_index: usize) {
        self.writers[writer_index].commit().unwrap();
        let moves = self.writers[writer_index].record().game().actions().to_vec();
        assert!(
            read_action_histories(self.data_directory.path()).contains(&moves),
            "no game file contains the committed actions {moves:?}"
        );
        self.committed_action_lists.push(moves);
    }
}

fn list_game_files(data_directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(data_directory.join("games")).into_iter().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Returns the action list after each line of each game file. Panics if a file does not parse.
fn read_action_histories(data_directory: &Path) -> Vec<Vec<Action>> {
    let mut histories = Vec::new();
    for path in list_game_files(data_directory) {
        let text = fs::read_to_string(path).unwrap();
        let start = text.find("play\n").unwrap();
        for (end, _) in text.match_indices('\n').filter(|&(end, _)| end > start) {
            let record: Record = text[..=end].parse().unwrap();
            histories.push(record.game().actions().to_vec());
        }
    }
    histories
}

proptest! {
    #![proptest_config(Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn committed_actions_persist_in_readable_file(operations in prop::collection::vec(operation_strategy(), 30)) {
        let mut fixture = TwoWriterFixture::new();
        for (modified_seconds, operation) in (1..).zip(operations) {
            fixture.apply_operation(operation, modified_seconds);
        }
        drop(fixture.writers);
        let histories = read_action_histories(fixture.data_directory.path());
        for moves in fixture.committed_action_lists {
            prop_assert!(histories.contains(&moves), "{moves:?} is lost");
        }
    }
}

#[test]
fn concurrent_writers_lose_no_solved_puzzle() {
    let home = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for first_number in [0, 100, 200, 300] {
            let store = create_store(home.path());
            scope.spawn(move || {
                for number in first_number..first_number + 10 {
                    store.record_solved_puzzle(number).unwrap();
                }
            });
        }
    });
    assert_eq!(create_store(home.path()).load_solved_puzzles().count(), 40);
}
