//! Stores and restores single actors, attachments, cards and channels.

use std::collections::BTreeMap;

use super::marks::{StoredChange, StoredMark, restore_marks, variant_of};
use super::run::{restore_prices, spell_prices};
use super::{
    StoredActor, StoredAttachment, StoredCard, StoredChannel, StoredDeed, StoredHolder, StoredLifetime, ensure,
};
use crate::definitions::{ChangeLifetime, Controller};
use crate::rules::*;
use crate::state::*;
use crate::table::Id;
use crate::{Error, Name};

pub(super) fn restore_pools(rules: &Rules, stored: &BTreeMap<Name, Pool>) -> Result<Vec<Option<Pool>>, Error> {
    let mut pools = vec![None; rules.resources.len()];
    for (resource, pool) in stored {
        ensure(
            [pool.current, pool.minimum, pool.maximum].iter().all(|own| own.is_finite()),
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
            resources: names
                .resources
                .iter()
                .filter_map(|(resource, name)| Some((name.clone(), *state.pool(id, resource)?)))
                .collect(),
            stats: names.stats.iter().filter_map(|(stat, name)| Some((name.clone(), state.stat(id, stat)?))).collect(),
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
        }
    }

    /// Leaves out the intent, whose target may not be there yet.
    pub(super) fn add_to(&self, rules: &Rules, state: &mut State) -> Result<(), Error> {
        let names = &rules.names;
        let (name, entity) =
            (names.actors.require("actor", &self.id)?, names.entities.require("entity", &self.entity)?);
        let participant =
            Participant { name, entity, side: names.sides.require("side", &self.side)?, controller: self.controller };
        let id = state.add_actor(rules, &participant, &restore_pools(rules, &self.resources)?);
        ensure(id != ActorId::PLAYER || self.controller == Controller::Player, "the player is under an AI's control")?;
        for (stat, value) in &self.stats {
            ensure(value.is_finite(), "a stat is not a finite number")?;
            *state.stat_slot(id, names.stats.require("stat", stat)?) = Some(*value);
        }
        let last_action =
            self.last_action.as_ref().map(|action| names.actions.require("action", action)).transpose()?;
        let actor = &mut state[id];
        actor.turns_left = self.turns_left;
        actor.life = match (self.is_alive, self.has_left) {
            (true, _) => Life::Alive,
            (false, false) => Life::Defeated,
            (false, true) => Life::Gone,
        };
        actor.ai = AiMemory { intent: None, next_move: self.next_move, last_action, streak: self.streak };
        Ok(())
    }
}

impl StoredAttachment {
    pub(super) fn restore(
        &self,
        rules: &Rules,
        find: impl Fn(&Name) -> Result<ActorId, Error>,
    ) -> Result<Attachment, Error> {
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
    pub(super) fn of(rules: &Rules, state: &State, card: &Card) -> Self {
        let lifetime = match card.lifetime {
            CardLifetime::Run => StoredLifetime::Run,
            CardLifetime::Permanent => StoredLifetime::Permanent,
            CardLifetime::Until(boundary) => StoredLifetime::Until(rules.names.boundaries[boundary].clone()),
        };
        Self {
            instance: card.id,
            id: rules.names.cards[card.rule].clone(),
            lifetime,
            marks: state.marks_of(card.id).iter().map(|mark| StoredMark::of(rules, mark)).collect(),
        }
    }

    pub(super) fn restore(&self, rules: &Rules) -> Result<(Card, Vec<Mark>), Error> {
        let lifetime = match &self.lifetime {
            StoredLifetime::Run => CardLifetime::Run,
            StoredLifetime::Permanent => CardLifetime::Permanent,
            StoredLifetime::Until(boundary) => {
                CardLifetime::Until(rules.names.boundaries.require("boundary", boundary)?)
            }
        };
        let (id, rule) = (self.instance, rules.names.cards.require("card", &self.id)?);
        let (marks, variant) = restore_marks(rules, (id, rule), &self.marks)?;
        Ok((Card { id, rule, variant, lifetime, is_veiled: false }, marks))
    }
}

impl StoredChannel {
    pub(super) fn of(rules: &Rules, state: &State, channel: &Channel) -> Self {
        let (name, id) =
            (|actor: &ActorId| state.name_of(rules, *actor).clone(), rules.deed(channel.deed).label.id.clone());
        let changes = channel.alterations.iter().map(|own| StoredChange::of(rules, Mark::standing_for(*own).kind));
        Self {
            actor: name(&channel.actor),
            deed: if let Deed::Card(..) = channel.deed {
                StoredDeed::Card(id, changes.collect())
            } else {
                StoredDeed::Action(id)
            },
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
        let (deed, alterations) = match &self.deed {
            StoredDeed::Action(id) => (Deed::Action(rules.names.actions.require("action", id)?), Box::default()),
            StoredDeed::Card(id, changes) => {
                ensure(changes.len() <= MAX_MARKS, "a card has too many changes")?;
                let mark = |own: &StoredChange| {
                    Ok(Mark { card: 0, id: 0, kind: own.restore(rules)?, lifetime: ChangeLifetime::Run })
                };
                let (card, marks) = (rules.names.cards.require("card", id)?, changes.iter().map(mark));
                let variant = variant_of(rules, card, &marks.collect::<Result<Vec<_>, Error>>()?)?;
                (Deed::Card(card, variant), rules.variant(variant).alterations.clone())
            }
        };
        Ok(Channel {
            actor: find(&self.actor)?,
            deed,
            alterations,
            turns_left: self.turns_left,
            targets: self.targets.iter().map(find).collect::<Result<_, _>>()?,
            paid: restore_prices(rules, &self.paid)?.into(),
            is_due: false,
        })
    }
}
