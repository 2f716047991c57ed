//! A scenario file as it is written.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::Magnitude;
use crate::definitions::{Controller, PoolFields, definition};

pub(super) const FORMAT_VERSION: u32 = 1;

/// A rule test.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ScenarioFile {
    /// 1 unless given.
    pub format_version: Option<u32>,
    /// `standard`, or paths relative to this file. Just `standard` unless given.
    pub packages: Option<Vec<String>>,
    #[serde(flatten)]
    pub shared: Case,
    /// Several scenarios. Each adds its `content` and `steps` to those above, and replaces what else it gives.
    #[serde(default)]
    #[schemars(length(max = 1000))]
    pub cases: Vec<Case>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Case {
    pub name: Option<String>,
    /// Definitions by kind and id. They replace those of the same name; a pipeline also displaces others on its channel.
    pub content: Option<Value>,
    /// 0 unless given.
    pub seed: Option<Seed>,
    /// The mode that `actors` play under: `standard` unless given.
    pub mode: Option<String>,
    /// Play begins in the player's turn with these actors, in this order, exactly as staged.
    #[schemars(extend("maxProperties" = 256))]
    pub actors: Option<BTreeMap<String, StagedActor>>,
    /// Instead of `actors`: begin this run.
    pub run: Option<String>,
    /// For `run`: its `loadout`, `modifiers`, `excluded_cards` and `excluded_relics`.
    pub options: Option<Value>,
    /// The content must be refused, with a problem that has this code or says this.
    pub content_refused: Option<String>,
    #[serde(default)]
    pub steps: Vec<ScenarioStep>,
}

/// Text, for seeds that JSON's numbers cannot hold.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Seed {
    Number(u64),
    Text(String),
}

/// A bare number is the current value.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum StagedPool {
    Current(Magnitude),
    Fields(PoolFields),
}

/// A bare number is the stacks.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum StagedStatus {
    Stacks(i32),
    Fields(StatusFields),
}

/// `true`, or the error's code.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Refused {
    Whether(bool),
    Code(String),
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Expected {
    Truth(bool),
    Number(Magnitude),
}

definition! {
    pub(super) struct StagedActor {
        /// The first actor on the side `player` is the player. Unless given, the first actor is, and the rest are `enemy`.
        pub side: Option<String>,
        /// An entity to start from.
        pub entity: Option<String>,
        pub controller: Option<Controller>,
        #[serde(default)]
        pub resources: BTreeMap<String, StagedPool>,
        #[serde(default)]
        pub stats: BTreeMap<String, Magnitude>,
        #[serde(default)]
        pub tags: Vec<String>,
        /// Their source is their bearer, and they are as old as their order here.
        #[serde(default)]
        pub statuses: BTreeMap<String, StagedStatus>,
        #[serde(default)]
        pub modifiers: BTreeMap<String, StagedStatus>,
        #[serde(default)]
        pub relics: Vec<String>,
        /// It takes these in turn. An actor without actions passes.
        #[serde(default)]
        pub actions: Vec<String>,
        /// Actions that the player can have it use.
        #[serde(default)]
        pub abilities: Vec<String>,
        /// Card ids by zone, from the top. A card with upgrades is written `strike with strike+, ember`.
        #[serde(default)]
        pub zones: BTreeMap<String, Vec<String>>,
        /// Short for that entry of `zones`, as are the next four.
        #[serde(default)]
        pub hand: Vec<String>,
        #[serde(default)]
        pub draw: Vec<String>,
        #[serde(default)]
        pub discard: Vec<String>,
        #[serde(default)]
        pub exhaust: Vec<String>,
        #[serde(default)]
        pub collection: Vec<String>,
    }

    #[derive(Copy)]
    pub(super) struct StatusFields {
        pub stacks: Option<i32>,
        pub duration: Option<i32>,
    }

    /// At most one command, then any expectations.
    pub(super) struct ScenarioStep {
        /// Plays the first playable card with this id; `strike with strike+` asks for exactly these upgrades.
        pub play: Option<String>,
        /// Uses an ability, or a run action.
        #[serde(rename = "use")]
        pub use_action: Option<String>,
        pub targets: Option<Vec<String>>,
        /// For a `select`: card ids, as in `play`. Each names the first copy that can be picked and is not named yet.
        pub cards: Option<Vec<String>>,
        pub cost_option: Option<String>,
        #[serde(default)]
        pub end_turn: bool,
        pub start_encounter: Option<String>,
        /// Answers the pending choice with the candidates that have these ids or labels.
        pub choose: Option<Vec<String>>,
        /// Applies `upgradeId` to the first such card, between encounters.
        pub upgrade: Option<String>,
        pub upgrade_id: Option<String>,
        /// Any command, as `submit` takes it.
        pub command: Option<Value>,
        /// The command must be refused, leaving the state as it was.
        pub refused: Option<Refused>,
        /// Saves, and goes on from what that restores.
        #[serde(default)]
        pub reload: bool,
        /// Formulas, rooted at actor ids, and the values that they must have.
        #[serde(default)]
        pub expect: BTreeMap<String, Expected>,
        /// How far off a number may be. Unless given, only one with four decimals or more may be off, by up to 0.0001.
        #[schemars(range(min = 0))]
        pub tolerance: Option<Magnitude>,
        /// The card ids in each zone, from the top. A key is a zone, or `<actor>.<zone>`. An id that is
        /// followed by `with` also states the card's upgrades.
        #[serde(default)]
        pub expect_zones: BTreeMap<String, Vec<String>>,
        /// `victory`, `defeat`, `draw` or `ongoing`.
        pub expect_outcome: Option<String>,
        /// The last command's events must include these, in this order. Fields that are left out are not compared.
        #[serde(default)]
        pub expect_events: Vec<Value>,
        /// What the last command's trace must come to.
        pub expect_trace: Option<TraceFigures>,
        /// A card's live text.
        pub expect_text: Option<CardText>,
    }

    pub(super) struct TraceFigures {
        pub steps: Option<u32>,
        pub calculations: Option<u32>,
        /// Draws for chances and random inputs.
        pub draws: Option<u32>,
        /// Changes made by steps.
        pub records: Option<u32>,
        /// The amount of each impact that applied.
        pub amounts: Option<Vec<Magnitude>>,
        /// The shares of each budget, one budget after another.
        pub shares: Option<Vec<Magnitude>>,
        /// Each step's skip reason, or `applied`.
        pub outcomes: Option<Vec<String>>,
        /// For each decision on overflow, the reason to stop, or `hop`.
        pub continuations: Option<Vec<String>>,
        /// The text of each impact's account.
        pub accounts: Option<Vec<String>>,
    }

    pub(super) struct CardText {
        pub card: String,
        pub target: Option<String>,
        pub text: Option<String>,
        /// As the card prints it.
        pub cost: Option<String>,
    }
}
