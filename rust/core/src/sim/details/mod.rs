//! Figures for each card, relic, encounter and stop.

mod notes;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(super) use self::notes::Notes;
use super::interval::Interval;
use super::sums::{Moments, STEPS, add_up, in_steps};
use crate::rules::{CourseStop, Rules, Store};
use crate::table::Id;
use crate::{Name, Outcome};

/// A card is remarked on when its whole interval lies below the first share, or above the second.
const RARELY: f64 = 0.1;
const NEARLY_ALWAYS: f64 = 0.9;

/// How often something happened, of the times that it could have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rate {
    /// The times that it did.
    pub hits: u64,
    /// The times that it could have.
    pub of: u64,
    /// The share; none if there was no such time.
    pub value: Option<f64>,
    /// The share's interval.
    #[serde(flatten)]
    pub interval: Interval,
}

impl Rate {
    fn new([hits, of]: Counts) -> Self {
        let hits = hits.min(of);
        Self { hits, of, value: (of > 0).then(|| hits as f64 / of as f64), interval: Interval::of_share(hits, of) }
    }
}

/// How a card or a relic fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ItemSummary {
    /// `card` or `relic`.
    pub kind: &'static str,
    /// Its definition. A card's upgrades count as the card.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// The times that it was picked, of those that it was offered and affordable.
    pub pick_rate: Rate,
    /// The times that it was played.
    pub played: u64,
    /// The turns in which it was played, of those in which it could have been.
    pub play_rate: Rate,
    /// The wins among the runs that took it into a fight; for a card in single fights, among those that played it.
    pub win_rate_with: Rate,
    /// The wins among all others.
    pub win_rate_without: Rate,
    /// The wins among the runs that picked it the first time that it was offered.
    pub win_rate_if_picked: Rate,
    /// The wins among those that passed it over then.
    pub win_rate_if_passed: Rate,
    /// `never seen`, `rarely picked`, `nearly always picked` or `rarely played`, if the figures clearly say so.
    pub remark: Option<&'static str>,
}

/// How an encounter went, in whole runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EncounterSummary {
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// The wins, of the times that it was fought.
    pub win_rate: Rate,
    /// The runs that were lost in it.
    pub deaths: u64,
    /// Turns that the player began.
    pub mean_turns: f64,
    /// The player's health before, less that after.
    pub mean_health_lost: f64,
}

/// How many runs came through one stop of the course.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FloorSummary {
    /// From 1.
    pub act: u32,
    /// From 1 in each act.
    pub floor: u32,
    /// The runs that came through it, of all runs.
    pub survival: Rate,
    /// The runs that reached it and ended there.
    pub ended: u64,
}

impl FloorSummary {
    pub(super) fn name(&self) -> String {
        format!("Act {}, floor {}", self.act, self.floor)
    }
}

/// Hits, and tries.
type Counts = [u64; 2];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct ItemTally {
    is_relic: bool,
    id: Name,
    name: Name,
    played: u64,
    picks: Counts,
    turns: Counts,
    with: Counts,
    if_picked: Counts,
    if_passed: Counts,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct EncounterTally {
    id: Name,
    name: Name,
    wins: Counts,
    /// A shard of version 1 has none, and nothing could be escaped then.
    deaths: Option<u64>,
    /// Which of its run's fights it was.
    position: Moments,
    turns: Moments,
    health_lost: Moments,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FloorTally {
    act: u32,
    floor: u32,
    passed: u64,
}

/// The sums for each card, relic, encounter and stop. A list is empty if the simulation does not count those.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Details {
    /// By the rows of [`Notes`].
    items: BTreeMap<usize, ItemTally>,
    encounters: Vec<EncounterTally>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    floors: Vec<FloorTally>,
}

fn add_counts(sum: &mut Counts, more: Counts) {
    sum.iter_mut().zip(more).for_each(|(count, more)| add_up(count, more));
}

impl Details {
    /// The `course` is given where whole runs are played.
    pub(super) fn new(rules: &Rules, counts_cards: bool, course: &[CourseStop]) -> Self {
        let cards = rules.names.cards.iter().map(|(card, _)| (false, &rules.cards[card].action.label, true));
        let attachments = rules.attachments.iter().map(|(_, rule)| (true, &rule.label, rule.store == Store::Relic));
        let items = cards.chain(attachments).enumerate().take_while(|_| counts_cards).filter(|(_, item)| item.2);
        let items = items.map(|(row, (is_relic, label, _))| {
            (row, ItemTally { is_relic, id: label.id.clone(), name: label.name.clone(), ..ItemTally::default() })
        });
        let encounters =
            rules.names.encounters.iter().take_while(|_| !course.is_empty()).map(|(encounter, id)| EncounterTally {
                id: id.clone(),
                name: rules.encounters[encounter].name.clone(),
                ..EncounterTally::default()
            });
        let floors = course.iter().map(|stop| FloorTally { act: stop.act + 1, floor: stop.floor + 1, passed: 0 });
        Self { items: items.collect(), encounters: encounters.collect(), floors: floors.collect() }
    }

    #[inline]
    pub(super) fn add(&mut self, notes: &Notes, is_won: bool, is_whole_run: bool) {
        let result = |counts: bool| [u64::from(counts && is_won), u64::from(counts)];
        for (row, noted) in &notes.items {
            let Some(item) = self.items.get_mut(row) else { continue };
            let had_it = if is_whole_run || item.is_relic { noted.was_taken_along } else { noted.played > 0 };
            item.merge(&ItemTally {
                played: noted.played,
                picks: [noted.picked, noted.offered],
                turns: [noted.played_turns, noted.playable_turns],
                with: result(had_it),
                if_picked: result(noted.was_first_pick),
                if_passed: result(noted.offered > 0 && !noted.was_first_pick),
                ..item.clone()
            });
        }
        for (fight, position) in notes.fights.iter().zip(0..) {
            let Some(encounter) = self.encounters.get_mut(fight.encounter.index()) else { continue };
            encounter.deaths = Some(encounter.deaths() + u64::from(fight.outcome == Some(Outcome::Defeat)));
            add_counts(&mut encounter.wins, [u64::from(fight.outcome == Some(Outcome::Victory)), 1]);
            encounter.position.add(position);
            encounter.turns.add(fight.turns.into());
            encounter.health_lost.add(in_steps(fight.entry_health - fight.health));
        }
        self.floors.iter_mut().take(notes.stops_passed).for_each(|floor| floor.passed += 1);
    }

    pub(super) fn is_sound(&self) -> bool {
        let items = self.items.values().flat_map(|item| [item.with, item.if_picked, item.if_passed]);
        items.chain(self.encounters.iter().map(|encounter| encounter.wins)).all(|[hits, tries]| hits <= tries)
    }

    /// Whether both have the same cards, relics and encounters.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.ids().eq(other.ids()) && (self.items.len(), self.floors.len()) == (other.items.len(), other.floors.len())
    }

    fn ids(&self) -> impl Iterator<Item = &Name> {
        self.items.values().map(|item| &item.id).chain(self.encounters.iter().map(|encounter| &encounter.id))
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.items.values_mut().zip(other.items.values()).for_each(|(item, other)| item.merge(other));
        for (encounter, other) in self.encounters.iter_mut().zip(&other.encounters) {
            encounter.deaths = Some(encounter.deaths().saturating_add(other.deaths()));
            add_counts(&mut encounter.wins, other.wins);
            encounter.position.merge(other.position);
            encounter.turns.merge(other.turns);
            encounter.health_lost.merge(other.health_lost);
        }
        self.floors.iter_mut().zip(&other.floors).for_each(|(floor, other)| add_up(&mut floor.passed, other.passed));
    }

    pub(super) fn floors(&self, runs: u64) -> Vec<FloorSummary> {
        let mut reached = runs;
        let summary = |&FloorTally { act, floor, passed }: &FloorTally| {
            let ended = std::mem::replace(&mut reached, passed).saturating_sub(passed);
            FloorSummary { act, floor, survival: Rate::new([passed, runs]), ended }
        };
        self.floors.iter().map(summary).collect()
    }

    pub(super) fn items(&self, wins: u64, count: u64) -> Vec<ItemSummary> {
        self.items.values().map(|item| item.summary(wins, count)).collect()
    }

    pub(super) fn encounters(&self) -> Vec<EncounterSummary> {
        let mut met: Vec<_> = self.encounters.iter().filter(|encounter| encounter.wins[1] > 0).collect();
        let mean = |encounter: &EncounterTally, moments: Moments, unit| moments.describe(encounter.wins[1], unit).0;
        met.sort_by(|a, b| mean(a, a.position, 1.0).total_cmp(&mean(b, b.position, 1.0)));
        let summary = |encounter: &EncounterTally| EncounterSummary {
            id: encounter.id.clone(),
            name: encounter.name.clone(),
            win_rate: Rate::new(encounter.wins),
            deaths: encounter.deaths(),
            mean_turns: mean(encounter, encounter.turns, 1.0),
            mean_health_lost: mean(encounter, encounter.health_lost, STEPS),
        };
        met.into_iter().map(summary).collect()
    }
}

impl EncounterTally {
    fn deaths(&self) -> u64 {
        self.deaths.unwrap_or(self.wins[1].saturating_sub(self.wins[0]))
    }
}

impl ItemTally {
    fn merge(&mut self, other: &Self) {
        add_up(&mut self.played, other.played);
        add_counts(&mut self.picks, other.picks);
        add_counts(&mut self.turns, other.turns);
        add_counts(&mut self.with, other.with);
        add_counts(&mut self.if_picked, other.if_picked);
        add_counts(&mut self.if_passed, other.if_passed);
    }

    fn summary(&self, wins: u64, count: u64) -> ItemSummary {
        let (pick_rate, play_rate) = (Rate::new(self.picks), Rate::new(self.turns));
        let remarks = [
            (pick_rate.of == 0 && play_rate.of == 0 && self.with[1] == 0, "never seen"),
            (pick_rate.interval.high < RARELY, "rarely picked"),
            (pick_rate.interval.low > NEARLY_ALWAYS, "nearly always picked"),
            (play_rate.interval.high < RARELY, "rarely played"),
        ];
        ItemSummary {
            kind: if self.is_relic { "relic" } else { "card" },
            id: self.id.clone(),
            name: self.name.clone(),
            pick_rate,
            played: self.played,
            play_rate,
            win_rate_with: Rate::new(self.with),
            win_rate_without: Rate::new([wins.saturating_sub(self.with[0]), count.saturating_sub(self.with[1])]),
            win_rate_if_picked: Rate::new(self.if_picked),
            win_rate_if_passed: Rate::new(self.if_passed),
            remark: remarks.into_iter().find(|(holds, _)| *holds).map(|(_, remark)| remark),
        }
    }
}
