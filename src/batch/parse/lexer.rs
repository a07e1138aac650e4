//! Converts text to tokens: one per entry and one per line end.
//!
//! A line with an invalid word becomes the single token [`Token::INVALID_LINE`], which also
//! terminates the line.

use fearless_simd::dispatch;

use super::grammar::{self, Delimiter, is_word_boundary};
use super::scan::scan_tokens;
use crate::batch::entry::Token;
use crate::batch::error::ParseEntryError;
use crate::simd;
use crate::text::measure_line_end;

/// The maximum number of characters of an invalid word that are stored in its error.
const MAX_WORD_CHARS: usize = 20;
/// The maximum number of bytes of a word that the lexer examines.
pub const MAX_WORD_BYTES: usize = MAX_WORD_CHARS * char::MAX_LEN_UTF8;

/// The result of tokenizing one part of the input.
#[derive(Debug, Default)]
pub struct LexerOutput {
    pub tokens: Vec<Token>,
    /// The invalid entries, with 1-based line numbers relative to the tokenized text.
    pub parse_errors: Vec<ParseEntryError>,
    /// The number of lines that end in the tokenized text.
    pub line_count: u64,
}

/// The lexer's behavior on an invalid entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorPolicy {
    /// Stop at the invalid entry and emit no token for its line.
    Stop,
    Continue,
}

/// The lexer's state within the current line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum LexerState {
    BetweenWords,
    /// The lexer is skipping a comment.
    Comment,
    /// The lexer is skipping the rest of a line after an invalid word. [`Token::INVALID_LINE`] has
    /// already terminated the line.
    InvalidLine,
}

/// An incremental lexer. The input may be supplied in parts that are split between words,
/// but not within a CRLF.
#[derive(Debug)]
pub struct Lexer {
    error_policy: ErrorPolicy,
    state: LexerState,
    /// The number of characters of the current line in earlier parts.
    column_offset: u64,
}

impl Lexer {
    pub fn new(error_policy: ErrorPolicy) -> Self {
        Self { error_policy, state: LexerState::BetweenWords, column_offset: 0 }
    }

    /// Tokenizes `text`, the next part of the input.
    pub fn tokenize(&mut self, text: &[u8]) -> LexerOutput {
        self.tokenize_with_buffer(text, Vec::new())
    }

    /// Tokenizes `text`, the next part of the input, reusing the allocation of `tokens`.
    pub fn tokenize_with_buffer(&mut self, text: &[u8], mut tokens: Vec<Token>) -> LexerOutput {
        tokens.clear();
        tokens.reserve(text.len() / 2);
        let mut output = LexerOutput { tokens, ..LexerOutput::default() };
        let mut offset = 0;
        while offset < text.len() {
            if self.state == LexerState::BetweenWords {
                let rest = &text[offset..];
                let scan_result = dispatch!(simd::detect_level(), simd => scan_tokens(simd, rest, &mut output.tokens));
                offset += scan_result.byte_count;
                output.line_count += scan_result.line_end_count;
            }
            // `scan_tokens` always leaves at least one byte unconsumed.
            offset += self.read_lexeme(text, offset, &mut output);
            if self.error_policy == ErrorPolicy::Stop && !output.parse_errors.is_empty() {
                output.tokens.pop();
                break;
            }
        }
        self.column_offset = self.count_line_chars(&text[..offset]);
        output
    }

    /// Consumes the word, delimiter or skipped text at `offset` and returns its length in bytes.
    fn read_lexeme(&mut self, text: &[u8], offset: usize, output: &mut LexerOutput) -> usize {
        let rest = &text[offset..];

        let delimiter = grammar::parse_delimiter(rest);
        if self.state != LexerState::BetweenWords && !matches!(delimiter, Some(Delimiter::LineEnd))
        {
            return memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        }
        match delimiter {
            Some(Delimiter::LineEnd) => {
                self.end_line(output);
                measure_line_end(rest)
            }
            Some(Delimiter::Separator(length)) => length,
            Some(Delimiter::Comment) => {
                self.state = LexerState::Comment;
                1
            }
            None => self.read_word(text, offset, output),
        }
    }

    fn end_line(&mut self, output: &mut LexerOutput) {
        if self.state != LexerState::InvalidLine {
            output.tokens.push(Token::LINE_END);
            output.line_count += 1;
        }
        self.state = LexerState::BetweenWords;
    }

    /// Consumes the word at `offset`. Returns its length if it is an entry. Otherwise records a
    /// parse error and returns 0; the word is then skipped with the rest of its line.
    fn read_word(&mut self, text: &[u8], offset: usize, output: &mut LexerOutput) -> usize {
        if let Some((&pair, remainder)) = text[offset..].split_first_chunk()
            && let Some(entry) = grammar::parse_entry(pair)
            && is_word_boundary(remainder)
        {
            output.tokens.push(entry.to_token());
            return pair.len();
        }
        output.line_count += 1;
        output.parse_errors.push(self.create_parse_error(text, offset, output.line_count));
        // Discard the tokens already emitted for this line.
        let last_line_end = output.tokens.iter().rposition(|token| token.is_line_end());
        output.tokens.truncate(last_line_end.map_or(0, |line_end_index| line_end_index + 1));
        output.tokens.push(Token::INVALID_LINE);
        self.state = LexerState::InvalidLine;
        0
    }

    /// Creates the error for the invalid word at `offset` in `text`, on line number `line`.
    #[cold]
    fn create_parse_error(&self, text: &[u8], offset: usize, line: u64) -> ParseEntryError {
        let (prefix, rest) = text.split_at(offset);
        let length = (1..MAX_WORD_BYTES)
            .find(|&length| is_word_boundary(&rest[length..]))
            .unwrap_or(MAX_WORD_BYTES);
        ParseEntryError {
            line,
            column: self.count_line_chars(prefix) + 1,
            word: String::from_utf8_lossy(&rest[..length]).chars().take(MAX_WORD_CHARS).collect(),
        }
    }

    /// Returns the number of characters consumed on the current line. `consumed_text` is the
    /// consumed prefix of the current part.
    fn count_line_chars(&self, consumed_text: &[u8]) -> u64 {
        match memchr::memrchr2(b'\n', b'\r', consumed_text) {
            Some(line_end) => count_chars(&consumed_text[line_end + 1..]),
            None => self.column_offset + count_chars(consumed_text),
        }
    }
}

fn count_chars(utf8: &[u8]) -> u64 {
    if utf8.is_ascii() {
        return utf8.len() as u64;
    }
    // Count all bytes except UTF-8 continuation bytes (10xxxxxx).
    utf8.iter().filter(|&&byte| byte >> 6 != 0b10).count() as u64
}
