//! Splits a stream into chunks of complete lines, returning a chunk as soon as a line is complete.
//!
//! Only one thread at a time can use the reader, so it does little besides I/O. Line numbers are
//! relative to the chunk, because the line count of a chunk is known only after tokenizing.

use std::io::{self, Read};

use super::grammar::{Delimiter, parse_delimiter};
use super::lexer::{ErrorPolicy, Lexer, LexerOutput, MAX_WORD_BYTES};
use crate::batch::entry::Token;
use crate::text::SplitCrlfFilter;

/// The size of each read, in bytes: small enough to stay in a core's cache, and large enough to
/// amortize the system call.
pub const READ_SIZE: usize = 256 << 10;
/// The maximum buffered line length. A longer line is split across chunks and is therefore
/// evaluated sequentially.
const MAX_BUFFERED_LINE_BYTES: usize = 1_500_000;
/// The offset of the text in a read buffer. Some AMD CPUs copy four times slower when the
/// destination's page offset exceeds the source's by up to 31 bytes, as it would at offset 0.
const BUFFER_OFFSET: usize = 64;

pub enum Chunk<'a> {
    /// Complete lines that have not been tokenized.
    Text(&'a [u8], ErrorPolicy),
    Lines(LexerOutput),
    /// Part of a long line. If that line ends in this chunk, complete lines may follow it.
    PartialLine(LexerOutput),
}

impl Chunk<'_> {
    pub fn into_lexer_output(self, token_buffer: Vec<Token>) -> LexerOutput {
        match self {
            Self::Text(text, error_policy) => {
                Lexer::new(error_policy).tokenize_with_buffer(text, token_buffer)
            }
            Self::Lines(lexer_output) | Self::PartialLine(lexer_output) => lexer_output,
        }
    }
}

pub struct ChunkReader<R> {
    input: R,
    error_policy: ErrorPolicy,
    /// The bytes read past the end of the previous chunk. Contains no line end.
    remainder: Vec<u8>,
    crlf_filter: SplitCrlfFilter,
    /// The lexer state of a long line that continues in the next chunk.
    long_line_lexer: Option<Lexer>,
    is_finished: bool,
    pub bytes_read: u64,
}

/// Describes the bytes in a read buffer. Offsets are relative to [`BUFFER_OFFSET`].
struct FillResult {
    length: usize,
    /// The offset just past the last line end, if any.
    complete_lines_end: Option<usize>,
    /// `true` if the last read returned [`READ_SIZE`] bytes. Otherwise the next read may block.
    is_full_read: bool,
}

impl<R: Read> ChunkReader<R> {
    pub fn new(input: R, error_policy: ErrorPolicy) -> Self {
        Self {
            input,
            error_policy,
            remainder: Vec::new(),
            crlf_filter: SplitCrlfFilter::default(),
            long_line_lexer: None,
            is_finished: false,
            bytes_read: 0,
        }
    }

    /// Returns the next chunk, or `None` when the reader is finished. Stops reading as soon as a
    /// line is complete. The chunk may borrow `buffer`, which avoids copying the text.
    pub fn read_chunk<'a>(&mut self, buffer: &'a mut Vec<u8>) -> io::Result<Option<Chunk<'a>>> {
        if self.is_finished {
            return Ok(None);
        }
        let fill_result = self.fill_buffer(buffer).inspect_err(|_| self.is_finished = true)?;
        let buffer = &buffer[BUFFER_OFFSET..][..fill_result.length];
        let end = fill_result.complete_lines_end.unwrap_or_else(|| find_split_offset(buffer));
        self.remainder.clear();
        self.remainder.extend_from_slice(&buffer[end..]);

        let text = &buffer[self.crlf_filter.count_skipped_bytes(&buffer[..end])..end];
        let has_complete_lines =
            self.long_line_lexer.is_none() && fill_result.complete_lines_end.is_some();
        // After a short read, `ErrorPolicy::Stop` must detect an invalid entry here, before another
        // thread blocks on input that may never arrive.
        if has_complete_lines
            && (fill_result.is_full_read || self.error_policy == ErrorPolicy::Continue)
        {
            return Ok(Some(Chunk::Text(text, self.error_policy)));
        }
        let mut lexer = self.long_line_lexer.take().unwrap_or(Lexer::new(self.error_policy));
        let lexer_output = lexer.tokenize(text);
        self.is_finished |=
            self.error_policy == ErrorPolicy::Stop && !lexer_output.parse_errors.is_empty();
        self.long_line_lexer = fill_result.complete_lines_end.is_none().then_some(lexer);
        Ok(Some(if has_complete_lines {
            Chunk::Lines(lexer_output)
        } else {
            Chunk::PartialLine(lexer_output)
        }))
    }

    /// Copies `remainder` into `buffer`, then reads until a line end is found or the line exceeds
    /// [`MAX_BUFFERED_LINE_BYTES`].
    fn fill_buffer(&mut self, buffer: &mut Vec<u8>) -> io::Result<FillResult> {
        let mut length = self.remainder.len();
        buffer.resize(buffer.len().max(BUFFER_OFFSET + length), 0);
        buffer[BUFFER_OFFSET..][..length].copy_from_slice(&self.remainder);
        loop {
            buffer.resize(buffer.len().max(BUFFER_OFFSET + length + READ_SIZE), 0);
            let read_buffer = &mut buffer[BUFFER_OFFSET + length..][..READ_SIZE];
            let byte_count = self.read_input(read_buffer)?;
            let line_end = memchr::memrchr2(b'\n', b'\r', &read_buffer[..byte_count]);
            let complete_lines_end = line_end.map(|offset| length + offset + 1);
            length += byte_count;
            if complete_lines_end.is_some()
                || self.long_line_lexer.is_some()
                || length > MAX_BUFFERED_LINE_BYTES
            {
                return Ok(FillResult {
                    length,
                    complete_lines_end,
                    is_full_read: byte_count == READ_SIZE,
                });
            }
        }
    }

    /// Reads once into `buffer` and returns the byte count. At end of input, writes one LF instead,
    /// because the last line may be unterminated.
    fn read_input(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = loop {
            match self.input.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.bytes_read += byte_count as u64;
        if byte_count > 0 {
            return Ok(byte_count);
        }
        self.is_finished = true;
        buffer[0] = b'\n';
        Ok(1)
    }
}

/// Returns the last offset at which `text` can be split without splitting a word that could be an
/// entry or be quoted in an error message.
fn find_split_offset(text: &[u8]) -> usize {
    let min_offset = text.len().saturating_sub(2 * MAX_WORD_BYTES);
    for offset in (min_offset..text.len()).rev() {
        match parse_delimiter(&text[offset..]) {
            Some(Delimiter::Separator(length)) => return offset + length,
            Some(Delimiter::LineEnd | Delimiter::Comment) | None => {}
        }
    }
    // If `min_offset > 0`, the last `2 * MAX_WORD_BYTES` bytes have no separator, so they are an
    // invalid word or part of a comment, and any split offset is safe.
    if min_offset > 0 { text.len() } else { 0 }
}
