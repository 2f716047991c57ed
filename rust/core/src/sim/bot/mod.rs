//! Bots. They know no card, status or resource: they try commands in sampled worlds and look at what comes of them.

mod deck;
mod greedy;
mod playout;
mod race;
mod run;
mod scout;
mod selections;
mod turn;
mod world;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(super) use self::world::health;
use self::world::{World, turn_of};
use super::steps::pause;
use crate::engine::Engine;
use crate::execute::Silent;
use crate::query::{Order, RunOrder};
use crate::random::SplitMix;
use crate::{Error, ErrorCode};

/// After this many commands in one turn or at one stop, a bot that thinks moves on. It ends endless combos.
const PATIENCE: u32 = 100;
/// After this many plans in one turn with no harm to an enemy, the search bot plays as the greedy one until it does some.
const IDLE_PLANS: u32 = 16;
/// After this many of its picks for one command have failed, a bot takes any that succeeds.
const SECOND_THOUGHTS: usize = 8;

/// How a simulated player decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Bot {
    /// Uniformly among the legal commands.
    #[default]
    Random,
    /// Whatever one command leaves it best off once the enemies have acted. It takes rewards at random.
    Greedy,
    /// Plans whole turns, and judges them and its rewards by playing trial fights.
    Search,
}

impl Bot {
    const NAMES: [(Self, &str); 3] = [(Self::Random, "random"), (Self::Greedy, "greedy"), (Self::Search, "search")];
}

impl fmt::Display for Bot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for Bot {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let known = Self::NAMES.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        let unknown = || format!("there is no bot `{text}`; the bots are random, greedy and search");
        known.map(|(bot, _)| bot).ok_or_else(|| Error::new(ErrorCode::UnknownId, unknown()))
    }
}

/// What a bot remembers of its own last commands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Recent {
    /// Those since it last ended a turn or went on along the course.
    pub commands: u32,
    /// One of those changed its deck.
    pub has_edited_deck: bool,
}

/// How long the search bot has planned to no effect. A card that draws itself again would have it plan without end.
#[derive(Clone, Copy, Debug, Default)]
struct Idling {
    /// What the enemies had at the last plan.
    enemy_health: f64,
    plans: u32,
}

impl Idling {
    /// Counts a plan that is about to be made, and tells whether it is one too many.
    fn is_futile(&mut self, real: &Engine) -> bool {
        let (rules, state) = (real.rules(), real.visible());
        let enemies = state.living().filter(|actor| state.are_enemies(state.viewers_hero(), *actor));
        let enemy_health = enemies.map(|actor| health(rules, state, actor).0).sum();
        if enemy_health < std::mem::replace(&mut self.enemy_health, enemy_health) {
            self.plans = 0;
        }
        self.plans += u32::from(real.pending().is_none());
        self.plans > IDLE_PLANS
    }
}

/// A bot at play. Its randomness is its own, outside the state.
#[derive(Debug)]
pub(super) struct Player {
    bot: Bot,
    effort: usize,
    pub random: SplitMix,
    pub recent: Recent,
    /// What it still means to do, last first, unless it learns something.
    plan: Vec<Order>,
    /// The turn that the plan is for.
    turn: Option<u32>,
    /// The price of an enemy's health, and the encounter that it was estimated in.
    rate: Option<(u32, f64)>,
    idling: Idling,
    world: World,
}

impl Player {
    pub(super) fn new(bot: Bot, effort: u32, real: &Engine) -> Self {
        let (random, recent, world) = (SplitMix(0), Recent::default(), World::new(real.rules()));
        let (effort, idling) = (effort as usize, Idling::default());
        Self { bot, effort, random, recent, plan: Vec::new(), turn: None, rate: None, idling, world }
    }

    /// Forgets everything, for a new run.
    #[inline]
    pub(super) fn begin(&mut self, seed: u64) {
        (self.random, self.recent, self.rate) = (SplitMix(seed), Recent::default(), None);
        self.plan.clear();
    }

    /// One of `legal`, or an edit of the deck; none if there is nothing to do.
    pub(super) async fn decide(&mut self, real: &Engine, legal: &[Order]) -> Option<Order> {
        let order = self.think(real, legal).await?;
        self.remember(&order);
        Some(order)
    }

    /// Whether it decides without a look at the orders, so that they need not be spelt out.
    #[inline]
    pub(super) fn picks_blindly(&self, real: &Engine) -> bool {
        self.bot == Bot::Random && real.committed().fight().is_some()
    }

    /// What [`decide`](Self::decide) gives then.
    #[inline(always)]
    pub(super) fn pick(&mut self, legal: &crate::query::PackedOrders) -> Order {
        let order = legal.get(self.random.below(legal.len()));
        self.remember(&order);
        order
    }

    #[inline(always)]
    fn remember(&mut self, order: &Order) {
        self.recent = match order {
            Order::EndTurn | Order::Advance(_) => {
                // After a turn that had no end, the next is likely to have none either.
                if self.recent.commands < PATIENCE {
                    self.idling = Idling::default();
                }
                Recent::default()
            }
            _ => Recent {
                commands: self.recent.commands + 1,
                has_edited_deck: self.recent.has_edited_deck || deck::is_edit(order),
            },
        };
    }

    /// As [`decide`](Self::decide), but it passes over what fails, and takes the way out if everything does.
    pub(super) async fn decide_surely(&mut self, real: &Engine, legal: &[Order]) -> Option<Order> {
        if real.can_cancel() && real.is_at_dead_end() {
            return Some(Order::Cancel);
        }
        let (mut left, recent) = (legal.to_vec(), self.recent);
        for _ in 0..SECOND_THOUGHTS {
            self.recent = recent;
            let Some(order) = self.decide(real, &left).await else { break };
            if real.trial(&order).is_ok() {
                return Some(order);
            } else if order == Order::EndTurn && recent.commands >= PATIENCE {
                // It could play on, but never end its turn.
                return Some(Order::Run(Box::new(RunOrder::Concede(None))));
            }
            left.retain(|other| *other != order);
            self.plan.clear();
        }
        let goes_on = left.into_iter().rev().find(|order| real.trial(order).is_ok()).or_else(|| real.way_out(legal));
        // An answer that only leads to a dead end still gets the command through, once it is there.
        goes_on.or_else(|| legal.iter().find(|order| real.clone().submit::<Silent>(order).is_ok()).cloned())
    }

    async fn think(&mut self, real: &Engine, legal: &[Order]) -> Option<Order> {
        let is_fighting = real.visible().fight().is_some() || real.committed().fight().is_some();
        let is_asked = real.pending().is_some();
        if let Some(repair) = legal.first().filter(|order| deck::is_repair(order)) {
            return Some(repair.clone());
        }
        let (last, turn) = (legal.last()?, turn_of(real.visible()));
        if std::mem::replace(&mut self.turn, turn) != turn || real.has_revealed() {
            self.plan.clear();
        }
        let planned = self.plan.pop().filter(|order| legal.contains(order));
        if planned.is_none() {
            self.plan.clear();
        }
        let cannot_move_on = is_fighting && !is_asked && *last != Order::EndTurn;
        if self.bot == Bot::Random || (self.recent.commands >= PATIENCE && cannot_move_on) {
            return Some(legal[self.random.below(legal.len())].clone());
        } else if self.recent.commands >= PATIENCE || (legal.len() == 1 && (is_fighting || is_asked)) {
            return Some(last.clone());
        } else if planned.is_some() {
            return planned;
        }
        let encounter = real.visible().head.encounters;
        let known_rate = self.rate.filter(|(rated, _)| *rated == encounter).map(|(_, rate)| rate);
        if known_rate.is_none() {
            self.idling = Idling::default();
        }
        let is_greedy = self.bot == Bot::Greedy || (is_fighting && self.idling.is_futile(real));
        let (seed, effort, world) = (self.random.next(), self.effort, &mut self.world);
        world.watch(real);
        self.plan = match (is_greedy, is_fighting) {
            (true, _) => vec![greedy::decide(world, legal, is_fighting, seed)],
            (_, true) => {
                if known_rate.is_none() {
                    world.shunned.clear();
                }
                if !is_asked {
                    turn::note_harm(world, legal, seed);
                }
                let rate = known_rate.unwrap_or_else(|| turn::exchange_rate(world, legal, seed));
                self.rate = Some((encounter, rate));
                turn::Planner { world, effort, rate, seed }.plan(legal).await
            }
            (_, false) => scout::Scout::new(world, real, effort, seed).plan(real, legal, self.recent).await,
        };
        pause().await;
        self.plan.reverse();
        self.plan.pop().or_else(|| Some(last.clone()))
    }
}
