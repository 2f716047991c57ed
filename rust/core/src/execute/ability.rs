//! Actions that the player orders: abilities in a fight, and run actions between fights.

use smallvec::SmallVec;

use super::check::Checked;
use super::{Executor, Observer, Origin, Reader, Refusal, Run, Terms};
use crate::rules::*;
use crate::state::{ActorId, Price};

/// The attachment instance that lends an ability, and the stacks that a use takes from it.
type Lender = Option<(u32, i32)>;

impl<'r> Reader<'r, '_> {
    #[inline]
    pub(super) fn may_have_abilities(&self, actor: ActorId) -> bool {
        self.state.head.moments.contains(Moment::Check)
            || self.state.entity_of(self.rules, actor).is_some_and(|entity| !entity.abilities.is_empty())
    }

    /// The entity's, then those that attachments lend, each once.
    #[inline]
    pub(crate) fn abilities(&self, actor: ActorId) -> SmallVec<[ActionId; 8]> {
        let mut abilities = SmallVec::new();
        let own = self.state.entity_of(self.rules, actor).map_or(&[][..], |entity| &entity.abilities);
        if self.may_have_abilities(actor) {
            let lent = self.state.borne_by(actor).flat_map(|own| &self.rules.attachments[own.rule].abilities);
            for action in own.iter().chain(lent.map(|(action, _)| action)) {
                if !abilities.contains(action) {
                    abilities.push(*action);
                }
            }
        }
        abilities
    }

    /// The checks that do not depend on the way of paying or on the targets.
    pub(crate) fn check_ability(&self, actor: ActorId, id: ActionId) -> Checked<'r, Lender> {
        if actor == ActorId::RUN_OWNER && self.state.has_finished_fight() {
            return Reader { state: &self.state.onward(self.rules), ..*self }.check_ability(actor, id);
        }
        let (rules, action) = (self.rules, &self.rules.actions[id]);
        let stack_cost =
            |rule: &AttachmentRule| rule.abilities.iter().find(|(own, _)| *own == id).map(|(_, stacks)| *stacks);
        let mut lenders =
            self.state.borne_by(actor).filter_map(|own| Some((own, stack_cost(&rules.attachments[own.rule])?)));
        let lender = lenders.find(|(own, stacks)| own.stacks >= *stacks).map(|(own, stacks)| (own.id, stacks));
        let is_own = match self.state.fight() {
            Some(_) => self.state.entity_of(rules, actor).is_some_and(|entity| entity.abilities.contains(&id)),
            None if action.is_for_run => rules.attachments.iter().all(|(_, rule)| stack_cost(rule).is_none()),
            None => return Err(Refusal::Unavailable(action, "is not a RUN action, so it needs an encounter")),
        };
        if !is_own && lender.is_none() {
            return Err(Refusal::Unavailable(action, "is not among the actor's abilities"));
        }
        self.check_readiness(actor, id)?;
        self.check_constraints(actor, action).map(|()| lender.filter(|_| !is_own))
    }

    pub(super) fn check_use(&self, id: ActionId, terms: &Terms, price: &mut Price) -> Checked<'r, (ActorId, Lender)> {
        let actor = self.active_actor().or_else(|_| self.check_between_encounters().map(|()| ActorId::RUN_OWNER))?;
        if self.state.has_finished_fight() {
            return Reader { state: &self.state.onward(self.rules), ..*self }.check_use(id, terms, price);
        }
        let lender = self.check_ability(actor, id)?;
        self.check_terms(actor, &self.rules.actions[id], terms, price)?;
        let is_paid = || price.iter().any(|(_, amount)| *amount > 0.0) || lender.is_some_and(|(_, stacks)| stacks > 0);
        if self.state.fight().is_none() && is_paid() && self.is_futile(Reward::Action(id), price) {
            return Err(Refusal::NoEffect(&self.rules.actions[id].label));
        }
        Ok((actor, lender))
    }
}

impl<O: Observer> Executor<'_, O> {
    pub(super) fn use_action(&mut self, id: ActionId, terms: &Terms) -> Run {
        self.leave_field();
        let mut price = Price::new();
        let (actor, lender) = self.reader().check_use(id, terms, &mut price).map_err(|refusal| self.refuse(refusal))?;
        self.origin = Origin { label: Some(&self.rules.actions[id].label), actor: Some(actor) };
        if let Some((index, stacks)) =
            lender.and_then(|(instance, stacks)| Some((self.state.attachment_index(instance)?, stacks)))
        {
            self.lessen(index, stacks, 0, actor);
        }
        self.take_action(actor, id, &price, &terms.targets)?;
        self.finish_order()
    }
}
