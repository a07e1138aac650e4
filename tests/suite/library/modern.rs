//! Tests of the modern rules: wall kicks against reference placement counts, and scoring examples.

use std::collections::{BTreeSet, HashSet};

use tetris::{Action, ActionError, Ending, Game, Kind, LockResult, Rules, Setup, Spin};

fn create_game(board_text: &str, pieces: &str) -> Game {
    Setup::new(Rules::Modern, 0).board(board_text).unwrap().pieces(pieces).unwrap().start()
}

/// Plays `moves` followed by a hard drop, and returns the lock result.
fn play_and_hard_drop(game: &mut Game, moves: &str) -> LockResult {
    game.play(moves).unwrap();
    game.apply(Action::HardDrop).unwrap().unwrap()
}

/// Calls `visit` once for each distinct placement of the active piece, with the game after the lock
/// and the lock result.
pub fn for_each_placement(game: &mut Game, visit: &mut dyn FnMut(&mut Game, LockResult)) {
    fn search_states(
        game: &mut Game,
        visited: &mut HashSet<tetris::Piece>,
        visit: &mut dyn FnMut(&mut Game),
    ) {
        if !visited.insert(game.position().piece().unwrap()) {
            return;
        } else if !game.position().is_legal(Action::SoftDrop) {
            visit(game);
        }
        for action in [
            Action::SoftDrop,
            Action::Left,
            Action::Right,
            Action::Clockwise,
            Action::CounterClockwise,
        ] {
            let mut next_game = game.clone();
            if next_game.apply(action).is_ok() {
                search_states(&mut next_game, visited, visit);
            }
        }
    }
    let mut placements = HashSet::new();
    search_states(game, &mut HashSet::new(), &mut |game| {
        if placements.insert(BTreeSet::from(game.position().piece().unwrap().cells())) {
            let mut game = game.clone();
            let lock = game.apply(Action::HardDrop).unwrap().unwrap();
            visit(&mut game, lock);
        }
    });
}

fn count_placements(board_text: &str, queue: &str) -> usize {
    let (piece, remaining_queue) = queue.split_at(1);
    let mut game = create_game(board_text, piece);
    // Optimization: soft drops far above the stack do not change the reachable placements.
    while game
        .position()
        .piece()
        .unwrap()
        .cells()
        .iter()
        .all(|cell| cell.1 > game.position().board().height() + 3)
    {
        game.apply(Action::SoftDrop).unwrap();
    }
    let mut placement_count = 0;
    for_each_placement(&mut game, &mut |game, _| {
        placement_count += if remaining_queue.is_empty() {
            1
        } else {
            count_placements(&game.position().board().to_string(), remaining_queue)
        };
    });
    placement_count
}

/// The expected counts come from Kixenon's Cobra move generator.
#[test]
fn placement_counts_match_reference_move_generator() {
    let mixed_queue_counts = [("I", 17), ("IO", 153), ("IOL", 5_266), ("IOLJ", 188_374)];
    let t_queue_counts = [("T", 34), ("TT", 1_182), ("TTT", 42_348), ("TTTT", 1_559_914)];
    for (queue, expected_count) in mixed_queue_counts.into_iter().chain(t_queue_counts) {
        assert_eq!(count_placements("", queue), expected_count, "{queue}");
    }
}

#[test]
fn bags_contain_all_kinds_and_match_previews() {
    let mut game = Game::new(Rules::Modern, 9);
    let mut spawned_kinds = Vec::new();
    let mut previews = Vec::new();
    for i in 0..14 {
        spawned_kinds.push(game.position().piece().unwrap().kind());
        previews.push(game.position().previews().collect::<Vec<_>>());
        play_and_hard_drop(&mut game, ["3a", "", "3d"][i % 3]);
    }
    spawned_kinds
        .chunks(7)
        .for_each(|bag| assert_eq!(BTreeSet::from_iter(bag), BTreeSet::from_iter(&Kind::ALL)));
    spawned_kinds[1..]
        .windows(5)
        .zip(previews)
        .for_each(|(spawned, previews)| assert_eq!(spawned, previews));
}

#[test]
fn pieces_spawn_centered_and_drop_one_row() {
    for (letter, columns) in [("I", 3..=6), ("O", 4..=5), ("T", 3..=5), ("S", 3..=5)] {
        let piece = create_game("", letter).position().piece().unwrap();
        assert_eq!(
            (piece.columns(), piece.cells().iter().map(|cell| cell.1).min()),
            (columns, Some(19))
        );
    }
}

#[test]
fn hold_is_allowed_once_per_piece() {
    let mut game = create_game("", "ITO");
    game.play("c").unwrap();
    assert_eq!(game.apply(Action::Hold), Err(ActionError::AlreadyHeld));
    assert_eq!(play_and_hard_drop(&mut game, "").piece.kind(), Kind::T);
    game.play("c").unwrap();
    assert_eq!(
        (game.position().piece().unwrap().kind(), game.position().held_kind()),
        (Kind::I, Some(Kind::O))
    );
}

#[test]
fn i_piece_wall_kicks_and_respawns_centered_from_hold() {
    let mut game = create_game("", "IO");
    game.play("s 5a s").unwrap();
    assert_eq!(game.position().piece().unwrap().columns(), 0..=3);
    game.play("c 4d x c").unwrap();
    assert_eq!(game.position().piece().unwrap().columns(), 3..=6);
}

#[test]
fn soft_drop_scores_one_per_row_hard_drop_two_gravity_zero() {
    let mut game = create_game("", "O");
    game.apply(Action::Gravity).unwrap();
    game.play("3f x").unwrap();
    assert_eq!(game.position().tally().score, 3 + 2 * 15);
}

#[test]
fn t_rotated_under_overhang_is_full_spin() {
    let board_text = "####......
                ###...####
                ####.#####";
    let spin_result = play_and_hard_drop(&mut create_game(board_text, "T"), "s 18f s");
    assert_eq!(
        (spin_result.spin, spin_result.cleared_row_count(), spin_result.points),
        (Some(Spin::Full), 2, 1200)
    );
    let drop_result = play_and_hard_drop(&mut create_game(board_text, "T"), "s");
    assert_eq!(
        (drop_result.spin, drop_result.cleared_row_count(), drop_result.points),
        (None, 1, 100)
    );
}

#[test]
fn t_with_one_open_front_corner_is_mini_spin() {
    let mini_result = play_and_hard_drop(&mut create_game(".#########", "T"), "3a 18f s");
    assert_eq!(
        (mini_result.spin, mini_result.cleared_row_count(), mini_result.points),
        (Some(Spin::Mini), 1, 200)
    );
}

#[test]
fn last_kick_offset_enables_t_spin_triple() {
    let board_text = "##........
                #.........
                #.########
                #..#######
                #.########";
    let triple_result = play_and_hard_drop(&mut create_game(board_text, "T"), "16f 2a s");
    assert_eq!(
        (triple_result.spin, triple_result.cleared_row_count(), triple_result.points),
        (Some(Spin::Full), 3, 1600)
    );
}

#[test]
fn score_combines_back_to_back_combo_level_and_perfect_clear() {
    let mut game = create_game(&"#########.\n".repeat(16), "IIII");
    let points = [(); 4].map(|()| play_and_hard_drop(&mut game, "s 4d").points);
    assert_eq!(points, [800, 1200 + 50, 1200 + 100, 2 * (1200 + 150 + 3200)]);
    assert_eq!(game.position().tally().level(), 2);
}

#[test]
fn single_clear_resets_back_to_back_and_no_clear_resets_combo() {
    let board_text = format!("######....\n{}", "#########.\n".repeat(9));
    let mut game = create_game(&board_text, "IIOI");
    let lock_results =
        ["3d", "s 4d", "4a", "s 4d"].map(|moves| play_and_hard_drop(&mut game, moves));
    let bonuses =
        lock_results.map(|lock| (lock.cleared_row_count(), lock.back_to_back, lock.combo));
    assert_eq!(bonuses, [(1, false, 0), (4, false, 1), (0, false, 0), (4, true, 0)]);
}

#[test]
fn game_ends_on_block_out_or_lock_out() {
    let mut block_out_game = create_game(&"#########.\n".repeat(19), "OO");
    play_and_hard_drop(&mut block_out_game, "");
    assert_eq!(block_out_game.position().ending(), Some(Ending::BlockOut));
    let mut lock_out_game = create_game(&"#########.\n".repeat(20), "O");
    play_and_hard_drop(&mut lock_out_game, "4a");
    assert_eq!(lock_out_game.position().ending(), Some(Ending::LockOut));
}
