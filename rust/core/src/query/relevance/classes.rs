//! Sorts cards into classes, within which no rule has been seen to tell them apart.

use std::collections::HashMap;
use std::sync::atomic::Ordering;

use cardwright_tags::TagId;
use smallvec::SmallVec;

use super::{Distinctions, Notes, Relevance};
use crate::definitions::ChangeLifetime;
use crate::rules::*;
use crate::state::{Card, State};

/// All that the rules can see of a card.
#[derive(PartialEq, Eq, Hash)]
struct Class {
    tags: SmallVec<[TagId; 4]>,
    expires_at: Option<BoundaryId>,
    variant: Option<VariantId>,
    instance: Option<u32>,
}

/// In the order in which they first appear.
#[derive(Default)]
pub(crate) struct Classes {
    /// The index of each one's first card, which stands for the others.
    pub firsts: Vec<usize>,
    /// The sum over each one's cards.
    pub weights: Vec<f64>,
}

impl Distinctions {
    fn class_of(&self, rules: &Rules, state: &State, card: &Card) -> Class {
        let rule = rules.card(card);
        let is_singled_out = self.all_definitions || self.definitions.contains(&card.rule);
        // A passing change can expire and a trigger can be used up, each on one instance only.
        let will_change = || state.edits_of(card.id).iter().any(|edit| edit.lifetime != ChangeLifetime::Run);
        let has_limit = || rule.triggers.iter().any(|held| held.trigger.limit.is_some());
        let is_unique = match is_singled_out {
            true => self.instances || will_change() || has_limit() || !state.value_changes.of_card(card.id).is_empty(),
            false => (!self.tags.is_empty() || !rule.triggers.is_empty()) && will_change(),
        };
        Class {
            tags: self.tags.iter().filter(|tag| rule.action.tags.contains(*tag)).collect(),
            expires_at: match card.lifetime {
                CardLifetime::Until(boundary) if self.lifetimes => Some(boundary),
                _ => None,
            },
            variant: is_singled_out.then_some(card.variant),
            instance: is_unique.then_some(card.id),
        }
    }
}

impl Relevance {
    pub(crate) fn tells_no_cards_apart(&self) -> bool {
        self.notes().distinctions.tells_no_cards_apart()
    }

    /// Sorts weighted cards, of which there are some, into classes.
    pub(crate) fn classes(&self, rules: &Rules, state: &State, cards: impl Iterator<Item = (Card, f64)>) -> Classes {
        let distinctions = &self.notes().distinctions;
        if distinctions.tells_no_cards_apart() {
            return Classes { firsts: vec![0], weights: vec![1.0] };
        }
        let (mut positions, mut classes) = (HashMap::<_, _, foldhash::fast::FixedState>::default(), Classes::default());
        for (index, (card, weight)) in cards.enumerate() {
            let position = *positions.entry(distinctions.class_of(rules, state, &card)).or_insert(classes.firsts.len());
            if position == classes.firsts.len() {
                classes.firsts.push(index);
                classes.weights.push(0.0);
            }
            classes.weights[position] += weight;
            self.count_work(3);
        }
        classes
    }

    /// Notes that the cards could be in each other's places. One with the id 0 is a card that could have been created.
    pub(crate) fn merge_cards(&self, rules: &Rules, cards: impl Iterator<Item = Card>) {
        self.has_merged_cards.store(true, Ordering::Relaxed);
        let Notes { distinctions, merges, has_merged, .. } = &mut *self.notes();
        *has_merged = true;
        let known = merges.cards.len();
        merges.remembered.sort_unstable();
        for card in cards {
            // What the rules did with a card before the question can be secret, so every card is taken to be met.
            if self.has_past || merges.remembered.binary_search(&card.id).is_ok() {
                merges.lost.insert(card.id);
            }
            // A card that has had its turn to trigger differs from a copy that has not.
            distinctions.instances |= self.has_past || merges.fired.contains(&card.id);
            if merges.cards[..known].binary_search(&card.id).is_err() {
                merges.cards.extend((card.id != 0).then_some(card.id));
                if !rules.card(&card).triggers.is_empty() || !rules.card(&card).rule_changes.is_empty() {
                    merges.listeners.insert((card.rule, card.variant));
                }
            }
        }
        merges.cards.sort_unstable();
    }
}
