//! Keyboard input on Unix.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::Event;
use super::decoder::KeyDecoder;
use crate::terminal::{InputMode, TerminalModes};

/// Enables the alternate screen, focus reporting, bracketed paste and the kitty keyboard protocol,
/// and disables the cursor and line wrapping. Protocol support is queried asynchronously: the
/// response arrives as an event. The screen is erased on exit, because some terminals have no
/// alternate screen.
pub const FULL_SCREEN_MODES: TerminalModes = TerminalModes {
    input_mode: InputMode::Raw,
    enter_sequence: "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1004h\x1b[?2004h\x1b[>15u\x1b[?u",
    leave_sequence: "\x1b[<u\x1b[?2004l\x1b[?1004l\x1b[?7h\x1b[0m\x1b[?25h\x1b[H\x1b[J\x1b[?1049l",
};

/// Every terminal responds to this query, and the response follows all earlier input.
const DEVICE_ATTRIBUTES_QUERY: &[u8] = b"\x1b[c";
const QUERY_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Keyboard {
    decoder: KeyDecoder,
    events: VecDeque<Event>,
    last_read_time: Instant,
    reports_releases: bool,
    wake_receiver: UnixStream,
}

/// Interrupts [`Keyboard::poll_event`] from another thread.
#[derive(Clone)]
pub struct Waker(Arc<UnixStream>);

impl Waker {
    pub fn wake(&self) {
        // The write fails only if the receiver is closed or wake-ups are already pending.
        let _ = (&*self.0).write(&[0]);
    }
}

impl Keyboard {
    pub fn new() -> io::Result<(Self, Waker)> {
        let (wake_sender, wake_receiver) = UnixStream::pair()?;
        wake_sender.set_nonblocking(true)?;
        let keyboard = Self {
            decoder: KeyDecoder::default(),
            events: VecDeque::new(),
            last_read_time: Instant::now(),
            reports_releases: false,
            wake_receiver,
        };
        Ok((keyboard, Waker(Arc::new(wake_sender))))
    }

    /// Blocks until an event arrives or `timeout` expires. May return `None` before the timeout.
    pub fn poll_event(&mut self, timeout: Option<Duration>) -> io::Result<Option<Event>> {
        if self.events.is_empty() {
            self.read_events(timeout)?;
        }
        let event = self.events.pop_front();
        self.reports_releases |= event == Some(Event::ReleaseEventsEnabled);
        Ok(event)
    }

    fn read_events(&mut self, timeout: Option<Duration>) -> io::Result<()> {
        let decoder_timeout = self
            .decoder
            .timeout()
            .map(|timeout| timeout.saturating_sub(self.last_read_time.elapsed()));
        let timeout = [timeout, decoder_timeout].into_iter().flatten().min();
        let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
        let stdin = io::stdin();
        let mut poll_fds =
            [PollFd::new(&stdin, PollFlags::IN), PollFd::new(&self.wake_receiver, PollFlags::IN)];
        match poll(&mut poll_fds, timeout.as_ref()) {
            Err(Errno::INTR) => return Ok(()),
            poll_result => poll_result?,
        };
        let [has_input, is_woken] = poll_fds.map(|poll_fd| !poll_fd.revents().is_empty());

        let mut bytes = [0; 1024];
        if is_woken {
            let _ = self.wake_receiver.read(&mut bytes)?;
        }
        if has_input {
            // Read the file descriptor directly: `poll` cannot detect data in the `Stdin` buffer.
            let byte_count = rustix::io::retry_on_intr(|| rustix::io::read(&stdin, &mut bytes))?;
            if byte_count == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            self.decoder.feed_bytes(&bytes[..byte_count], &mut self.events);
            self.last_read_time = Instant::now();
        } else if self
            .decoder
            .timeout()
            .is_some_and(|timeout| self.last_read_time.elapsed() >= timeout)
        {
            self.events.extend(self.decoder.flush_pending());
        }
        Ok(())
    }

    /// Returns all queued and in-flight events. Call this after restoring the terminal modes;
    /// otherwise, on a slow connection, a key release could reach the shell as text.
    pub fn drain_events(&mut self) -> io::Result<Vec<Event>> {
        if self.reports_releases || self.events.contains(&Event::ReleaseEventsEnabled) {
            let mut stdout = io::stdout();
            stdout.write_all(DEVICE_ATTRIBUTES_QUERY)?;
            stdout.flush()?;
            let query_time = Instant::now();
            while !self.events.contains(&Event::DeviceAttributes)
                && query_time.elapsed() < QUERY_TIMEOUT
            {
                self.read_events(Some(QUERY_TIMEOUT.saturating_sub(query_time.elapsed())))?;
            }
        }
        Ok(self.events.drain(..).collect())
    }
}
