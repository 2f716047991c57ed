//! Offers and migrations.

use godot::prelude::*;

views! {
    /// An open reward or shop.
    CombatOffer {
        /// Its `offerId`.
        id: StringName,
        /// How many more items may be claimed.
        picks_left: i64,
        /// A claim names an item by its position here.
        items: Array<Gd<CombatOfferItem>>,
    }

    /// One thing on offer.
    CombatOfferItem {
        /// `card`, `relic` or `action`.
        kind: StringName,
        /// Its definition.
        id: StringName,
        /// Its display name.
        name: GString,
        /// By resource; empty if it is free.
        price: VarDictionary,
        /// It has been taken.
        is_claimed: bool,
        /// The `code` and `message` of why it cannot be claimed now; otherwise empty.
        refusal: VarDictionary,
    }

    /// What moving a run to other content comes to.
    CombatMigration {
        /// Whether the run moved or, in a dry run, can move once its losses are accepted.
        ok: bool,
        /// Why not, for programs.
        code: StringName,
        /// Why not, for people.
        message: GString,
        /// What the run has and the new content lacks, in plain words.
        losses: PackedStringArray,
        /// The redirects that apply, in plain words.
        renames: PackedStringArray,
    }
}
