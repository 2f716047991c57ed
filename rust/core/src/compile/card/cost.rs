//! What cards and actions cost: resources, alternatives, and other cards.

use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    pub(crate) fn short_cost(&mut self, at: &Place, cost: &NumberOrFormula) -> Option<Cost> {
        let resource = self.resource_or(at, ("a cost component", &None), self.mode.cost_resource)?;
        let amount = match cost {
            NumberOrFormula::Number(flat) => {
                self.diagnostics.ensure(*flat >= 0.0, at, "a cost cannot be negative")?;
                Amount { flat: *flat, formula: None }
            }
            NumberOrFormula::Formula(text) if text.eq_ignore_ascii_case(X_COST) => {
                return Some(Cost { resource, amount: Amount::default(), is_all: true, allows_overdraft: false });
            }
            NumberOrFormula::Formula(_) => self.number_or_formula(at, cost, Visible::IN_COST.into())?,
        };
        Some(Cost { resource, amount, is_all: false, allows_overdraft: false })
    }

    /// Gives the card a cost of zero in each resource that a status could make it cost, so that there is a cost to
    /// change.
    pub(crate) fn open_costs_to_changes(&self, tags: &cardwright_tags::TagMask, costs: &mut Vec<Cost>) {
        for &(resource, _) in self.mode.changed_costs.iter().filter(|(_, filter)| filter.passes(tags)) {
            if costs.iter().all(|cost| cost.resource != resource) {
                costs.push(Cost { resource, amount: Amount::default(), is_all: false, allows_overdraft: false });
            }
        }
    }

    fn cost_list(&mut self, at: &Place, costs: &[CostDefinition]) -> Option<Vec<Cost>> {
        self.each(at, "costs", costs, |compiler, at, cost| {
            let resource = compiler.resource_or(at, ("resourceId", &cost.resource_id), compiler.mode.cost_resource);
            let is_all = cost.formula.as_ref().is_some_and(|text| text.eq_ignore_ascii_case(X_COST));
            let amount = if is_all {
                compiler.diagnostics.refuse_unused(at, "a cost of X", &[("amount", cost.amount != 0.0)]);
                Some(Amount::default())
            } else {
                compiler.amount(at, Some(cost.amount), ("formula", &cost.formula), Visible::IN_COST.into())
            };
            Some(Cost { resource: resource?, amount: amount?, is_all, allows_overdraft: cost.allow_overdraft })
        })
    }

    pub(crate) fn add_costs(
        &mut self,
        at: &Place,
        costs: Option<&CostsDefinition>,
        options: &mut Vec<CostOption>,
    ) -> Option<()> {
        match costs {
            None => {}
            Some(CostsDefinition::List(costs)) => options[0].costs.extend(self.cost_list(at, costs)?),
            Some(CostsDefinition::Options(CostOptions { costs, alternative_costs })) => {
                let at = &at.field("costs");
                let usual = self.cost_list(at, costs);
                self.each(at, "alternativeCosts", alternative_costs, |compiler, at, alternative| {
                    let id = alternative.option_id.as_str();
                    if options.iter().any(|option| option.id.as_deref() == Some(id)) {
                        compiler.diagnostics.report(
                            &at.field("optionId"),
                            "duplicate_id",
                            format_args!("there are two cost options `{id}`"),
                        );
                    }
                    options.push(CostOption {
                        listed_price: Box::default(),
                        id: Some(id.into()),
                        costs: compiler.cost_list(at, &alternative.costs)?,
                        zone_payments: Vec::new(),
                    });
                    Some(())
                })?;
                options[0].costs.extend(usual?);
            }
        }
        Some(())
    }

    pub(crate) fn add_zone_payment(
        &mut self,
        at: &Place,
        payment: &ZonePaymentDefinition,
        options: &mut [CostOption],
    ) -> Option<()> {
        let flow = self.invocable_flow(&at.field("flowId"), &payment.flow_id, Invocation::CardResolution);
        let from = self.zone_id(&at.field("sourceZoneId"), &payment.source_zone_id);
        let to = self.optional(at, "targetZoneId", payment.target_zone_id.as_deref(), Self::zone_id);
        let filter = self.tag_filter(at, &payment.required_tags, &payment.excluded_tags);
        let wanted = payment.cost_option_id.as_deref();
        let Some(option) = options.iter_mut().find(|option| option.id.as_deref() == wanted) else {
            return self.diagnostics.unknown(&at.field("costOptionId"), "cost option", wanted?, []);
        };
        let (id, count, allows_resolving_card) =
            (payment.payment_id.as_str().into(), payment.count as usize, payment.allow_resolving_card);
        option.zone_payments.push(ZonePayment {
            id,
            flow: flow?,
            from: from?,
            to: to?,
            count,
            allows_resolving_card,
            filter,
            order: payment.order,
        });
        Some(())
    }
}
