//! The arcade state machine. Its inputs are key events and timestamps; its outputs are a text
//! buffer and the next deadline.

use std::time::Duration;

use tetris::frontend::LevelProgression;
use tetris::record::AssistFlag;
use tetris::{Action, Position};

use super::bindings::KeyAction;
use super::config::ArcadeOptions;
use super::menu;
use super::real_time_game::RealTimeGame;
use crate::store::{self, Journal, Rank, Settings, Store};
use crate::terminal::keyboard::{Key, KeyEvent, KeyEventKind, Modifier};

/// The debounce interval for Space, which exceeds the operating system's initial key repeat delay.
const SPACE_DEBOUNCE: Duration = Duration::from_millis(750);
const RESUME_DELAY: Duration = Duration::from_secs(1);
const SPACE: Key = Key::Char(' ');
const YES_KEY: Key = Key::Char('y');

/// The action to take after leaving full-screen mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExitTarget {
    Quit,
    Prompt,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ArcadePhase {
    Menu,
    /// The playfield is visible after a pause. The clock starts at this time or at the first move.
    Ready(Duration),
    Playing,
    Paused,
    /// Paused, with the restart confirmation displayed.
    ConfirmingRestart,
    /// Space is ignored until `debounce_until`, and each ignored press extends that deadline.
    GameOver {
        rank: RankStatus,
        debounce_until: Duration,
    },
}

/// The state of the rank computation, which may be slow and so runs on a worker thread.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RankStatus {
    NotRequested,
    Pending,
    Ready(Rank),
}

#[derive(Debug)]
pub struct Arcade<'a> {
    pub(super) journal: &'a mut Journal,
    pub(super) settings: &'a mut Settings,
    pub(super) store: &'a Store,
    pub(super) options: &'a ArcadeOptions,
    pub(super) phase: ArcadePhase,
    pub(super) game: RealTimeGame,
    /// Whether the terminal reports key releases. If not, auto-shift is disabled and the operating
    /// system's key repeat arrives as additional presses.
    pub(super) reports_releases: bool,
    /// The most recent error from committing the journal.
    pub(super) store_error: Option<store::Error>,
    /// The timestamp last passed to [`Self::advance_time`].
    now: Duration,
}

impl<'a> Arcade<'a> {
    /// Creates an arcade that starts in the menu.
    pub fn new(
        journal: &'a mut Journal,
        settings: &'a mut Settings,
        store: &'a Store,
        options: &'a ArcadeOptions,
    ) -> Self {
        let game = RealTimeGame::new(journal.record(), options.auto_shift);
        Self {
            journal,
            settings,
            store,
            options,
            phase: ArcadePhase::Menu,
            game,
            reports_releases: false,
            store_error: None,
            now: Duration::ZERO,
        }
    }

    /// Creates an arcade that starts paused on the game in `journal`. Copies that game's mode,
    /// level and level progression into `settings`, so that a restart uses them.
    pub fn with_game(
        journal: &'a mut Journal,
        settings: &'a mut Settings,
        store: &'a Store,
        options: &'a ArcadeOptions,
    ) -> Self {
        let setup = journal.record().setup();
        if let Some(mode) = setup.mode() {
            settings.mode = mode;
            settings.level = setup.level();
            settings.progression = if setup.fixed_level().is_some() {
                LevelProgression::Fixed
            } else {
                LevelProgression::Rising
            };
        }
        let mut arcade =
            Self { phase: ArcadePhase::Paused, ..Self::new(journal, settings, store, options) };
        arcade.check_game_over();
        arcade
    }

    pub(super) fn position(&self) -> &Position {
        self.journal.record().position()
    }

    /// Commits the journal and records any error in `store_error`. Call this before drawing.
    pub(super) fn commit_journal(&mut self) {
        self.store_error = self.journal.commit().err();
    }

    /// Returns the rank status, or `None` outside the game-over phase.
    pub(super) fn rank_status_mut(&mut self) -> Option<&mut RankStatus> {
        match &mut self.phase {
            ArcadePhase::GameOver { rank, .. } => Some(rank),
            _ => None,
        }
    }

    /// Returns the time of the next timed event or screen update, or `None` if none is scheduled.
    pub(super) fn next_deadline(&self) -> Option<Duration> {
        match self.phase {
            ArcadePhase::Playing => {
                let game_deadline = self.game.next_deadline(self.journal.record());
                Some(self.now + game_deadline.saturating_sub(self.game.time))
            }
            ArcadePhase::Ready(start_time) => Some(start_time),
            _ => None,
        }
    }

    /// Advances the state machine to the caller's timestamp `now`.
    pub(super) fn advance_time(&mut self, now: Duration) {
        if let ArcadePhase::Ready(start_time) = self.phase
            && start_time <= now
        {
            self.phase = ArcadePhase::Playing;
            self.now = start_time;
        }
        let elapsed = now.saturating_sub(self.now);
        self.now = now;
        if self.phase == ArcadePhase::Playing {
            self.game.advance_time(self.journal, self.game.time + elapsed);
            self.check_game_over();
        }
    }

    fn check_game_over(&mut self) {
        if self.position().is_game_over() {
            self.phase = ArcadePhase::GameOver {
                rank: RankStatus::NotRequested,
                debounce_until: self.now + SPACE_DEBOUNCE,
            };
        }
    }

    /// Handles a key event at the timestamp last passed to [`Self::advance_time`]. Returns `Some`
    /// if the event exits the arcade.
    pub(super) fn handle_key_event(&mut self, key_event: KeyEvent) -> Option<ExitTarget> {
        let control = self.options.bindings.find_by_event(key_event);
        let is_unmodified = key_event.modifier == Modifier::None;
        match key_event.kind {
            KeyEventKind::Press if is_unmodified => {
                return self.handle_key_press(key_event, control);
            }
            // Only the menu uses repeat events. During play, auto-shift generates the repeats.
            KeyEventKind::Repeat if is_unmodified && self.phase == ArcadePhase::Menu => {
                self.handle_menu_key(key_event.key, control)
            }
            KeyEventKind::Press | KeyEventKind::Repeat => {}
            KeyEventKind::Release => {
                self.game.auto_shift.release_key(key_event.physical_key, self.game.time)
            }
        }
        None
    }

    /// Returns the key that confirms a restart: Y, or Enter if Y is bound to a control, since the
    /// player could then press it by accident along with the restart key.
    pub(super) fn confirmation_key(&self) -> Key {
        if self.options.bindings.find_by_key(YES_KEY).is_none() { YES_KEY } else { Key::Enter }
    }

    fn handle_key_press(
        &mut self,
        key_event: KeyEvent,
        control: Option<KeyAction>,
    ) -> Option<ExitTarget> {
        if self.phase == ArcadePhase::ConfirmingRestart {
            if key_event.key == self.confirmation_key() {
                self.start_game();
                return None;
            }
            self.phase = ArcadePhase::Paused;
        }
        if control == Some(KeyAction::Quit) {
            self.pause_game();
            return Some(ExitTarget::Quit);
        }
        if self.phase == ArcadePhase::Menu {
            if is_confirm_key(key_event.key) {
                self.start_game()
            } else {
                self.handle_menu_key(key_event.key, control)
            }
            return None;
        }
        match control {
            Some(KeyAction::Prompt) => return Some(self.switch_to_prompt()),
            Some(KeyAction::Restart) => self.request_restart(),
            Some(KeyAction::Ghost) => self.toggle_ghost(),
            _ => self.handle_game_key(key_event, control),
        }
        None
    }

    fn handle_game_key(&mut self, key_event: KeyEvent, control: Option<KeyAction>) {
        match self.phase {
            ArcadePhase::Playing | ArcadePhase::Ready(_) => {
                if let Some(action) = control.and_then(KeyAction::to_action) {
                    self.apply_key_action(key_event.physical_key, action);
                } else if control == Some(KeyAction::Pause) {
                    self.pause_game();
                }
            }
            ArcadePhase::Paused
                if is_confirm_key(key_event.key) || control == Some(KeyAction::Pause) =>
            {
                self.phase = ArcadePhase::Ready(self.now + RESUME_DELAY);
            }
            ArcadePhase::GameOver { .. } if is_confirm_key(key_event.key) => {
                self.dismiss_result(key_event.key)
            }
            _ => {}
        }
    }

    fn apply_key_action(&mut self, key: Key, action: Action) {
        self.phase = ArcadePhase::Playing;
        if self.reports_releases {
            self.game.start_auto_repeat(self.journal.record(), key, action);
        }
        self.game.apply_action(self.journal, action);
        self.check_game_over();
    }

    /// Switches from the result screen to the menu. Space is debounced, because it may still be
    /// held from the last hard drop.
    fn dismiss_result(&mut self, key: Key) {
        match &mut self.phase {
            ArcadePhase::GameOver { debounce_until, .. }
                if key == SPACE && self.now < *debounce_until =>
            {
                *debounce_until = self.now + SPACE_DEBOUNCE
            }
            _ => self.phase = ArcadePhase::Menu,
        }
    }

    fn request_restart(&mut self) {
        if self.position().is_game_over() {
            return self.start_game();
        }
        self.pause_game();
        self.phase = ArcadePhase::ConfirmingRestart;
    }

    fn switch_to_prompt(&mut self) -> ExitTarget {
        self.pause_game();
        if self.position().ending().is_none() {
            self.journal.add_assist_flag(AssistFlag::FrontendSwitch);
        }
        ExitTarget::Prompt
    }

    pub(super) fn pause_game(&mut self) {
        if let ArcadePhase::Playing | ArcadePhase::Ready(_) = self.phase {
            self.journal.stop_clock(self.game.time);
            self.game.auto_shift.release_all_keys();
            self.phase = ArcadePhase::Paused;
        }
    }

    fn handle_menu_key(&mut self, key: Key, control: Option<KeyAction>) {
        let new_settings = menu::apply_key(*self.settings, key, control);
        if new_settings != *self.settings {
            *self.settings = new_settings;
            self.store.save_settings(new_settings);
        }
    }

    fn toggle_ghost(&mut self) {
        self.settings.ghost = self.settings.ghost.toggle();
        self.store.save_settings(*self.settings);
    }

    fn start_game(&mut self) {
        self.store.save_settings(*self.settings);
        // Timed events may have changed the previous game since its last commit.
        self.commit_journal();
        *self.journal = self.store.start_game(self.options.create_setup(*self.settings));
        self.game = RealTimeGame::new(self.journal.record(), self.options.auto_shift);
        self.phase = ArcadePhase::Playing;
    }
}

fn is_confirm_key(key: Key) -> bool {
    matches!(key, SPACE | Key::Enter)
}
