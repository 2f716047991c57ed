//! The game's own data in the journal. A write keeps only what it takes to get the earlier value back from the later
//! one, so a save holds each value once.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// The shortest stretch that is looked for in the later text.
const BLOCK: usize = 16;
/// The length from which a match is trusted. A shorter one may be with another record that merely looks alike.
const LONG_MATCH: usize = 256;
/// About what a piece takes in a save, beside its text.
const PIECE_BYTES: usize = 12;
/// Replaying a write spells its whole value out, so this many of the value's bytes count as one of the save's.
const REPLAY_SHARE: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    /// A start and a length, in the later text.
    Kept(u32, u32),
    Lost(String),
}

/// An earlier text, in terms of a later one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Patch(Vec<Piece>);

/// How many bytes two texts begin with alike, in whole characters.
fn shared_start(a: &str, b: &str) -> usize {
    a.floor_char_boundary(a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count())
}

fn shared_end(a: &str, b: &str) -> usize {
    let alike = a.bytes().rev().zip(b.bytes().rev()).take_while(|(a, b)| a == b).count();
    a.len() - a.ceil_char_boundary(a.len() - alike)
}

impl Patch {
    pub(super) fn between(earlier: &str, later: &str) -> Self {
        let start = shared_start(earlier, later);
        let end = earlier.len() - shared_end(&earlier[start..], &later[start..]);
        let later_end = later.len() - (earlier.len() - end);
        let mut blocks = HashMap::<&[u8], Vec<usize>>::default();
        for (block, position) in later.as_bytes()[start..later_end].chunks_exact(BLOCK).zip((start..).step_by(BLOCK)) {
            blocks.entry(block).or_default().push(position);
        }

        let (mut patch, mut unmatched, mut shift) = (Self(Vec::new()), start, 0);
        patch.push("", 0, start);
        let mut window = start;
        while window + BLOCK <= end {
            // Blocks are aligned, so the true counterpart is found from one of these starts. JSON repeats itself, so of
            // a block's copies only the one nearest to where the last long match suggests is tried.
            let starts = (window..=(window + BLOCK - 1).min(end - BLOCK)).filter(|at| earlier.is_char_boundary(*at));
            let matches = starts.filter_map(|at| {
                let (copies, expected) =
                    (blocks.get(&earlier.as_bytes()[at..at + BLOCK])?, at.saturating_add_signed(shift));
                let next = copies.partition_point(|position| *position < expected);
                let near = &copies[next.saturating_sub(1)..copies.len().min(next + 1)];
                let found = *near.iter().min_by_key(|position| position.abs_diff(expected))?;
                Some((at + shared_start(&earlier[at..end], &later[found..]), at, found))
            });
            let Some((until, at, found)) = matches.max() else {
                window += BLOCK;
                continue;
            };
            let before = shared_end(&earlier[unmatched..at], &later[..found]);
            patch.push(&earlier[unmatched..at - before], found - before, until - at + before);
            (unmatched, window) = (until, until);
            if until - at >= LONG_MATCH {
                shift = found.cast_signed() - at.cast_signed();
            }
        }
        patch.push(&earlier[unmatched..end], later_end, later.len() - later_end);
        patch
    }

    fn push(&mut self, lost: &str, start: usize, length: usize) {
        self.0.extend((!lost.is_empty()).then(|| Piece::Lost(lost.to_owned())));
        self.0.extend((length > 0).then_some(Piece::Kept(start as u32, length as u32)));
    }

    /// A piece that `later` lacks, as in an altered save, is left out. The journal's hashes then tell.
    pub(super) fn apply(&self, later: &str) -> String {
        let pieces = self.0.iter().map(|piece| match *piece {
            Piece::Kept(start, length) => later.get(start as usize..).and_then(|rest| rest.get(..length as usize)),
            Piece::Lost(ref text) => Some(&**text),
        });
        pieces.flatten().collect()
    }

    /// What keeping it costs, in bytes of a save.
    pub(super) fn weight(&self) -> u64 {
        let weights = self.0.iter().map(|piece| match piece {
            Piece::Kept(_, length) => PIECE_BYTES + *length as usize / REPLAY_SHARE,
            Piece::Lost(text) => PIECE_BYTES + text.len(),
        });
        weights.map(|weight| weight as u64).sum()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Patch;

    proptest! {
        #[test]
        fn a_patch_gives_the_earlier_text_back(
            parts in prop::collection::vec("[aéè字]{0,40}", 1..6),
            picks in prop::array::uniform2(prop::collection::vec(0..6usize, 0..8)),
        ) {
            let [earlier, later] = picks.map(|picks| picks.iter().map(|pick| &*parts[pick % parts.len()]).collect::<String>());
            prop_assert_eq!(Patch::between(&earlier, &later).apply(&later), earlier);
        }
    }

    #[test]
    fn changes_far_apart_cost_no_more_than_themselves() {
        for period in [2000, 7, 1] {
            let middle = || (0..2000).map(|number| number % period);
            let text = |first: u32, last: u32| {
                format!("{:?}", [first].into_iter().chain(middle()).chain([last]).collect::<Vec<_>>())
            };
            assert!(Patch::between(&text(8, 9), &text(300, 400)).weight() < 200, "{period}");
        }
    }
}
