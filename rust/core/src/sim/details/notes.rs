//! What is noted of cards and fights while one fight or run is played.

use std::collections::BTreeMap;

use crate::Outcome;
use crate::engine::Engine;
use crate::execute::ChoiceKind;
use crate::query::{Answer, Order, RunOrder};
use crate::rules::{CardRuleId, EncounterId, Reward, Rules, Store};
use crate::sim::bot::health;
use crate::state::{State, group_of};
use crate::table::Id;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ItemNotes {
    pub offered: u64,
    pub picked: u64,
    pub played: u64,
    pub playable_turns: u64,
    pub played_turns: u64,
    /// It went into a fight.
    pub was_taken_along: bool,
    /// It was picked the first time that it was offered.
    pub was_first_pick: bool,
    last_playable: Option<Turn>,
    last_played: Option<Turn>,
}

type Turn = (u32, u32);

#[derive(Clone, Copy, Debug)]
pub(super) struct FightNotes {
    pub encounter: EncounterId,
    pub outcome: Option<Outcome>,
    pub turns: u32,
    pub entry_health: f64,
    pub health: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Notes {
    /// By row.
    pub(super) items: BTreeMap<usize, ItemNotes>,
    pub(super) fights: Vec<FightNotes>,
    /// The stops of the course that the player came through alive.
    pub stops_passed: usize,
    /// The offers' items that have been counted as offered, until the next `advance`.
    seen: Vec<usize>,
}

/// What must be read before an order, and counts only if it goes through.
pub(crate) struct Before {
    health: f64,
    turn: Turn,
    played: Option<usize>,
    picked: Option<usize>,
    discovered: Vec<usize>,
}

/// Cards come first, by definition, then all attachments.
fn row(rules: &Rules, reward: Reward) -> Option<usize> {
    match reward {
        Reward::Card(card) => card_row(rules, &rules.cards[card].action.label.id),
        Reward::Relic(relic) => Some(rules.names.cards.len() + relic.index()),
        Reward::Action(_) => None,
    }
}

fn card_row(rules: &Rules, id: &str) -> Option<usize> {
    rules.names.cards.id(id).map(CardRuleId::index)
}

fn played_row(engine: &Engine, order: &Order) -> Option<usize> {
    let (Order::Play(play), state) = (order, engine.committed()) else { return None };
    row(engine.rules(), Reward::Card(state.card(state.find_card(engine.rules(), play.card)?).rule))
}

fn turn(state: &State) -> Turn {
    (state.head.encounters, state.head.encounter.map_or(0, |encounter| encounter.activations))
}

impl Notes {
    #[inline]
    pub(crate) fn clear(&mut self) {
        if !self.items.is_empty() {
            self.items.clear();
        }
        self.fights.clear();
        self.seen.clear();
    }

    pub(crate) fn fights_and_turns(&self) -> (u32, u32) {
        (self.fights.len() as u32, self.fights.iter().map(|fight| fight.turns).fold(0, u32::saturating_add))
    }

    /// The fight that is still going counts as one that left no health.
    pub(crate) fn give_up(&mut self, surplus_turns: u32) {
        if let Some(fight) = self.fights.last_mut().filter(|fight| fight.outcome.is_none()) {
            (fight.health, fight.turns) = (0.0, fight.turns.saturating_sub(surplus_turns));
        }
    }

    fn item(&mut self, row: usize) -> &mut ItemNotes {
        self.items.entry(row).or_default()
    }

    /// Notes what the player could play or claim now. An item that it cannot afford is not offered.
    pub(crate) fn see(&mut self, engine: &Engine, legal: &[Order]) {
        let now = Some(turn(engine.committed()));
        for order in legal {
            if let Some(row) = played_row(engine, order) {
                let item = self.item(row);
                item.playable_turns += u64::from(std::mem::replace(&mut item.last_playable, now) != now);
            } else if let Some(row) = claimed_row(engine, order).filter(|row| !self.seen.contains(row)) {
                self.seen.push(row);
                self.item(row).offered += 1;
            }
        }
    }

    pub(crate) fn before(&self, engine: &Engine, order: &Order, counts_cards: bool) -> Before {
        let (rules, state) = (engine.rules(), engine.committed());
        let health = health(rules, state, state.leader()).0;
        let mut before = Before { health, turn: turn(state), played: None, picked: None, discovered: Vec::new() };
        if counts_cards {
            (before.played, before.picked) = (played_row(engine, order), claimed_row(engine, order));
            // A discovery between fights is a reward. One in a fight is a play.
            let asked = engine.pending().map(|pending| &pending.choice).filter(|_| engine.visible().fight().is_none());
            if let Some(choice) = asked.filter(|choice| choice.kind == ChoiceKind::Definitions) {
                before.discovered.extend(choice.labels.iter().filter_map(|id| card_row(rules, id)));
                let Order::Answer(Answer::Pick(pick)) = order else { return before };
                before.picked = choice.labels.get(*pick as usize).and_then(|id| card_row(rules, id));
            }
        }
        before
    }

    pub(crate) fn after(&mut self, engine: &Engine, is_advance: bool, before: Before, counts_cards: bool) {
        let (rules, state) = (engine.rules(), engine.committed());
        if let Some(row) = before.played {
            let item = self.item(row);
            item.played += 1;
            item.played_turns += u64::from(item.last_played.replace(before.turn) != Some(before.turn));
        }
        before.discovered.into_iter().for_each(|row| self.item(row).offered += 1);
        if let Some(row) = before.picked {
            self.seen.retain(|seen| *seen != row);
            let item = self.item(row);
            (item.picked, item.was_first_pick) = (item.picked + 1, item.was_first_pick || item.offered == 1);
        }
        if is_advance {
            self.seen.clear();
        }
        if let Some(fight) = state.head.encounter.filter(|_| state.head.encounters != before.turn.0) {
            let entry_health = before.health;
            self.fights.push(FightNotes {
                encounter: fight.rule,
                outcome: None,
                turns: 0,
                entry_health,
                health: entry_health,
            });
            if counts_cards {
                self.note_equipment(rules, state);
            }
        }
    }

    /// Brings the notes of the last fight up to date, unless they are final. To be called as it ends or is given up.
    pub(crate) fn update_fight(&mut self, engine: &Engine) {
        let (rules, state) = (engine.rules(), engine.committed());
        if let (Some(fight), Some(notes)) = (state.head.encounter, self.fights.last_mut())
            && notes.outcome.is_none()
        {
            let is_dead = fight.outcome == Some(Outcome::Defeat);
            let health = if is_dead { 0.0 } else { health(rules, state, state.leader()).0 };
            *notes = FightNotes { outcome: fight.outcome, turns: fight.player_turns, health, ..*notes };
        }
    }

    fn note_equipment(&mut self, rules: &Rules, state: &State) {
        let cards = state
            .owned_cards(rules)
            .filter(|card| rules.deck.is_none() || group_of(&state.entry.members, card.id).is_some());
        let relics = state
            .borne_by(state.leader())
            .filter(|attachment| rules.attachments[attachment.rule].store == Store::Relic);
        for reward in cards.map(|card| Reward::Card(card.rule)).chain(relics.map(|relic| Reward::Relic(relic.rule))) {
            row(rules, reward).into_iter().for_each(|row| self.item(row).was_taken_along = true);
        }
    }
}

fn claimed_row(engine: &Engine, order: &Order) -> Option<usize> {
    let Order::Run(order) = order else { return None };
    let RunOrder::Claim(offer, item) = **order else { return None };
    row(engine.rules(), engine.committed().offer(offer)?.items.get(item as usize)?.reward)
}
