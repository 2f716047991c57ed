//! Piles whose contents are hidden, and among which the player cannot tell how the cards are divided.

use std::collections::BTreeMap;
use std::mem::discriminant;

use serde::Serialize;

use super::{Card, Pile, State};
use crate::definitions::{Invocation, OwnerScope};
use crate::random::SplitMix;
use crate::rules::*;
use crate::table::Id;

/// The newest that each list of [`Unseen`] keeps.
pub(crate) const MAX_UNSEEN: usize = 1024;

/// The cards that have come to or gone from secret piles without the player learning which they were.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Unseen {
    /// Those that an effect created after a roll, each with the reward pool that it came from. Without one, it could
    /// be any card.
    pub drawn: Vec<(u32, Option<PoolId>)>,
    /// Each with the index of the pile that it lay in. For all the player knows, it is still there.
    pub destroyed: Vec<(u32, Card)>,
}

/// One of the pool's cards, in proportion to its weight. What a formula gave at the time is not kept, so that counts as 1.
fn any_card_of(rules: &Rules, pool: Option<PoolId>, key: u64) -> Option<CardRuleId> {
    let Some(pool) = pool else { return Some(CardRuleId::from_index((key % rules.cards.len() as u64) as usize)) };
    rules.pool_with_fallbacks(pool).find_map(|(_, pool)| {
        let cards = pool.entries.iter().filter_map(|entry| match entry.reward {
            Reward::Card(card) => Some((card, if let Weight::Fixed(weight) = entry.weight { weight } else { 1.0 })),
            _ => None,
        });
        let mut left = cards.clone().map(|(_, weight)| weight).sum::<f64>() * (key >> 11) as f64 / (1u64 << 53) as f64;
        let landed = cards.clone().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        landed.or_else(|| cards.clone().next_back()).map(|(card, _)| card)
    })
}

/// Whether a step of `flow` can take a card from `source` to another owner's pile of `to`.
fn can_cross(rules: &Rules, flow: &Flow, from: Option<PileRule>, to: PileRule, source: Pile) -> bool {
    let scopes = [source.zone, to.zone].map(|zone| rules.zones.zones[zone].scope);
    match from {
        Some(from) => {
            let names_one_actor =
                discriminant(&from.owner) == discriminant(&to.owner) && !matches!(to.owner, PileOwner::Named(_));
            !(names_one_actor && scopes[0] == scopes[1] && scopes[0] != OwnerScope::Global)
        }
        // It takes cards from wherever they are, but a played card is put away by its owner.
        None => scopes.contains(&OwnerScope::Global) || flow.invocations != [Invocation::CardResolution],
    }
}

/// Which piles, by index, have been joined: each leads towards the lowest of its group.
struct Links(Vec<usize>);

impl Links {
    fn group(&mut self, mut pile: usize) -> usize {
        while self.0[pile] != pile {
            self.0[pile] = self.0[self.0[pile]];
            pile = self.0[pile];
        }
        pile
    }

    fn join(&mut self, a: Pile, b: Pile) {
        let (a, b) = (self.group(a.index), self.group(b.index));
        self.0[a.max(b)] = a.min(b);
    }
}

impl State {
    /// The piles whose contents are hidden, in groups that can exchange cards unseen.
    pub(super) fn secret_pools(&self, rules: &Rules) -> Vec<Vec<Pile>> {
        let mut secret: Vec<Pile> = self.all_piles(rules).filter(|pile| !self.shows_contents(rules, *pile)).collect();
        if secret.iter().all(|pile| self.cards(*pile).is_empty()) {
            return Vec::new();
        }
        let mut links = Links((0..self.piles.len()).collect());
        for (flow, step) in
            rules.zones.flows.iter().flat_map(|(_, flow)| flow.steps.iter().map(move |step| (flow, step)))
        {
            let &FlowOperation::Move { take: Take { from, .. }, to, .. } = &step.operation else { continue };
            let targets = || secret.iter().copied().filter(|pile| pile.zone == to.zone);
            let (Some(first), mut has_crossed) = (targets().next(), false) else { continue };
            for &source in secret.iter().filter(|pile| from.is_none_or(|from| from.zone == pile.zone)) {
                if can_cross(rules, flow, from, to, source) {
                    links.join(source, first);
                    has_crossed = true;
                } else if let Some(target) = source.owner.and_then(|owner| self.own_pile(&rules.zones, to.zone, owner))
                    && !self.shows_contents(rules, target)
                {
                    links.join(source, target);
                }
            }
            targets().filter(|_| has_crossed).for_each(|target| links.join(target, first));
        }
        let groups: Vec<usize> = (0..self.piles.len()).map(|pile| links.group(pile)).collect();
        secret.sort_by_key(|pile| groups[pile.index]);
        secret.chunk_by(|a, b| groups[a.index] == groups[b.index]).map(<[Pile]>::to_vec).collect()
    }

    /// The pool's cards that were destroyed unseen.
    fn destroyed_in(&self, pool: &[Pile]) -> impl Iterator<Item = Card> {
        let is_its = |index: u32| pool.iter().any(|pile| pile.index == index as usize);
        self.progress.unseen.destroyed.iter().filter(move |(pile, _)| is_its(*pile)).map(|(_, card)| *card)
    }

    /// The reward pool of each card that chance has created unseen, by id. The secret cards of another seat have none,
    /// since the viewer does not know that seat's deck.
    pub(super) fn created_unseen(&self, rules: &Rules) -> BTreeMap<u32, Option<PoolId>> {
        let is_rivals =
            |pile: &Pile| pile.owner.and_then(|owner| self.seat_of(owner)).is_some_and(|seat| seat != self.head.viewer);
        let piles = self.all_piles(rules).filter(|pile| is_rivals(pile) && !self.shows_contents(rules, *pile));
        let of_rivals = piles.flat_map(|pile| self.cards(pile)).map(|card| (card.id, None));
        self.progress.unseen.drawn.iter().copied().chain(of_rivals).collect()
    }

    /// Whether the player cannot work out what each of the pool's piles holds.
    pub(super) fn is_unknown(&self, rules: &Rules, pool: &[Pile]) -> bool {
        let sizes = pool.iter().map(|pile| self.cards(*pile).len()).chain([self.destroyed_in(pool).count()]);
        let (mut cards, created) = (pool.iter().flat_map(|pile| self.cards(*pile)), self.created_unseen(rules));
        sizes.filter(|size| *size > 0).count() > 1 || cards.any(|card| created.contains_key(&card.id))
    }

    /// The cards that could lie in the pool's unknown places. Their order is secret.
    pub(super) fn unknown_cards(
        &self,
        pool: &[Pile],
        is_unknown: impl Fn(&Card) -> bool,
    ) -> impl Iterator<Item = Card> {
        pool.iter().flat_map(|pile| self.cards(*pile)).copied().filter(is_unknown).chain(self.destroyed_in(pool))
    }

    /// As [`Self::unknown_cards`], with `key` deciding anew what chance has created.
    pub(super) fn invented_cards(
        &self,
        rules: &Rules,
        pool: &[Pile],
        key: u64,
        is_unknown: impl Fn(&Card) -> bool,
    ) -> Vec<Card> {
        let created = self.created_unseen(rules);
        let invent = |card: Card| {
            let key = SplitMix::nth(!key, card.id.into());
            let rule = created.get(&card.id).and_then(|origin| any_card_of(rules, *origin, key));
            rule.map_or(card, |rule| Card { rule, variant: rule.into(), ..card })
        };
        self.unknown_cards(pool, is_unknown).map(invent).collect()
    }

    /// Replaces hidden intents, and all that the player does not know of the secret piles. `key` decides what chance
    /// has put into them.
    pub(crate) fn invent_secrets(&mut self, rules: &Rules, key: u64, arrange: impl Fn(&mut [Card])) {
        self.invent_intents(rules, Some(!key));
        for pool in self.secret_pools(rules) {
            let mut cards = self.invented_cards(rules, &pool, key, |_| true);
            arrange(&mut cards);
            self.refill(&pool, cards, |_| true);
            self.summarise(rules);
        }
    }

    /// Takes the unknown cards out of the pile, has them arranged, and fills their places again.
    pub(crate) fn redeal(&mut self, pile: Pile, is_unknown: impl Fn(&Card) -> bool, arrange: impl Fn(&mut [Card])) {
        let mut cards: Vec<Card> = self.cards(pile).iter().copied().filter(&is_unknown).collect();
        arrange(&mut cards);
        self.refill(&[pile], cards, is_unknown);
    }

    /// Fills the unknown places of the piles, in order, from the end of `cards`.
    pub(super) fn refill(&mut self, piles: &[Pile], mut cards: Vec<Card>, is_unknown: impl Fn(&Card) -> bool) {
        for pile in piles {
            for place in self.piles[pile.index].iter_mut().filter(|card| is_unknown(card)) {
                *place = Card { is_undecided: false, ..cards.pop().unwrap_or(*place) };
            }
        }
    }

    /// As a fight ends, forgets the unseen cards that can no longer be mistaken for any that stays.
    pub(crate) fn prune_unseen(&mut self, rules: &Rules) {
        let Unseen { drawn, destroyed } = &self.progress.unseen;
        if drawn.is_empty() && destroyed.is_empty() {
            return;
        }
        let mut pools = self.secret_pools(rules);
        pools.iter_mut().for_each(|pool| pool.retain(|pile| pile.owner.is_none_or(|owner| self.is_hero(owner))));
        pools.retain(|pool| pool.iter().any(|pile| !self.cards(*pile).is_empty()));
        let stays = |index: usize| pools.iter().flatten().any(|pile| pile.index == index);
        let place = |card: u32| self.find_card(rules, card).map(|spot| spot.pile.index);
        let is_gone = |(pile, card): &&(u32, Card)| stays(*pile as usize) && place(card.id).is_none();
        let destroyed: Vec<_> = destroyed.iter().filter(is_gone).copied().collect();
        let is_secret = |card: u32| place(card).is_some_and(stays) || destroyed.iter().any(|(_, gone)| gone.id == card);
        let drawn = drawn.iter().filter(|(card, _)| is_secret(*card)).copied().collect();
        self.progress_mut().unseen = Unseen { drawn, destroyed };
    }
}
