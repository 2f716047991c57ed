//! The effects on statuses, modifiers and relics.

use crate::definitions::{PayloadBinding, definition, keywords, partial_definition};

keywords! {
    /// Which statuses go first, when not all of them can.
    #[derive(Default)]
    pub(crate) enum DispelOrder {
        #[default]
        InstanceId,
        OldestFirst,
        NewestFirst,
        HighestPriorityFirst,
    }

    /// Who holds a modifier.
    #[derive(Default)]
    pub(crate) enum OwnerKind {
        /// One actor holds it: the effect's target, unless `id` names another.
        #[default]
        Entity,
        /// Everyone on a side holds it: the target's side, unless `id` names another.
        Side,
        /// The run's player holds it.
        Run,
        /// Everyone holds it.
        Global,
    }
}

partial_definition! {
    pub(crate) struct ApplyStatusEffect {
        /// The status to apply.
        pub status_id: Option<String>,
        /// How many stacks to apply. The default is the status's `defaultStacks`. It can be below zero only if the
        /// status `canBeNegative`.
        pub status_stacks: Option<i32>,
        /// A formula for the stacks, which is rounded toward zero. A negative result applies if the status
        /// `canBeNegative`.
        pub stacks_formula: Option<String>,
        /// How long the status lasts: a number above zero, or -1 for no end.
        pub status_duration: Option<i32>,
        /// A formula for the stacks, which no pipeline changes. It is rounded down, and less than 1 skips the impact.
        pub count_formula: Option<String>,
        /// Other base numbers for the payloads that the new stacks carry.
        #[serde(default)]
        pub payload_bindings: Vec<PayloadBinding>,
    }

    pub(crate) struct RemoveStatusEffect {
        /// The status to remove. In a status's own trigger, `THIS` means that one instance.
        pub status_id: Option<String>,
        /// How many stacks to take from each instance. By default it takes all.
        #[schemars(range(min = 1))]
        pub status_stacks: Option<i32>,
        /// A formula for the stacks, which no pipeline changes. It is rounded down, and less than 1 skips the impact.
        pub count_formula: Option<String>,
    }

    pub(crate) struct DispelStatusEffect {
        pub dispel: Option<Box<Dispel>>,
    }

    pub(crate) struct ApplyModifierEffect {
        pub modifier_id: Option<String>,
        /// How many stacks to apply. The default is the modifier's `defaultStacks`.
        #[schemars(range(min = 1))]
        pub modifier_stacks: Option<i32>,
        /// How long the modifier lasts: a number above zero, or -1 for no end.
        pub modifier_duration: Option<i32>,
        pub modifier_owner: Option<ModifierOwner>,
        /// A formula for the stacks, which no pipeline changes. It is rounded down, and less than 1 skips the impact.
        pub count_formula: Option<String>,
        /// Other base numbers for the payloads that the new stacks carry.
        #[serde(default)]
        pub payload_bindings: Vec<PayloadBinding>,
    }

    pub(crate) struct RemoveModifierEffect {
        pub modifier_id: Option<String>,
        /// How many stacks to take from each instance. By default it takes all.
        #[schemars(range(min = 1))]
        pub modifier_stacks: Option<i32>,
        pub modifier_owner: Option<ModifierOwner>,
        /// A formula for the stacks, which no pipeline changes. It is rounded down, and less than 1 skips the impact.
        pub count_formula: Option<String>,
    }

    pub(crate) struct RelicEffect {
        pub relic_id: Option<String>,
    }

    pub(crate) struct RemoveRelicEffect {
        pub relic_id: Option<String>,
        /// How many stacks it takes: all unless given.
        #[schemars(range(min = 1))]
        pub relic_stacks: Option<i32>,
    }

    pub(crate) struct CondenseStacksEffect {
        pub condensation_recipe_id: Option<String>,
    }
}

definition! {
    /// Which of the target's dispellable statuses are removed.
    #[derive(Default)]
    pub(crate) struct Dispel {
        /// Only these statuses are removed. If it is empty, any can be.
        #[serde(default)]
        pub status_ids: Vec<String>,
        #[serde(default)]
        pub required_tags: Vec<String>,
        /// Only statuses that this actor applied are removed.
        pub source_entity_id: Option<String>,
        #[schemars(range(min = 1))]
        pub maximum_instances: Option<u32>,
        #[serde(default)]
        pub order: DispelOrder,
    }

    /// Who holds a modifier. The default is the effect's target.
    pub(crate) struct ModifierOwner {
        #[serde(default)]
        pub kind: OwnerKind,
        pub id: Option<String>,
    }
}
