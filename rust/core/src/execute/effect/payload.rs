//! Payloads: each application adds a lot of stacks that share one value.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::Magnitude;
use crate::calculation::Quantity;
use crate::definitions::{Evaluation, MissingSource, PayloadReapply, Stacking};
use crate::error::fail;
use crate::execute::halt::ExecResult;
use crate::execute::writer::Application;
use crate::execute::{Executor, Observer};
use crate::query::{Context, Reader, Share, Working};
use crate::rules::*;
use crate::state::{ActorId, Attachment, Holder, Lot, LotValue};

pub(crate) type Lots = SmallVec<[Lot; 4]>;

/// What a payload's calculation is for, as the trace names it.
#[derive(Debug)]
struct Payload;

impl<'a, O: Observer> Executor<'a, O> {
    /// The state that calculations read: the live one, or the one from before a recipe's consumption.
    #[inline(always)]
    pub(crate) fn world(&self, context: &Context) -> Reader<'a, '_> {
        let snapshot = context.carried.and_then(|carried| carried.world);
        Reader { state: snapshot.map_or(self.state(), |index| &self.work.snapshots[index]), ..self.reader() }
    }

    /// The value of one stack.
    fn calculate_payload(
        &mut self,
        payload: &PayloadRule,
        bound: Option<&BoundBase>,
        context: &Context,
    ) -> ExecResult<Quantity> {
        self.spend(1)?;
        let retagged = bound.map(|bound| bound.calculation(self.rules, &payload.calculation));
        let (calculation, reader) = (retagged.unwrap_or(&payload.calculation), self.world(context));
        let base = bound.and_then(|bound| bound.amount.as_ref()).unwrap_or(&payload.base);
        let mut working = Working::new(reader.amount(base, context)?);
        reader.calculate(calculation, context, O::DETAIL, &mut working)?;
        let quantity = reader.quantity(calculation, calculation.convert(working.unconverted)?, None, context);
        self.trace_calculation(&Payload, calculation, &working, None, context);
        Ok(quantity)
    }

    /// Applies a status or modifier that has payloads, which are captured before its own stacks can influence them.
    #[inline(never)]
    pub(crate) fn attach_with_payloads(
        &mut self,
        application: Application,
        bindings: &PayloadBindings,
        context: &Context,
    ) -> ExecResult<i64> {
        let Application { rule: id, holder, .. } = application;
        let (rule, mut captured) = (&self.rules.attachments[id], SmallVec::<[_; 2]>::new());
        for payload in &rule.payloads {
            let bound = bindings.iter().find(|(name, _)| *name == payload.name).map(|(_, bound)| bound);
            captured.push(match payload.evaluation {
                Evaluation::Snapshot => {
                    LotValue::Fixed(self.calculate_payload(payload, bound.map(Arc::as_ref), context)?)
                }
                Evaluation::Dynamic => LotValue::Live(bound.cloned()),
            });
        }
        let gained = self.attach(application)?;
        let Some(&held) = self.state().attachments.iter().rfind(|held| (held.rule, held.holder) == (id, holder)) else {
            return Ok(gained);
        };
        let replaces = rule.payload_reapply == PayloadReapply::ReplaceAll || rule.stacking == Stacking::Replace;
        if replaces {
            self.writer.drop_lots(held.id);
        }
        let stacks = if replaces { held.stacks } else { gained as i32 };
        for (payload, value) in rule.payloads.iter().zip(captured).filter(|_| stacks > 0) {
            if self.state().lots_of(held.id, payload.name).count() >= MAX_LOTS {
                fail!(LimitExceeded, "`{}` already has {MAX_LOTS} lots of stacks", rule.label.id);
            }
            self.writer.add_lot(Lot {
                attachment: held.id,
                payload: payload.name,
                stacks,
                source: Some(context.source),
                value,
            });
        }
        Ok(gained)
    }

    /// One instance's lots of a payload, oldest first. Stacks that no effect applied come first, with the plain base.
    pub(crate) fn lots(&self, attachment: &Attachment, name: PayloadName) -> Lots {
        let mut lots: Lots = self.state().lots_of(attachment.id, name).cloned().collect();
        let stacks = lots.iter().fold(attachment.stacks, |left, lot| left.saturating_sub(lot.stacks));
        if stacks > 0 {
            lots.insert(
                0,
                Lot {
                    attachment: attachment.id,
                    payload: name,
                    stacks,
                    source: attachment.source,
                    value: LotValue::Live(None),
                },
            );
        }
        lots
    }

    /// Adds up value times stacks over the instances' lots, and keeps every receipt.
    pub(crate) fn sum_payload(
        &mut self,
        name: PayloadName,
        instances: &[(Attachment, Lots)],
        context: &Context,
    ) -> ExecResult<Share> {
        let (rules, mut sum) = (self.rules, None::<Quantity>);
        for (attachment, lots) in instances {
            let (rule, id) = (&rules.attachments[attachment.rule], &rules.names.payloads[name]);
            let Some(payload) = rule.payloads.iter().find(|payload| payload.name == name) else {
                fail!(MissingValue, "`{}` has no payload `{id}`", rule.label.id);
            };
            let bearer = if let Holder::Actor(actor) = attachment.holder { actor } else { context.owner };
            for lot in lots {
                let each = match (&lot.value, self.payload_source(payload, lot, bearer)) {
                    (LotValue::Fixed(quantity), _) => quantity.clone(),
                    (LotValue::Live(bound), Some(source)) => {
                        let context =
                            Context { source, target: Some(bearer), carried: context.carried, ..Context::of(bearer) };
                        self.calculate_payload(payload, bound.as_deref(), &context)?
                    }
                    (_, None) if payload.missing_source == MissingSource::SkipContribution => continue,
                    (_, None) => fail!(
                        MissingValue,
                        "the payload `{id}` of `{}` is dynamic, and its source is gone",
                        rule.label.id
                    ),
                };
                sum = Some(each.added_to(sum, Magnitude::from(lot.stacks))?);
            }
        }
        let Some(quantity) = sum else {
            fail!(MissingValue, "no lot of the payload `{}` has its source", rules.names.payloads[name])
        };
        Ok(Share { quantity, account: None })
    }

    /// A snapshot that was never taken has no policy for a missing source, so its bearer stands in.
    fn payload_source(&self, payload: &PayloadRule, lot: &Lot, bearer: ActorId) -> Option<ActorId> {
        let uses_bearer =
            payload.missing_source == MissingSource::UseOwner || payload.evaluation == Evaluation::Snapshot;
        lot.source.filter(|source| self.state().is_alive(*source)).or(uses_bearer.then_some(bearer))
    }

    /// The quantity that a parameter names as its input.
    #[inline(never)]
    pub(crate) fn input(&mut self, input: Input, context: &Context) -> ExecResult<Share> {
        let fed = match input {
            Input::Aggregate(index) => context.carried.and_then(|carried| carried.aggregates.get(index)),
            Input::Overflow => context.carried.and_then(|carried| carried.overflow),
            Input::Payload(name) => {
                match self.state().attachment_index(context.instance).map(|index| self.state().attachments[index]) {
                    Some(attachment) => {
                        return self.sum_payload(name, &[(attachment, self.lots(&attachment, name))], context);
                    }
                    None => None,
                }
            }
        };
        let Some(fed) = fed else { fail!(MissingValue, "the stacks that the input comes from are not there") };
        Ok(fed.clone())
    }
}
