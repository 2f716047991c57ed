//! What statuses, modifiers and relics show to the player, or hide from it.

use super::{ActorId, Holder, Intent, State};
use crate::definitions::Subject;
use crate::random::SplitMix;
use crate::rules::*;
use crate::table::Id;

impl State {
    /// The first of the holder's bearers for whom `subject` includes the actor. The fallen reach only themselves.
    pub(crate) fn bearer_reaching(&self, holder: Holder, subject: Subject, actor: ActorId) -> Option<ActorId> {
        let mut bearers = self.actor_ids().filter(|bearer| self.covers(holder, *bearer));
        bearers.find(|&bearer| (bearer == actor || self.is_alive(bearer)) && subject.includes(self, bearer, actor))
    }

    /// Whether what the actor has is shown or hidden, if something in play decides that. Hiding wins.
    #[inline(always)]
    pub(crate) fn changed_sight(&self, rules: &Rules, key: RuleKey, actor: Option<ActorId>) -> Option<bool> {
        if self.is_hooked(Hooks::SIGHT) { self.find_sight(rules, key, actor.unwrap_or(self.leader())) } else { None }
    }

    #[inline(never)]
    fn find_sight(&self, rules: &Rules, key: RuleKey, actor: ActorId) -> Option<bool> {
        let changes = self.attachments.iter().flat_map(|held| {
            let reaches = |change: &&RuleChange| {
                change.key == key && self.bearer_reaching(held.holder, change.subject, actor).is_some()
            };
            rules.attachments[held.rule].rule_changes.iter().filter(reaches)
        });
        changes.map(|change| change.value.flat > 0.0).min()
    }

    #[inline(always)]
    pub(crate) fn hides_intent(&self, rules: &Rules, actor: ActorId) -> bool {
        self.changed_sight(rules, RuleKey::ShowsIntent, Some(actor)) == Some(false)
    }

    /// Replaces each hidden intent with the move that `key` picks, or without a key removes it.
    pub(crate) fn invent_intents(&mut self, rules: &Rules, key: Option<u64>) {
        for actor in self.actor_ids() {
            if !self.hides_intent(rules, actor) || self[actor].ai.intent.is_none() {
                continue;
            }
            let moves = self.ai_of(rules, actor).map_or(&[][..], |ai| &ai.moves);
            let index = key.and_then(|key| SplitMix::nth(key, actor.index() as u64).checked_rem(moves.len() as u64));
            let invented = index.map(|index| (index as u32, moves[index as usize].action));
            let ai = &mut self[actor].ai;
            ai.intent = invented.map(|(index, action)| Intent { action, ai_move: Some(index), target: None });
            // What it remembers of its last pick would tell the real one.
            (ai.last_action, ai.streak) = (invented.map(|(_, action)| action), 1);
            ai.next_move = invented.map_or(0, |(index, _)| index + 1);
        }
    }
}
