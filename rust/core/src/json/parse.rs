//! Parses a file with `jsonc-parser`, and turns the result into a tree that owns its text.

use std::borrow::Cow;
use std::sync::Arc;

use jsonc_parser::ast::{self, ObjectPropName, StringLit};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, parse_to_ast};
use serde_json::Number;

use super::origin::Origin;
use super::source::{Source, decode};
use super::syntax::{self, SYNTAX};
use super::tree::{Data, Literal, Node, Span};
use crate::problem::Problem;

/// The size of the largest file that is read.
pub const MAX_FILE_BYTES: usize = 16 << 20;
/// How many lists and objects may lie one inside another.
// Room for the longest chain of effects that compiles. Much more would overflow a 1 MB stack in an unoptimised build.
pub const MAX_DEPTH: usize = 84;
/// How many values one file may hold, or all the files of a package and its dependencies.
pub const MAX_VALUES: usize = 1_000_000;

/// What one file may hold. The count of values carries over to the next file that is parsed with the same limits.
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

pub(super) fn check_size(file: &str, bytes: &[u8], limits: &Limits) -> Result<(), Box<Problem>> {
    if bytes.len() > limits.bytes {
        let message = format!("the file is larger than the limit of {} MiB", limits.bytes >> 20);
        return Err(Box::new(Problem::in_file(file, "file_too_large", message)));
    }
    Ok(())
}

pub(crate) fn parse(file: &str, bytes: &[u8], limits: &mut Limits) -> Result<Origin, Box<Problem>> {
    check_size(file, bytes, limits)?;
    let source = Arc::new(Source::new(file, decode(file, bytes)?));
    check_tokens(&source, limits)?;
    let parsed = parse_to_ast(&source.text, &CollectOptions::default(), &SYNTAX);
    let Some(value) = parsed.map_err(|error| syntax::explain(&source, &error))?.value else {
        let (end, message) = (source.text.len(), "the file is empty; write at least `{}`".to_owned());
        return Err(syntax::problem(&source, end..end, "invalid_json", message));
    };
    Ok(Origin::root(node(&source, Literal::default(), value)))
}

/// Refuses what the parser would let through: a file that is too deep or has too many values, and a line break inside
/// a string. It runs first, because the parser would spend the stack and the memory that the limits protect.
fn check_tokens(source: &Source, limits: &mut Limits) -> Result<(), Box<Problem>> {
    let mut depth = 0usize;
    for (token, span) in syntax::tokens(&source.text) {
        match token {
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            // The string before it was counted, but is a key and not a value.
            Token::Colon => limits.values_read = limits.values_read.saturating_sub(1),
            Token::String(_) if source.text[span.clone()].bytes().any(|byte| byte < b' ') => {
                let message = "this text lacks its closing quote, or holds a line break or tab (write \\n or \\t)";
                return Err(syntax::problem(source, span, "invalid_json", message.to_owned()));
            }
            _ => {}
        }
        let starts_value = !matches!(token, Token::CloseBrace | Token::CloseBracket | Token::Colon | Token::Comma);
        limits.values_read += usize::from(starts_value);
        if limits.is_spent() {
            let message = format!("here the content passes the limit of {} values", limits.values);
            return Err(syntax::problem(source, span, "file_too_large", message));
        } else if depth > limits.depth {
            let message = format!("lists and objects are nested deeper than the limit of {}", limits.depth);
            return Err(syntax::problem(source, span, "nested_too_deep", message));
        }
    }
    Ok(())
}

fn node(source: &Arc<Source>, key: Literal, value: ast::Value) -> Node {
    let mut span = span_of(&value);
    let data = match value {
        ast::Value::NullKeyword(_) => Data::Null,
        ast::Value::BooleanLit(flag) => Data::Bool(flag.value),
        ast::Value::NumberLit(number) => Data::Number(canonical_number(number.value)),
        ast::Value::StringLit(text) => Data::String(literal(text).unescaped),
        ast::Value::Array(list) => {
            Data::Array(list.elements.into_iter().map(|element| node(source, Literal::default(), element)).collect())
        }
        ast::Value::Object(object) => {
            let members = object.properties.into_iter().map(|member| match member.name {
                ObjectPropName::String(key) => node(source, literal(key), member.value),
                ObjectPropName::Word(_) => unreachable!("`SYNTAX` allows only quoted keys"),
            });
            Data::Object(members.collect())
        }
    };
    // A problem with a list or an object marks only its opening bracket.
    if matches!(data, Data::Array(_) | Data::Object(_)) {
        span.end = span.start + 1;
    }
    Node { source: Arc::clone(source), key, span, data }
}

fn span_of(value: &impl Ranged) -> Span {
    Span { start: value.start() as u32, end: value.end() as u32 }
}

fn literal(text: StringLit) -> Literal {
    let span = span_of(&text);
    match text.value {
        Cow::Borrowed(_) => Literal { span, unescaped: None },
        Cow::Owned(unescaped) => Literal { span, unescaped: Some(Arc::new(unescaped)) },
    }
}

pub(super) fn canonical_number(text: &str) -> Option<Number> {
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
