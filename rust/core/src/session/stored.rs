//! The state by string ids, as saves hold it. Reading it back checks everything that the executor relies on.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::compile::MAX_ACTORS;
use crate::definitions::{Controller, Period};
use crate::random::Streams;
use crate::rules::*;
use crate::state::*;
use crate::table::Id;
use crate::view::Viewer;
use crate::{Error, ErrorCode, Name};

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )*};
}

stored! {
    pub(super) struct StoredState {
        pub run: Name,
        streams: Streams,
        commands: u64,
        last_attachment: u32,
        last_card: u32,
        encounter: Option<StoredEncounter>,
        /// The player comes first.
        actors: Vec<StoredActor>,
        seats: Vec<Name>,
        attachments: Vec<StoredAttachment>,
        piles: Vec<StoredPile>,
        counters: Vec<(StoredCounter, u32)>,
        channels: Vec<StoredChannel>,
        /// For each actor, where the content has tag rules.
        timers: Vec<cardwright_tags::TagTimers>,
    }

    struct StoredEncounter {
        id: Name,
        round: u32,
        activations: u32,
        player_turns: u32,
        active: Name,
        outcome: Option<Outcome>,
    }

    struct StoredActor {
        id: Name,
        entity: Name,
        side: Name,
        controller: Controller,
        is_alive: bool,
        has_acted: bool,
        resources: BTreeMap<Name, Pool>,
        stats: BTreeMap<Name, f32>,
        /// The move's position in the entity's AI, and its target.
        intent: Option<(u32, Option<Name>)>,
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
    }

    enum StoredCounter {
        Fired { attachment: u32, trigger: u32, per: Period },
        Cooldown { actor: Name, action: Name },
        Used { actor: Name, action: Name },
    }

    enum StoredDeed {
        Card(Name),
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
        let attachments = state.attachments.iter().map(|own| StoredAttachment {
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
        });
        let piles = state.all_piles(rules).filter(|pile| !state.cards(*pile).is_empty()).map(|pile| StoredPile {
            zone: names.zones[pile.zone].clone(),
            owner: pile.owner.map(name),
            cards: state.cards(pile).iter().map(|card| StoredCard::of(rules, card)).collect(),
        });
        let counters = state.counters.iter().map(|&(key, value)| match key {
            CounterKey::Fired { attachment, trigger, per } => {
                (StoredCounter::Fired { attachment, trigger, per }, value)
            }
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
            last_attachment: head.last_attachment,
            last_card: head.last_card,
            encounter: head.encounter.map(|Encounter { rule, round, activations, player_turns, active, outcome }| {
                StoredEncounter {
                    id: names.encounters[rule].clone(),
                    round,
                    activations,
                    player_turns,
                    active: name(active),
                    outcome,
                }
            }),
            actors: state.actor_ids().map(|actor| StoredActor::of(rules, state, actor)).collect(),
            seats: state.seats.iter().copied().map(name).collect(),
            attachments: attachments.collect(),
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
            let Some((ai_move, target)) = &actor.intent else { continue };
            ensure(
                state.ai_of(rules, id).is_some_and(|ai| (*ai_move as usize) < ai.moves.len()),
                "an intent is no move of its actor",
            )?;
            state[id].ai.intent = Some(Intent { ai_move: *ai_move, target: target.as_ref().map(find).transpose()? });
        }
        if let Some(StoredEncounter { id, round, activations, player_turns, active, outcome }) = &self.encounter {
            let (rule, active) = (rules.names.encounters.require("encounter", id)?, find(active)?);
            state.head.encounter = Some(Encounter {
                rule,
                round: *round,
                activations: *activations,
                player_turns: *player_turns,
                active,
                outcome: *outcome,
            });
        }
        state.attachments = self.attachments.iter().map(|own| own.restore(rules, find)).collect::<Result<_, _>>()?;
        let ages = || [0].into_iter().chain(state.attachments.iter().map(|own| own.id));
        ensure(
            ages().is_sorted_by(|a, b| a < b) && ages().all(|id| id <= self.last_attachment),
            "its status instances are out of order",
        )?;
        self.restore_piles(rules, &mut state, find)?;
        for (key, value) in &self.counters {
            ensure(
                (1..u32::MAX).contains(value) || matches!(key, StoredCounter::Cooldown { .. }) && *value > 0,
                "a counter is out of range",
            )?;
            let key = match *key {
                StoredCounter::Fired { attachment, trigger, per } => CounterKey::Fired { attachment, trigger, per },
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
                state.piles[pile.index].push(card.restore(rules)?);
            }
        }
        Ok(())
    }
}

impl StoredActor {
    fn of(rules: &Rules, state: &State, id: ActorId) -> Self {
        let (names, actor, brief) = (&rules.names, &state[id], state.actor_ref(rules, id));
        Self {
            id: brief.id,
            entity: brief.entity,
            side: brief.side,
            controller: actor.controller,
            is_alive: state.is_alive(id),
            has_acted: actor.has_acted,
            resources: names
                .resources
                .iter()
                .filter_map(|(resource, name)| Some((name.clone(), *state.pool(id, resource)?)))
                .collect(),
            stats: names.stats.iter().filter_map(|(stat, name)| Some((name.clone(), state.stat(id, stat)?))).collect(),
            intent: actor
                .ai
                .intent
                .map(|intent| (intent.ai_move, intent.target.map(|target| state.name_of(rules, target).clone()))),
            next_move: actor.ai.next_move,
            last_action: actor.ai.last_action.map(|action| names.actions[action].clone()),
            streak: actor.ai.streak,
        }
    }

    /// Leaves out the intent, whose target may not be there yet.
    fn add_to(&self, rules: &Rules, state: &mut State) -> Result<(), Error> {
        let names = &rules.names;
        let (name, entity) =
            (names.actors.require("actor", &self.id)?, names.entities.require("entity", &self.entity)?);
        let participant =
            Participant { name, entity, side: names.sides.require("side", &self.side)?, controller: self.controller };
        let mut pools = vec![None; rules.resources.len()];
        for (resource, pool) in &self.resources {
            ensure(
                [pool.current, pool.minimum, pool.maximum].iter().all(|own| own.is_finite()),
                "a resource is not a finite number",
            )?;
            pools[names.resources.require("resource", resource)?.index()] = Some(*pool);
        }
        let id = state.add_actor(rules, &participant, &pools);
        for (stat, value) in &self.stats {
            ensure(value.is_finite(), "a stat is not a finite number")?;
            *state.stat_slot(id, names.stats.require("stat", stat)?) = Some(*value);
        }
        let last_action =
            self.last_action.as_ref().map(|action| names.actions.require("action", action)).transpose()?;
        let actor = &mut state[id];
        (actor.life, actor.has_acted) = (if self.is_alive { Life::Alive } else { Life::Defeated }, self.has_acted);
        actor.ai = AiMemory { intent: None, next_move: self.next_move, last_action, streak: self.streak };
        Ok(())
    }
}

impl StoredAttachment {
    fn restore(&self, rules: &Rules, find: impl Fn(&Name) -> Result<ActorId, Error>) -> Result<Attachment, Error> {
        ensure(
            self.stacks > 0 && (self.duration > 0 || self.duration == PERMANENT),
            "a status has no stacks or no duration",
        )?;
        Ok(Attachment {
            id: self.instance,
            rule: rules.names.require_attachment(self.store, &self.id)?,
            holder: match &self.holder {
                StoredHolder::Actor(actor) => Holder::Actor(find(actor)?),
                StoredHolder::Side(side) => Holder::Side(rules.names.sides.require("side", side)?),
                StoredHolder::Run => Holder::Run,
                StoredHolder::Global => Holder::Global,
            },
            source: self.source.as_ref().map(find).transpose()?,
            stacks: self.stacks,
            duration: self.duration,
        })
    }
}

impl StoredCard {
    fn of(rules: &Rules, card: &Card) -> Self {
        let lifetime = match card.lifetime {
            CardLifetime::Run => StoredLifetime::Run,
            CardLifetime::Permanent => StoredLifetime::Permanent,
            CardLifetime::Until(boundary) => StoredLifetime::Until(rules.names.boundaries[boundary].clone()),
        };
        Self { instance: card.id, id: rules.names.cards[card.rule].clone(), lifetime }
    }

    fn restore(&self, rules: &Rules) -> Result<Card, Error> {
        let lifetime = match &self.lifetime {
            StoredLifetime::Run => CardLifetime::Run,
            StoredLifetime::Permanent => CardLifetime::Permanent,
            StoredLifetime::Until(boundary) => {
                CardLifetime::Until(rules.names.boundaries.require("boundary", boundary)?)
            }
        };
        Ok(Card { id: self.instance, rule: rules.names.cards.require("card", &self.id)?, lifetime, is_veiled: false })
    }
}

impl StoredChannel {
    fn of(rules: &Rules, state: &State, channel: &Channel) -> Self {
        let (name, id) =
            (|actor: &ActorId| state.name_of(rules, *actor).clone(), rules.deed(channel.deed).label.id.clone());
        Self {
            actor: name(&channel.actor),
            deed: if let Deed::Card(_) = channel.deed { StoredDeed::Card(id) } else { StoredDeed::Action(id) },
            turns_left: channel.turns_left,
            targets: channel.targets.iter().map(name).collect(),
            paid: channel
                .paid
                .iter()
                .map(|(resource, amount)| (rules.names.resources[*resource].clone(), *amount))
                .collect(),
        }
    }

    fn restore(&self, rules: &Rules, find: impl Fn(&Name) -> Result<ActorId, Error>) -> Result<Channel, Error> {
        ensure(self.turns_left > 0, "a channelled action has no turn left")?;
        let paid = self
            .paid
            .iter()
            .map(|(resource, amount)| Ok((rules.names.resources.require("resource", resource)?, *amount)));
        Ok(Channel {
            actor: find(&self.actor)?,
            deed: match &self.deed {
                StoredDeed::Card(id) => Deed::Card(rules.names.cards.require("card", id)?),
                StoredDeed::Action(id) => Deed::Action(rules.names.actions.require("action", id)?),
            },
            turns_left: self.turns_left,
            targets: self.targets.iter().map(find).collect::<Result<_, _>>()?,
            paid: paid.collect::<Result<_, Error>>()?,
            is_due: false,
        })
    }
}
