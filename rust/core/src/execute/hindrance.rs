//! What holds back an action that is already announced or paid for, as a stun does.

use cardwright_tags::{TagCounts, TagRefusalReason, TagTimers};

use super::check::Checked;
use super::{Reader, Refusal, Scene};
use crate::rules::Action;
use crate::state::ActorId;

impl<'r> Reader<'r, '_> {
    /// Whether the actor's statuses, its tags and the mode let it go on with the action. Cooldowns, combos and the tags
    /// that its own channels grant concern only the start of one.
    pub(crate) fn check_unhindered(&self, actor: ActorId, action: &'r Action) -> Checked<'r> {
        if !self.rules.tag_rules.is_empty() {
            let mut tags = TagCounts::default();
            self.state.count_tags(self.rules, (actor, false), &mut tags, |_, _| {});
            let checked = self.rules.tag_rules.check_action(&action.tags, &tags, &TagTimers::default());
            let refusal = checked.err().filter(|own| matches!(own.reason, TagRefusalReason::Actor(_)));
            refusal.map(|own| Refusal::TagRule(own, [actor; 2])).filter(Refusal::is_hindrance).map_or(Ok(()), Err)?;
        }
        // A constraint that asks about intents would otherwise ask about itself.
        let reader = Reader { reads_bare_intents: true, ..*self };
        reader.check_borne_constraints(actor, action)?;
        for condition in action.conditions.iter().filter(|own| own.is_of_mode) {
            if reader.holds_as_known(Some(&condition.formula), &Scene::of(actor))? == Some(false) {
                return Err(Refusal::Condition(condition));
            }
        }
        Ok(())
    }

    /// Whether the actor means to do something with this tag in its next turn, and is not held back.
    pub(super) fn has_intent(&self, actor: ActorId, tag: cardwright_tags::TagId) -> bool {
        let intent = self.state[actor].ai.intent.map(|own| &self.rules.actions[own.action]);
        let channels = self.state.channels.iter().filter(|own| own.actor == actor).filter_map(|own| {
            let action = self.rules.deed(own.deed);
            (own.turns_left == 1 || action.channel.as_ref()?.each_turn).then_some(action)
        });
        let is_free = |action| self.reads_bare_intents || self.check_unhindered(actor, action).is_ok();
        intent.into_iter().chain(channels).any(|action| action.tags.contains(tag) && is_free(action))
    }
}
