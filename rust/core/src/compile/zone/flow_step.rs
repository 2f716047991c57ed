//! One step of a zone flow.

use super::Zones;
use super::selection::flow_variables;
use crate::compile::compiler::Compiler;
use crate::compile::place::Place;
use crate::definitions::StepOperation::*;
use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    pub(crate) fn flow_step(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<FlowStep> {
        self.ensure_zone_id(&at.field("stepId"), &step.step_id);
        self.refuse_foreign_step_fields(at, step);
        let condition = self.optional_formula(at, ("condition", &step.condition), flow_variables());
        let operation = match step.operation {
            Move => self.move_step(at, step, zones),
            Destroy => self
                .take(at, step, zones)
                .map(|take| FlowOperation::Destroy { take, grants_rewards: step.grants_rewards }),
            Create => self.create_step(at, step, zones),
            Shuffle => self.ordered_source(at, step, zones).map(FlowOperation::Shuffle),
            Reorder => self.reorder_step(at, step, zones),
            ExecuteFlow => self.callee(at, ("nestedFlowId", &step.nested_flow_id)).map(FlowOperation::Execute),
            ForEachParticipant => {
                let flow = self.callee(at, ("nestedFlowId", &step.nested_flow_id));
                let participants =
                    self.diagnostics.require(step.participants, at, "ForEachParticipant needs `participants`");
                flow.zip(participants).map(|(flow, participants)| FlowOperation::ForEach { flow, participants })
            }
        };
        Some(FlowStep {
            id: step.step_id.as_str().into(),
            place: at.text().into(),
            condition: condition?,
            operation: operation?,
            lowered: Default::default(),
        })
    }

    fn refuse_foreign_step_fields(&mut self, at: &Place, step: &StepDefinition) {
        let operation = step.operation;
        let (takes, places) = (matches!(operation, Move | Destroy), matches!(operation, Move | Create));
        let calls = matches!(operation, ExecuteFlow | ForEachParticipant);
        let unused = [
            ("sourceZoneId", step.source_zone_id.is_some() && (calls || operation == Create)),
            ("targetZoneId", step.target_zone_id.is_some() && !places),
            ("selection", step.selection.is_some() && calls),
            ("insertion", step.insertion.is_some() && !places),
            (
                "onInsufficient",
                step.on_insufficient.is_some_and(|policy| policy != OnInsufficient::default()) && !takes,
            ),
            ("onOverflow", step.on_overflow.is_some_and(|policy| policy != OnOverflow::default()) && !places),
            ("cardDefinitionId", step.card_definition_id.is_some() && operation != Create),
            ("grantsRewards", step.grants_rewards && operation != Destroy),
            ("lifetime", step.lifetime.is_some() && operation != Create),
            ("nestedFlowId", step.nested_flow_id.is_some() && !calls),
            ("participants", step.participants.is_some() && operation != ForEachParticipant),
        ];
        self.diagnostics.refuse_unused(at, format_args!("the operation {operation:?}"), &unused);
        let falls_back = step.on_insufficient == Some(OnInsufficient::ExecuteFallbackAndRetry);
        let unused = [
            ("fallbackFlowId", step.fallback_flow_id.is_some() && !falls_back),
            ("retryAfterFallback", step.retry_after_fallback == Some(true) && !falls_back),
            ("moveAvailableBeforeFallback", step.move_available_before_fallback && !falls_back),
            (
                "overflowFlowId",
                step.overflow_flow_id.is_some()
                    && !matches!(step.on_overflow, Some(OnOverflow::RedirectOverflow | OnOverflow::PushOut)),
            ),
            ("sourceOwnerId", step.source_owner_id.is_some() && step.source_owner != OwnerBinding::Explicit),
            ("targetOwnerId", step.target_owner_id.is_some() && step.target_owner != OwnerBinding::Explicit),
        ];
        self.diagnostics.refuse_unused(at, "the step's policies and owners", &unused);
        if let Some(selection) = step.selection.as_ref().filter(|_| matches!(operation, Create | Shuffle | Reorder)) {
            let at = &at.field("selection");
            let strategy = selection.strategy;
            let is_plain = match operation {
                Create => matches!(strategy, SelectionStrategy::Top | SelectionStrategy::First),
                Shuffle => strategy == SelectionStrategy::All,
                _ => matches!(strategy, SelectionStrategy::All | SelectionStrategy::Explicit),
            };
            self.diagnostics.ensure(is_plain, at, format_args!("{operation:?} cannot select by {strategy:?}"));
            let unused = [
                ("selectAllMatches", selection.select_all_matches),
                ("instanceIds", !selection.instance_ids.is_empty() && strategy != SelectionStrategy::Explicit),
                ("minimum", selection.minimum.is_some()),
                ("fromTop", selection.from_top.is_some()),
                ("fromTopFormula", selection.from_top_formula.is_some()),
                ("prompt", selection.prompt.is_some()),
                ("keep", selection.keep.is_some()),
            ];
            self.diagnostics.refuse_unused(at, format_args!("the operation {operation:?}"), &unused);
            let filter = self.card_filter(at, selection);
            self.diagnostics.ensure(
                !filter.is_some_and(|filter| filter.is_selective),
                at,
                format_args!("{operation:?} cannot filter cards, by set or otherwise"),
            );
            self.diagnostics.ensure(
                operation == Create || selection.counts() == 0,
                at,
                format_args!("{operation:?} takes no count"),
            );
        }
    }

    pub(crate) fn callee(&mut self, at: &Place, (field, id): (&str, &Option<String>)) -> Option<FlowId> {
        let id = self.diagnostics.require(id.as_ref(), at, format_args!("the step needs a `{field}`"))?;
        self.flow_id(&at.field(field), id)
    }

    /// Compiles one end of a step: a zone and its owner. `end` is `source` or `target`, as the step's fields begin.
    fn pile(
        &mut self,
        at: &Place,
        end: &str,
        (zone, binding, owner): (&Option<String>, OwnerBinding, &Option<String>),
        zones: &Zones,
    ) -> Option<PileRule> {
        let (zone_field, owner_field, id_field) =
            (format!("{end}ZoneId"), format!("{end}Owner"), format!("{end}OwnerId"));
        let id = self.diagnostics.require(zone.as_ref(), at, format_args!("the step needs a `{zone_field}`"))?;
        let zone = self.zone_id(&at.field(&zone_field), id)?;
        let scope = zones[zone].scope;
        let fits = match binding {
            OwnerBinding::Global => scope == OwnerScope::Global,
            OwnerBinding::RunOwner => scope != OwnerScope::Global,
            OwnerBinding::FlowOwner => true,
            _ => scope == OwnerScope::Actor,
        };
        self.diagnostics.ensure(
            fits,
            &at.field(&owner_field),
            format_args!("zone `{id}` has the scope {scope:?}, so {binding:?} has no pile of it"),
        )?;
        let owner = match binding {
            OwnerBinding::Global | OwnerBinding::RunOwner => PileOwner::Player,
            OwnerBinding::FlowOwner => PileOwner::Flow,
            OwnerBinding::ActiveActor => PileOwner::Active,
            OwnerBinding::SourceActor => PileOwner::Source,
            OwnerBinding::TargetActor => PileOwner::Target,
            OwnerBinding::IterationActor => PileOwner::Iteration,
            OwnerBinding::Explicit => {
                let owner = self.diagnostics.require(
                    owner.as_ref(),
                    at,
                    format_args!("an Explicit owner needs a `{id_field}`"),
                )?;
                PileOwner::Named(self.actor_name(&at.field(&id_field), owner)?)
            }
        };
        Some(PileRule { zone, owner })
    }

    pub(crate) fn source(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<PileRule> {
        self.pile(at, "source", (&step.source_zone_id, step.source_owner, &step.source_owner_id), zones)
    }

    fn ordered_source(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<PileRule> {
        let pile = self.source(at, step, zones)?;
        self.diagnostics.ensure(
            zones[pile.zone].is_ordered,
            &at.field("sourceZoneId"),
            "an Unordered zone has no order to change",
        )?;
        Some(pile)
    }

    fn destination(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<(PileRule, Insertion)> {
        let pile = self.pile(at, "target", (&step.target_zone_id, step.target_owner, &step.target_owner_id), zones)?;
        let (insertion, at) = (step.insertion.unwrap_or_default(), &at.field("insertion"));
        let pairs = (insertion.strategy == InsertionStrategy::AtIndex) == insertion.index.is_some();
        self.diagnostics.ensure(pairs, at, "the strategy AtIndex and an `index` go together")?;
        let appends = matches!(insertion.strategy, InsertionStrategy::Bottom | InsertionStrategy::PreserveSourceOrder);
        self.diagnostics.ensure(
            appends || zones[pile.zone].is_ordered,
            at,
            "an Unordered zone has no positions to insert at",
        )?;
        Some((pile, insertion))
    }

    fn push_out(&mut self, at: &Place, step: &StepDefinition) -> Option<Overflow> {
        self.optional(at, "overflowFlowId", step.overflow_flow_id.as_deref(), Self::flow_id).map(Overflow::PushOut)
    }

    fn move_step(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<FlowOperation> {
        let (take, destination) = (self.take(at, step, zones), self.destination(at, step, zones));
        let is_hand = destination.is_some_and(|(pile, _)| zones[pile.zone].allows_card_play);
        let overflow = match step.on_overflow.unwrap_or(if is_hand {
            OnOverflow::AllowPartial
        } else {
            OnOverflow::RejectTransaction
        }) {
            OnOverflow::RejectTransaction => Overflow::Reject,
            OnOverflow::AllowPartial => Overflow::Partial,
            OnOverflow::PushOut => self.push_out(at, step)?,
            OnOverflow::RedirectOverflow => {
                Overflow::Redirect(self.callee(at, ("overflowFlowId", &step.overflow_flow_id))?)
            }
        };
        let (take, (to, insertion)) = (take?, destination?);
        self.diagnostics.ensure(
            take.from.is_none_or(|from| from.zone != to.zone),
            &at.field("targetZoneId"),
            "Move needs two different zones",
        )?;
        Some(FlowOperation::Move { take, to, insertion, overflow })
    }

    fn create_step(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<FlowOperation> {
        let destination = self.destination(at, step, zones);
        let counted = step.selection.as_ref().filter(|selection| selection.counts() > 0);
        let count =
            self.optional(at, "selection", counted, |compiler, at, selection| compiler.count(at, selection, Create));
        let lifetime = self.optional(at, "lifetime", step.lifetime.as_ref(), |compiler, at, lifetime| {
            let pairs = (lifetime.strategy == LifetimeStrategy::UntilBoundary) == lifetime.boundary.is_some();
            compiler.diagnostics.ensure(pairs, at, "the strategy UntilBoundary and a `boundary` go together")?;
            Some(match (&lifetime.boundary, lifetime.strategy) {
                (Some(boundary), _) => CardLifetime::Until(compiler.boundary(&at.field("boundary"), boundary)),
                (None, LifetimeStrategy::Permanent) => CardLifetime::Permanent,
                (None, _) => CardLifetime::Run,
            })
        });
        let card = match self.diagnostics.require(
            step.card_definition_id.as_deref(),
            at,
            "Create needs a `cardDefinitionId`",
        )? {
            INPUT_CARDS => None,
            id => Some(self.card_id(&at.field("cardDefinitionId"), id)?),
        };
        let (to, insertion) = destination?;
        let lifetime = lifetime?.unwrap_or_default();
        let overflow = match step.on_overflow {
            None if zones[to.zone].allows_card_play || matches!(lifetime, CardLifetime::Until(_)) => Overflow::Partial,
            // By default a full zone fails the step for a lasting card, which the player may have paid for.
            None | Some(OnOverflow::RejectTransaction) => Overflow::Reject,
            Some(OnOverflow::AllowPartial) => Overflow::Partial,
            Some(OnOverflow::PushOut) => self.push_out(at, step)?,
            Some(OnOverflow::RedirectOverflow) => self
                .diagnostics
                .refuse(&at.field("onOverflow"), "Create cannot redirect cards that do not exist yet")?,
        };
        Some(FlowOperation::Create { card, count: count?, to, insertion, lifetime, overflow })
    }

    fn reorder_step(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<FlowOperation> {
        let pile = self.ordered_source(at, step, zones);
        let selection =
            self.diagnostics.require(step.selection.as_ref(), at, "Reorder needs a `selection`: All or Explicit")?;
        let is_explicit = selection.strategy == SelectionStrategy::Explicit;
        let pick = if is_explicit { Pick::Explicit(selection.instance_ids.clone()) } else { Pick::Top };
        Some(FlowOperation::Reorder { pile: pile?, pick })
    }
}
