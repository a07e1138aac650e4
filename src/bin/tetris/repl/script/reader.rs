//! An incremental line reader that yields each line of a script as soon as it is complete.

use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8};
use tetris::text::{SplitCrlfFilter, measure_line_end};

const MAX_LINE_MIB: usize = 64;

/// Reads UTF-8, or UTF-16 after a byte-order mark, with LF, CRLF or CR line ends.
pub struct LineReader<R> {
    input: R,
    /// Detects a byte-order mark incrementally, so a short first line does not block on more input.
    decoder: Decoder,
    text: String,
    /// The byte offset of the next line in `text`.
    line_start: usize,
    /// The offset at which to resume searching: `text[line_start..search_offset]` has no line end.
    search_offset: usize,
    crlf_filter: SplitCrlfFilter,
    is_eof: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ReadScriptError {
    #[error("cannot read the script")]
    Io(#[from] io::Error),
    #[error("a line of the script is longer than {MAX_LINE_MIB} MiB")]
    LineTooLong,
}

impl<R: Read> LineReader<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            decoder: UTF_8.new_decoder(),
            text: String::new(),
            line_start: 0,
            search_offset: 0,
            crlf_filter: SplitCrlfFilter::default(),
            is_eof: false,
        }
    }

    /// Returns the next line, or `None` if no complete line is buffered.
    pub fn next_line(&mut self) -> Option<&str> {
        self.search_offset = self.search_offset.max(self.line_start);
        let Some(offset) =
            memchr::memchr2(b'\n', b'\r', &self.text.as_bytes()[self.search_offset..])
        else {
            self.search_offset = self.text.len();
            return None;
        };
        let line_range = self.line_start..self.search_offset + offset;
        self.line_start =
            line_range.end + measure_line_end(&self.text.as_bytes()[line_range.end..]);
        Some(&self.text[line_range])
    }

    /// Blocks until more input is read. Call only after [`Self::next_line`] returns `None`. Returns
    /// `false` if no lines remain.
    pub fn fill_buffer(&mut self) -> Result<bool, ReadScriptError> {
        if self.is_eof {
            return Ok(false);
        }
        self.text.drain(..self.line_start);
        self.line_start = 0;
        self.search_offset = self.text.len();
        if self.text.len() > MAX_LINE_MIB << 20 {
            return Err(ReadScriptError::LineTooLong);
        }
        let mut bytes = [0; 1 << 16];
        let byte_count = self.input.read(&mut bytes)?;
        self.is_eof = byte_count == 0;
        self.text.reserve(self.decoder.max_utf8_buffer_length(byte_count).unwrap_or_default());
        let _ = self.decoder.decode_to_string(&bytes[..byte_count], &mut self.text, self.is_eof);
        // The skipped LF follows a line end, so no partial line precedes it.
        self.line_start =
            self.crlf_filter.count_skipped_bytes(&self.text.as_bytes()[self.search_offset..]);
        if self.is_eof && self.line_start < self.text.len() {
            self.text.push('\n');
        }
        Ok(true)
    }
}
