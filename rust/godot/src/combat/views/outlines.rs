//! What a screen needs before anything is played: definitions by themselves, and a run's layout.

use godot::prelude::*;

views! {
    /// An entity's definition.
    CombatEntity {
        /// Its id.
        id: StringName,
        /// Its display name.
        name: GString,
        /// The path of its picture; empty if it has none.
        art: GString,
        /// Its `metadata`, or null.
        metadata: Variant,
    }

    /// An encounter's definition, as a map shows it.
    CombatEncounterOutline {
        /// Its id.
        id: StringName,
        /// Its display name.
        name: GString,
        /// Its `description`.
        description: GString,
        /// The path of its picture; empty if it has none.
        art: GString,
        /// Those who begin it on another side than the player's, in order.
        enemies: Array<Gd<CombatEntity>>,
        /// Its `metadata`, or null.
        metadata: Variant,
    }

    /// What a run's resources, zones and flows are for, as far as its rules tell.
    CombatLayout {
        /// Each resource's `id` and `role`: `health`, `lasting`, `cost`, `guard` or `other`.
        resources: Array<VarDictionary>,
        /// Each zone's `id`, `name` (null if it has none) and `role`: `hand`, `deck`, `draw`, `discard` or `table`.
        zones: Array<VarDictionary>,
        /// Each flow that the player can run: its `id` and `description`, whether it `takes_cards`, the `zone` that
        /// those lie in, and whether it `reorders` them.
        flows: Array<VarDictionary>,
        /// Each row that a side has on the board: its `id`, its `size`, and whether it `has_slots`.
        rows: Array<VarDictionary>,
        /// Whether any encounter has an opponent.
        has_enemies: bool,
    }
}
