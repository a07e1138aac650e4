//! The arcade's key bindings.

use tetris::Action;
use tetris::text::{QuotedText, join_items};

use crate::terminal::keyboard::{Key, KeyEvent};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyAction {
    Left,
    Right,
    SoftDrop,
    HardDrop,
    Clockwise,
    CounterClockwise,
    Hold,
    Ghost,
    Pause,
    Prompt,
    Restart,
    Quit,
}

impl KeyAction {
    /// Returns the game action for this control, or `None` if the control is not a move.
    pub fn to_action(self) -> Option<Action> {
        Some(match self {
            Self::Left => Action::Left,
            Self::Right => Action::Right,
            Self::SoftDrop => Action::SoftDrop,
            Self::HardDrop => Action::HardDrop,
            Self::Clockwise => Action::Clockwise,
            Self::CounterClockwise => Action::CounterClockwise,
            Self::Hold => Action::Hold,
            Self::Ghost | Self::Pause | Self::Prompt | Self::Restart | Self::Quit => return None,
        })
    }
}

#[derive(Debug, Clone)]
struct KeyBinding {
    control: KeyAction,
    /// The control's name in the config file.
    name: &'static str,
    /// The control's label in the on-screen key help.
    description: &'static str,
    keys: Vec<Key>,
}

/// One binding per control, in display order.
#[derive(Debug, Clone)]
pub struct KeyBindings(Vec<KeyBinding>);

impl Default for KeyBindings {
    fn default() -> Self {
        use Key::Char;
        let create_binding = |control, name, description, keys: &[Key]| KeyBinding {
            control,
            name,
            description,
            keys: keys.into(),
        };
        Self(vec![
            create_binding(KeyAction::Left, "left", "move left", &[Key::Left, Char('h')]),
            create_binding(KeyAction::Right, "right", "move right", &[Key::Right, Char('l')]),
            create_binding(
                KeyAction::Clockwise,
                "clockwise",
                "turn",
                &[Key::Up, Char('k'), Char('x')],
            ),
            create_binding(
                KeyAction::CounterClockwise,
                "counter-clockwise",
                "turn back",
                &[Char('z')],
            ),
            create_binding(
                KeyAction::SoftDrop,
                "soft-drop",
                "drop faster",
                &[Key::Down, Char('j')],
            ),
            create_binding(KeyAction::HardDrop, "hard-drop", "drop and lock", &[Char(' ')]),
            create_binding(KeyAction::Hold, "hold", "hold", &[Char('c')]),
            create_binding(KeyAction::Ghost, "ghost", "ghost", &[Char('g')]),
            create_binding(KeyAction::Pause, "pause", "pause", &[Char('p'), Key::Escape]),
            create_binding(KeyAction::Prompt, "prompt", "open the prompt", &[Char(':')]),
            create_binding(KeyAction::Restart, "restart", "restart", &[Char('r')]),
            create_binding(KeyAction::Quit, "quit", "quit", &[Char('q')]),
        ])
    }
}

impl KeyBindings {
    pub fn find_by_key(&self, key: Key) -> Option<KeyAction> {
        self.0.iter().find(|binding| binding.keys.contains(&key)).map(|binding| binding.control)
    }

    /// Returns the control bound to the logical key of `key_event`, or else to its physical key.
    pub fn find_by_event(&self, key_event: KeyEvent) -> Option<KeyAction> {
        self.find_by_key(key_event.key).or_else(|| self.find_by_key(key_event.physical_key))
    }

    /// Returns the control called `name` in the config file, or an error listing the valid names.
    pub fn find_by_name(&self, name: &str) -> Result<KeyAction, String> {
        let matching_binding = self.0.iter().find(|binding| binding.name == name);
        matching_binding.map(|binding| binding.control).ok_or_else(|| {
            let names = join_items(self.0.iter().map(|binding| binding.name), ", ");
            format!("{} is not one of {names}", QuotedText(name))
        })
    }

    /// Replaces the keys of `control` with `keys`, and unbinds `keys` from all other controls.
    pub fn rebind_keys(&mut self, control: KeyAction, keys: &[Key]) {
        for binding in &mut self.0 {
            if binding.control == control {
                binding.keys = keys.into();
            } else {
                binding.keys.retain(|key| !keys.contains(key));
            }
        }
    }

    /// Returns the name of the first key bound to `control`, or `None` if `control` is unbound.
    pub fn format_first_key(&self, control: KeyAction) -> Option<String> {
        let binding = self.0.iter().find(|binding| binding.control == control)?;
        binding.keys.first().map(Key::to_string)
    }

    /// Returns the key names and the description of each bound control, such as
    /// `("Up K X", "turn")`.
    pub fn list_descriptions(&self) -> Vec<(String, &'static str)> {
        let active_bindings = self.0.iter().filter(|binding| !binding.keys.is_empty());
        active_bindings
            .map(|binding| (join_items(&binding.keys, " "), binding.description))
            .collect()
    }
}
