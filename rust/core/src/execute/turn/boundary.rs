//! What attachments and cards do at a boundary: triggers first, then decay and durations.

use std::cmp::Reverse;
use std::ops::{Bound, RangeBounds};

use smallvec::SmallVec;

use crate::definitions::Boundary;
use crate::execute::halt::ExecResult;
use crate::execute::triggers::{Priority, Rank};
use crate::execute::writer::{Host, Link, Origin};
use crate::execute::{Executor, Observer};
use crate::rules::*;
use crate::state::{ActorId, Actors, Attachment};

type Instances = SmallVec<[(u32, AttachmentId); 16]>;
type Priorities = (Bound<Priority>, Bound<Priority>);

impl<O: Observer> Executor<'_, O> {
    /// Visits `only`, or else everyone in activation order. What is created meanwhile neither fires nor ticks.
    #[inline(always)]
    pub(crate) fn pass_boundary(&mut self, boundary: Boundary, only: Option<ActorId>) -> ExecResult {
        self.note_boundary(boundary);
        let (state, hook) = (self.state(), Hooks::boundary(boundary));
        match only.map_or_else(|| state.is_hooked(hook), |actor| state.is_hooked_for(hook, actor)) {
            true => self.visit_all(boundary, only),
            false => Ok(()),
        }
    }

    #[inline(never)]
    fn visit_all(&mut self, boundary: Boundary, only: Option<ActorId>) -> ExecResult {
        let (rules, newest, hook) = (self.rules, self.state().head.last_attachment, Hooks::boundary(boundary));
        let mut actors = Actors::new();
        let mut due = Instances::new();
        match only {
            Some(actor) => actors.push(actor),
            None => {
                self.state().activation_order(self.first_side()).for_each(|actor| actors.push(actor));
                if rules.mode.board.is_some() {
                    actors.extend(self.state().slots());
                }
            }
        }
        for &actor in &actors {
            if !self.state().is_hooked_for(hook, actor) {
                continue;
            }
            due.clear();
            self.state()
                .hooked_on(hook, actor)
                .filter(|held| held.id <= newest)
                .for_each(|held| due.push((held.id, held.rule)));
            due.sort_unstable_by_key(|(id, rule)| {
                let rule = &rules.attachments[*rule];
                (rule.store != Store::Status, Reverse(rule.priority), *id)
            });
            self.fire_due(boundary, actor, &due)?;
            for &(instance, rule) in due.iter().filter(|(_, rule)| rules.attachments[*rule].store == Store::Status) {
                self.wear(boundary, actor, instance, &rules.attachments[rule])?;
            }
        }
        // Modifiers and relics can cover several actors, so they wear once, after everyone's triggers.
        due.clear();
        for held in self.state().attachments.iter().filter(|held| held.hooks.meets(hook) && held.id <= newest) {
            let rule = &rules.attachments[held.rule];
            let can_wear = rule.store != Store::Status && (rule.decay.is_some() || held.duration != PERMANENT);
            if can_wear && only.is_none_or(|actor| self.state().covers(held.holder, actor)) {
                due.push((held.id, held.rule));
            }
        }
        let bearer = only.unwrap_or(self.state().leader());
        due.iter().try_for_each(|&(instance, rule)| self.wear(boundary, bearer, instance, &rules.attachments[rule]))
    }

    fn goes_on(&self, boundary: Boundary) -> bool {
        boundary == Boundary::EndEncounter || self.state().fight().is_some()
    }

    /// Fires the triggers of the attachments and of the bearer's cards, by priority. On equal priority cards come last.
    fn fire_due(&mut self, boundary: Boundary, bearer: ActorId, due: &[(u32, AttachmentId)]) -> ExecResult {
        let mut links = SmallVec::<[(Priority, usize, Link); 8]>::new();
        for &(instance, id) in due {
            let rule = &self.rules.attachments[id];
            for (written, trigger) in rule.triggers.iter().zip(0..) {
                if written.moment == Moment::Boundary(boundary) {
                    let link = Link { instance, host: Host::Attachment(id), trigger, bearer };
                    links.push(((Reverse(written.priority), Reverse(rule.priority)), links.len(), link));
                }
            }
        }
        if links.len() > 1 {
            links.sort_unstable_by_key(|&(priority, index, _)| (priority, index));
        }
        let mut reached = Bound::Unbounded;
        for &(priority, _, link) in &links {
            if reached != Bound::Included(priority) {
                self.fire_cards(boundary, bearer, (reached, Bound::Excluded(priority)))?;
                reached = Bound::Included(priority);
            }
            self.writer.count_trigger(link.instance, boundary);
            self.fire_at(boundary, link)?;
        }
        self.fire_cards(boundary, bearer, (reached, Bound::Unbounded))
    }

    /// Cards are looked for only once their priority has come, since earlier triggers may draw or discard some.
    #[inline(always)]
    fn fire_cards(&mut self, boundary: Boundary, bearer: ActorId, priorities: Priorities) -> ExecResult {
        match self.state().head.in_play.cards.lying.all.meets(Hooks::boundary(boundary)) {
            true => self.find_and_fire_cards(boundary, bearer, priorities),
            false => Ok(()),
        }
    }

    #[inline(never)]
    fn find_and_fire_cards(&mut self, boundary: Boundary, bearer: ActorId, priorities: Priorities) -> ExecResult {
        let (rules, state) = (self.rules, self.state());
        let mut due = SmallVec::<[(Priority, Rank, Link); 32]>::new();
        state.each_hooked_card(rules, Hooks::boundary(boundary), |card, pile| {
            for (written, trigger) in rules.card(card).triggers.iter().zip(0..) {
                let priority = (Reverse(written.trigger.priority), Reverse(0));
                if pile.owner.unwrap_or(state.leader()) == bearer
                    && written.trigger.moment == Moment::Boundary(boundary)
                    && priorities.contains(&priority)
                    && written.listens_from(&rules.zones, Some(pile.zone))
                {
                    let rank = Rank::of_card(rules, card.id, Some(pile)).placed(state, card.id);
                    due.push((
                        priority,
                        rank,
                        Link { instance: card.id, host: Host::Card(card.variant), trigger, bearer },
                    ));
                }
            }
        });
        due.sort_unstable_by_key(|&(priority, rank, link)| (priority, rank, link.trigger));
        due.iter().try_for_each(|(.., link)| self.fire_at(boundary, *link))
    }

    fn fire_at(&mut self, boundary: Boundary, link: Link) -> ExecResult {
        if !self.goes_on(boundary) || !self.state().is_alive(link.bearer) {
            return Ok(());
        }
        self.guarded(link.origin(self.rules), |executor| executor.fire(link, None).map(drop))
    }

    #[inline]
    fn wear(&mut self, boundary: Boundary, bearer: ActorId, instance: u32, rule: &AttachmentRule) -> ExecResult {
        let stacks = rule.decay.filter(|decay| decay.boundary == boundary).map_or(0, |decay| decay.amount);
        let may_tick = rule.tick.boundary(self.state()[bearer].controller) == Some(boundary);
        let Some(index) = (stacks > 0 || may_tick).then(|| self.state().attachment_index(instance)).flatten() else {
            return Ok(());
        };
        let held = &self.state().attachments[index];
        let fresh = if boundary.recurs() { held.fresh } else { Default::default() };
        let (stacks, ticks) = (
            stacks.min(held.stacks.abs().saturating_sub(fresh.stacks.saturating_abs())).max(0),
            may_tick && held.duration > fresh.duration.max(0),
        );
        if stacks > 0 || ticks { self.wear_off(index, bearer, stacks, ticks.into()) } else { Ok(()) }
    }

    fn wear_off(&mut self, index: usize, bearer: ActorId, stacks: i32, duration: i32) -> ExecResult {
        let origin = Origin::new(&self.rules.attachments[self.state().attachments[index].rule].label, bearer);
        self.writer.set_origin(origin);
        self.writer.lessen(index, stacks, duration, bearer);
        // Only the reactions can fail. Rolling the expiry back with them would make the status immortal.
        self.react_guarded(origin)
    }

    /// Ticks the modifiers that count this, up to the instance `newest`.
    pub(crate) fn tick_modifiers(&mut self, tick: Tick, newest: u32) -> ExecResult {
        let is_due = |held: &&Attachment| held.id <= newest && self.rules.attachments[held.rule].tick == tick;
        let due: SmallVec<[u32; 8]> = self.state().attachments.iter().filter(is_due).map(|held| held.id).collect();
        due.into_iter().try_for_each(|instance| match self.state().attachment_index(instance) {
            Some(index) => self.wear_off(index, self.state().leader(), 0, 1),
            None => Ok(()),
        })
    }
}
