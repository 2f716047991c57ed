//! Invented divisions of the secret cards, in which a preview or a bot plays instead of the real one.

use std::collections::{BTreeMap, BTreeSet};

use super::{Card, Pile, State};
use crate::random::SplitMix;
use crate::rules::*;

/// A card that chance has created unseen could be any of many. If some of those have triggers, this many are tried.
const DEALS_FOR_CREATED_CARDS: u64 = 32;

/// One invented division. It owes nothing to the real one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Deal {
    pub number: u64,
    pub division: Division,
    /// The cards whose places the player knows.
    pub known: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Division {
    /// Counting from 0, as many deals as a pool has cards put each of them in each place.
    #[default]
    Random,
    /// The deals up to [`State::deals_to_compare`] put each kind of card that can act unasked into each pile.
    Covering,
}

/// The cards of one pool that can act although no rule reads them, by their triggers or by expiring.
#[derive(Default)]
struct ActiveCards {
    /// One of each kind, by ascending id.
    ids: Vec<u32>,
    has_created_card: bool,
}

/// Whether one of the card's triggers could run while it lies in the pool.
fn can_trigger(rules: &Rules, card: &CardRule, pool: &[Pile]) -> bool {
    let listens = |held: &CardTrigger| pool.iter().any(|pile| held.listens_from(&rules.zones, Some(pile.zone)));
    card.triggers.iter().any(|held| held.zones.is_none() || listens(held))
}

impl State {
    fn active_cards(&self, rules: &Rules, pool: &[Pile], known: &[u32]) -> ActiveCards {
        let mut cards: Vec<Card> = self.unknown_cards(pool, |card| !known.contains(&card.id)).collect();
        cards.sort_unstable_by_key(|card| card.id);
        let (mut active, mut kinds, created) = (ActiveCards::default(), BTreeSet::new(), self.created_unseen(rules));
        // By reward pool, whether any of its cards can trigger.
        let mut origins = BTreeMap::new();
        for card in cards {
            let expiry = if let CardLifetime::Until(boundary) = card.lifetime { Some(boundary) } else { None };
            let (has_trigger, is_unique) = match created.get(&card.id) {
                // What it really is must play no part.
                Some(&origin) => {
                    let can_trigger = || possible_cards(rules, origin).any(|card| can_trigger(rules, card, pool));
                    let has_trigger = *origins.entry(origin).or_insert_with(can_trigger);
                    active.has_created_card |= has_trigger;
                    (has_trigger, has_trigger)
                }
                None => {
                    let rule = rules.card(&card);
                    (can_trigger(rules, rule, pool), rule.triggers.iter().any(|held| held.trigger.limit.is_some()))
                }
            };
            let kind = (has_trigger.then_some(card.variant).filter(|_| !is_unique), expiry);
            if (has_trigger && is_unique) || (kind != (None, None) && kinds.insert(kind)) {
                active.ids.push(card.id);
            }
        }
        active
    }

    /// The rotations that bring the first `count` cards of a list into every pile, each from one position to another.
    fn covering_rotations(&self, pool: &[Pile], known: &[u32], count: usize) -> Vec<(usize, usize)> {
        let (mut rotations, mut start) = (Vec::new(), 0);
        for pile in pool {
            let size = self.cards(*pile).iter().filter(|card| !known.contains(&card.id)).count();
            rotations.extend((0..count).step_by(size.max(1)).filter(|_| size > 0).map(|first| (first, start)));
            start += size;
        }
        rotations
    }

    /// In how many [covering](Division::Covering) deals a command must come out alike, for it not to depend on secret
    /// cards that no rule reads. It is 0 if the player can work out what each secret pile holds.
    pub(crate) fn deals_to_compare(&self, rules: &Rules, known: &[u32]) -> u64 {
        let deals = |pool: &Vec<Pile>| {
            let active = self.active_cards(rules, pool, known);
            let least = if active.has_created_card { DEALS_FOR_CREATED_CARDS } else { 1 };
            least.max(self.covering_rotations(pool, known, active.ids.len()).len() as u64)
        };
        self.secret_pools(rules).iter().filter(|pool| self.is_unknown(rules, pool)).map(deals).max().unwrap_or(0)
    }

    pub(crate) fn deal_secrets(&mut self, rules: &Rules, Deal { number, division, known }: &Deal) {
        let is_unknown = |card: &Card| !known.contains(&card.id);
        for pool in self.secret_pools(rules) {
            let mut cards = self.invented_cards(rules, &pool, *number, is_unknown);
            let count = cards.len().max(1) as u64;
            match division {
                Division::Random => {
                    cards.sort_by_cached_key(|card| SplitMix::nth(number / count, card.id.into()));
                    cards.rotate_left((number % count) as usize);
                }
                Division::Covering => {
                    let active = self.active_cards(rules, &pool, known).ids;
                    cards.sort_by_cached_key(|card| (active.binary_search(&card.id).is_err(), card.id));
                    let rotations = self.covering_rotations(&pool, known, active.len());
                    let (from, to) =
                        rotations.get(*number as usize % rotations.len().max(1)).copied().unwrap_or_default();
                    cards.rotate_left(from);
                    cards.rotate_right(to);
                    // Places are filled from the end of the list.
                    cards.reverse();
                }
            }
            self.refill(&pool, cards, is_unknown);
            self.summarise(rules);
        }
    }
}

/// What a card from this reward pool could be. Without a pool, any card.
fn possible_cards(rules: &Rules, pool: Option<PoolId>) -> impl Iterator<Item = &CardRule> {
    let entries = pool.into_iter().flat_map(|pool| rules.pool_with_fallbacks(pool)).flat_map(|(_, pool)| &pool.entries);
    let listed = entries.filter_map(|entry| if let Reward::Card(card) = entry.reward { Some(card) } else { None });
    let any = rules.cards.iter().map(|(card, _)| card).filter(move |_| pool.is_none());
    listed.chain(any).map(|card| &rules.cards[card])
}
