//! Evaluates what formulas read of collections.

use smallvec::SmallVec;

use super::CollectionScope;
use crate::Magnitude;
use crate::error::{Fault, fail};
use crate::magnitude::PAST_THE_LIMIT;
use crate::query::{Context, FORMULA_WORK, Reader};
use crate::rules::*;
use crate::state::{Card, Spot};

impl Aggregate {
    /// It sorts the numbers first, so that no result can tell of a hidden order. Of none, it gives 0.
    fn of(self, numbers: &mut [Magnitude]) -> Magnitude {
        numbers.sort_unstable_by(Magnitude::total_cmp);
        let groups = numbers.chunk_by(|a, b| a == b);
        match self {
            Self::Sum => numbers.iter().copied().sum(),
            Self::Minimum => numbers.first().copied().unwrap_or_default(),
            Self::Maximum => numbers.last().copied().unwrap_or_default(),
            Self::Distinct => groups.count().into(),
            Self::LargestGroup(index) => {
                let mut sizes: SmallVec<[usize; 16]> = groups.map(<[_]>::len).collect();
                sizes.sort_unstable_by(|a, b| b.cmp(a));
                sizes.get(index).copied().unwrap_or(0).into()
            }
            Self::LongestRun => {
                let runs = numbers.chunk_by(|a, b| a == b || *b - *a == 1.0);
                runs.map(|run| run.chunk_by(|a, b| a == b).count()).max().unwrap_or(0).into()
            }
        }
    }
}

impl Reader<'_, '_> {
    #[inline(never)]
    pub(crate) fn collection_value(&self, value: &CollectionValue, context: &Context) -> Result<Magnitude, Fault> {
        Ok(match value {
            CollectionValue::Count(Collection::Cards(query)) => {
                let mut count = 0usize;
                self.each_card(query, context.owner, context, |_, _| {
                    count += 1;
                    Ok(())
                })?;
                count.into()
            }
            CollectionValue::Count(Collection::Actors(query)) => {
                self.qualifying_actors(query, context.owner, context)?.len().into()
            }
            CollectionValue::Aggregate(aggregate, collection, formula) => {
                let result = aggregate.of(&mut self.numbers_of(collection, formula, context)?);
                if !result.is_finite() {
                    fail!(FormulaFailed, "the sum of `{}` is {PAST_THE_LIMIT}", formula.text);
                }
                result
            }
            CollectionValue::Outer(formula) => self.evaluate(formula, &context.outside())?,
            CollectionValue::EachIndex => context.collections().index.into(),
            CollectionValue::Position(role) => self.card_position(*role, context),
            CollectionValue::InZone(role, zone) => self.is_in_zone(*role, *zone, context).into(),
            CollectionValue::IsBeside(role, side) => {
                let actor = self.actor(*role, &context.outside())?;
                context.candidate.is_some_and(|other| self.is_beside(actor, *side, other)).into()
            }
        })
    }

    fn numbers_of(
        &self,
        collection: &Collection,
        formula: &Formula,
        context: &Context,
    ) -> Result<SmallVec<[Magnitude; 64]>, Fault> {
        let mut numbers = SmallVec::new();
        match collection {
            Collection::Cards(query) => {
                let scope = &CollectionScope::of_query(context, self.size_of_source(query, context.owner, context)?)?;
                self.each_card(query, context.owner, context, |card, spot| {
                    numbers.extend(self.number_of_card((card, spot), formula, &context.in_scope(scope))?);
                    Ok(())
                })?;
            }
            Collection::Actors(query) => {
                let actors = self.qualifying_actors(query, context.owner, context)?;
                let scope = &CollectionScope::of_query(context, actors.len())?;
                for actor in actors {
                    numbers
                        .push(self.evaluate(formula, &Context { candidate: Some(actor), ..context.in_scope(scope) })?);
                }
            }
        }
        Ok(numbers)
    }

    /// None for a secret card that this reader takes to be absent.
    fn number_of_card(
        &self,
        (card, spot): (&Card, Option<Spot>),
        formula: &Formula,
        context: &Context,
    ) -> Result<Option<Magnitude>, Fault> {
        if spot.is_some_and(|spot| !self.may_read(spot.pile)) {
            return Ok(None);
        }
        self.count_work(|| FORMULA_WORK);
        self.note_card_read(card);
        self.evaluate(formula, &Context { card: Some(card), ..*context }).map(Some)
    }

    /// Cards that the formula gives the same number stay in their order.
    pub(crate) fn sort_cards(
        &self,
        cards: &mut [(Card, Option<Spot>)],
        (formula, is_descending): (&Formula, bool),
        context: &Context,
    ) -> Result<(), Fault> {
        let scope = &CollectionScope::of_query(context, cards.len())?;
        let mut ranked = SmallVec::<[_; 16]>::new();
        for (index, &(card, spot)) in cards.iter().enumerate() {
            let number = self.number_of_card((&card, spot), formula, &context.in_scope(scope))?.unwrap_or_default();
            ranked.push((if is_descending { Magnitude::ZERO - number } else { number }, index, (card, spot)));
        }
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        cards.iter_mut().zip(ranked).for_each(|(place, (.., found))| *place = found);
        Ok(())
    }
}
