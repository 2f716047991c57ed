//! The effect that changes a value, a stat or a local.

use crate::definitions::{
    AttributeOperation, CardQueryUse, ChangeLifetime, Concern, EffectDefinition, EffectKind, NumberOrFormula,
    partial_definition,
};

partial_definition! {
    pub(crate) struct ChangeValueEffect {
        /// What it changes, written as a formula reads it: `values.hit`, `card.values.hit`, `target.stats.speed` or
        /// `locals.roll`.
        pub variable: Option<String>,
        #[serde(default)]
        pub operation: AttributeOperation,
        pub value: Option<NumberOrFormula>,
        /// How long the change lasts. The default is `Encounter` during a fight, and `Run` between fights.
        pub lifetime: Option<ChangeLifetime>,
        /// Makes the change to each of these cards, which `variable` and `value` read as `card`.
        pub cards: Option<Box<CardQueryUse>>,
    }
}

impl EffectDefinition {
    /// The rest of the variable that it changes, if that starts with `root`.
    pub(crate) fn changed_under(&self, root: &str) -> Option<&str> {
        let EffectKind::ChangeValue(fields) = &self.kind else { return None };
        let (first, rest) = fields.variable.as_ref()?.split_once('.')?;
        first.eq_ignore_ascii_case(root).then_some(rest)
    }

    /// That of its type, unless it changes a number of its target.
    pub(crate) fn concern(&self) -> Concern {
        if self.changed_under("target").is_some() { Concern::Target } else { self.effect_type().concern() }
    }
}
