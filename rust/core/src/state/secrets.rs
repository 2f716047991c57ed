//! Piles whose contents are hidden, and among which the player cannot tell how the cards are divided.

use std::mem::discriminant;

use super::{Card, Pile, State};
use crate::definitions::OwnerScope;
use crate::random::SplitMix;
use crate::rules::{FlowOperation, PileOwner, PileRule, Rules};

/// An invented division of the secret cards. It owes nothing to the real one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Deal {
    /// Counting from 0, as many deals as a pool has cards put each of them in each place.
    pub number: u64,
    /// The cards whose places the player knows.
    pub known: Vec<u32>,
}

/// Whether a step from `from`, or from wherever its cards are, can take one from `source` to `target`.
fn can_carry(rules: &Rules, from: Option<PileRule>, to: PileRule, source: Pile, target: Pile) -> bool {
    let is_personal = |pile: Pile| rules.zones.zones[pile.zone].scope == OwnerScope::Actor;
    let can_cross = match from {
        Some(from) if from.zone != source.zone => return false,
        Some(from) => {
            let names_one_actor =
                discriminant(&from.owner) == discriminant(&to.owner) && !matches!(to.owner, PileOwner::Named(_));
            !(names_one_actor && is_personal(source) && is_personal(target))
        }
        // Such steps put played cards away. To let them cross would mix the decks of all enemies.
        None => source.owner.is_none() || target.owner.is_none(),
    };
    to.zone == target.zone && (can_cross || source.owner == target.owner)
}

impl State {
    /// The piles whose contents are hidden, in groups that can exchange cards unseen.
    pub(crate) fn secret_pools(&self, rules: &Rules) -> Vec<Vec<Pile>> {
        let are_linked = |a: Pile, b: Pile| {
            rules.zones.flows.iter().flat_map(|(_, flow)| &flow.steps).any(|step| match &step.operation {
                FlowOperation::Move { take, to, .. } => {
                    can_carry(rules, take.from, *to, a, b) || can_carry(rules, take.from, *to, b, a)
                }
                _ => false,
            })
        };
        let mut pools: Vec<Vec<Pile>> = Vec::new();
        for pile in self.all_piles(rules).filter(|pile| !self.shows_contents(rules, *pile)) {
            let linked = pools.extract_if(.., |pool| pool.iter().any(|other| are_linked(pile, *other)));
            let pool = linked.flatten().chain([pile]).collect();
            pools.push(pool);
        }
        pools
    }

    /// The size of the largest pool that is spread over several piles, or 0.
    pub(crate) fn largest_divided_pool(&self, rules: &Rules) -> usize {
        let size = |pool: &Vec<Pile>| {
            let sizes = pool.iter().map(|pile| self.cards(*pile).len()).filter(|size| *size > 0);
            if sizes.clone().count() > 1 { sizes.sum() } else { 0 }
        };
        self.secret_pools(rules).iter().map(size).max().unwrap_or(0)
    }

    pub(crate) fn deal_secrets(&mut self, rules: &Rules, deal: &Deal) {
        for pool in self.secret_pools(rules) {
            let arrange = |cards: &mut [Card]| {
                let count = cards.len().max(1) as u64;
                cards.sort_unstable_by_key(|card| SplitMix::nth(deal.number / count, card.id.into()));
                cards.rotate_left((deal.number % count) as usize);
            };
            self.redeal(&pool, |card| !deal.known.contains(&card.id), arrange);
        }
    }

    /// Takes the unknown cards out of these piles, has them arranged, and fills their places again.
    pub(crate) fn redeal(&mut self, piles: &[Pile], is_unknown: impl Fn(&Card) -> bool, arrange: impl Fn(&mut [Card])) {
        let mut cards: Vec<Card> =
            piles.iter().flat_map(|pile| self.cards(*pile)).copied().filter(&is_unknown).collect();
        arrange(&mut cards);
        for pile in piles {
            for place in self.piles[pile.index].iter_mut().filter(|card| is_unknown(card)) {
                *place = Card { is_veiled: false, ..cards.pop().unwrap_or(*place) };
            }
        }
    }
}
