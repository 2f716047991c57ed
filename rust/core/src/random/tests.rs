//! Saves and replays rest on these numbers. They were worked out apart from this code, with ChaCha8, Lemire's method
//! and Fisher-Yates written afresh in Python.

use super::*;

const ALL: [Purpose; PURPOSES] =
    [Purpose::Shuffle, Purpose::Chance, Purpose::Targeting, Purpose::Ai, Purpose::Rewards, Purpose::Game];
/// One more than the last whole number that a double holds exactly.
const LARGE_SEED: u64 = 9_007_199_254_740_993;

fn start(seed: u64) -> (Dice, Streams) {
    (Dice::default(), Streams::new(seed))
}

#[test]
fn the_generator_is_chacha8() {
    // The start of the cipher's published key stream for a key and nonce of zeros.
    let (mut dice, mut streams) = start(0);
    let bytes = [(); 2].map(|()| dice.draw(&mut streams, Purpose::Shuffle, Cursor::word).to_le_bytes());
    assert_eq!(bytes, [[0x3e, 0x00, 0xef, 0x2f], [0x89, 0x5f, 0x40, 0xd6]]);
}

#[test]
fn range_sampling_is_pinned_for_each_stream() {
    // Three words in ten are rejected under this bound.
    const HUGE: usize = 3_000_000_000;
    let expected = [
        [0, 0, 0, 28, 394, 1480417392, 1767286577, 1103676869, 1763994434, 4],
        [0, 1, 2, 20, 326, 2175679754, 323461261, 2648179379, 1878030596, 5],
        [0, 0, 3, 54, 958, 1659337533, 1842350392, 1749548793, 649216917, 2],
        [0, 0, 1, 67, 409, 2615466154, 914077163, 2830170688, 2343876091, 0],
        [0, 1, 2, 65, 448, 2351177250, 2755396006, 975284941, 1068410072, 5],
        [0, 0, 0, 53, 47, 1867399438, 543152641, 595997228, 2815446340, 4],
    ];
    // One set of streams serves them all, so this also shows that none moves another.
    let (mut dice, mut streams) = start(42);
    for (purpose, expected) in ALL.into_iter().zip(expected) {
        let bounds = [1, 2, 6, 100, 1000, HUGE, HUGE, HUGE, HUGE, 6];
        assert_eq!(bounds.map(|bound| dice.below(&mut streams, purpose, bound)), expected);
    }
}

#[test]
fn shuffling_is_pinned_whatever_the_other_streams_have_drawn() {
    for (seed, expected) in [(42, [7, 8, 6, 4, 5, 2, 1, 9, 3, 0]), (LARGE_SEED, [8, 3, 2, 0, 4, 1, 6, 9, 5, 7])] {
        for extra_rolls in 0..3 {
            let ((mut dice, mut streams), mut cards) = (start(seed), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
            (0..extra_rolls).for_each(|_| _ = dice.below(&mut streams, Purpose::Targeting, 3));
            dice.shuffle(&mut streams, &mut cards);
            assert_eq!(cards, expected);
        }
    }
}

#[test]
fn chances_are_pinned_and_certain_ones_draw_nothing() {
    let (mut dice, mut streams) = start(42);
    let rolls = [0.5, 0.0, 1.0, 0.25]
        .map(|chance| dice.chance(&mut streams, Magnitude::new(chance)))
        .map(|roll| (roll.success, roll.draw));
    assert_eq!(
        rolls,
        [(false, Some(0.7768638380587397)), (false, None), (true, None), (true, Some(0.20197555198691008))]
    );
}

#[test]
fn weighted_picks_are_pinned() {
    // Out of ten, the draws are 4.57, 6.72, 8.72, 9.43 and 1.20.
    let (mut dice, mut streams) = start(42);
    assert_eq!([(); 5].map(|()| dice.weighted(&mut streams, Purpose::Ai, &[2.0, 3.0, 4.0, 1.0])), [1, 2, 2, 3, 0]);
}

#[test]
fn a_stream_resumes_from_its_count_alone() {
    let (mut dice, _) = start(0);
    for _ in 0..2 {
        let mut streams = Streams::new(42);
        streams.drawn[Purpose::Shuffle as usize] = 1000;
        assert_eq!(dice.draw(&mut streams, Purpose::Shuffle, Cursor::word), 445_811_296);
    }
}

#[test]
fn over_consecutive_seeds_the_first_draws_of_any_two_streams_are_independent() {
    const SEEDS: u32 = 10_000;
    /// Chi-squared with 15 degrees of freedom exceeds this once in a thousand times.
    const CRITICAL: f64 = 37.7;
    let first_draws = |seed: u32| {
        let (mut dice, mut streams) = start(seed.into());
        ALL.map(|purpose| dice.below(&mut streams, purpose, 4))
    };
    let draws: Vec<_> = (0..SEEDS).map(first_draws).collect();
    for (a, b) in (0..ALL.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let (mut counts, expected) = ([0.0; 16], f64::from(SEEDS) / 16.0);
        draws.iter().for_each(|draw| counts[draw[a] * 4 + draw[b]] += 1.0);
        let statistic: f64 = counts.iter().map(|count| (count - expected) * (count - expected) / expected).sum();
        assert!(statistic < CRITICAL, "streams {a} and {b}: {statistic}");
    }
}

/// Follows the paths of so many tosses of a die with three faces, until `is_enough` says to stop. Gives each outcome.
fn follow_tosses(tosses: usize, is_enough: impl Fn(&Paths, usize) -> bool) -> Vec<Vec<usize>> {
    let (mut paths, mut script, mut outcomes) = (Paths::default(), Some(Vec::new()), Vec::new());
    while let Some(forks) = script.filter(|_| !is_enough(&paths, outcomes.len())) {
        let mut dice = Dice { source: Source::Script(forks), ..Dice::default() };
        outcomes.push((0..tosses).map(|_| dice.below(&mut Streams::new(0), Purpose::Chance, 3)).collect());
        let Source::Script(forks) = dice.source else { unreachable!() };
        script = paths.next_script(forks);
    }
    outcomes
}

#[test]
fn each_path_is_followed_once() {
    let outcomes = follow_tosses(4, |paths, followed| {
        assert!(followed as u64 + paths.least_left() <= 81);
        false
    });
    assert_eq!((outcomes.len(), outcomes.iter().collect::<std::collections::BTreeSet<_>>().len()), (81, 81));
}

#[test]
fn too_many_paths_are_found_out_after_few() {
    let followed = follow_tosses(20, |paths, _| paths.least_left() > 1024).len();
    // Each of the first paths turns up two more for each of its last 16 tosses, at the least.
    assert!(followed <= 1024 / 32 + 1, "{followed}");
}
