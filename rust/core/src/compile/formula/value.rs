//! The `values` of definitions, as formulas name them.

use super::environment::Visible;
use super::{Resolved, Resolver, find, shape};
use crate::Magnitude;
use crate::compile::values::OwnValues;
use crate::formula::{Expression, SyntaxError};
use crate::problem::nearest;
use crate::rules::*;

/// The segment that a value's name follows.
pub(super) const VALUES: &str = "values";

impl Resolver<'_, '_> {
    /// The name in a path such as `card.values.rank`, which some definition must declare.
    pub(super) fn value_name(&mut self, name: &str) -> Resolved<ValueName> {
        match self.compiler.mode.is_provisional {
            true => Ok(self.compiler.names.values.intern(name)),
            false => find(&self.compiler.names.values, "value", name),
        }
    }

    /// `card.values.<name>` or `event.card.values.<name>`, if the path is one of those.
    pub(super) fn value_of_card(&mut self, path: &[&str]) -> Resolved<Option<Variable>> {
        let Some((_, [group, name])) = self.card(path)? else { return Ok(None) };
        let variable =
            if path[0].eq_ignore_ascii_case("event") { Variable::ValueOfEventCard } else { Variable::ValueOfCard };
        group.eq_ignore_ascii_case(VALUES).then(|| self.value_name(name).map(variable)).transpose()
    }

    /// `values.<name>`, of the definition that the formula is written in.
    pub(super) fn own_value(&mut self, path: &[&str]) -> Resolved<Expression<Variable>> {
        let [name] = *path else { return Err(shape("values.<name>")) };
        let Some(OwnValues { kind, written }) = &self.compiler.own_values else {
            self.need(Visible::DEFERRED, VALUES, "in a card, action, status, modifier, relic or entity")?;
            return Ok(Expression::Number(Magnitude::ONE));
        };
        match (kind, written.get(name)) {
            // A part of an upgrade or a bundle is checked apart from any card, so every card's values pass.
            (SourceKind::Upgrade, _) => self.value_name(name).map(|_| Expression::Number(Magnitude::ONE)),
            (SourceKind::Entity, Some(_)) => {
                let value = self.actor_value(&[VALUES, name])?;
                Ok(Expression::Variable(Variable::Actor(Role::Owner, value)))
            }
            (_, Some(number)) => Ok(Expression::Number(*number)),
            (_, None) => Err(SyntaxError::new(format!("this definition has no `{name}` among its `values`"))
                .suggesting(nearest(name, written.keys().map(String::as_str)))),
        }
    }
}
