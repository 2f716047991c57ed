//! A definition's `values`, and how its own formulas come to see them.

pub(super) mod catalog;
mod formulas;

use super::compiler::{Compiler, is_identifier};
use super::place::Place;
use crate::Magnitude;
use crate::definitions::{NumberOrFormula, ValuesDefinition};
use crate::rules::*;

const MAX_VALUES: usize = 64;

/// What `values.<name>` means in the definition that is being compiled.
#[derive(Clone)]
pub(super) struct OwnValues {
    pub kind: SourceKind,
    pub written: ValuesDefinition,
    /// The numbers among them that an effect may change.
    pub changed: Vec<String>,
    /// The formulas among them that are worked out no earlier than the one that is being compiled.
    pub pending: Vec<String>,
}

impl Compiler<'_> {
    /// Runs `compile` with these as the own values of the definition at `at`.
    pub(super) fn with_values<T>(
        &mut self,
        (at, kind, written): (&Place, SourceKind, &ValuesDefinition),
        compile: impl FnOnce(&mut Self) -> T,
    ) -> T {
        // An action has no instance that could keep a change.
        let is_changed =
            |name: &&String| kind != SourceKind::Action && self.catalog.changed_values.includes(at.id(), name);
        let changed = written.keys().filter(is_changed).cloned().collect();
        let outer = self.own_values.replace(OwnValues { kind, written: written.clone(), changed, pending: Vec::new() });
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
        let values = written.iter().map(|(name, value)| {
            let number = if let NumberOrFormula::Number(number) = value { Some(*number) } else { None };
            let is_changed = self.own_values.as_ref().is_some_and(|own| own.changed.contains(name));
            NamedValue { name: self.names.values.intern(name), number, is_fixed: number.is_some() && !is_changed }
        });
        NamedValues(values.collect())
    }

    /// What a formula over fixed values comes to. As a literal, it costs nothing in play.
    pub(super) fn fixed_number(&self, formula: &Formula) -> Option<Magnitude> {
        let has_values = self.own_values.as_ref().is_some_and(|own| !own.written.is_empty());
        let is_fixed = has_values && !formula.expression.reads(|_| true);
        is_fixed.then(|| formula.expression.evaluate(&|_| Ok(Magnitude::ZERO)).ok())?
    }

    pub(super) fn folded(&self, amount: Amount) -> Amount {
        match amount.formula.as_ref().and_then(|formula| self.fixed_number(formula)).map(|fixed| amount.flat + fixed) {
            Some(flat) if flat.is_finite() => Amount { flat, formula: None },
            _ => amount,
        }
    }

    /// Likewise, for the effect's repeats and its count.
    pub(super) fn fold_counts(&self, effect: &mut Effect) {
        let fixed = |formula: &Formula, most: u32| {
            let number = self.fixed_number(formula).filter(|number| number.is_whole())?.get();
            (1.0..=f64::from(most)).contains(&number).then_some(number as u32)
        };
        if let Repeat::Computed(formula) = &effect.repeat
            && let Some(count) = fixed(formula, MAX_REPEAT)
        {
            effect.repeat = Repeat::Fixed(count);
        }
        let count = effect.count_formula.as_ref().and_then(|formula| fixed(formula, MAX_CARD_COUNT.unsigned_abs()));
        if let Some(count) = count {
            let is_flow = effect.kind == crate::definitions::EffectType::CardZoneFlow;
            *(if is_flow { &mut effect.literals.card_count } else { &mut effect.literals.stacks }) = Some(count as i32);
            effect.count_formula = None;
        }
    }
}
