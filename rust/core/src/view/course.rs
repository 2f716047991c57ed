//! A run's course, as a map and as what can be done next.

use serde::Serialize;

use super::{FreeForm, Viewer};
use crate::error::Fault;
use crate::query::Reader;
use crate::record::Translate;
use crate::rules::{Leg, Way};
use crate::{Error, Name};

/// A run's course, and the player's place on it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CourseView {
    /// All of them, in order.
    pub stops: Vec<StopView>,
    /// The position of the stop that the player is at or is about to enter.
    pub stop: u32,
    /// The last stop is done: the run is won.
    pub is_complete: bool,
    /// What can come next. [`Command::Advance`](crate::Command::Advance) names one by its position here.
    pub options: Vec<CourseOptionView>,
}

/// One stop of a course.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StopView {
    /// Its display name, or else that of its only option; otherwise empty.
    pub name: Name,
    /// How each way through it begins.
    pub options: Vec<CourseOptionView>,
    /// The position of the one that the player took, or -1.
    pub taken: i64,
    /// Its `metadata`.
    pub metadata: FreeForm,
}

/// A way on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CourseOptionView {
    /// `encounter`, `action` or `pass`.
    pub kind: &'static str,
    /// The encounter or action. It is empty for a pass, and for a fight that is yet to be rolled.
    pub id: Name,
    /// Its display name; it may be empty where `id` is.
    pub name: Name,
    /// The option's `metadata`.
    pub metadata: FreeForm,
    /// Among a course's own `options`: why it cannot be taken now.
    pub refusal: Option<Error>,
}

impl CourseView {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        let stops = self.stops.iter_mut().flat_map(|stop| {
            std::iter::once(&mut stop.name).chain(stop.options.iter_mut().map(|option| &mut option.name))
        });
        let names = stops.chain(self.options.iter_mut().map(|option| &mut option.name));
        names.filter(|name| !name.is_empty()).for_each(|name| *name = translate(name).into());
        self.options.iter_mut().flat_map(|option| &mut option.refusal).for_each(|refusal| refusal.localize(translate));
    }
}

impl Viewer<'_> {
    /// `blocked` has why each opening leads nowhere, if all do.
    pub(crate) fn course(&self, blocked: Option<Vec<Fault>>) -> Option<CourseView> {
        let (course, journey) = (self.state.course(self.rules), &self.state.progress.journey);
        let stops = course.iter().enumerate().map(|(index, stop)| {
            let options: Vec<_> = stop.ways.iter().map(|way| self.option(Some(way), &way.legs[0], None)).collect();
            let only_name = || Some(options[0].name.clone()).filter(|_| options.len() == 1);
            StopView {
                name: stop.name.clone().or_else(only_name).unwrap_or_default(),
                taken: journey.taken.get(index).copied().flatten().map_or(-1, i64::from),
                metadata: stop.metadata.clone(),
                options,
            }
        });
        let reader = Reader::new(self.rules, self.state);
        let pass = blocked.as_ref().map(|_| self.option(None, &Leg::Pass, None));
        let mut blocked = blocked.into_iter().flatten();
        let options = reader.openings().into_iter().map(|(way, leg)| CourseOptionView {
            refusal: blocked.next().or_else(|| reader.check_leg(leg).err()).map(|fault| *fault),
            ..self.option(way, leg, journey.leg.map(|_| journey.rolled as usize))
        });
        (!course.is_empty()).then(|| CourseView {
            stops: stops.collect(),
            stop: journey.stop() as u32,
            is_complete: self.state.has_finished_course(self.rules),
            options: options.chain(pass).collect(),
        })
    }

    fn option(&self, way: Option<&Way>, leg: &Leg, rolled: Option<usize>) -> CourseOptionView {
        let rules = self.rules;
        let (kind, names) = match leg {
            Leg::Fight(all) => {
                let known = rolled.or((all.len() == 1).then_some(0)).map(|index| all[index]);
                (
                    "encounter",
                    known.map(|encounter| (&rules.names.encounters[encounter], &rules.encounters[encounter].name)),
                )
            }
            Leg::Action(action) => {
                ("action", Some((&rules.names.actions[*action], &rules.actions[*action].label.name)))
            }
            Leg::Pass => ("pass", None),
        };
        let own_name = way.filter(|way| std::ptr::eq(&way.legs[0], leg)).and_then(|way| way.name.as_ref());
        CourseOptionView {
            kind,
            id: names.map(|(id, _)| id.clone()).unwrap_or_default(),
            name: own_name.or(names.map(|(_, name)| name)).cloned().unwrap_or_default(),
            metadata: way.and_then(|way| way.metadata.clone()),
            refusal: None,
        }
    }
}
