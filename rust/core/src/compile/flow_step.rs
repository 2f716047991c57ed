//! One step of a zone flow.

use super::compiler::{Compiler, name};
use super::formula::Sees;
use super::place::Place;
use super::zone::Zones;
use crate::definitions::StepOperation::*;
use crate::definitions::*;
use crate::rules::*;

fn sees() -> Sees {
    Sees::FLOW | Sees::TARGET
}

impl SelectionDefinition {
    fn counts(&self) -> usize {
        let literals = [self.count, self.target_zone_count].into_iter().flatten().count();
        literals + [&self.count_formula, &self.target_zone_count_formula].into_iter().flatten().count()
    }
}

impl Compiler {
    pub(super) fn flow_step(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<FlowStep> {
        self.ensure_zone_id(&at.field("stepId"), &step.step_id);
        self.refuse_foreign_step_fields(at, step);
        let condition = self.optional_formula(at, ("condition", &step.condition), sees());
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
                let participants = self.require(step.participants, at, "ForEachParticipant needs `participants`");
                flow.zip(participants).map(|(flow, participants)| FlowOperation::ForEach { flow, participants })
            }
        };
        Some(FlowStep {
            id: step.step_id.as_str().into(),
            place: at.to_string().into(),
            condition: condition?,
            operation: operation?,
            plain: None,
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
            ("onInsufficient", step.on_insufficient.is_some_and(|own| own != OnInsufficient::default()) && !takes),
            ("onOverflow", step.on_overflow.is_some_and(|own| own != OnOverflow::default()) && operation != Move),
            ("cardDefinitionId", step.card_definition_id.is_some() && operation != Create),
            ("grantsRewards", step.grants_rewards && operation != Destroy),
            ("lifetime", step.lifetime.is_some() && operation != Create),
            ("nestedFlowId", step.nested_flow_id.is_some() && !calls),
            ("participants", step.participants.is_some() && operation != ForEachParticipant),
        ];
        self.refuse_unused(at, format_args!("the operation {operation:?}"), &unused);
        let falls_back = step.on_insufficient == Some(OnInsufficient::ExecuteFallbackAndRetry);
        let unused = [
            ("fallbackFlowId", step.fallback_flow_id.is_some() && !falls_back),
            ("retryAfterFallback", step.retry_after_fallback == Some(true) && !falls_back),
            ("moveAvailableBeforeFallback", step.move_available_before_fallback && !falls_back),
            (
                "overflowFlowId",
                step.overflow_flow_id.is_some() && step.on_overflow != Some(OnOverflow::RedirectOverflow),
            ),
            ("sourceOwnerId", step.source_owner_id.is_some() && step.source_owner != OwnerBinding::Explicit),
            ("targetOwnerId", step.target_owner_id.is_some() && step.target_owner != OwnerBinding::Explicit),
        ];
        self.refuse_unused(at, "the step's policies and owners", &unused);
        if let Some(selection) = step.selection.as_ref().filter(|_| matches!(operation, Create | Shuffle | Reorder)) {
            let at = &at.field("selection");
            let strategy = selection.strategy;
            let is_plain = match operation {
                Create => matches!(strategy, SelectionStrategy::Top | SelectionStrategy::First),
                Shuffle => strategy == SelectionStrategy::All,
                _ => matches!(strategy, SelectionStrategy::All | SelectionStrategy::Explicit),
            };
            self.ensure(is_plain, at, format_args!("{operation:?} cannot select by {strategy:?}"));
            let unused = [
                ("selectAllMatches", selection.select_all_matches),
                ("instanceIds", !selection.instance_ids.is_empty() && strategy != SelectionStrategy::Explicit),
                ("minimum", selection.minimum.is_some()),
                ("fromTop", selection.from_top.is_some()),
                ("fromTopFormula", selection.from_top_formula.is_some()),
                ("prompt", selection.prompt.is_some()),
            ];
            self.refuse_unused(at, format_args!("the operation {operation:?}"), &unused);
            let filter = self.card_filter(at, selection);
            self.ensure(
                !filter.is_some_and(|own| own.is_selective),
                at,
                format_args!("{operation:?} cannot filter cards, by set or otherwise"),
            );
            self.ensure(
                operation == Create || selection.counts() == 0,
                at,
                format_args!("{operation:?} takes no count"),
            );
        }
    }

    fn callee(&mut self, at: &Place, (field, id): (&str, &Option<String>)) -> Option<FlowId> {
        let id = self.require(id.as_ref(), at, format_args!("the step needs a `{field}`"))?;
        self.flow_id(&at.field(field), id)
    }

    /// `end` is `source` or `target`.
    fn pile(
        &mut self,
        at: &Place,
        end: &str,
        (zone, binding, owner): (&Option<String>, OwnerBinding, &Option<String>),
        zones: &Zones,
    ) -> Option<PileRule> {
        let (zone_field, owner_field, id_field) =
            (format!("{end}ZoneId"), format!("{end}Owner"), format!("{end}OwnerId"));
        let id = self.require(zone.as_ref(), at, format_args!("the step needs a `{zone_field}`"))?;
        let zone = self.zone_id(&at.field(&zone_field), id)?;
        let scope = zones[zone].scope;
        let fits = match binding {
            OwnerBinding::Global => scope == OwnerScope::Global,
            OwnerBinding::RunOwner => scope != OwnerScope::Global,
            OwnerBinding::FlowOwner => true,
            _ => scope == OwnerScope::Actor,
        };
        self.ensure(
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
                let owner = self.require(owner.as_ref(), at, format_args!("an Explicit owner needs a `{id_field}`"))?;
                PileOwner::Named(self.actor_name(&at.field(&id_field), owner)?)
            }
        };
        Some(PileRule { zone, owner })
    }

    fn source(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<PileRule> {
        self.pile(at, "source", (&step.source_zone_id, step.source_owner, &step.source_owner_id), zones)
    }

    fn ordered_source(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<PileRule> {
        let pile = self.source(at, step, zones)?;
        self.ensure(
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
        self.ensure(pairs, at, "the strategy AtIndex and an `index` go together")?;
        let appends = matches!(insertion.strategy, InsertionStrategy::Bottom | InsertionStrategy::PreserveSourceOrder);
        self.ensure(appends || zones[pile.zone].is_ordered, at, "an Unordered zone has no positions to insert at")?;
        Some((pile, insertion))
    }

    fn move_step(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<FlowOperation> {
        let (take, destination) = (self.take(at, step, zones), self.destination(at, step, zones));
        let overflow = match step.on_overflow.unwrap_or_default() {
            OnOverflow::RejectTransaction => Overflow::Reject,
            OnOverflow::AllowPartial => Overflow::Partial,
            OnOverflow::RedirectOverflow => {
                Overflow::Redirect(self.callee(at, ("overflowFlowId", &step.overflow_flow_id))?)
            }
        };
        let (take, (to, insertion)) = (take?, destination?);
        self.ensure(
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
            compiler.ensure(pairs, at, "the strategy UntilBoundary and a `boundary` go together")?;
            Some(match (&lifetime.boundary, lifetime.strategy) {
                (Some(boundary), _) => CardLifetime::Until(compiler.boundary(&at.field("boundary"), boundary)),
                (None, LifetimeStrategy::Permanent) => CardLifetime::Permanent,
                (None, _) => CardLifetime::Run,
            })
        });
        let card = match self.require(step.card_definition_id.as_deref(), at, "Create needs a `cardDefinitionId`")? {
            INPUT_CARDS => None,
            id => Some(self.card_id(&at.field("cardDefinitionId"), id)?),
        };
        let (to, insertion) = destination?;
        Some(FlowOperation::Create { card, count: count?, to, insertion, lifetime: lifetime?.unwrap_or_default() })
    }

    fn reorder_step(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<FlowOperation> {
        let pile = self.ordered_source(at, step, zones);
        let selection = self.require(step.selection.as_ref(), at, "Reorder needs a `selection`: All or Explicit")?;
        let is_explicit = selection.strategy == SelectionStrategy::Explicit;
        let pick = if is_explicit { Pick::Explicit(selection.instance_ids.clone()) } else { Pick::Top };
        Some(FlowOperation::Reorder { pile: pile?, pick })
    }

    fn count(&mut self, at: &Place, selection: &SelectionDefinition, operation: StepOperation) -> Option<Count> {
        self.ensure(selection.counts() <= 1, at, "give only one of `count`, `targetZoneCount` and their formulas")?;
        let fills = selection.target_zone_count.is_some() || selection.target_zone_count_formula.is_some();
        self.ensure(!fills || operation == Move, at, "only Move can fill a target zone")?;
        let (literal, formula) = match fills {
            true => (selection.target_zone_count, ("targetZoneCountFormula", &selection.target_zone_count_formula)),
            false => (selection.count, ("countFormula", &selection.count_formula)),
        };
        let whole =
            self.optional_formula(at, formula, sees())?.map_or(Whole::Fixed(literal.unwrap_or(1)), Whole::Computed);
        Some(if fills { Count::FillTo(whole) } else { Count::Exactly(whole) })
    }

    fn card_filter(&mut self, at: &Place, selection: &SelectionDefinition) -> Option<CardFilter> {
        let definitions =
            self.each(at, "definitionIds", &selection.definition_ids, |compiler, at, id| compiler.card_id(at, id));
        let tags = self.tag_filter(at, &selection.required_tags, &selection.excluded_tags);
        let condition = self.optional_formula(at, ("condition", &selection.condition), sees() | Sees::CARD)?;
        let set = self.optional(at, "instanceSetId", selection.instance_set_id.as_deref(), Self::instance_set)?;
        let query = self.optional(at, "cardQueryId", selection.card_query_id.as_deref(), |compiler, at, id| {
            compiler.filtering_card_query(at, id, sees().into())
        })?;
        let definitions = definitions?;
        Some(CardFilter {
            is_selective: !definitions.is_empty()
                || !tags.is_empty()
                || condition.is_some()
                || set.is_some()
                || query.is_some(),
            query,
            set,
            definitions,
            tags,
            condition,
        })
    }

    fn take(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<Take> {
        use SelectionStrategy as By;
        let selection = &step.selection.clone().unwrap_or_default();
        let (strategy, in_selection) = (selection.strategy, &at.field("selection"));
        let from = match step.source_zone_id {
            None if strategy == By::Explicit => Some(None),
            _ => self.source(at, step, zones).map(Some),
        };
        let is_match = matches!(strategy, By::ByDefinition | By::ByTags | By::ByCondition);
        let takes_every = strategy == By::All
            || selection.select_all_matches
            || (strategy == By::Explicit && selection.counts() == 0);
        let unused = [
            ("selectAllMatches", selection.select_all_matches && !is_match),
            ("instanceIds", !selection.instance_ids.is_empty() && strategy != By::Explicit),
            ("minimum", selection.minimum.is_some() && strategy != By::Choice),
            ("fromTop", selection.from_top.is_some() && strategy != By::Choice),
            (
                "fromTopFormula",
                selection.from_top_formula.is_some() && (strategy != By::Choice || selection.from_top.is_some()),
            ),
            ("prompt", selection.prompt.is_some() && strategy != By::Choice),
        ];
        self.refuse_unused(in_selection, format_args!("the strategy {strategy:?}"), &unused);
        self.ensure(!takes_every || selection.counts() == 0, in_selection, "a selection of everything takes no count");
        let lacking = match strategy {
            By::ByDefinition if selection.definition_ids.is_empty() => Some("`definitionIds`"),
            By::ByTags if selection.required_tags.is_empty() && selection.excluded_tags.is_empty() => {
                Some("`requiredTags` or `excludedTags`")
            }
            By::ByCondition if selection.condition.is_none() && selection.card_query_id.is_none() => {
                Some("a `condition` or a `cardQueryId`")
            }
            _ => None,
        };
        if let Some(lacking) = lacking {
            self.require::<()>(None, in_selection, format_args!("{strategy:?} needs {lacking}"));
        }
        if let Some(Some(from)) = from.filter(|_| matches!(strategy, By::Top | By::Bottom)) {
            self.ensure(zones[from.zone].is_ordered, in_selection, "an Unordered zone has no top or bottom");
        }
        let filter = self.card_filter(in_selection, selection);
        let count = if takes_every { Some(Count::Every) } else { self.count(in_selection, selection, step.operation) };
        let from_top = self.optional_formula(in_selection, ("fromTopFormula", &selection.from_top_formula), sees());
        let pick = match strategy {
            By::Bottom | By::Last => Pick::Bottom,
            By::Random => Pick::Random,
            By::Explicit => Pick::Explicit(selection.instance_ids.clone()),
            By::Choice => Pick::Choice {
                minimum: selection.minimum,
                from_top: from_top?.map(Whole::Computed).or(selection.from_top.map(Whole::Fixed)),
                prompt: name(&selection.prompt),
            },
            By::Top | By::First | By::All | By::ByDefinition | By::ByTags | By::ByCondition => Pick::Top,
        };
        let shortage = self.shortage(at, step, strategy)?;
        Some(Take { from: from?, pick, filter: filter?, count: count?, shortage })
    }

    fn shortage(&mut self, at: &Place, step: &StepDefinition, strategy: SelectionStrategy) -> Option<Shortage> {
        Some(match step.on_insufficient.unwrap_or_default() {
            OnInsufficient::RejectTransaction => Shortage::Reject,
            OnInsufficient::AllowPartial => Shortage::Partial,
            OnInsufficient::ExecuteFallbackAndRetry => {
                let (retries, takes_available_first) =
                    (step.retry_after_fallback.unwrap_or(true), step.move_available_before_fallback);
                let is_counted = !matches!(strategy, SelectionStrategy::All | SelectionStrategy::Explicit);
                let message = "this needs `retryAfterFallback`, and a selection other than All or Explicit";
                self.ensure(
                    !takes_available_first || (retries && is_counted),
                    &at.field("moveAvailableBeforeFallback"),
                    message,
                );
                Shortage::Fallback {
                    flow: self.callee(at, ("fallbackFlowId", &step.fallback_flow_id))?,
                    retries,
                    takes_available_first,
                }
            }
        })
    }
}
