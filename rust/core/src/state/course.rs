//! How far along its course a run is.

use std::sync::Arc;

use serde::Serialize;

use super::State;
use crate::rules::{CourseStop, Leg, RoomId, Rules, Store, TableId, Way, Ways};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Journey {
    /// The way taken at each stop entered so far; none where no way was open.
    pub taken: Vec<Option<u32>>,
    /// What is left of the last of those ways, with the next leg last. A retry meets the fight that was rolled.
    pub agenda: Vec<Leg>,
    /// The encounter in progress is that leg's.
    pub is_fighting: bool,
    /// How often the player has gone where no edge led.
    pub free_moves: u32,
    /// What each table with an id has given, in order.
    pub drawn: Vec<(TableId, Leg)>,
    /// The rooms of each stop, which has none unless it is generated. Empty if no stop is.
    pub floors: Arc<[Vec<Node>]>,
}

/// A room on a generated floor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Node {
    pub room: RoomId,
    pub column: u8,
    pub next: Ways,
}

impl Journey {
    pub(crate) fn is_blank(&self) -> bool {
        self.taken.is_empty() && self.floors.is_empty()
    }

    /// The stop that the player is at or is about to enter; past the last once the course is complete.
    pub(crate) fn stop(&self) -> usize {
        self.taken.len().saturating_sub((!self.agenda.is_empty()).into())
    }

    pub(crate) fn nodes(&self, stop: usize) -> &[Node] {
        self.floors.get(stop).map_or(&[], |floor| floor)
    }
}

impl State {
    /// Empty if the run has none.
    pub(crate) fn course<'r>(&self, rules: &'r Rules) -> &'r [CourseStop] {
        &rules.runs[self.head.run].course
    }

    pub(crate) fn has_finished_course(&self, rules: &Rules) -> bool {
        !self.progress.journey.taken.is_empty() && self.progress.journey.stop() == self.course(rules).len()
    }

    /// The ways through a stop, written or generated, each with those of the next stop that it leads to.
    pub(crate) fn ways<'r>(&self, rules: &'r Rules, stop: usize) -> impl Iterator<Item = (&'r Way, Ways)> {
        let written = self.course(rules).get(stop).into_iter().flat_map(|stop| &stop.ways).map(|way| (way, way.next));
        written.chain(self.progress.journey.nodes(stop).iter().map(|node| (&rules.courses.rooms[node.room], node.next)))
    }

    /// The one that the player took last.
    pub(crate) fn last_way<'r>(&self, rules: &'r Rules) -> Option<&'r Way> {
        let taken = &self.progress.journey.taken;
        self.ways(rules, taken.len().checked_sub(1)?).nth((*taken.last()?)? as usize).map(|(way, _)| way)
    }

    /// The ways of the next stop to be entered that an edge leads to. Past a stop that was passed, any of its ways counts.
    pub(crate) fn reachable(&self, rules: &Rules) -> Ways {
        let taken = &self.progress.journey.taken;
        let first = taken.iter().rposition(Option::is_some).unwrap_or(0);
        taken.iter().enumerate().skip(first).fold(Ways::ALL, |open, (stop, taken)| {
            let is_used = |position: usize| taken.map_or(open.has(position), |taken| taken as usize == position);
            let used = self.ways(rules, stop).enumerate().filter(|(position, _)| is_used(*position));
            used.fold(Ways::NONE, |all, (_, (_, next))| Ways(all.0 | next.0))
        })
    }

    /// Whether the journey can have been made on this course, as that of a save must.
    pub(crate) fn has_sound_journey(&self, rules: &Rules) -> bool {
        let (journey, course) = (&self.progress.journey, self.course(rules));
        let count = |stop| self.ways(rules, stop).count();
        let is_sound = |(index, stop): (usize, &CourseStop)| {
            let leads_on =
                |node: &Node| index + 1 == course.len() || (0..count(index + 1)).any(|next| node.next.has(next));
            stop.is_generated() != journey.nodes(index).is_empty() && journey.nodes(index).iter().all(leads_on)
        };
        let exists = |(stop, way): (usize, &Option<u32>)| way.is_none_or(|way| (way as usize) < count(stop));
        journey.is_blank() && journey.agenda.is_empty() && !journey.is_fighting
            || journey.taken.len() <= course.len()
                && course.iter().enumerate().all(is_sound)
                && journey.taken.iter().enumerate().all(exists)
                && (journey.agenda.is_empty() || !journey.taken.is_empty())
                && (!journey.is_fighting || matches!(journey.agenda.last(), Some(Leg::Fight(_))))
    }

    /// Whether the present fight can be left. By default, that at the end of an act cannot.
    pub(crate) fn can_escape(&self, rules: &Rules) -> bool {
        let (journey, course) = (&self.progress.journey, self.course(rules));
        let ends_act = || journey.is_fighting && course.get(journey.stop() + 1).is_none_or(|next| next.floor == 0);
        self.fight().is_some_and(|fight| rules.encounters[fight.rule].can_escape.unwrap_or_else(|| !ends_act()))
    }

    /// How many of the run's `difficulties` the player holds, from the first on.
    pub(crate) fn difficulty(&self, rules: &Rules) -> u32 {
        let is_held = |level: &&_| {
            self.attachments
                .iter()
                .any(|held| held.rule == **level && rules.attachments[held.rule].store == Store::Modifier)
        };
        rules.runs[self.head.run].difficulties.iter().take_while(is_held).count() as u32
    }
}
