//! Splits a text diagram into rows of cells. Accepts plain rows, rows between `|` walls with one or
//! two characters per cell, and the BaseCase exercise's drawing in `*`.

use std::iter;

use super::parse::ParseBoardErrorKind;
use crate::piece::Kind;
use crate::text;

/// The two-character glyphs of a rendered frame that parse as an empty cell: the empty glyph, the
/// ghost glyphs of all releases, a highlighted placement, and a cell that the placement covers.
const EMPTY_GLYPHS: [&str; 7] = [" .", "..", " :", "::", "<>", "!!", "[>"];
const ACTIVE_GLYPH: &str = "[]";
/// The maximum number of diagram rows above the walls that can contain the active piece.
const MAX_ROWS_ABOVE_WALLS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Empty,
    Filled(Option<Kind>),
    /// A cell of the active piece.
    Active,
}

type ParsedRow = Result<Vec<Cell>, ParseBoardErrorKind>;

/// Returns the 1-based line number and the cells of each row in `board_text`. `width` is the
/// expected number of cells, which resolves how many characters a cell has.
pub fn parse_rows(board_text: &str, width: i8) -> impl Iterator<Item = (usize, ParsedRow)> {
    let lines = text::split_lines(board_text).map(str::trim);
    let wall =
        ['|', '*'].into_iter().find(|&wall| lines.clone().any(|line| line.starts_with(wall)));
    let mut lines = (1..).zip(lines).filter(|(_, text)| !text.is_empty()).peekable();
    // Skip the redundant field height that some tools write on the first line.
    lines.next_if(|(_, text)| text.len() <= 2 && text.parse::<u8>().is_ok());
    lines.flat_map(move |(line, text)| {
        let (row, repeat_count) = match wall {
            None => (parse_narrow_cells(text, None), 1),
            Some('|') if text.starts_with('|') => (parse_walled_row(text, width), 1),
            // A row of only `*` is the floor, since a full row would have cleared.
            Some('*') if text.starts_with('*') && text.contains(|c| c != '*') => {
                (parse_narrow_cells(text.trim_prefix('*').trim_suffix('*'), Some(' ')), 1)
            }
            // Other lines are the ruler, a message, a prompt, or the marker of cropped rows.
            Some(_) => {
                (Ok(vec![Cell::Empty; width as usize]), parse_cropped_row_count(text).unwrap_or(0))
            }
        };
        iter::repeat_n((line, row), repeat_count)
    })
}

/// Parses the marker that `TextBuffer::cropped` writes, such as `+ 15 empty rows`.
fn parse_cropped_row_count(text: &str) -> Option<usize> {
    text.strip_circumfix("+ ", " empty rows")?.parse().ok()
}

/// Parses a row such as `|#### .[]|  Score` or `|##.#|`.
fn parse_walled_row(text: &str, width: i8) -> ParsedRow {
    let row_text = text.split('|').nth(1).unwrap_or_default();
    let wide_cells = parse_wide_cells(row_text);
    let is_wide = row_text.contains(" .")
        || wide_cells.as_ref().is_ok_and(|cells| cells.len() == width as usize);
    if is_wide || row_text.contains(ACTIVE_GLYPH) {
        wide_cells
    } else {
        parse_narrow_cells(row_text, Some(' '))
    }
}

/// Parses cells of two characters each, as in `#### .[]`.
fn parse_wide_cells(text: &str) -> ParsedRow {
    let characters: Vec<char> = text.chars().collect();
    let parse_cell = |pair: &[char]| match String::from_iter(pair).as_str() {
        "##" | "==" => Ok(Cell::Filled(None)),
        ACTIVE_GLYPH => Ok(Cell::Active),
        glyph if EMPTY_GLYPHS.contains(&glyph) => Ok(Cell::Empty),
        other => Err(ParseBoardErrorKind::InvalidCell(other.trim().into())),
    };
    characters.chunks(2).map(parse_cell).collect()
}

/// Parses cells of one character each, as in `##..#` or `XX__T`. `blank` is an additional character
/// that denotes an empty cell; a space is unambiguous only between walls.
fn parse_narrow_cells(text: &str, blank: Option<char>) -> ParsedRow {
    // A fumen string starts with its version, as in `v115@`.
    if ["115@", "110@"].iter().any(|version| text.contains(version)) {
        return Err(ParseBoardErrorKind::UnsupportedFumen);
    }
    let parse_cell = |glyph| match glyph {
        '#' | 'X' | 'x' | '*' => Ok(Cell::Filled(None)),
        '.' | '_' => Ok(Cell::Empty),
        _ if Some(glyph) == blank => Ok(Cell::Empty),
        other => match Kind::from_letter(other) {
            Some(kind) => Ok(Cell::Filled(Some(kind))),
            None => Err(ParseBoardErrorKind::InvalidCell(other.into())),
        },
    };
    text.chars().map(parse_cell).collect()
}

/// Returns the column and row of each `[]` in the lines just above the walls. `row_count` is the
/// number of rows between the walls.
pub fn find_active_cells_above_walls(board_text: &str, row_count: i8) -> Vec<(i8, i8)> {
    let is_walled = |line: &&str| line.trim_start().starts_with('|');
    let lines = text::split_lines(board_text);
    let Some(wall_offset) = lines.clone().find(is_walled).and_then(|line| line.find('|')) else {
        return Vec::new();
    };
    let lines_above: Vec<_> = lines.take_while(|line| !is_walled(line)).collect();
    let mut cells = Vec::new();
    for (y, line) in (row_count..).zip(lines_above.iter().rev().take(MAX_ROWS_ABOVE_WALLS)) {
        let offsets = line
            .match_indices(ACTIVE_GLYPH)
            .filter_map(|(offset, _)| offset.checked_sub(wall_offset + 1));
        cells.extend(offsets.filter_map(|offset| Some((i8::try_from(offset / 2).ok()?, y))));
    }
    cells
}
