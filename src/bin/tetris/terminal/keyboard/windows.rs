//! Keyboard input on Windows, where the console reports key presses and releases natively.

use std::collections::HashSet;
use std::io;
use std::time::Duration;

use crossterm::event::{self, KeyCode, KeyModifiers};

use super::{Event, Key, KeyEvent, KeyEventKind, Modifier};
use crate::terminal::{InputMode, TerminalModes};

/// Enables the alternate screen, and disables the cursor and line wrapping.
pub const FULL_SCREEN_MODES: TerminalModes = TerminalModes {
    input_mode: InputMode::Raw,
    enter_sequence: "\x1b[?1049h\x1b[?25l\x1b[?7l",
    leave_sequence: "\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l",
};

/// The maximum blocking time, because [`Waker`] cannot interrupt a poll on Windows.
const MAX_POLL_TIMEOUT: Duration = Duration::from_millis(250);

pub struct Keyboard {
    /// The held keys, used to detect key repeats, which the console reports as additional presses.
    pressed_keys: HashSet<Key>,
    is_first_event: bool,
}

#[derive(Clone)]
pub struct Waker;

impl Waker {
    pub fn wake(&self) {}
}

impl Keyboard {
    pub fn new() -> io::Result<(Self, Waker)> {
        Ok((Self { pressed_keys: HashSet::new(), is_first_event: true }, Waker))
    }

    /// Blocks until an event arrives or `timeout` expires. May return `None` before the timeout.
    pub fn poll_event(&mut self, timeout: Option<Duration>) -> io::Result<Option<Event>> {
        if std::mem::take(&mut self.is_first_event) {
            return Ok(Some(Event::ReleaseEventsEnabled));
        }
        if !event::poll(timeout.map_or(MAX_POLL_TIMEOUT, |timeout| timeout.min(MAX_POLL_TIMEOUT)))?
        {
            return Ok(None);
        }
        Ok(match event::read()? {
            event::Event::Key(key) => self.convert_key_event(key).map(Event::Key),
            event::Event::Resize(..) => Some(Event::Resized),
            event::Event::FocusLost => {
                self.pressed_keys.clear();
                Some(Event::FocusLost)
            }
            _ => None,
        })
    }

    fn convert_key_event(&mut self, event: event::KeyEvent) -> Option<KeyEvent> {
        let key = match event.code {
            KeyCode::Char(c) => Key::from_char(c),
            KeyCode::Left => Key::Left,
            KeyCode::Right => Key::Right,
            KeyCode::Up => Key::Up,
            KeyCode::Down => Key::Down,
            KeyCode::Enter => Key::Enter,
            KeyCode::Esc => Key::Escape,
            KeyCode::Tab => Key::Tab,
            KeyCode::Backspace => Key::Backspace,
            _ => return None,
        };
        let modifier = match event.modifiers - KeyModifiers::SHIFT {
            KeyModifiers::NONE => Modifier::None,
            KeyModifiers::CONTROL => Modifier::Control,
            _ => Modifier::Other,
        };
        let kind = if event.kind == event::KeyEventKind::Release {
            self.pressed_keys.remove(&key);
            KeyEventKind::Release
        } else if self.pressed_keys.insert(key) {
            KeyEventKind::Press
        } else {
            KeyEventKind::Repeat
        };
        Some(KeyEvent { key, physical_key: key, text: event.code.as_char(), modifier, kind })
    }

    /// Returns no events: unread input stays in the console's buffer for the prompt or the shell.
    pub fn drain_events(&mut self) -> io::Result<Vec<Event>> {
        Ok(Vec::new())
    }
}
