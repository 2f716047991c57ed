use std::collections::BTreeMap;

use cardwright_tags::{TagCall, TagCounts, TagDefinition, TagError, TagEvent, TagHolder, TagLibrary, TagRegistry};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::unit::{carrying, paced};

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

/// Compiles a tag file; the format version is filled in.
pub(crate) fn try_library(mut file: Value) -> Result<TagLibrary, Vec<String>> {
    file["formatVersion"] = 1.into();
    TagLibrary::compile(parse(file)).map_err(|errors| errors.iter().map(ToString::to_string).collect())
}

/// The tag file that the stored saves and packets were made with.
pub(crate) fn file() -> Value {
    serde_json::from_str(include_str!("../../../../tests/fixtures/tags/file-v1.json")).unwrap()
}

/// The tag file that the saves and packets of version 2 were made with.
pub(crate) fn later_file() -> Value {
    serde_json::from_str(include_str!("../../../../tests/fixtures/tags/file-v1-values.json")).unwrap()
}

/// A holder of `later_file` with something of all that version 2 added.
pub(crate) fn busy_holder(library: &TagLibrary) -> TagHolder {
    let (mut holder, burn) = (TagHolder::new(library), library.track_id("burn").unwrap());
    let call = TagCall { pace: paced(30, 2.0).pace, ..carrying(json!({ "power": 2.5 })) };
    holder.apply_effect(library, burn, None, call).unwrap();
    holder.advance(library, 3).unwrap();
    holder.apply_effect(library, burn, None, "").unwrap();
    holder.add(library, library.registry().require("calm").unwrap(), 2).unwrap();
    holder
}

pub(crate) fn action_game() -> TagLibrary {
    let text = include_str!("../../../../godot_project/tag_demo/tags.json");
    try_library(serde_json::from_str(text).unwrap()).unwrap()
}

/// The latest events in short: `tag 0>1`, `value 0=>0.5`, `track:phase` or `track ending`.
pub(crate) fn story(library: &TagLibrary, holder: &TagHolder) -> Vec<String> {
    let tell = |event: &TagEvent| match *event {
        TagEvent::Changed(change) => {
            format!("{} {}>{}", library.registry().name(change.tag), change.before, change.after)
        }
        TagEvent::Phase { track, tick, .. } => {
            format!("{}:{}", library.track(track).name(), library.track(track).phase_at(tick).unwrap())
        }
        TagEvent::Ended { track, ending, .. } => format!("{} {}", library.track(track).name(), ending.as_str()),
        TagEvent::Value(change) => {
            format!("{} {}=>{}", library.registry().name(change.tag), change.before, change.after)
        }
        TagEvent::Suspension { track, is_suspended, .. } => {
            format!("{} {}", library.track(track).name(), if is_suspended { "suspended" } else { "resumed" })
        }
        _ => unreachable!(),
    };
    holder.events().iter().map(tell).collect()
}
