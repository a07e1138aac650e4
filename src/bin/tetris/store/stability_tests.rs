//! Tests that stored results are unaffected by later games, file times, copies and index deletion.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use tetris::record::AssistFlag;
use tetris::{Action, Rules, Setup, challenge};

use super::{GameSummary, Journal, PersistenceMode, Store};

static SETUPS: LazyLock<[Setup; 2]> =
    LazyLock::new(|| [Setup::new(Rules::Relaxed, 1), challenge::setup(1)]);

#[derive(Debug, Clone)]
enum Operation {
    Start(Index),
    Open(Index),
    PlayOneMove(Index),
    PlayToEnd(Index),
    Undo,
    TakeHint,
    PermuteFileTimes(Vec<u16>),
    Duplicate(Index),
    DeleteIndex,
}

fn operation_strategy() -> impl Strategy<Value = Operation> {
    prop_oneof![
        1 => any::<Index>().prop_map(Operation::Start),
        3 => any::<Index>().prop_map(Operation::Open),
        3 => any::<Index>().prop_map(Operation::PlayOneMove),
        3 => any::<Index>().prop_map(Operation::PlayToEnd),
        2 => Just(Operation::Undo),
        1 => Just(Operation::TakeHint),
        2 => prop::collection::vec(any::<u16>(), 40).prop_map(Operation::PermuteFileTimes),
        2 => any::<Index>().prop_map(Operation::Duplicate),
        1 => Just(Operation::DeleteIndex),
    ]
}

/// Plays the legal move that `choice` selects. Returns `false` if the game is over.
fn play_move(journal: &mut Journal, choice: Index) -> bool {
    let position = journal.record().position();
    let legal_moves: Vec<Action> = position
        .rules()
        .moves()
        .iter()
        .copied()
        .filter(|&action| position.is_legal(action))
        .collect();
    !legal_moves.is_empty() && journal.apply(*choice.get(&legal_moves)).is_ok()
}

/// Writes three branches of one game in the earliest format: unfinished, ended, and unfinished.
fn write_legacy_games(directory: &Path, setup: &Setup, choices: [Index; 3]) {
    let script_store = Store::new(None, PersistenceMode::Disabled);
    let initial_journal = script_store.start_game(setup.clone());
    fs::create_dir_all(directory).unwrap();
    for (number, (choice, move_count)) in (1..).zip(choices.into_iter().zip([1, 10_000, 2])) {
        let mut journal = initial_journal.create_branch(0);
        for _ in 0..move_count {
            play_move(&mut journal, choice);
        }
        fs::write(
            directory.join(format!("20200101-00000{number}.tetris")),
            journal.record().to_string(),
        )
        .unwrap();
    }
}

fn read_results(store: &Store) -> Vec<GameSummary> {
    let games = store.read_catalog(|| false).unwrap().games;
    games.into_iter().map(|game| game.summary).filter(GameSummary::has_ended).collect()
}

fn list_files(directory: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

proptest! {
    #![proptest_config(Config {
        cases: 70,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn stored_results_never_change(
        setup in any::<Index>(),
        legacy_moves in any::<[Index; 3]>(),
        operations in prop::collection::vec(operation_strategy(), 25),
    ) {
        let home = tempfile::tempdir().unwrap();
        let directory = home.path().join("games");
        write_legacy_games(&directory, setup.get(&*SETUPS), legacy_moves);
        let store = Store::new(Some(home.path().into()), PersistenceMode::Enabled);
        let mut journal = store.start_game(setup.get(&*SETUPS).clone());

        for (step, operation) in operations.into_iter().enumerate() {
            let results_before = read_results(&store);
            let files = list_files(&directory);
            let can_add_result = matches!(operation, Operation::PlayOneMove(_) | Operation::PlayToEnd(_));
            match operation {
                Operation::Start(setup) => journal = store.start_game(setup.get(&*SETUPS).clone()),
                Operation::Open(file) => journal = store.open_game(file.get::<PathBuf>(&files)).unwrap(),
                Operation::PlayOneMove(choice) => drop(play_move(&mut journal, choice)),
                Operation::PlayToEnd(choice) => while play_move(&mut journal, choice) {},
                Operation::Undo => drop(journal.undo(3)),
                Operation::TakeHint if journal.record().position().is_game_over() => {}
                Operation::TakeHint => journal.add_assist_flag(AssistFlag::Advisor),
                Operation::PermuteFileTimes(times) => {
                    for (path, seconds) in files.iter().zip(times) {
                        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.into());
                        File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
                    }
                }
                Operation::Duplicate(file) => {
                    fs::copy(file.get(&files), directory.join(format!("0 copy {step}.tetris"))).unwrap();
                }
                Operation::DeleteIndex => fs::remove_file(home.path().join("index")).unwrap(),
            }
            journal.commit().unwrap();

            let results = read_results(&store);
            prop_assert!(results_before.iter().all(|result| results.contains(result)));
            prop_assert!(results.len() <= results_before.len() + usize::from(can_add_result));
        }
    }
}
