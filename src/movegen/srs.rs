//! Placement generation and T-spin detection under the modern rules.
//!
//! The algorithm is a flood fill. For each rotation and row it stores a mask of the reachable
//! columns, and propagates a whole mask at a time: sideways, down one row, and through each kick.

use super::falling::compute_fit_mask;
use crate::board::{Board, ColumnMask, TOTAL_ROWS};
use crate::game::{Spin, kicks};
use crate::piece::{Kind, MAX_OVERHANG, Piece, Rotation};

/// The maximum vertical offset of a kick, in rows.
const MAX_KICK_ROWS: i8 = 2;
/// The lowest row of a [`ColumnMaskTable`], low enough to index a downward kick from the floor.
const MIN_ROW: i8 = -MAX_OVERHANG - MAX_KICK_ROWS;

/// Masks of bounding box columns, encoded as in [`compute_fit_mask`], indexed by rotation and row.
struct ColumnMaskTable([[ColumnMask; TOTAL_ROWS]; Rotation::ALL.len()]);

impl ColumnMaskTable {
    const EMPTY: Self = Self([[ColumnMask::EMPTY; _]; _]);

    #[inline(always)]
    fn mask_mut(&mut self, rotation: Rotation, y: i8) -> &mut ColumnMask {
        &mut self.0[rotation as usize][(y - MIN_ROW) as usize]
    }
}

struct FloodFill {
    kind: Kind,
    fit_masks: ColumnMaskTable,
    reached: ColumnMaskTable,
    /// The positions reached by a rotation, and the subset reached by the last kick, for T-spins.
    reached_by_rotation: ColumnMaskTable,
    reached_by_last_kick: ColumnMaskTable,
    /// The worklist: one bit per row (lowest first) and rotation, set if that mask in `reached` has
    /// gained columns that must be propagated.
    pending: u128,
}

/// Calls `visit` once for each canonical placement reachable from `start`, with its best spin.
#[inline(always)]
pub fn for_each_placement(board: &Board, start: Piece, mut visit: impl FnMut(Piece, Option<Spin>)) {
    // The empty rows above the stack are equivalent, so start directly above the stack.
    let start = Piece { y: start.y.min(board.height()), ..start };
    let rows = -MAX_OVERHANG..=board.height() + 1;
    let rotations = if start.kind == Kind::O { &[start.rotation][..] } else { &Rotation::ALL };
    let mut flood_fill = FloodFill {
        kind: start.kind,
        fit_masks: ColumnMaskTable::EMPTY,
        reached: ColumnMaskTable::EMPTY,
        reached_by_rotation: ColumnMaskTable::EMPTY,
        reached_by_last_kick: ColumnMaskTable::EMPTY,
        pending: 0,
    };
    for &rotation in rotations {
        for y in rows.clone() {
            *flood_fill.fit_masks.mask_mut(rotation, y) =
                compute_fit_mask(board, start.kind, rotation, y);
        }
    }
    flood_fill.mark_reached(
        start.rotation,
        start.y,
        ColumnMask::from_column(start.x + MAX_OVERHANG),
    );
    while let Some((rotation, y)) = flood_fill.pop_highest_pending() {
        flood_fill.propagate_mask(rotation, y);
    }

    let mut visited = ColumnMaskTable::EMPTY;
    for &rotation in rotations {
        for y in rows.clone() {
            let lockable_columns = *flood_fill.reached.mask_mut(rotation, y)
                - *flood_fill.fit_masks.mask_mut(rotation, y - 1);
            for column in lockable_columns.iter() {
                let piece = Piece { kind: start.kind, rotation, x: column - MAX_OVERHANG, y };
                let placement = piece.to_canonical();
                let visited_columns = visited.mask_mut(placement.rotation, placement.y);
                if !visited_columns.contains(placement.x + MAX_OVERHANG) {
                    *visited_columns |= ColumnMask::from_column(placement.x + MAX_OVERHANG);
                    visit(placement, flood_fill.detect_spin(board, piece));
                }
            }
        }
    }
}

impl FloodFill {
    #[inline(always)]
    fn mark_reached(&mut self, rotation: Rotation, y: i8, columns: ColumnMask) {
        let reached = self.reached.mask_mut(rotation, y);
        if !(columns - *reached).is_empty() {
            *reached |= columns;
            self.pending |= 1 << ((y - MIN_ROW) as usize * Rotation::ALL.len() + rotation as usize);
        }
    }

    /// Pops the highest pending rotation and row. In top-down order, most masks are complete before
    /// they are propagated.
    #[inline(always)]
    fn pop_highest_pending(&mut self) -> Option<(Rotation, i8)> {
        let bit_index = self.pending.highest_one()? as usize;
        self.pending ^= 1 << bit_index;
        let rotation_count = Rotation::ALL.len();
        Some((
            Rotation::ALL[bit_index % rotation_count],
            (bit_index / rotation_count) as i8 + MIN_ROW,
        ))
    }

    #[inline(always)]
    fn propagate_mask(&mut self, rotation: Rotation, y: i8) {
        let fit_mask = *self.fit_masks.mask_mut(rotation, y);
        let reached = self.reached.mask_mut(rotation, y);
        loop {
            let adjacent_columns = (reached.adjacent_columns() & fit_mask) - *reached;
            if adjacent_columns.is_empty() {
                break;
            }
            *reached |= adjacent_columns;
        }
        let columns = *reached;
        let dropped_columns = columns & *self.fit_masks.mask_mut(rotation, y - 1);
        self.mark_reached(rotation, y - 1, dropped_columns);
        if self.kind != Kind::O {
            self.propagate_rotation(rotation, rotation.clockwise(), y, columns);
            self.propagate_rotation(rotation, rotation.counter_clockwise(), y, columns);
        }
    }

    /// Rotates the piece in each of `columns` of row `y` from state `from` to state `to`, using the
    /// first collision-free kick for each column.
    #[inline(always)]
    fn propagate_rotation(&mut self, from: Rotation, to: Rotation, y: i8, mut columns: ColumnMask) {
        for (kick_index, (dx, dy)) in (0..).zip(kicks::iter_offsets(self.kind, from, to)) {
            let kicked_columns = columns.shift_by(dx) & *self.fit_masks.mask_mut(to, y + dy);
            self.mark_reached(to, y + dy, kicked_columns);
            *self.reached_by_rotation.mask_mut(to, y + dy) |= kicked_columns;
            if kick_index == kicks::LAST_KICK_INDEX {
                *self.reached_by_last_kick.mask_mut(to, y + dy) |= kicked_columns;
            }
            columns = columns - kicked_columns.shift_by(-dx);
            if columns.is_empty() {
                break;
            }
        }
    }

    #[inline(always)]
    fn detect_spin(&mut self, board: &Board, piece: Piece) -> Option<Spin> {
        let column = piece.x + MAX_OVERHANG;
        if self.kind != Kind::T
            || !self.reached_by_rotation.mask_mut(piece.rotation, piece.y).contains(column)
        {
            return None;
        }
        let used_last_kick =
            self.reached_by_last_kick.mask_mut(piece.rotation, piece.y).contains(column);
        Spin::detect(board, piece, if used_last_kick { kicks::LAST_KICK_INDEX } else { 0 })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;
    use crate::game::{Action, Position, Rules, Setup};
    use crate::rng::GameRng;

    /// Returns each placement reachable from `start` with its best spin, by applying every move in
    /// every reachable position.
    fn find_placements_exhaustively(start: &Position) -> HashMap<Piece, Option<Spin>> {
        use Action::{Clockwise, CounterClockwise, Left, Right, SoftDrop};
        let mut placements = HashMap::new();
        let mut visited = HashSet::new();
        let mut pending = vec![start.clone()];
        while let Some(position) = pending.pop() {
            let lock = position.clone().apply(Action::HardDrop).unwrap().unwrap();
            let best_spin = placements.entry(lock.piece).or_insert(None);
            *best_spin = lock.spin.max(*best_spin);
            if visited.insert(position.piece()) {
                for action in [Left, Right, Clockwise, CounterClockwise, SoftDrop] {
                    let mut next = position.clone();
                    pending.extend(next.apply(action).is_ok().then_some(next));
                }
            }
        }
        placements
    }

    /// Returns the text of a random board with holes and overhangs, from 0 to 20 rows high.
    fn generate_board_text(rng: &mut GameRng) -> String {
        let density = rng.sample_range(3..7);
        let mut board_text = String::new();
        for _ in 0..rng.sample_below(21) {
            let gap_column = rng.sample_below(10);
            board_text.extend((0..10).map(|x| {
                if x != gap_column && rng.sample_below(10) < density { '#' } else { '.' }
            }));
            board_text.push('\n');
        }
        board_text
    }

    #[test]
    fn flood_fill_and_pathfinder_match_exhaustive_search() {
        let mut rng = GameRng::new(1);
        let mut spins = HashSet::new();
        for letter in "TTTTIJLOSZ".chars().cycle().take(1500) {
            let setup = Setup::new(Rules::Modern, 1).board(&generate_board_text(&mut rng)).unwrap();
            let game = setup.pieces(&letter.to_string()).unwrap().start();
            let position = game.position();
            let Some(piece) = position.active_piece() else { continue };
            let expected = find_placements_exhaustively(position);

            let mut actual = HashMap::new();
            for_each_placement(position.board(), piece, |placement, spin| {
                assert!(actual.insert(placement, spin).is_none())
            });
            assert_eq!(actual, expected, "{position}");
            let locks = position.spots().into_iter().map(|spot| position.simulate_lock(&spot));
            assert_eq!(
                locks.map(|lock| (lock.piece, lock.spin)).collect::<HashMap<_, _>>(),
                expected,
                "{position}"
            );
            spins.extend(expected.into_values());
        }
        assert_eq!(spins.len(), 3);
    }
}
