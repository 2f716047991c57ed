//! Builds the tree from tokens. Beyond strict JSON it allows comments and trailing commas only.

use std::borrow::Cow;
use std::sync::Arc;

use jsonc_parser::tokens::Token;
use serde_json::Number;

use super::origin::{Origin, Step, push_step};
use super::source::Source;
use super::text::decode;
use super::tokens::{Tokens, Unscanned};
use super::tree::{Data, Literal, Node, Span};
use crate::problem::{Problem, clip};

/// The size of the largest file that is read.
pub const MAX_FILE_BYTES: usize = 16 << 20;
/// How many lists and objects may lie one inside another.
// Room for the longest chain of effects that compiles. Much more would overflow a 1 MB stack in an unoptimised build.
pub const MAX_DEPTH: usize = 84;
/// How many values one file may hold, or all the files of a package and its dependencies.
pub const MAX_VALUES: usize = 1_000_000;

/// What one file may hold. The values are counted on over all the files that are parsed under it.
pub(crate) struct Limits {
    pub(crate) bytes: usize,
    pub(crate) depth: usize,
    pub(crate) values: usize,
    pub(crate) values_read: usize,
}

impl Limits {
    pub(crate) fn file() -> Self {
        Self { bytes: MAX_FILE_BYTES, depth: MAX_DEPTH, values: MAX_VALUES, values_read: 0 }
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.values_read > self.values
    }
}

type Parsed<T> = Result<T, Box<Problem>>;

pub(crate) fn parse(file: &str, bytes: &[u8], limits: &mut Limits) -> Parsed<Origin> {
    if bytes.len() > limits.bytes {
        let message = format!("the file is larger than the limit of {} MiB", limits.bytes >> 20);
        return Err(Box::new(Problem::in_file(file, "file_too_large", message)));
    }
    let text = decode(bytes).map_err(|error| Problem {
        line: error.line,
        column: error.column,
        ..Problem::in_file(file, "invalid_encoding", error.message)
    })?;
    let source = Arc::new(Source::new(file, text));
    let tokens = Tokens::new(&source.text);
    let mut parser = Parser { source: &source, tokens, limits, siblings: Vec::new(), depth: 0 };
    let first = parser.next()?;
    if first.is_none() {
        return Err(parser.syntax_error(parser.span(), "the file is empty; write at least `{}`".to_owned()));
    }
    parser.value(first, Literal::default())?;
    match parser.next()? {
        None => Ok(Origin::root(parser.siblings.swap_remove(0))),
        extra => Err(parser.unexpected(&extra, "the end of the file")),
    }
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    tokens: Tokens<'a>,
    limits: &'a mut Limits,
    /// The finished children of every open list and object, so that each allocates once.
    siblings: Vec<Node>,
    depth: usize,
}

impl<'a> Parser<'a> {
    #[inline(always)]
    fn next(&mut self) -> Parsed<Option<Token<'a>>> {
        self.tokens.next().map_err(|error| self.unscanned(*error))
    }

    fn span(&self) -> Span {
        self.tokens.span
    }

    /// Adds the value to `siblings`.
    #[inline(always)]
    fn value(&mut self, token: Option<Token<'a>>, key: Literal) -> Parsed<()> {
        let span = self.span();
        self.limits.values_read += 1;
        if self.limits.is_spent() {
            return Err(self.too_many_values());
        }
        let data = match token {
            Some(Token::Null) => Data::Null,
            Some(Token::Boolean(value)) => Data::Bool(value),
            Some(Token::Number(text)) => Data::Number(canonical_number(text)),
            Some(Token::String(text)) => Data::String(self.literal(text).unescaped),
            Some(Token::OpenBracket) => Data::Array(self.children(false)?),
            Some(Token::OpenBrace) => Data::Object(self.children(true)?),
            other => return Err(self.unexpected(&other, "a value")),
        };
        self.siblings.push(Node { source: Arc::clone(self.source), key, span, data });
        Ok(())
    }

    fn children(&mut self, is_object: bool) -> Parsed<Arc<[Node]>> {
        if self.depth >= self.limits.depth {
            let message = format!("lists and objects are nested deeper than the limit of {}", self.limits.depth);
            return Err(self.fault(self.span(), "nested_too_deep", message));
        }
        let closes = |token: &Option<Token>| match token {
            Some(Token::CloseBrace) => is_object,
            Some(Token::CloseBracket) => !is_object,
            _ => false,
        };
        let first = self.siblings.len();
        self.depth += 1;
        let mut token = self.next()?;
        while !closes(&token) {
            let (index, key) = (self.siblings.len() - first, self.span());
            let parsed = if is_object {
                let key = self.key(token)?;
                self.after_key().and_then(|token| self.value(token, key))
            } else {
                self.value(token, Literal::default())
            };
            parsed.map_err(|problem| self.within(is_object.then_some(key), index, problem))?;
            token = self.next()?;
            if matches!(token, Some(Token::Comma)) {
                token = self.next()?;
            } else if !closes(&token) {
                return Err(self.unexpected(&token, if is_object { "`,` or `}`" } else { "`,` or `]`" }));
            }
        }
        self.depth -= 1;
        Ok(self.siblings.drain(first..).collect())
    }

    #[inline(always)]
    fn key(&self, token: Option<Token<'a>>) -> Parsed<Literal> {
        match token {
            Some(Token::String(text)) => Ok(self.literal(text)),
            other => Err(self.unexpected(&other, "a name in double quotes, or `}`")),
        }
    }

    /// The token after the colon.
    #[inline(always)]
    fn after_key(&mut self) -> Parsed<Option<Token<'a>>> {
        match self.next()? {
            Some(Token::Colon) => self.next(),
            other => Err(self.unexpected(&other, "`:`")),
        }
    }

    #[inline(always)]
    fn literal(&self, text: Cow<'a, str>) -> Literal {
        let unescaped = match text {
            Cow::Borrowed(_) => None,
            Cow::Owned(text) => Some(Arc::new(text)),
        };
        Literal { span: self.span(), unescaped }
    }

    #[cold]
    fn too_many_values(&self) -> Box<Problem> {
        let message = format!("here the content passes the limit of {} values", self.limits.values);
        self.fault(self.span(), "file_too_large", message)
    }

    /// A problem gains its path on the way out.
    #[cold]
    fn within(&self, key: Option<Span>, index: usize, mut problem: Box<Problem>) -> Box<Problem> {
        let name = key.map(|key| &self.source.text[key.start as usize + 1..key.end as usize - 1]);
        let mut path = "$".to_owned();
        push_step(&mut path, name.map_or(Step::Index(index), Step::Field));
        problem.path.replace_range(..1, &path);
        problem
    }

    #[cold]
    fn unscanned(&self, Unscanned { span, message }: Unscanned) -> Box<Problem> {
        self.syntax_error(span, message)
    }

    #[cold]
    fn unexpected(&self, token: &Option<Token>, expected: &str) -> Box<Problem> {
        let found = match token {
            Some(_) => format!("`{}`", clip(&self.source.text[self.span().range()])),
            None => "the end of the file".to_owned(),
        };
        self.syntax_error(self.span(), format!("expected {expected}, but found {found}"))
    }

    #[cold]
    fn syntax_error(&self, span: Span, mut message: String) -> Box<Problem> {
        if let Some(advice) = self.source.text.get(span.range()).and_then(advice) {
            message.extend(["; ", advice]);
        }
        self.fault(span, "invalid_json", message)
    }

    #[cold]
    fn fault(&self, span: Span, code: &'static str, message: String) -> Box<Problem> {
        Box::new(self.source.problem(span.range(), code, message))
    }
}

/// The way out of the slips that come with pasted or exported text.
fn advice(written: &str) -> Option<&'static str> {
    match written.trim_start_matches(['-', '+']) {
        "NaN" | "Infinity" => Some("write a finite number"),
        text if text.starts_with(['“', '”', '„']) => Some("use straight quotes (\")"),
        text if text.starts_with('`') => Some("remove the Markdown fence around the text"),
        text if text.starts_with(['<', '=', '>']) => Some("resolve the merge conflict, or check that the file is JSON"),
        text if text.starts_with(char::is_control) => Some("remove the invisible control character here"),
        text if text.starts_with('#') => Some("start a comment with //"),
        _ => None,
    }
}

fn canonical_number(text: &str) -> Option<Number> {
    if let Ok(small) = text.parse::<i64>() {
        return Some(small.into());
    }
    // Digits are read exactly where possible, since an f64 rounds large integers.
    let digits = match text.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
        _ => text,
    };
    if let Some(number) = digits.parse().ok().and_then(Number::from_i128) {
        return Some(number);
    }
    let value: f64 = text.parse().ok()?;
    let is_integer = value.fract() == 0.0 && value > i64::MIN as f64 && value < u64::MAX as f64;
    if is_integer { Number::from_i128(value as i128) } else { Number::from_f64(value) }
}
