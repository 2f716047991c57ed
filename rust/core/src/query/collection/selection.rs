//! The cards that a command names: which can be picked, whether a set is allowed, and what it costs.
//!
//! The player may ask all this for free, so it reads as if the secret piles were empty.

use smallvec::SmallVec;

use super::CollectionScope;
use super::subsets::each_subset;
use crate::Magnitude;
use crate::error::Fault;
use crate::query::{CardIds, Checked, Context, Reader, Refusal, Terms};
use crate::rules::*;
use crate::state::{ActorId, Card, Price};

pub(crate) type Cards = SmallVec<[Card; 16]>;

/// An action that an actor is about to take, with the card that it is on.
#[derive(Clone, Copy)]
pub(crate) struct Attempt<'r, 'c> {
    pub actor: ActorId,
    pub action: &'r Action,
    pub card: Option<&'c Card>,
}

impl<'c> Attempt<'_, 'c> {
    fn context(self) -> Context<'c> {
        Context::of(self.actor).on(self.card)
    }
}

/// What a `select` allows now.
#[derive(Default)]
pub(crate) struct Selectable {
    /// In their piles' order, or by age if that is hidden.
    pub candidates: Cards,
    pub minimum: usize,
    pub maximum: usize,
}

impl<'r> Reader<'r, '_> {
    pub(crate) fn selectable(&self, attempt: Attempt, rule: &SelectRule) -> Result<Selectable, Fault> {
        let (context, mut candidates, mut is_by_age) = (&attempt.context(), Cards::new(), false);
        let is_free = |card: &Card| {
            attempt.card.is_none_or(|played| played.id != card.id)
                && self.memory.being_played.iter().all(|(played, _)| *played != card.id)
        };
        let (found, _) = self.blindly(|reader| {
            reader.each_card(&rule.query, attempt.actor, context, |card, spot| {
                if let Some(spot) =
                    spot.filter(|spot| self.state.shows_contents(self.rules, spot.pile) && is_free(card))
                {
                    is_by_age |= self.state.hides_order(self.rules, spot.pile);
                    candidates.push(*card);
                }
                Ok(())
            })?;
            Ok::<_, Fault>((reader.whole(&rule.minimum, context)?, reader.whole(&rule.maximum, context)?))
        });
        if is_by_age {
            candidates.sort_unstable_by_key(|card| card.id);
        }
        let (minimum, maximum) = found?;
        Ok(Selectable { candidates, minimum: minimum as usize, maximum: maximum.min(MAX_SELECTED) as usize })
    }

    /// Tests the condition, and adds what the cards cost to the price.
    #[inline]
    fn appraise(&self, attempt: Attempt, rule: &'r SelectRule, cards: &[Card], price: &mut Price) -> Checked<'r> {
        if rule.condition.is_none() && rule.price.is_empty() {
            return Ok(());
        }
        let scope = &CollectionScope::of_selection(cards);
        let context = &attempt.context().in_scope(scope);
        let (checked, _) = self.blindly(|reader| {
            if let Some(condition) = &rule.condition
                && reader.evaluate(&condition.formula, context)? <= 0.0
            {
                return Err(Refusal::Condition(condition));
            }
            for (resource, amount) in &rule.price {
                price.push((*resource, reader.amount(amount, context)?.max(Magnitude::ZERO)));
            }
            Ok(())
        });
        checked
    }

    /// Whether the actor can pay the entries of the price from `first` on, beside the earlier ones.
    fn check_surcharge(&self, actor: ActorId, price: &Amounts, first: usize) -> Checked<'r> {
        (first..price.len()).try_for_each(|index| self.check_amount(actor, price[index], &price[..index], false))
    }

    /// As [`Self::check_terms`], where the action takes cards or the command names some.
    #[inline(never)]
    pub(crate) fn check_selecting(&self, attempt: Attempt<'r, '_>, terms: &Terms, price: &mut Price) -> Checked<'r> {
        let Attempt { actor, action, .. } = attempt;
        *price = self.check_terms(actor, self.with_checks(actor, action), terms, &mut Price::new())?.into();
        let (given, usual_costs) = (terms.cards.len(), price.len());
        let Some(rule) = &action.select else { return Err(Refusal::SelectionSize(action, [0, 0], given)) };
        let Selectable { candidates, minimum, maximum } = self.selectable(attempt, rule)?;
        if !(minimum..=maximum).contains(&given) {
            return Err(Refusal::SelectionSize(action, [minimum, maximum], given));
        }
        let mut cards = Cards::new();
        for (index, &id) in terms.cards.iter().enumerate() {
            if terms.cards[..index].contains(&id) {
                return Err(Refusal::SelectedTwice);
            }
            cards.push(*candidates.iter().find(|card| card.id == id).ok_or(Refusal::NotSelectable(action))?);
        }
        self.appraise(attempt, rule, &cards, price)?;
        self.check_surcharge(actor, price, usual_costs)
    }

    /// Calls `found` with each allowed set and its whole price. `paid` are the usual costs, or none if all is free.
    /// Gives the reason if no set is allowed, unless there were too many to try.
    pub(crate) fn each_selection(
        &self,
        (attempt, rule): (Attempt<'r, '_>, &'r SelectRule),
        paid: Option<&Amounts>,
        mut found: impl FnMut(&[u32], &Amounts),
    ) -> Checked<'r> {
        let Selectable { candidates, minimum, maximum } = self.selectable(attempt, rule)?;
        let (mut verdict, usual) = (Err(Refusal::TooFewToSelect(attempt.action, minimum)), paid.unwrap_or_default());
        let (mut cards, mut ids, mut price) = (Cards::new(), CardIds::new(), Price::from_slice(usual));
        let is_whole = each_subset(candidates.len(), minimum..=maximum, &mut |set| {
            cards.clear();
            ids.clear();
            price.truncate(usual.len());
            for card in set.iter().map(|index| &candidates[*index]) {
                cards.push(*card);
                ids.push(card.id);
            }
            self.count_work(|| 1 + set.len());
            let mut refuse = |refusal| {
                if verdict.is_err() {
                    verdict = Err(refusal)
                }
            };
            if let Err(refusal) = self.appraise(attempt, rule, &cards, &mut price) {
                refuse(refusal);
            } else if paid.is_some()
                && let Err(refusal) = self.check_surcharge(attempt.actor, &price, usual.len())
            {
                refuse(refusal);
            } else {
                found(&ids, &price);
                verdict = Ok(());
            }
        });
        if is_whole { verdict } else { Ok(()) }
    }

    /// Whether some set of cards is allowed with some way to pay.
    pub(crate) fn check_some_selection(&self, attempt: Attempt<'r, '_>) -> Checked<'r> {
        self.each_way_to_select(attempt, |_, _| {})
    }

    /// Calls `found` with each cost option that the actor can afford, and each set of cards that it then can.
    fn each_way_to_select(&self, attempt: Attempt<'r, '_>, mut found: impl FnMut(u32, &[u32])) -> Checked<'r> {
        let (Attempt { actor, action, card }, mut verdict) = (attempt, None);
        let (Some(rule), due) = (&action.select, self.with_checks(actor, action)) else { return Ok(()) };
        for (option, index) in action.cost_options.iter().zip(0..) {
            let mut buffer = Price::new();
            let checked = self.check_option(actor, due, option, card.map_or(0, |card| card.id)).and_then(|()| {
                let paid = self.price(actor, due, option, &mut buffer)?;
                self.each_selection((attempt, rule), Some(paid), |cards, _| found(index, cards))
            });
            if verdict.is_none() || checked.is_ok() {
                verdict = Some(checked);
            }
        }
        verdict.unwrap_or(Ok(()))
    }

    /// Calls `found` with each way to pay for, aim and give cards to an action that has a `select`.
    #[inline(never)]
    pub(crate) fn each_selecting_terms(
        &self,
        attempt: Attempt<'r, '_>,
        found: &mut impl FnMut(u32, &[ActorId], &[u32]),
    ) {
        let mut aims = SmallVec::<[Terms; 8]>::new();
        self.target_sets(attempt.actor, attempt.action, |targets| aims.push(Terms::new(0, targets)));
        if !aims.is_empty() {
            // A listing has no use for the reason why it is empty.
            let _ = self.each_way_to_select(attempt, |option, cards| {
                aims.iter().for_each(|aim| found(option, &aim.targets, cards));
            });
        }
    }
}
