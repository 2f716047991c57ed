//! The values that a library declares and changes, found before any formula that reads them is compiled.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::compile::sources::{Sources, readable};
use crate::definitions::{kind, kinds};
use crate::package::Library;
use crate::rules::ValueName;
use crate::table::Names;

/// The part of a card that is read ahead of the rest.
#[derive(serde::Deserialize)]
struct CardValues {
    #[serde(default)]
    values: BTreeMap<String, IgnoredAny>,
}

/// The name of every value. Those of entities are stats, and are not among them.
pub(crate) fn value_names(sources: &Sources) -> Names<ValueName> {
    let cards = sources.cards.iter().filter(|card| card.mentions("\"values\""));
    let of_cards = cards.filter_map(|card| card.read::<CardValues>(&mut Vec::new()));
    let attachments = sources.attachments().into_iter().flat_map(|(_, _, definitions)| readable(definitions));
    let of_others = (attachments.map(|attachment| &attachment.values))
        .chain(readable(&sources.upgrades).map(|upgrade| &upgrade.values))
        .chain(readable(&sources.actions).map(|action| &action.values));
    let names = of_cards.flat_map(|card| card.values.into_keys());
    names.chain(of_others.flat_map(|values| values.keys().cloned())).collect()
}

/// The values that effects name as their `variable`. It may hold more than play ever changes.
#[derive(Default)]
pub(crate) struct ChangedValues {
    /// Those that may be changed on any definition.
    anywhere: BTreeSet<String>,
    /// By the id of a definition, those that it changes on itself.
    own: BTreeMap<String, BTreeSet<String>>,
}

impl ChangedValues {
    pub(crate) fn of(library: &Library) -> Self {
        let mut changed = Self::default();
        for kind in kinds().iter().map(|kind| kind.name) {
            // The effects of an upgrade, a bundle or a recipe become those of whichever card takes them.
            let has_values = [kind::CARDS, kind::STATUSES, kind::MODIFIERS, kind::RELICS].contains(&kind);
            for stored in library.stored(kind).filter(|stored| stored.mentions("\"variable\"")) {
                let definition = &stored.read(&mut Vec::new()).unwrap_or(Value::Null);
                changed.add(definition, has_values.then_some(&stored.id));
            }
        }
        changed
    }

    fn add(&mut self, part: &Value, owner: Option<&str>) {
        let path = part.get("variable").and_then(Value::as_str).and_then(|variable| variable.rsplit_once('.'));
        if let Some((holder, name)) = path.map(|(holder, name)| (holder.to_ascii_lowercase(), name.to_owned())) {
            let is_anothers = holder.ends_with("card.values")
                || crate::formula::COLLECTIONS.iter().any(|group| holder.contains(group));
            match owner {
                Some(owner) if holder == "values" => _ = self.own.entry(owner.to_owned()).or_default().insert(name),
                _ if holder == "values" || is_anothers => _ = self.anywhere.insert(name),
                _ => {}
            }
        }
        let children = part
            .as_array()
            .into_iter()
            .flatten()
            .chain(part.as_object().into_iter().flat_map(|fields| fields.values()));
        children.for_each(|child| self.add(child, owner));
    }

    pub(crate) fn includes(&self, definition: &str, name: &str) -> bool {
        self.anywhere.contains(name) || self.own.get(definition).is_some_and(|names| names.contains(name))
    }
}
