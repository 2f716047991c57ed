//! Whether an effect lands, as which grade, and whether it is in force.

use super::{TagRefusal, TagRefusalReason, TagRuleId, TagRules, refuse, written_and_matches};
use crate::query::Operand;
use crate::source::facing;
use crate::{Magnitude, TagCarrier, TagMask, TagQuery, TagSource, TagTrackId};

// In these, a query that was left out is empty and matches everything, unless it is an `Option`.

#[derive(Clone, Debug)]
pub(super) struct Immunity {
    pub(super) rule: TagRuleId,
    pub(super) effects: TagQuery,
    pub(super) defender: TagQuery,
    pub(super) attacker: TagQuery,
    pub(super) pierced_by: Option<TagQuery>,
    pub(super) pierced_by_attacker: Option<TagQuery>,
}

#[derive(Clone, Debug)]
pub(super) struct Downgrade {
    pub(super) grades: Vec<TagTrackId>,
    pub(super) defender: TagQuery,
    pub(super) attacker: TagQuery,
    pub(super) pierced_by: Option<TagQuery>,
    pub(super) steps: Operand,
}

#[derive(Clone, Debug)]
pub(super) struct Suspension {
    pub(super) effects: TagQuery,
    pub(super) when: TagQuery,
}

impl Immunity {
    /// Whether it stops `effect` from `attacker`, given a defender who matches.
    #[inline]
    pub(super) fn covers(&self, effect: &(impl TagSource + ?Sized), attacker: &(impl TagSource + ?Sized)) -> bool {
        self.effects.matches(effect)
            && self.attacker.matches(attacker)
            && !written_and_matches(&self.pierced_by, effect)
            && !written_and_matches(&self.pierced_by_attacker, attacker)
    }
}

impl TagRules {
    /// Does `effect` land on `defender`? It must pass every immunity. With no attacker, give empty tags.
    #[inline]
    pub fn check_effect(
        &self,
        effect: &(impl TagSource + ?Sized),
        attacker: &(impl TagSource + ?Sized),
        defender: &(impl TagSource + ?Sized),
    ) -> Result<(), TagRefusal> {
        let (attacker, defender) = (&facing(attacker, effect), &facing(defender, effect));
        for immunity in &self.immunities {
            if immunity.defender.matches(defender) && immunity.covers(effect, attacker) {
                let on_defender = immunity.defender.witness(defender).map(TagRefusalReason::Target);
                let on_attacker = || immunity.attacker.witness(attacker).map(TagRefusalReason::Actor);
                refuse(immunity.rule, on_defender.or_else(on_attacker))?;
            }
        }
        Ok(())
    }

    /// The track that lands in place of `effect`. Each rule has one turn, and goes on from where the last one left it.
    pub(crate) fn downgraded<'a>(
        &self,
        effect: TagTrackId,
        carrier_of: impl Fn(TagTrackId) -> TagCarrier<'a>,
        attacker: &dyn TagSource,
        defender: &dyn TagSource,
    ) -> TagTrackId {
        self.downgrades.iter().fold(effect, |effect, rule| {
            let is_lowered = |(taken, pair): &(usize, &[TagTrackId])| {
                let grade = &carrier_of(pair[0]);
                let defender = &facing(defender, grade);
                Magnitude::from(taken + 1) <= rule.steps.read(defender)
                    && rule.defender.matches(defender)
                    && rule.attacker.matches(&facing(attacker, grade))
                    && !written_and_matches(&rule.pierced_by, grade)
            };
            let steps = rule.grades.windows(2).skip_while(|pair| pair[0] != effect).enumerate();
            steps.take_while(is_lowered).last().map_or(effect, |(_, pair)| pair[1])
        })
    }

    pub(crate) fn suspends(&self, effect: &TagMask, holder: &impl TagSource) -> bool {
        self.suspensions.iter().any(|rule| rule.effects.matches(effect) && rule.when.matches(holder))
    }
}
