//! How an effect stands to the others of its action: scopes, groups, ids and static limits.

use super::{ActionScope, Lineage, Parent};
use crate::Magnitude;
use crate::compile::compiler::Compiler;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    /// Returns how many impacts the repeats down to this effect can make on one target.
    pub(crate) fn check_scopes(&mut self, at: &Place, definition: &EffectDefinition, lineage: Lineage) -> u32 {
        let is_misplaced =
            definition.child_timing == ChildTiming::Otherwise && !lineage.parent.is_some_and(|parent| parent.is_group);
        self.diagnostics.ensure(!is_misplaced, &at.field("childTiming"), "`Otherwise` is for the members of a group");
        if lineage.parent.is_none() {
            let is_early = definition.child_timing == ChildTiming::BeforeParentImpact;
            let is_per_proc = definition.execution_scope == ExecutionScope::OncePerParentProc;
            self.diagnostics.ensure(!is_early, &at.field("childTiming"), "a root effect has no parent to run before");
            self.diagnostics.ensure(!is_per_proc, &at.field("executionScope"), "a root effect has no parent proc");
        }
        let has_two_repeats = definition.repeat.is_some() && definition.repeat_formula.is_some();
        self.diagnostics.ensure(
            !has_two_repeats,
            &at.field("repeatFormula"),
            "give `repeat` or `repeatFormula`, not both",
        );
        let invoked = if definition.execution_scope == ExecutionScope::OncePerAction { 1 } else { lineage.invocations };
        let impacts = invoked * definition.repeat.unwrap_or(1);
        if impacts > MAX_STEPS {
            let message =
                format_args!("nested repeats make {impacts} impacts, but an action has at most {MAX_STEPS} steps");
            self.diagnostics.report(&at.field("repeat"), "limit_exceeded", message);
            return 1;
        }
        impacts
    }

    pub(crate) fn declare_ids(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        action: &mut ActionScope,
    ) -> Option<OutputId> {
        if let Some(id) = &definition.effect_id {
            if action.effect_ids.contains(id) {
                self.diagnostics.report(
                    &at.field("effectId"),
                    "duplicate_id",
                    format_args!("the action has two effects `{id}`"),
                );
            }
            action.effect_ids.push(id.clone());
        }
        if let Some(local) = definition.changed_under("locals") {
            action.outputs.intern(&format!("locals.{local}"));
        }
        let (id, at) = (definition.output_id.as_ref()?, &at.field("outputId"));
        let is_name = !id.is_empty() && id.chars().all(|character| character.is_alphanumeric() || character == '_');
        self.diagnostics.ensure(is_name, at, "an `outputId` is made of letters, digits and underscores");
        if action.outputs.id(id).is_some() {
            self.diagnostics.report(at, "duplicate_id", format_args!("the action has two outputs `{id}`"));
        }
        Some(action.outputs.intern(id))
    }

    /// Allots the slot that remembers a roll or an attempt. A group shares one, and its members must agree on `terms`.
    fn slot(
        &mut self,
        at: &Place,
        (field, group): (&'static str, &Option<String>),
        terms: impl std::fmt::Debug,
        action: &mut ActionScope,
    ) -> Slot {
        let fresh = action.new_slot();
        let Some(group) = group else { return fresh };
        let terms = format!("{terms:?}");
        let (slot, agreed) = action.groups.entry((field, group.clone())).or_insert_with(|| (fresh, terms.clone()));
        let message = format_args!("the members of group `{group}` must have the same scope and probability");
        self.diagnostics.ensure(*agreed == terms, &at.field(field), message);
        *slot
    }

    pub(crate) fn slots(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        action: &mut ActionScope,
    ) -> (Slot, Slot, Vec<Slot>) {
        let EffectDefinition { chance, chance_scope, execution_scope, .. } = *definition;
        let is_shared = matches!(chance_scope, ChanceScope::PerAction | ChanceScope::PerProc);
        let is_once = execution_scope != ExecutionScope::EveryInvocation;
        let (chance_group, execution_group) = (&definition.chance_group_id, &definition.execution_group_id);
        self.diagnostics.refuse_unused(
            at,
            format_args!("{chance_scope:?}"),
            &[("chanceGroupId", chance_group.is_some() && !is_shared)],
        );
        self.diagnostics.refuse_unused(
            at,
            "EveryInvocation",
            &[("executionGroupId", execution_group.is_some() && !is_once)],
        );
        let rolls = definition.random_inputs.iter().enumerate().map(|(index, input)| {
            let at = &at.item("randomInputs", index);
            self.diagnostics.refuse_unused(
                at,
                "the scope Impact",
                &[("groupId", input.group_id.is_some() && input.scope == RollScope::Impact)],
            );
            self.slot(
                at,
                ("groupId", &input.group_id),
                (input.scope, input.chance.unwrap_or(Magnitude::ONE), &input.probability),
                action,
            )
        });
        let rolls = rolls.collect();
        let chance = self.slot(at, ("chanceGroupId", chance_group), (chance_scope, chance), action);
        // Every use of one recipe in an action shares its one attempt.
        let execution = if let EffectKind::CondenseStacks(fields) = &definition.kind {
            self.slot(at, ("condensationRecipeId", &fields.condensation_recipe_id), (), action)
        } else {
            self.slot(at, ("executionGroupId", execution_group), execution_scope, action)
        };
        (chance, execution, rolls)
    }

    pub(crate) fn check_distribution(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        has_several_targets: bool,
        parent: Option<Parent>,
    ) {
        for (index, parameter) in definition.parameters.iter().enumerate() {
            let Some(distribution) = &parameter.distribution else { continue };
            let in_parameter = at.item("parameters", index);
            let at = &in_parameter.field("distribution");
            let is_supported =
                !matches!(definition.effect_type(), EffectType::RemoveModifier | EffectType::ModifyAttribute)
                    && matches!(
                        parameter.parameter,
                        Parameter::Amount | Parameter::StatusStacks | Parameter::ModifierStacks
                    );
            self.diagnostics.ensure(
                is_supported,
                at,
                "only an amount, or the stacks of an application, can be distributed",
            );
            self.diagnostics.ensure(
                !has_several_targets,
                at,
                "each impact of a distributed effect must have exactly one target",
            );
            if distribution.scope == DistributionScope::ParentSequence {
                let is_single = definition.repeat.unwrap_or(1) == 1 && definition.repeat_formula.is_none();
                self.diagnostics.ensure(parent.is_some(), at, "a root effect has no parent sequence");
                self.diagnostics.ensure(is_single, at, "a child that shares its parent's sequence cannot repeat");
                let is_spread = parent.is_some_and(|parent| parent.has_several_targets);
                self.diagnostics.ensure(!is_spread, at, "each impact of the parent must have exactly one target");
            }
        }
    }
}
