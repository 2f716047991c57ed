//! The run, and its present encounter.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{FreeForm, Viewer};
use crate::query::Reader;
use crate::{Name, Outcome};

/// The present encounter, or the one that has just ended.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EncounterView {
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// The path of its picture.
    pub art: Option<Name>,
    /// As written.
    pub description: Option<Name>,
    /// Whether the player ends turns in it.
    pub can_end_turn: bool,
    /// From 1.
    pub round: u32,
    /// How many turns the run's player has begun.
    pub player_turns: u32,
    /// Whose turn it is, or last was.
    pub active: Name,
    /// None while it goes on. A seat is told it for its own side, and a session for the first hero's.
    pub outcome: Option<Outcome>,
    /// The side that has won.
    pub winner: Option<Name>,
    /// The `endingId` of the rule that ended it, if it has one.
    pub ending: Option<Name>,
    /// The deck that it began with, in a mode with a deck policy.
    pub deck_composition: Option<DeckComposition>,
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
    /// The player's actor id. Of several heroes, it is the viewer's: the one who is acting, or else its first.
    pub player: Name,
    /// The ids of all heroes.
    pub heroes: Vec<Name>,
    /// The ids of the seats that command them.
    pub seats: Vec<Name>,
    /// As text, since JSON's numbers cannot hold it. It is empty for a seat.
    pub seed: String,
    /// How many commands have been committed.
    pub commands: u64,
    /// How many encounters have begun.
    pub encounters: u32,
    /// How many of its `difficulties` apply.
    pub difficulty: u32,
    /// How many stacks the player can hold, for each rule that is the `slot` of a relic.
    pub slots: BTreeMap<Name, u32>,
    /// Whether a preparation step is open.
    pub is_preparing: bool,
    /// Whether the player is defeated, so that only a retry can go on.
    pub is_over: bool,
    /// Its `metadata`.
    pub metadata: FreeForm,
}

/// The deck with which an encounter began. Its sets stay the same throughout, whatever becomes of the cards.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DeckComposition {
    /// The run's player.
    pub actor_id: Name,
    /// The policy.
    pub policy_id: Name,
    /// The content.
    pub content_revision: String,
    /// The commands committed before the encounter.
    pub source_sequence: u64,
    /// Which of the run's encounters it is, from 1. A retry counts.
    pub source_step: u32,
    /// Each group's instances, oldest first.
    pub groups: BTreeMap<Name, Vec<u32>>,
    /// The module of each group that has one.
    pub modules: BTreeMap<Name, Name>,
    /// All instances, in the policy's order of groups.
    pub active_card_ids: Vec<u32>,
}

impl Viewer<'_> {
    pub(crate) fn run(&self) -> RunView {
        let head = &self.state.head;
        let rule = &self.rules.runs[head.run];
        RunView {
            id: self.rules.names.runs[head.run].clone(),
            name: rule.name.clone(),
            mode: rule.mode.clone(),
            player: self.name(self.state.viewers_hero()),
            heroes: self.state.heroes().map(|hero| self.name(hero)).collect(),
            seats: rule.seats.clone(),
            seed: if head.is_viewer_fixed { String::new() } else { head.streams.seed.to_string() },
            commands: head.commands,
            encounters: head.encounters,
            difficulty: self.state.difficulty(self.rules),
            slots: self.slots(),
            is_preparing: head.is_preparing,
            is_over: self.state.fight().is_none() && !self.state.is_alive(self.state.leader()),
            metadata: rule.metadata.clone(),
        }
    }

    fn slots(&self) -> BTreeMap<Name, u32> {
        let slots: BTreeSet<_> = self.rules.attachments.iter().filter_map(|(_, rule)| rule.slot).collect();
        let size = |slot| {
            Reader::new(self.rules, self.state).slots(slot, self.state.viewers_hero()).map_or(0, |(_, size)| size)
        };
        slots.into_iter().map(|slot| (self.rules.names.rules[slot].clone(), size(slot))).collect()
    }

    pub(crate) fn encounter(&self) -> Option<EncounterView> {
        let encounter = self.state.head.encounter?;
        let rule = &self.rules.encounters[encounter.rule];
        Some(EncounterView {
            id: self.rules.names.encounters[encounter.rule].clone(),
            name: rule.name.clone(),
            art: rule.art.clone(),
            description: rule.description.clone(),
            can_end_turn: rule.can_end_turn,
            round: encounter.round,
            player_turns: encounter.player_turns,
            active: self.name(encounter.active),
            outcome: self.state.shown_outcome(),
            winner: self.state.winner().map(|side| self.rules.names.sides[side].clone()),
            ending: encounter.ending.map(|id| self.rules.names.endings[id].clone()),
            deck_composition: self.deck_composition(),
            metadata: rule.metadata.clone(),
        })
    }

    fn deck_composition(&self) -> Option<DeckComposition> {
        let (policy, state) = (self.rules.deck.as_ref().filter(|_| !self.state.has_several_heroes())?, self.state);
        let members = |group: usize| {
            state.entry.members.iter().filter(move |member| member.group as usize == group).map(|member| member.card)
        };
        let modules = policy.groups.iter().zip(&state.deck.modules);
        Some(DeckComposition {
            actor_id: self.name(self.state.leader()),
            policy_id: policy.id.clone(),
            content_revision: self.rules.revision_text(),
            source_sequence: state.head.encounter?.began_at,
            source_step: state.head.encounters,
            groups: policy
                .groups
                .iter()
                .enumerate()
                .map(|(index, group)| (group.id.clone(), members(index).collect()))
                .collect(),
            modules: modules
                .filter_map(|(group, module)| Some((group.id.clone(), policy.modules[(*module)?].id.clone())))
                .collect(),
            active_card_ids: (0..policy.groups.len()).flat_map(members).collect(),
        })
    }
}
