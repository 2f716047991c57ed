//! Compiles the histories that formulas have been seen to read.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::compile::compiler::{Compiler, name};
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

/// A series whose history is still to be compiled.
#[derive(Clone, Copy)]
pub(crate) struct WantedSeries {
    /// Its position in the catalog.
    pub history: usize,
    pub narrowing: Narrowing,
    pub span: HistorySpan,
}

impl Compiler<'_> {
    /// To be called after every other formula. One that nothing reads may name zones that this mode lacks.
    pub(crate) fn histories(&mut self) -> Option<Histories> {
        let (mut compiled, mut series) = (BTreeMap::new(), Vec::new());
        // The formulas of one history may ask for more.
        while let Some(&WantedSeries { history, narrowing, span }) = self.wanted_series.get(series.len()) {
            let definition = &self.catalog.histories[history];
            let rule = compiled.entry(history).or_insert_with(|| {
                self.history(&Place::of(kind::HISTORIES, definition), definition.value.as_ref()?).map(Arc::new)
            });
            series.push(rule.clone().map(|history| Series { history, narrowing, span }));
        }
        Some(Histories::new(series.into_iter().collect::<Option<_>>()?))
    }

    fn history(&mut self, at: &Place, history: &HistoryDefinition) -> Option<HistoryRule> {
        use On::*;
        let on = history.on.kind();
        let has_happened =
            !matches!(on, BeforeApplication | BeforeDefeat | BeforeMove | BeforePlay | Gained | Lost | Idle);
        self.diagnostics.ensure(has_happened, &at.field("on"), format_args!("a history cannot count `{on:?}`"))?;
        let trigger = self.trigger(at, None, &history.filters(), &[])?;
        self.answered = trigger.event;
        let condition = self.optional_formula(at, ("condition", &history.condition), Visible::EVENT);
        let amount = self.optional_formula(at, ("amount", &history.amount), Visible::EVENT);
        self.answered = None;
        Some(HistoryRule {
            description: name(&history.description),
            plural: name(&history.plural),
            trigger: Trigger { condition: condition?, ..trigger },
            amount: amount?,
        })
    }
}
