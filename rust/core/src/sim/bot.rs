//! Bots. Each keeps its own randomness, outside the state.

use crate::execute::Order;

/// How a simulated player decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bot {
    /// Uniformly among the legal commands.
    #[default]
    Random,
}

/// SplitMix64: cheap to seed, and its outputs can be had in any order.
pub(super) struct SplitMix(u64);

impl SplitMix {
    const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

    pub(super) fn nth(seed: u64, index: u64) -> u64 {
        Self(seed.wrapping_add(index.wrapping_mul(Self::STEP))).next()
    }

    #[inline]
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(Self::STEP);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    #[inline]
    fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next()) * bound as u128) >> 64) as usize
    }
}

pub(super) struct Player {
    bot: Bot,
    random: SplitMix,
}

impl Player {
    pub(super) fn new(bot: Bot, seed: u64) -> Self {
        Self { bot, random: SplitMix(seed) }
    }

    /// An index into `orders`, which is not empty.
    #[inline]
    pub(super) fn pick(&mut self, orders: &[Order]) -> usize {
        match self.bot {
            Bot::Random => self.random.below(orders.len()),
        }
    }
}
