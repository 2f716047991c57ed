//! Modes, runs and encounters.

use std::collections::BTreeMap;

use super::{FreeForm, InfluenceDefinition, PoolDefinition, definition, keywords, one};

pub(crate) const PLAYER_SIDE: &str = "player";
pub(crate) const ENEMY_SIDE: &str = "enemy";
pub(crate) const STANDARD_MODE: &str = "standard";

/// The two usual sides may be written in any letter case, like other keywords.
pub(crate) fn side_name(written: &str) -> &str {
    [PLAYER_SIDE, ENEMY_SIDE].into_iter().find(|usual| usual.eq_ignore_ascii_case(written)).unwrap_or(written)
}

keywords! {
    /// What happens when a trigger, an enemy action or a boundary flow fails.
    #[derive(Default)]
    pub(crate) enum OnRuleError {
        /// The whole command fails.
        #[default]
        FailCommand,
        /// Only that action is rolled back, and a `rule_fault` event tells of it.
        SkipAction,
    }

    #[derive(Default)]
    pub(crate) enum DefeatWhen {
        /// The run's player falls.
        #[default]
        PlayerDefeated,
        /// Everyone on the player's side has fallen.
        SideDefeated,
    }

    #[derive(Default)]
    pub(crate) enum SimultaneousDefeat {
        #[default]
        Defeat,
        Victory,
        Draw,
    }

    #[derive(Default)]
    pub(crate) enum Controller {
        #[default]
        Ai,
        /// Its turns wait for commands.
        Player,
    }
}

/// A card id, or several copies of one.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum StartingCard {
    One(String),
    Copies(CardCopies),
}

/// An actor in an encounter; a bare string is its `entityId`.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum ParticipantDefinition {
    Entity(String),
    Fields(ParticipantFields),
}

definition! {
    /// The ground rules that runs are played under.
    pub(crate) struct ModeDefinition {
        /// A mode to start from. Lists add to its lists; other fields replace its own.
        pub extends: Option<String>,
        /// The pipelines that effects may use.
        #[serde(default)]
        pub calculation_pipeline_ids: Vec<String>,
        pub card_zone_system_id: Option<String>,
        /// Without one, there is no deck composition.
        pub deck_composition_policy_id: Option<String>,
        /// Without one, the player has no compartments.
        pub deck_compartment_policy_id: Option<String>,
        /// Cards and actions that nobody may play.
        #[serde(default)]
        pub action_constraints: Vec<super::ConstraintDefinition>,
        #[serde(default)]
        pub defaults: ModeDefaults,
        /// They apply to every actor.
        #[serde(default)]
        pub influences: Vec<InfluenceDefinition>,
        pub on_rule_error: Option<OnRuleError>,
        pub defeat_when: Option<DefeatWhen>,
        /// The outcome when one action defeats both sides.
        pub simultaneous_defeat: Option<SimultaneousDefeat>,
    }

    /// What short forms leave out.
    #[derive(Default)]
    pub(crate) struct ModeDefaults {
        /// What a card's `cost` is paid in.
        pub cost_resource: Option<String>,
        /// What `DAMAGE` and `HEAL` change.
        pub target_resource: Option<String>,
        /// Where a played card goes.
        pub card_zone_resolution_flow_id: Option<String>,
        /// The resources that every actor has.
        #[serde(default)]
        pub actor_resources: Vec<String>,
        /// An effect that gives something with one of these tags, and states no `target`, never goes to an enemy.
        #[serde(default)]
        pub helpful_tags: Vec<String>,
/// Removing a status with one of these tags is aimed as healing is.
#[serde(default)]
pub harmful_tags: Vec<String>,
    }

    /// What a player starts with.
    pub(crate) struct RunDefinition {
        pub display_name: Option<String>,
        /// `standard` unless given.
        pub mode_id: Option<String>,
        /// The player's entity, and its actor id.
        pub player_id: String,
        #[serde(default)]
        pub starting_cards: Vec<StartingCard>,
        #[serde(default)]
        pub starting_relics: Vec<String>,
        /// Pools, such as gold, that the player has in this run beside its entity's.
        #[serde(default)]
        pub resources: BTreeMap<String, PoolDefinition>,
        /// Its fights, rewards, rests and shops, in order. Without one, the game decides what comes next.
        #[serde(default)]
        pub course: Vec<super::StopDefinition>,
        /// A formula of what the player wants as much of as it can get, such as points. Bots pursue it instead of health.
        pub objective: Option<String>,
        pub metadata: FreeForm,
    }

    pub(crate) struct CardCopies {
        pub card_id: String,
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1, max = 4096))]
        pub count: u32,
    }

    /// One fight. Actors stand in this order: the player, `allies`, `enemies`.
    pub(crate) struct EncounterDefinition {
        pub display_name: Option<String>,
        /// For the game to show, such as its goal.
        pub description: Option<String>,
        pub art: Option<String>,
        /// On the side `enemy` unless they name another.
        pub enemies: Vec<ParticipantDefinition>,
        /// On the side `player` unless they name another.
        #[serde(default)]
        pub allies: Vec<ParticipantDefinition>,
        /// The side that acts first in each round: `player` unless given.
        pub first_side: Option<String>,
        /// Without it, the command `end_turn` is refused, and only effects end a turn.
        #[serde(default = "super::yes")]
        pub can_end_turn: bool,
        /// The first that holds ends it.
        #[serde(default)]
        pub endings: Vec<super::EncounterEnding>,
        /// It takes the place of the run's `objective` in this encounter, and can name actors by id.
        pub objective: Option<String>,
        pub metadata: FreeForm,
    }

    #[derive(Default)]
    pub(crate) struct ParticipantFields {
        pub entity_id: String,
        /// The entity's id unless given; several of one entity are numbered `slime_1`, `slime_2`.
        pub actor_id: Option<String>,
        /// Actors on different sides are enemies.
        pub side: Option<String>,
        #[serde(default)]
        pub controller: Controller,
    }
}
