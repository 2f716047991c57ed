//! The bot that looks one command ahead.

use super::world::World;
use crate::query::Order;
use crate::random::SplitMix;

/// The score if the plan were all that the player did in this round; none if it fails.
pub(super) fn glance(world: &mut World, plan: &[Order], seed: u64, rate: f64) -> Option<f64> {
    let rest = world.enter(seed, plan)?;
    let round = world.round();
    if !rest.first().is_none_or(|first| world.submit(first)) || !world.follow(rest.get(1..).unwrap_or(&[])) {
        return None;
    }
    if world.round() == round {
        world.play_on(round, false);
    }
    Some(world.standing().score(rate))
}

/// Among equals it does something before it moves on, and otherwise chooses at random.
pub(super) fn decide(world: &mut World, legal: &[Order], is_fighting: bool, seed: u64) -> Order {
    let moves_on = |order: &Order| matches!(order, Order::EndTurn | Order::Advance(_));
    let mut orders = world.distinct_among(legal);
    if !is_fighting && !world.is_asked() && !orders.iter().all(moves_on) {
        orders.retain(|order| !moves_on(order));
    }
    let ranked = orders.into_iter().zip(1..).map(|(order, index)| {
        let plan = std::slice::from_ref(&order);
        let score = match is_fighting {
            true => glance(world, plan, seed, 1.0),
            false => world.enter(seed, plan).is_some_and(|rest| world.follow(rest)).then(|| world.standing().worth),
        };
        (score.unwrap_or(f64::MIN), (!moves_on(&order), SplitMix::nth(seed, index)), order)
    });
    ranked.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map_or(Order::EndTurn, |(.., order)| order)
}
