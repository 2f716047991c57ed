//! How an actor falls: interceptors have their say, and then it is defeated.

use crate::definitions::On;
use crate::execute::halt::ExecResult;
use crate::execute::triggers::Verdict;
use crate::execute::{Executor, Observer};
use crate::query::{Change, Occurrence};
use crate::rules::*;
use crate::state::{ActorId, Life};

/// A change that has taken a resource to a threshold that defeats.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fall {
    pub actor: ActorId,
    pub resource: ResourceId,
    pub source: ActorId,
    pub change: Change,
}

impl Fall {
    fn occurrence(&self) -> Occurrence {
        let Self { actor, resource, source, change } = *self;
        Occurrence {
            resource: Some(resource),
            amount: change.requested.abs(),
            change,
            ..Occurrence::between(source, actor)
        }
    }
}

/// When those whom a change defeats fall.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Falls {
    AtOnce,
    /// Once the effect has landed on all of its targets.
    WithGroup,
}

impl<O: Observer> Executor<'_, O> {
    /// Returns whether the actor is now defeated. Within a group it is not yet: the group finishes the fall.
    #[inline(never)]
    pub(crate) fn begin_fall(&mut self, fall: Fall, falls: Falls) -> ExecResult<bool> {
        self.writer.begin_fall(fall.actor);
        if falls == Falls::WithGroup {
            self.work.falls.push(fall);
            return Ok(false);
        }
        self.intercept_fall(&fall)?;
        self.finish_fall(&fall)
    }

    /// Puts the actor back on its feet if an interceptor cancels the fall, or mends the resource.
    #[inline(never)]
    pub(crate) fn intercept_fall(&mut self, fall: &Fall) -> ExecResult {
        let (occurrence, mut verdict) = (fall.occurrence(), Verdict::Untouched);
        if self.state().is_hooked_for(occurrence.hooks(On::BeforeDefeat), fall.actor) {
            let tags = self.state().tags_of(fall.actor).mask().clone();
            verdict = self.intercept(On::BeforeDefeat, fall.actor, &occurrence, &tags)?;
        }
        if matches!(verdict, Verdict::Cancelled(_)) || !self.is_falling(&occurrence) {
            self.writer.cancel_fall(fall.actor);
        }
        Ok(())
    }

    /// Whether the defeat that this event is about is still to come.
    pub(crate) fn is_falling(&self, &Occurrence { target, resource, .. }: &Occurrence) -> bool {
        let is_spent = |id| self.state().pool(target, id).is_some_and(|pool| self.rules.resources[id].defeats(pool));
        self.state()[target].life == Life::Falling && resource.is_some_and(is_spent)
    }

    /// Returns whether the defeat stands.
    #[inline(never)]
    pub(crate) fn finish_fall(&mut self, fall: &Fall) -> ExecResult<bool> {
        let occurrence = fall.occurrence();
        // An interceptor of another actor's fall may have mended it.
        let stands = self.is_falling(&occurrence);
        if stands {
            self.defeat(&occurrence)?;
        } else {
            self.writer.cancel_fall(fall.actor);
        }
        Ok(stands)
    }

    /// Defeats the event's target, with no interceptor asked.
    pub(crate) fn defeat(&mut self, occurrence: &Occurrence) -> ExecResult {
        self.writer.defeat(occurrence);
        // A unit's fall decides no fight.
        self.frame.has_field_changed |= !self.state().is_unit(occurrence.target);
        self.release_card(occurrence.target, None)
    }
}
