//! Groups, and the other traces that named effects leave on the effects that they stand for.

use super::ActionScope;
use crate::compile::compiler::Compiler;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::Name;

impl Compiler<'_> {
    pub(super) fn effect_group(&mut self, at: &Place, group: &EffectDefinition) -> Option<Mutation> {
        let unused = [
            ("outputId", group.output_id.is_some()),
            ("randomInputs", !group.random_inputs.is_empty()),
            ("metadata", group.metadata.is_some()),
        ];
        self.diagnostics.refuse_unused(at, "a group of effects", &unused);
        self.diagnostics.require(group.chained_effects.first(), at, "there are no effects to run");
        let usual = group
            .chained_effects
            .iter()
            .take_while(|member| member.child_timing == ChildTiming::AfterParentImpact)
            .count();
        let can_fail = group.condition.is_some() || group.chance < 1.0;
        for (index, member) in group.chained_effects.iter().enumerate().skip(usual) {
            let at = &at.item("chainedEffects", index);
            let at = &at.field("childTiming");
            self.diagnostics.ensure(
                member.child_timing == ChildTiming::Otherwise,
                at,
                "a group's effects run in their order, with those for `Otherwise` last",
            )?;
            self.diagnostics.ensure(can_fail, at, "the group has no condition or chance that could fail")?;
        }
        Some(Mutation::Group { usual })
    }
}

impl EffectDefinition {
    /// The path by which traces and errors in play name it, such as `cards.smash.effects[1].apply`.
    pub(super) fn place(&self, at: &Place, action: &ActionScope) -> Name {
        let mut place = match (&action.parent_place, &self.provenance) {
            (Some(parent), _) if self.is_inner => parent.to_string(),
            (_, Some(provenance)) => provenance.place.clone(),
            _ => at.text(),
        };
        place.extend(self.call.iter().flat_map(|call| [".", &call.name]));
        place.into()
    }

    /// Whether it fits, or is a group with a member that does.
    pub(crate) fn has_fitting(&self, fits: &impl Fn(&Self) -> bool) -> bool {
        fits(self) || self.fitting_member(fits).is_some()
    }

    /// The first member that fits, if it is a group that does not fit itself. Otherwise the effect itself.
    pub(crate) fn fitting_mut(&mut self, fits: &impl Fn(&Self) -> bool) -> &mut Self {
        match self.fitting_member(fits).filter(|_| !fits(self)) {
            Some(index) => self.chained_effects[index].fitting_mut(fits),
            None => self,
        }
    }

    fn fitting_member(&self, fits: &impl Fn(&Self) -> bool) -> Option<usize> {
        let is_group = self.effect_type() == EffectType::Group;
        is_group.then(|| self.chained_effects.iter().position(|member| member.has_fitting(fits)))?
    }
}
