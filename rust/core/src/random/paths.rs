//! The ways that chance can go in one execution, found by running it again and again under a script.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// One chance event in a scripted execution.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fork {
    pub taken: u32,
    pub options: u32,
    /// The probability of the option taken.
    pub weight: f64,
}

/// Hands out one script for each path, starting with the empty one.
///
/// It takes the earliest untried fork first. Those paths turn up the most further forks, so a tree that is too large
/// is known to be after few executions.
#[derive(Default)]
pub(crate) struct Paths {
    /// The forks of each path that has been followed.
    followed: Vec<Vec<Fork>>,
    /// Each fork with options left: its position, the path that reached it, and the next option.
    untried: BinaryHeap<Reverse<(usize, usize, u32)>>,
    untried_count: u64,
    /// How many forks the last script decided.
    scripted: usize,
}

impl Paths {
    /// Takes the forks that the last script went through, and gives the next script unless all have been given.
    pub(crate) fn next_script(&mut self, forks: Vec<Fork>) -> Option<Vec<Fork>> {
        for (position, fork) in forks.iter().enumerate().skip(self.scripted) {
            self.untried.push(Reverse((position, self.followed.len(), 1)));
            self.untried_count += u64::from(fork.options - 1);
        }
        self.followed.push(forks);
        let Reverse((position, path, option)) = self.untried.pop()?;
        let mut script = self.followed[path][..=position].to_vec();
        script[position].taken = option;
        if option + 1 < script[position].options {
            self.untried.push(Reverse((position, path, option + 1)));
        }
        (self.scripted, self.untried_count) = (script.len(), self.untried_count - 1);
        Some(script)
    }

    /// At least so many paths have not been followed, that of the last script included.
    pub(crate) fn least_left(&self) -> u64 {
        self.untried_count + 1
    }
}
