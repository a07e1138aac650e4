//! The piece kind of each locked cell, which determines the cell's colour.

use super::{MAX_WIDTH, RowMask, TOTAL_ROWS};
use crate::piece::Kind;

/// The cell kinds, packed into one `u64` per row because positions are copied often. Each cell uses
/// three bits: 0 for no kind, otherwise the kind's index plus 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CellKinds([u64; TOTAL_ROWS]);

impl CellKinds {
    const BITS_PER_CELL: usize = u64::BITS as usize / MAX_WIDTH;

    pub fn get(&self, x: i8, y: i8) -> Option<Kind> {
        let row = self.0.get(usize::try_from(y).ok()?)?;
        let x = usize::try_from(x).ok().filter(|&x| x < MAX_WIDTH)?;
        let code = (row >> (Self::BITS_PER_CELL * x)) % (1 << Self::BITS_PER_CELL);
        Kind::ALL.get(code.checked_sub(1)? as usize).copied()
    }

    pub fn set(&mut self, x: i8, y: i8, kind: Kind) {
        self.0[y as usize] |= (kind as u64 + 1) << (Self::BITS_PER_CELL * x as usize);
    }

    pub fn remove_rows(&mut self, rows: RowMask) {
        rows.remove_from(&mut self.0);
    }
}
