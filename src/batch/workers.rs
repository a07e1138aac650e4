//! Evaluates chunks on worker threads and delivers the results in input order.

use std::io::{self, Read};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::{mem, thread};

use super::entry::Token;
use super::error::Error;
use super::kernel;
use super::parse::chunk_reader::{Chunk, ChunkReader};
use super::parse::lexer::LexerOutput;

/// The output of [`process_chunk`].
pub struct ChunkResult {
    /// `lexer_output.tokens` is empty if `formatted_results` is `Some`.
    pub lexer_output: LexerOutput,
    /// The output text, or `None` if the tokens must be evaluated sequentially after the previous
    /// chunk.
    pub formatted_results: Option<Vec<u8>>,
}

/// Tokenizes `chunk`, and evaluates it if it consists of complete lines. `token_buffer` is reused
/// across calls, because the allocator would otherwise return its memory to the OS after each
/// chunk.
pub fn process_chunk(chunk: Chunk, token_buffer: &mut Vec<Token>) -> ChunkResult {
    let has_complete_lines = !matches!(chunk, Chunk::PartialLine(_));
    let mut lexer_output = chunk.into_lexer_output(mem::take(token_buffer));
    // On overflow, fall back to sequential evaluation, which reports the line number.
    let formatted_results =
        if has_complete_lines { kernel::evaluate_lines(&lexer_output.tokens).ok() } else { None };
    if formatted_results.is_some() {
        *token_buffer = mem::take(&mut lexer_output.tokens);
    }
    ChunkResult { lexer_output, formatted_results }
}

/// The receiver for the result of one chunk.
type ResultReceiver = Receiver<io::Result<ChunkResult>>;

/// Processes the remaining chunks of `reader` on `job_count` threads and calls `handle_result` with
/// each result in input order.
pub fn process_chunks_in_parallel<R: Read + Send>(
    reader: &mut ChunkReader<R>,
    job_count: usize,
    mut handle_result: impl FnMut(ChunkResult) -> Result<(), Error>,
) -> Result<(), Error> {
    let reader = &Mutex::new(reader);
    thread::scope(|scope| {
        let (queue_sender, queue_receiver) = sync_channel::<ResultReceiver>(job_count + 2);
        for _ in 0..job_count {
            let queue_sender = queue_sender.clone();
            // Ignore a spawn failure, because the output does not depend on the thread count.
            let _ = thread::Builder::new()
                .spawn_scoped(scope, move || run_worker(reader, &queue_sender));
        }
        drop(queue_sender);
        for result_receiver in queue_receiver {
            // `recv` fails only if the worker panicked; `thread::scope` propagates the panic.
            let Ok(chunk_result) = result_receiver.recv() else { break };
            handle_result(chunk_result.map_err(Error::Read)?)?;
        }
        Ok(())
    })
}

/// Processes chunks from `reader` until the input ends or the result receiver is dropped.
fn run_worker<R: Read>(
    reader: &Mutex<&mut ChunkReader<R>>,
    queue_sender: &SyncSender<ResultReceiver>,
) {
    let mut buffer = Vec::new();
    let mut token_buffer = Vec::new();
    while let Ok(mut reader) = reader.lock() {
        let Some(chunk) = reader.read_chunk(&mut buffer).transpose() else { return };
        // Enqueue the receiver while holding the lock, so that results stay in input order.
        let (result_sender, result_receiver) = sync_channel(1);
        if queue_sender.send(result_receiver).is_err() {
            return;
        }
        drop(reader);
        if result_sender.send(chunk.map(|chunk| process_chunk(chunk, &mut token_buffer))).is_err() {
            return;
        }
    }
}
