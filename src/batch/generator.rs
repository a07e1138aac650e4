//! Seeded sequence generation for tests and benchmarks.
//!
//! Uniformly random entries clear a row only about once per 1,400 pieces. The generator therefore
//! selects the lowest fillable row near the top of the stack and fills it with pieces that fit. The
//! upper cells of those pieces, and an occasional random piece, create holes and overhangs around
//! later line clears.

use super::entry::{Entry, FULL_ROW, WIDTH};
use super::error::Overflow;
use super::grid::piece_mask::PieceMask;
use super::{Sequence, Stack};
use crate::board::ColumnMask;
use crate::piece::Kind;
use crate::rng::GameRng;

/// The number of rows at the top of the stack that are searched for a fillable row.
const SEARCH_DEPTH: usize = 4;
/// Each step drops a random piece instead of filling a row with probability 1 / this value.
const RANDOM_PIECE_DENOMINATOR: usize = 6;
/// Each row is filled from one of these sets of kinds. The first two sets keep the surface flat,
/// which produces double line clears.
const KIND_SETS: [&[Kind]; 4] = {
    use Kind::{I, J, L, O, S, Z};
    [&[O], &[O, I], &[O, I, I, S, Z], &[I, I, S, Z, L, J]]
};
const ALL_COLUMNS: ColumnMask = ColumnMask(FULL_ROW as u32);

/// The distribution of entries in a generated sequence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "SequenceDistribution")]
pub enum Style {
    /// Line clears are frequent and cover every possible case.
    Clearing,
    /// Entries are uniformly distributed.
    Random,
}

/// A generator of valid sequences. A given seed produces the same sequences on every platform.
///
/// ```
/// use tetris::batch::{Generator, Style};
///
/// let sequence = Generator::new(1, Style::Clearing).sequence(100)?;
/// assert!(sequence.stack()?.height() < 40, "100 pieces fill at least 40 rows unless rows clear");
/// # Ok::<(), tetris::batch::Overflow>(())
/// ```
#[derive(Debug, Clone)]
pub struct Generator {
    style: Style,
    rng: GameRng,
    all_entries: Vec<Entry>,
}

impl Generator {
    /// Creates a generator for `seed` and `style`.
    pub fn new(seed: u64, style: Style) -> Self {
        Self { style, rng: GameRng::new(seed), all_entries: Entry::all().collect() }
    }

    /// Returns a random sequence length in `1..=max_length`.
    pub fn generate_length(&mut self, max_length: usize) -> usize {
        1 + self.rng.sample_below(max_length)
    }

    /// Generates the next sequence, with `length` entries.
    ///
    /// # Errors
    ///
    /// Returns [`Overflow`] if the stack height exceeds [`MAX_HEIGHT`](super::MAX_HEIGHT) or memory
    /// allocation fails.
    #[doc(alias = "generate_sequence")]
    pub fn sequence(&mut self, length: usize) -> Result<Sequence, Overflow> {
        let mut sequence = Sequence::default();
        self.extend(&mut sequence, &mut Stack::default(), length)?;
        Ok(sequence)
    }

    /// Generates `entry_count` entries for the current state of `stack`, appends them to `sequence`
    /// and drops them on `stack`.
    ///
    /// # Errors
    ///
    /// Fails under the same conditions as [`sequence`](Self::sequence).
    pub fn extend(
        &mut self,
        sequence: &mut Sequence,
        stack: &mut Stack,
        entry_count: usize,
    ) -> Result<(), Overflow> {
        let entries = &mut sequence.0;
        let end_index = entries.len() + entry_count;
        while entries.len() < end_index {
            let start_index = entries.len();
            if self.style == Style::Random || self.rng.sample_below(RANDOM_PIECE_DENOMINATOR) == 0 {
                entries.push(self.all_entries[self.rng.sample_below(self.all_entries.len())]);
            } else {
                TargetRow::find_lowest(stack).fill_row(&mut self.rng, entries);
                entries.truncate(end_index);
            }
            stack.extend(&entries[start_index..])?;
        }
        Ok(())
    }
}

/// A row that the generator tries to complete.
#[derive(Debug, Clone, Copy)]
struct TargetRow {
    /// The columns that are empty in this row.
    empty_columns: ColumnMask,
    /// The columns that have an occupied cell above this row.
    covered_columns: ColumnMask,
}

impl TargetRow {
    /// Returns the lowest fillable row among the top [`SEARCH_DEPTH`] rows of `stack`. Falls back
    /// to the empty row above the stack, which is always fillable.
    fn find_lowest(stack: &Stack) -> Self {
        let height = stack.height();
        let mut lowest_target =
            Self { empty_columns: ALL_COLUMNS, covered_columns: ColumnMask::EMPTY };
        let mut covered_columns = ColumnMask::EMPTY;
        for y in (height.saturating_sub(SEARCH_DEPTH)..height).rev() {
            let row = ColumnMask(stack.row(y).into());
            let target = Self { empty_columns: ALL_COLUMNS - row, covered_columns };
            lowest_target =
                std::hint::select_unpredictable(target.is_fillable(), target, lowest_target);
            covered_columns |= row;
        }
        lowest_target
    }

    /// Returns `true` if no empty cell is covered and every gap is a T slot or has even width. A T
    /// piece fills a gap of width 1; the other pieces fill 2 or 4 columns.
    fn is_fillable(self) -> bool {
        let is_open = (self.empty_columns & self.covered_columns).is_empty();
        is_open & HAS_ONLY_EVEN_RUNS[(self.empty_columns - self.find_t_slots()).0 as usize]
    }

    /// Returns the gaps of width 1 whose two adjacent cells are exposed, so that a T piece fits.
    fn find_t_slots(self) -> ColumnMask {
        let exposed_cells = self.find_exposed_cells();
        self.empty_columns & exposed_cells.shift_left(1) & exposed_cells.shift_right(1)
    }

    /// Returns the occupied cells of the row that have no cell above them.
    fn find_exposed_cells(self) -> ColumnMask {
        ALL_COLUMNS - self.empty_columns - self.covered_columns
    }

    /// Appends entries that fill the gaps to `entries`: T slots first, then inwards from a side
    /// chosen at random for each piece.
    fn fill_row(mut self, rng: &mut GameRng, entries: &mut Vec<Entry>) {
        while !self.find_t_slots().is_empty() {
            let column = self.find_t_slots().leftmost();
            entries.push(self.insert_piece(Kind::T, column - 1));
        }
        let kinds = KIND_SETS[rng.sample_below(KIND_SETS.len())];
        // Two T slots may share an adjacent cell, in which case one slot remains unfilled.
        while HAS_ONLY_EVEN_RUNS[self.empty_columns.0 as usize] && !self.empty_columns.is_empty() {
            let (kind, column) = self.choose_pair_placement(kinds, rng);
            entries.push(self.insert_piece(kind, column));
        }
    }

    /// Returns a kind from `kinds` and a column that fill the 2 (for I, 4) outermost empty cells on
    /// a random side. Falls back to an O piece if the sampled kind does not fit.
    fn choose_pair_placement(self, kinds: &[Kind], rng: &mut GameRng) -> (Kind, i8) {
        let sample = rng.sample_below(2 * kinds.len());
        let kind = kinds[sample / 2];
        let [pair_column, i_piece_column] = [
            [self.empty_columns.leftmost(); 2],
            [self.empty_columns.rightmost() - 1, self.empty_columns.rightmost() - 3],
        ][sample % 2];
        // A table lookup avoids an unpredictable branch on `kind`. S and Z need an exposed cell
        // under their overhang.
        let mut candidates = [(true, pair_column); Kind::ALL.len()];
        candidates[Kind::I as usize] = (
            i_piece_column >= 0
                && ColumnMask::from_width(4).shift_right(i_piece_column.max(0))
                    - self.empty_columns
                    == ColumnMask::EMPTY,
            i_piece_column,
        );
        candidates[Kind::S as usize] =
            (self.find_exposed_cells().contains(pair_column + 2), pair_column);
        candidates[Kind::Z as usize] =
            (self.find_exposed_cells().shift_right(1).contains(pair_column), pair_column - 1);
        let (is_valid, column) = candidates[kind as usize];
        std::hint::select_unpredictable(is_valid, (kind, column), (Kind::O, pair_column))
    }

    /// Adds a piece of `kind` at `column`, with its lowest cells in this row, and returns its
    /// entry.
    fn insert_piece(&mut self, kind: Kind, column: i8) -> Entry {
        let entry = Entry::new(kind, column as usize).expect("`column` is in range for `kind`");
        let rows = PieceMask::from_token(entry.to_token()).rows;
        self.empty_columns = self.empty_columns - ColumnMask(rows[0].into());
        self.covered_columns |= ColumnMask(rows[1].into());
        entry
    }
}

/// Indexed by a mask of empty columns: `true` if every run of set bits has even length.
static HAS_ONLY_EVEN_RUNS: [bool; 1 << WIDTH] = {
    let mut table = [true; 1 << WIDTH];
    let mut empty_columns = 1_usize;
    while empty_columns < table.len() {
        let first_pair = 0b11 << empty_columns.trailing_zeros();
        table[empty_columns] =
            empty_columns & first_pair == first_pair && table[empty_columns - first_pair];
        empty_columns += 1;
    }
    table
};
