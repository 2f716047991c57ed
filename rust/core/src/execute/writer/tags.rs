//! Keeping actors' tags in step with what grants them, and what tag rules do when an effect lands.

use cardwright_tags::{TagDisplacement, TagMask, TagRuleId, TagRules, TagTimers, TagTrigger};
use smallvec::SmallVec;

use super::Writer;
use crate::definitions::On;
use crate::execute::Observer;
use crate::query::Occurrence;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, Grantor};
use crate::table::Id;

impl<O: Observer> Writer<'_, O> {
    /// Counts the actor's tags again, and tells of each that it gained or lost.
    pub(super) fn update_tags(&mut self, actor: ActorId, source: ActorId) {
        let mut earlier = std::mem::take(&mut *self.space.spare_tags);
        self.state.swap_in_tags(self.rules, actor, &mut earlier);
        if self.state.tags_of(actor).mask() != earlier.mask() {
            self.announce_flips(actor, source, earlier.mask());
        }
        *self.space.spare_tags = earlier;
        self.interrupt(actor, TagTrigger::Tags);
    }

    fn announce_flips(&mut self, actor: ActorId, source: ActorId, earlier: &TagMask) {
        let registry = &*self.rules.names.tags;
        let now = self.state.tags_of(actor).mask().clone();
        for flip in now.flips_since(earlier).filter(|_| O::EVENTS) {
            self.emit(|writer| {
                let (actor, tag) = (writer.name(actor), registry.name(flip.tag).into());
                if flip.gained { EventKind::TagGained { actor, tag } } else { EventKind::TagLost { actor, tag } }
            });
        }
        for (event, gained) in [(On::TagGained, true), (On::TagLost, false)] {
            if self.is_awaited(event, None, actor) {
                // One occurrence for all flips, so that a tag and its ancestors wake a trigger once.
                let mut flipped = TagMask::default();
                now.flips_since(earlier).filter(|flip| flip.gained == gained).for_each(|flip| flipped.insert(flip.tag));
                if !flipped.is_empty() {
                    self.raise(event, actor, &Occurrence::between(source, actor), &flipped);
                }
            }
        }
    }

    /// Updates the actor's combos and shared cooldowns, if the content has tag rules. Only a fight has ticks.
    #[inline]
    pub(crate) fn update_timers(&mut self, actor: ActorId, update: impl FnOnce(&TagRules, &mut TagTimers)) {
        if actor.index() < self.state.timers.len() && self.state.fight().is_some() {
            update(&self.rules.tag_rules, &mut self.state.timers[actor.index()]);
        }
    }

    /// Ends what an effect with these tags interrupts, cleanses or replaces as it lands.
    pub(crate) fn displace(&mut self, tags: &TagMask, target: ActorId, source: ActorId) {
        self.interrupt(target, TagTrigger::Effect(tags));
        let displaced = self.state.borne_by(target).filter(|held| {
            let rule = &self.rules.attachments[held.rule];
            let displacement =
                self.rules.tag_rules.displacement(tags, &rule.tags).filter(|_| rule.store != Store::Relic);
            displacement.is_some_and(|how| rule.is_dispellable || !matches!(how, TagDisplacement::Cleansed(_)))
        });
        let instances: SmallVec<[u32; 8]> = displaced.map(|held| held.id).collect();
        self.cleanse_thresholds(tags, target, source);
        self.lessen_each(&instances, None, source);
        self.update_timers(target, |rules, timers| rules.effect_landed(tags, timers));
    }

    fn cleanse_thresholds(&mut self, tags: &TagMask, target: ActorId, source: ActorId) {
        let covered: SmallVec<[TagRuleId; 4]> = self.rules.tag_rules.thresholds_cleansed_by(tags).collect();
        if covered.is_empty() {
            return;
        }
        let mut in_force = SmallVec::<[TagRuleId; 4]>::new();
        let channelled = self.state.channelled(self.rules, target);
        self.state.count_tags(self.rules, target, channelled, &mut self.space.spare_tags, |grantor, _| match grantor {
            Grantor::Threshold(rule) if covered.contains(&rule) => in_force.push(rule),
            _ => {}
        });
        in_force.into_iter().for_each(|rule| self.state.timers[target.index()].cleanse_threshold(rule));
        self.update_tags(target, source);
    }
}
