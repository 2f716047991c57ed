//! Compiled courses, and the maps, tables and stories that they are made of.

use serde::Serialize;

use super::{ActionId, EncounterId, Formula, MapId, Metadata, PageId, RoomId, TableId, Weight};
use crate::table::{Name, Table};

/// Some of a stop's ways, as a bit for each position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, serde::Deserialize)]
pub(crate) struct Ways(pub u64);

impl Ways {
    pub(crate) const NONE: Self = Self(0);
    /// Also those past the last bit.
    pub(crate) const ALL: Self = Self(u64::MAX);

    pub(crate) fn has(self, position: usize) -> bool {
        self == Self::ALL || (position < 64 && self.0 >> position & 1 == 1)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct CourseStop {
    pub name: Option<Name>,
    /// Empty on a generated floor, whose rooms are in the state.
    pub ways: Vec<Way>,
    /// From 0. Each map is an act, and so is each row of stops between maps.
    pub act: u32,
    /// Its position in its act.
    pub floor: u32,
    pub map: Option<MapId>,
    pub metadata: Metadata,
}

impl CourseStop {
    pub(crate) fn is_generated(&self) -> bool {
        self.ways.is_empty()
    }
}

/// One way through a stop, or on from a page.
#[derive(Clone, Debug)]
pub(crate) struct Way {
    pub name: Option<Name>,
    pub description: Option<Name>,
    pub art: Option<Name>,
    /// There is at least one.
    pub legs: Vec<Leg>,
    pub opens_preparation: bool,
    pub next: Ways,
    pub metadata: Metadata,
}

impl Way {
    pub(crate) fn of(legs: Vec<Leg>) -> Self {
        let (name, description, art, metadata) = Default::default();
        Self { name, description, art, legs, opens_preparation: false, next: Ways::ALL, metadata }
    }
}

/// One thing to do on a way. Each takes an `advance`, except a table, which is rolled as soon as it is reached.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Leg {
    Fight(EncounterId),
    Table(TableId),
    Action(ActionId),
    Page(PageId),
    Pass,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Courses {
    pub maps: Table<MapId, MapRule>,
    pub rooms: Table<RoomId, Way>,
    /// Those with ids come first. The others are lists of `encounterIds` or `outcomes`, which remember nothing.
    pub tables: Table<TableId, EncounterTable>,
    pub pages: Table<PageId, Page>,
}

impl Courses {
    /// Adds each fight that a leg can be at once, and so none of a story's.
    pub(crate) fn add_fights(&self, leg: Leg, fights: &mut Vec<EncounterId>) {
        match leg {
            Leg::Fight(encounter) => fights.push(encounter),
            Leg::Table(table) => fights.extend(&self.tables[table].fights),
            Leg::Action(_) | Leg::Page(_) | Leg::Pass => {}
        }
    }

    pub(crate) fn may_fight(&self, leg: Leg) -> bool {
        matches!(leg, Leg::Fight(_)) || matches!(leg, Leg::Table(table) if !self.tables[table].fights.is_empty())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct MapRule {
    pub name: Name,
    pub art: Option<Name>,
    /// With their `act` left at 0.
    pub stops: Vec<CourseStop>,
    pub plan: Option<MapPlan>,
    pub metadata: Metadata,
}

/// How a map is generated.
#[derive(Clone, Debug)]
pub(crate) struct MapPlan {
    pub width: u32,
    pub paths: u32,
    pub floors: Vec<FloorPlan>,
    pub rooms: Vec<Placing>,
    pub end: Option<RoomId>,
}

#[derive(Clone, Debug)]
pub(crate) struct FloorPlan {
    /// Positions in the plan's `rooms`: those that are rolled for here.
    pub candidates: Vec<usize>,
    /// A room that fits here whatever came before, for when no candidate does.
    pub fallback: RoomId,
}

#[derive(Clone, Debug)]
pub(crate) struct Placing {
    pub room: RoomId,
    pub weight: Option<Weight>,
    pub not_after: Vec<RoomId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct EncounterTable {
    pub entries: Vec<TableEntry>,
    pub opening_entries: Vec<TableEntry>,
    pub opening_draws: usize,
    pub no_repeat_within: usize,
    /// Those that it can give, through other tables too.
    pub fights: Vec<EncounterId>,
    /// Whether it can give nothing else.
    pub is_all_fights: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct TableEntry {
    /// There is at least one.
    pub legs: Vec<Leg>,
    pub weight: Weight,
    pub condition: Option<Formula>,
}

/// One page of a story.
#[derive(Clone, Debug)]
pub(crate) struct Page {
    pub name: Name,
    pub art: Option<Name>,
    pub text: Name,
    /// There is at least one.
    pub options: Vec<Way>,
    pub metadata: Metadata,
}
