//! Plots a per-piece series of a game: the stack height, or the projected total of a challenge.

use tetris::Board;
use tetris::frontend::CellStyle;
use tetris::text::{format_count, join_items};
use tetris::view::TextBuffer;

/// The glyphs for stack heights in ascending order. Each glyph covers a range of four rows.
const HEIGHT_GLYPHS: [char; 5] = ['_', '.', '-', '=', '#'];
const HEIGHT_CHART_WIDTH: usize = 50;
/// The maximum number of values that replace a chart in screen reader mode.
const DESCRIBED_VALUE_COUNT: usize = 8;
const PROJECTION_ROW_COUNT: i32 = 4;
const PROJECTION_LABEL_WIDTH: usize = 18;

pub fn render_height_chart(heights: &[i8]) -> TextBuffer {
    let select_glyph = |height: i8| {
        let index = height as usize * HEIGHT_GLYPHS.len() / Board::VISIBLE_ROWS as usize;
        HEIGHT_GLYPHS[index.min(HEIGHT_GLYPHS.len() - 1)]
    };
    let chart: String =
        compute_bucket_maxima(heights, HEIGHT_CHART_WIDTH).map(select_glyph).collect();
    let max_height = heights.iter().copied().max().unwrap_or(0);
    TextBuffer::from_text(&format!(
        "Height {chart} up to {}",
        format_count(max_height as u8, "row")
    ))
}

pub fn describe_heights(heights: &[i8]) -> String {
    let heights = join_items(compute_bucket_maxima(heights, DESCRIBED_VALUE_COUNT), ", ");
    format!("The stack's height, from start to end: {heights}.")
}

/// Plots one `*` per piece at the row nearest to its projected total. The row of `par` is dashed.
pub fn render_projection_chart(projected_totals: &[f32], par: u32) -> TextBuffer {
    let compute_levels = |step: i32| -> Vec<i32> {
        projected_totals
            .iter()
            .map(|total| ((total - par as f32) / step as f32).round() as i32)
            .collect()
    };
    let find_lowest = |levels: &[i32]| levels.iter().copied().fold(0, i32::min);
    let is_fitting = |levels: &[i32]| {
        levels.iter().copied().fold(0, i32::max) - find_lowest(levels) < PROJECTION_ROW_COUNT
    };
    let step =
        (1..).find(|&step| is_fitting(&compute_levels(step))).expect("a large enough step fits");
    let levels = compute_levels(step);
    let lowest_level = find_lowest(&levels);

    let mut chart = TextBuffer::default();
    for (y, level) in (lowest_level..lowest_level + PROJECTION_ROW_COUNT).rev().enumerate() {
        let name = if level == 0 { "par " } else { "" };
        let label = format!("{name}{} |", par as i32 + level * step);
        chart.write(0, y, &format!("{label:>PROJECTION_LABEL_WIDTH$}"), CellStyle::Plain);
        for (x, &piece_level) in (PROJECTION_LABEL_WIDTH..).zip(&levels) {
            if piece_level == level {
                chart.write(x, y, "*", CellStyle::Strong);
            } else if level == 0 {
                chart.write(x, y, "-", CellStyle::Faint);
            }
        }
    }
    chart.write(0, 0, "Projected", CellStyle::Plain);
    chart.write(0, 1, "total", CellStyle::Plain);
    chart
}

pub fn describe_projections(projected_totals: &[f32], par: u32) -> String {
    let totals: Vec<_> = projected_totals.iter().map(|total| total.round() as u32).collect();
    let totals = join_items(compute_bucket_maxima(&totals, DESCRIBED_VALUE_COUNT), ", ");
    format!("The projected total, from start to end: {totals}. Par is {par}.")
}

/// Splits `values` into at most `bucket_count` equal parts and returns the maximum of each.
fn compute_bucket_maxima<T: Ord + Copy>(
    values: &[T],
    bucket_count: usize,
) -> impl Iterator<Item = T> {
    let bucket_count = bucket_count.min(values.len());
    let bucket_start = move |bucket_index: usize| bucket_index * values.len() / bucket_count;
    (0..bucket_count).filter_map(move |bucket_index| {
        values[bucket_start(bucket_index)..bucket_start(bucket_index + 1)].iter().copied().max()
    })
}
