//! A loadout being edited.

use std::sync::{Arc, OnceLock};

use super::check::{problem, unknown_group, unknown_module};
use super::plan::{Owned, Planner, lock_starting, owned_in, policy_of};
use super::vacancies::Vacancies;
use super::{DeckProblem, Loadout, LoadoutCard};
use crate::Error;
use crate::message::{self, Message};
use crate::rules::*;
use crate::state::{Composition, State};

/// A loadout with the policy and the owned cards that it is checked against. Edits change only the draft, and a refused
/// one changes nothing. It may be short of a quota; only a draft without problems can be applied.
#[derive(Clone, Debug)]
pub struct DeckDraft {
    rules: Arc<Rules>,
    policy: Arc<DeckPolicy>,
    owned: Arc<[Owned]>,
    /// Whether entries name their copy by its instance. That holds for a session's cards, but not for a run's starting
    /// cards, whose numbers change when the content reorders them.
    pub(super) names_instances: bool,
    loadout: Loadout,
    /// Worked out at the first question about adding, and dropped when the loadout or the owned cards change.
    vacancies: OnceLock<Arc<Vacancies>>,
}

impl DeckDraft {
    /// A draft of the policy's starting selection, checked against the run's starting cards. With several heroes it is the
    /// first one's deck, and any card can be added.
    pub(crate) fn of_run(rules: &Arc<Rules>, run: RunId) -> Result<Self, Error> {
        let policy = policy_of(rules)?;
        let cards = rules.runs[run].heroes[0].starting_cards.iter().zip(1..);
        let mut owned: Vec<_> = cards.map(|(card, instance)| Owned::plain(instance, *card)).collect();
        lock_starting(rules, policy, &mut owned);
        let loadout = Planner { rules, policy, owned: &owned }.starting();
        if rules.runs[run].heroes.len() > 1 {
            owned = super::constructed::card_pool(rules, policy);
        }
        Ok(Self::new(rules, policy, owned.into(), false, loadout))
    }

    pub(crate) fn of_state(rules: &Arc<Rules>, state: &State) -> Result<Self, Error> {
        if state.has_several_heroes() {
            return Self::of_run(rules, state.head.run);
        }
        let policy = &super::policy_in(rules, state)?;
        let owned: Arc<[_]> = owned_in(rules, policy, state).into();
        let loadout = Planner { rules, policy, owned: &owned }.loadout(&state.deck);
        Ok(Self::new(rules, policy, owned, true, loadout))
    }

    fn new(
        rules: &Arc<Rules>,
        policy: &Arc<DeckPolicy>,
        owned: Arc<[Owned]>,
        names_instances: bool,
        loadout: Loadout,
    ) -> Self {
        let (rules, policy) = (rules.clone(), policy.clone());
        Self { rules, policy, owned, names_instances, loadout, vacancies: OnceLock::new() }
    }

    fn loadout_mut(&mut self) -> &mut Loadout {
        self.vacancies.take();
        &mut self.loadout
    }

    pub(super) fn planner(&self) -> Planner<'_> {
        Planner { rules: &self.rules, policy: &self.policy, owned: &self.owned }
    }

    pub(crate) fn commit(&self) -> Result<Composition, Error> {
        Ok(self.planner().commit(&self.loadout)?)
    }

    pub(crate) fn loadout_of(&self, composition: &Composition) -> Loadout {
        self.planner().loadout(composition)
    }

    /// An owned copy, by its instance.
    pub fn owned_card(&self, instance: u32) -> Option<LoadoutCard> {
        let owned = self.owned.iter().find(|copy| copy.instance == instance)?;
        Some(LoadoutCard::new(self.planner().card_id(owned.card), Some(instance)))
    }

    /// The loadout as it now stands.
    pub fn loadout(&self) -> &Loadout {
        &self.loadout
    }

    /// The same draft with another loadout, which follows the content's redirects. Nothing in it is dropped, however
    /// wrong it is.
    #[must_use]
    pub fn with_loadout(mut self, loadout: Loadout) -> Self {
        *self.loadout_mut() = self.planner().renamed(loadout);
        self
    }

    /// `owned` is oldest first.
    pub(super) fn with_owned(self, owned: Arc<[Owned]>, names_instances: bool) -> Self {
        Self { owned, names_instances, vacancies: OnceLock::new(), ..self }
    }

    pub(super) fn waiving(mut self, groups: &[String]) -> Self {
        for index in groups.iter().filter_map(|id| self.group_index(id).ok()).collect::<Vec<_>>() {
            Arc::make_mut(&mut self.policy).groups[index].waives_minimum = true;
        }
        self
    }

    /// The error that applying it would give, if it has a problem.
    pub fn check(&self) -> Result<(), Error> {
        self.commit().map(drop)
    }

    /// Everything that keeps it from being applied.
    pub fn problems(&self) -> Vec<DeckProblem> {
        self.planner().problems(&self.loadout, &self.planner().claim(&self.loadout))
    }

    fn group_index(&self, id: &str) -> Result<usize, DeckProblem> {
        self.policy.groups.iter().position(|group| *group.id == *id).ok_or_else(|| unknown_group(id))
    }

    /// Whether a copy from the reserve may join the group, and if not, why.
    ///
    /// The first call after an edit indexes the draft. Later ones take about the same time whatever its size.
    pub fn check_add(&self, group: &str, card: &LoadoutCard) -> Result<(), DeckProblem> {
        self.copy_to_add(group, card).map(drop)
    }

    fn copy_to_add(&self, group: &str, card: &LoadoutCard) -> Result<Owned, DeckProblem> {
        let vacancies = self.vacancies.get_or_init(|| Arc::new(Vacancies::of(self.planner(), &self.loadout)));
        Ok(self.owned[vacancies.admit(self.planner(), self.group_index(group)?, card)?])
    }

    /// Moves one copy from the reserve into the group.
    pub fn add(&mut self, group: &str, card: &LoadoutCard) -> Result<(), DeckProblem> {
        let copy = self.copy_to_add(group, card)?;
        let entry = LoadoutCard::new(&card.id, self.names_instances.then_some(copy.instance));
        self.loadout_mut().groups.entry(group.to_owned()).or_default().cards.push(entry);
        Ok(())
    }

    /// Moves one copy from the group to the reserve. It also drops an entry, or a group, that the content no longer has.
    pub fn remove(&mut self, group: &str, card: &LoadoutCard) -> Result<(), DeckProblem> {
        let (index, planner) = (self.group_index(group).ok(), self.planner());
        let claims = planner.claim(&self.loadout);
        let copy = |position: usize| Some(&planner.owned[claims.groups[index?][position]?]);
        let entries = self.loadout.groups.get(group).map_or(&[][..], |written| &written.cards);
        let is_meant = |position: &usize| {
            let instance = entries[*position].instance.or(copy(*position).map(|owned| owned.instance));
            entries[*position].id == card.id && card.instance.is_none_or(|wanted| instance == Some(wanted))
        };
        // Among matching entries, remove first one that has no owned copy, and last one that is locked.
        let rank = |position: &usize| copy(*position).map(|owned| owned.locked_in.is_some());
        let Some(position) = (0..entries.len()).rev().filter(is_meant).min_by_key(rank) else {
            return Err(problem(
                "not_in_group",
                group,
                Some(&card.id),
                Message::new(message::NOT_IN_GROUP).name("card", planner.card_name(&card.id)),
            ));
        };
        copy(position).and_then(|owned| planner.lock_problem(owned)).map_or(Ok(()), Err)?;
        let groups = &mut self.loadout_mut().groups;
        if let Some(written) = groups.get_mut(group) {
            written.cards.remove(position);
            if written.cards.is_empty() && index.is_none() {
                groups.remove(group);
            }
        }
        Ok(())
    }

    /// Drops the groups that the policy no longer has, and the modules of groups that no longer take one.
    pub fn drop_stale_groups(&mut self) {
        let policy = self.policy.clone();
        self.loadout_mut().groups.retain(|id, written| {
            let group = policy.groups.iter().find(|group| *group.id == **id);
            written.module =
                written.module.take().filter(|_| group.is_some_and(|group| group.starting_module().is_some()));
            group.is_some()
        });
    }

    /// Takes one card out of the group and puts one from the reserve in.
    pub fn swap(&mut self, group: &str, out: &LoadoutCard, into: &LoadoutCard) -> Result<(), DeckProblem> {
        if into.instance.is_some() && into.instance == out.instance {
            return Err(problem("not_owned", group, Some(&into.id), message::SWAPPED_FOR_ITSELF.into()));
        }
        let mut swapped = self.clone();
        swapped.remove(group, out)?;
        swapped.add(group, into)?;
        *self = swapped;
        Ok(())
    }

    /// Fills the group with those of the module's starting cards that the reserve has, which may leave it short.
    /// Choosing the present module keeps the group as it is.
    pub fn choose_module(&mut self, group: &str, module: &str) -> Result<(), DeckProblem> {
        let (index, planner) = (self.group_index(group)?, self.planner());
        let rule = &self.policy.groups[index];
        let choices = if let Catalog::Modules { choices, .. } = &rule.catalog { &choices[..] } else { &[] };
        let Some(chosen) = choices.iter().map(|id| &self.policy.modules[*id]).find(|choice| *choice.id == *module)
        else {
            return Err(unknown_module(rule, module));
        };
        let mut changed = self.clone();
        let written = changed.loadout_mut().groups.entry(group.to_owned()).or_default();
        if written.module.replace(module.to_owned()).as_deref() != Some(module) {
            written.cards.clone().iter().try_for_each(|card| changed.remove(group, card))?;
            for card in planner.references(&chosen.starting) {
                changed
                    .add(group, &card)
                    .or_else(|found| if found.code == "not_owned" { Ok(()) } else { Err(found) })?;
            }
        }
        *self = changed;
        Ok(())
    }
}
