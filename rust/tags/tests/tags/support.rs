use std::collections::BTreeMap;

use cardwright_tags::{TagCounts, TagDefinition, TagError, TagRegistry};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) fn parse<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

pub(crate) fn declare(tags: Value) -> Result<TagRegistry, Vec<TagError>> {
    TagRegistry::new(parse::<BTreeMap<String, TagDefinition>>(tags))
}

pub(crate) fn holding(registry: &mut TagRegistry, names: &[&str]) -> TagCounts {
    let mut counts = TagCounts::default();
    for name in names {
        let tag = registry.register(name).unwrap();
        counts.add(registry, tag).unwrap();
    }
    counts
}

/// A registry whose next tag gets the number `size`.
pub(crate) fn padded(size: usize) -> TagRegistry {
    TagRegistry::new((0..size).map(|i| (format!("pad{i:05}"), TagDefinition::default()))).unwrap()
}
