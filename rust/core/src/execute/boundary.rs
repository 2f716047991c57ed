//! What attachments and cards do at a boundary: triggers first, then decay and durations.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::reaction::{Host, Link};
use super::{Executor, Observer, Origin, Run};
use crate::definitions::Boundary;
use crate::rules::*;
use crate::state::{ActorId, Actors, Attachment};

type Instances = SmallVec<[(u32, AttachmentId); 16]>;

impl<O: Observer> Executor<'_, O> {
    /// Visits `only`, or else everyone in activation order. What is created meanwhile neither fires nor ticks.
    #[inline(always)]
    pub(super) fn pass_boundary(&mut self, boundary: Boundary, only: Option<ActorId>) -> Run {
        if self.state.head.moments.contains(Moment::Boundary(boundary)) {
            self.visit_all(boundary, only)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn visit_all(&mut self, boundary: Boundary, only: Option<ActorId>) -> Run {
        let newest = self.state.head.last_attachment;
        let actors: Actors = only.map_or_else(
            || self.state.activation_order(self.first_side()).collect(),
            |actor| Actors::from_slice(&[actor]),
        );
        let is_due = |rules: &Rules, own: &Attachment| {
            own.id <= newest && own.moments(rules).contains(Moment::Boundary(boundary))
        };
        for &actor in &actors {
            let mut due: Instances = self
                .state
                .borne_by(actor)
                .filter(|own| is_due(self.rules, own))
                .map(|own| (own.id, own.rule))
                .collect();
            if due.len() > 1 {
                due.sort_unstable_by_key(|(id, rule)| {
                    let rule = &self.rules.attachments[*rule];
                    (rule.store != Store::Status, Reverse(rule.priority), *id)
                });
            }
            self.fire_due(boundary, actor, &due)?;
            if self.rules.card_moments.contains(Moment::Boundary(boundary)) {
                self.fire_cards(boundary, actor)?;
            }
            due.retain(|(_, rule)| self.rules.attachments[*rule].store == Store::Status);
            self.wear(boundary, actor, &due)?;
        }
        // Modifiers and relics can cover several actors, so they wear once, after everyone's triggers.
        let is_visited = |own: &&Attachment| only.is_none_or(|actor| self.state.covers(own.holder, actor));
        let lasting =
            self.state.attachments.iter().filter(|own| self.rules.attachments[own.rule].store != Store::Status);
        let due: Instances =
            lasting.filter(|own| is_due(self.rules, own)).filter(is_visited).map(|own| (own.id, own.rule)).collect();
        self.wear(boundary, only.unwrap_or(ActorId::RUN_OWNER), &due)
    }

    fn goes_on(&self, boundary: Boundary) -> bool {
        boundary == Boundary::EndEncounter || self.state.fight().is_some()
    }

    fn fire_due(&mut self, boundary: Boundary, bearer: ActorId, due: &[(u32, AttachmentId)]) -> Run {
        for &(instance, rule) in due {
            for (own, trigger) in self.rules.attachments[rule].triggers.iter().zip(0..) {
                if own.moment == Moment::Boundary(boundary) {
                    self.count_trigger(instance, boundary);
                    self.fire_at(boundary, Link { instance, host: Host::Attachment(rule), trigger, bearer })?;
                }
            }
        }
        Ok(())
    }

    /// Oldest card first, so that the order gives no hidden pile away.
    fn fire_cards(&mut self, boundary: Boundary, bearer: ActorId) -> Run {
        let (rules, mut due) = (self.rules, SmallVec::<[Link; 16]>::new());
        for pile in self.state.all_piles(rules).filter(|pile| pile.owner.unwrap_or(ActorId::RUN_OWNER) == bearer) {
            for card in self.state.cards(pile) {
                for (own, trigger) in rules.card(card).triggers.iter().zip(0..) {
                    if own.trigger.moment == Moment::Boundary(boundary) && own.listens_from(rules, Some(pile.zone)) {
                        due.push(Link { instance: card.id, host: Host::Card(card.variant), trigger, bearer });
                    }
                }
            }
        }
        due.sort_unstable_by_key(|link| (Reverse(self.trigger(*link).priority), link.instance, link.trigger));
        due.into_iter().try_for_each(|link| self.fire_at(boundary, link))
    }

    fn fire_at(&mut self, boundary: Boundary, link: Link) -> Run {
        if !self.goes_on(boundary) || !self.state.is_alive(link.bearer) {
            return Ok(());
        }
        self.guarded(self.origin_of(link), |executor| executor.fire(link, None).map(drop))
    }

    fn wear(&mut self, boundary: Boundary, bearer: ActorId, due: &[(u32, AttachmentId)]) -> Run {
        for &(instance, rule) in due {
            let rule = &self.rules.attachments[rule];
            let stacks = rule.decay.filter(|decay| decay.boundary == boundary).map_or(0, |decay| decay.amount);
            let Some(held) = self.state.attachment_index(instance).map(|index| self.state.attachments[index]) else {
                continue;
            };
            let fresh = if boundary.recurs() { held.fresh } else { Default::default() };
            let ticks = rule.tick.boundary(self.state[bearer].controller) == Some(boundary)
                && held.duration > fresh.duration.max(0);
            self.wear_one(instance, bearer, stacks.min(held.stacks.saturating_sub(fresh.stacks)).max(0), ticks.into())?;
        }
        Ok(())
    }

    fn wear_one(&mut self, instance: u32, bearer: ActorId, stacks: i32, duration: i32) -> Run {
        let Some(index) = self.state.attachment_index(instance).filter(|_| stacks > 0 || duration > 0) else {
            return Ok(());
        };
        let label = &self.rules.attachments[self.state.attachments[index].rule].label;
        self.origin = Origin { label: Some(label), actor: Some(bearer) };
        self.lessen(index, stacks, duration, bearer);
        // Only the reactions can fail. Rolling the expiry back with them would make the status immortal.
        self.guarded(self.origin, |_| Ok(()))
    }

    /// Ticks the modifiers that count this, up to the instance `newest`.
    pub(super) fn tick_modifiers(&mut self, tick: Tick, newest: u32) -> Run {
        let is_due = |own: &&Attachment| own.id <= newest && self.rules.attachments[own.rule].tick == tick;
        let due: SmallVec<[u32; 8]> = self.state.attachments.iter().filter(is_due).map(|own| own.id).collect();
        due.into_iter().try_for_each(|instance| self.wear_one(instance, ActorId::RUN_OWNER, 0, 1))
    }
}
