//! What a tag check costs, as a ratio to a bare bit test in the same run.

use std::hint::black_box;
use std::time::Instant;

use cardwright_tags::{TagCounts, TagDefinition, TagId, TagQuery, TagQueryDefinition, TagRegistry};

const ROUNDS: usize = 41;
const PASSES: usize = 200;
const PROBES: usize = 4096;
const TARGET: f64 = 1.5;

fn main() {
    compare::<4>(200);
    compare::<64>(4096);
}

/// Prints the ratios for a registry of `size` tags.
fn compare<const WORDS: usize>(size: usize) {
    let name = |index: usize| format!("tag{index:04}");
    let registry = TagRegistry::new((0..size).map(|index| (name(index), TagDefinition::default()))).unwrap();
    let (mut counts, mut words) = (TagCounts::default(), [0_u64; WORDS]);
    for index in (0..size).step_by(size / 20) {
        counts.add(&registry, registry.id_at(index).unwrap()).unwrap();
        words[index / 64] |= 1 << (index % 64);
    }
    let mut random = [0; PROBES * 2];
    blake3::Hasher::new().finalize_xof().fill(&mut random);
    let pick = |bytes: &[u8; 2]| registry.id_at(usize::from(u16::from_le_bytes(*bytes)) % size).unwrap();
    let probes = Vec::from_iter(random.as_chunks().0.iter().map(pick));
    let five = TagQueryDefinition::All((0..5).map(|i| TagQueryDefinition::Tag(name(i * (size / 20) * 4))).collect());
    let five = TagQuery::compile(&five, &registry).unwrap();

    let bare = || time(&probes, |tag| black_box(&words)[tag.index() / 64] >> (tag.index() % 64) & 1 != 0);
    let report = |label: &str, check: &dyn Fn() -> f64| {
        let mut rounds = Vec::from_iter((0..ROUNDS).map(|_| (bare(), check())));
        rounds.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
        let (bare, check) = rounds[ROUNDS / 2];
        println!("{size:>4} tags  {label:<15} {:>5.2}x a bit test  ({check:.2} ns, {bare:.2} ns)", check / bare);
        check / bare
    };
    let has = report("has", &|| time(&probes, |tag| black_box(&counts).has(tag)));
    println!("{:27}target {TARGET}x {}", "", if has <= TARGET { "met" } else { "MISSED" });
    report("has_exact", &|| time(&probes, |tag| black_box(&counts).has_exact(tag)));
    report("count", &|| time(&probes, |tag| black_box(&counts).count(tag) > 1));
    report("five-tag query", &|| time(&probes, |_| black_box(&five).matches(black_box(&counts))));
}

/// Nanoseconds for each call of `check`.
#[inline(never)]
fn time(probes: &[TagId], check: impl Fn(TagId) -> bool) -> f64 {
    let start = Instant::now();
    for _ in 0..PASSES {
        black_box(probes.iter().filter(|tag| check(**tag)).count());
    }
    start.elapsed().as_secs_f64() * 1e9 / (PASSES * probes.len()) as f64
}
