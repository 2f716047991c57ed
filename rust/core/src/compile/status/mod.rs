//! Statuses, modifiers and relics, with their triggers and constraints.

mod negative;
pub(crate) mod outline;
mod payload;
pub(crate) mod recipe;
mod rule_change;
mod trigger;

use std::cmp::Reverse;

use super::compiler::{Compiler, art, label, name, shared};
use super::formula::environment::Visible;
use super::place::Place;
use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    pub(super) fn attachment(
        &mut self,
        at: &Place,
        store: Store,
        definition: &AttachmentDefinition,
    ) -> Option<AttachmentRule> {
        let kind = [SourceKind::Status, SourceKind::Modifier, SourceKind::Relic][store as usize];
        self.with_values((at, kind, &definition.values), |compiler| {
            compiler.whole_attachment(at, (store, kind), definition)
        })
    }

    fn whole_attachment(
        &mut self,
        at: &Place,
        (store, kind): (Store, SourceKind),
        definition: &AttachmentDefinition,
    ) -> Option<AttachmentRule> {
        let label = label(kind, at.id(), &definition.display_name);
        let unused = [
            ("durationTickBoundary", definition.duration_tick_boundary.is_some() && store != Store::Status),
            ("dispellable", !definition.dispellable && store != Store::Status),
            ("bonuses", !definition.bonuses.is_empty() && store != Store::Status),
            ("canBeNegative", definition.can_be_negative && store != Store::Status),
            ("durationBoundary", definition.duration_boundary.is_some() && store != Store::Modifier),
            ("rarity", definition.rarity.is_some() && store != Store::Relic),
            ("basePrices", !definition.base_prices.is_empty() && store != Store::Relic),
            ("use", definition.r#use.is_some()),
            ("slot", definition.slot.is_some() && store != Store::Relic),
            ("consumption", !definition.consumption.allowed_recipe_ids.is_empty() && store == Store::Relic),
            ("defaultDuration", definition.default_duration.is_some() && store == Store::Relic),
        ];
        self.diagnostics.refuse_unused(at, format_args!("a {}", store.noun()), &unused);
        self.diagnostics.ensure_duration(&at.field("defaultDuration"), definition.default_duration);
        let default_duration = definition.default_duration.unwrap_or(PERMANENT);
        if default_duration > 0 && definition.duration_tick_boundary == Some(Boundary::Unspecified) {
            self.diagnostics.warn(
                &at.field("defaultDuration"),
                "endless_duration",
                "with the `durationTickBoundary` Unspecified this never runs out",
            );
        }
        let max_stacks = definition.max_stacks.or(definition.group.as_ref().map(|_| definition.default_stacks));
        self.diagnostics.ensure(
            definition.group.is_none() || definition.stacking != Stacking::Independent,
            &at.field("stacking"),
            "a holder has one instance of a `group`, so its stacking cannot be Independent",
        );
        self.diagnostics.ensure(
            max_stacks.is_none_or(|most| definition.default_stacks <= most),
            &at.field("defaultStacks"),
            "`defaultStacks` is above `maxStacks`",
        );
        if let Some(decay) = definition.stack_decay {
            self.diagnostics.ensure(
                decay.boundary != Boundary::Unspecified,
                &at.field("stackDecay"),
                "decay needs a real boundary",
            );
        }

        let value_formulas = self.value_formulas(at, Visible::HOLDER, |names, name| names.values.id(name));
        let influences = self.influences(at, &definition.influences, &label, Visible::HOLDER);
        self.diagnostics.ensure_distinct(
            at,
            ("triggers", "triggerId"),
            definition.triggers.iter().map(|trigger| trigger.trigger_id.as_ref()),
        );
        let triggers = self.each(at, "triggers", &definition.triggers, |compiler, at, trigger| {
            compiler.trigger(at, Some(store), trigger, &definition.payload_parameters)
        });
        let constraints = self.constraints(at, &definition.action_constraints, Visible::HOLDER);
        let cost_changes = self.each(at, "costChanges", &definition.cost_changes, Self::cost_change);
        let mut tags = self.carried_tags(at, "tags", &definition.tags);
        let group = self.optional(at, "group", definition.group.as_deref(), Self::written_tag);
        group.flatten().inspect(|group| tags.union_with(self.names.tags.closure(*group)));
        let rule_changes = self.rule_changes(at, &definition.rules, Visible::HOLDER);
        let granted_tags = self.tag_ids(at, "grantedTags", &definition.granted_tags);

        let abilities = self.each(at, "abilities", &definition.abilities, |compiler, at, ability| {
            Some((compiler.ability_id(&at.field("actionId"), &ability.action_id)?, ability.stack_cost))
        });
        let payloads = self.payloads(at, &definition.payload_parameters, &tags);
        let recipes = &definition.consumption.allowed_recipe_ids;
        self.each(&at.field("consumption"), "allowedRecipeIds", recipes, |compiler, at, id| {
            compiler.find_recipe(at, id)
        });
        let bonuses = self.bonuses(&at.field("bonuses"), &definition.bonuses);
        let auras = self.each(at, "auras", &definition.auras, Self::aura);
        let mut triggers = triggers?;
        triggers.sort_by_key(|trigger| (Reverse(trigger.priority), trigger.id.clone()));
        let works = works(definition, &triggers);
        let keeps_pool =
            granted_tags.iter().any(|tag| self.names.tags.closure(*tag).intersects(&self.mode.pool_keeping_tags));
        let rule_changes = rule_changes?;
        // The flows that draw and discard a hand read such rules between the turns' own boundaries.
        let spans_turns = keeps_pool || rule_changes.iter().any(|change| matches!(change.key, RuleKey::Named(_)));
        Some(AttachmentRule {
            store,
            label,
            description: name(&definition.description),
            text: TextCache::default(),
            is_adjective: definition.is_adjective,
            icon_path: name(&definition.icon_path),
            color: name(&definition.color),
            custom_data: shared(&definition.custom_data),
            art: art(&definition.art.clone().or_else(|| definition.icon_path.clone()), &definition.metadata),
            metadata: shared(&definition.metadata),
            negative_tags: self.negative_tags(definition, &tags),
            tags,
            rarity: definition.rarity.unwrap_or_default(),
            base_prices: self.prices(&at.field("basePrices"), &definition.base_prices),
            slot: self.optional(at, "slot", definition.slot.as_deref(), Self::slot_rule)?,
            tag_names: self.tag_names(&[&definition.tags, definition.group.as_slice()].concat()),
            group: group?,
            values: self.named_values(at, &definition.values),
            value_formulas: value_formulas?,
            granted_tags,
            grants_per_stack: definition.grants_per_stack,
            abilities: abilities?,
            default_stacks: definition.default_stacks,
            max_stacks,
            default_duration,
            stacking: definition.stacking,
            duration_reapply: definition.duration_reapply,
            works,
            tick: tick(store, definition, works, spans_turns),
            decay: definition.stack_decay,
            priority: definition.priority,
            is_dispellable: definition.dispellable,
            influences: influences?.into_iter().map(std::sync::Arc::new).collect(),
            payloads: payloads?,
            payload_reapply: definition.payload_reapply,
            listening: Default::default(),
            triggers,
            constraints: constraints?,
            cost_changes: cost_changes?,
            bonuses: bonuses?,
            auras: auras?,
            rule_changes,
        })
    }

    pub(super) fn slot_rule(&mut self, at: &Place, id: &str) -> Option<RuleName> {
        self.find(at, "rule", |names| &names.rules, id)
    }

    fn cost_change(&mut self, at: &Place, written: &CostChangeDefinition) -> Option<CostChange> {
        let (filter, visible) =
            (self.tag_filter(at, &written.required_tags, &written.excluded_tags), Visible::HOLDER | Visible::IN_COST);
        let condition = self.optional_formula(at, ("condition", &written.condition), visible);
        let value = self.number_or_formula(&at.field("value"), &written.value, visible.into());
        let change = self.recost(at, (&written.resource_id, written.operation), value)?;
        self.mode.to_mut().changed_costs.push((change.resource, filter.clone()));
        Some(CostChange { filter, condition: condition?, change })
    }

    pub(super) fn constraints(
        &mut self,
        at: &Place,
        all: &[ConstraintDefinition],
        visible: Visible,
    ) -> Option<Vec<Constraint>> {
        self.diagnostics.ensure_distinct(
            at,
            ("actionConstraints", "constraintId"),
            all.iter().map(|constraint| constraint.constraint_id.as_ref()),
        );
        self.each(at, "actionConstraints", all, |compiler, at, constraint| compiler.constraint(at, constraint, visible))
    }

    fn constraint(&mut self, at: &Place, constraint: &ConstraintDefinition, visible: Visible) -> Option<Constraint> {
        let filter = TagFilter {
            required: self.asked_tags(at, "requiredActionTags", &constraint.required_action_tags),
            excluded: self.asked_tags(at, "excludedActionTags", &constraint.excluded_action_tags),
        };
        let condition = self.optional_formula(at, ("condition", &constraint.condition), visible)?;
        let id = constraint.constraint_id.as_ref().and_then(|id| self.names.constraints.id(id));
        Some(Constraint { id, place: at.text().into(), filter, condition, reason: name(&constraint.reason) })
    }
}

/// In whose turns an attachment has its effect, as its influences and triggers show.
fn works(definition: &AttachmentDefinition, triggers: &[Trigger]) -> Works {
    use On::*;
    // Healing and gains come from the bearer's own side.
    let is_on_gains = |tags: &[String]| tags.iter().any(|tag| ["effect.heal", "resource.add"].contains(&&**tag));
    let influences = || {
        definition
            .influences
            .iter()
            .map(|influence| influence.scope == InfluenceScope::Target && !is_on_gains(&influence.required_tags))
    };
    let defends = |trigger: &Trigger| match (trigger.moment, trigger.subject) {
        (
            Moment::Event(ImpactReceived | BeforeApplication | BeforeAmount | BeforeDefeat),
            Subject::Bearer | Subject::Allies,
        ) => true,
        (moment, subject) => {
            subject == Subject::Enemies && matches!(moment, Moment::Event(BeforePlay | CardPlayed | ImpactDealt))
        }
    };
    let answers_anyone =
        |trigger: &Trigger| matches!(trigger.moment, Moment::Event(ResourceChanged | StatusApplied | Defeat));
    let boundary = triggers.iter().find_map(|trigger| match trigger.moment {
        Moment::Boundary(boundary) if boundary.recurs() => Some(boundary),
        _ => None,
    });
    let acts = influences().any(|is_defence| !is_defence)
        || !definition.action_constraints.is_empty()
        || !definition.cost_changes.is_empty();
    let (shields, defends) = (influences().any(|is_defence| is_defence), triggers.iter().any(defends));
    match (acts, boundary) {
        (true, _) if shields || defends => Works::InEveryTurn,
        (true, _) => Works::InOwnTurns,
        _ if shields => Works::InOpposingTurns,
        (_, Some(boundary)) => Works::At(boundary),
        _ if defends => Works::InOpposingTurns,
        _ if triggers.iter().any(answers_anyone) => Works::InEveryTurn,
        _ => Works::Unknown,
    }
}

/// When its duration counts down. `spans_turns` is whether it has work to do as its bearer's next turn is set up.
fn tick(store: Store, definition: &AttachmentDefinition, works: Works, spans_turns: bool) -> Tick {
    let each_turn = match works {
        Works::InOpposingTurns => Tick::At(Boundary::StartActivation),
        Works::Unknown if spans_turns => Tick::At(Boundary::StartActivation),
        Works::InOwnTurns if spans_turns => Tick::AfterBothSides,
        Works::InEveryTurn => Tick::AfterBothSides,
        Works::InOwnTurns | Works::At(_) | Works::Unknown => Tick::At(Boundary::EndActivation),
    };
    match store {
        Store::Relic => Tick::Never,
        Store::Status => match (definition.duration_tick_boundary, works) {
            (Some(Boundary::Unspecified), _) => Tick::Never,
            (Some(boundary), _) | (None, Works::At(boundary)) => Tick::At(boundary),
            (None, _) => each_turn,
        },
        Store::Modifier => match definition.duration_boundary.unwrap_or(DurationBoundary::Combat) {
            DurationBoundary::Command => Tick::Command,
            DurationBoundary::Activation => each_turn,
            DurationBoundary::Round => Tick::At(Boundary::EndRound),
            DurationBoundary::Combat => Tick::At(Boundary::EndEncounter),
            DurationBoundary::Node => Tick::Node,
            DurationBoundary::Run => Tick::Never,
        },
    }
}
