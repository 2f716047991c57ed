//! How an actor falls: interceptors have their say, and then it is defeated.

use super::occurrence::Occurrence;
use super::reaction::Verdict;
use super::{Change, Executor, Observer, Run};
use crate::definitions::On;
use crate::record::EventKind;
use crate::rules::ResourceId;
use crate::state::{ActorId, Life};

/// A change that has taken a resource to a threshold that defeats.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fall {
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

impl<O: Observer> Executor<'_, O> {
    /// Returns whether the actor is now defeated. Within a group it is not yet: the group finishes the fall.
    pub(super) fn begin_fall(&mut self, fall: Fall) -> Run<bool> {
        self.state[fall.actor].life = Life::Falling;
        if self.holds_falls {
            self.work.falls.push(fall);
            return Ok(false);
        }
        self.intercept_fall(&fall)?;
        Ok(self.finish_fall(&fall))
    }

    /// Puts the actor back on its feet if an interceptor cancels the fall, or mends the resource.
    pub(super) fn intercept_fall(&mut self, fall: &Fall) -> Run {
        let (occurrence, tags) = (fall.occurrence(), self.state.tags_of(fall.actor).mask().clone());
        let verdict = self.intercept(On::BeforeDefeat, fall.actor, &occurrence, &tags)?;
        if self.state[fall.actor].life == Life::Falling
            && (verdict == Verdict::Cancelled || !self.is_falling(&occurrence))
        {
            self.state[fall.actor].life = Life::Alive;
        }
        Ok(())
    }

    /// Whether the defeat that this event is about is still to come.
    pub(super) fn is_falling(&self, &Occurrence { target, resource, .. }: &Occurrence) -> bool {
        let is_spent = |id| self.state.pool(target, id).is_some_and(|pool| self.rules.resources[id].defeats(pool));
        self.state[target].life == Life::Falling && resource.is_some_and(is_spent)
    }

    /// Returns whether the defeat stands.
    pub(super) fn finish_fall(&mut self, fall: &Fall) -> bool {
        let (actor, occurrence) = (fall.actor, fall.occurrence());
        if !self.is_falling(&occurrence) {
            // An interceptor of another actor's fall may have mended it.
            if self.state[actor].life == Life::Falling {
                self.state[actor].life = Life::Alive;
            }
            return false;
        }
        let tags = self.state.tags_of(actor).mask().clone();
        (self.state[actor].life, self.state[actor].ai.intent) = (Life::Defeated, None);
        self.has_field_changed = true;
        self.emit(|executor| EventKind::ActorDefeated { actor: executor.name(actor) });
        self.drop_channels(actor);
        self.raise(On::Defeat, actor, &occurrence, &tags);
        true
    }
}
