//! Every text that a player of some content can see, for translators.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Subject;
use crate::definitions::kind;
use crate::rules::*;
use crate::template::{Piece, pieces};
use crate::{Content, package};

/// The fields whose texts players see.
const TEXT_FIELDS: &[&str] = &[
    "cardDescription",
    "description",
    "displayName",
    "failureReason",
    "label",
    "plural",
    "prompt",
    "reason",
    "shortName",
    "text",
];

/// The kinds whose own texts are seen only within generated text, which lists those that it uses.
const PHRASE_KINDS: &[&str] = &[kind::EVENTS, kind::FORMULAS, kind::HISTORIES, kind::NAMED_EFFECTS, kind::RULES];

#[derive(Default)]
struct Keys(BTreeSet<String>);

impl Keys {
    fn add(&mut self, key: &str) {
        if is_translatable(key) && !self.0.contains(key) {
            self.0.insert(key.to_owned());
        }
    }

    fn add_text(&mut self, text: &Text) {
        text.sentences.iter().for_each(|sentence| sentence.each_text(&mut |key| self.add(key)));
    }

    fn add_fields(&mut self, value: &Value) {
        value.as_array().into_iter().flatten().for_each(|item| self.add_fields(item));
        for (field, value) in value.as_object().into_iter().flatten() {
            match (field.as_str(), value) {
                (field, Value::String(text)) if TEXT_FIELDS.contains(&field) => self.add(text),
                ("metadata" | "customData" | "presentation", _) => {}
                _ => self.add_fields(value),
            }
        }
    }

    fn add_action(&mut self, rules: &Rules, subject: Subject) {
        self.add(&subject.action.label.name);
        self.add_text(&rules.word_action(subject));
        if subject.action.channel.is_some() {
            let voices = [Voice::You, Voice::It].into_iter();
            voices
                .for_each(|voice| self.add_text(&rules.word_action(Subject { voice, is_under_way: true, ..subject })));
        }
    }

    fn add_rules(&mut self, rules: &Rules) {
        for (id, card) in rules.cards.iter() {
            self.add_action(rules, Subject::card(card));
            // An upgrade can bring phrases of its own.
            for (upgrade, _) in rules.upgrades.iter().filter(|(_, upgrade)| upgrade.is_for(id)) {
                let renewed = rules.renewed();
                let rules = renewed.as_deref().unwrap_or(rules);
                if let Ok(variant) = rules.alter(id, &[Alteration::Upgrade(upgrade)]) {
                    self.add_action(rules, Subject::card(rules.variant(variant)));
                }
            }
        }
        let entities = || rules.entities.iter().map(|(_, entity)| entity);
        entities().for_each(|entity| self.add(&entity.name));
        for voice in [Voice::You, Voice::It] {
            rules.actions.iter().for_each(|(_, action)| self.add_action(rules, Subject::action(action, voice)));
            for (id, rule) in
                rules.attachments.iter().filter(|(_, rule)| voice == Voice::You || rule.store != Store::Relic)
            {
                self.add(&rule.label.name);
                self.add_text(rules.status_text(id, voice));
            }
        }
        rules.resources.iter().for_each(|(_, resource)| self.add(&resource.label.name));
        rules.upgrades.iter().for_each(|(_, upgrade)| self.add(&upgrade.label.name));
    }
}

/// Whether a translation could differ. A lone placeholder has nothing to translate.
pub(crate) fn is_translatable(key: &str) -> bool {
    let mut pieces = pieces(key);
    match (pieces.next(), pieces.next()) {
        (Some(Piece::Placeholder(only)), None) => only.forms.is_some(),
        (first, _) => first.is_some(),
    }
}

/// Such a text is never shown as it stands. The call that fills it in has the words.
fn has_argument(text: &str) -> bool {
    package::pieces(text).any(|piece| !matches!(piece, package::Piece::Text(_)))
}

pub(crate) fn of_content<'a>(content: &Content, all_rules: impl Iterator<Item = &'a Rules>) -> BTreeSet<String> {
    let mut keys = Keys::default();
    for kind in Content::kinds() {
        let definitions = content.ids(kind).into_iter().filter_map(|id| content.definition(kind, id));
        for definition in definitions {
            match definition {
                Value::Object(fields) if PHRASE_KINDS.contains(&kind) => {
                    let mut own = Keys::default();
                    fields.values().for_each(|field| own.add_fields(field));
                    keys.0.extend(own.0.into_iter().filter(|key| !has_argument(key)));
                }
                _ => keys.add_fields(definition),
            }
        }
    }
    all_rules.for_each(|rules| keys.add_rules(rules));
    crate::record::ACCOUNT_TEXTS.iter().chain(crate::message::REFUSAL_TEXTS).for_each(|key| keys.add(key));
    keys.0
}
