//! What a simulation plays, as its reports and shards tell it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Bot, Settings};
use crate::deck::Loadout;

/// Everything that decides a simulation's results, except for which fights or runs are played.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Subject {
    /// Cardwright's version, since bots may play differently in another.
    pub release: String,
    pub run: String,
    pub encounter: Option<String>,
    pub seed: String,
    pub max_rounds: u32,
    #[serde(default)]
    pub difficulty: u32,
    pub modifiers: BTreeMap<String, u32>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub excluded_cards: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub excluded_relics: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub decks: BTreeMap<String, Loadout>,
    pub counts_cards: bool,
    #[serde(flatten)]
    pub side: Side,
    pub rival: Option<Side>,
}

/// What a comparison may vary.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Side {
    pub revision: String,
    pub bot: Bot,
    pub effort: Option<u32>,
    pub loadout: Option<Loadout>,
}

impl Subject {
    pub(super) fn new(revision: String, run: &str, settings: &Settings) -> Self {
        let Settings { encounter, bot, effort, seed, start, max_rounds, counts_cards, .. } = settings.clone();
        Self {
            release: env!("CARGO_PKG_VERSION").to_owned(),
            run: run.to_owned(),
            encounter,
            seed: seed.to_string(),
            max_rounds,
            difficulty: start.difficulty,
            modifiers: start.modifiers,
            excluded_cards: start.excluded_cards.into_iter().collect(),
            excluded_relics: start.excluded_relics.into_iter().collect(),
            decks: start.decks,
            counts_cards,
            side: Side { revision, bot, effort: (bot == Bot::Search).then_some(effort), loadout: start.loadout },
            rival: None,
        }
    }

    /// A key of the written form in which the two differ.
    pub(super) fn differing_key(&self, other: &Self) -> Option<String> {
        let (ours, theirs) = (serde_json::to_value(self).ok()?, serde_json::to_value(other).ok()?);
        ours.as_object()?.keys().chain(theirs.as_object()?.keys()).find(|key| ours[key] != theirs[key]).cloned()
    }
}

impl Side {
    pub(super) fn describe(&self) -> String {
        let effort = self.effort.map(|effort| format!(" at effort {effort}")).unwrap_or_default();
        let mut text = format!("{} bot{effort}, revision {:.8}", self.bot, self.revision);
        for group in self.loadout.iter().flat_map(|loadout| loadout.groups.values()) {
            let mut copies = BTreeMap::<&str, u32>::new();
            group.cards.iter().for_each(|card| *copies.entry(&card.id).or_default() += 1);
            let cards: Vec<_> = copies.iter().map(|(id, count)| format!("{count} {id}")).collect();
            let module = group.module.as_ref().map(|module| format!("{module}: ")).unwrap_or_default();
            text += &format!("; {module}{}", cards.join(", "));
        }
        text
    }
}
