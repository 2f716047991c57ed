//! The seed of a generated campaign, which must compile, and which the bot then plays.

use cardwright_core::Session;

use crate::{Dice, Generator, History, package, play_checked};

pub(super) fn run(input: &[u8]) -> bool {
    let seed = input.iter().rev().fold(0, |seed, byte| seed << 8 | u64::from(*byte));
    let content = package(Generator::new(seed).campaign());
    assert!(content.is_valid(), "{:#?}", content.problems());
    play_checked(Session::start(&content, "run", seed).unwrap(), History::Played, 100, &mut Dice::new(seed));
    true
}

pub(super) fn seeds(_: usize) -> Vec<Vec<u8>> {
    let seeds: [u64; 8] = [
        0,
        // A field full of actors that all react to each hit.
        0x0200_ffff_ff00_0000,
        // Thousands of skipped actions in one command.
        0x20_2bfc_fcdf,
        // Hundreds of questions in one command.
        0x09_0000_0100_7200,
        0x6c_0008_0001,
        // Triggers that double with each answer.
        0xff00_2b00_2b00,
        // A long turn that fails each time that it is ended.
        0x7205_0001,
        // One turn that applies thousands of statuses.
        0x05_1100,
    ];
    seeds.map(|seed| seed.to_le_bytes().to_vec()).into()
}
