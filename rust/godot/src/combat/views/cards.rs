//! Cards, zones and choices.

use godot::prelude::*;

views! {
    /// A card, with the numbers that it had when it was asked for.
    CombatCard {
        /// Unique within the run; 0 for a definition by itself.
        instance: i64,
        /// Its definition.
        id: StringName,
        /// Its display name, with the suffix.
        name: GString,
        /// The path of its picture; empty if it has none.
        art: GString,
        /// What its upgrades put after the name, such as `+`.
        name_suffix: GString,
        /// Each upgrade's `id`, `name`, `description`, `category`, `slot`, `transformation`, `is_lasting` and `metadata`.
        upgrades: Array<VarDictionary>,
        /// The compartment that it is placed in, if any.
        compartment: StringName,
        /// Whether it becomes a unit.
        is_unit: bool,
        /// As content spells it.
        rarity: StringName,
        /// Its tags.
        tags: PackedStringArray,
        /// The `id` and `name` of each tag that is a keyword but is not printed in its text, such as its type.
        labels: Array<VarDictionary>,
        /// Its `values`, by name.
        values: VarDictionary,
        /// Where it lies.
        zone: StringName,
        /// Whose pile that is; empty in a global zone.
        owner: StringName,
        /// `run`, `permanent`, or the boundary at which it is destroyed.
        lifetime: StringName,
        /// The usual cost as a card prints it: a sum, or `X`.
        cost_text: GString,
        /// The usual way to pay, then the alternatives. Each has `option`, `resources` and `is_affordable`.
        costs: Array<VarDictionary>,
        /// The fewest targets that must be chosen.
        minimum_targets: i64,
        /// The most; 0 if it takes none.
        maximum_targets: i64,
        /// The actors that can be among its targets now.
        targets: PackedStringArray,
        /// If its command names `cards`: the `candidates` (instances), the `minimum` and `maximum` of them to pick, and
        /// the `prompt`. Otherwise empty.
        selection: VarDictionary,
        /// Whether some command plays it now.
        is_playable: bool,
        /// The `code` and `message` of why not, with a `blocker` as in `CombatResult` if it has one; otherwise empty.
        refusal: VarDictionary,
        /// Its `text`; the `phrases` that make that up; its `numbers`, each with `value`, `base`, `subject` and
        /// `account`; and the `spans` of the text that show a number, each with its placeholder's `key`, `start` and
        /// `length`.
        description: VarDictionary,
        /// Its `metadata`, or null.
        metadata: Variant,
    }

    /// An upgrade that is meant for a card, and what it would make of it.
    CombatUpgradeOption {
        /// Its `id`, `name`, `description`, `category`, `slot` and `metadata`.
        upgrade: VarDictionary,
        /// The card with it; null if it cannot take it.
        card: Option<Gd<CombatCard>>,
        /// The `code` and `message` of why it cannot; otherwise empty.
        refusal: VarDictionary,
    }

    /// A place that lends components and tags to the cards in it.
    DeckCompartment {
        /// Its id.
        id: StringName,
        /// Its display name.
        name: GString,
        /// How many cards it can hold.
        capacity: i64,
        /// Each card's `instance`, `id` and `name`, oldest first.
        cards: Array<VarDictionary>,
    }

    /// One owner's pile of a zone.
    CombatZone {
        /// The zone.
        id: StringName,
        /// Empty for a global zone.
        owner: StringName,
        /// How many cards it holds.
        count: i64,
        /// How many it can hold; null if there is no limit.
        capacity: Variant,
        /// Whether `cards` lists them; otherwise it is empty.
        shows_contents: bool,
        /// Whether `cards` is in the real order, from the top; otherwise it is by instance.
        shows_order: bool,
        /// Whether cards are played from it.
        allows_card_play: bool,
        /// Each card's `instance`, `id` and `name`. `CombatSession.get_card()` tells the rest.
        cards: Array<VarDictionary>,
        /// The zone's `presentation`, or null.
        presentation: Variant,
    }

    /// The question that a command is waiting on.
    CombatChoice {
        /// What the picks stand for: `cards` (instances), `options`, `targets`, `number` or `new_cards`.
        kind: StringName,
        /// Whose choice it is.
        actor: StringName,
        /// The seat that must answer it.
        seat: StringName,
        /// The content's question.
        prompt: GString,
        /// What can be picked.
        candidates: PackedInt64Array,
        /// For each candidate: a card id, an option's label, an actor id or the number.
        labels: PackedStringArray,
        /// The candidates' `instance`, `id` and `name`, if they are cards.
        cards: Array<VarDictionary>,
        /// The fewest picks.
        minimum: i64,
        /// The most.
        maximum: i64,
        /// The picks so far.
        picked: PackedInt64Array,
        /// Whether the command can be taken back.
        can_cancel: bool,
    }
}

explained!(CombatCard);
