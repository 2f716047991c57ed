//! Forgetting actors who have fallen or left, so that they count against no limit.

use super::{Actor, ActorId, CounterKey, Holder, Life, State, ValueKey};
use crate::definitions::Controller;
use crate::rules::{ActorName, Rules, SideId};
use crate::table::Id;

impl State {
    pub(crate) fn has_room_for_actor(&self) -> bool {
        self.actors.len() < crate::compile::MAX_ACTORS || self.actors.iter().any(|actor| actor.life == Life::Retired)
    }

    /// Drops all that the actor has and every reference to it. No rule may be running.
    pub(crate) fn retire(&mut self, rules: &Rules, actor: ActorId) {
        self.lineup.retain(|other| *other != actor);
        self.strip(actor);
        self.attachments.iter_mut().for_each(|held| _ = held.source.take_if(|source| *source == actor));
        self.lots.iter_mut().for_each(|lot| _ = lot.source.take_if(|source| *source == actor));
        self.history.retain(|tally| tally.actor != actor);
        self.channels.iter_mut().for_each(|channel| channel.targets.retain(|target| *target != actor));
        for intent in self.actors.iter_mut().filter_map(|other| other.ai.intent.as_mut()) {
            intent.target.take_if(|target| *target == actor);
        }
        for zone in &rules.zones.personal {
            let pile = self.pile(&rules.zones, *zone, actor).index;
            let cards = std::mem::take(&mut self.piles[pile]);
            self.card_edits.retain(|edit| cards.iter().all(|card| card.id != edit.card));
        }
        let (resources, stats) = (self.head.resources_per_actor, self.head.stats_per_actor);
        self.pools[actor.index() * resources..][..resources].fill(None);
        self.stats[actor.index() * stats..][..stats].fill(None);
        self.stat_bonuses
            .iter_mut()
            .skip(actor.index() * stats)
            .take(stats)
            .for_each(|bonus| *bonus = Default::default());
        self.tags[actor.index()].clear();
        self[actor] = Actor::retired();
    }

    /// Takes away the actor's statuses, cooldowns and changed stats, with no event. Its tags are still to be counted.
    pub(crate) fn strip(&mut self, actor: ActorId) {
        let count = self.attachments.len();
        self.attachments.retain(|held| held.holder != Holder::Actor(actor));
        self.head.in_play.has_stale_hooks |= self.attachments.len() < count;
        let exists = |id: u32| self.attachments.binary_search_by_key(&id, |held| held.id).is_ok();
        self.lots.retain(|lot| exists(lot.attachment));
        self.counters.retain(|(key, _)| match *key {
            CounterKey::Cooldown { actor: user, .. } | CounterKey::Used { actor: user, .. } => user != actor,
            CounterKey::Fired { attachment, .. } => exists(attachment),
            CounterKey::CardFired { .. } => true,
        });
        self.value_changes.0.retain(|change| !matches!(change.key, ValueKey::Stat(owner, _) if owner == actor));
        self.timers.get_mut(actor.index()).into_iter().for_each(|timers| *timers = Default::default());
    }
}

impl Actor {
    pub(crate) fn retired() -> Self {
        Self { life: Life::Retired, ..Self::new(ActorName::NOBODY, None, SideId::PLAYER, Controller::Hero) }
    }
}
