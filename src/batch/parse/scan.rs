//! The lexer's SIMD fast path. Processes 64-byte windows that contain only entries, single-byte
//! separators and line ends; the scalar lexer handles all other input. The lookup tables are
//! derived from the grammar.
//!
//! All bytes of a window are classified in parallel:
//!
//! ```text
//! text         Q  0  ,     T  3  CR LF
//! entries      1  .  .  .  1  .  .  .     a piece letter, a valid column, then a delimiter
//! line ends    .  .  .  .  .  .  .  1     an LF, or a CR with no LF after it
//! delimiters   .  .  1  1  .  .  1  1
//! ```
//!
//! The fast path applies if every byte is a delimiter, the first byte of an entry, or the second.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::grammar::SEPARATORS;
use crate::batch::entry::{Entry, Token, WIDTH, get_shape};
use crate::piece::Kind;

const WINDOW_BYTES: usize = u64::BITS as usize;
/// The number of bytes past a window needed to validate an entry that starts at its last byte.
const LOOKAHEAD_BYTES: usize = 2;

/// The amount of input consumed by one call to [`scan_tokens`].
#[derive(Debug, Default)]
pub struct ScanResult {
    pub byte_count: usize,
    pub line_end_count: u64,
}

/// Tokenizes the prefix of `text` to which the fast path applies, appending to `tokens`. Never
/// consumes all of `text`. `text` must start between words, and the unconsumed suffix also does.
#[inline(always)]
pub fn scan_tokens<S: Simd>(simd: S, text: &[u8], tokens: &mut Vec<Token>) -> ScanResult {
    let mut result = ScanResult::default();
    // Bit 0 is set if the window starts with the digit of the previous window's last entry.
    let mut carried_digit = 0;
    while let Some(window) =
        text[result.byte_count..].first_chunk::<{ WINDOW_BYTES + LOOKAHEAD_BYTES }>()
    {
        let bytes = u8x64::from_slice(simd, &window[..WINDOW_BYTES]);
        let next_bytes = u8x64::from_slice(simd, &window[1..][..WINDOW_BYTES]);
        let second_next_bytes = u8x64::from_slice(simd, &window[2..][..WINDOW_BYTES]);

        let (entry_tokens, is_entry) = decode_entries(bytes, next_bytes);
        let is_entry_start = is_entry & is_delimiter(second_next_bytes);
        let letter_mask = is_entry_start.to_bitmask();
        let digit_mask = letter_mask << 1 | carried_digit;
        let delimiter_mask = is_delimiter(bytes).to_bitmask();
        let is_fast_path = letter_mask | digit_mask | delimiter_mask == u64::MAX;
        if !is_fast_path {
            break;
        }

        let is_line_end =
            bytes.simd_eq(b'\n') | (bytes.simd_eq(b'\r') & !next_bytes.simd_eq(b'\n'));
        let all_tokens = is_line_end.select(u8x64::splat(simd, Token::LINE_END.0), entry_tokens);
        let is_token_start = is_entry_start | is_line_end;
        // Appending a full vector and then truncating avoids a loop.
        let token_count = tokens.len() + is_token_start.to_bitmask().count_ones() as usize;
        let packed_tokens: [u8; WINDOW_BYTES] = all_tokens.compress(is_token_start).into();
        tokens.extend_from_slice(&packed_tokens.map(Token));
        tokens.truncate(token_count);

        carried_digit = letter_mask >> (WINDOW_BYTES - 1);
        result.byte_count += WINDOW_BYTES;
        result.line_end_count += u64::from(is_line_end.to_bitmask().count_ones());
    }
    result.byte_count += carried_digit as usize;
    result
}

/// Returns a mask of the lanes of `bytes` that are a separator, CR or LF.
#[inline(always)]
fn is_delimiter<S: Simd>(bytes: u8x64<S>) -> mask8x64<S> {
    /// The delimiters, indexed by their low nibbles, which are all distinct. Unused elements
    /// contain LF, whose low nibble differs from their index, so they never match.
    const DELIMITERS: [u8; 16] = {
        let mut delimiters = [b'\n'; 16];
        delimiters[b'\r' as usize] = b'\r';
        let mut i = 0;
        while i < SEPARATORS.len() {
            let index = SEPARATORS[i] as usize % 16;
            assert!(delimiters[index] == b'\n' && index != b'\n' as usize);
            delimiters[index] = SEPARATORS[i];
            i += 1;
        }
        delimiters
    };
    look_up_low_nibbles(DELIMITERS, bytes).simd_eq(bytes)
}

/// Returns the token for each pair of lanes in `letters` and `digits`, and a mask of the pairs that
/// are valid entries.
///
/// One shuffle instruction indexes a 16-element table by the low nibble of each byte. The alphabet
/// needs two tables: `@` to `O` are 0x40 to 0x4F, and `P` to `_` are 0x50 to 0x5F.
#[inline(always)]
fn decode_entries<S: Simd>(letters: u8x64<S>, digits: u8x64<S>) -> (u8x64<S>, mask8x64<S>) {
    const A_TO_O: LetterTable = LetterTable::from_first_letter(b'@');
    const P_TO_Z: LetterTable = LetterTable::from_first_letter(b'P');
    const LOWERCASE_BIT: u8 = b'a' - b'A';

    let uppercase_letters = letters & !LOWERCASE_BIT;
    let is_letter = (uppercase_letters - b'@').simd_lt(32);
    let is_p_to_z = uppercase_letters.simd_ge(b'P');
    let first_tokens = is_p_to_z.select(
        look_up_low_nibbles(P_TO_Z.first_tokens, letters),
        look_up_low_nibbles(A_TO_O.first_tokens, letters),
    );
    let column_counts = is_p_to_z.select(
        look_up_low_nibbles(P_TO_Z.column_counts, letters),
        look_up_low_nibbles(A_TO_O.column_counts, letters),
    );
    // A non-digit byte wraps to an out-of-range column.
    let columns = digits - b'0';
    (first_tokens + columns, is_letter & columns.simd_lt(column_counts))
}

/// For each of 16 consecutive letters, the token for column 0 and the number of valid columns,
/// which is 0 if the letter is not a piece.
struct LetterTable {
    first_tokens: [u8; 16],
    column_counts: [u8; 16],
}

impl LetterTable {
    const fn from_first_letter(first_letter: u8) -> Self {
        let mut table = Self { first_tokens: [0; 16], column_counts: [0; 16] };
        let mut i = 0;
        while i < 16 {
            if let Some(kind) = Kind::from_letter((first_letter + i as u8) as char) {
                table.first_tokens[i] =
                    Entry::new(kind, 0).expect("column 0 is valid for every kind").to_token().0;
                table.column_counts[i] = WIDTH as u8 + 1 - get_shape(kind).width as u8;
            }
            i += 1;
        }
        table
    }
}

/// Returns the element of `table` at the low nibble of each lane of `bytes`.
#[inline(always)]
fn look_up_low_nibbles<S: Simd>(table: [u8; 16], bytes: u8x64<S>) -> u8x64<S> {
    let tables = u8x64::block_splat(table.simd_into(bytes.simd));
    tables.swizzle_dyn_within_blocks(bytes & 0x0F)
}
