//! The lines of a saved game that follow its header.

use std::fmt;
use std::time::Duration;

use super::assist_flag::AssistFlag;
use super::error::{format_invalid_value, parse_value};
use crate::game::Action;

/// A game event. `Display` writes one line, including the line terminator. A truncated line never
/// parses as an event that did not occur.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// `aadw`: actions that do not advance the clock.
    Moves(&'a [Action]),
    /// `@1500 a`: an action at the given clock time.
    Timed(Duration, Action),
    /// `@2000 pause`: the clock stopped at the given time.
    Pause(Duration),
    /// `undo 3 moves`: the given number of actions were undone.
    Undo(usize),
    /// `help advisor`: an assist flag was set. A flag derived from the setup writes no line.
    Assist(AssistFlag),
}

impl fmt::Display for Event<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Moves(actions) => {
                let letters: String = actions.iter().map(|action| action.letter()).collect();
                writeln!(f, "{letters}")
            }
            Self::Timed(time, action) => writeln!(f, "@{} {action}", time.as_millis()),
            Self::Pause(time) => writeln!(f, "@{} pause", time.as_millis()),
            Self::Undo(action_count) => writeln!(f, "undo {action_count} moves"),
            Self::Assist(flag) => match flag.keyword() {
                Some(keyword) => writeln!(f, "help {keyword}"),
                None => Ok(()),
            },
        }
    }
}

impl<'a> Event<'a> {
    /// Parses `line`. A move list is stored in the `actions` buffer, which avoids one allocation
    /// per line.
    pub(super) fn parse(line: &str, actions: &'a mut Vec<Action>) -> Result<Self, String> {
        let create_syntax_error =
            || format_invalid_value("move list, undo, timestamp or assist flag", line);
        let Some((first_word, rest)) = line.split_once(' ') else {
            actions.clear();
            for letter in line.chars() {
                actions.push(Action::from_letter(letter).ok_or_else(create_syntax_error)?);
            }
            return Ok(Self::Moves(actions));
        };
        let rest = rest.trim_start();
        if let Some(milliseconds) = first_word.strip_prefix('@') {
            let time = Duration::from_millis(parse_value::<u32>("time", milliseconds)?.into());
            if rest == "pause" {
                return Ok(Self::Pause(time));
            }
            let action = rest.parse().ok().and_then(Action::from_letter);
            return Ok(Self::Timed(time, action.ok_or_else(create_syntax_error)?));
        }
        if first_word == "help" {
            let matches_keyword = |flag: &AssistFlag| {
                flag.keyword().is_some_and(|keyword| keyword.eq_ignore_ascii_case(rest))
            };
            let flag = AssistFlag::ALL.into_iter().find(matches_keyword);
            return flag
                .map(Self::Assist)
                .ok_or_else(|| format_invalid_value("known assist flag", rest));
        }
        match rest.strip_suffix(" moves") {
            Some(action_count) if first_word == "undo" => {
                Ok(Self::Undo(parse_value("count", action_count.trim_end())?))
            }
            _ => Err(create_syntax_error()),
        }
    }
}
