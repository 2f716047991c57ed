//! Checking an action that has one literal cost and at most one target.

use crate::Magnitude;
use crate::execute::{Play, Reader};
use crate::rules::*;
use crate::state::{ActorId, Price, Spot};

/// What it costs, if anything.
pub(in crate::execute) type PlainPrice = Option<(ResourceId, Magnitude)>;

impl<'r> Reader<'r, '_> {
    /// The action's plain terms, unless a tag rule, a constraint or a cost change could have a say.
    #[inline(always)]
    pub(in crate::execute) fn plain_terms(&self, actor: ActorId, action: &'r Action) -> Option<&'r PlainTerms> {
        let moments = self.state.head.moments;
        let is_free = self.state.timers.is_empty()
            && !moments.contains(Moment::Price)
            && (!moments.contains(Moment::Check) || self.is_unconstrained(actor, action));
        action.plain_terms.as_ref().filter(|_| is_free)
    }

    #[inline(never)]
    fn is_unconstrained(&self, actor: ActorId, action: &Action) -> bool {
        self.check_constraints(actor, action).is_ok()
    }

    /// None if the actor cannot pay.
    #[inline(always)]
    pub(in crate::execute) fn plain_price(&self, actor: ActorId, terms: &PlainTerms) -> Option<PlainPrice> {
        let Some((resource, listed)) = terms.cost else { return Some(None) };
        let amount = (listed * self.rules.resources[resource].cost_multiplier).max(Magnitude::ZERO);
        let has_enough = self.state.pool(actor, resource).is_some_and(|pool| pool.current - pool.minimum >= amount);
        (has_enough | (amount == 0.0)).then_some(Some((resource, amount)))
    }

    /// None if the play is not plain, or not allowed.
    #[inline(always)]
    pub(in crate::execute) fn check_plain_play(&self, play: &Play) -> Option<(ActorId, Spot, PlainPrice)> {
        let (actor, zones) = (self.state.fight()?.active, &self.rules.zones);
        let spot = self.state.find_in(zones.own_pile(*zones.playable.first()?, actor)?, play.card)?;
        let terms = self.plain_terms(actor, &self.rules.card(self.state.card(spot)).action)?;
        let is_aimed = match (&terms.target, &play.terms.targets[..]) {
            (None, []) => true,
            (Some(choice), &[target]) => self.can_target(actor, choice, target),
            _ => false,
        };
        let price = self.plain_price(actor, terms).filter(|_| is_aimed && play.terms.option == 0)?;
        if cfg!(debug_assertions) {
            let mut full = Price::new();
            assert_eq!((self.check_play(play, &mut full).ok(), &full[..]), (Some((actor, spot)), price.as_slice()));
        }
        Some((actor, spot, price))
    }
}
