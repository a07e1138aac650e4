//! Renders the screen for each arcade phase.

use tetris::frontend::{CellStyle, LevelProgression};
use tetris::text::{format_duration, join_items};
use tetris::view::{Frame, TextBuffer};
use tetris::{Board, Ending, LockResult, Mode};

use super::app::{Arcade, ArcadePhase, RankStatus};
use super::bindings::KeyAction;
use super::effects::LEVEL_UP_STEP_COUNT;
use crate::render::messages;
use crate::terminal::TerminalSize;

pub const REQUIRED_SIZE: TerminalSize = TerminalSize { column_count: 68, row_count: 24 };
const HEADROOM: u8 = 2;
/// The width between the walls, in terminal columns.
const PLAYFIELD_WIDTH: usize = 20;
/// The index of the row below the playfield.
const STATUS_ROW: usize = REQUIRED_SIZE.row_count - 1;
/// The column at which values start in the menu and the key help.
const VALUE_COLUMN: usize = 22;

impl Arcade<'_> {
    pub(super) fn render_screen(&self) -> TextBuffer {
        let mut buffer = match &self.phase {
            ArcadePhase::Menu => self.render_menu(),
            ArcadePhase::Ready(_) => self.render_ready_screen(),
            ArcadePhase::Playing => self.render_game_screen(),
            ArcadePhase::Paused => self.render_pause_screen(&format!(
                "{}Space plays on.",
                self.format_key_hint(KeyAction::Pause, " or ")
            )),
            ArcadePhase::ConfirmingRestart => self.render_pause_screen(&format!(
                "Restart? {} starts a new game, and Space keeps this one.",
                self.confirmation_key()
            )),
            ArcadePhase::GameOver { rank, .. } => self.render_game_over_screen(rank),
        };
        if let Some(error) = &self.store_error {
            let warning = &format!("This game is not being stored: {}.", error.format_cause());
            buffer.write(0, STATUS_ROW, warning, CellStyle::Plain);
        }
        buffer
    }

    /// Returns the first key of `control` followed by `suffix`, or an empty string if `control` is
    /// unbound.
    fn format_key_hint(&self, control: KeyAction, suffix: &str) -> String {
        self.options.bindings.format_first_key(control).map_or_default(|key| key + suffix)
    }

    fn render_menu(&self) -> TextBuffer {
        let mut page = TextBuffer::default();
        page.write(0, 0, "T E T R I S", CellStyle::Strong);
        page.write(0, 2, "Mode   (Left Right)", CellStyle::Plain);
        for (x, mode) in (VALUE_COLUMN..).step_by(12).zip(Mode::ALL) {
            if mode == self.settings.mode {
                page.write(x - 1, 2, &format!("[{mode}]"), CellStyle::Strong);
            } else {
                page.write(x, 2, &mode.to_string(), CellStyle::Faint);
            }
        }
        page.write(VALUE_COLUMN, 3, self.settings.mode.summary(), CellStyle::Plain);
        page.write(0, 4, "Level  (Up Down)", CellStyle::Plain);
        page.write(VALUE_COLUMN - 1, 4, &format!("[{}]", self.settings.level), CellStyle::Strong);
        page.write(0, 5, "Pace   (Tab)", CellStyle::Plain);
        let (progression_label, description) = match self.settings.progression {
            LevelProgression::Rising => ("[rising]", "A level more for every ten rows"),
            LevelProgression::Fixed => ("[fixed]", "For practice, and ranked apart"),
        };
        page.write(VALUE_COLUMN - 1, 5, progression_label, CellStyle::Strong);
        page.write(VALUE_COLUMN + 8, 5, description, CellStyle::Plain);
        self.append_key_help(page, "Fill a row to clear it. Space starts.")
    }

    /// Renders the pause screen. The playfield is hidden so that the player cannot plan moves while
    /// the clock is stopped.
    fn render_pause_screen(&self, instructions: &str) -> TextBuffer {
        let tally = self.position().tally();
        let title = self.position().setup().goal().format_title(self.position().rules());
        let time = format_duration(self.game.time);
        let mut page = TextBuffer::default();
        page.write(0, 0, "P A U S E D", CellStyle::Strong);
        page.write(
            0,
            2,
            &format!("{title}, level {}, at {time}:", tally.level()),
            CellStyle::Plain,
        );
        page.write(0, 3, &messages::format_tally(tally), CellStyle::Plain);
        self.append_key_help(page, instructions)
    }

    /// Adds the key help and `instructions` below the text of `page`, and returns the full screen.
    fn append_key_help(&self, mut page: TextBuffer, instructions: &str) -> TextBuffer {
        for (y, (keys, description)) in (7..).zip(self.options.bindings.list_descriptions()) {
            page.write(0, y, &keys, CellStyle::Strong);
            page.write(VALUE_COLUMN.max(keys.len() + 1), y, description, CellStyle::Plain);
        }
        page.write(0, 20, instructions, CellStyle::Strong);
        let mut buffer = TextBuffer::default();
        buffer.overlay(6, 1, &page);
        buffer
    }

    fn render_frame(&self) -> TextBuffer {
        let time = self.game.time;
        let keys = self.options.bindings.list_descriptions();
        let mut frame = Frame::new(self.position())
            .headroom(HEADROOM)
            .ghost(self.settings.ghost)
            .time(time)
            .keys(keys.iter().map(|(keys, description)| (keys.as_str(), *description)));
        if self.phase == ArcadePhase::Playing
            && let Some((position_before, lock_result)) = self.game.effects.find_active_flash(time)
        {
            frame = frame.flash_cleared_rows(position_before, lock_result);
        }
        frame.draw()
    }

    fn render_ready_screen(&self) -> TextBuffer {
        let mut buffer = self.render_frame();
        buffer.write(0, STATUS_ROW, "GET READY", CellStyle::Strong);
        buffer
    }

    fn render_game_screen(&self) -> TextBuffer {
        let mut buffer = self.render_frame();
        if let Some(lock_result) = self.game.effects.find_active_banner(self.game.time) {
            buffer.write(0, STATUS_ROW, &format_banner(&lock_result), CellStyle::Strong);
        }
        if let Some(step) = self.game.effects.compute_level_up_step(self.game.time) {
            draw_level_up_arrows(&mut buffer, step);
            let level = self.position().tally().level();
            buffer.write(PLAYFIELD_WIDTH + 4, 0, &format!("LEVEL {level}"), CellStyle::Strong);
        }
        buffer
    }

    fn render_game_over_screen(&self, rank_status: &RankStatus) -> TextBuffer {
        let score = format!("Score {}", self.position().tally().score);
        let (title, result) = match self.position().ending() {
            Some(Ending::Finished) => {
                ("FINISHED", messages::format_precise_duration(self.game.time))
            }
            Some(Ending::TimeUp) => ("TIME IS UP", score),
            _ => ("GAME OVER", score),
        };
        let mut rank_text = String::new();
        let mut assist_label = "";
        if let RankStatus::Ready(rank) = rank_status {
            rank_text = format!("Rank {} of {}", rank.position, rank.total);
            assist_label = if rank.best.assist_flags.is_empty() { "" } else { "(assisted)" };
        }
        let key_hints = self.format_key_hint(KeyAction::Restart, " again  ")
            + &self.format_key_hint(KeyAction::Quit, " quit");
        let lines = [
            "",
            title,
            "",
            &result,
            &rank_text,
            assist_label,
            "",
            key_hints.trim(),
            "Space menu",
            "",
        ];

        let mut buffer = self.render_frame();
        for (y, line) in (7..).zip(lines) {
            let style = if line == title { CellStyle::Strong } else { CellStyle::Plain };
            buffer.write(1, y, &format!("{line:^PLAYFIELD_WIDTH$.PLAYFIELD_WIDTH$}"), style);
        }
        buffer
    }
}

/// Draws the level-up arrows, which move up as `step` increases. They are drawn on the walls so
/// that they cover no cell.
fn draw_level_up_arrows(buffer: &mut TextBuffer, step: u32) {
    let row_count = Board::VISIBLE_ROWS as usize;
    let rows_per_step = row_count / LEVEL_UP_STEP_COUNT as usize;
    let end_row = usize::from(HEADROOM) + row_count - rows_per_step * step as usize;
    for y in end_row - rows_per_step..end_row {
        buffer.write(0, y, "^", CellStyle::Strong);
        buffer.write(PLAYFIELD_WIDTH + 1, y, "^", CellStyle::Strong);
    }
}

/// Formats the banner for `lock_result`, such as `T-SPIN, COMBO 2, DOUBLE: +1300`.
fn format_banner(lock_result: &LockResult) -> String {
    let mut names = lock_result.bonus_names();
    if lock_result.cleared_row_count() > 0 {
        names.push(messages::get_clear_name(lock_result).into());
    }
    format!("{}: +{}", join_items(names, ", ").to_uppercase(), lock_result.points)
}
