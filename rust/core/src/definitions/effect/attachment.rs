//! The effects on statuses, modifiers and relics.

use crate::definitions::{PayloadBinding, definition, keywords, partial_definition};

keywords! {
    #[derive(Default)]
    pub(crate) enum DispelOrder {
        #[default]
        InstanceId,
        OldestFirst,
        NewestFirst,
        HighestPriorityFirst,
    }

    #[derive(Default)]
    pub(crate) enum OwnerKind {
        /// One actor: the target, unless `id` names another.
        #[default]
        Entity,
        /// Everyone on a side: the target's, unless `id` names another.
        Side,
        /// The run's player.
        Run,
        /// Everyone.
        Global,
    }
}

partial_definition! {
    pub(crate) struct ApplyStatusEffect {
        pub status_id: Option<String>,
        /// The status's `defaultStacks` unless given. Below zero only if it `canBeNegative`.
        pub status_stacks: Option<i32>,
        /// As `countFormula`, but rounded toward zero, and a negative result applies if the status `canBeNegative`.
        pub stacks_formula: Option<String>,
        /// Above zero, or -1 for permanent.
        pub status_duration: Option<i32>,
        /// Computed stacks, without a pipeline. Rounded down; zero skips the effect.
        pub count_formula: Option<String>,
        /// For a status that has payloads.
        #[serde(default)]
        pub payload_bindings: Vec<PayloadBinding>,
    }

    pub(crate) struct RemoveStatusEffect {
/// In a status's own trigger, `THIS` is that one instance.
        pub status_id: Option<String>,
        /// How many stacks it takes from each instance: all unless given.
        #[schemars(range(min = 1))]
        pub status_stacks: Option<i32>,
        /// Computed stacks, without a pipeline. Rounded down; zero skips the effect.
        pub count_formula: Option<String>,
    }

    pub(crate) struct DispelStatusEffect {
        pub dispel: Option<Box<Dispel>>,
    }

    pub(crate) struct ApplyModifierEffect {
        pub modifier_id: Option<String>,
        /// The modifier's `defaultStacks` unless given.
        #[schemars(range(min = 1))]
        pub modifier_stacks: Option<i32>,
        /// Above zero, or -1 for permanent.
        pub modifier_duration: Option<i32>,
        pub modifier_owner: Option<ModifierOwner>,
        /// Computed stacks, without a pipeline. Rounded down; zero skips the effect.
        pub count_formula: Option<String>,
        /// For a modifier that has payloads.
        #[serde(default)]
        pub payload_bindings: Vec<PayloadBinding>,
    }

    pub(crate) struct RemoveModifierEffect {
        pub modifier_id: Option<String>,
        /// How many stacks it takes from each instance: all unless given.
        #[schemars(range(min = 1))]
        pub modifier_stacks: Option<i32>,
        pub modifier_owner: Option<ModifierOwner>,
        /// Computed stacks, without a pipeline. Rounded down; zero skips the effect.
        pub count_formula: Option<String>,
    }

    pub(crate) struct RelicEffect {
        pub relic_id: Option<String>,
    }

    pub(crate) struct CondenseStacksEffect {
        pub condensation_recipe_id: Option<String>,
    }
}

definition! {
    #[derive(Default)]
    pub(crate) struct Dispel {
        /// Any status if empty.
        #[serde(default)]
        pub status_ids: Vec<String>,
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// Only statuses that this actor applied.
        pub source_entity_id: Option<String>,
        #[schemars(range(min = 1))]
        pub maximum_instances: Option<u32>,
        #[serde(default)]
        pub order: DispelOrder,
    }

    pub(crate) struct ModifierOwner {
        #[serde(default)]
        pub kind: OwnerKind,
        pub id: Option<String>,
    }
}
