//! Selects a placement with the arrow keys and Tab. It does not rank the placements.

use std::iter;

use tetris::frontend::CellStyle;
use tetris::view::TextBuffer;
use tetris::{Action, Piece, Position, Rotation, Spot};

use super::unreachable_note::explain_skipped_placement;
use crate::repl::editor_context::BoardContext;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HorizontalDirection {
    Left,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SelectionInput {
    Shift(HorizontalDirection),
    RotateClockwise,
    RotateCounterClockwise,
    /// Cycles through the clean fits, or through all placements if there is no clean fit.
    Cycle(HorizontalDirection),
}

#[derive(Debug)]
pub struct PlacementSelector {
    board: BoardContext,
    /// The reachable placements from left to right. Never empty.
    spots: Vec<Spot>,
    selected_index: usize,
    /// The reference placement for `rotate_selection`. A rotation does not modify it, so a full
    /// cycle of rotations returns to the initial placement.
    anchor: Piece,
    /// The reason that the last input skipped a clean fit, if any.
    pub note: Option<String>,
}

impl PlacementSelector {
    /// Applies `input` relative to the active piece. Returns `None` if the game is over.
    pub fn from_first_input(board: &BoardContext, input: SelectionInput) -> Option<Self> {
        let mut selector = Self::new(board.clone(), board.position.spots())?;
        let active_piece = selector.anchor;
        match input {
            SelectionInput::Shift(side) => selector.select_nearest_on_side(active_piece, side),
            SelectionInput::RotateClockwise => {
                selector.rotate_selection(active_piece, Rotation::clockwise)
            }
            SelectionInput::RotateCounterClockwise => {
                selector.rotate_selection(active_piece, Rotation::counter_clockwise)
            }
            SelectionInput::Cycle(side) => selector.cycle_selection(None, side),
        }
        Some(selector)
    }

    /// Selects the placement that `route` reaches. If `route` starts with a hold, the placements
    /// are those of the incoming piece.
    pub fn from_route(board: &BoardContext, route: &str) -> Option<Self> {
        let mut board = board.clone();
        let uses_hold =
            route.starts_with(Action::Hold.letter()) && board.position.apply(Action::Hold).is_ok();
        let mut spots = board.position.spots();
        if uses_hold {
            for spot in &mut spots {
                spot.route = iter::once(Action::Hold).chain(&spot.route).collect();
            }
        }
        let index = spots.iter().position(|spot| spot.route.to_string() == route)?;
        let mut selector = Self::new(board, spots)?;
        selector.select_index(index);
        Some(selector)
    }

    fn new(board: BoardContext, spots: Vec<Spot>) -> Option<Self> {
        let anchor = board.position.active_piece()?.to_canonical();
        Some(Self { board, spots, selected_index: 0, anchor, note: None })
    }

    pub fn route(&self) -> String {
        self.spots[self.selected_index].route.to_string()
    }

    fn selected_placement(&self) -> Piece {
        self.spots[self.selected_index].piece
    }

    pub fn apply_input(&mut self, input: SelectionInput) {
        let selected = self.selected_placement();
        match input {
            SelectionInput::Shift(side) => self.shift_selection(side),
            SelectionInput::RotateClockwise => self.rotate_selection(selected, Rotation::clockwise),
            SelectionInput::RotateCounterClockwise => {
                self.rotate_selection(selected, Rotation::counter_clockwise)
            }
            SelectionInput::Cycle(side) => self.cycle_selection(Some(self.selected_index), side),
        }
    }

    fn select_index(&mut self, index: usize) {
        self.selected_index = index;
        self.anchor = self.selected_placement();
    }

    fn iter_indexes_with_rotation(&self, rotation: Rotation) -> impl Iterator<Item = usize> {
        (0..self.spots.len()).filter(move |&index| self.spots[index].piece.rotation() == rotation)
    }

    /// Selects the next clean fit after `start_index` towards `side`, wrapping around.
    fn cycle_selection(&mut self, start_index: Option<usize>, side: HorizontalDirection) {
        let mut indexes: Vec<_> = (0..self.spots.len()).collect();
        if side == HorizontalDirection::Left {
            indexes.reverse();
        }
        let start = indexes.iter().position(|&index| Some(index) == start_index);
        indexes.rotate_left(start.map_or(0, |start| start + 1));
        let is_clean = |&&index: &&usize| {
            self.board.position.board().is_fully_supported(self.spots[index].piece)
        };
        self.select_index(*indexes.iter().find(is_clean).unwrap_or(&indexes[0]));
        self.note = None;
    }

    /// Selects the nearest placement under `active_piece` or towards `side`. Keeps its rotation if
    /// any placement has it.
    fn select_nearest_on_side(&mut self, active_piece: Piece, side: HorizontalDirection) {
        let sort_key = |&index: &usize| {
            let placement = self.spots[index].piece;
            let is_on_wrong_side = is_beyond(active_piece, placement, side);
            (
                placement.rotation() != active_piece.rotation(),
                is_on_wrong_side,
                compute_center_distance(placement, active_piece),
            )
        };
        self.select_index((0..self.spots.len()).min_by_key(sort_key).unwrap_or(0));
        let placement = self.selected_placement();
        let is_skipped = |candidate: Piece| {
            let is_before_selection =
                !is_beyond(candidate, placement, side) || is_beyond(active_piece, placement, side);
            candidate.rotation() == active_piece.rotation()
                && !is_beyond(active_piece, candidate, side)
                && is_before_selection
        };
        self.note = explain_skipped_placement(&self.board, placement, is_skipped);
    }

    /// Selects the next placement towards `side` with the same rotation. Within a column, the order
    /// is from the lowest up in both directions.
    fn shift_selection(&mut self, side: HorizontalDirection) {
        let previous = self.selected_placement();
        let compute_order = |placement: Piece| match side {
            HorizontalDirection::Left => (-placement.left(), placement.bottom()),
            HorizontalDirection::Right => (placement.left(), placement.bottom()),
        };
        let mut indexes: Vec<_> = self.iter_indexes_with_rotation(previous.rotation()).collect();
        indexes.sort_by_key(|&index| compute_order(self.spots[index].piece));
        let find_index = |predicate: &dyn Fn(Piece) -> bool| {
            indexes.iter().copied().find(|&index| predicate(self.spots[index].piece))
        };
        let next_index =
            find_index(&|placement| compute_order(placement) > compute_order(previous));
        // In the last column, wrap around to `lowest_index`, so that the lower placements remain
        // selectable.
        let lowest_index = find_index(&|placement| placement.left() == previous.left());
        self.select_index(next_index.or(lowest_index).unwrap_or(self.selected_index));

        let placement = self.selected_placement();
        let is_skipped = |candidate: Piece| {
            let is_before_selection =
                next_index.is_none() || !is_beyond(candidate, placement, side);
            candidate.rotation() == previous.rotation()
                && is_beyond(candidate, previous, side)
                && is_before_selection
        };
        self.note = explain_skipped_placement(&self.board, placement, is_skipped);
    }

    /// Selects the placement nearest to `self.anchor` in the next rotation that has a placement.
    /// Within a column, prefers the lower placement, because the upper one is usually a mid-air
    /// lock.
    fn rotate_selection(&mut self, previous: Piece, rotate: fn(Rotation) -> Rotation) {
        let anchor = self.anchor;
        let mut skipped_rotations = Vec::new();
        let mut rotation = rotate(previous.rotation());
        self.selected_index = loop {
            let nearest_index = self.iter_indexes_with_rotation(rotation).min_by_key(|&index| {
                let placement = self.spots[index].piece;
                (
                    compute_center_distance(placement, anchor),
                    placement != anchor,
                    placement.bottom(),
                )
            });
            if let Some(index) = nearest_index {
                break index;
            }
            skipped_rotations.push(rotation);
            rotation = rotate(rotation);
        };
        let placement = self.selected_placement();
        let is_skipped = |candidate: Piece| {
            let is_nearer = compute_center_distance(candidate, anchor)
                < compute_center_distance(placement, anchor)
                || candidate.left() == placement.left();
            let is_at_anchor =
                compute_center_distance(candidate, anchor) <= anchor.columns().len() as u8;
            if candidate.rotation() == rotation {
                is_nearer
            } else {
                skipped_rotations.contains(&candidate.rotation()) && is_at_anchor
            }
        };
        self.note = explain_skipped_placement(&self.board, placement, is_skipped);
    }
}

/// Lists every placement and its route, from left to right.
pub fn render_placement_list(position: &Position) -> TextBuffer {
    let mut page = TextBuffer::default();
    for spot in position.spots() {
        page.push(&format!("`{}` {}.", spot.route, spot.piece.describe()), CellStyle::Plain);
    }
    page
}

/// Returns `true` if the left edge of `a` is further towards `side` than that of `b`.
fn is_beyond(a: Piece, b: Piece, side: HorizontalDirection) -> bool {
    match side {
        HorizontalDirection::Left => a.left() < b.left(),
        HorizontalDirection::Right => a.left() > b.left(),
    }
}

/// Returns the distance between the centres of `a` and `b`, in half columns.
fn compute_center_distance(a: Piece, b: Piece) -> u8 {
    let doubled_center = |piece: Piece| piece.columns().start() + piece.columns().end();
    doubled_center(a).abs_diff(doubled_center(b))
}
