//! A track as a designer writes it.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{TagNumberDefinition, TagNumbers};

/// By tag: a number, or `effect.<name>` or `-effect.<name>` for one that the track carries.
pub(super) type Amounts = BTreeMap<String, TagNumberDefinition>;

/// An action or effect, as far as tags go.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct TagTrackDefinition {
    /// The tags that it carries, by which rules know it. Its holder does not get them.
    pub(super) tags: Vec<String>,
    /// The numbers that it carries unless a call gives others. Rules read them as `effect.<name>`.
    pub(super) values: TagNumbers,
    /// The tags that its holder has from start to end.
    pub(super) grants: Vec<String>,
    /// What it adds to its holder's values from start to end: by tag, a number, `effect.<name>` or `-effect.<name>`.
    pub(super) adds: Amounts,
    /// What it adds to its holder's values for good, as it starts or else at the end of each `period`.
    pub(super) changes: Amounts,
    /// It pulses each time that this many ticks have passed.
    pub(super) period: Option<NonZeroU32>,
    /// How long it lasts, if it has no `phases`. With neither, it lasts until stopped if it has `grants`, `adds` or a
    /// `period`, and otherwise until its last window closes, which may be at once.
    pub(super) ticks: Option<u32>,
    /// Stretches that follow one another and make up its length.
    pub(super) phases: Vec<TagPhase>,
    /// Stretches anywhere on the timeline. They may overlap.
    pub(super) windows: Vec<TagWindow>,
    /// The game's own data, such as an icon or an animation. No rule reads it.
    pub(super) metadata: serde_json::Map<String, serde_json::Value>,
}

/// A named stretch, such as wind-up, strike or recovery.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagPhase {
    /// Reported when the phase begins.
    pub(super) name: String,
    /// How long it lasts.
    pub(super) ticks: NonZeroU32,
    /// The tags that the holder has meanwhile.
    #[serde(default)]
    pub(super) grants: Vec<String>,
    /// What it adds to the holder's values meanwhile.
    #[serde(default)]
    pub(super) adds: Amounts,
}

/// A stretch in which tags are granted or values added to.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagWindow {
    /// Its first tick; the track starts at 0.
    pub(super) from: u32,
    /// How long it lasts.
    pub(super) ticks: NonZeroU32,
    /// The tags that the holder has meanwhile.
    #[serde(default)]
    pub(super) grants: Vec<String>,
    /// What it adds to the holder's values meanwhile.
    #[serde(default)]
    pub(super) adds: Amounts,
}
