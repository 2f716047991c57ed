//! One effect, put together from its parts.

mod children;
mod default_target;
mod for_each;
mod group;
pub(crate) mod implied;
pub(crate) mod kinds;
mod scopes;
mod targeting;

use std::collections::BTreeMap;
use std::sync::Arc;

use cardwright_tags::TagMask;

use self::default_target::KnownTarget;
use self::implied::Implied;
use self::kinds::Benefit;
use super::compiler::{Compiler, name, shared};
use super::formula::environment::{Environment, Visible};
use super::number::calculation::CalculationSite;
use super::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::{Id, Name, Names};

/// What the effects of one action share while they are compiled.
#[derive(Default)]
pub(super) struct ActionScope {
    pub tags: TagMask,
    pub visible: Visible,
    pub influences: Vec<Arc<Influence>>,
    pub has_several_targets: bool,
    /// Who `TARGET` is for the root effects.
    pub known_target: KnownTarget,
    /// The action affects others, so whatever it takes from its owner counts as recoil.
    pub has_recoil: bool,
    /// Its tag `effect.origin.*`, which says what kind of action it is.
    pub origin: TagMask,
    pub inputs: Vec<super::status::recipe::NamedInput>,
    /// A card's root effects, for payload bindings.
    pub named_effects: Vec<(String, EffectDefinition)>,
    pub is_in_recipe: bool,
    pub outputs: Names<OutputId>,
    pub effect_ids: Vec<String>,
    /// By purpose and id: the group's slot, and the definition that its members must agree on.
    pub groups: BTreeMap<(&'static str, String), (Slot, String)>,
    pub slots: usize,
    pub nodes: u32,
    pub undescribed_nodes: u32,
    /// The parameters of the bundle, while one of its components is checked apart from any card.
    pub fragment: Option<Vec<String>>,
    /// The card's description does not cover the current effect. A recipe's effects inherit this from their user.
    pub is_undescribed: bool,
    /// The place of the effect whose children are being compiled.
    pub parent_place: Option<Name>,
}

impl ActionScope {
    pub(super) fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        Slot::from_index(self.slots)
    }

    fn new_node(&mut self) -> u32 {
        let (first, count) =
            if self.is_undescribed { (FIRST_UNTOLD_NODE, &mut self.undescribed_nodes) } else { (0, &mut self.nodes) };
        *count += 1;
        first + *count - 1
    }
}

/// What an effect inherits from the effects above it.
#[derive(Clone, Copy)]
pub(super) struct Lineage {
    pub depth: usize,
    /// How often the repeats above can invoke it.
    pub invocations: u32,
    pub parent: Option<Parent>,
}

impl Lineage {
    /// What an effect sees before it has a target.
    fn visible(self, definition: &EffectDefinition, action: &ActionScope) -> Visible {
        let is_after = definition.child_timing != ChildTiming::BeforeParentImpact;
        let of_parent = match self.parent.filter(|parent| is_after && !parent.has_no_change) {
            Some(parent) if parent.changes_resource => Visible::PARENT | Visible::PARENT_RESOURCE,
            Some(_) => Visible::PARENT,
            None => Visible::GENERAL,
        };
        action.visible | Visible::RESULTS | of_parent
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Parent {
    pub changes_resource: bool,
    pub is_group: bool,
    /// It is a group that has no parent's change to show to its members.
    pub has_no_change: bool,
    pub has_several_targets: bool,
    /// Who `TARGET` is for its children.
    pub known_target: KnownTarget,
    /// It runs once for all the chosen targets.
    pub is_once: bool,
}

impl Compiler<'_> {
    /// Starts an action. `origin` says what kind it is, for the tag `effect.origin.<origin>`.
    pub(super) fn action_scope(&mut self, mut tags: TagMask, origin: &'static str, visible: Visible) -> ActionScope {
        let mut origin_tags = TagMask::default();
        self.imply(&mut origin_tags, Implied::Origin(origin));
        tags.union_with(&origin_tags);
        ActionScope { tags, origin: origin_tags, visible, ..ActionScope::default() }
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

    pub(super) fn effect(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        action: &mut ActionScope,
        lineage: Lineage,
    ) -> Option<Effect> {
        match &definition.for_each {
            Some(collection) => self.looping_effect(at, (definition, collection), action, lineage),
            None => self.single_effect(at, definition, action, lineage),
        }
    }

    fn single_effect(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        action: &mut ActionScope,
        lineage: Lineage,
    ) -> Option<Effect> {
        let problems = self.diagnostics.count();
        if lineage.depth > MAX_DEPTH {
            self.diagnostics.report(at, "limit_exceeded", format_args!("effects nest at most {MAX_DEPTH} deep"));
            return None;
        }
        let (effect_type, literals) = (definition.effect_type(), definition.kind.literals());
        let continuation = literals.amount.and_then(|amount| amount.continuation.as_deref());
        let provenance = definition.provenance.as_deref();
        action.is_undescribed =
            provenance.map_or(action.is_undescribed && action.is_in_recipe, |provenance| provenance.is_undescribed);
        let node = action.new_node();
        let invocations = self.check_scopes(at, definition, lineage);
        let output = self.declare_ids(at, definition, action);
        let (chance_slot, execution_slot, roll_slots) = self.slots(at, definition, action);

        let selector = definition.selector().unwrap_or_default();
        let mut aim = self.aim(at, selector, &definition.selection_resource_id, action.visible);
        let inherited = lineage.parent.map_or(action.known_target, |parent| parent.known_target);
        let goes_to_owner = inherited == KnownTarget::Enemies && self.benefit(definition) == Benefit::Help;
        if goes_to_owner {
            aim = Some(Aim::Owner);
        }
        let reads_selected = goes_to_owner && self.reads_target(definition) || self.reads_target_aside(definition);
        let loss = self.target_loss(at, definition, action.visible);
        let gate = self.tag_filter(at, &definition.required_tags, &definition.excluded_tags);

        let visible = lineage.visible(definition, action);
        let env = Environment {
            visible: visible
                | Visible::TARGET
                | Visible::INDICES
                | if reads_selected { Visible::SELECTED } else { Visible::GENERAL },
            outputs: Some(&action.outputs).filter(|_| action.fragment.is_none()),
            namespace: provenance.and_then(|provenance| provenance.namespace.as_deref()),
            ..Environment::default()
        };
        let mutation = self.mutation(at, definition, env);
        let can_ask = matches!(
            effect_type,
            EffectType::Group
                | EffectType::Choose
                | EffectType::CardZoneFlow
                | EffectType::UpgradeCard
                | EffectType::ModifyCard
                | EffectType::PlayCard
                | EffectType::ChangeValue
        );
        self.diagnostics.refuse_unused(
            at,
            "an effect that is no group and asks nothing",
            &[("simultaneous", definition.simultaneous && !can_ask)],
        );
        let mut tags = self.effect_tags(at, definition, mutation.as_ref(), &action.tags);
        let passes_tag_gate = gate.passes(&tags);
        let is_on_owner =
            definition.targets.is_none() && aim.is_some_and(|aim| inherited.of(aim, None) == KnownTarget::Owner);
        // Recoil is no part of the attack, so the bonuses and the reactions that go by the attack's tags pass it over.
        if action.has_recoil
            && is_on_owner
            && (matches!(mutation, Some(Mutation::Resource { operation: ResourceOperation::Subtract, .. }))
                || self.adds_a_loss(definition))
        {
            tags = self.effect_tags(at, definition, mutation.as_ref(), &action.origin);
        }
        let condition = self.optional_rolled_formula(at, ("condition", &definition.condition), env);
        let before_targets = Environment {
            visible: if selector == Selector::Target || reads_selected { visible | Visible::TARGET } else { visible },
            ..env
        };
        let repeat = self.optional_rolled_formula(at, ("repeatFormula", &definition.repeat_formula), before_targets);
        let query = self.optional(at, "targets", definition.targets.as_deref(), |compiler, at, query| {
            let is_free = definition.target.is_none_or(|target| target == Selector::Target);
            compiler.diagnostics.ensure(is_free, at, "beside `targets`, `target` can only be TARGET")?;
            compiler.actor_query(at, query, before_targets).inspect(|query| aim = Some(query.aim()))
        });
        let site = CalculationSite { tags: &tags, card_influences: &action.influences, inputs: &action.inputs, env };
        let rolls = self.rolls(at, definition, &roll_slots, site);
        // Without its rolls, each formula that reads one would be reported as well.
        let numbers = rolls.as_ref().and_then(|rolls| {
            self.numbers(at, definition, CalculationSite { env: Environment { rolls, ..env }, ..site })
        });

        let attached = if let Some(Mutation::Attach { attachment, .. }) = mutation { Some(attachment) } else { None };
        let with_rolls = Environment { rolls: rolls.as_deref().unwrap_or_default(), ..env };
        let count_formula = self.optional(at, literals.count_field(), literals.count_formula, |compiler, at, text| {
            compiler.rolled_formula(at, text, with_rolls)
        });
        let payload_bindings = self.payload_bindings(at, definition, attached, (action, with_rolls));

        let has_several_targets = aim.is_some_and(Aim::is_group)
            || loss.and_then(|(_, retarget)| retarget).is_some_and(Aim::is_group)
            || (aim == Some(Aim::Selected) && lineage.parent.is_none() && action.has_several_targets);
        self.check_distribution(at, definition, has_several_targets, lineage.parent);
        let needs_one_target = continuation.is_some() || effect_type == EffectType::CondenseStacks;
        self.diagnostics.ensure(
            !(needs_one_target && has_several_targets),
            at,
            "overflow and condensation need exactly one target",
        );
        let concerns_owner = definition.concern() == Concern::Performer
            && definition.target.is_none()
            && definition.target_loss.is_none();
        let is_root_like = lineage.parent.is_none_or(|parent| parent.is_once);
        let is_once = concerns_owner && is_root_like && definition.targets.is_none() && effect_type != EffectType::Cue;
        let known_target = aim
            .map_or(inherited, |aim| inherited.of(aim, query.as_ref().and_then(Option::as_deref)))
            .below(definition, mutation.as_ref());
        let is_group = effect_type == EffectType::Group;
        let parent = Some(Parent {
            changes_resource: effect_type.changes_resource() || (is_group && visible.has(Visible::PARENT_RESOURCE)),
            is_group,
            has_no_change: is_group && !visible.has(Visible::PARENT),
            has_several_targets,
            known_target,
            is_once,
        });
        let below = Lineage { depth: lineage.depth + 1, invocations, parent };
        let place = definition.place(at, action);
        let outer_place = action.parent_place.replace(place.clone());
        // A group's members carry its tags, as a card's effects carry the card's.
        let outer_tags = is_group.then(|| std::mem::replace(&mut action.tags, tags.clone()));
        let children = self.children(at, definition, action, below);
        action.parent_place = outer_place;
        outer_tags.into_iter().for_each(|tags| action.tags = tags);

        if self.diagnostics.has_error_since(problems) {
            return None;
        }
        let children = children?;
        let lends_entry_state = children.iter().any(|(_, child)| {
            child.distributed().is_some_and(|(_, budget)| budget.scope == DistributionScope::ParentSequence)
        });
        let early = children.iter().filter(|(timing, _)| *timing == ChildTiming::BeforeParentImpact).count();
        let (mut before, mut after) = (Vec::with_capacity(early), Vec::with_capacity(children.len() - early));
        for (timing, child) in children {
            if timing == ChildTiming::BeforeParentImpact { before.push(child) } else { after.push(child) }
        }
        let (on_loss, retarget) = loss?;
        let selects_early = matches!(&mutation, Some(Mutation::Condense(recipe)) if recipe.selection_timing == SelectionTiming::ActionStart);
        let mut effect = Effect {
            needs_action_start: selects_early || before.iter().chain(&after).any(|child| child.needs_action_start),
            payload_bindings: payload_bindings?,
            continuation: None,
            node,
            id: name(&definition.effect_id),
            place,
            call: definition.call.clone(),
            is_inner: definition.is_inner,
            kind: effect_type,
            lowered: Default::default(),
            mutation: mutation?,
            passes_tag_gate,
            tags,
            aim: aim?,
            query: query?,
            // A card that this effect plays finds a target of its own.
            outlasts_target: aim == Some(Aim::Owner)
                || concerns_owner
                || (effect_type == EffectType::PlayCard && definition.target_loss.is_none()),
            is_once,
            has_own_piles: definition.selector().is_none() && (is_root_like || inherited == KnownTarget::Enemies),
            count_formula: count_formula?,
            stack_sign: self.stack_sign(definition),
            is_from_target: definition.from_target,
            is_simultaneous: definition.simultaneous,
            on_loss,
            retarget,
            condition: condition?,
            chance: definition.chance,
            chance_scope: definition.chance_scope,
            chance_slot,
            for_each: None,
            repeat: repeat?.map_or(Repeat::Fixed(definition.repeat.unwrap_or(1)), Repeat::Computed),
            execution_scope: if effect_type == EffectType::CondenseStacks {
                ExecutionScope::OncePerAction
            } else {
                definition.execution_scope
            },
            execution_slot,
            rolls: rolls?,
            literals: literals.values(),
            numbers: numbers?,
            before,
            after,
            option: None,
            lends_entry_state,
            output,
            metadata: shared(&definition.metadata),
        };
        self.fold_counts(&mut effect);
        self.finish_effect(at, definition, &mut effect, action)?;

        Some(effect)
    }

    /// Adds what follows from the rest of the effect.
    fn finish_effect(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        effect: &mut Effect,
        action: &ActionScope,
    ) -> Option<()> {
        if let Some(written) = definition.kind.literals().amount.and_then(|amount| amount.continuation.as_ref()) {
            let at = &at.field("continuation");
            let has_amount = definition.parameters.iter().any(|written| written.parameter == Parameter::Amount);
            let is_current = matches!(effect.mutation, Mutation::Resource { field: ResourceField::Current, .. });
            self.diagnostics.ensure(
                has_amount && is_current,
                at,
                "it needs an `Amount` parameter that changes a resource's current value",
            )?;
            let site = CalculationSite {
                tags: &effect.tags,
                card_influences: &action.influences,
                inputs: &[],
                env: Environment::default(),
            };
            effect.continuation = Some(Box::new(self.continuation(at, written, effect, site)?));
        }
        Some(())
    }
}
