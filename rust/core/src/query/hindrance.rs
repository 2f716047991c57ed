//! What holds back an action: tag rules at its start, and a stun or the like once it is announced or paid for.

use cardwright_tags::{TagCounts, TagRefusalReason, TagTimers, TagTrigger};

use super::{Checked, Context, Reader, Refusal};
use crate::rules::*;
use crate::state::ActorId;
use crate::table::Id;

thread_local! {
    /// A buffer for counting tags, since a reader cannot change its workspace.
    static SPARE_COUNTS: std::cell::Cell<TagCounts> = Default::default();
}

impl<'r> Reader<'r, '_> {
    /// Whether tag rules let the actor start the action, whatever its target.
    #[inline(never)]
    pub(crate) fn check_tag_rules(&self, actor: ActorId, action: &Action) -> Checked<'r> {
        let Some(timers) = self.state.timers.get(actor.index()) else { return Ok(()) };
        let (rules, state) = (&*self.rules.tag_rules, self.state);
        let (subject, channelled) = (&state.as_tag_subject(self.rules, actor), || state.channelled(self.rules, actor));
        let is_same = |other: &Action| other.label.kind == action.label.kind && other.label.id == action.label.id;
        let running = channelled().map(|other| (&other.tags, is_same(other)));
        let mut checked = rules.check_action_beside(&action.tags, subject, timers, running);
        if checked.is_ok() && action.channel.is_some() && rules.may_not_last(&action.tags) {
            let goes_on =
                |other: &&Action| rules.interruption(&other.tags, subject, TagTrigger::Action(&action.tags)).is_none();
            let mut tags = SPARE_COUNTS.take();
            state.count_tags(self.rules, actor, channelled().filter(goes_on).chain([action]), &mut tags, |_, _| {});
            checked = rules.check_lasting(&action.tags, &state.tag_subject(self.rules, actor, &tags));
            SPARE_COUNTS.set(tags);
        }
        checked.map_err(|refusal| Refusal::TagRule(refusal, [actor; 2]))
    }

    /// Whether the actor's statuses, its tags and the mode let it go on with the action. Cooldowns, combos and the tags
    /// that its own channels grant concern only the start of one.
    pub(crate) fn check_unhindered(&self, actor: ActorId, action: &'r Action) -> Checked<'r> {
        if !self.rules.tag_rules.is_empty() {
            let mut tags = SPARE_COUNTS.take();
            self.state.count_tags(self.rules, actor, [], &mut tags, |_, _| {});
            let subject = self.state.tag_subject(self.rules, actor, &tags);
            let checked = self.rules.tag_rules.check_action(&action.tags, &subject, &TagTimers::default());
            drop(subject);
            SPARE_COUNTS.set(tags);
            let refusal = checked.err().filter(|refusal| matches!(refusal.reason, TagRefusalReason::Actor(_)));
            refusal
                .map(|refusal| Refusal::TagRule(refusal, [actor; 2]))
                .filter(Refusal::is_hindrance)
                .map_or(Ok(()), Err)?;
        }
        // A constraint that asks about intents would otherwise ask about itself.
        let reader = Reader { reads_bare_intents: true, ..*self };
        reader.check_borne_constraints(actor, action)?;
        for condition in action.conditions.iter().filter(|condition| condition.is_of_mode) {
            if reader.holds_as_known(Some(&condition.formula), &Context::of(actor))? == Some(false)
                && !reader.is_lifted(condition.constraint, actor, action)?
            {
                return Err(Refusal::Condition(condition));
            }
        }
        Ok(())
    }

    /// Whether the actor means to do something with this tag in its next turn, and is not held back.
    pub(crate) fn has_intent(&self, actor: ActorId, tag: cardwright_tags::TagId) -> bool {
        self.note_intent_read(actor);
        let intent = self.state[actor].ai.intent.map(|intent| &self.rules.actions[intent.action]);
        let channels = self.state.channels.iter().filter(|channel| channel.actor == actor).filter_map(|channel| {
            let action = self.rules.action(channel.action);
            (channel.turns_left == 1 || action.channel.as_ref()?.each_turn).then_some(action)
        });
        let is_free = |action| self.reads_bare_intents || self.check_unhindered(actor, action).is_ok();
        intent.into_iter().chain(channels).any(|action| action.tags.contains(tag) && is_free(action))
    }
}
