//! Raising one of content's own events.

use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Change, Context, Occurrence};
use crate::rules::*;
use crate::state::Card;

impl<'a, O: Observer> Executor<'a, O> {
    #[inline(never)]
    pub(super) fn raise_event(&mut self, effect: &Effect, raise: &Raise, context: &Context) -> ExecResult<Change> {
        let (subject, first_value) = (context.target.unwrap_or(context.owner), self.work.memory.event_values.len());
        for value in &raise.values {
            let value = self.reader().amount(value, context)?;
            self.work.memory.event_values.push(value);
        }
        let between = Occurrence::between(context.owner, subject);
        let occurrence = &Occurrence { event: Some(raise.event), first_value: first_value as u32, ..between };
        let change = self.handling_cards(effect, |executor| {
            match &raise.cards {
                None => executor.raise_and_react(effect, occurrence, None)?,
                Some(query) => executor.with_cards((query, subject), context, &|_, _, _| true, |executor, found| {
                    found.iter().try_for_each(|(card, _)| executor.raise_and_react(effect, occurrence, Some(card)))
                })?,
            }
            Ok(None)
        })?;
        // A reaction that still waits will read the values.
        if !self.work.chain.has_waiting() {
            self.work.memory.event_values.truncate(first_value);
        }
        Ok(change)
    }

    fn raise_and_react(&mut self, effect: &Effect, occurrence: &Occurrence, found: Option<&Card>) -> ExecResult {
        let (mut card, mut pile, mut tags) = (None, None, &effect.tags);
        if let Some(found) = found {
            self.spend(1)?;
            self.reader().note_card_sought(found.id);
            self.reader().note_card_read(found);
            // The reactions to an earlier card may have changed it.
            let spot = self.state().find_card(self.rules, found.id);
            let present = spot.map_or(*found, |spot| *self.state().card(spot));
            self.note_handled(present);
            (card, pile, tags) = (Some(present), spot.map(|spot| spot.pile), &self.rules.card(&present).action.tags);
        }
        let first = self.writer.reactions().len();
        self.writer.raise_own(&Occurrence { card, ..*occurrence }, (pile, tags), &self.work.memory.event_values);
        self.nested(|executor| executor.react(first))
    }
}
