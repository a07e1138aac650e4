//! Key events as the terminal reports them, before the key bindings are applied.

#[cfg(unix)]
mod decoder;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fmt;
use std::str::FromStr;

pub use platform::{FULL_SCREEN_MODES, Keyboard, Waker};
use tetris::text::{QuotedText, join_items};
#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;

/// A key, identified by its label.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    /// A character key. Letters are always lowercase.
    Char(char),
    Left,
    Right,
    Up,
    Down,
    Enter,
    Escape,
    Tab,
    Backspace,
}

impl Key {
    pub fn from_char(c: char) -> Self {
        Self::Char(c.to_lowercase().next().unwrap_or(c))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyEventKind {
    Press,
    /// The operating system's repeat of a held key, if the terminal distinguishes it from a press.
    Repeat,
    Release,
}

/// The modifier of a key event, excluding Shift.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Modifier {
    None,
    Control,
    /// Alt, Super and other modifiers, which are reserved for the desktop environment.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KeyEvent {
    /// The logical key, with Shift applied. On a non-Latin layout this is the corresponding base
    /// layout key, if the terminal reports it.
    pub key: Key,
    /// The key without Shift applied, so that a press and its release match even if the modifiers
    /// change in between.
    pub physical_key: Key,
    /// The character that the key would insert at a prompt.
    pub text: Option<char>,
    pub modifier: Modifier,
    pub kind: KeyEventKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Key(KeyEvent),
    /// The terminal will report a release for each subsequent key press.
    ReleaseEventsEnabled,
    /// The terminal lost focus, so it will not report the release of held keys.
    FocusLost,
    /// The terminal size has changed. Unix reports this with `SIGWINCH` instead.
    #[cfg(windows)]
    Resized,
    /// The response to a device attributes query. The terminal has processed all earlier output.
    #[cfg(unix)]
    DeviceAttributes,
}

/// The keys that are displayed and parsed by name rather than by character.
const KEY_NAMES: [(Key, &str); 9] = [
    (Key::Left, "Left"),
    (Key::Right, "Right"),
    (Key::Up, "Up"),
    (Key::Down, "Down"),
    (Key::Char(' '), "Space"),
    (Key::Enter, "Enter"),
    (Key::Escape, "Esc"),
    (Key::Tab, "Tab"),
    (Key::Backspace, "Backspace"),
];

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (KEY_NAMES.iter().find(|(key, _)| key == self), self) {
            (Some((_, name)), _) => f.write_str(name),
            (None, Self::Char(c)) => c.to_uppercase().fmt(f),
            (None, _) => unreachable!("every non-character key is in KEY_NAMES"),
        }
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok(c) = text.parse::<char>()
            && !c.is_control()
        {
            return Ok(Self::from_char(c));
        }
        let entry = KEY_NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        entry.map(|&(key, _)| key).ok_or_else(|| {
            let names = join_items(KEY_NAMES.map(|(_, name)| name), ", ");
            format!("{} is not a key: use one character, or {names}", QuotedText(text))
        })
    }
}
