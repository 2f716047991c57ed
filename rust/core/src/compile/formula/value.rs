//! The `values` of definitions and the `locals` of actions, as formulas name them.

use super::environment::Visible;
use super::{Resolved, Resolver, find, shape};
use crate::Magnitude;
use crate::compile::values::OwnValues;
use crate::definitions::NumberOrFormula;
use crate::formula::{Expression, SyntaxError};
use crate::problem::nearest;
use crate::rules::*;

/// The segment that a value's name follows.
pub(super) const VALUES: &str = "values";
pub(super) const LOCALS: &str = "locals";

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
        let Some(OwnValues { kind, written, changed, pending }) = &self.compiler.own_values else {
            self.need(Visible::DEFERRED, VALUES, "in a card, action, status, modifier, relic or entity")?;
            return Ok(Expression::Number(Magnitude::ONE));
        };
        if pending.iter().any(|later| later == name) {
            return Err(SyntaxError::new(format!(
                "`values.{name}` is not worked out yet, since it depends on this formula or comes after it"
            )));
        }
        let is_of_card = matches!(kind, SourceKind::Card | SourceKind::Upgrade);
        let base = match (kind, written.get(name)) {
            // A part of an upgrade or a bundle is checked apart from any card, so every card's values pass.
            (SourceKind::Upgrade, _) => Magnitude::ZERO,
            (_, None) => {
                return Err(SyntaxError::new(format!("this definition has no `{name}` among its `values`"))
                    .suggesting(nearest(name, written.keys().map(String::as_str))));
            }
            (SourceKind::Entity, _) => {
                return Ok(Expression::Variable(Variable::Actor(Role::Owner, self.actor_value(&[VALUES, name])?)));
            }
            (SourceKind::Card | SourceKind::Action, Some(NumberOrFormula::Formula(text))) => {
                return self.value_formula(&format!("{VALUES}.{name}"), &text.clone());
            }
            (_, Some(NumberOrFormula::Formula(_))) => Magnitude::ZERO,
            (_, Some(NumberOrFormula::Number(base))) if changed.iter().any(|changed| changed == name) => *base,
            (_, Some(NumberOrFormula::Number(fixed))) => return Ok(Expression::Number(*fixed)),
        };
        Ok(Expression::Variable(Variable::Value(OwnValue { name: self.value_name(name)?, base, is_of_card })))
    }

    /// The effects of a play read what the formula gave as it began. A cost, a condition or a trigger reads it afresh.
    fn value_formula(&mut self, path: &str, text: &str) -> Resolved<Expression<Variable>> {
        match self.env.outputs.and_then(|outputs| outputs.id(path)) {
            Some(kept) => Ok(Expression::Variable(Variable::Local(kept))),
            None => self.write_out(path, text),
        }
    }

    /// `locals.<name>`, which this effect or an earlier one of the action sets.
    pub(super) fn local(&self, path: &[&str]) -> Resolved<Expression<Variable>> {
        let [name] = *path else { return Err(shape("locals.<name>")) };
        if self.env.outputs.is_none() {
            self.need(Visible::RESULTS, LOCALS, "in an effect")?;
        }
        let path = format!("{LOCALS}.{name}");
        let id = self.env.output(&path).ok_or_else(|| {
            let nearest = self.env.outputs.and_then(|outputs| outputs.nearest(&path));
            SyntaxError::new(format!("no earlier effect sets `{path}`")).suggesting(nearest)
        })?;
        Ok(Expression::Variable(Variable::Local(id)))
    }
}
