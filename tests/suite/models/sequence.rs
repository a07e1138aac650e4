//! Reference model of sequence evaluation. It drops each piece one row at a time, cell by cell.

use std::collections::BTreeMap;

use super::parse_cells;

const PIECE_SHAPES: [(&str, &str); 7] = [
    ("Q", "## ##"),
    ("Z", "##. .##"),
    ("S", ".## ##."),
    ("T", "### .#."),
    ("I", "####"),
    ("L", "#. #. ##"),
    ("J", ".# .# ##"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Cell {
    Empty,
    /// An empty cell that is, or previously was, below a filled cell.
    Hole,
    Filled,
}

#[derive(Debug, Default)]
pub struct Grid {
    /// The grid rows, ordered bottom to top.
    rows: Vec<[Cell; 10]>,
    /// The number of occurrences of each event, for checking the generator's coverage.
    pub event_counts: BTreeMap<String, usize>,
}

impl Grid {
    pub fn from_sequence(sequence: &str) -> Self {
        let mut grid = Self::default();
        for entry in sequence.split(',') {
            grid.drop_piece(entry);
        }
        grid
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn is_filled(&self, x: usize, y: usize) -> bool {
        self.rows.get(y).is_some_and(|row| row[x] == Cell::Filled)
    }

    fn drop_piece(&mut self, entry: &str) {
        let (letter, column) = entry.split_at(1);
        let (_, shape_text) = PIECE_SHAPES.iter().find(|(name, _)| *name == letter).unwrap();
        let left: usize = column.parse().unwrap();
        let piece: Vec<_> =
            parse_cells(shape_text).iter().map(|&(x, y)| (left + x as usize, y as usize)).collect();

        let mut bottom_row = self.height();
        while bottom_row > 0 && piece.iter().all(|&(x, y)| !self.is_filled(x, bottom_row - 1 + y)) {
            bottom_row -= 1;
        }
        for &(x, y) in &piece {
            self.fill_cell(x, bottom_row + y);
        }
        self.clear_full_rows(letter, bottom_row);
    }

    fn fill_cell(&mut self, x: usize, y: usize) {
        self.rows.resize(self.height().max(y + 1), [Cell::Empty; 10]);
        if self.rows[y][x] == Cell::Hole {
            self.record_event("a drop into a hole exposed by a clear");
        }
        self.rows[y][x] = Cell::Filled;
        for row in self.rows[..y].iter_mut().rev().take_while(|row| row[x] == Cell::Empty) {
            row[x] = Cell::Hole;
        }
    }

    fn clear_full_rows(&mut self, letter: &str, bottom_row: usize) {
        let is_full = |row: &[Cell; 10]| *row == [Cell::Filled; 10];
        let full_rows: Vec<_> = (bottom_row..self.height().min(bottom_row + 3))
            .filter(|&y| is_full(&self.rows[y]))
            .collect();
        let Some(&first_full_row) = full_rows.first() else { return };
        for &y in full_rows.iter().rev() {
            self.rows.remove(y);
        }
        self.record_event(&format!("a clear by {letter}"));
        self.record_event(&format!("a clear of {}", full_rows.len()));
        if first_full_row > bottom_row {
            self.record_event("a clear of the upper row alone");
        }
        if first_full_row >= 8 {
            self.record_event("a clear high above the floor");
        }
        if (0..10)
            .any(|x| !self.is_filled(x, first_full_row) && self.is_filled(x, first_full_row + 1))
        {
            self.record_event("a clear beneath an overhang");
        }
    }

    fn record_event(&mut self, event: &str) {
        *self.event_counts.entry(event.into()).or_default() += 1;
    }
}
