//! Checks numbers, text and enum values against their shapes.

use std::fmt::{Display, Write};
use std::ops::RangeInclusive;

use serde_json::{Number, Value};

use super::shape::Shape;
use super::tree::{Data, Node, same_name};
use crate::problem::{clip, some_of, suggest};

/// Why a value is refused. `rule` continues a sentence that starts with the field's name.
pub(super) struct Refusal {
    pub(super) code: &'static str,
    pub(super) rule: String,
    pub(super) suggestion: Option<String>,
}

impl Refusal {
    pub(super) fn new(code: &'static str, rule: String) -> Self {
        Self { code, rule, suggestion: None }
    }

    pub(super) fn wrong_type(expected: &str, node: &Node) -> Self {
        Self::new("wrong_type", format!("must be {expected}, not {}", node.describe()))
    }

    pub(super) fn unknown_name<'a>(node: &Node, names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let expected = format!("one of {}", some_of(names.clone()));
        let Some(written) = node.as_str() else { return Self::wrong_type(&expected, node) };
        let rule = format!("cannot be `{}`: it must be {expected}", clip(written));
        Self { code: "unknown_value", rule, suggestion: suggest(written, names).map(str::to_owned) }
    }
}

/// Checks a value that is no list or object against a shape of its JSON type, and appends its clean form.
pub(super) fn check_scalar(shape: &Shape, node: &Node, clean: &mut String) -> Result<(), Refusal> {
    let text = node.as_str().unwrap_or_default();
    match (&node.data, shape) {
        (Data::Bool(value), _) => clean.push_str(if *value { "true" } else { "false" }),
        (Data::Number(Some(number)), _) => {
            check_number(shape, number, node)?;
            match number.as_i64() {
                Some(whole) => clean.push_str(itoa::Buffer::new().format(whole)),
                None => _ = write!(clean, "{number}"),
            }
        }
        (Data::Number(None), _) => {
            return Err(Refusal::new("out_of_range", format!("is too large: {}", node.describe())));
        }
        (Data::String(_), Shape::Names(names)) => {
            let name =
                names.iter().find(|name| *name == text).or_else(|| names.iter().find(|name| same_name(text, name)));
            push_text(clean, name.ok_or_else(|| Refusal::unknown_name(node, names.iter().map(String::as_str)))?, false);
        }
        (Data::String(unescaped), _) => {
            if let Shape::Text(length) = shape
                && *length != (0..=usize::MAX)
            {
                check_length(text.chars().count(), length, "characters")?;
            }
            push_text(clean, text, unescaped.is_some());
        }
        _ => clean.push_str("null"),
    }
    Ok(())
}

/// Appends a string literal. Text that was written without escapes needs none.
pub(super) fn push_text(clean: &mut String, text: &str, had_escapes: bool) {
    if had_escapes && text.bytes().any(|byte| byte < b' ' || matches!(byte, b'"' | b'\\')) {
        _ = write!(clean, "{}", Value::from(text));
    } else {
        clean.push('"');
        clean.push_str(text);
        clean.push('"');
    }
}

pub(super) fn check_length(length: usize, range: &RangeInclusive<usize>, unit: &str) -> Result<(), Refusal> {
    check_range(length, range, |bound, limit| format!("must have {bound} {limit} {unit}, not {length}"))
}

fn check_number(shape: &Shape, number: &Number, node: &Node) -> Result<(), Refusal> {
    let float = number.as_f64().unwrap_or_default();
    let rule = |bound: &str, limit: &dyn Display| format!("must be {bound} {limit}, not {}", node.describe());
    match shape {
        Shape::Integer(_) if float.fract() != 0.0 => Err(Refusal::wrong_type("a whole number", node)),
        Shape::Integer(range) => {
            // A whole number that is still a float lies beyond 64 bits.
            let value = number.as_i128().unwrap_or(if float < 0.0 { i128::MIN } else { i128::MAX });
            check_range(value, range, |bound, limit| match limit.unsigned_abs() >= i32::MAX as u128 {
                // That limit is the size of a type, which tells a designer nothing.
                true => format!("is too large: {}", node.describe()),
                false => rule(bound, limit),
            })
        }
        Shape::Float(range) => {
            check_range(float, range, |bound, limit| rule(bound, &format!("{limit:?}").trim_end_matches(".0")))
        }
        _ => Ok(()),
    }
}

fn check_range<T: PartialOrd>(
    value: T,
    range: &RangeInclusive<T>,
    rule: impl Fn(&str, &T) -> String,
) -> Result<(), Refusal> {
    if range.contains(&value) {
        return Ok(());
    }
    let rule = if value < *range.start() { rule("at least", range.start()) } else { rule("at most", range.end()) };
    Err(Refusal::new("out_of_range", rule))
}
