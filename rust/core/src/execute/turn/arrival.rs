//! The formulas that are worked out once, as an actor arrives or a status is gained.

use crate::definitions::{AttributeOperation, ChangeLifetime};
use crate::error::fail;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::Context;
use crate::rules::*;
use crate::state::{ActorId, ValueChange, ValueKey};

impl<O: Observer> Executor<'_, O> {
    /// To be called before any event tells of the actor.
    #[inline]
    pub(crate) fn work_out_actor(&mut self, actor: ActorId) -> ExecResult {
        match self.state().entity_of(self.rules, actor) {
            Some(entity) if !entity.formulas.is_empty() => self.work_out_entity(actor, entity),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn work_out_entity(&mut self, actor: ActorId, entity: &Entity) -> ExecResult {
        for (number, formula) in &entity.formulas {
            let value = self.roll_formula(formula, &Context::of(actor))?;
            match *number {
                EntityNumber::Stat(stat) => {
                    self.writer.prepare_actor(actor, |state| *state.stat_slot(actor, stat) = Some(value))
                }
                EntityNumber::Resource(id) => {
                    let resource = &self.rules.resources[id];
                    let pool = resource.pool_of(value);
                    if let Err(reason) = resource.check_pool(pool) {
                        fail!(
                            FormulaFailed,
                            "`{}` gives {} a {} of {value}, but {reason}",
                            formula.text,
                            entity.name,
                            resource.label.id
                        );
                    }
                    self.writer.prepare_actor(actor, |state| *state.pool_slot(actor, id) = Some(pool));
                }
            }
        }
        Ok(())
    }

    /// For the status, modifier or relic at `index`, which has just been gained.
    #[inline(never)]
    pub(crate) fn work_out_attachment(&mut self, index: usize) -> ExecResult {
        let held = self.state().attachments[index];
        let source = held.source.unwrap_or(self.state().leader());
        let context = &Context::of(source).within(&held, self.state().bearers(held.holder).next().unwrap_or(source));
        for (name, formula) in &self.rules.attachments[held.rule].value_formulas {
            let (key, value) = (ValueKey::Attachment(held.id, *name), self.roll_formula(formula, context)?);
            self.writer
                .change_value(ValueChange::new(key, AttributeOperation::Set, value, ChangeLifetime::Run), false)?;
        }
        Ok(())
    }
}
