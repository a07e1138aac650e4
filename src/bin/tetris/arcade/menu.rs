//! Key handling for the arcade menu.

use tetris::frontend::LevelProgression;
use tetris::{Mode, Setup};

use super::bindings::KeyAction;
use crate::store::Settings;
use crate::terminal::keyboard::Key;

/// Returns `settings` updated for a press of `key`. `control` is the in-game binding of `key`.
pub fn apply_key(mut settings: Settings, key: Key, control: Option<KeyAction>) -> Settings {
    let Settings { mode, level, progression, .. } = &mut settings;
    let mode_count = Mode::ALL.len();
    match map_to_arrow_key(key, control) {
        Key::Left => *mode = Mode::ALL[(*mode as usize + mode_count - 1) % mode_count],
        Key::Right => *mode = Mode::ALL[(*mode as usize + 1) % mode_count],
        Key::Up => *level = (*level + 1).min(*Setup::LEVELS.end()),
        Key::Down => *level = (*level - 1).max(*Setup::LEVELS.start()),
        Key::Tab if *progression == LevelProgression::Rising => {
            *progression = LevelProgression::Fixed
        }
        Key::Tab => *progression = LevelProgression::Rising,
        _ => {}
    }
    settings
}

/// Maps `key` to the arrow key that is bound to `control` by default, if there is one. The arrow
/// keys and Tab always map to themselves, regardless of the bindings.
fn map_to_arrow_key(key: Key, control: Option<KeyAction>) -> Key {
    if matches!(key, Key::Left | Key::Right | Key::Up | Key::Down | Key::Tab) {
        return key;
    }
    match control {
        Some(KeyAction::Left) => Key::Left,
        Some(KeyAction::Right) => Key::Right,
        Some(KeyAction::Clockwise) => Key::Up,
        Some(KeyAction::SoftDrop) => Key::Down,
        _ => key,
    }
}
