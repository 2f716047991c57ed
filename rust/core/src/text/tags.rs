//! Tags as nouns and adjectives, and what the engine's own tags say of an effect.

use cardwright_tags::TagId;

use super::scope::Scope;
use super::words::{named, words};
use crate::Name;
use crate::rules::*;

/// How many things a noun stands for.
#[derive(Clone)]
pub(super) enum Agreement {
    One,
    Many,
    With(Argument),
}

pub(super) const CARD: [&str; 2] = ["card", "cards"];
pub(super) const STATUS: [&str; 2] = ["status", "statuses"];

impl Agreement {
    pub(super) fn noun(&self, [one, many]: [&str; 2]) -> Words {
        match self {
            Self::One => words!(one),
            Self::Many => words!(many),
            Self::With(count) => words!(format!("{{count:plural:{one}|{many}}}"), count = count.clone()),
        }
    }
}

/// Tags that content has given, which a thing must have or lack.
#[derive(Clone, Default)]
pub(super) struct Labels {
    pub required: Vec<TagId>,
    pub excluded: Vec<TagId>,
}

impl Labels {
    pub(super) fn of(filter: &TagFilter) -> Self {
        Self { required: filter.required.iter().collect(), excluded: filter.excluded.iter().collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.required.is_empty() && self.excluded.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Any,
    Damage,
    Heal,
    Gain,
    Loss,
    Status,
}

/// The effects that a tag filter lets through.
pub(super) struct EffectClass {
    pub outcome: Outcome,
    pub resource: Option<ResourceId>,
    pub is_from_card: bool,
    pub labels: Labels,
}

impl<'a> Scope<'a> {
    pub(super) fn keyword(self, tag: TagId) -> Option<&'a Keyword> {
        self.rules.vocabulary.keyword(self.rules.names.tags.name(tag))
    }

    /// Its keyword's name, or else the last part of its own.
    pub(super) fn tag_name(self, tag: TagId) -> Name {
        let own = || self.rules.names.tags.name(tag).rsplit('.').next().unwrap_or_default().replace('_', " ").into();
        self.keyword(tag).map_or_else(own, |keyword| keyword.label.name.clone())
    }

    /// "Attack", "spell card" or "non-Attack cards". `usual` serves unless a keyword is a noun.
    pub(super) fn labelled(self, labels: &Labels, usual: [&str; 2], agreement: &Agreement) -> Words {
        let as_noun = |tag: &TagId| {
            let keyword = self.keyword(*tag)?;
            Some((*tag, [&*keyword.label.name, keyword.plural.as_deref()?]))
        };
        let head = labels.required.iter().find_map(as_noun);
        let noun = match (head, agreement) {
            // As names, they keep their capitals.
            (Some((_, [one, _])), Agreement::One) => named(&one.into()),
            (Some((_, [_, many])), Agreement::Many) => named(&many.into()),
            _ => agreement.noun(head.map_or(usual, |(_, forms)| forms)),
        };
        let required = labels.required.iter().filter(|tag| head.is_none_or(|(head, _)| head != **tag));
        self.qualified(&Labels { required: required.copied().collect(), excluded: labels.excluded.clone() }, noun)
    }

    /// The noun with each tag as an adjective: "Attack damage".
    pub(super) fn qualified(self, labels: &Labels, noun: Words) -> Words {
        let required = labels.required.iter().map(|tag| ("{tag} {thing}", tag));
        let adjectives = required.chain(labels.excluded.iter().map(|tag| ("non-{tag} {thing}", tag)));
        if adjectives.clone().count() > MAX_ADJECTIVES {
            self.gap(format_args!("a filter with more than {MAX_ADJECTIVES} tags"));
            return words!("matching {thing}", thing = noun);
        }
        adjectives.fold(noun, |thing, (template, tag)| words!(template, tag = &self.tag_name(*tag), thing = thing))
    }

    pub(super) fn effect_class(self, filter: &TagFilter) -> Option<EffectClass> {
        let names = &self.rules.names;
        let is_of_engine = |tag: TagId| matches!(names.tags.name(tag).split('.').next(), Some("effect" | "resource"));
        let mut labels = Labels::of(filter);
        let (mut outcome, mut resource, mut is_from_card) = (Outcome::Any, None, false);
        for tag in labels.required.iter().filter(|tag| is_of_engine(**tag)) {
            match names.tags.name(*tag) {
                "effect.damage" => outcome = Outcome::Damage,
                "effect.heal" => outcome = Outcome::Heal,
                "effect.apply_status" => outcome = Outcome::Status,
                "resource.add" if outcome == Outcome::Any => outcome = Outcome::Gain,
                "resource.subtract" if outcome == Outcome::Any => outcome = Outcome::Loss,
                "resource.add" | "resource.subtract" | "resource.field.current" => {}
                "effect.origin.card" => is_from_card = true,
                other => resource = Some(names.resources.id(other.strip_prefix("effect.resource.")?)?),
            }
        }
        labels.required.retain(|tag| !is_of_engine(*tag));
        let is_plain = !labels.excluded.iter().any(|tag| is_of_engine(*tag));
        is_plain.then_some(EffectClass { outcome, resource, is_from_card, labels })
    }
}

const MAX_ADJECTIVES: usize = 4;
