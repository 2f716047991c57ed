//! The pieces that a description is made of, and how they become one text.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::record::number_text;
use crate::rules::{Argument, Figure, Live, Words};
use crate::template::{Piece, Translate, pieces};
use crate::text::keys::is_translatable;
use crate::{Magnitude, Name};

/// A translatable template and what fills it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Phrase {
    /// Such as `Deal {amount} damage`.
    pub template: Name,
    /// The numbers for its placeholders.
    pub values: BTreeMap<Name, String>,
    /// The display names for its placeholders.
    pub names: BTreeMap<Name, Name>,
    /// The phrases for its placeholders.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<Name, Vec<Phrase>>,
    /// What follows it, such as a full stop and a space.
    pub ending: &'static str,
}

/// The part of a description's text that one number fills.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Span {
    /// The placeholder, such as `amount` or `0`.
    pub key: Name,
    /// In characters, from 0.
    pub start: usize,
    /// In characters.
    pub length: usize,
}

/// What a text's live numbers are now.
pub(super) struct Reading<'a> {
    /// Gives its least and its greatest, which differ only where `random` decides it.
    pub number: &'a dyn Fn(Live) -> Option<[Magnitude; 2]>,
    /// Outside a fight, what an amount comes to would tell nothing.
    pub shows_asides: bool,
}

impl Reading<'_> {
    pub(super) fn phrases(&self, all: &[Words]) -> Vec<Phrase> {
        all.iter().filter_map(|words| self.phrase(words)).collect()
    }

    /// A number, or a range such as `1-6`.
    fn figure(&self, figure: &Figure) -> Option<String> {
        let at = |end: usize| figure.evaluate(&|live| Ok((self.number)(*live).unwrap_or_default()[end])).ok();
        let [one, other] = match figure {
            Figure::Variable(live) => (self.number)(*live)?,
            _ if figure.reads(|live| (self.number)(*live).is_none()) => return None,
            _ => [at(0)?, at(1)?],
        };
        let [least, most] = [one.min(other), one.max(other)].map(number_text);
        Some(if least == most { least } else { format!("{least}-{most}") })
    }

    fn is_known(&self, words: &Words) -> bool {
        words.arguments.iter().all(|(key, argument)| match argument {
            Argument::Number(figure) => self.figure(figure).is_some(),
            Argument::Words(parts) if **key != *"effect" => parts.iter().all(|part| self.is_known(part)),
            Argument::Words(_) | Argument::Name(_) => true,
        })
    }

    fn phrase(&self, words: &Words) -> Option<Phrase> {
        if words.is_aside && !(self.shows_asides && self.is_known(words)) {
            let Argument::Words(effect) = words.argument("effect")? else { return None };
            return Some(Phrase { ending: words.ending, ..self.phrase(effect.first()?)? });
        }
        let mut phrase = Phrase { template: words.template.clone(), ending: words.ending, ..Phrase::default() };
        for (key, argument) in &words.arguments {
            match argument {
                Argument::Number(figure) => {
                    _ = phrase.values.insert(key.clone(), self.figure(figure).unwrap_or_else(|| "?".to_owned()));
                }
                Argument::Name(name) => _ = phrase.names.insert(key.clone(), name.clone()),
                Argument::Words(parts) => _ = phrase.parts.insert(key.clone(), self.phrases(parts)),
            }
        }
        if let Some(template) = &words.template_for_one
            && phrase.values.get("count").is_some_and(|count| count == "1")
        {
            phrase.template = template.clone();
        }
        Some(phrase)
    }
}

/// A template can repeat a part, so nested ones could multiply without end.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// What becomes of a phrase's first letter.
#[derive(Clone, Copy, PartialEq)]
enum Initial {
    Kept,
    Capital,
    /// A clause loses its capital within a sentence.
    Within,
}

struct Printer<'a> {
    translate: Translate<'a>,
    text: String,
    spans: Vec<Span>,
    /// How far the characters of `text` have been counted, in bytes and in characters.
    counted: (usize, usize),
}

/// The phrases as one text in the player's language, and where that shows its numbers.
pub(super) fn print(phrases: &[Phrase], translate: Translate) -> (String, Vec<Span>) {
    let mut printer = Printer { translate, text: String::new(), spans: Vec::new(), counted: (0, 0) };
    phrases.iter().for_each(|phrase| printer.phrase(phrase, Initial::Kept));
    printer.text.truncate(printer.text.trim_end().len());
    (printer.text, printer.spans)
}

impl Printer<'_> {
    fn phrase(&mut self, phrase: &Phrase, mut initial: Initial) {
        let key = &*phrase.template;
        let translated = is_translatable(key).then(|| (self.translate)(key));
        for (index, piece) in pieces(translated.as_deref().unwrap_or(key)).enumerate() {
            match piece {
                Piece::Text(text) if index == 0 => self.opening(text, initial, key),
                Piece::Text(text) => self.text.push_str(text),
                Piece::Placeholder(found) => {
                    let value = phrase.values.get_key_value(found.name);
                    match (found.forms, value, phrase.names.get(found.name), phrase.parts.get(found.name)) {
                        (_, None, None, None) => self.text.push_str(found.written),
                        (Some(forms), ..) => {
                            self.text.push_str(&self.translate.agree(key, forms, value.map(|(_, value)| &**value)));
                        }
                        (_, Some((key, value)), ..) => self.number(key, value),
                        (_, _, Some(name), _) => self.text.push_str(&(self.translate)(name)),
                        (.., Some(parts)) => {
                            let first = if initial == Initial::Kept { Initial::Capital } else { initial };
                            let initials = std::iter::once(first).chain(std::iter::repeat(Initial::Within));
                            parts.iter().zip(initials).for_each(|(part, initial)| self.phrase(part, initial));
                        }
                    }
                }
            }
            initial = Initial::Within;
            if self.text.len() > MAX_TEXT_BYTES {
                return;
            }
        }
        self.text.push_str(phrase.ending);
    }

    fn opening(&mut self, text: &str, initial: Initial, key: &str) {
        let (mut letters, mut english) = (text.chars(), key.chars());
        // "ALL enemies" is no clause, and a translation of "enemy" may need its capital.
        let is_clause =
            english.next().is_some_and(char::is_uppercase) && english.next().is_some_and(char::is_lowercase);
        match (initial, letters.next()) {
            (Initial::Capital, Some(first)) => self.text.extend(first.to_uppercase()),
            (Initial::Within, Some(first)) if is_clause => self.text.extend(first.to_lowercase()),
            (_, first) => self.text.extend(first),
        }
        self.text.push_str(letters.as_str());
    }

    fn number(&mut self, key: &Name, value: &str) {
        let start = self.counted.1 + self.text[self.counted.0..].chars().count();
        self.counted = (self.text.len(), start);
        self.spans.push(Span { key: key.clone(), start, length: value.chars().count() });
        self.text.push_str(value);
    }
}
