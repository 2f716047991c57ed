//! Lists the sets that can be picked from some candidates, or a fair sample where they are too many.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::random::SplitMix;

/// How many sets of cards are tried for one card or ability. Any other can still be submitted.
const MAX_SETS: usize = 1024;

/// Indices of candidates, ascending.
type Subset = SmallVec<[usize; 16]>;

/// How many sets of that size there are, as far as it matters: any number above the cap stands for all such.
fn count_sets(candidates: usize, size: usize) -> usize {
    let grow = |count: usize, step: usize| Some(count * (candidates - step) / (step + 1)).filter(|n| *n <= MAX_SETS);
    (0..size.min(candidates - size)).try_fold(1, grow).unwrap_or(MAX_SETS + 1)
}

/// The most sets that one size may have, so that all sizes together fit. None if they fit as they are.
fn share_of_each_size(candidates: usize, sizes: RangeInclusive<usize>) -> Option<usize> {
    let mut counts: Subset = sizes.map(|size| count_sets(candidates, size)).collect();
    counts.sort_unstable();
    let mut left = MAX_SETS;
    for (index, &count) in counts.iter().enumerate() {
        let share = left / (counts.len() - index);
        if count > share {
            return Some(share);
        }
        left -= count;
    }
    None
}

fn every_set(candidates: usize, size: usize, found: &mut dyn FnMut(&[usize])) {
    let mut set: Subset = (0..size).collect();
    loop {
        found(&set);
        let Some(moved) = (0..size).rfind(|&place| set[place] < candidates - size + place) else { return };
        let first = set[moved] + 1;
        set[moved..].iter_mut().zip(first..).for_each(|(index, next)| *index = next);
    }
}

/// The candidates take turns to be in a set. The sample depends on nothing but the numbers given.
#[cold]
fn some_sets(candidates: usize, size: usize, count: usize, found: &mut dyn FnMut(&[usize])) {
    let (mut random, mut sets) = (SplitMix(0), Vec::new());
    for turn in 0..count {
        let mut set = Subset::from_slice(&[turn * candidates / count]);
        while set.len() < size {
            let index = random.below(candidates);
            set.extend((!set.contains(&index)).then_some(index));
        }
        set.sort_unstable();
        sets.push(set);
    }
    sets.sort_unstable();
    sets.dedup();
    sets.iter().for_each(|set| found(set));
}

/// Calls `found` with sets of these sizes, smaller ones first. Returns whether they were all that there are.
pub(super) fn each_subset(candidates: usize, sizes: RangeInclusive<usize>, found: &mut dyn FnMut(&[usize])) -> bool {
    let sizes = *sizes.start()..=candidates.min(*sizes.end());
    let share = share_of_each_size(candidates, sizes.clone());
    for size in sizes {
        match share.filter(|share| count_sets(candidates, size) > *share) {
            Some(share) => some_sets(candidates, size, share, found),
            None => every_set(candidates, size, found),
        }
    }
    share.is_none()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn listed(candidates: usize, sizes: RangeInclusive<usize>) -> (Vec<Vec<usize>>, bool) {
        let mut sets = Vec::new();
        let is_whole = each_subset(candidates, sizes, &mut |set| sets.push(set.to_vec()));
        (sets, is_whole)
    }

    #[test]
    fn up_to_ten_candidates_give_every_set_once() {
        for candidates in 0..=10 {
            let (mut sets, is_whole) = listed(candidates, 0..=64);
            let of_bits = |bits: u32| (0..candidates).filter(|index| bits >> index & 1 == 1).collect::<Vec<_>>();
            let mut expected: Vec<_> = (0..1 << candidates).map(of_bits).collect();
            sets.sort();
            expected.sort();
            assert_eq!((sets, is_whole), (expected, true));
        }
    }

    #[test]
    fn a_sample_has_each_candidate_in_a_set_of_each_size() {
        let (sets, is_whole) = listed(52, 1..=5);
        assert!(!is_whole && sets.len() <= MAX_SETS);
        assert_eq!(sets.iter().collect::<BTreeSet<_>>().len(), sets.len());
        assert!(sets.iter().all(|set| set.is_sorted_by(|a, b| a < b)));
        for size in 1..=5 {
            let met: BTreeSet<_> = sets.iter().filter(|set| set.len() == size).flatten().copied().collect();
            assert_eq!(met, (0..52).collect());
        }
    }
}
