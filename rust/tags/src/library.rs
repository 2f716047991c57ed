//! A game's tags, rules and tracks together, and the file that declares them.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{MAX_ERRORS, unknown_name};
use crate::format::FormatVersion;
use crate::track::NO_TRACK;
use crate::{
    TagDefinition, TagError, TagErrorCode, TagRegistry, TagRuleDefinition, TagRuleId, TagRules, TagTrack,
    TagTrackDefinition, TagTrackId,
};

/// A tag file. Every tag that it uses must be declared in it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TagFile {
    /// Where an editor finds the schema of this file.
    #[serde(default, rename = "$schema")]
    _schema: Option<String>,
    /// Always 1.
    #[serde(rename = "formatVersion")]
    #[schemars(with = "u32", range(min = 1, max = 1))]
    _version: FormatVersion,
    /// Tags and types, by dotted name.
    #[serde(default)]
    tags: BTreeMap<String, TagDefinition>,
    /// Rules, by id.
    #[serde(default)]
    rules: BTreeMap<String, TagRuleDefinition>,
    /// Actions and effects, by id.
    #[serde(default)]
    tracks: BTreeMap<String, TagTrackDefinition>,
}

/// What every [`TagHolder`](crate::TagHolder) of a game shares. Copies are cheap.
#[derive(Clone, Debug, Default)]
pub struct TagLibrary {
    registry: Arc<TagRegistry>,
    rules: Arc<TagRules>,
    /// Sorted by name.
    tracks: Arc<[TagTrack]>,
}

impl TagLibrary {
    /// A library with no tracks, over `rules` that were compiled against `registry`.
    pub fn new(registry: Arc<TagRegistry>, rules: Arc<TagRules>) -> Self {
        Self { registry, rules, tracks: Arc::default() }
    }

    /// Compiles a tag file. Each error's path starts at the top of the file.
    pub fn compile(file: TagFile) -> Result<Self, Vec<TagError>> {
        let registry = TagRegistry::new(file.tags).map_err(|errors| in_section("tags", errors))?;
        let mut errors = Vec::new();
        let rules = TagRules::compile(file.rules, &registry).map_err(|found| errors = in_section("rules", found));
        let mut tracks = Vec::new();
        for (name, written) in &file.tracks {
            match TagTrack::compile(name, written, &registry) {
                Ok(track) => tracks.push(track),
                Err(_) if errors.len() >= MAX_ERRORS => break,
                Err(error) => errors.push(error.in_field(name).in_field("tracks")),
            }
        }
        match rules {
            Ok(rules) if errors.is_empty() => {
                Ok(Self { registry: registry.into(), rules: rules.into(), tracks: tracks.into() })
            }
            _ => Err(errors),
        }
    }

    /// The tags.
    #[inline]
    pub fn registry(&self) -> &TagRegistry {
        &self.registry
    }

    /// The rules.
    #[inline]
    pub fn rules(&self) -> &TagRules {
        &self.rules
    }

    /// The tags, to [register](TagRegistry::register) more in this copy of the library alone.
    pub fn registry_mut(&mut self) -> &mut TagRegistry {
        Arc::make_mut(&mut self.registry)
    }

    /// The rule that was defined under `name`.
    pub fn rule_id(&self, name: &str) -> Result<TagRuleId, TagError> {
        let unknown = || TagError::new(TagErrorCode::UnknownRule, unknown_name("rule", name, self.rules.names()));
        self.rules.id(name).ok_or_else(unknown)
    }

    /// The track that was defined under `name`.
    pub fn track_id(&self, name: &str) -> Result<TagTrackId, TagError> {
        let found = self.tracks.binary_search_by(|track| track.name().cmp(name));
        found.map(|index| TagTrackId(index as u32)).map_err(|_| {
            TagError::new(
                TagErrorCode::UnknownTrack,
                unknown_name("track", name, self.tracks.iter().map(TagTrack::name)),
            )
        })
    }

    /// The track with this number; an empty one for a number that this library has not given out.
    pub fn track(&self, track: TagTrackId) -> &TagTrack {
        self.tracks.get(track.0 as usize).unwrap_or(&NO_TRACK)
    }

    /// Every track, by name.
    pub fn tracks(&self) -> &[TagTrack] {
        &self.tracks
    }
}

fn in_section(section: &str, errors: Vec<TagError>) -> Vec<TagError> {
    let relocate = |mut error: TagError| {
        error.path.splice(..0, error.definition.take());
        error.in_field(section)
    };
    errors.into_iter().map(relocate).collect()
}
