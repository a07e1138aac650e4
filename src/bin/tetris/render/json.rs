//! The JSON objects of `--format json`.

use serde::Serialize;
use tetris::batch::{Stack, WIDTH};
use tetris::{Board, Ending, Piece, Position, Spot};

/// A `[column, row]` pair, from the bottom left.
type CellCoordinates = (i8, i8);

#[derive(Debug, Serialize)]
pub struct GameState {
    rules: String,
    /// Serialized as a string, because a seed can exceed JavaScript's `Number.MAX_SAFE_INTEGER`.
    seed: String,
    board: Vec<String>,
    piece: Option<ActivePiece>,
    queue: Vec<char>,
    hold: Option<char>,
    score: u64,
    rows: u32,
    pieces: u32,
    legal_moves: String,
    ending: Option<Ending>,
    pub error: Option<String>,
    placements: Vec<Placement>,
}

#[derive(Debug, Serialize)]
struct ActivePiece {
    kind: char,
    cells: [CellCoordinates; 4],
}

#[derive(Debug, Serialize)]
struct Placement {
    cells: [CellCoordinates; 4],
    route: String,
    rows: u32,
    holes: i32,
}

impl GameState {
    pub fn from_position(position: &Position) -> Self {
        let board = position.board();
        let row_count = board.height().max(Board::VISIBLE_ROWS);
        let format_board_row = |y| format_row((0..board.width()).map(|x| board.is_filled(x, y)));
        let queue = position.previews().chain(position.queued_pieces().map(Piece::kind));
        let to_active_piece =
            |piece: Piece| ActivePiece { kind: piece.kind().letter(), cells: list_cells(piece) };
        let to_placement = |Spot { piece, route, rows, holes }| Placement {
            cells: list_cells(piece),
            route: route.to_string(),
            rows,
            holes,
        };
        Self {
            rules: position.rules().to_string().to_lowercase(),
            seed: position.setup().seed().to_string(),
            board: (0..row_count).rev().map(format_board_row).collect(),
            piece: position.active_piece().map(to_active_piece),
            queue: queue.map(|kind| kind.letter()).collect(),
            hold: position.held_kind().map(|kind| kind.letter()),
            score: position.tally().score,
            rows: position.tally().rows,
            pieces: position.tally().pieces,
            legal_moves: position.legal_moves().into_iter().map(|action| action.letter()).collect(),
            ending: position.ending(),
            error: None,
            placements: position.spots().into_iter().map(to_placement).collect(),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct SequenceState {
    height: usize,
    board: Vec<String>,
}

impl SequenceState {
    pub fn from_stack(stack: &Stack) -> Self {
        let format_stack_row = |y| format_row((0..WIDTH).map(|x| stack.row(y) & 1 << x != 0));
        Self {
            height: stack.height(),
            board: (0..stack.height()).rev().map(format_stack_row).collect(),
        }
    }
}

fn format_row(cells: impl Iterator<Item = bool>) -> String {
    cells.map(|is_filled| if is_filled { '#' } else { '.' }).collect()
}

/// Returns the cells of `piece` in reading order: top to bottom, then left to right.
fn list_cells(piece: Piece) -> [CellCoordinates; 4] {
    let mut cells = piece.cells();
    cells.sort_unstable_by_key(|&(x, y)| (-y, x));
    cells
}
