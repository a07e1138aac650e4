//! The seven tetrominoes. The shapes of all rotations are derived from `SHAPE_PATTERNS`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::name::{self, ParseNameError};

/// The maximum number of cells by which a piece's bounding box can extend past a wall or the floor.
pub(crate) const MAX_OVERHANG: i8 = 2;

/// One of the seven tetrominoes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each variant is named after its shape")]
#[doc(alias = "Tetromino")]
pub enum Kind {
    I,
    J,
    L,
    O,
    S,
    T,
    Z,
}

/// The letter of each kind and its cells in [`Rotation::Spawn`], inside the square bounding box in
/// which the piece rotates.
const SHAPE_PATTERNS: [(u8, &[&str]); 7] = [
    (b'I', &["....", "####", "....", "...."]),
    (b'J', &["#..", "###", "..."]),
    (b'L', &["..#", "###", "..."]),
    (b'O', &["##", "##"]),
    (b'S', &[".##", "##.", "..."]),
    (b'T', &[".#.", "###", "..."]),
    (b'Z', &["##.", ".##", "..."]),
];

impl Kind {
    /// All kinds, in alphabetical order.
    pub const ALL: [Self; 7] = [Self::I, Self::J, Self::L, Self::O, Self::S, Self::T, Self::Z];

    /// Returns the uppercase letter of this kind.
    pub const fn letter(self) -> char {
        SHAPE_PATTERNS[self as usize].0 as char
    }

    /// Returns the kind named by `letter`, ignoring case, or `None` if there is no such kind. `Q`
    /// is the alias for `O` in sequences.
    pub const fn from_letter(letter: char) -> Option<Self> {
        let letter = match letter.to_ascii_uppercase() {
            'Q' => 'O',
            other => other,
        };
        let mut i = 0;
        while i < Self::ALL.len() {
            if Self::ALL[i].letter() == letter {
                return Some(Self::ALL[i]);
            }
            i += 1;
        }
        None
    }

    pub(crate) const fn shape(self, rotation: Rotation) -> &'static Shape {
        &SHAPES[self as usize][rotation as usize]
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

impl FromStr for Kind {
    type Err = ParseNameError;

    fn from_str(text: &str) -> Result<Self, ParseNameError> {
        name::parse_name(&Self::ALL, text)
    }
}

/// The orientation of a piece: the Super Rotation System's states 0, R, 2 and L.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rotation {
    /// The spawn orientation, with the flat side down.
    Spawn,
    /// Rotated 90 degrees clockwise.
    Right,
    /// Rotated 180 degrees.
    Half,
    /// Rotated 90 degrees counter-clockwise.
    Left,
}

impl Rotation {
    /// All rotations, in clockwise order.
    pub const ALL: [Self; 4] = [Self::Spawn, Self::Right, Self::Half, Self::Left];

    /// Returns the next rotation clockwise.
    pub const fn clockwise(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    /// Returns the next rotation counter-clockwise.
    pub const fn counter_clockwise(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }
}

/// The cells of one kind in one rotation.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    /// One bit mask per row, from the bottom up. Bit 0 is the leftmost column.
    pub rows: [u8; 4],
    /// Each cell's offset from the shape's own bottom-left corner.
    pub cells: [(i8, i8); 4],
    /// `left` and `bottom` are the offset of the shape's bottom-left corner in the bounding box.
    pub left: i8,
    pub bottom: i8,
    pub width: i8,
    pub height: i8,
}

impl Shape {
    /// Creates a shape from `cells`, given as `(column, row)` coordinates in the bounding box.
    const fn new(mut cells: [(i8, i8); 4]) -> Self {
        let mut left = i8::MAX;
        let mut bottom = i8::MAX;
        let mut i = 0;
        while i < cells.len() {
            left = min(left, cells[i].0);
            bottom = min(bottom, cells[i].1);
            i += 1;
        }

        let mut rows = [0; 4];
        let mut width = 0;
        let mut height = 0;
        let mut i = 0;
        while i < cells.len() {
            let x = cells[i].0 - left;
            let y = cells[i].1 - bottom;
            cells[i] = (x, y);
            rows[y as usize] |= 1 << x;
            width = max(width, x + 1);
            height = max(height, y + 1);
            i += 1;
        }
        Self { rows, cells, left, bottom, width, height }
    }
}

static SHAPES: [[Shape; 4]; 7] = {
    let mut shapes = [[Shape::new([(0, 0); 4]); 4]; 7];
    let mut kind_index = 0;
    while kind_index < SHAPE_PATTERNS.len() {
        let (_, pattern) = SHAPE_PATTERNS[kind_index];
        let mut cells = parse_pattern_cells(pattern);
        let mut rotation_index = 0;
        while rotation_index < Rotation::ALL.len() {
            shapes[kind_index][rotation_index] = Shape::new(cells);
            cells = rotate_cells_clockwise(cells, pattern.len() as i8);
            rotation_index += 1;
        }
        kind_index += 1;
    }
    shapes
};

/// Returns the `(column, row)` of each `#` in the square `pattern`, with the origin at bottom left.
const fn parse_pattern_cells(pattern: &[&str]) -> [(i8, i8); 4] {
    let size = pattern.len();
    let mut cells = [(0, 0); 4];
    let mut cell_count = 0;
    let mut i = 0;
    while i < size * size {
        let line_index = i / size;
        let x = i % size;
        if pattern[line_index].as_bytes()[x] == b'#' {
            cells[cell_count] = (x as i8, (size - 1 - line_index) as i8);
            cell_count += 1;
        }
        i += 1;
    }
    cells
}

const fn rotate_cells_clockwise(mut cells: [(i8, i8); 4], box_size: i8) -> [(i8, i8); 4] {
    let mut i = 0;
    while i < cells.len() {
        let (x, y) = cells[i];
        cells[i] = (y, box_size - 1 - x);
        i += 1;
    }
    cells
}

// `Ord::min` and `Ord::max` cannot be called at compile time.
const fn min(a: i8, b: i8) -> i8 {
    if a < b { a } else { b }
}

const fn max(a: i8, b: i8) -> i8 {
    if a > b { a } else { b }
}

/// A piece with a position and a rotation. Column 0 is at the left wall and row 0 is at the floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece {
    pub(crate) kind: Kind,
    pub(crate) rotation: Rotation,
    /// `x` and `y` are the bottom-left corner of the bounding box, which may be outside the board.
    pub(crate) x: i8,
    pub(crate) y: i8,
}

impl Piece {
    /// Creates a piece with its leftmost cell in column `left` and its lowest cell in row `bottom`.
    pub(crate) const fn from_bottom_left(
        kind: Kind,
        rotation: Rotation,
        left: i8,
        bottom: i8,
    ) -> Self {
        let shape = kind.shape(rotation);
        Self { kind, rotation, x: left - shape.left, y: bottom - shape.bottom }
    }

    /// Returns the piece that occupies exactly `cells`, with the lowest matching rotation index.
    pub(crate) fn from_cells(cells: &[(i8, i8)]) -> Option<Self> {
        let left = cells.iter().map(|&(x, _)| x).min().filter(|&x| x <= i8::MAX / 2)?;
        let bottom = cells.iter().map(|&(_, y)| y).min()?;
        let candidates = Kind::ALL.map(|kind| {
            Rotation::ALL.map(|rotation| Self::from_bottom_left(kind, rotation, left, bottom))
        });
        let is_match = |piece: &Self| {
            cells.len() == 4 && piece.cells().iter().all(|cell| cells.contains(cell))
        };
        candidates.into_iter().flatten().find(is_match)
    }

    /// Returns the tetromino type.
    pub const fn kind(self) -> Kind {
        self.kind
    }

    /// Returns the rotation state.
    pub const fn rotation(self) -> Rotation {
        self.rotation
    }

    /// Returns the `(column, row)` of each cell.
    pub fn cells(self) -> [(i8, i8); 4] {
        self.shape().cells.map(|(x, y)| (self.left() + x, self.bottom() + y))
    }

    /// Returns the range of columns that the piece occupies.
    pub const fn columns(self) -> RangeInclusive<i8> {
        self.left()..=self.left() + self.shape().width - 1
    }

    /// Returns the range of rows that the piece occupies.
    pub const fn rows(self) -> RangeInclusive<i8> {
        self.bottom()..=self.bottom() + self.shape().height - 1
    }

    pub(crate) const fn shape(self) -> &'static Shape {
        self.kind.shape(self.rotation)
    }

    /// Returns the column of the leftmost cell.
    pub const fn left(self) -> i8 {
        self.x + self.shape().left
    }

    /// Returns the row of the lowest cell.
    pub const fn bottom(self) -> i8 {
        self.y + self.shape().bottom
    }

    pub(crate) const fn shift_by(self, dx: i8, dy: i8) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    pub(crate) const fn shift_down(self) -> Self {
        self.shift_by(0, -1)
    }

    pub(crate) const fn with_rotation(self, rotation: Rotation) -> Self {
        Self { rotation, ..self }
    }

    /// Returns the piece that occupies the same cells with the lowest rotation index. I, O, S and Z
    /// pieces have equivalent rotations.
    pub fn to_canonical(self) -> Self {
        let distinct_shape_count = match self.kind {
            Kind::O => 1,
            Kind::I | Kind::S | Kind::Z => 2,
            Kind::J | Kind::L | Kind::T => 4,
        };
        let rotation = Rotation::ALL[self.rotation as usize % distinct_shape_count];
        Self::from_bottom_left(self.kind, rotation, self.left(), self.bottom())
    }
}

#[cfg(test)]
mod tests {
    use super::{Kind, Piece, Rotation, SHAPE_PATTERNS};
    use crate::game::Rules;

    /// Draws every rotation of every kind in its box. A `*` marks the spawn rotation of BaseCase.
    fn format_rotation_table() -> String {
        let mut table = String::new();
        for kind in Kind::ALL {
            let box_size = SHAPE_PATTERNS[kind as usize].1.len() as i8;
            let spawn = Rules::BaseCase.iter_spawn_positions(kind).next().unwrap();
            let mut lines = vec![String::new(); 1 + box_size as usize];
            for rotation in Rotation::ALL {
                let is_spawn =
                    Rules::BaseCase.kinds().contains(&kind) && spawn.rotation == rotation;
                lines[0] += &format!(
                    "{:8}",
                    format!("{kind} {}{}", rotation as u8, if is_spawn { "*" } else { "" })
                );
                let cells = Piece { kind, rotation, x: 0, y: 0 }.cells();
                for (line, y) in lines[1..].iter_mut().zip((0..box_size).rev()) {
                    let row: String = (0..box_size)
                        .map(|x| if cells.contains(&(x, y)) { '#' } else { '.' })
                        .collect();
                    *line += &format!("{row:8}");
                }
            }
            table.extend(lines.iter().map(|line| format!("{}\n", line.trim_end())));
            table.push('\n');
        }
        format!("```text\n{}\n```", table.trim_end())
    }

    #[test]
    fn manual_contains_generated_rotation_table() {
        let table = format_rotation_table();
        let manual = include_str!("../docs/rules.md").replace("\r\n", "\n");
        assert!(manual.contains(&table), "docs/rules.md must contain:\n{table}");
    }
}
