//! Taking an action with the cards that its command named.

use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Attempt, CardIds, Cards, CollectionScope, Context, Refusal};
use crate::random::Purpose;
use crate::rules::*;
use crate::state::{ActorId, Price};

impl<'a, O: Observer> Executor<'a, O> {
    /// Runs the action's effects. A card that its costs have destroyed is no longer in the selection.
    #[inline(never)]
    pub(super) fn run_on_selection(
        &mut self,
        (action, selection): (&'a Action, &[u32]),
        context: &Context,
        targets: &[ActorId],
    ) -> ExecResult {
        let mut cards = Cards::new();
        for spot in selection.iter().filter_map(|id| self.state().find_card(self.rules, *id)) {
            cards.push(*self.state().card(spot));
            self.note_found(&[(*self.state().card(spot), Some(spot))], false);
        }
        self.run_effects(&action.effects, &mut context.in_scope(&CollectionScope::of_selection(&cards)), targets)
    }

    /// For a card that an effect plays: an allowed set at random, if there is one. What it costs is added to `price`.
    #[cold]
    pub(super) fn any_selection(
        &mut self,
        (attempt, rule): (Attempt<'a, '_>, &'a SelectRule),
        is_free: bool,
        price: &mut Price,
    ) -> ExecResult<Option<CardIds>> {
        // The sets are listed by the cards' places and ids.
        if let Some(mut notes) = self.reader().merged_cards() {
            notes.distinctions.tell_all_cards_apart();
        }
        let (mut sets, paid) = (Vec::new(), Some(&price[..]).filter(|_| !is_free));
        let list = |cards: &[_], whole: &Amounts| {
            sets.push((CardIds::from_slice(cards), Price::from_slice(&whole[paid.map_or(0, <[_]>::len)..])))
        };
        if let Err(Refusal::Failed(fault)) = self.reader().each_selection((attempt, rule), paid, list) {
            return Err(fault.into());
        }
        let index = if sets.len() > 1 { self.writer.roll_below(Purpose::Targeting, sets.len()) } else { 0 };
        Ok(sets.into_iter().nth(index).map(|(cards, surcharge)| {
            price.extend(surcharge);
            cards
        }))
    }
}
