//! Cell-by-cell reference models of the rules. They share no code or tables with the
//! implementation.

pub mod falling;
pub mod sequence;

use std::collections::BTreeSet;

/// Column and row indexes, with the origin at the bottom left.
pub type Cell = (i32, i32);
pub type Cells = BTreeSet<Cell>;

/// Returns the `#` cells of `text`, whose rows are whitespace-separated, top row first.
pub fn parse_cells(text: &str) -> Cells {
    let rows = (0..).zip(text.split_whitespace().rev());
    rows.flat_map(|(y, row)| {
        (0..).zip(row.chars()).filter(|&(_, c)| c == '#').map(move |(x, _)| (x, y))
    })
    .collect()
}

/// Removes from `stack` those of `rows` that have all `width` cells filled, and shifts the rows
/// above down. Returns the number of rows removed.
pub fn clear_full_rows(
    stack: &mut Cells,
    width: i32,
    rows: impl IntoIterator<Item = i32>,
) -> usize {
    let full_rows: BTreeSet<i32> =
        rows.into_iter().filter(|&y| (0..width).all(|x| stack.contains(&(x, y)))).collect();
    if !full_rows.is_empty() {
        let remaining_cells = stack.iter().filter(|(_, y)| !full_rows.contains(y));
        *stack =
            remaining_cells.map(|&(x, y)| (x, y - full_rows.range(..y).count() as i32)).collect();
    }
    full_rows.len()
}
