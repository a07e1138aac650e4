//! Parsing of a setup's preset pieces: `IOL`, or `O3,L15` with spawn columns.

use std::fmt;

use super::Rules;
use crate::piece::Kind;
use crate::text::{QuotedText, join_items};

/// A piece of the sequence that is specified explicitly instead of generated from the seed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PresetPiece {
    pub kind: Kind,
    /// The leftmost column of the piece at spawn, or `None` to derive the column from the seed.
    pub column: Option<usize>,
}

/// An error from parsing preset pieces for a rule set.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{} {cause}", QuotedText(token))]
pub struct ParsePiecesError {
    token: String,
    cause: String,
}

pub fn parse_preset_pieces(text: &str, rules: Rules) -> Result<Vec<PresetPiece>, ParsePiecesError> {
    let is_separator = |c: char| c.is_whitespace() || c == ',';
    let mut pieces = Vec::new();
    let mut remaining = text.trim_start_matches(is_separator);
    while let Some(letter) = remaining.chars().next() {
        let after_token =
            remaining[letter.len_utf8()..].trim_start_matches(|c: char| c.is_ascii_digit());
        let token = remaining.trim_suffix(after_token);
        let piece = PresetPiece::new(letter, &token[letter.len_utf8()..], rules);
        pieces.push(piece.map_err(|cause| ParsePiecesError { token: token.into(), cause })?);
        remaining = after_token.trim_start_matches(is_separator);
    }
    Ok(pieces)
}

impl PresetPiece {
    fn new(letter: char, digits: &str, rules: Rules) -> Result<Self, String> {
        let Some(kind) = Kind::from_letter(letter).filter(|kind| rules.kinds().contains(kind))
        else {
            let kinds = join_items(rules.kinds(), " ");
            return Err(format!("is not a piece under the {rules} rules: use {kinds}"));
        };
        if digits.is_empty() {
            return Ok(Self { kind, column: None });
        }
        if rules.has_fixed_spawn() {
            return Err("has a column, but a modern piece always spawns in the middle".into());
        }
        let max_column = rules.iter_spawn_positions(kind).len() - 1;
        match digits.parse() {
            Ok(column) if column <= max_column => Ok(Self { kind, column: Some(column) }),
            _ => Err(format!("does not fit: its leftmost column is 0 to {max_column}")),
        }
    }
}

impl fmt::Display for PresetPiece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)?;
        self.column.map_or(Ok(()), |column| column.fmt(f))
    }
}
