//! What a line at the prompt means. All of it is read before anything happens.

use tetris::batch::{self, Stack};
use tetris::text::{QuotedText, join_items};
use tetris::{Action, ActionError, Moves, MovesError, Rules};

use super::command::{Command, CommandSpec};

pub const NO_DOWN_KEY_MESSAGE: &str =
    "There is no down key: every move also drops the piece a row.";

/// Who wrote a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineOrigin {
    Typed,
    /// Aiming or a hint wrote it, so the player thinks of it as one step.
    Aimed,
}

#[derive(Debug)]
pub enum ParsedLine<'a> {
    Blank,
    Comment,
    Command(&'static CommandSpec, Command),
    Moves(Moves),
    Sequence(&'a str),
}

impl ParsedLine<'_> {
    /// Returns `true` if the line makes the sequence the target of `:undo` and `:redo`, `false` if
    /// it makes the board the target, and `None` if it leaves the target unchanged.
    pub fn focuses_sequence(&self) -> Option<bool> {
        use Command::{
            Draw, Games, Help, Quit, Redo, Save, Scores, ShowRules, SwitchToBatch, Undo,
        };
        match self {
            Self::Sequence(_) | Self::Command(_, Draw(..)) => Some(true),
            Self::Blank | Self::Comment => None,
            Self::Command(_, Undo(_) | Redo(_) | Save(_) | SwitchToBatch) => None,
            Self::Command(_, Games | Scores | Help | ShowRules | Quit) => None,
            Self::Moves(_) | Self::Command(..) => Some(false),
        }
    }
}

/// Reads a line at the game's prompt, or with no `rules` at the batch prompt.
pub fn parse(line: &str, rules: Option<Rules>) -> Result<ParsedLine<'_>, String> {
    let text = line.trim();
    if text.is_empty() {
        return Ok(ParsedLine::Blank);
    }
    if let Some(command) = text.strip_prefix(':') {
        return parse_command(command.trim_start());
    }
    if is_bare_command(text, rules) {
        return parse_command(text);
    }
    if is_comment(text) {
        return Ok(ParsedLine::Comment);
    }
    let Some(rules) = rules else { return Ok(ParsedLine::Sequence(text)) };
    match text.parse::<Moves>() {
        Ok(moves) => match find_unsupported_move(&moves, rules) {
            None => Ok(ParsedLine::Moves(moves)),
            Some(action) => Err(explain_unsupported_move(action, rules)),
        },
        Err(_) if is_likely_sequence(text, rules) => Ok(ParsedLine::Sequence(text)),
        Err(error) => Err(explain_parse_error(text, rules, error)),
    }
}

fn parse_command(text: &str) -> Result<ParsedLine<'_>, String> {
    let (name, argument) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let spec = CommandSpec::find_by_name(name)?;
    Ok(ParsedLine::Command(spec, spec.parse(argument.trim_start())?))
}

/// Says whether a text is one of the words that work without a colon. `Q`, and at the batch prompt
/// `q` too, is an entry that lacks its column.
fn is_bare_command(text: &str, rules: Option<Rules>) -> bool {
    let is_word = ["help", "?", "quit", "exit"].iter().any(|word| text.eq_ignore_ascii_case(word));
    is_word || (text == "q" && rules.is_some())
}

/// Says whether a file of sequences would take the whole line as a comment.
fn is_comment(text: &str) -> bool {
    text.starts_with('#') && matches!(text.parse::<Stack>(), Err(batch::Error::SequenceCount(0)))
}

/// Returns the first move that these rules do not have.
fn find_unsupported_move(moves: &Moves, rules: Rules) -> Option<Action> {
    moves.iter().find(|action| !rules.moves().contains(action))
}

fn explain_unsupported_move(action: Action, rules: Rules) -> String {
    if action == Action::Gravity {
        return format!("`{action}` is not a move: only the arcade's clock makes it.");
    }
    if action == Action::Hold {
        return format!("`{action}` {}.", ActionError::Unsupported(rules));
    }
    format!("`{action}` needs `:new relaxed`. Here there is no down key: each move drops a row.")
}

/// A text that starts like an entry is best explained as a sequence, even a bad one. Only a lone
/// small `s2` or `a3` may be a move with its count on the wrong side.
fn is_likely_sequence(text: &str, rules: Rules) -> bool {
    if text.starts_with(',') || text == "Q" {
        return true;
    }
    let bytes = text.trim_start_matches(['"', ',', ' ']).as_bytes();
    match bytes {
        [b'A'..=b'Z', b'0'..=b'9' | b'-', ..] => true,
        [b'a'..=b'z', b'0'..=b'9', b',', ..] => true,
        _ => swap_letter_and_count(text, rules).is_none() && text.parse::<Stack>().is_ok(),
    }
}

/// Returns `3a` for `a3`.
fn swap_letter_and_count(text: &str, rules: Rules) -> Option<String> {
    let (letter, count) = text.split_at_checked(1)?;
    let swapped = format!("{}{letter}", count.parse::<u8>().ok()?);
    let moves = swapped.parse().ok()?;
    find_unsupported_move(&moves, rules).is_none().then_some(swapped)
}

fn explain_parse_error(text: &str, rules: Rules, error: MovesError) -> String {
    let quoted_text = QuotedText(text);
    if let Some(moves) = swap_letter_and_count(text, rules) {
        if text.parse::<Stack>().is_err() {
            return format!("{quoted_text}: the count comes first, as in `{moves}`.");
        }
        let sequence = text.to_ascii_uppercase();
        return format!(
            "{quoted_text}: did you mean the moves `{moves}` or the sequence `{sequence}`?"
        );
    }
    let first_word = text.split_whitespace().next().unwrap_or_default();
    if let Ok(spec) = CommandSpec::find_by_name(first_word) {
        return format!("{quoted_text}: commands start with a colon, as in `{}`.", spec.usage);
    }
    if !rules.has_drop_moves() && text.eq_ignore_ascii_case("down") {
        return NO_DOWN_KEY_MESSAGE.into();
    }
    if let MovesError::InvalidLetter(_) = error {
        return format!(
            "{quoted_text} is not a move: type {}, or `:help`.",
            join_items(rules.moves(), " ")
        );
    }
    format!("{quoted_text}: {error}.")
}
