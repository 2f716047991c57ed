//! Which cards a step of a zone flow takes, and what it does when there are too few.

use super::Zones;
use crate::compile::compiler::{Compiler, name};
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::StepOperation::*;
use crate::definitions::*;
use crate::formula::Expression;
use crate::rules::*;

pub(crate) fn flow_variables() -> Visible {
    Visible::FLOW | Visible::TARGET
}

impl SelectionDefinition {
    pub(crate) fn counts(&self) -> usize {
        let literals = [self.count, self.target_zone_count].into_iter().flatten().count();
        literals + [&self.count_formula, &self.target_zone_count_formula].into_iter().flatten().count()
    }
}

impl Compiler<'_> {
    pub(crate) fn count(
        &mut self,
        at: &Place,
        selection: &SelectionDefinition,
        operation: StepOperation,
    ) -> Option<Count> {
        self.diagnostics.ensure(
            selection.counts() <= 1,
            at,
            "give only one of `count`, `targetZoneCount` and their formulas",
        )?;
        let fills = selection.target_zone_count.is_some() || selection.target_zone_count_formula.is_some();
        self.diagnostics.ensure(!fills || operation == Move, at, "only Move can fill a target zone")?;
        let (literal, formula) = match fills {
            true => (selection.target_zone_count, ("targetZoneCountFormula", &selection.target_zone_count_formula)),
            false => (selection.count, ("countFormula", &selection.count_formula)),
        };
        let whole = self
            .optional_formula(at, formula, flow_variables())?
            .map_or(Whole::Fixed(literal.unwrap_or(1)), |formula| self.whole(formula));
        Some(if fills { Count::FillTo(whole) } else { Count::Exactly(whole) })
    }

    /// A formula that only names one of its owner's rules needs no evaluating while nothing changes that.
    fn whole(&self, formula: Formula) -> Whole {
        match formula.expression {
            Expression::Variable(Variable::Actor(Role::Owner, ActorValue::Rule(rule))) => {
                Whole::Rule(rule, self.catalog.named_rules[rule].get() as u32)
            }
            _ => Whole::Computed(formula),
        }
    }

    fn keep(&mut self, at: &Place, written: &NumberOrFormula) -> Option<Whole> {
        match written {
            NumberOrFormula::Number(most) => {
                self.diagnostics.ensure(*most >= 0.0 && most.is_whole(), at, "a count is whole and not negative")?;
                Some(Whole::Fixed(most.get() as u32))
            }
            NumberOrFormula::Formula(text) => {
                self.formula(at, text, flow_variables()).map(|formula| self.whole(formula))
            }
        }
    }

    pub(crate) fn card_filter(&mut self, at: &Place, selection: &SelectionDefinition) -> Option<CardFilter> {
        let definitions =
            self.each(at, "definitionIds", &selection.definition_ids, |compiler, at, id| compiler.card_id(at, id));
        let tags = self.tag_filter(at, &selection.required_tags, &selection.excluded_tags);
        let condition =
            self.optional_formula(at, ("condition", &selection.condition), flow_variables() | Visible::CARD)?;
        let set = self.optional(at, "instanceSetId", selection.instance_set_id.as_deref(), Self::instance_set)?;
        let query = self.optional(at, "cardQueryId", selection.card_query_id.as_deref(), |compiler, at, id| {
            compiler.filtering_card_query(at, id, flow_variables().into())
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

    pub(crate) fn take(&mut self, at: &Place, step: &StepDefinition, zones: &Zones) -> Option<Take> {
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
            ("prompt", selection.prompt.is_some() && strategy != By::Choice && selection.keep.is_none()),
            ("keep", selection.keep.is_some() && (!takes_every || strategy == By::Explicit)),
        ];
        self.diagnostics.refuse_unused(in_selection, format_args!("the strategy {strategy:?}"), &unused);
        self.diagnostics.ensure(
            !takes_every || selection.counts() == 0,
            in_selection,
            "a selection of everything takes no count",
        );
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
            self.diagnostics.require::<()>(None, in_selection, format_args!("{strategy:?} needs {lacking}"));
        }
        if let Some(Some(from)) = from.filter(|_| matches!(strategy, By::Top | By::Bottom)) {
            self.diagnostics.ensure(
                zones[from.zone].is_ordered,
                in_selection,
                "an Unordered zone has no top or bottom",
            );
        }
        let filter = self.card_filter(in_selection, selection);
        let count = if takes_every { Some(Count::Every) } else { self.count(in_selection, selection, step.operation) };
        let from_top =
            self.optional_formula(in_selection, ("fromTopFormula", &selection.from_top_formula), flow_variables());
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
        let keep = self.optional(in_selection, "keep", selection.keep.as_ref(), Self::keep)?;
        let keep = keep.map(|most| Keep { most, prompt: name(&selection.prompt) });
        Some(Take { keep, from: from?, pick, filter: filter?, count: count?, shortage })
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
                self.diagnostics.ensure(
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
