//! The search bot in a fight: it lists the ways to spend its turn, and races them through the next rounds.

use super::greedy::glance;
use super::race::race;
use super::selections::{MANY, cards_of, shortlist};
use super::world::{World, likeness, subject, turn_of};
use crate::query::{Order, Play};
use crate::random::SplitMix;
use crate::sim::steps::pause;
use crate::table::Id;

/// The playouts behind one plan.
const PLAYOUTS_PER_EFFORT: usize = 6;
/// The rounds that a playout goes on for, after the present one.
const HORIZON: u32 = 2;
/// What each round by which a defeat comes sooner costs, in full healths. Another round is another chance.
const HASTE: f64 = 0.1;
/// The commands in one plan. A longer turn is planned in parts.
const MAX_PLAN: usize = 12;

/// Has playouts shun what does harm now, however it is aimed, and no longer shun what does none.
pub(super) fn note_harm(world: &mut World, legal: &[Order], seed: u64) {
    let Some(idle) = glance(world, &[], seed, 1.0) else { return };
    let mut verdicts = Vec::new();
    for order in world.distinct_among(legal) {
        world.enter(seed, &[]);
        if let Some(subject) = subject(&world.engine, &order) {
            verdicts.push((subject, glance(world, &[order], seed, 1.0).is_none_or(|score| score < idle)));
        }
    }
    world.shunned.extend(verdicts.iter().map(|(subject, _)| *subject));
    world.shunned.retain(|subject| !verdicts.contains(&(*subject, false)));
    world.shunned.sort_unstable();
    world.shunned.dedup();
}

/// What a point of an enemy's health will cost the player, as a few quick fights have it.
pub(super) fn exchange_rate(world: &mut World, legal: &[Order], seed: u64) -> f64 {
    let (mut lost, mut dealt, mut floor) = (0.0, 0.0, 1.0);
    let answer = if world.is_asked() { &legal[..1] } else { &[] };
    for index in 0..4 {
        if world.enter(SplitMix::nth(!seed, index), answer).is_some() {
            let before = world.standing();
            world.play_rounds(10);
            let after = world.standing();
            (lost, dealt) = (lost + before.worth - after.worth, dealt + (before.enemy - after.enemy).max(0.0));
            floor = 0.1 * before.full / before.enemy.max(before.full);
        }
    }
    if dealt > 0.0 { (lost / dealt).max(floor) } else { 1.0 }
}

/// The start of a turn's plan.
struct Line {
    orders: Vec<Order>,
    /// The sum of the orders' likenesses, which does not depend on their sequence.
    sum: u64,
    /// With that, what they led to. Lines that agree in it are one.
    digest: u64,
    /// How many orders it took until unknown cards were at hand. Sooner leaves more to decide with them.
    drew_at: usize,
}

pub(super) struct Planner<'w> {
    pub world: &'w mut World,
    pub effort: usize,
    pub rate: f64,
    pub seed: u64,
}

impl Planner<'_> {
    pub(super) async fn plan(&mut self, legal: &[Order]) -> Vec<Order> {
        let budget = PLAYOUTS_PER_EFFORT * self.effort;
        if self.world.is_asked() {
            let answers = self.world.distinct_among(legal);
            let best =
                race(answers.len(), budget, |index, world| self.score(&answers[index..=index], true, world)).await;
            return vec![answers[best].clone()];
        }
        if legal.iter().filter(|order| !cards_of(order).is_empty()).count() > MANY {
            let mut orders = shortlist(self.world, self.world.distinct_among(legal), self.seed, self.rate).await;
            let best = race(orders.len(), budget, |index, world| self.score(&orders[index..=index], true, world)).await;
            return if orders.is_empty() { orders } else { vec![orders.swap_remove(best)] };
        }
        let mut lines = self.lines().await;
        let is_open = |line: &Line| line.drew_at <= MAX_PLAN || line.orders.len() == MAX_PLAN;
        let best =
            race(lines.len(), budget, |index, world| self.score(&lines[index].orders, is_open(&lines[index]), world))
                .await;
        let best = lines.swap_remove(best);
        let is_open = is_open(&best);
        // A play that was left out may have paid for those after it.
        let trimmed = self.trimmed(best.orders, is_open).await.into_iter();
        let mut plan: Vec<_> = trimmed.skip_while(|order| !legal.contains(order)).collect();
        if !is_open {
            plan.push(Order::EndTurn);
        }
        plan
    }

    /// An open plan leaves the rest of the turn to a playout.
    fn score(&mut self, plan: &[Order], is_open: bool, world: u64) -> f64 {
        let trial = &mut *self.world;
        let Some(rest) = trial.enter(SplitMix::nth(self.seed, world), plan) else { return f64::MIN };
        let (round, turn) = (trial.round(), turn_of(trial.state()));
        if !trial.follow(rest) {
            return f64::MIN;
        } else if is_open || turn_of(trial.state()) != turn {
            trial.play_hand();
        }
        trial.play_on(round.saturating_add(HORIZON), true);
        let standing = trial.standing();
        let missed = if standing.is_lost { round.saturating_add(HORIZON).saturating_sub(trial.round()) } else { 0 };
        standing.score(self.rate) - HASTE * standing.full * missed as f64
    }

    /// Each way to play until nothing is left to play, or until unknown cards arrive. At least one.
    async fn lines(&mut self) -> Vec<Line> {
        self.world.enter(self.seed, &[]);
        let (known, last_card) = (self.at_hand().collect::<Vec<_>>(), self.world.state().head.last_card);
        let turn = turn_of(self.world.state());
        let is_known = |card: u32| card > last_card || known.contains(&card);
        let mut level = vec![Line { orders: Vec::new(), sum: 0, digest: 0, drew_at: usize::MAX }];
        let (mut ends, mut fork) = (Vec::new(), self.world.state().clone());
        while !level.is_empty() {
            let mut next: Vec<Line> = Vec::new();
            for line in level {
                pause().await;
                let mut has_child = false;
                self.replay(&line.orders);
                let is_asked = self.world.engine.pending().is_some();
                let mut orders = self.world.distinct_orders();
                orders.retain(|order| match order {
                    _ if line.orders.len() == MAX_PLAN => false,
                    Order::Play(_) | Order::Use(..) if turn_of(self.world.state()) != turn => false,
                    Order::Play(Play { terms, .. }) | Order::Use(_, terms)
                        if line.drew_at <= MAX_PLAN && !terms.cards.iter().copied().all(is_known) =>
                    {
                        false
                    }
                    Order::Play(play) => is_known(play.card),
                    // What is asked after a draw is decided once the real cards are there.
                    Order::Answer(_) => !self.world.engine.has_revealed(),
                    other => matches!(other, Order::Use(..)),
                });
                fork.clone_from(self.world.engine.committed());
                for order in orders {
                    if is_asked {
                        self.replay(&line.orders)
                    } else {
                        self.world.engine.reset(&fork)
                    }
                    let sum = line.sum.wrapping_add(likeness(&self.world.engine, &order).unwrap_or(0));
                    if !self.world.submit(&order) {
                        continue;
                    }
                    has_child = true;
                    let orders: Vec<_> = line.orders.iter().cloned().chain([order]).collect();
                    let is_unsure = self.world.engine.pending().is_some() && self.world.engine.has_revealed();
                    let has_drawn = is_unsure || !self.at_hand().all(is_known);
                    let drew_at = line.drew_at.min(if has_drawn { orders.len() } else { usize::MAX });
                    let child = Line { orders, sum, digest: self.digest(sum), drew_at };
                    match next.iter_mut().find(|other| other.digest == child.digest) {
                        Some(other) if other.drew_at > child.drew_at => *other = child,
                        Some(_) => {}
                        None => next.push(child),
                    }
                }
                if !has_child || line.drew_at == line.orders.len() {
                    ends.push(line);
                }
            }
            level = self.most_promising(next, 6 + 2 * self.effort).await;
        }
        ends.sort_by_key(|line| line.drew_at);
        self.most_promising(ends, 6 + 2 * self.effort).await
    }

    fn replay(&mut self, orders: &[Order]) {
        self.world.enter(self.seed, &[]);
        orders.iter().for_each(|order| _ = self.world.submit(order));
    }

    fn at_hand(&self) -> impl Iterator<Item = u32> {
        let (zones, state) = (&self.world.rules().zones, self.world.state());
        let piles = state
            .fight()
            .into_iter()
            .flat_map(|fight| zones.playable.iter().filter_map(|zone| state.own_pile(zones, *zone, fight.active)));
        piles.flat_map(|pile| state.cards(pile)).map(|card| card.id)
    }

    fn digest(&self, sum: u64) -> u64 {
        let (rules, state) = (self.world.rules(), self.world.state());
        let pools =
            state.living().flat_map(|actor| rules.resources.iter().filter_map(move |(id, _)| state.pool(actor, id)));
        let pools = pools.fold(sum, |digest, pool| SplitMix::nth(digest, pool.current.get().to_bits()));
        let stacks = state.attachments.iter().map(|held| SplitMix::nth(held.rule.index() as u64, held.stacks as u64));
        stacks.fold(pools, u64::wrapping_add)
    }

    async fn most_promising(&mut self, lines: Vec<Line>, width: usize) -> Vec<Line> {
        if lines.len() <= width {
            return lines;
        }
        let mut scored = Vec::with_capacity(lines.len());
        for line in lines {
            scored.push((glance(self.world, &line.orders, self.seed, self.rate).unwrap_or(f64::MIN), line));
            pause().await;
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().take(width).map(|(_, line)| line).collect()
    }

    /// Leaves out each play without which things go better, world after world.
    async fn trimmed(&mut self, mut plan: Vec<Order>, is_open: bool) -> Vec<Order> {
        let worlds = 3 + self.effort as u64 / 5;
        let mut scores: Vec<f64> = Vec::new();
        for index in (0..plan.len()).rev() {
            if matches!(plan[index], Order::Answer(_)) {
                continue;
            }
            let answers = plan[index + 1..].iter().take_while(|order| matches!(order, Order::Answer(_))).count();
            let without = [&plan[..index], &plan[index + 1 + answers..]].concat();
            let mut gain = 0.0;
            // Other worlds than those that the plan won in.
            for world in 0..worlds {
                if scores.len() as u64 == world {
                    scores.push(self.score(&plan, is_open, !world));
                }
                gain += self.score(&without, is_open, !world) - scores[world as usize];
                if gain <= 0.0 {
                    break;
                }
                pause().await;
            }
            if gain > 0.0 {
                (plan, scores) = (without, Vec::new());
            }
        }
        plan
    }
}
