//! Decides, in a what-if, where the cards of a hidden order lie, once something depends on it.
//!
//! A preview that follows every path branches only between the [classes](crate::query::Relevance) of those cards.

use super::Writer;
use crate::execute::Observer;
use crate::query::Relevance;
use crate::random::{Purpose, Source};
use crate::state::{Card, Pile, Span, Spot};

/// Ordering cards class by class takes quadratic time, and so many have too many orders to follow anyway.
const MAX_ORDERED_BY_CLASS: usize = 64;

impl<O: Observer> Writer<'_, O> {
    /// Present while a preview follows every way that chance can go.
    #[inline]
    pub(crate) fn merging(&self) -> Option<&Relevance> {
        let relevance = self.space.what_if.relevance.as_deref()?;
        (relevance.can_merge && matches!(self.space.dice.source, Source::Script(_))).then_some(relevance)
    }

    fn undecided_spots(&self, pile: Pile) -> Vec<Spot> {
        let cards = self.state.cards(pile).iter().enumerate();
        cards.filter(|(_, card)| card.is_undecided).map(|(position, _)| Spot { pile, position }).collect()
    }

    fn swap_cards(&mut self, one: Spot, other: Spot) {
        let cards = (*self.state.card(one), *self.state.card(other));
        (*self.state.card_mut(other), *self.state.card_mut(one)) = cards;
    }

    /// Decides which card lies at an undecided position.
    #[cold]
    pub(super) fn decide_position(&mut self, spot: Spot) {
        self.bring_any(&self.undecided_spots(spot.pile), spot);
        self.state.card_mut(spot).is_undecided = false;
    }

    /// Has chance bring one of the cards at `among` to `spot`, which is one of those.
    fn bring_any(&mut self, among: &[Spot], spot: Spot) {
        self.space.what_if.relevance.iter().for_each(|relevance| relevance.count_work(among.len()));
        let cards = among.iter().map(|spot| *self.state.card(*spot));
        let classes = self.merging().map(|relevance| {
            let classes = relevance.classes(self.rules, self.state, cards.clone().map(|card| (card, 1.0)));
            if classes.firsts.len() < among.len() {
                relevance.merge_cards(self.rules, cards);
            }
            classes
        });
        let (dice, streams) = (&mut self.space.dice, &mut self.state.head.streams);
        let picked = match classes {
            Some(classes) => classes.firsts[dice.weighted(streams, Purpose::Shuffle, &classes.weights)],
            None => dice.below(streams, Purpose::Shuffle, among.len()),
        };
        self.swap_cards(spot, among[picked]);
    }

    /// Before a card is taken by its id: decides its position, if that decides which known cards move up.
    #[cold]
    pub(crate) fn decide_place(&mut self, card: u32) {
        let Some(spot) = self.state.find_card(self.rules, card).filter(|spot| self.state.card(*spot).is_undecided)
        else {
            return;
        };
        let places = self.undecided_spots(spot.pile);
        if !places.is_sorted_by(|a, b| a.position + 1 == b.position) {
            let picked = self.space.dice.below(&mut self.state.head.streams, Purpose::Shuffle, places.len());
            self.state.card_mut(spot).is_undecided = false;
            self.swap_cards(spot, places[picked]);
        }
    }

    /// Shuffles the undecided ones of these cards among their positions.
    #[cold]
    pub(super) fn order_at_random(&mut self, spans: &[Span]) {
        let spots = spans.iter().flat_map(Span::spots);
        let undecided: Vec<Spot> = spots.filter(|spot| self.state.card(*spot).is_undecided).collect();
        let mut cards: Vec<Card> = undecided.iter().map(|spot| *self.state.card(*spot)).collect();
        if cards.len() < 2 || self.merge_orders(cards.iter().copied()) {
            return;
        }
        if self.merging().is_some() && cards.len() <= MAX_ORDERED_BY_CLASS {
            (0..undecided.len()).for_each(|first| self.bring_any(&undecided[first..], undecided[first]));
        } else {
            self.space.dice.shuffle(&mut self.state.head.streams, &mut cards);
            undecided.into_iter().zip(cards).for_each(|(spot, card)| *self.state.card_mut(spot) = card);
        }
    }

    /// Lets the present order of the cards stand for any, if no rule tells cards apart. Returns whether it does.
    #[inline]
    pub(crate) fn merge_orders(&self, cards: impl Iterator<Item = Card>) -> bool {
        let relevance = self.merging().filter(|relevance| relevance.tells_no_cards_apart());
        relevance.map(|relevance| relevance.merge_cards(self.rules, cards)).is_some()
    }

    /// Gives the pile's last `count` cards random positions by leaving those undecided, if all the others' are.
    /// Returns whether it did.
    #[inline]
    pub(super) fn leave_undecided(&mut self, pile: Pile, count: usize) -> bool {
        let Some(relevance) = self.merging().filter(|_| self.state.hides_order(self.rules, pile)) else { return false };
        let held = self.state.cards(pile);
        let is_all_undecided = held[..held.len() - count].iter().all(|card| card.is_undecided);
        if is_all_undecided {
            relevance.notes().has_merged |= held.len() > 1;
            self.state.piles[pile.index].iter_mut().for_each(|card| card.is_undecided = true);
        }
        is_all_undecided
    }
}
