//! The `select` of a card or an action.

use crate::Magnitude;
use crate::compile::compiler::{Compiler, name};
use crate::compile::formula::environment::{Environment, Visible};
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

/// What the effects of a card or an action see beside the usual.
pub(super) fn seen_with(select: &Option<Box<SelectDefinition>>) -> Visible {
    if select.is_some() { Visible::SELECTION } else { Visible::GENERAL }
}

impl Compiler<'_> {
    /// `visible` is what its formulas see, apart from the selection.
    pub(super) fn select(
        &mut self,
        at: &Place,
        (select, channel): (&Option<Box<SelectDefinition>>, &Option<ChannelDefinition>),
        visible: Visible,
    ) -> Option<Option<Box<SelectRule>>> {
        self.optional(at, "select", select.as_deref(), |compiler, at, select| {
            let message = "a selection does not last until a later turn, so it cannot go with a `channel`";
            compiler.diagnostics.ensure(channel.is_none(), at, message)?;
            compiler.select_rule(at, select, visible).map(Box::new)
        })
    }

    fn select_rule(&mut self, at: &Place, select: &SelectDefinition, visible: Visible) -> Option<SelectRule> {
        let (before, after) = (Environment::from(visible), Environment::from(visible | Visible::SELECTION));
        let query = self.filtering_card_query(&at.field("from"), &select.from, before);
        let bounds = self.selection_bounds(at, select, before);
        let condition = self.optional_formula(at, ("condition", &select.condition), after);
        let idle_reason = [("failureReason", select.failure_reason.is_some() && select.condition.is_none())];
        self.diagnostics.refuse_unused(at, "a `select` without a `condition`", &idle_reason);
        let in_price = &at.field("price");
        let price: Vec<_> = (select.price.iter())
            .map(|(resource, amount)| {
                let at = &in_price.field(resource);
                self.resource(at, resource).zip(self.number_or_formula(at, amount, after))
            })
            .collect();
        let ([minimum, maximum], reason) = (bounds?, name(&select.failure_reason));
        Some(SelectRule {
            query: query?,
            minimum,
            maximum,
            condition: condition?.map(|formula| Condition { formula, reason, is_of_mode: false, constraint: None }),
            price: price.into_iter().collect::<Option<_>>()?,
            prompt: name(&select.prompt),
        })
    }

    fn selection_bounds(&mut self, at: &Place, select: &SelectDefinition, env: Environment) -> Option<[Amount; 2]> {
        let SelectDefinition { count, minimum, maximum, .. } = select;
        let rivals = [("minimum", minimum.is_some()), ("maximum", maximum.is_some())];
        self.diagnostics.refuse_unused(at, "a `select` with a `count`", if count.is_some() { &rivals } else { &[] });
        let mut bound = |field, written: &Option<NumberOrFormula>, usual: u32| {
            let Some(written) = written else { return Some(Amount { flat: usual.into(), formula: None }) };
            let (at, most) = (&at.field(field), Magnitude::from(MAX_SELECTED));
            let amount = self.number_or_formula(at, written, env)?;
            let is_count = amount.flat.is_whole() && amount.flat >= 0.0 && amount.flat <= most;
            self.diagnostics.ensure(is_count, at, format_args!("`{field}` is a whole number from 0 to {most}"))?;
            Some(amount)
        };
        if count.is_some() || (minimum.is_none() && maximum.is_none()) {
            return bound("count", count, 1).map(|count| [count.clone(), count]);
        }
        let (minimum, maximum) = (bound("minimum", minimum, 1), bound("maximum", maximum, MAX_SELECTED));
        let literal = |bound: &Option<Amount>| bound.as_ref().filter(|own| own.formula.is_none()).map(|own| own.flat);
        self.diagnostics.ensure_bounds(at, literal(&minimum), literal(&maximum))?;
        Some([minimum?, maximum?])
    }
}
