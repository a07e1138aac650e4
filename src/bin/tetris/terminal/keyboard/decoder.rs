//! Decodes terminal input into events: plain characters, legacy escape sequences, and the kitty
//! keyboard protocol, which also reports key releases and base layout keys.
//!
//! Incomplete input is discarded after a short timeout, so no typed sequence can block later keys
//! indefinitely.

use std::time::Duration;

use super::{Event, Key, KeyEvent, KeyEventKind, Modifier};

const ESC: u8 = 0x1b;
const PASTE_END: &[u8] = b"\x1b[201~";
/// An upper bound on the length of the escape sequences that the decoder recognizes.
const MAX_SEQUENCE_LENGTH: usize = 64;
/// The timeouts for an incomplete escape sequence and for an unterminated bracketed paste.
const SEQUENCE_TIMEOUT: Duration = Duration::from_millis(50);
const PASTE_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Debug, Default)]
pub struct KeyDecoder {
    /// The bytes of an incomplete token.
    pending_bytes: Vec<u8>,
    /// Whether a bracketed paste is in progress. Pasted text is skipped so that it cannot move a
    /// piece.
    is_in_paste: bool,
    layout: KeyboardLayout,
}

/// The keyboard layout, as inferred from the key events so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum KeyboardLayout {
    #[default]
    Unknown,
    Latin,
}

/// One decoded unit of input.
enum Token {
    Event(Event),
    PasteStart,
    Ignored,
}

impl KeyDecoder {
    pub fn feed_bytes(&mut self, bytes: &[u8], events: &mut impl Extend<Event>) {
        self.pending_bytes.extend_from_slice(bytes);
        let mut rest = self.pending_bytes.as_slice();
        loop {
            if self.is_in_paste {
                let Some(end_index) = memchr::memmem::find(rest, PASTE_END) else {
                    rest = &rest[rest.len().saturating_sub(PASTE_END.len())..];
                    break;
                };
                rest = &rest[end_index + PASTE_END.len()..];
                self.is_in_paste = false;
            }
            let Some((token, length)) = decode_token(rest, &mut self.layout) else { break };
            rest = &rest[length..];
            match token {
                Token::Event(event) => events.extend([event]),
                Token::PasteStart => self.is_in_paste = true,
                Token::Ignored => {}
            }
        }
        self.pending_bytes = rest.to_vec();
    }

    /// Returns how long to wait for more bytes before calling [`Self::flush_pending`], or `None` if
    /// no input is incomplete.
    pub fn timeout(&self) -> Option<Duration> {
        if self.is_in_paste {
            return Some(PASTE_TIMEOUT);
        }
        (!self.pending_bytes.is_empty()).then_some(SEQUENCE_TIMEOUT)
    }

    /// Discards incomplete input. Returns an Esc key press if that input was a lone `ESC` byte.
    pub fn flush_pending(&mut self) -> Option<Event> {
        let is_escape_key = self.pending_bytes == [ESC] && !self.is_in_paste;
        *self = Self { layout: self.layout, ..Self::default() };
        is_escape_key.then(|| create_press_event(Key::Escape, Modifier::None))
    }
}

/// Returns the first token in `bytes` and its byte length, or `None` if the token is incomplete.
fn decode_token(bytes: &[u8], layout: &mut KeyboardLayout) -> Option<(Token, usize)> {
    match bytes {
        [] | [ESC] | [ESC, b'[', b'['] => None,
        // The Linux console's escape sequences for F1 to F5.
        [ESC, b'[', b'[', _, ..] => Some((Token::Ignored, 4)),
        [ESC, b'[' | b'O', rest @ ..] => {
            let length = count_parameter_bytes(rest);
            let (parameters, rest) = rest.split_at(length);
            let final_byte = *rest.first()?;
            if !final_byte.is_ascii_graphic() {
                return Some((Token::Ignored, 2 + length));
            }
            let parameters = str::from_utf8(parameters).unwrap_or_default();
            Some((decode_sequence(parameters, final_byte, layout), 2 + length + 1))
        }
        // The Linux console's escape sequence for Shift-Tab.
        [ESC, b'\t', ..] => Some((Token::Ignored, 2)),
        [ESC, ..b' ', ..] => Some((create_press_token(Key::Escape), 1)),
        // A key with the Alt modifier.
        [ESC, rest @ ..] => decode_character(rest).map(|(_, length)| (Token::Ignored, 1 + length)),
        _ => decode_character(bytes),
    }
}

/// Decodes the UTF-8 character at the start of `bytes` as a key press. Returns the token and its
/// byte length, or `None` if the character is incomplete.
fn decode_character(bytes: &[u8]) -> Option<(Token, usize)> {
    let length = (bytes[0].leading_ones() as usize).clamp(1, char::MAX_LEN_UTF8);
    let c = match str::from_utf8(&bytes[..length.min(bytes.len())]) {
        Ok(text) => text.chars().next()?,
        Err(error) => return error.error_len().map(|length| (Token::Ignored, length)),
    };
    let event = if let Some(key) = decode_named_key(c) {
        create_press_event(key, Modifier::None)
    } else if c < ' ' {
        // Ctrl-A is 1, Ctrl-B is 2, and so on.
        create_press_event(Key::Char(char::from(b'a' - 1 + c as u8)), Modifier::Control)
    } else {
        let key = Key::from_char(c);
        Event::Key(KeyEvent {
            key,
            physical_key: key,
            text: Some(c),
            modifier: Modifier::None,
            kind: KeyEventKind::Press,
        })
    };
    Some((Token::Event(event), length))
}

/// Returns the number of leading parameter bytes in `bytes`. Intermediate bytes are not counted,
/// because rxvt uses `$` as the final byte for some keys.
fn count_parameter_bytes(bytes: &[u8]) -> usize {
    bytes.iter().take(MAX_SEQUENCE_LENGTH).take_while(|byte| (b'0'..b'@').contains(byte)).count()
}

/// Decodes the escape sequence that consists of `parameters` and `final_byte`.
fn decode_sequence(parameters: &str, final_byte: u8, layout: &mut KeyboardLayout) -> Token {
    match (parameters.strip_prefix('?'), final_byte) {
        (Some(_), b'c') => Token::Event(Event::DeviceAttributes),
        (Some(flags), b'u') if has_event_types_flag(flags) => {
            Token::Event(Event::ReleaseEventsEnabled)
        }
        (None, b'O') => Token::Event(Event::FocusLost),
        (None, b'~') if parameters == "200" => Token::PasteStart,
        (None, b'A'..=b'D' | b'u') => decode_key_event(parameters, final_byte, layout)
            .map_or(Token::Ignored, |key_event| Token::Event(Event::Key(key_event))),
        _ => Token::Ignored,
    }
}

fn has_event_types_flag(kitty_flags: &str) -> bool {
    const REPORT_EVENT_TYPES: u32 = 2;
    kitty_flags.parse::<u32>().is_ok_and(|flags| flags & REPORT_EVENT_TYPES != 0)
}

/// Decodes an arrow key or kitty key sequence. `parameters` has the format
/// `code:shifted:base;modifiers:event_type`, and any field may be omitted.
fn decode_key_event(
    parameters: &str,
    final_byte: u8,
    layout: &mut KeyboardLayout,
) -> Option<KeyEvent> {
    const SHIFT: u32 = 1;
    const CONTROL: u32 = 4;
    const CAPS_LOCK: u32 = 64;
    const NUM_LOCK: u32 = 128;
    const LAST_LATIN: char = '\u{24f}';

    let parse_parameter = |group_index: usize, index: usize| {
        parameters.split(';').nth(group_index)?.split(':').nth(index)?.parse::<u32>().ok()
    };
    // The protocol encodes the modifiers as 1 + the bit mask.
    let modifiers = parse_parameter(1, 0).unwrap_or(1).saturating_sub(1);
    let modifier = match modifiers & !(SHIFT | CAPS_LOCK | NUM_LOCK) {
        0 => Modifier::None,
        CONTROL => Modifier::Control,
        _ => Modifier::Other,
    };
    let kind = match parse_parameter(1, 1) {
        Some(2) => KeyEventKind::Repeat,
        Some(3) => KeyEventKind::Release,
        _ => KeyEventKind::Press,
    };
    let create_event_without_text =
        |key| KeyEvent { key, physical_key: key, text: None, modifier, kind };
    if final_byte != b'u' {
        return Some(create_event_without_text(decode_arrow_key(final_byte)));
    }

    let [code, shifted, base] =
        [0, 1, 2].map(|index| parse_parameter(0, index).and_then(char::from_u32));
    let code = code?;
    let code = decode_keypad_symbol(code).unwrap_or(code);
    if let Some(key) = decode_named_key(code) {
        return Some(create_event_without_text(key));
    }
    // Modifier keys, function keys and similar keys have codes in the Unicode Private Use Area.
    if ('\u{e000}'..='\u{f8ff}').contains(&code) {
        return None;
    }
    if code.is_ascii_alphabetic() {
        *layout = KeyboardLayout::Latin;
    }
    let latin_code = base.filter(|_| code > LAST_LATIN).unwrap_or(code);
    // Greek and Hebrew layouts have ASCII punctuation on the physical Q and W keys. Dvorak has
    // different punctuation on those keys and must not be remapped.
    let physical_code = match (code, base) {
        (';' | '/', Some(base @ 'q')) | ('\'', Some(base @ 'w'))
            if *layout != KeyboardLayout::Latin =>
        {
            base
        }
        _ => latin_code,
    };
    let is_shifted = modifiers & SHIFT != 0;
    let text = shifted.filter(|_| is_shifted).unwrap_or(code);
    let symbol = match shifted.filter(char::is_ascii) {
        Some(shifted) if is_shifted => shifted,
        None if is_shifted && latin_code == ';' => ':',
        _ => latin_code,
    };
    Some(KeyEvent {
        key: Key::from_char(symbol),
        physical_key: Key::from_char(physical_code),
        text: Some(text),
        modifier,
        kind,
    })
}

/// Returns the character of the keypad key `code`. Kitty's keypad codes start at 57399.
fn decode_keypad_symbol(code: char) -> Option<char> {
    let index = u32::from(code).checked_sub(57399)?;
    "0123456789./*-+\r=,".chars().nth(index as usize)
}

/// Returns the non-character key for `code`, or `None` if there is none.
fn decode_named_key(code: char) -> Option<Key> {
    Some(match code {
        // Outside raw mode, the terminal translates Enter to a line feed.
        '\r' | '\n' => Key::Enter,
        '\t' => Key::Tab,
        '\x7f' | '\x08' => Key::Backspace,
        '\x1b' => Key::Escape,
        // Keypad arrow keys.
        '\u{e049}' => Key::Left,
        '\u{e04a}' => Key::Right,
        '\u{e04b}' => Key::Up,
        '\u{e04c}' => Key::Down,
        _ => return None,
    })
}

fn decode_arrow_key(final_byte: u8) -> Key {
    match final_byte {
        b'A' => Key::Up,
        b'B' => Key::Down,
        b'C' => Key::Right,
        _ => Key::Left,
    }
}

fn create_press_event(key: Key, modifier: Modifier) -> Event {
    Event::Key(KeyEvent { key, physical_key: key, text: None, modifier, kind: KeyEventKind::Press })
}

fn create_press_token(key: Key) -> Token {
    Token::Event(create_press_event(key, Modifier::None))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Feeds `bytes` to a decoder in chunks of `chunk_size`, flushes it, and returns the unmodified
    /// key presses.
    fn decode_pressed_keys(bytes: &[u8], chunk_size: usize) -> Vec<Key> {
        let mut decoder = KeyDecoder::default();
        let mut events = Vec::new();
        for chunk in bytes.chunks(chunk_size) {
            decoder.feed_bytes(chunk, &mut events);
        }
        events.extend(decoder.flush_pending());
        let extract_pressed_key = |event| match event {
            Event::Key(KeyEvent {
                key,
                kind: KeyEventKind::Press,
                modifier: Modifier::None,
                ..
            }) => Some(key),
            _ => None,
        };
        events.into_iter().filter_map(extract_pressed_key).collect()
    }

    #[test]
    fn decoding_is_independent_of_chunk_size() {
        let q = Key::Char('q');
        let cases: &[(&[u8], &[Key])] = &[
            (b"Q\x1b[D\x1bOA\x1b", &[q, Key::Left, Key::Up, Key::Escape]),
            (b"\x1b]q\x1bPq\x1b_q", &[q, q, q]),
            (b"\x1b\x1b[C", &[Key::Escape, Key::Right]),
            (b"\x1b[\x03q", &[q]),
            (b"\x1b[57403u\x1b[57413u\x1b[57414u", &[Key::Char('4'), Key::Char('+'), Key::Enter]),
            (b"\x1b[200~ \x1b[D\x1b[201~q", &[q]),
            (b"\xff\xd0q\xd0\x99", &[q, Key::Char('й')]),
            (b"\x1b[1081::113u\x1b[1081::113;1:3u", &[q]),
            (b"\x1b[113::97u", &[q]),
            (b"\x1b[57441;2u\x1b[59:58;2u\x1b[1078:1046:59;2u", &[Key::Char(':'); 2]),
            (b"\x1b[15~\x1bOP\x1b[<0;1;1M\x1b[99999999999u", &[]),
        ];
        for (bytes, expected) in cases {
            for chunk_size in [1, 2, 100] {
                assert_eq!(
                    decode_pressed_keys(bytes, chunk_size),
                    *expected,
                    "{}",
                    bytes.escape_ascii()
                );
            }
        }
    }

    #[test]
    fn terminfo_sequences_decode_to_arrow_keys_or_are_ignored() {
        let table = include_str!("../../../../../tests/data/terminal-keys.txt");
        let entries: Vec<_> = table.lines().filter_map(|line| line.split_once('\t')).collect();
        let find_arrow_key = |name| match name {
            "kcub1" | "kLFT" => Some(Key::Left),
            "kcuf1" | "kRIT" => Some(Key::Right),
            "kcuu1" | "kUP" => Some(Key::Up),
            "kcud1" | "kDN" => Some(Key::Down),
            _ => None,
        };
        for &(name, sequence) in &entries {
            // A key on one terminal may send the same sequence as an arrow key on another.
            let expected_key = entries
                .iter()
                .filter(|entry| entry.1 == sequence)
                .find_map(|entry| find_arrow_key(entry.0));
            let bytes = sequence.replace("\\E", "\x1b").replace("^I", "\t") + "q";
            for chunk_size in [1, 100] {
                let mut keys = decode_pressed_keys(bytes.as_bytes(), chunk_size);
                assert_eq!(
                    keys.pop(),
                    Some(Key::Char('q')),
                    "{name} {sequence} consumed the next key"
                );
                assert!(
                    keys.is_empty() || keys == Vec::from_iter(expected_key),
                    "{name} {sequence}: {keys:?}"
                );
            }
        }
    }

    #[test]
    fn base_layout_key_is_used_only_for_non_latin_layouts() {
        let decode_last_physical_key = |bytes: &str| {
            let mut events = Vec::new();
            KeyDecoder::default().feed_bytes(bytes.as_bytes(), &mut events);
            let Some(Event::Key(key_event)) = events.pop() else {
                panic!("no key event in {bytes:?}")
            };
            key_event.physical_key
        };
        assert_eq!(decode_last_physical_key("\x1b[59::113u"), Key::Char('q'), "Greek");
        assert_eq!(decode_last_physical_key("\x1b[39::113u"), Key::Char('\''), "Dvorak");
        assert_eq!(
            decode_last_physical_key("\x1b[104::106u\x1b[59::113u"),
            Key::Char(';'),
            "programmer's Dvorak"
        );
        assert_eq!(decode_last_physical_key("\x1b[305::114u"), Key::Char('ı'), "Turkish F");
    }
}
