//! Terminal I/O in full-screen mode: draws text buffers and reads input events.

use std::fmt::Write as _;
use std::io;
use std::time::Duration;

use tetris::frontend::ColorMode;
use tetris::view::TextBuffer;

use crate::render::diff;
use crate::terminal::keyboard::{
    self, Event, Key, KeyEvent, KeyEventKind, Keyboard, Modifier, Waker,
};
use crate::terminal::{self, CONTINUED, NEEDS_REDRAW, TerminalGuard, TerminalSize};

const CLEAR_SCREEN: &str = "\x1b[2J";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputEvent {
    Key(KeyEvent),
    /// Ctrl-C, which quits regardless of the key bindings.
    Interrupt,
    /// Ctrl-Z.
    Suspend,
    ReleaseEventsEnabled,
    /// The terminal lost focus, so it will not report the release of held keys.
    FocusLost,
    None,
}

pub struct FullScreenDisplay {
    keyboard: Keyboard,
    waker: Waker,
    guard: TerminalGuard,
    color_mode: ColorMode,
    terminal_size: TerminalSize,
    /// The current screen contents, or `None` if a full redraw is required.
    front_buffer: Option<FrontBuffer>,
}

struct FrontBuffer {
    buffer: TextBuffer,
    /// The size that was used to centre `buffer`.
    required_size: TerminalSize,
}

impl FullScreenDisplay {
    pub fn open(color_mode: ColorMode) -> io::Result<Self> {
        let (keyboard, waker) = Keyboard::new()?;
        let signal_waker = waker.clone();
        let guard =
            terminal::acquire_terminal(keyboard::FULL_SCREEN_MODES, move |_| signal_waker.wake())?;
        CONTINUED.take();
        NEEDS_REDRAW.take();
        let terminal_size = terminal::get_terminal_size().unwrap_or(TerminalSize::STANDARD);
        Ok(Self { keyboard, waker, guard, color_mode, terminal_size, front_buffer: None })
    }

    /// Restores the terminal and returns the typeahead: text that was typed but not yet handled.
    pub fn close(mut self) -> io::Result<String> {
        self.guard.leave_modes()?;
        let typeahead = self.keyboard.drain_events()?.into_iter().filter_map(|event| match event {
            Event::Key(key_event)
                if key_event.kind == KeyEventKind::Press
                    && key_event.modifier == Modifier::None =>
            {
                if key_event.key == Key::Enter {
                    Some('\n')
                } else {
                    key_event.text
                }
            }
            _ => None,
        });
        Ok(typeahead.collect())
    }

    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    pub fn can_fit(&self, required_size: TerminalSize) -> bool {
        self.terminal_size.contains(required_size)
    }

    /// Returns `true` if the process has resumed from a suspension since the previous call.
    pub fn take_continued_flag(&self) -> bool {
        CONTINUED.take()
    }

    /// Restores the terminal and suspends the job, if job control is available. Drains pending
    /// events first, so that no key release reaches the shell.
    pub fn suspend_job(&mut self) -> io::Result<()> {
        if !terminal::can_suspend() {
            return Ok(());
        }
        self.guard.leave_modes()?;
        self.keyboard.drain_events()?;
        terminal::suspend_job()
    }

    /// Blocks until an input event arrives or `timeout` expires.
    pub fn poll_event(&mut self, timeout: Option<Duration>) -> io::Result<InputEvent> {
        let event = self.keyboard.poll_event(timeout)?;
        if NEEDS_REDRAW.take() {
            self.invalidate_screen();
        }
        Ok(match event {
            Some(Event::Key(key_event)) => {
                match_shortcut(key_event).unwrap_or(InputEvent::Key(key_event))
            }
            Some(Event::ReleaseEventsEnabled) => InputEvent::ReleaseEventsEnabled,
            Some(Event::FocusLost) => InputEvent::FocusLost,
            #[cfg(windows)]
            Some(Event::Resized) => {
                self.invalidate_screen();
                InputEvent::None
            }
            _ => InputEvent::None,
        })
    }

    fn invalidate_screen(&mut self) {
        self.terminal_size = terminal::get_terminal_size().unwrap_or(TerminalSize::STANDARD);
        self.front_buffer = None;
    }

    /// Draws `buffer` in a centred area of `required_size`, or a warning if the terminal is
    /// smaller.
    pub fn draw_buffer(
        &mut self,
        mut buffer: TextBuffer,
        mut required_size: TerminalSize,
    ) -> io::Result<()> {
        if !self.can_fit(required_size) {
            buffer = render_size_warning(required_size);
            required_size = self.terminal_size;
        }
        let left = (self.terminal_size.column_count - required_size.column_count) / 2;
        let top = (self.terminal_size.row_count - required_size.row_count) / 2;
        buffer.truncate_width(self.terminal_size.column_count - left);

        let mut text = String::new();
        let previous_buffer = match self
            .front_buffer
            .take()
            .filter(|front_buffer| front_buffer.required_size == required_size)
        {
            Some(front_buffer) => front_buffer.buffer,
            None => {
                text += CLEAR_SCREEN;
                TextBuffer::default()
            }
        };
        for change in diff::diff_cells(&previous_buffer, &buffer)
            .into_iter()
            .filter(|change| change.y < required_size.row_count)
        {
            let x = left + change.columns.start;
            let cells = buffer.display_span(change.columns, change.y, self.color_mode);
            let _ = write!(text, "\x1b[{};{}H{cells}", top + change.y + 1, x + 1);
        }
        self.front_buffer = Some(FrontBuffer { buffer, required_size });
        // Use a single write so that a partially drawn frame is never visible.
        self.guard.write_text(&text)
    }
}

fn match_shortcut(key_event: KeyEvent) -> Option<InputEvent> {
    if key_event.modifier != Modifier::Control || key_event.kind != KeyEventKind::Press {
        return None;
    }
    match key_event.key {
        Key::Char('c') => Some(InputEvent::Interrupt),
        Key::Char('z') => Some(InputEvent::Suspend),
        _ => None,
    }
}

pub fn render_size_warning(
    TerminalSize { column_count: columns, row_count: rows }: TerminalSize,
) -> TextBuffer {
    TextBuffer::from_text(&format!(
        "Paused: the window\nis too small.\nIt needs {columns}x{rows}.\nCtrl-C quits."
    ))
}
