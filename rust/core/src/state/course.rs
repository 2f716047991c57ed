//! How far along its course a run is.

use serde::{Deserialize, Serialize};

use super::State;
use crate::rules::{CourseStop, Leg, Rules, Way};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Journey {
    /// The way taken at each stop entered so far; none where no way was open.
    pub taken: Vec<Option<u32>>,
    /// The next leg of the last of those ways, unless it is finished.
    pub leg: Option<u32>,
    /// Which of that leg's encounters was rolled. A retry meets the same one.
    pub rolled: u32,
    /// The encounter in progress is that leg's.
    pub is_fighting: bool,
}

impl Journey {
    pub(crate) fn is_unbegun(&self) -> bool {
        self.taken.is_empty()
    }

    /// The stop that the player is at or is about to enter; past the last once the course is complete.
    pub(crate) fn stop(&self) -> usize {
        self.taken.len().saturating_sub(self.leg.is_some().into())
    }

    /// The way that is under way, and its next leg.
    pub(crate) fn next_leg<'r>(&self, course: &'r [CourseStop]) -> Option<(&'r Way, &'r Leg)> {
        let way = course.get(self.stop())?.ways.get((*self.taken.last()?)? as usize)?;
        Some((way, way.legs.get(self.leg? as usize)?))
    }

    pub(crate) fn fits(&self, course: &[CourseStop]) -> bool {
        let exists = |(way, stop): (&Option<u32>, &CourseStop)| way.is_none_or(|way| (way as usize) < stop.ways.len());
        let has_leg = match self.next_leg(course) {
            Some((_, Leg::Fight(encounters))) => (self.rolled as usize) < encounters.len(),
            next => !self.is_fighting && next.is_some() == self.leg.is_some(),
        };
        has_leg && self.taken.len() <= course.len() && self.taken.iter().zip(course).all(exists)
    }
}

impl State {
    /// Empty if the run has none.
    pub(crate) fn course<'r>(&self, rules: &'r Rules) -> &'r [CourseStop] {
        &rules.runs[self.head.run].course
    }

    pub(crate) fn has_finished_course(&self, rules: &Rules) -> bool {
        !self.progress.journey.is_unbegun() && self.progress.journey.stop() == self.course(rules).len()
    }
}
