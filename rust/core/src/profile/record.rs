//! Adding a run to a profile.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Profile, Totals, UnlockView, renamed};
use crate::definitions::{Combine, kind};
use crate::package::ModName;
use crate::query::{Context, Reader};
use crate::rules::{PROFILE, Rules, Store};
use crate::state::State;
use crate::{Error, Magnitude, Name, Outcome, Session};

/// The runs that a profile remembers. Its totals count all.
const MAX_HISTORY: usize = 500;
/// The kinds of card, and of relic, that are remembered of one run.
const MAX_KINDS: usize = 256;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RunResult {
    /// Its course is complete.
    Won,
    /// The player is defeated.
    Lost,
    /// Neither.
    Abandoned,
}

/// One run of a profile's history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RunRecord {
    /// Its definition.
    pub run: Name,
    /// As text, since JSON's numbers cannot hold it.
    pub seed: String,
    /// Its [share code](Session::share_code).
    pub share_code: String,
    /// How many of its `difficulties` applied.
    pub difficulty: u32,
    /// How it ended.
    pub result: RunResult,
    /// How many stops of the course were entered.
    pub stops: u32,
    /// The encounter in which it was lost, if it was lost in one.
    pub lost_to: Option<Name>,
    /// The copies of each card that the player owned.
    pub cards: BTreeMap<Name, u32>,
    /// The stacks of each relic.
    pub relics: BTreeMap<Name, u32>,
    /// What it counted for in each statistic.
    pub statistics: BTreeMap<Name, Magnitude>,
    /// The mods that it was played with.
    pub mods: Vec<ModName>,
    /// When it was recorded, as the game gave it.
    pub time: i64,
    /// Of its last state.
    hash: String,
}

fn counted(items: impl Iterator<Item = (Name, u32)>) -> BTreeMap<Name, u32> {
    let mut counts = BTreeMap::<_, u32>::new();
    items.for_each(|(id, count)| *counts.entry(id).or_default() += count);
    counts.into_iter().take(MAX_KINDS).collect()
}

impl RunRecord {
    fn of(session: &Session, rules: &Rules, state: &State, time: i64) -> Result<Self, Error> {
        let lost_to = state.head.encounter.filter(|fight| fight.outcome == Some(Outcome::Defeat));
        let result = match state.is_alive(state.leader()) && lost_to.is_none() {
            false => RunResult::Lost,
            true if state.has_finished_course(rules) => RunResult::Won,
            true => RunResult::Abandoned,
        };
        let mut statistics = BTreeMap::new();
        for (id, statistic) in rules.profile.statistics.iter() {
            if statistic.runs.is_empty() || statistic.runs.contains(&state.head.run) {
                let id = &rules.names.statistics[id];
                let value = Reader::new(rules, state).evaluate(&statistic.value, &Context::of(state.leader()));
                statistics.insert(id.clone(), value.map_err(|fault| fault.at(&format!("statistics.{id}")))?);
            }
        }
        let held = state.attachments.iter().map(|held| (&rules.attachments[held.rule], held.stacks.unsigned_abs()));
        let relics = held.filter(|(rule, _)| rule.store == Store::Relic).map(|(rule, n)| (rule.label.id.clone(), n));
        Ok(Self {
            run: rules.names.runs[state.head.run].clone(),
            seed: state.head.streams.seed.to_string(),
            share_code: session.share_code(),
            difficulty: state.difficulty(rules),
            result,
            stops: state.progress.journey.taken.len() as u32,
            lost_to: lost_to.map(|fight| rules.names.encounters[fight.rule].clone()),
            cards: counted(state.owned_cards(rules).map(|card| (rules.cards[card.rule].action.label.id.clone(), 1))),
            relics: counted(relics),
            statistics,
            mods: session.mods().to_vec(),
            time,
            hash: session.engine().hash().to_string(),
        })
    }
}

impl Totals {
    fn add(&mut self, rules: &Rules, record: &RunRecord) {
        self.runs = self.runs.saturating_add(1);
        self.wins = self.wins.saturating_add((record.result == RunResult::Won).into());
        for (id, name) in rules.names.statistics.iter() {
            let Some(&value) = record.statistics.get(name) else { continue };
            let total = self.statistics.get(name).map_or(value, |&total| match rules.profile.statistics[id].combine {
                Combine::Sum => Some(total + value).filter(|sum| sum.is_finite()).unwrap_or(total),
                Combine::Best => total.max(value),
            });
            self.statistics.insert(name.clone(), total);
        }
    }
}

impl Profile {
    /// Adds a run that has ended or is being given up, and returns what it unlocks. If it fails, nothing changes.
    ///
    /// A run counts once. If the last one recorded has gone on, as after a retry, this takes that record's place.
    pub fn record(&mut self, session: &Session, time: i64) -> Result<Vec<UnlockView>, Error> {
        let (content, rules, state) = (session.content(), session.engine().rules(), session.engine().committed());
        let record = RunRecord::of(session, rules, state, time)?;
        if self.0.history.last().is_some_and(|last| last.hash == record.hash) {
            return Ok(Vec::new());
        }
        let has_gone_on = self.0.history.last().is_some_and(|last| session.has_been_at(&last.hash));
        let earlier_totals = if has_gone_on { &self.0.earlier_totals } else { &self.0.totals }.clone();
        let statistics = renamed(&earlier_totals.statistics, content, kind::STATISTICS);
        let mut totals = Totals { statistics, ..earlier_totals };
        totals.add(rules, &record);

        let capture = |(id, value)| Some((rules.names.captures.id(&format!("{PROFILE}{id}"))?, value));
        let captures: Vec<_> = totals.values(rules).filter_map(capture).collect();
        let context = &Context { captures: &captures, ..Context::of(state.leader()) };
        let (earned, mut new) = (self.earned(content)?, Vec::new());
        for (id, unlock) in rules.profile.unlocks.iter().filter(|(id, _)| !earned.contains(id)) {
            let value = Reader::new(rules, state).evaluate(&unlock.condition, context);
            if value.map_err(|fault| fault.at(&format!("unlocks.{}", rules.names.unlocks[id])))? > 0.0 {
                new.push(UnlockView::of(rules, id, true));
            }
        }

        let own = &mut self.0;
        own.unlocks.extend(new.iter().map(|unlock| unlock.id.clone()));
        if record.result == RunResult::Won {
            own.beaten = renamed(&own.beaten, content, kind::RUNS);
            let best = own.beaten.entry(record.run.clone()).or_default();
            *best = record.difficulty.max(*best);
        }
        (own.totals, own.earlier_totals) = (totals, earlier_totals);
        own.history.truncate(own.history.len() - usize::from(has_gone_on));
        own.history.push(record);
        own.history.drain(..own.history.len().saturating_sub(MAX_HISTORY));
        Ok(new)
    }
}
