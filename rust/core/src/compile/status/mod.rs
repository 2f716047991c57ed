//! Statuses, modifiers and relics, with their triggers and constraints.

pub(crate) mod outline;
mod payload;
pub(crate) mod recipe;

use std::cmp::Reverse;

use cardwright_tags::TagMask;

use super::compiler::{Compiler, label, name, shared};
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
        self.with_values((kind, &definition.values), |compiler| {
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
            ("durationBoundary", definition.duration_boundary.is_some() && store != Store::Modifier),
            ("rarity", definition.rarity.is_some() && store != Store::Relic),
            ("basePrices", !definition.base_prices.is_empty() && store != Store::Relic),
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
        let max_stacks = definition.max_stacks;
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
        let tags = self.carried_tags(at, "tags", &definition.tags);
        let granted_tags = self.tag_ids(at, "grantedTags", &definition.granted_tags);

        let abilities = self.each(at, "abilities", &definition.abilities, |compiler, at, ability| {
            Some((compiler.action_id(&at.field("actionId"), &ability.action_id)?, ability.stack_cost))
        });
        let payloads = self.payloads(at, &definition.payload_parameters, &tags);
        let recipes = &definition.consumption.allowed_recipe_ids;
        self.each(&at.field("consumption"), "allowedRecipeIds", recipes, |compiler, at, id| {
            compiler.find_recipe(at, id)
        });
        let mut triggers = triggers?;
        triggers.sort_by_key(|trigger| (Reverse(trigger.priority), trigger.id.clone()));
        let works = works(definition, &triggers);
        let keeps_pool =
            granted_tags.iter().any(|tag| self.names.tags.closure(*tag).intersects(&self.mode.pool_keeping_tags));
        Some(AttachmentRule {
            store,
            label,
            description: name(&definition.description),
            icon_path: name(&definition.icon_path),
            color: name(&definition.color),
            custom_data: shared(&definition.custom_data),
            metadata: shared(&definition.metadata),
            tags,
            rarity: definition.rarity.unwrap_or_default(),
            base_prices: self.prices(&at.field("basePrices"), &definition.base_prices),
            tag_names: self.tag_names(&definition.tags),
            values: self.named_values(at, &definition.values),
            granted_tags,
            grants_per_stack: definition.grants_per_stack,
            abilities: abilities?,
            default_stacks: definition.default_stacks,
            max_stacks,
            default_duration,
            stacking: definition.stacking,
            duration_reapply: definition.duration_reapply,
            works,
            tick: tick(store, definition, works, keeps_pool),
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
        })
    }

    fn cost_change(&mut self, at: &Place, written: &CostChangeDefinition) -> Option<CostChange> {
        let (filter, visible) =
            (self.tag_filter(at, &written.required_tags, &written.excluded_tags), Visible::HOLDER | Visible::IN_COST);
        let condition = self.optional_formula(at, ("condition", &written.condition), visible);
        let change = self.recost(at, (&written.resource_id, written.operation, &written.value), visible.into())?;
        self.mode.to_mut().changed_costs.push((change.resource, filter.clone()));
        Some(CostChange { filter, condition: condition?, change })
    }

    /// Compiles a trigger of a status, modifier or relic, or of a card if there is no `store`.
    pub(super) fn trigger(
        &mut self,
        at: &Place,
        store: Option<Store>,
        trigger: &TriggerDefinition,
        payloads: &[PayloadDefinition],
    ) -> Option<Trigger> {
        let moment = match (trigger.boundary.filter(|boundary| *boundary != Boundary::Unspecified), trigger.on) {
            (Some(boundary), None) => Some(Moment::Boundary(boundary)),
            (None, Some(on)) => Some(Moment::Event(on)),
            (None, None) => {
                self.diagnostics.require(None, at, "a trigger needs a `boundary`, or an event to react `on`")
            }
            (Some(_), Some(_)) => self.diagnostics.refuse(at, "give `boundary` or `on`, not both"),
        };
        if moment.is_some() {
            self.refuse_foreign_filters(at, trigger);
        }
        let host = if store.is_some() { Visible::HOLDER } else { Visible::CARD };
        let visible = if trigger.boundary.is_some() { host } else { host | Visible::EVENT };
        let condition = self.optional_formula(at, ("condition", &trigger.condition), visible);
        let resource = self.optional(at, "resourceId", trigger.resource_id.as_deref(), Self::resource);
        let status = self.optional(at, "statusId", trigger.status_id.as_deref(), |compiler, at, id| {
            compiler.attachment_id(at, Store::Status, id)
        });
        let from_zone = self.optional(at, "sourceZoneId", trigger.source_zone_id.as_deref(), Self::zone_id);
        let to_zone = self.optional(at, "targetZoneId", trigger.target_zone_id.as_deref(), Self::zone_id);
        let filter = self.tag_filter(at, &trigger.required_tags, &trigger.excluded_tags);
        let mut scope = self.action_scope(TagMask::default(), store.map_or("card", Store::noun), visible);
        let ids = payloads.iter().map(|payload| &payload.parameter_id);
        scope.inputs =
            ids.map(|id| (format!("payload.{id}"), Input::Payload(self.names.payloads.intern(id)), false)).collect();
        let effects = self.root_effects(at, &trigger.effects, &mut scope)?;
        Some(Trigger {
            id: trigger.trigger_id.as_deref().unwrap_or_default().into(),
            place: at.text().into(),
            moment: moment?,
            priority: trigger.priority,
            subject: trigger.subject.unwrap_or_default(),
            filter,
            resource: resource?,
            status: if trigger.on == Some(On::Gained) {
                let store = self.diagnostics.require(
                    store,
                    at,
                    "a card is never `Gained`; react to `CardMoved` with `thisCard`",
                )?;
                self.names.require_attachment(store, at.id()).ok()
            } else {
                status?
            },
            from_zone: from_zone?,
            to_zone: to_zone?,
            by_effect: trigger.by_effect,
            condition: condition?,
            limit: trigger.limit,
            cancels: trigger.cancel,
            is_reentrant: trigger.reentrant,
            even_if_defeated: trigger.even_if_defeated,
            replays: trigger.on == Some(On::CardPlayed)
                && flatten(&effects).iter().any(|effect| effect.mutation.replays()),
            effects,
        })
    }

    fn refuse_foreign_filters(&mut self, at: &Place, trigger: &TriggerDefinition) {
        use On::*;
        let on = trigger.on;
        let is_effect = matches!(on, Some(ImpactDealt | ImpactReceived | BeforeApplication));
        let unused = [
            ("subject", trigger.subject.is_some() && on.is_none()),
            ("requiredTags", !trigger.required_tags.is_empty() && on.is_none()),
            ("excludedTags", !trigger.excluded_tags.is_empty() && on.is_none()),
            ("reentrant", trigger.reentrant && on.is_none()),
            ("evenIfDefeated", trigger.even_if_defeated && on.is_none()),
            ("cancel", trigger.cancel && !matches!(on, Some(BeforeApplication | BeforeDefeat))),
            ("resourceId", trigger.resource_id.is_some() && !is_effect && on != Some(ResourceChanged)),
            (
                "statusId",
                trigger.status_id.is_some() && !is_effect && !matches!(on, Some(StatusApplied | StatusRemoved)),
            ),
            ("sourceZoneId", trigger.source_zone_id.is_some() && on != Some(CardMoved)),
            ("byEffect", trigger.by_effect.is_some() && on != Some(CardMoved)),
            ("targetZoneId", trigger.target_zone_id.is_some() && on != Some(CardMoved)),
        ];
        let user = on.map_or("a boundary trigger".to_owned(), |on| format!("a trigger on {on:?}"));
        self.diagnostics.refuse_unused(at, user, &unused);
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
        Some(Constraint { place: at.text().into(), filter, condition, reason: name(&constraint.reason) })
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
        (Moment::Event(ImpactReceived | BeforeApplication | BeforeDefeat), Subject::Bearer | Subject::Allies) => true,
        (moment, subject) => subject == Subject::Enemies && matches!(moment, Moment::Event(CardPlayed | ImpactDealt)),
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

/// When its duration counts down. `keeps_pool` is whether it grants a tag that stops a pool's reset as a turn starts.
fn tick(store: Store, definition: &AttachmentDefinition, works: Works, keeps_pool: bool) -> Tick {
    let each_turn = match works {
        Works::InOpposingTurns => Tick::At(Boundary::StartActivation),
        Works::Unknown if keeps_pool => Tick::At(Boundary::StartActivation),
        Works::InOwnTurns if keeps_pool => Tick::AfterBothSides,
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
