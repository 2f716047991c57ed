//! Which actions an actor has as abilities.

use smallvec::SmallVec;

use super::{Checked, Reader, Refusal};
use crate::message;
use crate::rules::*;
use crate::state::ActorId;

/// The attachment instance that lends an ability, and the stacks that a use takes from it.
pub(crate) type Lender = Option<(u32, i32)>;

impl<'r> Reader<'r, '_> {
    #[inline]
    pub(super) fn innate_abilities(&self, actor: ActorId) -> &'r [ActionId] {
        self.state.entity_of(self.rules, actor).map_or(&[], |entity| &entity.abilities)
    }

    #[inline]
    pub(super) fn may_have_abilities(&self, actor: ActorId) -> bool {
        self.state.is_hooked_for(Hooks::ABILITIES, actor) || !self.innate_abilities(actor).is_empty()
    }

    /// The entity's, then those that attachments lend, each once.
    pub(crate) fn abilities(&self, actor: ActorId) -> SmallVec<[ActionId; 8]> {
        let lenders = self.state.hooked_on(Hooks::ABILITIES, actor);
        let lent = lenders.flat_map(|lender| &self.rules.attachments[lender.rule].abilities);
        let mut abilities = SmallVec::new();
        for action in self.innate_abilities(actor).iter().chain(lent.map(|(action, _)| action)) {
            if !abilities.contains(action) {
                abilities.push(*action);
            }
        }
        abilities
    }

    /// The checks that do not depend on the way of paying or on the targets.
    #[inline(always)]
    pub(crate) fn check_ability(&self, actor: ActorId, id: ActionId) -> Checked<'r, Lender> {
        let is_innate = self.state.fight().is_some() && self.innate_abilities(actor).contains(&id);
        if is_innate {
            self.check_readiness_and_constraints(actor, id).map(|()| None)
        } else {
            self.check_other_ability(actor, id)
        }
    }

    #[inline]
    fn check_readiness_and_constraints(&self, actor: ActorId, id: ActionId) -> Checked<'r> {
        self.check_readiness(actor, id)?;
        self.check_constraints(actor, self.with_checks(actor, &self.rules.actions[id]))
    }

    /// One that a status lends, or an action of the run.
    #[inline(never)]
    fn check_other_ability(&self, actor: ActorId, id: ActionId) -> Checked<'r, Lender> {
        if self.state.is_hero(actor) && self.state.has_finished_fight() {
            return Reader { state: &self.state.onward(self.rules), ..*self }.check_ability(actor, id);
        }
        let (rules, action) = (self.rules, &self.rules.actions[id]);
        let stack_cost =
            |rule: &AttachmentRule| rule.abilities.iter().find(|(lent, _)| *lent == id).map(|(_, stacks)| *stacks);
        let mut lenders =
            self.state.borne_by(actor).filter_map(|held| Some((held, stack_cost(&rules.attachments[held.rule])?)));
        let lender = lenders.find(|(held, stacks)| held.stacks >= *stacks).map(|(held, stacks)| (held.id, stacks));
        let is_open = match self.state.fight() {
            Some(_) => false,
            None if action.is_for_run => rules.attachments.iter().all(|(_, rule)| stack_cost(rule).is_none()),
            None => return Err(Refusal::Unavailable(action, message::NEEDS_ENCOUNTER)),
        };
        if !is_open && lender.is_none() {
            return Err(Refusal::Unavailable(action, message::NOT_AN_ABILITY));
        }
        self.check_readiness_and_constraints(actor, id).map(|()| lender.filter(|_| !is_open))
    }
}
