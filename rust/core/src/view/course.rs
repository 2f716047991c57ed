//! A run's course, as a map and as what can be done next.

use serde::Serialize;

use super::{FreeForm, Viewer};
use crate::error::Fault;
use crate::query::{Opening, Reader};
use crate::record::Translate;
use crate::rules::{CourseStop, Leg, Ways};
use crate::{Error, Name};

/// A run's course, and the player's place on it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CourseView {
    /// All of them, in order.
    pub stops: Vec<StopView>,
    /// Each map, and each row of stops between maps.
    pub acts: Vec<ActView>,
    /// The position of the stop that the player is at or is about to enter.
    pub stop: u32,
    /// The last stop is done: the run is won.
    pub is_complete: bool,
    /// The page that the player is reading. The `options` are then its own.
    pub story: Option<StoryView>,
    /// How often the player can still go where no edge leads.
    pub free_moves: u32,
    /// What can come next. [`Command::Advance`](crate::Command::Advance) names one by its position here.
    pub options: Vec<CourseOptionView>,
}

/// One act of a course.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ActView {
    /// Its map; empty for stops that the run lists itself.
    pub id: Name,
    /// Its display name; empty where `id` is.
    pub name: Name,
    /// The path of its picture.
    pub art: Option<Name>,
    /// The position of its first stop in the course.
    pub first_stop: u32,
    /// How many stops it has.
    pub stop_count: u32,
    /// Its `metadata`.
    pub metadata: FreeForm,
}

/// One stop of a course: a floor of its map.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StopView {
    /// Its display name, or else that of its only option; otherwise empty.
    pub name: Name,
    /// The position of its act.
    pub act: u32,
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
    /// `encounter`, `action`, `story`, `pass`, or `unknown` for a table that holds more than fights.
    pub kind: &'static str,
    /// The encounter, action or story. It is empty for a pass, and for what is yet to be rolled.
    pub id: Name,
    /// Its display name; it may be empty where `id` is.
    pub name: Name,
    /// As the option or the room has it.
    pub description: Option<Name>,
    /// The path of the option's, the room's or the story's own picture.
    pub art: Option<Name>,
    /// The id of its room, on a generated map; otherwise empty.
    pub room: Name,
    /// Its position among its stop's options; -1 if it enters no stop.
    pub position: i64,
    /// Where it lies across the map, between 0 and 1.
    pub across: f64,
    /// The positions of the next stop's options that it leads to.
    pub next: Vec<u32>,
    /// Among a course's own `options`: no edge leads there, so it takes one of the `free_moves`.
    pub is_free_move: bool,
    /// The option's `metadata`.
    pub metadata: FreeForm,
    /// Among a course's own `options`: why it cannot be taken now.
    pub refusal: Option<Error>,
}

/// One page of a story.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StoryView {
    /// The story's id for its first page, and a path that begins with it for a later one.
    pub id: Name,
    /// Its heading.
    pub name: Name,
    /// What the player reads.
    pub text: Name,
    /// The path of its picture.
    pub art: Option<Name>,
    /// Its `metadata`.
    pub metadata: FreeForm,
}

impl CourseView {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        fn of_option(option: &mut CourseOptionView) -> impl Iterator<Item = &mut Name> {
            [&mut option.name].into_iter().chain(&mut option.description)
        }
        let stops = self.stops.iter_mut();
        let texts =
            stops.flat_map(|stop| [&mut stop.name].into_iter().chain(stop.options.iter_mut().flat_map(of_option)));
        let texts = texts.chain(self.options.iter_mut().flat_map(of_option));
        let texts = texts.chain(self.acts.iter_mut().map(|act| &mut act.name));
        let texts = texts.chain(self.story.iter_mut().flat_map(|story| [&mut story.name, &mut story.text]));
        texts.filter(|text| !text.is_empty()).for_each(|text| *text = translate(text).into());
        self.options.iter_mut().flat_map(|option| &mut option.refusal).for_each(|refusal| refusal.localize(translate));
    }
}

impl Viewer<'_> {
    /// `blocked` has why each opening leads nowhere, if all do.
    pub(crate) fn course(&self, blocked: Option<Vec<Fault>>) -> Option<CourseView> {
        let (course, journey) = (self.state.course(self.rules), &self.state.progress.journey);
        let stops: Vec<_> = course.iter().enumerate().map(|(index, stop)| self.stop(index, stop)).collect();
        let reader = Reader::new(self.rules, self.state);
        let pass = blocked.as_ref().map(|_| self.option(&Opening::PASS));
        let mut blocked = blocked.into_iter().flatten();
        let options = reader.openings().into_iter().map(|opening| CourseOptionView {
            refusal: blocked.next().or_else(|| reader.check_leg(opening.leg).err()).map(|fault| *fault),
            is_free_move: opening.is_free_move,
            ..match opening.position {
                Some(position) => stops[journey.stop()].options[position as usize].clone(),
                None => self.option(&opening),
            }
        });
        let options = options.chain(pass).collect();
        let story = journey.agenda.last().and_then(|leg| {
            let Leg::Page(id) = *leg else { return None };
            let page = self.rules.courses.pages[id].clone();
            let id = self.rules.names.pages[id].clone();
            Some(StoryView { id, name: page.name, text: page.text, art: page.art, metadata: page.metadata })
        });
        (!course.is_empty()).then(|| CourseView {
            acts: self.acts(course),
            stop: journey.stop() as u32,
            is_complete: self.state.has_finished_course(self.rules),
            free_moves: reader.free_moves_left(),
            stops,
            story,
            options,
        })
    }

    fn acts(&self, course: &[CourseStop]) -> Vec<ActView> {
        let mut passed = 0;
        let act = |stops: &[CourseStop]| {
            let map = stops[0].map.map(|id| &self.rules.courses.maps[id]);
            passed += stops.len() as u32;
            ActView {
                id: stops[0].map.map(|id| self.rules.names.maps[id].clone()).unwrap_or_default(),
                name: map.map(|map| map.name.clone()).unwrap_or_default(),
                art: map.and_then(|map| map.art.clone()),
                first_stop: passed - stops.len() as u32,
                stop_count: stops.len() as u32,
                metadata: map.and_then(|map| map.metadata.clone()),
            }
        };
        course.chunk_by(|one, other| one.act == other.act).map(act).collect()
    }

    fn stop(&self, index: usize, stop: &CourseStop) -> StopView {
        let (rules, journey) = (self.rules, &self.state.progress.journey);
        let [count, next_count] = [index, index + 1].map(|stop| self.state.ways(rules, stop).count());
        let plan = stop.map.and_then(|map| rules.courses.maps[map].plan.as_ref());
        let width = plan.filter(|plan| (stop.floor as usize) < plan.floors.len()).map(|plan| plan.width);
        let option = |(position, (way, next)): (usize, (_, Ways))| {
            let node = journey.nodes(index).get(position);
            let (column, columns) = match node.zip(width) {
                Some((node, width)) => (node.column.into(), width.max(u32::from(node.column) + 1) as usize),
                None => (position, count),
            };
            CourseOptionView {
                room: node.map(|node| rules.names.rooms[node.room].clone()).unwrap_or_default(),
                position: position as i64,
                across: (column as f64 + 0.5) / columns as f64,
                next: (0..next_count as u32).filter(|position| next.has(*position as usize)).collect(),
                ..self.option(&Opening::along(way))
            }
        };
        let options: Vec<_> = self.state.ways(rules, index).enumerate().map(option).collect();
        let only_name = || options.first().filter(|_| options.len() == 1).map(|only| only.name.clone());
        StopView {
            name: stop.name.clone().or_else(only_name).unwrap_or_default(),
            act: stop.act,
            taken: journey.taken.get(index).copied().flatten().map_or(-1, i64::from),
            metadata: stop.metadata.clone(),
            options,
        }
    }

    fn option(&self, opening: &Opening) -> CourseOptionView {
        let (rules, names) = (self.rules, &self.rules.names);
        let (kind, known) = match opening.leg {
            Leg::Fight(id) => ("encounter", Some((&names.encounters[id], &rules.encounters[id].name))),
            Leg::Table(id) => (if rules.courses.tables[id].is_all_fights { "encounter" } else { "unknown" }, None),
            Leg::Action(id) => ("action", Some((&names.actions[id], &rules.actions[id].label.name))),
            Leg::Page(id) => ("story", Some((&names.pages[id], &rules.courses.pages[id].name))),
            Leg::Pass => ("pass", None),
        };
        // A leg that is still to come belongs to the way taken, and a fight that is tried again keeps that way's name.
        let taken = self.state.last_way(rules).filter(|_| opening.way.is_none() && opening.leg != Leg::Pass);
        let named = opening.way.or(taken.filter(|way| kind == "encounter" && rules.courses.may_fight(way.legs[0])));
        let page = if let Leg::Page(id) = opening.leg { Some(&rules.courses.pages[id]) } else { None };
        CourseOptionView {
            kind,
            id: known.map(|(id, _)| id.clone()).unwrap_or_default(),
            name: named.and_then(|way| way.name.as_ref()).or(known.map(|(_, name)| name)).cloned().unwrap_or_default(),
            description: named.and_then(|way| way.description.clone()),
            art: named.and_then(|way| way.art.clone()).or(page.and_then(|page| page.art.clone())),
            room: Name::default(),
            position: -1,
            across: 0.5,
            next: Vec::new(),
            is_free_move: false,
            metadata: opening.way.or(taken).and_then(|way| way.metadata.clone()),
            refusal: None,
        }
    }
}
