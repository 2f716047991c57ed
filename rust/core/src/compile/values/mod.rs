//! A definition's `values`, and how its own formulas come to see them.

pub(super) mod catalog;

use super::compiler::{Compiler, is_identifier};
use super::place::Place;
use crate::Magnitude;
use crate::definitions::ValuesDefinition;
use crate::rules::*;

const MAX_VALUES: usize = 64;

/// What `values.<name>` means in the definition that is being compiled.
#[derive(Clone)]
pub(super) struct OwnValues {
    pub kind: SourceKind,
    pub written: ValuesDefinition,
}

impl Compiler<'_> {
    /// Runs `compile` with these as the definition's own values.
    pub(super) fn with_values<T>(
        &mut self,
        (kind, written): (SourceKind, &ValuesDefinition),
        compile: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.own_values.replace(OwnValues { kind, written: written.clone() });
        let compiled = compile(self);
        self.own_values = outer;
        compiled
    }

    /// Whether a placeholder such as `values.hit` stands for one of the definition's values.
    pub(super) fn is_own_value(&self, placeholder: &str) -> bool {
        let name = placeholder.strip_prefix("values.");
        self.own_values.as_ref().zip(name).is_some_and(|(own, name)| own.written.contains_key(name))
    }

    pub(super) fn check_value_names(&mut self, at: &Place, written: &ValuesDefinition) {
        let at = &at.field("values");
        if written.len() > MAX_VALUES {
            self.diagnostics.report(at, "limit_exceeded", format_args!("a definition has at most {MAX_VALUES} values"));
        }
        for name in written.keys() {
            let message = "a value's name is 1 to 64 letters, digits and underscores";
            self.diagnostics.ensure(is_identifier(name), &at.field(name), message);
        }
    }

    pub(super) fn named_values(&mut self, at: &Place, written: &ValuesDefinition) -> NamedValues {
        self.check_value_names(at, written);
        NamedValues(written.iter().map(|(name, number)| (self.names.values.intern(name), *number)).collect())
    }

    /// Makes a formula over fixed values part of the literal, so that it costs nothing in play.
    pub(super) fn folded(&self, amount: Amount) -> Amount {
        let has_values = self.own_values.as_ref().is_some_and(|own| !own.written.is_empty());
        let constant = amount.formula.as_ref().filter(|_| has_values).and_then(Formula::constant);
        match constant.map(|constant| amount.flat + constant) {
            Some(flat) if flat.is_finite() => Amount { flat, formula: None },
            _ => amount,
        }
    }
}

impl Formula {
    /// What it comes to, if it reads nothing and does not fail.
    pub(crate) fn constant(&self) -> Option<Magnitude> {
        (!self.expression.reads(|_| true)).then(|| self.expression.evaluate(&|_| Ok(Magnitude::ZERO)).ok())?
    }
}
