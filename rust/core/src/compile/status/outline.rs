//! Statuses, modifiers and relics before they are compiled.

use crate::definitions::{AttachmentDefinition, Evaluation};
use crate::package::Definition;
use crate::rules::Store;

/// What other definitions need to know of a status, modifier or relic before it is compiled.
#[derive(Clone, Debug)]
pub(crate) struct Outline {
    pub store: Store,
    pub id: String,
    pub tags: Vec<String>,
    pub default_stacks: i32,
    pub can_be_negative: bool,
    pub default_duration: i32,
    pub payloads: Vec<(String, Evaluation)>,
    pub recipes: Vec<String>,
}

impl Outline {
    pub(crate) fn of(store: Store, definition: &Definition<AttachmentDefinition>) -> Self {
        let value = || definition.value.iter();
        Self {
            store,
            id: definition.id.clone(),
            tags: value().flat_map(|written| written.tags.clone()).collect(),
            default_stacks: value().next().map_or(1, |written| written.default_stacks),
            can_be_negative: value().any(AttachmentDefinition::goes_below_zero),
            default_duration: value().find_map(|written| written.default_duration).unwrap_or(crate::rules::PERMANENT),
            payloads: value()
                .flat_map(|written| &written.payload_parameters)
                .map(|payload| (payload.parameter_id.clone(), payload.evaluation))
                .collect(),
            recipes: value().flat_map(|written| written.consumption.allowed_recipe_ids.clone()).collect(),
        }
    }
}
