//! The values that a library declares, found before any formula that reads them is compiled.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use crate::compile::sources::{Sources, readable};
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
