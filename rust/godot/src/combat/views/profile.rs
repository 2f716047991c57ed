//! What a profile shows.

use godot::prelude::*;

views! {
    /// A run, as a screen for choosing a character shows it.
    CombatRunOutline {
        /// Its definition.
        id: StringName,
        /// Its display name.
        name: GString,
        /// As written.
        description: GString,
        /// The entity that the player plays.
        player: StringName,
        /// The ids of the unlocks that it still waits for. It can be chosen when this is empty.
        locked_by: PackedStringArray,
        /// The modifier that each level of difficulty adds.
        difficulties: PackedStringArray,
        /// The highest level that is open: one above the highest that has been won.
        max_difficulty: i64,
    }

    /// Something to earn.
    CombatUnlock {
        /// Its definition.
        id: StringName,
        /// Its display name.
        name: GString,
        /// How to earn it.
        description: GString,
        /// Whether the profile has it.
        is_earned: bool,
        /// The ids of the cards that it unlocks.
        cards: PackedStringArray,
        /// Those of the relics.
        relics: PackedStringArray,
        /// Those of the runs.
        runs: PackedStringArray,
        /// Its `metadata`, or null.
        metadata: Variant,
    }

    /// A number that is kept across runs.
    CombatStatistic {
        /// Its definition, or `runs` or `wins`.
        id: StringName,
        /// Its display name; empty for those two.
        name: GString,
        /// What it has come to.
        value: f64,
    }
}
