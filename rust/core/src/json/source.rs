//! A decoded file, which turns byte offsets into lines and columns only when a problem needs them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use super::sheet::CellMap;
use crate::problem::{Excerpt, Problem};

/// Bytes between remembered positions: minified files have one huge line, so an index of lines would not do.
const STRIDE: usize = 1024;
/// Bytes of a long line kept on each side of a fault.
const CONTEXT: usize = 100;

type LineAndColumn = (u32, u32);

/// What `encoding_rs::UTF_8.decode` gives. That would put the tables of every Asian encoding into a game's download.
pub(crate) fn decode_lossily(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding, bool) {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    if encoding == UTF_8 {
        let text = String::from_utf8_lossy(&bytes[mark..]);
        let is_malformed = matches!(text, Cow::Owned(_));
        return (text, encoding, is_malformed);
    }
    let (pairs, odd) = bytes[mark..].as_chunks();
    let unit = if encoding == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
    // Half a unit counts as half a pair.
    let units: Vec<u16> = pairs.iter().copied().map(unit).chain(odd.iter().map(|_| 0xD800)).collect();
    let text = String::from_utf16(&units);
    let is_malformed = text.is_err();
    (text.unwrap_or_else(|_| String::from_utf16_lossy(&units)).into(), encoding, is_malformed)
}

/// The text of a file, with `\n` for each line ending. It is read as UTF-8, unless a byte-order mark says UTF-16.
pub(super) fn decode(file: &str, bytes: &[u8]) -> Result<String, Box<Problem>> {
    let (text, encoding, is_malformed) = decode_lossily(bytes);
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() };
    let (offset, message) = if let Some(offset) = text.find('\0') {
        let advice = "remove it or, if the file is UTF-32 or UTF-16 without a byte-order mark, save it as UTF-8";
        (offset, format!("here is a zero byte, an invisible control character; {advice}"))
    } else if is_malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        (offset, format!("this is not valid {}; save the file as UTF-8", encoding.name()))
    } else {
        return Ok(text);
    };
    let (line, column) = advance((1, 1), &text.as_bytes()[..offset]);
    Err(Box::new(Problem { line, column, ..Problem::in_file(file, "invalid_encoding", message) }))
}

/// As [`decode`], for a file whose faults are told in one sentence.
pub(crate) fn decode_or_explain(bytes: &[u8]) -> Result<String, String> {
    decode("", bytes)
        .map_err(|problem| format!("{} (line {}, column {})", problem.message, problem.line, problem.column))
}

pub(super) struct Source {
    file: String,
    pub(super) text: String,
    checkpoints: OnceLock<Vec<LineAndColumn>>,
    /// Set if the text is the translation of a sheet.
    cells: OnceLock<Box<CellMap>>,
}

impl Source {
    pub(super) fn new(file: &str, text: String) -> Self {
        Self { file: file.to_owned(), text, checkpoints: OnceLock::new(), cells: OnceLock::new() }
    }

    pub(super) fn file(&self) -> &str {
        &self.file
    }

    /// From now on, its problems point at these cells.
    pub(super) fn come_from(&self, cells: CellMap) {
        self.cells.get_or_init(|| Box::new(cells));
    }

    pub(super) fn problem(&self, span: Range<usize>, code: &'static str, message: String) -> Problem {
        if let Some(cells) = self.cells.get() {
            return cells.problem(span.start, code, message);
        }
        let start = self.text.floor_char_boundary(span.start);
        let (line, column) = self.position(start);
        let excerpt = Some(Box::new(self.excerpt(start..span.end)));
        Problem { line, column, excerpt, ..Problem::in_file(&self.file, code, message) }
    }

    fn position(&self, offset: usize) -> LineAndColumn {
        let bytes = self.text.as_bytes();
        let checkpoints = self.checkpoints.get_or_init(|| {
            let mut checkpoints = vec![(1, 1)];
            for (index, chunk) in bytes.chunks(STRIDE).enumerate() {
                checkpoints.push(advance(checkpoints[index], chunk));
            }
            checkpoints
        });
        advance(checkpoints[offset / STRIDE], &bytes[offset - offset % STRIDE..offset])
    }

    fn excerpt(&self, span: Range<usize>) -> Excerpt {
        let before = &self.text[self.text.floor_char_boundary(span.start.saturating_sub(CONTEXT))..span.start];
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = &self.text[span.start..self.text.floor_char_boundary(span.start + CONTEXT)];
        let after = after.split('\n').next().unwrap_or_default();
        let marked = before.len()..before.len() + after.floor_char_boundary(span.len());
        Excerpt { text: format!("{before}{after}"), marked }
    }
}

fn advance(from: LineAndColumn, bytes: &[u8]) -> LineAndColumn {
    bytes.iter().fold(from, |(line, column), byte| match byte {
        b'\n' => (line + 1, 1),
        // The later bytes of a multi-byte character.
        0x80..=0xBF => (line, column),
        _ => (line, column + 1),
    })
}
