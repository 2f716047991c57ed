//! Turns the bytes of a text file into a string, whichever editor saved it.

/// Why bytes are not text, and where the readable part ends.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message} (line {line}, column {column})")]
#[non_exhaustive]
pub struct DecodeError {
    /// The cause, for a designer.
    pub message: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
}

impl DecodeError {
    fn after(readable: String, cause: &str) -> Self {
        let readable = with_line_feeds(readable);
        let last_line = readable.rsplit('\n').next().unwrap_or_default();
        Self {
            message: format!("{cause}; save the file as UTF-8"),
            line: (readable.matches('\n').count() + 1) as u32,
            column: (last_line.chars().count() + 1) as u32,
        }
    }
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Every line ending becomes `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    // JSON starts with an ASCII character, so a zero beside it gives away unmarked UTF-16.
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] | [1..=0xFF, 0, 0, 0, ..] | [0, 0, 0, 1..=0xFF, ..] => {
            Err(DecodeError::after(String::new(), "UTF-32 is not supported"))
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0xFF, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0xFF, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    };
    text.map(with_line_feeds)
}

fn utf8(bytes: &[u8]) -> Result<String, DecodeError> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let (readable, rest) = bytes.split_at(error.valid_up_to());
        let cause = format!("byte 0x{:02X} is not valid UTF-8", rest[0]);
        DecodeError::after(String::from_utf8_lossy(readable).into_owned(), &cause)
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, DecodeError> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err(DecodeError::after(text, "this is not valid UTF-16")),
        }
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(DecodeError::after(text, "the UTF-16 text ends in mid-character")) }
}

fn with_line_feeds(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
