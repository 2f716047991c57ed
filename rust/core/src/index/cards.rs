//! Every card in brief, to be listed and searched.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::Index;
use crate::{Content, Name};

/// A card as a list shows it, with its base numbers and untranslated.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CardSummary {
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// The usual cost as the card prints it: a sum, or `X`.
    pub cost: String,
    /// Plain text, never markup.
    pub text: String,
    /// As written.
    pub tags: Vec<Name>,
}

/// What a card must match. An empty part matches every card.
#[derive(Clone, Copy, Debug, Default)]
pub struct CardFilter<'a> {
    /// Each word must be in its id, name, text or tags, in any letter case.
    pub words: &'a str,
    /// It must answer to this tag, as a rule would see it: through descendants and types too.
    pub tag: &'a str,
    /// Its printed cost.
    pub cost: &'a str,
}

#[derive(Debug)]
struct Entry {
    summary: CardSummary,
    searched_text: String,
    implied_tags: BTreeSet<String>,
}

#[derive(Debug, Default)]
pub(super) struct Catalog {
    /// By cost, then by name.
    entries: Vec<Entry>,
    positions: HashMap<Name, usize>,
}

impl Catalog {
    pub(super) fn of(content: &Content) -> Self {
        let Ok(registry) = content.tags() else { return Self::default() };
        let cards = content.ids("cards").into_iter().filter_map(|id| content.describe_card(id).ok());
        let entries = cards.map(|card| {
            let implied = registry.carrier_mask(card.tags.iter().filter_map(|tag| registry.id(tag)));
            let text = card.description.text;
            Entry {
                searched_text: format!("{} {} {text} {}", card.id, card.name, card.tags.join(" ")).to_lowercase(),
                implied_tags: implied.iter().map(|tag| registry.name(tag).to_owned()).collect(),
                summary: CardSummary { id: card.id, name: card.name, cost: card.cost_text, text, tags: card.tags },
            }
        });
        let mut entries: Vec<_> = entries.collect();
        let cost = |entry: &Entry| entry.summary.cost.parse().unwrap_or(f64::INFINITY);
        entries.sort_by_cached_key(|entry| entry.summary.name.to_lowercase());
        entries.sort_by(|left, right| cost(left).total_cmp(&cost(right)));
        let positions = entries.iter().map(|entry| entry.summary.id.clone()).zip(0..).collect();
        Self { entries, positions }
    }
}

impl Index {
    /// One card.
    pub fn card(&self, id: &str) -> Option<&CardSummary> {
        Some(&self.cards.entries[*self.cards.positions.get(id)?].summary)
    }

    /// The cards that match, by cost and then by name. Cost `X` comes last.
    pub fn find_cards(&self, filter: CardFilter) -> Vec<&CardSummary> {
        let words = filter.words.to_lowercase();
        let matches = |entry: &&Entry| {
            (filter.cost.is_empty() || entry.summary.cost == filter.cost)
                && (filter.tag.is_empty() || entry.implied_tags.contains(filter.tag))
                && words.split_whitespace().all(|word| entry.searched_text.contains(word))
        };
        self.cards.entries.iter().filter(matches).map(|entry| &entry.summary).collect()
    }

    /// Each printed cost that some card has, from the lowest.
    pub fn card_costs(&self) -> Vec<&str> {
        let mut costs: Vec<_> = self.cards.entries.iter().map(|entry| entry.summary.cost.as_str()).collect();
        costs.dedup();
        costs
    }

    /// Each tag that some card answers to.
    pub fn card_tags(&self) -> BTreeSet<&str> {
        self.cards.entries.iter().flat_map(|entry| &entry.implied_tags).map(String::as_str).collect()
    }
}
