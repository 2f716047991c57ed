//! Counting events for the histories that formulas read.

use cardwright_tags::TagMask;

use super::Writer;
use crate::Magnitude;
use crate::definitions::On;
use crate::error::Fault;
use crate::execute::Observer;
use crate::query::{Context, Occurrence, Reader};
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, Card, Life};

/// An event that has happened.
pub(crate) struct Happening<'e> {
    pub event: On,
    /// Whom it is about.
    pub subject: ActorId,
    pub occurrence: &'e Occurrence,
    pub tags: &'e TagMask,
    /// The action that was taken.
    pub action: Option<ActionId>,
}

impl Reader<'_, '_> {
    /// Whether the player cannot know which card the event is about.
    fn is_unseen(&self, card: &Card, happening: &Happening) -> bool {
        let Occurrence { from_zone, .. } = happening.occurrence;
        let left = from_zone.map(|zone| self.state.pile(&self.rules.zones, zone, happening.subject));
        let lies = self.state.find_card(self.rules, card.id).map(|spot| spot.pile);
        let is_shown = |pile| self.state.shows_contents(self.rules, pile);
        happening.event != On::CardPlayed && left.or(lies).is_some() && !left.into_iter().chain(lies).any(is_shown)
    }

    /// What the event adds to the actor's series, if it is one of its history.
    fn addition(&self, series: &Series, actor: ActorId, happening: &Happening) -> Result<Option<Magnitude>, Fault> {
        let (HistoryRule { trigger, amount, .. }, Happening { occurrence, tags, .. }) = (&*series.history, happening);

        let is_meant = match series.narrowing {
            Narrowing::All => true,
            Narrowing::Tag(tag) => tags.contains(tag),
            Narrowing::Action(action) => happening.action == Some(action),
        };
        let amount = amount.as_ref().filter(|_| is_meant);
        if trigger.condition.is_none() && amount.is_none() {
            return Ok(Some(is_meant.into()));
        }
        let context = &Context { event: Some(occurrence), ..Context::of(actor) };
        // What is kept can be shown, so it must not rest on secret cards.
        let (addition, _) = self.blindly(|reader| match reader.holds(&trigger.condition, context)? {
            true => amount.map_or(Ok(is_meant.into()), |amount| reader.evaluate(amount, context)).map(Some),
            false => Ok(None),
        });
        addition
    }

    /// Whether an event of the series passes its filters. A preview notes the tags that this depends on.
    fn is_counted_in(&self, series: &Series, happening: &Happening) -> bool {
        let (trigger, &Happening { occurrence, tags, .. }) = (&series.history.trigger, happening);
        if let Some(card) = occurrence.card.as_ref().filter(|_| series.tells_cards_apart()) {
            if self.is_unseen(card, happening) {
                return false;
            }
            let narrowing = if let Narrowing::Tag(tag) = series.narrowing { Some(tag) } else { None };
            let asked = trigger.filter.required.iter().chain(trigger.filter.excluded.iter()).chain(narrowing);
            asked.for_each(|tag| self.note_value_read(card, CardValue::HasTag(tag)));
        }
        trigger.filter.passes(tags)
    }
}

impl<O: Observer> Writer<'_, O> {
    /// Adds the event to each series that counts it, for each actor whom it concerns.
    #[inline(never)]
    pub(crate) fn count_in_history(&mut self, happening: &Happening) {
        let rules = self.rules;
        self.space.history_memory.relevance.clone_from(&self.space.what_if.relevance);
        for (id, series) in rules.histories.series.iter() {
            if self.state.head.in_play.dormant_series.covers(SeriesSet::of(id))
                || !series.history.trigger.accepts_but_for_tags(happening.event, happening.occurrence)
                || !self.history_reader().is_counted_in(series, happening)
            {
                continue;
            }
            for actor in self.state.actor_ids() {
                if !series.history.trigger.subject.includes(self.state, actor, happening.subject)
                    || self.state[actor].life == Life::Retired
                {
                    continue;
                }
                match self.history_reader().addition(series, actor, happening) {
                    Ok(None) => {}
                    Ok(Some(amount)) => self.state.add_to_history((id, series.span), actor, amount),
                    Err(fault) => {
                        let fault = fault.at(&series.history.trigger.place);
                        self.emit(|_| EventKind::RuleFault { error: fault });
                    }
                }
            }
        }
        self.space.history_memory.relevance = None;
    }

    /// Counts the play that is under way, as it ends or as the `next` begins within it.
    #[inline(never)]
    pub(crate) fn count_play(&mut self, next: Option<Occurrence>) {
        if let Some(occurrence @ Occurrence { source: subject, card: Some(card), .. }) =
            &std::mem::replace(&mut self.space.uncounted_play, next)
        {
            let tags = &self.rules.card(card).action.tags;
            self.count_in_history(&Happening {
                event: On::CardPlayed,
                subject: *subject,
                occurrence,
                tags,
                action: None,
            });
        }
    }

    fn history_reader(&self) -> Reader<'_, '_> {
        Reader { memory: &self.space.history_memory, ..Reader::new(self.rules, self.state) }
    }
}
