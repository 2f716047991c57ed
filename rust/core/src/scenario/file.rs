//! A scenario file as it is written.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::Magnitude;
use crate::definitions::{Controller, PoolFields, definition};

pub(super) const FORMAT_VERSION: u32 = 1;

/// A rule test: it stages a fight or begins a run, gives commands, and says what must be true.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ScenarioFile {
    /// The version of the file's format, which is 1 by default. A newer one than this release knows is refused.
    pub format_version: Option<u32>,
    /// The packages to play with: `standard`, which is the default, `board`, or folders relative to this file. From a package's
    /// `tests` folder, that is `..`.
    pub packages: Option<Vec<String>>,
    #[serde(flatten)]
    pub shared: Case,
    /// Several scenarios. Each adds its `content` and `steps` to those above, and replaces what else it gives.
    #[serde(default)]
    #[schemars(length(max = 1000))]
    pub cases: Vec<Case>,
}

/// One scenario among several in a file.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Case {
    /// The rule that it tests, in a sentence. The default is the file's path.
    pub name: Option<String>,
    /// More definitions, by kind and id. They replace or patch those with the same id.
    pub content: Option<Value>,
    /// The seed, which is 0 by default. Write it as text if it is above 2^53.
    pub seed: Option<Seed>,
    /// The mode that `actors` play under. The default is the only mode, or else `standard`.
    pub mode: Option<String>,
    /// Stages a fight with these actors by id, in this order. Play begins in the player's turn, exactly as staged.
    #[schemars(extend("maxProperties" = 256))]
    pub actors: Option<BTreeMap<String, StagedActor>>,
    /// A run and an encounter whose rules the fight of `actors` has.
    pub based_on: Option<Basis>,
    /// Begins this run, outside any fight, in place of `actors`.
    pub run: Option<String>,
    /// For `run`: its `loadout`, `modifiers`, `excluded_cards` and `excluded_relics`.
    pub options: Option<Value>,
    /// Tests that the content is refused, with an error that has this code or has this text in its message. Nothing is
    /// played.
    pub content_refused: Option<String>,
    /// What happens, and what must hold. A scenario without steps fails.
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
    /// Where a staged fight takes its rules from.
    pub(super) struct Basis {
        /// The run that gives the mode, the player's further resources and the objective, but no cards or relics.
        pub run: Option<String>,
        /// The encounter that gives the endings, `canEndTurn` and the objective, but no actors.
        pub encounter: Option<String>,
    }

    /// An actor of a staged fight.
    pub(super) struct StagedActor {
        /// The side that it is on. The first actor on the side `player` is the player. If there is none, the first
        /// actor is, and the rest are on the side `enemy`.
        pub side: Option<String>,
        /// An entity to start from. The player, and an actor with `stats`, `tags`, `actions` or `abilities`, is a copy
        /// of it under the actor's id.
        pub entity: Option<String>,
        /// Makes it a hero of this seat, with piles of its own.
pub seat: Option<String>,
/// The cards whose units it has on the board, from the left. They are `unit_1`, `unit_2` and so on, counting through
/// all actors, and have been there since an earlier turn.
#[serde(default)]
pub units: Vec<String>,
/// Who decides for an actor other than the player.
        pub controller: Option<Controller>,
        /// Its resources by id: the current value, or `current`, `min` and `max`. Under `standard`, it has 100 health,
        /// no block and 3 energy.
        #[serde(default)]
        pub resources: BTreeMap<String, StagedPool>,
        /// Its stats by id, in place of the entity's.
        #[serde(default)]
        pub stats: BTreeMap<String, Magnitude>,
        /// The tags that it always has, in place of the entity's.
        #[serde(default)]
        pub tags: Vec<String>,
        /// Its statuses by id: the stacks, or `stacks` and `duration`. The actor is their source, and the first that is
        /// written is the oldest.
        #[serde(default)]
        pub statuses: BTreeMap<String, StagedStatus>,
        #[serde(default)]
        pub modifiers: BTreeMap<String, StagedStatus>,
        /// The ids of its relics. One that is listed twice has two stacks.
        #[serde(default)]
        pub relics: Vec<String>,
        /// The actions that it takes in turn, in place of the entity's. An actor without actions passes.
        #[serde(default)]
        pub actions: Vec<String>,
        /// The actions that the player can have it use, in place of the entity's.
        #[serde(default)]
        pub abilities: Vec<String>,
        /// Card ids by zone, from the top. A card with upgrades is written `strike with strike+, ember`.
        #[serde(default)]
        pub zones: BTreeMap<String, Vec<String>>,
        /// The card ids in its hand.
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

    /// A staged status or modifier.
    #[derive(Copy)]
    pub(super) struct StatusFields {
        pub stacks: Option<i32>,
        pub duration: Option<i32>,
    }

    /// One step of a scenario. It gives at most one command, then reloads if it is asked to, and then checks its
    /// expectations.
    pub(super) struct ScenarioStep {
        /// Plays the first card with this id, preferring a zone that it can be played from.
        pub play: Option<String>,
        /// Uses this ability or run action.
        #[serde(rename = "use")]
        pub use_action: Option<String>,
        /// For `use`: the unit that uses the action.
pub by: Option<String>,
pub targets: Option<Vec<String>>,
        /// For a `select`: card ids, as in `play`. Each names the first copy that can be picked and is not named yet.
        pub cards: Option<Vec<String>>,
        pub cost_option: Option<String>,
        /// Ends the turn, if it is true.
        #[serde(default)]
        pub end_turn: bool,
        pub start_encounter: Option<String>,
        /// Answers the pending choice by labels: card ids, options' labels, actor ids, or numbers as text. An empty
        /// list picks nothing.
        pub choose: Option<Vec<String>>,
        /// Gives `upgradeId` to the first card with this id, between fights.
        pub upgrade: Option<String>,
        pub upgrade_id: Option<String>,
        /// Any command, as `submit` takes it.
        pub command: Option<Value>,
        /// Expects the command to be refused, and to leave the state as it was. It is `true`, or the error's code.
        pub refused: Option<Refused>,
        /// Saves the session, and goes on from the restored copy.
        #[serde(default)]
        pub reload: bool,
        /// Formulas that start from actor ids, each with the number or truth value that it must give. The player's
        /// `zones` include the run's.
        #[serde(default)]
        pub expect: BTreeMap<String, Expected>,
        /// How far off a number may be. By default it must be equal.
        #[schemars(range(min = 0))]
        pub tolerance: Option<Magnitude>,
        /// The exact card ids in each zone, from the top, even if it is hidden. A key is a zone, or `<actor>.<zone>`.
        #[serde(default)]
        pub expect_zones: BTreeMap<String, Vec<String>>,
        /// The outcome that the fight must have: `victory`, `defeat`, `draw` or `ongoing`.
        pub expect_outcome: Option<String>,
        /// The last command's events must include these, in this order. Fields that are left out are not compared.
        #[serde(default)]
        pub expect_events: Vec<Value>,
        /// Figures that the last command's trace must have.
        pub expect_trace: Option<TraceFigures>,
        /// The live text and cost that a card must show.
        pub expect_text: Option<CardText>,
    }

    /// Figures from the trace of a command.
    pub(super) struct TraceFigures {
        /// How many steps ran.
        pub steps: Option<u32>,
        pub calculations: Option<u32>,
        /// How many random draws the chances and random inputs took.
        pub draws: Option<u32>,
        /// How many changes the steps recorded.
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

    /// What a card must show.
    pub(super) struct CardText {
        pub card: String,
        pub target: Option<String>,
        pub text: Option<String>,
        /// Its cost, as the card prints it.
        pub cost: Option<String>,
    }
}
