//! Parsing and formatting of a saved game. `docs/saved-games.md` describes the format.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::error::ParseError;
use super::event::Event;
use super::header::Header;
use super::{Record, Timestamp};
use crate::game::{Action, Ending, Game, apply_actions};
use crate::text;

const MOVES_PER_LINE: usize = 64;

impl FromStr for Record {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let numbered_lines = (1..).zip(text::split_lines(text).map(str::trim));
        let mut lines = numbered_lines
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
            .peekable();
        let Header { setup, date, is_self_contained, attempt } = Header::parse(&mut lines)?;
        let mut record = Self { is_self_contained, attempt, ..Self::new(setup.start(), date) };
        let mut actions = Vec::new();
        while let Some((line_number, line)) = lines.next() {
            match Event::parse(line, &mut actions) {
                Ok(event) => replay_event(&mut record, event)
                    .map_err(|cause| ParseError::new(line_number, cause))?,
                Err(cause) => {
                    let is_partial_line =
                        lines.peek().is_none() && find_unterminated_line(text).trim() == line;
                    if !is_partial_line {
                        return Err(ParseError::new(line_number, cause));
                    }
                }
            }
        }
        Ok(record)
    }
}

/// Applies `event` to `record`. Returns an error message if `event` is invalid in that state.
fn replay_event(record: &mut Record, event: Event) -> Result<(), String> {
    match event {
        Event::Moves(actions) => {
            let result = apply_actions(actions.iter().copied(), |action| record.apply(action));
            result.map_err(|error| error.to_string())?;
        }
        Event::Timed(time, action) => {
            replay_event(record, Event::Pause(time))?;
            replay_event(record, Event::Moves(&[action]))?;
        }
        Event::Pause(time) => {
            if time < record.clock() {
                let time_ms = time.as_millis();
                let previous_ms = record.clock().as_millis();
                return Err(format!(
                    "timestamp {time_ms} ms is earlier than the previous timestamp, {previous_ms} ms"
                ));
            }
            record.advance_clock(time);
        }
        Event::Undo(action_count) => {
            let undone_count = record.undo(action_count);
            if undone_count < action_count {
                return Err(format!(
                    "undo count {action_count} exceeds the number of moves played, {undone_count}"
                ));
            }
        }
        Event::Assist(flag) => {
            record.add_assist_flag(flag);
        }
    }
    Ok(())
}

/// Returns the part of `text` after the last line terminator.
fn find_unterminated_line(text: &str) -> &str {
    text.rsplit(['\n', '\r']).next().unwrap_or_default()
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_header().fmt(f)?;
        for &flag in &self.assist_flags {
            Event::Assist(flag).fmt(f)?;
        }
        self.write_moves(0, Duration::ZERO, f)?;
        self.write_redo_actions(f)
    }
}

impl Record {
    /// Returns the saved game `text`, prepared for appending: an unterminated last line is
    /// terminated, or removed if it is only partially written.
    pub fn trim_partial_line(text: &str) -> String {
        let last_line = find_unterminated_line(text);
        let is_partial_line = Event::parse(last_line.trim(), &mut Vec::new()).is_err()
            && last_line.trim() != "play"
            && !last_line.trim_start().starts_with('#');
        if last_line.is_empty() || is_partial_line {
            text.trim_suffix(last_line).into()
        } else {
            format!("{text}\n")
        }
    }

    /// Returns the text to write in place of `saved_text`, or `None` if `saved_text` is not another
    /// state of this game. The result keeps every event of `saved_text`, so no action is lost:
    /// actions that this record lacks are reverted by an `undo` line.
    pub fn merge_into_saved_text(&self, saved_text: &str) -> Option<String> {
        let mut saved_record: Self = saved_text.parse().ok()?;
        if saved_record.setup() != self.setup() {
            return None;
        }
        let mut text = Self::trim_partial_line(saved_text);
        if saved_record.date != self.date {
            // A game with the same setup but another date is merged only if its actions are a
            // prefix of this game's.
            let saved_actions =
                [saved_record.game.actions(), saved_record.game.redo_actions()].concat();
            if !self.game.actions().starts_with(&saved_actions) {
                return None;
            }
        }
        if saved_record.to_header() != self.to_header() {
            text = self.replace_header(&text);
        }

        for &flag in self.assist_flags.difference(&saved_record.assist_flags) {
            text += &Event::Assist(flag).to_string();
        }
        let common_prefix_length = self
            .iter_timed_actions()
            .zip(saved_record.iter_timed_actions())
            .take_while(|(new, old)| new == old)
            .count();
        let undone_count =
            saved_record.undo(saved_record.action_times_ms.len() - common_prefix_length);
        if undone_count > 0 {
            text += &Event::Undo(undone_count).to_string();
        }
        text += &fmt::from_fn(|f| self.write_moves(common_prefix_length, saved_record.clock(), f))
            .to_string();

        // Parsing fails if an ultra game's time limit expired in `saved_text` but not in `self`.
        let merged_record: Self = text.parse().ok()?;
        if !merged_record.game.redo_actions().starts_with(self.game.redo_actions()) {
            text += &fmt::from_fn(|f| self.write_redo_actions(f)).to_string();
        }
        Some(text)
    }

    /// Returns `saved_text` with this record's header in place of the lines up to `play`.
    pub fn replace_header(&self, saved_text: &str) -> String {
        let lines = saved_text.split_inclusive(['\n', '\r']);
        let events: String = lines.skip_while(|line| line.trim() != "play").skip(1).collect();
        self.to_header().to_string() + &events
    }

    fn to_header(&self) -> Header {
        Header {
            setup: self.setup().clone(),
            date: self.date,
            is_self_contained: self.is_self_contained,
            attempt: self.attempt,
        }
    }

    fn iter_timed_actions(&self) -> impl Iterator<Item = (&Action, &u32)> {
        self.game.actions().iter().zip(&self.action_times_ms)
    }

    /// Writes the redoable actions, followed by an `undo` line that reverts them.
    fn write_redo_actions(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let redo_actions = self.game.redo_actions();
        if redo_actions.is_empty() || self.position().is_game_over() {
            return Ok(());
        }
        write_untimed_moves(redo_actions, f)?;
        write!(f, "{}", Event::Undo(redo_actions.len()))
    }

    /// Writes the actions from `start_index` on. `clock` is the clock time at the end of the text
    /// already written.
    fn write_moves(
        &self,
        start_index: usize,
        mut clock: Duration,
        f: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        let mut rest = &self.game.actions()[start_index..];
        for equal_times_ms in self.action_times_ms[start_index..].chunk_by(u32::eq) {
            let (mut moves, remaining) = rest.split_at(equal_times_ms.len());
            rest = remaining;
            let time = Duration::from_millis(equal_times_ms[0].into());
            if time > clock {
                clock = time;
                write!(f, "{}", Event::Timed(time, moves[0]))?;
                moves = &moves[1..];
            }
            write_untimed_moves(moves, f)?;
        }
        if self.clock() > clock {
            write!(f, "{}", Event::Pause(self.clock()))?;
        }
        Ok(())
    }
}

fn write_untimed_moves(moves: &[Action], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    moves.chunks(MOVES_PER_LINE).try_for_each(|line| write!(f, "{}", Event::Moves(line)))
}

/// Writes the game in the saved-game format. A `Game` has no date, so the Unix epoch is used.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut record = Record::new(self.clone(), Timestamp::UNIX_EPOCH);
        if self.position().ending() == Some(Ending::TimeUp) {
            record.advance_clock(record.setup().goal().time_limit().unwrap_or_default());
        }
        record.fmt(f)
    }
}

impl FromStr for Game {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse().map(|record: Record| record.game)
    }
}
