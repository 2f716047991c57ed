//! The state by string ids, as saves hold it. Reading it back checks everything that the executor relies on.

mod carry;
mod lots;
mod marks;
mod parts;
mod run;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use self::lots::StoredLot;
use self::marks::{StoredChange, StoredMark};
use self::parts::restore_pools;
use self::run::{StoredDeck, StoredProgress, restore_deck, store_deck};
use crate::compile::MAX_ACTORS;
use crate::definitions::{Controller, Period};
use crate::random::Streams;
use crate::rules::*;
use crate::state::*;
use crate::view::Viewer;
use crate::{Error, ErrorCode, Name};

/// No run gets this far, and it leaves play room to count on.
const MAX_INSTANCE: u32 = u32::MAX / 2;

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )*};
}
use stored;

stored! {
    pub(super) struct StoredState {
        pub run: Name,
        streams: Streams,
        commands: u64,
        encounters: u32,
        is_preparing: bool,
        last_attachment: u32,
        last_card: u32,
        last_mark: u32,
        entry_mark: u32,
        encounter: Option<StoredEncounter>,
        /// The player comes first.
        actors: Vec<StoredActor>,
        seats: Vec<Name>,
        attachments: Vec<StoredAttachment>,
        piles: Vec<StoredPile>,
        counters: Vec<(StoredCounter, u32)>,
        channels: Vec<StoredChannel>,
        deck: StoredDeck,
        /// What a retry gives back.
        entry_resources: BTreeMap<Name, Pool>,
        #[serde(default)]
        entry_stats: BTreeMap<Name, f32>,
        entry_attachments: Vec<StoredAttachment>,
        progress: StoredProgress,
        #[serde(default)]
        lots: Vec<StoredLot>,
        #[serde(default)]
        entry_lots: Vec<StoredLot>,
        /// For each actor, where the content has tag rules.
        timers: Vec<cardwright_tags::TagTimers>,
    }

    struct StoredEncounter {
        id: Name,
        began_at: u64,
        round: u32,
        activations: u32,
        player_turns: u32,
        active: Name,
        outcome: Option<Outcome>,
        ending: Option<Name>,
    }

    struct StoredActor {
        id: Name,
        entity: Name,
        side: Name,
        controller: Controller,
        is_alive: bool,
        has_left: bool,
        turns_left: u8,
        resources: BTreeMap<Name, Pool>,
        stats: BTreeMap<Name, f32>,
        /// The action, its move's position in the entity's AI, and its target.
        intent: Option<(Name, Option<u32>, Option<Name>)>,
        next_move: u32,
        last_action: Option<Name>,
        streak: u32,
    }

    enum StoredHolder {
        Actor(Name),
        Side(Name),
        Run,
        Global,
    }

    struct StoredAttachment {
        instance: u32,
        store: Store,
        id: Name,
        holder: StoredHolder,
        source: Option<Name>,
        stacks: i32,
        duration: i32,
    }

    struct StoredPile {
        zone: Name,
        owner: Option<Name>,
        cards: Vec<StoredCard>,
    }

    #[derive(Default, PartialEq)]
    enum StoredLifetime {
        #[default]
        Run,
        Permanent,
        Until(Name),
    }

    struct StoredCard {
        instance: u32,
        id: Name,
        #[serde(default, skip_serializing_if = "is_default")]
        lifetime: StoredLifetime,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        marks: Vec<StoredMark>,
    }

    enum StoredCounter {
        Fired { attachment: u32, trigger: u32, per: Period },
        CardFired { card: u32, trigger: u32, per: Period },
        Cooldown { actor: Name, action: Name },
        Used { actor: Name, action: Name },
    }

    enum StoredDeed {
        Card(Name, Vec<StoredChange>),
        Action(Name),
    }

    struct StoredChannel {
        actor: Name,
        deed: StoredDeed,
        turns_left: u32,
        targets: Vec<Name>,
        paid: Vec<(Name, f32)>,
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn ensure(holds: bool, fault: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::new(ErrorCode::DamagedSave, fault)) }
}

impl StoredState {
    pub(super) fn of(rules: &Rules, state: &State) -> Self {
        let (names, head) = (&rules.names, &state.head);
        let name = |actor: ActorId| state.name_of(rules, actor).clone();
        let attachment = |own: &Attachment| StoredAttachment {
            instance: own.id,
            store: rules.attachments[own.rule].store,
            id: rules.attachments[own.rule].label.id.clone(),
            holder: match own.holder {
                Holder::Actor(actor) => StoredHolder::Actor(name(actor)),
                Holder::Side(side) => StoredHolder::Side(names.sides[side].clone()),
                Holder::Run => StoredHolder::Run,
                Holder::Global => StoredHolder::Global,
            },
            source: own.source.map(name),
            stacks: own.stacks,
            duration: own.duration,
        };
        let piles = state.all_piles(rules).filter(|pile| !state.cards(*pile).is_empty()).map(|pile| StoredPile {
            zone: names.zones[pile.zone].clone(),
            owner: pile.owner.map(name),
            cards: state.cards(pile).iter().map(|card| StoredCard::of(rules, state, card)).collect(),
        });
        let counters = state.counters.iter().map(|&(key, value)| match key {
            CounterKey::Fired { attachment, trigger, per } => {
                (StoredCounter::Fired { attachment, trigger, per }, value)
            }
            CounterKey::CardFired { card, trigger, per } => (StoredCounter::CardFired { card, trigger, per }, value),
            CounterKey::Used { actor, action } => {
                (StoredCounter::Used { actor: name(actor), action: names.actions[action].clone() }, value)
            }
            CounterKey::Cooldown { actor, action } => {
                (StoredCounter::Cooldown { actor: name(actor), action: names.actions[action].clone() }, value)
            }
        });
        Self {
            run: names.runs[head.run].clone(),
            streams: head.streams,
            commands: head.commands,
            encounters: head.encounters,
            is_preparing: head.is_preparing,
            last_attachment: head.last_attachment,
            last_card: head.last_card,
            last_mark: head.last_mark,
            entry_mark: head.entry_mark,
            encounter: head.encounter.map(
                |Encounter { rule, began_at, round, activations, player_turns, active, outcome, ending }| {
                    StoredEncounter {
                        ending: ending.map(|id| names.endings[id].clone()),
                        id: names.encounters[rule].clone(),
                        began_at,
                        round,
                        activations,
                        player_turns,
                        active: name(active),
                        outcome,
                    }
                },
            ),
            actors: state.actor_ids().map(|actor| StoredActor::of(rules, state, actor)).collect(),
            seats: state.seats.iter().copied().map(name).collect(),
            attachments: state.attachments.iter().map(attachment).collect(),
            lots: state.lots.iter().map(|lot| StoredLot::of(rules, state, lot)).collect(),
            entry_lots: state.entry.lots.iter().map(|lot| StoredLot::of(rules, state, lot)).collect(),
            deck: store_deck(rules, state),
            entry_resources: names
                .resources
                .iter()
                .zip(&state.entry.pools)
                .filter_map(|((_, name), pool)| Some((name.clone(), (*pool)?)))
                .collect(),
            entry_stats: names
                .stats
                .iter()
                .zip(&state.entry.stats)
                .filter_map(|((_, name), stat)| Some((name.clone(), (*stat)?)))
                .collect(),
            entry_attachments: state.entry.attachments.iter().map(attachment).collect(),
            progress: StoredProgress::of(rules, &state.progress),
            piles: piles.collect(),
            counters: counters.collect(),
            channels: state.channels.iter().map(|channel| StoredChannel::of(rules, state, channel)).collect(),
            timers: state.timers.clone(),
        }
    }

    pub(super) fn restore(&self, rules: &Rules) -> Result<State, Error> {
        let mut state = State::empty(rules, rules.names.runs.require("run", &self.run)?, 0);
        let head = &mut state.head;
        (head.streams, head.commands, head.last_attachment, head.last_card) =
            (self.streams, self.commands, self.last_attachment, self.last_card);
        (head.encounters, head.is_preparing) = (self.encounters, self.is_preparing);
        (head.last_mark, head.entry_mark) = (self.last_mark, self.entry_mark);
        ensure(
            self.last_attachment.max(self.last_card).max(self.last_mark) <= MAX_INSTANCE,
            "an instance number is out of range",
        )?;
        ensure((1..=MAX_ACTORS).contains(&self.actors.len()), "it has no actor, or too many")?;
        self.actors.iter().try_for_each(|actor| actor.add_to(rules, &mut state))?;
        let unseated = state.clone();
        let find = |id: &Name| Viewer { rules, state: &unseated }.find_actor(id);
        state.seats = self.seats.iter().map(find).collect::<Result<_, _>>()?;
        let distinct_seats = state.seats.iter().collect::<BTreeSet<_>>().len();
        ensure(
            distinct_seats == state.seats.len() && distinct_seats == self.actors.len(),
            "its seats do not match its actors",
        )?;
        for (id, actor) in unseated.actor_ids().zip(&self.actors) {
            let Some((action, ai_move, target)) = &actor.intent else { continue };
            let (action, moves) =
                (rules.names.actions.require("action", action)?, state.ai_of(rules, id).map(|ai| &ai.moves));
            let is_own =
                |index: u32| moves.and_then(|all| all.get(index as usize)).is_some_and(|own| own.action == action);
            ensure(ai_move.is_none_or(is_own), "an intent is no move of its actor")?;
            state[id].ai.intent =
                Some(Intent { action, ai_move: *ai_move, target: target.as_ref().map(find).transpose()? });
        }
        if let Some(StoredEncounter { id, began_at, round, activations, player_turns, active, outcome, ending }) =
            &self.encounter
        {
            let (rule, active) = (rules.names.encounters.require("encounter", id)?, find(active)?);
            state.head.encounter = Some(Encounter {
                rule,
                began_at: *began_at,
                round: *round,
                activations: *activations,
                player_turns: *player_turns,
                active,
                outcome: *outcome,
                ending: ending.as_ref().map(|id| rules.names.endings.require("ending", id)).transpose()?,
            });
        }
        for (stored, attachments) in
            [(&self.attachments, &mut state.attachments), (&self.entry_attachments, &mut state.entry.attachments)]
        {
            *attachments = stored.iter().map(|own| own.restore(rules, find)).collect::<Result<_, _>>()?;
            let ages = || [0].into_iter().chain(attachments.iter().map(|own| own.id));
            ensure(
                ages().is_sorted_by(|a, b| a < b) && ages().all(|id| id <= self.last_attachment),
                "its status instances are out of order",
            )?;
        }
        if self.encounter.is_some() {
            state.entry.pools = restore_pools(rules, &self.entry_resources)?;
            state.entry.stats = rules.names.stats.iter().map(|(_, name)| self.entry_stats.get(name).copied()).collect();
        }
        for (stored, lots) in [(&self.lots, &mut state.lots), (&self.entry_lots, &mut state.entry.lots)] {
            *lots = stored.iter().map(|lot| lot.restore(rules, find)).collect::<Result<_, _>>()?;
        }
        restore_deck(&self.deck, rules, &mut state)?;
        state.progress = self.progress.restore(rules)?.into();
        ensure(state.progress.journey.fits(state.course(rules)), "the course lacks the way that the run has come")?;
        self.restore_piles(rules, &mut state, find)?;
        for (key, value) in &self.counters {
            ensure(
                (1..u32::MAX).contains(value) || matches!(key, StoredCounter::Cooldown { .. }) && *value > 0,
                "a counter is out of range",
            )?;
            let key = match *key {
                StoredCounter::Fired { attachment, trigger, per } => CounterKey::Fired { attachment, trigger, per },
                StoredCounter::CardFired { card, trigger, per } => CounterKey::CardFired { card, trigger, per },
                StoredCounter::Used { ref actor, ref action } => {
                    CounterKey::Used { actor: find(actor)?, action: rules.names.actions.require("action", action)? }
                }
                StoredCounter::Cooldown { ref actor, ref action } => {
                    CounterKey::Cooldown { actor: find(actor)?, action: rules.names.actions.require("action", action)? }
                }
            };
            state.counters.push((key, *value));
        }
        state.channels = self.channels.iter().map(|own| own.restore(rules, find)).collect::<Result<_, _>>()?;
        state.timers.iter_mut().zip(&self.timers).for_each(|(timers, stored)| timers.clone_from(stored));
        state.note_moments(rules);
        state.actor_ids().for_each(|actor| state.recount_tags(rules, actor));
        Ok(state)
    }

    fn restore_piles(
        &self,
        rules: &Rules,
        state: &mut State,
        find: impl Fn(&Name) -> Result<ActorId, Error>,
    ) -> Result<(), Error> {
        let mut instances = BTreeSet::new();
        for stored in &self.piles {
            let owner = stored.owner.as_ref().map_or(Ok(ActorId::PLAYER), &find)?;
            let pile = rules.zones.pile(rules.names.zones.require("zone", &stored.zone)?, owner);
            for card in &stored.cards {
                ensure(
                    (1..=self.last_card).contains(&card.instance) && instances.insert(card.instance),
                    "a card instance is repeated or out of range",
                )?;
                let (card, marks) = card.restore(rules)?;
                state.piles[pile.index].push(card);
                state.marks.extend(marks);
            }
        }
        state.marks.sort_by_key(|mark| mark.card);
        ensure(state.marks.iter().all(|mark| mark.id <= self.last_mark), "a card's changes are out of range")
    }
}
