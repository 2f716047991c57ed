//! Abilities and run actions, and what they share with cards: costs and targets.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Description, FreeForm, Viewer};
use crate::Magnitude;
use crate::message;
use crate::query::{Attempt, Reader, Refusal};
use crate::record::Translate;
use crate::rules::*;
use crate::state::{ActorId, CounterKey, Price, State};
use crate::text::Subject;
use crate::{Error, Name};

/// An ability or a run action, with its live numbers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ActionView {
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// The path of its picture.
    pub art: Option<Name>,
    /// Its tags.
    pub tags: Vec<Name>,
    /// Its `values`.
    pub values: super::ValuesView,
    /// The usual way to pay, then the alternatives.
    pub costs: Vec<CostView>,
    /// Whether a target must be chosen.
    pub needs_target: bool,
    /// The fewest targets that must be chosen.
    pub minimum_targets: u32,
    /// The most; 0 if it takes none.
    pub maximum_targets: u32,
    /// The actors that can be among its targets now.
    pub targets: Vec<Name>,
    /// The cards that its command names, if it has a `select`.
    pub selection: Option<super::SelectionView>,
    /// The uses left in this encounter, if they are limited.
    pub charges: Option<u32>,
    /// The actor's turn ends until it is ready.
    pub cooldown: u32,
    /// Whether some command uses it now.
    pub is_usable: bool,
    /// Why not.
    pub refusal: Option<Error>,
    /// Its text and numbers.
    pub description: Description,
    /// Its `metadata`.
    pub metadata: FreeForm,
}

/// One way to pay for a card or an action.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CostView {
    /// None for the usual way.
    pub option: Option<Name>,
    /// What it takes of each resource.
    pub resources: BTreeMap<Name, Magnitude>,
    /// Whether the actor has that much.
    pub is_affordable: bool,
}

impl ActionView {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.name = translate(&self.name).into();
        self.description.localize(translate);
        self.selection.iter_mut().for_each(|selection| selection.localize(translate));
        self.refusal.iter_mut().for_each(|refusal| refusal.localize(translate));
    }
}

/// The fewest and the most targets that a command names.
pub(super) fn target_range(action: &Action) -> (u32, u32) {
    match action.targeting {
        Targeting::Chosen(choice) => (choice.minimum, choice.maximum),
        Targeting::None | Targeting::Automatic(_) => (0, 0),
    }
}

impl<'a> Viewer<'a> {
    pub(crate) fn blank_action(rules: &Rules, id: ActionId) -> Description {
        let mut state = State::empty(rules, None, 0);
        let actor = state.add_stand_in(rules, SideId::PLAYER);
        Viewer { rules, state: &state }.describe(actor, Subject::action(&rules.actions[id], Voice::You), None, None)
    }

    pub(crate) fn action(&self, actor: ActorId, id: ActionId, target: Option<ActorId>) -> ActionView {
        let (rules, state, action) = (self.rules, self.state, &self.rules.actions[id]);
        let reader = Reader::new(rules, state);
        let in_turn = match state.fight() {
            Some(_) if !reader.is_commanded(actor) => Err(Refusal::Unavailable(action, message::OUT_OF_TURN)),
            Some(_) => Ok(()),
            None => reader.check_between_encounters(),
        };
        let usable = in_turn
            .and_then(|()| reader.check_ability(actor, id))
            .and_then(|_| self.usable_targets(Attempt { actor, action, card: None }, target));
        let (targets, refusal) =
            usable.map_or_else(|refusal| (Vec::new(), Some(refusal.explain(rules, state))), |targets| (targets, None));
        let (minimum_targets, maximum_targets) = target_range(action);
        ActionView {
            id: action.label.id.clone(),
            name: action.label.name.clone(),
            tags: action.tag_names.clone(),
            values: self.values_of_action(action, None),
            costs: action.cost_options.iter().map(|option| self.cost(actor, (action, 0), option)).collect(),
            needs_target: matches!(action.targeting, Targeting::Chosen(_)),
            minimum_targets,
            maximum_targets,
            targets,
            selection: self.selection(Attempt { actor, action, card: None }),
            charges: action
                .charges
                .map(|charges| charges.saturating_sub(state.counter(CounterKey::Used { actor, action: id }))),
            cooldown: state.counter(CounterKey::Cooldown { actor, action: id }),
            is_usable: refusal.is_none(),
            refusal,
            description: self.describe(actor, Subject::action(action, Voice::You), None, target),
            art: action.art.clone(),
            metadata: action.metadata.clone(),
        }
    }

    pub(super) fn cost(&self, actor: ActorId, (action, card): (&Action, u32), option: &CostOption) -> CostView {
        let (mut buffer, mut resources) = (Price::new(), BTreeMap::new());
        let reader = Reader::new(self.rules, self.state).about_card(card);
        let due = reader.with_checks(actor, action);
        let is_affordable = reader.check_price(actor, due, option, &mut buffer).is_ok();
        for &(resource, amount) in reader.price(actor, due, option, &mut buffer).unwrap_or_default() {
            *resources.entry(self.rules.names.resources[resource].clone()).or_default() += amount;
        }
        CostView { option: option.id.clone(), resources, is_affordable }
    }

    /// Those that the action can be aimed at, if it can be paid for and aimed at all.
    pub(super) fn usable_targets(
        &self,
        attempt @ Attempt { actor, action, card }: Attempt<'a, '_>,
        hovered: Option<ActorId>,
    ) -> Result<Vec<Name>, Refusal<'a>> {
        let reader = Reader::new(self.rules, self.state).about_card(card.map_or(0, |card| card.id));
        reader.first_affordable(actor, reader.with_checks(actor, action), card.map_or(0, |card| card.id))?;
        reader.check_some_selection(attempt)?;
        let (mut targets, mut is_playable) = (Vec::new(), false);
        reader.target_sets(actor, action, |set| {
            is_playable = true;
            targets.extend_from_slice(set);
        });
        if !is_playable {
            // Asking with a likely target gives the reason, such as a failed condition.
            let likely = hovered.or_else(|| self.state.living_enemies(actor).next());
            let likely = likely.filter(|_| matches!(action.targeting, Targeting::Chosen(_)));
            reader.check_targets(actor, reader.with_checks(actor, action), likely.as_slice())?;
        }
        let everyone = self.state.lineup.iter().copied().chain(self.state.slots());
        Ok(everyone.filter(|actor| targets.contains(actor)).map(|target| self.name(target)).collect())
    }
}
