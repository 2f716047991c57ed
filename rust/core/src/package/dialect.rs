//! Definitions that were written for another engine become ordinary content as they load. So saves, patches and
//! transformed cards never need to know where a part came from.

use crate::formula::group_left_to_right;
use crate::json::{Filled, Origin, Rewriter, Shapes, Written, rewrite};

/// Fields that hold a formula, other than those that end in `Formula` and those that also take a number.
const FORMULA_FIELDS: [&str; 6] = ["formula", "formulaValue", "condition", "expression", "orderBy", "price"];

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Dialect {
    /// Formulas go strictly left to right, a lost target fails the action, a fallback is not retried, no
    /// `activation.started` flow runs in an encounter's first turn, a recipe takes what was there as the action began,
    /// and a dynamic payload needs its applier.
    HeroScript,
}

impl Dialect {
    pub(super) fn translate(self, shapes: &Shapes, definition: &Origin, is_patch: bool) -> Origin {
        let Self::HeroScript = self;
        rewrite(shapes, definition, &HeroScript { is_patch })
    }
}

struct HeroScript {
    is_patch: bool,
}

impl Rewriter for HeroScript {
    fn text(&self, field: &str, or_number: bool, text: &str) -> Option<String> {
        // Only a named formula can be nothing but text.
        let is_named = field.is_empty();
        let is_formula = is_named || or_number || FORMULA_FIELDS.contains(&field) || field.ends_with("Formula");
        is_formula.then(|| group_left_to_right(text)).flatten()
    }

    fn default(&self, object: &Written) -> Option<(&'static str, Filled)> {
        // A patch merges into the top of a definition only: effects and steps lie in lists, which it replaces whole.
        let defaults = [
            (true, "targetLoss", Filled::Object),
            (object.takes("retarget"), "policy", Filled::Text("Fail")),
            (object.says("onInsufficient", "ExecuteFallbackAndRetry"), "retryAfterFallback", Filled::Bool(false)),
            (!self.is_patch, "selectionTiming", Filled::Text("ActionStart")),
            (true, "missingSource", Filled::Text("Fail")),
            (!self.is_patch, "skipsFirstActivation", Filled::Bool(true)),
        ];
        defaults
            .into_iter()
            .find(|(applies, field, _)| *applies && object.takes(field))
            .map(|(_, field, to)| (field, to))
    }
}
