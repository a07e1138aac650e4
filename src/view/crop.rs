//! Crops a snapshot by omitting the empty rows of its playfields.

use super::playfield::EMPTY_GLYPH;
use super::{CellStyle, TextBuffer};

impl TextBuffer {
    /// Returns a copy without the empty playfield rows. Leading empty rows are omitted, and a run
    /// of them below the active piece is replaced by one line with the row count. Rows that contain
    /// panel text are kept.
    ///
    /// ```
    /// let game = tetris::Setup::new(tetris::Rules::Modern, 1).pieces("I")?.start();
    /// assert_eq!(
    ///     tetris::view::board(&game).cropped(),
    ///     "| . . .[][][][] . . .|\n+ 19 empty rows\n+-0-1-2-3-4-5-6-7-8-9+"
    /// );
    /// # Ok::<(), tetris::ParsePiecesError>(())
    /// ```
    #[must_use]
    #[doc(alias = "crop")]
    pub fn cropped(&self) -> Self {
        let text = self.to_string();
        let lines: Vec<_> = text.lines().collect();
        let mut cropped = Self::default();
        let mut row_index = 0;
        for run in lines.chunk_by(|a, b| is_empty_row(a) && is_empty_row(b)) {
            let rows = row_index..row_index + run.len();
            row_index = rows.end;
            let is_above_walls =
                run == [""] && lines.get(rows.end).is_some_and(|next| next.starts_with('|'));
            let is_below_content =
                lines[..rows.start].last().is_some_and(|above| above.starts_with(['|', ' ']));
            if !is_empty_row(run[0]) && !is_above_walls || is_below_content && run.len() == 1 {
                cropped.append(self.copy_rows(rows));
            } else if is_below_content {
                cropped.push(&format!("+ {} empty rows", run.len()), CellStyle::Faint);
            }
        }
        cropped
    }
}

fn is_empty_row(line: &str) -> bool {
    let cells = line.strip_circumfix('|', '|');
    cells.is_some_and(|cells| cells.trim_start_matches(EMPTY_GLYPH).is_empty())
}
