//! Effect trees: scopes, groups, children and their static limits.

use std::collections::BTreeMap;
use std::sync::Arc;

use cardwright_tags::TagMask;

use super::compiler::{Compiler, RollUse, name, shared};
use super::formula::{Sees, Sight};
use super::number::{Site, is_identifier};
use super::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::{Id, Names};

const MAX_RANDOM_INPUTS: usize = 16;

/// What the effects of one action share while they are compiled.
#[derive(Default)]
pub(super) struct ActionScope {
    pub tags: TagMask,
    pub sees: Sees,
    pub influences: Vec<Arc<Influence>>,
    pub has_several_targets: bool,
    pub inputs: Vec<super::recipe::NamedInput>,
    /// A card's root effects, for payload bindings.
    pub named_effects: Vec<(String, EffectDefinition)>,
    is_in_recipe: bool,
    outputs: Names<OutputId>,
    effect_ids: Vec<String>,
    /// By purpose and id: the group's slot, and the definition that its members must agree on.
    groups: BTreeMap<(&'static str, String), (Slot, String)>,
    slots: usize,
    nodes: u32,
}

impl ActionScope {
    fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        Slot::from_index(self.slots)
    }
}

/// What an effect inherits from the effects above it.
#[derive(Clone, Copy)]
struct Lineage {
    depth: usize,
    /// How often the repeats above can invoke it.
    invocations: u32,
    parent: Option<Parent>,
}

#[derive(Clone, Copy)]
struct Parent {
    changes_resource: bool,
    has_several_targets: bool,
}

impl Compiler {
    /// `origin` says what kind of action it is, for the tag `effect.origin.<origin>`.
    pub(super) fn action_scope(&mut self, mut tags: TagMask, origin: &str, sees: Sees) -> ActionScope {
        self.imply_tag(&mut tags, &format!("effect.origin.{origin}"));
        ActionScope { tags, sees, ..ActionScope::default() }
    }

    pub(super) fn root_effect(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        action: &mut ActionScope,
    ) -> Option<Effect> {
        self.effect(at, definition, action, Lineage { depth: 1, invocations: 1, parent: None })
    }

    pub(super) fn root_effects(
        &mut self,
        at: &Place,
        definitions: &[EffectDefinition],
        action: &mut ActionScope,
    ) -> Option<Vec<Effect>> {
        self.each(at, "effects", definitions, |compiler, at, effect| compiler.root_effect(at, effect, action))
    }

    pub(super) fn aim(&mut self, at: &Place, selector: Selector, resource: &Option<String>, sees: Sees) -> Option<Aim> {
        if matches!(selector, Selector::EventSource | Selector::EventTarget) {
            self.ensure(
                sees.has(Sees::EVENT),
                at,
                "only a reaction's effects can target the event's source or target",
            )?;
        }
        Some(match selector {
            Selector::Owner => Aim::Owner,
            Selector::Target => Aim::Selected,
            Selector::AllEnemies => Aim::AllEnemies,
            Selector::AllAllies => Aim::AllAllies,
            Selector::RandomEnemy => Aim::RandomEnemy,
            Selector::EventSource => Aim::EventSource,
            Selector::EventTarget => Aim::EventTarget,
            Selector::LowestResourceEnemy | Selector::HighestResourceEnemy => Aim::Ranked {
                resource: self.resource_or(at, ("selectionResourceId", resource), self.mode.target_resource)?,
                highest: selector == Selector::HighestResourceEnemy,
            },
        })
    }

    fn effect(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        action: &mut ActionScope,
        lineage: Lineage,
    ) -> Option<Effect> {
        let problems = self.problems.len();
        if lineage.depth > MAX_DEPTH {
            self.report(at, "limit_exceeded", format_args!("effects nest at most {MAX_DEPTH} deep"));
            return None;
        }
        let node = action.nodes;
        action.nodes += 1;
        let invocations = self.check_scopes(at, definition, lineage);
        let output = self.declare_ids(at, definition, action);
        let (chance_slot, execution_slot, roll_slots) = self.slots(at, definition, action);

        let aim = self.aim(at, definition.target.unwrap_or_default(), &definition.selection_resource_id, action.sees);
        let loss = self.target_loss(at, definition, action.sees);
        let gate = self.tag_filter(at, &definition.required_tags, &definition.excluded_tags);

        let mut sees = action.sees | Sees::RESULTS;
        if let Some(parent) = lineage.parent.filter(|_| definition.child_timing == ChildTiming::AfterParentImpact) {
            sees = sees | if parent.changes_resource { Sees::PARENT | Sees::PARENT_RESOURCE } else { Sees::PARENT };
        }
        let sight =
            Sight { sees: sees | Sees::TARGET | Sees::INDICES, outputs: Some(&action.outputs), ..Sight::default() };
        let mutation = self.mutation(at, definition, sight);
        let tags = self.effect_tags(at, definition, mutation.as_ref(), &action.tags);
        let condition = self.optional_formula(at, ("condition", &definition.condition), sight);
        let repeat_sees =
            if definition.target.unwrap_or_default() == Selector::Target { sees | Sees::TARGET } else { sees };
        let repeat = self.optional_formula(
            at,
            ("repeatFormula", &definition.repeat_formula),
            Sight { sees: repeat_sees, ..sight },
        );
        let site = Site { tags: &tags, card_influences: &action.influences, inputs: &action.inputs, sight };
        let rolls = self.rolls(at, definition, &roll_slots, site);
        // Without its rolls, each formula that reads one would be reported as well.
        let numbers = rolls
            .as_ref()
            .and_then(|rolls| self.numbers(at, definition, Site { sight: Sight { rolls, ..sight }, ..site }));

        let attached = if let Some(Mutation::Attach { attachment, .. }) = mutation { Some(attachment) } else { None };
        let with_rolls = Sight { rolls: rolls.as_deref().unwrap_or_default(), ..sight };
        let payload_bindings = self.payload_bindings(at, definition, attached, (action, with_rolls));

        let has_several_targets = aim.is_some_and(Aim::is_group)
            || loss.and_then(|(_, retarget)| retarget).is_some_and(Aim::is_group)
            || (aim == Some(Aim::Selected) && lineage.parent.is_none() && action.has_several_targets);
        self.check_distribution(at, definition, has_several_targets, lineage.parent);
        let needs_one_target = definition.continuation.is_some() || definition.kind == EffectType::CondenseStacks;
        self.ensure(
            !(needs_one_target && has_several_targets),
            at,
            "overflow and condensation need exactly one target",
        );
        let parent = Some(Parent { changes_resource: definition.kind.changes_resource(), has_several_targets });
        let below = Lineage { depth: lineage.depth + 1, invocations, parent };
        let children = self.children(at, definition, action, below);

        if self.problems[problems..].iter().any(crate::Problem::is_error) {
            return None;
        }
        let (mut before, mut after, mut lends_entry_state) = (Vec::new(), Vec::new(), false);
        for (timing, child) in children? {
            lends_entry_state |=
                child.distributed().is_some_and(|(_, budget)| budget.scope == DistributionScope::ParentSequence);
            if timing == ChildTiming::BeforeParentImpact { before.push(child) } else { after.push(child) }
        }
        let (on_loss, retarget) = loss?;
        let selects_early = matches!(&mutation, Some(Mutation::Condense(recipe)) if recipe.selection_timing == SelectionTiming::ActionStart);
        let effect = Effect {
            needs_action_start: selects_early || before.iter().chain(&after).any(|child| child.needs_action_start),
            payload_bindings: payload_bindings?,
            continuation: None,
            node,
            id: name(&definition.effect_id),
            place: at.to_string().into(),
            kind: definition.kind,
            mutation: mutation?,
            passes_tag_gate: gate.passes(&tags),
            tags,
            aim: aim?,
            on_loss,
            retarget,
            condition: condition?,
            chance: definition.chance,
            chance_scope: definition.chance_scope,
            chance_slot,
            repeat: repeat?.map_or(Repeat::Fixed(definition.repeat.unwrap_or(1)), Repeat::Computed),
            execution_scope: if definition.kind == EffectType::CondenseStacks {
                ExecutionScope::OncePerAction
            } else {
                definition.execution_scope
            },
            execution_slot,
            rolls: rolls?,
            literals: Values {
                amount: 0.0,
                stacks: definition.status_stacks.or(definition.modifier_stacks),
                duration: definition.status_duration.or(definition.modifier_duration),
                card_count: definition.card_count,
            },
            numbers: numbers?,
            before,
            after,
            option: None,
            lends_entry_state,
            output,
            metadata: shared(&definition.metadata),
        };
        self.with_continuation(at, definition, effect, action)
    }

    fn with_continuation(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        mut effect: Effect,
        action: &ActionScope,
    ) -> Option<Effect> {
        if let Some(written) = &definition.continuation {
            let at = &at.field("continuation");
            let has_amount = definition.parameters.iter().any(|own| own.parameter == Parameter::Amount);
            let is_current = matches!(effect.mutation, Mutation::Resource { field: ResourceField::Current, .. });
            self.ensure(
                has_amount && is_current,
                at,
                "it needs an `Amount` parameter that changes a resource's current value",
            )?;
            let site =
                Site { tags: &effect.tags, card_influences: &action.influences, inputs: &[], sight: Sight::default() };
            effect.continuation = Some(Box::new(self.continuation(at, written, &effect, site)?));
        }
        Some(effect)
    }

    fn recipe_effects(
        &mut self,
        at: &Place,
        recipe: &RecipeDefinition,
        action: &mut ActionScope,
        lineage: Lineage,
    ) -> Option<Vec<(ChildTiming, Effect)>> {
        let outer_inputs = action.inputs.len();
        action.inputs.extend(recipe.inputs());
        action.is_in_recipe = true;
        let effects = self.each(at, "effects", &recipe.effects, |compiler, at, effect| {
            let is_late = effect.child_timing == ChildTiming::AfterParentImpact;
            compiler.ensure(is_late, &at.field("childTiming"), "a recipe's effects run after its consumption");
            Some((effect.child_timing, compiler.effect(at, effect, action, lineage)?))
        });
        action.is_in_recipe = false;
        action.inputs.truncate(outer_inputs);
        effects
    }

    /// A recipe that nothing uses must be sound too.
    pub(super) fn check_recipes(&mut self) {
        for definition in self.recipes.clone().iter() {
            let (at, Some(recipe)) = (&Place::of(kind::RECIPES, definition), &definition.value) else { continue };
            let mut scope = ActionScope { sees: Sees::PAID | Sees::HOLDER | Sees::EVENT, ..ActionScope::default() };
            let parent = Some(Parent { changes_resource: false, has_several_targets: false });
            self.recipe(at, recipe);
            self.recipe_effects(at, recipe, &mut scope, Lineage { depth: 2, invocations: 1, parent });
        }
    }

    /// A choice's options come before the chained effects.
    fn children(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        action: &mut ActionScope,
        lineage: Lineage,
    ) -> Option<Vec<(ChildTiming, Effect)>> {
        if let Some(id) =
            definition.condensation_recipe_id.as_ref().filter(|_| definition.kind == EffectType::CondenseStacks)
        {
            self.ensure(!action.is_in_recipe, at, "a recipe's effects cannot condense again")?;
            let recipe = self.find_recipe(&at.field("condensationRecipeId"), id)?;
            let lineage = Lineage { invocations: 1, ..lineage };
            return self.recipe_effects(&Place::of(kind::RECIPES, &recipe), recipe.value.as_ref()?, action, lineage);
        }
        let options = definition.choice.iter().flat_map(|choice| &choice.options).zip(0..);
        let of_options = self.each(&at.field("choice"), "options", options, |compiler, at, (option, index)| {
            compiler.each(at, "effects", &option.effects, |compiler, at, child| {
                let is_late = child.child_timing == ChildTiming::AfterParentImpact;
                compiler.ensure(
                    is_late,
                    &at.field("childTiming"),
                    "an option's effects cannot run before it is picked",
                );
                Some((
                    child.child_timing,
                    Effect { option: Some(index), ..compiler.effect(at, child, action, lineage)? },
                ))
            })
        });
        let chained = self.each(at, "chainedEffects", &definition.chained_effects, |compiler, at, child| {
            Some((child.child_timing, compiler.effect(at, child, action, lineage)?))
        });
        Some(of_options?.into_iter().flatten().chain(chained?).collect())
    }

    /// Returns how many impacts the repeats down to this effect can make on one target.
    fn check_scopes(&mut self, at: &Place, definition: &EffectDefinition, lineage: Lineage) -> u32 {
        if lineage.parent.is_none() {
            let is_early = definition.child_timing == ChildTiming::BeforeParentImpact;
            let is_per_proc = definition.execution_scope == ExecutionScope::OncePerParentProc;
            self.ensure(!is_early, &at.field("childTiming"), "a root effect has no parent to run before");
            self.ensure(!is_per_proc, &at.field("executionScope"), "a root effect has no parent proc");
        }
        let has_two_repeats = definition.repeat.is_some() && definition.repeat_formula.is_some();
        self.ensure(!has_two_repeats, &at.field("repeatFormula"), "give `repeat` or `repeatFormula`, not both");
        let invoked = if definition.execution_scope == ExecutionScope::OncePerAction { 1 } else { lineage.invocations };
        let impacts = invoked * definition.repeat.unwrap_or(1);
        if impacts > MAX_STEPS {
            let message =
                format_args!("nested repeats make {impacts} impacts, but an action has at most {MAX_STEPS} steps");
            self.report(&at.field("repeat"), "limit_exceeded", message);
            return 1;
        }
        impacts
    }

    fn declare_ids(&mut self, at: &Place, definition: &EffectDefinition, action: &mut ActionScope) -> Option<OutputId> {
        if let Some(id) = &definition.effect_id {
            if action.effect_ids.contains(id) {
                self.report(&at.field("effectId"), "duplicate_id", format_args!("the action has two effects `{id}`"));
            }
            action.effect_ids.push(id.clone());
        }
        let (id, at) = (definition.output_id.as_ref()?, &at.field("outputId"));
        let is_name = !id.is_empty() && id.chars().all(|character| character.is_alphanumeric() || character == '_');
        self.ensure(is_name, at, "an `outputId` is made of letters, digits and underscores");
        if action.outputs.id(id).is_some() {
            self.report(at, "duplicate_id", format_args!("the action has two outputs `{id}`"));
        }
        Some(action.outputs.intern(id))
    }

    /// A slot of its own, or its group's, whose members must agree on `terms`.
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
        self.ensure(*agreed == terms, &at.field(field), message);
        *slot
    }

    fn slots(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        action: &mut ActionScope,
    ) -> (Slot, Slot, Vec<Slot>) {
        let EffectDefinition { chance, chance_scope, execution_scope, .. } = *definition;
        let is_shared = matches!(chance_scope, ChanceScope::PerAction | ChanceScope::PerProc);
        let is_once = execution_scope != ExecutionScope::EveryInvocation;
        let (chance_group, execution_group) = (&definition.chance_group_id, &definition.execution_group_id);
        self.refuse_unused(
            at,
            format_args!("{chance_scope:?}"),
            &[("chanceGroupId", chance_group.is_some() && !is_shared)],
        );
        self.refuse_unused(at, "EveryInvocation", &[("executionGroupId", execution_group.is_some() && !is_once)]);
        let rolls = definition.random_inputs.iter().enumerate().map(|(index, input)| {
            let at = &at.item("randomInputs", index);
            self.refuse_unused(
                at,
                "the scope Impact",
                &[("groupId", input.group_id.is_some() && input.scope == RollScope::Impact)],
            );
            self.slot(
                at,
                ("groupId", &input.group_id),
                (input.scope, input.chance.unwrap_or(1.0), &input.probability),
                action,
            )
        });
        let rolls = rolls.collect();
        let chance = self.slot(at, ("chanceGroupId", chance_group), (chance_scope, chance), action);
        // Every use of one recipe in an action shares its one attempt.
        let execution = match &definition.condensation_recipe_id {
            None => self.slot(at, ("executionGroupId", execution_group), execution_scope, action),
            recipe => self.slot(at, ("condensationRecipeId", recipe), (), action),
        };
        (chance, execution, rolls)
    }

    fn target_loss(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        sees: Sees,
    ) -> Option<(LossPolicy, Option<Aim>)> {
        let (policy, selector) =
            definition.target_loss.as_ref().map_or((None, None), |loss| (loss.policy, loss.retarget));
        let policy = policy.unwrap_or_default();
        let is_ranked = |selector| matches!(selector, Selector::LowestResourceEnemy | Selector::HighestResourceEnemy);
        let ranks = is_ranked(definition.target.unwrap_or_default()) || selector.is_some_and(is_ranked);
        self.refuse_unused(
            at,
            "a selector that does not rank",
            &[("selectionResourceId", definition.selection_resource_id.is_some() && !ranks)],
        );
        let in_loss = &at.field("targetLoss");
        let pairs = (policy == LossPolicy::Retarget) == selector.is_some();
        self.ensure(pairs, in_loss, "the policy Retarget and a `retarget` selector go together")?;
        let Some(selector) = selector else { return Some((policy, None)) };
        let is_automatic =
            !matches!(selector, Selector::Owner | Selector::Target | Selector::EventSource | Selector::EventTarget);
        self.ensure(
            is_automatic,
            &in_loss.field("retarget"),
            "`retarget` must be an automatic selector, such as RANDOM_ENEMY",
        )?;
        Some((policy, Some(self.aim(at, selector, &definition.selection_resource_id, sees)?)))
    }

    fn rolls(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        slots: &[Slot],
        site: Site,
    ) -> Option<Vec<RollRule>> {
        let inputs = &definition.random_inputs;
        self.ensure(
            inputs.len() <= MAX_RANDOM_INPUTS,
            &at.field("randomInputs"),
            "an effect has at most 16 random inputs",
        );
        self.ensure_distinct(at, ("randomInputs", "inputId"), inputs.iter().map(|input| Some(&input.input_id)));
        let mut rolls = self.each(at, "randomInputs", inputs.iter().zip(slots), |compiler, at, (input, slot)| {
            let is_valid = is_identifier(&input.input_id) && input.group_id.as_deref().is_none_or(is_identifier);
            compiler.ensure(is_valid, at, "`inputId` and `groupId` are 1 to 64 ASCII letters, digits and underscores");
            let name = compiler.names.rolls.intern(&input.input_id);
            compiler.declared_rolls.insert(RollUse::Input(name));
            let roll = RollRule { name, scope: input.scope, slot: *slot, odds: compiler.odds(at, input, site)? };
            compiler.declared_rolls.extend(roll.details().filter_map(|detail| match detail {
                RollDetail::Checkpoint(stage) => Some(RollUse::Checkpoint(stage)),
                RollDetail::Capture(_) => None,
            }));
            Some(roll)
        })?;
        rolls.sort_by_key(|roll| &self.names.rolls[roll.name]);
        Some(rolls)
    }

    fn check_distribution(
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
            let is_supported = definition.kind != EffectType::RemoveModifier
                && matches!(
                    parameter.parameter,
                    Parameter::Amount | Parameter::StatusStacks | Parameter::ModifierStacks
                );
            self.ensure(is_supported, at, "only an amount, or the stacks of an application, can be distributed");
            self.ensure(!has_several_targets, at, "each impact of a distributed effect must have exactly one target");
            if distribution.scope == DistributionScope::ParentSequence {
                let is_single = definition.repeat.unwrap_or(1) == 1 && definition.repeat_formula.is_none();
                self.ensure(parent.is_some(), at, "a root effect has no parent sequence");
                self.ensure(is_single, at, "a child that shares its parent's sequence cannot repeat");
                let is_spread = parent.is_some_and(|parent| parent.has_several_targets);
                self.ensure(!is_spread, at, "each impact of the parent must have exactly one target");
            }
        }
    }
}
