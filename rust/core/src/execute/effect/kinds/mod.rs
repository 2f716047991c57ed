//! What each kind of effect does as it lands. All that the kinds share is in [`impact`](super::impact).

mod attachment;
mod board;
mod card_query;
mod cards;
mod choose;
mod condense;
mod field;
mod offer;
mod pool;
mod raise;
mod resource;
mod reward;
mod stat;
mod value;

pub(crate) use card_query::FoundCard;

use crate::execute::effect::Resolved;
use crate::execute::halt::ExecResult;
use crate::execute::turn::Falls;
use crate::execute::writer::PoolEdit;
use crate::execute::{Executor, Observer};
use crate::query::{Change, Context};
use crate::rules::*;

impl<'a, O: Observer> Executor<'a, O> {
    /// Makes the effect's change. `falls` says when those whom it defeats fall.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn apply(
        &mut self,
        effect: &'a Effect,
        context: &Context,
        resolved: &mut Resolved<'a>,
        falls: Falls,
    ) -> ExecResult<Change> {
        let (target, values) = (context.target.unwrap_or(context.owner), resolved.values);
        // Most impacts change a resource. With a result of its own, such a change stays in registers.
        let change = match effect.mutation {
            Mutation::Resource { resource, field, operation } => {
                let edit = PoolEdit { resource, field, operation, amount: values.amount };
                return self.apply_to_resource(edit, [context.source, target], &mut resolved.settlements, falls);
            }
            Mutation::Attach { attachment, holder } => {
                self.apply_attachment((attachment, holder), effect, &values, context)
            }
            Mutation::Detach { attachment, holder } => self.detach((attachment, holder), values.stacks, context),
            Mutation::Dispel(ref rule) => Ok(self.dispel(rule, target, context.source)),
            Mutation::Stat { stat, operation, is_for_run } => {
                self.change_stat((target, stat), operation, values.amount, is_for_run)
            }
            Mutation::Raise(ref raise) => self.raise_event(effect, raise, context),
            Mutation::Value(ref edit) => self.edit_value((effect, edit), values.amount, context),
            Mutation::Offer(ref rule) => self.make_offer(rule, context, values.card_count),
            Mutation::Choose(ref rule) => self.ask(effect, rule, context, values.card_count),
            Mutation::Cards(ref work) => self.work_on_cards(effect, work, context, values.card_count),
            Mutation::Flow { flow, card, ref instances } => {
                self.run_effect_flow(effect, (flow, card, instances.as_deref()), context, values.card_count)
            }
            Mutation::DrawFromPool(pool, flow) => self.draw_from_pool(effect, (pool, flow), context, values.card_count),
            Mutation::Field(ref change) => self.change_field(change, context, target),
            // A cue is only its event, and a condensation has its own way of landing.
            Mutation::Cue | Mutation::Group { .. } | Mutation::Condense(_) => Ok(Change::default()),
        }?;
        Ok(change)
    }
}
