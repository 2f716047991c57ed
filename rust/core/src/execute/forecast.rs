//! The numbers to print on a card or an intent, found by running its effects on a copy of the state.
//!
//! Every roll is taken to fail, so the numbers reveal nothing. An effect that does not run that way is calculated
//! as if it did, against the present state. One whose numbers rest on secret cards has none.

use super::numbers::Resolved;
use super::perform::Performance;
use super::rolls::Rolls;
use super::sequence::{Proc, Sequence};
use super::{Events, Executor, Observer, Run, Scene, Workspace};
use crate::Magnitude;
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
        let (mut state, mut work) = (state.clone(), Workspace::default());
        let target = target.unwrap_or_else(|| state.add_stand_in(rules, SideId::from_index(1)));
        work.hypothesis = Some(Source::Script(Vec::new()));
        work.deal = Some(Deal { number: 0, known: card.iter().map(|card| card.id).collect() });
        work.log.forecasts = Some((target, Vec::new()));
        let mut executor = Executor::<Events>::new(rules, &mut state, &mut work);
        executor.reach_present(&[]);
        let spot = card.and_then(|card| executor.state.find_card(rules, card.id));
        executor.work.memory.in_play.extend(card.zip(spot).map(|(card, spot)| (card.id, spot.pile.index)));
        let mut price = Price::new();
        // A price that cannot be worked out reads as nothing paid.
        let _ = executor.reader().price(actor, action, &action.cost_options[0], &mut price);
        executor.estimate(&action.effects, &Scene { paid: &price, ..Scene::of(actor) }.on(card), target, None);
        executor.work.memory.clear_results();
        executor.work.memory.secrecy.take();
        executor.steps = 0;
        let targets = if action.targeting == Targeting::Automatic(Aim::Owner) { actor } else { target };
        // However it ends, the numbers up to that point stand.
        executor.work.resolving.extend(card.map(|card| card.id));
        let _ = executor.perform(action, &Performance { card, ..Performance::new(actor, &price, &[targets]) });
        work.log.forecasts.map(|(_, forecasts)| forecasts).unwrap_or_default()
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    fn estimate(&mut self, effects: &'a [Effect], scene: &Scene, selected: ActorId, parent: Option<&Proc<'a, '_>>) {
        for effect in effects {
            let target = if matches!(effect.aim, Aim::Owner | Aim::AllAllies) { scene.owner } else { selected };
            self.work.memory.secrecy.take();
            let scene = &Scene { selected: Some(selected), ..*scene };
            let count = self.repeat_count(effect, scene, &[selected]).unwrap_or(0);
            let sequence = Sequence {
                id: self.serial(),
                effect,
                count: count.max(1),
                selected: &[],
                entry: None,
                parent,
                hop: None,
            };
            let proc = Proc::new(self.serial(), 0, &sequence);
            self.steps = 0;
            // An effect whose numbers fail has no forecast.
            let _ = self.estimate_repeats(&proc, &scene.aimed(Some(target)), count);
            self.estimate(&effect.before, scene, target, Some(&proc));
            self.estimate(&effect.after, scene, target, Some(&proc));
        }
    }

    fn estimate_repeats(&mut self, first: &Proc<'a, '_>, scene: &Scene, repeat: u32) -> Run {
        let estimate = self.estimate_numbers(first, scene)?;
        let mut total = if repeat > 0 { estimate.total } else { Magnitude::ZERO };
        for index in 1..repeat {
            let (proc, scene) = (Proc { index, ..*first }, Scene { repeat_index: index, ..*scene });
            total += self.estimate_numbers(&proc, &scene).map_or(Magnitude::ZERO, |own| own.total);
        }
        self.keep_forecast(Forecast { repeat, total, ..estimate });
        Ok(())
    }

    fn estimate_numbers(&mut self, proc: &Proc<'a, '_>, scene: &Scene) -> Run<Forecast> {
        let (mut rolls, mut resolved) = (Rolls::new(), Resolved::default());
        self.roll_inputs(proc, scene, &mut rolls)?;
        let scene = &Scene { rolls: &rolls, ..*scene };
        let share = self.share(proc, scene)?;
        if !self.resolve(proc.sequence.effect, scene, share.as_ref(), &mut resolved)? {
            (resolved.values.stacks, resolved.values.card_count) = (Some(0), Some(0));
        }
        Ok(self.forecast(proc, scene, &resolved))
    }

    fn forecast(&self, proc: &Proc, scene: &Scene, resolved: &Resolved) -> Forecast {
        let (&Sequence { effect, count, .. }, mut values) = (proc.sequence, resolved.values);
        if let Some(number) = effect.numbers.first().filter(|_| effect.kind.changes_resource()) {
            let unabsorbed = self.reader().unabsorbed(&number.calculation, scene, &resolved.worked);
            values.amount = unabsorbed.unwrap_or(values.amount);
        }
        let total = effect.headline(self.rules, &values).unwrap_or(Magnitude::ZERO);
        Forecast { node: effect.node, repeat: count, values, account: resolved.account.clone(), total, landed: None }
    }

    fn keep_forecast(&mut self, forecast: Forecast) {
        if let Some((_, forecasts)) = self.work.log.forecasts.as_mut().filter(|_| !self.work.memory.secrecy.has_read())
        {
            forecasts.retain(|own| own.node != forecast.node);
            forecasts.push(forecast);
        }
    }

    /// Replaces an estimate with the numbers of the effect's first real impact on the described target or an ally.
    #[inline]
    pub(super) fn note_forecast(&mut self, proc: &Proc, scene: &Scene, resolved: &Resolved) {
        if !O::EVENTS || !self.work.chain.is_empty() || self.guests > 0 {
            return;
        }
        let (Some((described, forecasts)), Some(target)) = (&self.work.log.forecasts, scene.target) else { return };
        if target != *described && self.state.are_enemies(scene.owner, target) {
            return;
        }
        let (known, own) = (forecasts.iter().find(|own| own.node == proc.sequence.effect.node), proc.sequence.id);
        let now = self.forecast(proc, scene, resolved);
        let (count, sum, first) = match known.map(|known| (known, known.landed)) {
            Some((known, Some((sequence, count, sum)))) if (sequence, count) == (own, proc.index) => {
                (count + 1, sum + now.total, known.clone())
            }
            Some((_, Some(_))) => return,
            _ => (1, now.total, Forecast { total: known.map_or(now.total, |known| known.total), ..now }),
        };
        let total = if count == first.repeat { sum } else { first.total };
        self.keep_forecast(Forecast { total, landed: Some((own, count, sum)), ..first });
    }
}
