//! A run's course: what comes in which order.

use std::collections::BTreeMap;

use super::{FreeForm, WeightDefinition, definition};

definition! {
    /// One stop of a course, one of a stop's `options`, or a room of a generated map. One that names nothing to do lets
    /// the player walk on.
    pub(crate) struct StopDefinition {
        /// The name that players see. The default is the name of its encounter, action or story.
        pub display_name: Option<String>,
        /// A few words for the player who is choosing a way.
        pub description: Option<String>,
        pub art: Option<String>,
        /// A fight, which must be won or escaped.
        pub encounter_id: Option<String>,
        /// Several fights, in place of `encounterId`. One of them is rolled as the player enters.
        #[serde(default)]
        pub encounter_ids: Vec<String>,
        /// A table that is rolled as the player enters. Until then, what it holds is unknown.
        pub encounter_table_id: Option<String>,
        /// A `RUN` action in place of a fight, such as a rest or a shop. It has its usual cost.
        pub action_id: Option<String>,
        /// A page of text with options, in place of a fight.
        pub story_id: Option<String>,
        /// `RUN` actions that follow, such as a fight's rewards. Each takes an `advance` of its own.
        #[serde(default)]
        pub then: Vec<String>,
        /// Whether a preparation step opens at its end. The step lasts until the next `advance`.
        #[serde(default)]
        pub opens_preparation: bool,
        /// Makes the stop a fork, at which the player takes one of these. Such a stop has nothing else but a name and
        /// `metadata`.
        #[serde(default)]
        pub options: Vec<StopDefinition>,
        /// For an option: the positions, from 0, of the next stop's options that it leads to. By default it leads to all.
        #[serde(default)]
        pub next: Vec<u32>,
        /// In a run's `course`: a whole act, in place of one stop.
        pub map_id: Option<String>,
        pub metadata: FreeForm,
    }

    /// One act of a run. It is either written out as `stops`, or generated from the seed with `floors` and `rooms`.
    pub(crate) struct MapDefinition {
        pub display_name: Option<String>,
        pub art: Option<String>,
        /// Its stops, as a run's `course` has them.
        #[serde(default)]
        pub stops: Vec<StopDefinition>,
        /// How many floors are generated. The player enters one room on each.
        #[schemars(range(min = 1, max = 256))]
        pub floors: Option<u32>,
        /// The most rooms side by side. The default is 5.
        #[schemars(range(min = 1, max = 16))]
        pub width: Option<u32>,
        /// How many paths are drawn from the first floor to the last. They may meet and part, but never cross. The default
        /// is 4.
        #[schemars(range(min = 1, max = 64))]
        pub paths: Option<u32>,
        /// Where each room may lie, by its id.
        #[serde(default)]
        pub rooms: BTreeMap<String, MapRoomDefinition>,
        /// A room after the last floor, such as a boss, at which all paths end.
        pub end_room_id: Option<String>,
        pub metadata: FreeForm,
    }

    /// Where a room may lie on a generated map. Floors are counted from 1.
    pub(crate) struct MapRoomDefinition {
        /// Its odds against the other rooms: a number, or a formula about the player as the run starts. The default is 1,
        /// but a room with `fixedFloors` and no weight lies only on those.
        pub weight: Option<WeightDefinition>,
        /// The floors on which every room is this one.
        #[serde(default)]
        pub fixed_floors: Vec<u32>,
        /// The first floor on which its weight counts.
        #[schemars(range(min = 1))]
        pub first_floor: Option<u32>,
        /// The last floor on which its weight counts.
        #[schemars(range(min = 1))]
        pub last_floor: Option<u32>,
        /// The rooms that it never directly follows. It may name itself.
        #[serde(default)]
        pub not_after: Vec<String>,
    }

    /// What a stop may turn out to be: one of several fights, stories or actions. A story comes only once in a run, while
    /// the table has anything else to give.
    pub(crate) struct EncounterTableDefinition {
        /// What it draws from.
        #[schemars(length(min = 1))]
        pub entries: Vec<TableEntryDefinition>,
        /// What its first draws of a run come from instead, such as easier fights.
        #[serde(default)]
        pub opening_entries: Vec<TableEntryDefinition>,
        /// How many draws that is. The default is 2.
        #[schemars(range(min = 1))]
        pub opening_draws: Option<u32>,
        /// A fight does not come again within so many of the table's next draws, while there is another. The default is 2.
        pub no_repeat_within: Option<u32>,
    }

    /// One entry of an encounter table. If it names nothing, nothing happens.
    pub(crate) struct TableEntryDefinition {
        pub encounter_id: Option<String>,
        /// Another table, which is rolled in turn.
        pub encounter_table_id: Option<String>,
        /// A `RUN` action. It is not drawn while it would be refused.
        pub action_id: Option<String>,
        pub story_id: Option<String>,
        /// `RUN` actions that follow, before those of the stop.
        #[serde(default)]
        pub then: Vec<String>,
        /// Its odds against the other entries: a number, or a formula about the player. The default is 1.
        pub weight: Option<WeightDefinition>,
        /// A formula that must be above zero for it to be drawn.
        pub condition: Option<String>,
    }
}
