//! A draft as a deck screen shows it.

use serde::Serialize;

use super::plan::{Planner, accepts};
use super::{DeckDraft, DeckProblem};
use crate::Name;
use crate::record::{Translate, translate_name};
use crate::rules::*;

/// A draft's groups and reserve.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DeckView {
    /// The policy.
    pub policy: Name,
    /// In the policy's order.
    pub groups: Vec<GroupView>,
    /// The owned cards that are in no group, oldest first.
    pub reserve: Vec<DeckCard>,
    /// Empty if it can be applied.
    pub problems: Vec<DeckProblem>,
}

/// One group of a deck.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupView {
    /// Its id.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// The fewest cards that it needs, after any waiver.
    pub minimum: u32,
    /// The most that it takes.
    pub maximum: u32,
    /// Whether it may hold several copies of one card.
    pub allows_duplicates: bool,
    /// The chosen module.
    pub module: Option<Name>,
    /// The modules to choose from.
    pub modules: Vec<ModuleView>,
    /// Its entries, those with problems included.
    pub cards: Vec<DeckCard>,
    /// The ids of the owned cards that are in its catalog, sorted.
    pub accepts: Vec<Name>,
}

/// A module that a group can use.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModuleView {
    /// Its id.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// The path of its picture.
    pub art: Option<Name>,
    /// As written.
    pub description: Option<Name>,
    /// Its catalog.
    pub cards: Vec<Name>,
    /// As written.
    pub metadata: Option<std::sync::Arc<serde_json::Value>>,
}

/// A card in a group or in the reserve.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DeckCard {
    /// Its definition.
    pub id: Name,
    /// Its display name, with the suffix.
    pub name: Name,
    /// What its upgrades put after the name, such as `+`.
    pub name_suffix: Name,
    /// The ids of its upgrades, in order.
    pub upgrades: Vec<Name>,
    /// Which copy it is, in a session.
    pub instance: Option<u32>,
    /// It cannot be taken out.
    pub is_locked: bool,
    /// What is wrong with it, if anything.
    pub problem: Option<DeckProblem>,
}

impl DeckCard {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.name = translate_name(&self.name, &self.name_suffix, translate);
        self.problem.iter_mut().for_each(|problem| problem.message = problem.wording.text(translate));
    }
}

impl DeckDraft {
    /// Its groups, reserve and problems.
    pub fn view(&self) -> DeckView {
        let (planner @ Planner { rules, policy, owned }, loadout) = (self.planner(), self.loadout());
        let claims = planner.claim(loadout);
        let card = |id: &str, position: Option<usize>, problem| {
            let copy = position.map(|position| &owned[position]);
            let variant = copy.map(|copy| rules.variant(copy.variant));
            let name_suffix = variant.and_then(|card| card.name_suffix.clone()).unwrap_or_default();
            let name = variant.map_or_else(|| planner.card_name(id), |card| &card.action.label.name);
            DeckCard {
                id: id.into(),
                name: format!("{name}{name_suffix}").into(),
                name_suffix,
                upgrades: copy.into_iter().flat_map(|copy| planner.upgrade_ids(copy)).map(Name::from).collect(),
                instance: copy.filter(|_| self.names_instances).map(|copy| copy.instance),
                is_locked: copy.is_some_and(|copy| copy.locked_in.is_some()),
                problem,
            }
        };
        let module = |id: &ModuleId| {
            let Module { id, name, description, cards, art, metadata, .. } = policy.modules[*id].clone();
            ModuleView {
                id,
                name,
                art,
                description,
                cards: cards.into_iter().map(|card| planner.card_id(card).into()).collect(),
                metadata,
            }
        };
        let groups = policy.groups.iter().enumerate().map(|(index, group)| {
            let (entries, chosen) = (Planner::entries(loadout, group), claims.modules[index]);
            let accepted = owned
                .iter()
                .filter(|copy| accepts(rules, policy, group, chosen, copy.card))
                .map(|copy| planner.card_id(copy.card));
            let cards = entries.iter().zip(&claims.groups[index]).zip(planner.entry_problems(index, entries, &claims));
            GroupView {
                id: group.id.clone(),
                name: group.name.clone(),
                minimum: planner.minimum(index, &claims) as u32,
                maximum: group.maximum as u32,
                allows_duplicates: group.allows_duplicates,
                module: chosen.map(|module| policy.modules[module].id.clone()),
                modules: if let Catalog::Modules { choices, .. } = &group.catalog {
                    choices.iter().map(module).collect()
                } else {
                    Vec::new()
                },
                cards: cards.map(|((entry, claim), problem)| card(&entry.id, *claim, problem)).collect(),
                accepts: accepted.collect::<std::collections::BTreeSet<_>>().into_iter().map(Name::from).collect(),
            }
        });
        let unused = (0..owned.len()).filter(|position| claims.holders[*position].is_none());
        DeckView {
            policy: policy.id.clone(),
            groups: groups.collect(),
            reserve: unused.map(|position| card(planner.card_id(owned[position].card), Some(position), None)).collect(),
            problems: planner.problems(loadout, &claims),
        }
    }
}
