//! A sequence with its cached stack, so that appending evaluates only the new entries.

use tetris::batch::{self, DropResult, Entry, Overflow, Sequence, Stack};
use tetris::view::Grid;

#[derive(Debug, Clone, Default)]
pub struct EvaluatedSequence {
    sequence: Sequence,
    stack: Stack,
    /// The drop result of the last entry.
    last_drop: Option<DropResult>,
}

impl EvaluatedSequence {
    pub fn new(entries: &[Entry]) -> Result<Self, Overflow> {
        let mut evaluated = Self::default();
        evaluated.extend(entries)?;
        Ok(evaluated)
    }

    /// Parses and evaluates `text`. If `text` starts with a comma, its entries are appended to a
    /// copy of this sequence.
    pub fn evaluate_input(&self, text: &str) -> Result<Self, batch::Error> {
        let added: Sequence = text.parse()?;
        let mut evaluated = if is_continuation(text) { self.clone() } else { Self::default() };
        evaluated.extend(&added.0).map_err(|cause| batch::Error::Overflow { line: 1, cause })?;
        Ok(evaluated)
    }

    pub fn extend(&mut self, entries: &[Entry]) -> Result<(), Overflow> {
        for &entry in entries {
            let drop_result = self.stack.simulate_drop(entry);
            self.stack.push(entry)?;
            self.last_drop = Some(drop_result);
            self.sequence.0.push(entry);
        }
        Ok(())
    }

    pub fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    pub fn entries(&self) -> &[Entry] {
        &self.sequence.0
    }

    pub fn height(&self) -> usize {
        self.stack.height()
    }

    pub fn build_grid(&self) -> Grid<'_> {
        match &self.last_drop {
            Some(drop_result) => Grid::after_drop(&self.stack, drop_result),
            None => Grid::new(&self.stack),
        }
    }
}

pub fn is_continuation(text: &str) -> bool {
    text.starts_with(',')
}
