//! Formats game data as phrases for messages.

use std::ops::RangeInclusive;
use std::time::Duration;

use tetris::text::{format_columns, format_count, format_duration, format_range, join_items};
use tetris::{Board, LockResult, Spin, Spot, Tally};

/// Formats `time` with hundredths of a second, as in `1:07.25`.
pub fn format_precise_duration(time: Duration) -> String {
    format!("{}.{:02}", format_duration(time), time.subsec_millis() / 10)
}

/// Formats `tally`, as in `score 120, 1 row, 2 pieces`.
pub fn format_tally(tally: Tally) -> String {
    format!(
        "score {}, {}, {}",
        tally.score,
        format_count(tally.rows, "row"),
        format_count(tally.pieces, "piece")
    )
}

/// Describes `lock`, as in `I upright, column 18, clears 1 row`.
pub fn describe_lock(lock: &LockResult) -> String {
    match lock.cleared_row_count() {
        0 => lock.piece.describe(),
        row_count => {
            format!("{}, clears {}", lock.piece.describe(), format_count(row_count, "row"))
        }
    }
}

/// Describes the cleared rows and hole count change of `spot`, as in `clears 1 row, makes no hole`.
pub fn describe_effect(spot: &Spot) -> String {
    list_effects(spot).join(", ")
}

pub fn list_effects(spot: &Spot) -> Vec<String> {
    let mut effects = Vec::new();
    if spot.rows > 0 {
        effects.push(format!("clears {}", format_count(spot.rows, "row")));
    }
    effects.push(match spot.holes {
        0 => "makes no hole".into(),
        1.. => format!("makes {}", format_count(spot.holes, "hole")),
        ..0 => format!("opens {}", format_count(-spot.holes, "hole")),
    });
    effects
}

/// Describes the first difficult clear in `plan`, the advisor's expected sequence of locks, as in
/// `sets up a T-spin double`. Returns `None` if `plan` has no difficult clear.
pub fn describe_plan(plan: &[LockResult]) -> Option<String> {
    let (lock_index, lock) = plan.iter().enumerate().find(|(_, lock)| lock.is_difficult())?;
    let spin = if lock.spin == Some(Spin::Mini) { "a mini T-spin" } else { "a T-spin" };
    Some(match (lock_index, lock.spin) {
        (0, None) => "clears four rows".into(),
        (0, Some(_)) => format!("scores {spin} {}", get_clear_name(lock)),
        (_, None) => format!("keeps column {} open for four rows", lock.piece.left()),
        (_, Some(_)) => format!("sets up {spin} {}", get_clear_name(lock)),
    })
}

/// Returns `single`, `double`, `triple` or `four rows`, or `""` if `lock` clears no row.
pub fn get_clear_name(lock: &LockResult) -> &'static str {
    ["", "single", "double", "triple", "four rows"][lock.cleared_row_count() as usize]
}

/// Returns [`describe_effect`] of `spot`, with a comparison to `all_spots` where one applies.
pub fn explain_choice(spot: &Spot, all_spots: &[Spot]) -> String {
    let effect = describe_effect(spot);
    if all_spots.len() == 1 {
        return format!("{effect}; it is the only place");
    }
    if spot.rows > 0 || spot.holes < 0 {
        return effect;
    }
    if spot.holes > 0 && all_spots.iter().all(|other| other.holes >= spot.holes) {
        return format!("{effect}; none makes fewer");
    }
    match all_spots.iter().filter(|other| other.holes > spot.holes).count() {
        0 => effect,
        1 => format!("{effect}; 1 of the {} places makes more holes", all_spots.len()),
        worse_count => {
            format!("{effect}; {worse_count} of the {} places make more holes", all_spots.len())
        }
    }
}

/// Describes the column heights, hole count and fullest row of `board`, one per line.
pub fn describe_stack(board: &Board) -> String {
    let count_filled_cells =
        |&y: &i8| (0..board.width()).filter(|&x| board.is_filled(x, y)).count();
    let fullest_row = (0..board.height()).rev().max_by_key(count_filled_cells);
    let Some(fullest_row) = fullest_row else { return "The board is empty.".into() };
    let height_runs = group_columns_by(board, |x| board.column_height(x));
    let height_runs = height_runs
        .into_iter()
        .map(|(range, height)| format!("{}: {height}", format_columns(range)));
    let cell_runs = group_columns_by(board, |x| board.is_filled(x, fullest_row));
    let gaps = cell_runs
        .into_iter()
        .filter(|(_, is_filled)| !is_filled)
        .map(|(range, _)| format_range(range));
    let lines = [
        format!("Heights from the left: {}.", join_items(height_runs, "; ")),
        format!("{} under the surface.", format_count(board.hole_count(), "hole")),
        format!(
            "Row {} from the floor is fullest, with gaps at {}.",
            fullest_row + 1,
            join_items(gaps, ", ")
        ),
    ];
    lines.join("\n")
}

/// Groups adjacent columns for which `get_value` returns equal values.
fn group_columns_by<T: PartialEq>(
    board: &Board,
    get_value: impl Fn(i8) -> T,
) -> Vec<(RangeInclusive<i8>, T)> {
    let column_indexes: Vec<i8> = (0..board.width()).collect();
    let runs = column_indexes.chunk_by(|&a, &b| get_value(a) == get_value(b));
    runs.map(|run| (run[0]..=run[run.len() - 1], get_value(run[0]))).collect()
}
