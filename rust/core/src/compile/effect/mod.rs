//! One effect, put together from its parts.

mod children;
mod default_target;
pub(crate) mod implied;
pub(crate) mod kinds;
mod scopes;
mod targeting;

use std::collections::BTreeMap;
use std::sync::Arc;

use cardwright_tags::TagMask;

use self::default_target::Party;
use self::implied::Implied;
use self::kinds::Benefit;
use super::compiler::{Compiler, name, shared};
use super::formula::sight::{Sees, Sight};
use super::number::calculation::Site;
use super::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::{Id, Names};

/// What the effects of one action share while they are compiled.
#[derive(Default)]
pub(super) struct ActionScope {
    pub tags: TagMask,
    pub sees: Sees,
    pub influences: Vec<Arc<Influence>>,
    pub has_several_targets: bool,
    /// Who `TARGET` is for the root effects.
    pub party: Party,
    /// It does something to others, so what it takes from its owner is recoil.
    pub has_recoil: bool,
    /// The one of its tags that says what kind of action it is.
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
    pub untold_nodes: u32,
    /// Set where a component is checked apart from any card, to the parameters of its bundle.
    pub fragment: Option<Vec<String>>,
    /// A recipe's effects are told of as the effect that uses it is.
    pub is_untold: bool,
}

impl ActionScope {
    pub(super) fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        Slot::from_index(self.slots)
    }

    fn new_node(&mut self) -> u32 {
        let (first, count) =
            if self.is_untold { (FIRST_UNTOLD_NODE, &mut self.untold_nodes) } else { (0, &mut self.nodes) };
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

#[derive(Clone, Copy, Default)]
pub(super) struct Parent {
    pub changes_resource: bool,
    pub has_several_targets: bool,
    /// Who `TARGET` is for its children.
    pub party: Party,
    /// It runs once for all the chosen targets.
    pub is_once: bool,
}

impl Compiler {
    /// `origin` says what kind of action it is, for the tag `effect.origin.<origin>`.
    pub(super) fn action_scope(&mut self, mut tags: TagMask, origin: &'static str, sees: Sees) -> ActionScope {
        let mut own = TagMask::default();
        self.imply(&mut own, Implied::Origin(origin));
        tags.union_with(&own);
        ActionScope { tags, origin: own, sees, ..ActionScope::default() }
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
        let problems = self.problems.len();
        if lineage.depth > MAX_DEPTH {
            self.report(at, "limit_exceeded", format_args!("effects nest at most {MAX_DEPTH} deep"));
            return None;
        }
        let (effect_type, literals) = (definition.effect_type(), definition.kind.literals());
        let continuation = literals.amount.and_then(|amount| amount.continuation.as_deref());
        let graft = definition.graft.as_deref();
        action.is_untold = graft.map_or(action.is_untold && action.is_in_recipe, |graft| graft.is_untold);
        let node = action.new_node();
        let invocations = self.check_scopes(at, definition, lineage);
        let output = self.declare_ids(at, definition, action);
        let (chance_slot, execution_slot, roll_slots) = self.slots(at, definition, action);

        let selector = definition.selector().unwrap_or_default();
        let mut aim = self.aim(at, selector, &definition.selection_resource_id, action.sees);
        let inherited = lineage.parent.map_or(action.party, |parent| parent.party);
        let goes_to_owner = inherited == Party::Enemies && self.benefit(definition) == Benefit::Help;
        if goes_to_owner {
            aim = Some(Aim::Owner);
        }
        let reads_selected = goes_to_owner && self.reads_target(definition);
        let loss = self.target_loss(at, definition, action.sees);
        let gate = self.tag_filter(at, &definition.required_tags, &definition.excluded_tags);

        let mut sees = action.sees | Sees::RESULTS;
        if let Some(parent) = lineage.parent.filter(|_| definition.child_timing == ChildTiming::AfterParentImpact) {
            sees = sees | if parent.changes_resource { Sees::PARENT | Sees::PARENT_RESOURCE } else { Sees::PARENT };
        }
        let sight = Sight {
            sees: sees | Sees::TARGET | Sees::INDICES | if reads_selected { Sees::SELECTED } else { Sees::GENERAL },
            outputs: Some(&action.outputs).filter(|_| action.fragment.is_none()),
            namespace: graft.and_then(|graft| graft.namespace.as_deref()),
            ..Sight::default()
        };
        let mutation = self.mutation(at, definition, sight);
        let mut tags = self.effect_tags(at, definition, mutation.as_ref(), &action.tags);
        let passes_tag_gate = gate.passes(&tags);
        let is_on_owner =
            definition.targets.is_none() && aim.is_some_and(|aim| inherited.of(aim, None) == Party::Owner);
        // Recoil is no part of the attack, so the bonuses and the reactions that go by the attack's tags pass it over.
        if action.has_recoil
            && is_on_owner
            && (matches!(mutation, Some(Mutation::Resource { operation: ResourceOperation::Subtract, .. }))
                || self.adds_a_loss(definition))
        {
            tags = self.effect_tags(at, definition, mutation.as_ref(), &action.origin);
        }
        let condition = self.optional_formula(at, ("condition", &definition.condition), sight);
        let before_targets =
            Sight { sees: if selector == Selector::Target { sees | Sees::TARGET } else { sees }, ..sight };
        let repeat = self.optional_formula(at, ("repeatFormula", &definition.repeat_formula), before_targets);
        let query = self.optional(at, "targets", definition.targets.as_deref(), |compiler, at, query| {
            let is_free = definition.target.is_none_or(|own| own == Selector::Target);
            compiler.ensure(is_free, at, "beside `targets`, `target` can only be TARGET")?;
            compiler.actor_query(at, query, before_targets).inspect(|query| aim = Some(query.aim()))
        });
        let site = Site { tags: &tags, card_influences: &action.influences, inputs: &action.inputs, sight };
        let rolls = self.rolls(at, definition, &roll_slots, site);
        // Without its rolls, each formula that reads one would be reported as well.
        let numbers = rolls
            .as_ref()
            .and_then(|rolls| self.numbers(at, definition, Site { sight: Sight { rolls, ..sight }, ..site }));

        let attached = if let Some(Mutation::Attach { attachment, .. }) = mutation { Some(attachment) } else { None };
        let with_rolls = Sight { rolls: rolls.as_deref().unwrap_or_default(), ..sight };
        let count_formula = self.optional(at, "countFormula", literals.count_formula, |compiler, at, text| {
            compiler.formula(at, text, with_rolls)
        });
        let payload_bindings = self.payload_bindings(at, definition, attached, (action, with_rolls));

        let has_several_targets = aim.is_some_and(Aim::is_group)
            || loss.and_then(|(_, retarget)| retarget).is_some_and(Aim::is_group)
            || (aim == Some(Aim::Selected) && lineage.parent.is_none() && action.has_several_targets);
        self.check_distribution(at, definition, has_several_targets, lineage.parent);
        let needs_one_target = continuation.is_some() || effect_type == EffectType::CondenseStacks;
        self.ensure(
            !(needs_one_target && has_several_targets),
            at,
            "overflow and condensation need exactly one target",
        );
        let concerns_owner = effect_type.concern() == Concern::Performer
            && definition.target.is_none()
            && definition.target_loss.is_none();
        let is_root_like = lineage.parent.is_none_or(|parent| parent.is_once);
        let is_once = concerns_owner && is_root_like && definition.targets.is_none() && effect_type != EffectType::Cue;
        let party = aim
            .map_or(inherited, |aim| inherited.of(aim, query.as_ref().and_then(Option::as_deref)))
            .below(definition, mutation.as_ref());
        let parent =
            Some(Parent { changes_resource: effect_type.changes_resource(), has_several_targets, party, is_once });
        let below = Lineage { depth: lineage.depth + 1, invocations, parent };
        let children = self.children(at, definition, action, below);

        if self.problems[problems..].iter().any(crate::Problem::is_error) {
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
            place: graft.map_or_else(|| at.text(), |graft| graft.place.clone()).into(),
            kind: effect_type,
            plainness: Plainness::None,
            mutation: mutation?,
            passes_tag_gate,
            tags,
            aim: aim?,
            query: query?,
            // A card that is played for it finds a target of its own.
            outlasts_target: aim == Some(Aim::Owner)
                || concerns_owner
                || (effect_type == EffectType::PlayCard && definition.target_loss.is_none()),
            is_once,
            has_own_piles: definition.selector().is_none() && (is_root_like || inherited == Party::Enemies),
            count_formula: count_formula?,
            on_loss,
            retarget,
            condition: condition?,
            chance: definition.chance,
            chance_scope: definition.chance_scope,
            chance_slot,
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
        self.finish_effect(at, definition, &mut effect, action)?;
        if reads_selected {
            effect.plainness = Plainness::None;
        }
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
            let has_amount = definition.parameters.iter().any(|own| own.parameter == Parameter::Amount);
            let is_current = matches!(effect.mutation, Mutation::Resource { field: ResourceField::Current, .. });
            self.ensure(
                has_amount && is_current,
                at,
                "it needs an `Amount` parameter that changes a resource's current value",
            )?;
            let site =
                Site { tags: &effect.tags, card_influences: &action.influences, inputs: &[], sight: Sight::default() };
            effect.continuation = Some(Box::new(self.continuation(at, written, effect, site)?));
        }
        // A payload is captured through the whole machinery.
        if !matches!(effect.mutation, Mutation::Attach { attachment, .. } if !self.outlines[attachment].payloads.is_empty())
        {
            effect.plainness = effect.find_plainness();
        }
        Some(())
    }
}
