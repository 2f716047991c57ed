//! How a number came about, for people.

use serde::Serialize;

use super::Translate;
use crate::Magnitude;
use crate::{Name, SourceKind};

crate::template::texts! {
    ACCOUNT_TEXTS:
    BASE = "{value} base",
    ADD = "{value} {label}",
    ADD_PERCENT = "{value}% {label}",
    MULTIPLY = "x{value} {label}",
    SET = "{label} makes it {value}",
    AT_MOST = "at most {value}",
    AT_LEAST = "at least {value}",
    LABELLED_AT_MOST = "at most {value} {label}",
    LABELLED_AT_LEAST = "at least {value} {label}",
    ROUNDED_DOWN = "rounded down",
    ROUNDED_UP = "rounded up",
    SHARE = "split {value} ways",
}

/// What one term did to the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TermKind {
    /// Added `value`.
    Add,
    /// Added `value` times the bucket's input.
    AddPercent,
    /// Multiplied by `value`.
    Multiply,
    /// Replaced it with `value`.
    Set,
    /// Lowered it to `value`.
    AtMost,
    /// Raised it to `value`.
    AtLeast,
    /// Absorbed `value` of it.
    Absorb,
    /// A bucket's formula replaced it.
    Formula,
    /// Rounded it.
    Round,
    /// Took one of `value` shares of it.
    Share,
}

/// One thing that changed a number.
#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Term {
    /// What it did.
    pub kind: TermKind,
    /// What it did it with.
    pub value: Magnitude,
    /// The number afterwards.
    pub after: Magnitude,
    /// The kind of definition behind it; `Mode` for the pipeline's own doing.
    pub source_kind: SourceKind,
    /// That definition's id, or the bucket's.
    pub source_id: Name,
    /// Its display name.
    pub label: Name,
}

/// A number's story, such as "6 base, +2 Strength, x1.5 Vulnerable, -5 Block = 7".
#[derive(Clone, Debug, Default, PartialEq, Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Account {
    /// What it started as.
    pub base: Magnitude,
    /// What changed it, in order. Influences that made no difference are left out.
    pub terms: Vec<Term>,
    /// The result.
    pub value: Magnitude,
    /// All of the above in one line.
    pub text: String,
}

/// At most four decimals, and no trailing zeros.
pub(crate) fn number_text(value: Magnitude) -> String {
    if value.is_whole() && value.abs() <= Magnitude::MAX {
        return itoa::Buffer::new().format(value.get() as i64).to_owned();
    }
    let text = format!("{value:.4}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        short => short.to_owned(),
    }
}

impl Term {
    fn text(&self, before: Magnitude, translate: Translate) -> String {
        let signed = |value: Magnitude| format!("{}{}", if value < 0.0 { "" } else { "+" }, number_text(value));
        let (template, value) = match self.kind {
            TermKind::Add => (ADD, signed(self.value)),
            TermKind::AddPercent => (ADD_PERCENT, signed(self.value * 100.into())),
            TermKind::Absorb => (ADD, signed(-self.value)),
            TermKind::Multiply => (MULTIPLY, number_text(self.value)),
            TermKind::Set | TermKind::Formula => (SET, number_text(self.after)),
            TermKind::AtMost if self.label.is_empty() => (AT_MOST, number_text(self.value)),
            TermKind::AtLeast if self.label.is_empty() => (AT_LEAST, number_text(self.value)),
            TermKind::AtMost => (LABELLED_AT_MOST, number_text(self.value)),
            TermKind::AtLeast => (LABELLED_AT_LEAST, number_text(self.value)),
            TermKind::Round if self.after < before => (ROUNDED_DOWN, String::new()),
            TermKind::Round => (ROUNDED_UP, String::new()),
            TermKind::Share => (SHARE, number_text(self.value)),
        };
        translate.fill(template, |key| match key {
            "value" => Some(value.clone()),
            "label" => Some(translate(&self.label)),
            _ => None,
        })
    }
}

impl Account {
    /// Rewrites `text` in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.text = translate.fill(BASE, |_| Some(number_text(self.base)));
        let mut before = self.base;
        for term in &self.terms {
            self.text.extend([", ", &term.text(before, translate)]);
            before = term.after;
        }
        self.text.extend([" = ", &number_text(self.value)]);
    }
}
