//! The full-screen replay viewer.

use std::io;
use std::time::{Duration, Instant};

use tetris::LockResult;
use tetris::frontend::{CellStyle, ColorMode};
use tetris::record::{AssistFlag, Record};
use tetris::view::{Frame, TextBuffer};

use super::display::{FullScreenDisplay, InputEvent};
use super::{ExitState, ExitTarget};
use crate::render::messages;
use crate::terminal::TerminalSize;
use crate::terminal::keyboard::{Key, KeyEvent, KeyEventKind, Modifier};

/// The playback interval for moves that were made while the game clock was stopped.
const UNTIMED_MOVE_DURATION: Duration = Duration::from_millis(125);
const SPEEDS: [f64; 9] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];
const KEY_HELP: [(&str, &str); 5] = [
    ("Space", "pause or play"),
    ("Left Right", "step by move"),
    ("B N", "step by piece"),
    ("Up Down", "faster, slower"),
    ("R", "back to the start"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReplaySubject {
    StoredGame,
    /// A challenge's best known solution. The viewer highlights each piece's placement.
    Solution,
}

impl ReplaySubject {
    fn initial_speed(self) -> f64 {
        match self {
            Self::StoredGame => 1.0,
            Self::Solution => 2.0,
        }
    }

    fn exit_keys(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::StoredGame => &[(":", "play on from here"), ("Q", "quit")],
            Self::Solution => &[("Q", "back to your game")],
        }
    }
}

/// Replays `record`. Returns the exit state and the number of moves after the displayed position.
pub fn run_replay(
    record: &Record,
    subject: ReplaySubject,
    color_mode: ColorMode,
) -> io::Result<(ExitState, usize)> {
    let mut display = FullScreenDisplay::open(color_mode)?;
    let mut viewer = ReplayViewer::new(record, subject);
    let target = run_event_loop(&mut viewer, &mut display)?;
    let exit = ExitState { target, typeahead: display.close()? };
    Ok((exit, viewer.move_count() - viewer.shown_move_count))
}

fn run_event_loop(
    viewer: &mut ReplayViewer,
    display: &mut FullScreenDisplay,
) -> io::Result<ExitTarget> {
    let start_time = Instant::now();
    loop {
        let buffer = viewer.render_screen();
        let required_size =
            TerminalSize { column_count: buffer.width(), row_count: buffer.height() };
        viewer.is_paused |= !display.can_fit(required_size);
        display.draw_buffer(buffer, required_size)?;

        let timeout = viewer
            .next_deadline()
            .map(|next_deadline| next_deadline.saturating_sub(start_time.elapsed()));
        let input = display.poll_event(timeout)?;
        viewer.is_paused |= display.take_continued_flag();
        viewer.advance_time(start_time.elapsed());
        match input {
            InputEvent::Interrupt => return Ok(ExitTarget::Quit),
            InputEvent::Suspend => display.suspend_job()?,
            InputEvent::Key(key_event) if should_handle_key(key_event) => {
                if key_event.key == Key::Char(':') {
                    return Ok(ExitTarget::Prompt);
                }
                if key_event.physical_key == Key::Char('q') {
                    return Ok(ExitTarget::Quit);
                }
                viewer.handle_key_press(key_event.physical_key, start_time.elapsed());
            }
            _ => {}
        }
    }
}

/// Returns `true` if `key_event` is an unmodified key press or repeat of a step key. Repeats of
/// other keys are ignored.
fn should_handle_key(key_event: KeyEvent) -> bool {
    let is_step_key =
        matches!(key_event.key, Key::Left | Key::Right | Key::Char('h' | 'l' | 'b' | 'n'));
    let is_pressed = key_event.kind == KeyEventKind::Press
        || key_event.kind == KeyEventKind::Repeat && is_step_key;
    is_pressed && key_event.modifier == Modifier::None
}

pub(super) struct ReplayViewer<'a> {
    record: &'a Record,
    subject: ReplaySubject,
    /// The number of moves applied to reach the displayed position.
    shown_move_count: usize,
    /// Each lock, with the cumulative move count at which it happens.
    locks: Vec<(usize, LockResult)>,
    /// An index into [`SPEEDS`].
    speed_index: usize,
    is_paused: bool,
    /// The playback time from which the delay of the next move is measured.
    last_move_time: Duration,
}

impl<'a> ReplayViewer<'a> {
    pub fn new(record: &'a Record, subject: ReplaySubject) -> Self {
        let speed_index = SPEEDS.partition_point(|&speed| speed < subject.initial_speed());

        Self {
            record,
            subject,
            shown_move_count: 0,
            locks: record.game().iter_locks().collect(),
            speed_index,
            is_paused: false,
            last_move_time: Duration::ZERO,
        }
    }

    fn move_count(&self) -> usize {
        self.record.game().actions().len()
    }

    /// Returns the game time of the last displayed move.
    fn game_time(&self) -> Duration {
        self.shown_move_count
            .checked_sub(1)
            .and_then(|last_index| self.record.action_time(last_index))
            .unwrap_or_default()
    }

    pub fn next_deadline(&self) -> Option<Duration> {
        if self.is_paused {
            return None;
        }
        let interval = self.record.action_time(self.shown_move_count)? - self.game_time();
        let has_prompt_moves = self.record.setup().mode().is_none()
            || self.record.assist_flags().contains(&AssistFlag::FrontendSwitch);
        let delay =
            if interval.is_zero() && has_prompt_moves { UNTIMED_MOVE_DURATION } else { interval };
        Some(self.last_move_time + delay.div_f64(SPEEDS[self.speed_index]))
    }

    pub fn advance_time(&mut self, now: Duration) {
        while let Some(deadline) = self.next_deadline().filter(|&deadline| deadline <= now) {
            self.shown_move_count += 1;
            self.last_move_time = deadline;
        }
    }

    pub fn handle_key_press(&mut self, key: Key, now: Duration) {
        match key {
            Key::Char(' ' | 'p') | Key::Escape => self.is_paused = !self.is_paused,
            Key::Left | Key::Char('h') => {
                self.seek_to_move(self.shown_move_count.saturating_sub(1))
            }
            Key::Right | Key::Char('l') => {
                self.seek_to_move(self.move_count().min(self.shown_move_count + 1))
            }
            Key::Char('b') => {
                let previous_lock = self.locks.iter().rfind(|lock| lock.0 < self.shown_move_count);
                self.seek_to_move(previous_lock.map_or(0, |&(move_count, _)| move_count));
            }
            Key::Char('n') => {
                let next_lock = self.find_next_lock();
                self.seek_to_move(
                    next_lock.map_or(self.move_count(), |&(move_count, _)| move_count),
                );
            }
            Key::Up | Key::Char('k') => {
                self.speed_index = (self.speed_index + 1).min(SPEEDS.len() - 1)
            }
            Key::Down | Key::Char('j') => self.speed_index = self.speed_index.saturating_sub(1),
            Key::Char('r') => self.shown_move_count = 0,
            _ => return,
        }
        self.last_move_time = now;
    }

    fn find_next_lock(&self) -> Option<&(usize, LockResult)> {
        self.locks.iter().find(|&&(move_count, _)| move_count > self.shown_move_count)
    }

    fn seek_to_move(&mut self, shown_move_count: usize) {
        self.shown_move_count = shown_move_count;
        self.is_paused = true;
    }

    fn render_screen(&self) -> TextBuffer {
        let position = self.record.game().compute_position_after(self.shown_move_count);
        let keys = KEY_HELP.iter().chain(self.subject.exit_keys()).copied();
        let mut frame = Frame::new(&position).keys(keys);
        if self.subject == ReplaySubject::Solution
            && let Some((_, lock)) = self.find_next_lock()
        {
            frame = frame.highlight_placement(lock.piece);
        }
        if position.setup().mode().is_some() {
            frame = frame.time(self.game_time());
        }
        let status = if self.shown_move_count == self.move_count() {
            format!("the end: {}", messages::format_tally(position.tally()))
        } else if self.is_paused {
            "paused".into()
        } else {
            format!("speed {}x", SPEEDS[self.speed_index])
        };
        let mut buffer = frame.draw();
        buffer.push(
            &format!("Move {} of {}, {status}", self.shown_move_count, self.move_count()),
            CellStyle::Plain,
        );
        buffer
    }
}
