//! The syntax that is accepted, and errors in it put into words for someone who typed or pasted the file.

use std::borrow::Cow;
use std::ops::Range;

use jsonc_parser::errors::{ParseError, ParseErrorKind as Kind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, ScannerOptions};

use super::origin::{Step, push_step};
use super::source::Source;
use crate::problem::{Problem, clip};

/// Strict JSON, plus comments and trailing commas.
pub(super) const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The tokens of `text` with their byte ranges, without comments. They end before the first that cannot be read.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let options = ScannerOptions {
        allow_single_quoted_strings: SYNTAX.allow_single_quoted_strings,
        allow_hexadecimal_numbers: SYNTAX.allow_hexadecimal_numbers,
        allow_unary_plus_numbers: SYNTAX.allow_unary_plus_numbers,
        allow_bare_decimal_point_numbers: SYNTAX.allow_bare_decimal_point_numbers,
        allow_non_finite_numbers: SYNTAX.allow_non_finite_numbers,
        allow_extended_string_escapes: SYNTAX.allow_extended_string_escapes,
    };
    let mut scanner = Scanner::new(text, &options);
    std::iter::from_fn(move || Some((scanner.scan().ok()??, scanner.token_start()..scanner.token_end())))
        .filter(|(token, _)| !matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)))
}

/// A list or an object that has been opened and not yet closed.
enum Open<'a> {
    /// With the index of the element being read.
    List(usize),
    /// With the key of the member being read, once that has come.
    Object(Option<Cow<'a, str>>),
}

/// The lists and objects around the byte at `offset`, outermost first.
fn open_at(text: &str, offset: usize) -> Vec<Open<'_>> {
    let mut open = Vec::new();
    for (token, _) in tokens(text).take_while(|(_, span)| span.start < offset) {
        match (token, open.last_mut()) {
            (Token::OpenBracket, _) => open.push(Open::List(0)),
            (Token::OpenBrace, _) => open.push(Open::Object(None)),
            (Token::CloseBracket | Token::CloseBrace, _) => _ = open.pop(),
            (Token::Comma, Some(Open::List(index))) => *index += 1,
            (Token::Comma, Some(Open::Object(key))) => *key = None,
            (Token::String(name), Some(Open::Object(key @ None))) => *key = Some(name),
            _ => {}
        }
    }
    open
}

/// An error at `span` in a file that has no tree yet, with the JSON path that leads there.
pub(super) fn problem(source: &Source, span: Range<usize>, code: &'static str, message: String) -> Box<Problem> {
    let mut path = "$".to_owned();
    for open in open_at(&source.text, span.start) {
        match open {
            Open::List(index) => push_step(&mut path, Step::Index(index)),
            Open::Object(key) => key.iter().for_each(|key| push_step(&mut path, Step::Field(key))),
        }
    }
    Box::new(Problem { path, ..source.problem(span, code, message) })
}

/// The parser's error, saying what was expected, what was found and, for a common slip, how to mend it.
pub(super) fn explain(source: &Source, error: &ParseError) -> Box<Problem> {
    let (text, reported) = (&*source.text, error.range().start..error.range().end);
    // The parser places these errors before the gap or at the opening bracket. Ours are at what was found.
    let span = match error.kind() {
        Kind::ExpectedComma => {
            tokens(text).map(|(_, span)| span).find(|span| span.start >= reported.start).unwrap_or(reported)
        }
        Kind::UnterminatedArray | Kind::UnterminatedObject => text.len()..text.len(),
        _ => reported,
    };
    let is_in_list = matches!(open_at(text, span.start).last(), Some(Open::List(_)));
    let written = text.get(span.clone()).unwrap_or_default();
    let mut message = match expected(error.kind(), is_in_list) {
        Some(expected) if written.is_empty() => format!("expected {expected}, but found the end of the file"),
        Some(expected) => format!("expected {expected}, but found `{}`", clip(written)),
        None => format!("this is not JSON: {}", error.kind()),
    };
    message.extend(advice(written).into_iter().flat_map(|advice| ["; ", advice]));
    problem(source, span, "invalid_json", message)
}

/// What should have come, for an error that is about a misplaced token and not a malformed one.
fn expected(kind: &Kind, is_in_list: bool) -> Option<&'static str> {
    Some(match kind {
        Kind::ExpectedComma if is_in_list => "`,` or `]`",
        Kind::ExpectedComma => "`,` or `}`",
        Kind::UnterminatedArray => "`]`",
        Kind::UnterminatedObject => "`}`",
        Kind::ExpectedColonAfterObjectKey => "`:`",
        Kind::ExpectedStringObjectProperty | Kind::UnexpectedTokenInObject => "a name in double quotes, or `}`",
        Kind::MultipleRootJsonValues => "the end of the file",
        Kind::UnexpectedCloseBrace if is_in_list => "`]`",
        Kind::ExpectedObjectValue
        | Kind::UnexpectedCloseBrace
        | Kind::UnexpectedCloseBracket
        | Kind::UnexpectedColon
        | Kind::UnexpectedComma
        | Kind::UnexpectedWord => "a value",
        _ => return None,
    })
}

/// How to mend the slips that come with pasted or exported text.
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
