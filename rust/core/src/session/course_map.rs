//! Finds the player's place in another revision of its course. Stops have no ids, so they are told by what they hold.

use super::stored::Carrier;
use crate::definitions::kind;
use crate::rules::*;
use crate::state::{Journey, Node};
use crate::table::{Id, Names};

/// Where the changed parts of two courses would take more comparisons than this, none of their stops is matched.
const MAX_COMPARISONS: usize = 1 << 22;

/// A leg by its kind and ids, as the new revision spells them.
#[derive(PartialEq)]
struct NamedLeg<'a>(&'static str, Vec<&'a str>);

#[derive(PartialEq)]
struct NamedWay<'a> {
    name: Option<&'a str>,
    legs: Vec<NamedLeg<'a>>,
}

#[derive(PartialEq)]
struct NamedStop<'a> {
    name: Option<&'a str>,
    ways: Vec<NamedWay<'a>>,
    /// For a generated floor: its map, and its position in that.
    floor: Option<(&'a str, u32)>,
}

/// What the new revision calls an id of the old one.
fn renamed<'a, I: Id + 'a>(kind: &str, id: I, [old, new]: [&'a Rules; 2], names: fn(&Symbols) -> &Names<I>) -> &'a str {
    new.redirects.follow(kind, &names(&old.names)[id], |id| names(&new.names).id(id).is_some())
}

fn moved<I: Id>(kind: &str, id: I, both: [&Rules; 2], names: fn(&Symbols) -> &Names<I>) -> Option<I> {
    names(&both[1].names).id(renamed(kind, id, both, names))
}

fn named_leg<'a>(leg: Leg, both: [&'a Rules; 2]) -> NamedLeg<'a> {
    let encounter = |id: &EncounterId| renamed(kind::ENCOUNTERS, *id, both, |names| &names.encounters);
    match leg {
        Leg::Fight(id) => NamedLeg(kind::ENCOUNTERS, vec![encounter(&id)]),
        Leg::Table(id) if id.index() >= both[0].names.tables.len() => {
            NamedLeg(kind::ENCOUNTERS, both[0].courses.tables[id].fights.iter().map(encounter).collect())
        }
        Leg::Table(id) => {
            NamedLeg(kind::ENCOUNTER_TABLES, vec![renamed(kind::ENCOUNTER_TABLES, id, both, |names| &names.tables)])
        }
        Leg::Action(id) => NamedLeg(kind::ACTIONS, vec![renamed(kind::ACTIONS, id, both, |names| &names.actions)]),
        Leg::Page(id) => NamedLeg(kind::STORIES, vec![renamed(kind::STORIES, id, both, |names| &names.pages)]),
        Leg::Pass => NamedLeg("", vec![""]),
    }
}

/// None if the new revision lacks it.
fn moved_leg(leg: Leg, both: [&Rules; 2]) -> Option<Leg> {
    match leg {
        Leg::Fight(id) => moved(kind::ENCOUNTERS, id, both, |names| &names.encounters).map(Leg::Fight),
        Leg::Table(id) if id.index() >= both[0].names.tables.len() => None,
        Leg::Table(id) => moved(kind::ENCOUNTER_TABLES, id, both, |names| &names.tables).map(Leg::Table),
        Leg::Action(id) => moved(kind::ACTIONS, id, both, |names| &names.actions)
            .filter(|id| both[1].actions[*id].is_for_run)
            .map(Leg::Action),
        Leg::Page(id) => moved(kind::STORIES, id, both, |names| &names.pages).map(Leg::Page),
        Leg::Pass => Some(Leg::Pass),
    }
}

fn named<'a>(run: RunId, both: [&'a Rules; 2]) -> Vec<NamedStop<'a>> {
    let way = |way: &'a Way| NamedWay {
        name: way.name.as_deref(),
        legs: way.legs.iter().map(|leg| named_leg(*leg, both)).collect(),
    };
    let stop = |stop: &'a CourseStop| NamedStop {
        name: stop.name.as_deref(),
        ways: stop.ways.iter().map(way).collect(),
        floor: stop
            .map
            .filter(|_| stop.is_generated())
            .map(|map| (renamed(kind::MAPS, map, both, |names| &names.maps), stop.floor)),
    };
    both[0].runs[run].course.iter().map(stop).collect()
}

impl NamedLeg<'_> {
    fn overlaps(&self, other: &Self) -> bool {
        self.0 == other.0 && self.1.iter().any(|id| other.1.contains(id))
    }
}

impl NamedWay<'_> {
    /// 0 for ways that have nothing in common.
    fn likeness(&self, other: &Self) -> u32 {
        let is_namesake = self.name.is_some() && self.name == other.name;
        u32::from(is_namesake) + u32::from(self.legs[0].overlaps(&other.legs[0])) + u32::from(self.legs == other.legs)
    }
}

impl NamedStop<'_> {
    fn likeness(&self, other: &Self) -> u32 {
        let shares_way = self.ways.iter().any(|way| other.ways.iter().any(|other_way| way.likeness(other_way) > 0));
        u32::from(self.name.is_some() && self.name == other.name) + u32::from(shares_way) + 2 * u32::from(self == other)
    }

    fn size(&self) -> usize {
        self.ways.iter().flat_map(|way| &way.legs).map(|leg| leg.1.len()).sum::<usize>().max(1)
    }
}

/// For each old stop, the new one that it has become: the matching, in order, with the most likeness.
fn align(old: &[NamedStop], new: &[NamedStop]) -> Vec<Option<usize>> {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (from, to) = (&old[start..old.len() - end], &new[start..new.len() - end]);
    let mut middle = vec![None; from.len()];
    let [from_size, to_size] = [from, to].map(|stops| stops.iter().map(NamedStop::size).sum::<usize>());
    if from_size.saturating_mul(to_size) <= MAX_COMPARISONS {
        // The best likeness of what is left from each pair of positions on.
        let mut best = vec![vec![0; to.len() + 1]; from.len() + 1];
        for (a, b) in (0..from.len()).rev().flat_map(|a| (0..to.len()).rev().map(move |b| (a, b))) {
            best[a][b] = (from[a].likeness(&to[b]) + best[a + 1][b + 1]).max(best[a + 1][b]).max(best[a][b + 1]);
        }
        let (mut a, mut b) = (0, 0);
        while a < from.len() && b < to.len() {
            let likeness = from[a].likeness(&to[b]);
            if likeness > 0 && best[a][b] == likeness + best[a + 1][b + 1] {
                middle[a] = Some(start + b);
                (a, b) = (a + 1, b + 1);
            } else if best[a][b] == best[a + 1][b] {
                a += 1;
            } else {
                b += 1;
            }
        }
    }
    (0..start).map(Some).chain(middle).chain((new.len() - end..new.len()).map(Some)).collect()
}

/// The option of `new` that is most like that of `old`. Among equals, the one at the same position.
fn same_way(old: &NamedStop, taken: Option<u32>, new: &NamedStop) -> Option<u32> {
    let way = old.ways.get(taken? as usize)?;
    let ranked = new.ways.iter().zip(0..).map(|(new_way, index)| (way.likeness(new_way), Some(index) == taken, index));
    ranked.filter(|(likeness, ..)| *likeness > 0).max().map(|(.., index)| index)
}

/// Keeps each generated map that has the floors that it had, and all of its rooms. The others stay as `floors` has them.
/// Returns which of the new stops were kept.
fn keep_maps(
    journey: &Journey,
    (course, matches): (&[CourseStop], &[Option<usize>]),
    (new_course, floors): (&[CourseStop], &mut [Vec<Node>]),
    both: [&Rules; 2],
) -> Vec<bool> {
    let (mut is_kept, mut end) = (vec![false; new_course.len()], 0);
    for act in course.chunk_by(|one, other| one.act == other.act) {
        end += act.len();
        let stops = end - act.len()..end;
        let Some(first) = matches[stops.start].filter(|_| act[0].is_generated()) else { continue };
        let is_whole = stops.clone().zip(first..).all(|(old, new)| matches[old] == Some(new))
            && new_course.get(first + act.len()).is_none_or(|next| next.floor == 0);
        let node =
            |node: &Node| Some(Node { room: moved(kind::ROOMS, node.room, both, |names| &names.rooms)?, ..*node });
        let kept = stops.map(|stop| journey.nodes(stop).iter().map(node).collect()).collect::<Option<Vec<Vec<_>>>>();
        if let Some(kept) = kept.filter(|kept| is_whole && !kept[0].is_empty()) {
            floors[first..first + act.len()].clone_from_slice(&kept);
            is_kept[first..first + act.len()].fill(true);
        }
    }
    is_kept
}

/// The same place in the carrier's course, or else the nearest, with a loss. None if that course ends before it. `floors`
/// has that course's maps, as a new run would get them.
pub(super) fn carry_journey(
    journey: &Journey,
    (old, old_run): (&Rules, RunId),
    (run, mut floors): (RunId, Vec<Vec<Node>>),
    carrier: &mut Carrier,
) -> Option<Journey> {
    let (both, courses) = ([old, carrier.rules], [&old.runs[old_run].course, &carrier.rules.runs[run].course]);
    if journey.taken.is_empty() {
        return Some(Journey { floors: floors.into(), ..Journey::default() });
    }
    let (old, new) = (named(old_run, both), named(run, [carrier.rules; 2]));
    let (matches, stop) = (align(&old, &new), journey.stop());
    let matched = matches.get(stop).copied().flatten();
    let place = matched.unwrap_or_else(|| {
        // Between its matched neighbours, the player has come as many stops as before.
        let before = (0..stop).rev().find_map(|index| Some(matches[index]? + stop - index));
        before.unwrap_or(stop).min(matches[stop..].iter().flatten().next().map_or(new.len(), |next| *next))
    });
    if stop < old.len() && place == new.len() {
        return None;
    } else if stop < old.len() && matched.is_none() {
        carrier.lose(format!("the course no longer has the player's stop, number {stop}; it goes on at stop {place}"));
    }
    let is_kept = keep_maps(journey, (courses[0], &matches), (courses[1], &mut floors), both);
    if courses[1].get(place).is_some_and(|stop| stop.is_generated() && stop.floor > 0 && !is_kept[place]) {
        carrier.lose("the map that the player is on has changed, and is drawn anew".to_owned());
    }
    let way_at = |old_stop: usize, new_stop: usize| match is_kept[new_stop] {
        true => journey.taken[old_stop],
        false => same_way(&old[old_stop], journey.taken[old_stop], &new[new_stop]),
    };
    let draw = |(table, leg): &(TableId, Leg)| {
        Some((
            moved(kind::ENCOUNTER_TABLES, *table, both, |names| &names.tables)?,
            moved_leg(*leg, both).unwrap_or(Leg::Pass),
        ))
    };
    let (drawn, free_moves) = (journey.drawn.iter().filter_map(draw).collect(), journey.free_moves);
    let mut moved =
        Journey { taken: vec![None; place], floors: floors.into(), drawn, free_moves, ..Journey::default() };
    let mut is_new = vec![true; new.len()];
    for (index, found) in matches.iter().enumerate().filter_map(|(index, found)| Some((index, (*found)?))) {
        is_new[found] = false;
        if index < stop {
            moved.taken[found] = way_at(index, found);
        }
    }
    for index in (0..old.len())
        .filter(|index| matches[*index].is_none() && *index != stop)
        .take(MAX_COMPARISONS / new.len().max(1))
    {
        let (mut other_side, outcome) =
            if index < stop { (place..new.len(), "comes again") } else { (0..place, "is missed") };
        if other_side.any(|position| is_new[position] && new[position] == old[index]) {
            carrier.lose(format!("stop {index} of the course has moved past the player, and {outcome}"));
        }
    }
    if let (Some(next), Some(found)) = (journey.agenda.last(), matched) {
        let [old_legs, new_legs] = [(courses[0], stop, journey.taken[stop]), (courses[1], found, way_at(stop, found))]
            .map(|(course, stop, way)| {
                way.and_then(|way| course[stop].ways.get(way as usize)).map_or(&[][..], |way| &way.legs)
            });
        let (agenda, is_whole) = move_agenda(&journey.agenda, [old_legs, new_legs], both);
        // A fight that is gone is rolled again, by entering the stop anew.
        if moved_leg(*next, both).is_some() || !matches!(next, Leg::Fight(_)) {
            moved.taken.push(way_at(stop, found));
            moved.agenda = agenda;
        }
        if !is_whole {
            carrier.lose(format!("stop {found} of the course no longer has what the player was to do next"));
        }
    }
    Some(moved)
}

/// The rest of a way's `then` follows the new way. What a table or a story has promised stays as it is. Also tells
/// whether the next thing to do is kept.
fn move_agenda(agenda: &[Leg], [old, new]: [&[Leg]; 2], both: [&Rules; 2]) -> (Vec<Leg>, bool) {
    let done = old.len().saturating_sub(agenda.len());
    if done > 0 && old[done..].iter().eq(agenda.iter().rev()) {
        let found = moved_leg(old[done], both).and_then(|next| new.iter().skip(1).position(|leg| *leg == next));
        let found =
            Some(done).filter(|_| new.get(done).copied() == moved_leg(old[done], both)).or(found.map(|at| at + 1));
        return (new.iter().skip(found.unwrap_or(done)).rev().copied().collect(), found.is_some());
    }
    let kept: Vec<_> = agenda.iter().filter_map(|leg| moved_leg(*leg, both)).collect();
    let is_whole = kept.len() == agenda.len();
    (kept, is_whole)
}
