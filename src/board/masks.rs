//! Single-word bit sets of columns and rows.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub};

/// A set of columns, such as the filled cells of a row. Bit 0 is the leftmost column.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ColumnMask(pub u32);

impl ColumnMask {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    /// Returns the mask of columns `0..width`.
    pub const fn from_width(width: i8) -> Self {
        Self((1 << width) - 1)
    }

    pub const fn from_column(x: i8) -> Self {
        Self(1 << x)
    }

    pub const fn contains(self, x: i8) -> bool {
        self.0 & Self::from_column(x).0 != 0
    }

    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns the leftmost column. The mask must not be empty.
    pub const fn leftmost(self) -> i8 {
        self.0.trailing_zeros() as i8
    }

    /// Returns the rightmost column. The mask must not be empty.
    pub const fn rightmost(self) -> i8 {
        self.0.ilog2() as i8
    }

    /// Shifts the mask `offset` columns towards the left wall, discarding columns below 0.
    pub const fn shift_left(self, offset: i8) -> Self {
        Self(self.0 >> offset)
    }

    pub const fn shift_right(self, offset: i8) -> Self {
        Self(self.0 << offset)
    }

    /// Shifts the mask `offset` columns to the right, or to the left if `offset` is negative.
    pub const fn shift_by(self, offset: i8) -> Self {
        if offset < 0 { self.shift_left(-offset) } else { self.shift_right(offset) }
    }

    /// Returns the columns adjacent to any column in the mask.
    pub fn adjacent_columns(self) -> Self {
        self.shift_left(1) | self.shift_right(1)
    }

    /// Returns the columns from left to right.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = i8> {
        iter_set_bits(self.0.into()).map(|x| x as i8)
    }
}

impl BitOr for ColumnMask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for ColumnMask {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for ColumnMask {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitAndAssign for ColumnMask {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl Sub for ColumnMask {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// A set of rows, such as the rows that a piece completes. Bit 0 is the bottom row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct RowMask(u32);

impl RowMask {
    pub fn insert(&mut self, y: usize) {
        self.0 |= 1 << y;
    }

    pub fn contains(self, y: usize) -> bool {
        self.0 & (1 << y) != 0
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns the subset of rows below row `y`.
    pub fn filter_below(self, y: usize) -> Self {
        Self(self.0 & ((1 << y) - 1))
    }

    /// Returns the index of the highest row plus 1, or 0 if the mask is empty.
    pub fn end_index(self) -> usize {
        self.0.bit_width() as usize
    }

    /// Returns the row indices in ascending order.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        iter_set_bits(self.0.into())
    }

    /// Removes the masked rows from `rows`, shifting higher rows down and filling the top with
    /// `T::default()`.
    pub fn remove_from<T: Copy + Default>(self, rows: &mut [T]) {
        for (removed_count, y) in self.iter().enumerate() {
            let y = y - removed_count;
            rows.copy_within(y + 1.., y);
            rows[rows.len() - 1] = T::default();
        }
    }
}

/// Returns the indices of the set bits of `word` in ascending order.
#[inline(always)]
pub(crate) fn iter_set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let bit_index = word.trailing_zeros() as usize;
        // Clear the lowest set bit: subtracting 1 flips only that bit and the zeros below it.
        word &= word - 1;
        Some(bit_index)
    })
}
