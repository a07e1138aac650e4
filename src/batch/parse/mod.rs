//! Reads input in chunks of whole lines and converts it to one-byte tokens.

pub mod chunk_reader;
pub mod grammar;
pub mod lexer;
mod scan;
