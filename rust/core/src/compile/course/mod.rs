//! Courses, and the maps, rooms, tables and stories that they are made of.

mod map;
pub(super) mod story;
mod table;

use super::compiler::{Compiler, art, name, shared};
use super::place::Place;
use super::sources::{Sources, table};
use crate::definitions::{StopDefinition, kind};
use crate::rules::*;
use crate::table::{Id, Table};

/// With every map written out.
const MAX_STOPS: usize = 65_536;

/// What the parts of a course need of each other while they are compiled.
pub(super) struct CourseParts<'a> {
    actions: &'a Table<ActionId, Option<Action>>,
    /// Those with ids have their places from the start.
    tables: Vec<Option<EncounterTable>>,
    rooms: Table<RoomId, Option<Way>>,
    maps: Table<MapId, Option<MapRule>>,
    pages: Table<PageId, Option<Page>>,
}

/// The fields that say what a way begins with.
#[derive(Default)]
struct Lead<'d> {
    encounter: Option<&'d str>,
    encounters: &'d [String],
    table: Option<&'d str>,
    action: Option<&'d str>,
    story: Option<&'d str>,
}

impl CourseParts<'_> {
    /// A table that has no id.
    fn add_table(&mut self, entries: Vec<TableEntry>) -> Leg {
        self.tables.push(Some(EncounterTable { entries, ..EncounterTable::default() }));
        Leg::Table(TableId::from_index(self.tables.len() - 1))
    }
}

impl Compiler<'_> {
    pub(super) fn course_parts<'a>(
        &mut self,
        sources: &Sources,
        actions: &'a Table<ActionId, Option<Action>>,
    ) -> CourseParts<'a> {
        let (rooms, maps, pages) = Default::default();
        let mut parts = CourseParts { actions, tables: vec![None; sources.encounter_tables.len()], rooms, maps, pages };
        for (index, definition) in sources.encounter_tables.iter().enumerate() {
            let at = &Place::of(kind::ENCOUNTER_TABLES, definition);
            parts.tables[index] =
                definition.value.as_ref().and_then(|table| self.encounter_table(at, table, &mut parts));
        }
        parts.pages =
            table(self, kind::STORIES, &sources.pages, |compiler, at, page| compiler.page(at, page, &mut parts));
        parts.rooms = table(self, kind::ROOMS, &sources.rooms, |compiler, at, room| {
            compiler.diagnostics.refuse_unused(at, "a room", &[("next", !room.next.is_empty())]);
            compiler.way(at, room, &mut parts)
        });
        parts.maps = table(self, kind::MAPS, &sources.maps, |compiler, at, map| compiler.map(at, map, &mut parts));
        parts
    }

    /// To be called after every course.
    pub(super) fn finish_courses(&mut self, sources: &Sources, parts: CourseParts) -> Option<Courses> {
        let tables = self.close_tables(sources, parts.tables.into_iter().collect::<Option<_>>()?)?;
        let (maps, rooms, pages) = (parts.maps.complete()?, parts.rooms.complete()?, parts.pages.complete()?);
        let courses = Courses { maps, rooms, tables, pages };
        self.check_stories_end(sources, &courses);
        Some(courses)
    }

    pub(super) fn course(
        &mut self,
        at: &Place,
        stops: &[StopDefinition],
        parts: &mut CourseParts,
    ) -> Option<Vec<CourseStop>> {
        let mut count = 0;
        let rows = self.each(at, "course", stops, |compiler, at, stop| {
            let Some(id) = &stop.map_id else { return compiler.stop(at, stop, parts).map(|stop| vec![stop]) };
            let others = [("displayName", stop.display_name.is_some()), ("options", !stop.options.is_empty())];
            compiler.diagnostics.refuse_unused(at, "a stop with a `mapId`", &[&others[..], &way_fields(stop)].concat());
            let map = parts.maps[compiler.find(&at.field("mapId"), "map", |names| &names.maps, id)?].as_ref()?;
            count += map.stops.len();
            if count > MAX_STOPS {
                let message = format_args!("a course's maps have at most {MAX_STOPS} stops");
                compiler.diagnostics.report(at, "limit_exceeded", message);
                return None;
            }
            Some(map.stops.clone())
        })?;
        for (index, written) in stops.iter().enumerate() {
            self.check_edges(&at.item("course", index), written, rows.get(index + 1).map(|row| &row[0]));
        }
        let mut course = rows.concat();
        for index in 1..course.len() {
            let (before, stop) = (&course[index - 1], &course[index]);
            let is_new_act = if stop.map.is_some() { stop.floor == 0 } else { before.map.is_some() };
            (course[index].act, course[index].floor) =
                if is_new_act { (before.act + 1, 0) } else { (before.act, before.floor + 1) };
        }
        Some(course)
    }

    fn stop(&mut self, at: &Place, stop: &StopDefinition, parts: &mut CourseParts) -> Option<CourseStop> {
        let ways = if stop.options.is_empty() {
            vec![self.way(at, stop, parts)?]
        } else {
            let others = [("mapId", stop.map_id.is_some())];
            self.diagnostics.refuse_unused(at, "a stop with `options`", &[&others[..], &way_fields(stop)].concat());
            self.each(at, "options", &stop.options, |compiler, at, way| compiler.way(at, way, parts))?
        };
        let (name, metadata) = (name(&stop.display_name), shared(&stop.metadata));
        Some(CourseStop { name, ways, act: 0, floor: 0, map: None, metadata })
    }

    /// Each `next` must name options that the `following` stop has, and each of those needs a way to it.
    fn check_edges(&mut self, at: &Place, stop: &StopDefinition, following: Option<&CourseStop>) {
        let options = if stop.options.is_empty() { std::slice::from_ref(stop) } else { &stop.options };
        let count = following.map_or(0, |stop| stop.ways.len()).min(64);
        for (index, option) in options.iter().enumerate() {
            let at = if stop.options.is_empty() { *at } else { at.item("options", index) };
            if let Some(missing) = option.next.iter().find(|position| **position as usize >= count) {
                let message = format_args!("the next stop has no written option at position {missing}, counted from 0");
                self.diagnostics.report(&at.field("next"), "unknown_reference", message);
            }
        }
        let leads_to =
            |position| options.iter().any(|option| option.next.is_empty() || option.next.contains(&position));
        if let Some(position) = (0..count as u32).find(|position| !leads_to(*position)) {
            let message = format_args!("no `next` leads to the next stop's option at position {position}");
            self.diagnostics.warn(at, "unreachable_option", message);
        }
    }

    fn way(&mut self, at: &Place, way: &StopDefinition, parts: &mut CourseParts) -> Option<Way> {
        let unused = [("options", !way.options.is_empty()), ("mapId", way.map_id.is_some())];
        self.diagnostics.refuse_unused(at, "an option or a room", &unused);
        let lead = Lead {
            encounter: way.encounter_id.as_deref(),
            encounters: &way.encounter_ids,
            table: way.encounter_table_id.as_deref(),
            action: way.action_id.as_deref(),
            story: way.story_id.as_deref(),
        };
        let legs = self.legs(at, &lead, &way.then, parts)?;
        if legs[0] == Leg::Pass {
            let message = "give an `encounterId`, an `actionId` or `options`; a way past needs a `displayName`";
            self.diagnostics.require(way.display_name.as_ref(), at, message)?;
        }
        let next = way.next.iter().fold(0, |bits, position| bits | 1u64.checked_shl(*position).unwrap_or(0));
        Some(Way {
            name: name(&way.display_name),
            description: name(&way.description),
            art: art(&way.art, &None),
            legs,
            opens_preparation: way.opens_preparation,
            next: if way.next.is_empty() { Ways::ALL } else { Ways(next) },
            metadata: shared(&way.metadata),
        })
    }

    fn legs(&mut self, at: &Place, lead: &Lead, then: &[String], parts: &mut CourseParts) -> Option<Vec<Leg>> {
        let first = match (lead.encounter, lead.encounters, lead.table, lead.action, lead.story) {
            (None, [], None, None, None) => Some(Leg::Pass),
            (Some(id), [], None, None, None) => self.fight(&at.field("encounterId"), id),
            (None, [only], None, None, None) => self.fight(&at.item("encounterIds", 0), only),
            (None, ids, None, None, None) => {
                let entry = |fight| TableEntry { legs: vec![fight], weight: Weight::Fixed(1.0), condition: None };
                let entries = self.each(at, "encounterIds", ids, |compiler, at, id| compiler.fight(at, id).map(entry));
                entries.map(|entries| parts.add_table(entries))
            }
            (None, [], Some(id), None, None) => {
                self.find(&at.field("encounterTableId"), "encounter table", |names| &names.tables, id).map(Leg::Table)
            }
            (None, [], None, Some(id), None) => self.run_action(&at.field("actionId"), id, parts),
            (None, [], None, None, Some(id)) => self.story(&at.field("storyId"), id),
            _ => {
                let message = "give only one of `encounterId`, `encounterIds`, `encounterTableId`, `actionId` and \
                               `storyId`; `then` lists what follows";
                self.diagnostics.refuse(at, message)
            }
        };
        let then = self.each(at, "then", then, |compiler, at, id| compiler.run_action(at, id, parts));
        Some(std::iter::once(first?).chain(then?).collect())
    }

    fn fight(&mut self, at: &Place, id: &str) -> Option<Leg> {
        self.find(at, "encounter", |names| &names.encounters, id).map(Leg::Fight)
    }

    fn story(&mut self, at: &Place, id: &str) -> Option<Leg> {
        self.find(at, "story", |names| &names.pages, id).map(Leg::Page)
    }

    fn run_action(&mut self, at: &Place, name: &str, parts: &CourseParts) -> Option<Leg> {
        let id = self.action_id(at, name)?;
        let is_for_run = parts.actions[id].as_ref()?.is_for_run;
        self.diagnostics.ensure(
            is_for_run,
            at,
            format_args!("a course uses only `RUN` actions, and `{name}` is not one"),
        )?;
        Some(Leg::Action(id))
    }
}

/// Those that mean something only to a way, and whether each is given.
fn way_fields(stop: &StopDefinition) -> [(&'static str, bool); 10] {
    [
        ("description", stop.description.is_some()),
        ("art", stop.art.is_some()),
        ("encounterId", stop.encounter_id.is_some()),
        ("encounterIds", !stop.encounter_ids.is_empty()),
        ("encounterTableId", stop.encounter_table_id.is_some()),
        ("actionId", stop.action_id.is_some()),
        ("storyId", stop.story_id.is_some()),
        ("then", !stop.then.is_empty()),
        ("opensPreparation", stop.opens_preparation),
        ("next", !stop.next.is_empty()),
    ]
}
