//! Maps. The rules of a generated one are checked here, so that every seed can obey them.

use super::CourseParts;
use crate::compile::compiler::{Compiler, art, shared};
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::{MapDefinition, MapRoomDefinition};
use crate::rules::*;

const USUAL_WIDTH: u32 = 5;
const USUAL_PATHS: u32 = 4;

impl Compiler<'_> {
    pub(super) fn map(&mut self, at: &Place, map: &MapDefinition, parts: &mut CourseParts) -> Option<MapRule> {
        let (mut stops, plan) = if map.stops.is_empty() {
            let plan = self.plan(at, map)?;
            let floor = CourseStop { name: None, ways: Vec::new(), act: 0, floor: 0, map: None, metadata: None };
            (vec![floor; plan.floors.len() + usize::from(plan.end.is_some())], Some(plan))
        } else {
            let unused = [
                ("floors", map.floors.is_some()),
                ("width", map.width.is_some()),
                ("paths", map.paths.is_some()),
                ("rooms", !map.rooms.is_empty()),
                ("endRoomId", map.end_room_id.is_some()),
            ];
            self.diagnostics.refuse_unused(at, "a map with `stops`", &unused);
            let stops = self.each(at, "stops", &map.stops, |compiler, at, stop| compiler.stop(at, stop, parts))?;
            for (index, written) in map.stops.iter().enumerate() {
                self.check_edges(&at.item("stops", index), written, stops.get(index + 1));
            }
            (stops, None)
        };
        for (stop, floor) in stops.iter_mut().zip(0..) {
            (stop.floor, stop.map) = (floor, self.names.maps.id(at.id()));
        }
        let name = map.display_name.as_deref().unwrap_or(at.id()).into();
        Some(MapRule { name, art: art(&map.art, &map.metadata), stops, plan, metadata: shared(&map.metadata) })
    }

    fn room(&mut self, at: &Place, id: &str) -> Option<RoomId> {
        self.find(at, "room", |names| &names.rooms, id)
    }

    fn placing(&mut self, at: &Place, id: &str, room: &MapRoomDefinition, floors: u32) -> Option<Placing> {
        let is_rolled = room.weight.is_some() || room.fixed_floors.is_empty();
        let unused = [("firstFloor", room.first_floor), ("lastFloor", room.last_floor)];
        let unused = unused.map(|(field, floor)| (field, floor.is_some() && !is_rolled));
        self.diagnostics.refuse_unused(at, "a room with `fixedFloors` and no `weight`", &unused);
        if let Some(floor) = room.fixed_floors.iter().find(|floor| !(1..=floors).contains(floor)) {
            let message = format_args!("there is no floor {floor}; the map has floors 1 to {floors}");
            self.diagnostics.report(&at.field("fixedFloors"), "out_of_range", message);
        }
        let weight = self.weight(&at.field("weight"), room.weight.as_ref(), Visible::GENERAL);
        let not_after = self.each(at, "notAfter", &room.not_after, |compiler, at, id| compiler.room(at, id));
        Some(Placing { room: self.room(at, id)?, weight: Some(weight?).filter(|_| is_rolled), not_after: not_after? })
    }

    fn plan(&mut self, at: &Place, map: &MapDefinition) -> Option<MapPlan> {
        let count = self.diagnostics.require(map.floors, at, "a map needs `stops`, or else `floors` and `rooms`")?;
        let in_rooms = &at.field("rooms");
        let rooms: Vec<_> =
            map.rooms.iter().map(|(id, room)| self.placing(&in_rooms.field(id), id, room, count)).collect();
        let end = self.optional(at, "endRoomId", map.end_room_id.as_deref(), Self::room);
        let (rooms, end) = (rooms.into_iter().collect::<Option<Vec<_>>>()?, end?);
        let written = || map.rooms.values().zip(&rooms).enumerate();
        let fixed_on = |floor| written().filter(move |(_, (room, _))| room.fixed_floors.contains(&floor));
        let mut floors = Vec::new();
        for floor in 1..=count {
            let following = match floor < count {
                true => fixed_on(floor + 1).next().map(|(_, (_, placing))| placing),
                false => rooms.iter().find(|placing| Some(placing.room) == end),
            };
            let may_lead_on = |placing: &Placing| following.is_none_or(|next| !next.not_after.contains(&placing.room));
            let is_rolled = |room: &MapRoomDefinition, placing: &Placing| {
                let range = room.first_floor.unwrap_or(1)..=room.last_floor.unwrap_or(count);
                placing.weight.is_some() && range.contains(&floor) && may_lead_on(placing)
            };
            let plan = match &fixed_on(floor).collect::<Vec<_>>()[..] {
                [] => {
                    let rolled = written().filter(|(_, (room, placing))| is_rolled(room, placing));
                    let candidates: Vec<_> = rolled.map(|(index, _)| index).collect();
                    // One whose weight is a formula may be meant not to appear, so it comes last.
                    let free = candidates.iter().map(|index| &rooms[*index]);
                    let free = free.filter(|placing| placing.not_after.is_empty() || floor == 1);
                    free.min_by_key(|placing| matches!(placing.weight, Some(Weight::Computed(_))))
                        .map(|free| FloorPlan { fallback: free.room, candidates: candidates.clone() })
                        .ok_or("needs a room that may lie there whatever comes before and after it")
                }
                [(_, (_, only))] if may_lead_on(only) => Ok(FloorPlan { candidates: Vec::new(), fallback: only.room }),
                [_] => Err("is fixed to a room that the next floor's room may not follow"),
                _ => Err("is among the `fixedFloors` of several rooms"),
            };
            floors.push(match plan {
                Ok(plan) => plan,
                Err(fault) => return self.diagnostics.refuse(in_rooms, format_args!("floor {floor} {fault}")),
            });
        }
        let (width, paths) = (map.width.unwrap_or(USUAL_WIDTH), map.paths.unwrap_or(USUAL_PATHS));
        Some(MapPlan { width, paths, floors, rooms, end })
    }
}
