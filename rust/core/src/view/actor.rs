//! Actors, with their statuses and intents, and the encounter and run that they are in.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{ActionView, Description, FreeForm, Viewer};
use crate::execute::Reader;
use crate::record::{PoolView, Translate, fill};
use crate::rules::{Action, AttachmentRule, Resource};
use crate::state::{ActorId, Attachment};
use crate::{Error, Name, Outcome, Store};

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
    /// Its side.
    pub side: Name,
    /// Whether it is the run's player.
    pub is_player: bool,
    /// False once it is defeated or has left.
    pub is_alive: bool,
    /// Whether it left the field undefeated.
    pub has_left: bool,
    /// Whether it is its turn.
    pub is_active: bool,
    /// Each resource that it has.
    pub resources: BTreeMap<Name, PoolView>,
    /// Each stat that it has.
    pub stats: BTreeMap<Name, f32>,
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

/// A status, modifier or relic.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StatusView {
    /// Which of the three it is.
    pub store: Store,
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// Unique within the run; 0 for a definition by itself.
    pub instance: u32,
    /// Its stacks.
    pub stacks: i32,
    /// -1 is permanent.
    pub duration: i32,
    /// Who applied it, while that actor is on the field.
    pub source: Option<Name>,
    /// Its description, with the stacks and duration filled in.
    pub description: String,
    /// The definition's own tags.
    pub tags: Vec<Name>,
    /// As written.
    pub icon_path: Option<Name>,
    /// As written.
    pub color: Option<Name>,
    /// As written.
    pub custom_data: FreeForm,
    /// As written.
    pub metadata: FreeForm,
    #[serde(skip)]
    template: Name,
}

/// An AI's next action, or a channelled one, with the numbers that it would have now.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct IntentView {
    /// The action.
    pub action: Name,
    /// Its display name.
    pub name: Name,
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

/// The present encounter, or the one that has just ended.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EncounterView {
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// From 1.
    pub round: u32,
    /// How many turns the run's player has begun.
    pub player_turns: u32,
    /// Whose turn it is, or last was.
    pub active: Name,
    /// None while it goes on.
    pub outcome: Option<Outcome>,
    /// The `endingId` of the rule that ended it, if it has one.
    pub ending: Option<Name>,
    /// The deck that it began with, in a mode with a deck policy.
    pub deck_composition: Option<super::DeckComposition>,
    /// Its `metadata`.
    pub metadata: FreeForm,
}

/// The run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RunView {
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// Its mode.
    pub mode: Name,
    /// The player's actor id.
    pub player: Name,
    /// As text, since JSON's numbers cannot hold it.
    pub seed: String,
    /// How many commands have been committed.
    pub commands: u64,
    /// How many encounters have begun.
    pub encounters: u32,
    /// Whether a preparation step is open.
    pub is_preparing: bool,
    /// Whether the player is defeated, so that only a retry can go on.
    pub is_over: bool,
    /// Its `metadata`.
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
        Self { id: label.id.clone(), name: label.name.clone(), short_name, category, metadata }
    }
}

impl StatusView {
    pub(crate) fn of_rule(rule: &AttachmentRule) -> Self {
        Self::new(rule, (0, rule.default_stacks, rule.default_duration), None)
    }

    fn new(rule: &AttachmentRule, (instance, stacks, duration): (u32, i32, i32), source: Option<Name>) -> Self {
        let mut view = Self {
            store: rule.store,
            id: rule.label.id.clone(),
            name: rule.label.name.clone(),
            instance,
            stacks,
            duration,
            source,
            description: String::new(),
            tags: rule.tag_names.clone(),
            icon_path: rule.icon_path.clone(),
            color: rule.color.clone(),
            custom_data: rule.custom_data.clone(),
            metadata: rule.metadata.clone(),
            template: rule.description.clone().unwrap_or_default(),
        };
        view.localize(&str::to_owned);
        view
    }

    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.name = translate(&self.name).into();
        self.description = fill(&translate(&self.template), |key| match key {
            "stacks" => Some(self.stacks.to_string()),
            "duration" => Some(self.duration.to_string()),
            _ => None,
        });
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
        }
    }
}

impl Viewer<'_> {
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
            is_player: actor == ActorId::PLAYER,
            is_alive: state.is_alive(actor),
            has_left: state[actor].life == crate::state::Life::Gone,
            is_active: state.fight().is_some_and(|fight| fight.active == actor),
            resources: brief.resources,
            stats: rules
                .names
                .stats
                .iter()
                .filter_map(|(id, name)| Some((name.clone(), state.stat(actor, id)?)))
                .collect(),
            statuses: state.borne_by(actor).map(|attachment| self.status(attachment)).collect(),
            tags,
            intent: self.intent(actor),
            channels: (state.channels.iter().filter(|own| own.actor == actor))
                .map(|own| IntentView {
                    turns_left: own.turns_left,
                    ..self.announced(actor, rules.deed(own.deed), own.targets.first().copied())
                })
                .collect(),
            abilities: Reader::new(rules, state)
                .abilities(actor)
                .into_iter()
                .map(|action| self.action(actor, action, None))
                .collect(),
            metadata: state.entity_of(rules, actor).and_then(|entity| entity.metadata.clone()),
        }
    }

    fn status(&self, own: &Attachment) -> StatusView {
        StatusView::new(
            &self.rules.attachments[own.rule],
            (own.id, own.stacks, own.duration),
            own.source.map(|source| self.name(source)),
        )
    }

    fn intent(&self, actor: ActorId) -> Option<IntentView> {
        let (rules, state) = (self.rules, self.state);
        let intent = state[actor].ai.intent.filter(|_| state.fight().is_some())?;
        let (action, target) = (&rules.actions[intent.action], intent.target);
        let refusal = Reader::new(rules, state).check_constraints(actor, action).err();
        Some(IntentView {
            refusal: refusal.map(|refusal| refusal.explain(rules, state)),
            ..self.announced(actor, action, target)
        })
    }

    fn announced(&self, actor: ActorId, action: &Action, target: Option<ActorId>) -> IntentView {
        let victim =
            target.filter(|target| self.state.is_alive(*target)).or_else(|| self.state.living_enemies(actor).next());
        IntentView {
            action: action.label.id.clone(),
            name: action.label.name.clone(),
            tags: action.tag_names.clone(),
            target: target.map(|target| self.name(target)),
            turns_left: 0,
            description: self.describe(actor, (action, None), victim),
            refusal: None,
            metadata: action.metadata.clone(),
        }
    }

    pub(crate) fn encounter(&self) -> Option<EncounterView> {
        let encounter = self.state.head.encounter?;
        let rule = &self.rules.encounters[encounter.rule];
        Some(EncounterView {
            id: self.rules.names.encounters[encounter.rule].clone(),
            name: rule.name.clone(),
            round: encounter.round,
            player_turns: encounter.player_turns,
            active: self.name(encounter.active),
            outcome: encounter.outcome,
            ending: encounter.ending.map(|id| self.rules.names.endings[id].clone()),
            deck_composition: self.deck_composition(),
            metadata: rule.metadata.clone(),
        })
    }

    pub(crate) fn run(&self) -> RunView {
        let head = &self.state.head;
        let rule = &self.rules.runs[head.run];
        RunView {
            id: self.rules.names.runs[head.run].clone(),
            name: rule.name.clone(),
            mode: rule.mode.clone(),
            player: self.name(ActorId::PLAYER),
            seed: head.streams.seed.to_string(),
            commands: head.commands,
            encounters: head.encounters,
            is_preparing: head.is_preparing,
            is_over: self.state.fight().is_none() && !self.state.is_alive(ActorId::PLAYER),
            metadata: rule.metadata.clone(),
        }
    }
}
