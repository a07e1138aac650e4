//! Placement generation under the BaseCase and relaxed rules.
//!
//! A *start* is an initial position of the piece. The advisor evaluates every spawn column of the
//! next piece, so this module processes many starts at once.
//!
//! Every move under these rules lowers the piece by one row, so one top-down pass over the board
//! covers all routes. For each start and rotation, the pass stores a mask of the reachable columns
//! (`x`) and computes the mask of the next row from it:
//!
//! ```text
//! column                  0 1 2 3 4 5 6 7
//! in this row, upright    . . . . x . . .
//! in this row, flat       . . . . . . . x
//!                               /   \   |     `a` and `d` shift from 4; `w` and `s` rotate at 7
//! one row down, upright   . . . x . x . x     except columns where the piece collides
//! ```
//!
//! A piece with no legal move into the row below locks at its current position.

use crate::board::{Board, ColumnMask, MAX_WIDTH, iter_set_bits};
use crate::game::Rules;
use crate::piece::{Kind, MAX_OVERHANG, Piece, Rotation};

/// The maximum number of starts in one pass: one per column.
pub const MAX_STARTS: usize = MAX_WIDTH;

/// A bit set of indexes into the `starts` argument of [`find_placements`].
#[derive(Debug, Clone, Copy, Default)]
pub struct StartMask(u32);

impl StartMask {
    pub fn contains(self, start_index: usize) -> bool {
        self.0 & (1 << start_index) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        iter_set_bits(self.0.into())
    }
}

/// A placement and the starts from which it is reachable.
#[derive(Debug, Clone, Copy)]
pub struct ReachablePlacement {
    /// The placement in canonical form, so that rotations with the same cells are deduplicated.
    pub piece: Piece,
    pub starts: StartMask,
}

/// A mask of columns for the left edge of the piece's bounding box. The box may extend past the
/// left wall, so the mask is offset: a box at `x` is column `x + MAX_OVERHANG`.
type BoxColumns = ColumnMask;

/// The reachable columns in one row, indexed by rotation and then by start.
type Frontier = [[BoxColumns; MAX_STARTS]; Rotation::ALL.len()];

/// The collision-free columns in one row, indexed by rotation.
type FitMasks = [BoxColumns; Rotation::ALL.len()];

/// Returns the placements on `board` that are reachable from `starts` under `rules`. All starts
/// must have the same kind and row.
#[inline(always)]
pub fn find_placements(
    rules: Rules,
    board: &Board,
    starts: impl IntoIterator<Item = Piece>,
) -> Vec<ReachablePlacement> {
    debug_assert!(rules.lowers_on_every_move(), "`rules` must lower the piece on every move");
    let mut starts = starts.into_iter().peekable();
    let Some(&Piece { kind, y: start_row, .. }) = starts.peek() else { return Vec::new() };
    let mut frontier = Frontier::default();
    for (index, start) in starts.enumerate() {
        debug_assert!(start.kind == kind && start.y == start_row);
        frontier[start.rotation as usize][index] = ColumnMask::from_column(start.x + MAX_OVERHANG);
    }

    let mut placements = Vec::with_capacity(64);
    for y in (-MAX_OVERHANG..=start_row).rev() {
        // An explicit loop, because the compiler does not inline `map` here.
        let mut fit_masks_below = FitMasks::default();
        for rotation in Rotation::ALL {
            fit_masks_below[rotation as usize] = compute_fit_mask(board, kind, rotation, y - 1);
        }
        let mut active_columns = ColumnMask::EMPTY;
        for rotation in Rotation::ALL {
            let masks_by_start = &mut frontier[rotation as usize];
            let reached =
                masks_by_start.iter().fold(ColumnMask::EMPTY, |merged, &columns| merged | columns);
            let movable_columns = compute_movable_mask(rules, &fit_masks_below, rotation);
            // A piece with no legal move at spawn ends the game instead of locking.
            let locking_columns =
                if y == start_row { ColumnMask::EMPTY } else { reached - movable_columns };
            for column in locking_columns.iter() {
                let piece = Piece { kind, rotation, x: column - MAX_OVERHANG, y };
                add_placement(
                    &mut placements,
                    piece.to_canonical(),
                    find_starts_at_column(masks_by_start, column),
                );
            }
            for columns in masks_by_start {
                *columns &= movable_columns;
            }
            active_columns |= reached & movable_columns;
        }
        if active_columns.is_empty() {
            break;
        }
        frontier = advance_frontier(rules, &frontier, &fit_masks_below);
    }
    placements
}

/// Returns the columns where `kind` in `rotation` fits on `board`, with the bottom of its bounding
/// box in row `y`.
#[inline(always)]
pub(super) fn compute_fit_mask(board: &Board, kind: Kind, rotation: Rotation, y: i8) -> BoxColumns {
    let shape = kind.shape(rotation);
    let mut fit_mask = ColumnMask::ALL;
    for (dx, dy) in shape.cells {
        let empty_columns = board.full_row_mask() - board.row(y + shape.bottom + dy);
        // The distance from the left edge of the bounding box to the cell.
        let offset = shape.left + dx;
        fit_mask &= empty_columns.shift_right(MAX_OVERHANG).shift_left(offset);
    }
    fit_mask
}

/// Returns the columns where a piece in `rotation` does not lock, given `fit_masks_below`, the
/// collision-free columns of the next row.
#[inline(always)]
fn compute_movable_mask(
    rules: Rules,
    fit_masks_below: &FitMasks,
    rotation: Rotation,
) -> BoxColumns {
    let drop_mask = fit_masks_below[rotation as usize];
    if !rules.locks_only_when_stuck() {
        return drop_mask;
    }
    let shift_mask = drop_mask.adjacent_columns();
    let rotation_mask = fit_masks_below[rotation.clockwise() as usize]
        | fit_masks_below[rotation.counter_clockwise() as usize];
    shift_mask | rotation_mask
}

/// Returns the frontier of the next row: the positions reachable from `frontier` in one move.
#[inline(always)]
fn advance_frontier(rules: Rules, frontier: &Frontier, fit_masks_below: &FitMasks) -> Frontier {
    // Only the relaxed rules have a soft drop. A mask avoids a branch inside the loop.
    let soft_drop_mask = if rules.has_drop_moves() { ColumnMask::ALL } else { ColumnMask::EMPTY };
    let mut next = Frontier::default();
    for rotation in Rotation::ALL {
        let same_rotation = &frontier[rotation as usize];
        let clockwise = &frontier[rotation.clockwise() as usize];
        let counter_clockwise = &frontier[rotation.counter_clockwise() as usize];
        for (start_index, columns) in next[rotation as usize].iter_mut().enumerate() {
            let shifted = same_rotation[start_index].adjacent_columns();
            let rotated = clockwise[start_index] | counter_clockwise[start_index];
            let dropped = same_rotation[start_index] & soft_drop_mask;
            *columns = (shifted | rotated | dropped) & fit_masks_below[rotation as usize];
        }
    }
    next
}

/// Returns the starts whose mask in `masks_by_start` contains `column`.
#[inline(always)]
fn find_starts_at_column(masks_by_start: &[BoxColumns; MAX_STARTS], column: i8) -> StartMask {
    let mut starts = StartMask::default();
    for (start_index, columns) in masks_by_start.iter().enumerate() {
        starts.0 |= u32::from(columns.contains(column)) << start_index;
    }
    starts
}

/// Appends `piece` to `placements`, or merges `starts` into the existing entry if the same
/// placement was reached in another rotation.
fn add_placement(placements: &mut Vec<ReachablePlacement>, piece: Piece, starts: StartMask) {
    match placements.iter_mut().rfind(|placement| placement.piece == piece) {
        Some(placement) => placement.starts.0 |= starts.0,
        None => placements.push(ReachablePlacement { piece, starts }),
    }
}
