//! Scoring, levels, T-spin detection and lock results.

use super::{Action, Rules, kicks};
use crate::board::{Board, RowMask};
use crate::piece::{Kind, Piece, Rotation};

const PIECE_POINTS: u32 = 10;
const ROW_POINTS: [u32; 5] = [0, 100, 300, 500, 800];
const SPIN_POINTS: [u32; 4] = [400, 800, 1200, 1600];
const MINI_SPIN_POINTS: [u32; 3] = [100, 200, 400];
const ALL_CLEAR_POINTS: [u32; 5] = [0, 800, 1200, 1800, 2000];
const BACK_TO_BACK_ALL_CLEAR_POINTS: u32 = 3200;
const COMBO_POINTS: u32 = 50;
const ROWS_PER_LEVEL: u32 = 10;

/// Whether the level increases as rows are cleared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LevelProgression {
    /// The level increases by one for every ten rows cleared.
    #[default]
    Rising,
    /// The level is constant, for practice.
    Fixed,
}

/// A T-spin: a T piece whose last movement was a rotation, with at least three corners of its
/// bounding box filled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spin {
    /// Only one of the two front corners, on the side that the T points to, is filled.
    Mini,
    /// Both front corners are filled, or the rotation used the last kick.
    Full,
}

impl Spin {
    /// Returns the T-spin, if any, of `piece` on `board`, given that its last movement was a
    /// rotation that used the kick at `kick_index`.
    pub(crate) fn detect(board: &Board, piece: Piece, kick_index: u8) -> Option<Self> {
        // The corners are in clockwise order, so the front corners of rotation `i` are at indices
        // `i` and `i + 1`.
        const CORNERS: [(i8, i8); 4] = [(0, 2), (2, 2), (2, 0), (0, 0)];
        let is_corner_filled = |corner: Rotation| {
            let (x, y) = CORNERS[corner as usize];
            board.is_filled(piece.x + x, piece.y + y)
        };
        let filled_corner_count =
            Rotation::ALL.into_iter().filter(|&corner| is_corner_filled(corner)).count();
        if piece.kind != Kind::T || filled_corner_count < 3 {
            return None;
        }
        let are_front_corners_filled =
            is_corner_filled(piece.rotation) && is_corner_filled(piece.rotation.clockwise());
        Some(if are_front_corners_filled || kick_index == kicks::LAST_KICK_INDEX {
            Self::Full
        } else {
            Self::Mini
        })
    }
}

/// The result of locking a piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LockResult {
    /// The placement, in canonical form: rotations that cover the same cells compare equal.
    pub piece: Piece,
    /// Whether the piece locked with no filled cell or floor directly below it.
    pub mid_air: bool,
    /// The points scored by the lock.
    pub points: u64,
    /// Modern rules: the T-spin performed, if any.
    pub spin: Option<Spin>,
    /// Modern rules: the number of consecutive line clears directly before this one, or 0 if the
    /// piece cleared no rows.
    pub combo: u32,
    /// Modern rules: whether this line clear and the previous one each cleared four rows or were a
    /// T-spin.
    pub back_to_back: bool,
    /// Whether the board is empty after the lock.
    pub all_clear: bool,
    pub(crate) cleared_rows: RowMask,
}

impl LockResult {
    /// Returns the number of rows cleared.
    pub fn cleared_row_count(&self) -> u32 {
        self.cleared_rows.len()
    }

    /// Returns `true` if the lock cleared four rows, or at least one row with a T-spin. Only such
    /// line clears continue a back-to-back streak.
    pub fn is_difficult(&self) -> bool {
        self.cleared_row_count() == 4 || self.cleared_row_count() > 0 && self.spin.is_some()
    }

    /// Returns the points for this lock under the modern rules at level 1.
    #[inline(always)]
    pub(crate) fn compute_modern_points(&self) -> u32 {
        let cleared_row_count = self.cleared_row_count() as usize;
        let mut points = match self.spin {
            None => ROW_POINTS[cleared_row_count],
            Some(Spin::Mini) if cleared_row_count < MINI_SPIN_POINTS.len() => {
                MINI_SPIN_POINTS[cleared_row_count]
            }
            Some(_) => SPIN_POINTS[cleared_row_count],
        };
        if self.back_to_back {
            points += points / 2;
        }
        if self.all_clear && self.back_to_back && cleared_row_count == 4 {
            points += BACK_TO_BACK_ALL_CLEAR_POINTS;
        } else if self.all_clear {
            points += ALL_CLEAR_POINTS[cleared_row_count];
        }
        points + COMBO_POINTS * self.combo
    }
}

/// The cumulative statistics of a game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[doc(alias = "Stats")]
pub struct Tally {
    /// The total number of points.
    pub score: u64,
    /// The number of rows cleared.
    pub rows: u32,
    /// The number of pieces locked.
    pub pieces: u32,
    start_level: u32,
    level_progression: LevelProgression,
    consecutive_clear_count: u32,
    last_clear_was_difficult: bool,
}

impl Tally {
    pub(super) fn new(start_level: u32, level_progression: LevelProgression) -> Self {
        Self { start_level, level_progression, ..Self::default() }
    }

    /// Returns the current level, which has an effect only under the modern rules.
    pub fn level(&self) -> u32 {
        match self.level_progression {
            LevelProgression::Rising => self.start_level + self.rows / ROWS_PER_LEVEL,
            LevelProgression::Fixed => self.start_level,
        }
    }

    /// Returns the number of consecutive locks, up to the latest, that each cleared a row.
    pub(crate) fn combo(&self) -> u32 {
        self.consecutive_clear_count
    }

    /// Returns `true` if the next difficult line clear would score the back-to-back bonus.
    pub(crate) fn is_back_to_back_active(&self) -> bool {
        self.last_clear_was_difficult
    }

    /// Modern rules: adds the points for `action` moving the piece down `row_count` rows.
    pub(super) fn add_drop_points(&mut self, action: Action, row_count: u8) {
        let points_per_row = match action {
            Action::SoftDrop => 1,
            Action::HardDrop => 2,
            _ => 0,
        };
        self.score += points_per_row * u64::from(row_count);
    }

    /// Locks `piece` on `board`, clears the full rows and updates the totals according to `rules`.
    #[inline(always)]
    pub(crate) fn lock_piece(
        &mut self,
        rules: Rules,
        board: &mut Board,
        piece: Piece,
        spin: Option<Spin>,
    ) -> LockResult {
        let mid_air = board.can_place(piece.shift_down());
        let cleared_rows = board.place_piece(piece);
        let all_clear = board.height() == 0;
        let mut lock = LockResult {
            piece,
            mid_air,
            points: 0,
            spin,
            combo: 0,
            back_to_back: false,
            all_clear,
            cleared_rows,
        };
        if rules.has_bonus_scoring() {
            self.update_streaks(&mut lock);
            lock.points = u64::from(lock.compute_modern_points()) * u64::from(self.level());
        } else {
            lock.points = (PIECE_POINTS + ROW_POINTS[lock.cleared_row_count() as usize]).into();
        }
        self.score += lock.points;
        self.rows += lock.cleared_row_count();
        self.pieces += 1;
        lock
    }

    /// Extends or resets the combo and the back-to-back streak, and records both in `lock`.
    #[inline(always)]
    fn update_streaks(&mut self, lock: &mut LockResult) {
        if lock.cleared_row_count() == 0 {
            self.consecutive_clear_count = 0;
            return;
        }
        lock.back_to_back = lock.is_difficult() && self.last_clear_was_difficult;
        lock.combo = self.consecutive_clear_count;
        self.last_clear_was_difficult = lock.is_difficult();
        self.consecutive_clear_count += 1;
    }
}
