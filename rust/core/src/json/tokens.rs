//! The tokens of JSON text, less its comments.
//!
//! Punctuation, counting numbers and text without escapes, which are nearly all of a file, are picked out here.
//! jsonc-parser reads the rest.

use std::borrow::Cow;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::tree::Span;

const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// What stands where a token should.
pub(super) struct Unscanned {
    pub(super) span: Span,
    pub(super) message: String,
}

type Scanned<'a> = Result<Option<Token<'a>>, Box<Unscanned>>;

pub(super) struct Tokens<'a> {
    text: &'a str,
    /// That of the latest token.
    pub(super) span: Span,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, span: Span::default() }
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Scanned<'a> {
        let (bytes, mut start) = (self.text.as_bytes(), self.span.end as usize);
        while matches!(bytes.get(start), Some(b' ' | b'\t' | b'\n')) {
            start += 1;
        }
        let mut end = start + 1;
        let token = match bytes.get(start) {
            Some(b'{') => Token::OpenBrace,
            Some(b'}') => Token::CloseBrace,
            Some(b'[') => Token::OpenBracket,
            Some(b']') => Token::CloseBracket,
            Some(b',') => Token::Comma,
            Some(b':') => Token::Colon,
            Some(b'"') => {
                end += plain_length(&bytes[end..]);
                if bytes.get(end) != Some(&b'"') {
                    return self.scan(start);
                }
                end += 1;
                Token::String(Cow::Borrowed(&self.text[start + 1..end - 1]))
            }
            Some(b'1'..=b'9') => {
                end += bytes[end..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                if !matches!(bytes.get(end), Some(b',' | b' ' | b'\n' | b'}' | b']')) {
                    return self.scan(start);
                }
                Token::Number(&self.text[start..end])
            }
            _ => return self.scan(start),
        };
        self.span = Span { start: start as u32, end: end as u32 };
        Ok(Some(token))
    }

    fn scan(&mut self, from: usize) -> Scanned<'a> {
        let mut scanner = Scanner::new(&self.text[from..], &STRICT);
        let span = |start, end| Span { start: (from + start) as u32, end: (from + end) as u32 };
        loop {
            let token = scanner.scan().map_err(|error| Unscanned {
                span: span(error.range().start, error.range().end),
                message: format!("this is not JSON: {}", error.kind()),
            })?;
            self.span = span(scanner.token_start(), scanner.token_end());
            match token {
                Some(Token::CommentLine(_) | Token::CommentBlock(_)) => {}
                Some(Token::String(_)) if self.text[self.span.range()].bytes().any(|byte| byte < b' ') => {
                    let message = "this text lacks its closing quote, or holds a line break or tab (write \\n or \\t)";
                    return Err(Box::new(Unscanned { span: self.span, message: message.to_owned() }));
                }
                token => return Ok(token),
            }
        }
    }
}

/// How many bytes come before the first quote, backslash or control character. It looks at eight at a time.
#[inline(always)]
fn plain_length(bytes: &[u8]) -> usize {
    let all = |byte: u8| u64::from_le_bytes([byte; 8]);
    // The top bit of each byte below `limit`. A borrow can mark later bytes too, but never an earlier one.
    let below = |word: u64, limit: u8| word.wrapping_sub(all(limit)) & !word & all(0x80);
    let (words, rest) = bytes.as_chunks();
    for (index, word) in words.iter().map(|&word| u64::from_le_bytes(word)).enumerate() {
        let stops = below(word ^ all(b'"'), 1) | below(word ^ all(b'\\'), 1) | below(word, b' ');
        if stops != 0 {
            return index * 8 + stops.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + rest.iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')).count()
}

#[cfg(test)]
mod tests {
    use super::plain_length;

    #[test]
    fn plain_text_ends_at_the_first_quote_backslash_or_control_character_wherever_it_lies() {
        let is_stop = |byte: u8| byte == b'"' || byte == b'\\' || byte < 32;
        for (filler, byte) in (0..=255).filter(|&byte| !is_stop(byte)).flat_map(|a| (0..=255).map(move |b| (a, b))) {
            for position in 0..19 {
                let mut bytes = [filler; 19];
                bytes[position] = byte;
                assert_eq!(plain_length(&bytes), if is_stop(byte) { position } else { 19 }, "{bytes:?}");
            }
        }
    }
}
