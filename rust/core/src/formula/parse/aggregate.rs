//! The syntax of calls over a collection, such as `sum(hand where card.cost > 1, card.cost)`.
//!
//! Their arguments see other names than the formula around them, so they reach the resolver as text.

use super::{Parsed, Parser, Resolve};

/// `min` and `max` are also the ordinary functions of numbers.
pub(crate) const AGGREGATES: [&str; 7] = ["count", "sum", "min", "max", "distinct", "largest_group", "longest_run"];

/// The characters that are outside quotes, each with its offset and the number of parentheses open before it.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut quote, mut depth) = (None, 0usize);
    text.char_indices().filter_map(move |(offset, character)| {
        let (was_quoted, open) = (quote.is_some(), depth);
        match (quote, character) {
            (None, '"' | '\'') => quote = Some(character),
            (None, '(') => depth += 1,
            (None, ')') => depth = depth.saturating_sub(1),
            (Some(opening), _) if opening == character => quote = None,
            _ => {}
        }
        (!was_quoted).then_some((offset, character, open))
    })
}

/// Splits `hand where card.cost > 1` into its name and its condition.
pub(crate) fn split_where(text: &str) -> (&str, Option<&str>) {
    let split = unquoted(text).filter(|&(_, character, depth)| character.is_whitespace() && depth == 0).find_map(
        |(offset, character, _)| {
            let rest = text[offset + character.len_utf8()..].strip_prefix("where")?;
            (!rest.starts_with(super::is_name_character)).then(|| (text[..offset].trim(), Some(rest.trim())))
        },
    );
    split.unwrap_or((text.trim(), None))
}

impl<R: Resolve> Parser<'_, '_, R> {
    /// Reads the rest of a call, unless it is `min` or `max` of numbers.
    pub(super) fn aggregate(&mut self, function: &str) -> Option<Parsed<R>> {
        let (text, mut start, mut arguments) = (self.rest, 0, Vec::new());
        for (offset, character, _) in unquoted(text).filter(|&(_, c, depth)| matches!(c, ',' | ')') && depth == 0) {
            arguments.push(text[start..offset].trim());
            start = offset + 1;
            if character == ')' {
                return self.resolver.aggregate(function, &arguments).inspect(|_| self.rest = &text[start..]);
            }
        }
        let end = Parser { text: self.text, rest: "", resolver: &mut *self.resolver };
        (!matches!(function, "min" | "max")).then(|| Err(end.error("expected `)`")))
    }
}
