//! A minimal bot built on the public API, with the eight features and weights that Thiery and
//! Scherrer published for their BCTS player. Plays each BaseCase game until game over and prints
//! the mean number of cleared rows per game.
//!
//!     cargo run --release --example bot [GAMES]

use std::error::Error;

use tetris::{Board, Game, Piece, PlayError, Position, Rules, Spot};

fn main() -> Result<(), Box<dyn Error>> {
    let game_count: u64 =
        std::env::args().nth(1).map_or(Ok(500), |game_count| game_count.parse())?;
    let mut row_count = 0;
    for seed in 1..=game_count {
        let mut position = Game::new(Rules::BaseCase, seed).position().clone();
        while let Some(next) = find_best_successor(&position)? {
            position = next;
        }
        row_count += position.tally().rows;
    }
    println!(
        "{:.1} rows for each of {game_count} games lost",
        f64::from(row_count) / game_count as f64
    );
    Ok(())
}

/// Returns the successor of `position` after its best placement, or `None` if the game is over.
fn find_best_successor(position: &Position) -> Result<Option<Position>, PlayError> {
    let mut best: Option<(f64, Position)> = None;
    for spot in position.spots() {
        let mut next = position.clone();
        next.play(&spot.route)?;
        let score = evaluate_placement(position.board(), &spot, next.board());
        if best.as_ref().is_none_or(|(best_score, _)| score > *best_score) {
            best = Some((score, next));
        }
    }
    Ok(best.map(|(_, next)| next))
}

fn evaluate_placement(before: &Board, spot: &Spot, after: &Board) -> f64 {
    let holes: Vec<_> = find_holes(after).collect();
    let hole_depth: usize = holes.iter().map(|&(x, y)| count_cells_above(after, x, y)).sum();
    let hole_row_count =
        (0..after.height()).filter(|&row| holes.iter().any(|&(_, y)| y == row)).count();
    let weighted_counts = [
        (6.60, spot.rows as usize * count_cleared_cells(before, spot.piece)),
        (-9.22, count_row_transitions(after)),
        (-19.77, count_column_transitions(after)),
        (-13.08, holes.len()),
        (-10.49, sum_well_depths(after)),
        (-1.61, hole_depth),
        (-24.04, hole_row_count),
    ];
    let weighted_sum: f64 =
        weighted_counts.iter().map(|&(weight, count)| weight * count as f64).sum();
    weighted_sum - 12.63 * compute_landing_height(spot.piece)
}

/// Returns the height of the vertical midpoint of `piece`.
fn compute_landing_height(piece: Piece) -> f64 {
    let top = piece.cells().map(|(_, y)| y).into_iter().max().unwrap_or_default();
    f64::from(piece.bottom() + top) / 2.0
}

/// Returns the number of cells of `piece` in the rows that it completes on `board`.
fn count_cleared_cells(board: &Board, piece: Piece) -> usize {
    let cells = piece.cells();
    let is_full = |y| (0..board.width()).all(|x| board.is_filled(x, y) || cells.contains(&(x, y)));
    cells.iter().filter(|&&(_, y)| is_full(y)).count()
}

/// Returns the `(x, y)` coordinates of every cell in the visible rows of `board`.
fn iter_cells(board: &Board) -> impl Iterator<Item = (i8, i8)> {
    (0..board.width()).flat_map(|x| (0..Board::VISIBLE_ROWS).map(move |y| (x, y)))
}

fn count_row_transitions(board: &Board) -> usize {
    let count_in_row = |y| {
        (0..=board.width()).filter(|&x| board.is_filled(x - 1, y) != board.is_filled(x, y)).count()
    };
    (0..Board::VISIBLE_ROWS).map(count_in_row).sum()
}

fn count_column_transitions(board: &Board) -> usize {
    iter_cells(board).filter(|&(x, y)| board.is_filled(x, y - 1) != board.is_filled(x, y)).count()
}

fn find_holes(board: &Board) -> impl Iterator<Item = (i8, i8)> {
    iter_cells(board).filter(|&(x, y)| !board.is_filled(x, y) && count_cells_above(board, x, y) > 0)
}

fn count_cells_above(board: &Board, x: i8, y: i8) -> usize {
    (y + 1..board.height()).filter(|&above| board.is_filled(x, above)).count()
}

/// Returns the sum of the well depths of `board`. Each empty cell between two filled cells adds 1
/// for itself and 1 for each consecutive empty cell below it.
fn sum_well_depths(board: &Board) -> usize {
    let is_well_cell = |&(x, y): &(i8, i8)| board.is_filled(x - 1, y) && board.is_filled(x + 1, y);
    let measure_depth =
        |(x, y): (i8, i8)| (0..=y).rev().take_while(|&y| !board.is_filled(x, y)).count();
    iter_cells(board).filter(is_well_cell).map(measure_depth).sum()
}
