//! Tests of the arcade state machine, using a fake clock.

#[path = "../../../../tests/suite/snapshot.rs"]
mod snapshot;

use std::time::Duration;

use snapshot::assert_snapshot;
use tetris::frontend::{ColorMode, LevelProgression};
use tetris::{Mode, Piece, Setup};

use super::app::{ArcadePhase, RankStatus};
use super::auto_shift::AutoShiftConfig;
use super::bindings::KeyAction;
use super::replay::ReplayViewer;
use super::{Arcade, ArcadeOptions, display, piece_timer, screens};
use crate::store::{GameSummary, PersistenceMode, Rank, Settings, Store};
use crate::terminal::keyboard::{Key, KeyEvent, KeyEventKind, Modifier};

const SPACE: Key = Key::Char(' ');
const PAUSE_KEY: Key = Key::Char('p');
const YES_KEY: Key = Key::Char('y');
const RESTART_KEY: Key = Key::Char('r');

struct Fixture<'a> {
    arcade: Arcade<'a>,
    now: Duration,
}

fn create_options() -> ArcadeOptions {
    ArcadeOptions { seed: Some(1), ..ArcadeOptions::new(ColorMode::Off) }
}

/// Runs `test` on an arcade in the menu phase, with a journal created from `setup`.
fn run_in_menu(options: &ArcadeOptions, setup: Setup, test: impl FnOnce(&mut Fixture)) {
    let store = Store::new(None, PersistenceMode::Disabled);
    let mut journal = store.start_game(setup);
    let mut settings = Settings::default();
    let arcade = Arcade::new(&mut journal, &mut settings, &store, options);
    test(&mut Fixture { arcade, now: Duration::ZERO });
}

/// Runs `test` on a game created from `setup`, in the playing phase at time zero.
fn run_with_options(options: ArcadeOptions, setup: Setup, test: impl FnOnce(&mut Fixture)) {
    run_in_menu(&options, setup, |fixture| {
        fixture.arcade.phase = ArcadePhase::Playing;
        test(fixture);
    });
}

fn run_in_game(mode: Mode, board_text: &str, pieces: &str, test: impl FnOnce(&mut Fixture)) {
    let setup = Setup::arcade(1, mode, 1).board(board_text).unwrap().pieces(pieces).unwrap();
    run_with_options(create_options(), setup, test);
}

fn run_with_o_piece(test: impl FnOnce(&mut Fixture)) {
    run_in_game(Mode::Marathon, "", "O", test);
}

impl Fixture<'_> {
    fn advance_time(&mut self, milliseconds: u64) -> &mut Self {
        self.now += Duration::from_millis(milliseconds);
        self.arcade.advance_time(self.now);
        self
    }

    fn send_key_event(&mut self, key: Key, modifier: Modifier, kind: KeyEventKind) -> &mut Self {
        let key_event = KeyEvent { key, physical_key: key, text: None, modifier, kind };
        assert_eq!(self.arcade.handle_key_event(key_event), None);
        self
    }

    fn press_key(&mut self, key: Key, press_count: usize) -> &mut Self {
        for _ in 0..press_count {
            self.send_key_event(key, Modifier::None, KeyEventKind::Press);
        }
        self
    }

    fn release_key(&mut self, key: Key) -> &mut Self {
        self.send_key_event(key, Modifier::None, KeyEventKind::Release)
    }

    /// Hard-drops the active I piece vertically in the rightmost column.
    fn drop_in_right_column(&mut self) -> &mut Self {
        self.press_key(Key::Up, 1).press_key(Key::Right, 4).press_key(SPACE, 1)
    }

    fn active_piece(&self) -> Piece {
        self.arcade.position().piece().unwrap()
    }

    fn locked_piece_count(&self) -> u32 {
        self.arcade.position().tally().pieces
    }
}

#[test]
fn gravity_interval_decreases_until_level_20() {
    let micros =
        [1, 2, 10, 20, 35].map(|level| piece_timer::compute_gravity_interval(level).as_micros());
    assert_eq!(micros, [1_000_000, 793_000, 64_151, 455, 455]);
}

#[test]
fn level_1_gravity_is_1_s_and_lock_delay_is_500_ms() {
    run_with_o_piece(|fixture| {
        assert_eq!(fixture.advance_time(999).active_piece().bottom(), 19);
        assert_eq!(fixture.advance_time(1).active_piece().bottom(), 18);
        assert_eq!(fixture.advance_time(18_499).locked_piece_count(), 0);
        assert_eq!(fixture.advance_time(1).locked_piece_count(), 1);
        assert_eq!(fixture.arcade.position().tally().score, 0);
    });
}

#[test]
fn moves_reset_lock_delay_at_most_15_times() {
    run_with_o_piece(|fixture| {
        fixture.press_key(Key::Down, 19);
        for i in 0..16 {
            assert_eq!(
                fixture
                    .advance_time(400)
                    .press_key([Key::Left, Key::Right][i % 2], 1)
                    .locked_piece_count(),
                0
            );
        }
        assert_eq!(fixture.advance_time(99).locked_piece_count(), 0);
        assert_eq!(fixture.advance_time(1).locked_piece_count(), 1);
    });
}

#[test]
fn new_lowest_row_clears_lock_reset_count() {
    run_in_game(Mode::Marathon, "....#.....", "O", |fixture| {
        fixture
            .press_key(Key::Down, 18)
            .press_key(Key::Up, 14)
            .press_key(Key::Right, 1)
            .press_key(Key::Down, 1);
        for _ in 0..15 {
            assert_eq!(fixture.advance_time(499).press_key(Key::Up, 1).locked_piece_count(), 0);
        }
        assert_eq!(fixture.advance_time(500).locked_piece_count(), 1);
    });
}

#[test]
fn repeated_rotation_cannot_delay_lock_indefinitely() {
    run_in_game(Mode::Marathon, "", "I", |fixture| {
        fixture.press_key(Key::Down, 19);
        assert!(
            (0..100)
                .any(|_| fixture.advance_time(300).press_key(Key::Up, 1).locked_piece_count() > 0)
        );
    });
}

#[test]
fn pause_stops_clock_and_clears_deadline() {
    run_with_o_piece(|fixture| {
        assert_eq!(fixture.advance_time(600).arcade.next_deadline(), Some(Duration::from_secs(1)));
        assert_eq!(fixture.press_key(PAUSE_KEY, 1).arcade.next_deadline(), None);
        assert_eq!(fixture.advance_time(60_000).active_piece().bottom(), 19);
    });
}

#[test]
fn resume_shows_board_for_1_s_before_clock_starts() {
    run_with_o_piece(|fixture| {
        let screen = fixture
            .advance_time(600)
            .press_key(PAUSE_KEY, 2)
            .advance_time(999)
            .arcade
            .render_screen()
            .to_string();
        assert!(screen.contains("[][]") && screen.ends_with("GET READY\n"), "{screen}");
        assert_eq!(fixture.advance_time(400).active_piece().bottom(), 19);
        assert_eq!(fixture.advance_time(1).active_piece().bottom(), 18);

        assert_eq!(
            fixture.press_key(PAUSE_KEY, 2).press_key(Key::Left, 1).active_piece().left(),
            3
        );
        assert_eq!(
            fixture.advance_time(1000).active_piece().bottom(),
            17,
            "a move should start the clock immediately"
        );
    });
}

#[test]
fn restart_key_pauses_and_requires_confirmation() {
    run_with_o_piece(|fixture| {
        fixture.press_key(SPACE, 1).press_key(RESTART_KEY, 3).advance_time(60_000);
        assert!(fixture.arcade.render_screen().to_string().contains("Restart? Y"));
        assert_eq!(fixture.press_key(Key::Char('n'), 1).arcade.phase, ArcadePhase::Paused);
        assert_eq!(
            fixture.press_key(YES_KEY, 1).locked_piece_count(),
            1,
            "the restart confirmation should be cancelled"
        );
        assert_eq!(fixture.press_key(RESTART_KEY, 1).press_key(YES_KEY, 1).locked_piece_count(), 0);
    });
}

#[test]
fn held_key_repeats_with_das_and_arr_until_released() {
    run_with_o_piece(|fixture| {
        assert_eq!(
            fixture.press_key(Key::Left, 1).advance_time(500).active_piece().left(),
            3,
            "auto-shift should require release events"
        );
        fixture.arcade.reports_releases = true;
        assert_eq!(fixture.press_key(Key::Right, 1).advance_time(166).active_piece().left(), 4);
        assert_eq!(fixture.advance_time(1).active_piece().left(), 5);
        assert_eq!(fixture.advance_time(66).active_piece().left(), 7);
        assert_eq!(
            fixture.press_key(Key::Left, 1).advance_time(167).active_piece().left(),
            5,
            "the most recently pressed key should repeat"
        );
        fixture.release_key(Key::Left);
        assert_eq!(
            fixture.advance_time(167).active_piece().left(),
            6,
            "the earlier key should repeat after the later key is released"
        );
        fixture.release_key(Key::Right);
        assert_eq!(fixture.advance_time(500).active_piece().left(), 6);
    });
}

#[test]
fn key_release_ignores_modifiers() {
    run_with_o_piece(|fixture| {
        fixture.arcade.reports_releases = true;
        fixture.press_key(Key::Char('h'), 1).send_key_event(
            Key::Char('h'),
            Modifier::Control,
            KeyEventKind::Release,
        );
        assert_eq!(fixture.advance_time(500).active_piece().left(), 3);
    });
}

#[test]
fn zero_arr_shifts_piece_to_wall_immediately() {
    let auto_shift = AutoShiftConfig { das: Duration::from_millis(50), arr: Duration::ZERO };
    run_with_options(
        ArcadeOptions { auto_shift, ..create_options() },
        Setup::arcade(1, Mode::Marathon, 1),
        |fixture| {
            fixture.arcade.reports_releases = true;
            assert_eq!(fixture.press_key(Key::Left, 1).advance_time(50).active_piece().left(), 0);
            assert_eq!(
                fixture.arcade.next_deadline(),
                Some(Duration::from_secs(1)),
                "a blocked repeat should not schedule a deadline"
            );
            assert_eq!(
                fixture.press_key(SPACE, 1).advance_time(0).active_piece().left(),
                0,
                "a spawn should unblock the repeat"
            );
        },
    );
}

#[test]
fn ultra_ends_after_two_minutes() {
    run_in_game(Mode::Ultra, "", &"I".repeat(9), |fixture| {
        assert_eq!(fixture.advance_time(119_999).arcade.phase, ArcadePhase::Playing);
        assert!(fixture.advance_time(5000).arcade.journal.record().position().is_game_over());
        assert_eq!(fixture.arcade.journal.record().clock(), Duration::from_secs(120));
        assert_snapshot("arcade/time_up", fixture.arcade.render_screen());
    });
}

#[test]
fn held_space_does_not_dismiss_result_screen() {
    run_with_o_piece(|fixture| {
        while fixture.press_key(SPACE, 1).arcade.rank_status_mut().is_none() {}
        let best = GameSummary::from_record(fixture.arcade.journal.record());
        *fixture.arcade.rank_status_mut().unwrap() =
            RankStatus::Ready(Rank { position: 2, total: 7, best });
        fixture.advance_time(660);
        for _ in 0..100 {
            assert_ne!(
                fixture.press_key(SPACE, 1).advance_time(30).arcade.phase,
                ArcadePhase::Menu
            );
        }
        assert_snapshot("arcade/game_over", fixture.arcade.render_screen());
        assert_eq!(fixture.advance_time(1000).press_key(SPACE, 1).arcade.phase, ArcadePhase::Menu);
    });
}

#[test]
fn clear_and_level_up_effects_do_not_hide_piece_or_block_input() {
    run_in_game(Mode::Marathon, &"#########.\n".repeat(13), "IIIT", |fixture| {
        fixture.drop_in_right_column().drop_in_right_column().drop_in_right_column();
        assert_eq!(fixture.advance_time(100).press_key(Key::Left, 1).active_piece().left(), 2);
        assert_snapshot("arcade/level_up", fixture.arcade.render_screen());
        assert_eq!(
            fixture.advance_time(693).active_piece().bottom(),
            18,
            "level 2 should have a 793 ms gravity interval"
        );
        assert_snapshot("arcade/playing", fixture.advance_time(3000).arcade.render_screen());
        assert_eq!(
            fixture
                .press_key(RESTART_KEY, 1)
                .press_key(YES_KEY, 1)
                .advance_time(999)
                .active_piece()
                .bottom(),
            19,
            "a restart should restore level 1 gravity"
        );
    });
}

#[test]
fn bound_key_does_not_confirm_restart() {
    let mut options = create_options();
    options.bindings.rebind_keys(KeyAction::CounterClockwise, &[YES_KEY]);
    run_with_options(options, Setup::arcade(1, Mode::Marathon, 1), |fixture| {
        fixture.press_key(SPACE, 1).press_key(RESTART_KEY, 1).press_key(YES_KEY, 1);
        assert_eq!(fixture.arcade.position().tally().pieces, 1);
        assert!(
            fixture
                .press_key(RESTART_KEY, 1)
                .arcade
                .render_screen()
                .to_string()
                .contains("Restart? Enter starts")
        );
        assert_eq!(fixture.press_key(Key::Enter, 1).arcade.position().tally().pieces, 0);
    });
}

#[test]
fn menu_selects_mode_and_level() {
    run_in_menu(&create_options(), Setup::arcade(1, Mode::Marathon, 1), |fixture| {
        assert_snapshot(
            "arcade/menu",
            fixture
                .press_key(Key::Right, 1)
                .press_key(Key::Down, 3)
                .press_key(Key::Up, 4)
                .arcade
                .render_screen(),
        );
        assert_snapshot(
            "arcade/paused",
            fixture
                .press_key(SPACE, 1)
                .advance_time(3000)
                .press_key(PAUSE_KEY, 1)
                .arcade
                .render_screen(),
        );
        assert_eq!(fixture.arcade.position().setup().mode(), Some(Mode::Sprint));
        assert_eq!(fixture.arcade.position().tally().level(), 5);
    });
    assert_snapshot("arcade/too_small", display::render_size_warning(screens::REQUIRED_SIZE));
}

#[test]
fn fixed_level_selected_in_menu_does_not_increase() {
    let setup = Setup::arcade(1, Mode::Marathon, 3).with_level_progression(LevelProgression::Fixed);
    run_in_menu(&create_options(), Setup::arcade(1, Mode::Marathon, 1), |fixture| {
        fixture.press_key(Key::Up, 2).press_key(Key::Tab, 1).press_key(SPACE, 1);
        assert_eq!(fixture.arcade.position().setup(), &setup);
    });

    let setup = setup.board(&"#########.\n".repeat(13)).unwrap().pieces("III").unwrap();
    run_with_options(create_options(), setup, |fixture| {
        fixture.drop_in_right_column().drop_in_right_column().drop_in_right_column();
        assert_eq!(fixture.arcade.position().tally().rows, 12);
        assert!(fixture.arcade.render_screen().to_string().contains(" 3 fixed\n"));
    });
}

#[test]
fn sprint_ends_after_40_rows() {
    run_in_game(Mode::Sprint, "", &"O".repeat(100), |fixture| {
        for i in 0..100 {
            assert_eq!(fixture.arcade.phase, ArcadePhase::Playing);
            fixture
                .advance_time(123)
                .press_key(Key::Left, 4)
                .press_key(Key::Right, 2 * (i % 5))
                .press_key(SPACE, 1);
        }
        assert_snapshot("arcade/finished", fixture.arcade.render_screen());
    });
}

#[test]
fn replay_scales_recorded_intervals_by_speed() {
    run_with_o_piece(|fixture| {
        fixture.advance_time(400).press_key(Key::Left, 1).advance_time(200).press_key(Key::Left, 1);
        let mut viewer =
            ReplayViewer::new(fixture.arcade.journal.record(), super::ReplaySubject::StoredGame);
        viewer.advance_time(Duration::from_millis(450));
        assert_eq!(viewer.next_deadline(), Some(Duration::from_millis(600)));
        viewer.handle_key_press(Key::Up, Duration::from_millis(450));
        assert_eq!(viewer.next_deadline(), Some(Duration::from_millis(550)));
    });
}
