//! Stores and restores the state's single parts: actors, attachments, cards and the like.

use std::collections::BTreeMap;

use super::card_edits::{StoredCardEdit, StoredChange, restore_edits, variant_of};
use super::run::{restore_prices, spell_prices};
use super::{
    StoredActionRef, StoredActor, StoredAttachment, StoredCard, StoredChannel, StoredCounter, StoredEncounter,
    StoredHolder, StoredLifetime, ensure,
};
use crate::Magnitude;
use crate::definitions::{ChangeLifetime, Controller};
use crate::rules::*;
use crate::state::*;
use crate::table::Id;
use crate::{Error, Name};

pub(super) fn spell_pools(rules: &Rules, pool: impl Fn(ResourceId) -> Option<Pool>) -> BTreeMap<Name, Pool> {
    rules.names.resources.iter().filter_map(|(id, name)| Some((name.clone(), pool(id)?))).collect()
}

pub(super) fn spell_stats(rules: &Rules, stat: impl Fn(StatId) -> Option<Magnitude>) -> BTreeMap<Name, Magnitude> {
    rules.names.stats.iter().filter_map(|(id, name)| Some((name.clone(), stat(id)?))).collect()
}

pub(super) fn restore_pools(rules: &Rules, stored: &BTreeMap<Name, Pool>) -> Result<Vec<Option<Pool>>, Error> {
    let mut pools = vec![None; rules.resources.len()];
    for (resource, pool) in stored {
        ensure(
            [pool.current, pool.minimum, pool.maximum].iter().all(|number| number.is_finite()),
            "a resource is not a finite number",
        )?;
        pools[rules.names.resources.require("resource", resource)?.index()] = Some(*pool);
    }
    Ok(pools)
}

impl StoredActor {
    pub(super) fn of(rules: &Rules, state: &State, id: ActorId) -> Self {
        let (names, actor, brief) = (&rules.names, &state[id], state.actor_ref(rules, id));
        Self {
            id: brief.id,
            entity: brief.entity,
            side: brief.side,
            controller: actor.controller,
            is_alive: state.is_alive(id),
            has_left: actor.life == Life::Gone,
            turns_left: actor.turns_left,
            is_new: actor.is_new,
            resources: spell_pools(rules, |resource| state.pool(id, resource).copied()),
            stats: spell_stats(rules, |stat| state.base_stat(id, stat)),
            intent: actor.ai.intent.map(|intent| {
                (
                    names.actions[intent.action].clone(),
                    intent.ai_move,
                    intent.target.map(|target| state.name_of(rules, target).clone()),
                )
            }),
            next_move: actor.ai.next_move,
            last_action: actor.ai.last_action.map(|action| names.actions[action].clone()),
            streak: actor.ai.streak,
            master: actor.master.map(|master| state.name_of(rules, master).clone()),
            cell: brief.row.zip(actor.cell).map(|(row, cell)| (row, cell.slot)),
            card: actor.card,
            seat: if state.is_hero(id) { 0 } else { actor.seat.0 },
        }
    }

    /// Leaves out the intent, whose target may not be there yet.
    pub(super) fn add_to(&self, rules: &Rules, state: &mut State) -> Result<ActorId, Error> {
        let names = &rules.names;
        let cell = self.cell.as_ref().map(|(row, slot)| {
            let rows = rules.mode.board.as_ref().map_or(&[][..], |board| &board.rows);
            let fits = |rule: &crate::rules::Row| {
                rule.id == *row && slot.map_or(!rule.has_slots, |slot| rule.has_slots && slot < rule.size)
            };
            let row = rows.iter().position(fits).ok_or_else(|| Error::unknown("place in the row", row, None))?;
            Ok::<_, Error>(crate::rules::Cell { row: row as u8, slot: *slot })
        });
        let cell = cell.transpose()?;
        ensure(
            cell.is_none() || !state.is_hero(ActorId::from_index(state.actors.len())),
            "a hero stands on the board",
        )?;
        let (name, side) = (names.actors.require("actor", &self.id)?, names.sides.require("side", &self.side)?);
        let id = if self.entity.is_empty() && cell.is_some() {
            state.add_blank_actor(rules, name, side)
        } else {
            let entity = names.entities.require("entity", &self.entity)?;
            let participant = Participant { name, entity, side, controller: self.controller };
            state.add_actor(rules, &participant, &restore_pools(rules, &self.resources)?)
        };
        ensure(!state.is_hero(id) || self.controller == Controller::Player, "the player is under an AI's control")?;
        for (stat, value) in &self.stats {
            ensure(value.is_finite(), "a stat is not a finite number")?;
            *state.stat_slot(id, names.stats.require("stat", stat)?) = Some(*value);
        }
        let last_action =
            self.last_action.as_ref().map(|action| names.actions.require("action", action)).transpose()?;
        ensure(self.seat < state.head.party.seats, "an actor's seat is out of range")?;
        if !state.is_hero(id) {
            state[id].seat = crate::state::SeatId(self.seat);
        }
        let actor = &mut state[id];
        (actor.cell, actor.card) = (cell, self.card);
        (actor.turns_left, actor.is_new) = (self.turns_left, self.is_new);
        actor.life = match (self.is_alive, self.has_left) {
            (true, _) => Life::Alive,
            (false, false) => Life::Defeated,
            (false, true) => Life::Gone,
        };
        actor.ai = AiMemory { intent: None, next_move: self.next_move, last_action, streak: self.streak };
        Ok(id)
    }
}

impl StoredEncounter {
    pub(super) fn of(rules: &Rules, state: &State, encounter: Encounter) -> Self {
        let Encounter { rule, began_at, round, activations, player_turns, active, outcome, ending } = encounter;
        let (id, active) = (rules.names.encounters[rule].clone(), state.name_of(rules, active).clone());
        let ending = ending.map(|id| rules.names.endings[id].clone());
        Self { id, began_at, round, activations, player_turns, active, outcome, ending }
    }

    pub(super) fn restore(
        &self,
        rules: &Rules,
        find: impl Fn(&Name) -> Result<ActorId, Error>,
    ) -> Result<Encounter, Error> {
        let Self { ref id, began_at, round, activations, player_turns, ref active, outcome, ref ending } = *self;
        let (rule, active) = (rules.names.encounters.require("encounter", id)?, find(active)?);
        let ending = ending.as_ref().map(|id| rules.names.endings.require("ending", id)).transpose()?;
        Ok(Encounter { rule, began_at, round, activations, player_turns, active, outcome, ending })
    }
}

impl StoredCounter {
    pub(super) fn of(rules: &Rules, state: &State, key: CounterKey) -> Self {
        let (name, id) = (|actor| state.name_of(rules, actor).clone(), |action| rules.names.actions[action].clone());
        match key {
            CounterKey::Fired { attachment, trigger, per } => Self::Fired { attachment, trigger, per },
            CounterKey::CardFired { card, trigger, per } => Self::CardFired { card, trigger, per },
            CounterKey::Used { actor, action } => Self::Used { actor: name(actor), action: id(action) },
            CounterKey::Cooldown { actor, action } => Self::Cooldown { actor: name(actor), action: id(action) },
        }
    }

    pub(super) fn restore(
        &self,
        rules: &Rules,
        find: impl Fn(&Name) -> Result<ActorId, Error>,
    ) -> Result<CounterKey, Error> {
        let id = |action: &Name| rules.names.actions.require("action", action);
        Ok(match self {
            &Self::Fired { attachment, trigger, per } => CounterKey::Fired { attachment, trigger, per },
            &Self::CardFired { card, trigger, per } => CounterKey::CardFired { card, trigger, per },
            Self::Used { actor, action } => CounterKey::Used { actor: find(actor)?, action: id(action)? },
            Self::Cooldown { actor, action } => CounterKey::Cooldown { actor: find(actor)?, action: id(action)? },
        })
    }
}

impl StoredAttachment {
    pub(super) fn of(rules: &Rules, state: &State, attachment: &Attachment) -> Self {
        let name = |actor| state.name_of(rules, actor).clone();
        Self {
            instance: attachment.id,
            store: rules.attachments[attachment.rule].store,
            id: rules.attachments[attachment.rule].label.id.clone(),
            holder: match attachment.holder {
                Holder::Actor(actor) => StoredHolder::Actor(name(actor)),
                Holder::Side(side) => StoredHolder::Side(rules.names.sides[side].clone()),
                Holder::Run => StoredHolder::Run,
                Holder::Global => StoredHolder::Global,
            },
            source: attachment.source.map(name),
            stacks: attachment.stacks,
            duration: attachment.duration,
            lasting_stacks: attachment.lasting_stacks,
            fresh: attachment.fresh,
            is_lent: attachment.is_lent,
        }
    }

    pub(super) fn restore(
        &self,
        rules: &Rules,
        find: impl Fn(&Name) -> Result<ActorId, Error>,
    ) -> Result<Attachment, Error> {
        let rule = rules.names.require_attachment(self.store, &self.id)?;
        ensure(
            rules.attachments[rule].admits(self.stacks) && (self.duration > 0 || self.duration == PERMANENT),
            "a status has no stacks or no duration",
        )?;
        Ok(Attachment {
            hooks: Hooks::NONE,
            id: self.instance,
            rule,
            holder: match &self.holder {
                StoredHolder::Actor(actor) => Holder::Actor(find(actor)?),
                StoredHolder::Side(side) => Holder::Side(rules.names.sides.require("side", side)?),
                StoredHolder::Run => Holder::Run,
                StoredHolder::Global => Holder::Global,
            },
            source: self.source.as_ref().map(find).transpose()?,
            stacks: self.stacks,
            duration: self.duration,
            lasting_stacks: self.lasting_stacks.clamp(0, self.stacks.max(0)),
            fresh: self.fresh,
            is_lent: self.is_lent,
        })
    }
}

impl StoredCard {
    pub(super) fn of(rules: &Rules, card: &Card, edits: &[CardEdit]) -> Self {
        let lifetime = match card.lifetime {
            CardLifetime::Run => StoredLifetime::Run,
            CardLifetime::Permanent => StoredLifetime::Permanent,
            CardLifetime::Until(boundary) => StoredLifetime::Until(rules.names.boundaries[boundary].clone()),
        };
        Self {
            instance: card.id,
            id: rules.names.cards[card.rule].clone(),
            lifetime,
            edits: edits.iter().map(|edit| StoredCardEdit::of(rules, edit)).collect(),
        }
    }

    pub(super) fn restore(&self, rules: &Rules) -> Result<(Card, Vec<CardEdit>), Error> {
        let lifetime = match &self.lifetime {
            StoredLifetime::Run => CardLifetime::Run,
            StoredLifetime::Permanent => CardLifetime::Permanent,
            StoredLifetime::Until(boundary) => {
                CardLifetime::Until(rules.names.boundaries.require("boundary", boundary)?)
            }
        };
        let (id, rule) = (self.instance, rules.names.cards.require("card", &self.id)?);
        let (edits, variant) = restore_edits(rules, (id, rule), &self.edits)?;
        Ok((Card { id, rule, variant, lifetime, is_undecided: false }, edits))
    }
}

impl StoredChannel {
    pub(super) fn of(rules: &Rules, state: &State, channel: &Channel) -> Self {
        let (name, id) =
            (|actor: &ActorId| state.name_of(rules, *actor).clone(), rules.action(channel.action).label.id.clone());
        let changes = channel
            .alterations
            .iter()
            .map(|alteration| StoredChange::of(rules, CardEdit::standing_for(*alteration).kind));
        Self {
            actor: name(&channel.actor),
            deed: if let ActionRef::Card(..) = channel.action {
                StoredActionRef::Card(id, changes.collect())
            } else {
                StoredActionRef::Action(id)
            },
            card: channel.card,
            turns_left: channel.turns_left,
            targets: channel.targets.iter().map(name).collect(),
            paid: spell_prices(rules, &channel.paid),
        }
    }

    pub(super) fn restore(
        &self,
        rules: &Rules,
        find: impl Fn(&Name) -> Result<ActorId, Error>,
    ) -> Result<Channel, Error> {
        ensure(self.turns_left > 0, "a channelled action has no turn left")?;
        let (action, alterations) = match &self.deed {
            StoredActionRef::Action(id) => {
                (ActionRef::Action(rules.names.actions.require("action", id)?), Default::default())
            }
            StoredActionRef::Card(id, changes) => {
                ensure(changes.len() <= MAX_CARD_EDITS, "a card has too many changes")?;
                let edit = |change: &StoredChange| {
                    Ok(CardEdit { card: 0, id: 0, kind: change.restore(rules)?, lifetime: ChangeLifetime::Run })
                };
                let (card, edits) = (rules.names.cards.require("card", id)?, changes.iter().map(edit));
                let variant = variant_of(rules, card, &edits.collect::<Result<Vec<_>, Error>>()?)?;
                (ActionRef::Card(card, variant), rules.variant(variant).alterations.clone())
            }
        };
        Ok(Channel {
            actor: find(&self.actor)?,
            action,
            alterations,
            card: self.card,
            turns_left: self.turns_left,
            targets: self.targets.iter().map(find).collect::<Result<_, _>>()?,
            paid: restore_prices(rules, &self.paid)?.into(),
            is_due: false,
        })
    }
}
