//! The header of a saved game: its format version and the game's setup.

use std::fmt;
use std::iter::Peekable;
use std::num::NonZeroU32;

use jiff::Timestamp;
use jiff::civil::Date;

use super::error::{ParseError, format_invalid_value, parse_value};
use crate::board::{CellKinds, ParsedBoard, VISIBLE_ROWS};
use crate::game::{Goal, LevelProgression, Rules, Setup};
use crate::piece::{Piece, Rotation};
use crate::text::{QuotedText, join_items};

const SIGNATURE: &str = "tetris game ";
const LATEST_VERSION: u32 = 4;
const FIRST_SELF_CONTAINED_VERSION: u32 = 4;

/// Identifies one attempt at a challenge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Attempt {
    /// The attempt's number, starting at 1.
    pub number: u32,
    /// The player's local date when the game started.
    pub day: Date,
}

/// The lines of a saved game up to and including `play`.
#[derive(PartialEq)]
pub struct Header {
    pub setup: Setup,
    pub date: Timestamp,
    pub is_self_contained: bool,
    pub attempt: Option<Attempt>,
}

impl Header {
    /// Parses the header from `(line_number, text)` pairs, consuming `lines` through `play`.
    pub fn parse<'a>(
        lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    ) -> Result<Self, ParseError> {
        let (line_number, first_line) = lines.next().unwrap_or((1, ""));
        let is_self_contained =
            parse_version(line_number, first_line)? >= FIRST_SELF_CONTAINED_VERSION;
        let mut parser = FieldParser { lines, line_number };

        let rules = parser.parse_required("rules", str::parse::<Rules>)?;
        let seed = parser.parse_required("seed", |text| parse_value("seed", text))?;
        let date = parser.parse_required("date", |text| parse_value("date", text))?;
        let mut setup = Setup::new(rules, seed);
        setup.goal = parser.parse_goal(rules)?;
        let mut attempt = None;
        if is_self_contained && setup.goal.challenge_number().is_some() {
            attempt = parser.parse_optional("attempt", parse_attempt)?;
        }
        if let Some(mode) = setup.mode() {
            let (level, progression) = parser.parse_required("level", parse_level)?;
            setup = Setup::arcade(seed, mode, level).with_level_progression(progression);
        }
        if let Some(setup_with_pieces) =
            parser.parse_optional("pieces", |text| setup.clone().pieces(text))?
        {
            setup = setup_with_pieces;
        }
        // A board has at most 20 rows, so reparsing `board_text` after each row is cheap.
        let mut board_text = String::new();
        while let Some(row) = parser.parse_optional("row", parse_row)? {
            board_text += &format!("{row}\n");
            let setup_with_row = setup.board(&board_text);
            setup = setup_with_row
                .map_err(|error| ParseError::new(parser.line_number, error.cause()))?;
        }
        setup.diagram_piece =
            parser.parse_optional("active", |text| parse_active_piece(text, &setup))?;
        let expect_no_value =
            |rest: &str| if rest.is_empty() { Ok(()) } else { Err("`play` takes no value") };
        parser.parse_required("play", expect_no_value)?;
        Ok(Self { setup, date, is_self_contained, attempt })
    }

    /// Returns the lowest format version that can represent the game, so that older releases can
    /// read the file whenever possible.
    fn compute_min_version(&self) -> u32 {
        let has_cell_kinds = self.setup.cell_kinds != CellKinds::default();
        let min_version = if self.is_self_contained || self.setup.diagram_piece.is_some() {
            FIRST_SELF_CONTAINED_VERSION
        } else if self.has_spawn_columns() || has_cell_kinds {
            3
        } else if self.setup.level_progression == LevelProgression::Fixed {
            2
        } else {
            1
        };
        min_version.max(self.setup.goal.format_version())
    }

    fn has_spawn_columns(&self) -> bool {
        self.setup.preset_pieces.iter().any(|piece| piece.column.is_some())
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let setup = &self.setup;
        writeln!(f, "{SIGNATURE}{}", self.compute_min_version())?;
        writeln!(f, "rules {}", setup.rules.to_string().to_lowercase())?;
        writeln!(f, "seed {}", setup.seed)?;
        writeln!(f, "date {}", self.date)?;
        if setup.goal != Goal::Endless {
            writeln!(f, "{}", setup.goal)?;
        }
        if let Some(Attempt { number, day }) = self.attempt {
            writeln!(f, "attempt {number} day {day}")?;
        }
        if setup.mode().is_some() {
            let fixed_suffix =
                if setup.level_progression == LevelProgression::Fixed { " fixed" } else { "" };
            writeln!(f, "level {}{fixed_suffix}", setup.level)?;
        }
        if !setup.preset_pieces.is_empty() {
            let separator = if self.has_spawn_columns() { "," } else { "" };
            writeln!(f, "pieces {}", join_items(&setup.preset_pieces, separator))?;
        }
        let parsed_board = ParsedBoard { board: setup.board, cell_kinds: setup.cell_kinds };
        for row in parsed_board.format_rows() {
            writeln!(f, "row {row}")?;
        }
        if let Some(piece) = setup.diagram_piece {
            let rotation = piece.rotation as u8;
            writeln!(
                f,
                "active {} rotation {rotation} column {} row {}",
                piece.kind,
                piece.left(),
                piece.bottom()
            )?;
        }
        writeln!(f, "play")
    }
}

fn parse_version(line_number: usize, text: &str) -> Result<u32, ParseError> {
    let version = text.strip_prefix(SIGNATURE).and_then(|version| version.parse().ok());
    match version.unwrap_or(0) {
        0 => Err(ParseError::new(
            line_number,
            format!("not a saved game: expected a first line such as `{SIGNATURE}1`"),
        )),
        version @ 1..=LATEST_VERSION => Ok(version),
        unsupported_version => {
            let cause = format!(
                "format version {unsupported_version} is unsupported (maximum {LATEST_VERSION}): \
                 upgrade tetris"
            );
            Err(ParseError::new(line_number, cause))
        }
    }
}

fn parse_attempt(text: &str) -> Result<Attempt, String> {
    let [number, "day", day] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err("expected `attempt NUMBER day DATE`".into());
    };
    let number: NonZeroU32 = parse_value("positive attempt number", number)?;
    Ok(Attempt { number: number.get(), day: parse_value("date", day)? })
}

fn parse_active_piece(text: &str, setup: &Setup) -> Result<Piece, String> {
    let [kind, "rotation", rotation, "column", left, "row", bottom] =
        text.split_whitespace().collect::<Vec<_>>()[..]
    else {
        return Err("expected `active KIND rotation N column N row N`".into());
    };
    let parse_below = |type_name, text: &str, bound: i8| {
        text.parse()
            .ok()
            .filter(|value| (0..bound).contains(value))
            .ok_or_else(|| format_invalid_value(type_name, text))
    };
    let piece = Piece::from_bottom_left(
        kind.parse()
            .ok()
            .filter(|kind| setup.rules.kinds().contains(kind))
            .ok_or_else(|| format_invalid_value("piece of these rules", kind))?,
        Rotation::ALL[parse_below("rotation from 0 to 3", rotation, 4)? as usize],
        parse_below("column of the board", left, setup.board.width())?,
        parse_below("row of the board", bottom, VISIBLE_ROWS + 4)?,
    );
    match setup.board.find_collision(piece) {
        Some(collision) => Err(format!("the active piece overlaps {collision}")),
        None => Ok(piece),
    }
}

fn parse_level(text: &str) -> Result<(u32, LevelProgression), String> {
    let (number, progression) = match text.strip_suffix(" fixed") {
        Some(number) => (number, LevelProgression::Fixed),
        None => (text, LevelProgression::Rising),
    };
    match number.trim_end().parse() {
        Ok(level) if Setup::LEVELS.contains(&level) => Ok((level, progression)),
        _ => Err(format_invalid_value("level", text)),
    }
}

fn parse_row(text: &str) -> Result<&str, String> {
    let is_cell = |c: char| c == '#' || c == '.' || c.is_ascii_alphabetic();
    if text.starts_with(is_cell) { Ok(text) } else { Err(format_invalid_value("row", text)) }
}

/// A parser for `key value` lines that appear in a fixed order.
struct FieldParser<'l, I: Iterator> {
    lines: &'l mut Peekable<I>,
    /// The number of the last line consumed.
    line_number: usize,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> FieldParser<'_, I> {
    /// Consumes the next line if it is a goal, which must be compatible with `rules`.
    fn parse_goal(&mut self, rules: Rules) -> Result<Goal, ParseError> {
        let is_goal_line = |(_, text): &(usize, &str)| {
            matches!(
                text.split_whitespace().next(),
                Some("endless" | "mode" | "puzzle" | "challenge")
            )
        };
        let Some((line_number, text)) = self.lines.next_if(is_goal_line) else {
            return Ok(Goal::Endless);
        };
        self.line_number = line_number;
        let goal: Goal = text.parse().map_err(|cause| ParseError::new(line_number, cause))?;
        if !goal.is_compatible_with(rules) {
            return Err(ParseError::new(
                line_number,
                format!("`{goal}` is not a goal of the {rules} rules"),
            ));
        }
        Ok(goal)
    }

    fn parse_optional<T, E: ToString>(
        &mut self,
        key: &str,
        parse: impl Fn(&'a str) -> Result<T, E>,
    ) -> Result<Option<T>, ParseError> {
        let matching_line =
            self.lines.next_if(|(_, text)| text.split_whitespace().next() == Some(key));
        let Some((line_number, text)) = matching_line else { return Ok(None) };
        self.line_number = line_number;
        let value = text[key.len()..].trim_start();
        parse(value).map(Some).map_err(|cause| ParseError::new(line_number, cause))
    }

    fn parse_required<T, E: ToString>(
        &mut self,
        key: &str,
        parse: impl Fn(&'a str) -> Result<T, E>,
    ) -> Result<T, ParseError> {
        if let Some(value) = self.parse_optional(key, parse)? {
            return Ok(value);
        }
        Err(match self.lines.peek() {
            Some(&(line_number, text)) => ParseError::new(
                line_number,
                format!("expected `{key}` here, not {}", QuotedText(text)),
            ),
            None => {
                ParseError::new(self.line_number, format!("the file ends before its `{key}` line"))
            }
        })
    }
}
