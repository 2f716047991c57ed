//! What each card is worth: how results change when the deck has one more copy of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::details::{Details, Notes};
use super::tally::{Played, Rivalry};
use super::{Estimate, FaultyFight, Tally};
use crate::Name;
use crate::rules::{CardRuleId, Rules};
use crate::view::Viewer;

/// The fewest cards whose median counts as typical.
const MIN_PEERS: usize = 5;
/// How far beyond the quartiles Tukey's fences stand, in interquartile ranges.
const FENCE: f64 = 1.5;

/// How results change with one more copy of a card in the deck, on the same seeds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CardWorth {
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// Its cost as it is printed.
    pub cost: String,
    /// The seeds that were played both with it and without.
    pub count: u64,
    /// The fights that were played with it.
    pub fights: u64,
    /// Why the deck could not take it, if that happened on any seed.
    pub refusal: Option<String>,
    /// The change in the share that were won; none if `count` is 0.
    pub win_rate: Option<Change>,
    /// Likewise, in the health that was left.
    pub health: Option<Change>,
    /// Likewise, in the content's objective if it has one.
    pub objective: Option<Change>,
    /// The fights or runs with it in which a rule failed.
    pub faulty_fights: u64,
    /// The first of those.
    pub fault: Option<FaultyFight>,
}

/// The change that one card makes to one measure, and how that compares with the other cards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// With the card, less without it.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The median change among the cards of its cost, or among all if fewer than five have that cost. None if fewer
    /// than five cards were measured.
    pub typical: Option<f64>,
    /// `strong` or `weak`, if its whole interval lies unusually far from what is typical.
    pub outlier: Option<&'static str>,
}

/// The sums for one added card.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Addition {
    pub id: Name,
    name: Name,
    cost: String,
    pub sums: Rivalry,
    /// The first seed's number on which it was refused, and why.
    refusal: Option<(u64, String)>,
}

impl Addition {
    /// `plain` is the tally of the deck as it is.
    pub(super) fn new(rules: &Rules, card: CardRuleId, plain: &Tally) -> Self {
        let view = Viewer::blank_card(rules, card, card.into());
        let mut tally = Tally::new(plain.is_of_runs, 0.0, Details::default());
        tally.objective = plain.objective.map(|_| Default::default());
        Self { id: view.id, name: view.name, cost: view.cost_text, sums: Rivalry::new(plain, tally), refusal: None }
    }

    pub(super) fn add(&mut self, index: u64, without: &Played, with: Result<Played, String>) {
        match with {
            Ok(with) => self.sums.add(without, &with, &Notes::default()),
            Err(reason) => _ = self.refusal.get_or_insert((index, reason)),
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.sums.merge(other.sums);
        self.refusal = self.refusal.take().into_iter().chain(other.refusal).min();
    }

    fn worth(&self) -> CardWorth {
        let (tally, difference) = (&self.sums.tally, self.sums.difference());
        let change = |estimate| (tally.count > 0).then_some(Change { estimate, typical: None, outlier: None });
        CardWorth {
            id: self.id.clone(),
            name: self.name.clone(),
            cost: self.cost.clone(),
            count: tally.count,
            fights: tally.fights,
            refusal: self.refusal.as_ref().map(|(_, reason)| reason.clone()),
            win_rate: change(difference.win_rate),
            health: change(difference.health),
            objective: difference.objective.and_then(change),
            faulty_fights: tally.faulty,
            fault: tally.faults.first().cloned(),
        }
    }
}

impl CardWorth {
    /// The change in what the player is after: the objective if there is one, and otherwise health.
    pub fn main_change(&self) -> Option<Change> {
        self.objective.or(self.health)
    }
}

impl Tally {
    /// What each card of [`Settings::worth`](super::Settings::worth) is worth, the best first by its
    /// [`main_change`](CardWorth::main_change). It is empty until something has been played.
    pub fn worth(&self) -> Vec<CardWorth> {
        let mut cards: Vec<_> = self.additions.iter().map(Addition::worth).collect();
        compare(cards.iter_mut().filter_map(|card| Some((&*card.cost, card.win_rate.as_mut()?))).collect());
        compare(cards.iter_mut().filter_map(|card| Some((&*card.cost, card.health.as_mut()?))).collect());
        compare(cards.iter_mut().filter_map(|card| Some((&*card.cost, card.objective.as_mut()?))).collect());
        let rank = |card: &CardWorth| card.main_change().map_or(f64::MIN, |change| change.estimate.value);
        cards.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        cards
    }
}

/// Fills in what is typical for each card's cost, and names the outliers.
///
/// A card is one only if its whole interval is beyond the fence. Among hundreds of cards, noise alone would carry a few
/// of the values themselves past it.
fn compare(mut changes: Vec<(&str, &mut Change)>) {
    if changes.len() < MIN_PEERS {
        return;
    }
    let mut by_cost = BTreeMap::<&str, Vec<f64>>::new();
    changes.iter().for_each(|(cost, change)| by_cost.entry(cost).or_default().push(change.estimate.value));
    let [_, overall, _] = quartiles(by_cost.values().flatten().copied().collect());
    let median = |values: Vec<f64>| if values.len() < MIN_PEERS { overall } else { quartiles(values)[1] };
    let typical: BTreeMap<_, _> = by_cost.into_iter().map(|(cost, values)| (cost, median(values))).collect();
    let [lower, _, upper] =
        quartiles(changes.iter().map(|(cost, change)| change.estimate.value - typical[cost]).collect());
    let reach = FENCE * (upper - lower);
    for (cost, change) in &mut changes {
        change.typical = Some(typical[cost]);
        change.outlier = match change.estimate.interval {
            Some(interval) if interval.low - typical[cost] > upper + reach => Some("strong"),
            Some(interval) if interval.high - typical[cost] < lower - reach => Some("weak"),
            _ => None,
        };
    }
}

/// The lower quartile, the median and the upper quartile of at least one value, interpolated between neighbours.
fn quartiles(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [0.25, 0.5, 0.75].map(|share| {
        let position = share * (values.len() - 1) as f64;
        let (below, above) = (values[position.floor() as usize], values[position.ceil() as usize]);
        below + (above - below) * position.fract()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Interval;

    #[test]
    fn an_outlier_is_judged_against_its_cost_and_needs_its_whole_interval_beyond_the_fence() {
        // Cost, value, and half the interval's width.
        let cheap = [0.0, 1.0, 2.0, 3.0, 12.0].map(|value| ("1", value, 1.0));
        let dear = [10.0, 11.0, 12.0, 13.0, 2.0].map(|value| ("3", value, 1.0));
        let cards: Vec<_> = cheap.into_iter().chain(dear).chain([("X", 25.0, 10.0)]).collect();
        let change = |&(_, value, reach): &(&str, f64, f64)| {
            let interval = Some(Interval { low: value - reach, high: value + reach });
            Change { estimate: Estimate { value, interval }, typical: None, outlier: None }
        };
        let mut changes: Vec<_> = cards.iter().map(change).collect();
        compare(cards.iter().map(|card| card.0).zip(&mut changes).collect());
        // The medians are 2 and 11, and 10 over all. The distances from them are -9 -2 -1 -1 0 0 1 1 2 10 15, with the
        // quartiles -1 and 1.5, so the fences are at -4.75 and 5.25. The last card's interval begins at 5.
        assert_eq!([0, 5, 10].map(|index| changes[index].typical), [Some(2.0), Some(11.0), Some(10.0)]);
        let outliers = changes.iter().enumerate().filter_map(|(index, change)| Some((index, change.outlier?)));
        assert_eq!(outliers.collect::<Vec<_>>(), [(4, "strong"), (9, "weak")]);
    }
}
