//! Entities and encounters before they are met, as a map or a compendium shows them.

use serde::Serialize;

use super::FreeForm;
use crate::Name;
use crate::record::Translate;
use crate::rules::{EncounterId, EntityId, Rules, SideId};

/// An entity's definition.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EntityView {
    /// Its id.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// The path of its picture.
    pub art: Option<Name>,
    /// Its `metadata`.
    pub metadata: FreeForm,
}

/// An encounter's definition.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EncounterOutline {
    /// Its id.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// As written.
    pub description: Option<Name>,
    /// The path of its picture.
    pub art: Option<Name>,
    /// Those who begin it on another side than the player's, in order.
    pub enemies: Vec<EntityView>,
    /// Its `metadata`.
    pub metadata: FreeForm,
}

impl EntityView {
    pub(crate) fn of(rules: &Rules, id: EntityId) -> Self {
        let entity = &rules.entities[id];
        Self {
            id: rules.names.entities[id].clone(),
            name: entity.name.clone(),
            art: entity.art.clone(),
            metadata: entity.metadata.clone(),
        }
    }
}

impl EncounterOutline {
    pub(crate) fn of(rules: &Rules, id: EncounterId) -> Self {
        let encounter = &rules.encounters[id];
        let enemies = encounter.participants.iter().filter(|participant| participant.side != SideId::PLAYER);
        Self {
            id: rules.names.encounters[id].clone(),
            name: encounter.name.clone(),
            description: encounter.description.clone(),
            art: encounter.art.clone(),
            enemies: enemies.map(|enemy| EntityView::of(rules, enemy.entity)).collect(),
            metadata: encounter.metadata.clone(),
        }
    }

    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        let names = self.enemies.iter_mut().map(|enemy| &mut enemy.name);
        names.chain([&mut self.name]).chain(&mut self.description).for_each(|text| *text = translate(text).into());
    }
}
