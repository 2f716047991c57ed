//! Generates a run's maps. They follow from the seed and the act alone, so no choice of the player's can change one.

use crate::query::{Context, Reader};
use crate::random::SplitMix;
use crate::rules::*;
use crate::state::Node;

/// Keeps these numbers apart from those of a bot that has the same seed.
const SALT: u64 = 0x6d61_7073;

impl Reader<'_, '_> {
    /// The rooms of each stop of the course; empty if it has no generated map.
    pub(crate) fn lay_out_maps(&self) -> Vec<Vec<Node>> {
        let course = self.state.course(self.rules);
        let mut floors = Vec::new();
        if course.iter().any(CourseStop::is_generated) {
            for act in course.chunk_by(|one, other| one.act == other.act) {
                let random = &mut SplitMix(SplitMix::nth(self.state.head.streams.seed ^ SALT, act[0].act.into()));
                match act[0].map.and_then(|map| self.rules.courses.maps[map].plan.as_ref()) {
                    Some(plan) => floors.extend(self.lay_out(plan, random)),
                    None => floors.extend(act.iter().map(|_| Vec::new())),
                }
            }
        }
        floors
    }

    fn lay_out(&self, plan: &MapPlan, random: &mut SplitMix) -> Vec<Vec<Node>> {
        // A weight that fails counts as none, and each floor has a room that needs no weight.
        let weigh = |weight| self.weight(weight, &Context::of(self.state.leader())).unwrap_or(0.0).max(0.0);
        let weights: Vec<f64> = plan.rooms.iter().map(|placing| placing.weight.as_ref().map_or(0.0, weigh)).collect();
        let (edges, mut floors) = (draw_paths(plan, random), Vec::<Vec<Node>>::new());
        for (index, floor) in plan.floors.iter().enumerate() {
            let columns = |floor: usize| edges[floor].iter().zip(0u8..).filter(|(targets, _)| **targets != 0);
            let nodes = columns(index).enumerate().map(|(position, (targets, column))| {
                let parents = || floors.last().into_iter().flatten().filter(|parent| parent.next.has(position));
                let fits = |room: &&usize| parents().all(|parent| !plan.rooms[**room].not_after.contains(&parent.room));
                let fitting = floor.candidates.iter().filter(fits).map(|room| (plan.rooms[*room].room, weights[*room]));
                let next = match index + 1 < plan.floors.len() {
                    true => {
                        let led_to =
                            columns(index + 1).enumerate().filter(|(_, (_, column))| targets >> column & 1 == 1);
                        Ways(led_to.fold(0, |bits, (position, _)| bits | 1 << position))
                    }
                    false => Ways::ALL,
                };
                Node { room: pick(fitting, random).unwrap_or(floor.fallback), column, next }
            });
            let nodes = nodes.collect();
            floors.push(nodes);
        }
        floors.extend(plan.end.map(|room| vec![Node { room, column: (plan.width / 2) as u8, next: Ways::ALL }]));
        floors
    }
}

/// For each floor and column, a bit for each column of the next floor that a path goes on to.
fn draw_paths(plan: &MapPlan, random: &mut SplitMix) -> Vec<Vec<u16>> {
    let width = plan.width as usize;
    let (mut edges, mut first_start) = (vec![vec![0u16; width]; plan.floors.len()], 0);
    for path in 0..plan.paths {
        // The second starts apart from the first, so that the first floor is a choice.
        let mut column = match path {
            1 => (first_start + 1 + random.below(width - 1)) % width,
            _ => random.below(width),
        };
        first_start = column;
        for floor in &mut edges {
            let (least, most) = (column.saturating_sub(1), (column + 1).min(width - 1));
            let wanted = least + random.below(most - least + 1);
            let would_cross = wanted != column && floor[wanted] >> column & 1 == 1;
            let next = if would_cross { column } else { wanted };
            floor[column] |= 1 << next;
            column = next;
        }
    }
    edges
}

fn pick(weighted: impl Iterator<Item = (RoomId, f64)> + Clone, random: &mut SplitMix) -> Option<RoomId> {
    let share = (random.next() >> 11) as f64 / (1u64 << 53) as f64;
    let mut left = share * weighted.clone().map(|(_, weight)| weight).sum::<f64>();
    let mut passed = weighted.map(|(room, weight)| {
        left -= weight;
        (room, left)
    });
    passed.find(|(_, left)| *left < 0.0).map(|(room, _)| room)
}
