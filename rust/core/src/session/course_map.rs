//! Finds the player's place in another revision of its course. Stops have no ids, so they are told by what they hold.

use super::stored::Carrier;
use crate::definitions::kind;
use crate::rules::*;
use crate::state::Journey;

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
}

fn named<'a>(rules: &'a Rules, run: RunId, new: &'a Rules) -> Vec<NamedStop<'a>> {
    let encounter = |id: &EncounterId| {
        new.redirects.follow(kind::ENCOUNTERS, &rules.names.encounters[*id], |id| new.names.encounters.id(id).is_some())
    };
    let action =
        |id| new.redirects.follow(kind::ACTIONS, &rules.names.actions[id], |id| new.names.actions.id(id).is_some());
    let leg = |leg: &Leg| match leg {
        Leg::Fight(all) => NamedLeg(kind::ENCOUNTERS, all.iter().map(encounter).collect()),
        Leg::Action(id) => NamedLeg(kind::ACTIONS, vec![action(*id)]),
        Leg::Pass => NamedLeg("", vec![""]),
    };
    let way = |way: &'a Way| NamedWay { name: way.name.as_deref(), legs: way.legs.iter().map(leg).collect() };
    let stop =
        |stop: &'a CourseStop| NamedStop { name: stop.name.as_deref(), ways: stop.ways.iter().map(way).collect() };
    rules.runs[run].course.iter().map(stop).collect()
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
        self.ways.iter().flat_map(|way| &way.legs).map(|leg| leg.1.len()).sum()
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
    let way = &old.ways[taken? as usize];
    let ranked = new.ways.iter().zip(0..).map(|(new_way, index)| (way.likeness(new_way), Some(index) == taken, index));
    ranked.filter(|(likeness, ..)| *likeness > 0).max().map(|(.., index)| index)
}

/// Sets the leg of `moved`, whose last way is the one that the player is on. Returns whether that is the same leg.
fn carry_leg(journey: &Journey, old: &NamedWay, new: &NamedWay, moved: &mut Journey) -> bool {
    let leg = journey.leg.unwrap_or(0) as usize;
    if leg == 0 {
        let rolled = new.legs[0].1.iter().position(|id| Some(id) == old.legs[0].1.get(journey.rolled as usize));
        (moved.leg, moved.rolled) = (Some(0), rolled.unwrap_or(0) as u32);
        return rolled.is_some();
    }
    let find = |leg: usize| {
        let copies = new.legs.iter().enumerate().skip(1).filter(|(_, candidate)| **candidate == old.legs[leg]);
        let done = old.legs[1..leg].iter().filter(|candidate| **candidate == old.legs[leg]).count();
        copies.map(|(index, _)| index as u32).nth(done)
    };
    moved.leg = (leg..old.legs.len()).find_map(find);
    find(leg).is_some()
}

/// The same place in the carrier's course, or else the nearest, with a loss. None if that course ends before it.
pub(super) fn carry_journey(
    journey: &Journey,
    (old, old_run): (&Rules, RunId),
    run: RunId,
    carrier: &mut Carrier,
) -> Option<Journey> {
    if journey.is_unbegun() {
        return Some(Journey::default());
    }
    let (old, new) = (named(old, old_run, carrier.rules), named(carrier.rules, run, carrier.rules));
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
    let mut moved = Journey { taken: vec![None; place], ..Journey::default() };
    let mut is_new = vec![true; new.len()];
    for (index, found) in matches.iter().enumerate().filter_map(|(index, found)| Some((index, (*found)?))) {
        is_new[found] = false;
        if index < stop {
            moved.taken[found] = same_way(&old[index], journey.taken[index], &new[found]);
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
    if let (Some(leg), Some(found)) = (journey.leg, matched) {
        let (taken, way) = (journey.taken[stop], same_way(&old[stop], journey.taken[stop], &new[found]));
        // A way that is gone counts as done, unless its first leg is still to be won.
        moved.taken.extend((way.is_some() || leg > 0).then_some(way));
        let ways = taken.zip(way).map(|(taken, way)| (&old[stop].ways[taken as usize], &new[found].ways[way as usize]));
        if !ways.is_some_and(|(old, new)| carry_leg(journey, old, new, &mut moved)) {
            carrier.lose(format!("stop {found} of the course no longer has what the player was to do next"));
        }
    }
    Some(moved)
}
