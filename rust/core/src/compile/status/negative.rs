//! Statuses whose stacks may be below zero, and the effects that take them there.

use cardwright_tags::TagMask;

use crate::compile::compiler::Compiler;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

impl AttachmentDefinition {
    /// Stacks that carry payloads or feed recipes are counted things, whatever it says.
    pub(crate) fn goes_below_zero(&self) -> bool {
        self.can_be_negative && self.payload_parameters.is_empty() && self.consumption.allowed_recipe_ids.is_empty()
    }
}

impl Compiler<'_> {
    /// What it is classified as below zero, where a help is a harm.
    pub(super) fn negative_tags(&self, definition: &AttachmentDefinition, tags: &TagMask) -> Option<TagMask> {
        let (helpful, harmful) = (&self.mode.helpful_tags, &self.mode.harmful_tags);
        definition.goes_below_zero().then(|| {
            let mut negative = tags.clone();
            helpful.iter().chain(harmful.iter()).for_each(|tag| negative.remove(tag));
            if tags.intersects(helpful) {
                harmful.iter().for_each(|tag| negative.union_with(self.names.tags.closure(tag)));
            }
            negative
        })
    }

    /// Checks the stacks that an effect or an entity states for a status.
    pub(crate) fn check_stacks(&mut self, at: &Place, status: AttachmentId, stacks: i32) -> Option<()> {
        let outline = &self.catalog.outlines[status];
        let rule = match stacks {
            1.. => return Some(()),
            ..0 if outline.can_be_negative => return Some(()),
            ..0 => format!("{stacks} stacks are out of range, since `{}` lacks `canBeNegative`", outline.id),
            0 => "0 stacks are out of range".to_owned(),
        };
        self.diagnostics.report(at, "out_of_range", rule);
        None
    }

    pub(crate) fn stack_sign(&self, effect: &EffectDefinition) -> StackSign {
        let EffectKind::ApplyStatus(fields) = &effect.kind else { return StackSign::Positive };
        let status = fields.status_id.as_ref().and_then(|id| self.names.require_attachment(Store::Status, id).ok());
        match (fields.status_stacks, &fields.stacks_formula) {
            _ if !status.is_some_and(|status| self.catalog.outlines[status].can_be_negative) => StackSign::Positive,
            (Some(..0), _) => StackSign::Negative,
            (_, Some(formula)) if self.is_never_positive(formula) => StackSign::Negative,
            (_, Some(_)) => StackSign::Either,
            _ => StackSign::Positive,
        }
    }
}
