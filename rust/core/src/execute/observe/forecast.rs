//! The numbers to print on a card or an intent, found by running its effects on a copy of the state.
//!
//! Every roll is taken to fail, so the numbers reveal nothing. An effect that does not run that way is calculated
//! as if it did, against the present state. One whose numbers rest on secret cards has none.

use crate::Magnitude;
use crate::execute::commands::Performance;
use crate::execute::effect::{Proc, Resolved, Rolls, Sequence};
use crate::execute::halt::ExecResult;
use crate::execute::writer::WriterSpace;
use crate::execute::{Events, Executor, Observer, Workspace};
use crate::query::Context;
use crate::random::Source;
use crate::record::Account;
use crate::rules::*;
use crate::state::{ActorId, Card, Deal, Price, State};
use crate::table::Id;

/// One effect's numbers at its first impact.
#[derive(Clone, Debug)]
pub(crate) struct Forecast {
    pub node: u32,
    pub repeat: u32,
    /// Its amount is what the effect deals before a capacity, such as block, absorbs any.
    pub values: Values,
    pub account: Option<Account>,
    /// The sum over its repeats: of the impacts if all of them landed, and otherwise as calculated.
    pub total: Magnitude,
    /// With `random` at its other extreme, where the action uses that.
    pub other_extreme: Option<Box<Self>>,
    /// If the effect ran, and was not merely calculated: its sequence, and its impacts so far with their sum.
    landed: Option<(u32, u32, Magnitude)>,
}

impl Forecast {
    /// Without a `target`, against a stand-in that has no status. An effect whose numbers fail is left out.
    pub(crate) fn of(
        rules: &Rules,
        state: &State,
        actor: ActorId,
        (action, card): (&Action, Option<&Card>),
        target: Option<ActorId>,
    ) -> Vec<Self> {
        let (mut lowest, has_draws) = Self::at_extreme(rules, state, actor, (action, card), (target, false));
        if has_draws {
            let (highest, _) = Self::at_extreme(rules, state, actor, (action, card), (target, true));
            for other in highest {
                if let Some(forecast) = lowest.iter_mut().find(|forecast| forecast.node == other.node) {
                    forecast.other_extreme = Some(Box::new(other));
                }
            }
        }
        lowest
    }

    /// The least and the most that `random` can make of one of its numbers.
    pub(crate) fn range(&self, number: impl Fn(&Self) -> Option<Magnitude>) -> Option<[Magnitude; 2]> {
        let one = number(self)?;
        let other = self.other_extreme.as_deref().and_then(number).unwrap_or(one);
        Some([one.min(other), one.max(other)])
    }

    /// Also tells whether a formula used `random`.
    fn at_extreme(
        rules: &Rules,
        state: &State,
        actor: ActorId,
        (action, card): (&Action, Option<&Card>),
        (target, is_highest): (Option<ActorId>, bool),
    ) -> (Vec<Self>, bool) {
        let (mut state, mut work) = (state.clone(), Workspace::default());
        work.writing.recorder.forecasts_highest = is_highest;
        let target = target.unwrap_or_else(|| state.add_stand_in(rules, SideId::from_index(1)));
        work.writing.what_if.hypothesis = Some(Source::Script(Vec::new()));
        work.writing.what_if.deal = Some(Deal { known: card.iter().map(|card| card.id).collect(), ..Deal::default() });
        work.writing.recorder.forecasts = Some((target, Vec::new()));
        let mut executor = Executor::<Events>::new(rules, &mut state, &mut work);
        executor.writer.reach_present(&[]);
        let spot = card.and_then(|card| executor.state().find_card(rules, card.id));
        executor.work.memory.being_played.extend(card.zip(spot).map(|(card, spot)| (card.id, spot.pile.index)));
        let mut buffer = Price::new();
        // A price that cannot be worked out reads as nothing paid.
        let reader = executor.reader().about_card(card.map_or(0, |card| card.id));
        let price = reader
            .price(actor, reader.with_checks(actor, action), &action.cost_options[0], &mut buffer)
            .unwrap_or_default();
        executor.estimate(&action.effects, &Context { paid: price, ..Context::of(actor) }.on(card), target, None);
        executor.work.memory.clear_results();
        executor.writer.space.knowledge.settle_reads();
        executor.frame.steps = 0;
        let targets = if action.targeting == Targeting::Automatic(Aim::Owner) { actor } else { target };
        // However it ends, the numbers up to that point stand.
        executor.work.resolving.extend(card.map(|card| card.id));
        let _ = executor.perform(action, &Performance { card, ..Performance::new(actor, price, &[targets]) });
        let recorder = work.writing.recorder;
        (recorder.forecasts.map(|(_, forecasts)| forecasts).unwrap_or_default(), recorder.has_forecast_draws)
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    fn estimate(&mut self, effects: &'a [Effect], context: &Context, selected: ActorId, parent: Option<&Proc<'a, '_>>) {
        for effect in effects {
            let target = if matches!(effect.aim, Aim::Owner | Aim::AllAllies) { context.owner } else { selected };
            self.writer.space.knowledge.settle_reads();
            let context = &Context { selected: Some(selected), ..*context };
            let count = self.repeat_count(effect, context, &[selected]).unwrap_or(0);
            let sequence = Sequence {
                id: self.frame.next_serial(),
                effect,
                count: count.max(1),
                selected: &[],
                entry: None,
                parent,
                hop: None,
            };
            let proc = Proc::new(self.frame.next_serial(), 0, &sequence);
            self.frame.steps = 0;
            // An effect whose numbers fail has no forecast.
            let _ = self.estimate_repeats(&proc, &context.aimed(Some(target)), count);
            self.estimate(&effect.before, context, target, Some(&proc));
            self.estimate(&effect.after, context, target, Some(&proc));
        }
    }

    fn estimate_repeats(&mut self, first: &Proc<'a, '_>, context: &Context, repeat: u32) -> ExecResult {
        let estimate = self.estimate_numbers(first, context)?;
        if let Some((id, edit)) = first.sequence.effect.local() {
            self.set_local(id, edit.operation, estimate.values.amount, context)?;
        }
        let mut total = if repeat > 0 { estimate.total } else { Magnitude::ZERO };
        for index in 1..repeat {
            let (proc, context) = (Proc { index, ..*first }, Context { repeat_index: index, ..*context });
            total += self.estimate_numbers(&proc, &context).map_or(Magnitude::ZERO, |repeated| repeated.total);
        }
        self.keep_forecast(Forecast { repeat, total, ..estimate });
        Ok(())
    }

    fn estimate_numbers(&mut self, proc: &Proc<'a, '_>, context: &Context) -> ExecResult<Forecast> {
        let (mut rolls, mut resolved) = (Rolls::new(), Resolved::new(proc.sequence.effect));
        self.roll_inputs(proc, context, &mut rolls)?;
        let context = &Context { rolls: &rolls, ..*context };
        let share = self.share(proc, context)?;
        if !self.resolve(proc.sequence.effect, Steps::all(), context, share.as_ref(), &mut resolved)? {
            (resolved.values.stacks, resolved.values.card_count) = (Some(0), Some(0));
        }
        Ok(self.forecast(proc, &resolved))
    }

    fn forecast(&self, proc: &Proc, resolved: &Resolved) -> Forecast {
        let (&Sequence { effect, count, .. }, mut values) = (proc.sequence, resolved.values);
        values.amount = resolved.unabsorbed.unwrap_or(values.amount);
        let total = effect.headline(self.rules, &values).unwrap_or(Magnitude::ZERO);
        Forecast {
            node: effect.node,
            repeat: count,
            values,
            account: resolved.account.clone(),
            total,
            other_extreme: None,
            landed: None,
        }
    }

    /// Whether the execution is for a description.
    #[inline(always)]
    pub(crate) fn is_forecasting(&self) -> bool {
        O::EVENTS && self.writer.space.recorder.forecasts.is_some()
    }

    fn keep_forecast(&mut self, forecast: Forecast) {
        let WriterSpace { recorder, knowledge, .. } = self.writer.space;
        if let Some((_, forecasts)) = recorder.forecasts.as_mut().filter(|_| !knowledge.has_read_secret()) {
            forecasts.retain(|kept| kept.node != forecast.node);
            forecasts.push(forecast);
        }
    }

    /// Replaces an estimate with the numbers of the effect's first real impact on the described target or an ally.
    #[inline]
    pub(crate) fn note_forecast(&mut self, proc: &Proc, context: &Context, resolved: &Resolved) {
        if !self.work.chain.is_empty() || self.frame.nested_actions > 0 {
            return;
        }
        let (Some((described, forecasts)), Some(target)) = (&self.writer.space.recorder.forecasts, context.target)
        else {
            return;
        };
        if target != *described && self.state().are_enemies(context.owner, target) {
            return;
        }
        let (known, running) = (forecasts.iter().find(|kept| kept.node == proc.sequence.effect.node), proc.sequence.id);
        let now = self.forecast(proc, resolved);
        let (count, sum, first) = match known.map(|known| (known, known.landed)) {
            Some((known, Some((sequence, count, sum)))) if (sequence, count) == (running, proc.index) => {
                (count + 1, sum + now.total, known.clone())
            }
            Some((_, Some(_))) => return,
            _ => (1, now.total, Forecast { total: known.map_or(now.total, |known| known.total), ..now }),
        };
        let total = if count == first.repeat { sum } else { first.total };
        self.keep_forecast(Forecast { total, landed: Some((running, count, sum)), ..first });
    }
}
