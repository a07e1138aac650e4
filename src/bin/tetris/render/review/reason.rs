//! Explains a mistake by comparing the positions after the played and the better placement.

use tetris::advisor::Mistake;
use tetris::text::{format_count, join_items};
use tetris::{Board, Ending, Position, Spot};

/// The maximum number of reasons per mistake, so that the explanation fits on one line.
const MAX_REASON_COUNT: usize = 2;

/// Returns a sentence on how the played placement is worse than the better one.
pub fn explain_mistake(mistake: &Mistake) -> String {
    let Mistake { before, played, better, .. } = mistake;
    let after_played = simulate_placement(before, played);
    let after_better = simulate_placement(before, better);
    let is_mid_air = |spot: &Spot| before.board().find_drop_position(spot.piece) != spot.piece;

    let mut reasons = Vec::new();
    if is_topped_out(&after_played) && !is_topped_out(&after_better) {
        reasons.push("ends the game".into());
    }
    if is_mid_air(played) && !is_mid_air(better) {
        reasons.push("locks in mid-air".into());
    }
    if played.holes > better.holes {
        reasons.push(match better.holes {
            0 => format!("makes {}", format_count(played.holes, "hole")),
            _ => format!("leaves {}", format_count(played.holes - better.holes, "more hole")),
        });
    }
    if better.rows > played.rows {
        reasons.push(format!("misses a clear of {}", format_count(better.rows, "row")));
    }
    let unavoidable_wells = after_better.find_unfillable_wells();
    let mut wells = after_played.find_unfillable_wells().into_iter();
    if let Some(column) = wells.find(|column| !unavoidable_wells.contains(column)) {
        reasons.push(format!("leaves a well at column {column} that no piece can fill"));
    }
    if reasons.is_empty() {
        reasons.push(compare_surfaces(after_played.board(), after_better.board()).into());
    }
    reasons.truncate(MAX_REASON_COUNT);
    format!("Yours {}.", join_items(reasons, " and "))
}

fn compare_surfaces(played: &Board, better: &Board) -> &'static str {
    if played.height() > better.height() {
        "makes the stack taller"
    } else if compute_bumpiness(played) > compute_bumpiness(better) {
        "leaves a rougher surface"
    } else {
        "leaves worse options for the next pieces"
    }
}

fn simulate_placement(before: &Position, spot: &Spot) -> Position {
    let mut position = before.clone();
    position.play(&spot.route).expect("`spot.route` should be legal in `before`");
    position
}

fn is_topped_out(position: &Position) -> bool {
    matches!(position.ending(), Some(Ending::BlockOut | Ending::LockOut))
}

/// Returns the sum of the height differences between adjacent columns.
fn compute_bumpiness(board: &Board) -> u32 {
    let height_difference = |x| board.column_height(x - 1).abs_diff(board.column_height(x));
    (1..board.width()).map(height_difference).map(u32::from).sum()
}
