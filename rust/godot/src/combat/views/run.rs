//! Courses, offers and migrations.

use godot::prelude::*;

views! {
    /// A run's course, and the player's place on it.
    CombatCourse {
        /// All of them, in order, as a map shows them.
        stops: Array<Gd<CombatStop>>,
        /// The position of the stop that the player is at or is about to enter.
        stop: i64,
        /// The last stop is done: the run is won.
        is_complete: bool,
        /// What can come next; empty during a fight. `CombatSession.advance()` names one by its position here.
        options: Array<Gd<CombatCourseOption>>,
    }

    /// One stop of a course.
    CombatStop {
        /// Its display name, or else that of its only option; otherwise empty.
        name: GString,
        /// How each way through it begins.
        options: Array<Gd<CombatCourseOption>>,
        /// The position of the one that the player took, or -1.
        taken: i64,
        /// Its `metadata`.
        metadata: Variant,
    }

    /// A way on along a course.
    CombatCourseOption {
        /// `encounter`, `action` or `pass`.
        kind: StringName,
        /// The encounter or action. It is empty for a pass, and for a fight that is yet to be rolled.
        id: StringName,
        /// Its display name; it may be empty where `id` is.
        name: GString,
        /// The option's `metadata`.
        metadata: Variant,
        /// Among `CombatCourse.options`: the `code` and `message` of why it cannot be taken now; otherwise empty.
        refusal: VarDictionary,
    }

    /// An open reward or shop.
    CombatOffer {
        /// Its `offerId`.
        id: StringName,
        /// The action that opens it; empty if none or several do.
        action: StringName,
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
