//! `tetris gen`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;
use clap::value_parser;
use tetris::batch::{Generator, Sequence, Stack, Style};

use super::Result;
use crate::diagnostics::WRITE_ERROR_CONTEXT;
use crate::game_number;

/// The maximum sequence length if `--pieces` is not given.
const DEFAULT_MAX_LENGTH: usize = 60;
/// The buffer size in bytes that triggers a write, and the maximum entry count per chunk.
const CHUNK_SIZE: usize = 1 << 16;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The number of sequences to generate
    #[arg(long, value_name = "N", default_value_t = 100)]
    lines: u64,
    /// The number of pieces per sequence [default: random, from 1 to 60]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    pieces: Option<u32>,
    /// The seed of the sequences, which are the same on every platform [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(args: &Args) -> Result {
    let mut generator =
        Generator::new(args.seed.unwrap_or_else(game_number::generate_seed), Style::Clearing);
    let mut stdout = io::stdout().lock();
    let mut buffer = Vec::new();
    let mut chunk = Sequence::default();
    let mut stack = Stack::default();
    for _ in 0..args.lines {
        let mut remaining_count = args.pieces.map_or_else(
            || generator.generate_length(DEFAULT_MAX_LENGTH),
            |piece_count| piece_count as usize,
        );
        stack.clear();
        while remaining_count > 0 {
            if buffer.len() >= CHUNK_SIZE {
                stdout.write_all(&buffer).context(WRITE_ERROR_CONTEXT)?;
                buffer.clear();
            }
            let entry_count = remaining_count.min(CHUNK_SIZE);
            chunk.0.clear();
            generator.extend(&mut chunk, &mut stack, entry_count)?;
            buffer.extend(chunk.0.iter().flat_map(|entry| {
                let [letter, digit] = entry.to_bytes();
                [letter, digit, b',']
            }));
            remaining_count -= entry_count;
        }
        buffer.pop();
        buffer.push(b'\n');
    }
    stdout.write_all(&buffer).context(WRITE_ERROR_CONTEXT)?;
    Ok(ExitCode::SUCCESS)
}
