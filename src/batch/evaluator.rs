//! Evaluates a stream of sequences, writing each result as soon as its line has been read.

use std::io::{self, BufWriter, Read, Write};
use std::num::NonZeroUsize;
use std::{fmt, mem, thread};

use super::entry::{Entry, Token};
use super::error::{Error, ParseEntryError};
use super::parse::chunk_reader::{ChunkReader, READ_SIZE};
use super::parse::lexer::ErrorPolicy;
use super::workers::{self, ChunkResult};
use super::{ERROR_OUTPUT, Stack};
use crate::text;

/// Input of up to this many bytes is evaluated without spawning a thread.
const PARALLEL_THRESHOLD_BYTES: u64 = READ_SIZE as u64;
/// The maximum number of worker threads. Reads are serialized and each worker has its own buffers,
/// so the limit bounds memory use.
const MAX_JOBS: usize = 8;

/// Callbacks that can write additional output, such as rendered grids, between the results.
pub trait StepObserver {
    /// Handles the drop of `entry`, which is on input line `line`.
    ///
    /// # Errors
    ///
    /// Returns an error if writing to `output` fails.
    fn on_step(&mut self, line: u64, entry: Entry, output: &mut dyn Write) -> io::Result<()>;

    /// Handles the end of the sequence on input line `line`. `stack` is the final stack, or `None`
    /// if the line contains an invalid entry.
    ///
    /// # Errors
    ///
    /// Returns an error if writing to `output` fails.
    fn on_sequence_end(
        &mut self,
        line: u64,
        stack: Option<&Stack>,
        output: &mut dyn Write,
    ) -> io::Result<()>;
}

/// Reads one sequence per line and writes the final stack height of each.
///
/// ```
/// let input = String::from("Q0\r\ni0, i4, q8");
/// let mut output = Vec::new();
/// tetris::batch::Evaluator::new().run(input.as_bytes(), &mut output)?;
/// assert_eq!(output, b"2\n1\n");
/// # Ok::<(), tetris::batch::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Evaluator<'a> {
    job_count: Option<NonZeroUsize>,
    error_handler: Option<ErrorHandler<'a>>,
    observer: Option<&'a mut dyn StepObserver>,
}

type ErrorHandler<'a> = &'a mut dyn FnMut(&[ParseEntryError]);

impl<'a> Evaluator<'a> {
    /// Creates an evaluator that uses the available cores, up to 8, and stops at the first invalid
    /// entry.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits the number of worker threads for a large input to `jobs`.
    pub fn jobs(self, jobs: NonZeroUsize) -> Self {
        Self { job_count: Some(jobs), ..self }
    }

    /// Continues after invalid entries: writes `error` as the result of each invalid line and
    /// passes the parse errors to `error_handler`. A line whose stack overflows also gets `error`,
    /// and [`run`](Self::run) returns the first such overflow after the last line.
    pub fn keep_going(self, error_handler: &'a mut dyn FnMut(&[ParseEntryError])) -> Self {
        Self { error_handler: Some(error_handler), ..self }
    }

    /// Sets an `observer` that can write output before each result. Evaluation then runs entirely
    /// on the calling thread.
    pub fn with_observer(self, observer: &'a mut dyn StepObserver) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Evaluates every line of `input` and writes the results to `output`.
    ///
    /// # Errors
    ///
    /// Returns an error if an entry is invalid (unless [`keep_going`](Self::keep_going) is set), a
    /// stack overflows, or a read or write fails. All earlier results are written and flushed
    /// first.
    pub fn run(self, input: impl Read + Send, output: impl Write) -> Result<(), Error> {
        let error_policy =
            if self.error_handler.is_some() { ErrorPolicy::Continue } else { ErrorPolicy::Stop };
        let mut reader = ChunkReader::new(text::decode_utf8(input), error_policy);
        let has_observer = self.observer.is_some();
        let requested_job_count = self.job_count;
        let mut writer = ResultWriter {
            options: self,
            line: 1,
            stack: None,
            has_line_overflowed: false,
            first_overflow: None,
            output: BufWriter::with_capacity(1 << 16, output),
        };

        let mut may_spawn_workers = true;
        let mut buffer = Vec::new();
        let mut token_buffer = Vec::new();
        while let Some(chunk) = reader.read_chunk(&mut buffer).map_err(Error::Read)? {
            if has_observer {
                writer.write_chunk_result(ChunkResult {
                    lexer_output: chunk.into_lexer_output(Vec::new()),
                    formatted_results: None,
                })?;
                continue;
            }
            writer.write_chunk_result(workers::process_chunk(chunk, &mut token_buffer))?;
            if reader.bytes_read > PARALLEL_THRESHOLD_BYTES && mem::take(&mut may_spawn_workers) {
                let job_count = resolve_job_count(requested_job_count);
                if job_count > 1 {
                    // If no worker thread can be spawned, the call below leaves `reader` unread.
                    let write_result = |chunk_result| writer.write_chunk_result(chunk_result);
                    workers::process_chunks_in_parallel(&mut reader, job_count, write_result)?;
                }
            }
        }
        writer.first_overflow.map_or(Ok(()), Err)
    }
}

impl fmt::Debug for Evaluator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evaluator").field("jobs", &self.job_count).finish_non_exhaustive()
    }
}

fn resolve_job_count(requested_count: Option<NonZeroUsize>) -> usize {
    let job_count = requested_count.or_else(|| thread::available_parallelism().ok());
    job_count.map_or(1, usize::from).min(MAX_JOBS)
}

/// The sequential stage of evaluation, which consumes chunk results in input order.
struct ResultWriter<'a, W: Write> {
    options: Evaluator<'a>,
    /// The 1-based number of the first line of the next chunk.
    line: u64,
    /// The stack of the current line, or `None` before its first entry.
    stack: Option<Stack>,
    has_line_overflowed: bool,
    first_overflow: Option<Error>,
    output: BufWriter<W>,
}

impl<W: Write> ResultWriter<'_, W> {
    /// Writes and flushes the results of a chunk, then reports its parse errors.
    fn write_chunk_result(
        &mut self,
        ChunkResult { lexer_output, formatted_results }: ChunkResult,
    ) -> Result<(), Error> {
        let write_result = match formatted_results {
            Some(formatted_results) => {
                self.output.write_all(&formatted_results).map_err(Error::Write)
            }
            None => self.evaluate_tokens(self.line, &lexer_output.tokens),
        };
        self.output.flush().map_err(Error::Write)?;
        write_result?;

        let mut parse_errors = lexer_output.parse_errors;
        for parse_error in &mut parse_errors {
            parse_error.line += self.line - 1;
        }
        self.line += lexer_output.line_count;
        if parse_errors.is_empty() {
            return Ok(());
        }
        let Some(error_handler) = &mut self.options.error_handler else {
            return Err(Error::Entry(parse_errors.remove(0)));
        };
        error_handler(&parse_errors);
        Ok(())
    }

    /// Evaluates `tokens` sequentially, starting at line number `line`. Supports lines that span
    /// chunks, and calls the observer.
    fn evaluate_tokens(&mut self, mut line: u64, mut tokens: &[Token]) -> Result<(), Error> {
        loop {
            let (entries, rest) = tokens.split_at(Token::count_entries(tokens));
            self.push_entries(line, entries)?;
            let Some((&end_token, remaining_tokens)) = rest.split_first() else { return Ok(()) };
            self.write_line_result(line, end_token).map_err(Error::Write)?;
            line += 1;
            tokens = remaining_tokens;
        }
    }

    fn push_entries(&mut self, line: u64, entries: &[Token]) -> Result<(), Error> {
        if entries.is_empty() || self.has_line_overflowed {
            return Ok(());
        }
        let push_result = self.stack.get_or_insert_default().push_tokens(entries.iter().copied());
        if let Err(error) = push_result.map_err(|cause| Error::Overflow { line, cause }) {
            if self.options.error_handler.is_none() {
                return Err(error);
            }
            self.stack = None;
            self.has_line_overflowed = true;
            self.first_overflow.get_or_insert(error);
            return Ok(());
        }
        if let Some(observer) = &mut self.options.observer {
            for entry in entries.iter().filter_map(|token| token.to_entry()) {
                observer.on_step(line, entry, &mut self.output).map_err(Error::Write)?;
            }
        }
        Ok(())
    }

    fn write_line_result(&mut self, line: u64, end_token: Token) -> io::Result<()> {
        let stack = self.stack.take();
        let has_overflowed = mem::take(&mut self.has_line_overflowed);
        if end_token == Token::LINE_END && stack.is_none() && !has_overflowed {
            return Ok(());
        }
        let final_stack = stack.as_ref().filter(|_| end_token == Token::LINE_END);
        if let Some(observer) = &mut self.options.observer {
            observer.on_sequence_end(line, final_stack, &mut self.output)?;
        }
        match final_stack {
            Some(stack) => writeln!(self.output, "{}", stack.height()),
            None => self.output.write_all(ERROR_OUTPUT),
        }
    }
}
