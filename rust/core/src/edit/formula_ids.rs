//! Finds the ids in a formula's text, which need not compile.

use std::ops::Range;

use super::fields::{ACTOR, COLLECTION, FORMULA};
use crate::definitions::kind;
use crate::formula::{AGGREGATES, COLLECTIONS, is_name_character};

const QUERIES: &str = "card-queries|actor-queries";
/// The parts of a variable that an id follows.
const GROUPS: [(&str, &str); 8] = [
    ("resources", kind::RESOURCES),
    ("paid", kind::RESOURCES),
    ("statuses", kind::STATUSES),
    ("modifiers", kind::MODIFIERS),
    ("relics", kind::RELICS),
    ("rules", kind::RULES),
    ("history", kind::HISTORIES),
    ("profile", kind::STATISTICS),
];
/// The functions whose second argument is an id.
pub(super) const LOOKUPS: [(&str, &str); 10] = [
    ("has_tag", kind::TAGS),
    ("tag_count", kind::TAGS),
    ("has_intent", kind::TAGS),
    ("is_entity", kind::ENTITIES),
    ("is_card", kind::CARDS),
    ("has_upgrade", kind::UPGRADES),
    ("can_upgrade", kind::UPGRADES),
    ("card_count", kind::CARD_QUERIES),
    ("card_cost", kind::CARD_QUERIES),
    ("actor_count", kind::ACTOR_QUERIES),
];

pub(super) struct WrittenId {
    pub(super) holds: &'static str,
    /// Without any quotes.
    pub(super) span: Range<usize>,
}

/// A dotted name in a formula.
pub(super) struct Name {
    /// Its parts, without any quotes. One that is still being typed may be empty.
    pub(super) parts: Vec<Range<usize>>,
    /// The kind of id that the function around it takes here.
    pub(super) looked_up: Option<&'static str>,
    /// A collection could stand here.
    pub(super) is_collection: bool,
}

/// The names in a formula, or in a collection if the field `holds` one. If the text ends where a name could begin, the
/// last one is empty.
pub(super) fn names_in(holds: &str, text: &str) -> Vec<Name> {
    // For each open bracket, its function and how many commas it has had.
    let (mut names, mut calls) = (Vec::new(), Vec::<(String, usize)>::new());
    let (mut at, mut function, mut is_collection) = (0, "", holds == COLLECTION);
    loop {
        let next = text[at..].chars().next();
        match next {
            Some('(') => calls.push((function.to_ascii_lowercase(), 0)),
            Some(')') => _ = calls.pop(),
            Some(',') => calls.last_mut().into_iter().for_each(|(_, commas)| *commas += 1),
            Some(letter) if !is_in_name(letter) && !matches!(letter, '"' | '\'') => {}
            _ => {
                let call = calls.last().filter(|(_, commas)| *commas == 1);
                let looked_up = LOOKUPS.iter().find(|(name, _)| call.is_some_and(|(function, _)| function == name));
                let is_extreme = calls.last().is_some_and(|(function, _)| function == "min" || function == "max");
                let parts = parts_from(text, &mut at, is_collection && !is_extreme);
                function = &text[parts[0].clone()];
                names.push(Name { parts, looked_up: looked_up.map(|(_, kind)| *kind), is_collection });
                is_collection = false;
                if at == text.len() {
                    return names;
                }
                continue;
            }
        }
        at += next.map_or(0, char::len_utf8);
        if !next.is_some_and(char::is_whitespace) {
            is_collection = next == Some('(') && AGGREGATES.iter().any(|name| name.eq_ignore_ascii_case(function));
            function = "";
        }
    }
}

/// A named effect's placeholders count as letters.
fn is_in_name(letter: char) -> bool {
    is_name_character(letter) || matches!(letter, '$' | '{' | '}')
}

fn parts_from(text: &str, at: &mut usize, mut allows_hyphen: bool) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    loop {
        let rest = &text[*at..];
        let quote = rest.chars().next().filter(|letter| matches!(letter, '"' | '\''));
        let start = *at + usize::from(quote.is_some());
        let ends =
            |letter| quote.map_or(!(is_in_name(letter) || (allows_hyphen && letter == '-')), |quote| letter == quote);
        let end = text[start..].find(ends).map_or(text.len(), |length| start + length);
        *at = text.len().min(end + usize::from(quote.is_some()));
        allows_hyphen = COLLECTIONS.contains(&&text[start..end]);
        parts.push(start..end);
        if !text[*at..].starts_with('.') {
            return parts;
        }
        *at += 1;
    }
}

/// All that may be an id in the text of a field that `holds` this, from left to right.
pub(super) fn ids_in(holds: &str, text: &str) -> Vec<WrittenId> {
    let mut ids = Vec::new();
    if holds != FORMULA && holds != COLLECTION {
        return ids;
    }
    for Name { parts, looked_up, is_collection } in names_in(holds, text) {
        // What follows `outer` is a name like any other.
        let is_outer = looked_up.is_none() && parts.len() > 1 && text[parts[0].clone()].eq_ignore_ascii_case("outer");
        let parts = &parts[usize::from(is_outer)..];
        let mut add =
            |holds, first: usize, last: usize| ids.push(WrittenId { holds, span: parts[first].start..parts[last].end });
        let last = parts.len() - 1;
        if let Some(kind) = looked_up {
            add(kind, 0, last);
            continue;
        } else if text[parts[last].end..].trim_start().starts_with('(') {
            continue;
        }
        add(kind::FORMULAS, 0, last);
        match (is_collection, last) {
            (true, 0) => add(QUERIES, 0, 0),
            (_, 1..) => add(ACTOR, 0, 0),
            _ => {}
        }
        let group = parts[..last].iter().enumerate().take(4).find_map(|(position, part)| {
            let group = GROUPS.iter().find(|(name, _)| text[part.clone()].eq_ignore_ascii_case(name));
            group.map(|(_, kind)| (position + 1, *kind))
        });
        if let Some((position, kind)) = group {
            add(kind, position, position);
            if kind == kind::HISTORIES && position + 1 < last {
                add("actions|tags", position + 1, last - 1);
            }
        }
    }
    ids
}

/// An id as one part of a variable.
pub(super) fn as_part(id: &str) -> String {
    match id.chars().all(is_name_character) && !id.starts_with(|letter: char| letter.is_ascii_digit()) {
        true => id.to_owned(),
        false if id.contains('\'') => format!("\"{id}\""),
        false => format!("'{id}'"),
    }
}

/// The text with each id replaced that `renamed` gives a new one for; `None` if there is none.
pub(super) fn with_ids(holds: &str, text: &str, renamed: impl Fn(&str, &str) -> Option<String>) -> Option<String> {
    let (mut out, mut copied) = (String::new(), 0);
    for WrittenId { holds, mut span } in ids_in(holds, text) {
        let Some(new) = renamed(holds, &text[span.clone()]).filter(|_| span.start >= copied) else { continue };
        let quote = text[..span.start].chars().next_back().filter(|letter| matches!(letter, '"' | '\''));
        let is_dotted = text[span.clone()].contains('.') && new.split('.').all(|part| as_part(part) == part);
        let written = match quote {
            Some(quote) if new.contains(quote) => {
                span = span.start - 1..text.len().min(span.end + 1);
                as_part(&new)
            }
            None if !is_dotted => as_part(&new),
            _ => new,
        };
        out.extend([text.get(copied..span.start)?, &written]);
        copied = span.end;
    }
    (copied > 0).then(|| out + &text[copied..])
}

/// A formula or a description that reads `values.new` for `values.old`; `None` if it has no such name.
pub(super) fn with_own_value(holds: &str, text: &str, old: &str, new: &str) -> Option<String> {
    let mut renamed = text.to_owned();
    if holds == FORMULA || holds == COLLECTION {
        for Name { parts, .. } in names_in(holds, text).iter().rev() {
            if let [group, name] = &parts[..]
                && text[group.clone()].eq_ignore_ascii_case("values")
                && text[name.clone()] == *old
            {
                let quotes = usize::from(text[..name.start].ends_with(['"', '\'']));
                renamed.replace_range(name.start - quotes..text.len().min(name.end + quotes), &as_part(new));
            }
        }
    } else if holds == "text" {
        for end in ['}', ':'] {
            renamed = renamed.replace(&format!("{{values.{old}{end}"), &format!("{{values.{new}{end}"));
        }
    }
    (renamed != text).then_some(renamed)
}
