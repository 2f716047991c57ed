//! The triggers that are running, and what keeps them from answering each other for ever.
//!
//! A trigger does not answer what it caused itself, unless that concerns another card or another defeat. There are only
//! so many of those, since the cards and actors that came after it began do not count.

use crate::definitions::On;
use crate::execute::writer::{Link, Reaction};
use crate::query::Occurrence;
use crate::rules::*;
use crate::state::{ActorId, State};
use crate::table::Id;

/// The card or the defeat that an event is about.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Occasion {
    Play(u32),
    Move(u32),
    Defeat(ActorId),
    /// One of content's own events, and its card if it has one.
    Own(EventId, Option<u32>),
}

impl Occasion {
    fn of(trigger: &Trigger, event: Option<&Occurrence>) -> Option<Self> {
        let event = event?;
        match trigger.moment {
            Moment::Event(On::CardPlayed) => Some(Self::Play(event.card?.id)),
            Moment::Event(On::CardMoved | On::CardGained | On::CardCreated) => Some(Self::Move(event.card?.id)),
            Moment::Event(On::Own) => Some(Self::Own(event.event?, event.card.map(|card| card.id))),
            Moment::Event(On::Defeat | On::BeforeDefeat) => Some(Self::Defeat(event.target)),
            _ => (event.change.defeats > 0.0).then_some(Self::Defeat(event.target)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Running {
    link: Link,
    occasion: Option<Occasion>,
    /// The newest card, and the number of actors, as it began.
    last_card: u32,
    actors: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Chain {
    /// Outermost first.
    running: Vec<Running>,
    /// What each trigger has answered since the outermost began.
    answered: Vec<(Link, Occasion)>,
    /// Each waits for its own trigger to finish, so that a long chain of cards is a loop and not a deep recursion.
    postponed: Vec<Reaction>,
    /// Each waits for the effects of a card or an action to be over.
    pub deferred: Vec<Reaction>,
}

/// When a trigger may answer an event.
pub(crate) enum Permission {
    Now,
    Afterwards,
    Never,
}

impl Chain {
    pub(crate) fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.running.clear();
        self.answered.clear();
        self.postponed.clear();
        self.deferred.clear();
    }

    pub(crate) fn has_waiting(&self) -> bool {
        !self.postponed.is_empty() || !self.deferred.is_empty()
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = Link> + Clone {
        self.running.iter().map(|running| running.link)
    }

    pub(crate) fn permission(&mut self, link: Link, trigger: &Trigger, event: &Occurrence) -> Permission {
        if trigger.is_reentrant || self.running.is_empty() {
            return Permission::Now;
        }
        let occasion = Occasion::of(trigger, Some(event));
        // Replaying a replay would double the plays with each such trigger.
        if trigger.replays && self.running.iter().any(|running| running.occasion == occasion) {
            return Permission::Never;
        }
        let Some(running) = self.running.iter().find(|running| running.link.is_same_trigger(&link)) else {
            return Permission::Now;
        };
        let is_new = |occasion: &Occasion| {
            let existed = match *occasion {
                Occasion::Play(card) | Occasion::Move(card) | Occasion::Own(_, Some(card)) => card <= running.last_card,
                Occasion::Own(_, None) => false,
                Occasion::Defeat(actor) => actor.index() < running.actors,
            };
            existed
                && !self.answered.iter().any(|(other, answered)| answered == occasion && other.is_same_trigger(&link))
        };
        let Some(occasion) = occasion.filter(is_new) else { return Permission::Never };
        self.answered.push((link, occasion));
        if trigger.moment == Moment::Event(On::BeforeDefeat) { Permission::Now } else { Permission::Afterwards }
    }

    pub(crate) fn postpone(&mut self, reaction: Reaction) {
        self.postponed.push(reaction);
    }

    pub(crate) fn enter(&mut self, link: Link, trigger: &Trigger, event: Option<&Occurrence>, state: &State) {
        let occasion = Occasion::of(trigger, event);
        self.answered.extend(occasion.map(|occasion| (link, occasion)));
        self.running.push(Running { link, occasion, last_card: state.head.last_card, actors: state.actors.len() });
    }

    /// The next reaction that waits for the innermost trigger. With none, that trigger is over.
    pub(crate) fn next_or_leave(&mut self, trigger: &Trigger) -> Option<Reaction> {
        let running = self.running.last_mut()?;
        if let Some(index) = self.postponed.iter().position(|waiting| waiting.link.is_same_trigger(&running.link)) {
            let reaction = self.postponed.remove(index);
            running.occasion = Occasion::of(trigger, Some(&reaction.occurrence));
            return Some(reaction);
        }
        self.running.pop();
        if self.running.is_empty() {
            self.answered.clear();
        }
        None
    }
}
