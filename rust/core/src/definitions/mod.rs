//! Content as designers write it. The doc comments here become the descriptions in the JSON Schemas.

mod actor;
mod attachment;
mod board;
mod card;
mod compartment;
mod course;
mod deck;
mod effect;
mod event;
mod flow_step;
mod game;
mod hero;
mod history;
mod keyword;
mod number;
mod offer;
mod pipeline;
mod profile;
mod query;
mod rule_change;
mod select;
mod stored_stacks;
mod story;
mod upgrade;
mod zone;

pub(crate) use actor::*;
pub(crate) use attachment::*;
pub(crate) use board::*;
pub(crate) use card::*;
pub(crate) use compartment::*;
pub(crate) use course::*;
pub(crate) use deck::*;
pub(crate) use effect::*;
pub(crate) use event::*;
pub(crate) use flow_step::*;
pub(crate) use game::*;
pub(crate) use hero::*;
pub(crate) use history::*;
pub(crate) use keyword::*;
pub(crate) use number::*;
pub(crate) use offer::*;
pub(crate) use pipeline::*;
pub(crate) use profile::*;
pub(crate) use query::*;
pub(crate) use rule_change::*;
pub(crate) use select::*;
use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};
pub(crate) use stored_stacks::*;
pub(crate) use story::*;
pub(crate) use upgrade::*;
pub(crate) use zone::*;

use crate::Magnitude;
use crate::package::Kind;

/// Free-form data that reaches the game untouched.
pub(crate) type FreeForm = Option<serde_json::Value>;

/// A definition's named numbers. One that is a formula is worked out once.
pub(crate) type ValuesDefinition = std::collections::BTreeMap<String, NumberOrFormula>;

/// Declares a definition struct with the conventions that all content follows.
macro_rules! definition {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )*};
}
pub(crate) use definition;

/// Declares a struct that holds some of an object's fields. The schema pass has already refused the unknown ones.
macro_rules! partial_definition {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}
use partial_definition;

/// Declares a choice among named values.
macro_rules! keywords {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $item
    )*};
}
use keywords;

fn one<T: From<u8>>() -> T {
    T::from(1)
}

fn yes() -> bool {
    true
}

/// Reads a list of large items into no more room than it needs, where serde would make room for four.
fn compact<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct List<T>(Vec<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Vec<T>, A::Error> {
            while let Some(item) = items.next_element()? {
                if self.0.len() == self.0.capacity() {
                    self.0.reserve_exact(self.0.len().max(1));
                }
                self.0.push(item);
            }
            Ok(self.0)
        }
    }

    deserializer.deserialize_seq(List(Vec::new()))
}

/// For one kind, such as `cards`: the new id of each renamed one. Runs follow them when they change revision.
pub(crate) type Redirects = std::collections::BTreeMap<String, String>;

#[derive(Clone, Debug, serde::Serialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum NumberOrFormula {
    Number(Magnitude),
    Formula(String),
}

// Nearly every card has one, and the derived form builds an error for each variant that does not fit.
impl<'de> Deserialize<'de> for NumberOrFormula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(text) => Ok(Self::Formula(text)),
            other => Magnitude::deserialize(other).map(Self::Number).map_err(serde::de::Error::custom),
        }
    }
}

/// A formula that other formulas use by its id. It reads the variables of the place where it is used.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum NamedFormula {
    Text(String),
    Described(DescribedFormula),
}

definition! {
    /// A named formula with a note.
    pub(crate) struct DescribedFormula {
        /// The formula, such as `target.resources.health.percent <= 50`.
        pub expression: String,
        /// A note for designers.
        #[serde(rename = "description")]
        pub _description: Option<String>,
    }
}

/// The file and folder names of the kinds.
pub(crate) mod kind {
    pub(crate) const ACTIONS: &str = "actions";
    pub(crate) const ACTOR_QUERIES: &str = "actor-queries";
    pub(crate) const BUNDLES: &str = "card-component-bundles";
    pub(crate) const CARD_QUERIES: &str = "card-queries";
    pub(crate) const COMPARTMENT_POLICIES: &str = "deck-compartment-policies";
    pub(crate) const COMPARTMENT_PROFILES: &str = "deck-compartment-profiles";
    pub(crate) const CARDS: &str = "cards";
    pub(crate) const DECK_MODULES: &str = "deck-modules";
    pub(crate) const DECK_POLICIES: &str = "deck-composition-policies";
    pub(crate) const ENCOUNTERS: &str = "encounters";
    pub(crate) const ENCOUNTER_TABLES: &str = "encounter-tables";
    pub(crate) const ENTITIES: &str = "entities";
    pub(crate) const EVENTS: &str = "events";
    pub(crate) const FORMULAS: &str = "formulas";
    pub(crate) const KEYWORDS: &str = "keywords";
    pub(crate) const HISTORIES: &str = "histories";
    pub(crate) const MAPS: &str = "maps";
    pub(crate) const MODES: &str = "modes";
    pub(crate) const MODIFIERS: &str = "modifiers";
    pub(crate) const NAMED_EFFECTS: &str = "named-effects";
    pub(crate) const PIPELINES: &str = "calculation-pipelines";
    pub(crate) const RECIPES: &str = "condensation-recipes";
    pub(crate) const REDIRECTS: &str = "redirects";
    pub(crate) const REWARD_POOLS: &str = "reward-pools";
    pub(crate) const RELICS: &str = "relics";
    pub(crate) const RESOURCES: &str = "resources";
    pub(crate) const ROOMS: &str = "rooms";
    pub(crate) const RULES: &str = "rules";
    pub(crate) const RUNS: &str = "runs";
    pub(crate) const STATISTICS: &str = "statistics";
    pub(crate) const STATUSES: &str = "status-effects";
    pub(crate) const STORIES: &str = "stories";
    pub(crate) const TAGS: &str = "tags";
    pub(crate) const TAG_RULES: &str = "tag-rules";
    pub(crate) const UNLOCKS: &str = "unlocks";
    pub(crate) const UPGRADES: &str = "card-upgrades";
    pub(crate) const ZONE_SYSTEMS: &str = "card-zone-systems";
}

pub(crate) fn kinds() -> &'static [Kind] {
    static KINDS: std::sync::LazyLock<Vec<Kind>> = std::sync::LazyLock::new(|| {
        vec![
            Kind::new::<ActionDefinition>(kind::ACTIONS, "actionId"),
            Kind::new::<ActorQueryDefinition>(kind::ACTOR_QUERIES, "queryId"),
            Kind::new::<PipelineDefinition>(kind::PIPELINES, "pipelineId"),
            Kind::new::<BundleDefinition>(kind::BUNDLES, "bundleId"),
            Kind::new::<CardQueryDefinition>(kind::CARD_QUERIES, "queryId"),
            Kind::new::<UpgradeDefinition>(kind::UPGRADES, "upgradeId"),
            Kind::new::<ZoneSystemDefinition>(kind::ZONE_SYSTEMS, "cardZoneSystemId").at_most(64),
            Kind::new::<CardDefinition>(kind::CARDS, "cardId"),
            Kind::new::<RecipeDefinition>(kind::RECIPES, "recipeId"),
            Kind::new::<CompartmentPolicyDefinition>(kind::COMPARTMENT_POLICIES, "policyId"),
            Kind::new::<CompartmentProfileDefinition>(kind::COMPARTMENT_PROFILES, "profileId"),
            Kind::new::<DeckPolicyDefinition>(kind::DECK_POLICIES, "policyId"),
            Kind::new::<ModuleDefinition>(kind::DECK_MODULES, "moduleId"),
            Kind::new::<EncounterTableDefinition>(kind::ENCOUNTER_TABLES, "tableId").at_most(1024),
            Kind::new::<EncounterDefinition>(kind::ENCOUNTERS, "encounterId"),
            Kind::new::<EntityDefinition>(kind::ENTITIES, "definitionId"),
            Kind::new::<EventDefinition>(kind::EVENTS, "eventId"),
            Kind::new::<NamedFormula>(kind::FORMULAS, "formulaId"),
            Kind::new::<KeywordDefinition>(kind::KEYWORDS, "keywordId").at_most(1024),
            Kind::new::<HistoryDefinition>(kind::HISTORIES, "historyId"),
            Kind::new::<MapDefinition>(kind::MAPS, "mapId").at_most(1024),
            Kind::new::<ModeDefinition>(kind::MODES, "modeId").at_most(64),
            Kind::new::<AttachmentDefinition>(kind::MODIFIERS, "modifierId"),
            Kind::new::<NamedEffectDefinition>(kind::NAMED_EFFECTS, "namedEffectId")
                .naming_effects_of::<ActionDefinition>()
                .at_most(1024),
            Kind::new::<AttachmentDefinition>(kind::RELICS, "relicId"),
            Kind::new::<ResourceDefinition>(kind::RESOURCES, "resourceId").at_most(256),
            Kind::new::<Redirects>(kind::REDIRECTS, "$kind"),
            Kind::new::<RewardPoolDefinition>(kind::REWARD_POOLS, "poolId"),
            Kind::new::<StopDefinition>(kind::ROOMS, "roomId").at_most(1024),
            Kind::new::<NamedRule>(kind::RULES, "ruleId"),
            Kind::new::<RunDefinition>(kind::RUNS, "runId"),
            Kind::new::<StatisticDefinition>(kind::STATISTICS, "statisticId").at_most(256),
            Kind::new::<AttachmentDefinition>(kind::STATUSES, "statusId"),
            Kind::new::<StoryDefinition>(kind::STORIES, "storyId"),
            Kind::new::<cardwright_tags::TagRuleDefinition>(kind::TAG_RULES, "ruleId"),
            Kind::new::<cardwright_tags::TagDefinition>(kind::TAGS, "tagId"),
            Kind::new::<UnlockDefinition>(kind::UNLOCKS, "unlockId").at_most(1024),
        ]
    });
    &KINDS
}
