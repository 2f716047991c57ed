//! How long statuses and modifiers last: what applying one again does, and when it may begin to wear off.

use super::Writer;
use crate::definitions::{Boundary, Controller, DurationReapply, InfluenceScope, Stacking};
use crate::execute::Observer;
use crate::rules::*;
use crate::state::{ActorId, Attachment, Fresh, Holder, State};

impl AttachmentRule {
    fn merged_stacks(&self, held: i32, applied: i32) -> i32 {
        let stacks = match self.stacking {
            Stacking::Add => held.saturating_add(applied),
            Stacking::Highest if held != 0 && applied != 0 => held.max(applied),
            Stacking::Highest => held + applied,
            Stacking::Replace | Stacking::Independent => applied,
        };
        self.max_stacks.map_or(stacks, |most| stacks.clamp(-most, most))
    }

    /// `held` after one more application. A new instance is one that held no stacks.
    pub(crate) fn applied(&self, held: &Attachment, stacks: i32, duration: i32) -> Attachment {
        let merged = Attachment { stacks: self.merged_stacks(held.stacks, stacks), ..*held };
        let is_for_good = held.duration == PERMANENT || duration == PERMANENT;
        let duration = match self.duration_reapply {
            _ if held.stacks == 0 => duration,
            Some(DurationReapply::Preserve) => held.duration,
            Some(DurationReapply::Refresh) => self.default_duration,
            Some(DurationReapply::Replace) => duration,
            Some(DurationReapply::Extend | DurationReapply::Maximum) if is_for_good => PERMANENT,
            Some(DurationReapply::Extend) => held.duration.saturating_add(duration),
            Some(DurationReapply::Maximum) => held.duration.max(duration),
            None => {
                let held_for_good = if held.duration == PERMANENT { held.stacks } else { held.lasting_stacks };
                let lasting_stacks = self.merged_stacks(held_for_good, if duration == PERMANENT { stacks } else { 0 });
                if lasting_stacks != merged.stacks {
                    return Attachment { duration: held.duration.max(duration), lasting_stacks, ..merged };
                }
                PERMANENT
            }
        };
        Attachment { duration, lasting_stacks: 0, ..merged }
    }

    /// What is fresh once an application has made `after` of `before`.
    pub(crate) fn freshened(&self, [before, after]: [&Attachment; 2], stacks: i32, duration: i32) -> Fresh {
        let held = before.fresh;
        let duration = match self.duration_reapply.filter(|_| before.stacks != 0) {
            Some(DurationReapply::Preserve) => held.duration,
            Some(DurationReapply::Refresh) => after.duration,
            Some(DurationReapply::Extend) => held.duration.saturating_add(duration),
            _ => held.duration.max(duration),
        };
        Fresh { stacks: self.merged_stacks(held.stacks, stacks), duration }
    }

    /// The boundaries of turns and rounds at which this instance loses stacks or duration, or has earned that loss.
    fn wears_at(&self, held: &Attachment) -> impl Iterator<Item = Boundary> + Clone {
        let tick = self.tick.boundary(Controller::Ai);
        let boundaries = [tick.filter(|_| held.duration != PERMANENT), self.decay.map(|decay| decay.boundary)];
        boundaries.into_iter().flatten().filter(|boundary| boundary.recurs())
    }
}

impl Attachment {
    /// With so many stacks and so much duration less. When the duration runs out, only the lasting stacks stay.
    /// Negative stacks go toward zero too.
    pub(crate) fn lessened(&self, stacks: i32, duration: i32) -> Self {
        if self.stacks < 0 {
            return self.negated().lessened(stacks, duration).negated();
        }
        let (stacks, lasting_stacks) = ((self.stacks - stacks).max(0), (self.lasting_stacks - stacks).max(0));
        let left = match if self.duration == PERMANENT { PERMANENT } else { self.duration - duration } {
            0 if lasting_stacks > 0 => Self { stacks: lasting_stacks, duration: PERMANENT, lasting_stacks: 0, ..*self },
            0 => Self { stacks: 0, duration: 0, ..*self },
            duration => Self { stacks, duration, lasting_stacks, ..*self },
        };
        Self { fresh: Fresh { stacks: left.fresh.stacks.min(left.stacks), ..left.fresh }, ..left }
    }

    fn negated(&self) -> Self {
        let fresh = Fresh { stacks: self.fresh.stacks.saturating_neg(), ..self.fresh };
        Self { stacks: -self.stacks, lasting_stacks: -self.lasting_stacks, fresh, ..*self }
    }

    /// Whether an application can join it. Stacks of opposite signs join only if both are permanent: otherwise their sum
    /// could be zero while some of them have yet to go.
    pub(crate) fn takes(&self, stacks: i32, duration: i32) -> bool {
        match (self.duration == PERMANENT, duration == PERMANENT) {
            (true, true) => true,
            (false, false) => (self.stacks < 0) == (stacks < 0),
            _ => self.stacks > 0 && stacks > 0,
        }
    }
}

impl State {
    fn opposes(&self, actor: ActorId, holder: Holder) -> bool {
        self.bearers(holder).any(|bearer| self.are_enemies(actor, bearer))
    }
}

impl<O: Observer> Writer<'_, O> {
    /// Whether what is applied now has still to wait for a turn that it works in. A turn that the player is in the
    /// middle of counts as one; that of an AI, which acts just once, does not.
    #[inline]
    pub(crate) fn is_fresh(&self, rule: &AttachmentRule, held: &Attachment, acting: Option<ActorId>) -> bool {
        let (mut wears_at, state) = (rule.wears_at(held), &*self.state);
        if wears_at.clone().next().is_none() {
            return false;
        }

        let has_begun = state.fight().is_some_and(|fight| fight.activations > 0);
        let is_of_unit = |hero| matches!(held.holder, Holder::Actor(unit) if state.follows(unit, hero));
        let is_own_turn = acting.is_some_and(|actor| state.covers(held.holder, actor) || is_of_unit(actor));
        match rule.works {
            // These two say in so many words when they end.
            _ if is_own_turn && wears_at.clone().any(|at| at == Boundary::EndActivation) => false,
            Works::Unknown if has_begun && wears_at.all(|at| at == Boundary::StartActivation) => false,
            Works::InOwnTurns | Works::InEveryTurn | Works::Unknown => !is_own_turn,
            Works::At(_) => true,
            Works::InOpposingTurns => {
                let opposes = |actor| state.opposes(actor, held.holder);
                !acting.is_some_and(opposes) && state.living().any(opposes)
            }
        }
    }

    /// Lets what works in this turn begin to wear off. The turns of one side count as one for its opponents.
    #[inline]
    pub(crate) fn count_turn(&mut self, actor: ActorId, is_first_of_side: bool) {
        self.end_freshness(|state, rule, held| match rule.works {
            Works::InOwnTurns | Works::InEveryTurn | Works::Unknown => state.covers(held.holder, actor),
            Works::InOpposingTurns => is_first_of_side && state.opposes(actor, held.holder),
            Works::At(_) => false,
        });
    }

    /// A trigger at the boundary that an instance wears off at fires once for each stack or turn, however it came.
    pub(crate) fn count_trigger(&mut self, instance: u32, boundary: Boundary) {
        let Some(index) = self.state.attachment_index(instance) else { return };
        let held = &mut self.state.attachments[index];
        let rule = &self.rules.attachments[held.rule];
        if rule.works == Works::At(boundary) || rule.wears_at(held).any(|at| at == boundary) {
            held.fresh = Fresh::default();
        }
    }

    /// An AI that gives itself a bonus and then uses it has had the turn that the bonus was for.
    #[cold]
    pub(crate) fn count_use(&mut self, effect: &Effect, actor: ActorId) {
        self.end_freshness(|_, rule, held| {
            let mut influences = rule.influences.iter().filter(|influence| influence.scope == InfluenceScope::Actor);
            (held.holder, held.source) == (Holder::Actor(actor), Some(actor))
                && influences.any(|influence| influence.filter.passes(&effect.tags))
        });
    }

    #[inline]
    fn end_freshness(&mut self, has_worked: impl Fn(&State, &AttachmentRule, &Attachment) -> bool) {
        if !std::mem::take(&mut self.state.head.in_play.may_be_fresh) && are_passes_on() {
            return;
        }
        for index in 0..self.state.attachments.len() {
            let held = &self.state.attachments[index];
            match held.fresh == Fresh::default() {
                true => {}
                false if has_worked(self.state, &self.rules.attachments[held.rule], held) => {
                    self.state.attachments[index].fresh = Fresh::default()
                }
                false => self.state.head.in_play.may_be_fresh = true,
            }
        }
    }
}
