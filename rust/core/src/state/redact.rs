//! The state as one seat knows it. All that a seat is shown is worked out from this copy, so none of it can rest on a
//! secret.

use std::collections::BTreeMap;

use super::{Card, CounterKey, Entry, MAX_UNSEEN, Pile, SeatId, State, Unseen, ValueKey};
use crate::definitions::{On, Subject};
use crate::random::Streams;
use crate::rules::{CardRuleId, Moment, Rules};

/// The numbers by which a seat knows cards. Real instance numbers follow the order of creation, and would let a card be
/// followed through a hand. These are given out as cards come into sight, and forgotten as they leave it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Aliases {
    /// By real instance.
    known: BTreeMap<u32, u32>,
    last: u32,
}

impl Aliases {
    pub(crate) fn of(&mut self, card: u32) -> u32 {
        *self.known.entry(card).or_insert_with(|| {
            self.last += 1;
            self.last
        })
    }

    pub(crate) fn forget(&mut self, card: u32) {
        self.known.remove(&card);
    }

    /// The card that the seat knows by this number, or else 0, which is no card.
    pub(crate) fn real(&self, alias: u32) -> u32 {
        self.known.iter().find(|(_, known)| **known == alias).map_or(0, |(card, _)| *card)
    }
}

impl State {
    /// Whether the seat cannot see into the card's pile.
    pub(crate) fn is_out_of_sight(&self, rules: &Rules, seat: SeatId, card: u32) -> bool {
        self.find_card(rules, card).is_none_or(|spot| !self.contents_audience(rules, spot.pile).includes(seat))
    }

    /// `shown` are cards that the seat sees wherever they lie, as the candidates of its choice.
    pub(crate) fn redacted(&self, rules: &Rules, seat: SeatId, aliases: &mut Aliases, shown: &[u32]) -> Self {
        let mut state = self.clone();
        (state.head.viewer, state.head.is_viewer_fixed) = (seat, true);
        shown.iter().for_each(|card| _ = aliases.of(*card));
        let seen = state.hide_cards(rules, aliases, shown);
        aliases.known.clone_from(&seen);
        state.renumber(&seen);
        state.hide_history(rules);
        state.invent_intents(rules, None);
        for actor in state.actor_ids().filter(|actor| self.hides_intent(rules, *actor)) {
            state[actor].ai = Default::default();
        }
        (state.head.streams, state.head.entry_edit) = (Streams::new(0), 0);
        let Entry { members, pools, stats, leader, fallen, .. } = std::mem::take(&mut state.entry);
        state.entry = Entry { members, pools, stats, leader, fallen, ..Entry::default() };
        let progress = state.progress_mut();
        progress.data.clear();
        if self.head.party.seats > 1 {
            // They would tell the rarities that a pool has given to another seat.
            progress.misses.clear();
        }
        state.summarise(rules);
        state
    }

    /// Puts stand-ins in the place of secret cards, and sorts the piles whose order is hidden. Gives the aliases of the
    /// cards that stay.
    fn hide_cards(&mut self, rules: &Rules, aliases: &mut Aliases, shown: &[u32]) -> BTreeMap<u32, u32> {
        let piles: Vec<Pile> = self.all_piles(rules).collect();
        let mut seen = BTreeMap::new();
        for &pile in &piles {
            let (is_open, hides_order) = (self.shows_contents(rules, pile), self.hides_order(rules, pile));
            let is_ordered = rules.zones.zones[pile.zone].is_ordered;
            let cards = &mut self.piles[pile.index];
            if hides_order || !is_open || !is_ordered {
                let place = |card: &Card| shown.iter().position(|id| *id == card.id).unwrap_or(usize::MAX);
                let age = |card: &Card| aliases.known.get(&card.id).copied().unwrap_or(u32::MAX);
                cards.sort_by_key(|card| (place(card), age(card), card.rule, card.id));
            }
            for card in cards {
                if is_open || shown.contains(&card.id) {
                    card.id = *seen.entry(card.id).or_insert(aliases.of(card.id));
                } else {
                    *card = Card::stand_in(CardRuleId::default(), CardRuleId::default().into());
                }
            }
            if !is_ordered {
                self.piles[pile.index].sort_by_key(|card| card.id.wrapping_sub(1));
            }
        }
        let mut unseen = Unseen::default();
        self.head.last_card = aliases.last;
        for card in self.piles.iter_mut().flatten().filter(|card| card.id == 0) {
            self.head.last_card += 1;
            card.id = self.head.last_card;
            unseen.drawn.extend((unseen.drawn.len() < MAX_UNSEEN).then_some((card.id, None)));
        }
        self.progress_mut().unseen = unseen;
        seen
    }

    /// Has all that refers to a card use its alias, and drops what is about a secret one.
    fn renumber(&mut self, seen: &BTreeMap<u32, u32>) {
        let rename = |card: &mut u32| seen.get(card).map(|alias| *card = *alias).is_some();
        self.card_edits.retain_mut(|edit| rename(&mut edit.card));
        self.card_edits.sort_by_key(|edit| edit.card);
        self.value_changes.0.retain_mut(|change| match &mut change.key {
            ValueKey::Card(card, _) => rename(card),
            ValueKey::Attachment(..) | ValueKey::Stat(..) => true,
        });
        self.value_changes.0.sort_by_key(|change| change.key);
        self.counters
            .retain_mut(|(key, _)| if let CounterKey::CardFired { card, .. } = key { rename(card) } else { true });
        for members in [&mut self.deck.members, &mut self.entry.members] {
            members.retain_mut(|member| rename(&mut member.card));
            members.sort_unstable();
        }
        self.channels.iter_mut().for_each(|channel| _ = channel.card.take_if(|card| !rename(card)));
        for actor in &mut self.actors {
            actor.card = seen.get(&actor.card).copied().unwrap_or(0);
        }
        // Edits are numbered together, so the gaps would count those of secret cards.
        let values = self.value_changes.0.iter().map(|change| change.id);
        let mut edits: Vec<u32> = self.card_edits.iter().map(|edit| edit.id).chain(values).collect();
        edits.sort_unstable();
        let rank = |id: u32| edits.partition_point(|other| *other < id) as u32 + 1;
        self.card_edits.iter_mut().for_each(|edit| edit.renumber(rank));
        self.value_changes.0.iter_mut().for_each(|change| change.id = rank(change.id));
        self.head.last_edit = edits.len() as u32;
    }

    /// Drops the counts of others' events that go by which card it was, where that may be secret.
    fn hide_history(&mut self, rules: &Rules) {
        let plays_are_secret =
            || rules.cards.iter().any(|(_, card)| card.action.board.as_ref().is_some_and(|play| play.is_face_down));
        let mut history = std::mem::take(&mut self.history);
        history.retain(|tally| {
            let counted = &rules.histories.series[tally.series];
            let is_secret = match counted.history.trigger.moment {
                Moment::Event(On::CardMoved | On::CardCreated | On::CardGained | On::Own) => true,
                Moment::Event(On::CardPlayed) => plays_are_secret(),
                _ => false,
            };
            let counts_others = counted.history.trigger.subject != Subject::Bearer && self.head.party.seats > 1;
            let is_own = self.seat_of(tally.actor) == Some(self.head.viewer) && !counts_others;
            !is_secret || !counted.tells_cards_apart() || is_own
        });
        self.history = history;
    }
}
