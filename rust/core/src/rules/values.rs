//! The named numbers of a definition, and the effect that changes them.

use std::sync::Arc;

use super::{
    ActorValue, Amount, AttachmentId, CardQuery, Effect, Formula, Mutation, OutputId, Role, StatId, ValueName, Variable,
};
use crate::definitions::{AttributeOperation, ChangeLifetime};
use crate::{Magnitude, Name};

#[derive(Clone, Copy, Debug)]
pub(crate) struct NamedValue {
    pub name: ValueName,
    /// None where it is a formula.
    pub number: Option<Magnitude>,
    /// No effect can change it, so the definition's formulas hold its number as a literal.
    pub is_fixed: bool,
}

/// A definition's `values`, in the order of their names.
#[derive(Clone, Debug, Default)]
pub(crate) struct NamedValues(pub Box<[NamedValue]>);

impl NamedValues {
    /// A value that the definition lacks is 0, until an effect changes it.
    pub(crate) fn get(&self, name: ValueName) -> NamedValue {
        let found = self.0.iter().find(|value| value.name == name).copied();
        found.unwrap_or(NamedValue { name, number: Some(Magnitude::ZERO), is_fixed: false })
    }
}

/// A value that effects can change, as the formulas of its own card, status, modifier or relic read it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OwnValue {
    pub name: ValueName,
    pub base: Magnitude,
    pub is_of_card: bool,
}

/// The variables that an effect can change.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Writable {
    Own(OwnValue),
    Card(ValueName),
    EventCard(ValueName),
    /// On each instance that the actor bears.
    Attachments(Role, AttachmentId, ValueName),
    Stat(Role, StatId),
    Local(OutputId),
}

impl Writable {
    pub(crate) fn of(variable: &Variable) -> Option<Self> {
        Some(match *variable {
            Variable::Value(value) => Self::Own(value),
            Variable::ValueOfCard(name) => Self::Card(name),
            Variable::ValueOfEventCard(name) => Self::EventCard(name),
            Variable::Actor(role, ActorValue::AttachmentValue(rule, name)) => Self::Attachments(role, rule, name),
            Variable::Actor(role, ActorValue::Stat(stat) | ActorValue::Value(stat)) => Self::Stat(role, stat),
            Variable::Local(id) => Self::Local(id),
            _ => return None,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ValueEdit {
    pub variable: Writable,
    /// The variable as written.
    pub text: Name,
    pub operation: AttributeOperation,
    pub amount: Amount,
    pub lifetime: Option<ChangeLifetime>,
    pub cards: Option<Arc<CardQuery>>,
}

impl ValueEdit {
    /// Its amount, unless that is worked out for each card.
    pub(crate) fn common_amount(&self) -> Option<&Amount> {
        Some(&self.amount).filter(|amount| self.cards.is_none() || amount.formula.is_none())
    }
}

impl Effect {
    /// The local that it changes. Such an effect has no impact, so no event or trigger tells of it.
    pub(crate) fn local(&self) -> Option<(OutputId, &ValueEdit)> {
        let Mutation::Value(edit) = &self.mutation else { return None };
        if let Writable::Local(id) = edit.variable { Some((id, edit)) } else { None }
    }

    /// Whether the compiler has added it, for one of the `values` that is a formula.
    pub(crate) fn works_out_value(&self) -> bool {
        self.node >= super::FIRST_UNTOLD_NODE && self.local().is_some_and(|(_, edit)| edit.text.starts_with("values."))
    }

    /// The formulas that give the numbers of one impact.
    pub(crate) fn impact_formulas(&self) -> impl Iterator<Item = &Formula> {
        let of_value = if let Mutation::Value(edit) = &self.mutation { edit.common_amount() } else { None };
        let amounts = self.numbers.iter().map(|number| &number.base).chain(of_value);
        amounts.filter_map(|amount| amount.formula.as_ref()).chain(&self.count_formula)
    }
}
