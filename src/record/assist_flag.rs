//! Flags for the assistance that a player used.

/// A reason why a game is ranked as assisted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum AssistFlag {
    /// An action was undone.
    Undo,
    /// The player used the advisor.
    Advisor,
    /// The game was played in both frontends: the arcade and the prompt.
    FrontendSwitch,
    /// The game has a custom board or preset pieces. This flag is derived from the setup.
    CustomPosition,
}

impl AssistFlag {
    /// All flags, in display order.
    pub const ALL: [Self; 4] =
        [Self::Undo, Self::Advisor, Self::FrontendSwitch, Self::CustomPosition];

    /// Returns the uppercase letter that represents the flag in a table.
    pub fn letter(self) -> char {
        match self {
            Self::Undo => 'U',
            Self::Advisor => 'A',
            Self::FrontendSwitch => 'H',
            Self::CustomPosition => 'S',
        }
    }

    /// Returns the flag's keyword in a saved game, or `None` if the flag is derived from the setup.
    pub(super) fn keyword(self) -> Option<&'static str> {
        match self {
            Self::Undo => Some("undo"),
            Self::Advisor => Some("advisor"),
            Self::FrontendSwitch => Some("handover"),
            Self::CustomPosition => None,
        }
    }
}
