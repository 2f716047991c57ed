//! A game's tags, rules and tracks together, and the file that declares them.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{MAX_ERRORS, unknown_name};
use crate::format::FormatVersion;
use crate::track::NO_TRACK;
use crate::values::TagValueDefinition;
use crate::{
    TagDefinition, TagError, TagErrorCode, TagId, TagRegistry, TagRuleDefinition, TagRuleId, TagRules, TagTrack,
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
    _version: FormatVersion<1>,
    /// Tags and types, by dotted name.
    #[serde(default)]
    tags: BTreeMap<String, TagDefinition>,
    /// How the numbers on tags behave, by tag.
    #[serde(default)]
    values: BTreeMap<String, TagValueDefinition>,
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
    /// Sorted by tag.
    values: Arc<[(TagId, TagValueDefinition)]>,
    fingerprint: OnceLock<u32>,
}

impl TagLibrary {
    /// A library with no tracks, over `rules` that were compiled against `registry`.
    pub fn new(registry: Arc<TagRegistry>, rules: Arc<TagRules>) -> Self {
        Self { registry, rules, ..Self::default() }
    }

    /// Compiles a tag file. Each error's path starts at the top of the file.
    pub fn compile(file: TagFile) -> Result<Self, Vec<TagError>> {
        let registry = TagRegistry::new(file.tags).map_err(|errors| in_section("tags", errors))?;
        let mut errors = Vec::new();
        let names = Vec::from_iter(file.tracks.keys());
        let rules = TagRules::compile(file.rules, &registry, |name| find_track(&names, |listed| listed, name))
            .map_err(|found| errors = in_section("rules", found));
        let mut values = BTreeMap::new();
        for (name, written) in &file.values {
            let tag = written.check().and_then(|()| registry.require(name));
            let error = match tag.map(|tag| values.insert(tag, *written)) {
                Ok(None) => continue,
                Ok(Some(_)) => TagError::new(TagErrorCode::DuplicateName, "this tag has an entry under another name"),
                Err(_) if errors.len() >= MAX_ERRORS => break,
                Err(error) => error,
            };
            errors.push(error.in_field(name).in_field("values"));
        }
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
                let values = values.into_iter().collect();
                Ok(Self {
                    registry: registry.into(),
                    rules: rules.into(),
                    tracks: tracks.into(),
                    values,
                    ..Self::default()
                })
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
        find_track(&self.tracks, TagTrack::name, name)
    }

    /// The track with this number; an empty one for a number that this library has not given out.
    #[inline]
    pub fn track(&self, track: TagTrackId) -> &TagTrack {
        self.tracks.get(track.0 as usize).unwrap_or_else(|| &NO_TRACK)
    }

    /// Every track, by name.
    pub fn tracks(&self) -> &[TagTrack] {
        &self.tracks
    }

    /// The tags that have an entry among the file's `values`.
    pub(crate) fn described_values(&self) -> &[(TagId, TagValueDefinition)] {
        &self.values
    }

    pub(crate) fn value_rule(&self, tag: TagId) -> TagValueDefinition {
        let found = self.values.binary_search_by_key(&tag, |entry| entry.0);
        found.map(|position| self.values[position].1).unwrap_or_default()
    }

    /// Like the registry's [fingerprint](TagRegistry::fingerprint), and it covers the numbers of rules and tracks too.
    pub(crate) fn fingerprint(&self) -> u32 {
        *self.fingerprint.get_or_init(|| {
            let mut hasher = blake3::Hasher::new();
            for name in self.rules.names().chain([""]).chain(self.tracks.iter().map(TagTrack::name)) {
                hasher.update(name.as_bytes()).update(&[0]);
            }
            let [a, b, c, d, ..] = *hasher.finalize().as_bytes();
            u32::from_le_bytes([a, b, c, d])
        }) ^ self.registry.fingerprint() as u32
    }
}

fn find_track<T>(sorted: &[T], name_of: impl Fn(&T) -> &str, name: &str) -> Result<TagTrackId, TagError> {
    let unknown =
        |_| TagError::new(TagErrorCode::UnknownTrack, unknown_name("track", name, sorted.iter().map(&name_of)));
    sorted.binary_search_by(|track| name_of(track).cmp(name)).map(|index| TagTrackId(index as u32)).map_err(unknown)
}

fn in_section(section: &str, errors: Vec<TagError>) -> Vec<TagError> {
    let relocate = |mut error: TagError| {
        error.path.splice(..0, error.definition.take());
        error.in_field(section)
    };
    errors.into_iter().map(relocate).collect()
}
