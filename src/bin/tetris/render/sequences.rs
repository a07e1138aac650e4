//! Renders the output of `--show` and `--trace`.

use std::io::{self, Write};

use tetris::batch::{Entry, Stack, StepObserver};
use tetris::frontend::{CellStyle, ColorMode};
use tetris::view::{Grid, Trace};

/// The part of a sequence's evaluation to render.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SequenceView {
    /// The grid after the last entry.
    FinalGrid,
    /// A trace of the grid at each entry.
    Steps,
}

/// Renders each evaluated sequence under a heading with its line number.
#[derive(Debug)]
pub struct SequenceRenderer {
    view: SequenceView,
    width: usize,
    color_mode: ColorMode,
    /// The trace of the current line.
    trace: Option<Trace>,
}

impl SequenceRenderer {
    /// Creates a renderer that wraps traces at `width` columns.
    pub fn new(view: SequenceView, width: usize, color_mode: ColorMode) -> Self {
        Self { view, width, color_mode, trace: None }
    }

    fn write_heading(&self, line_number: u64, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "{}",
            CellStyle::Faint.format_text(&format!("line {line_number}"), self.color_mode)
        )
    }
}

impl StepObserver for SequenceRenderer {
    fn on_step(&mut self, line_number: u64, entry: Entry, out: &mut dyn Write) -> io::Result<()> {
        if self.view == SequenceView::FinalGrid {
            return Ok(());
        }
        if self.trace.is_none() {
            self.write_heading(line_number, out)?;
        }
        let trace = self.trace.get_or_insert_with(|| Trace::new(self.width, usize::MAX));
        let Some(band) = trace.push(entry).map_err(io::Error::other)? else { return Ok(()) };
        write!(out, "{}", band.display(self.color_mode))
    }

    fn on_sequence_end(
        &mut self,
        line_number: u64,
        stack: Option<&Stack>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let trace = self.trace.take();
        let Some(stack) = stack else { return Ok(()) };
        if let Some(trace) = trace {
            return write!(out, "{}", trace.finish().display(self.color_mode));
        }
        self.write_heading(line_number, out)?;
        for chunk in Grid::new(stack).render_chunks() {
            write!(out, "{}", chunk.display(self.color_mode))?;
        }
        Ok(())
    }
}
