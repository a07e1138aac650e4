//! Parses the arguments of REPL commands.

use std::path::PathBuf;
use std::str::FromStr;

use tetris::Rules;
use tetris::text::QuotedText;

use super::command::CommandSpec;
use crate::game_number;

/// The argument of `:undo` or `:redo`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UndoCount {
    /// The default: one move, or one aimed route.
    Step,
    Moves(usize),
    Pieces(usize),
}

/// Selects a puzzle or challenge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GameSelector {
    Number(u64),
    Today,
}

impl GameSelector {
    pub fn resolve_number(self) -> u64 {
        match self {
            Self::Number(number) => number,
            Self::Today => game_number::encode_date(game_number::get_current_date()),
        }
    }
}

impl FromStr for GameSelector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("today") {
            return Ok(Self::Today);
        }
        match text.parse() {
            Ok(number @ 1..) => Ok(Self::Number(number)),
            _ => Err(format!("{} is neither a number from 1 nor `today`", QuotedText(text))),
        }
    }
}

/// The unparsed text after a command name. The parsing methods return errors as user messages.
#[derive(Debug, Clone, Copy)]
pub struct CommandArgument<'a> {
    pub text: &'a str,
    pub spec: &'a CommandSpec,
}

impl CommandArgument<'_> {
    /// Returns `command` if there is no argument.
    pub fn expect_empty<T>(self, command: T) -> Result<T, String> {
        if !self.text.is_empty() {
            return Err(format!("`{}` takes no argument.", self.spec.usage));
        }
        Ok(command)
    }

    pub fn require_value(self) -> Result<Self, String> {
        self.into_option().ok_or_else(|| self.spec.format_usage_error())
    }

    pub fn into_option(self) -> Option<Self> {
        (!self.text.is_empty()).then_some(self)
    }

    /// Parses a positive integer. An empty argument defaults to 1.
    pub fn parse_number(self) -> Result<usize, String> {
        if self.text.is_empty() {
            return Ok(1);
        }
        let number = self.text.parse().ok().filter(|&number| number > 0);
        number.ok_or_else(|| {
            format!("{} is not a valid number for `{}`.", QuotedText(self.text), self.spec.usage)
        })
    }

    /// Parses `3`, `3 moves`, `piece` or `3 pieces`.
    pub fn parse_undo_count(self) -> Result<UndoCount, String> {
        if self.text.is_empty() {
            return Ok(UndoCount::Step);
        }
        let parse_count =
            |text: &str| CommandArgument { text: text.trim_end(), ..self }.parse_number();
        let lowercase = self.text.to_ascii_lowercase();
        let singular = lowercase.trim_suffix('s');
        if let Some(count_text) = singular.strip_suffix("piece") {
            return parse_count(count_text).map(UndoCount::Pieces);
        }
        parse_count(singular.strip_suffix("move").unwrap_or(self.text)).map(UndoCount::Moves)
    }

    pub fn parse_game_selector(self) -> Result<Option<GameSelector>, String> {
        let selector = self.into_option().map(|argument| argument.text.parse());
        selector.transpose().map_err(|cause| format!("{cause}."))
    }

    /// Parses the whole argument as a path, including spaces. Strips enclosing quotes and expands
    /// `~/` to the home directory.
    pub fn parse_path(self) -> PathBuf {
        let unquote = |&quote: &char| self.text.strip_circumfix(quote, quote);
        let text = ['"', '\''].iter().find_map(unquote).unwrap_or(self.text);
        match (text.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => text.into(),
        }
    }

    /// Parses an optional rule set and an optional seed, in either order.
    pub fn parse_rules_and_seed(self) -> Result<(Option<Rules>, Option<u64>), String> {
        let mut rules = None;
        let mut seed = None;
        for word in self.text.split_whitespace() {
            if rules.is_none()
                && let Ok(parsed_rules) = word.parse()
            {
                rules = Some(parsed_rules);
            } else if seed.is_none()
                && let Ok(number) = word.parse()
            {
                seed = Some(number);
            } else {
                let word = QuotedText(word);
                return Err(format!(
                    "{word}: `:new` takes basecase, relaxed or modern, and a seed."
                ));
            }
        }
        Ok((rules, seed))
    }
}
