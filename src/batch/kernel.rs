//! Evaluates many complete lines at once, one per SIMD lane, without branching on the pieces.
//!
//! The lines are divided among the lanes in input order, and in round `n` every lane drops its
//! `n`th token. A lane holds only the top 31 rows of its stack. A line that needs a discarded row
//! is flagged, and evaluated again on a [`Stack`].

use std::fmt::NumBuffer;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64, u32x16};

use super::entry::{Token, WIDTH};
use super::error::Overflow;
use super::grid::piece_mask::{MAX_PIECE_HEIGHT, PIECE_MASKS};
use super::{MAX_HEIGHT, Stack};
use crate::board::iter_set_bits;
use crate::simd;

/// The lane count of one AVX-512 vector, or of several narrower vectors whose dependency chains
/// overlap.
const LANE_COUNT: usize = 16;
/// The number of rounds whose tokens are transposed together.
const BLOCK_ROUNDS: usize = 64;
/// The minimum number of lanes with remaining tokens. With fewer, a round is slower than the same
/// drops on a [`Stack`].
const MIN_BUSY_LANES: usize = 6;
/// The bit below row 0 of a window. Row `y` is bit `30 - y`, so `x & -x` is a column's top cell.
const FLOOR: u32 = 1 << 31;
/// The number of bits per column in a piece pattern, which is also the number of rows discarded
/// when the window slides.
const PIECE_ROWS: u32 = MAX_PIECE_HEIGHT as u32;
const PIECE_ROWS_MASK: u32 = (1 << PIECE_ROWS) - 1;
/// The offset of the piece's height in a pattern.
const HEIGHT_SHIFT: u32 = PIECE_ROWS * WIDTH as u32;
/// Set in [`LaneWindows::base`] for a flagged line, so that its height exceeds [`MAX_HEIGHT`].
const FLAG: u32 = 1 << 31;

/// The pattern of each token: the piece's cells in each column, in the bit order of a window, and
/// then its height. A line end is 0.
static PATTERNS: [u32; 256] = {
    let mut patterns = [0; 256];
    let mut index = 0;
    while index < patterns.len() * WIDTH * MAX_PIECE_HEIGHT {
        let (token, x, y) =
            (index / (WIDTH * MAX_PIECE_HEIGHT), index % WIDTH, index / WIDTH % MAX_PIECE_HEIGHT);
        if PIECE_MASKS[token].rows[y] >> x & 1 == 1 {
            let cells =
                (patterns[token] % (1 << HEIGHT_SHIFT)) | 1 << (MAX_PIECE_HEIGHT * (x + 1) - 1 - y);
            patterns[token] = cells | (y as u32 + 1) << HEIGHT_SHIFT;
        }
        index += 1;
    }
    patterns
};

/// For one column of a pattern, 2 to the power of the piece's bottom offset, or 0 if it is empty.
const BOTTOM_FACTORS: [u8; 16] = [0, 4, 2, 2, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0];

/// The top rows of each lane's stack.
struct LaneWindows<S: Simd> {
    columns: [u32x16<S>; WIDTH],
    /// The union of `columns`.
    occupied_rows: u32x16<S>,
    /// The number of discarded rows below the window, and [`FLAG`].
    base: u32x16<S>,
}

impl<S: Simd> LaneWindows<S> {
    /// Drops one piece per lane, or resets a lane whose pattern is a line end.
    #[inline(always)]
    fn drop_pieces(&mut self, simd: S, patterns: u32x16<S>) {
        let splat = |value| u32x16::splat(simd, value);
        let isolate_lowest_bit = |bits: u32x16<S>| bits & (splat(0) - bits);
        let bottom_factors: u32x16<S> =
            u8x64::block_splat(BOTTOM_FACTORS.simd_into(simd)).bitcast();
        let get_cells = |x: usize| (patterns >> (PIECE_ROWS * x as u32)) & PIECE_ROWS_MASK;

        // `contact` is the row just below the piece's lowest row. The product of a column and its
        // factor has the column's top cell, lowered by the bottom offset, as its lowest set bit.
        let mut obstacles = self.base.simd_eq(0).select(splat(FLOOR), splat(0));
        for (x, &column) in self.columns.iter().enumerate() {
            obstacles |= column * bottom_factors.swizzle_dyn_within_blocks(get_cells(x).to_bytes());
        }
        let contact = isolate_lowest_bit(obstacles);
        let piece_offset = contact >> PIECE_ROWS;
        // The offset is 0 if the piece falls out of the window or extends above it.
        self.base |= piece_offset.simd_eq(0).select(splat(FLAG), splat(0));

        let mut full_rows = splat(u32::MAX);
        for (x, column) in self.columns.iter_mut().enumerate() {
            *column |= get_cells(x) * piece_offset;
            full_rows &= *column;
        }
        self.occupied_rows |= contact - (contact >> (patterns >> HEIGHT_SHIFT));

        // If the next piece might not fit, the window slides: its lowest rows are removed as if
        // they were full. The one or two full rows of a clear are adjacent.
        let has_no_clear = full_rows.simd_eq(0);
        let must_slide = has_no_clear & (self.occupied_rows & PIECE_ROWS_MASK).simd_ne(0);
        let removed_rows = must_slide.select(splat(FLOOR - (FLOOR >> PIECE_ROWS)), full_rows);
        let top_removed_row = isolate_lowest_bit(removed_rows);
        let slide_count = must_slide.select(splat(PIECE_ROWS), splat(0));
        let clear_count = full_rows.simd_eq(top_removed_row).select(splat(1), splat(2));
        let removed_count = has_no_clear.select(slide_count, clear_count);

        let kept_bits = patterns.simd_eq(0).select(splat(0), splat(u32::MAX));
        let upper_rows = (top_removed_row - 1) & kept_bits;
        let lower_rows = (splat(0) - top_removed_row) & !removed_rows & kept_bits;
        let remove_rows =
            |rows: u32x16<S>| (rows & lower_rows) | ((rows & upper_rows) << removed_count);
        for column in &mut self.columns {
            *column = remove_rows(*column);
        }
        self.occupied_rows = remove_rows(self.occupied_rows);
        self.base = (self.base + slide_count) & kept_bits;
    }
}

struct Lane<'a> {
    /// The tokens assigned to this lane, which form complete lines.
    tokens: &'a [Token],
    /// The index in `tokens` of the first line that has no result yet.
    line_start: usize,
    output: Vec<u8>,
}

impl Lane<'_> {
    /// Appends the result of the line that ends at `end_index`. A `height` above [`MAX_HEIGHT`] is
    /// recomputed on `stack`.
    #[inline(always)]
    fn finish_line(
        &mut self,
        end_index: usize,
        height: usize,
        stack: &mut Stack,
    ) -> Result<(), Overflow> {
        let entries = &self.tokens[self.line_start..end_index];
        self.line_start = end_index + 1;
        if self.tokens[end_index] == Token::INVALID_LINE {
            self.output.extend_from_slice(super::ERROR_OUTPUT);
        } else if !entries.is_empty() {
            let height =
                if height > MAX_HEIGHT { evaluate_on_stack(entries, stack)? } else { height };
            push_height(&mut self.output, height);
        }
        Ok(())
    }
}

/// Returns the output text for `tokens`, which are complete lines.
pub fn evaluate_lines(tokens: &[Token]) -> Result<Vec<u8>, Overflow> {
    debug_assert!(tokens.last().is_none_or(|token| token.is_line_end()));
    let mut stack = Stack::default();
    let lanes = dispatch!(simd::detect_level(), simd => run_rounds(simd, tokens, &mut stack))?;
    let mut output = Vec::new();
    for mut lane in lanes {
        // Evaluate each unfinished line from its first token on `stack`; a height of `usize::MAX`
        // forces that fallback.
        while lane.line_start < lane.tokens.len() {
            let entry_count = Token::count_entries(&lane.tokens[lane.line_start..]);
            lane.finish_line(lane.line_start + entry_count, usize::MAX, &mut stack)?;
        }
        output.extend_from_slice(&lane.output);
    }
    Ok(output)
}

/// Divides `tokens` among the lanes, and runs rounds while [`MIN_BUSY_LANES`] have tokens left.
#[inline(always)]
fn run_rounds<'a, S: Simd>(
    simd: S,
    tokens: &'a [Token],
    stack: &mut Stack,
) -> Result<[Lane<'a>; LANE_COUNT], Overflow> {
    let mut lanes = split_into_lanes(tokens);
    let mut lengths = lanes.each_ref().map(|lane| lane.tokens.len());
    lengths.sort_unstable();
    let round_count = lengths[LANE_COUNT - MIN_BUSY_LANES];

    let zero = u32x16::splat(simd, 0);
    let mut windows = LaneWindows::<S> { columns: [zero; WIDTH], occupied_rows: zero, base: zero };
    let mut blocks = [[0; BLOCK_ROUNDS]; LANE_COUNT];
    let mut states = [(zero, zero); BLOCK_ROUNDS];
    for first_round in (0..round_count).step_by(BLOCK_ROUNDS) {
        for (block, lane) in blocks.iter_mut().zip(&lanes) {
            *block = copy_block(lane.tokens.get(first_round..).unwrap_or_default());
        }
        for (round, state) in states.iter_mut().enumerate() {
            *state = (windows.base, windows.occupied_rows);
            let patterns = blocks.each_ref().map(|block| PATTERNS[usize::from(block[round])]);
            windows.drop_pieces(simd, patterns.simd_into(simd));
        }
        for (lane_index, lane) in lanes.iter_mut().enumerate() {
            let is_line_end = u8x64::simd_from(simd, blocks[lane_index]).simd_ge(Token::LINE_END.0);
            for round in iter_set_bits(is_line_end.to_bitmask()) {
                let (base, occupied_rows) = &states[round];
                let window_height =
                    FLOOR.ilog2() - (occupied_rows[lane_index] | FLOOR).trailing_zeros();
                lane.finish_line(
                    first_round + round,
                    (base[lane_index] + window_height) as usize,
                    stack,
                )?;
            }
        }
    }
    Ok(lanes)
}

/// Splits `tokens` at line ends into parts of similar length.
fn split_into_lanes(mut tokens: &[Token]) -> [Lane<'_>; LANE_COUNT] {
    std::array::from_fn(|lane_index| {
        let min_length = tokens.len() / (LANE_COUNT - lane_index);
        let end_index = min_length + Token::count_entries(&tokens[min_length..]);
        let (lane_tokens, rest) = tokens.split_at(tokens.len().min(end_index + 1));
        tokens = rest;
        Lane {
            tokens: lane_tokens,
            line_start: 0,
            output: Vec::with_capacity(lane_tokens.len() / 2),
        }
    })
}

/// Returns the first [`BLOCK_ROUNDS`] of `tokens`, padded with entries whose result is never read.
#[inline(always)]
fn copy_block(tokens: &[Token]) -> [u8; BLOCK_ROUNDS] {
    match tokens.first_chunk() {
        Some(block) => block.map(|token: Token| token.0),
        None => std::array::from_fn(|index| tokens.get(index).map_or(0, |token| token.0)),
    }
}

#[inline(never)]
fn evaluate_on_stack(entries: &[Token], stack: &mut Stack) -> Result<usize, Overflow> {
    stack.clear();
    stack.push_tokens(entries.iter().copied())?;
    Ok(stack.height())
}

/// Appends `height` and a newline. If `height < 100`, avoids an unpredictable branch on the digit
/// count.
#[inline(always)]
fn push_height(output: &mut Vec<u8>, height: usize) {
    /// The text of each height, padded to a fixed size.
    static TEXTS: [[u8; 4]; 100] = {
        let mut texts = [[0; 4]; 100];
        let mut height = 0;
        while height < 100 {
            let tens = b'0' + height / 10;
            let ones = b'0' + height % 10;
            texts[height as usize] =
                if height < 10 { [ones, b'\n', 0, 0] } else { [tens, ones, b'\n', 0] };
            height += 1;
        }
        texts
    };
    if let Some(text) = TEXTS.get(height) {
        let new_length = output.len() + if height < 10 { 2 } else { 3 };
        output.extend_from_slice(text);
        output.truncate(new_length);
    } else {
        output.extend_from_slice(height.format_into(&mut NumBuffer::new()).as_bytes());
        output.push(b'\n');
    }
}
