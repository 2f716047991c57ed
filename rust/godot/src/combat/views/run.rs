//! Courses, offers and migrations.

use godot::prelude::*;

views! {
    /// A run's course, and the player's place on it.
    CombatCourse {
        /// All of them, in order, as a map shows them.
        stops: Array<Gd<CombatStop>>,
        /// Each map, and each row of stops between maps.
        acts: Array<Gd<CombatAct>>,
        /// The position of the stop that the player is at or is about to enter.
        stop: i64,
        /// The last stop is done: the run is won.
        is_complete: bool,
        /// The page that the player is reading, or null. The `options` are then its own.
        story: Option<Gd<CombatStory>>,
        /// How often the player can still go where no edge leads.
        free_moves: i64,
        /// What can come next; empty during a fight. `CombatSession.advance()` names one by its position here.
        options: Array<Gd<CombatCourseOption>>,
    }

    /// One act of a course.
    CombatAct {
        /// Its map; empty for stops that the run lists itself.
        id: StringName,
        /// Its display name; empty where `id` is.
        name: GString,
        /// The path of its picture; empty if it has none.
        art: GString,
        /// The position of its first stop in the course.
        first_stop: i64,
        /// How many stops it has.
        stop_count: i64,
        /// Its `metadata`, or null.
        metadata: Variant,
    }

    /// One page of a story.
    CombatStory {
        /// The story's id for its first page, and a path that begins with it for a later one.
        id: StringName,
        /// Its heading.
        name: GString,
        /// What the player reads.
        text: GString,
        /// The path of its picture; empty if it has none.
        art: GString,
        /// Its `metadata`, or null.
        metadata: Variant,
    }

    /// One stop of a course: a floor of its map.
    CombatStop {
        /// The position of its act.
        act: i64,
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
        /// `encounter`, `action`, `story`, `pass`, or `unknown` for a table that holds more than fights.
        kind: StringName,
        /// The encounter, action or story. It is empty for a pass, and for what is yet to be rolled.
        id: StringName,
        /// Its display name; it may be empty where `id` is.
        name: GString,
        /// As the option or the room has it.
        description: GString,
        /// The path of the option's, the room's or the story's own picture; empty if it has none.
        art: GString,
        /// The id of its room, on a generated map; otherwise empty.
        room: StringName,
        /// Its position among its stop's options; -1 if it enters no stop.
        position: i64,
        /// Where it lies across the map, between 0 and 1.
        across: f64,
        /// The positions of the next stop's options that it leads to.
        next: PackedInt64Array,
        /// Among `CombatCourse.options`: no edge leads there, so it takes one of the `free_moves`.
        is_free_move: bool,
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
        /// What the player can sell to it.
        sales: Array<Gd<CombatSale>>,
    }

    /// A card or a relic that an offer buys.
    CombatSale {
        /// `card` or `relic`.
        kind: StringName,
        /// Its definition.
        id: StringName,
        /// Its display name.
        name: GString,
        /// A card's instance; 0 for a relic.
        card: i64,
        /// What it fetches, by resource.
        price: VarDictionary,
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
        /// Its price has been cut by a sale.
        is_on_sale: bool,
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
