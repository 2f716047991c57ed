//! Commands that name a set of cards. They come by the hundred, and most are bad, so the search weeds them out first.

use std::collections::BTreeMap;

use super::greedy::glance;
use super::world::{World, subject};
use crate::query::{Order, Play};
use crate::sim::steps::pause;
use crate::table::Id;

/// With more sets than this, the search plans one command at a time.
pub(super) const MANY: usize = 32;
/// The sets of one card or ability that are raced.
const SHORTLIST: usize = 3;
/// The sets of one card or ability that a playout tries, largest first.
const TRIES: usize = 64;
/// It stops sooner if this many have changed nothing that it counts.
const IDLE_TRIES: usize = 4;

pub(super) fn cards_of(order: &Order) -> &[u32] {
    match order {
        Order::Play(Play { terms, .. }) | Order::Use(_, terms) => &terms.cards,
        _ => &[],
    }
}

/// The orders that are worth racing, the most promising first.
///
/// Where a glance tells the sets apart, those are the best of them. Where it does not, as for a discard, they are the
/// sets of the cards that do least for the other commands.
pub(super) async fn shortlist(world: &mut World, orders: Vec<Order>, seed: u64, rate: f64) -> Vec<Order> {
    let mut groups = BTreeMap::<_, Vec<(f64, Order)>>::new();
    for (position, order) in orders.into_iter().enumerate() {
        if let Some(score) = glance(world, std::slice::from_ref(&order), seed, rate) {
            let key = match &order {
                _ if cards_of(&order).is_empty() => (0, position),
                Order::Play(play) => (1, play.card as usize),
                Order::Use(action, _) => (2, action.index()),
                _ => (0, position),
            };
            groups.entry(key).or_default().push((score, order));
        }
        pause().await;
    }
    let varies = |group: &[(f64, Order)]| group.iter().any(|(score, _)| *score != group[0].0);
    let mut worth = BTreeMap::<u32, f64>::new();
    for (score, order) in groups.values().filter(|group| varies(group)).flatten() {
        cards_of(order).iter().for_each(|card| *worth.entry(*card).or_default() += score);
    }
    let given_up = |order: &Order| cards_of(order).iter().filter_map(|card| worth.get(card)).sum::<f64>();
    let mut kept = Vec::new();
    for mut group in groups.into_values() {
        let larger = |a: &Order, b: &Order| cards_of(b).len().cmp(&cards_of(a).len());
        let is_varied = varies(&group);
        group.sort_by(|a, b| {
            b.0.total_cmp(&a.0).then(larger(&a.1, &b.1)).then(given_up(&a.1).total_cmp(&given_up(&b.1)))
        });
        group.dedup_by(|a, b| a.0 == b.0 && (is_varied || larger(&a.1, &b.1).is_eq()));
        kept.extend(group.into_iter().take(SHORTLIST));
    }
    kept.sort_by(|a, b| b.0.total_cmp(&a.0));
    kept.into_iter().map(|(_, order)| order).collect()
}

impl World {
    /// Of its listed orders that name cards, the one that leaves it best off at once.
    pub(super) fn best_selection(&mut self) -> Option<Order> {
        let (mut orders, fork, idle) =
            (std::mem::take(&mut self.orders), self.state().clone(), self.standing().score(1.0));
        orders.retain(|order| !cards_of(order).is_empty());
        let groups: Vec<_> = orders.chunk_by(|a, b| subject(&self.engine, a) == subject(&self.engine, b)).collect();
        let mut best = None::<(f64, &Order)>;
        for group in groups {
            let mut is_idle = true;
            for (tried, order) in group.iter().rev().take(TRIES).enumerate() {
                if is_idle && tried == IDLE_TRIES {
                    break;
                }
                if self.submit(order) && self.settle() {
                    let score = self.standing().score(1.0);
                    is_idle &= score == idle;
                    best = best.filter(|(most, _)| *most >= score).or(Some((score, order)));
                }
                self.engine.reset(&fork);
            }
        }
        let best = best.map(|(_, order)| order.clone());
        self.orders = orders;
        best
    }
}
