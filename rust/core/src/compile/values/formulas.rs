//! The values that are formulas. Each is worked out once: as a card or an action is played, a status is gained, or an
//! actor arrives.

use serde_json::json;

use crate::compile::compiler::Compiler;
use crate::compile::effect::ActionScope;
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    /// Compiles each of the definition's formulas by its name and text, after the others that it reads.
    fn each_value_formula<T>(
        &mut self,
        at: &Place,
        mut compile: impl FnMut(&mut Self, &Place, (&str, &str)) -> Option<T>,
    ) -> Option<Vec<T>> {
        let written = self.own_values.iter().flat_map(|own| &own.written).take(super::MAX_VALUES);
        let mut left: Vec<_> = written
            .filter_map(|(name, value)| match value {
                NumberOrFormula::Formula(text) => Some((name.clone(), text.clone(), self.paths_read(text))),
                NumberOrFormula::Number(_) => None,
            })
            .collect();
        let mut compiled = Vec::new();
        while !left.is_empty() {
            let pending: Vec<_> = left.iter().map(|(name, ..)| name.clone()).collect();
            let is_pending = |path: &String| {
                path.strip_prefix("values.")
                    .is_some_and(|read| pending.iter().any(|name| name.eq_ignore_ascii_case(read)))
            };
            // With none ready, the formulas read each other in a circle, which compiling the first one reports.
            let ready = left.iter().position(|(.., reads)| !reads.iter().any(is_pending));
            let (name, text, _) = left.remove(ready.unwrap_or(0));
            self.own_values.as_mut()?.pending = pending;
            compiled.push(compile(self, &at.field("values").field(&name), (&name, &text)));
            self.own_values.as_mut()?.pending.clear();
        }
        compiled.into_iter().collect()
    }

    /// For a status, modifier, relic or entity: the formulas in the order in which they are worked out.
    pub(crate) fn value_formulas<I>(
        &mut self,
        at: &Place,
        visible: Visible,
        id: impl Fn(&Symbols, &str) -> Option<I>,
    ) -> Option<Vec<(I, Formula)>> {
        self.each_value_formula(at, |compiler, at, (name, text)| {
            Some((id(&compiler.names, name)?, compiler.rolled_formula(at, text, visible)?))
        })
    }

    /// For a card or an action: effects that keep each formula's result in a local, to run before its others.
    pub(crate) fn value_effects(&mut self, at: &Place, scope: &mut ActionScope) -> Option<Vec<Effect>> {
        self.each_value_formula(at, |compiler, at, (name, text)| {
            let variable = format!("values.{name}");
            scope.outputs.intern(&variable);
            let written =
                json!({ "type": EffectType::ChangeValue, "variable": variable, "operation": "Set", "value": text });
            let mut effect: EffectDefinition = serde_json::from_value(written).ok()?;
            // It takes no position from the effects that a description counts.
            effect.provenance = Some(Box::new(Provenance { place: at.text(), namespace: None, is_undescribed: true }));
            compiler.root_effect(at, &effect, scope)
        })
    }
}
