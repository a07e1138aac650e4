//! Reference model of the BaseCase and relaxed rules. A piece is four cells and a rotation pivot.

use std::collections::{BTreeSet, HashSet};

use super::{Cell, Cells, clear_full_rows, parse_cells};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Piece {
    pub cells: Cells,
    /// The rotation pivot. Its coordinates are doubled, because it may lie between cells.
    pivot: Cell,
}

impl Piece {
    /// Returns the piece `letter` at spawn: its leftmost column is `left` and its top is in the top
    /// row.
    pub fn new(letter: char, left: i32) -> Self {
        let (shape_text, pivot) = match letter {
            'I' => ("####", (3, -1)),
            'L' => ("#. #. ##", (0, 2)),
            'J' => (".# .# ##", (2, 2)),
            'S' => ("#. ## .#", (0, 2)),
            'O' => ("## ##", (1, 1)),
            _ => panic!("unsupported piece letter `{letter}`"),
        };
        Self { cells: parse_cells(shape_text), pivot }
            .translate(left, 20 - shape_text.split(' ').count() as i32)
    }

    fn translate(&self, dx: i32, dy: i32) -> Self {
        let cells = self.cells.iter().map(|&(x, y)| (x + dx, y + dy)).collect();
        Self { cells, pivot: (self.pivot.0 + 2 * dx, self.pivot.1 + 2 * dy) }
    }

    fn rotate(&self, direction: i32) -> Self {
        let (pivot_x, pivot_y) = self.pivot;
        let rotate_cell = |&(x, y): &Cell| {
            (
                (pivot_x + direction * (2 * y - pivot_y)) / 2,
                (pivot_y - direction * (2 * x - pivot_x)) / 2,
            )
        };
        Self { cells: self.cells.iter().map(rotate_cell).collect(), pivot: self.pivot }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RuleVariant {
    BaseCase,
    Relaxed,
}

#[derive(Debug, Clone)]
pub struct Model {
    pub rules: RuleVariant,
    pub stack: Cells,
    pub score: u64,
}

impl Model {
    pub fn move_letters(&self) -> &'static str {
        if self.rules == RuleVariant::Relaxed { "adwsfx" } else { "adws" }
    }

    /// Returns `piece` after the move `letter`, or `None` if the move is illegal.
    pub fn try_move(&self, piece: &Piece, letter: char) -> Option<Piece> {
        let transformed_piece = match letter {
            'a' => piece.translate(-1, 0),
            'd' => piece.translate(1, 0),
            'w' => piece.rotate(-1),
            's' => piece.rotate(1),
            'f' => piece.clone(),
            _ => {
                return std::iter::successors(Some(piece.clone()), |piece| {
                    self.try_move(piece, 'f')
                })
                .last();
            }
        };
        let is_free = |cell: &Cell| {
            (0..20).contains(&cell.0) && (0..20).contains(&cell.1) && !self.stack.contains(cell)
        };
        Some(transformed_piece.translate(0, -1)).filter(|piece| piece.cells.iter().all(is_free))
    }

    pub fn must_lock(&self, piece: &Piece) -> bool {
        let lock_check_moves = if self.rules == RuleVariant::Relaxed { "f" } else { "adws" };
        lock_check_moves.chars().all(|letter| self.try_move(piece, letter).is_none())
    }

    pub fn lock(&mut self, piece: &Piece) -> usize {
        self.stack.extend(&piece.cells);
        let cleared_row_count = clear_full_rows(&mut self.stack, 20, 0..20);
        self.score += 10 + [0, 100, 300, 500, 800][cleared_row_count];
        cleared_row_count
    }

    /// Returns every state reachable on an empty board from `start` shifted up by 40 rows.
    pub fn find_unobstructed_states(start: &Piece) -> HashSet<Piece> {
        let mut visited = HashSet::new();
        let mut pending = vec![start.translate(0, 40)];
        while let Some(piece) = pending.pop() {
            for letter in "adws".chars() {
                let transformed_piece = match letter {
                    'a' => piece.translate(-1, -1),
                    'd' => piece.translate(1, -1),
                    'w' => piece.rotate(-1).translate(0, -1),
                    _ => piece.rotate(1).translate(0, -1),
                };
                let is_in_search_bounds =
                    transformed_piece.cells.iter().all(|&(x, y)| y >= -2 && (-4..24).contains(&x));
                if is_in_search_bounds && visited.insert(transformed_piece.clone()) {
                    pending.push(transformed_piece);
                }
            }
        }
        visited
    }

    /// Returns the cells of every placement reachable from `start`, by exhaustive search.
    pub fn find_placements(&self, start: &Piece) -> BTreeSet<Cells> {
        let mut placements = BTreeSet::new();
        let mut visited = HashSet::new();
        let mut pending = vec![start.clone()];
        while let Some(piece) = pending.pop() {
            for next_piece in
                self.move_letters().chars().filter_map(|letter| self.try_move(&piece, letter))
            {
                if self.must_lock(&next_piece) {
                    placements.insert(next_piece.cells);
                } else if visited.insert(next_piece.clone()) {
                    pending.push(next_piece);
                }
            }
        }
        placements
    }
}
