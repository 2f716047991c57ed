//! A loadout's groups and cards.

use godot::prelude::*;

views! {
    /// One group of a `DeckLoadout`, as it was when it was asked for.
    DeckGroup {
        /// Its id.
        id: StringName,
        /// Its display name.
        name: GString,
        /// The fewest cards that it needs, after any waiver.
        minimum: i64,
        /// The most that it takes.
        maximum: i64,
        /// Whether it may hold several copies of one card.
        allows_duplicates: bool,
        /// The chosen module; empty if there is none.
        module: StringName,
        /// The modules to choose from. Each has `id`, `name`, `art`, `description`, `cards` and `metadata`.
        modules: Array<VarDictionary>,
        /// Its entries, those with problems included.
        cards: Array<Gd<DeckCard>>,
        /// The ids of the owned cards that are in its catalog, sorted.
        accepts: PackedStringArray,
    }

    /// One copy of a card, in a group or in the reserve.
    DeckCard {
        /// Its definition.
        id: StringName,
        /// Its display name, with the suffix.
        name: GString,
        /// What its upgrades put after the name, such as `+`.
        name_suffix: GString,
        /// The ids of its upgrades, in order.
        upgrades: PackedStringArray,
        /// Which copy it is, in a session's loadout; otherwise 0.
        instance: i64,
        /// It cannot be taken out.
        is_locked: bool,
        /// The `code` and `message` of what is wrong with it; otherwise empty.
        problem: VarDictionary,
    }
}
