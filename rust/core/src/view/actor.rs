//! Actors, with their resources and intents.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{ActionView, Description, FreeForm, StatusView, Viewer};
use crate::Magnitude;
use crate::query::Reader;
use crate::record::{PoolView, Translate};
use crate::rules::{Action, Resource, Voice};
use crate::state::{ActorId, Life};
use crate::text::Subject;
use crate::{Error, Name};

/// An actor as it now is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ActorView {
    /// The id that commands and events know it by.
    pub id: Name,
    /// Its definition.
    pub entity: Name,
    /// Its display name.
    pub name: Name,
    /// The path of its picture.
    pub art: Option<Name>,
    /// Its side.
    pub side: Name,
    /// Whether it is the run's player, or one of the viewer's heroes.
    pub is_player: bool,
    /// Whether it is one of the run's heroes.
    pub is_hero: bool,
    /// The seat that commands it, if one does.
    pub seat: Option<Name>,
    /// For a unit or a slot: whom it belongs to.
    pub hero: Option<Name>,
    /// For a unit or a slot: its row.
    pub row: Option<Name>,
    /// Its place among the living of its side, from 0. For a unit or a slot, it is the place in its row.
    pub position: u32,
    /// False once it is defeated or has left.
    pub is_alive: bool,
    /// Whether it left the field undefeated.
    pub has_left: bool,
    /// Whether it is its turn.
    pub is_active: bool,
    /// Each resource that it has.
    pub resources: BTreeMap<Name, PoolView>,
    /// Each stat that it has.
    pub stats: BTreeMap<Name, Magnitude>,
    /// The statuses, modifiers and relics that apply to it, oldest first.
    pub statuses: Vec<StatusView>,
    /// The tags that it has, with their ancestors, sorted.
    pub tags: Vec<Name>,
    /// What it will do next, if it plays itself.
    pub intent: Option<IntentView>,
    /// What it is channelling, oldest first.
    pub channels: Vec<IntentView>,
    /// The actions that the player can have it use.
    pub abilities: Vec<ActionView>,
    /// The entity's `metadata`.
    pub metadata: FreeForm,
}

/// An AI's next action, or a channelled one, with the numbers that it would have now.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct IntentView {
    /// The action.
    pub action: Name,
    /// Its display name.
    pub name: Name,
    /// The path of its picture.
    pub art: Option<Name>,
    /// Its tags.
    pub tags: Vec<Name>,
    /// Whom it is aimed at, if it takes a target.
    pub target: Option<Name>,
    /// For a channelled action, how many of the actor's turns must still start; otherwise 0.
    pub turns_left: u32,
    /// Its text and numbers, against its target or else the first enemy.
    pub description: Description,
    /// What forbids it for now, such as a stun.
    pub refusal: Option<Error>,
    /// The action's `metadata`.
    pub metadata: FreeForm,
}

/// A resource's definition.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ResourceView {
    /// Its id.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// The path of its picture.
    pub art: Option<Name>,
    /// As written.
    pub short_name: Option<Name>,
    /// As written.
    pub category: Option<Name>,
    /// As written.
    pub metadata: FreeForm,
}

impl ResourceView {
    pub(crate) fn of(resource: &Resource) -> Self {
        let Resource { label, short_name, category, metadata, .. } = resource;
        let (short_name, category, metadata) = (short_name.clone(), category.clone(), metadata.clone());
        Self {
            id: label.id.clone(),
            name: label.name.clone(),
            art: resource.art.clone(),
            short_name,
            category,
            metadata,
        }
    }
}

impl ActorView {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.name = translate(&self.name).into();
        self.statuses.iter_mut().for_each(|status| status.localize(translate));
        self.abilities.iter_mut().for_each(|ability| ability.localize(translate));
        for intent in self.intent.iter_mut().chain(&mut self.channels) {
            intent.name = translate(&intent.name).into();
            intent.description.localize(translate);
            intent.refusal.iter_mut().for_each(|refusal| refusal.localize(translate));
        }
    }
}

impl Viewer<'_> {
    fn voice_of(&self, actor: ActorId) -> Voice {
        if self.state.is_hero(actor) { Voice::You } else { Voice::It }
    }

    pub(crate) fn actor(&self, actor: ActorId) -> ActorView {
        let (rules, state) = (self.rules, self.state);
        let brief = state.actor_ref(rules, actor);
        let mut tags: Vec<Name> =
            state.tags_of(actor).mask().iter().map(|tag| rules.names.tags.name(tag).into()).collect();
        tags.sort();
        ActorView {
            id: brief.id,
            entity: brief.entity,
            name: brief.name,
            side: brief.side,
            is_player: state.is_hero(actor) && state[actor].seat == state.head.viewer,
            is_hero: state.is_hero(actor),
            seat: state.seat_of(actor).map(|seat| self.seat_name(seat)),
            hero: state[actor].cell.and(state[actor].master).map(|master| self.name(master)),
            row: brief.row,
            position: brief.position,
            is_alive: state.is_alive(actor),
            has_left: state[actor].life == Life::Gone,
            is_active: state.fight().is_some_and(|fight| fight.active == actor),
            resources: brief.resources,
            stats: rules
                .names
                .stats
                .iter()
                .filter_map(|(id, name)| Some((name.clone(), state.stat(actor, id)?)))
                .collect(),
            statuses: state.borne_by(actor).map(|attachment| self.status(attachment, self.voice_of(actor))).collect(),
            tags,
            intent: self.intent(actor),
            channels: (state.channels.iter().filter(|channel| channel.actor == actor))
                .map(|channel| IntentView {
                    turns_left: channel.turns_left,
                    ..self.announced(actor, rules.action(channel.action), channel.targets.first().copied(), true)
                })
                .collect(),
            abilities: Reader::new(rules, state)
                .abilities(actor)
                .into_iter()
                .map(|action| self.action(actor, action, None))
                .collect(),
            art: state.entity_of(rules, actor).and_then(|entity| entity.art.clone()),
            metadata: state.entity_of(rules, actor).and_then(|entity| entity.metadata.clone()),
        }
    }

    fn intent(&self, actor: ActorId) -> Option<IntentView> {
        let (rules, state) = (self.rules, self.state);
        let intent = state[actor].ai.intent.filter(|_| state.fight().is_some() && !state.hides_intent(rules, actor))?;
        let (action, target) = (&rules.actions[intent.action], intent.target);
        let reader = Reader::new(rules, state);
        let refusal = reader.check_constraints(actor, reader.with_checks(actor, action)).err();
        let view = self.announced(actor, action, target, false);
        Some(IntentView { refusal: refusal.map(|refusal| refusal.explain(rules, state)).or(view.refusal), ..view })
    }

    fn announced(&self, actor: ActorId, action: &Action, target: Option<ActorId>, is_under_way: bool) -> IntentView {
        let subject = Subject { is_under_way, ..Subject::action(action, self.voice_of(actor)) };
        let victim =
            target.filter(|target| self.state.is_alive(*target)).or_else(|| self.state.living_enemies(actor).next());
        IntentView {
            action: action.label.id.clone(),
            name: action.label.name.clone(),
            tags: action.tag_names.clone(),
            target: target.map(|target| self.name(target)),
            turns_left: 0,
            description: self.describe(actor, subject, None, victim),
            refusal: Reader::new(self.rules, self.state)
                .check_unhindered(actor, action)
                .err()
                .map(|reason| reason.explain(self.rules, self.state)),
            art: action.art.clone(),
            metadata: action.metadata.clone(),
        }
    }
}
