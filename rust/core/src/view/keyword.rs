//! The keywords and statuses that a text's tooltip explains.

use std::sync::Arc;

use serde::Serialize;

use super::phrase::{Phrase, Reading, print};
use crate::Name;
use crate::record::Translate;
use crate::rules::{Explanation, Live, PERMANENT, Text, ValueName};

/// A keyword, or a status that a text names, with what it means.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KeywordView {
    /// `keyword`, `status`, `modifier` or `relic`.
    pub kind: &'static str,
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// Its explanation, as plain text.
    pub description: String,
}

/// A text's explanations, not yet in any language.
#[derive(Clone, Debug, Default)]
pub(super) struct Explanations(pub Arc<[Explanation]>);

/// They follow from the definition, which views compare by its id.
impl PartialEq for Explanations {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Explanations {
    pub(super) fn views(&self, translate: Translate) -> Vec<KeywordView> {
        let view = |Explanation { kind, label, text, counters, values }: &Explanation| {
            let (description, _) = print(&status_phrases(text, *counters, &|name| values.get(name).number), translate);
            KeywordView { kind, id: label.id.clone(), name: translate(&label.name).into(), description }
        };
        if translate.explains_keywords { self.0.iter().map(view).collect() } else { Vec::new() }
    }
}

/// A status's text with these stacks, this duration and these values.
pub(super) fn status_phrases(
    text: &Text,
    (stacks, duration): (i32, i32),
    value: &dyn Fn(ValueName) -> Option<crate::Magnitude>,
) -> Vec<Phrase> {
    let number = |live| match live {
        Live::Stacks => Some([stacks.into(); 2]),
        Live::Duration => (duration != PERMANENT).then(|| [duration.into(); 2]),
        Live::SignedDuration => Some([duration.into(); 2]),
        Live::Value(name) => Some([value(name)?; 2]),
        Live::Between(one, other) => Some([one, other]),
        Live::Effect(..) => None,
    };
    Reading { number: &number, shows_asides: true }.phrases(&text.sentences)
}
