//! One fuzz target for each format that the product parses.

mod content;
mod formula;
mod generated;
mod loadout;
mod match_packet;
mod packet;
mod save;
mod shard;
mod sheet;
mod tag_file;

use cardwright_core::Problem;
use cardwright_core::json::{self, Origin};
use serde_json::Value;

/// A way to feed bytes to the product.
pub struct Target {
    /// As `cargo xtask fuzz` takes it.
    pub name: &'static str,
    /// Sound inputs to start from. Where they are costly to make, it gives only one in so many.
    pub seeds: fn(usize) -> Vec<Vec<u8>>,
    /// Panics if the product does, or breaks an invariant. Tells whether the product accepted the input.
    pub run: fn(&[u8]) -> bool,
}

const ALL: [Target; 10] = [
    Target { name: "content", seeds: content::seeds, run: content::run },
    Target { name: "formula", seeds: formula::seeds, run: formula::run },
    Target { name: "save", seeds: save::seeds, run: save::run },
    Target { name: "packet", seeds: packet::seeds, run: packet::run },
    Target { name: "match", seeds: match_packet::seeds, run: match_packet::run },
    Target { name: "tag-file", seeds: tag_file::seeds, run: tag_file::run },
    Target { name: "loadout", seeds: loadout::seeds, run: loadout::run },
    Target { name: "shard", seeds: shard::seeds, run: shard::run },
    Target { name: "sheet", seeds: sheet::seeds, run: sheet::run },
    Target { name: "generated", seeds: generated::seeds, run: generated::run },
];

/// The target of that name.
pub fn named(name: &str) -> &'static Target {
    ALL.iter().find(|target| target.name == name).unwrap_or_else(|| panic!("there is no fuzz target `{name}`"))
}

/// Reads one of the repository's files, which may have comments.
fn parsed(text: &str) -> (Value, Origin) {
    let read = json::read("seed", text.as_bytes());
    read.value.zip(read.origin).unwrap()
}

/// Printing a problem cuts the source at offsets, so it is fuzzed too.
fn show(problems: &[Problem]) {
    for problem in problems.iter().take(3) {
        assert!(!problem.message.is_empty() && !problem.render().is_empty() && !problem.to_string().contains('\n'));
    }
}
