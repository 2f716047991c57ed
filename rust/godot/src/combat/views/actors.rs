//! Actors, what they bear and intend, and the encounter and run that they are in.

use godot::prelude::*;

views! {
    /// An actor, as it was when it was asked for.
    CombatActor {
        /// The id that commands and events know it by.
        id: StringName,
        /// Its definition.
        entity: StringName,
        /// Its display name.
        name: GString,
        /// The path of its picture; empty if it has none.
        art: GString,
        /// Its side.
        side: StringName,
        /// Whether it is the run's player, or one of the viewer's heroes.
        is_player: bool,
        /// Whether it is one of the run's heroes.
        is_hero: bool,
        /// The seat that commands it; empty if none does.
        seat: StringName,
        /// For a unit or a slot: the hero whom it belongs to.
        hero: StringName,
        /// For a unit or a slot: its row.
        row: StringName,
        /// Its place among the living of its side, from 0. For a unit or a slot, it is the place in its row.
        position: i64,
        /// False once it is defeated or has left.
        is_alive: bool,
        /// Whether it left the field undefeated.
        has_left: bool,
        /// Whether it is its turn.
        is_active: bool,
        /// Each resource's `current`, `minimum` and `maximum`, by id: `actor.resources.health.current`.
        resources: VarDictionary,
        /// Each stat's value, by id.
        stats: VarDictionary,
        /// The statuses, modifiers and relics that apply to it, oldest first.
        statuses: Array<Gd<CombatStatus>>,
        /// Its tags, with their ancestors, sorted. `CombatSession.get_tags()` gives a live set.
        tags: PackedStringArray,
        /// What it will do next; null unless it plays itself.
        intent: Option<Gd<CombatIntent>>,
        /// What it is channelling, oldest first.
        channels: Array<Gd<CombatIntent>>,
        /// The actions that the player can have it use.
        abilities: Array<Gd<CombatAction>>,
        /// The entity's `metadata`, or null.
        metadata: Variant,
    }

    /// A status, modifier or relic.
    CombatStatus {
        /// `status`, `modifier` or `relic`.
        store: StringName,
        /// Its definition.
        id: StringName,
        /// Its display name.
        name: GString,
        /// The path of its picture; empty if it has none.
        art: GString,
        /// Unique within the run; 0 for a definition by itself.
        instance: i64,
        /// Its stacks.
        stacks: i64,
        /// -1 is permanent.
        duration: i64,
        /// Who applied it, while that actor is on the field.
        source: StringName,
        /// Its description, with the stacks and duration filled in.
        description: GString,
        /// The definition's own tags.
        tags: PackedStringArray,
        /// For a relic: the rule whose slots it takes; otherwise empty.
        slot: StringName,
        /// The ids of the actions that it lends.
        abilities: PackedStringArray,
        /// Its `values`, by name.
        values: VarDictionary,
        /// The definition's `iconPath`.
        icon_path: GString,
        /// The definition's `color`.
        color: GString,
        /// The definition's `customData`, or null.
        custom_data: Variant,
        /// The definition's `metadata`, or null.
        metadata: Variant,
    }

    /// An AI's next action, with the numbers that it would have now.
    CombatIntent {
        /// The action's id.
        action: StringName,
        /// Its display name.
        name: GString,
        /// The path of its picture; empty if it has none.
        art: GString,
        /// Its tags.
        tags: PackedStringArray,
        /// Whom it is aimed at; empty if it takes no target.
        target: StringName,
        /// For a channelled action, how many of the actor's turns must still start; otherwise 0.
        turns_left: i64,
        /// Its `text`, `phrases` and `numbers`, as in `CombatCard.description`.
        description: VarDictionary,
        /// The `code` and `message` of what forbids it for now, such as a stun; otherwise empty.
        refusal: VarDictionary,
        /// The action's `metadata`, or null.
        metadata: Variant,
    }

    /// An ability or a run action, with the numbers that it had when it was asked for.
    CombatAction {
        /// Its definition.
        id: StringName,
        /// Its display name.
        name: GString,
        /// The path of its picture; empty if it has none.
        art: GString,
        /// Its tags.
        tags: PackedStringArray,
        /// Its `values`, by name.
        values: VarDictionary,
        /// As in `CombatCard.costs`.
        costs: Array<VarDictionary>,
        /// Whether a target must be chosen.
        needs_target: bool,
        /// The fewest targets that must be chosen.
        minimum_targets: i64,
        /// The most; 0 if it takes none.
        maximum_targets: i64,
        /// The actors that can be among its targets now.
        targets: PackedStringArray,
        /// As in `CombatCard.selection`.
        selection: VarDictionary,
        /// The uses left in this encounter; null if there is no limit.
        charges: Variant,
        /// The actor's turn ends until it is ready.
        cooldown: i64,
        /// Whether some command uses it now.
        is_usable: bool,
        /// As in `CombatCard.refusal`.
        refusal: VarDictionary,
        /// As in `CombatCard.description`.
        description: VarDictionary,
        /// Its `metadata`, or null.
        metadata: Variant,
    }

    /// A resource's definition.
    CombatResource {
        /// Its id.
        id: StringName,
        /// Its display name.
        name: GString,
        /// The path of its picture; empty if it has none.
        art: GString,
        /// Its `shortName`.
        short_name: GString,
        /// Its `category`.
        category: StringName,
        /// Its `metadata`, or null.
        metadata: Variant,
    }

    /// The fight in progress, or the one that has just ended.
    CombatEncounter {
        /// Its definition.
        id: StringName,
        /// Its display name.
        name: GString,
        /// The path of its picture; empty if it has none.
        art: GString,
        /// Its `description`.
        description: GString,
        /// Whether the player ends turns in it.
        can_end_turn: bool,
        /// From 1.
        round: i64,
        /// How many turns the run's player has begun.
        player_turns: i64,
        /// Whose turn it is, or last was.
        active: StringName,
        /// `victory`, `defeat`, `draw` or `escape`; empty while it goes on.
        outcome: StringName,
        /// The side that has won; otherwise empty.
        winner: StringName,
        /// The `endingId` of the rule that ended it, if it has one.
        ending: StringName,
        /// The deck that it began with: `groups`, `modules`, `active_card_ids` and more. Empty without a deck policy.
        deck_composition: VarDictionary,
        /// Its `metadata`, or null.
        metadata: Variant,
    }

    /// The run that a session plays.
    CombatRun {
        /// Its definition.
        id: StringName,
        /// Its display name.
        name: GString,
        /// Its mode.
        mode: StringName,
        /// The player's actor id. Of several heroes, it is the viewer's: the one who is acting, or else its first.
        player: StringName,
        /// The ids of all heroes.
        heroes: PackedStringArray,
        /// The ids of the seats that command them.
        seats: PackedStringArray,
        /// Its seed in decimal, which JSON carries without loss. A seat's is empty.
        seed: GString,
        /// How many commands have been committed.
        commands: i64,
        /// How many encounters have begun.
        encounters: i64,
        /// How many of its `difficulties` apply.
        difficulty: i64,
        /// How many stacks the player can hold, for each rule that is the `slot` of a relic.
        slots: VarDictionary,
        /// Whether a preparation step is open.
        is_preparing: bool,
        /// Whether the player is defeated, so that only a retry can go on.
        is_over: bool,
        /// Its `metadata`, or null.
        metadata: Variant,
    }
}

explained!(CombatStatus, CombatIntent, CombatAction);
