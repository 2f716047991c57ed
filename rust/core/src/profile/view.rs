//! What a profile shows: the runs that can be chosen, unlocks and statistics.

use serde::Serialize;

use super::{Profile, Totals, renamed};
use crate::definitions::kind;
use crate::record::Translate;
use crate::rules::{Reward, Rules, UnlockId};
use crate::view::FreeForm;
use crate::{Content, Error, Magnitude, Name};

/// A run, as a screen for choosing a character shows it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RunOutline {
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// As written.
    pub description: Option<Name>,
    /// The entity that the player plays.
    pub player: Name,
    /// The unlocks that it still waits for.
    pub locked_by: Vec<Name>,
    /// The modifier that each level of difficulty adds.
    pub difficulties: Vec<Name>,
    /// The highest level that is open: one above the highest that has been won.
    pub max_difficulty: u32,
}

/// Something to earn.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnlockView {
    /// Its definition.
    pub id: Name,
    /// Its display name.
    pub name: Name,
    /// How to earn it.
    pub description: Option<Name>,
    /// Whether the profile has it.
    pub is_earned: bool,
    /// The ids of the cards that it unlocks.
    pub cards: Vec<Name>,
    /// Those of the relics.
    pub relics: Vec<Name>,
    /// Those of the runs.
    pub runs: Vec<Name>,
    /// Its `metadata`.
    pub metadata: FreeForm,
}

/// A number that is kept across runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StatisticView {
    /// Its definition, or `runs` or `wins`.
    pub id: Name,
    /// Its display name; empty for those two.
    pub name: Name,
    /// What it has come to.
    pub value: Magnitude,
}

fn localize<'a>(texts: impl Iterator<Item = &'a mut Name>, translate: Translate) {
    texts.filter(|text| !text.is_empty()).for_each(|text| *text = translate(text).into());
}

impl RunOutline {
    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        localize([&mut self.name].into_iter().chain(&mut self.description), translate);
    }
}

impl StatisticView {
    /// Rewrites its name in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        localize([&mut self.name].into_iter(), translate);
    }
}

impl UnlockView {
    pub(super) fn of(rules: &Rules, id: UnlockId, is_earned: bool) -> Self {
        let unlock = &rules.profile.unlocks[id];
        let ids = |are_cards: bool| {
            let rewards = unlock.rewards.iter().filter(|reward| matches!(reward, Reward::Card(_)) == are_cards);
            rewards.map(|reward| rules.reward_label(*reward).id.clone()).collect()
        };
        Self {
            id: rules.names.unlocks[id].clone(),
            name: unlock.name.clone(),
            description: unlock.description.clone(),
            is_earned,
            cards: ids(true),
            relics: ids(false),
            runs: unlock.runs.iter().map(|run| rules.names.runs[*run].clone()).collect(),
            metadata: unlock.metadata.clone(),
        }
    }

    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        localize([&mut self.name].into_iter().chain(&mut self.description), translate);
    }
}

impl Profile {
    /// Each of the content's runs, by id.
    pub fn runs(&self, content: &Content) -> Result<Vec<RunOutline>, Error> {
        let (rules, earned) = (content.any_rules()?, self.earned(content)?);
        let beaten = renamed(&self.0.beaten, content, kind::RUNS);
        let outlines = rules.runs.iter().map(|(run, rule)| {
            let locks =
                rules.profile.unlocks.iter().filter(|(id, unlock)| unlock.runs.contains(&run) && !earned.contains(id));
            let (id, levels) = (rules.names.runs[run].clone(), &rule.difficulties);
            RunOutline {
                name: rule.name.clone(),
                description: rule.description.clone(),
                player: rules.names.entities[rule.heroes[0].participant.entity].clone(),
                locked_by: locks.map(|(id, _)| rules.names.unlocks[id].clone()).collect(),
                difficulties: levels.iter().map(|level| rules.attachments[*level].label.id.clone()).collect(),
                max_difficulty: beaten.get(&id).map_or(0, |best| best.saturating_add(1)).min(levels.len() as u32),
                id,
            }
        });
        Ok(outlines.collect())
    }

    /// Each of the content's unlocks, by id.
    pub fn unlocks(&self, content: &Content) -> Result<Vec<UnlockView>, Error> {
        let (rules, earned) = (content.any_rules()?, self.earned(content)?);
        Ok(rules.profile.unlocks.iter().map(|(id, _)| UnlockView::of(rules, id, earned.contains(&id))).collect())
    }

    /// `runs`, `wins`, and then each of the content's statistics, by id.
    pub fn statistics(&self, content: &Content) -> Result<Vec<StatisticView>, Error> {
        let (rules, totals) = (content.any_rules()?, &self.0.totals);
        let totals = Totals { statistics: renamed(&totals.statistics, content, kind::STATISTICS), ..*totals };
        let name = |id| rules.names.statistics.id(id).map(|id| rules.profile.statistics[id].name.clone());
        let view = |(id, value)| StatisticView { id: Name::from(id), name: name(id).unwrap_or_default(), value };
        Ok(totals.values(rules).map(view).collect())
    }
}
