//! The state of the line being edited: key handling, the inline hint and the frame preview.

use tetris::Action;
use tetris::frontend::CellStyle;
use tetris::view::TextBuffer;

use super::complete::find_completions;
use super::preview::{LinePreview, MAX_LINE_BYTES};
use super::screen::Screen;
use super::selector::{HorizontalDirection, PlacementSelector, SelectionInput};
use crate::render::messages;
use crate::repl::editor_context::EditorContext;
use crate::repl::renderer::Renderer;
use crate::repl::simulation::{MoveSimulation, StopReason};

/// A key that the REPL may handle instead of rustyline.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EditorKey {
    Left,
    Right,
    /// A cursor movement key other than an unmodified arrow.
    Move(CursorMovement),
    Up,
    Down,
    Tab,
    BackTab,
    Escape,
    Interrupt,
    ClearScreen,
    Char(char),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CursorMovement {
    Backward,
    Forward,
    WordBackward,
    WordForward,
    LineStart,
    LineEnd,
}

/// The editor action for a key press.
#[derive(Debug, PartialEq, Eq)]
pub enum KeyResponse {
    /// Applies rustyline's default binding.
    PassThrough,
    /// Replaces the text before the cursor.
    Replace(String),
    /// Moves the cursor and updates the preview.
    Move(CursorMovement),
    Clear,
    Ignore,
}

/// The candidates that Tab cycles through. Index 0 is the typed text.
#[derive(Debug)]
struct CompletionCycle {
    candidates: Vec<String>,
    current_index: usize,
}

#[derive(Debug)]
pub struct LineState {
    context: EditorContext,
    pub screen: Screen,
    prompt_width: usize,
    /// The placement selector, or `None` once the line differs from the selected route.
    aim: Option<PlacementSelector>,
    completion_cycle: Option<CompletionCycle>,
    /// Whether a character was discarded because the line reached `MAX_LINE_BYTES`.
    pub has_overflowed: bool,
    /// Whether the last rendered frame has a move preview.
    has_frame_preview: bool,
    /// The preview as of the last call to `update`.
    preview: LinePreview,
    /// The line and its suffix, used to compute their row count.
    displayed_text: String,
}

impl LineState {
    /// Creates the state for a line prefilled with `route`, whose placement is initially selected.
    pub fn new(context: EditorContext, screen: Screen, prompt: &str, route: &str) -> Self {
        Self {
            aim: context
                .board
                .as_ref()
                .filter(|_| !route.is_empty())
                .and_then(|board| PlacementSelector::from_route(board, route)),
            context,
            screen,
            prompt_width: prompt.len(),
            displayed_text: String::new(),
            completion_cycle: None,
            has_overflowed: false,
            has_frame_preview: false,
            preview: LinePreview::default(),
        }
    }

    pub fn handle_key(&mut self, key: EditorKey, line: &str, cursor: usize) -> KeyResponse {
        if let Some(route) = self.handle_aim_key(key, line, cursor) {
            return KeyResponse::Replace(route);
        }
        match key {
            // A route ends in a lock, so `:` or the hold key replaces the route instead of
            // appending to it.
            EditorKey::Char(c)
                if self.is_aiming(line, cursor) && (c == ':' || self.is_hold_key(c)) =>
            {
                KeyResponse::Replace(c.into())
            }
            EditorKey::Escape if self.preview.simulation.is_some() => KeyResponse::Clear,
            EditorKey::Escape => KeyResponse::Ignore,
            EditorKey::ClearScreen => {
                self.screen.invalidate_frame();
                KeyResponse::PassThrough
            }
            EditorKey::Interrupt if !line.is_empty() => {
                self.has_overflowed = false;
                KeyResponse::Clear
            }
            EditorKey::Char(_) if line.len() >= MAX_LINE_BYTES => {
                self.has_overflowed = true;
                KeyResponse::Ignore
            }
            EditorKey::Left => KeyResponse::Move(CursorMovement::Backward),
            EditorKey::Right => KeyResponse::Move(CursorMovement::Forward),
            EditorKey::Move(movement) => KeyResponse::Move(movement),
            EditorKey::Tab | EditorKey::BackTab => self.cycle_completion(key, &line[..cursor]),
            _ => KeyResponse::PassThrough,
        }
    }

    /// Returns `true` if `line` is the route of the selected placement.
    pub fn is_aimed(&self, line: &str) -> bool {
        self.aim.as_ref().is_some_and(|aim| aim.route() == line)
    }

    fn is_aiming(&self, line: &str, cursor: usize) -> bool {
        self.is_aimed(line) && cursor == line.len()
    }

    fn is_hold_key(&self, c: char) -> bool {
        let has_hold = self.context.position().is_some_and(|position| position.rules().has_hold());
        has_hold && c.eq_ignore_ascii_case(&Action::Hold.letter())
    }

    /// Applies `key` to the placement selector and returns the selected route. Returns `None` if
    /// `key` is not a selection key for `line`.
    fn handle_aim_key(&mut self, key: EditorKey, line: &str, cursor: usize) -> Option<String> {
        if !line.is_empty() && !self.is_aiming(line, cursor) {
            return None;
        }
        let input = match key {
            EditorKey::Left => SelectionInput::Shift(HorizontalDirection::Left),
            EditorKey::Right => SelectionInput::Shift(HorizontalDirection::Right),
            // On an empty line, Up navigates the history.
            EditorKey::Up if !line.is_empty() => SelectionInput::RotateClockwise,
            EditorKey::Down => SelectionInput::RotateCounterClockwise,
            EditorKey::Tab => SelectionInput::Cycle(HorizontalDirection::Right),
            EditorKey::BackTab => SelectionInput::Cycle(HorizontalDirection::Left),
            _ => return None,
        };
        match &mut self.aim {
            Some(aim) if !line.is_empty() => aim.apply_input(input),
            _ => {
                self.aim = PlacementSelector::from_first_input(self.context.board.as_ref()?, input)
            }
        }
        self.aim.as_ref().map(PlacementSelector::route)
    }

    fn cycle_completion(&mut self, key: EditorKey, text: &str) -> KeyResponse {
        let active_cycle = self.completion_cycle.take().filter(|completion_cycle| {
            completion_cycle.candidates[completion_cycle.current_index] == text
        });
        let mut completion_cycle = active_cycle.unwrap_or_else(|| {
            let mut candidates = vec![text.to_owned()];
            candidates.extend(find_completions(text, &self.context.store));
            CompletionCycle { candidates, current_index: 0 }
        });
        let step = if key == EditorKey::Tab { 1 } else { completion_cycle.candidates.len() - 1 };
        completion_cycle.current_index =
            (completion_cycle.current_index + step) % completion_cycle.candidates.len();
        let completed_line = completion_cycle.candidates[completion_cycle.current_index].clone();
        // End the cycle after a unique match, so that the next Tab can complete inside a directory.
        let has_multiple_candidates = completion_cycle.candidates.len() > 2;
        self.completion_cycle = has_multiple_candidates.then_some(completion_cycle);
        KeyResponse::Replace(completed_line)
    }

    /// Updates the preview for `line` and `cursor`. Returns the text to display after the line.
    pub fn update(&mut self, line: &str, cursor: usize) -> String {
        let is_single_line = line.len() < MAX_LINE_BYTES && !line.contains('\n');
        self.preview = if is_single_line {
            self.context.preview_line(line, cursor)
        } else {
            LinePreview::default()
        };
        if !self.is_aimed(line) {
            self.aim = None;
        }
        let inline_hint = self.format_inline_hint(line).unwrap_or_default();
        self.displayed_text = format!("{line}{inline_hint}");
        let color_mode = self.screen.profile().color_mode;
        let mut suffix = if inline_hint.is_empty() {
            inline_hint
        } else {
            CellStyle::Faint.format_text(&inline_hint, color_mode)
        };
        if let Some(grid) = self.render_grid_preview() {
            self.displayed_text += &"\n".repeat(grid.height());
            suffix += &format!("\n{}", grid.display(color_mode).to_string().trim_end());
        }
        suffix
    }

    /// Returns the grid to draw below the line, cropped to the terminal height, or `None` if there
    /// is no grid or it does not fit.
    fn render_grid_preview(&self) -> Option<TextBuffer> {
        /// The extra lines of an excerpt: the omitted row count, the floor and the ruler.
        const RESERVED_ROW_COUNT: usize = 3;
        if !self.screen.profile().is_graphical() {
            return None;
        }
        let terminal_size = self.screen.terminal_size();
        let line_row_count = compute_max_row_count(
            &(" ".repeat(self.prompt_width) + &self.displayed_text),
            terminal_size.column_count,
        );
        let row_count = terminal_size.row_count.saturating_sub(line_row_count + RESERVED_ROW_COUNT);
        let grid = self.preview.evaluated.as_ref()?.build_grid().render_excerpt(row_count);
        (row_count > 0 && grid.width() < terminal_size.column_count).then_some(grid)
    }

    fn format_inline_hint(&self, line: &str) -> Option<String> {
        if !self.screen.profile().is_graphical() {
            // A screen reader would repeat the hint on every key, so show it only for a selection.
            let simulation = self.preview.simulation?;
            let note = self.aim.as_ref()?.note.as_ref().map_or_default(|note| format!("; {note}"));
            let StopReason::Locked(lock) = simulation.stop_reason else { return None };

            return Some(format!("  -> {}{note}", messages::describe_lock(&lock)));
        }
        let inline_hint = format!("  -> {}", self.preview.inline_hint.as_ref()?);
        let column_count = self.screen.terminal_size().column_count;
        let line_width = (self.prompt_width + line.len()) % column_count;
        // Start a new row instead of letting the terminal split a word.
        let separator = if line_width + inline_hint.len() < column_count { "" } else { "\n" };
        Some(format!("{separator}{inline_hint}"))
    }

    /// Returns the escape sequences that update the frame with the line's preview. They must be
    /// written immediately before `prompt`.
    pub fn render_frame_update(&mut self, prompt: &str) -> String {
        let Some(board) = &self.context.board else { return String::new() };
        if !self.screen.profile().is_graphical() {
            return String::new();
        }
        let column_count = self.screen.terminal_size().column_count;
        let row_count =
            compute_max_row_count(&format!("{prompt}{}", self.displayed_text), column_count);
        let mut frame = match self.preview.simulation {
            Some(MoveSimulation { stop_reason: StopReason::Locked(lock), .. }) => board
                .build_frame(column_count)
                .highlight_placement(lock.piece)
                .mark_covered_cells(lock.piece),
            Some(MoveSimulation { piece: Some(piece), .. }) => {
                board.build_frame(column_count).highlight_intermediate_position(piece)
            }
            _ => board.build_frame(column_count),
        };
        if let Some(note) = self.aim.as_ref().and_then(|aim| aim.note.as_ref()) {
            frame = frame.note(note);
        }
        let buffer = frame.draw();
        let had_frame_preview = self.has_frame_preview;
        self.has_frame_preview = self.preview.simulation.is_some();
        let mut text = String::new();
        if (had_frame_preview || self.has_frame_preview) && !self.screen.is_frame_visible(row_count)
        {
            text = self.screen.render_frame(buffer.clone(), "");
        }
        text + &self.screen.render_frame_diff(buffer, row_count)
    }

    /// Returns `line` with its first error highlighted and unprintable characters replaced by `?`.
    pub fn highlight_error(&self, line: &str) -> String {
        let sanitize = |text: &str| text.replace(is_unprintable, "?");
        let parts = self.preview.error_range.clone().and_then(|error_range| {
            Some([
                line.get(..error_range.start)?,
                line.get(error_range.clone())?,
                line.get(error_range.end..)?,
            ])
        });
        let Some([before, error_text, after]) = parts else { return sanitize(line) };
        let error_text =
            CellStyle::Warning.format_text(&sanitize(error_text), self.screen.profile().color_mode);
        format!("{}{error_text}{}", sanitize(before), sanitize(after))
    }
}

/// Returns `true` if `c` is a control character other than tab or newline.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() && !matches!(c, '\t' | '\n')
}

/// Returns an upper bound on the rows that `text` and a trailing cursor occupy at `column_count`
/// columns. Except for a tab, a character's width never exceeds its UTF-8 length.
fn compute_max_row_count(text: &str, column_count: usize) -> usize {
    const TAB_WIDTH: usize = 8;
    let compute_width = |line: &str| line.len() + TAB_WIDTH * line.matches('\t').count();
    text.split('\n').map(|line| compute_width(line) / column_count + 1).sum()
}
