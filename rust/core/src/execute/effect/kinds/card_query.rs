//! Picks the cards that an effect works on.

use crate::definitions::CardPick;
use crate::execute::halt::ExecResult;
use crate::execute::{ChoiceKind, Executor, Observer};
use crate::query::{CollectionScope, Context};
use crate::rules::*;
use crate::state::{ActorId, Card, Spot};

/// A card, and where it lies. Only the card of the effect or of its event can be found once it lies nowhere.
pub(crate) type FoundCard = (Card, Option<Spot>);

impl<O: Observer> Executor<'_, O> {
    /// Gives `work` the cards that an effect takes, among those that are `usable`.
    #[inline]
    pub(crate) fn with_cards(
        &mut self,
        (query, actor): (&CardQuery, ActorId),
        context: &Context,
        usable: &dyn Fn(&Self, &Card, Option<Spot>) -> bool,
        work: impl FnOnce(&mut Self, &[FoundCard]) -> ExecResult,
    ) -> ExecResult {
        let mut found = self.work.found_cards.borrow();
        let result = self.pick_cards((query, actor), context, usable, &mut found).and_then(|()| work(self, &found));
        self.work.found_cards.give_back(found);
        result
    }

    /// A search of zones passes over the cards that are being played.
    #[inline(never)]
    fn pick_cards(
        &mut self,
        (query, actor): (&CardQuery, ActorId),
        context: &Context,
        usable: &dyn Fn(&Self, &Card, Option<Spot>) -> bool,
        found: &mut Vec<FoundCard>,
    ) -> ExecResult {
        let count = self.reader().whole(&query.count, context)? as usize;
        let is_search = query.source == CardSource::Zones;
        let is_eligible = |executor: &Self, card: &Card, spot: Option<Spot>| {
            spot.inspect(|spot| _ = executor.reader().may_read(spot.pile));
            !(is_search && executor.work.resolving.contains(&card.id)) && usable(executor, card, spot)
        };

        if is_search && query.order_by.is_none() && matches!(query.pick, CardPick::Top | CardPick::Bottom) {
            let piles = self.reader().queried_piles(query, actor, context)?;
            let scope = &CollectionScope::of_query(context, self.reader().size_of_piles(&piles))?;
            let (context, is_upward) = (&context.in_scope(scope), query.pick == CardPick::Bottom);
            for pile in piles {
                let length = self.state().cards(pile).len();
                for step in 0..length {
                    if found.len() == count {
                        break;
                    }
                    let spot = Spot { pile, position: if is_upward { length - 1 - step } else { step } };
                    self.writer.look_at(spot);
                    let card = self.state().card(spot);
                    if self.reader().card_matches(query, card, Some(pile), context)?
                        && is_eligible(self, card, Some(spot))
                    {
                        found.push((*card, Some(spot)));
                    }
                }
                self.note_search(pile, true);
            }
            self.note_found(found, false);
            return Ok(());
        }
        self.reader().each_card(query, actor, context, |card, spot| {
            found.extend(is_eligible(self, card, spot).then_some((*card, spot)));
            Ok(())
        })?;
        let is_hidden = |spot: Spot| match query.pick {
            CardPick::Choice => {
                self.state().hides_order_from(self.rules, spot.pile, self.chooser(actor, context.owner))
            }
            _ => self.state().hides_order(self.rules, spot.pile),
        };
        let is_by_age = is_search && found.iter().any(|(_, spot)| spot.is_some_and(is_hidden));
        if is_by_age {
            found.sort_unstable_by_key(|(card, _)| card.id);
        }
        if let Some(formula) = &query.order_by {
            self.reader().sort_cards(found, (formula, query.is_descending), context)?;
        }
        let count = count.min(found.len());
        let is_merged =
            query.pick == CardPick::Random && self.merge_random_pick(found.iter().map(|(_, spot)| *spot), count);
        self.note_found(found, is_by_age && !matches!(query.pick, CardPick::Random | CardPick::Choice));
        match query.pick {
            CardPick::All => return Ok(()),
            CardPick::Top => {}
            CardPick::Bottom => found.reverse(),
            CardPick::Random if is_merged => {}
            CardPick::Random => self.writer.roll(|dice, streams| dice.draw_to_front(streams, found, count)),
            CardPick::Choice => {
                found.retain(|(_, spot)| spot.is_some());
                return self.choose_cards(query, self.chooser(actor, context.owner), count.min(found.len()), found);
            }
        }
        found.truncate(count);
        Ok(())
    }

    /// Leaves the cards that are picked, in that order.
    fn choose_cards(
        &mut self,
        query: &CardQuery,
        chooser: ActorId,
        count: usize,
        found: &mut Vec<FoundCard>,
    ) -> ExecResult {
        let mut choice = self.new_choice(ChoiceKind::Cards { in_pile_order: false }, chooser, query.prompt.as_ref());
        choice.candidates.extend(found.iter().map(|(card, _)| card.id));
        self.choose(choice, query.minimum.map_or(count, |minimum| count.min(minimum as usize))..=count)?;
        for (position, id) in self.work.choice.picked.iter().enumerate() {
            let offset = found[position..].iter().position(|(card, _)| card.id == *id);
            found.swap(position, position + offset.unwrap_or(0));
        }
        found.truncate(self.work.choice.picked.len());
        Ok(())
    }
}
