//! The prompt's commands for sequences, which are independent of the game.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tetris::batch::{self, Entry, Overflow, Sequence, Stack};
use tetris::frontend::CellStyle;
use tetris::text::{EscapedText, format_count, join_items};
use tetris::view::{TextBuffer, Trace};

use super::argument::UndoCount;
use super::case_list::{CaseList, SaveError};
use super::evaluated::{EvaluatedSequence, is_continuation};
use super::renderer::{CommandControlFlow, CommandError, CommandResult, Renderer, ReplOutput};
use crate::files::format_path;
use crate::render::sequences::SequenceView;
use crate::store::Store;
use crate::terminal::TerminalSize;

const NO_SEQUENCE_MESSAGE: &str = "There is no sequence yet: type one, such as I0,I4,Q8.";

/// The height of the tallest piece.
const MAX_ROWS_PER_ENTRY: usize = 3;
/// The number of entries between a new checkpoint and the end of the sequence.
const CHECKPOINT_DISTANCE: usize = 500;

#[derive(Debug)]
pub struct SequenceController {
    view: SequenceView,
    pub cases: CaseList,
    /// Shared with the editor, which draws its grid.
    pub last_sequence: Arc<EvaluatedSequence>,
    /// A prefix of `last_sequence`, from which an undo replays.
    checkpoint: EvaluatedSequence,
    /// The redo stack.
    undone_entries: Vec<Entry>,
    /// The number of sequences started since the batch prompt opened.
    evaluated_count: usize,
}

impl SequenceController {
    pub fn new(view: SequenceView) -> Self {
        Self {
            view,
            cases: CaseList::default(),
            last_sequence: Arc::default(),
            checkpoint: EvaluatedSequence::default(),
            undone_entries: Vec::new(),
            evaluated_count: 0,
        }
    }

    /// Evaluates `text` and renders it in the default view.
    pub fn evaluate_sequence(&mut self, text: &str, renderer: &mut dyn Renderer) -> CommandResult {
        self.evaluate_with_view(self.view, text, renderer)
    }

    /// Evaluates `text`, or the last sequence if `text` is empty, and renders it in `view`.
    pub fn evaluate_with_view(
        &mut self,
        view: SequenceView,
        text: &str,
        renderer: &mut dyn Renderer,
    ) -> CommandResult {
        if text.is_empty() && self.last_sequence.entries().is_empty() {
            return Err(NO_SEQUENCE_MESSAGE.into());
        }
        let added_count = if text.is_empty() { 0 } else { self.append_entries(text)? };
        self.print_evaluation(view, added_count, renderer)
    }

    /// Starts a sequence or extends the last one. Returns the number of entries in `text`.
    fn append_entries(&mut self, text: &str) -> Result<usize, CommandError> {
        let added: Sequence = text.parse().map_err(format_parse_error)?;
        if !is_continuation(text) || self.evaluated_count == 0 {
            self.evaluated_count += 1;
        }
        if !is_continuation(text) || self.last_sequence.entries().is_empty() {
            self.cases.close_sequence(self.last_sequence.sequence());
            self.reset_last_sequence();
        }
        self.cases.record_trailing_comment(text);
        self.undone_entries.clear();
        Arc::make_mut(&mut self.last_sequence).extend(&added.0).map_err(format_overflow_error)?;
        Ok(added.0.len())
    }

    pub fn undo(&mut self, undo_count: UndoCount, renderer: &mut dyn Renderer) -> CommandResult {
        let entries = self.last_sequence.entries();
        let (kept, undone) =
            entries.split_at(entries.len().saturating_sub(get_entry_count(undo_count)));
        if undone.is_empty() {
            return Err("The sequence has no entry to undo. `:play` switches to the game.".into());
        }
        renderer.print_text(&format!(
            "Undid {} of the sequence.",
            format_count(undone.len(), "piece")
        ))?;
        self.undone_entries.extend(undone.iter().rev());
        let replayed =
            replay_from_checkpoint(&mut self.checkpoint, kept).map_err(format_overflow_error)?;
        self.last_sequence = Arc::new(replayed);
        self.print_evaluation(SequenceView::FinalGrid, 0, renderer)
    }

    pub fn redo(&mut self, undo_count: UndoCount, renderer: &mut dyn Renderer) -> CommandResult {
        let mut redone = self
            .undone_entries
            .split_off(self.undone_entries.len().saturating_sub(get_entry_count(undo_count)));
        if redone.is_empty() {
            return Err("The sequence has no entry to redo. `:play` switches to the game.".into());
        }
        renderer.print_text(&format!(
            "Redid {} of the sequence.",
            format_count(redone.len(), "piece")
        ))?;
        redone.reverse();
        Arc::make_mut(&mut self.last_sequence).extend(&redone).map_err(format_overflow_error)?;
        self.print_evaluation(SequenceView::FinalGrid, 0, renderer)
    }

    fn reset_last_sequence(&mut self) {
        self.last_sequence = Arc::default();
        self.checkpoint = EvaluatedSequence::default();
        self.undone_entries.clear();
    }

    fn collect_lines(&self) -> Vec<String> {
        self.cases.collect_lines(self.last_sequence.sequence())
    }

    /// Returns the number of sequences in the case list.
    fn count_sequences(&self) -> usize {
        self.collect_lines().iter().filter(|line| line.parse::<Sequence>().is_ok()).count()
    }

    pub fn load_cases(&mut self, path: &Path, renderer: &mut dyn Renderer) -> CommandResult {
        self.cases.load(path, self.last_sequence.sequence())?;
        self.reset_last_sequence();
        let total = format_count(self.count_sequences(), "sequence");
        renderer.print_text(&format!(
            "Loaded {}. `:list` shows {total}; `:save` writes them back.",
            format_path(path)
        ))
    }

    /// Writes the case list to `path`, or to the file that was last loaded or saved.
    pub fn save_cases(
        &mut self,
        path: Option<PathBuf>,
        store: &Store,
        renderer: &mut dyn Renderer,
    ) -> CommandResult {
        let current_path = self.cases.current_path().map(PathBuf::from);
        let sequence_count = self.count_sequences();
        if sequence_count == 0 && current_path.is_none() {
            return Err(NO_SEQUENCE_MESSAGE.into());
        }
        let path = path.or(current_path).ok_or("No file is loaded: type `:save FILE`.")?;
        let file_name = format_path(&path);
        match self.cases.save(&path, self.last_sequence.sequence(), store) {
            Ok(()) => renderer.print_text(&format!(
                "Saved {} to {file_name}.",
                format_count(sequence_count, "sequence")
            )),
            Err(SaveError::ChangedOnDisk) => Err(format!(
                "{file_name} has changed on disk. `:load` it again to add your new lines to it."
            )
            .into()),
            Err(SaveError::NotUtf8) => {
                Err(format!("{file_name} is not valid UTF-8: save to another file.").into())
            }
            Err(SaveError::Store(error)) => Err(error.into()),
        }
    }

    pub fn list_cases(&self, renderer: &mut dyn Renderer) -> CommandResult {
        let lines = self.collect_lines();
        if lines.is_empty() {
            return Err(NO_SEQUENCE_MESSAGE.into());
        }
        let mut listing = TextBuffer::default();
        listing.push("Line  Height", CellStyle::Faint);
        for (line_number, line) in (1..).zip(&lines) {
            let height = batch::height(line).map_or_default(|height| height.to_string());
            listing.push(
                &format!("{line_number:>4}  {height:>6}  {}", EscapedText(line)),
                CellStyle::Plain,
            );
        }
        renderer.print_page(listing)
    }

    /// Deletes the line with the 1-based `line_number` from the case list. Closes the last
    /// sequence, so that an `:undo` intended to revert the deletion does not remove its entries.
    pub fn delete_case(
        &mut self,
        line_number: usize,
        renderer: &mut dyn Renderer,
    ) -> CommandResult {
        let line = self.cases.remove_line(line_number - 1, self.last_sequence.sequence());
        let line =
            line.ok_or_else(|| format!("There is no line {line_number}: `:list` numbers them."))?;
        self.reset_last_sequence();
        renderer.print_text(&format!("Deleted line {line_number}: {}", EscapedText(&line)))
    }

    /// Returns the message for leaving the batch prompt, or `None` if nothing was evaluated, and
    /// resets the count.
    pub fn take_summary(&mut self) -> Option<String> {
        let evaluated_count = std::mem::take(&mut self.evaluated_count);
        let sequences = format_count(evaluated_count, "sequence");
        let height = self.last_sequence.height();
        (evaluated_count > 0).then(|| match self.last_sequence.entries() {
            [] => format!("{sequences} answered."),
            _ => format!("{sequences} answered; the last height was {height}."),
        })
    }

    /// Renders the last sequence and its height. The current line added `added_count` entries.
    fn print_evaluation(
        &self,
        view: SequenceView,
        added_count: usize,
        renderer: &mut dyn Renderer,
    ) -> CommandResult {
        match view {
            SequenceView::FinalGrid => self.print_result(added_count, renderer)?,
            SequenceView::Steps => self.print_steps(renderer)?,
        }
        renderer.render(ReplOutput::SequenceResult(Arc::clone(&self.last_sequence)))?;
        Ok(CommandControlFlow::Continue)
    }

    /// Prints the last sequence in canonical form, and its grid.
    fn print_result(
        &self,
        added_count: usize,
        renderer: &mut dyn Renderer,
    ) -> Result<(), CommandError> {
        /// The terminal rows reserved for the sequence, three lines around the grid's rows, the
        /// height, and two prompts.
        const RESERVED_ROW_COUNT: usize = 7;

        let max_repeated_count = renderer.profile().max_repeated_entries;
        let entries = self.last_sequence.entries();
        let (omitted, shown) =
            entries.split_at(entries.len().saturating_sub(added_count + max_repeated_count));
        let mut text = if omitted.is_empty() { String::new() } else { "...,".into() };
        text += &join_items(shown, ",");
        let last_entry_text = text.split_off(text.rfind(',').map_or(0, |comma| comma + 1));
        renderer.render(ReplOutput::Text(
            text + &CellStyle::Strong.format_text(&last_entry_text, renderer.profile().color_mode),
        ))?;
        if !renderer.profile().is_graphical() {
            return Ok(());
        }
        if renderer.terminal_size() == TerminalSize::UNBOUNDED && omitted.is_empty() {
            for part in self.last_sequence.build_grid().render_chunks() {
                renderer.print_page(part)?;
            }
        } else {
            let available_rows =
                renderer.terminal_size().row_count.saturating_sub(RESERVED_ROW_COUNT).max(1);
            renderer.print_page(self.last_sequence.build_grid().render_excerpt(
                available_rows.min(MAX_ROWS_PER_ENTRY * added_count + max_repeated_count),
            ))?;
        }
        Ok(())
    }

    /// Prints each step of the last sequence. Ctrl-C interrupts it.
    fn print_steps(&self, renderer: &mut dyn Renderer) -> Result<(), CommandError> {
        /// The terminal rows reserved for five lines around a step's rows, the final height, and
        /// two prompts.
        const RESERVED_ROW_COUNT: usize = 8;

        let terminal_size = renderer.terminal_size();
        let mut trace = Trace::new(
            terminal_size.column_count,
            terminal_size.row_count.saturating_sub(RESERVED_ROW_COUNT),
        );
        let mut stack = Stack::default();
        for (step_number, &entry) in (1..).zip(self.last_sequence.entries()) {
            if renderer.is_interrupted() {
                return Err(format!("Stopped before step {step_number}.").into());
            }
            if !renderer.profile().is_graphical() {
                stack.push(entry).map_err(format_overflow_error)?;
                renderer
                    .print_text(&format!("{step_number}: {entry}, height {}", stack.height()))?;
            } else if let Some(trace_page) = trace.push(entry).map_err(format_overflow_error)? {
                renderer.print_page(trace_page)?;
            }
        }
        if renderer.profile().is_graphical() {
            renderer.print_page(trace.finish())?;
        }
        Ok(())
    }
}

/// Evaluates `kept`, a prefix of the sequence, starting from `checkpoint`. Rebuilds `checkpoint` if
/// it is longer than `kept` or more than `2 * CHECKPOINT_DISTANCE` entries shorter.
fn replay_from_checkpoint(
    checkpoint: &mut EvaluatedSequence,
    kept: &[Entry],
) -> Result<EvaluatedSequence, Overflow> {
    let valid_range = kept.len().saturating_sub(2 * CHECKPOINT_DISTANCE)..=kept.len();
    if !valid_range.contains(&checkpoint.entries().len()) {
        *checkpoint =
            EvaluatedSequence::new(&kept[..kept.len().saturating_sub(CHECKPOINT_DISTANCE)])?;
    }
    let mut replayed = checkpoint.clone();
    replayed.extend(&kept[checkpoint.entries().len()..])?;
    Ok(replayed)
}

fn get_entry_count(undo_count: UndoCount) -> usize {
    match undo_count {
        UndoCount::Step => 1,
        UndoCount::Moves(count) | UndoCount::Pieces(count) => count,
    }
}

fn format_parse_error(error: batch::Error) -> String {
    match error {
        batch::Error::Entry(entry_error) if entry_error.column > 1 => {
            format!("Character {}: {entry_error}.", entry_error.column)
        }
        batch::Error::Entry(entry_error) if entry_error.word.eq_ignore_ascii_case("q") => {
            format!("{entry_error}. To leave, type `:quit`.")
        }
        batch::Error::Entry(entry_error) => format!("{entry_error}."),
        other => format!("{other}."),
    }
}

fn format_overflow_error(cause: Overflow) -> String {
    format!("{cause}.")
}
