//! The crate against a naive model: a list of names, and string prefixes.

use std::collections::{BTreeMap, BTreeSet};

use cardwright_tags::{TagCounts, TagMask, TagQuery, TagReceiver, TagRegistry, TagSender};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{declare, parse};

const NAMES: [&str; 9] = ["t.a", "t.a.a", "t.a.a.a", "t.a.b", "t.ab", "u", "u.a", "v", "w"];

/// `links` are pairs of positions in `NAMES`, the first implying the second, which is lower so that no cycle forms.
#[derive(Debug)]
struct World {
    padding: usize,
    links: Vec<(usize, usize, &'static str)>,
}

impl World {
    fn registry(&self) -> TagRegistry {
        let mut tags: BTreeMap<String, BTreeMap<&str, Vec<&str>>> =
            (0..self.padding).map(|i| format!("p{i}")).chain(NAMES.map(String::from)).map(|n| (n, [].into())).collect();
        for &(from, to, field) in &self.links {
            let (owner, other) = if field == "members" { (to, from) } else { (from, to) };
            tags.get_mut(NAMES[owner]).unwrap().entry(field).or_default().push(NAMES[other]);
        }
        declare(json!(tags)).unwrap()
    }

    fn implies(&self, held: &str, asked: &str) -> bool {
        let is_under = |name: &str| format!("{held}.").starts_with(&format!("{name}."));
        is_under(asked)
            || self.links.iter().any(|&(from, to, _)| is_under(NAMES[from]) && self.implies(NAMES[to], asked))
    }

    fn count(&self, held: &[&str], asked: &str) -> u32 {
        held.iter().filter(|held| self.implies(held, asked)).count() as u32
    }

    fn present(&self, held: &[&str]) -> BTreeSet<&'static str> {
        NAMES.into_iter().chain(["t"]).filter(|name| self.count(held, name) > 0).collect()
    }

    fn matches(&self, held: &[&str], query: &Value) -> bool {
        if let Some(name) = query.as_str() {
            return self.count(held, name) > 0;
        }
        if let Some(name) = query["tag"].as_str() {
            let exact = held.iter().filter(|held| **held == name).count() as u32;
            let count = u64::from(if query["exact"] == true { exact } else { self.count(held, name) });
            return query["atLeast"].as_u64() <= Some(count) && Some(count) <= query["atMost"].as_u64();
        }
        let truths = |key| Vec::from_iter(query[key].as_array().unwrap().iter().map(|part| self.matches(held, part)));
        !truths("all").contains(&false)
            && !truths("none").contains(&true)
            && (truths("any").is_empty() || truths("any").contains(&true))
    }
}

/// The padding lays the nine tags across a word boundary, or across the end of the inline words.
fn worlds() -> impl Strategy<Value = World> {
    let field = prop::sample::select(&["members", "includes", "inherits"][..]);
    let link = (1..NAMES.len(), 0..NAMES.len(), field).prop_map(|(from, to, field)| (from, to % from, field));
    (prop_oneof![Just(0), 55..65_usize, 247..257_usize, 311..321_usize], prop::collection::vec(link, 0..5))
        .prop_map(|(padding, links)| World { padding, links })
}

fn names() -> impl Strategy<Value = &'static str> + Clone {
    prop::sample::select(&NAMES[..])
}

fn queries() -> impl Strategy<Value = Value> {
    let counted = (names(), any::<bool>(), 0..3_u32, 0..3_u32).prop_map(
        |(tag, exact, low, span)| json!({ "tag": tag, "exact": exact, "atLeast": low, "atMost": low + span }),
    );
    prop_oneof![3 => names().prop_map(Value::from), 1 => counted].prop_recursive(3, 12, 3, |part| {
        prop::collection::vec((0..3_usize, part), 1..4).prop_map(|parts| {
            let under = |key| Vec::from_iter(parts.iter().filter(|part| part.0 == key).map(|part| &part.1));
            json!({ "all": under(0), "any": under(1), "none": under(2) })
        })
    })
}

fn named<'a>(registry: &'a TagRegistry, mask: &TagMask) -> BTreeSet<&'a str> {
    mask.iter().map(|tag| registry.name(tag)).collect()
}

/// Adds or removes `name` on both sides, which must agree on whether that is allowed.
fn change<'a>(registry: &TagRegistry, counts: &mut TagCounts, held: &mut Vec<&'a str>, name: &'a str, adds: bool) {
    let tag = registry.require(name).unwrap();
    if adds {
        held.push(name);
        counts.add(registry, tag).unwrap();
    } else {
        let removed = held.iter().position(|held| *held == name).map(|position| held.remove(position));
        assert_eq!(counts.remove(registry, tag).is_ok(), removed.is_some());
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(128))]

    #[test]
    fn counts_bitmap_and_queries_follow_the_model(
        world in worlds(),
        query in queries(),
        script in prop::collection::vec((names(), any::<bool>()), 0..40),
    ) {
        let (registry, mut counts, mut held) = (&world.registry(), TagCounts::default(), Vec::new());
        let compiled = TagQuery::compile(&parse(query.clone()), registry).unwrap();
        for (name, adds) in script {
            let (earlier, held_earlier) = (counts.clone(), held.clone());
            change(registry, &mut counts, &mut held, name, adds);
            prop_assert_eq!(named(registry, counts.mask()), world.present(&held));
            let mut changes = Vec::new();
            for name in ["t"].into_iter().chain(NAMES) {
                let (tag, before, after) = (registry.id(name).unwrap(), world.count(&held_earlier, name), world.count(&held, name));
                prop_assert_eq!((counts.count(tag), counts.has(tag), counts.has_exact(tag)), (after, after > 0, held.contains(&name)));
                changes.extend((before != after).then_some((tag, before, after)));
            }
            prop_assert_eq!(Vec::from_iter(counts.changes_since(&earlier).map(|c| (c.tag, c.before, c.after))), changes);
            let expected = world.matches(&held, &query);
            prop_assert_eq!((compiled.matches(&counts), compiled.explain(&counts).is_none()), (expected, expected));
        }
    }

    #[test]
    fn observers_who_enter_at_any_time_follow_the_model_in_both_sync_modes(
        world in worlds(),
        script in prop::collection::vec((names(), any::<bool>(), 0..6), 0..60),
    ) {
        let (registry, mut counts, mut held) = (&world.registry(), TagCounts::default(), Vec::new());
        let (mut sender, mut observers) = (TagSender::default(), vec![(TagReceiver::default(), BTreeSet::new())]);
        for (name, adds, then) in script {
            change(registry, &mut counts, &mut held, name, adds);
            let (packet, first_listener) = match then {
                0 => (sender.full_update(registry, counts.mask()), 0),
                1 => (sender.delta_update(registry, counts.mask()), 0),
                2 => {
                    observers.push(Default::default());
                    (Some(sender.snapshot(registry, counts.mask())), observers.len() - 1)
                }
                _ => continue,
            };
            for (receiver, told) in &mut observers[first_listener..] {
                for flip in packet.iter().flat_map(|packet| receiver.receive(registry, packet).unwrap()) {
                    let name = registry.name(flip.tag);
                    let was_news = if flip.gained { told.insert(name) } else { told.remove(name) };
                    prop_assert!(was_news);
                }
                prop_assert_eq!(&*told, &world.present(&held));
                prop_assert_eq!(receiver.mask(), counts.mask());
            }
        }
    }

    #[test]
    fn masks_of_any_length_combine_like_sets(
        [a, b] in prop::array::uniform2(prop::collection::btree_set((0..8_usize).prop_map(|i| i * 63), 0..4)),
    ) {
        static REGISTRY: std::sync::LazyLock<TagRegistry> = std::sync::LazyLock::new(|| crate::support::padded(512));
        let mask = |set: &BTreeSet<usize>| TagMask::from_iter(set.iter().map(|index| REGISTRY.id_at(*index).unwrap()));
        let (mut left, right) = (mask(&a), mask(&b));
        prop_assert_eq!((left.contains_all(&right), left.intersects(&right)), (a.is_superset(&b), !a.is_disjoint(&b)));
        let mut one_by_one = left.clone();
        right.iter().for_each(|tag| one_by_one.insert(tag));
        left.union_with(&right);
        prop_assert_eq!(&left, &mask(&(&a | &b)));
        prop_assert_eq!(&left, &one_by_one);
        let asked = |mask: &TagMask| BTreeSet::from_iter((0..512).filter(|i| mask.contains(REGISTRY.id_at(*i).unwrap())));
        prop_assert_eq!(asked(&left), &a | &b);
        right.iter().for_each(|tag| left.remove(tag));
        prop_assert_eq!(asked(&left), &a - &b);
        prop_assert_eq!((left.is_empty(), &left), (a.is_subset(&b), &mask(&(&a - &b))));
        left.clone_from(&right);
        prop_assert_eq!(BTreeSet::from_iter(left.iter().map(|tag| tag.index())), b);
    }
}
