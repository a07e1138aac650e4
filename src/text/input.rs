//! Decodes user input and splits it into lines.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Returns a reader that decodes `input` to UTF-8 and strips the byte-order mark. Invalid UTF-8
/// passes through, so that the caller can report the invalid bytes.
pub fn decode_utf8(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// Splits `text` into lines terminated by LF, CRLF or CR.
pub fn split_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut remaining = text;
    std::iter::from_fn(move || {
        if remaining.is_empty() {
            return None;
        }
        let Some(end) = remaining.bytes().position(|byte| matches!(byte, b'\n' | b'\r')) else {
            return Some(std::mem::take(&mut remaining));
        };
        let (line, tail) = remaining.split_at(end);
        remaining = tail.strip_prefix("\r\n").unwrap_or(&tail[1..]);
        Some(line)
    })
}

/// Detects a CRLF that is split between two blocks of a stream, so that it counts as one line end.
#[derive(Debug, Default)]
pub struct SplitCrlfFilter {
    is_after_cr: bool,
}

impl SplitCrlfFilter {
    /// Returns the number of leading bytes to skip in `block`, the next block of the stream: 1 if
    /// it starts with the LF of a split CRLF, and otherwise 0.
    pub fn count_skipped_bytes(&mut self, block: &[u8]) -> usize {
        let Some(&last_byte) = block.last() else { return 0 };
        let is_after_cr = std::mem::replace(&mut self.is_after_cr, last_byte == b'\r');
        usize::from(is_after_cr && block[0] == b'\n')
    }
}

/// Returns the length in bytes of the line end at the start of `text`: 2 for CRLF, otherwise 1.
pub fn measure_line_end(text: &[u8]) -> usize {
    if text.starts_with(b"\r\n") { 2 } else { 1 }
}
