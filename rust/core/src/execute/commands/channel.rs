//! Actions that tag rules watch over, and channelled actions.

use cardwright_tags::TagTrigger;

use super::Performance;
use crate::execute::halt::ExecResult;
use crate::execute::writer::Origin;
use crate::execute::{Executor, Observer};
use crate::query::{Context, Refusal};
use crate::rules::*;
use crate::state::{ActorId, Card, Channel};

impl<'a, O: Observer> Executor<'a, O> {
    #[inline(never)]
    pub(super) fn begin_under_tag_rules(
        &mut self,
        id: ActionRef,
        action: &'a Action,
        performance: &Performance,
    ) -> ExecResult {
        let Performance { actor, card, price, is_free, targets, .. } = *performance;
        self.writer.interrupt(actor, TagTrigger::Action(&action.tags));
        self.writer.update_timers(actor, |rules, timers| rules.action_started(&action.tags, timers));
        let Some(channel) = &action.channel else {
            self.perform(action, performance)?;
            self.writer.update_timers(actor, |rules, timers| rules.action_finished(&action.tags, timers));
            return Ok(());
        };
        self.pay(actor, if is_free { &[] } else { price })?;
        Ok(self.writer.start_channel(Channel {
            actor,
            action: id,
            card: card.filter(|_| !action.values.0.is_empty()).map(|card| card.id),
            turns_left: channel.turns,
            targets: targets.into(),
            paid: price.into(),
            alterations: card.map(|card| self.rules.card(card).alterations.clone()).unwrap_or_default(),
            is_due: false,
        })?)
    }

    /// As the actor's turn starts: a tick for its timers, and a step for each of its channels.
    #[inline]
    pub(crate) fn advance_channels(&mut self, actor: ActorId) -> ExecResult {
        self.writer.update_timers(actor, |_, timers| timers.advance(1));
        if self.state().channels.is_empty() { Ok(()) } else { self.step_channels(actor) }
    }

    #[inline(never)]
    fn step_channels(&mut self, actor: ActorId) -> ExecResult {
        self.writer.make_channels_due(actor);
        while let Some(index) = self.writer.next_due_channel() {
            let Channel { action: id, card: instance, ref targets, ref paid, .. } = self.state().channels[index];
            let (action, targets, paid) = (self.rules.action(id), targets.clone(), paid.clone());
            let origin = Origin::new(&action.label, actor);
            self.writer.set_origin(origin);
            // Like an intent, it waits for a turn in which its actor can act.
            if let Some(refusal) = self
                .reader()
                .check_unhindered(actor, action)
                .err()
                .filter(|refusal| !matches!(refusal, Refusal::Failed(_)))
            {
                self.tell_of_denial(actor, action, refusal);
                continue;
            }
            let is_last = self.writer.step_channel(index);
            let takes_effect = (is_last || action.channel.as_ref().is_some_and(|channel| channel.each_turn))
                && self.state().fight().is_some();
            self.guarded(origin, |executor| {
                let card = match id {
                    ActionRef::Card(rule, variant) => {
                        Some(&Card { id: instance.unwrap_or(0), ..Card::stand_in(rule, variant) })
                    }
                    ActionRef::Action(_) => None,
                };
                let has_found_nobody = action.query.is_some();
                let context = &mut Context {
                    is_performed: true,
                    paid: &paid,
                    card,
                    this_card: card.filter(|_| instance.is_some()),
                    has_found_nobody,
                    ..Context::of(actor)
                };
                if takes_effect { executor.run_effects(&action.effects, context, &targets) } else { Ok(()) }
            })?;
        }
        Ok(())
    }
}
