//! One file of a package: its bytes, and what they say.

use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use foldhash::HashMap;

use crate::json::{self, Limits, Node, Origin, Sheet, decode_or_explain, is_sheet, rewrite_text};
use crate::package::Kind;
use crate::problem::Report;

pub(super) struct Document {
    /// `None` for a test.
    pub(super) kind: Option<Kind>,
    pub(super) path: String,
    /// Or the reason that it cannot be read.
    pub(super) bytes: Result<Vec<u8>, String>,
    pub(super) is_own: bool,
    /// It is not on disk yet, and `bytes` are those of an empty one.
    pub(super) is_new: bool,
    parsed: OnceLock<Result<Parsed, String>>,
}

pub(super) struct Parsed {
    pub(super) origin: Origin,
    pub(super) top: Node,
    /// Of the top's members, by key.
    positions: HashMap<String, usize>,
}

impl Parsed {
    pub(super) fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied().filter(|_| id != "$schema")
    }

    /// With their positions. Of two with the same id, only the first counts.
    pub(super) fn definitions(&self) -> impl Iterator<Item = (usize, &Node)> {
        let has_twins = self.positions.len() < self.top.members().len();
        self.top.members().iter().enumerate().filter(move |(position, member)| {
            member.key() != "$schema" && (!has_twins || self.position(member.key()) == Some(*position))
        })
    }
}

impl Document {
    pub(super) fn new(kind: Option<Kind>, path: String, bytes: Result<Vec<u8>, String>, is_own: bool) -> Self {
        Self { kind, path, bytes, is_own, is_new: false, parsed: OnceLock::new() }
    }

    pub(super) fn blank(kind: Kind, path: String) -> Self {
        let bytes = if is_sheet(&path) { Sheet::blank() } else { b"{}\n".to_vec() };
        Self { is_new: true, ..Self::new(Some(kind), path, Ok(bytes), true) }
    }

    pub(super) fn is_of(&self, kind: &str) -> bool {
        self.kind.is_some_and(|own| own.name == kind)
    }

    fn readable(&self) -> Result<&[u8], String> {
        self.bytes.as_deref().map_err(|why| format!("{} cannot be read: {why}", self.path))
    }

    pub(super) fn parsed(&self) -> Result<&Parsed, String> {
        let parse = || {
            let (bytes, limits) = (self.readable()?, &mut Limits::file());
            let origin = match self.kind {
                Some(kind) => kind.parse(&self.path, bytes, limits, &mut Report::default()),
                None => json::parse(&self.path, bytes, limits),
            };
            let origin = origin.map_err(|problem| problem.to_string())?;
            let top = origin.node().filter(|top| top.is_object()).cloned();
            let top = top.ok_or_else(|| format!("{} must hold an object", self.path))?;
            let positions = top.members().iter().enumerate().rev().map(|(at, member)| (member.key().to_owned(), at));
            Ok(Parsed { positions: positions.collect(), origin, top })
        };
        self.parsed.get_or_init(parse).as_ref().map_err(String::clone)
    }

    /// A member of its top, with fields in their declared letter case.
    pub(super) fn respelled(&self, definition: &Node) -> Node {
        self.kind.map_or_else(|| definition.clone(), |kind| (kind.shapes)().respelled(definition))
    }

    /// The file with `new` in place of `old`, its top.
    pub(super) fn rewritten(&self, old: &Node, new: &Node) -> Result<Self, String> {
        let bytes = self.readable()?;
        let text = match self.kind.filter(|_| is_sheet(&self.path)) {
            Some(kind) => {
                let shapes = (kind.shapes)();
                let sheet = Sheet::open(&self.path, bytes, kind.row_type(&shapes), &mut Report::default());
                sheet.map_err(|problem| problem.to_string())?.rewrite(old, new)?
            }
            None => rewrite_text(old, new),
        };
        Ok(Self::new(self.kind, self.path.clone(), Ok(encoded_like(bytes, &text)?), self.is_own))
    }
}

/// The bytes of `text` with the encoding, byte-order mark and line endings of `model`, from which it was made.
fn encoded_like(model: &[u8], text: &str) -> Result<Vec<u8>, String> {
    let (encoding, mark) = Encoding::for_bom(model).unwrap_or((UTF_8, 0));
    let (before, ..) = json::decode_lossily(model);
    let text = match before.find('\r') {
        Some(first) => with_line_endings(&before, &decode_or_explain(model)?, text, first),
        None => text.to_owned(),
    };
    let mut bytes = model[..mark].to_vec();
    match encoding {
        _ if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        _ if encoding == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(text.as_bytes()),
    }
    Ok(bytes)
}

/// `old` is `written` with `\n` for each line ending. The lines before and after the change keep theirs.
fn with_line_endings(written: &str, old: &str, new: &str, first_return: usize) -> String {
    let ending = if written[first_return..].starts_with("\r\n") { "\r\n" } else { "\r" };
    let (old, new): (Vec<_>, Vec<_>) = (old.split('\n').collect(), new.split('\n').collect());
    let mut rest = written;
    let endings = old.iter().map(|line| {
        let after = &rest[line.len()..];
        let length = if after.starts_with("\r\n") { 2 } else { after.len().min(1) };
        rest = &after[length..];
        &after[..length]
    });
    let endings: Vec<_> = endings.collect();
    let same_at_start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let same_at_end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let mut text = String::with_capacity(written.len());
    for (index, line) in new.iter().enumerate() {
        let kept = match new.len() - index {
            from_end if from_end <= same_at_end => endings[old.len() - from_end],
            _ if index < same_at_start || old.len() == new.len() => endings[index],
            _ => "",
        };
        text += line;
        if index + 1 < new.len() {
            text += if kept.is_empty() { ending } else { kept };
        }
    }
    text
}
