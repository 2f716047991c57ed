//! The heroes of a run, and the seats that command them.

use super::definition;
use std::collections::BTreeMap;

use super::{PoolDefinition, RunDefinition, StartingCard};

/// The id of an entity, or an object that says more.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum HeroDefinition {
    Entity(String),
    Fields(HeroFields),
}

definition! {
    /// An actor that lasts through the run, with its own cards, relics and resources.
    #[derive(Default)]
    pub(crate) struct HeroFields {
        pub entity_id: String,
        /// The hero's id as an actor. The default is the entity's id.
        pub actor_id: Option<String>,
        /// The side that it fights on. The default is `player`.
        pub side: Option<String>,
        /// Who commands it and sees its cards. The default is the name of its side.
        pub seat: Option<String>,
        /// Its deck, in place of the run's `startingCards`.
        #[serde(default)]
        pub starting_cards: Vec<StartingCard>,
        /// Its relics, in place of the run's `startingRelics`.
        #[serde(default)]
        pub starting_relics: Vec<String>,
        /// Resources that are laid over the run's.
        #[serde(default)]
        pub resources: BTreeMap<String, PoolDefinition>,
    }
}

impl HeroDefinition {
    pub(crate) fn actor_id(&self) -> &str {
        match self {
            Self::Entity(id) => id,
            Self::Fields(fields) => fields.actor_id.as_ref().unwrap_or(&fields.entity_id),
        }
    }

    pub(crate) fn side(&self) -> &str {
        let written = if let Self::Fields(fields) = self { fields.side.as_deref() } else { None };
        super::side_name(written.unwrap_or(super::PLAYER_SIDE))
    }
}

impl RunDefinition {
    pub(crate) fn hero_ids(&self) -> impl Iterator<Item = &str> {
        let player = self.heroes.is_empty().then_some(self.player_id.as_str());
        player.into_iter().chain(self.heroes.iter().map(HeroDefinition::actor_id))
    }
}
