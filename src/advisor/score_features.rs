//! The network's input features under the modern rules, in addition to the board features.

use super::features::{self, ColumnHeights, FeatureTable};
use crate::board::{Board, ColumnMask};
use crate::piece::{Kind, Piece};
use crate::search::SearchState;

const KIND_COUNT: usize = Kind::ALL.len();
/// The number of values of a queue length or queue index: `0..=5`, where index 5 means absent.
const QUEUE_DIMENSION_SIZE: usize = 6;

/// One feature per row, indexed by the row's cell mask.
const ROW_PATTERN: FeatureTable<1> =
    FeatureTable { start_index: features::FEATURE_COUNT, sizes: [1 << 10] };
/// Per well (a column lower than both its neighbours) that may allow a T-spin: the three cells of
/// each neighbour above the well's lowest empty row, and the number of empty cells outside the slot
/// in that row and in the row above.
const T_SLOT: FeatureTable<4> =
    FeatureTable { start_index: ROW_PATTERN.end_index(), sizes: [8, 8, 4, 5] };
/// Per well: its column index, and the number of rows that an I piece would clear there.
const WELL: FeatureTable<2> = FeatureTable { start_index: T_SLOT.end_index(), sizes: [10, 5] };
/// Indexed by the reserve piece, whether back-to-back is active, and the combo count.
const RESERVE: FeatureTable<3> =
    FeatureTable { start_index: WELL.end_index(), sizes: [KIND_COUNT, 2, 4] };
/// Indexed by the next piece (`KIND_COUNT` if unknown) and the reserve piece.
const NEXT_PIECE: FeatureTable<2> =
    FeatureTable { start_index: RESERVE.end_index(), sizes: [KIND_COUNT + 1, KIND_COUNT] };
/// Once for T and once for I: whether that kind is the reserve piece, the queue length, and the
/// kind's first index in the queue.
const QUEUE_INDEX: FeatureTable<4> = FeatureTable {
    start_index: NEXT_PIECE.end_index(),
    sizes: [2, 2, QUEUE_DIMENSION_SIZE, QUEUE_DIMENSION_SIZE],
};

/// The total number of features under the modern rules, including the board features.
pub const FEATURE_COUNT: usize = QUEUE_INDEX.end_index();

/// Overwrites `features` with the feature indices of `state` and `queue`, one per occurrence.
#[inline(always)]
pub fn collect_features(state: &SearchState, queue: &[Piece], features: &mut Vec<u16>) {
    let board = &state.board;
    let heights = features::collect_features(board, features);
    features.extend(board.rows().iter().map(|row| ROW_PATTERN.compute_index([row.0 as usize])));
    collect_well_features(board, &heights, features);

    let reserve = state.reserve.map_or(Kind::O, |reserve| reserve.kind());
    let is_back_to_back = usize::from(state.tally.is_back_to_back_active());
    features.push(RESERVE.compute_index([
        reserve as usize,
        is_back_to_back,
        state.tally.combo() as usize,
    ]));
    features.push(NEXT_PIECE.compute_index([
        queue.first().map_or(KIND_COUNT, |next| next.kind as usize),
        reserve as usize,
    ]));
    for (kind_index, kind) in [Kind::T, Kind::I].into_iter().enumerate() {
        let queue_index =
            queue.iter().position(|piece| piece.kind == kind).unwrap_or(QUEUE_DIMENSION_SIZE);
        features.push(QUEUE_INDEX.compute_index([
            kind_index,
            usize::from(reserve == kind),
            queue.len(),
            queue_index,
        ]));
    }
}

/// Appends to `features` the features of each column that is lower than both its neighbours.
#[inline(always)]
fn collect_well_features(board: &Board, heights: &ColumnHeights, features: &mut Vec<u16>) {
    for x in 0..board.width() {
        let y = heights.column_height(x);
        if heights.column_height(x - 1) <= y || heights.column_height(x + 1) <= y {
            continue;
        }
        let count_gaps = |y, ignored: ColumnMask| {
            (board.full_row_mask() - board.row(y) - ignored).len() as usize
        };
        let well_column = ColumnMask::from_column(x);
        let clearable_row_count = (y..y + 4).filter(|&y| count_gaps(y, well_column) == 0).count();
        features.push(WELL.compute_index([x as usize, clearable_row_count]));
        if board.is_filled(x - 1, y) && board.is_filled(x + 1, y) {
            let encode_side = |x| {
                (1..=3).fold(0, |cells, offset| {
                    2 * cells + usize::from(board.is_filled(x, y + offset))
                })
            };
            features.push(T_SLOT.compute_index([
                encode_side(x - 1),
                encode_side(x + 1),
                count_gaps(y, well_column),
                count_gaps(y + 1, well_column | well_column.adjacent_columns()),
            ]));
        }
    }
}
