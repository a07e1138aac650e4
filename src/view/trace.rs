//! Renders the steps of a sequence side by side, in horizontal groups called bands.

use super::{CellStyle, Grid, TextBuffer};
use crate::batch::{Entry, Overflow, Sequence, Stack, WIDTH};

/// The maximum number of rows per step, which keeps the output size linear in the sequence length.
const MAX_STEP_ROWS: usize = 100;
/// The width of a step: the grid, two walls, the full-row marker and a two-column gap.
const STEP_WIDTH: usize = WIDTH + 5;

/// Renders each step of `sequence` with its height, then the result, in bands 80 characters wide.
///
/// # Errors
///
/// Returns [`Overflow`] if the stack exceeds [`MAX_HEIGHT`](crate::batch::MAX_HEIGHT) or the
/// available memory.
#[doc(alias = "render_trace")]
pub fn trace(sequence: &Sequence) -> Result<TextBuffer, Overflow> {
    let mut trace = Trace::new(80, MAX_STEP_ROWS);
    let mut buffer = TextBuffer::default();
    for &entry in &sequence.0 {
        buffer.append(trace.push(entry)?.unwrap_or_default());
    }
    buffer.append(trace.finish());
    Ok(buffer)
}

/// Drops entries and renders their trace one band at a time, for sequences too long to render at
/// once.
#[derive(Debug)]
pub struct Trace {
    stack: Stack,
    step_count: usize,
    steps_per_band: usize,
    max_step_rows: usize,
    /// The label and the rendered grid of each step in the current band.
    band: Vec<(String, TextBuffer)>,
}

impl Trace {
    /// Creates a trace with an empty stack. Each band is at most `max_width` characters wide, and
    /// each step shows at most `max_rows` grid rows. `max_rows` is clamped to `3..=100`.
    pub fn new(max_width: usize, max_rows: usize) -> Self {
        Self {
            stack: Stack::default(),
            step_count: 0,
            steps_per_band: max_width.saturating_add(1) / STEP_WIDTH,
            max_step_rows: max_rows.clamp(3, MAX_STEP_ROWS),
            band: Vec::new(),
        }
    }

    /// Drops `entries` without rendering them.
    ///
    /// # Errors
    ///
    /// Returns the same errors as [`Stack::push`].
    pub fn skip(&mut self, entries: &[Entry]) -> Result<(), Overflow> {
        self.step_count += entries.len();
        self.stack.extend(entries)
    }

    /// Drops `entry` and renders its step. Returns the current band if that step completes it.
    ///
    /// # Errors
    ///
    /// Returns the same errors as [`Stack::push`].
    pub fn push(&mut self, entry: Entry) -> Result<Option<TextBuffer>, Overflow> {
        let drop_result = self.stack.simulate_drop(entry);
        let step =
            self.render_step(Grid::before_drop(&self.stack, &drop_result), drop_result.height);
        self.stack.push(entry)?;
        self.step_count += 1;
        self.band.push((format!("{}: {entry}", self.step_count), step));
        Ok((self.band.len() >= self.steps_per_band).then(|| self.take_band()))
    }

    /// Returns the last band, which ends with the result.
    pub fn finish(mut self) -> TextBuffer {
        let result = self.render_step(Grid::new(&self.stack), self.stack.height());
        self.band.push(("result".into(), result));
        self.take_band()
    }

    fn render_step(&self, grid: Grid, height: usize) -> TextBuffer {
        let mut buffer = grid.render_excerpt(self.max_step_rows);
        buffer.push(&format!(" height {height}"), CellStyle::Plain);
        buffer
    }

    fn take_band(&mut self) -> TextBuffer {
        let height = self.band.iter().map(|(_, step)| step.height()).max().unwrap_or(0);
        let mut band = TextBuffer::default();
        for (x, (label, step)) in (0..).step_by(STEP_WIDTH).zip(self.band.drain(..)) {
            band.write(x, 0, &label, CellStyle::Strong);
            band.overlay(x, 1 + height - step.height(), &step);
        }
        band
    }
}
