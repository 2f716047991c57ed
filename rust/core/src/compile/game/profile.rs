//! Statistics and unlocks.

use crate::compile::compiler::{Compiler, is_identifier, name, shared};
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::compile::sources::{Sources, table};
use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    pub(crate) fn profile_rules(&mut self, sources: &Sources) -> Option<ProfileRules> {
        let statistics = table(self, kind::STATISTICS, &sources.statistics, Self::statistic);
        let unlocks = table(self, kind::UNLOCKS, &sources.unlocks, Self::unlock);
        Some(ProfileRules { statistics: statistics.complete()?, unlocks: unlocks.complete()? })
    }

    fn run_ids(&mut self, at: &Place, ids: &[String]) -> Option<Vec<RunId>> {
        self.each(at, "runIds", ids, |compiler, at, id| compiler.find(at, "run", |names| &names.runs, id))
    }

    fn statistic(&mut self, at: &Place, statistic: &StatisticDefinition) -> Option<Statistic> {
        let is_free = is_identifier(at.id()) && ![RUNS_PLAYED, RUNS_WON].contains(&at.id());
        let message = "a statistic's id has only letters, digits and `_`, and is neither `runs` nor `wins`";
        self.diagnostics.ensure(is_free, at, message);
        let value = self.formula(&at.field("value"), &statistic.value, Visible::GENERAL);
        Some(Statistic {
            name: statistic.display_name.as_deref().unwrap_or(at.id()).into(),
            runs: self.run_ids(at, &statistic.run_ids)?,
            value: value?,
            combine: statistic.combine,
        })
    }

    fn unlock(&mut self, at: &Place, unlock: &UnlockDefinition) -> Option<Unlock> {
        let condition = self.formula(&at.field("condition"), &unlock.condition, Visible::PROFILE);
        let cards =
            self.each(at, "cardIds", &unlock.card_ids, |compiler, at, id| compiler.card_id(at, id).map(Reward::Card));
        let relics = self.each(at, "relicIds", &unlock.relic_ids, |compiler, at, id| {
            compiler.attachment_id(at, Store::Relic, id).map(Reward::Relic)
        });
        Some(Unlock {
            name: unlock.display_name.as_deref().unwrap_or(at.id()).into(),
            description: name(&unlock.description),
            runs: self.run_ids(at, &unlock.run_ids)?,
            condition: condition?,
            rewards: [cards?, relics?].concat(),
            metadata: shared(&unlock.metadata),
        })
    }
}
