//! What the formulas of a reaction read of its event.

use super::environment::Visible;
use super::variable::CHANGE_FIELDS;
use super::{Resolved, Resolver, keyword};
use crate::formula::SyntaxError;
use crate::problem::nearest;
use crate::rules::*;

impl Resolver<'_, '_> {
    /// Resolves `event.<field>`.
    pub(super) fn event_field(&self, field: &str) -> Resolved<Variable> {
        let plain = [
            ("amount", Variable::EventAmount),
            ("self_inflicted", Variable::EventIsSelfInflicted),
            ("is_copy", Variable::EventIsCopy),
        ];
        let changes = CHANGE_FIELDS.map(|(word, field)| (word, Variable::Event(field)));
        let fields: Vec<_> = plain.iter().chain(&changes).map(|(word, variable)| (*word, variable)).collect();
        keyword(field, &fields).cloned()
    }

    /// Resolves `event.values.<name>`.
    pub(super) fn event_value(&self, name: &str) -> Resolved<Variable> {
        if self.env.visible.has(Visible::DEFERRED) {
            return Ok(Variable::EventValue(0));
        }
        let Some(event) = self.compiler.answered else {
            return Err(SyntaxError::new("`event.values` exists only in a reaction to an entry of `events`"));
        };
        let names = || self.compiler.event_values(event).map(|(name, _)| name);
        names().position(|declared| declared == name).map(Variable::EventValue).ok_or_else(|| {
            let message = format!("the event `{}` has no value `{name}`", self.compiler.names.events[event]);
            SyntaxError::new(message).suggesting(nearest(name, names()))
        })
    }
}
