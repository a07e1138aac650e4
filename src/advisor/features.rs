//! Board feature extraction. Each feature is one entry of a `FeatureTable`.
//!
//! A piece that rotates as it falls cannot reach every gap. The tables encode each gap's
//! neighbourhood, so that training determines which gaps are reachable from the spawn columns.

use crate::board::{Board, ColumnMask, MAX_WIDTH, RowMask};

/// An `N`-dimensional table of features. Each coordinate is clamped to its dimension's last index.
#[derive(Debug, Clone, Copy)]
pub struct FeatureTable<const N: usize> {
    /// The index of the table's first feature.
    pub start_index: usize,
    pub sizes: [usize; N],
}

impl<const N: usize> FeatureTable<N> {
    pub const fn end_index(self) -> usize {
        let mut entry_count = 1;
        let mut i = 0;
        while i < N {
            entry_count *= self.sizes[i];
            i += 1;
        }
        self.start_index + entry_count
    }

    #[inline(always)]
    pub fn compute_index(self, values: [usize; N]) -> u16 {
        let mut index = 0;
        for (value, size) in values.into_iter().zip(self.sizes) {
            index = index * size + value.min(size - 1);
        }
        (self.start_index + index) as u16
    }
}

/// A step, the height difference between adjacent columns, is clamped to this magnitude.
const MAX_STEP: i8 = 4;
const STEP_VALUE_COUNT: usize = 2 * MAX_STEP as usize + 1;
/// The size of a dimension indexed by a row count or a column count, both in `0..=20`.
const COUNT_DIMENSION_SIZE: usize = 21;

/// One feature per stack height.
const HEIGHT: FeatureTable<1> = FeatureTable { start_index: 0, sizes: [COUNT_DIMENSION_SIZE] };
/// Per column: the distance from the nearer wall, divided by 3 and rounded up, and the height.
const COLUMN: FeatureTable<2> =
    FeatureTable { start_index: HEIGHT.end_index(), sizes: [4, COUNT_DIMENSION_SIZE] };
/// Per column: three consecutive steps.
const SURFACE: FeatureTable<3> =
    FeatureTable { start_index: COLUMN.end_index(), sizes: [STEP_VALUE_COUNT; 3] };
/// Per run of equal-height columns: its width, whether it is below, at or above the highest hole,
/// and the steps at its left and right ends.
const PLATEAU: FeatureTable<4> = FeatureTable {
    start_index: SURFACE.end_index(),
    sizes: [8, 3, STEP_VALUE_COUNT, STEP_VALUE_COUNT],
};
/// Per row: the number of rows with holes above it, its hole count, and its uncovered cell count.
const ROW: FeatureTable<3> =
    FeatureTable { start_index: PLATEAU.end_index(), sizes: [3, 4, COUNT_DIMENSION_SIZE] };
/// Per row: the number of rows with holes at or above it, its number of runs of empty cells, and
/// its empty cell count.
const GAPS: FeatureTable<3> =
    FeatureTable { start_index: ROW.end_index(), sizes: [3, 8, COUNT_DIMENSION_SIZE] };
/// Per hole: its depth, and the occupancy of the three cells above, two beside and three below.
const HOLE: FeatureTable<4> = FeatureTable { start_index: GAPS.end_index(), sizes: [3, 8, 4, 8] };
/// Per hole: its depth, the number of rows with holes between it and the top of its column, and the
/// stack height minus that column's height.
const HOLE_COVER: FeatureTable<3> =
    FeatureTable { start_index: HOLE.end_index(), sizes: [5, 4, 4] };
/// Per hole: its depth, and the relative heights of the two columns on each side, from which a
/// piece could move into the hole.
const HOLE_NEIGHBOUR_HEIGHTS: FeatureTable<5> =
    FeatureTable { start_index: HOLE_COVER.end_index(), sizes: [3, 5, 5, 5, 5] };

/// The total number of board features.
pub const FEATURE_COUNT: usize = HOLE_NEIGHBOUR_HEIGHTS.end_index();

/// Overwrites `features` with the feature indices of `board`, one per occurrence. Returns the
/// column heights so that the caller need not recompute them.
#[inline(always)]
pub fn collect_features(board: &Board, features: &mut Vec<u16>) -> ColumnHeights {
    features.clear();
    let heights = ColumnHeights::from_board(board);
    features.push(HEIGHT.compute_index([board.rows().len()]));
    let rows_with_holes = collect_interior_features(board, &heights, features);
    collect_surface_features(board.width(), &heights, rows_with_holes.end_index(), features);
    heights
}

/// Appends the row and hole features to `features`, top row first. Returns the rows with holes.
#[inline(always)]
fn collect_interior_features(
    board: &Board,
    heights: &ColumnHeights,
    features: &mut Vec<u16>,
) -> RowMask {
    let mut covered = ColumnMask::EMPTY;
    let mut rows_with_holes = RowMask::default();
    for (y, &row) in board.rows().iter().enumerate().rev() {
        let holes = covered - row;
        covered |= row;
        let neighbours = NeighbourRows::from_row(board, y as i8);
        for x in holes.iter() {
            let top = heights.column_height(x);
            // The number of cells between the hole and the top cell of its column.
            let depth = top as usize - y - 2;
            features.push(HOLE.compute_index([
                depth,
                neighbours.encode_above(x),
                neighbours.encode_sides(x),
                neighbours.encode_below(x),
            ]));
            let covering_row_count = rows_with_holes.filter_below(top as usize).len() as usize;
            features.push(HOLE_COVER.compute_index([
                depth,
                covering_row_count,
                (board.height() - top) as usize,
            ]));
            // 0 means that the column's top cell is at least two rows below the hole.
            let relative_height =
                |offset: i8| (heights.column_height(x + offset) as usize + 1).saturating_sub(y);
            features.push(HOLE_NEIGHBOUR_HEIGHTS.compute_index([
                depth,
                relative_height(-2),
                relative_height(-1),
                relative_height(1),
                relative_height(2),
            ]));
        }

        let open_cells = board.full_row_mask() - covered;
        features.push(ROW.compute_index([
            rows_with_holes.len() as usize,
            holes.len() as usize,
            open_cells.len() as usize,
        ]));
        if !holes.is_empty() {
            rows_with_holes.insert(y);
        }
        let empty = board.full_row_mask() - row;
        let run_starts = empty - empty.shift_right(1);
        features.push(GAPS.compute_index([
            rows_with_holes.len() as usize,
            run_starts.len() as usize,
            empty.len() as usize,
        ]));
    }
    rows_with_holes
}

/// Appends the surface features to `features`, from left to right. `holes_end` is the index of the
/// row above the highest hole.
#[inline(always)]
fn collect_surface_features(
    width: i8,
    heights: &ColumnHeights,
    holes_end: usize,
    features: &mut Vec<u16>,
) {
    // Steps are offset by `MAX_STEP`, so 0 is the largest descent, as from the left wall.
    const LEFT_WALL_STEP: usize = 0;
    const FLAT_STEP: usize = MAX_STEP as usize;

    let mut previous_steps = [FLAT_STEP, LEFT_WALL_STEP];
    let mut plateau_entry_step = LEFT_WALL_STEP;
    let mut flat_step_count = 0;
    for x in 0..width {
        let height = heights.column_height(x);
        let height_delta = (heights.column_height(x + 1) - height).clamp(-MAX_STEP, MAX_STEP);
        let step = (height_delta + MAX_STEP) as usize;
        let wall_distance = x.min(width - 1 - x) as usize;
        features.push(COLUMN.compute_index([wall_distance.div_ceil(3), height as usize]));
        features.push(SURFACE.compute_index([previous_steps[0], previous_steps[1], step]));
        previous_steps = [previous_steps[1], step];
        if step == FLAT_STEP {
            flat_step_count += 1;
        } else {
            let height_above_holes = (height as usize + 1).saturating_sub(holes_end);
            features.push(PLATEAU.compute_index([
                flat_step_count,
                height_above_holes,
                plateau_entry_step,
                step,
            ]));
            plateau_entry_step = step;
            flat_step_count = 0;
        }
    }
}

/// The height of each column, padded on both sides with walls that are taller than any column.
pub struct ColumnHeights([i8; MAX_WIDTH + 2 * Self::WALL_WIDTH]);

impl ColumnHeights {
    const WALL_WIDTH: usize = 2;
    const WALL_HEIGHT: i8 = 64;

    #[inline(always)]
    fn from_board(board: &Board) -> Self {
        let mut heights = [0; _];
        let mut covered = ColumnMask::EMPTY;
        for (y, &row) in board.rows().iter().enumerate().rev() {
            for x in (row - covered).iter() {
                heights[Self::WALL_WIDTH + x as usize] = y as i8 + 1;
            }
            covered |= row;
        }
        let right_wall = Self::WALL_WIDTH + board.width() as usize;
        heights[..Self::WALL_WIDTH].fill(Self::WALL_HEIGHT);
        heights[right_wall..right_wall + Self::WALL_WIDTH].fill(Self::WALL_HEIGHT);
        Self(heights)
    }

    #[inline(always)]
    pub fn column_height(&self, x: i8) -> i8 {
        self.0[(x + Self::WALL_WIDTH as i8) as usize]
    }
}

/// A row and its two adjacent rows, for encoding a cell's neighbours as bit patterns with the
/// leftmost cell in the lowest bit. Walls count as filled. Each row is shifted right by one column
/// so that it includes the left wall.
struct NeighbourRows {
    above: ColumnMask,
    current: ColumnMask,
    below: ColumnMask,
}

impl NeighbourRows {
    #[inline(always)]
    fn from_row(board: &Board, y: i8) -> Self {
        let walls = ColumnMask::ALL - board.full_row_mask().shift_right(1);
        let row_with_walls = |y| board.row(y).shift_right(1) | walls;
        Self {
            above: row_with_walls(y + 1),
            current: row_with_walls(y),
            below: row_with_walls(y - 1),
        }
    }

    #[inline(always)]
    fn encode_above(&self, x: i8) -> usize {
        extract_three_cells(self.above, x)
    }

    #[inline(always)]
    fn encode_sides(&self, x: i8) -> usize {
        usize::from(self.current.contains(x)) + 2 * usize::from(self.current.contains(x + 2))
    }

    #[inline(always)]
    fn encode_below(&self, x: i8) -> usize {
        extract_three_cells(self.below, x)
    }
}

#[inline(always)]
fn extract_three_cells(row: ColumnMask, x: i8) -> usize {
    (row.shift_left(x) & ColumnMask::from_width(3)).0 as usize
}
