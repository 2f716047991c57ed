//! Rewrites a stored state, taken between encounters, for another revision.

use std::collections::btree_map::{BTreeMap, Entry};

use super::card_edits::{StoredCardEdit, StoredChange, restore_edits};
use super::run::StoredReward;
use super::{StoredCard, StoredLifetime, StoredState};
use crate::Name;
use crate::definitions::kind;
use crate::rules::*;
use crate::table::Id;

/// Follows redirects, and notes what is lost.
pub(in crate::session) struct Carrier<'a> {
    pub rules: &'a Rules,
    pub losses: Vec<String>,
    pub renames: Vec<String>,
}

impl<'a> Carrier<'a> {
    pub(in crate::session) fn to(rules: &'a Rules) -> Self {
        Self { rules, losses: Vec::new(), renames: Vec::new() }
    }

    /// Follows the redirects of an `id` that is gone, and says whether it then exists.
    pub(in crate::session) fn carry(
        &mut self,
        kind: &str,
        id: &mut Name,
        exists: impl Fn(&Rules, &str) -> bool,
    ) -> bool {
        let new = self.rules.redirects.follow(kind, id, |id| exists(self.rules, id));
        if new != &**id {
            self.renames.push(format!("{kind}: `{id}` is now `{new}`"));
            *id = new.into();
        }
        let is_carried = exists(self.rules, id);
        if !is_carried {
            self.lose(format!("{kind}: `{id}` no longer exists"));
        }
        is_carried
    }

    /// Runs `carry` without reporting what it drops, for data that the player would not miss.
    pub(in crate::session) fn without_losses(&mut self, carry: impl FnOnce(&mut Self)) {
        let known = self.losses.len();
        carry(self);
        self.losses.truncate(known);
    }

    /// Carries a map's keys. Where two come to the same id, the one that always had it keeps its value.
    fn each<T>(
        &mut self,
        kind: &str,
        old: &mut BTreeMap<Name, T>,
        carry: impl Fn(&mut Self, &mut Name) -> bool,
    ) -> BTreeMap<Name, T> {
        let carried = std::mem::take(old).into_iter().filter_map(|(old, value)| {
            let mut id = old.clone();
            carry(self, &mut id).then_some((old, id, value))
        });
        let (mut carried, mut new): (Vec<_>, _) = (carried.collect(), BTreeMap::new());
        carried.sort_by_key(|(old, id, _)| old != id);
        for (old, id, value) in carried {
            match new.entry(id) {
                Entry::Vacant(place) => _ = place.insert(value),
                Entry::Occupied(taken) => {
                    self.lose(format!("{kind}: `{old}` gives way to `{}`, which the player has too", taken.key()))
                }
            }
        }
        new
    }

    pub(in crate::session) fn lose(&mut self, loss: String) {
        self.losses.push(loss);
    }

    fn card(&mut self, id: &mut Name) -> bool {
        self.carry(kind::CARDS, id, |rules, id| rules.names.cards.id(id).is_some())
    }

    fn resource(&mut self, id: &mut Name) -> bool {
        self.carry(kind::RESOURCES, id, |rules, id| rules.names.resources.id(id).is_some())
    }

    fn attachment(&mut self, store: Store, id: &mut Name) -> bool {
        let kind = [kind::STATUSES, kind::MODIFIERS, kind::RELICS][store as usize];
        self.carry(kind, id, |rules, id| rules.names.attachments[store as usize].id(id).is_some())
    }

    /// Keeps each of the card's changes that it can still have. The card itself always stays.
    fn edits(&mut self, card: &mut StoredCard) -> bool {
        let Some(rule) = self.rules.names.cards.id(&card.id) else { return true };
        let edits = std::mem::take(&mut card.edits);
        let taken_back: Vec<u32> = edits.iter().filter_map(|edit| edit.change.takes_back()).collect();
        for edit in edits {
            match taken_back.contains(&edit.id) {
                true => self.without_losses(|carrier| carrier.edit(card, rule, edit)),
                false => self.edit(card, rule, edit),
            }
        }
        true
    }

    fn edit(&mut self, card: &mut StoredCard, rule: CardRuleId, mut edit: StoredCardEdit) {
        let exists = match &mut edit.change {
            StoredChange::Apply(id) | StoredChange::Replace(_, id) => self.upgrade(id, &card.id),
            StoredChange::Cost(resource, ..) => self.resource(resource),
            _ => true,
        };
        let rules = self.rules;
        let mut append = |edit| {
            card.edits.push(edit);
            restore_edits(rules, (card.instance, rule), &card.edits).map(drop).inspect_err(|_| drop(card.edits.pop()))
        };
        match exists.then(|| append(edit.clone())) {
            Some(Ok(())) => return,
            Some(Err(error)) => {
                self.lose(format!("a copy of `{}` loses a change: {}", rules.names.cards[rule], error.message))
            }
            None => {}
        }
        // The loss of a replacement must not bring back what it replaced.
        if let StoredChange::Replace(old, _) = edit.change {
            edit.change = StoredChange::Remove(old);
            _ = append(edit);
        }
    }

    /// A card's own upgrade follows the card to its new id.
    fn upgrade(&mut self, id: &mut Name, card: &str) -> bool {
        let (names, plus) = (&self.rules.names.upgrades, format!("{card}+"));
        if id.ends_with('+') && names.id(id).is_none() && names.id(&plus).is_some() {
            *id = plus.into();
        }
        self.carry(kind::UPGRADES, id, |rules, id| rules.names.upgrades.id(id).is_some())
    }

    fn reward(&mut self, reward: &mut StoredReward) -> bool {
        match reward {
            StoredReward::Card(id) => self.card(id),
            StoredReward::Relic(id) => self.attachment(Store::Relic, id),
            StoredReward::Action(id) => self.carry(kind::ACTIONS, id, |rules, id| rules.names.actions.id(id).is_some()),
        }
    }
}

impl StoredState {
    /// The oldest cards keep their places in the compartments that the player still has.
    fn unplace_what_has_no_room(&mut self, carrier: &mut Carrier, run: RunId) {
        let rules = carrier.rules;
        let profile = rules.entities[rules.runs[run].heroes[0].participant.entity].compartment_profile.as_ref();
        let profile = profile.filter(|_| rules.mode.compartment_policy.is_some());
        let compartments = rules
            .compartments
            .iter()
            .map(|(_, compartment)| compartment)
            .filter(|compartment| Some(&compartment.profile) == profile);
        let mut places: Vec<_> =
            compartments.flat_map(|compartment| std::iter::repeat_n(compartment, compartment.capacity)).collect();
        let mut cards: Vec<_> = self.piles.iter_mut().flat_map(|pile| &mut pile.cards).collect();
        cards.sort_by_key(|card| card.instance);
        for StoredCard { id: card, edits, .. } in cards {
            edits.retain(|edit| {
                let StoredChange::Lend(profile, id) = &edit.change else { return true };
                let place =
                    places.iter().position(|compartment| (&compartment.profile, &compartment.id) == (profile, id));
                if place.map(|place| places.swap_remove(place)).is_none() {
                    carrier.lose(format!("compartment `{id}` has no room for a copy of `{card}`"));
                }
                place.is_some()
            });
        }
    }

    /// Rewrites the state for the carrier's revision, and leaves the deck and the journey for the caller to carry. `old` has
    /// the rules and the run that it was stored under.
    pub(in crate::session) fn carry(&mut self, carrier: &mut Carrier, (old, old_run): (&Rules, RunId), run: RunId) {
        let (rules, names) = (carrier.rules, &carrier.rules.names);
        // Heroes are told by their positions, since their ids may have changed.
        let (heroes, old_ids) =
            (&rules.runs[run].heroes, self.actors.iter().map(|actor| actor.id.clone()).collect::<Vec<_>>());
        let hero = |id: &Name| {
            names.actors[heroes[old_ids.iter().position(|old| old == id).unwrap_or(0)].participant.name].clone()
        };
        (self.run, self.seats) = (names.runs[run].clone(), self.seats.iter().map(hero).collect());
        self.leader = self.leader.as_ref().map(hero);
        self.unseen_drawn.clear();
        self.unseen_destroyed.clear();
        self.deck.clear();
        self.timers.clear();
        for ((actor, new), was) in self.actors.iter_mut().zip(heroes).zip(&old.runs[old_run].heroes) {
            (actor.id, actor.entity) = (hero(&actor.id), names.entities[new.participant.entity].clone());
            actor.side = names.sides[new.participant.side].clone();
            let mut held = carrier.each(kind::RESOURCES, &mut actor.resources, Carrier::resource);
            held.retain(|id, _| {
                let lasts = names.resources.id(id).is_some_and(|id| new.lasting[id]);
                let lasted = old.names.resources.id(id).is_none_or(|id| was.lasting[id]);
                if lasted && !lasts {
                    carrier.lose(format!("resources: `{id}` no longer lasts between encounters"));
                }
                lasts || !lasted
            });
            let added = names.resources.iter().filter_map(|(id, name)| Some((name.clone(), new.pools[id.index()]?)));
            actor.resources = added.chain(held).collect();
            let exists = |rules: &Rules, id: &str| rules.names.stats.id(id).is_some();
            actor.stats = carrier.each("stats", &mut actor.stats, |carrier, id| carrier.carry("stats", id, exists));
        }
        self.attachments.retain_mut(|attachment| {
            attachment.source = attachment.source.as_ref().map(hero);
            match &mut attachment.holder {
                super::StoredHolder::Actor(actor) => *actor = hero(actor),
                super::StoredHolder::Side(side) if names.sides.id(side).is_none() => {
                    carrier.lose(format!("`{}` is held by the side `{side}`, which no longer exists", attachment.id));
                    return false;
                }
                _ => {}
            }
            carrier.attachment(attachment.store, &mut attachment.id)
        });
        self.lots.retain_mut(|lot| {
            // The loss of what carried it is listed already.
            let Some(attachment) = self.attachments.iter().find(|attachment| attachment.instance == lot.attachment)
            else {
                return false;
            };
            let rule = names.require_attachment(attachment.store, &attachment.id);
            let is_carried = rule.is_ok_and(|rule| lot.carry(rules, &rules.attachments[rule], &hero));
            if !is_carried {
                carrier.lose(format!(
                    "`{}` loses the stored values of its payload `{}`, which has changed",
                    attachment.id, lot.payload
                ));
            }
            is_carried
        });
        self.carry_values(carrier, &hero);
        self.carry_history(rules, &hero);
        self.unplace_what_has_no_room(carrier, run);
        self.piles.retain_mut(|pile| {
            pile.owner = pile.owner.as_ref().map(hero);
            pile.cards.retain_mut(|card| {
                if matches!(&card.lifetime, StoredLifetime::Until(boundary) if names.boundaries.id(boundary).is_none())
                {
                    carrier.lose(format!("a copy of `{}` lasts until a boundary that no longer exists", card.id));
                    return false;
                }
                carrier.card(&mut card.id) && carrier.edits(card)
            });
            carrier.carry("zones", &mut pile.zone, |rules, id| rules.names.zones.id(id).is_some())
        });
        carrier.without_losses(|carrier| self.progress.excluded.retain_mut(|reward| carrier.reward(reward)));
        let carry_pool = |id: &mut Name| {
            *id = rules.redirects.follow(kind::REWARD_POOLS, id, |id| names.pools.id(id).is_some()).into();
            names.pools.id(id).is_some()
        };
        self.progress.misses.retain_mut(|(pool, _)| carry_pool(pool));
        self.progress.journey = Default::default();
        self.progress.offers.retain_mut(|offer| {
            offer.items.retain_mut(|item| {
                item.pool.take_if(|pool| !carry_pool(pool));
                carrier.reward(&mut item.reward) && item.price.iter_mut().all(|(id, _)| carrier.resource(id))
            });
            let is_known = carrier.carry("offers", &mut offer.id, |rules, id| rules.names.offers.id(id).is_some());
            let shop = names.offers.id(&offer.id).and_then(|id| rules.shops[id].as_ref());
            if !shop.is_some_and(OfferRule::stays_open) {
                offer.picks_left =
                    offer.picks_left.min(offer.items.iter().filter(|item| !item.is_claimed).count() as u32);
            }
            is_known && offer.picks_left > 0
        });
    }
}
