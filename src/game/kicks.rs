//! Wall kick tables of the Super Rotation System (SRS).

use crate::piece::{Kind, Rotation};

/// The index of the last kick, which upgrades a mini T-spin to a full T-spin.
pub const LAST_KICK_INDEX: u8 = 4;

/// Kick offsets (right, up) for a clockwise rotation, indexed by the initial rotation state.
type KickTable = [[(i8, i8); 5]; 4];

const JLSTZ_KICKS: KickTable = [
    [(0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)],
    [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
    [(0, 0), (1, 0), (1, 1), (0, -2), (1, -2)],
    [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
];

const I_KICKS: KickTable = [
    [(0, 0), (-2, 0), (1, 0), (-2, -1), (1, 2)],
    [(0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)],
    [(0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)],
    [(0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)],
];

/// Returns the kick offsets to test, in order, when `kind` rotates between the adjacent states
/// `from` and `to`. An O piece always fits at the first offset.
#[inline(always)]
pub fn iter_offsets(kind: Kind, from: Rotation, to: Rotation) -> impl Iterator<Item = (i8, i8)> {
    let table = if kind == Kind::I { &I_KICKS } else { &JLSTZ_KICKS };
    // A counter-clockwise rotation is the inverse of the clockwise rotation from `to`, so it uses
    // the same offsets, negated.
    let (from, sign) = if to == from.clockwise() { (from, 1) } else { (to, -1) };
    table[from as usize].iter().map(move |&(x, y)| (sign * x, sign * y))
}
