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
    /// What happens when a boundary's trigger or flow, or an enemy's action, fails.
    #[derive(Default)]
    pub(crate) enum OnRuleError {
        /// The whole command fails.
        #[default]
        FailCommand,
        /// Only that action is rolled back, and a `rule_fault` event tells of it.
        SkipAction,
    }

    /// When the player loses a fight.
    #[derive(Default)]
    pub(crate) enum DefeatWhen {
        /// The run's player falls, or all of the heroes on its side do.
        #[default]
        PlayerDefeated,
        /// Everyone on the player's side has fallen.
        SideDefeated,
    }

    /// The outcome when one action defeats both sides.
    #[derive(Default)]
    pub(crate) enum SimultaneousDefeat {
        #[default]
        Defeat,
        Victory,
        Draw,
    }

    /// Who decides what an actor does.
    #[derive(Default)]
    pub(crate) enum Controller {
        /// Its entity's `ai` decides.
        #[default]
        Ai,
        /// Its turns wait for the player's commands.
        Player,
        /// It has no turn of its own, and is commanded in that of its hero, as a unit is.
        Hero,
    }
}

/// A card id, or several copies of one.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum StartingCard {
    One(String),
    Copies(CardCopies),
}

/// An actor in a fight: the id of an entity, or an object that says more.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum ParticipantDefinition {
    Entity(String),
    Fields(ParticipantFields),
}

definition! {
    /// The ground rules that a run is played under.
    pub(crate) struct ModeDefinition {
        /// A mode to start from. Lists add to that mode's lists, though an influence or a constraint replaces the one
        /// with the same id. Other fields replace its own.
        pub extends: Option<String>,
        /// The pipelines that effects may use.
        #[serde(default)]
        pub calculation_pipeline_ids: Vec<String>,
        pub card_zone_system_id: Option<String>,
        /// The rules for building a deck. Without them, the player has no deck to edit.
        pub deck_composition_policy_id: Option<String>,
        /// The rules for placing cards in compartments. Without them, the player has no compartments.
        pub deck_compartment_policy_id: Option<String>,
        /// The cards and actions that nobody may use.
        #[serde(default)]
        pub action_constraints: Vec<super::ConstraintDefinition>,
        #[serde(default)]
        pub defaults: ModeDefaults,
        /// Bonuses and penalties that apply to every actor.
        #[serde(default)]
        pub influences: Vec<InfluenceDefinition>,
        /// What happens when a rule that the player did not ask for fails. The default is `FailCommand`, and `standard`
        /// has `SkipAction`.
        pub on_rule_error: Option<OnRuleError>,
        /// When the player loses a fight. The default is `PlayerDefeated`.
        pub defeat_when: Option<DefeatWhen>,
        /// The outcome when one action defeats both sides. The default is `Defeat`.
        pub simultaneous_defeat: Option<SimultaneousDefeat>,
        /// A formula about `owner`. Of the actors who have a turn left in the round, the one for whom it is highest goes
        /// next. Without it, and among equals, they go by side and position.
        pub turn_order: Option<String>,
        /// The rows in which units stand. Cards can have a `unit` only under a mode with a board.
        pub board: Option<super::BoardDefinition>,
    }

    /// What the mode supplies when a card or an effect leaves it out.
    #[derive(Default)]
    pub(crate) struct ModeDefaults {
        /// The resource that a card's `cost` is paid in.
        pub cost_resource: Option<String>,
        /// The resource that `DAMAGE` and `HEAL` change.
        pub target_resource: Option<String>,
        /// The flow that takes a card once it has been played.
        pub card_zone_resolution_flow_id: Option<String>,
        /// The resources that every actor has.
        #[serde(default)]
        pub actor_resources: Vec<String>,
        /// An effect that gives something with one of these tags never goes to an enemy, unless it states a `target`.
        #[serde(default)]
        pub helpful_tags: Vec<String>,
        /// An effect that removes statuses with one of these tags is aimed as healing is.
        #[serde(default)]
        pub harmful_tags: Vec<String>,
    }

    /// One way to play the game: a hero, what it starts with, and what lies ahead.
    pub(crate) struct RunDefinition {
        /// A run to start from, as another character's does. Each field that this one gives replaces that run's own, and
        /// `resources` are laid over its own.
        pub extends: Option<String>,
        pub display_name: Option<String>,
        /// For the player who is choosing a run.
        pub description: Option<String>,
        /// The mode that it is played under. The default is `standard`; use `standard.composed` for a deck that the
        /// player edits.
        pub mode_id: Option<String>,
        /// The player's entity. This is also the player's id as an actor. It is required, unless the run has `heroes` or
        /// `extends` another.
        #[serde(default)]
        pub player_id: String,
        /// Up to 8 heroes, in place of `playerId`: a party, players who cooperate, or opponents. Each starts with the run's
        /// `startingCards`, `startingRelics` and `resources`, unless it has its own.
        #[serde(default)]
        #[schemars(length(max = 8))]
        pub heroes: Vec<super::HeroDefinition>,
        /// Whether the `heroes` all draw from one deck. It is made of the run's `startingCards` and those of each hero.
        pub shares_deck: Option<bool>,
        #[serde(default)]
        pub starting_cards: Vec<StartingCard>,
        #[serde(default)]
        pub starting_relics: Vec<String>,
        /// Resources, such as gold, that are laid over those of the entity. They last the run, except one that its
        /// `regeneration` resets.
        #[serde(default)]
        pub resources: BTreeMap<String, PoolDefinition>,
        /// Its fights, rewards, rests and shops, in order. Without one, the game decides what comes next.
        #[serde(default)]
        pub course: Vec<super::StopDefinition>,
        /// Modifiers, one for each level of difficulty. A run at level 2 starts with the first two.
        #[serde(default)]
        #[schemars(length(max = 255))]
        pub difficulties: Vec<String>,
        /// No reward pool gives the cards and relics that have one of these tags, such as those of other characters.
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// A formula for what the player wants as much of as possible, such as points. Bots pursue it in place of
        /// health.
        pub objective: Option<String>,
        pub metadata: FreeForm,
    }

    /// Several copies of one card.
    pub(crate) struct CardCopies {
        pub card_id: String,
        /// How many copies there are.
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1, max = 4096))]
        pub count: u32,
    }

    /// One fight. The player stands first, then the `allies`, then the `enemies`.
    pub(crate) struct EncounterDefinition {
        pub display_name: Option<String>,
        /// For the game to show, such as its goal.
        pub description: Option<String>,
        pub art: Option<String>,
        /// The opponents, who are on the side `enemy` unless they name another. A fight with none has an empty list.
        pub enemies: Vec<ParticipantDefinition>,
        /// Actors who fight beside the player, on the side `player` unless they name another.
        #[serde(default)]
        pub allies: Vec<ParticipantDefinition>,
        /// The side that acts first in each round. The default is `player`.
        pub first_side: Option<String>,
        /// Whether the player can end its turn. If not, only effects end a turn.
        #[serde(default = "super::yes")]
        pub can_end_turn: bool,
        /// Whether an effect can have the player escape. By default it can, except at the last stop of an act.
        pub can_escape: Option<bool>,
        /// Further ways for the fight to end. The first whose condition holds decides.
        #[serde(default)]
        pub endings: Vec<super::EncounterEnding>,
        /// What bots pursue in this fight, in place of the run's `objective`. It can name actors by id.
        pub objective: Option<String>,
        pub metadata: FreeForm,
    }

    /// An actor in a fight.
    #[derive(Default)]
    pub(crate) struct ParticipantFields {
        pub entity_id: Option<String>,
        /// Several entities, in place of `entityId`. One of them is rolled as the fight begins.
        #[serde(default)]
        #[schemars(length(max = 64))]
        pub entity_ids: Vec<String>,
        /// The chance that it is there at all. The default is 1.
        #[schemars(range(min = 0, max = 1))]
        pub chance: Option<f64>,
        /// The actor's id. The default is the entity's id, and several of one entity are numbered, as in `slime_1` and
        /// `slime_2`.
        pub actor_id: Option<String>,
        /// The side that it fights on. Actors on different sides are enemies.
        pub side: Option<String>,
        #[serde(default)]
        pub controller: Controller,
    }
}
