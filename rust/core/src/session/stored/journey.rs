//! The stored form of the player's place on its course.

use serde::{Deserialize, Serialize};

use super::{ensure, is_default, stored};
use crate::rules::*;
use crate::state::{Journey, Node};
use crate::table::Id;
use crate::{Error, Name};

stored! {
    #[derive(Default, PartialEq)]
    pub(super) struct StoredJourney {
        taken: Vec<Option<u32>>,
        is_fighting: bool,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        agenda: Vec<StoredLeg>,
        #[serde(default, skip_serializing_if = "is_default")]
        free_moves: u32,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        drawn: Vec<(Name, StoredLeg)>,
        /// Each room with its column and its edges.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        floors: Vec<Vec<(Name, u8, Ways)>>,
        /// Format 1 has these in place of the agenda: the next leg of the last way, and which of its fights was rolled.
        #[serde(default, skip_serializing)]
        leg: Option<u32>,
        #[serde(default, skip_serializing)]
        rolled: u32,
    }

    #[derive(PartialEq)]
    enum StoredLeg {
        Fight(Name),
        Table(Name),
        Action(Name),
        Page(Name),
        Pass,
    }
}

impl StoredLeg {
    fn of(names: &Symbols, leg: Leg) -> Self {
        match leg {
            Leg::Fight(id) => Self::Fight(names.encounters[id].clone()),
            // One without an id is rolled within the command that reaches it.
            Leg::Table(id) if id.index() >= names.tables.len() => Self::Pass,
            Leg::Table(id) => Self::Table(names.tables[id].clone()),
            Leg::Action(id) => Self::Action(names.actions[id].clone()),
            Leg::Page(id) => Self::Page(names.pages[id].clone()),
            Leg::Pass => Self::Pass,
        }
    }

    fn restore(&self, names: &Symbols) -> Result<Leg, Error> {
        match self {
            Self::Fight(id) => names.encounters.require("encounter", id).map(Leg::Fight),
            Self::Table(id) => names.tables.require("encounter table", id).map(Leg::Table),
            Self::Action(id) => names.actions.require("action", id).map(Leg::Action),
            Self::Page(id) => names.pages.require("story", id).map(Leg::Page),
            Self::Pass => Ok(Leg::Pass),
        }
    }
}

impl StoredJourney {
    pub(super) fn of(names: &Symbols, journey: &Journey) -> Self {
        let node = |node: &Node| (names.rooms[node.room].clone(), node.column, node.next);
        let draw = |(table, leg): &(TableId, Leg)| (names.tables[*table].clone(), StoredLeg::of(names, *leg));
        Self {
            taken: journey.taken.clone(),
            is_fighting: journey.is_fighting,
            agenda: journey.agenda.iter().map(|leg| StoredLeg::of(names, *leg)).collect(),
            free_moves: journey.free_moves,
            drawn: journey.drawn.iter().map(draw).collect(),
            floors: journey.floors.iter().map(|floor| floor.iter().map(node).collect()).collect(),
            ..Self::default()
        }
    }

    pub(super) fn restore(&self, rules: &Rules, run: RunId) -> Result<Journey, Error> {
        let names = &rules.names;
        let node = |(room, column, next): &(Name, u8, Ways)| {
            Ok::<_, Error>(Node { room: names.rooms.require("room", room)?, column: *column, next: *next })
        };
        let draw = |(table, leg): &(Name, StoredLeg)| {
            Ok((names.tables.require("encounter table", table)?, leg.restore(names)?))
        };
        let mut agenda = self.agenda.iter().map(|leg| leg.restore(names)).collect::<Result<Vec<_>, _>>()?;
        if let Some(leg) = self.leg {
            agenda = self.agenda_of_format_1(rules, run, leg as usize).unwrap_or_default();
            ensure(!agenda.is_empty(), "the course lacks the way that the run has come")?;
        }
        Ok(Journey {
            taken: self.taken.clone(),
            is_fighting: self.is_fighting,
            free_moves: self.free_moves,
            drawn: self.drawn.iter().map(draw).collect::<Result<_, Error>>()?,
            floors: self.floors.iter().map(|floor| floor.iter().map(node).collect()).collect::<Result<_, Error>>()?,
            agenda,
        })
    }

    fn agenda_of_format_1(&self, rules: &Rules, run: RunId, leg: usize) -> Option<Vec<Leg>> {
        let stop = rules.runs[run].course.get(self.taken.len().checked_sub(1)?)?;
        let legs = stop.ways.get((*self.taken.last()?)? as usize)?.legs.get(leg..)?;
        let rolled = |leg: &Leg| match *leg {
            Leg::Table(fights) => Some(rules.courses.tables[fights].entries.get(self.rolled as usize)?.legs[0]),
            leg => Some(leg),
        };
        legs.iter().rev().map(rolled).collect()
    }
}
