//! The one source of chance. Play draws from seeded streams; previews follow a script, or streams of their own.

mod paths;
mod split_mix;
#[cfg(test)]
mod tests;

use crate::Magnitude;
pub(crate) use paths::{Fork, Paths};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
pub(crate) use split_mix::SplitMix;

/// Each purpose has a stream of its own, so that extra rolls for one never change another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    Shuffle,
    Chance,
    Targeting,
    Ai,
    Rewards,
    /// The rolls that the game asks for.
    Game,
}

const PURPOSES: usize = 6;

/// All that the state keeps of its randomness: the seed, and the 32-bit words drawn from each stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Streams {
    pub seed: u64,
    pub drawn: [u64; PURPOSES],
}

impl Streams {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, drawn: [0; PURPOSES] }
    }
}

/// A generator and the position that it stands at, kept outside the state to spare most seeks.
#[derive(Clone, Debug)]
struct Cursor {
    generator: ChaCha8Rng,
    seed: u64,
    drawn: u64,
}

impl Cursor {
    #[inline(always)]
    fn word(&mut self) -> u32 {
        self.drawn = self.drawn.wrapping_add(1);
        self.generator.next_u32()
    }

    /// Lemire's multiply-and-reject.
    #[inline(always)]
    fn below(&mut self, bound: u32) -> usize {
        loop {
            let product = u64::from(self.word()) * u64::from(bound);
            if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
                return (product >> 32) as usize;
            }
        }
    }
}

/// Where outcomes come from.
#[derive(Clone, Debug, Default)]
pub(crate) enum Source {
    /// The state's streams.
    #[default]
    Streams,
    /// These forks, then the first option of each further one, which is appended.
    Script(Vec<Fork>),
    /// Streams of the preview's own, which say nothing of the state's.
    Sample(Streams),
}

/// The result of a chance.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Roll {
    pub probability: Magnitude,
    pub success: bool,
    /// Absent when the outcome was certain or scripted.
    pub draw: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Dice {
    pub source: Source,
    /// How many outcomes that the player could not know this execution has used.
    pub surprises: usize,

    cursors: [Option<Cursor>; PURPOSES],
}

impl Dice {
    /// Whether this is a what-if, which must not read hidden order either.
    pub(crate) fn is_hypothetical(&self) -> bool {
        !matches!(self.source, Source::Streams)
    }

    /// Lends the purpose's generator, standing where the state says, and notes how far it is taken.
    #[inline(always)]
    fn draw<T>(&mut self, streams: &mut Streams, purpose: Purpose, read: impl FnOnce(&mut Cursor) -> T) -> T {
        let streams = if let Source::Sample(sampled) = &mut self.source { sampled } else { streams };
        let (seed, drawn) = (streams.seed, &mut streams.drawn[purpose as usize]);
        let cursor = match &mut self.cursors[purpose as usize] {
            Some(cursor) if (cursor.seed, cursor.drawn) == (seed, *drawn) => cursor,
            stale => seek(stale, seed, purpose, *drawn),
        };
        let result = read(cursor);
        *drawn = cursor.drawn;
        result
    }

    /// Uniform in `[0, 1)`, from 53 bits.
    fn fraction(&mut self, streams: &mut Streams, purpose: Purpose) -> f64 {
        let bits = self.draw(streams, purpose, |cursor| u64::from(cursor.word()) | u64::from(cursor.word()) << 32);
        (bits >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Counts a surprise, and takes the script's option if there is a script.
    #[inline]
    fn scripted(&mut self, options: u32, weight: impl Fn(u32) -> f64) -> Option<u32> {
        let position = self.surprises;
        self.surprises += usize::from(options > 1);

        let Source::Script(forks) = &mut self.source else { return None };
        if options < 2 {
            return Some(0);
        }
        let taken = forks.get(position).map_or(0, |fork| fork.taken);
        let fork = Fork { taken, options, weight: weight(taken) };
        match forks.get_mut(position) {
            Some(known) => *known = fork,
            None => forks.push(fork),
        }
        Some(taken)
    }

    /// Uniform in `0..bound`. It draws even when `bound` is 1.
    #[inline]
    pub(crate) fn below(&mut self, streams: &mut Streams, purpose: Purpose, bound: usize) -> usize {
        let bound = bound as u32;
        if let Some(taken) = self.scripted(bound, |_| 1.0 / f64::from(bound)) {
            return taken as usize;
        }
        self.draw(streams, purpose, |cursor| cursor.below(bound))
    }

    /// Probabilities 0 and 1 draw nothing.
    pub(crate) fn chance(&mut self, streams: &mut Streams, probability: Magnitude) -> Roll {
        let p = probability.get();
        if p <= 0.0 || p >= 1.0 {
            return Roll { probability, success: p >= 1.0, draw: None };
        }
        if let Some(taken) = self.scripted(2, |taken| if taken == 1 { p } else { 1.0 - p }) {
            return Roll { probability, success: taken == 1, draw: None };
        }
        let draw = self.fraction(streams, Purpose::Chance);
        Roll { probability, success: draw < p, draw: Some(draw) }
    }

    /// An index in proportion to `weights`, which are positive. A single one draws nothing.
    pub(crate) fn weighted(&mut self, streams: &mut Streams, purpose: Purpose, weights: &[f64]) -> usize {
        if weights.len() < 2 {
            return 0;
        }
        let total: f64 = weights.iter().sum();
        if let Some(taken) = self.scripted(weights.len() as u32, |taken| weights[taken as usize] / total) {
            return taken as usize;
        }
        let mut left = self.fraction(streams, purpose) * total;
        let landed = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        landed.unwrap_or(weights.len() - 1)
    }

    /// Brings `count` of the items to the front, in the order drawn. The others keep their order.
    pub(crate) fn draw_to_front<T>(&mut self, streams: &mut Streams, items: &mut [T], count: usize) {
        for taken in 0..count {
            let pick = self.below(streams, Purpose::Targeting, items.len() - taken);
            items[taken..=taken + pick].rotate_right(1);
        }
    }

    /// Fisher-Yates, from the last index down.
    pub(crate) fn shuffle<T>(&mut self, streams: &mut Streams, items: &mut [T]) {
        if items.len() < 2 || matches!(self.source, Source::Script(_)) {
            return (1..items.len())
                .rev()
                .for_each(|last| items.swap(last, self.below(streams, Purpose::Shuffle, last + 1)));
        }
        self.surprises += items.len() - 1;
        self.draw(streams, Purpose::Shuffle, |cursor| {
            (1..items.len()).rev().for_each(|last| items.swap(last, cursor.below(last as u32 + 1)));
        });
    }
}

/// The key is the seed's eight little-endian bytes, then zeros; the stream number is the purpose.
#[cold]
fn seek(slot: &mut Option<Cursor>, seed: u64, purpose: Purpose, drawn: u64) -> &mut Cursor {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    let mut generator = ChaCha8Rng::from_seed(key);
    generator.set_stream(purpose as u64);
    if drawn > 0 {
        generator.set_word_pos(u128::from(drawn));
    }
    slot.insert(Cursor { generator, seed, drawn })
}
