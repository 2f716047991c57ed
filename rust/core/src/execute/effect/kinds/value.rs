//! Changing a value, a stat or a local.

use crate::Magnitude;
use crate::definitions::{AttributeOperation, ChangeLifetime};
use crate::error::fail;
use crate::execute::effect::{Proc, Resolved};
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::magnitude::PAST_THE_LIMIT;
use crate::query::{Change, Context, Output};
use crate::rules::*;
use crate::state::{ActorId, Card, ValueChange, ValueKey};

impl<'a, O: Observer> Executor<'a, O> {
    /// `amount` is the effect's, unless it works one out for each of its cards.
    #[inline(never)]
    pub(super) fn edit_value(
        &mut self,
        (effect, edit): (&Effect, &'a ValueEdit),
        amount: Magnitude,
        context: &Context,
    ) -> ExecResult<Change> {
        let Some(query) = &edit.cards else {
            let applied = self.edit_one_value(edit, amount, context)?;
            return Ok(Change { requested: applied, applied, ..Change::default() });
        };
        let mut applied = Magnitude::ZERO;
        let change = self.handling_cards(effect, |executor| {
            executor.with_cards((query, context.pile_owner()), context, &|_, _, _| true, |executor, found| {
                for (card, _) in found {
                    let context = &Context { card: Some(card), ..*context };
                    executor.draw_for(edit.amount.formula.as_ref(), context)?;
                    let amount = executor.reader().amount(&edit.amount, context)?;
                    applied += executor.edit_one_value(edit, amount, context)?;
                    executor.note_handled(*card);
                }
                Ok(())
            })?;
            Ok(None)
        })?;
        Ok(Change { requested: applied, applied, ..change })
    }

    /// Gives the difference that it makes.
    fn edit_one_value(&mut self, edit: &ValueEdit, amount: Magnitude, context: &Context) -> ExecResult<Magnitude> {
        let reader = self.reader();
        let of_card = |card: Option<&Card>, name| {
            let Some(card) = card else { return Ok(None) };
            reader.note_card_sought(card.id);
            reader.value_of_card(card, name).map(|value| Some((ValueKey::Card(card.id, name), value)))
        };
        let found = match edit.variable {
            // A local has its own way of landing.
            Writable::Local(_) => None,
            Writable::Own(value) => {
                let key = reader.own_key(value, context);
                Some((key, self.state().value_changes.applied_to(key, value.base)))
            }
            Writable::Card(name) => of_card(context.card, name)?,
            Writable::EventCard(name) => of_card(context.event.and_then(|event| event.card.as_ref()), name)?,
            Writable::Stat(role, stat) => {
                let actor = reader.actor(role, context)?;
                Some((ValueKey::Stat(actor, stat), self.state().stat(actor, stat).unwrap_or_default()))
            }
            Writable::Attachments(role, rule, name) => {
                return self.edit_attachments(edit, amount, (reader.actor(role, context)?, rule, name));
            }
        };
        found.map_or(Ok(Magnitude::ZERO), |found| self.write_value(edit, amount, found))
    }

    fn edit_attachments(
        &mut self,
        edit: &ValueEdit,
        amount: Magnitude,
        (bearer, rule, name): (ActorId, AttachmentId, ValueName),
    ) -> ExecResult<Magnitude> {
        let mut applied = Magnitude::ZERO;
        for index in 0..self.state().attachments.len() {
            let held = &self.state().attachments[index];
            if held.rule == rule && self.state().covers(held.holder, bearer) {
                let before = self.state().value_of_attachment(&self.rules.attachments[rule], held.id, name);
                applied += self.write_value(edit, amount, (ValueKey::Attachment(held.id, name), before))?;
            }
        }
        Ok(applied)
    }

    fn write_value(
        &mut self,
        edit: &ValueEdit,
        amount: Magnitude,
        (key, before): (ValueKey, Magnitude),
    ) -> ExecResult<Magnitude> {
        self.spend(1)?;
        let after = edit.operation.apply(before, amount);
        if !after.is_finite() {
            fail!(CalculationFailed, "`{}` would be {PAST_THE_LIMIT}", edit.text);
        }
        let is_played = match key {
            ValueKey::Card(card, _) => self.work.resolving.contains(&card),
            ValueKey::Stat(actor, stat) => self.check_stat_bounds(actor, stat, after).map(|()| false)?,
            ValueKey::Attachment(..) => false,
        };
        let lifetime = self.lifetime_or_usual(edit.lifetime);
        self.writer.change_value(ValueChange::new(key, edit.operation, amount, lifetime), is_played)?;
        Ok(after - before)
    }

    /// Takes the place of the impact of an effect that changes a local. A step is open.
    #[inline(never)]
    pub(crate) fn assign_local(
        &mut self,
        proc: &Proc<'a, '_>,
        (id, edit): (OutputId, &ValueEdit),
        context: &Context,
    ) -> ExecResult {
        let mut resolved = Resolved::new(proc.sequence.effect);
        resolved.values.amount = self.world(context).amount(&edit.amount, context)?;
        if self.is_forecasting() {
            self.note_forecast(proc, context, &resolved);
        }
        self.set_local(id, edit.operation, resolved.values.amount, context)?;
        self.close_step(proc, None);
        Ok(())
    }

    /// Locals are kept with the outputs of the action, so they last exactly as long.
    pub(crate) fn set_local(
        &mut self,
        id: OutputId,
        operation: AttributeOperation,
        amount: Magnitude,
        context: &Context,
    ) -> ExecResult {
        let applied = operation.apply(self.reader().local(id, context), amount);
        if !applied.is_finite() {
            fail!(CalculationFailed, "a local would be {PAST_THE_LIMIT}");
        }
        let (outputs, last) = (&mut self.work.memory.outputs, Change { applied, ..Change::default() });
        match outputs[context.first_output as usize..].iter_mut().find(|kept| kept.id == id) {
            Some(kept) => kept.last = last,
            None => outputs.push(Output { id, target: context.owner, last, total: last }),
        }
        Ok(())
    }

    /// As the actor's turn ends. A stat that goes back can cost a tag, which triggers answer.
    #[inline(never)]
    pub(crate) fn expire_turn_values(&mut self, actor: ActorId) -> ExecResult {
        let rules = self.rules;
        self.writer.expire_values(|state, change| {
            let is_actors = || match change.key {
                ValueKey::Card(card, _) => {
                    state.find_card(rules, card).and_then(|spot| spot.pile.owner).is_none_or(|owner| owner == actor)
                }
                ValueKey::Attachment(instance, _) => state
                    .attachment_index(instance)
                    .is_none_or(|index| state.covers(state.attachments[index].holder, actor)),
                ValueKey::Stat(owner, _) => owner == actor,
            };
            change.lifetime == ChangeLifetime::Turn && is_actors()
        });
        self.react_guarded(Default::default())
    }
}
